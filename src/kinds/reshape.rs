//! Bevels, hulls and lighter meshes.

use super::operands;
use crate::geometry::finish::{self, Bevel, Borders};
use crate::geometry::{Closure, FLUSH, Plane, Region, planar};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::shape::{Geometry, Item};
use glam::DVec2;

pub fn specs() -> Vec<Spec> {
    [BevelInputs::spec, HullInputs::spec, SimplifyInputs::spec].map(|spec| spec("Finishing")).into()
}

node! {
    /// Chamfers or rounds the sharp edges of each mesh, the inner ones too.
    Each "bevel" ["chamfer", "fillet", "round edges", "soften"] => bevel;
    role Finishes;
    struct BevelInputs<'a> {
        /// Meshes; other items pass through.
        shapes: &'a Item = shapes().passed_on(),
        /// Along each face. It shrinks where it does not fit.
        width: f64 = size_or_zero(0.02),
        /// One is a chamfer, and more are round.
        segments: usize = whole(1, 1, 64),
        /// Edges that turn by no more than this are left.
        crease: f64 = angle(30.0, 0.0, 180.0),
    }
}

fn bevel(cx: &mut Context, BevelInputs { shapes, width, segments, crease }: BevelInputs) -> Result {
    let cancel = cx.cancel();
    operands::remake(cx, shapes, |mesh| finish::bevel(mesh, Bevel { width, segments, crease }, cancel))
}

node! {
    /// The convex hull of each item, as for collisions. For one hull round several, `union` them first.
    Each "hull" ["convex", "collision", "collider", "wrap"] => hull;
    role Finishes;
    struct HullInputs<'a> {
        /// Meshes, regions or paths. What is flat stays flat.
        shapes: &'a Item = shapes().passed_on(),
    }
}

fn hull(cx: &mut Context, HullInputs { shapes }: HullInputs) -> Result {
    let flat_hull =
        |plane: Plane, points: Vec<DVec2>| Region::new(plane, planar::convex_hull(&points), Vec::new());
    let geometry = match &shapes.geometry {
        Geometry::None => return Err(NodeError::wrong_item("shapes", "a mesh, a region or a path", shapes)),
        Geometry::Mesh(mesh) => cx.mesh(&shapes.geometry, || finish::hull(mesh))?,
        Geometry::Region(region) => flat_hull(region.plane, region.points().collect())?.into(),
        Geometry::Path(path) => {
            let holds =
                |plane: &Plane| path.points.iter().all(|point| point.dot(plane.facing()).abs() < FLUSH);
            match [Plane::Plan, Plane::Wall].into_iter().find(holds) {
                Some(plane) => {
                    flat_hull(plane, path.points.iter().map(|&point| plane.project(point)).collect())?.into()
                }
                None => cx.mesh(&shapes.geometry, || finish::hull_of_points(&path.points, 0.0))?,
            }
        }
    };
    cx.emit(Item { geometry, ..shapes.clone() })
}

node! {
    /// Each mesh with fewer triangles. A solid stays closed, and keeps its holes and its paints.
    Each "simplify" ["decimate", "lod", "level of detail", "reduce", "lighter"] => simplify;
    role Finishes;
    struct SimplifyInputs<'a> {
        /// Meshes; other items pass through.
        shapes: &'a Item = shapes().passed_on(),
        /// The most of its triangles that each keeps, as far as `error` and its topology allow.
        ratio: f64 = share(0.5),
        /// No surface moves further than this, whatever `ratio` asks.
        error: f64 = size_or_zero(0.001),
        /// Keeps every point of a sheet's border, and of the upright sides of a solid tile, so that tiles do not part.
        lock_borders: bool = flag(false),
    }
}

fn simplify(
    cx: &mut Context,
    SimplifyInputs { shapes, ratio, error, lock_borders }: SimplifyInputs,
) -> Result {
    if ratio == 1.0 {
        return cx.emit(shapes.clone());
    }
    let cancel = cx.cancel();
    let borders = if lock_borders { Borders::Locked } else { Borders::Free };
    operands::remake(cx, shapes, |mesh| {
        let most = (mesh.triangles.len() as f64 * ratio + 1e-9) as usize;
        finish::simplify(
            mesh,
            most.max(if mesh.closure == Closure::Sheet { 1 } else { 4 }),
            error,
            borders,
            cancel,
        )
    })
}

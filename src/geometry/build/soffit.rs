//! Ending a wall at the underside of what lies over it.

use super::extrude::extrude;
use crate::base::cancel::Cancel;
use crate::geometry::boolean::{self, Operand, Operation};
use crate::geometry::planar::{self, Edge, overlay::Overlay};
use crate::geometry::{Bounds, Closure, Mesh, MeshBuilder, Plane, Region, Result, SURVEY};

/// How far the cutters reach past the wall, in metres.
const CLEARANCE: f64 = 1.0;
/// A face whose normal points down by less is upright.
const LEAST_DIP: f64 = 1e-3;

/// The wall must rise past all the solids. Where none lies over it, it ends at the level `otherwise`.
pub fn up_to(wall: &Mesh, solids: &[Operand], otherwise: f64, cancel: &Cancel) -> Result<Mesh> {
    let reach = wall.bounds();
    let top = reach.max.y + CLEARANCE;
    let mut cutters = Vec::new();
    let mut covered = Overlay::default();
    for solid in solids {
        let solid = solid.mesh.transformed(&solid.matrix);
        for face in (0..solid.faces.len()).filter(|&face| solid.face_normal(face).y < -LEAST_DIP) {
            cancel.check()?;
            let outline = solid.outline(face);
            let ends = |edge: &Edge| edge.map(|end| solid.positions[end as usize]);
            let bounds = Bounds::of(outline.iter().flat_map(ends));
            // The floor on which the wall stands has an underside too.
            if bounds.touches(&reach.grown(SURVEY)) && bounds.max.y > reach.min.y + SURVEY {
                for edge in &outline {
                    covered.add(0, ends(edge).map(|end| Plane::Plan.project(end)), [[0, 1]]);
                }
                cutters.push(column_over(&solid, &outline, top.max(bounds.max.y + CLEARANCE)));
            }
        }
    }
    let around = reach.grown(CLEARANCE);
    let around =
        Region::between(Plane::Plan, Plane::Plan.project(around.min), Plane::Plan.project(around.max));
    covered.add_ring(1, &around.rings[0]);
    covered.node()?;
    let open_sky = covered.outline(|cover| cover.winding(0) == 0 && cover.winding(1) != 0);
    cutters.extend(Region::from_outline(Plane::Plan, open_sky).map(|sky| extrude(&sky, otherwise, top)));
    let operands: Vec<Operand> = [wall].into_iter().chain(&cutters).map(Operand::plain).collect();
    boolean::combined(&operands, Operation::Subtract, cancel)
}

/// The solid from a face that looks down up to a level.
fn column_over(solid: &Mesh, outline: &[Edge], top: f64) -> Mesh {
    let names = planar::noding::points_of(outline.iter().copied());
    let under = |name: u32| names.partition_point(|&other| other < name) as u32;
    let over = |name: u32| under(name) + names.len() as u32;
    let points = names.iter().map(|&name| solid.positions[name as usize]);
    let positions = points.clone().chain(points.map(|point| point.with_y(top))).collect();
    let mut builder = MeshBuilder { positions, ..Default::default() };
    builder.flat_face(&outline.iter().map(|edge| edge.map(under)).collect::<Vec<_>>());
    builder.flat_face(&outline.iter().map(|&edge| planar::reversed(edge).map(over)).collect::<Vec<_>>());
    for &[from, to] in outline {
        builder.polygon(&[under(to), under(from), over(from), over(to)]);
    }
    builder.finish(Closure::Solid)
}

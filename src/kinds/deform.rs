//! Bending whole models by a formula.

use super::operands;
use crate::base::digest::Digest;
use crate::base::{cancel::Cancel, limits, words::readable};
use crate::expression::Formula;
use crate::field::Field;
use crate::geometry::finish::{Borders, simplify};
use crate::geometry::mesh::normals::smoothed;
use crate::geometry::query::mark_self_intersection;
use crate::geometry::{Mesh, MeshBuilder, Path};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::shape::{
    Asset, Brought, Construction, ElementPart, Geometry, Item, Keyed, Material, Placed, Swept,
    quantised_matrix,
};
use crate::texture::Mapping;
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use std::sync::Arc;

/// A frame turns as the points do that lie this far along its axes, in metres.
const PROBE: f64 = 1e-3;

/// A hand-made level or collider must stay light, so it follows the bend only to this share of its size.
const BROUGHT_ERROR: f64 = 0.005;

const NAMES: &[&str] = &["x", "y", "z", "field"];
const FIELD: usize = NAMES.len() - 1;

pub fn specs() -> Vec<Spec> {
    vec![DeformInputs::spec("Finishing")]
}

node! {
    /// Bends meshes, paths and frames together, so that a roof sags or a wall leans. Patterns bend with them.
    Each "deform" ["bend", "sag", "lean", "twist", "warp", "taper"] => deform;
    role Changes;
    struct DeformInputs<'a> {
        /// Anything. A region becomes a sheet.
        shapes: &'a Item = shapes().passed_on(),
        /// How far each point moves, from its `x`, `y` and `z` in the world and the `field` there.
        by: &'a [Formula; 3] = formulas([0.0.into(), "field".into(), 0.0.into()], NAMES),
        /// Such as a noise.
        field: &'a Field = field(),
        /// Longer edges are divided first.
        edge: f64 = size(0.5),
        /// Faces that meet at a sharper angle keep their edge in the shading.
        crease: f64 = angle(25.0, 0.0, 180.0).rare(),
    }
}

/// The deformation, as seen from an item's frame.
#[derive(Clone, Copy)]
struct Warp<'a> {
    by: &'a [Formula; 3],
    field: &'a Field,
    frame: DAffine3,
    edge: f64,
    crease: f64,
}

fn deform(cx: &mut Context, DeformInputs { shapes, by, field, edge, crease }: DeformInputs) -> Result {
    let warp = Warp { by, field, frame: quantised_matrix(shapes.frame), edge, crease };
    let cancel = cx.cancel();
    let mut bent = match (shapes.geometry.surface(), &shapes.geometry) {
        (Some(mesh), _) => {
            let key = ((shapes.shape_key(), warp.frame), shapes.unwrapping_key(mesh));
            let bent = cx.mesh(&key, || warp.surface(shapes, mesh, cancel))?;
            operands::warn_if_self_intersecting(cx, &bent);
            warp.holding(shapes, bent)?
        }
        (None, Geometry::Path(path)) => shapes.holding(warp.path(path)?.into()),
        (None, _) => {
            let shift = warp.frame()?;
            // A frame that moves within its asset has not moved the asset.
            let asset = shapes.asset.as_ref().map(|part| part.reframed(&shift));
            Item { frame: shapes.frame * shift, asset, ..shapes.clone() }
        }
    };
    if let Some(part) = bent.asset.as_ref().filter(|part| !part.asset.brought.is_empty()) {
        let motion = quantised_matrix(part.motion(&bent.frame));
        let asset =
            cx.remember(&(&part.asset, motion), |key| warp.asset(&part.asset, &motion, key, cancel))?;
        bent.asset = Some(part.with_asset(asset));
    }
    cx.emit(bent)
}

/// The item's mesh at its true size, with the UVs of its textures written into it.
fn with_textures_laid(item: &Item, mesh: &Mesh) -> Mesh {
    let Some(uv_space) = item.uv_space() else { return mesh.transformed(&item.stretching()) };
    let unwrapped = item.unwrapped(mesh, &uv_space.matrix);
    let mut laid = unwrapped.mesh.transformed(&item.stretching());
    for (vertex, rise) in laid.vertices.iter_mut().zip(unwrapped.rises) {
        vertex.uv.y += rise * uv_space.frame.translation.y as f32;
    }
    laid.is_mapped = true;
    laid
}

/// The material whose texture goes by the UVs that [`with_textures_laid`] has written.
fn following_the_mesh(material: &Material) -> Material {
    match material.mapping() {
        Mapping::World(size) => material.mapped(Mapping::Deformed(size)),
        Mapping::Fitted(_) => material.mapped(Mapping::Own),
        Mapping::Own | Mapping::Deformed(_) => material.clone(),
    }
}

impl Warp<'_> {
    fn point(&self, point: DVec3) -> Result<DVec3> {
        let at = self.frame.transform_point3(point);
        let value =
            if self.by.iter().any(|formula| formula.reads(FIELD)) { self.field.sample(at)? } else { 0.0 };
        let shift = Formula::run_three(self.by, &[at.x, at.y, at.z, value]).map_err(|cause| {
            let [x, y, z] = at.to_array().map(readable);
            NodeError::Other(format!("{cause}, at ({x}, {y}, {z})")).in_input("by")
        })?;
        limits::COORDINATE.check((at + shift).abs().max_element() as usize)?;
        Ok(point + self.frame.matrix3.transpose() * shift)
    }

    fn surface(&self, item: &Item, mesh: &Mesh, cancel: &Cancel) -> Result<Mesh> {
        let bent = self.mesh(&with_textures_laid(item, mesh), cancel)?;
        Ok(mark_self_intersection(smoothed(&bent, self.crease), cancel)?)
    }

    /// The item that holds a bent [`Self::surface`].
    fn holding(&self, item: &Item, bent: Geometry) -> Result<Item> {
        let element = item.element.as_ref().map(|own| self.element(own, item, bent.key())).transpose()?;
        Ok(Item { materials: item.materials.changed(following_the_mesh), element, ..item.holding(bent) })
    }

    /// The asset with its hand-made levels and collider bent too. It has moved by `motion` since its node ran.
    fn asset(&self, asset: &Asset, motion: &DAffine3, key: Digest, cancel: &Cancel) -> Result<Arc<Asset>> {
        let mut brought = Brought { key, ..Brought::clone(&asset.brought) };
        for (index, shape) in brought.shapes_mut().enumerate() {
            let item = Item::from_brought(shape, motion)?;
            let Some(mesh) = item.geometry.surface() else { continue };
            let warp = Self { frame: item.frame, ..*self };
            let divided = warp.surface(&item, mesh, cancel)?;
            let error = BROUGHT_ERROR * divided.bounds().size().length();
            let light = simplify(&divided, mesh.triangles.len(), error, Borders::Free, cancel)?;
            let bent = Keyed::new(Digest::of(&(key, index)), light);
            *shape = warp.holding(&item, Geometry::Mesh(bent))?.into_brought(motion);
        }
        Ok(Arc::new(Asset { brought: Arc::new(brought), ..asset.clone() }))
    }

    fn mesh(&self, mesh: &Mesh, cancel: &Cancel) -> Result<Mesh> {
        let Mesh { positions, vertices, triangles, faces, .. } = mesh.refined(self.edge, cancel)?;
        // The first fault is the one that is told, whichever thread finds it.
        let moved: Vec<_> =
            positions.par_iter().with_min_len(1024).map(|&point| self.point(point).ok()).collect();
        if let Some(failed) = moved.iter().position(Option::is_none) {
            self.point(positions[failed])?;
        }
        let positions = moved.into_iter().flatten().collect();
        Ok(MeshBuilder { positions, vertices, triangles, faces }.finish_like(mesh))
    }

    fn path(&self, path: &Path) -> Result<Path> {
        limits::POINTS.check(path.points.len().saturating_add((path.length() / self.edge) as usize))?;
        let points =
            path.divided(self.edge).into_iter().map(|point| self.point(point)).collect::<Result<_>>()?;
        Ok(Path::new(points, path.closed)?)
    }

    /// Where the frame itself goes. It turns with its X and Y axes, and stays rigid.
    fn frame(&self) -> Result<DAffine3> {
        let origin = self.point(DVec3::ZERO)?;
        // At the edge of where a formula has a value, a probe may have none.
        let way = |axis: DVec3| self.point(axis * PROBE).ok().and_then(|tip| (tip - origin).try_normalize());
        let x = way(DVec3::X).unwrap_or(DVec3::X);
        let z = x.cross(way(DVec3::Y).unwrap_or(DVec3::Y)).normalize_or(x.any_orthonormal_vector());
        Ok(DAffine3::from_cols(x, z.cross(x), z, origin))
    }

    /// The same element, whose swept paths are bent too. Its walls' lines and its cutters no longer describe it.
    fn element(&self, element: &ElementPart, item: &Item, solid: Digest) -> Result<ElementPart> {
        let bent = |path: &Path| Ok(Placed::at_origin(Swept { path: self.path(path)?.into(), solid }));
        let paths = item.swept_paths().iter().map(bent).collect::<Result<_>>()?;
        let construction = Construction { paths, ..Construction::default() };
        let key = Digest::of(&(element.record.construction_key(), solid));
        Ok(element.with_record(element.record.with_construction(construction, key)))
    }
}

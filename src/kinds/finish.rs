//! Paint, shading and texture coordinates.

use crate::base::{digest::Digest, memo::Memoised, memory};
use crate::expression::Formula;
use crate::field::Field;
use crate::geometry::{Face, Mesh, mesh::normals::smoothed};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::shape::{Colour, Edit, Geometry, Item, Keyed, Material, Materials, quantised_matrix};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use smol_str::SmolStr;
use std::sync::Arc;

pub fn specs() -> Vec<Spec> {
    [SmoothInputs::spec, PaintInputs::spec, PaintFacesInputs::spec, TileInputs::spec]
        .map(|spec| spec("Finishing"))
        .into()
}

node! {
    /// Shades gentle edges as round, by averaging normals. The shape does not change.
    Each "smooth" ["normals", "shade"] => smooth;
    struct SmoothInputs<'a> {
        /// Meshes; other items pass through.
        shapes: &'a Item = shapes().passed_on(),
        /// Faces that meet at a sharper angle keep their edge.
        crease: f64 = angle(40.0, 0.0, 180.0),
    }
}

fn smooth(cx: &mut Context, SmoothInputs { shapes, crease }: SmoothInputs) -> Result {
    reshade(cx, shapes, |mesh| smoothed(mesh, crease))
}

node! {
    /// Gives each item one material all over.
    Pass "paint" ["material", "colour", "color"] => paint;
    struct PaintInputs<'a> {
        /// Anything.
        _shapes: () = shapes().passed_on(),
        /// In sRGB.
        colour: Colour = colour("#c8bfa8"),
        /// How strongly it glows in its own colour.
        emissive: f64 = number(0.0).within(0.0, 1000.0).rare(),
        /// From a mirror's 0 to chalk's 1.
        roughness: f64 = share(0.8),
        /// 1 for a metal.
        metallic: f64 = share(0.0).rare(),
        /// Below 1 it can be seen through, as glass can.
        opacity: f64 = share(1.0).rare(),
        /// The material's name in exports.
        name: &'a SmolStr = text("").rare(),
    }
}

fn paint(cx: &mut Context, inputs: PaintInputs) -> Result {
    let PaintInputs { colour, emissive, roughness, metallic, opacity, name, .. } = inputs;
    let material = Material { name: name.clone(), colour, emissive, roughness, metallic, opacity };
    cx.pass_on(0, Some(Edit::Paint(Materials::new([Some(material)]))))
}

node! {
    /// Paints only the faces that meet a condition.
    Each "paint_faces" ["material by slope", "select faces", "colour by height"] => paint_faces;
    struct PaintFacesInputs<'a> {
        /// Meshes; other items pass through.
        shapes: &'a Item = shapes().passed_on(),
        /// For each face, in the world: its centre `x`, `y`, `z`, its normal `nx`, `ny`, `nz`, its `slope`
        /// (0° facing up, 90° upright, 180° facing down), its `area`, and the `field` at its centre.
        when: &'a Formula = formula("slope < 45", FACE_NAMES),
        /// Such as a noise, to make the border ragged.
        field: &'a Field = field().rare(),
        /// In sRGB.
        colour: Colour = colour("#7d9c5a").unkeyed(),
        /// How strongly it glows in its own colour.
        emissive: f64 = number(0.0).within(0.0, 1000.0).rare().unkeyed(),
        /// From a mirror's 0 to chalk's 1.
        roughness: f64 = share(0.8).rare().unkeyed(),
        /// 1 for a metal.
        metallic: f64 = share(0.0).rare().unkeyed(),
        /// Below 1 it can be seen through, as glass can.
        opacity: f64 = share(1.0).rare().unkeyed(),
        /// The material's name in exports.
        name: &'a SmolStr = text("").rare().unkeyed(),
    }
}

fn paint_faces(cx: &mut Context, inputs: PaintFacesInputs) -> Result {
    let PaintFacesInputs { shapes, when, field, colour, emissive, roughness, metallic, opacity, name } =
        inputs;
    let Geometry::Mesh(mesh) = &shapes.geometry else { return cx.emit(shapes.clone()) };
    let mut matrix = quantised_matrix(shapes.matrix());
    if ![0, 1, 2, FIELD].into_iter().any(|name| when.reads(name)) {
        matrix.translation = DVec3::ZERO;
    }
    let Chosen(chosen) =
        cx.remember(&(&shapes.geometry, matrix), |_| Chosen::among(mesh, &matrix, when, field))?;
    let added = mesh.slot_count() as u32;
    // Copies that stand differently share the mesh if the same faces are chosen.
    let geometry = cx.mesh(&chosen.key, || {
        let slot = |(face, &is_chosen): (&Face, &bool)| if is_chosen { added } else { face.slot };
        Ok::<_, NodeError>(mesh.with_slots(mesh.faces.iter().zip(chosen.iter()).map(slot)))
    })?;
    let material = Material { name: name.clone(), colour, emissive, roughness, metallic, opacity };
    let materials =
        Materials::new((0..added).map(|slot| shapes.materials.paint(slot).cloned()).chain([Some(material)]));
    cx.emit(Item { geometry, materials, ..shapes.clone() })
}

node! {
    /// Lays UVs out by true size, for textures that tile. In each item's frame u runs level, and v up each face.
    Each "tile" ["uv", "texture", "unwrap", "metres"] => tile;
    struct TileInputs<'a> {
        /// Meshes; other items pass through.
        shapes: &'a Item = shapes().passed_on(),
        /// The length over which u or v grows by one.
        size: f64 = size(1.0),
    }
}

fn tile(cx: &mut Context, TileInputs { shapes, size }: TileInputs) -> Result {
    reshade(cx, shapes, |mesh| mesh.tiled(size))
}

/// Applies a change of shading to a mesh at its true size.
fn reshade(cx: &mut Context, item: &Item, change: impl Fn(&Mesh) -> Mesh) -> Result {
    let Geometry::Mesh(mesh) = &item.geometry else { return cx.emit(item.clone()) };
    let geometry = cx.mesh(&item.shape_key(), || {
        Ok::<_, NodeError>(if item.stretch.is_some() {
            change(&mesh.transformed(&item.stretching()))
        } else {
            change(mesh)
        })
    })?;
    cx.emit(item.holding(geometry))
}

const FACE_NAMES: &[&str] = &["x", "y", "z", "nx", "ny", "nz", "slope", "area", "field"];

const FIELD: usize = FACE_NAMES.len() - 1;

/// For each face of a mesh, whether it meets a condition.
#[derive(Clone)]
struct Chosen(Arc<Keyed<Vec<bool>>>);

impl Memoised for Chosen {
    fn claim_bytes(&self) -> usize {
        memory::of_arc(&self.0) + memory::of_vec(&self.0)
    }
}

impl Chosen {
    fn among(mesh: &Keyed<Mesh>, matrix: &DAffine3, when: &Formula, field: &Field) -> Result<Self> {
        let cofactors = matrix.matrix3.inverse().transpose() * matrix.matrix3.determinant().abs();
        let meets = |face: usize| {
            let (centre, cross) = mesh.face_centre(face);
            let centre = matrix.transform_point3(centre);
            let (normal, area) = (cofactors * cross).normalize_and_length();
            let slope = normal.x.hypot(normal.z).atan2(normal.y).to_degrees();
            // Rounded, so that `slope == 90` holds for a wall at any angle.
            let rounded = |value: f64| (value * 1e6).round() / 1e6;
            let value = if when.reads(FIELD) { field.sample(centre)? } else { 0.0 };
            let values =
                [centre.x, centre.y, centre.z, normal.x, normal.y, normal.z, slope, area, value].map(rounded);
            Ok::<_, NodeError>(
                when.run(&values).map_err(|error| NodeError::from(error).in_input("when"))? != 0.0,
            )
        };
        let results: Vec<_> =
            (0..mesh.faces.len()).into_par_iter().with_min_len(4096).map(|face| meets(face).ok()).collect();
        if let Some(face) = results.iter().position(Option::is_none) {
            meets(face)?;
        }
        let chosen: Vec<bool> = results.into_iter().flatten().collect();
        Ok(Self(Keyed::new(Digest::of(&(mesh.key, &chosen)), chosen)))
    }
}

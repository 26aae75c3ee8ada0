//! Giving items and faces their materials.

use super::materials::painting_node;
use crate::base::{digest::Digest, memo::Memoised, memory};
use crate::expression::Formula;
use crate::field::Field;
use crate::geometry::{Face, Mesh};
use crate::node::{Context, NodeError, Result, Spec};
use crate::shape::{Edit, Geometry, Item, Keyed, Materials, quantised_matrix};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use std::sync::Arc;

pub fn specs() -> Vec<Spec> {
    [PaintInputs::spec, PaintFacesInputs::spec].map(|spec| spec("Finishing")).into()
}

painting_node! {
    /// Gives each item one material all over: a colour, a pattern or a picture.
    Pass "paint" ["material", "colour", "color", "texture", "brick", "pattern"] => paint;
    struct PaintInputs<'a> {
        /// Anything.
        _shapes: () = shapes().passed_on(),
    }
    colour "#c8bfa8"
}

fn paint(cx: &mut Context, inputs: PaintInputs) -> Result {
    let material = inputs.paint().material(cx)?;
    cx.pass_on(Edit::Paint(Materials::new([Some(material)])))
}

painting_node! {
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
    }
    colour "#7d9c5a"
}

fn paint_faces(cx: &mut Context, inputs: PaintFacesInputs) -> Result {
    let PaintFacesInputs { shapes, when, field, .. } = inputs;
    let material = inputs.paint().material(cx)?;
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
    let materials =
        Materials::new((0..added).map(|slot| shapes.materials.paint(slot).cloned()).chain([Some(material)]));
    cx.emit(Item { geometry, materials, ..shapes.clone() })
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

//! Telling that a solid is an outline pushed along a line, for formats that can say so.

use super::operand::Operand;
use super::routes::prisms;
use crate::geometry::{Plane, Region, face_axes, planar};
use glam::{DAffine3, DVec3};

pub struct Extrusion {
    /// The profile lies in its XY plane, and is pushed along +Z. It is never mirrored.
    pub frame: DAffine3,
    /// One outer ring, and then its holes. No two touch.
    pub profile: Region,
    pub depth: f64,
}

impl Extrusion {
    /// Where there is a choice, it runs upward.
    pub fn of(solid: &Operand) -> Option<Self> {
        let prism = prisms(solid).max_by(|a, b| a.axis.y.abs().total_cmp(&b.axis.y.abs()))?;
        let axis = if prism.axis.y < -0.5 { -prism.axis } else { prism.axis };
        let [(low, _), (high, _)] = prism.caps_along(axis)?;
        let base: Vec<DVec3> = prism.base().collect();
        let [right, up] = face_axes(axis);
        let frame = DAffine3::from_cols(right, up, axis, base[0] + axis * (low - base[0].dot(axis)));
        let flat = |corner: u32| (frame.matrix3.transpose() * (base[corner as usize] - base[0])).truncate();
        let edges: Vec<_> = prism.sides(axis).map(|(edge, _)| edge).collect();
        let mut profile = Region::within(Plane::Wall, &edges, flat)?;
        profile.rings.sort_by_key(|ring| planar::ring_area(ring) < 0.0);
        let is_one_piece = profile.rings.iter().filter(|ring| planar::ring_area(ring) > 0.0).count() == 1;
        let has_no_pinch = profile.figure().0.len() == profile.points().count();
        (is_one_piece && has_no_pinch).then_some(Self { frame, profile, depth: high - low })
    }
}

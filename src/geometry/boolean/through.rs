//! Deepening a cutter until it goes right through the wall or the roof that it stands in.

use super::operand::Operand;
use crate::geometry::query::Spans;
use crate::geometry::{FLUSH, Mesh};
use glam::{DAffine3, DVec3};
use smallvec::SmallVec;

/// Where the host is sounded, as shares of the cutter's width and height. None is a round figure, so that a line seldom
/// runs along a face.
const SOUNDINGS: [[f64; 2]; 3] = [[0.001_3, 0.471], [0.493, 0.489], [0.998_7, 0.457]];
/// A line that is inside for so many times longer than another has run along a wall that joins the host.
const ALONG_A_WALL: f64 = 1.5;

/// What a cutter may be deepened to go through.
#[derive(Clone, Copy)]
pub struct Host<'a> {
    pub solid: Operand<'a>,
    /// Anything thicker is a mass, in which the cutter leaves a niche.
    pub thickest: f64,
    /// How far off it may lie, as the inner leaf of a thick wall does.
    pub farthest: f64,
}

impl Host<'_> {
    /// The matrix that stretches a cutter along its own Z through the host, unless it does so already or is not in it.
    pub fn deepened(&self, cutter: &Mesh, matrix: &DAffine3) -> Option<DAffine3> {
        let bounds = cutter.bounds();
        let into_host = self.solid.matrix.inverse() * *matrix;
        let metres = matrix.z_axis.length();
        let gap = |[from, to]: &[f64; 2]| (from - bounds.max.z).max(bounds.min.z - to).max(0.0) * metres;
        let start = |[across, up]: [f64; 2]| {
            into_host.transform_point3((bounds.min + bounds.size() * DVec3::new(across, up, 0.0)).with_z(0.0))
        };
        let soundings = self.solid.mesh.spans_of_bundle(SOUNDINGS.map(start), into_host.z_axis);
        let sounded = |spans: Spans| {
            let nearest = spans.iter().map(gap).fold(f64::INFINITY, f64::min);
            let met = spans.into_iter().filter(|span| gap(span) < nearest.min(self.farthest) + 2.0 * FLUSH);
            met.reduce(|first, last| [first[0], last[1]])
        };
        let length = |[from, to]: &[f64; 2]| (to - from) * metres;
        let mut spans: SmallVec<[[f64; 2]; 3]> = soundings.into_iter().filter_map(sounded).collect();
        let thinnest = spans.iter().map(length).fold(f64::INFINITY, f64::min);
        if spans.len() < 2 || thinnest > self.thickest {
            return None;
        }
        spans.retain(|span| length(span) <= ALONG_A_WALL * thinnest);

        // A face that is curved or askew may lie further off between the soundings, by no more than they differ.
        let face = |end: usize, outward: f64, own: f64| {
            let levels = spans.iter().map(|span| span[end] * outward);
            let (least, most) = levels.fold((f64::MAX, f64::MIN), |(a, b), at| (a.min(at), b.max(at)));
            if most > own * outward + FLUSH { (2.0 * most - least) * outward } else { own }
        };
        let (back, front) = (face(0, -1.0, bounds.min.z), face(1, 1.0, bounds.max.z));
        if (back, front) == (bounds.min.z, bounds.max.z) {
            return None;
        }
        let scale = (front - back) / bounds.size().z;
        let shift = DAffine3::from_translation(DVec3::Z * (back - bounds.min.z * scale));
        Some(*matrix * shift * DAffine3::from_scale(DVec3::new(1.0, 1.0, scale)))
    }
}

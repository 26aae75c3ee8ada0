//! Closing the cracks of a soup, while solids that merely touch stay apart.

use super::soup::{Origin, Soup};
use crate::geometry::planar::{self, Edge};
use crate::geometry::weld::representatives;
use glam::DVec3;
use rayon::prelude::*;

/// A side of a triangle: its ends in rising order, its triangle, and in the lowest bit whether it runs that way.
pub type HalfEdge = (Edge, u32);

/// The circles within which positions are welded, from the narrowest: one point of the file within a group and then
/// an object, and then any points within those. What closes in one circle is left alone by the wider ones.
const CIRCLES: [fn(&Origin) -> [u32; 2]; 4] = [
    |origin| [origin.group, origin.index],
    |origin| [origin.object, origin.index],
    |origin| [origin.group, 0],
    |origin| [origin.object, 0],
];

impl Soup {
    /// Joins the ends of open edges that lie within `reach`.
    /// Gives the sides of all triangles that are left, in order, so that those of one edge lie together.
    pub fn weld(&mut self, reach: f64) -> Vec<HalfEdge> {
        let circles = if self.origins.is_empty() { &[][..] } else { &CIRCLES };
        let mut sides = self.sides();
        for circle in circles.iter().map(Some).chain([None]) {
            let open = self.open_positions(&sides);
            if open.is_empty() {
                break;
            }
            let circle_of = |position: u32| circle.map(|circle| circle(&self.origins[position as usize]));
            let Some(representative) = joined(&self.positions, open, circle_of, reach) else { continue };
            for vertex in &mut self.vertices {
                vertex.position = representative[vertex.position as usize];
            }
            drop(sides);
            sides = self.sides();
        }
        sides
    }

    fn sides(&self) -> Vec<HalfEdge> {
        let mut sides = Vec::with_capacity(3 * self.triangles.len());
        for triangle in (0..self.triangles.len()).filter(|&triangle| !self.is_collapsed(triangle)) {
            let side =
                |edge: Edge| (planar::undirected(edge), 2 * triangle as u32 + u32::from(edge[0] < edge[1]));
            sides.extend(planar::around(&self.corners(triangle)).map(side));
        }
        sides.par_sort_unstable_by_key(|&([low, high], side)| (u64::from(low) << 32 | u64::from(high), side));
        sides
    }

    fn open_positions(&self, sides: &[HalfEdge]) -> Vec<u32> {
        let mut is_open = vec![false; self.positions.len()];
        for edge in sides.chunk_by(|a, b| a.0 == b.0).filter(|edge| edge.len() % 2 == 1) {
            for end in edge[0].0 {
                is_open[end as usize] = true;
            }
        }
        (0u32..).zip(is_open).filter(|(_, is_open)| *is_open).map(|(position, _)| position).collect()
    }
}

/// For each position, the one that stands for it; `None` if no two are joined.
fn joined(
    positions: &[DVec3],
    mut open: Vec<u32>,
    circle_of: impl Fn(u32) -> Option<[u32; 2]>,
    reach: f64,
) -> Option<Vec<u32>> {
    open.sort_by_key(|&position| circle_of(position));
    let mut representative: Vec<u32> = (0..positions.len() as u32).collect();
    let mut has_joined = false;
    for members in open.chunk_by(|&a, &b| circle_of(a) == circle_of(b)).filter(|members| members.len() > 1) {
        let points: Vec<DVec3> = members.iter().map(|&position| positions[position as usize]).collect();
        for (&position, first) in members.iter().zip(representatives(&points, reach)) {
            representative[position as usize] = members[first as usize];
            has_joined |= position != members[first as usize];
        }
    }
    has_joined.then_some(representative)
}

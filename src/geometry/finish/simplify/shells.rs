//! The size of each connected part of the surface, so that none is flattened or turned inside out.

use crate::geometry::mesh::HalfEdges;
use crate::geometry::triangle::cross;
use crate::geometry::{Closure, Mesh, Partition};
use glam::DVec3;

/// A solid keeps this share of its volume. A tetrahedron on a cube's corners has a third.
const LEAST_VOLUME: f64 = 0.25;

/// A sheet keeps this share of its area.
const LEAST_AREA: f64 = 2.0 / 3.0;

#[derive(Clone)]
pub struct Shells {
    is_sheet: bool,
    /// As [`Self::size_of`] measures them. A cavity's is negative.
    first_sizes: Vec<f64>,
    sizes: Vec<f64>,
}

impl Shells {
    /// Gives also the shell of each triangle.
    pub fn of(mesh: &Mesh, edges: &HalfEdges) -> (Self, Vec<u32>) {
        let count = mesh.triangles.len();
        let mut connected = Partition::new(count);
        for edge in 0..3 * count {
            if let Some(twin) = edges.twin(edge).filter(|&twin| twin < edge) {
                connected.join(edge as u32 / 3, twin as u32 / 3);
            }
        }
        let mut shells =
            Self { is_sheet: mesh.closure == Closure::Sheet, first_sizes: Vec::new(), sizes: Vec::new() };
        let mut numbers = Vec::with_capacity(count);
        let mut apexes = Vec::new();
        for triangle in 0..count {
            let first = connected.first(triangle as u32) as usize;
            let corners = mesh.points(triangle);
            if first == triangle {
                numbers.push(apexes.len() as u32);
                apexes.push(corners[0]);
                shells.sizes.push(0.0);
            } else {
                numbers.push(numbers[first]);
            }
            let shell = numbers[triangle] as usize;
            shells.sizes[shell] += shells.size_of(corners, apexes[shell]);
        }
        shells.first_sizes = shells.sizes.clone();
        (shells, numbers)
    }

    /// Twice a triangle's area on a sheet. On a solid, six times the volume between it and an apex.
    pub fn size_of(&self, corners: [DVec3; 3], apex: DVec3) -> f64 {
        if self.is_sheet { cross(corners).length() } else { cross(corners).dot(corners[0] - apex) }
    }

    /// What a shell gains as a triangle's corner moves to the `meeting` point of a collapse.
    pub fn gain(&self, before: [DVec3; 3], after: [DVec3; 3], meeting: DVec3) -> f64 {
        // No volume lies between a triangle and its own corner.
        let size_after = if self.is_sheet { self.size_of(after, meeting) } else { 0.0 };
        size_after - self.size_of(before, meeting)
    }

    /// Adds to the sizes of some shells, unless one would keep too little. Gives whether it has.
    pub fn try_resize(&mut self, gains: &[(u32, f64)]) -> bool {
        let least = if self.is_sheet { LEAST_AREA } else { LEAST_VOLUME };
        let keeps_enough = |&(shell, gain): &(u32, f64)| {
            let first = self.first_sizes[shell as usize];
            (self.sizes[shell as usize] + gain) * first.signum() >= least * first.abs()
        };
        let is_allowed = gains.iter().all(keeps_enough);
        if is_allowed {
            gains.iter().for_each(|&(shell, gain)| self.sizes[shell as usize] += gain);
        }
        is_allowed
    }
}

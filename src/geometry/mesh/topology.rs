//! How a mesh hangs together, judged by its triangles alone.

use super::data::Mesh;
use super::derived::Topology;
use crate::geometry::{Partition, planar};

impl Topology {
    pub fn of(mesh: &Mesh) -> Self {
        let mut edges = Vec::with_capacity(3 * mesh.triangles.len());
        let mut connected = connected_positions(mesh);
        let mut used = vec![false; mesh.positions.len()];
        for triangle in 0..mesh.triangles.len() {
            for edge @ [from, _] in planar::around(&mesh.corners(triangle)) {
                edges.push(edge);
                used[from as usize] = true;
            }
        }
        planar::cancel(&mut edges);
        let closed = edges.is_empty();
        let used = || (0u32..).zip(&used).filter(|(_, used)| **used).map(|(position, _)| position);
        let shells = used().filter(|&position| connected.first(position) == position).count();
        // Euler's formula, with three half-edges to a triangle.
        let twice_genus = (2 * shells + mesh.triangles.len() / 2).saturating_sub(used().count());
        Self { closed, shells, genus: if closed { twice_genus / 2 } else { 0 } }
    }
}

/// The positions, in one set for each shell.
pub fn connected_positions(mesh: &Mesh) -> Partition {
    let mut connected = Partition::new(mesh.positions.len());
    for triangle in 0..mesh.triangles.len() {
        connected.join_three(mesh.corners(triangle));
    }
    connected
}

impl Mesh {
    pub fn topology(&self) -> Topology {
        *self.derived.topology.get_or_init(|| Topology::of(self))
    }
}

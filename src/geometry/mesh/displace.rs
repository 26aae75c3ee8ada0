//! Pushing a finely divided mesh in and out.

use super::builder::MeshBuilder;
use super::data::Mesh;
use crate::geometry::triangle::angle_at;
use glam::DVec3;

/// Bounds the time that blending takes. Past this the push is too deep for the mesh in any case.
const MOST_ROUNDS: usize = 100;

impl Mesh {
    /// Moves each position by its distance along the normal there. Faces must be single triangles, or they would no
    /// longer be flat, with edges of about the length `edge`.
    pub fn displaced(self, distances: &[f64], edge: f64) -> Self {
        // A point on a crease also slides along both faces. Its neighbours must go along, or it would run over them.
        let deepest = distances.iter().fold(0.0, |most, distance| distance.abs().max(most));
        let rounds = ((4.0 * deepest / edge).powi(2) as usize).min(MOST_ROUNDS);
        let ways = (0..rounds).fold(self.position_normals(), |ways, _| self.blended(&ways));
        let moved = self.positions.iter().zip(ways).zip(distances);
        let builder = MeshBuilder {
            positions: moved.map(|((point, way), distance)| point + way * distance).collect(),
            vertices: self.vertices,
            triangles: self.triangles,
            faces: self.faces,
        };
        Mesh { is_mapped: self.is_mapped, ..builder.finish(self.closure) }
    }

    /// The mean of the normals at each position, weighted by angle.
    fn position_normals(&self) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for triangle in 0..self.triangles.len() {
            let points = self.points(triangle);
            let normal = self.cross(triangle).normalize_or_zero();
            for (corner, position) in self.corners(triangle).into_iter().enumerate() {
                sums[position as usize] += normal * angle_at(points, corner);
            }
        }
        sums.into_iter().map(DVec3::normalize_or_zero).collect()
    }

    /// Each position's direction averaged with those of its neighbours.
    fn blended(&self, ways: &[DVec3]) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; ways.len()];
        for corners in (0..self.triangles.len()).map(|triangle| self.corners(triangle)) {
            let sum: DVec3 = corners.iter().map(|&corner| ways[corner as usize]).sum();
            corners.iter().for_each(|&corner| sums[corner as usize] += sum);
        }
        sums.into_iter().map(DVec3::normalize_or_zero).collect()
    }
}

//! Dividing a mesh finely, and pushing it in and out.

use super::planar::{self, Edge, undirected};
use super::{Face, Mesh, MeshBuilder, Result, Vertex};
use crate::base::{cancel::Cancel, limits};
use glam::DVec3;
use rustc_hash::FxHashMap;

impl Mesh {
    /// Halves edges until none is longer than `longest`. Each triangle becomes a face of its own.
    pub fn refined(&self, longest: f64, cancel: &Cancel) -> Result<Self> {
        let cover = |triangle| {
            planar::around(&self.points(triangle)).map(|[a, b]| a.distance(b) / longest).sum::<f64>()
        };
        let expected =
            6.0 * self.area() / (longest * longest) + (0..self.triangles.len()).map(cover).sum::<f64>();
        limits::TRIANGLES.check(expected as usize)?;
        let mut builder = MeshBuilder {
            positions: self.positions.clone(),
            vertices: self.vertices.clone(),
            ..Default::default()
        };
        let (mut middles, mut shaded) =
            (FxHashMap::<Edge, u32>::default(), FxHashMap::<Edge, u32>::default());
        for (index, face) in self.faces.iter().enumerate() {
            let mut pending = self.triangles[self.face_triangles(index)].to_vec();
            while let Some(mut triangle) = pending.pop() {
                cancel.check()?;
                // Whether an edge is halved depends on it alone, so the triangles on both sides agree.
                let ends = triangle
                    .map(|vertex| builder.positions[builder.vertices[vertex as usize].position as usize]);
                let lengths = DVec3::from([0, 1, 2].map(|side| ends[side].distance(ends[(side + 1) % 3])));
                if lengths.max_element() <= longest {
                    builder.triangles.push(triangle);
                    builder.faces.push(Face { end: builder.triangles.len() as u32, slot: face.slot });
                    limits::TRIANGLES.check(builder.triangles.len())?;
                    continue;
                }
                triangle.rotate_left(lengths.max_position());
                let [a, b, c] = triangle;
                let middle = *shaded.entry(undirected([a, b])).or_insert_with(|| {
                    let [from, to] = [a, b].map(|vertex| builder.vertices[vertex as usize]);
                    let point = builder.positions[from.position as usize]
                        .midpoint(builder.positions[to.position as usize]);
                    let position = *middles
                        .entry(undirected([from.position, to.position]))
                        .or_insert_with(|| builder.position(point));
                    builder.vertices.push(Vertex {
                        position,
                        normal: (from.normal + to.normal).normalize_or(from.normal),
                        uv: from.uv.midpoint(to.uv),
                    });
                    builder.vertices.len() as u32 - 1
                });
                pending.extend([[a, middle, c], [middle, b, c]]);
            }
        }
        Ok(builder.finish_like(self))
    }

    /// Moves each position by its distance along the mean of the normals there, weighted by angle. Faces must be
    /// single triangles, or they would no longer be flat.
    pub fn pushed(self, distances: &[f64]) -> Self {
        let mut ways = vec![DVec3::ZERO; self.positions.len()];
        for triangle in 0..self.triangles.len() {
            let (points, normal) = (self.points(triangle), self.cross(triangle).normalize_or_zero());
            for (corner, position) in self.corners(triangle).into_iter().enumerate() {
                let [a, b] = [1, 2].map(|step| points[(corner + step) % 3] - points[corner]);
                ways[position as usize] += normal * a.cross(b).length().atan2(a.dot(b));
            }
        }
        let moved = self
            .positions
            .iter()
            .zip(ways)
            .zip(distances)
            .map(|((point, way), distance)| point + way.normalize_or_zero() * distance);
        MeshBuilder {
            positions: moved.collect(),
            vertices: self.vertices,
            triangles: self.triangles,
            faces: self.faces,
        }
        .finish(self.closure)
    }
}

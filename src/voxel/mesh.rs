//! Laying the chunks and the seams end to end, as one mesh.

use super::forest::Forest;
use super::octree::NO_VERTEX;
use super::seams::Seams;
use crate::base::limits;
use crate::field::Result;
use crate::geometry::{Closure, Face, Mesh, MeshBuilder, Vertex};
use glam::DVec3;

struct Assembly<'a> {
    forest: &'a Forest,
    seams: &'a Seams,
    /// For each chunk, and then for what the seams add: where its positions and its vertices start.
    first_positions: Vec<u32>,
    first_vertices: Vec<u32>,
}

pub fn assemble(forest: &Forest, seams: &Seams) -> Result<Mesh> {
    let count =
        seams.places.len() + forest.chunks.iter().map(|chunk| chunk.shaded.triangles.len()).sum::<usize>();
    limits::TRIANGLES.check(count)?;
    let assembly = Assembly {
        forest,
        seams,
        first_positions: starts(forest.chunks.iter().map(|chunk| chunk.octree.vertices.len())),
        first_vertices: starts(forest.chunks.iter().map(|chunk| chunk.shaded.vertices.len())),
    };
    let (added, seam_vertices) = assembly.seam_vertices();
    let faces = || (1..count as u32 + 1).map(|end| Face { end, slot: 0 }).collect();
    let ((positions, vertices), (triangles, faces)) = rayon::join(
        || rayon::join(|| assembly.positions(), || assembly.vertices(&added)),
        || rayon::join(|| assembly.triangles(count, &seam_vertices), faces),
    );
    let mut builder = MeshBuilder { positions, vertices, triangles, faces };
    if assembly.has_unused_positions() {
        builder.drop_unused_positions();
    }
    Ok(builder.finish(Closure::Solid))
}

/// With the end of the last.
fn starts(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    let ends = lengths.scan(0, |end, length| {
        *end += length as u32;
        Some(*end)
    });
    [0].into_iter().chain(ends).collect()
}

impl Assembly<'_> {
    /// The vertices that the seams add, and the number in the mesh of each of theirs. Most are a chunk's already.
    fn seam_vertices(&self) -> (Vec<Vertex>, Vec<u32>) {
        let Seams { homes, shaded, .. } = self.seams;
        let past_chunks = self.forest.chunks.len();
        let mut added = Vec::new();
        let number = |vertex: &Vertex| {
            let position = match homes.get(vertex.position as usize) {
                Some(&(chunk, dual)) => {
                    let own = &self.forest.chunks[chunk].shaded;
                    let latest = own.latest[dual as usize];
                    if own.vertices.get(latest as usize).is_some_and(|known| known.normal == vertex.normal) {
                        return self.first_vertices[chunk] + latest;
                    }
                    self.first_positions[chunk] + dual
                }
                None => self.first_positions[past_chunks] + vertex.position - homes.len() as u32,
            };
            added.push(Vertex { position, ..*vertex });
            self.first_vertices[past_chunks] + added.len() as u32 - 1
        };
        let numbers = shaded.vertices.iter().map(number).collect();
        (added, numbers)
    }

    fn positions(&self) -> Vec<DVec3> {
        let added = &self.seams.duals[self.seams.homes.len()..];
        let mut positions =
            Vec::with_capacity(self.first_positions[self.forest.chunks.len()] as usize + added.len());
        for duals in self.forest.chunks.iter().map(|chunk| &chunk.octree.vertices[..]).chain([added]) {
            positions.extend(duals.iter().map(|dual| dual.point));
        }
        positions
    }

    fn vertices(&self, added: &[Vertex]) -> Vec<Vertex> {
        let mut vertices =
            Vec::with_capacity(self.first_vertices[self.forest.chunks.len()] as usize + added.len());
        for (chunk, first) in self.forest.chunks.iter().zip(&self.first_positions) {
            vertices.extend(
                chunk
                    .shaded
                    .vertices
                    .iter()
                    .map(|vertex| Vertex { position: first + vertex.position, ..*vertex }),
            );
        }
        vertices.extend_from_slice(added);
        vertices
    }

    fn triangles(&self, count: usize, seam_vertices: &[u32]) -> Vec<[u32; 3]> {
        let mut triangles = Vec::with_capacity(count);
        let mut seams = self.seams.places.iter().zip(&self.seams.shaded.triangles).peekable();
        for (index, (chunk, first)) in self.forest.chunks.iter().zip(&self.first_vertices).enumerate() {
            let own = &chunk.shaded.triangles;
            let numbered = |&[a, b, c]: &[u32; 3]| [first + a, first + b, first + c];
            let mut done = 0;
            while let Some((&(_, before), seam)) = seams.next_if(|((owner, _), _)| *owner == index) {
                triangles.extend(own[done..before as usize].iter().map(numbered));
                triangles.push(seam.map(|vertex| seam_vertices[vertex as usize]));
                done = before as usize;
            }
            triangles.extend(own[done..].iter().map(numbered));
        }
        triangles
    }

    /// A leaf that turns out to have several sheets leaves its own vertex over.
    fn has_unused_positions(&self) -> bool {
        self.seams.shaded.latest.contains(&NO_VERTEX)
    }
}

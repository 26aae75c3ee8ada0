//! Laying the chunks and the seams end to end, as one mesh.

use super::contour::Contour;
use super::forest::{Forest, InChunk};
use super::hem::{Hem, Stitch};
use super::octree::NO_VERTEX;
use super::seams::{self, Seams};
use crate::base::limits;
use crate::field::Result;
use crate::geometry::{Closure, Face, Mesh, MeshBuilder, Vertex};
use glam::DVec3;

struct Assembly<'a> {
    forest: &'a Forest,
    /// For each chunk, and then for what the seams add: where its positions and its vertices start.
    first_positions: Vec<u32>,
    first_vertices: Vec<u32>,
}

pub fn assemble(contour: &Contour, forest: &Forest) -> Result<Mesh> {
    let assembly = Assembly {
        forest,
        first_positions: starts(forest.chunks.iter().map(|chunk| chunk.octree.vertices.len())),
        first_vertices: starts(forest.chunks.iter().map(|chunk| chunk.shaded.vertices.len())),
    };
    // Much of the stitching is on one thread, so the chunks are copied meanwhile.
    let (seams, (mut positions, mut vertices)) = rayon::join(
        || seams::stitch(contour, forest),
        || rayon::join(|| assembly.positions(), || assembly.vertices()),
    );
    let seams = seams?;
    let in_chunks = forest.chunks.iter().map(|chunk| chunk.shaded.triangles.len());
    let in_hems = seams.hems.iter().map(Hem::triangle_count);
    let count = in_chunks.chain(in_hems).sum::<usize>() + seams.shaded.triangles.len();
    limits::TRIANGLES.check(count)?;
    positions.extend(seams.duals[seams.homes.len()..].iter().map(|dual| dual.point));
    let (triangles, faces) = rayon::join(
        || assembly.triangles(&seams, count, &assembly.add_seam_vertices(&seams, &mut vertices)),
        || (1..count as u32 + 1).map(|end| Face { end, slot: 0 }).collect(),
    );
    let mut builder = MeshBuilder { positions, vertices, triangles, faces };
    // A leaf that turns out to have several sheets leaves its own vertex over.
    if seams.shaded.latest.contains(&NO_VERTEX) {
        builder.drop_unused_positions();
    }
    Ok(builder.finish(Closure::Solid))
}

/// A list for what the chunks hold, with the room that the seams mostly need.
fn with_room<T>(starts: &[u32]) -> Vec<T> {
    let count = starts[starts.len() - 1] as usize;
    Vec::with_capacity(count + count / 20)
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
    /// Gives the number in the mesh of each of the seams' vertices. Most are a chunk's already.
    fn add_seam_vertices(&self, seams: &Seams, vertices: &mut Vec<Vertex>) -> Vec<u32> {
        let Seams { homes, shaded, .. } = seams;
        let past_chunks = self.forest.chunks.len();
        let number = |vertex: &Vertex| {
            let position = match homes.get(vertex.position as usize) {
                Some(&InChunk { chunk, index: dual }) => {
                    let chunk = chunk as usize;
                    let own = &self.forest.chunks[chunk].shaded;
                    let latest = own.latest[dual as usize];
                    if own.vertices.get(latest as usize).is_some_and(|known| known.normal == vertex.normal) {
                        return self.first_vertices[chunk] + latest;
                    }
                    self.first_positions[chunk] + dual
                }
                None => self.first_positions[past_chunks] + vertex.position - homes.len() as u32,
            };
            vertices.push(Vertex { position, ..*vertex });
            vertices.len() as u32 - 1
        };
        shaded.vertices.iter().map(number).collect()
    }

    fn positions(&self) -> Vec<DVec3> {
        let mut positions = with_room(&self.first_positions);
        for chunk in &self.forest.chunks {
            positions.extend(chunk.octree.vertices.iter().map(|dual| dual.point));
        }
        positions
    }

    fn vertices(&self) -> Vec<Vertex> {
        let mut vertices = with_room(&self.first_vertices);
        for (chunk, first) in self.forest.chunks.iter().zip(&self.first_positions) {
            vertices.extend(
                chunk
                    .shaded
                    .vertices
                    .iter()
                    .map(|vertex| Vertex { position: first + vertex.position, ..*vertex }),
            );
        }
        vertices
    }

    fn triangles(&self, seams: &Seams, count: usize, seam_vertices: &[u32]) -> Vec<[u32; 3]> {
        let mut triangles = Vec::with_capacity(count);
        let mut counts = seams.counts.iter();
        let mut sewn =
            seams.shaded.triangles.iter().map(|corners| corners.map(|at| seam_vertices[at as usize]));
        let in_mesh = |vertex: InChunk| self.first_vertices[vertex.chunk as usize] + vertex.index;
        for ((chunk, first), hem) in self.forest.chunks.iter().zip(&self.first_vertices).zip(&seams.hems) {
            let own = &chunk.shaded.triangles;
            let numbered = |&[a, b, c]: &[u32; 3]| [first + a, first + b, first + c];
            let mut done = 0;
            for (before, stitch) in hem.stitches() {
                triangles.extend(own[done..before as usize].iter().map(numbered));
                done = before as usize;
                match stitch {
                    Stitch::Triangle(corners) => triangles.push(corners.map(in_mesh)),
                    Stitch::Crossing(_) => triangles
                        .extend(sewn.by_ref().take(*counts.next().expect("each crossing has been counted"))),
                }
            }
            triangles.extend(own[done..].iter().map(numbered));
        }
        triangles
    }
}

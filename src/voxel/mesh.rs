//! Laying the chunks and the seams end to end, as one mesh.

use super::boundary::{ChunkBoundary, Stitch};
use super::chunk_tree::{ChunkTree, InChunk};
use super::contour::Contour;
use super::octree::NO_VERTEX;
use super::seams::{self, Seams};
use crate::base::limits;
use crate::field::Result;
use crate::geometry::{Closure, Face, Mesh, MeshBuilder, Vertex};
use glam::DVec3;

struct Assembly<'a> {
    chunk_tree: &'a ChunkTree,
    /// For each chunk, and then for what the seams add: where its positions and its vertices start.
    first_positions: Vec<u32>,
    first_vertices: Vec<u32>,
}

pub fn assemble(contour: &Contour, chunk_tree: &ChunkTree) -> Result<Mesh> {
    let assembly = Assembly {
        chunk_tree,
        first_positions: starts(chunk_tree.chunks.iter().map(|chunk| chunk.octree.vertices.len())),
        first_vertices: starts(chunk_tree.chunks.iter().map(|chunk| chunk.submesh.vertices.len())),
    };
    // Much of the stitching is on one thread, so the chunks are copied meanwhile.
    let (seams, (mut positions, mut vertices)) = rayon::join(
        || seams::stitch(contour, chunk_tree),
        || rayon::join(|| assembly.positions(), || assembly.vertices()),
    );
    let seams = seams?;
    let in_chunks = chunk_tree.chunks.iter().map(|chunk| chunk.submesh.triangles.len());
    let in_boundaries = seams.boundaries.iter().map(ChunkBoundary::triangle_count);
    let count = in_chunks.chain(in_boundaries).sum::<usize>() + seams.submesh.triangles.len();
    limits::TRIANGLES.check(count)?;
    positions.extend(seams.duals[seams.sources.len()..].iter().map(|dual| dual.point));
    let (triangles, faces) = rayon::join(
        || assembly.triangles(&seams, count, &assembly.add_seam_vertices(&seams, &mut vertices)),
        || (1..count as u32 + 1).map(|end| Face { end, slot: 0 }).collect(),
    );
    let mut builder = MeshBuilder { positions, vertices, triangles, faces };
    // A leaf that turns out to have several sheets leaves its first vertex unused.
    if seams.submesh.latest.contains(&NO_VERTEX) {
        builder.drop_unused_positions();
    }
    Ok(builder.finish(Closure::Solid))
}

/// An empty list with room for what the chunks hold, and for what the seams usually add.
fn with_room<T>(starts: &[u32]) -> Vec<T> {
    let count = starts[starts.len() - 1] as usize;
    Vec::with_capacity(count + count / 20)
}

/// The offset of each of some lists that are laid end to end, and then their total length.
fn starts(lengths: impl Iterator<Item = usize>) -> Vec<u32> {
    let ends = lengths.scan(0, |end, length| {
        *end += length as u32;
        Some(*end)
    });
    [0].into_iter().chain(ends).collect()
}

impl Assembly<'_> {
    /// Gives the index in the mesh of each seam vertex. Most exist in a chunk already, and the rest are added.
    fn add_seam_vertices(&self, seams: &Seams, vertices: &mut Vec<Vertex>) -> Vec<u32> {
        let Seams { sources, submesh, .. } = seams;
        let past_chunks = self.chunk_tree.chunks.len();
        let number = |vertex: &Vertex| {
            let position = match sources.get(vertex.position as usize) {
                Some(&InChunk { chunk, index: dual }) => {
                    let chunk = chunk as usize;
                    let own = &self.chunk_tree.chunks[chunk].submesh;
                    let latest = own.latest[dual as usize];
                    if own.vertices.get(latest as usize).is_some_and(|known| known.normal == vertex.normal) {
                        return self.first_vertices[chunk] + latest;
                    }
                    self.first_positions[chunk] + dual
                }
                None => self.first_positions[past_chunks] + vertex.position - sources.len() as u32,
            };
            vertices.push(Vertex { position, ..*vertex });
            vertices.len() as u32 - 1
        };
        submesh.vertices.iter().map(number).collect()
    }

    fn positions(&self) -> Vec<DVec3> {
        let mut positions = with_room(&self.first_positions);
        for chunk in &self.chunk_tree.chunks {
            positions.extend(chunk.octree.vertices.iter().map(|dual| dual.point));
        }
        positions
    }

    fn vertices(&self) -> Vec<Vertex> {
        let mut vertices = with_room(&self.first_vertices);
        for (chunk, first) in self.chunk_tree.chunks.iter().zip(&self.first_positions) {
            vertices.extend(
                chunk
                    .submesh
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
        let mut in_seams =
            seams.submesh.triangles.iter().map(|corners| corners.map(|at| seam_vertices[at as usize]));
        let in_mesh = |vertex: InChunk| self.first_vertices[vertex.chunk as usize] + vertex.index;
        for ((chunk, first), boundary) in
            self.chunk_tree.chunks.iter().zip(&self.first_vertices).zip(&seams.boundaries)
        {
            let own = &chunk.submesh.triangles;
            let numbered = |&[a, b, c]: &[u32; 3]| [first + a, first + b, first + c];
            let mut done = 0;
            for (before, stitch) in boundary.stitches() {
                triangles.extend(own[done..before as usize].iter().map(numbered));
                done = before as usize;
                match stitch {
                    Stitch::Triangle(corners) => triangles.push(corners.map(in_mesh)),
                    Stitch::Crossing(_) => triangles.extend(
                        in_seams.by_ref().take(*counts.next().expect("each crossing has been counted")),
                    ),
                }
            }
            triangles.extend(own[done..].iter().map(numbered));
        }
        triangles
    }
}

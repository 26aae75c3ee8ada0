//! The route for boxes on shared axes. Their coordinates make a grid; each cell is in or out, and the faces
//! between cells that differ are merged. Nothing is intersected, so it is exact.

mod faces;
mod lattice;

pub use lattice::Lattice;

use crate::base::cancel::{Cancel, Cancelled};
use crate::geometry::Mesh;
use crate::geometry::boolean::{Operand, Operation};
use lattice::Member;

/// Combines the operands that are members of the lattice.
pub fn combine(
    operands: &[Operand],
    lattice: &Lattice,
    operation: Operation,
    cancel: &Cancel,
) -> Result<Mesh, Cancelled> {
    let solid = fill(lattice, operation);
    Ok(faces::trace(operands, lattice, &solid, operation, cancel)?.into_mesh(operands))
}

/// For each node, whether the cell that starts there is in the result.
///
/// Summing the signed corners of the faces across x along all three axes gives winding numbers. The first
/// operand counts one and the others two, so one number tells them apart.
fn fill(lattice: &Lattice, operation: Operation) -> Vec<bool> {
    let mut sums = vec![0i32; lattice.node_count()];
    for member @ Member { operand, mirrored, .. } in &lattice.members {
        let weight = if *operand == 0 { 1 } else { 2 } * if *mirrored { -1 } else { 1 };
        for outline in member.outlines.iter().filter(|outline| member.axis_of(outline) == Some(0)) {
            for [from, to] in outline.iter().map(|edge| edge.map(|end| member.nodes[end as usize])) {
                if from[2] != to[2] {
                    sums[lattice.index(from)] += weight;
                    sums[lattice.index(to)] -= weight;
                }
            }
        }
    }
    for axis in 0..3 {
        let stride = lattice.strides[axis];
        for block in sums.chunks_mut(stride * lattice.lines[axis].len()) {
            for index in stride..block.len() {
                block[index] += block[index - stride];
            }
        }
    }
    sums.into_iter().map(|sum| operation.keeps(sum & 1 == 1, sum > 1)).collect()
}

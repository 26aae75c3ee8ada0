//! The smallest edges of the octree that cross the surface.

use super::octree::{Octree, corner_offset};
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::field::Result;
use glam::UVec3;
use rayon::prelude::*;

pub struct Crossing {
    /// The leaves around the edge, counter-clockwise from outside and starting with a smallest. A large one may
    /// come twice in a row.
    pub leaves: [u32; 4],
    /// The edge's lower end.
    pub start: UVec3,
    pub length: u32,
    pub axis: u8,
    /// Its lower end is the one inside.
    pub rises: bool,
    /// The second and the fourth leaf are both longer than the edge, so they may meet on another too.
    pub may_repeat: bool,
}

pub fn find(octree: &Octree, cancel: &Cancel) -> Result<Vec<Crossing>> {
    const BATCH: usize = 4096;
    let batch = |first: usize| {
        let leaves = (first..octree.nodes.len()).take(if cancel.check().is_ok() { BATCH } else { 0 });
        let edges = leaves.filter_map(|leaf| {
            Some((leaf, octree.nodes[leaf].signs.filter(|signs| signs.uniform().is_none())?))
        });
        edges.flat_map(|(leaf, signs)| {
            signs.crossed_edges().filter_map(move |edge| owned(octree, leaf, edge, signs.is_inside(edge.0)))
        })
    };
    let crossings: Vec<Crossing> =
        (0..octree.nodes.len()).into_par_iter().step_by(BATCH).flat_map_iter(batch).collect();
    cancel.check()?;
    limits::TRIANGLES.check(2 * crossings.len())?;
    Ok(crossings)
}

/// The crossing on a leaf's edge, unless a smaller leaf or an equal earlier one tells of it.
fn owned(octree: &Octree, leaf: usize, (low, axis): (usize, usize), rises: bool) -> Option<Crossing> {
    // The four places around an edge, counter-clockwise about its axis.
    const AROUND: [(u32, u32); 4] = [(1, 1), (0, 1), (0, 0), (1, 0)];
    let node = &octree.nodes[leaf];
    let offset = corner_offset(low);
    let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
    let start = node.corner + offset * node.size;
    let own = AROUND.iter().position(|&place| place == (offset[u], offset[v]))?;
    let mut leaves = [leaf as u32; 4];
    for (index, (back_u, back_v)) in AROUND.into_iter().enumerate().filter(|(index, _)| *index != own) {
        let corner = start - (UVec3::AXES[u] * back_u + UVec3::AXES[v] * back_v) * node.size;
        let other = octree.leaf_around(corner, node.size)?;
        if index < own && octree.nodes[other as usize].size == node.size {
            return None;
        }
        leaves[if rises { 4 + index - own } else { 4 + own - index } % 4] = other;
    }
    let may_repeat = [1, 3].into_iter().all(|index| octree.nodes[leaves[index] as usize].size > node.size);
    Some(Crossing { leaves, start, length: node.size, axis: axis as u8, rises, may_repeat })
}

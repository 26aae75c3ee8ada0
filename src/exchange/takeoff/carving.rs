//! The booleans that take a wall apart.

use crate::base::cancel::Cancel;
use crate::geometry::boolean::{Operand, Operation, combined};
use crate::geometry::mesh::cuboid;
use crate::geometry::{Bounds, Bvh, FLUSH, Mesh, Result, SURVEY};
use crate::shape::{Construction, Geometry, Placed};
use glam::DAffine3;

/// So many blanks are cut from a solid one by one.
const FEW: usize = 12;

/// What a solid has in common with each blank. Each half of many blanks meets only the block of it that they lie in.
pub fn common_parts(whole: &Operand, blanks: &[Operand], cancel: &Cancel) -> Result<Vec<Mesh>> {
    if blanks.len() <= FEW {
        return blanks
            .iter()
            .map(|blank| combined(&[*whole, blank.inheriting()], Operation::Intersect, cancel))
            .collect();
    }
    let reach = |index: &usize| blanks[*index].mesh.bounds().transformed(&blanks[*index].matrix);
    let mut order: Vec<usize> = (0..blanks.len()).collect();
    let axis = Bounds::of(order.iter().map(|index| reach(index).centre())).size().max_position();
    order.sort_by(|a, b| reach(a).centre()[axis].total_cmp(&reach(b).centre()[axis]));
    let mut parts: Vec<Mesh> = blanks.iter().map(|_| Mesh::default()).collect();
    for half in order.chunks(order.len().div_ceil(2)) {
        // The margin is no round figure, so that the block's faces seldom lie in a wall's.
        let bounds = half.iter().map(reach).fold(Bounds::EMPTY, Bounds::union).grown(1.37 * SURVEY);
        let block = cuboid(bounds.size());
        let block = Operand { matrix: DAffine3::from_translation(bounds.centre()), ..Operand::plain(&block) };
        let near = combined(&[*whole, block.inheriting()], Operation::Intersect, cancel)?;
        if near.triangles.is_empty() {
            continue;
        }
        let own: Vec<Operand> = half.iter().map(|&index| blanks[index]).collect();
        for (&index, part) in half.iter().zip(common_parts(&Operand::plain(&near), &own, cancel)?) {
            parts[index] = part;
        }
    }
    Ok(parts)
}

/// Each blank less the cutters that reach it, in one paint.
pub fn pierced(blanks: &[Operand], construction: &Construction, cancel: &Cancel) -> Result<Vec<Mesh>> {
    let cuttings = construction.cuttings.iter();
    let cutters: Vec<Placed<Geometry>> = cuttings
        .flat_map(|cutting| cutting.what.cutters.iter().map(|cutter| cutter.solid.moved(&cutting.matrix)))
        .collect();
    let tree = Bvh::new(cutters.iter().map(Placed::bounds));
    let pierce = |blank: &Operand| {
        let near = tree.near(&blank.mesh.bounds().transformed(&blank.matrix).grown(-FLUSH));
        if near.is_empty() {
            return Ok(blank.mesh.transformed(&blank.matrix));
        }
        let operands: Vec<Operand> =
            [*blank].into_iter().chain(near.iter().filter_map(|&cutter| operand(&cutters[cutter]))).collect();
        combined(&operands, Operation::Subtract, cancel)
    };
    blanks.iter().map(pierce).collect()
}

pub fn operand(solid: &Placed<Geometry>) -> Option<Operand<'_>> {
    Some(Operand { matrix: solid.matrix, ..Operand::plain(solid.what.surface()?) })
}

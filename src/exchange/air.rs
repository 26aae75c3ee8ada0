//! Which items drawings and mesh exports leave out as air.

use crate::shape::{Item, Shapes};
use smol_str::SmolStr;

/// Whether the items that [are air](Item::is_air) are to be left out. Where no other item has faces, the spaces are
/// the model, as in a massing study.
pub fn leaves_out_air(outputs: &[(SmolStr, Shapes)]) -> bool {
    let is_built = |item: Item| item.geometry.surface().is_some() && !item.is_air() && !item.is_map_cell();
    outputs.iter().flat_map(|(_, shapes)| shapes.iter()).any(is_built)
}

//! Which items are left out: air from drawings and mesh exports, and context from all that counts.

use crate::shape::{Item, Shapes};
use smol_str::SmolStr;

/// Whether the items that [are air](Item::is_air) are to be left out. Where no other item has faces, the spaces are
/// the model, as in a massing study.
pub fn leaves_out_air(outputs: &[(SmolStr, Shapes)]) -> bool {
    let is_built = |item: Item| item.geometry.surface().is_some() && !item.is_air() && !item.is_map_cell();
    outputs.iter().flat_map(|(_, shapes)| shapes.iter()).any(is_built)
}

/// The outputs that are the project itself.
pub fn without_context(outputs: &[(SmolStr, Shapes)]) -> Vec<(SmolStr, Shapes)> {
    let own = |(name, shapes): &(SmolStr, Shapes)| {
        if shapes.iter().any(|item| item.is_context()) {
            let own: Shapes = shapes.iter().filter(|item| !item.is_context()).collect();
            return (!own.is_empty()).then(|| (name.clone(), own));
        }
        Some((name.clone(), shapes.clone()))
    };
    outputs.iter().filter_map(own).collect()
}

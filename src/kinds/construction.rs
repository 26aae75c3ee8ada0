//! What a boolean keeps of its operands, so that walls can be told by side, and openings by their cutters.

use crate::base::digest::{Digest, Digester};
use crate::shape::{Class, Construction, Cutter, Cutting, ElementPart, Item, Placed, seen_from};
use glam::DAffine3;
use std::sync::Arc;

/// Of the first part, less the others. `matrices` lead from each part's mesh to the first one's frame, and `result` is
/// the key of the mesh that is left.
pub fn after_subtraction(parts: &[&Item], matrices: &[DAffine3], result: Digest) -> Option<ElementPart> {
    let may_hold_windows = matches!(parts[0].class(), Some(Class::Wall | Class::Roof));
    let is_opening =
        |part: &&Item| matches!(part.class(), Some(Class::Opening | Class::Window | Class::Door));
    if !may_hold_windows && !parts[1..].iter().any(is_opening) {
        return parts[0].element.clone();
    }
    let solid = |index: usize| Placed { what: parts[index].geometry.clone(), matrix: matrices[index] };
    let cutters = (1..parts.len())
        .map(|index| Cutter { solid: solid(index), is_opening: is_opening(&parts[index]) })
        .filter(|cutter| cutter.is_opening || may_hold_windows);
    let cutting = Cutting { blank: solid(0), cutters: cutters.collect(), claim: Default::default() };

    let element = parts[0].element.clone().unwrap_or_default();
    let mut key = Digester::default();
    key.add(&element.record.construction_key()).add(&result).add(&may_hold_windows);
    parts.iter().for_each(|part| _ = key.add(&is_opening(part)));
    let mut construction = element.record.construction.clone();
    construction.cuttings.reserve_exact(1);
    construction.cuttings.push(Placed::at_origin(Arc::new(cutting)));
    Some(element.with_record(element.record.with_construction(construction, key.finish())))
}

/// The union is the element that its first part was, with the walls and openings of all.
pub fn after_union(parts: &[&Item]) -> Option<ElementPart> {
    let mut construction = Construction::default();
    let mut key = Digester::default();
    for part in parts {
        let Some(element) = part.element.as_ref().filter(|own| !own.record.construction.is_empty()) else {
            continue;
        };
        let place = seen_from(&parts[0].frame, &part.frame);
        construction.add(&element.record.construction, &place);
        key.add(&element.record.construction_key()).add(&place);
    }
    if construction.is_empty() {
        return parts[0].element.clone();
    }
    let element = parts[0].element.clone().unwrap_or_default();
    Some(element.with_record(element.record.with_construction(construction, key.finish())))
}

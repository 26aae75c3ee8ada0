//! Making an asset of each building that is in none.

use super::sorting::{Found, Selection, Sorted};
use crate::base::digest::Digest;
use crate::exchange::takeoff::{Element, Takeoff};
use crate::geometry::Bounds;
use crate::shape::{Asset, Class, Collision, Identity, Item, Shapes};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::{SmolStr, format_smolstr};
use std::sync::Arc;

/// Such an asset has a shell and a mass as its lighter levels.
const LEVELS: usize = 2;

/// What is no element belongs to a building if it lies within this many metres of its elements.
const REACH: f64 = 1.0;

/// A plinth covers at most this many times the ground that its building does.
const LARGEST_BASE: f64 = 2.0;

/// Moves the loose items of buildings into assets, which can be entered.
pub fn gather_buildings(sorted: &mut Sorted) {
    if !sorted.has_loose_structure {
        return;
    }
    let read = |(name, own): &(SmolStr, Selection)| (name.clone(), Shapes::from(own.items()));
    let outputs: Vec<(SmolStr, Shapes)> = sorted.loose.iter().map(read).collect();
    let takeoff = Takeoff::unmeasured(&outputs);
    let owners = owners(&takeoff);
    let mut members = vec![Vec::new(); takeoff.buildings.len()];
    sorted.loose.clear();
    for (output, shapes) in outputs {
        let mut loose = Vec::new();
        for item in shapes.iter() {
            match owners.get(&key_of(&item)) {
                Some(&building) => members[building].push(item),
                None => loose.push(item),
            }
        }
        if !loose.is_empty() {
            sorted.loose.push((output, Selection::of(loose)));
        }
    }
    for (building, mut members) in takeoff.buildings.iter().zip(members).filter(|(_, own)| !own.is_empty()) {
        // One thing may be in several outputs.
        let mut seen = FxHashSet::default();
        members.retain(|item| seen.insert(key_of(item)));
        let identity = building.identity;
        let name = name_of(&members, identity);
        let asset = Asset { identity, name, levels: LEVELS, collision: Collision::Mesh, ..Asset::default() };
        sorted.assets.push(Found { asset: Arc::new(asset), identity, members: Selection::of(members) });
    }
}

fn key_of(item: &Item) -> Digest {
    Digest::of(&(item.identity, item.frame))
}

/// The number of the building that each item is in.
fn owners(takeoff: &Takeoff) -> FxHashMap<Digest, usize> {
    let placed = || takeoff.elements.iter().filter_map(|element| Some((element, element.place?.building)));
    let mut extents = vec![Bounds::EMPTY; takeoff.buildings.len()];
    for (element, building) in
        placed().filter(|(element, _)| element.class.is_some_and(Class::makes_a_building))
    {
        extents[building] = extents[building].union(element.bounds.grown(REACH));
    }
    let belongs = |&(element, building): &(&Element, usize)| {
        let Bounds { min, max } = extents[building];
        // A chimney or a mast may stand well above the roof.
        let is_within =
            element.bounds.min.cmpge(min).all() && element.bounds.max.with_y(max.y).cmple(max).all();
        is_within
            || is_base(element.bounds, extents[building])
            || (element.class.is_some() && element.bounds.touches(&extents[building]))
    };
    let parts = placed()
        .filter(belongs)
        .flat_map(|(element, building)| element.parts.iter().map(move |part| (key_of(part), building)));
    parts.collect()
}

/// Whether something lies under a building, and is too small to be the ground.
fn is_base(own: Bounds, building: Bounds) -> bool {
    let area = |bounds: Bounds| bounds.size().x * bounds.size().z;
    own.gap_squared(building.centre().with_y(building.min.y)) <= REACH * REACH
        && area(own) <= LARGEST_BASE * area(building)
}

/// Its tag `building`, or else its identity.
fn name_of(members: &[Item], identity: Identity) -> SmolStr {
    match members.iter().find_map(|item| item.tags.get("building")) {
        Some(name) if name.as_number().is_none() => name.to_string().into(),
        Some(number) => format_smolstr!("building_{number}"),
        None => format_smolstr!("building_{}", identity.short()),
    }
}

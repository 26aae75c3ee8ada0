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

/// A plinth or a roof covers at most this many times the ground that its building does.
const LARGEST_COVER: f64 = 2.0;

/// Pavements and fences are lower than this, in metres, and eaves are higher.
const HEAD_HEIGHT: f64 = 2.0;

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
    // Roofs that were modelled by hand reach beyond the walls, and carry their tiles and rafters there.
    let mut overhead = vec![Bounds::EMPTY; takeoff.buildings.len()];
    for (element, building) in placed() {
        if is_attached(element.bounds, extents[building])
            && element.bounds.min.y > head_level(extents[building])
        {
            overhead[building] = overhead[building].union(element.bounds.grown(REACH));
        }
    }
    let belongs = |&(element, building): &(&Element, usize)| {
        let (own, extent) = (element.bounds, extents[building]);
        is_within(own, extent)
            || is_within(own, overhead[building])
            || is_attached(own, extent)
            || is_base(own, extent)
            || (element.class.is_some() && own.touches(&extent))
    };
    let parts = placed()
        .filter(belongs)
        .flat_map(|(element, building)| element.parts.iter().map(move |part| (key_of(part), building)));
    parts.collect()
}

/// The top is left open, since a chimney or a mast may stand well above the roof.
fn is_within(own: Bounds, Bounds { min, max }: Bounds) -> bool {
    own.min.cmpge(min).all() && own.max.with_y(max.y).cmple(max).all()
}

/// Whether something tall, such as a buttress or a roof, has its middle in a building or over it.
fn is_attached(own: Bounds, building: Bounds) -> bool {
    is_within(Bounds::of([own.centre()]), building)
        && own.max.y > head_level(building)
        && is_in_scale(own, building)
}

/// Whether something lies under a building, and is too small to be the ground.
fn is_base(own: Bounds, building: Bounds) -> bool {
    own.gap_squared(building.centre().with_y(building.min.y)) <= REACH * REACH && is_in_scale(own, building)
}

fn is_in_scale(own: Bounds, building: Bounds) -> bool {
    let area = |bounds: Bounds| bounds.size().x * bounds.size().z;
    area(own) <= LARGEST_COVER * area(building)
}

/// The building's extent has been grown by [`REACH`].
fn head_level(building: Bounds) -> f64 {
    building.min.y + REACH + HEAD_HEIGHT
}

/// Its tag `building`, or else its identity.
fn name_of(members: &[Item], identity: Identity) -> SmolStr {
    match members.iter().find_map(|item| item.tags.get("building")) {
        Some(name) if name.as_number().is_none() => name.to_string().into(),
        Some(number) => format_smolstr!("building_{number}"),
        None => format_smolstr!("building_{}", identity.short()),
    }
}

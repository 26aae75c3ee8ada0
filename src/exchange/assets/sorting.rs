//! Sorting the outputs' items into assets. A part of a list that has not changed since the last export is not read.

use super::cache::ExportCache;
use crate::base::digest::{Digest, Digester};
use crate::base::memory;
use crate::exchange::air::leaves_out_air;
use crate::shape::{Asset, Class, Geometry, Identity, Item, Shapes};
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};
use smol_str::SmolStr;
use std::ops::Range;
use std::sync::Arc;

/// Some items of the outputs, which are read only when they are wanted.
#[derive(Clone, Default)]
pub struct Selection(Vec<(Shapes, Range<usize>)>);

/// One copy of an asset.
pub struct Found {
    pub asset: Arc<Asset>,
    /// No other copy has it.
    pub identity: Identity,
    pub members: Selection,
}

#[derive(Default)]
pub struct Sorted {
    pub assets: Vec<Found>,
    /// For each output, its items that are in no asset.
    pub loose: Vec<(SmolStr, Selection)>,
    /// Some of those are walls, slabs or roofs.
    pub has_loose_structure: bool,
    pub counts: Counts,
}

/// Of the items that a file of meshes may lack.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub paths: usize,
    pub frames: usize,
    /// Spaces with no paint, which would fill the rooms. They are in no selection.
    pub air: usize,
}

/// What a short list holds.
#[derive(Default)]
struct Contents {
    runs: Vec<(Owner, Range<usize>)>,
    has_loose_structure: bool,
    counts: Counts,
}

enum Owner {
    None,
    Asset { asset: Arc<Asset>, identity: Identity, wire: Identity },
}

impl Selection {
    pub fn of(items: Vec<Item>) -> Self {
        let count = items.len();
        Self(vec![(items.into(), 0..count)])
    }

    /// Stands for the items. It also changes with any other item of the short lists that they are in.
    pub fn key(&self) -> Digest {
        let mut key = Digester::default();
        self.0.iter().for_each(|(list, range)| _ = key.add(list).add(&[range.start, range.end]));
        key.finish()
    }

    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::with_capacity(self.0.iter().map(|(_, range)| range.len()).sum());
        self.0.iter().for_each(|(list, range)| list.read_into(range.clone(), &mut items));
        items
    }
}

impl Sorted {
    /// Unless it `heeds_assets`, every item is loose.
    pub fn of(outputs: &[(SmolStr, Shapes)], heeds_assets: bool, cache: &ExportCache) -> Self {
        let leaves_out_air = leaves_out_air(outputs);
        let mut sorted = Self::default();
        let mut by_wire = IndexMap::<(Identity, Identity), Found, FxBuildHasher>::default();
        for (output, shapes) in outputs {
            let mut loose = Selection::default();
            let of_output = Identity::of(output);
            let read = |list: Shapes| {
                let key = Digest::of(&("contents", &list, [heeds_assets, leaves_out_air]));
                (cache.remember(key, || Contents::of(&list, heeds_assets, leaves_out_air)), list)
            };
            for (contents, list) in Vec::from_par_iter(short_parts(shapes).into_par_iter().map(read)) {
                sorted.has_loose_structure |= contents.has_loose_structure;
                sorted.counts += contents.counts;
                for (owner, range) in &contents.runs {
                    let selection = match *owner {
                        Owner::None => &mut loose,
                        Owner::Asset { ref asset, identity, wire } => {
                            let new =
                                || Found { asset: asset.clone(), identity, members: Selection::default() };
                            &mut by_wire.entry((identity, wire.within(of_output))).or_insert_with(new).members
                        }
                    };
                    selection.0.push((list.clone(), range.clone()));
                }
            }
            if !loose.0.is_empty() {
                sorted.loose.push((output.clone(), loose));
            }
        }
        let mut by_identity = IndexMap::<Identity, Vec<(Identity, Found)>, FxBuildHasher>::default();
        for ((identity, wire), found) in by_wire {
            by_identity.entry(identity).or_default().push((wire, found));
        }
        sorted.assets =
            Vec::from_iter(by_identity.into_values()).into_par_iter().flat_map_iter(reunited).collect();
        sorted
    }
}

fn short_parts(list: &Shapes) -> Vec<Shapes> {
    let mut short = Vec::new();
    let mut pending = vec![list.clone()];
    while let Some(list) = pending.pop() {
        match list.parts() {
            Some(parts) => pending.extend(parts.into_iter().rev()),
            None => short.push(list),
        }
    }
    short
}

/// The copies of an asset whose items have come by several wires. Items that were divided, as by a `filter`, are one
/// copy again. Those that are there twice are two.
fn reunited(by_wire: Vec<(Identity, Found)>) -> Vec<Found> {
    if by_wire.len() == 1 {
        return by_wire.into_iter().map(|(_, found)| found).collect();
    }
    let mut copies: Vec<(Found, FxHashSet<Identity>)> = Vec::new();
    for (wire, mut found) in by_wire {
        let parts: FxHashSet<Identity> =
            found.members.items().iter().filter_map(|item| Some(item.asset.as_ref()?.part)).collect();
        if let Some((copy, known)) = copies.iter_mut().find(|(_, known)| known.is_disjoint(&parts)) {
            copy.members.0.extend(found.members.0);
            known.extend(parts);
            continue;
        }
        if !copies.is_empty() {
            found.identity = found.identity.child(wire);
        }
        copies.push((found, parts));
    }
    copies.into_iter().map(|(found, _)| found).collect()
}

impl Contents {
    fn of(list: &Shapes, heeds_assets: bool, leaves_out_air: bool) -> (Self, usize) {
        let mut contents = Self::default();
        let mut last = None;
        for (index, item) in list.items().iter().enumerate() {
            match &item.geometry {
                Geometry::Path(_) => {
                    contents.counts.paths += 1;
                    continue;
                }
                Geometry::None => contents.counts.frames += 1,
                _ if leaves_out_air && item.is_air() => {
                    contents.counts.air += 1;
                    continue;
                }
                Geometry::Mesh(_) | Geometry::Region(_) => {}
            }
            let part = if heeds_assets { item.asset.as_ref() } else { None };
            let is_structure = item.class().is_some_and(Class::makes_a_building);
            contents.has_loose_structure |= part.is_none() && is_structure;
            let key = Some(part.map(|part| (part.identity, part.wire)));
            match contents.runs.last_mut() {
                Some((_, range)) if range.end == index && key == last => range.end += 1,
                _ => {
                    let owner = part.map_or(Owner::None, |part| Owner::Asset {
                        asset: part.asset.clone(),
                        identity: part.identity,
                        wire: part.wire,
                    });
                    contents.runs.push((owner, index..index + 1));
                }
            }
            last = key;
        }
        let bytes = memory::of_vec(&contents.runs);
        (contents, bytes)
    }
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.paths += other.paths;
        self.frames += other.frames;
        self.air += other.air;
    }
}

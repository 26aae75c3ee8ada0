//! Telling buildings apart. `storeys` records them; an extension, or a plan that lies over another, is part of that.
//! The tag `building` parts those that differ in it, and joins those that share it and touch.

use super::element::Element;
use super::guess;
use crate::base::digest::Digest;
use crate::geometry::outline::contact::TOUCHING;
use crate::geometry::{Bounds, Bvh, Partition, Plane, Region, triangle};
use crate::shape::{Class, Identity, Scalar, Storey};
use glam::DVec2;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

const TAG: &str = "building";

#[derive(Default)]
pub struct Found {
    /// The name and the identity of each building.
    pub buildings: Vec<(String, Identity)>,
    /// For each element.
    pub owners: Vec<Option<usize>>,
}

/// A plan that shows that there is a building.
struct Core<'a> {
    elements: Vec<usize>,
    /// In the world.
    plan: Region,
    /// `None` where the plan is a guess.
    floor: Option<&'a Storey>,
    tag: Option<Scalar>,
}

struct Label {
    tag: Option<Scalar>,
    identity: Identity,
}

pub fn find(elements: &[Element]) -> Found {
    let mut cores = cores(elements);
    let tree = tree_of(&cores);
    adopt_tags(&mut cores, &tree);
    let mut labels = Vec::new();
    let mut owners = vec![None; elements.len()];
    // `None` stands for a record that several buildings share, as the pieces of one mass do.
    let mut by_record = FxHashMap::<Identity, Option<usize>>::default();
    for set in joined(&cores, &tree).sets() {
        let own = Some(labels.len());
        let members: Vec<&Core> = set.iter().map(|&core| &cores[core as usize]).collect();
        members.iter().flat_map(|core| &core.elements).for_each(|&element| owners[element] = own);
        for floor in members.iter().filter_map(|core| core.floor) {
            let known = by_record.entry(floor.building).or_insert(own);
            *known = known.filter(|known| Some(*known) == own);
        }
        labels.push(Label::of(&members, elements));
    }

    let text = |tag: &Option<Scalar>| tag.as_ref().map(Scalar::to_string);
    let mut by_tag: FxHashMap<_, _> = labels.iter().map(|label| text(&label.tag)).zip(0..).collect();
    let reach = if labels.len() > 1 { guess::GROUNDS } else { f64::INFINITY };
    for (index, element) in elements.iter().enumerate() {
        if owners[index].is_some() || element.is(Class::Terrain) {
            continue;
        }
        let tag = element.tag(TAG);
        let recorded = element.parts[0].storey.as_ref().and_then(|floor| *by_record.get(&floor.building)?);
        let recorded = recorded.filter(|&building| tag.is_none() || labels[building].tag == tag);
        let nearest = || owners[cores[nearest(&cores, &tree, element, &tag, reach)?].elements[0]];
        owners[index] = recorded.or_else(nearest);
        if owners[index].is_none() && (tag.is_some() || cores.is_empty()) {
            owners[index] = Some(*by_tag.entry(text(&tag)).or_insert_with(|| {
                labels.push(Label { identity: Identity::of(&tag), tag });
                labels.len() - 1
            }));
        }
    }
    Found { buildings: named(labels), owners }
}

fn cores(elements: &[Element]) -> Vec<Core<'_>> {
    let mut cores = recorded_cores(elements);
    let guessed = |wanted: fn(&Element) -> bool| -> Vec<Core> {
        let core = |(index, element): (usize, &Element)| {
            Some(Core {
                elements: vec![index],
                plan: guess::plan(element)?,
                floor: None,
                tag: element.tag(TAG),
            })
        };
        let unrecorded = elements.par_iter().enumerate().filter(|(_, own)| own.parts[0].storey.is_none());
        unrecorded.filter(|(_, element)| wanted(element)).filter_map(core).collect()
    };
    cores.extend(guessed(guess::is_core));
    // The eaves of two buildings may touch.
    let tree = tree_of(&cores);
    let mut roofs = guessed(|element| element.is(Class::Roof));
    roofs.retain(|roof| {
        let mut is_alone = true;
        tree.touching(&roof.bounds(), |core| is_alone = is_alone && !roof.touches(&cores[core]));
        is_alone
    });
    cores.extend(roofs);
    cores
}

/// One for each plan of each building. What is only copied about on a floor, as furniture is, makes none.
fn recorded_cores(elements: &[Element]) -> Vec<Core<'_>> {
    let recorded =
        || (0..).zip(elements).filter_map(|(index, own)| Some((index, own, own.parts[0].storey.as_ref()?)));
    let built: FxHashSet<Identity> =
        recorded().filter(|(_, element, _)| element.is_structure()).map(|(.., floor)| floor.maker).collect();
    let mut plans = IndexMap::<Digest, (&Storey, Option<Scalar>, Vec<usize>), FxBuildHasher>::default();
    for (index, element, floor) in recorded() {
        if element.is_structure() || !(built.contains(&floor.maker) || element.is(Class::Terrain)) {
            let tag = element.tag(TAG);
            let place = (floor.plan.matrix.matrix3, floor.plan.matrix.translation.with_y(0.0));
            let key = Digest::of(&((floor.building, &tag), &floor.plan.what, place));
            plans.entry(key).or_insert((floor, tag, Vec::new())).2.push(index);
        }
    }
    let mut cores = Vec::new();
    for (floor, tag, members) in plans.into_values() {
        let plan = floor.plan.what.region().and_then(|plan| plan.in_plan_of(&floor.plan.matrix).ok());
        let core = |plan| Core { elements: Vec::new(), plan, floor: Some(floor), tag: tag.clone() };
        // One mass may be several detached houses.
        let mut pieces: Vec<Core> = plan.iter().flat_map(Region::pieces).map(core).collect();
        let tree = tree_of(&pieces);
        for member in members {
            let nearest = nearest(&pieces, &tree, &elements[member], &None, f64::INFINITY);
            nearest.into_iter().for_each(|piece| pieces[piece].elements.push(member));
        }
        cores.extend(pieces.into_iter().filter(|piece| !piece.elements.is_empty()));
    }
    cores
}

/// Where only the walls are tagged, the floors within them are theirs.
fn adopt_tags(cores: &mut [Core], tree: &Bvh) {
    let around = |core: &Core| {
        let mut holders = tree.near(&core.bounds());
        holders.retain(|&other| cores[other].tag.is_some() && core.reaches_into(&cores[other]));
        cores[holders.into_iter().min()?].tag.clone()
    };
    let tags: Vec<Option<Scalar>> =
        cores.iter().map(|core| core.tag.clone().or_else(|| around(core))).collect();
    cores.iter_mut().zip(tags).for_each(|(core, tag)| core.tag = tag);
}

fn joined(cores: &[Core], tree: &Bvh) -> Partition {
    let mut sets = Partition::new(cores.len());
    for (index, core) in cores.iter().enumerate() {
        let mut hosts = Vec::new();
        for other in tree.near(&core.bounds()).into_iter().filter(|&other| other != index) {
            match core.relation_to(&cores[other]) {
                Relation::Same => sets.join(index as u32, other as u32),
                Relation::Extension => hosts.push(other),
                Relation::Apart => {}
            }
        }
        // An extension that also touches the neighbour's house does not make the two one.
        let shared = |host: usize| {
            core.probes(-2.0 * TOUCHING).filter(|&probe| cores[host].plan.contains(probe)).count()
        };
        let host =
            hosts.into_iter().rev().max_by_key(|&host| (core.reaches_into(&cores[host]), shared(host)));
        host.into_iter().for_each(|host| sets.join(index as u32, host as u32));
    }
    sets
}

fn tree_of(cores: &[Core]) -> Bvh {
    Bvh::new(cores.iter().map(Core::bounds))
}

/// An element that has the tag goes only with its own value.
fn nearest(cores: &[Core], tree: &Bvh, element: &Element, tag: &Option<Scalar>, reach: f64) -> Option<usize> {
    let centre = Plane::Plan.project(element.bounds.centre());
    let mut best = (None, reach * reach);
    tree.nearest(centre.extend(0.0), best.1, |index| {
        let core = &cores[index];
        let gap = if tag.is_none() || *tag == core.tag { core.gap_squared(centre) } else { f64::INFINITY };
        if gap < best.1 {
            best = (Some(index), gap);
        }
        gap
    });
    best.0
}

impl Label {
    /// A building goes by its house, and so stays itself when an extension is added.
    fn of(cores: &[&Core], elements: &[Element]) -> Self {
        let floors = cores.iter().filter_map(|core| core.floor);
        let house = floors.reduce(|house, other| if house.extends(other) { other } else { house });
        let identity = house.map_or_else(|| elements[cores[0].elements[0]].identity, |house| house.building);
        Self { tag: cores[0].tag.clone(), identity: identity.child(TAG) }
    }
}

/// A value that several buildings have, as `house` in a map, is numbered.
fn named(labels: Vec<Label>) -> Vec<(String, Identity)> {
    let stem = |label: &Label| match &label.tag {
        Some(Scalar::Text(text)) => text.to_string(),
        Some(number) => format!("Building {number}"),
        None => "Building".to_owned(),
    };
    let mut uses = FxHashMap::<String, [usize; 2]>::default();
    labels.iter().for_each(|label| uses.entry(stem(label)).or_default()[0] += 1);
    let mut taken = FxHashSet::default();
    let name = |label: Label| {
        let stem = stem(&label);
        let [count, number] = uses.entry(stem.clone()).or_default();
        *number += 1;
        let mut identity = label.identity;
        while !taken.insert(identity) {
            identity = identity.child((stem.as_str(), *number));
        }
        (if *count == 1 { stem } else { format!("{stem} ({number})") }, identity)
    };
    labels.into_iter().map(name).collect()
}

enum Relation {
    Same,
    /// It is lower or smaller, or its plan is only a guess.
    Extension,
    Apart,
}

impl Core<'_> {
    fn relation_to(&self, other: &Self) -> Relation {
        if self.tag != other.tag {
            return Relation::Apart;
        }
        let building = |core: &Self| core.floor.map(|floor| floor.building);
        if self.tag.is_some() || building(self) == building(other) {
            return if self.touches(other) { Relation::Same } else { Relation::Apart };
        }
        match (self.floor, other.floor) {
            (Some(_), Some(_)) if self.reaches_into(other) => Relation::Same,
            (own, Some(theirs)) if own.is_none_or(|own| own.extends(theirs)) && self.touches(other) => {
                Relation::Extension
            }
            _ => Relation::Apart,
        }
    }

    fn bounds(&self) -> Bounds {
        Bounds::of_flat(self.plan.points()).grown(TOUCHING)
    }

    /// Points along its sides, so far inside them.
    fn probes(&self, depth: f64) -> impl Iterator<Item = DVec2> {
        /// A finely drawn outline tells no more with more of its sides.
        const MOST_SIDES: usize = 64;
        let sides = self.plan.sides().step_by(self.plan.points().count().div_ceil(MOST_SIDES));
        sides.flat_map(move |[from, to]| {
            [0.0, 0.1, 0.5, 0.9].map(|share| from.lerp(to, share) + (to - from).normalize().perp() * depth)
        })
    }

    /// By more than a wall's thickness.
    fn reaches_into(&self, other: &Self) -> bool {
        // The probe at a square corner lies on the next side, which may be a party wall.
        let is_well_within =
            |probe: DVec2| other.plan.contains(probe) && other.distance_squared(probe) > TOUCHING * TOUCHING;
        self.probes(guess::NEAR_FLOOR).any(|probe| self.plan.contains(probe) && is_well_within(probe))
    }

    fn touches(&self, other: &Self) -> bool {
        let is_on = |core: &Self, point: DVec2| core.gap_squared(point) < TOUCHING * TOUCHING;
        let meets = |own: &Self, other: &Self| own.probes(0.0).any(|point| is_on(other, point));
        meets(self, other) || meets(other, self)
    }

    fn gap_squared(&self, point: DVec2) -> f64 {
        if self.plan.contains(point) { 0.0 } else { self.distance_squared(point) }
    }

    /// From its outline.
    fn distance_squared(&self, point: DVec2) -> f64 {
        self.plan.sides().map(|side| triangle::to_side_squared(point, side)).fold(f64::INFINITY, f64::min)
    }
}

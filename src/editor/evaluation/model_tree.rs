//! The model as a tree of buildings, storeys and elements, and leaving out the branches that are hidden.

use crate::base::digest::Digest;
use crate::base::words::{capitalised, plural};
use crate::editor::wording::{class_noun, floor_name, spaced, worded};
use crate::exchange::takeoff::{Element, Storey, Takeoff};
use crate::shape::{Class, Identity, Item, Scalar, Shapes};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::collections::BTreeMap;

/// A model of more items has no tree, which would take seconds after each edit.
const MOST_ITEMS: usize = 250_000;

/// Stands for a branch or an output. It comes from identities, and so outlasts an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BranchKey(Digest);

impl BranchKey {
    pub fn of_output(name: &str) -> Self {
        Self(Digest::of(&("output", name)))
    }

    /// Puts it in a set, or takes it out if it is there.
    pub fn toggle_in(self, set: &mut FxHashSet<Self>) {
        if !set.remove(&self) {
            set.insert(self);
        }
    }
}

pub type Hidden = FxHashSet<BranchKey>;

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Building,
    /// What belongs to no building.
    Site,
    Storey,
    /// The elements of one class on a storey.
    Class(Option<Class>),
    Element(Option<Class>),
}

pub struct Branch {
    pub key: BranchKey,
    pub level: Level,
    pub name: String,
    pub children: Vec<Branch>,
    /// The items of an element. Other branches have none.
    pub parts: Vec<Item>,
}

#[derive(Default)]
pub struct ModelTree {
    /// Empty if the model has no elements, or is too large.
    pub roots: Vec<Branch>,
}

/// Freeing a large tree would hold up a frame.
impl Drop for ModelTree {
    fn drop(&mut self) {
        let roots = std::mem::take(&mut self.roots);
        rayon::spawn(|| drop(roots));
    }
}

pub fn is_too_large(outputs: &[(SmolStr, Shapes)]) -> bool {
    outputs.iter().map(|(_, shapes)| shapes.len()).sum::<usize>() > MOST_ITEMS
}

impl ModelTree {
    pub fn of(outputs: &[(SmolStr, Shapes)]) -> Self {
        if is_too_large(outputs) {
            return Self::default();
        }
        let Takeoff { elements, buildings, .. } = Takeoff::unmeasured(outputs);
        if elements.iter().all(|element| element.class.is_none()) {
            return Self::default();
        }
        let mut on_site = Vec::new();
        let mut on_storeys: Vec<Vec<Vec<Element>>> =
            buildings.iter().map(|building| vec![Vec::new(); building.storeys.len()]).collect();
        for element in elements {
            match element.place {
                Some(place) => on_storeys[place.building][place.storey].push(element),
                None => on_site.push(element),
            }
        }
        let mut roots = Vec::new();
        for (building, elements) in buildings.into_iter().zip(on_storeys) {
            let storey = |(storey, elements): (&Storey, Vec<Element>)| {
                let key = Digest::of(&(building.identity, storey.key().as_str()));
                Branch::holding(key, Level::Storey, storey_name(storey), by_class(key, elements))
            };
            // The highest comes first, as in the building.
            let storeys = building.storeys.iter().zip(elements).rev().map(storey);
            let storeys = storeys.filter(|storey| !storey.children.is_empty()).collect();
            roots.push(Branch::holding(
                Digest::of(&building.identity),
                Level::Building,
                numbered_plainly(building.name),
                storeys,
            ));
        }
        if !on_site.is_empty() {
            let key = Digest::of("site");
            roots.push(Branch::holding(key, Level::Site, "Site".to_owned(), by_class(key, on_site)));
        }
        Self { roots }
    }

    pub fn only_building(&self) -> Option<BranchKey> {
        let mut buildings = self.roots.iter().filter(|root| root.level == Level::Building);
        match (buildings.next(), buildings.next()) {
            (Some(only), None) => Some(only.key),
            _ => None,
        }
    }

    /// The keys of the element that an item is a part of, and of the branches above that.
    pub fn path_to(&self, item: &Item) -> Vec<BranchKey> {
        self.roots.iter().find_map(|root| root.path_to(item)).unwrap_or_default()
    }
}

impl Branch {
    fn holding(key: Digest, level: Level, name: String, children: Vec<Self>) -> Self {
        Self { key: BranchKey(key), level, name, children, parts: Vec::new() }
    }

    fn of_element(element: Element, name: String) -> Self {
        let key = Digest::of(&("element", element.identity));
        Self { parts: element.parts, ..Self::holding(key, Level::Element(element.class), name, Vec::new()) }
    }

    fn path_to(&self, item: &Item) -> Option<Vec<BranchKey>> {
        let is_own = self.parts.iter().any(|part| is_same(part, item));
        let mut path =
            if is_own { Vec::new() } else { self.children.iter().find_map(|child| child.path_to(item))? };
        path.push(self.key);
        Some(path)
    }

    fn list_hidden_parts(
        &self,
        hidden: &Hidden,
        is_in_hidden: bool,
        parts: &mut FxHashSet<(Identity, Digest)>,
    ) {
        let is_hidden = is_in_hidden || hidden.contains(&self.key);
        if is_hidden {
            parts.extend(self.parts.iter().map(part_key));
        }
        self.children.iter().for_each(|child| child.list_hidden_parts(hidden, is_hidden, parts));
    }
}

/// Two outputs may have different items of one identity.
fn part_key(item: &Item) -> (Identity, Digest) {
    (item.identity, item.geometry.key())
}

/// A room is picked where it is made, and has another identity in the output.
fn is_same(part: &Item, picked: &Item) -> bool {
    let are_rooms = [part, picked].iter().all(|item| item.class() == Some(Class::Space));
    (part.identity == picked.identity && part_key(part) == part_key(picked))
        || (are_rooms && part.rough_bounds() == picked.rough_bounds())
}

/// `Building 2` for `Building (2)`, whose brackets only keep it apart from a tagged one in an export.
fn numbered_plainly(name: String) -> String {
    match name.strip_suffix(')').and_then(|name| name.rsplit_once(" (")) {
        Some((stem, number)) if number.parse::<usize>().is_ok() => format!("{stem} {number}"),
        _ => name,
    }
}

fn storey_name(storey: &Storey) -> String {
    match storey.value {
        Some(Scalar::Number(number)) if !storey.is_roof && number >= 0.0 && number.fract() == 0.0 => {
            capitalised(&floor_name(number as usize))
        }
        _ => storey.name(),
    }
}

/// What some elements have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Class(Class),
    /// Elements of no usual class go by their type, such as `sill`.
    Type(SmolStr),
    /// Shapes that are no elements go by their output.
    Output(SmolStr),
}

impl Group {
    fn of(element: &Element) -> Self {
        let type_name = element.record().map(|record| record.type_name.clone()).unwrap_or_default();
        match element.class {
            Some(Class::Other) if !type_name.is_empty() => Self::Type(type_name),
            Some(class) => Self::Class(class),
            None => Self::Output(element.output.clone()),
        }
    }
}

/// A group of one element needs no branch of its own.
fn by_class(parent: Digest, elements: Vec<Element>) -> Vec<Branch> {
    let mut groups: BTreeMap<Group, Vec<Element>> = BTreeMap::new();
    for element in elements {
        groups.entry(Group::of(&element)).or_default().push(element);
    }
    let branch = |(group, mut elements): (Group, Vec<Element>)| {
        elements.sort_by_cached_key(side_and_bay);
        let class = elements[0].class;
        let is_alone = elements.len() == 1;
        let noun = if let Group::Type(name) = &group { spaced(name) } else { class_noun(class) };
        let name =
            if let Group::Output(output) = &group { worded(output) } else { capitalised(&plural(&noun)) };
        let leaf = |element: Element| {
            let own = match own_name(&element) {
                Some(own) if is_alone && !element.is(Class::Space) && !element.is(Class::Wall) => {
                    capitalised(&format!("{noun}, {own}"))
                }
                Some(own) => capitalised(&own),
                None if is_alone && class.is_none() => name.clone(),
                None => capitalised(&noun),
            };
            Branch::of_element(element, own)
        };
        let mut leaves: Vec<Branch> = elements.into_iter().map(leaf).collect();
        number_namesakes(&mut leaves);
        let key = Digest::of(&(parent, class.map(|class| class as u8), name.as_str()));
        if is_alone {
            // With the group's key, it stays hidden when the others of a hidden group go.
            return Branch { key: BranchKey(key), ..leaves.remove(0) };
        }
        Branch::holding(key, Level::Class(class), name, leaves)
    };
    groups.into_iter().map(branch).collect()
}

fn number_namesakes(branches: &mut [Branch]) {
    let mut namesakes: BTreeMap<String, Vec<&mut Branch>> = BTreeMap::new();
    branches.iter_mut().for_each(|branch| namesakes.entry(branch.name.clone()).or_default().push(branch));
    for (name, all) in namesakes.into_iter().filter(|(_, all)| all.len() > 1) {
        all.into_iter().zip(1..).for_each(|(branch, number)| branch.name = format!("{name} {number}"));
    }
}

fn tag_of(element: &Element, name: &str) -> Option<Scalar> {
    element.tag(name).filter(|value| *value != Scalar::EMPTY)
}

/// Of a window, a door or a balcony. Bays count from one.
fn side_and_bay(element: &Element) -> Option<(String, Option<i64>)> {
    if !matches!(element.class?, Class::Window | Class::Door | Class::Balcony) {
        return None;
    }
    let side = tag_of(element, "side_name").or_else(|| tag_of(element, "facing"))?;
    let bay = tag_of(element, "bay").and_then(|bay| bay.as_number());
    Some((side.to_string(), bay.map(|bay| (bay + 1.0) as i64)))
}

/// What tells an element from the others of its class: a room's name, or a window's side and bay.
fn own_name(element: &Element) -> Option<String> {
    match element.class? {
        Class::Space => Some(tag_of(element, "room")?.to_string()),
        Class::Wall => {
            let is_external = element.lines().next()?.is_external?;
            Some(if is_external { "outer wall" } else { "inner wall" }.to_owned())
        }
        _ => match side_and_bay(element)? {
            (side, Some(bay)) => Some(format!("{side}, bay {bay}")),
            (side, None) => Some(side),
        },
    }
}

/// The outputs' shapes, less what is hidden.
pub fn without_hidden(outputs: &[(SmolStr, Shapes)], hidden: &Hidden) -> Vec<Shapes> {
    let is_hidden = |name: &SmolStr| hidden.contains(&BranchKey::of_output(name));
    let mut parts = FxHashSet::default();
    if hidden.len() > outputs.iter().filter(|(name, _)| is_hidden(name)).count() {
        ModelTree::of(outputs)
            .roots
            .iter()
            .for_each(|root| root.list_hidden_parts(hidden, false, &mut parts));
    }
    let is_seen = |item: &Item| !parts.contains(&part_key(item));
    let seen = |shapes: &Shapes| {
        if parts.is_empty() || shapes.iter().all(|item| is_seen(&item)) {
            return shapes.clone();
        }
        shapes.iter().filter(is_seen).collect()
    };
    outputs.iter().filter(|(name, _)| !is_hidden(name)).map(|(_, shapes)| seen(shapes)).collect()
}

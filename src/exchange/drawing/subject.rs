//! A model as its drawings see it.

use super::error::DrawingError;
use super::hatch::{self, EARTH, Hatch};
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::exchange::air::leaves_out_air;
use crate::exchange::takeoff::{Detail, Element, Flat, Stairway, Storey, Takeoff, map_distinct};
use crate::geometry::{Bounds, Plane};
use crate::shape::{Class, Geometry, Item, Shapes};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::sync::Arc;

/// In metres. A mesh that is no element is the ground if it reaches so far past the buildings on every side.
const LEAST_GROUNDS: f64 = 3.0;

#[derive(Clone)]
pub struct Subject {
    pub(super) outputs: Vec<(SmolStr, Shapes)>,
    pub(super) takeoff: Arc<Takeoff>,
    pub(super) bounds: Bounds,
    /// Of the elements of all buildings. `None` if there is no wall, floor or roof.
    pub(super) built: Option<Bounds>,
    /// By the names of their materials. All sheets share them.
    hatches: Arc<IndexMap<SmolStr, Hatch>>,
    /// By the shapes of their stairs.
    stairways: Arc<FxHashMap<Digest, Arc<Stairway>>>,
    /// By the number of the room in which each is written.
    pub(super) flat_names: Arc<FxHashMap<usize, String>>,
    leaves_out_air: bool,
    pub(super) cancel: Cancel,
}

/// Tells a part from every other.
pub fn part_name(part: &Item) -> Digest {
    Digest::of(&(part.identity, part.frame))
}

impl Subject {
    pub fn new(outputs: Vec<(SmolStr, Shapes)>, cancel: &Cancel) -> Result<Self, DrawingError> {
        // Each sheet goes through all the items, so their copies and edits are worked out once.
        let outputs: Vec<(SmolStr, Shapes)> =
            outputs.into_iter().map(|(name, shapes)| (name, shapes.iter().collect())).collect();
        let takeoff = Takeoff::new(&outputs, Detail::Labels, cancel)?;
        let of_stair = |element: &Element| element.is(Class::Stair).then(|| element.shape_key());
        let stairways = map_distinct(&takeoff.elements, of_stair, |stair, key| {
            Ok((key, Arc::new(Stairway::of(stair)?)))
        })?;
        let stairways = stairways.into_iter().flatten().collect();
        let subject = Self::bare(outputs, cancel).with_takeoff(takeoff);
        let parts = subject.takeoff.elements.iter().flat_map(|element| &element.parts);
        let hatches = hatch::assign(
            [EARTH.into()].into_iter().chain(parts.filter_map(|part| subject.substance(part))).collect(),
        );
        Ok(Self { hatches: Arc::new(hatches), stairways: Arc::new(stairways), ..subject })
    }

    pub(super) fn with_takeoff(self, takeoff: Takeoff) -> Self {
        let placed = takeoff.elements.iter().filter(|element| element.is_built());
        let built = placed.map(|element| element.bounds).reduce(Bounds::union);
        let has_building =
            takeoff.elements.iter().any(|element| element.is_structure() || element.is(Class::Wall));
        let flat_names = Arc::new(flat_names(&takeoff));
        Self { takeoff: Arc::new(takeoff), flat_names, built: built.filter(|_| has_building), ..self }
    }

    /// For drawings with no notes, which need no take-off.
    pub fn bare(outputs: Vec<(SmolStr, Shapes)>, cancel: &Cancel) -> Self {
        let empty = Self {
            outputs: Vec::new(),
            takeoff: Arc::default(),
            bounds: Bounds::EMPTY,
            built: None,
            hatches: Arc::default(),
            stairways: Arc::default(),
            flat_names: Arc::default(),
            leaves_out_air: false,
            cancel: cancel.clone(),
        };
        empty.showing(outputs)
    }

    /// The same project, with other items on its sheets.
    pub(super) fn showing(&self, outputs: Vec<(SmolStr, Shapes)>) -> Self {
        let items = outputs.iter().flat_map(|(_, shapes)| shapes.iter());
        let bounds = items.map(|item| item.rough_bounds()).fold(Bounds::EMPTY, Bounds::union);
        Self { bounds, leaves_out_air: leaves_out_air(&outputs), outputs, ..self.clone() }
    }

    pub(super) fn without(&self, is_left_out: impl Fn(&Item) -> bool) -> Self {
        let kept = |(name, shapes): &(SmolStr, Shapes)| {
            (name.clone(), shapes.iter().filter(|item| !is_left_out(item)).collect())
        };
        self.showing(self.outputs.iter().map(kept).collect())
    }

    /// Those of all its outputs.
    pub(super) fn items(&self) -> impl Iterator<Item = Item> {
        self.outputs.iter().flat_map(|(_, shapes)| shapes.iter())
    }

    pub(super) fn has(&self, is_sought: impl Fn(&Item) -> bool) -> bool {
        self.items().any(|item| is_sought(&item))
    }

    /// Air is only labelled.
    pub(super) fn draws(&self, item: &Item) -> bool {
        !(self.leaves_out_air && item.is_air())
    }

    /// Terrain, or any plain mesh that lies under the buildings and all round them.
    pub(super) fn is_ground(&self, item: &Item) -> bool {
        let is_around = |built: Bounds| {
            let own = item.rough_bounds();
            let margin = Plane::Plan.project((built.min - own.min).min(own.max - built.max));
            margin.min_element() > LEAST_GROUNDS && own.min.y < built.min.y + 1.0
        };
        match item.class() {
            None | Some(Class::Context) => {
                matches!(item.geometry, Geometry::Mesh(_)) && self.built.is_some_and(is_around)
            }
            class => class == Some(Class::Terrain),
        }
    }

    fn substance(&self, item: &Item) -> Option<SmolStr> {
        match item.class() {
            Some(
                Class::Window
                | Class::Door
                | Class::Railing
                | Class::Space
                | Class::Panel
                | Class::Mullion
                | Class::Furniture,
            ) => None,
            _ if self.is_ground(item) => Some(EARTH.into()),
            _ => hatch::substance(item).filter(|name| !hatch::is_cavity(name)),
        }
    }

    /// With the name of its material.
    pub(super) fn hatch_of(&self, item: &Item) -> Option<(SmolStr, Hatch)> {
        let name = self.substance(item)?;
        self.hatches.get(&name).map(|hatch| (name, *hatch))
    }

    pub(super) fn of_class(&self, class: Class) -> impl Iterator<Item = &Element> {
        self.takeoff.elements.iter().filter(move |element| element.is(class))
    }

    pub(super) fn stairway(&self, stair: &Element) -> Option<&Stairway> {
        self.stairways.get(&stair.shape_key()).map(Arc::as_ref)
    }

    /// From the lowest up. Where buildings differ, each storey is as the tallest building that has it.
    pub(super) fn storeys(&self) -> Vec<&Storey> {
        let mut buildings: Vec<_> = self.takeoff.buildings.iter().collect();
        let floors = |storeys: &[Storey]| storeys.iter().filter(|storey| !storey.is_roof).count();
        buildings.sort_by_key(|building| std::cmp::Reverse(floors(&building.storeys)));
        let mut storeys = IndexMap::new();
        for (index, building) in buildings.into_iter().enumerate() {
            for storey in building.storeys.iter().filter(|storey| index == 0 || !storey.is_roof) {
                storeys.entry(storey.key()).or_insert(storey);
            }
        }
        storeys.sort_by(|_, a, _, b| a.level.total_cmp(&b.level));
        storeys.into_values().collect()
    }
}

/// Each flat that is known by a tag is named in its broadest room.
fn flat_names(takeoff: &Takeoff) -> FxHashMap<usize, String> {
    let elements = &takeoff.elements;
    let breadth =
        |space: usize| elements[space].size.area / elements[space].bounds.size().with_y(0.0).length();
    let named = |Flat { name, unit, spaces, .. }| {
        let room = spaces.into_iter().max_by(|&a, &b| breadth(a).total_cmp(&breadth(b)))?;
        let name = if unit.is_empty() { format!("Flat {name}") } else { format!("Flat {name}, {unit}") };
        elements[room].tag("flat").map(|_| (room, name))
    };
    takeoff.flats().into_iter().filter_map(named).collect()
}

//! A model as its drawings see it.

use super::error::DrawingError;
use crate::base::cancel::Cancel;
use crate::exchange::takeoff::{Detail, Element, Storey, Takeoff};
use crate::geometry::Bounds;
use crate::shape::{Class, Shapes};
use smol_str::SmolStr;

pub struct Subject {
    pub(super) outputs: Vec<(SmolStr, Shapes)>,
    pub(super) takeoff: Takeoff,
    pub(super) bounds: Bounds,
    /// Spaces are air, and only labelled, unless there is nothing else.
    pub(super) has_solid_spaces: bool,
    pub(super) cancel: Cancel,
}

impl Subject {
    pub fn new(outputs: Vec<(SmolStr, Shapes)>, cancel: &Cancel) -> Result<Self, DrawingError> {
        let takeoff = Takeoff::new(&outputs, Detail::Labels, cancel)?;
        let items = outputs.iter().flat_map(|(_, shapes)| shapes.iter());
        Ok(Self {
            bounds: items.map(|item| item.rough_bounds()).fold(Bounds::EMPTY, Bounds::union),
            has_solid_spaces: takeoff.elements.iter().all(|element| element.is(Class::Space)),
            outputs,
            takeoff,
            cancel: cancel.clone(),
        })
    }

    pub(super) fn of_class(&self, class: Class) -> impl Iterator<Item = &Element> {
        self.takeoff.elements.iter().filter(move |element| element.is(class))
    }

    /// From the lowest up. Where buildings differ, each storey is as the tallest building that has it.
    pub(super) fn storeys(&self) -> Vec<&Storey> {
        let mut buildings: Vec<_> = self.takeoff.buildings.iter().collect();
        buildings.sort_by_key(|building| std::cmp::Reverse(building.storeys.len()));
        let mut storeys = indexmap::IndexMap::new();
        for storey in buildings.into_iter().flat_map(|building| &building.storeys) {
            storeys.entry(storey.key()).or_insert(storey);
        }
        storeys.sort_by(|_, a, _, b| a.level.total_cmp(&b.level));
        storeys.into_values().collect()
    }
}

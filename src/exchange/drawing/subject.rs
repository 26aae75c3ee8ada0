//! A model as its drawings see it.

use super::error::DrawingError;
use crate::base::cancel::Cancel;
use crate::exchange::air::{leaves_out_air, without_context};
use crate::exchange::takeoff::{Detail, Element, Storey, Takeoff};
use crate::geometry::Bounds;
use crate::shape::{Class, Item, Shapes};
use smol_str::SmolStr;
use std::sync::Arc;

pub struct Subject {
    pub(super) outputs: Vec<(SmolStr, Shapes)>,
    pub(super) takeoff: Arc<Takeoff>,
    pub(super) bounds: Bounds,
    leaves_out_air: bool,
    pub(super) cancel: Cancel,
}

impl Subject {
    pub fn new(outputs: Vec<(SmolStr, Shapes)>, cancel: &Cancel) -> Result<Self, DrawingError> {
        let takeoff = Takeoff::new(&outputs, Detail::Labels, cancel)?;
        Ok(Self::bare(outputs, cancel).with_takeoff(takeoff))
    }

    pub(super) fn with_takeoff(self, takeoff: Takeoff) -> Self {
        Self { takeoff: Arc::new(takeoff), ..self }
    }

    /// For drawings with no notes, which need no take-off.
    pub fn bare(outputs: Vec<(SmolStr, Shapes)>, cancel: &Cancel) -> Self {
        let items = outputs.iter().flat_map(|(_, shapes)| shapes.iter());
        Self {
            bounds: items.map(|item| item.rough_bounds()).fold(Bounds::EMPTY, Bounds::union),
            leaves_out_air: leaves_out_air(&outputs),
            outputs,
            takeoff: Arc::default(),
            cancel: cancel.clone(),
        }
    }

    /// With nothing of the context.
    pub(super) fn alone(&self) -> Self {
        Self { takeoff: self.takeoff.clone(), ..Self::bare(without_context(&self.outputs), &self.cancel) }
    }

    /// Air is only labelled, and a study's map is no part of the building.
    pub(super) fn draws(&self, item: &Item) -> bool {
        !(item.is_map_cell() || (self.leaves_out_air && item.is_air()))
    }

    pub(super) fn of_class(&self, class: Class) -> impl Iterator<Item = &Element> {
        self.takeoff.elements.iter().filter(move |element| element.is(class))
    }

    /// From the lowest up. Where buildings differ, each storey is as the tallest building that has it.
    pub(super) fn storeys(&self) -> Vec<&Storey> {
        let mut buildings: Vec<_> = self.takeoff.buildings.iter().collect();
        let floors = |storeys: &[Storey]| storeys.iter().filter(|storey| !storey.is_roof).count();
        buildings.sort_by_key(|building| std::cmp::Reverse(floors(&building.storeys)));
        let mut storeys = indexmap::IndexMap::new();
        for (index, building) in buildings.into_iter().enumerate() {
            for storey in building.storeys.iter().filter(|storey| index == 0 || !storey.is_roof) {
                storeys.entry(storey.key()).or_insert(storey);
            }
        }
        storeys.sort_by(|_, a, _, b| a.level.total_cmp(&b.level));
        storeys.into_values().collect()
    }
}

//! One plan of buildings whose floors are at different levels, as on a hill.

use super::subject::Subject;
use crate::exchange::takeoff::{Element, Storey, Takeoff};
use crate::geometry::SURVEY;
use crate::shape::{Item, Shapes};
use smol_str::SmolStr;

impl Subject {
    /// With each building raised or lowered until it has this storey at this level. `None` if none has to move.
    /// The site is left out, since it would no longer fit them.
    pub(super) fn levelled(&self, storey: &Storey) -> Option<Self> {
        let mut drawn = self.storeys();
        // A building that lacks the storey goes by the nearest that it has.
        drawn.sort_by(|a, b| (a.level - storey.level).abs().total_cmp(&(b.level - storey.level).abs()));
        drawn.retain(|drawn| !drawn.is_roof);
        let rise = |own: &[Storey]| {
            let rise_to =
                |drawn: &&Storey| Some(drawn.level - own.iter().find(|own| own.key() == drawn.key())?.level);
            drawn.iter().find_map(rise_to).unwrap_or_default()
        };
        let rises: Vec<f64> = self.takeoff.buildings.iter().map(|building| rise(&building.storeys)).collect();
        if rises.iter().all(|rise| rise.abs() < SURVEY) {
            return None;
        }
        let raised = |element: &Element| Some(element.raised(rises[element.place?.building]));
        let is_built = |element: &&Element| !self.is_site(&element.parts[0]);
        let elements: Vec<Element> =
            self.takeoff.elements.iter().filter(is_built).filter_map(raised).collect();
        let output = |(name, _): &(SmolStr, Shapes)| {
            let own = elements.iter().filter(|element| element.output == *name);
            (name.clone(), own.flat_map(|element| &element.parts).map(Item::clone).collect())
        };
        let moved = self.showing(self.outputs.iter().map(output).collect());
        let takeoff = Takeoff { elements, buildings: self.takeoff.buildings.clone(), ..Takeoff::default() };
        Some(moved.with_takeoff(takeoff))
    }
}

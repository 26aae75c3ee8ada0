//! Which spaces make a flat.

use super::whole::Takeoff;
use crate::shape::Class;
use indexmap::{IndexMap, IndexSet};

pub struct Flat {
    pub name: String,
    /// Its tag `unit`, such as `2B`, or else empty.
    pub unit: String,
    pub building: Option<usize>,
    /// Their numbers among the elements.
    pub spaces: Vec<usize>,
}

impl Takeoff {
    /// A flat is the spaces that share a value of the tag `flat`, or else a space that holds others.
    /// The common parts of a block are in none, whatever their tags.
    pub fn flats(&self) -> Vec<Flat> {
        const COMMON_PARTS: [&str; 4] = ["core", "corridor", "plant", "store"];
        let elements = &self.elements;
        let text = |space: usize, tag: &str| {
            elements[space].tag(tag).map(|value| value.to_string()).unwrap_or_default()
        };
        let holders: IndexSet<usize> = elements.iter().filter_map(|element| element.within).collect();
        let mut flats = IndexMap::<(Option<usize>, String), Flat>::new();
        for space in (0..elements.len()).filter(|&index| elements[index].is(Class::Space)) {
            let holder = elements[space].within.unwrap_or(space);
            let tagged = Some(text(holder, "flat")).filter(|flat| !flat.is_empty());
            let numbered = || {
                let number = holders.get_index_of(&holder)? + 1;
                Some(format!("{} {number}", elements[holder].room_name().unwrap_or("Flat".to_owned())))
            };
            let unit = text(holder, "unit");
            let is_common = COMMON_PARTS.contains(&unit.to_lowercase().as_str());
            if let Some(name) = tagged.or_else(numbered).filter(|_| !is_common) {
                let building = elements[holder].place.map(|place| place.building);
                let flat = Flat { name: name.clone(), unit, building, spaces: Vec::new() };
                flats.entry((building, name)).or_insert(flat).spaces.push(space);
            }
        }
        // A shorter number comes first, so that 9 is before 10.
        flats.sort_by_cached_key(|(building, name), _| (*building, name.len(), name.clone()));
        flats.into_values().collect()
    }
}

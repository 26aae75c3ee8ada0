//! A call whose parameters vary with a list. Its group runs once for each set of items that give equal values.

use super::arguments::Varying;
use crate::base::digest::Digester;
use crate::geometry::Bounds;
use crate::geometry::outline::contact::TOUCHING;
use crate::node::{Argument, Remarks, Result};
use crate::shape::{Item, Shapes};
use glam::DVec3;
use indexmap::IndexMap;
use std::collections::BTreeMap;

/// How far above and below a plan that is no floor its neighbours are looked for, in metres.
const USUAL_HEIGHT: f64 = 10.0;

/// An item as its values are worked out: with the seed of its building, so that all its floors draw alike.
fn as_of_building(item: &Item) -> Item {
    Item { seed: item.storey.as_ref().map_or(item.seed, |storey| storey.seed), ..item.clone() }
}

/// The sets in the order of their first items. An item whose values are faulty is in none, and is noted in `faults`.
pub fn divide(
    list: &Shapes,
    values_for: impl Fn(&Item) -> Result<Varying>,
    faults: &mut Remarks,
) -> Result<Vec<(Varying, Shapes)>> {
    let mut sets = IndexMap::<_, (Varying, Vec<Item>)>::new();
    for (index, item) in list.iter().enumerate() {
        match values_for(&as_of_building(&item)) {
            Ok(values) => {
                let mut key = Digester::default();
                values.iter().for_each(|value| value.feed_whole(&mut key));
                sets.entry(key.finish()).or_insert((values, Vec::new())).1.push(item);
            }
            Err(error) if error.fails_whole_node() => return Err(error),
            Err(error) => faults.push(Some((index, &item)), error),
        }
    }
    let as_list = |items: Vec<Item>| if items.len() == list.len() { list.clone() } else { items.into() };
    Ok(sets.into_values().map(|(values, items)| (values, as_list(items))).collect())
}

/// The items of a whole list that are in a set or next to it. `None` if the set is the whole list.
pub fn neighbourhood(set: &Argument, whole: &Argument) -> Option<Shapes> {
    let (Argument::Shapes(set), Argument::Shapes(whole)) = (set, whole) else { return None };
    if set.len() == whole.len() {
        return None;
    }
    let mut near = BTreeMap::new();
    for item in set.iter() {
        let height = item.storey.as_ref().map_or(USUAL_HEIGHT, |storey| storey.building_height);
        let Bounds { min, max } = item.rough_bounds().grown(TOUCHING);
        let column = Bounds { min: min - DVec3::Y * height, max: max + DVec3::Y * height };
        near.extend(whole.near_with_indices(&column));
    }
    Some(near.into_values().collect())
}

//! The tags `height` and `storeys`, which every building gets, though few on a map have them.

use super::elements::{Element, metres};
use crate::exchange::import::outlines::properties::Row;
use crate::shape::Tags;

const STOREY_HEIGHT: f64 = 3.0;
const USUAL_STOREYS: f64 = 2.0;
const OF_ONE_STOREY: [&str; 8] = ["garage", "garages", "shed", "carport", "roof", "hut", "kiosk", "bungalow"];

/// Each goes by the other if it is not mapped, or else by the user's `defaults`, or else by what is usual. A way's `width`
/// comes to be in metres too.
pub fn add_sizes(element: &Element, defaults: &Tags, row: &mut Row) {
    let mapped = |key: &str| element.tag(key).and_then(metres).filter(|&size| size > 0.0);
    let mut set = |name: &str, value: f64| {
        row.retain(|(own, _)| own != name);
        row.push((name.into(), value.into()));
    };
    if let Some(width) = mapped("width") {
        set("width", width);
    }
    let Some(sort) = element.tag("building").or(element.tag("building:part")).filter(|sort| *sort != "no")
    else {
        return;
    };
    let [height, storeys] = match [mapped("height"), mapped("building:levels")] {
        [None, None] => ["height", "storeys"].map(|name| defaults.get(name)?.as_number()),
        known => known,
    };
    let usual = if OF_ONE_STOREY.contains(&sort) { 1.0 } else { USUAL_STOREYS };
    let storeys = storeys.or(height.map(|height| height / STOREY_HEIGHT)).unwrap_or(usual).round().max(1.0);
    set("storeys", storeys);
    set("height", height.unwrap_or(storeys * STOREY_HEIGHT));
}

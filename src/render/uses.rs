//! The colours that tell rooms and flats by their use, where they have been laid out from a brief and have no paint.

use crate::planning::rooms::Purpose;
use crate::shape::{Colour, Item, Scalar};

const CIRCULATION: Colour = Colour([0xe4, 0xe1, 0xda]);
const CORE: Colour = Colour([0x8d, 0x92, 0x99]);
const STORE: Colour = Colour([0xb9, 0xae, 0xbd]);
const LIVING: Colour = Colour([0xf0, 0xc8, 0x7e]);
const KITCHEN: Colour = Colour([0xe8, 0xa0, 0x78]);
const BEDROOM: Colour = Colour([0x93, 0xb8, 0xdc]);
const WET: Colour = Colour([0x86, 0xcf, 0xc4]);
const OTHER_DAY_ROOM: Colour = Colour([0xb3, 0xcc, 0x8a]);
const FLATS: [Colour; 6] = [Colour([0xc9, 0xa5, 0xd6]), LIVING, BEDROOM, OTHER_DAY_ROOM, KITCHEN, WET];

/// By the bedrooms that its name tells, or else by its letters, so that types such as A and B differ.
fn of_flat_type(name: &str) -> Option<Colour> {
    let index = match name.chars().next()?.to_digit(10) {
        Some(bedrooms) => bedrooms as usize,
        None if name.eq_ignore_ascii_case("studio") => 0,
        None => name.bytes().map(usize::from).sum(),
    };
    Some(FLATS[index % FLATS.len()])
}

/// `None` for a stair or a lift that has walls, since there is no floor to colour.
pub fn colour(item: &Item) -> Option<Colour> {
    if item.materials.paint(0).is_some() || !(item.is_air() || item.geometry.region().is_some()) {
        return None;
    }
    let text = |tag: &str| item.tags.get(tag).map(|value| value.to_string()).unwrap_or_default();
    let of_use = || match text("use").as_str() {
        "core" => CORE,
        "store" => STORE,
        _ => CIRCULATION,
    };
    let Some(is_day) = item.tags.get("day").filter(|_| item.tags.get("number").is_some()) else {
        item.tags.get("aspects")?;
        return Some(of_flat_type(&text("unit")).unwrap_or_else(of_use));
    };
    match Purpose::of(&text("room")) {
        Purpose::Living | Purpose::Dining => Some(LIVING),
        Purpose::Kitchen => Some(KITCHEN),
        Purpose::Bedroom => Some(BEDROOM),
        Purpose::Bathroom | Purpose::Wc => Some(WET),
        Purpose::Stair | Purpose::Lift => (!item.is_air()).then_some(CORE),
        _ if is_day == Scalar::from(true) => Some(OTHER_DAY_ROOM),
        _ if text("room") == text("use") => Some(of_use()),
        _ => Some(CIRCULATION),
    }
}

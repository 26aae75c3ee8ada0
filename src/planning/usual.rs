//! The programmes that are offered to a designer who has typed none.

/// Of a core from `flats`.
pub const CORE: &str = "Stair 14 | Lift 4 | Lobby link";

/// In square metres: the least flats that have one bedroom, two, and so on.
const FLAT_AREAS: [f64; 4] = [42.0, 60.0, 80.0, 100.0];

/// The most of a flat that its rooms may ask for, so that a hall has room.
const ROOMS_SHARE: f64 = 0.92;

fn bedrooms<'a>(count: usize) -> impl Iterator<Item = &'a str> {
    ["Bed 11.5 day"].into_iter().chain(std::iter::repeat("Bed 7.5 day")).take(count)
}

fn joined<'a>(rooms: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(rooms).join(" | ")
}

/// For a type of flat. A name such as `2B` tells its bedrooms, as far as its least area has room for them.
pub fn of_flat(name: &str, area: f64) -> String {
    let by_area = FLAT_AREAS.iter().filter(|&&least| area >= least).count();
    let named = name.chars().next().and_then(|first| first.to_digit(10)).map(|count| count as usize);
    let living = |count: usize| (20 + 2 * count).min((area / 2.0) as usize);
    let fits = |&count: &usize| living(count) as f64 + 8.0 + 7.5 * count as f64 <= ROOMS_SHARE * area;
    let asked = if name.to_lowercase().starts_with("studio") { 0 } else { named.unwrap_or(by_area) };
    let count = (1..=asked).rfind(fits).unwrap_or_default();
    let living = format!("Living {} day", living(count));
    let wc = (count > 2).then_some("WC 2");
    joined(
        [living.as_str()].into_iter().chain(bedrooms(count)).chain(["Bath 4"]).chain(wc).chain(["Hall link"]),
    )
}

/// For a house of one storey, whose floor has this area.
pub fn of_bungalow(area: f64) -> String {
    let count = (((area - 38.0) / 18.0) as usize).min(4);
    let kitchen = (area > 85.0).then_some("Kitchen 9 day");
    joined(["Living 18 day"].into_iter().chain(kitchen).chain(bedrooms(count)).chain(["Bath 4", "Hall link"]))
}

/// For the ground floor of a house, and for those above it.
pub fn of_house(area: f64) -> [String; 2] {
    let extras = [(45.0, "Kitchen 7 day"), (85.0, "Dining 9 day"), (110.0, "Study 7 day"), (55.0, "WC 2")];
    let extras = extras.into_iter().filter(|&(least, _)| area >= least).map(|(_, room)| room);
    let count = (((area - 22.0) / 16.0) as usize).clamp(1, 4);
    [
        joined(["Living 15 day"].into_iter().chain(extras).chain(["Stair 8", "Hall link"])),
        joined(bedrooms(count).chain(["Bath 4", "Stair 8", "Landing link"])),
    ]
}

//! Flats and rooms from a brief, by pointing and in tables.

use super::*;
use crate::shape::{Class, Item};

const BAR: &str = r#"(format: 2, nodes: {
    "plan": (kind: "polygon", points: [(0, 0), (44, 0), (44, 16), (0, 16)]),
    "storeys": (kind: "storeys", shapes: (from: "plan"), count: 2)},
    outputs: {"storeys": (from: "storeys")})"#;

impl Desk {
    fn with_flats() -> Self {
        let mut desk = Self::new(Some(BAR));
        desk.select("storeys");
        desk.click("Add flats");
        desk
    }

    fn regions(&self, node: &str) -> Vec<Item> {
        self.workspace().session.items_on(&crate::document::Wire::first_of(node))
    }

    /// The type of the upstairs flat at a point.
    fn type_at(&self, [x, z]: [f64; 2]) -> String {
        let is_there = |flat: &Item| flat.rough_bounds().gap_squared(glam::DVec3::new(x, 3.0, z)) < 1e-9;
        self.regions("flats").into_iter().find(is_there).unwrap().tags.get("unit").unwrap().to_string()
    }
}

#[test]
fn a_furnished_block_takes_six_clicks_from_its_storeys() {
    let mut desk = Desk::with_flats();
    assert!(!desk.shows("Add facade") || !desk.shows("Add flats"));
    desk.pick(&["Add rooms", "Add walls", "Add furniture", "Add stairs", "Add lifts"]);
    assert_eq!(desk.problems(), [""; 0]);
    let flats =
        desk.regions("flats").iter().filter(|unit| unit.tags.get("use") == Some("flat".into())).count();
    let sofas = desk
        .shown(Class::Furniture)
        .iter()
        .filter(|piece| piece.tags.get("piece") == Some("sofa".into()))
        .count();
    assert!(flats >= 14 && sofas == flats && !desk.elements(Class::Stair).is_empty());
    assert!(desk.text().contains(r#"output: "openings""#) && !desk.shows("Add furniture"));
}

#[test]
fn a_mix_is_a_table_whose_shares_always_add_up() {
    let mut desk = Desk::with_flats();
    desk.fill("Share of type 2", "75");
    assert_eq!(desk.input("flats", "mix"), r#""1B 50 15% | 2B 70 75% | 3B 86 10%""#);
    desk.click("Remove type 1");
    desk.fill("Name of type 2", "Family | {big}");
    assert!(desk.input("flats", "mix").starts_with(r#""2B 70 88.2% | Family"#) && desk.problems().is_empty());
    desk.fill("Name of type 2", "2B");
    assert!(desk.refusal().contains("that name"));
}

#[test]
fn a_programme_is_a_table_for_each_type() {
    let mut desk = Desk::with_flats();
    desk.click("Add rooms");
    desk.fill("Area of room 1 of 1B", "20");
    desk.click("Remove room 6 of 3B");
    assert!(
        desk.text().contains("Living 20 day | Bed 11.5 day | Bath 4 | Hall link")
            && !desk.text().contains("WC")
    );
    assert!(desk.text().contains("Stair 14 | Lift 4 | Lobby link") && desk.problems().is_empty());
}

#[test]
fn a_house_is_offered_rooms_round_one_stair() {
    let mut desk = Desk::new(Some(&BAR.replace("44", "11").replace("16", "8")));
    desk.select("storeys");
    desk.pick(&["Add rooms", "Add walls", "Add stairs"]);
    assert_eq!((desk.elements(Class::Stair).len(), desk.problems().len()), (1, 0));
}

#[test]
fn a_flat_s_type_and_a_core_s_place_are_set_by_pointing() {
    let mut desk = Desk::with_flats();
    let spot = [[14.0, 13.0], [30.0, 3.0], [14.0, 3.0]]
        .into_iter()
        .find(|&spot| ["1B", "2B"].contains(&&*desk.type_at(spot)))
        .unwrap();
    desk.point_at([spot[0], 3.0, spot[1]]);
    desk.pick(&["Type of the flat", "3B"]);
    assert_eq!((desk.type_at(spot).as_str(), desk.problems().len()), ("3B", 0));
    desk.point_at([spot[0], 3.0, spot[1]]);
    desk.pick(&["Type of the flat", "As the mix gives"]);
    assert_ne!(desk.type_at(spot), "3B");
    desk.point_at([spot[0], 3.0, spot[1]]);
    desk.click("Add core");
    assert_eq!(desk.type_at(spot), "");
}

#[test]
fn an_added_core_joins_those_that_stand() {
    let mut desk = Desk::with_flats();
    let cores = |desk: &Desk| {
        desk.regions("flats").iter().filter(|unit| unit.tags.get("use") == Some("core".into())).count()
    };
    assert_eq!(cores(&desk), 2);
    desk.point_at([10.0, 3.0, 13.0]);
    desk.click("Add core");
    assert_eq!(cores(&desk), 4);
}

#[test]
fn programmes_follow_a_type_that_is_renamed_added_or_removed() {
    let mut desk = Desk::with_flats();
    desk.click("Add rooms");
    desk.point_at([3.0, 3.0, 3.0]);
    desk.click("Edit the mix");
    desk.fill("Name of type 1", "Small");
    desk.click("Add a type of flat");
    desk.click("Remove type 3");
    let text = desk.text();
    assert!(
        text.contains("'Small'") && text.contains("'4B'") && !text.contains("1B") && !text.contains("3B")
    );
    assert!(desk.regions("rooms").iter().all(|room| room.tags.get("room") != Some("flat".into())));
}

#[test]
fn a_flat_whose_rooms_do_not_fit_keeps_its_walls() {
    let mut desk = Desk::with_flats();
    desk.pick(&["Add rooms", "Add walls"]);
    desk.select("rooms");
    desk.fill("Area of room 1 of 1B", "70");
    let is_whole = |space: &Item| space.tags.get("room") == Some("flat".into());
    assert!(desk.shown(Class::Space).iter().any(is_whole) && !desk.problems().is_empty());
}

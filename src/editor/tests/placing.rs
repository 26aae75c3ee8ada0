//! Adding the parts of a building with the tools and the inspector.

use super::*;
use crate::shape::Class;

#[test]
fn the_rail_places_and_paints() {
    let mut desk = Desk::set_up(Setup::SMALL, None);
    desk.pick(&["Empty graph", "Place a door"]);
    assert!(desk.refusal().contains("needs a building"));

    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    let windows = desk.elements(Class::Window).len();
    desk.click("Place a window");
    desk.point_at([6.2, 5.7, 8.0]);
    assert!(desk.paints("Window, first floor, south") && desk.elements(Class::Window).len() == windows);
    desk.press(Key::Escape);
    desk.pick_a_window();
    desk.press(Key::Delete);
    desk.click("Place a window");
    desk.pick_a_window();
    assert_eq!(desk.elements(Class::Window).len(), windows);

    desk.pick(&["Paint surfaces", "limestone"]);
    for height in [2.7, 5.7] {
        desk.point_at([6.2, height, 8.0]);
    }
    let walls = desk.shown(Class::Wall);
    assert_eq!(walls.iter().filter(|wall| wall.materials.look(0).colour.to_string() == "#d9ccb0").count(), 2);
}

#[test]
fn a_new_door_leaves_the_entrance_where_it_is() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    let entrance = desk.doors()[0];
    desk.click("Place a door");
    desk.point_at([10.3, 2.7, 8.0]);
    assert!(desk.doors().len() == 2 && desk.doors().contains(&entrance));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.doors(), [entrance]);
}

#[test]
fn a_part_that_does_not_fit_the_selection_asks_for_its_place() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    desk.pick_a_window();
    assert!(!desk.shows("Add facade"));
    desk.click("Add chimney");
    desk.point_at([6.2, 2.7, 8.0]);
    assert!(desk.refusal().contains("not a roof"));
    desk.point_at([6.0, 11.0, 6.0]);
    assert!(desk.text().contains(r#"group: "chimney""#) && !desk.workspace().viewport.has_tool());
    desk.click("Add gable");
    desk.point_at([6.2, 2.7, 8.0]);
    assert!(desk.text().contains("gables:") && desk.problems().is_empty());
}

#[test]
fn a_part_that_has_no_room_says_so() {
    let mut desk = Desk::set_up(Setup::SMALL, None);
    desk.click("Start a house");
    desk.fill("Roof pitch", "20");
    desk.point_at([5.0, 6.8, 5.0]);
    desk.click("Add dormer");
    assert!(desk.refusal().contains("no room for the dormer"));
}

#[test]
fn the_starter_house_takes_dormers_and_an_extension_that_is_drawn_for_it() {
    let mut desk = Desk::set_up(Setup::SMALL, None);
    desk.click("Start a house");
    desk.point_at([5.0, 7.5, 5.0]);
    desk.click("Add dormer");
    assert!(!desk.workspace().session.items_on(&Wire::first_of("dormer")).is_empty());
    desk.click("Add extension");
    for [x, z] in [[10.0, 1.0], [13.0, 1.0], [13.0, 5.0], [10.0, 5.0]] {
        desk.point_at([x, 0.0, z]);
    }
    desk.settle();
    assert!(desk.text().contains(r#""lean-to""#) && desk.problems().is_empty());
}

#[test]
fn a_stair_goes_with_a_wall_that_a_slider_moves() {
    let mut desk = Desk::set_up(Setup::SMALL, None);
    desk.pick(&["Start a house", "Place a stair"]);
    desk.point_at([8.5, 0.0, 3.5]);
    let east = |desk: &Desk| desk.shown(Class::Stair)[0].rough_bounds().max.x;
    assert!((east(&desk) - 9.7).abs() < 0.01);
    desk.fill("Length", "8");
    assert!((east(&desk) - 7.7).abs() < 0.01 && desk.problems().is_empty());
}

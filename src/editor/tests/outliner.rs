//! The tree of buildings, storeys and elements.

use super::*;
use crate::shape::Class;

impl Desk {
    /// How many items of a class the view draws.
    fn drawn(&self, class: Class) -> usize {
        let chunks = &self.workspace().session.evaluated.scene.chunks;
        chunks.iter().flat_map(|chunk| chunk.items.iter()).filter(|item| item.class() == Some(class)).count()
    }
}

#[test]
fn a_hidden_storey_stays_hidden_through_edits_and_is_exported_all_the_same() {
    let mut desk = Desk::new(Some(BLOCK));
    let (text, volume) = (desk.text(), desk.volume());
    desk.pick(&["Hide Roof", "Hide Second floor"]);
    assert_eq!([Class::Roof, Class::Wall].map(|class| desk.drawn(class)), [0, 2]);
    assert_eq!((desk.text(), desk.volume()), (text, volume));
    desk.fill("Long", "18");
    assert_eq!([Class::Roof, Class::Wall].map(|class| desk.drawn(class)), [0, 2]);

    desk.pick(&["Export…", "IFC", "Export it"]);
    assert_eq!(read(&desk.path("model.ifc")).matches("=IFCWALL(").count(), 3 * 4);
    desk.click("Show all that is hidden");
    assert_eq!([Class::Roof, Class::Wall].map(|class| desk.drawn(class)), [1, 3]);
}

#[test]
fn an_element_is_picked_from_its_line_and_hidden_alone() {
    let mut desk = Desk::new(Some(BLOCK));
    let parts = desk.drawn(Class::Window);
    desk.pick(&["First floor in the outliner", "Windows in the outliner", "South, bay 1 in the outliner"]);
    assert!(desk.paints("Window, first floor, south") && desk.picked() == 2);
    desk.click("Hide South, bay 1");
    assert_eq!(desk.drawn(Class::Window), parts - 2);
    desk.pick(&["Show South, bay 1", "Hide Windows"]);
    assert_eq!(desk.drawn(Class::Window), parts - 2 * 12);
}

#[test]
fn each_house_of_a_street_has_a_branch_and_plain_shapes_have_only_their_outputs() {
    let row = r#""plots": (kind: "repeat", shapes: (from: "plan"), count: 3, step: (20, 0, 0)), "storeys": (kind: "storeys", shapes: (from: "plots")"#;
    let mut desk =
        Desk::new(Some(&BLOCK.replace(r#""storeys": (kind: "storeys", shapes: (from: "plan")"#, row)));
    desk.click("Hide Building 2");
    assert_eq!([Class::Roof, Class::Wall].map(|class| desk.drawn(class)), [2, 6]);

    let mut desk = Desk::new(Some(TWO_BOXES));
    assert!(!desk.shows("Building"));
    desk.click("Hide output model");
    assert!(desk.workspace().session.evaluated.scene.chunks.is_empty());
}

#[test]
fn what_is_being_typed_goes_to_the_old_selection_when_a_line_is_clicked() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.pick(&[
        "First floor in the outliner",
        "Windows in the outliner",
        "South, bay 1 in the outliner",
        "Window width",
    ]);
    desk.harness.event(Event::Text("2".to_owned()));
    desk.click("South, bay 2 in the outliner");
    assert_eq!(
        desk.exceptions("facade"),
        [r#"(where: "storey == 1 && side_name == 'south' && bay == 0", window_width: 2)"#]
    );
}

#[test]
fn a_hidden_output_stays_hidden_under_a_new_name() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.pick(&["Hide output model", "Settings of output model"]);
    desk.fill("Name of the output", "wall");
    assert!(desk.shows("Show output wall") && desk.workspace().session.hidden().len() == 1);
}

#[test]
fn what_is_picked_in_the_view_is_brought_into_sight_in_the_list() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    desk.pick_a_window();
    assert!(desk.paints("South, bay 3"));
    desk.point_at([6.0, 11.0, 6.0]);
    assert!(!desk.shows("Windows in the outliner"));
}

#[test]
fn every_storey_can_be_chosen_while_a_ridge_is_picked() {
    let mut desk = Desk::set_up(Setup::SMALL, None);
    desk.pick(&["Start a house", "Roof in the outliner", "Ridge tiles in the outliner"]);
    for number in 1..=5 {
        desk.click(&format!("Ridge tiles {number} in the outliner"));
        assert!(desk.workspace().session.picked().is_some());
        assert_eq!(crate::editor::building::floors::to_choose_from(&desk.workspace().session).len(), 2);
    }
}

//! Using the window by keys, and hearing it from a screen reader.

use super::*;
use eframe::egui::accesskit::Action;
use std::collections::BTreeSet;

impl Desk {
    pub fn focused(&self) -> Option<String> {
        let mut nodes = self.harness.root().children_recursive();
        Some(
            nodes
                .find(|node| node.accesskit_node().is_focused())?
                .accesskit_node()
                .label()
                .unwrap_or_default(),
        )
    }

    /// Gives the name of the control that Tab leads to.
    fn tab(&mut self) -> String {
        self.harness.key_press(Key::Tab);
        self.harness.run_steps(4);
        let named = (0..100).find_map(|_| {
            self.harness.step();
            self.focused().filter(|name| !name.is_empty())
        });
        named.expect("the focus rests on something that has no name")
    }

    fn tab_to(&mut self, label: &str) {
        let is_there = self.focused().as_deref() == Some(label) || (0..200).any(|_| self.tab() == label);
        assert!(is_there, "Tab does not lead to “{label}”");
    }
}

#[test]
fn every_control_in_every_state_has_a_name_in_words() {
    let mut faults = BTreeSet::new();
    tour::tour(&Setup::SMALL, true, &mut |desk, state| {
        // What has no role is an edge, a background or a port, which Tab passes over.
        let nodes = desk
            .harness
            .root()
            .children_recursive()
            .filter(|node| node.accesskit_node().role() != Role::Unknown);
        for node in nodes.filter(|node| node.accesskit_node().data().supports_action(Action::Focus)) {
            let name = node.accesskit_node().label().unwrap_or_default();
            let is_icon = |letter: char| ('\u{e000}'..='\u{f8ff}').contains(&letter);
            if name.is_empty() || name.contains(is_icon) {
                faults.insert(format!(
                    "{:?} at {:?} in {}",
                    node.accesskit_node().role(),
                    node.rect(),
                    state
                ));
            }
        }
    });
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn tab_leads_to_every_control_round_the_model() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    desk.pick_a_window();
    desk.press(Key::G);
    let is_in_use = |node: &Node| !node.accesskit_node().is_disabled();
    let is_control = |node: &Node| node.accesskit_node().data().supports_action(Action::Click);
    let controls = desk.harness.root().children_recursive().filter(is_control).filter(is_in_use);
    let mut missed: BTreeSet<String> = controls.filter_map(|node| node.accesskit_node().label()).collect();
    // What these do by pointer, the inspector's fields and the arrow keys do.
    missed.retain(|name| {
        !name.starts_with("Drag the")
            && !["View of the model", "Canvas of the graph"].contains(&name.as_str())
    });
    assert!(missed.len() > 60);
    desk.press(Key::F10);
    assert_eq!(desk.focused().unwrap(), "File menu");
    // The outliner has more lines than are in sight.
    for _ in 0..2 * missed.len() {
        missed.remove(&desk.tab());
    }
    assert_eq!(missed, BTreeSet::new());
}

#[test]
fn a_house_is_started_and_a_window_picked_and_widened_by_keys_alone() {
    let mut desk = Desk::set_up(Setup::SMALL, None);
    desk.tab_to("Start a house");
    desk.press(Key::Enter);
    desk.press(Key::F7);
    for branch in ["First floor", "Windows", "South, bay 2"] {
        desk.tab_to(&format!("{branch} in the outliner"));
        desk.press(Key::Enter);
    }
    assert!(desk.paints("Window, first floor, south"));
    desk.press(Key::F9);
    desk.tab_to("Window width");
    desk.settle();
    desk.enter("2");
    assert_eq!(desk.exceptions("facade").len(), 1);
    assert!(desk.exceptions("facade")[0].ends_with("window_width: 2)"));
    let yaw = desk.workspace().viewport.camera.yaw;
    desk.press(Key::ArrowRight);
    assert_eq!(desk.workspace().viewport.camera.yaw, yaw + 15.0);
}

#[test]
fn a_wire_is_chosen_from_a_list() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.select("cut");
    desk.pick(&["Wires", "Wire 1 of Cutters", "Not wired"]);
    assert_eq!(desk.volume(), 12.0);
    desk.pick(&["Wire 1 of Cutters", "Hole"]);
    assert_eq!(desk.text(), TWO_BOXES);
}

#[test]
fn keys_stay_within_an_open_menu() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.press(Key::F10);
    desk.tab_to("Help menu");
    desk.press(Key::Enter);
    assert_eq!(desk.focused().unwrap(), "Welcome");
    desk.press(Key::ArrowDown);
    assert_eq!(desk.focused().unwrap(), "Tutorial");
    let round: BTreeSet<String> = (0..8).map(|_| desk.tab()).collect();
    assert!(round.len() < 5 && round.contains("Welcome"), "{round:?}");
    desk.press(Key::Escape);

    desk.press(Key::F10);
    desk.press(Key::Enter);
    desk.tab_to("Examples");
    desk.press(Key::Enter);
    assert_eq!(desk.focused().unwrap(), "House");
    desk.press(Key::ArrowDown);
    desk.press(Key::Enter);
    assert_eq!(desk.workspace().session.storage.name(), "gatehouse.ron");
}

#[test]
fn arrows_open_and_close_a_branch_of_the_outliner() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.press(Key::F7);
    desk.tab_to("First floor in the outliner");
    desk.press(Key::ArrowRight);
    assert!(desk.shows("Windows in the outliner"));
    desk.press(Key::ArrowLeft);
    assert!(!desk.shows("Windows in the outliner"));
}

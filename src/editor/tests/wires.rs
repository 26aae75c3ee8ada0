//! Where nodes stand, and what wires tell.

use super::*;

fn places(desk: &Desk) -> Vec<(String, Pos2)> {
    desk.workspace().canvas.cards.iter().map(|card| (card.name.to_string(), card.at)).collect()
}

#[test]
fn nodes_stay_where_they_are_after_an_addition_and_after_saving_and_opening() {
    let mut desk = Desk::new(Some(BLOCK));
    let mut before = places(&desk);
    for step in ["Add balcony", "Add gable"] {
        desk.point_at([10.3, 5.7, 8.0]);
        desk.click(step);
        assert_eq!(places(&desk)[..before.len()], before);
        desk.assert_that_no_wire_passes_behind_a_card();
        before = places(&desk);
    }
    desk.key(Modifiers::COMMAND, Key::S);
    assert!(!desk.workspace().session.is_dirty);
    assert_eq!(places(&Desk::new(Some(&read(&desk.path("model.ron"))))), before);
}

#[test]
fn a_wire_or_a_port_says_what_it_carries_and_a_click_previews_that() {
    let mut desk = Desk::new(Some(BLOCK));
    let port = desk.on_card("storeys", |card| card.outlet(0));
    let canvas = &desk.workspace().canvas;
    let course = canvas::course(&canvas.cards, &canvas.cards[2], 0).unwrap();
    for place in [port, canvas.view.to_screen(course[course.len() / 2])] {
        desk.harness.hover_at(place);
        desk.harness.run_steps(30);
        assert!(
            ["3 regions", "storey_count", "0 to 2", "0 to 6"].iter().all(|line| desk.shows(line)),
            "{:?}",
            desk.painted()
        );
        desk.click_at(place);
        assert_eq!(desk.workspace().session.preview(), Some(&Wire::first_of("storeys")));
        desk.press(Key::Escape);
    }
}

#[test]
fn subtract_takes_both_selected_nodes_and_for_fields_it_is_their_own() {
    for (kind, subtract) in [("box", "subtract"), ("formula", "field_subtract")] {
        let size = if kind == "box" { ", x: 3" } else { "" };
        let text = format!(
            r#"(format: 2, nodes: {{"a": (kind: "{kind}"{size}), "b": (kind: "{kind}")}}, outputs: {{"a": (from: "a"), "b": (from: "b")}})"#
        );
        let mut desk = Desk::new(Some(&text));
        desk.key(Modifiers::COMMAND, Key::A);
        desk.add("subtract", vec2(60.0, 40.0));
        let node = desk.workspace().session.graph().node(subtract).unwrap();
        assert_eq!(node.wires(), ["a", "b"].map(Wire::first_of));
        assert!(kind != "box" || desk.volume() == 2.0);
    }
}

#[test]
fn from_far_off_frames_and_nodes_are_still_named() {
    let mut desk = Desk::set_up(Setup::SMALL, Some(&read(Path::new("graphs/house.ron"))));
    desk.pick(&["Graph", "Fill the window with the graph"]);
    desk.harness.hover_at(desk.workspace().canvas.view.rect.center());
    desk.press(Key::A);
    assert!(desk.workspace().canvas.view.zoom < 0.42);
    let size_of = |wanted: &str| {
        desk.harness.output().shapes.iter().find_map(|clipped| match &clipped.shape {
            Shape::Text(text) if text.galley.text() == wanted && !text.galley.elided => {
                Some(text.galley.job.sections[0].format.font_id.size)
            }
            _ => None,
        })
    };
    assert!(size_of("The roof, with a chimney") >= Some(11.0) && size_of("Garage") >= Some(11.0));
}

//! What a user does about mistakes and second thoughts.

use super::*;

#[test]
fn a_check_is_red_when_the_model_on_show_breaks_it() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.pin("model");
    desk.rewrite_check("max_x < 3");
    assert!(desk.shows("Check 1 passes") && desk.shows("“Model” reaches an X of less than 3 m."));
    desk.fill("wide", "8");
    assert!(desk.shows("Check 1 fails") && desk.shows("It reaches an X of 4 m."));
    desk.rewrite_check("height < 12");
    assert!(desk.shows("did you mean “max_y - min_y”?"));
}

const ROW: &str = r#"(format: 2, outputs: {"model": (from: "call")},
    nodes: {"row": (kind: "repeat", count: 6), "call": (kind: "group", group: "g", for_each: "on", on: (from: "row"), tall: 2)},
    groups: {"g": (parameters: {"tall": (value: 1)}, outputs: {"post": (from: "post")},
        nodes: {"on": (kind: "input", name: "on"), "post": (kind: "box", y: "tall")})})"#;

#[test]
fn a_misspelt_name_keeps_the_model_and_is_told_once() {
    let mut desk = Desk::new(Some(ROW));
    desk.select("call");
    desk.fill("tall", "storys");
    assert_eq!(desk.volume(), 12.0);
    assert!(desk.workspace().session.evaluated.is_stale);
    assert_eq!(desk.harness.query_all_by_label_contains("storys”").count(), 1);
    assert!(desk.shows("(6 items)"));
}

#[test]
fn removing_a_parameter_that_is_in_use_asks_first() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.pick(&["Settings of wide", "Remove the parameter"]);
    assert!(desk.shows("It is used by wall.") && desk.text().contains("min: 2"));
    desk.click("Remove it all the same");
    assert!(!desk.text().contains("min: 2"));
}

#[test]
fn a_renamed_parameter_keeps_its_uses() {
    let checked = r#"checks: [(output: "model", that: "max_x == wide / 2", over: {"wide": [2]})], outputs"#;
    let text = TWO_BOXES.replace("y: 3", r#"y: "wide - tag('wide', 1)""#).replace("outputs", checked);
    let mut desk = Desk::new(Some(&text));
    desk.click("Settings of wide");
    desk.fill("parameter name", "span");
    assert_eq!(desk.input("wall", "y"), r#""span - tag('wide', 1)""#);
    assert!(desk.text().contains(r#"that: "max_x == span / 2", over: {"span": [2]}"#));
    assert!(desk.volume() == 11.0 && desk.paints("1 passes"));
}

#[test]
fn the_calls_of_a_group_follow_its_renamed_parameter() {
    let mut desk = Desk::new(Some(ROW));
    desk.select("call");
    desk.press(Key::I);
    desk.click("Settings of tall");
    desk.fill("parameter name", "on");
    assert!(desk.refusal().contains("taken"));
    desk.fill("parameter name", "rise");
    assert!(desk.text().contains("rise: 2") && !desk.text().contains("tall"));
    assert_eq!(desk.volume(), 12.0);
}

#[test]
fn an_exposed_input_takes_the_name_that_is_typed() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.select("wall");
    desk.click("More for y");
    desk.fill("Name of the parameter", "eaves");
    assert_eq!(desk.input("wall", "y"), r#""eaves""#);
}

#[test]
fn opening_a_plan_imports_it_and_the_dialog_lists_its_folder() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    std::fs::copy("tests/fixtures/format-1/plot.geojson", desk.path("plot.geojson")).unwrap();
    desk.key(Modifiers::COMMAND, Key::O);
    desk.enter(&desk.path("plot.geojson").display().to_string());
    desk.click("Import the plan");
    assert_eq!(desk.input("import_outlines", "path"), r#""plot.geojson""#);
    desk.key(Modifiers::COMMAND, Key::Z);

    desk.pick(&["File menu", "Import…"]);
    assert!(desk.shows(&desk.folder.path().display().to_string()));
    desk.pick(&["plot.geojson", "Import it", "Import the plan"]);
    assert_eq!(desk.input("import_outlines", "path"), r#""plot.geojson""#);
}

#[test]
fn the_file_menu_opens_examples_and_recent_files_in_a_fresh_view() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.press(Key::C);
    desk.pick(&["File menu", "Examples", "stair"]);
    assert_eq!(desk.workspace().session.storage.name(), "stair.ron");
    assert!(desk.workspace().viewport.look.section.is_none());
    desk.pick(&["File menu", "Recent", "model.ron"]);
    assert_eq!(desk.volume(), 11.0);
    desk.press(Key::Num2);
    desk.key(Modifiers::COMMAND, Key::N);
    assert!(desk.workspace().viewport.camera == crate::render::Camera::default());
}

#[test]
fn a_wire_whose_node_is_deleted_in_mid_drag_is_dropped() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.select("size");
    let from = desk.on_card("size", |card| card.outlet(0));
    let to = desk.inlet("hole", "x");
    for event in [Event::PointerMoved(from), left_button(from, true), Event::PointerMoved(to)] {
        desk.harness.event(event);
    }
    desk.press(Key::Delete);
    desk.harness.event(left_button(to, false));
    desk.settle();
    assert!(!desk.text().contains("size"), "{}", desk.text());
}

#[test]
fn a_field_as_an_output_is_shown_and_can_be_made_a_solid() {
    let text = r#"(format: 2, nodes: {"ball": (kind: "formula", value: "hypot(x, y, z) - 4")}, outputs: {"ball": (from: "ball")})"#;
    let mut desk = Desk::new(Some(text));
    let is_a_ball = |desk: &Desk| (desk.volume() / (256.0 / 3.0 * std::f64::consts::PI) - 1.0).abs() < 0.05;
    assert!(is_a_ball(&desk), "{}", desk.volume());
    assert!(desk.paints("Preview only"));
    desk.pick(&["Settings of output ball", "Make it a solid"]);
    assert!(is_a_ball(&desk) && desk.workspace().session.evaluated.report.shapes().len() == 1);
}

#[test]
fn keys_typed_during_one_slow_frame_all_count() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    let key = |key| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    let letter =
        |letter: char| [key(Key::from_name(&letter.to_string()).unwrap()), Event::Text(letter.into())];
    let events = [key(Key::Tab)].into_iter().chain("cone".chars().flat_map(letter)).chain([key(Key::Enter)]);
    desk.harness.input_mut().events.extend(events);
    desk.settle();
    assert_eq!(desk.workspace().session.selection, ["cone"]);
}

#[test]
fn a_refusal_goes_with_the_next_click() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.point_at([10.3, 3.4, 8.0]);
    desk.press(Key::Delete);
    assert!(desk.paints("That is a part of"));
    desk.point_at([1.0, 3.4, 8.0]);
    assert!(!desk.paints("That is a part of"));
}

#[test]
fn what_a_good_import_has_left_out_is_a_note_and_no_problem() {
    let text = r#"(format: 2, nodes: {"plan": (kind: "import_outlines", path: "plan.svg")}, outputs: {"plan": (from: "plan")})"#;
    let folder = tempfile::tempdir().unwrap();
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9cm" height="9cm"><rect width="9" height="9"/><text>Hall</text></svg>"#;
    std::fs::write(folder.path().join("plan.svg"), svg).unwrap();
    let file = folder.path().join("model.ron");
    std::fs::write(&file, text).unwrap();
    let mut desk = Desk::at(folder, Some(file));
    desk.select("plan");
    assert!(desk.shows("left out 1 text") && !desk.paints("Problems"));
}

//! The schedule and the drawings.

use super::*;

/// A wall of 10 by 6, with a window in each side.
const HUT: &str = r#"(
    format: 2,
    nodes: {
        "plan": (kind: "rectangle", width: 10, height: 6),
        "sides": (kind: "sides", shapes: (from: "plan")),
        "windows": (kind: "group", file: "corbel:library", group: "window", on: (from: "sides")),
        "shell": (kind: "wall", shapes: (from: "plan")),
        "pierced": (kind: "subtract", shapes: (from: "shell"), cutters: (from: "windows", output: "cutter")),
    },
    outputs: {"walls": (from: "pierced"), "windows": (from: "windows")},
)"#;

#[test]
fn the_schedule_counts_elements_first_and_a_row_highlights_its_own() {
    let mut desk = Desk::new(Some(HUT));
    desk.key(Modifiers::COMMAND, Key::T);
    desk.wait_for(|desk| desk.paints("85.20"));
    assert!(desk.paints("Width (m)") && desk.paints("1.200"));
    let highlighted = |desk: &Desk| desk.workspace().viewport.highlighted.iter().count();
    let row = "wall, 4, 30.80, 85.20, 25.56";
    desk.click(row);
    assert_eq!(highlighted(&desk), 4);
    desk.wait_for(|desk| desk.layers().contains(&crate::render::SceneLayer::Ghost));
    desk.click(row);
    assert_eq!(highlighted(&desk), 0);

    desk.click("Save as CSV…");
    desk.enter(&desk.path("a.csv").display().to_string());
    assert!(read(&desk.path("a.csv")).contains("window,W1215,1.2,1.5,4,4.8,7.2,"));
    desk.click("Items");
    desk.wait_for(|desk| desk.paints("Surface (m²)"));
    desk.click("How it is measured");
    assert!(desk.paints("Items, not elements"));
}

#[test]
fn drawings_are_shown_before_they_are_written_and_a_misfit_offers_a_scale() {
    let mut desk = Desk::new(Some(HUT));
    desk.key(Modifiers::COMMAND, Key::P);
    desk.wait_for(|desk| desk.shows("South elevation") && desk.paints("10000"));
    desk.pick(&["Paper", "A3", "Scale", "1:20"]);
    desk.wait_for(|desk| desk.paints("does not fit A3 at 1:20") && desk.shows("Draw it on A"));
    desk.click("Draw it at 1:50");
    desk.wait_for(|desk| desk.shows("South elevation"));

    desk.click("Save the set as PDF…");
    desk.enter(&desk.path("set.pdf").display().to_string());
    assert!(std::fs::read(desk.path("set.pdf")).unwrap().starts_with(b"%PDF"));
    desk.pick(&["South elevation", "Save this sheet…"]);
    desk.enter(&desk.path("south.svg").display().to_string());
    assert!(read(&desk.path("south.svg")).contains(">South elevation<"));
}

/// Three posts, of which the first has no height and fails, and a path, which no mesh file holds.
const FAULTY_ROW: &str = r#"(
    format: 2,
    parameters: {"least": (value: 0)},
    nodes: {
        "row": (kind: "repeat", count: 3, step: (3, 0, 0)),
        "posts": (kind: "box", on: (from: "row"), y: "least + i"),
        "line": (kind: "polyline"),
        "spare": (kind: "box", x: "nonsense"),
    },
    outputs: {"posts": (from: "posts"), "line": (from: "line")},
)"#;

#[test]
fn failed_items_are_left_out_of_an_export_only_on_request_and_its_warnings_are_shown() {
    let mut desk = Desk::new(Some(FAULTY_ROW));
    let path = desk.path("row.obj");
    let objects = || read(&path).lines().filter(|line| line.starts_with("o ")).count();
    desk.key(Modifiers::COMMAND, Key::E);
    desk.enter(&path.display().to_string());
    assert!(desk.shows("some items fail"));
    desk.click("Cancel");
    assert!(!path.exists());

    desk.press(Key::F6);
    desk.click("Export without them");
    assert_eq!(objects(), 2);
    assert!(desk.shows("left out 1 item with no faces"));

    // A node that no output needs is evaluated while it is selected, and its error stops no export.
    desk.fill("least", "1");
    desk.select("spare");
    desk.press(Key::F6);
    assert_eq!(objects(), 3);
}

//! Pointing with groups that the editor has never heard of.

use super::*;
use crate::shape::Class;

/// A round window, whose parameters have names of their own.
const PORTHOLE: &str = r#"(
    for_each: "panel",
    takes: {"panels": "panel"},
    gives: {"wall cutters": "hole"},
    steps: [(name: "porthole", after: "panels")],
    parameters: {
        "across": (value: 0.8, min: 0.2, max: 3, handle: "width"),
        "aside": (value: 0, handle: "along"),
    },
    nodes: {
        "panel": (kind: "input", name: "panel"),
        "disc": (kind: "circle", plane: "wall", radius: "across / 2", segments: 4, at: ("aside", 1.5, 0)),
        "pane": (kind: "extrude", profile: (from: "disc"), height: -0.02),
        "window": (kind: "element", shapes: (from: "pane"), class: "window"),
        "hole": (kind: "extrude", profile: (from: "disc"), height: -0.3),
    },
    outputs: {"window": (from: "window"), "hole": (from: "hole")},
)"#;

fn wall_volume(desk: &Desk) -> f64 {
    (desk.shown(Class::Wall).iter().map(|wall| wall.volume()).sum::<f64>() * 1e6).round() / 1e6
}

#[test]
fn a_window_from_another_library_is_placed_moved_and_removed_by_pointing() {
    let mut desk = Desk::new(Some(BLOCK));
    let library = format!(r#"(format: 2, nodes: {{}}, outputs: {{}}, groups: {{"bullseye": {PORTHOLE}}})"#);
    std::fs::write(desk.path("studio.ron"), library).unwrap();
    let before = (wall_volume(&desk), desk.elements(Class::Window));
    desk.pick(&["File menu", "Use a library…"]);
    desk.enter(&desk.path("studio.ron").display().to_string());

    desk.point_at([10.3, 3.4, 8.0]);
    desk.pick(&["Whole column", "Add porthole (studio)"]);
    assert_eq!(desk.input("porthole", "file"), r#""studio.ron""#);
    assert!((wall_volume(&desk) - before.0 - 3.0 * 0.3 * (1.2 * 1.4 - 0.32)).abs() < 1e-5);

    desk.point_at([10.275, 7.5, 8.0]);
    desk.drag_in_view([10.275, 7.5, 8.0], [9.775, 7.5, 8.0]);
    desk.drag_handle("Drag the left side", [9.4, 7.5, 8.0], [9.0, 7.5, 8.0]);
    assert_eq!(desk.window_at([9.575, 7.5, 7.99]), Some([1.2, 1.2, 0.02]));
    assert_eq!(
        desk.exceptions("porthole"),
        [
            r#"(where: "storey == storey_count - 1 && side_name == 'south' && bay == bay_count - 1", aside: -0.7, across: 1.2)"#
        ]
    );

    desk.press(Key::Delete);
    assert_eq!(
        (desk.window_at([9.575, 7.5, 7.99]), desk.window_at([10.275, 4.5, 7.99])),
        (None, Some([0.8, 0.8, 0.02]))
    );
    desk.point_at([10.275, 4.5, 8.0]);
    desk.click("All of them");
    desk.press(Key::Delete);
    assert_eq!((wall_volume(&desk), desk.elements(Class::Window)), before);
    assert_eq!(desk.workspace().session.graph().nodes().count(), 4);
}

#[test]
fn a_users_own_group_called_door_is_no_stock_one() {
    let own = PORTHOLE.replace("porthole", "door");
    let mut desk =
        Desk::new(Some(&BLOCK.replace("outputs: {", &format!(r#"groups: {{"door": {own}}}, outputs: {{"#))));
    let doors = desk.elements(Class::Door);
    desk.point_at([10.3, 0.4, 8.0]);
    desk.click("Add door (this graph)");
    assert_eq!((desk.input("door", "file").as_str(), desk.elements(Class::Door)), ("", doors));
    assert_eq!(desk.window_at([10.275, 1.5, 7.99]), Some([0.8, 0.8, 0.02]));
}

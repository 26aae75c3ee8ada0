//! Drawing and touching the model.

use super::*;
use crate::render::SceneLayer;

#[test]
fn a_house_is_built_from_nothing_and_follows_its_plan() {
    let mut desk = Desk::new(None);
    desk.press(Key::D);
    desk.click_at(desk.in_view([0.03, 0.0, -0.02]));
    desk.harness.hover_at(desk.in_view([5.0, 0.0, 0.1]));
    desk.enter("1020cm");
    // The third point is square to the first side, and the fourth in line with the first point too.
    for point in [[10.25, 0.0, 7.01], [0.05, 0.0, 7.05], [0.1, 0.0, 0.1]] {
        desk.click_at(desk.in_view(point));
    }
    assert_eq!(desk.input("plan", "points"), "[(0, 0), (10.2, 0), (10.2, 7), (0, 7)]");

    let after = |desk: &mut Desk, node: &str, search: &str| {
        desk.press(Key::A);
        desk.harness.hover_at(desk.workspace().canvas.view.rect.center());
        desk.key(Modifiers::COMMAND, Key::F);
        desk.enter(node);
        desk.press(Key::Tab);
        desk.enter(search);
    };
    for (node, search) in [("plan", "wall"), ("plan", "sides"), ("sides", "split"), ("split", "filter")] {
        after(&mut desk, node, search);
    }

    desk.fill("keep", "part == 'bay'");
    after(&mut desk, "filter", "window");
    after(&mut desk, "plan", "roof");

    let walls = |desk: &Desk| {
        crate::Measures::of(desk.workspace().session.evaluated.report.outputs[0].1.as_ref().unwrap())
    };
    assert_eq!((walls(&desk).genus, desk.workspace().session.file().outputs().count()), (1 + 10, 3));
    assert!((walls(&desk).volume - ((71.4 - 9.6 * 6.4) * 3.0 - 10.0 * 0.54)).abs() < 1e-6);

    desk.key(Modifiers::COMMAND, Key::F);
    desk.enter("plan");
    desk.press(Key::Num2);
    desk.drag(desk.place_of("Drag point 2"), desk.in_view([10.2, 0.0, 4.0]));
    assert_eq!(
        (desk.input("plan", "points").as_str(), walls(&desk).genus),
        ("[(0, 0), (10.2, 0), (10.2, 4), (0, 7)]", 1 + 9)
    );
}

#[test]
fn points_are_inserted_and_deleted_and_a_named_one_moves_its_parameter() {
    let text = TWO_BOXES.replace(
        r#"(kind: "number", value: 2)"#,
        r#"(kind: "polygon", points: [(0, 0), ("wide", 0), (4, 3)])"#,
    );
    let mut desk = Desk::new(Some(&text));
    desk.select("size");
    desk.press(Key::Num2);
    desk.harness.hover_at(desk.in_view([0.0; 3]));
    desk.press(Key::F);
    desk.drag(desk.place_of("Insert after point 2"), desk.in_view([1.0, 0.0, 2.0]));
    desk.drag(desk.place_of("Drag point 1"), desk.in_view([3.0, 0.0, 0.0]));
    assert_eq!(
        (desk.input("size", "points").as_str(), desk.volume()),
        (r#"[(0, 0), ("wide", 0), (4, 3), (1, 2)]"#, 8.0)
    );
    desk.drag_with(PointerButton::Secondary, desk.place_of("Drag point 0"), desk.place_of("Drag point 0"));
    assert_eq!(desk.input("size", "points"), r#"[("wide", 0), (4, 3), (1, 2)]"#);
}

#[test]
fn a_lathe_profile_is_drawn_upright() {
    let mut desk = Desk::new(None);
    desk.click("Tools menu");
    desk.click("Draw a profile to lathe");
    [[1.0, 0.0, 0.0], [1.0, 2.0, 0.0]].into_iter().for_each(|point| desk.click_at(desk.in_view(point)));
    desk.press(Key::Enter);
    desk.press(Key::Tab);
    desk.enter("revolve");
    desk.fill("segments", "4");
    assert_eq!(desk.volume(), 4.0);
}

#[test]
fn gizmos_move_turn_and_scale_and_keep_expressions() {
    let nodes = r#""size": (kind: "transform", shapes: (from: "cut"), translate: ("wide - 4", 0, 0))"#;
    let mut desk = Desk::new(Some(&TWO_BOXES.replace(r#""size": (kind: "number", value: 2)"#, nodes)));
    desk.press(Key::Num3);
    desk.select("size");
    let origin = desk.in_view([0.0; 3]);
    let metre = desk.in_view([1.0, 0.0, 0.0]) - desk.in_view([0.0; 3]);
    desk.drag(desk.place_of("Drag scale y"), origin + (desk.place_of("Drag scale y") - origin) * 2.0);
    let spoke = vec2(0.6, -0.8) * 90.0;
    desk.drag(origin + spoke, origin + spoke.rot90());
    desk.drag(desk.place_of("Drag translate x"), desk.place_of("Drag translate x") + metre);
    assert_eq!(
        ["scale", "rotate", "translate"].map(|input| desk.input("size", input)),
        ["(1, 2, 1)", "(0, 0, 90)", r#"("wide - 3", 0, 0)"#]
    );
    desk.select("hole");
    desk.drag(desk.place_of("Drag at x"), desk.place_of("Drag at x") + metre * 2.0);
    assert_eq!((desk.input("hole", "at").as_str(), desk.volume()), ("(2, 0, 0)", 11.5));
}

#[test]
fn a_click_finds_the_maker_and_selections_are_highlighted_or_ghosted() {
    let mut desk = Desk::new(Some(&read(Path::new("graphs/gatehouse.ron"))));
    for (point, node) in [([14.5, 16.0, 1.0], "spire"), ([-5.0, 9.8, 0.3], "pierced")] {
        desk.click_at(desk.in_view(point));
        assert_eq!(desk.workspace().session.selection, [node]);
    }
    desk.select("pierced");
    assert_eq!(desk.layers(), [SceneLayer::Highlight]);
    desk.key(Modifiers::COMMAND, Key::F);
    desk.enter("openings");
    assert_eq!(desk.layers(), [SceneLayer::Ghost]);
    desk.press(Key::Escape);
    desk.press(Key::C);
    desk.press(Key::H);
    assert_eq!(desk.layers(), [SceneLayer::Cap, SceneLayer::Prop]);
}

#[test]
fn the_tape_snaps_to_corners_and_the_compass_turns_the_view() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.click("North. Click to look from above");
    assert_eq!(desk.workspace().viewport.camera.pitch, 90.0);
    desk.pick(&["Viewpoint", "South elevation"]);
    assert!(desk.workspace().viewport.camera.is_parallel && desk.workspace().viewport.camera.pitch == 0.0);
    desk.press(Key::M);
    desk.click_at(desk.in_view([-2.0, -1.5, 0.5]) + vec2(3.0, 2.0));
    desk.click_at(desk.in_view([2.0, 1.5, 0.5]) + vec2(-2.0, 3.0));
    assert!(desk.shows("5 m   (x 4, y 3, z 0)"));
}

#[test]
fn the_wheel_comes_ever_nearer_to_what_is_pointed_at_and_never_passes_it() {
    let row = r#"(format: 2, outputs: {"row": (from: "boxes")}, nodes: {
        "row": (kind: "repeat", count: 9, step: (0, 0, -5)), "boxes": (kind: "box", on: (from: "row"), x: 3, y: 3, z: 3)})"#;
    let mut desk = Desk::new(Some(row));
    let place = [0.0, 0.0, 1.5];
    desk.harness.event(Event::PointerMoved(desk.in_view(place)));
    let gap = |desk: &Desk| desk.workspace().viewport.camera.eye().distance(place.into());
    let first = gap(&desk);
    for _ in 0..25 {
        let unit = eframe::egui::MouseWheelUnit::Line;
        let phase = eframe::egui::TouchPhase::Move;
        desk.harness.event(Event::MouseWheel { unit, delta: Vec2::Y, phase, modifiers: Modifiers::NONE });
        desk.settle();
    }
    assert!((gap(&desk) * 1.15_f64.powi(25) / first - 1.0).abs() < 0.01, "{} of {first}", gap(&desk));
}

#[test]
fn a_field_is_previewed_as_a_solid() {
    let mut desk = Desk::new(Some(&TWO_BOXES.replace(r#""number", value: 2"#, r#""formula""#)));
    desk.select("size");
    desk.press(Key::P);
    assert!((desk.volume() / (500.0 / 3.0 * std::f64::consts::PI) - 1.0).abs() < 0.01);
}

//! Changing a drawn outline, and what follows it.

use super::*;
use crate::shape::Class;

#[test]
fn a_segment_is_bent_so_that_a_vase_is_round() {
    let mut desk = Desk::new(None);
    desk.pick(&["Tools menu", "Draw a profile to lathe"]);
    [[0.0, 0.0, 0.0], [0.0, 2.0, 0.0]].into_iter().for_each(|point| desk.point_at(point));
    desk.press(Key::Enter);
    desk.press(Key::Num3);
    desk.drag_handle("Bend after point 0", [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]);
    assert_eq!(desk.input("profile", "arcs"), "[(0, -180)]");
    desk.click("Insert after point 0");
    assert_eq!(
        ["points", "arcs"].map(|input| desk.input("profile", input)),
        ["[(0, 0, 0), (1, 1, 0), (0, 2, 0)]", "[(0, -90), (1, -90)]"]
    );
    desk.click("Add lathe");
    assert!((desk.volume() / (4.0 / 3.0 * std::f64::consts::PI) - 1.0).abs() < 0.02, "{}", desk.volume());
}

#[test]
fn a_choice_keeps_its_side_when_that_gets_another_name() {
    let u_shape = "[(0, 0), (14, 0), (14, 8), (8, 8), (8, 4), (5, 4), (5, 8), (0, 8)]";
    let mut desk = Desk::new(Some(&BLOCK.replace(r#"[(0, 0), ("long", 0), ("long", 8), (0, 8)]"#, u_shape)));
    desk.point_at([1.0, 0.4, 8.0]);
    desk.click("Add door");
    let door = desk.doors().into_iter().find(|[x, ..]| *x < 5.0).unwrap();
    assert!(desk.exceptions("facade")[1].contains("'south 2'"));
    desk.click("Edit the plan");
    desk.press(Key::Num2);
    // The other wing becomes the narrower one.
    desk.drag_in_view([14.0, 0.0, 2.0], [11.0, 0.0, 2.0]);
    assert!(desk.input("plan", "points").starts_with("[(0, 0), (11, 0), (11, 8), (8, 8)"));
    assert!(desk.exceptions("facade")[1].contains("'south'") && desk.doors().contains(&door));
}

#[test]
fn inner_walls_and_an_extension_stay_joined_to_a_wall_that_moves() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.press(Key::D);
    [[7.0, 8.0], [7.0, 10.0], [11.0, 10.0], [11.0, 8.0]]
        .into_iter()
        .for_each(|[x, z]| desk.point_at([x, 0.0, z]));
    desk.add("lean-to", vec2(60.0, 40.0));
    desk.add("inner wall", vec2(60.0, 40.0));
    [0.0, 8.0].into_iter().for_each(|z| desk.point_at([4.0, 0.0, z]));
    desk.press(Key::Escape);
    desk.press(Key::Num2);
    desk.point_at([8.0, 1.3, 0.15]);
    desk.click("Edit the plan");
    desk.drag_in_view([2.0, 0.0, 8.0], [2.0, 0.0, 9.0]);
    assert_eq!(desk.input("wall line", "points"), "[(4, 0, 0), (4, 0, 9)]");
    assert_eq!(desk.input("extension plan", "points"), "[(7, 9), (7, 10), (11, 10), (11, 9)]");
    assert_eq!((desk.shown(Class::Space).len(), desk.problems()), (4, Vec::new()));
}

#[test]
fn a_path_that_is_drawn_on_a_storey_offers_a_wall_there() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.click("Second floor");
    desk.key(Modifiers::SHIFT, Key::D);
    [0.0, 8.0].into_iter().for_each(|z| desk.point_at([4.0, 6.0, z]));
    desk.press(Key::Enter);
    desk.click("Add inner wall");
    let inner = desk.workspace().session.items_on(&Wire::named("inner walls", "walls"));
    assert_eq!(
        inner.iter().map(|wall| wall.rough_bounds().centre().to_array()).collect::<Vec<_>>(),
        [[4.0, 7.375, 4.0]]
    );
    assert_eq!(desk.outputs(), ["facade", "roof", "inner walls"]);
    desk.click("All storeys");
    assert_eq!(desk.workspace().viewport.look.section, None);
}

#[test]
fn a_gizmo_stands_on_its_shape_and_turns_it_there() {
    let text = r#"(format: 2, outputs: {"moved": (from: "moved")},
        nodes: {"far": (kind: "box", x: 4, at: (50, 20, 0)), "moved": (kind: "transform", shapes: (from: "far"))})"#;
    let mut desk = Desk::new(Some(text));
    desk.press(Key::Num3);
    desk.select("moved");
    let middle = desk.in_view([50.0, 20.0, 0.0]);
    assert!(desk.place_of("Drag translate x").distance(middle) < 80.0);
    let spoke = vec2(0.6, -0.8) * 90.0;
    desk.drag(middle + spoke, middle + spoke.rot90());
    let bounds = desk.workspace().session.evaluated.scene.bounds;
    assert_eq!([bounds.min, bounds.max].map(elements::millimetres), [[49.5, 18.0, -0.5], [50.5, 22.0, 0.5]]);
}

#[test]
fn an_inner_wall_is_dragged_by_its_face_with_its_door_and_a_new_corner_makes_no_second_door() {
    let mut desk = Desk::new(Some(BLOCK));
    let camera = desk.workspace().viewport.camera;
    desk.click("Draw walls");
    [0.0, 12.0].into_iter().for_each(|x| desk.point_at([x, 0.0, 4.0]));
    desk.press(Key::Escape);
    // In plan, a click just beside a thin wall is meant for it.
    desk.click_at(desk.in_view([3.0, 0.0, 4.05]) + vec2(0.0, 2.0));
    desk.click("Add door");
    desk.click("All storeys");
    assert!(desk.workspace().viewport.camera == camera);
    desk.click("Ground floor");
    desk.point_at([7.5, 1.1, 4.05]);
    desk.drag_in_view([7.5, 1.1, 4.05], [7.5, 1.1, 3.05]);
    let inner_doors = |desk: &Desk| {
        Vec::from_iter(
            desk.elements(Class::Door).into_iter().map(|[middle, _]| middle).filter(|middle| middle[2] < 7.0),
        )
    };
    let [[x, _, z]] = inner_doors(&desk)[..] else { panic!() };
    assert!(x == 3.0 && (2.7..3.2).contains(&z), "{x} {z}");
    desk.drag(desk.place_of("Insert after point 0"), desk.in_view([9.0, 0.0, 0.8]));
    assert_eq!(inner_doors(&desk).len(), 1);
}

#[test]
fn a_wall_that_is_drawn_to_an_inside_corner_ends_there() {
    let mut desk = Desk::with_first_house();
    desk.click("Draw walls");
    [[0.3, 7.0], [6.68, 6.72]].into_iter().for_each(|[x, z]| desk.point_at([x, 0.0, z]));
    assert_eq!(desk.input("wall line", "points"), "[(0, 0, 7), (7, 0, 7)]");
}

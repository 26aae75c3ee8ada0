//! Changing a house by pointing at it.

use super::elements::millimetres;
use super::*;
use crate::editor::building::painting;
use crate::geometry::Bounds;
use crate::shape::{Class, Item, Opens};

#[test]
fn the_first_house_is_made_ones_own_in_no_more_than_thirty_five_actions() {
    let mut desk = Desk::with_first_house();
    desk.actions = 0;
    tutorial::STEPS[4..9].iter().for_each(|(_, step)| step(&mut desk));
    let classes = [Class::Window, Class::Door, Class::Stair, Class::Railing];
    let before = classes.map(|class| desk.elements(class));
    let gable = desk.places(&Wire::first_of("gable"));
    tutorial::STEPS[9].1(&mut desk);
    assert!(desk.actions <= 35, "{}", desk.actions);
    assert_eq!(desk.problems(), [""; 0]);

    assert_eq!(desk.window_at([2.2, 4.6, 12.87]), Some([1.8, 1.4, 0.06]));
    assert_eq!(desk.window_at([5.1, 4.6, 12.87]), None);
    assert_eq!(desk.window_at([5.7, 7.6, 12.87]), Some([1.2, 1.4, 0.06]));

    // Ground floors are stone, and all above is render. Inner walls are neither.
    for wall in desk.shown(Class::Wall).iter().filter(|wall| wall.tags.get("external").is_none()) {
        let Bounds { min, max } = wall.rough_bounds();
        let colour = if min.y < 2.9 { "#9d9483" } else { "#ebe6da" };
        assert_eq!(wall.materials.look(0).colour.to_string(), colour, "{min} {max}");
    }
    assert_eq!(desk.input("facade", "pattern"), r#""render""#);
    assert_eq!(
        desk.exceptions("facade")[5..],
        [r##"(where: "storey == 0", colour: "#9d9483", pattern: "stone")"##]
    );
    assert!(desk.shown(Class::Wall).iter().any(|wall| wall.rough_bounds().min.y > 8.9));

    // The extension has three walls of its own, less their openings, and a roof that rises to the house.
    let session = &desk.workspace().session;
    let walls = &session.items_on(&Wire::named("extension facade", "walls"))[0];
    let openings = 1.1 * 2.2 + 2.0 * 1.2 * 1.2;
    assert!(
        (walls.volume() - ((20.0 - 3.7 * 4.4) * 2.4 - 0.3 * openings)).abs() < 1e-9,
        "{}",
        walls.volume()
    );
    let lean_to = session.items_on(&Wire::named("lean-to", "attic"))[0].rough_bounds();
    assert_eq!(
        millimetres(lean_to.max),
        millimetres(glam::dvec3(18.0, 2.4 + 4.0 * 11f64.to_radians().tan(), 6.0))
    );

    let rooms = desk.shown(Class::Space).into_iter().filter(|room| room.rough_bounds().min.y < 1.0);
    let mut rooms: Vec<_> = rooms
        .map(|room| (room.tags.get("room").unwrap().to_string(), (room.volume() / 2.75 * 1e4).round() / 1e4))
        .collect();
    rooms.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!([&rooms[0], &rooms[2]], [&("Hall".to_owned(), 26.2725), &("Store".to_owned(), 9.3225)]);
    assert_eq!(rooms[1].0, "Living");
    let door = desk.shown(Class::Door).into_iter().find(|part| part.rough_bounds().max.x < 3.0).unwrap();
    assert_eq!(
        (millimetres(door.rough_bounds().centre()), door.swing().unwrap().opens),
        ([2.0, 1.05, 7.0], Opens::Out)
    );
    let pierced = desk
        .shown(Class::Wall)
        .into_iter()
        .find(|wall| wall.tags.get("external").is_some() && wall.rough_bounds().min.x < 1.0)
        .unwrap();
    assert!(
        (pierced.rough_bounds().size().element_product() - pierced.volume() - 0.9 * 2.1 * 0.1).abs() < 1e-9
    );

    let genus =
        |slab: &Item| crate::Measures::of(&crate::node::Flow::Shapes(vec![slab.clone()].into())).genus;
    let first_floor =
        desk.shown(Class::Slab).into_iter().find(|slab| slab.frame.translation.y == 3.0).unwrap();
    let well = &session.items_on(&Wire::named("stair", "cutter"))[0];
    let well_area = well.volume() / well.rough_bounds().size().y;
    let within_walls = crate::geometry::skeleton::offset(
        session.items_on(&Wire::first_of("plan"))[0].geometry.region().unwrap(),
        -0.3,
        &Default::default(),
    );
    assert!(
        (within_walls.unwrap().unwrap().area() - first_floor.volume() / 0.25 - well_area).abs() < 1e-6,
        "{}",
        genus(&first_floor)
    );
    assert!(desk.elements(Class::Railing).iter().any(|[middle, size]| middle[1] == 3.55 && size[1] == 1.1));

    assert_eq!(desk.input("plan", "points"), "[(0, 0), (7, -2), (14, 0), (14, 7), (7, 7), (7, 13), (0, 13)]");
    assert_eq!(desk.places(&Wire::first_of("gable")), gable);
    for (class, before) in classes.into_iter().zip(before) {
        let is_clear_of_it = |[middle, _]: &[[f64; 3]; 2]| middle[2] > 0.5;
        let after: Vec<_> = desk.elements(class).into_iter().filter(is_clear_of_it).collect();
        assert_eq!(after, Vec::from_iter(before.into_iter().filter(is_clear_of_it)), "{class:?}");
    }
}

/// A window of [`BLOCK`]'s south side, by its bay and its storey, clear of its glazing bars.
fn window(bay: u8, storey: u8) -> [f64; 3] {
    [1.5 + 2.85 * f64::from(bay), 1.3 + 3.0 * f64::from(storey), 7.87]
}

#[test]
fn a_window_changes_alone_with_its_column_or_its_storey_or_with_all() {
    let mut desk = Desk::new(Some(BLOCK));
    let count = |desk: &Desk, width: f64| {
        desk.elements(Class::Window).iter().filter(|[_, size]| size[0].max(size[2]) == width).count()
    };
    desk.point_at(window(3, 1));
    assert!(
        desk.paints("Window, first floor, south")
            && desk.shows("1.65 m to the left")
            && desk.shows("1.13 m to the right")
    );
    desk.fill("window_width", "2");
    assert!(count(&desk, 2.0) == 1 && desk.shows("1.25 m to the left"));
    for (widening, width, windows) in [("Whole column", 1.8, 3), ("Whole storey", 1.6, 12)] {
        desk.click(widening);
        desk.fill("window_width", &width.to_string());
        assert_eq!(count(&desk, width), windows);
    }
    assert_eq!(
        desk.exceptions("facade"),
        [
            r#"(where: "side_name == 'south' && bay == bay_count - 1", window_width: 1.8)"#,
            r#"(where: "storey == 1", window_width: 1.6)"#
        ]
    );
    desk.click("Whole storey");
    desk.fill("window_width", "1.2");
    assert_eq!([1.2, 1.6, 1.8].map(|width| count(&desk, width)), [22, 11, 2]);
    desk.click("All of them");
    desk.fill("window_width", "1");
    assert_eq!((count(&desk, 1.0), desk.exceptions("facade").len()), (35, 0));
}

#[test]
fn a_dragged_window_stays_in_its_bay_and_comes_into_line_and_the_camera_stays() {
    let mut desk = Desk::new(Some(BLOCK));
    let camera = desk.workspace().viewport.camera;
    desk.point_at(window(2, 2));
    desk.drag_in_view([7.425, 7.6, 8.0], [12.0, 7.6, 8.0]);
    assert!(desk.window_at([8.15, 7.6, 7.87]).is_some() && desk.workspace().viewport.camera == camera);
    desk.point_at(window(2, 1));
    desk.drag_in_view([7.425, 4.6, 8.0], [8.12, 4.6, 8.0]);
    assert!(desk.window_at([8.15, 4.6, 7.87]).is_some());
    desk.drag_in_view([8.15, 4.6, 8.0], [8.15, 4.2, 8.0]);
    desk.drag_handle("Drag the top", [8.15, 4.9, 8.0], [8.15, 5.5, 8.0]);
    assert_eq!(desk.window_at([8.15, 4.5, 7.87]), Some([1.2, 2.0, 0.06]));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.window_at([8.15, 4.2, 7.87]), Some([1.2, 1.4, 0.06]));
}

#[test]
fn a_right_click_offers_what_can_be_done_there() {
    let mut desk = Desk::new(Some(BLOCK));
    let right_click = |desk: &mut Desk, point| {
        desk.drag_with(PointerButton::Secondary, desk.in_view(point), desk.in_view(point))
    };
    right_click(&mut desk, window(0, 0));
    desk.click("Remove");
    assert_eq!(desk.window_at([1.725, 1.6, 7.87]), None);
    right_click(&mut desk, window(0, 0));
    desk.click("Add window");
    assert!(desk.window_at([1.725, 1.6, 7.87]).is_some() && desk.paints("Window, ground floor"));
}

#[test]
fn a_door_or_a_stair_from_the_palette_waits_for_its_place() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.point_at([10.3, 6.4, 8.0]);
    desk.add("slabs", vec2(60.0, 40.0));
    desk.press(Key::Escape);
    let before = desk.text();
    desk.add("door", vec2(60.0, 40.0));
    assert!(desk.paints("Click the wall") && desk.text() == before);
    desk.point_at([10.3, 0.4, 8.0]);
    assert_eq!(desk.doors(), [[4.575, 0.0, 8.0], [10.275, 0.0, 8.0]]);

    desk.press(Key::Escape);
    let whole: f64 = desk.shown(Class::Slab).iter().map(Item::volume).sum();
    desk.add("spiral_stair", vec2(60.0, 40.0));
    desk.point_at([4.0, 0.0, 2.0]);
    let left: f64 = desk.shown(Class::Slab).iter().map(Item::volume).sum();
    assert!((whole - left - 24.0 * 7.5_f64.to_radians().sin() * 1.13 * 1.13 * 0.25).abs() < 1e-6);
    assert_eq!(desk.places(&Wire::first_of("spiral_stair spot")), [[4.0, 0.0, 2.0]]);

    desk.click("First floor");
    desk.add("stair", vec2(60.0, 40.0));
    desk.point_at([8.0, 3.0, 2.0]);
    let stair = &desk.workspace().session.items_on(&Wire::first_of("stair"))[0].rough_bounds();
    assert_eq!(
        ([stair.min.y, stair.max.y].map(|y| (y * 1e6).round() / 1e6), desk.problems()),
        ([3.0, 6.0], Vec::new())
    );
}

#[test]
fn paint_on_a_bay_goes_on_its_wall_and_says_so() {
    let mut desk = Desk::new(Some(BLOCK));
    let colours = |desk: &Desk| {
        let mut walls = desk.shown(Class::Wall);
        walls.sort_by(|a, b| a.frame.translation.y.total_cmp(&b.frame.translation.y));
        walls.iter().map(|wall| wall.materials.look(0).colour.to_string()).collect::<Vec<_>>()
    };
    desk.point_at([10.3, 3.4, 8.0]);
    desk.add("stone", vec2(60.0, 40.0));
    assert!(desk.paints("Painted the wall all round the first floor in rubble stone"));
    assert_eq!(painting::shared_colour(&desk.workspace().session).unwrap().to_string(), "#9d9483");
    // No facade has this pattern, so it takes a node.
    desk.point_at([10.3, 0.4, 8.0]);
    desk.click("slate");
    assert_eq!(colours(&desk), ["#50565f", "#9d9483", "#c4825f"]);
    desk.point_at([10.3, 6.4, 8.0]);
    desk.add("paint", vec2(60.0, 40.0));
    assert_eq!(colours(&desk), ["#50565f", "#9d9483", "#c8bfa8"]);
}

#[test]
fn a_renamed_room_keeps_its_stair_and_a_removed_wall_takes_its_door_along() {
    let mut desk = Desk::with_first_house();
    tutorial::STEPS[4..9].iter().for_each(|(_, step)| step(&mut desk));
    let stair = desk.elements(Class::Stair);
    desk.point_at([3.5, 0.0, 8.0]);
    desk.press(Key::F2);
    desk.enter("O'Neill's {hall}");
    assert!(desk.paints("O'Neill's {hall}\n26.3 m²"));
    assert_eq!((desk.elements(Class::Stair), desk.problems()), (stair, Vec::new()));
    desk.point_at([4.0, 1.3, 7.0]);
    desk.press(Key::Delete);
    let graph = desk.workspace().session.graph();
    assert!(
        ["wall line", "wall line sides", "door"].iter().all(|node| graph.node(node).is_none())
            && graph.node("wall line2").is_some()
    );
}

#[test]
fn the_windows_and_doors_of_rooms_are_changed_one_by_one() {
    let mut desk = Desk::new(Some(&read(Path::new("graphs/house.ron"))));
    let before = desk.elements(Class::Window);
    let &[middle, _] = before.iter().find(|[middle, _]| middle[2] > 8.0 && middle[1] > 3.0).unwrap();
    desk.point_at([middle[0] + 0.15, middle[1], middle[2]]);
    desk.fill("window_width", "2.5");
    assert_eq!(desk.window_at(middle).unwrap()[0], 2.5);
    assert_eq!(desk.elements(Class::Window).iter().filter(|window| !before.contains(window)).count(), 1);
    desk.press(Key::Delete);
    assert_eq!(desk.elements(Class::Window).len(), before.len() - 1);
}

#[test]
fn a_turned_and_mirrored_house_at_map_coordinates_is_divided_and_extended() {
    let moved = r#""far": (kind: "transform", shapes: (from: "plan"), scale: (-1, 1, 1), rotate: (0, 30, 0), translate: (500000, 40, -4000000)),
        "slabs": (kind: "group", file: "corbel:library", group: "slabs", floors: (from: "storeys")),
        "storeys": (kind: "storeys", shapes: (from: "far")"#;
    let text = BLOCK
        .replace(r#""storeys": (kind: "storeys", shapes: (from: "plan")"#, moved)
        .replace("outputs: {", r#"outputs: {"slabs": (from: "slabs"), "#);
    let mut desk = Desk::new(Some(&text));
    let frame = desk.workspace().session.frame_of("far").unwrap();
    let at = |x: f64, y: f64, z: f64| frame.transform_point3(glam::dvec3(x, y, z)).to_array();
    desk.press(Key::D);
    [[12.0, 1.0], [15.0, 1.0], [15.0, 5.0], [12.0, 5.0]]
        .into_iter()
        .for_each(|[x, z]| desk.point_at(at(x, 0.0, z)));
    desk.click("Add extension");
    let walls = &desk.workspace().session.items_on(&Wire::named("extension facade", "walls"))[0];
    assert!(
        (walls.volume() - ((12.0 - 2.7 * 3.4) * 2.4 - 0.3 * (1.1 * 2.2 + 2.0 * 1.2 * 1.2))).abs() < 1e-3,
        "{}",
        walls.volume()
    );
    desk.pick(&["First floor", "Draw walls"]);
    [0.1, 7.9].into_iter().for_each(|z| desk.point_at(at(4.0, 3.0, z)));
    desk.press(Key::Escape);
    assert_eq!(desk.input("wall line", "points"), "[(4, 0, 0), (4, 0, 8)]");
    desk.point_at(at(4.0, 4.3, 2.0));
    desk.click("Add door");
    let door = &desk.workspace().session.items_on(&Wire::first_of("door"))[0];
    assert!(
        door.rough_bounds().centre().distance(at(4.0, 4.05, 2.0).into()) < 1e-6 && desk.problems().is_empty()
    );
}

#[test]
fn walls_stop_a_walker_and_doors_do_not() {
    let walk = |x: f64| {
        let mut desk = Desk::new(Some(BLOCK));
        desk.press(Key::Num2);
        (0..3).for_each(|_| desk.press(Key::Minus));
        desk.press(Key::W);
        desk.point_at([x, 0.0, 10.0]);
        desk.harness.key_down(Key::W);
        desk.harness.run_steps(120);
        desk.workspace().viewport.camera.eye().z
    };
    assert!((8.0..8.5).contains(&walk(3.0)), "{}", walk(3.0));
    assert!((0.3..0.9).contains(&walk(4.575)), "{}", walk(4.575));
}

#[test]
fn a_walker_who_starts_against_a_wall_faces_along_it() {
    let mut desk = Desk::new(Some(BLOCK));
    [Key::Num2, Key::W].into_iter().for_each(|key| desk.press(key));
    desk.point_at([3.0, 0.0, 8.3]);
    let camera = desk.workspace().viewport.camera;
    assert!((camera.target.z - camera.eye().z).abs() < 1e-6);
}

#[test]
fn a_door_and_a_stair_stay_when_their_walls_grow_and_the_stair_is_moved_and_turned() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.click("Draw walls");
    [0.0, 5.0, 8.0].into_iter().for_each(|z| desk.point_at([6.0, 0.0, z]));
    desk.press(Key::Escape);
    desk.point_at([6.0, 1.3, 3.0]);
    desk.click("Add door");
    desk.point_at([10.5, 0.0, 3.0]);
    desk.click("Add stair");
    let placed = |desk: &Desk| [Class::Door, Class::Stair].map(|class| desk.elements(class));
    let before = placed(&desk);
    // It runs along the east wall, whose inner face is at 11.7.
    let [[x, y, z], size] = before[1][0];
    assert_eq!((x, size[0]), (11.2, 1.0));
    // Its guard runs along the well and across the far end, as no stair sets off there.
    assert!(desk.elements(Class::Railing).iter().any(|[middle, size]| middle[1] == 3.55 && size[0] > 1.0));

    desk.press(Key::Num2);
    desk.click("Edit the plan");
    desk.drag(desk.place_of("Insert after point 0"), desk.in_view([6.0, 0.0, -1.0]));
    assert_eq!(desk.input("wall line", "points"), "[(6, 0, -1), (6, 0, 8)]");
    assert_eq!(placed(&desk), before);

    // It goes with the wall that it stands against.
    for (from, to) in [(12.0, 11.0), (11.0, 12.0)] {
        desk.drag_in_view([from, 0.0, 6.5], [to, 0.0, 6.5]);
        assert_eq!(desk.elements(Class::Stair), [[[x + to - 12.0, y, z], size]]);
    }

    // The section leaves only its foot to be seen.
    desk.point_at([x, 1.3, z + 1.5]);
    desk.drag_in_view([x, 0.0, z + 0.5], [x - 2.0, 0.0, z + 0.5]);
    assert_eq!(desk.elements(Class::Stair), [[[x - 2.0, y, z], size]]);
    desk.click("Turn the stair");
    assert_eq!((desk.elements(Class::Stair)[0][1], desk.problems()), ([size[2], size[1], 1.0], Vec::new()));
}

#[test]
fn storeys_that_are_painted_one_by_one_leave_no_old_colour_for_a_new_one() {
    let mut desk = Desk::new(Some(BLOCK));
    for (height, swatch) in [(0.4, "rubble stone"), (3.4, "white render"), (6.4, "white render")] {
        desk.point_at([10.3, height, 8.0]);
        desk.click(swatch);
    }
    assert_eq!(desk.input("facade", "colour"), r##""#ebe6da""##);
    assert_eq!(
        desk.exceptions("facade"),
        [r##"(where: "storey == 0", colour: "#9d9483", pattern: "stone")"##]
    );
}

#[test]
fn a_house_and_its_extension_have_one_wall_thickness_and_a_click_out_of_habit_does_no_harm() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.press(Key::D);
    let first = desk.in_view([12.0, 0.0, 1.0]);
    [[12.0, 1.0], [15.0, 1.0], [15.0, 5.0], [12.0, 5.0]]
        .into_iter()
        .for_each(|[x, z]| desk.point_at([x, 0.0, z]));
    desk.click_at(first);
    desk.click("Add extension");
    desk.click("Ground floor");
    desk.point_at([13.0, 0.0, 2.0]);
    desk.enter("Utility");
    let room = &desk.shown(Class::Space)[0];
    assert_eq!(millimetres(room.rough_bounds().size()), [2.7, 2.15, 3.4]);
    for node in ["facade", "extension facade", "lean-to"] {
        assert_eq!(desk.input(node, "thickness"), r#""wall_thickness""#);
    }
    assert!(desk.text().contains("extension plan") && !desk.text().contains("wall_thickness2"));
}

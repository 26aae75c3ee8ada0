//! Building by pointing at the model.

use super::*;
use crate::render::SceneLayer;

const POSTS: &str = r#"(format: 2, outputs: {"posts": (from: "row")},
    nodes: {"post": (kind: "box", y: 3), "row": (kind: "repeat", shapes: (from: "post"), count: 4, step: (2, 0, 0))})"#;

/// The tutorial. Each key, click and typed value is one action.
#[test]
fn a_first_house_takes_no_more_than_twenty_actions() {
    let mut desk = Desk::with_first_house();
    assert_eq!(desk.actions, 19);

    assert_eq!(desk.outputs(), ["facade", "slabs", "roof"]);
    assert_eq!(desk.doors(), [[12.1, 0.0, 7.0]]);
    let session = &desk.workspace().session;
    assert_eq!(session.problems().count(), 0);
    // Along the sides of 14, 7, 7, 6, 7 and 13 m there are 4, 2, 2, 2, 2 and 4 bays.
    assert_eq!(session.items_on(&Wire::named("facade", "window_bays")).len(), 3 * 16 - 1);
    assert_eq!(session.items_on(&Wire::named("roof", "slopes")).len(), 5);
    assert_eq!(desk.places(&Wire::first_of("gable")), [[3.5, 9.0, 13.0]]);
    let covering = &session.items_on(&Wire::named("roof", "covering"))[0];
    assert_eq!(covering.materials.look(0).colour.to_string(), "#a5573a");
    let cards = &desk.workspace().canvas.cards;
    for (index, card) in cards.iter().enumerate() {
        assert!(cards[..index].iter().all(|other| !other.rect().intersects(card.rect())), "{}", card.name);
    }
    desk.assert_that_no_wire_passes_behind_a_card();
    let one = desk.volume();
    desk.click("Add street");
    assert!((desk.volume() - 4.0 * one).abs() < 1e-4);
}

#[test]
fn the_palette_builds_the_same_house_in_any_order() {
    let volume = |words: [&str; 4]| {
        let mut desk = Desk::new(None);
        desk.draw_plan(&L_PLAN);
        desk.press(Key::Tab);
        assert!(desk.place_of("storeys in the palette").y < desk.place_of("finished_roof in the palette").y);
        assert!(desk.place_of("finished_roof in the palette").y < desk.place_of("box in the palette").y);
        desk.press(Key::Escape);
        let zoom = desk.workspace().canvas.view.zoom;
        for word in words.into_iter().filter(|word| !word.is_empty()) {
            let before = desk.volume();
            desk.press(Key::Tab);
            desk.enter(word);
            assert!(desk.volume() >= before && desk.workspace().canvas.view.zoom == zoom, "{word}");
        }
        assert!(desk.workspace().session.evaluated.scene.bounds.max.y > 11.0);
        desk.volume()
    };
    let usual = volume(["floor", "facade", "slabs", "roof"]);
    assert_eq!(volume(["roof", "storey", "slabs", "facade"]), usual);
    assert_eq!(volume(["house", "", "", ""]), usual);
}

#[test]
fn hovering_highlights_and_a_click_picks_that_item_with_its_tags() {
    let mut desk = Desk::new(Some(POSTS));
    desk.harness.hover_at(desk.in_view([4.0, 0.0, 0.5]));
    desk.settle();
    assert_eq!(desk.layers(), [SceneLayer::Hover]);
    desk.point_at([4.0, 0.0, 0.5]);
    desk.click("Tags");
    assert!(desk.picked() == 1 && desk.shows("I: 2"));
    desk.shift_click([0.0, 0.0, 0.5]);
    desk.shift_click([6.0, 0.0, 0.5]);
    desk.shift_click([0.0, 0.0, 0.5]);
    desk.press(Key::K);
    assert_eq!(desk.input("chosen", "keep"), r#""(i == 2) || (i == 3)""#);

    desk.press(Key::Tab);
    desk.enter("paint");
    let shown = desk.workspace().session.evaluated.report.shapes().remove(0).1;
    assert_eq!((shown.len(), shown.iter().filter(|post| post.materials.paint(0).is_some()).count()), (4, 2));
}

#[test]
fn items_without_tags_are_numbered() {
    let text = r#"(format: 2, outputs: {"both": (from: "both")}, nodes: {"a": (kind: "box"),
        "b": (kind: "box", at: (3, 0, 0)), "both": (kind: "merge", shapes: [(from: "a"), (from: "b")])})"#;
    let mut desk = Desk::new(Some(text));
    desk.point_at([3.0, 0.0, 0.5]);
    desk.press(Key::K);
    assert_eq!(desk.places(&Wire::first_of("chosen")), [[3.0, 0.0, 0.0]]);

    // It is all that its node makes, so deleting it deletes that.
    desk.point_at([3.0, 0.0, 0.5]);
    desk.press(Key::Delete);
    assert_eq!(desk.volume(), 1.0);
}

#[test]
fn a_choice_is_widened_and_survives_a_change_of_size() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.point_at([10.3, 6.4, 8.0]);
    for (widening, bays) in
        [("Whole storey", 12), ("Whole side", 12), ("Whole column", 3), ("Whole column", 1)]
    {
        desk.click(widening);
        assert_eq!(desk.picked(), bays, "{widening}");
    }
    desk.click("Add balcony");
    assert_eq!(desk.outputs(), ["facade", "roof", "balcony"]);
    assert!(desk.doors().contains(&[10.275, 6.0, 8.0]) && desk.doors().len() == 2);
    desk.fill("long", "18.6");
    desk.fill("floors", "5");
    assert_eq!(desk.places(&Wire::first_of("balcony bays")), [[16.8, 12.0, 8.0]]);
    assert!(desk.doors().contains(&[16.8, 12.0, 8.0]));
}

#[test]
fn a_door_takes_the_place_of_a_picked_window_on_a_turned_building_at_map_coordinates() {
    let moved = r#""far": (kind: "transform", shapes: (from: "plan"), rotate: (0, 90, 0), translate: (500000, 0, -4000000)),
        "storeys": (kind: "storeys", shapes: (from: "far")"#;
    let mut desk =
        Desk::new(Some(&BLOCK.replace(r#""storeys": (kind: "storeys", shapes: (from: "plan")"#, moved)));
    // The south side now faces east.
    desk.point_at([500_007.87, 1.25, -4_000_001.5]);
    assert_eq!(desk.workspace().session.picked().unwrap().wire, Wire::first_of("facade"));
    desk.click("Add door");
    assert_eq!(desk.doors(), [[500_008.0, 0.0, -4_000_001.725], [500_002.15, 0.0, -4_000_000.0]]);
}

#[test]
fn a_door_cuts_a_wall_that_was_built_by_hand() {
    let text = r#"(format: 2, outputs: {"wall": (from: "wall"), "sides": (from: "sides")}, nodes: {
        "plan": (kind: "rectangle", width: 6, height: 4),
        "wall": (kind: "wall", shapes: (from: "plan"), thickness: 0.5), "sides": (kind: "sides", shapes: (from: "plan"))})"#;
    let mut desk = Desk::new(Some(text));
    desk.point_at([0.0, 1.0, 2.0]);
    desk.click("Add door");
    let wall = crate::Measures::of(desk.workspace().session.evaluated.report.outputs[0].1.as_ref().unwrap());
    assert!((wall.volume - ((24.0 - 5.0 * 3.0) * 3.0 - 1.1 * 2.2 * 0.5)).abs() < 1e-9);
}

#[test]
fn handles_drive_heights_offsets_and_pitches_and_their_parameters() {
    let text = r#"(format: 2, parameters: {"tall": (value: 3)}, outputs: {"mass": (from: "mass"), "roof": (from: "roof")},
        nodes: {"plan": (kind: "rectangle", width: 8, height: 6), "inner": (kind: "offset", shapes: (from: "plan"), distance: -1),
        "mass": (kind: "extrude", profile: (from: "inner"), height: "tall"), "wall": (kind: "wall", shapes: (from: "plan")),
        "roof": (kind: "roof", shapes: (from: "plan"), lift: "tall", pitch: 30)})"#;
    let mut desk = Desk::new(Some(text));
    let mut drag = |node: &str, handle: &str, to: [f64; 3]| {
        desk.select(node);
        desk.drag(desk.place_of(handle), desk.in_view(to));
    };
    drag("roof", "Drag pitch", [0.0, 5.0, 1.0]);
    drag("wall", "Drag height", [0.0, 2.0, 3.0]);
    drag("mass", "Drag height", [0.0, 4.0, 2.0]);
    drag("inner", "Drag distance", [0.0, 0.0, 2.5]);
    let inputs = [("roof", "pitch"), ("wall", "height"), ("mass", "height"), ("inner", "distance")];
    assert_eq!(inputs.map(|(node, input)| desk.input(node, input)), ["45", "2", r#""tall""#, "-0.5"]);
    assert!(desk.text().contains("(value: 4)"));
}

#[test]
fn a_roof_sits_on_a_wall_and_follows_its_height() {
    let mut desk = Desk::new(None);
    desk.draw_plan(&L_PLAN);
    desk.press(Key::Tab);
    desk.enter("wall");
    desk.click("Add roof");
    desk.fill("wall_height", "5");
    let attic = &desk.workspace().session.items_on(&Wire::named("roof", "attic"))[0];
    assert!((attic.rough_bounds().min.y - 5.0).abs() < 1e-9);
    assert_eq!(desk.outputs(), ["wall", "roof"]);
}

#[test]
fn a_house_is_run_for_each_place_of_a_street_and_shows_what_its_call_sets() {
    let mut desk = Desk::new(Some(BLOCK));
    let one = desk.volume();
    desk.key(Modifiers::COMMAND, Key::A);
    desk.press(Key::E);
    assert!((desk.volume() - 4.0 * one).abs() < 1e-4);
    assert_eq!(desk.input("row", "step"), "(15, 0, 0)");
    desk.press(Key::I);
    assert!(desk.shows("12, set by group: long"));

    // A window of the last house stands for its like in all of them.
    desk.point_at([45.0 + 7.2, 1.25, 7.87]);
    desk.click("Add door");
    assert_eq!(desk.doors(), [[4.575, 0.0, 8.0], [7.425, 0.0, 8.0]]);
}

#[test]
fn a_choice_keeps_to_its_own_building() {
    let two = r#""pair": (kind: "repeat", shapes: (from: "plan"), count: 2, step: (-20, 0, 0)),
        "storeys": (kind: "storeys", shapes: (from: "pair"), count: "5 - 2 * i")"#;
    let text = BLOCK.replace(r#""storeys": (kind: "storeys", shapes: (from: "plan"), count: "floors")"#, two);
    let mut desk = Desk::new(Some(&text));
    desk.point_at([10.3, 12.4, 8.0]);
    desk.click("Whole side");
    assert_eq!(desk.picked(), 5 * 4);
    desk.click("Whole side");
    desk.press(Key::K);
    assert_eq!(desk.places(&Wire::first_of("chosen")), [[10.275, 12.0, 8.0]]);
}

#[test]
fn a_second_click_picks_the_wall_without_its_windows_and_each_change_to_it_shows() {
    let mut desk = Desk::new(Some(BLOCK));
    desk.point_at([10.3, 3.4, 8.0]);
    desk.point_at([10.3, 3.4, 8.0]);
    for search in ["paint", "transform"] {
        desk.press(Key::Tab);
        desk.enter(search);
    }
    assert_eq!(desk.places(&Wire::first_of("chosen")).len(), 1);
    desk.fill("translate z", "5");
    assert!(desk.workspace().session.evaluated.scene.bounds.max.z > 12.9);
}

#[test]
fn dormers_cut_their_holes_in_the_roof_on_show() {
    let mut desk = Desk::new(None);
    desk.add("house", vec2(60.0, 40.0));
    desk.click("Add dormer");
    let session = &desk.workspace().session;
    let dormers = session.items_on(&Wire::named("dormer", "cutter")).len();
    let (_, roof) = session.evaluated.report.outputs.iter().find(|(name, _)| name == "roof").unwrap();
    let covering = roof.as_ref().unwrap().shapes().unwrap().first().unwrap();
    let genus = crate::Measures::of(&crate::node::Flow::Shapes(vec![covering].into())).genus;
    assert!(dormers > 0 && genus as usize == dormers, "{dormers} {genus}");
}

#[test]
fn deleting_takes_the_picked_balconies_with_their_doors_and_never_the_facade() {
    let mut desk = Desk::new(Some(BLOCK));
    let bare = desk.volume();
    desk.point_at([10.3, 3.4, 8.0]);
    desk.press(Key::Delete);
    assert!(desk.refusal().contains("a part of `facade`"));
    desk.pick(&["Whole column", "Add balcony"]);
    assert_eq!(desk.places(&Wire::first_of("balcony bays")), [[10.275, 3.0, 8.0], [10.275, 6.0, 8.0]]);
    desk.point_at([10.3, 6.0, 9.2]);
    desk.press(Key::Delete);
    assert_eq!(desk.doors(), [[4.575, 0.0, 8.0], [10.275, 3.0, 8.0]]);
    desk.point_at([10.3, 3.0, 9.2]);
    desk.press(Key::Delete);
    assert_eq!(desk.workspace().session.graph().nodes().count(), 4);
    assert_eq!(desk.volume(), bare);
}

#[test]
fn storeys_on_a_site_pass_over_its_roads_and_take_their_counts_from_it() {
    let mut desk = Desk::new(None);
    let site = std::path::absolute("graphs/site.geojson").unwrap();
    desk.key(Modifiers::COMMAND, Key::I);
    desk.enter(&site.display().to_string());
    desk.pick(&["Import the plan", "Add facade", "Add roof"]);
    assert_eq!(desk.input("storeys", "count"), r#""tag('storeys', 3)""#);
    assert_eq!(desk.outputs(), ["import_outlines", "facade", "roof"]);
    assert!(
        desk.workspace()
            .session
            .problems()
            .all(|problem| problem.severity == crate::engine::Severity::Warning)
    );
}

//! Adding, wiring, editing, undoing and saving.

use super::*;

#[test]
fn add_wire_edit_undo_save_reopen_and_export() {
    let mut desk = Desk::new(None);
    desk.add("box", vec2(60.0, 40.0));
    desk.fill("x of box", "400cm");
    desk.fill("y of box", "3");
    assert_eq!(desk.volume(), 12.0);
    desk.add("cube", vec2(60.0, 320.0));
    desk.press(Key::Escape);
    desk.add("difference", vec2(420.0, 100.0));
    desk.wire("box", "subtract", "shapes");
    desk.wire("box2", "subtract", "cutters");
    assert_eq!(desk.outputs(), ["subtract"]);
    assert_eq!(desk.volume(), 11.0);

    desk.fill("x of box2", "2");
    assert_eq!(desk.volume(), 10.0);
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.volume(), 11.0);
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    assert_eq!(desk.volume(), 10.0);

    let file = desk.path("wall.ron");
    let exported = desk.path("wall.glb");
    desk.key(Modifiers::COMMAND, Key::S);
    desk.enter(&file.with_extension("").display().to_string());
    desk.key(Modifiers::COMMAND, Key::N);
    assert_eq!(desk.volume(), 0.0);
    desk.key(Modifiers::COMMAND, Key::O);
    desk.enter(&file.display().to_string());
    assert_eq!((desk.volume(), desk.text()), (10.0, read(&file)));
    desk.key(Modifiers::COMMAND, Key::E);
    desk.key(Modifiers::NONE, Key::Enter);
    assert_eq!(gltf::Gltf::open(exported).unwrap().meshes().len(), 1);
}

#[test]
fn a_slider_drag_is_one_step_and_changes_one_line() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    let slider = desk.widget("wide slider").rect();
    desk.drag(slider.center(), slider.right_center());
    assert_eq!(desk.volume(), 35.0);
    desk.key(Modifiers::COMMAND, Key::S);
    assert_eq!(read(&desk.path("model.ron")), TWO_BOXES.replace("value: 4", "value: 12"));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.text(), TWO_BOXES);
}

#[test]
fn only_a_moved_node_gets_a_position_and_nothing_is_evaluated() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    let scene = desk.workspace().session.evaluated.scene.clone();
    let hole = desk.title("hole");
    desk.select("wall");
    assert_eq!(desk.text(), TWO_BOXES);
    desk.drag(desk.title("wall"), desk.title("wall") - vec2(90.0, 0.0));
    assert_eq!(
        desk.text(),
        TWO_BOXES.replace("    },\n)", "    },\n    layout: {\n        \"wall\": (-90, 0),\n    },\n)")
    );
    assert!(
        std::sync::Arc::ptr_eq(&scene, &desk.workspace().session.evaluated.scene)
            && hole == desk.title("hole")
    );
}

#[test]
fn loops_and_wrong_types_are_refused_with_the_reason() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.wire("cut", "wall", "on");
    assert!(desk.refusal().contains("loop"));
    desk.wire("size", "cut", "shapes");
    assert!(desk.refusal().contains("takes Shapes"));
    assert_eq!(desk.text(), TWO_BOXES);
    desk.wire("size", "wall", "y");
    assert_eq!(desk.volume(), 7.0);
    desk.drag(desk.inlet("cut", "cutters"), desk.inlet("cut", "cutters") + vec2(-30.0, 200.0));
    assert_eq!(desk.volume(), 8.0);
}

#[test]
fn an_error_shows_on_its_node_and_the_last_good_model_stays() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.fill("x of hole", "wdie / 2");
    let evaluated = &desk.workspace().session.evaluated;
    assert!(evaluated.is_stale && desk.volume() == 11.0);
    assert_eq!(
        evaluated.report.problems[0].to_string(),
        "node `hole`: input `x`: unknown name `wdie`; did you mean `wide`?"
    );
    desk.select("wall");
    desk.key(Modifiers::NONE, Key::P);
    assert_eq!(desk.volume(), 12.0);
}

#[test]
fn a_box_selects_delete_removes_and_unsaved_work_is_asked_about() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.drag(desk.title("wall") - vec2(120.0, 20.0), desk.title("hole"));
    assert_eq!(desk.workspace().session.selection, ["wall", "hole"]);
    desk.key(Modifiers::NONE, Key::Delete);
    assert!(desk.text().contains("\"cut\": (kind: \"subtract\"),"));
    desk.key(Modifiers::COMMAND, Key::N);
    desk.click("Cancel");
    assert!(desk.workspace().session.is_dirty);
    desk.key(Modifiers::COMMAND, Key::N);
    desk.click("Discard changes");
    assert_eq!((desk.text(), read(&desk.path("model.ron")).as_str()), (Graph::default().to_ron(), TWO_BOXES));
}

#[test]
fn a_parameter_is_added_in_the_panel_or_exposed_from_an_input() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.click("Add a parameter");
    desk.enter("depth");
    desk.fill("depth", "50cm");
    desk.fill("z of wall", "depth");
    assert_eq!(desk.volume(), 5.5);
    desk.click("More for y");
    desk.click("Expose as a parameter");
    desk.fill("wall_y", "5");
    assert_eq!(desk.volume(), 9.5);
}

#[test]
fn a_group_is_made_entered_edited_left_and_taken_apart() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.wire("size", "wall", "y");
    desk.drag(desk.title("wall") - vec2(90.0, 20.0), desk.title("cut"));
    desk.key(Modifiers::COMMAND, Key::G);
    let call = "group: \"group\", wide: \"wide\", size: (from: \"size\"), hole: (from: \"hole\"),";
    assert!(desk.text().split_whitespace().collect::<Vec<_>>().join(" ").contains(call), "{}", desk.text());
    assert_eq!(desk.volume(), 7.0);

    desk.key(Modifiers::NONE, Key::I);
    desk.fill("z of wall", "wide / 8");
    assert_eq!(desk.volume(), 3.5);
    desk.click("model.ron");
    desk.fill("wide of group", "wide + 4");
    assert_eq!(desk.volume(), 15.0);
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::G);
    let graph = desk.workspace().session.file();
    assert_eq!((desk.volume(), graph.group_names().count()), (15.0, 0));
    assert_eq!(graph.node("wall").unwrap().get("z"), Some(&Value::from("(wide + 4) / 8")));
}

#[test]
fn faulty_graphs_open_to_be_mended() {
    let mut desk = Desk::new(Some(&TWO_BOXES.replace("\"subtract\"", "\"subtrakt\"")));
    desk.select("cut");
    desk.fill("kind", "subtract");
    assert_eq!((desk.volume(), desk.text().as_str()), (11.0, TWO_BOXES));

    // The text opens with the fault selected, so typing replaces it.
    let mut desk = Desk::new(Some(&TWO_BOXES.replace("\"box\", z", "\"box\"; z")));
    desk.harness.event(Event::Text(",".to_owned()));
    desk.settle();
    desk.click("Open the mended text");
    assert_eq!((desk.volume(), desk.text().as_str()), (11.0, TWO_BOXES));
}

#[test]
fn a_right_click_opens_the_palette_and_a_right_drag_pans() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    let corner = desk.workspace().canvas.view.rect.min + vec2(30.0, 30.0);
    let before = desk.title("wall");
    desk.drag_with(PointerButton::Secondary, corner, corner + vec2(50.0, 20.0));
    assert!((desk.title("wall") - before - vec2(50.0, 20.0)).length() < 0.01);
    desk.drag_with(PointerButton::Secondary, corner, corner);
    desk.enter("revolve");
    assert!(desk.workspace().session.file().node("lathe").is_some());
}

#[test]
fn wires_end_where_the_widget_draws_its_ports() {
    let desk = Desk::new(Some(&read(Path::new("graphs/gatehouse.ron"))));
    let canvas = &desk.workspace().canvas;
    let ports = canvas
        .cards
        .iter()
        .flat_map(|card| (0..card.rows.len()).map(|row| card.inlet(row)).chain([card.outlet(0)]));
    let ports: Vec<Pos2> = ports.map(|port| canvas.view.to_screen(port)).collect();
    assert!(
        canvas.drawn_ports.len() > 20
            && canvas.drawn_ports.iter().all(|drawn| ports.iter().any(|port| port.distance(*drawn) < 1.5))
    );
    for (index, card) in canvas.cards.iter().enumerate() {
        assert!(
            canvas.cards[..index].iter().all(|other| !other.rect().intersects(card.rect())),
            "`{}` covers another",
            card.name
        );
    }
}

//! What the window shows, and where.

use super::*;
use crate::editor::edits::adding;
use crate::editor::evaluation::Worker;
use crate::model::examples::EXAMPLES;
use eframe::egui::Rect;

#[test]
fn every_example_opens_legibly_with_notes_and_no_wire_behind_a_node() {
    for example in EXAMPLES {
        let graph = Graph::parse(example.text).unwrap();
        let cards = canvas::cards_of(&session_of(graph.clone()).typed, &mut Default::default());
        for (index, card) in cards.iter().enumerate() {
            assert!(
                cards[..index].iter().all(|other| !other.rect().intersects(card.rect())),
                "{}",
                example.name
            );
            for course in (0..card.rows.len()).filter_map(|row| canvas::course(&cards, card, row)) {
                for ends in course.windows(2) {
                    let swept = Rect::from_two_pos(ends[0], ends[1]);
                    let crossed = cards.iter().find(|other| other.rect().shrink(1.0).intersects(swept));
                    assert!(
                        crossed.is_none() && ends[0].x < ends[1].x,
                        "{}: a wire into {}",
                        example.name,
                        card.name
                    );
                }
            }
        }
        assert!(
            graph.notes().any(|note| note.around.is_empty()) && graph.notes().count() > 2,
            "{}",
            example.name
        );
    }
    assert!(Desk::new(Some(&read(Path::new("graphs/gatehouse.ron")))).workspace().canvas.view.zoom > 0.8);
}

fn session_of(graph: Graph) -> Session {
    let mut session = Session::new(|| {});
    session.start(graph, None, true);
    session
}

#[test]
fn a_wire_is_rerouted_and_a_new_node_takes_over_wires() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    let middle = desk.on_card("hole", |card| card.outlet(0)).lerp(desk.inlet("cut", "cutters"), 0.5);
    desk.harness.hover_at(middle);
    for pressed in [true, false, true, false] {
        desk.harness.event(left_button(middle, pressed));
    }
    desk.settle();
    assert_eq!((desk.input("cut", "cutters").as_str(), desk.volume()), (r#"(from: "reroute")"#, 11.0));

    desk.select("hole");
    desk.press(Key::Tab);
    desk.click("Take over the wires from hole");
    desk.enter("transform");
    desk.fill("scale x", "2");
    assert_eq!((desk.input("reroute", "shapes").as_str(), desk.volume()), (r#"(from: "transform")"#, 10.0));
}

#[test]
fn no_node_makes_the_model_vanish_and_a_repeat_has_a_step() {
    let text = TWO_BOXES.replace("model", "cut");
    for spec in crate::kinds::registry().specs() {
        let mut session = session_of(Graph::parse(&text).unwrap());
        let settle = |session: &mut Session| {
            while !session.build.worker.is_idle() {
                std::thread::yield_now();
                session.poll();
            }
        };
        settle(&mut session);
        let fields = Table::record([("kind", spec.kind.as_str().into())]);
        adding::add_node(
            &mut session,
            &spec.kind,
            fields,
            Arrival { source: Some(&Wire::first_of("cut")), ..Arrival::default() },
        );
        settle(&mut session);
        let evaluated = &session.evaluated;
        // Half of so few triangles cannot keep the shape.
        let least = if spec.kind == "simplify" { 0.0 } else { 5.0 };
        assert!(evaluated.totals.volume > least && !evaluated.is_stale, "{}", spec.kind);
        assert!(spec.kind != "repeat" || evaluated.scene.bounds.size().x == 16.0);
    }
}

#[test]
fn the_palette_lists_a_category() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.press(Key::Tab);
    desk.click("Building parts");
    assert!(desk.shows("facade in the palette") && !desk.shows("box in the palette"));
}

#[test]
fn the_window_speaks_a_designers_words() {
    let nodes = r#""size": (kind: "roof", shapes: (from: "hole"), pitch: "random(20, 40)", salt: 2, key: 1)"#;
    let mut desk = Desk::new(Some(&TWO_BOXES.replace(r#""size": (kind: "number", value: 2)"#, nodes)));
    desk.select("size");
    for unwanted in ["`", "(from:", "1 shapes", "Salt", "Knee", "reused", "ran ·"] {
        assert!(!desk.paints(unwanted), "{unwanted}");
    }
    assert!(desk.paints("1 shape") && desk.paints("Variation"));
    desk.pick(&["Style of size", "mansard", "More inputs"]);
    assert!(desk.paints("Knee"));
    desk.pick(&["View menu", "Timings on nodes"]);
    assert!(desk.paints("reused · "));
}

#[test]
fn a_bundled_group_has_units_and_swatches_and_hides_what_has_no_effect() {
    let mut desk = Desk::new(None);
    desk.add("house", vec2(60.0, 40.0));
    assert!(desk.paints("0.35 m") && desk.paints("40°") && !desk.paints("Knee"));
    let swatches = desk.harness.query_all_by_role(eframe::egui::accesskit::Role::ColorWell);
    assert!(swatches.count() >= 3);
}

#[test]
fn a_shrinking_window_shares_the_loss_and_keeps_the_checks_in_view() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.pin("model");
    desk.select("wall");
    let heights = |desk: &Desk| {
        vec2(desk.workspace().viewport.projection().rect.height(), desk.workspace().canvas.view.rect.height())
    };
    let before = heights(&desk);
    desk.harness.set_size(vec2(1280.0, 500.0));
    desk.settle();
    let kept = heights(&desk) / before;
    assert!((kept.x - kept.y).abs() < 0.03, "{kept}");
    assert!(desk.place_of("Check 1 passes").y < 472.0);
}

#[test]
fn a_plan_is_imported_in_a_unit_with_some_of_its_layers() {
    let ring = |layer: &str, size: u32| {
        format!(
            "0\nLWPOLYLINE\n8\n{layer}\n90\n4\n70\n1\n10\n0\n20\n0\n10\n{size}\n20\n0\n10\n{size}\n20\n3000\n10\n0\n20\n3000\n"
        )
    };
    let entities = ring("Owner's walls", 8000) + &ring("Site", 20000) + "0\nTEXT\n8\nSite\n1\nNorth\n";
    let mut desk = Desk::new(None);
    std::fs::write(desk.path("plan.dxf"), format!("0\nSECTION\n2\nENTITIES\n{entities}0\nENDSEC\n0\nEOF\n"))
        .unwrap();
    desk.key(Modifiers::COMMAND, Key::I);
    desk.enter(&desk.path("plan.dxf").display().to_string());
    desk.click("mm");
    assert!(desk.shows("20 m by 3 m, in 2 outlines"));
    desk.click("Site (1)");
    assert!(desk.shows("8 m by 3 m, in 1 outline"));
    desk.click("Import the plan");
    assert_eq!(desk.workspace().session.evaluated.scene.bounds.size().x, 8.0);
}

#[test]
fn a_warning_is_dismissed_and_shown_again() {
    let text = r#"(format: 2, nodes: {"bare": (kind: "extrude")}, outputs: {"bare": (from: "bare")})"#;
    let mut desk = Desk::new(Some(text));
    desk.click("Dismiss the warning");
    assert_eq!(desk.workspace().session.problems().count(), 0);
    desk.click("Show 1 dismissed warning");
    assert_eq!(desk.workspace().session.problems().count(), 1);
}

#[test]
fn a_long_expression_shows_whole_on_hover() {
    const LONG: &str = "max(wide, 2) + min(wide, 3) - min(wide, 3)";
    let mut desk = Desk::new(Some(&TWO_BOXES.replace(r#"x: "wide""#, &format!("x: {LONG:?}"))));
    desk.harness.hover_at(desk.place_of("x of wall"));
    desk.harness.run_steps(30);
    assert!(desk.shows(LONG));
}

#[test]
fn progress_names_what_is_built_even_before_a_node_reports() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    let session = &mut desk.harness.state_mut().app.workspace.session;
    session.build.worker = Worker::running(
        |_, _, cancel| {
            while cancel.check().is_ok() {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            None
        },
        || {},
    );
    session.rebuild();
    while desk.workspace().session.build.noticeable_wait().is_none() {
        desk.harness.step();
    }
    desk.harness.step();
    assert!(desk.shows("Building the model, "));
}

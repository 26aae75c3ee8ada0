//! Working on the canvas and in the panels.

use super::*;
use eframe::egui::OutputCommand;

#[test]
fn a_node_is_dropped_on_a_wire_bypassed_renamed_and_dissolved() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.add("transform", vec2(40.0, 40.0));
    desk.fill("scale of transform x", "2");
    let middle = desk.on_card("hole", |card| card.outlet(0)).lerp(desk.inlet("cut", "cutters"), 0.5);
    desk.drag(desk.title("transform"), middle + vec2(0.0, -20.0) + vec2(100.0, 0.0) - vec2(140.0, 0.0));
    assert_eq!((desk.input("cut", "cutters").as_str(), desk.volume()), (r#"(from: "transform")"#, 10.0));
    desk.press(Key::B);
    assert_eq!(desk.volume(), 11.0);
    desk.press(Key::F2);
    desk.enter("wider");
    assert_eq!(desk.input("cut", "cutters"), r#"(from: "wider")"#);
    desk.press(Key::X);
    assert_eq!(desk.text(), TWO_BOXES);
}

#[test]
fn a_wire_from_an_input_offers_only_what_can_feed_it() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.drag(desk.inlet("hole", "y"), desk.inlet("hole", "y") - vec2(150.0, 0.0));
    assert!(desk.shows("measure in the palette") && !desk.shows("box in the palette"));
    desk.enter("constant");
    assert_eq!(desk.input("hole", "y"), r#"(from: "number")"#);
}

#[test]
fn nodes_are_copied_as_text_into_another_window() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.key(Modifiers::COMMAND, Key::A);
    desk.harness.event(Event::Copy);
    desk.harness.step();
    let [OutputCommand::CopyText(text)] = &desk.harness.output().platform_output.commands.clone()[..] else {
        panic!("nothing was copied")
    };
    let mut other = Desk::new(None);
    for pasted in [text, text, r#""ball": (kind: "sphere"),"#] {
        other.harness.event(Event::Paste(pasted.to_owned()));
        other.settle();
    }
    assert_eq!(
        (other.input("cut2", "shapes").as_str(), other.workspace().session.file().nodes().count()),
        (r#"(from: "wall2")"#, 9)
    );
    other.key(Modifiers::COMMAND, Key::F);
    other.enter("cut2");
    other.press(Key::O);
    assert_eq!(other.volume(), 11.0);
    other.harness.event(Event::Paste("a shopping list".to_owned()));
    other.settle();
    assert!(other.refusal().contains("no nodes"));
}

#[test]
fn a_key_that_comes_straight_after_a_field_opens_is_no_shortcut() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.select("wall");
    for key in [Key::N, Key::B] {
        let modifiers = Modifiers::NONE;
        desk.harness.input_mut().events.push(Event::Key {
            key,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers,
        });
        desk.harness.step();
    }
    assert!(desk.text().contains("notes") && !desk.text().contains("bypass"));
}

#[test]
fn a_frame_carries_its_nodes_and_a_note_keeps_its_text() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.select("wall");
    desk.press(Key::N);
    desk.enter("The \"way\" in");
    let before = desk.title("wall");
    desk.drag(desk.place_of("Drag frame") + vec2(50.0, 0.0), desk.place_of("Drag frame") + vec2(-250.0, 0.0));
    assert_eq!(desk.title("wall"), before - vec2(300.0, 0.0));
    desk.press(Key::Escape);
    desk.harness.hover_at(desk.workspace().canvas.view.rect.min + vec2(20.0, 20.0));
    desk.press(Key::N);
    desk.enter("Measured on site");
    let notes: Vec<_> = Graph::parse(&desk.text())
        .unwrap()
        .notes()
        .map(|note| (note.text.to_string(), note.around.len()))
        .collect();
    assert_eq!(notes, [("The \"way\" in".to_owned(), 1), ("Measured on site".to_owned(), 0)]);
    desk.click("Remove note");
    desk.select("wall");
    desk.press(Key::Delete);
    assert!(!desk.text().contains("notes"));
}

#[test]
fn typing_shows_the_value_or_the_fault_and_tab_completes_a_name() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.click("x of hole");
    let mut type_in = |text: &str, shown: &str| {
        desk.harness.event(Event::Text(text.to_owned()));
        desk.settle();
        assert!(desk.shows(shown), "{shown}");
        desk.shows("Tab: ").then(|| desk.press(Key::Tab));
    };
    type_in("wi", "Tab: wide");
    type_in(" / ", "expected");
    type_in("2 + 50cm", "= 2.5");
    desk.press(Key::Enter);
    assert_eq!(desk.volume(), 9.5);
}

#[test]
fn a_pinned_result_is_green_until_the_graph_changes_it() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.pin("model");
    desk.fill("wide", "6");
    assert!(
        desk.shows("Check 1 fails")
            && desk.shows("“Model” has 1 item, is watertight, has 1 hole, has a volume of 11 m³")
    );
    assert!(crate::Model::parse(&desk.text()).unwrap().check().is_err());
    desk.fill("wide", "4");
    assert!(desk.shows("Check 1 passes"));
    desk.fill("x of hole", "2");
    assert!(desk.shows("Check 1 fails") && desk.shows("has a volume of 10 m³"));
    desk.rewrite_check("genus == 1");
    assert!(desk.shows("Check 1 passes"));
    desk.click("Settings of check 1");
    desk.fill("values of wide", "2, 12");
    assert!(desk.shows("With wide 2, it has 0 holes."));
}

#[test]
fn the_table_lists_items_and_a_problem_leads_to_its_node() {
    let nodes = r#""size": (kind: "repeat", count: 3, step: (2, 0, 0)), "bad": (kind: "gargoyle")"#;
    let mut desk = Desk::new(Some(&TWO_BOXES.replace(r#""size": (kind: "number", value: 2)"#, nodes)));
    desk.select("size");
    desk.press(Key::T);
    assert!(desk.shows("Index, Geometry, Material, I, I count") && desk.shows("2, 3, 4, 0, 0"));
    desk.click("Go to bad");
    assert!(desk.shows("Unknown kind “gargoyle”"));
    assert_eq!(desk.workspace().session.selection, ["bad"]);
}

#[test]
fn random_events_never_panic_and_always_undo_to_the_start() {
    use Key::*;
    let keys = [
        Tab, Enter, Enter, Escape, Delete, X, B, O, P, N, L, D, G, I, U, F, F2, A, Z, C, M, T, Num1, Num2,
        Space, Backspace,
    ];
    let words = ["box", "transform", "polygon", "window", "repeat", "3", "wide / 0", "(", "é", ""];
    for seed in 0..std::env::var("CORBEL_TEST_SEEDS").map_or(6, |count| count.parse().unwrap()) {
        let mut desk = Desk::new(Some(TWO_BOXES));
        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..120 {
            let canvas = &desk.workspace().canvas;
            let ports = canvas.cards.iter().flat_map(|card| {
                [card.outlet(0), card.inlet(0), card.inlet(1) + vec2(140.0, 0.0), card.at + vec2(50.0, 10.0)]
            });
            let mut places: Vec<Pos2> = ports.map(|place| canvas.view.to_screen(place)).collect();
            // Below the menu bar, whose File and Help would leave the document.
            places.extend(
                (0..6).map(|_| Pos2::new(rng.f32() * 1900.0, rng.f32() * 1600.0)).chain([desk
                    .workspace()
                    .viewport
                    .projection()
                    .rect
                    .center()]),
            );
            let [from, to] = [0; 2].map(|_| places[rng.usize(..places.len())].max(Pos2::new(0.0, 30.0)));
            match rng.u8(..10) {
                0..3 => desk.drag(from, to),
                3 | 4 => desk.drag_with(
                    [PointerButton::Primary, PointerButton::Primary, PointerButton::Secondary]
                        [rng.usize(..3)],
                    from,
                    from,
                ),
                5 => desk.enter(words[rng.usize(..words.len())]),
                6 => desk.key(
                    Modifiers::COMMAND | if rng.bool() { Modifiers::SHIFT } else { Modifiers::NONE },
                    [G, D, Z, A, F][rng.usize(..5)],
                ),
                _ => desk.press(keys[rng.usize(..keys.len())]),
            }
            assert_eq!(Graph::parse(&desk.text()).unwrap().to_ron(), desk.text());
            // Tab leads round to the menu bar too.
            if desk.focused().is_some_and(|name| name.ends_with(" menu")) {
                desk.press(Escape);
            }
        }
        (0..6).for_each(|_| desk.press(Escape));
        for _ in 0..200 {
            desk.workspace().session.history().can_undo().then(|| desk.key(Modifiers::COMMAND, Z));
        }
        assert_eq!(desk.text(), TWO_BOXES, "seed {seed}");
    }
}

//! What stands where, and what never moves.

use super::*;
use crate::shape::Class;
use eframe::egui::Rect;

impl Desk {
    fn view(&self) -> Rect {
        self.workspace().viewport.projection().rect
    }

    fn graph_pane(&self) -> Rect {
        self.workspace().canvas.view.rect
    }
}

#[test]
fn the_model_has_most_of_a_small_window_and_of_a_large_one() {
    for size in [[1280.0, 720.0], [1920.0, 1080.0]] {
        let desk = Desk::set_up(Setup { size, ..Setup::SMALL }, Some(BLOCK));
        assert!(desk.view().area() > size[0] * size[1] / 2.0, "{}", desk.view());
    }
}

#[test]
fn the_graph_lies_below_or_beside_or_folds_away_and_that_is_remembered() {
    let mut desk = Desk::set_up(Setup::SMALL, Some(BLOCK));
    let whole = desk.view();
    desk.press(Key::G);
    assert!(desk.graph_pane().top() > desk.view().bottom());
    desk.click("Graph beside the model");
    let edge = desk.view().right_center() + vec2(0.5, 0.0);
    desk.drag(edge, edge - vec2(60.0, 0.0));
    let arranged = [desk.view(), desk.graph_pane()];
    assert!(arranged[1].left() > arranged[0].right() && arranged[0].right() < edge.x - 50.0);
    // The whole model stays in sight.
    assert!(
        [[0.0, 0.0, 8.0], [12.0, 0.0, 0.0]]
            .into_iter()
            .all(|corner| desk.view().contains(desk.in_view(corner)))
    );

    let file = desk.path("model.ron");
    let mut desk = Desk::set_up_at(Setup::SMALL, desk.folder, Some(file));
    assert_eq!([desk.view(), desk.graph_pane()], arranged);
    desk.click("Close Graph");
    assert_eq!(desk.view(), whole);
}

#[test]
fn a_tab_is_dragged_beside_the_model_and_escape_brings_the_model_back() {
    let mut desk = Desk::set_up(Setup::SMALL, Some(BLOCK));
    desk.click("Drawings");
    assert!(!desk.workspace().is_in_front(Pane::Model));
    desk.press(Key::Escape);
    assert!(desk.workspace().is_in_front(Pane::Model) && !desk.workspace().is_in_front(Pane::Drawings));
    desk.drag(desk.place_of("Drawings tab"), desk.view().right_center() - vec2(20.0, 0.0));
    assert!(desk.workspace().is_in_front(Pane::Model) && desk.workspace().is_in_front(Pane::Drawings));
    // Wherever a tab is dropped, it makes no tab within a tab.
    desk.pick(&["Options side by side", "Model tab", "Schedule"]);
    desk.drag(desk.place_of("Schedule tab"), desk.view().center());
    assert!(!desk.shows("Panes") && desk.place_of("Schedule tab").y == desk.place_of("Model tab").y);
    desk.click("Model tab");
    desk.drag(desk.place_of("Schedule tab"), desk.view().center_bottom() - vec2(0.0, 20.0));
    assert!(!desk.shows("Panes") && desk.place_of("Schedule tab").y > desk.view().bottom());
    assert_eq!(desk.place_of("Options tab").y, desk.place_of("Model tab").y);
}

#[test]
fn a_saved_arrangement_that_lacks_a_pane_is_set_aside() {
    let mut desk = Desk::set_up(Setup::SMALL, Some(BLOCK));
    let whole = desk.view();
    desk.press(Key::G);
    let saved = read(&desk.path("home/preferences.ron"));
    assert!(saved.contains("Pane(Model)"));
    std::fs::write(desk.path("home/preferences.ron"), saved.replace("Pane(Model)", "Pane(Items)")).unwrap();
    let file = desk.path("model.ron");
    assert_eq!(Desk::set_up_at(Setup::SMALL, desk.folder, Some(file)).view(), whole);
}

#[test]
fn tools_sliders_and_next_steps_stay_put_whatever_is_picked() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    let places = |desk: &Desk| {
        ["Place a stair", "Length slider", "Add gable", "Add street"].map(|label| desk.place_of(label))
    };
    desk.pick_a_window();
    let (before, first_field) = (places(&desk), desk.widget("Window width").rect());
    desk.fill("Window width", "2");
    assert_eq!(desk.widget("Window width").rect(), first_field);
    for (point, field) in [([6.2, 2.7, 8.0], "Wall thickness"), ([6.0, 11.0, 6.0], "Pitch")] {
        desk.point_at(point);
        assert_eq!((places(&desk), desk.widget(field).rect()), (before, first_field));
    }
    desk.click("Add chimney");
    assert_eq!(places(&desk), before);
}

#[test]
fn a_picked_wall_is_named_and_its_sizes_change_the_building() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    desk.point_at([6.2, 2.7, 8.0]);
    assert!(desk.paints("Wall, ground floor, south") && desk.shows("Bay width: 2.85 m"));
    assert!(!desk.paints("Not wired") && !desk.paints("Side name"));
    desk.fill("Storey height", "3.5");
    assert_eq!(desk.input("storeys", "height"), "3.5");
}

#[test]
fn a_model_that_was_all_in_view_stays_so() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    desk.press(Key::ArrowLeft);
    desk.pick(&["Window", "Graph beside the model"]);
    let view = desk.view();
    assert!(
        [[0.0, 0.0, 8.0], [12.0, 0.0, 0.0], [12.0, 9.0, 8.0]]
            .iter()
            .all(|corner| view.contains(desk.in_view(*corner)))
    );
    desk.press(Key::PageDown);
    desk.press(Key::PageDown);
    desk.press(Key::PageDown);
    assert!(desk.in_view([6.0, 0.6, 4.0]).distance(view.center()) < 0.1 * view.width());
}

#[test]
fn an_exports_format_is_chosen_from_a_list_with_its_options() {
    let mut desk = Desk::set_up(Setup::SMALL, Some(TWO_BOXES));
    desk.pick(&["Export…", "Wavefront OBJ", "Unit: mm", "Export it"]);
    assert!(read(&desk.path("model.obj")).contains("v 2000 1500 500"));
    desk.pick(&["Export…", "IFC"]);
    assert!(!desk.shows("Unit: mm"));
    desk.click("Export it");
    assert!(desk.path("model.ifc").exists() && !desk.shows("always in metres"));
}

#[test]
fn a_slip_in_a_size_changes_nothing_and_a_unit_may_be_typed() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    let text = desk.text();
    for (point, field) in [([6.2, 2.7, 8.0], "Storey height"), ([7.2, 4.3, 7.87], "Window width")] {
        desk.point_at(point);
        for field in [field, "Length"] {
            desk.fill(field, "abc");
            assert!(desk.refusal().contains("“abc” is not a number") && desk.text() == text, "{field}");
        }
    }
    desk.fill("Window width", "9 m");
    assert!(desk.text().contains("window_width: 9)") && desk.shows("room for a width of only"));
}

#[test]
fn a_new_house_has_sliders_for_its_sizes() {
    let mut desk = Desk::set_up(Setup::SMALL, None);
    desk.click("Start a house");
    assert_eq!(desk.elements(Class::Slab).len(), 2);
    desk.fill("Storeys", "3");
    desk.fill("Length", "14");
    let walls = desk.shown(Class::Wall);
    assert_eq!((walls.len(), walls[0].rough_bounds().size().x.round()), (3, 14.0));
}

#[test]
fn the_graph_stays_in_sight_when_its_pane_moves_and_the_layout_can_be_reset() {
    let mut desk = Desk::set_up(Setup::SMALL, Some(BLOCK));
    let whole = desk.view();
    desk.press(Key::G);
    for button in ["Fit the graph in its pane", "Graph beside the model", "Fill the window with the graph"] {
        desk.click(button);
        let canvas = &desk.workspace().canvas;
        let is_seen = |at| canvas.view.rect.contains(canvas.view.to_screen(at));
        assert!(canvas.cards.iter().any(|card| is_seen(card.rect().center())), "{button}");
    }
    desk.pick(&["Window menu", "Reset the layout"]);
    assert_eq!(desk.view(), whole);
}

#[test]
fn a_colour_is_picked_from_a_palette_and_tuned_with_sliders() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    desk.pick(&["Outputs in the outliner", "Output slabs", "Picker for Colour", "Light grey"]);
    assert_eq!(desk.input("slabs", "colour"), r##""#cccccc""##);
    desk.fill("Hue", "120");
    desk.fill("Saturation", "100");
    assert_eq!(desk.input("slabs", "colour"), r##""#00cc00""##);
}

#[test]
fn a_low_pane_opens_on_the_whole_graph_with_every_name() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    desk.press(Key::G);
    let canvas = &desk.workspace().canvas;
    for card in &canvas.cards {
        let corners = [card.rect().min, card.rect().max].map(|corner| canvas.view.to_screen(corner));
        assert!(canvas.view.rect.contains_rect(Rect::from_points(&corners)), "{}", card.name);
        assert!(corners[1].x - corners[0].x > 80.0, "{}", card.name);
    }
}

#[test]
fn a_section_by_hand_keeps_the_roof_in_view() {
    let mut desk = Desk::with_studied_house(Setup::SMALL, true);
    desk.pick(&["Ground floor", "Section plane", "East–west"]);
    let view = desk.view();
    assert!(view.contains(desk.in_view([6.0, 12.0, 4.0])));
}

#[test]
fn a_room_has_the_same_area_in_the_view_as_in_a_schedule() {
    let mut desk = Desk::new(Some(include_str!("../../../graphs/house.ron")));
    desk.click("Ground floor");
    // Its chimney takes 0.5 m² of 33.6.
    assert!(desk.paints("Living room\n33.1 m²"));
}

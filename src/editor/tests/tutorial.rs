//! The tutorial, step by step. `scripts/editor-pictures` keeps the picture of each.

use super::*;

type Step = fn(&mut Desk);

/// Each with the name of its picture.
pub const STEPS: [(&str, Step); 10] = [
    ("plan", |desk| desk.draw_plan(&L_PLAN)),
    ("raise", |desk| {
        desk.pick(&["Add facade", "Add slabs", "Add roof"]);
        desk.fill("Colour", "#a5573a");
    }),
    ("door", |desk| {
        let [x, _, z] = desk.doors()[0];
        desk.click("Place a door");
        desk.point_at([12.2, 0.4, 7.0]);
        desk.point_at([x, 1.0, z - 0.1]);
        desk.press(Key::Delete);
        assert_eq!(desk.doors().len(), 1);
    }),
    ("gable", |desk| {
        desk.point_at([1.0, 6.4, 13.0]);
        desk.click("Add gable");
    }),
    ("windows", |desk| {
        // The south end of the wing has two bays, whose middles are at x = 1.9 and 5.1.
        desk.point_at([1.7, 4.3, 12.87]);
        desk.drag_handle("Drag the right side", [2.5, 4.6, 13.0], [3.1, 4.6, 13.0]);
        desk.point_at([4.9, 4.3, 12.87]);
        desk.press(Key::Delete);
        desk.point_at([4.9, 7.3, 12.87]);
        desk.drag_in_view([5.1, 7.6, 13.0], [5.7, 7.6, 13.0]);
    }),
    ("paint", |desk| {
        desk.point_at([3.2, 2.7, 13.0]);
        desk.pick(&["rubble stone", "Other storeys", "white render"]);
    }),
    ("extension", |desk| {
        desk.press(Key::D);
        for [x, z] in [[14.0, 1.0], [18.0, 1.0], [18.0, 6.0], [14.0, 6.0]] {
            desk.point_at([x, 0.0, z]);
        }
        desk.click("Add extension");
    }),
    ("rooms", |desk| {
        desk.click("Draw walls");
        for [x, z] in [[0.1, 7.0], [6.9, 7.0], [5.0, 7.0], [5.0, 12.9]] {
            desk.point_at([x, 0.0, z]);
        }
        desk.press(Key::Escape);
        desk.point_at([2.0, 1.3, 7.0]);
        desk.pick(&["Add door", "Flip the swing"]);
        for (place, name) in
            [([5.5, 0.0, 9.0], "Store"), ([8.0, 0.0, 2.0], "Living"), ([2.0, 0.0, 9.0], "Hall")]
        {
            desk.point_at(place);
            desk.enter(name);
        }
    }),
    ("stair", |desk| desk.click("Add stair")),
    ("corner", |desk| {
        desk.click("Edit the plan");
        desk.drag(desk.place_of("Insert after point 0"), desk.in_view([7.0, 0.0, -2.0]));
    }),
];

#[test]
#[ignore = "needs OpenGL"]
fn the_whole_tutorial_can_be_followed_in_a_small_window() {
    screen::with_screen(|setup| {
        let mut desk = Desk::set_up(setup, None);
        let mut actions = Vec::new();
        for (name, step) in STEPS {
            step(&mut desk);
            assert_eq!(desk.problems(), [""; 0], "{name}");
            actions.push(desk.actions);
            desk.keep_picture(&format!("tutorial-{name}"));
        }
        assert_eq!([actions[3], actions[9] - actions[3]], [19, 34], "the page gives these counts");
    });
}

/// Its picture is the README's.
#[test]
#[ignore = "needs OpenGL"]
fn the_house_example_is_opened_and_one_of_its_windows_picked() {
    screen::with_screen(|setup| {
        let mut desk = Desk::set_up(Setup { size: [1600.0, 1000.0], ..setup }, None);
        desk.pick(&["House example", "First floor in the outliner", "Windows in the outliner"]);
        desk.pick(&["South 1", "Windows in the outliner", "Graph"]);
        assert!(desk.paints("Window, first floor, south") && desk.paints("1.8 m"));
        desk.keep_picture("editor");
    });
}

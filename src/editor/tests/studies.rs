//! Maps, the sun by the time of day, options and changes.

use super::*;

const GARDEN: &str = r#"(
    format: 2,
    parameters: {"tall": (value: 2, min: 1, max: 3, step: 1)},
    nodes: {
        "lawn": (kind: "rectangle", width: 8, height: 8),
        "hedge": (kind: "box", x: 20, y: "2 * tall", at: (0, 0, 4.5)),
        "sun": (kind: "sun_hours", shapes: (from: "lawn"), context: (from: "hedge"), cell: 1, threshold: 8),
    },
    outputs: {"hedge": (from: "hedge"), "map": (from: "sun", output: "map"), "sunlit": (from: "sun", output: "share")},
    checks: [(output: "sunlit", that: "value > 0.7")],
)"#;

fn tall(desk: &Desk) -> Option<f64> {
    desk.workspace().session.file().parameter("tall")?.value().as_number()
}

#[test]
fn a_map_has_a_legend_and_tells_the_value_under_the_pointer() {
    let mut desk = Desk::new(Some(GARDEN));
    assert_eq!(desk.workspace().session.evaluated.scene.legends.len(), 1);
    let corner = desk.in_view([3.5, 0.1, -3.5]);
    desk.harness.event(Event::PointerMoved(corner));
    desk.wait_for(|desk| desk.paints("hours of sun"));
}

#[test]
fn making_a_study_an_output_shows_its_map() {
    let mut desk = Desk::new(Some(&GARDEN.replace(r#""map": (from: "sun", output: "map"),"#, "")));
    let legends = |desk: &Desk| desk.workspace().session.evaluated.scene.legends.len();
    desk.select("sun");
    desk.key(Modifiers::NONE, Key::O);
    desk.wait_for(|desk| legends(desk) == 1);
    desk.settle();
    assert_eq!(desk.layers(), []);
    desk.click("Hide the map");
    desk.wait_for(|desk| legends(desk) == 0);
    desk.click("Show the map");
    desk.wait_for(|desk| legends(desk) == 1);
}

#[test]
fn the_sun_follows_the_time_of_day() {
    let mut desk = Desk::new(Some(GARDEN));
    desk.pick(&["Sun", "By place and time"]);
    assert!(desk.paints("up from 05:58 to 18:02"), "{:?}", desk.painted());
    // Two hours after noon at the equinox.
    let [bearing, height] = desk.workspace().viewport.look.sun;
    assert!((bearing - 216.5).abs() + (height - 32.9).abs() < 0.3, "{bearing}, {height}");
}

#[test]
fn options_are_judged_sorted_and_adopted() {
    let mut desk = Desk::new(Some(GARDEN));
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::O);
    desk.pick(&["Vary tall", "Try 3 options"]);
    desk.wait_for(|desk| desk.shows("Adopt tall 3"));
    assert!(desk.paints("Passes every check") && desk.paints("Fails on sunlit"));
    desk.pick(&["Sort by", "Sunlit", "Highest first"]);
    let [low, middle, high] = [1, 2, 3].map(|tall| desk.place_of(&format!("Adopt tall {tall}")));
    // What fails comes last, though it has the least sun.
    assert!(middle.x < low.x && high.y > low.y, "{low} {middle} {high}");
    desk.click("Adopt tall 3");
    assert_eq!(tall(&desk), Some(3.0));
    assert!(!desk.paints("has changed since"));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!(tall(&desk), Some(2.0));
}

#[test]
fn changes_are_told_and_shown_against_the_saved_file() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::D);
    desk.wait_for(|desk| desk.paints("No changes since the last save"));
    desk.fill("wide", "6");
    desk.wait_for(|desk| desk.shows("Shapes, 1") && desk.paints("4 → 6"));
    assert_eq!(desk.workspace().viewport.stand_in.as_ref().map(|scene| scene.legends.len()), Some(1));
    desk.key(Modifiers::COMMAND, Key::S);
    desk.wait_for(|desk| desk.paints("No changes since the last save"));
}

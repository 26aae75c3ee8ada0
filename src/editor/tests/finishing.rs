//! Swatches, saved views and walking.

use super::*;

const PAINTED: &str = r##"(format: 2, outputs: {"all": (from: "paint")}, nodes: {
    "floor": (kind: "box", x: 8, y: 0.4, z: 8, at: (0, 0.2, 0)),
    "paint": (kind: "paint", shapes: (from: "floor"), colour: "#123456", opacity: 0.5)})"##;

#[test]
fn a_swatch_or_a_picture_sets_the_whole_material_in_one_step() {
    let mut desk = Desk::new(Some(PAINTED));
    desk.select("paint");
    desk.click("red brick");
    assert!(
        desk.text().contains(r##"colour: "#9c5238", pattern: "brick", name: "red brick")"##),
        "{}",
        desk.text()
    );
    assert_eq!(desk.workspace().session.evaluated.report.built, 0);

    image::RgbImage::new(2, 2).save(desk.path("oak.jpg")).unwrap();
    desk.click("Paint with a picture…");
    desk.enter(&desk.path("oak.jpg").display().to_string());
    assert!(desk.text().contains(r##""#9c5238", texture: "oak.jpg")"##), "{}", desk.text());
    assert!(desk.workspace().session.evaluated.report.problems.is_empty());
    (0..2).for_each(|_| desk.key(Modifiers::COMMAND, Key::Z));
    assert_eq!(desk.input("paint", "opacity"), "0.5");
}

#[test]
fn a_saved_view_brings_back_its_camera_and_its_section() {
    let mut desk = Desk::new(Some(PAINTED));
    desk.press(Key::Num4);
    desk.press(Key::C);
    let (camera, look) = (desk.workspace().viewport.camera, desk.workspace().viewport.look);
    desk.pick(&["Saved views", "Save this view"]);
    assert!(desk.text().contains("parallel: true, section: (y: 0.2), sun: (212, 42))"), "{}", desk.text());
    desk.press(Key::Escape);
    desk.press(Key::Num1);
    desk.press(Key::C);
    desk.pick(&["Saved views", "view"]);
    let viewport = &desk.workspace().viewport;
    assert!(viewport.camera.eye().distance(camera.eye()) < 1e-3 && viewport.camera.is_parallel);
    assert_eq!(viewport.look, look);
    desk.pick(&["Saved views", "Remove the view view"]);
    assert!(!desk.text().contains("views"));
}

#[test]
fn a_walker_stands_on_the_floor_that_was_clicked_and_steps_down_from_it() {
    let mut desk = Desk::new(Some(PAINTED));
    desk.press(Key::W);
    desk.click_at(desk.in_view([1.0, 0.4, 2.0]));
    let eye = |desk: &Desk| desk.workspace().viewport.camera.eye();
    assert!(eye(&desk).distance([1.0, 2.0, 2.0].into()) < 0.01, "{}", eye(&desk));
    desk.harness.key_down(Key::S);
    while eye(&desk).z < 5.0 {
        desk.harness.step();
    }
    desk.harness.key_up(Key::S);
    desk.press(Key::Escape);
    assert!((eye(&desk).y - 1.6).abs() < 1e-9 && !desk.workspace().viewport.has_tool());
}

#[test]
fn paint_goes_on_the_output_that_is_on_show() {
    let mut desk = Desk::new(Some(
        r#"(format: 2, outputs: {"band": (from: "grown", output: "band")}, nodes: {
        "plan": (kind: "rectangle"), "grown": (kind: "offset", shapes: (from: "plan"))})"#,
    ));
    desk.select("grown");
    desk.press(Key::Tab);
    desk.enter("paint");
    assert_eq!(desk.input("paint", "shapes"), r#"(from: "grown", output: "band")"#);
    assert_eq!(desk.outputs().len(), 1);
}

#[test]
fn a_saved_view_brings_back_the_suns_date_and_hour() {
    let time = "time: (month: 6, day: 21, hour: 17.5, latitude: 40)";
    let mut desk = Desk::new(Some(&PAINTED.replace(
        "nodes:",
        &format!(r#"views: {{"evening": (eye: (9, 9, 9), target: (0, 0, 0), {time})}}, nodes:"#),
    )));
    desk.pick(&["Saved views", "evening"]);
    let moment = desk.workspace().viewport.moment.unwrap();
    assert_eq!((moment.date.month_and_day(), moment.hour), ([6, 21], 17.5));
    desk.pick(&["Saved views", "Save this view"]);
    assert_eq!(desk.text().matches(time).count(), 2);
}

#[test]
fn a_picture_has_the_shape_of_the_view_and_another_shape_is_shown_on_it() {
    let mut desk = Desk::new(Some(PAINTED));
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    let shape = |desk: &Desk| desk.workspace().viewport.picture_shape.unwrap();
    assert!((shape(&desk) / desk.workspace().viewport.projection().rect.aspect_ratio() - 1.0).abs() < 0.002);
    desk.pick(&["Size", "A4"]);
    assert!((shape(&desk) - 2f32.sqrt()).abs() < 0.002 && desk.shows("The picture"));
}

//! Never losing work, and never freezing.

use super::*;
use crate::editor::background::Background;
use crate::editor::evaluation::{Phase, Worker};
use eframe::egui::DroppedFile;

fn copies(desk: &Desk) -> usize {
    desk.path("home/unsaved")
        .read_dir()
        .into_iter()
        .flatten()
        .filter(|entry| entry.as_ref().unwrap().path().extension().is_some_and(|ending| ending == "ron"))
        .count()
}

#[test]
fn unsaved_work_is_recovered_after_a_crash_but_not_from_a_living_window() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.fill("wide", "7");
    desk.wait_for(|desk| copies(desk) == 1);
    assert!(!crate::editor::files::Autosave::new(Some(&desk.path("home"))).is_asking());
    // Dropping the harness runs no `on_exit`.
    let Desk { harness, folder, .. } = desk;
    drop(harness);
    let mut desk = Desk::at(folder, None);
    desk.click("Recover it");
    assert_eq!((desk.volume(), read(&desk.path("model.ron")).as_str()), (20.0, TWO_BOXES));
    desk.key(Modifiers::COMMAND, Key::S);
    assert_eq!(
        (read(&desk.path("model.ron")), copies(&desk)),
        (TWO_BOXES.replace("value: 4", "value: 7"), 0)
    );
}

#[test]
fn a_file_that_changes_on_disk_is_reloaded_or_asked_about() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    std::fs::write(desk.path("model.ron"), TWO_BOXES.replace("value: 4", "value: 10")).unwrap();
    desk.wait_for(|desk| desk.volume() == 29.0);
    desk.fill("wide", "5");
    std::fs::write(desk.path("model.ron"), TWO_BOXES).unwrap();
    desk.wait_for(|desk| desk.shows("Keep my changes"));
    desk.click("Load the file");
    assert_eq!((desk.volume(), desk.workspace().session.is_dirty), (11.0, false));
    desk.key(Modifiers::COMMAND, Key::Z);
    assert_eq!((desk.volume(), desk.workspace().session.is_dirty), (14.0, true));
}

#[test]
fn a_failed_save_says_why_and_keeps_the_work() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.fill("wide", "5");
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    desk.enter(&desk.path("absent/model.ron").display().to_string());
    assert!(desk.shows("Not saved: there is no folder") && desk.workspace().session.is_dirty);
}

#[test]
fn an_endless_evaluation_shows_progress_lets_save_work_and_stops_on_escape() {
    let slow = r#""body": (kind: "formula", value: "1 + 1e6 * (x - x)"), "cut": (kind: "voxel_mesh", field: (from: "body"), cell: 8)"#;
    let mut desk = Desk::new(Some(
        &TWO_BOXES
            .replace(r#""cut": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "hole"))"#, slow),
    ));
    desk.click("cell of cut");
    desk.harness.event(Event::Text("0.02".to_owned()));
    desk.harness.key_press(Key::Enter);
    while !desk.shows("Building cut") || !desk.workspace().session.evaluated.report.is_draft {
        desk.harness.step();
    }
    desk.harness.key_press_modifiers(Modifiers::COMMAND, Key::S);
    desk.harness.run_steps(3);
    assert!(
        read(&desk.path("model.ron")).contains("cell: 0.02")
            && desk.workspace().session.build.busy_for().is_some()
    );
    desk.press(Key::Escape);
    assert!(desk.refusal().contains("Stopped"));
}

#[test]
fn the_welcome_opens_examples_and_recent_files_and_the_theme_is_remembered() {
    let mut desk = Desk::new(None);
    desk.click("temple");
    assert_eq!(
        (desk.workspace().session.storage.name().as_str(), desk.workspace().session.is_dirty),
        ("temple.ron", false)
    );
    desk.click("View menu");
    desk.click("Light or dark");
    std::fs::write(desk.path("model.ron"), TWO_BOXES).unwrap();
    let path = Some(desk.path("model.ron"));
    desk.harness.input_mut().dropped_files.push(DroppedFile { path, ..Default::default() });
    desk.settle();
    assert_eq!(desk.volume(), 11.0);
    let mut desk = Desk::at(desk.folder, None);
    desk.click("model.ron");
    assert_eq!((desk.volume(), desk.workspace().preferences.is_dark), (11.0, false));
}

#[test]
fn an_idle_editor_does_not_repaint() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.select("cut");
    desk.harness.run_steps(40);
    assert!(!desk.harness.ctx.has_requested_repaint());
}

#[test]
fn a_dropped_file_is_imported_followed_on_disk_and_found_after_save_as() {
    let mut desk = Desk::new(Some(&Graph::default().to_ron()));
    let wedge = read(Path::new("tests/fixtures/wedge.obj"));
    ["in", "out"].into_iter().for_each(|folder| std::fs::create_dir(desk.path(folder)).unwrap());
    std::fs::write(desk.path("in/wedge.obj"), &wedge).unwrap();
    let path = Some(desk.path("in/wedge.obj"));
    desk.harness.input_mut().dropped_files.push(DroppedFile { path, ..Default::default() });
    desk.settle();
    assert_eq!((desk.volume(), desk.input("import_mesh", "path").as_str()), (12.0, "\"in/wedge.obj\""));
    std::fs::write(desk.path("in/wedge.obj"), wedge.replace("v 4", "v 8")).unwrap();
    desk.wait_for(|desk| desk.volume() == 24.0);
    desk.key(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    desk.enter(&desk.path("out/moved.ron").display().to_string());
    assert!(
        read(&desk.path("out/moved.ron")).contains("\"../in/wedge.obj\"")
            && desk.volume() == 24.0
            && !desk.workspace().session.evaluated.is_stale
    );
}

#[test]
fn the_last_export_is_repeated_on_one_key() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.key(Modifiers::COMMAND, Key::E);
    desk.enter(&desk.path("wall.3mf").display().to_string());
    let first = std::fs::read(desk.path("wall.3mf")).unwrap();
    desk.fill("wide", "9");
    desk.press(Key::F6);
    assert_ne!(std::fs::read(desk.path("wall.3mf")).unwrap(), first);
}

/// A desk whose worker panics in the build while `wide` is 7, and in the checks while it is 8.
fn desk_with_faulty_worker() -> Desk {
    let mut desk = Desk::new(Some(TWO_BOXES));
    let session = &mut desk.harness.state_mut().app.workspace.session;
    session.build.worker = Worker::running(
        |evaluator, job, cancel| {
            let finished = evaluator.run(job, cancel);
            let faulty = if job.phase == Phase::Checks { 8.0 } else { 7.0 };
            assert!(
                job.graph.parameter("wide").unwrap().value().as_number() != Some(faulty),
                "out of mortar"
            );
            finished
        },
        || {},
    );
    desk.press(Key::F5);
    desk
}

#[test]
fn a_panic_in_the_worker_is_told_and_the_next_edit_builds_afresh() {
    let mut desk = desk_with_faulty_worker();
    desk.fill("wide", "7");
    assert!(desk.shows("stopped the build (out of mortar)"));
    assert_eq!(desk.volume(), 11.0);
    assert_eq!(desk.text(), TWO_BOXES.replace("value: 4", "value: 7"));

    desk.key(Modifiers::COMMAND, Key::E);
    desk.press(Key::Enter);
    assert!(desk.refusal().starts_with("Not exported") && !desk.path("model.glb").exists());

    // Back at a width that was built before the panic, nothing comes from the old memo.
    desk.key(Modifiers::COMMAND, Key::Z);
    assert!(desk.workspace().session.evaluated.report.built > 0);
    assert_eq!(desk.workspace().session.notice, None);

    desk.fill("wide", "7");
    desk.fill("x of hole", "nonsense");
    desk.fill("wide", "5");
    assert!(desk.workspace().session.evaluated.is_stale);
    assert_eq!(desk.volume(), 11.0);
    desk.fill("x of hole", "1");
    assert_eq!(desk.volume(), 14.0);
}

#[test]
fn a_panic_in_the_checks_fails_them_and_keeps_the_new_model() {
    let mut desk = desk_with_faulty_worker();
    desk.pin("model");
    desk.fill("wide", "8");
    assert!(desk.shows("Check 1 fails") && desk.shows("stopped the checks (out of mortar)"));
    assert_eq!(desk.volume(), 23.0);
    desk.fill("wide", "4");
    assert!(desk.shows("Check 1 passes"));
}

#[test]
fn a_task_that_panics_gives_the_message() {
    assert_eq!(Background::<()>::spawn(|| panic!("out of mortar")).join(), Err("out of mortar".to_owned()));
}

#[test]
fn no_export_replaces_a_file_that_an_unwired_node_names() {
    let unwired = r#"(kind: "import_mesh", path: "tree.obj")"#;
    let mut desk = Desk::new(Some(&TWO_BOXES.replace(r#"(kind: "number", value: 2)"#, unwired)));
    std::fs::write(desk.path("tree.obj"), "# a tree").unwrap();
    desk.key(Modifiers::COMMAND, Key::E);
    desk.enter(&desk.path("tree.obj").display().to_string());
    desk.click("Replace it");
    assert!(desk.refusal().contains("choose another name"));
    assert_eq!(read(&desk.path("tree.obj")), "# a tree");
}

#[test]
fn saving_writes_down_the_origin_of_an_imported_map() {
    let mut desk = Desk::new(Some(r#"(format: 2, nodes: {}, outputs: {})"#));
    std::fs::copy("tests/fixtures/format-1/plot.geojson", desk.path("plot.geojson")).unwrap();
    desk.key(Modifiers::COMMAND, Key::I);
    desk.enter(&desk.path("plot.geojson").display().to_string());
    desk.click("Import the plan");
    desk.key(Modifiers::COMMAND, Key::S);
    let saved = read(&desk.path("model.ron"));
    assert!(saved.contains("origin: (longitude: 8.5, latitude: 47.5)"), "{saved}");
    assert!(!desk.workspace().session.is_dirty);
}

#[test]
fn unsaved_work_and_its_history_outlive_the_window_of_a_lost_context() {
    let mut desk = Desk::new(Some(TWO_BOXES));
    desk.select("size");
    desk.press(Key::Delete);
    let ctx = desk.harness.ctx.clone();
    desk.harness.state_mut().app.move_to(&ctx);
    desk.settle();
    assert!(desk.shows("The graphics driver was reset") && !desk.text().contains("size"));
    assert_eq!(desk.volume(), 11.0);
    desk.key(Modifiers::COMMAND, Key::Z);
    assert!(desk.text().contains("size"));
}

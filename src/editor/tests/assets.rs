//! Looking at an asset's levels, and exporting it for an engine.

use super::*;
use crate::editor::session::Notice;

/// A ball of 2 m as an asset with two levels and a box round it.
pub const BALL: &str = r#"(format: 2, parameters: {"wide": (value: 2, min: 1, max: 9)},
    nodes: {"ball": (kind: "sphere", radius: "wide / 2", segments: 32), "rock": (kind: "asset", shapes: (from: "ball"), levels: 2, collision: "box")},
    outputs: {"model": (from: "rock")})"#;

#[test]
fn the_view_steps_through_an_assets_levels_and_its_collider() {
    let mut desk = Desk::new(Some(BALL));
    let mut shown = |label: &str| {
        desk.click(&format!("Show assets: {label}"));
        desk.workspace().session.evaluated.shown_triangles
    };
    let counts = ["LOD 1", "LOD 2", "Collider", "Full"].map(&mut shown);
    assert_eq!(counts[..3], [counts[3] / 4, counts[3] / 16, 12]);
    assert!(!Desk::new(Some(TWO_BOXES)).shows("Show assets: Full"));
}

#[test]
fn an_export_for_an_engine_is_repeated_on_every_save() {
    let mut desk = Desk::new(Some(BALL));
    desk.pick(&[
        "Export…",
        "Engine: Unreal",
        "Files: One per asset",
        "Export again on every save",
        "Export it",
    ]);
    let file = desk.path("model/rock.glb");
    let first = std::fs::read(&file).unwrap();
    assert!(gltf::Gltf::from_slice(&first).unwrap().nodes().any(|node| node.name() == Some("UCX_rock_00")));
    desk.fill("wide", "5");
    assert_eq!(std::fs::read(&file).unwrap(), first);
    desk.key(Modifiers::COMMAND, Key::S);
    assert_ne!(std::fs::read(&file).unwrap(), first);

    desk.key(Modifiers::COMMAND, Key::N);
    desk.key(Modifiers::COMMAND, Key::O);
    desk.enter(&desk.path("model.ron").display().to_string());
    desk.fill("wide", "2");
    desk.key(Modifiers::COMMAND, Key::S);
    assert_eq!(std::fs::read(&file).unwrap(), first);
    assert!(read(&desk.path("home/preferences.ron")).contains("Unreal"));

    desk.pick(&["Export…", "Wavefront OBJ", "Export it"]);
    let once = read(&desk.path("model.obj"));
    desk.fill("wide", "5");
    desk.key(Modifiers::COMMAND, Key::S);
    let second = std::fs::read(&file).unwrap();
    assert!(second != first && read(&desk.path("model.obj")) == once);

    desk.pick(&["Export…", "Export again on every save", "Export it", "Replace it"]);
    desk.fill("wide", "2");
    desk.key(Modifiers::COMMAND, Key::S);
    assert_eq!(std::fs::read(&file).unwrap(), second);
}

/// The ball, which is exported to `model.glb` on every save, and has been changed since.
fn changed_ball() -> Desk {
    let mut desk = Desk::new(Some(BALL));
    desk.pick(&["Export…", "Export again on every save", "Export it"]);
    desk.fill("wide", "5");
    desk
}

#[test]
fn a_save_on_the_way_out_is_exported_too() {
    let mut desk = changed_ball();
    desk.key(Modifiers::COMMAND, Key::N);
    desk.click("Save changes");
    assert!(desk.workspace().session.storage.path.is_none());
    let file = gltf::Gltf::open(desk.path("model.glb")).unwrap();
    let bounds = file.meshes().next().unwrap().primitives().next().unwrap().bounding_box();
    assert!((bounds.max[1] - bounds.min[1] - 5.0).abs() < 1e-5, "{bounds:?}");
}

#[test]
fn a_graph_stays_open_if_its_export_on_the_way_out_fails() {
    let mut desk = changed_ball();
    std::fs::remove_file(desk.path("model.glb")).unwrap();
    std::fs::create_dir(desk.path("model.glb")).unwrap();
    desk.key(Modifiers::COMMAND, Key::N);
    desk.click("Save changes");
    let session = &desk.workspace().session;
    assert!(session.storage.path.is_some() && !session.is_dirty);
    assert!(matches!(&session.notice, Some(Notice::Refused(why)) if why.starts_with("Not exported")));
}

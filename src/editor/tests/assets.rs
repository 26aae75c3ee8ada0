//! Looking at an asset's levels, and exporting it for an engine.

use super::*;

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
    assert!(desk.path("model.obj").is_file());
}

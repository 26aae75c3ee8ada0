//! The lighter levels and the colliders of assets.

use crate::glb::{Scene, blocks, extent, volume};
use crate::*;
use glam::{DVec3, dvec3};

/// A house on a plan, with a roof of a style, as the asset `house`.
fn house(plan: &str, storeys: usize, style: &str, asset: &str) -> String {
    format!(
        r#""plan": (kind: {plan}, HERE), "floors": (kind: "storeys", shapes: (from: "plan"), count: {storeys}),
        "facade": (kind: BUNDLED: "facade", floors: (from: "floors")), "slabs": (kind: BUNDLED: "slabs", floors: (from: "floors")),
        "roof": (kind: BUNDLED: "finished_roof", plan: (from: "floors", output: "top"), style: "{style}"),
        "out": (kind: "asset", shapes: [(from: "facade"), (from: "slabs"), (from: "roof")], name: "house", {asset})"#
    )
}

const OBLONG: &str = r#""rectangle", width: 10, height: 8"#;

fn at_origin(nodes: &str, engine: &str) -> Scene {
    Scene::exported(&Folder::new(&anywhere::graphs_everywhere(nodes)[0]), &format!("--for {engine}"))
}

/// No level is heavier than the one before, and the last has the outline of the first.
#[track_caller]
fn assert_levels(scene: &Scene, name: &str, count: usize, tolerance: f64) {
    let levels = Vec::from_iter((0..=count).map(|number| scene.triangles(&format!("{name}_LOD{number}"))));
    let counts = Vec::from_iter(levels.iter().map(Vec::len));
    assert!(
        counts.is_sorted_by(|a, b| a >= b) && counts[1] <= counts[0] / 4 && counts[count] <= 200,
        "{counts:?}"
    );
    for level in &levels[1..] {
        let gaps = [0, 1].map(|end| (extent(level)[end] - extent(&levels[0])[end]).abs().max_element());
        assert!(gaps[0].max(gaps[1]) < tolerance, "{gaps:?} with {counts:?}");
    }
}

#[test]
fn the_last_level_of_a_house_is_its_mass_and_its_roof_wherever_it_stands() {
    for text in anywhere::graphs_everywhere(&house(OBLONG, 2, "hip", "levels: 2")) {
        let scene = Scene::exported(&Folder::new(&text), "--for unity");
        assert_levels(&scene, "house", 2, 0.3);
        let last = scene.materials("house_LOD2");
        assert!(last.len() == 2 && last[0].starts_with("roof") && last[1] == "wall", "{last:?}");
        // A solid of 10 by 8 by 6 m, and a covering 0.2 m deep that hangs 0.35 m over it.
        within(volume(&scene.triangles("house_LOD2")), 480.0 + 10.7 * 8.7 * 0.2, 0.01);
        let first = scene.materials("house_LOD1");
        assert!(
            first.contains(&"glass far") && !first.contains(&"sill") && !first.contains(&"window frame"),
            "{first:?}"
        );
    }
}

#[test]
fn buildings_of_many_shapes_keep_their_outline_in_200_triangles() {
    let plans = [
        (r#""polygon", points: [(0, 0), (16, 0), (16, 7), (7, 7), (7, 15), (0, 15)]"#, 3, "gable"),
        (
            r#""polygon", points: [(0, 0), (5, 0.004), (11.003, -0.002), (11, 7.996), (6, 8.003), (0.004, 8)]"#,
            2,
            "mansard",
        ),
        (
            r#""polygon", points: [(0, 0), (30, 0), (30, 28), (0, 28)], holes: [[(9, 9), (21, 9), (21, 19), (9, 19)]]"#,
            3,
            "hip",
        ),
        (r#""circle", radius: 7, segments: 48"#, 4, "hip"),
        (r#""rectangle", width: 100, height: 80"#, 5, "flat"),
        (OBLONG, 1, "shed"),
    ];
    for (plan, storeys, style) in plans {
        assert_levels(&at_origin(&house(plan, storeys, style, "levels: 3"), "unity"), "house", 3, 0.6);
    }
    let court = at_origin(&house(plans[2].0, 3, "hip", "levels: 1"), "unity").triangles("house_LOD1");
    assert!(!blocks(&court, dvec3(0.1, 0.1, 0.2), dvec3(0.1, 30.0, 0.2)));
}

#[test]
fn the_examples_have_their_levels() {
    let exported =
        |name: &str| Scene::exported(&Folder::new(&read(format!("graphs/{name}.ron"))), "--for unity");
    assert_levels(&exported("inn"), "inn", 3, 1.0);
    assert!(read("graphs/inn.ron").matches("kind:").count() <= 45);
    let ruin = exported("ruin");
    assert!(
        ruin.triangles("ruin_LOD1").len() < ruin.triangles("ruin_LOD0").len() / 3
            && ruin.triangles("ruin_LOD2").len() <= 200
    );
}

#[test]
fn a_rock_is_simplified_and_a_tile_of_ground_keeps_its_border() {
    let rock = at_origin(
        r#""ball": (kind: "sphere", radius: 2, segments: 48), "out": (kind: "asset", shapes: (from: "ball"), name: "a", levels: 2)"#,
        "unity",
    );
    assert_levels(&rock, "a", 2, 0.2);
    let ground = r#""plan": (kind: "rectangle", width: 12, height: 12), "hills": (kind: "deform", shapes: (from: "plan"), by: (0, "sin(40 * x) * cos(30 * z)", 0)),
        "out": (kind: "asset", shapes: (from: "hills"), name: "a", levels: 1)"#;
    let scene = at_origin(ground, "unity");
    let [full, light] = ["a_LOD0", "a_LOD1"].map(|name| scene.triangles(name));
    let [min, max] = extent(&full);
    let border = full
        .as_flattened()
        .iter()
        .filter(|point| [min.x, max.x].contains(&point.x) || [min.z, max.z].contains(&point.z));
    assert!(
        light.len() <= full.len() / 4
            && border.clone().count() > 90
            && border.into_iter().all(|point| light.as_flattened().contains(point))
    );
}

#[test]
fn levels_and_colliders_that_are_brought_go_with_their_asset() {
    let nodes = r#""row": (kind: "repeat", count: 2, step: (10, 0, 0)), "full": (kind: "sphere", on: (from: "row"), radius: 1),
        "far": (kind: "box", on: (from: "row"), x: "1 + i"), "fair": (kind: "box", on: (from: "row"), y: 3),
        "first": (kind: "tag", shapes: (from: "fair"), name: "lod", value: 1), "block": (kind: "box", on: (from: "row"), z: 4),
        "assets": (kind: "asset", shapes: (from: "full"), by: "i", name: "a{i}", far: [(from: "far"), (from: "first")], collider: (from: "block")),
        "out": (kind: "transform", shapes: (from: "assets"), rotate: (20, 30, 0), translate: (5, 6, 7))"#;
    let scene = at_origin(nodes, "unity");
    for (name, size) in [
        ("a0_LOD2", [1.0; 3]),
        ("a1_LOD2", [2.0, 1.0, 1.0]),
        ("a1_LOD1", [1.0, 3.0, 1.0]),
        ("a1_collider", [1.0, 1.0, 4.0]),
    ] {
        let [min, max] = extent(&scene.triangles(name));
        assert!(
            (max - min).abs_diff_eq(size.into(), 1e-5) && (min + max).abs_diff_eq(2.0 * DVec3::Y, 1e-5),
            "{name}: {min} {max}"
        );
    }
    assert_eq!(at_origin(nodes, "godot").names(), ["a0", "a0-convcolonly", "a1", "a1-convcolonly"]);
    refused(&graph(&nodes.replace("value: 1", "value: 1.5")), &["far", "lod", "1.5"]);
}

#[test]
fn a_level_and_a_collider_that_are_brought_bend_with_their_asset() {
    let nodes = r#""full": (kind: "box", HERE, y: 4, at: (0, 2, 0)), "far": (kind: "box", HERE, y: 2, at: (0, 1, 0)),
        "socket": (kind: "point", HERE, at: (0, 4, 0)),
        "post": (kind: "asset", shapes: [(from: "socket"), (from: "full")], name: "post", far: (from: "far"), collider: (from: "full")),
        "moved": (kind: "transform", shapes: (from: "post"), rotate: (0, 40, 0), translate: (5, 0, 7), scale: (2, 2, 2)),
        "taller": (kind: "deform", shapes: (from: "moved"), by: (0, "y / 4", 0), edge: 9),
        "out": (kind: "deform", shapes: (from: "taller"), by: (0, "y / 5", 0))"#;
    for text in anywhere::graphs_everywhere(nodes) {
        let scene = Scene::exported(&Folder::new(&text), "--for unity");
        let [full, far, collider] =
            ["post_LOD0", "post_LOD1", "post_collider"].map(|name| scene.triangles(name));
        assert_eq!([far.len(), collider.len()], [12, 12]);
        for (mesh, wanted) in [(&full, 6.0), (&far, 3.0), (&collider, 6.0)] {
            within(volume(mesh), wanted, 1e-5);
        }
        assert!(extent(&collider).iter().zip(extent(&full)).all(|(a, b)| a.abs_diff_eq(b, 1e-5)), "{text}");
    }
}

/// The triangles of each node whose name has some word.
fn colliders(scene: &Scene, word: &str) -> Vec<Vec<[DVec3; 3]>> {
    scene.names().into_iter().filter(|name| name.contains(word)).map(|name| scene.triangles(name)).collect()
}

#[test]
fn a_house_is_entered_by_its_door_and_not_by_its_windows() {
    let nodes = house(OBLONG, 2, "gable", r#"collision: "mesh""#);
    let sagging = nodes.replace(
        r#""out": (kind: "asset", shapes: [(from: "facade"), (from: "slabs"), (from: "roof")]"#,
        r#""bent": (kind: "deform", shapes: [(from: "facade"), (from: "slabs"), (from: "roof")], by: ("0.004 * y * y", "-0.03 * y * cos(18 * x)", 0), edge: 1),
        "out": (kind: "asset", shapes: (from: "bent")"#,
    );
    for (nodes, engine, word) in
        [(&nodes, "godot", "-colonly"), (&nodes, "unreal", "UCX_house_"), (&sagging, "unreal", "UCX_house_")]
    {
        let all = colliders(&at_origin(nodes, engine), word).concat();
        // The door is in the middle of three bays, and the pivot under the lowest slab.
        let is_open = |x: f64, y: f64| !blocks(&all, dvec3(x, y + 0.25, 9.0), dvec3(x, y + 0.25, 0.1));
        assert!(is_open(-0.4, 0.1) && is_open(0.4, 1.95) && is_open(0.01, 1.0), "{engine}");
        assert!(
            ![(3.1, 1.5), (-3.1, 4.5), (1.5, 1.0), (0.01, 4.5)].iter().any(|&(x, y)| is_open(x, y)),
            "{engine}"
        );
    }
}

#[test]
fn the_convex_pieces_of_a_solid_fill_just_that_solid() {
    let nodes = r#""wall": (kind: "box", x: 3, y: 1.5, z: 0.5), "hole": (kind: "cylinder", radius: 0.4, length: 3, segments: 6),
        "lying": (kind: "transform", shapes: (from: "hole"), rotate: (90, 0, 0)), "cut": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "lying")),
        "out": (kind: "asset", shapes: (from: "cut"), name: "a", collision: "mesh")"#;
    let pieces = colliders(&at_origin(nodes, "unreal"), "UCX_a_");
    within(pieces.iter().map(|piece| volume(piece)).sum(), 0.5 * (4.5 - 1.5 * 3f64.sqrt() * 0.16), 1e-5);
    for piece in &pieces {
        let is_behind = |[a, b, c]: &[DVec3; 3], point: &DVec3| (b - a).cross(c - a).dot(point - a) < 1e-6;
        assert!(piece.iter().all(|face| piece.as_flattened().iter().all(|point| is_behind(face, point))));
    }
}

#[test]
fn a_box_or_a_hull_is_one_light_solid_that_is_not_seen() {
    for (shape, collision, wanted, share) in [
        (r#""sphere", radius: 1, segments: 64"#, "hull", 4.0 / 3.0 * std::f64::consts::PI, 0.12),
        (r#""sphere", radius: 1, segments: 64"#, "box", 8.0, 1e-6),
        (r#""rectangle", width: 2, height: 5"#, "hull", 0.2, 1e-5),
    ] {
        let scene = at_origin(
            &format!(
                r#""a": (kind: {shape}), "out": (kind: "asset", shapes: (from: "a"), name: "a", collision: "{collision}")"#
            ),
            "godot",
        );
        let triangles = scene.triangles("a-convcolonly");
        within(volume(&triangles), wanted, share * wanted);
        let material = scene.node("a-convcolonly").mesh().unwrap().primitives().next().unwrap().material();
        assert!(triangles.len() < 255 && material.pbr_metallic_roughness().base_color_factor()[3] == 0.0);
    }
}

/// A house as [`house`] makes it, whose parts and those of `more` go through a node before they become an asset.
fn house_through(plan: &str, more: &str, node: &str) -> Scene {
    let parts = r#"shapes: [(from: "facade"), (from: "slabs"), (from: "roof")"#;
    let nodes = house(plan, 2, "hip", r#"levels: 3, collision: "mesh""#)
        .replace(&format!("{parts}]"), r#"shapes: (from: "through")"#);
    at_origin(&format!(r#"{nodes}, "through": (kind: {node}, {parts}{more}])"#), "unity")
}

#[test]
fn a_giants_house_and_a_dolls_have_the_levels_of_ours() {
    let scaled = |scale: f64| {
        house_through(OBLONG, "", &format!(r#""transform", scale: ({scale}, {scale}, {scale})"#))
    };
    let ours = scaled(1.0);
    for scale in [10.0, 0.1] {
        let other = scaled(scale);
        for name in ["house_LOD2", "house_LOD3", "house_collider"] {
            assert_eq!(other.materials(name), ours.materials(name), "{name} at {scale}");
            within(volume(&other.triangles(name)) / scale.powi(3), volume(&ours.triangles(name)), 0.01);
        }
    }
}

#[test]
fn a_house_on_stilts_keeps_them() {
    let nodes = house(r#""rectangle", width: 10, height: 8"#, 1, "hip", "levels: 3")
        .replace(r#"(from: "slabs"), (from: "roof")]"#, r#"(from: "roof"), (from: "posts")]"#)
        + r#", "spots": (kind: "grid", columns: 2, rows: 2, column_step: 9, row_step: 7),
        "posts": (kind: "cylinder", on: (from: "spots"), radius: 0.2, length: 3, at: (0, -1.5, 0))"#;
    let scene = at_origin(&nodes, "unity");
    for level in 1..=3 {
        let height = |name: &str| extent(&scene.triangles(name))[0].y;
        assert!((height(&format!("house_LOD{level}")) - height("house_LOD0")).abs() < 0.2, "{level}");
    }
}

#[test]
fn walls_that_show_only_between_timbers_stay_in_the_shell() {
    let folder = Folder::new(&read("graphs/inn.ron"));
    let scene = Scene::exported(&folder, "--for unity --set long=16 --set age=1.4");
    let shell = scene.triangles("inn_LOD1");
    // Nobody sees through the top storey, from either side.
    let [min, _] = extent(&scene.triangles("inn_LOD0"));
    for step in 0..40 {
        let place = dvec3(min.x + 3.0 + 0.3 * f64::from(step), min.y + 6.6, 0.0);
        assert!(blocks(&shell, place.with_z(-30.0), place.with_z(30.0)), "{place}");
    }
}

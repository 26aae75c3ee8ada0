//! `bevel`, `hull` and `simplify`.

use crate::anywhere::{everywhere, solid_everywhere};
use crate::*;
use std::f64::consts::{PI, SQRT_2};

const PIERCED: &str = r#""wall": (kind: "box", HERE, x: 6, y: 3, z: 0.3), "hole": (kind: "box", HERE, y: 1.5),
    "in": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "hole"))"#;

const HILLS: &str = r#""noise": (kind: "noise", frequency: 0.2, amplitude: 4, octaves: 3, dimensions: 3, seed: SEED),
    "land": (kind: "formula", value: "y - a", a: (from: "noise")),
    "in": (kind: "voxel_mesh", field: (from: "land"), min: (-5, -4, -5), max: (5, 4, 5), cell: 0.5)"#;

/// The figures before and after a node. Read back from a file, the result must be a solid that a boolean takes.
#[track_caller]
fn before_and_after(source: &str, node: &str) -> [Measures; 2] {
    let before = sound(&format!(r#"{source}, "out": (kind: "merge", shapes: (from: "in"))"#));
    let nodes = format!(r#"{source}, "out": ({node}, shapes: (from: "in"))"#);
    let after = measure(&nodes);
    assert_eq!((after.closed, after.genus, after.shells), (true, before.genus, before.shells), "{nodes}");
    let folder = Folder::new(&graph(
        r#""in": (kind: "import_mesh", path: "out.obj"), "out": (kind: "trim", shapes: (from: "in"), origin: (0, 999, 0))"#,
    ));
    Model::parse(&graph(&nodes)).unwrap().evaluate().unwrap().export(folder.path("out.obj")).unwrap();
    let read_back = Model::open(folder.path("model.ron")).unwrap().evaluate();
    assert!(read_back.is_ok(), "{read_back:?} in {nodes}");
    [before, after]
}

#[test]
fn a_chamfered_cube_has_its_closed_form_wherever_it_stands_and_however_it_was_stretched() {
    let volume = 8.0 - 12.0 * 0.02 * 1.6 - 8.0 * 0.008 * 5.0 / 6.0;
    let area = 6.0 * 1.6 * 1.6 + 12.0 * 1.6 * 0.2 * SQRT_2 + 8.0 * 0.02 * 3f64.sqrt();
    let nodes = r#""box": (kind: "box", HERE, x: 0.5, z: 4),
        "cube": (kind: "transform", shapes: (from: "box"), space: "local", scale: (4, 2, 0.5)),
        "out": (kind: "bevel", shapes: (from: "cube"), width: 0.2)"#;
    solid_everywhere(nodes, volume, area, 0);
    assert_eq!(everywhere(nodes)[0].triangles, 44);
}

#[test]
fn many_segments_round_a_cube_as_a_rolling_ball_would() {
    let [_, round] = before_and_after(
        r#""in": (kind: "box", x: 2, y: 2, z: 2)"#,
        r#"kind: "bevel", width: 0.5, segments: 16"#,
    );
    within(round.volume, 1.0 + 6.0 * 0.5 + 3.0 * PI * 0.25 + 4.0 / 3.0 * PI * 0.125, 0.02);
    within(round.area, 6.0 + 6.0 * PI * 0.5 + 4.0 * PI * 0.25, 0.05);
}

#[test]
fn only_edges_sharper_than_the_crease_are_bevelled() {
    let drum = r#""in": (kind: "cylinder", radius: 1, length: 2, segments: 64)"#;
    let [plain, rimmed] = before_and_after(drum, r#"kind: "bevel", width: 0.1"#);
    // Pappus's theorem, for a triangle whose centroid is a third of the way in.
    within(plain.volume - rimmed.volume, 2.0 * 0.005 * 2.0 * PI * (1.0 - 0.1 / 3.0), 1e-4);
    let [plain, same] = before_and_after(drum, r#"kind: "bevel", crease: 90"#);
    assert_eq!((same.triangles, same.volume), (plain.triangles, plain.volume));
}

#[test]
fn a_width_that_does_not_fit_shrinks() {
    for (width, segments) in [(0.02, 1), (0.02, 3), (0.14, 4), (0.5, 2), (100.0, 1)] {
        let node = format!(r#"kind: "bevel", width: {width}, segments: {segments}"#);
        before_and_after(&PIERCED.replace("HERE, ", ""), &node);
        for wall in everywhere(&format!(r#"{PIERCED}, "out": ({node}, shapes: (from: "in"))"#)) {
            // The outer edges and the rims of the hole are 47.2 m long.
            let most = 47.2 * f64::min(width, 0.15).powi(2) / 2.0;
            assert!(wall.genus == 1 && (0.3 * most..1.01 * most).contains(&(4.95 - wall.volume)), "{wall:?}");
        }
    }
}

#[test]
fn a_bevel_keeps_clear_of_a_cavity_and_of_a_thin_mullion() {
    let hollow = r#""a": (kind: "box", x: 2, y: 2, z: 2), "b": (kind: "box", x: 1.96, y: 1.96, z: 1),
        "in": (kind: "subtract", shapes: (from: "a"), cutters: (from: "b"))"#;
    let paired = r#""a": (kind: "box", x: 6, y: 3), "b": (kind: "box", z: 2, at: (0.52, 0, 0)), "c": (kind: "mirror", shapes: (from: "b")),
        "in": (kind: "subtract", shapes: (from: "a"), cutters: (from: "c"))"#;
    for source in [hollow, paired] {
        let [before, after] = before_and_after(source, r#"kind: "bevel", width: 0.2"#);
        assert!(after.triangles > 2 * before.triangles);
    }
}

#[test]
fn roofs_on_surveyed_plans_and_voxel_hills_stay_sound() {
    for seed in seeds(4) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let corners = [(0, 0), (6, 0), (12, 0), (12, 6), (5, 6), (5, 11), (0, 11)];
        let surveyed =
            corners.map(|(x, y)| (f64::from(x) + 0.01 * rng.f64(), f64::from(y) + 0.01 * rng.f64()));
        let roof = format!(
            r#""plan": (kind: "polygon", points: {surveyed:?}), "in": (kind: "roof", shapes: (from: "plan"), pitch: {}, covering: {})"#,
            rng.u8(15..50),
            [r#""""#, "0.2"][usize::from(rng.u8(..2))]
        );
        for source in [roof, HILLS.replace("SEED", &seed.to_string())] {
            let node = format!(r#"kind: "bevel", width: 0.05, segments: {}"#, 1 + seed % 3);
            let [before, after] = before_and_after(&source, &node);
            assert!(after.triangles > before.triangles && (after.volume / before.volume - 1.0).abs() < 0.03);
            let [_, light] = before_and_after(&source, r#"kind: "simplify", ratio: 0.2, error: 1000"#);
            assert!(light.triangles <= (before.triangles / 5).max(40), "{light:?} from {before:?}");
        }
    }
}

#[test]
fn a_second_bevel_leaves_the_flat_faces_where_they_are() {
    let once = r#""wall": (kind: "box", x: 4, y: 3, z: 0.4), "hole": (kind: "box", x: 0.8),
        "cut": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "hole")),
        "in": (kind: "bevel", shapes: (from: "cut"), width: 0.05, segments: 3)"#;
    let [before, after] = before_and_after(once, r#"kind: "bevel", width: 0.05, segments: 3"#);
    spans(&after, [-2.0, -1.5, -0.2], [2.0, 1.5, 0.2]);
    within(after.volume, before.volume, 0.005);
}

#[test]
fn no_error_is_large_enough_to_flatten_a_solid_or_turn_it_inside_out() {
    let plan = r#""plan": (kind: "polygon", points: [(0, 0), (13.9, 0), (13.9, 4.2), (4.9, 4.2), (4.9, 9.5), (0, 9.5)])"#;
    for solid in [r#""extrude", profile: (from: "plan"), height: 9"#, r#""roof", shapes: (from: "plan")"#] {
        for ratio in [0.0, 0.25, 0.4] {
            let node = format!(r#"kind: "simplify", ratio: {ratio}, error: 1000000"#);
            let [before, light] = before_and_after(&format!(r#"{plan}, "in": (kind: {solid})"#), &node);
            assert!(light.triangles < before.triangles && light.volume >= before.volume / 4.0, "{light:?}");
        }
    }
}

#[test]
fn a_building_without_a_floor_keeps_most_of_its_skin() {
    let folder = Folder::new(&graph(
        r#""in": (kind: "import_mesh", path: "block.obj"), "out": (kind: "simplify", shapes: (from: "in"), ratio: 0, error: 1000000)"#,
    ));
    let corners: String =
        (0..8).map(|at| format!("v {} {} {}\n", at / 4 * 10, at / 2 % 2 * 9, at % 2 * 8)).collect();
    folder.write("block.obj", corners + "f 1 2 4 3\nf 5 7 8 6\nf 1 3 7 5\nf 2 6 8 4\nf 3 4 8 7\n");
    assert!(measured(&mut Model::open(folder.path("model.ron")).unwrap()).area >= 404.0 * 2.0 / 3.0);
}

#[test]
fn simplify_leaves_walls_and_thin_glass_as_they_are_by_default() {
    let light = r#""out": (kind: "simplify", shapes: (from: "in"), ratio: 0)"#;
    solid_everywhere(&format!("{PIERCED}, {light}"), 4.95, 39.9, 1);
    solid_everywhere(
        &format!(r#""in": (kind: "box", HERE, x: 1, y: 2, z: 0.004), {light}"#),
        0.008,
        4.024,
        0,
    );
}

#[test]
fn the_error_stops_a_sphere_short_of_the_ratio() {
    let ball = r#""in": (kind: "sphere", radius: 5, segments: 64)"#;
    let [before, light] = before_and_after(ball, r#"kind: "simplify", ratio: 0, error: 0.1"#);
    assert!(light.triangles < before.triangles / 4, "{light:?}");
    within(light.volume, before.volume, 0.1 * before.area);
}

#[test]
fn a_hull_spans_the_notch_with_the_fewest_triangles() {
    let plan = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (2, 0), (4, 0), (4, 1), (1, 1), (1, 5), (0, 5)])"#;
    let nodes = format!(
        r#"{plan}, "in": (kind: "extrude", profile: (from: "plan"), height: 2), "out": (kind: "hull", shapes: (from: "in"))"#
    );
    solid_everywhere(&nodes, 28.0, 28.0 + 2.0 * 16.0, 0);
    assert!(everywhere(&nodes).iter().all(|hull| hull.triangles == 16));
    anywhere::area_everywhere(&format!(r#"{plan}, "out": (kind: "hull", shapes: (from: "plan"))"#), 1, 14.0);

    let foil = sound(
        r#""in": (kind: "box", x: 5000, y: 0.0002, z: 5000), "out": (kind: "hull", shapes: (from: "in"))"#,
    );
    near(foil.volume, 5000.0);

    let hull_of = |points: &str| {
        graph(&format!(
            r#""in": (kind: "polyline", points: {points}), "out": (kind: "hull", shapes: (from: "in"))"#
        ))
    };
    let of = |points: &str| measured(&mut Model::parse(&hull_of(points)).unwrap());
    near(of("[(0, 0, 0), (1, 0, 0), (0, 2, 0), (0, 0, 3)]").volume, 1.0);
    near(of("[(0, 0, 0), (2, 0, 0), (0, 3, 4)]").area, 5.0);
    refused(&hull_of("[(0, 0, 0), (1, 1, 1), (2, 2, 2)]"), &["`out`", "enclose an area"]);
}

#[test]
fn a_lighter_ring_keeps_its_hole_its_volume_and_its_area() {
    let ring = r#""in": (kind: "torus", HERE, major: 3, minor: 1, segments: 96, sides: 48)"#;
    for light in everywhere(&format!(
        r#"{ring}, "out": (kind: "simplify", shapes: (from: "in"), ratio: 0.15, error: 1000)"#
    )) {
        assert!(light.closed && light.genus == 1 && (1370..=1382).contains(&light.triangles), "{light:?}");
        within(light.volume / (6.0 * PI * PI), 1.0, 0.01);
        within(light.area / (12.0 * PI * PI), 1.0, 0.01);
    }
    let [_, least] =
        before_and_after(&ring.replace("HERE, ", ""), r#"kind: "simplify", ratio: 0, error: 1000"#);
    assert!(least.triangles < 60, "{least:?}");
}

#[test]
fn flat_faces_go_first_and_a_thin_shell_does_not_pass_through_itself() {
    let divided = r#""box": (kind: "box", x: 2, y: 3, z: 4), "in": (kind: "displace", shapes: (from: "box"), edge: 0.25)"#;
    let [_, light] = before_and_after(divided, r#"kind: "simplify", ratio: 0.02"#);
    near(light.volume, 24.0);
    near(light.area, 52.0);
    let shell = r#""a": (kind: "sphere", radius: 1, segments: 32), "b": (kind: "icosphere", radius: 0.98, level: 3),
        "in": (kind: "subtract", shapes: (from: "a"), cutters: (from: "b"))"#;
    let [before, light] = before_and_after(shell, r#"kind: "simplify", ratio: 0.1, error: 1000"#);
    // A tenth would not fit between the two.
    assert!(light.volume > 0.0 && light.triangles <= before.triangles / 2, "{light:?}");
}

#[test]
fn all_three_keep_each_paint_in_its_place() {
    for (node, top) in
        [(r#""bevel", width: 0.001"#, 4.0), (r#""hull""#, 4.0), (r#""simplify", ratio: 0.1"#, 4.0)]
    {
        let folder = Folder::new(&graph(&format!(
            r#""box": (kind: "box", x: 2, z: 2), "fine": (kind: "displace", shapes: (from: "box"), edge: 0.2),
            "in": (kind: "paint_faces", shapes: (from: "fine"), name: "turf"), "out": (kind: {node}, shapes: (from: "in"))"#
        )));
        let schedule = folder.ok("schedule model.ron --by material");
        let row = schedule.lines().find(|row| row.contains("turf")).unwrap();
        within(row.split(',').nth(4).unwrap().parse().unwrap(), top, 0.01);
    }
}

#[test]
fn a_tiny_face_narrows_a_bevel_only_beside_it() {
    let arrises = r#""plan": (kind: "rectangle", width: 10, height: 4),
        "eased": (kind: "round_corners", shapes: (from: "plan"), radius: 0.01, segments: 1),
        "block": (kind: "extrude", profile: (from: "eased"), height: 3)"#;
    let socket = r#""whole": (kind: "box", x: 10, y: 3, z: 4, at: (0, 1.5, 0)),
        "socket": (kind: "box", x: 0.05, y: 0.05, z: 0.05, at: (3.1, 3, 1.955)),
        "block": (kind: "subtract", shapes: (from: "whole"), cutters: (from: "socket"))"#;
    for block in [arrises, socket] {
        let bevelled = |name: &str| {
            format!(r#"{block}, "{name}": (kind: "bevel", shapes: (from: "block"), width: 0.1)"#)
        };
        let whole = measure(&bevelled("out"));
        assert_eq!((whole.closed, whole.genus), (true, 0));
        let cut = measure(
            &(bevelled("worn") + r#", "out": (kind: "slice", shapes: (from: "worn"), normal: (1, 0, 0))"#),
        );
        near(cut.area, 12.0 - 2.0 * 0.1 * 0.1);
    }
}

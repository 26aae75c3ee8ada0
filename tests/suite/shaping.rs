//! `deform`, `plot`, `join_paths`, and borders that `simplify` keeps.

use crate::glb::Scene;
use crate::*;
use std::f64::consts::PI;

#[test]
fn a_shear_keeps_a_solids_volume_wherever_it_stands() {
    let nodes = r#""beam": (kind: "box", HERE, x: 6, y: 0.4), "out": (kind: "deform", shapes: (from: "beam"), by: (0, "0.3 * sin(40 * x)", 0), edge: 0.2)"#;
    for text in anywhere::graphs_everywhere(nodes) {
        let measures = measured(&mut Model::parse(&text).unwrap());
        within(measures.volume, 2.4, 2e-3);
        assert!(
            measures.closed
                && measures.genus == 0
                && measures.max.unwrap()[1] - measures.min.unwrap()[1] > 0.5
        );
    }
}

#[test]
fn paths_frames_and_regions_move_with_the_meshes() {
    let bent = |source: &str, more: &str| {
        sound(&format!(
            r#""in": (kind: {source}), "bent": (kind: "deform", shapes: (from: "in"), by: (0, "x", 0)), {more}"#
        ))
    };
    let same = r#""out": (kind: "merge", shapes: (from: "bent"))"#;
    near(bent(r#""polyline", points: [(0, 0, 0), (4, 0, 0)]"#, same).length, 4.0 * 2f64.sqrt());
    near(bent(r#""rectangle", width: 4, height: 3"#, same).area, 12.0 * 2f64.sqrt());
    // The frame tilts by 45°, and so does what is put on it.
    let half = 0.5f64.sqrt();
    spans(
        &bent(r#""point", at: (3, 0, 0)"#, r#""out": (kind: "box", on: (from: "bent"))"#),
        [3.0 - half, 3.0 - half, -0.5],
        [3.0 + half, 3.0 + half, 0.5],
    );
}

#[test]
fn a_field_lifts_what_it_is_wired_to_and_a_fault_names_its_point() {
    let nodes = r#""box": (kind: "box"), "rise": (kind: "formula", value: "y + 0.5"), "out": (kind: "deform", shapes: (from: "box"), field: (from: "rise"))"#;
    spans(&solid(nodes, 2.0, 10.0, 0), [-0.5; 3], [0.5, 1.5, 0.5]);
    refused(
        &graph(
            r#""box": (kind: "box"), "out": (kind: "deform", shapes: (from: "box"), by: (0, "sqrt(x)", 0))"#,
        ),
        &["by", "sqrt", "at (-0."],
    );
    refused(
        &graph(r#""box": (kind: "box"), "out": (kind: "deform", shapes: (from: "box"), by: "x")"#),
        &["by", "three"],
    );
}

#[test]
fn a_closed_plot_is_a_region_in_whichever_plane_it_lies() {
    let plot = |point: &str| {
        sound(&format!(r#""out": (kind: "plot", point: ({point}), segments: 24, closed: true)"#))
    };
    let area = 12.0 * (PI / 12.0).sin();
    let (cos, sin) = (r#""cos(360 * t)""#, r#""sin(360 * t)""#);
    for (point, stretch, min) in [
        (format!("{cos}, 2, {sin}"), 1.0, [-1.0, 2.0, -1.0]),
        (format!("3, {cos}, {sin}"), 1.0, [3.0, -1.0, -1.0]),
        (format!("{cos}, {cos}, {sin}"), 2f64.sqrt(), [-1.0; 3]),
    ] {
        let measures = plot(&point);
        near(measures.area, area * stretch);
        measures.min.unwrap().into_iter().zip(min).for_each(|(got, want)| near(got, want));
    }
    for path in [format!(r#"{cos}, "sin(720 * t)", {sin}"#), format!(r#"{cos}, 0, "sin(720 * t)""#)] {
        assert!(plot(&path).area == 0.0 && plot(&path).length > 2.0 * PI);
    }
    refused(&graph(r#""out": (kind: "plot", point: ("1 / (t - 0.5)", 0, 0))"#), &["point", "t is 0.5"]);
}

#[test]
fn paths_are_joined_by_the_straightest_way_wherever_they_stand() {
    // A cross of four arms, of which one has been surveyed a little off, and a fifth that branches from its end.
    let nodes = |corner: f64| {
        format!(
            r#""a": (kind: "polyline", HERE, points: [(0, 0, 0), (2, 0, 0)]), "b": (kind: "polyline", HERE, points: [(0, 0, 3), (0, 0, 0)]),
            "c": (kind: "polyline", HERE, points: [(-4, 0, 0), (-0.0004, 0, 0)]), "d": (kind: "polyline", HERE, points: [(0, 0, 0), (0, 0, -5)]),
            "e": (kind: "polyline", HERE, points: [(2, 1, 0), (2, 0, 0)]), "box": (kind: "box", HERE),
            "out": (kind: "join_paths", shapes: [(from: "a"), (from: "b"), (from: "c"), (from: "d"), (from: "e"), (from: "box")], corner: {corner})"#
        )
    };
    // Only the two that are in line make 8 m.
    for (corner, items) in [(180.0, 3), (45.0, 4)] {
        let longest_only = nodes(corner)
            .replace(r#""out": (kind: "join_paths""#, r#""joined": (kind: "join_paths""#)
            + r#", "sized": (kind: "inspect", shapes: (from: "joined")), "out": (kind: "filter", shapes: (from: "sized"), keep: "length > 7.5")"#;
        for (all, one) in
            anywhere::graphs_everywhere(&nodes(corner)).iter().zip(anywhere::graphs_everywhere(&longest_only))
        {
            let all = measured(&mut Model::parse(all).unwrap());
            assert_eq!(all.items, items);
            within(all.length, 15.0, 1e-3);
            within(measured(&mut Model::parse(&one).unwrap()).length, 8.0, 1e-6);
        }
    }
}

#[test]
fn a_piece_that_is_shorter_than_the_gap_between_ends_stays_as_it_is() {
    let nodes = r#""speck": (kind: "polyline", points: [(0, 0, 0), (0.0005, 0, 0)]), "out": (kind: "join_paths", shapes: (from: "speck"))"#;
    near(sound(nodes).length, 0.0005);
}

#[test]
fn solid_tiles_with_locked_borders_do_not_part() {
    let nodes = r#""row": (kind: "repeat", count: 2, step: (8, 0, 0)), "tiles": (kind: "box", on: (from: "row"), x: 8, y: 2, z: 8),
        "hills": (kind: "deform", shapes: (from: "tiles"), by: (0, "(y + 1) * 0.3 * sin(50 * x + 10) * cos(70 * z)", 0)),
        "light": (kind: "simplify", shapes: (from: "hills"), ratio: 0.15, error: 5, lock_borders: true),
        "out": (kind: "tag", shapes: (from: "light"), name: "name", value: "'tile' + i")"#;
    let folder = Folder::new(&graph(nodes));
    let share_their_rim = |flags: &str| {
        let scene = Scene::exported(&folder, flags);
        let [left, right] = [("tile0", 4.0), ("tile1", -4.0)].map(|(name, x)| {
            let triangles = scene.triangles(name);
            assert!(triangles.len() < 450);
            let sloping = triangles.iter().filter(|corners| corners.iter().any(|corner| corner.x != x));
            let rim = sloping
                .flatten()
                .filter(|corner| corner.x == x)
                .map(|corner| [corner.y, corner.z].map(|along| (along * 1e4).round() as i64));
            std::collections::BTreeSet::from_iter(rim)
        });
        left == right && left.len() == 40
    };
    assert!(share_their_rim("") && !share_their_rim("--set light.lock_borders=false"));
}

#[test]
fn a_reach_that_is_longer_than_the_pieces_loses_none() {
    let text = r#"(format: 2, nodes: {"drum": (kind: "cylinder", radius: 1, segments: 32), "edges": (kind: "edges", shapes: (from: "drum")),
        "rims": (kind: "join_paths", shapes: (from: "edges"), within: 0.5)}, outputs: {"model": (from: "rims")})"#;
    let rims = measured(&mut Model::parse(text).unwrap());
    assert_eq!(rims.items, 2);
    within(rims.length, 128.0 * (std::f64::consts::PI / 32.0).sin(), 1e-9);
}

//! Draping, the beds of roads, and clipped paths.

use super::*;
use crate::anywhere::{everywhere, graphs_everywhere};
use std::collections::HashMap;

const HILLS: &str = r#""wave": (kind: "formula", value: "2 * sin(5 * x) * cos(4 * z) + x / 20"), "hills": (kind: "ground", height: (from: "wave")),"#;

fn hills(place: DVec2) -> f64 {
    2.0 * (5.0 * place.x).to_radians().sin() * (4.0 * place.y).to_radians().cos() + place.x / 20.0
}

#[test]
fn a_draped_region_keeps_its_outline_everywhere() {
    let nodes = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (10, 0), (10, 10), (0, 10)], holes: [[(2, 2), (4, 2), (4, 4), (2, 4)]]),
        "bumps": (kind: "noise", frequency: 0.2, amplitude: 1), "ground": (kind: "ground", height: (from: "bumps")),
        "out": (kind: "drape", shapes: (from: "plan"), field: (from: "ground"), thickness: 0.15)"#;
    for solid in everywhere(nodes) {
        within(solid.volume, 96.0 * 0.15, 1e-5);
        assert!(solid.closed && solid.genus == 1 && solid.triangles > 100);
    }
    let slope = r#""plan": (kind: "rectangle", width: 10, height: 10), "slope": (kind: "formula", value: "y - 0.05 * x"),
        "out": (kind: "drape", shapes: (from: "plan"), field: (from: "slope"), lift: 1)"#;
    let sheet = sound(slope);
    spans(&sheet, [-5.0, 0.75, -5.0], [5.0, 1.25, 5.0]);
    assert_eq!(sheet.triangles, 2);
}

#[test]
fn neighbours_share_their_points_and_follow_the_ground() {
    let nodes = r#""west": (kind: "polygon", points: [(-30, -30), (3, -30), (3, 30), (-30, 30)]),
        "north": (kind: "polygon", points: [(3, -30), (30, -30), (30, 7), (3, 7)]), "south": (kind: "polygon", points: [(3, 7), (30, 7), (30, 30), (3, 30)]),
        "laid": (kind: "drape", shapes: [(from: "west"), (from: "north"), (from: "south")], field: (from: "hills"))"#;
    let triangles = triangles(&shown(&format!("{HILLS} {nodes}"), &["laid"]), "laid");
    let mut uses = HashMap::new();
    for [a, b, c] in &triangles {
        for [from, to] in [[a, b], [b, c], [c, a]] {
            *uses.entry((from.midpoint(*to) * 1e5 + 0.3).floor().as_i64vec3()).or_insert(0) += 1;
        }
    }
    assert!(uses.iter().all(|(middle, &uses)| uses == 2 || middle.abs().max_element() == 3_000_000));
    let mut rng = fastrand::Rng::with_seed(1);
    for place in (0..500).map(|_| dvec2(rng.f64(), rng.f64()) * 60.0 - 30.0) {
        within(height_at(&triangles, place).unwrap(), hills(place), 0.025);
    }
}

fn graded(lines: &[(Line, &str)], ground: &str) -> Vec<[DVec3; 3]> {
    let nodes = r#""streets": (kind: "streets", shapes: (from: "lines")),
        "beds": (kind: "level", field: (from: "hills"), regions: (from: "streets", output: "lines")),
        "laid": (kind: "drape", shapes: (from: "streets"), field: (from: "beds"), tolerance: 0.005)"#;
    triangles(&shown(&format!("{} {ground} {nodes}", drawn(lines)), &["laid"]), "laid")
}

#[test]
fn roads_are_level_across_and_smooth_along_with_one_height_at_a_junction() {
    let paving = graded(&[(&[(-70.0, 10.0), (70.0, 10.0)], ""), (&[(20.0, -70.0), (20.0, 70.0)], "")], HILLS);
    let height = |x: f64, z: f64| height_at(&paving, dvec2(x, z)).unwrap();
    for x in (-68..68).map(f64::from) {
        within(height(x, 4.5), height(x, 15.5), 0.015);
        within(height(x, 10.0), height(x - 1.0, 10.0).midpoint(height(x + 1.0, 10.0)), 0.035);
    }
    for [x, z] in [[20.0, 10.0], [15.0, 10.0], [20.0, 15.0], [24.0, 6.0]] {
        within(height(x, z), hills(dvec2(20.0, 10.0)), 0.01);
    }
}

#[test]
fn a_path_with_heights_of_its_own_keeps_them() {
    let nodes = r#""ramp": (kind: "polyline", points: [(-40, 2, 0), (40, 6, 0)]), "slope": (kind: "formula", value: "y - 0.1 * z"),
        "bed": (kind: "level", field: (from: "slope"), regions: (from: "ramp"), width: 8),
        "probe": (kind: "polyline", points: [(20, 0, -3.9), (20, 0, 3.9)]), "out": (kind: "drape", shapes: (from: "probe"), field: (from: "bed"))"#;
    spans(&sound(nodes), [20.0, 5.0, -3.9], [20.0, 5.0, 3.9]);
}

#[test]
fn a_bridge_clears_the_road_under_it_and_meets_its_ramps() {
    let paving = graded(&FLYOVER, r#""hills": (kind: "formula", value: "y"),"#);
    for ([x, z], height) in
        [([0.0, 0.0], 5.5), ([0.0, 24.9], 5.5), ([0.0, 25.1], 5.5), ([10.0, 0.0], 0.0), ([0.0, 129.9], 0.0)]
    {
        within(height_at(&paving, dvec2(x, z)).unwrap(), height, 0.02);
    }
}

#[test]
fn a_bent_bridge_with_no_roads_to_it_clears_the_road_in_few_triangles() {
    let lines: [(Line, &str); 2] = [
        (&[(-60.0, 0.0), (60.0, 0.0)], "bridge = 0"),
        (&[(0.0, -30.0), (0.0, 30.0), (40.0, 30.0)], "bridge = 'yes'"),
    ];
    let paving = graded(&lines, r#""hills": (kind: "formula", value: "y - x / 40"),"#);
    let in_the_bend =
        paving.iter().filter(|corners| corners[0].distance(DVec3::new(0.0, 6.0, 30.0)) < 15.0).count();
    assert!(height_at(&paving, DVec2::ZERO).unwrap() > 5.3 && in_the_bend < 300, "{in_the_bend}");
}

#[test]
fn the_ground_of_a_formula_is_found_however_it_reads_y() {
    for (formula, height) in [
        ("y - hypot(x, 4)", 5.0),
        ("-(x - y) + 1", 2.0),
        ("y + y - x", 1.5),
        ("2 * y - x", 1.5),
        ("y - max(x, y / 2)", 3.0),
    ] {
        let nodes = format!(
            r#""ground": (kind: "formula", value: "{formula}"), "line": (kind: "polyline", points: [(3, 0, 0), (3, 0, 1)]),
            "out": (kind: "drape", shapes: (from: "line"), field: (from: "ground"))"#
        );
        spans(&sound(&nodes), [3.0, height, 0.0], [3.0, height, 1.0]);
    }
}

#[test]
fn a_path_that_follows_the_ground_comes_to_meet_one_with_heights() {
    let nodes = r#""low": (kind: "polyline", points: [(-250, 0, 0), (0, 0, 0)]), "high": (kind: "polyline", points: [(0, 24, 0), (60, 30, 0)]),
        "flat": (kind: "formula", value: "y - 20"), "bed": (kind: "level", field: (from: "flat"), regions: [(from: "low"), (from: "high")]),
        "probe": (kind: "polyline", points: [(-250, 0, 0), (0, 0, 0)]), "out": (kind: "drape", shapes: (from: "probe"), field: (from: "bed"))"#;
    spans(&sound(nodes), [-250.0, 20.0, 0.0], [0.0, 24.0, 0.0]);
}

#[test]
fn a_road_has_its_uvs_in_metres_along_its_line() {
    let nodes = r#""bend": (kind: "arc", radius: 40, angle: 90, segments: 30), "streets": (kind: "streets", shapes: (from: "bend")),
        "road": (kind: "filter", shapes: (from: "streets"), keep: "part == 'road'"), "out": (kind: "drape", shapes: (from: "road"))"#;
    let folder = Folder::new(&graph(nodes));
    folder.ok("export model.ron -o road.obj");
    let text = folder.read("road.obj");
    let uvs = text.lines().filter_map(|line| line.strip_prefix("vt ")?.split_once(' '));
    let uvs: Vec<DVec2> = uvs.map(|(u, v)| dvec2(u.parse().unwrap(), v.parse().unwrap())).collect();
    assert!(uvs.len() == 62 && uvs.iter().all(|uv| (uv.x.abs() - 3.5).abs() < 1e-3));
    within(uvs.iter().map(|uv| uv.y).fold(0.0, f64::max), 20.0 * std::f64::consts::PI, 0.02);
}

#[test]
fn regions_and_solids_clip_a_path_everywhere() {
    let line = r#""line": (kind: "polyline", HERE, points: [(-100, 0, 0), (100, 0, 0)]), "ring": (kind: "polyline", HERE, closed: true, points: [(0, 0, 0), (40, 0, 0), (40, 0, 25), (0, 0, 25)])"#;
    for cutter in [r#""rectangle", width: 50, height: 50, at: (0, -3, 0)"#, r#""box", x: 50, y: 2, z: 50"#] {
        // The ring's far side runs along the cutter's edge, and so is within it.
        for (path, [inside, outside], pieces) in [("line", [50.0, 150.0], 2), ("ring", [75.0, 55.0], 1)] {
            let clipped = |kind: &str| {
                everywhere(&format!(
                    r#"{line}, "cutter": (kind: {cutter}, HERE), "out": (kind: {kind}: (from: "cutter"), shapes: (from: "{path}"))"#
                ))
            };
            assert!(
                clipped(r#""intersect", with"#)
                    .iter()
                    .all(|own| own.items == 1 && (own.length - inside).abs() < 1e-4),
                "{path} {cutter}"
            );
            assert!(
                clipped(r#""subtract", cutters"#)
                    .iter()
                    .all(|own| own.items == pieces && (own.length - outside).abs() < 1e-4),
                "{path} {cutter}"
            );
        }
    }
}

#[test]
fn what_cannot_be_draped_is_named() {
    for (shape, words) in [
        (r#""box""#, "a plan region or a path"),
        (r#""rectangle", plane: "wall""#, "not upright"),
        (r#""rectangle", width: 30"#, "no ground"),
    ] {
        let nodes = format!(
            r#""it": (kind: {shape}), "ball": (kind: "formula"), "out": (kind: "drape", shapes: (from: "it"), field: (from: "ball"))"#
        );
        refused(&graphs_everywhere(&nodes)[0], &["`out`", words]);
    }
}

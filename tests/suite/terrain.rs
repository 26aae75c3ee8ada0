//! Fields, and the solids and placements that come from them.

use crate::*;
use std::f64::consts::PI;

fn meshed(nodes: &str, rest: &str) -> String {
    format!(
        r#"{nodes}, "out": (kind: "voxel_mesh", field: (from: "body"), min: (-8, -8, -8), max: (8, 8, 8), {rest})"#
    )
}

fn formula(value: &str) -> String {
    format!(r#""body": (kind: "formula", value: "{value}")"#)
}

#[track_caller]
fn roughly(measures: &Measures, volume: f64, area: f64, genus: usize) {
    assert!(
        (measures.volume / volume - 1.0).abs() < 0.01 && (measures.area / area - 1.0).abs() < 0.01,
        "{measures:?}"
    );
    assert_eq!((measures.closed, measures.genus), (true, genus));
}

#[test]
fn a_body_is_cut_flat_at_the_bounds_and_keeps_its_edges() {
    spans(
        &solid(&meshed(&formula("y - 1.1"), "cell: 0.7"), 256.0 * 9.1, 512.0 + 64.0 * 9.1, 0),
        [-8.0; 3],
        [8.0, 1.1, 8.0],
    );
    solid(
        &meshed(&formula("max(abs(x) - 3.1, abs(y) - 2.2, abs(z) - 1.3)"), "tolerance: 0.001"),
        70.928,
        109.68,
        0,
    );
    // Of the cells' centres, 280 lie within 4 of the origin, in 52 columns.
    let blocks = measure(&meshed(&formula("hypot(x, y, z) - 4"), r#"cell: 1, points: "centre""#));
    assert_eq!((blocks.volume, blocks.area), (280.0, 312.0));
}

#[test]
fn bodies_are_edited_as_fields() {
    let ball = r#""ball": (kind: "formula", value: "hypot(x, y, z) - 5"), "line": (kind: "polyline", points: [(0, -20, 0), (0, 20, 0)]),
        "bore": (kind: "field_tube", path: (from: "line"), radius: 3), "half": (kind: "ground")"#;
    let edited = |body: &str| measure(&meshed(&format!(r#"{ball}, "body": (kind: {body})"#), "cell: 0.25"));
    // The napkin ring, 8 high.
    roughly(
        &edited(r#""field_subtract", a: (from: "ball"), b: (from: "bore")"#),
        512.0 * PI / 6.0,
        128.0 * PI,
        1,
    );
    roughly(
        &edited(r#""field_intersect", a: (from: "ball"), b: (from: "half")"#),
        250.0 * PI / 3.0,
        75.0 * PI,
        0,
    );
    roughly(&edited(r#""field_shell", field: (from: "ball")"#), 244.0 * PI / 3.0, 164.0 * PI, 0);
    roughly(&edited(r#""field_offset", field: (from: "ball"), distance: -2"#), 36.0 * PI, 36.0 * PI, 0);
    roughly(
        &edited(r#""field_transform", field: (from: "ball"), scale: (0.6, 0.6, 0.6), translate: (4, 0, 0)"#),
        36.0 * PI,
        36.0 * PI,
        0,
    );
    let [sharp, blended] = [0, 2].map(|blend| {
        edited(&format!(r#""field_union", a: (from: "half"), b: (from: "ball"), blend: {blend}"#))
    });
    roughly(&sharp, 2048.0 + 250.0 * PI / 3.0, 1024.0 + 25.0 * PI, 0);
    assert!(blended.volume > sharp.volume + 5.0 && blended.area < sharp.area);
}

#[test]
fn detail_keeps_what_coarse_cells_lose() {
    let nodes = formula("min(y + 4, max(hypot(x, z) - 0.3, y - 4))") + r#", "zone": (kind: "box", y: 9)"#;
    near(measure(&meshed(&nodes, "cell: 1")).max.unwrap()[1], -4.0);
    let fine = measure(&meshed(&nodes, r#"cell: 1, detail: (from: "zone"), levels: 3"#));
    assert!(
        fine.closed
            && fine.shells == 1
            && fine.triangles < 12_000
            && (fine.volume - 1024.0 - 0.72 * PI).abs() < 0.1,
        "{fine:?}"
    );
}

#[test]
fn voxelising_keeps_corners_exactly() {
    let voxelised = |solid: &str| {
        format!(r#""a": (kind: {solid}), "out": (kind: "voxelise", shapes: (from: "a"), cell: 0.23)"#)
    };
    let whole = measure(&voxelised(r#""box", x: 3, y: 2, z: 4"#));
    assert_eq!((whole.min, whole.max), (Some([-1.5, -1.0, -2.0]), Some([1.5, 1.0, 2.0])));
    roughly(&whole, 24.0, 52.0, 0);
    let ring = r#""tube", radius: 3, thickness: 1, length: 2, segments: 12"#;
    let wanted = measure(&format!(r#""out": (kind: {ring})"#));
    roughly(&measure(&voxelised(ring)), wanted.volume, wanted.area, 1);
}

#[test]
fn items_are_dropped_on_levelled_ground_and_tagged() {
    let dropped = |ground: &str, rest: &str| {
        measure(&format!(
            r#""slope": (kind: "formula", value: "y - x / 2"), "pad": (kind: "rectangle", width: 6, height: 6, at: (10, 2, 0)),
            "level": (kind: "level", field: (from: "slope"), regions: (from: "pad")), "hut": (kind: "box", x: 4, at: (10, 50, 0)),
            "down": (kind: "drop", shapes: (from: "hut"), field: (from: "{ground}"), {rest}), "probe": (kind: "sample", shapes: (from: "down"), field: (from: "slope")),
            "out": (kind: "box", on: (from: "probe"), x: "1 + ground_high - ground_low", z: "abs(value)")"#
        ))
    };
    spans(&dropped("slope", ""), [8.5, 4.0, -0.25], [11.5, 5.0, 0.25]);
    spans(&dropped("slope", r#"rest: "highest""#), [8.5, 6.0, -0.75], [11.5, 7.0, 0.75]);
    spans(&dropped("level", ""), [9.5, 2.0, -1.25], [10.5, 3.0, 1.25]);
}

#[test]
fn displacing_by_a_constant_grows_a_ball_and_by_noise_keeps_it_closed() {
    let pushed = |field: &str| {
        measure(&format!(
            r#""n": (kind: "noise", frequency: 0.5, amplitude: 0.2, octaves: 2, dimensions: 3), "a": (kind: "icosphere", radius: 2, level: 4),
            "tilt": (kind: "formula", value: "y / 10"), "out": (kind: "displace", shapes: (from: "a"), field: {field}, edge: 0.1)"#
        ))
    };
    roughly(&pushed("1"), 36.0 * PI, 36.0 * PI, 0);
    // Pushed by y / 10 it has the radius 2 + cos(θ) / 5, whose volume is 4π/3 · a (a² + b²).
    assert!((pushed(r#"(from: "tilt")"#).volume / (4.0 * PI / 3.0 * 2.0 * 4.04) - 1.0).abs() < 0.004);
    let rough = pushed(r#"(from: "n")"#);
    assert!(
        rough.closed
            && rough.genus == 0
            && rough.triangles > 10_000
            // Only a ball has no more area than its volume needs.
&& rough.area.powi(3) > 1.005 * 36.0 * PI * rough.volume.powi(2),
        "{rough:?}"
    );
}

#[test]
fn terrain_takes_booleans_and_paint_by_noise() {
    let land = r#""n": (kind: "noise", frequency: 0.12, amplitude: 6, dimensions: 3), "body": (kind: "ground", height: (from: "n")),
        "land": (kind: "voxel_mesh", field: (from: "body"), min: (-8, -8, -8), max: (8, 8, 8), tolerance: 0.02), "pit": (kind: "box", x: 7, y: 16, z: 5, at: (4.5, 0, 1))"#;
    let made = |out: &str| measure(&format!(r#"{land}, "out": (kind: {out}, shapes: (from: "land"))"#));
    let dug = made(r#""subtract", cutters: (from: "pit")"#);
    let spoil = made(r#""intersect", with: (from: "pit")"#);
    let painted = made(r#""paint_faces", when: "field > 0", field: (from: "n")"#);
    assert!(
        dug.closed && spoil.closed && painted.digest != made(r#""paint_faces", when: "field > 0""#).digest
    );
    near(dug.volume + spoil.volume, painted.volume);
}

#[test]
fn faults_name_their_cause() {
    refused(&graph(&meshed(&formula("y"), "cell: 0.0001")), &["`out`", "`cell` of 0.005 would fit"]);
    refused(
        &graph(&meshed(&formula("sqrt(x) - y"), "cell: 1")),
        &["no value at (-7.5, -7.5, -7.5)", "sqrt(-7.5)"],
    );
    refused(
        &graph(&meshed(&formula("y"), "").replace("max: (8, 8, 8)", "max: (8, -9, 8)")),
        &["`min` must be below `max`", "along y"],
    );
    for (value, side) in [("1", "outside"), ("-1", "inside")] {
        let evaluation = Model::parse(&graph(&meshed(&formula(value), ""))).unwrap().evaluate().unwrap();
        mentions(evaluation.warnings().next().unwrap(), &["no surface", side]);
        assert_eq!(evaluation.measure("model").unwrap().items, 0);
    }
    let doubled: String = (1..20)
        .map(|n| format!(r#""f{n}": (kind: "field_union", a: (from: "f{0}"), b: (from: "f{0}")),"#, n - 1))
        .collect();
    refused(
        &graph(&format!(
            r#""f0": (kind: "noise"), {doubled} "out": (kind: "ground", height: (from: "f19"))"#
        )),
        &["500 field nodes"],
    );
}

#[test]
fn moving_the_tunnel_rebuilds_no_house() {
    let folder = Folder::new(&read("graphs/hill_town.ron"));
    for file in ["street.ron", "gatehouse.ron"] {
        folder.write(file, read(format!("graphs/{file}")));
    }
    let out = folder.ok("replay model.ron --json --nodes --set cell=2 --step tunnel=-40");
    let moved: serde_json::Value = serde_json::from_str(out.lines().last().unwrap()).unwrap();
    assert_eq!(
        (&moved["nodes"]["houses"]["state"], &moved["nodes"]["land"]["state"]),
        (&"reused".into(), &"built".into())
    );
}

fn underside(nodes: &str, rest: &str) -> f64 {
    let dropped =
        format!(r#"{nodes}, "out": (kind: "drop", shapes: (from: "item"), field: (from: "ground"), {rest})"#);
    sound(&dropped).min.unwrap()[1]
}

#[test]
fn nothing_drops_through_a_thin_slab_or_off_its_edge() {
    for (top, thickness, width) in
        [(3.0, 0.2, 10.0), (3.1, 0.2, 10.0), (6.0, 0.002, 10.0), (0.15, 0.05, 10.0), (3.0, 0.2, 1.0)]
    {
        let nodes = format!(
            r#""slab": (kind: "box", x: {width}, y: {thickness}, z: {width}, at: (0, {}, 0)), "near": (kind: "distance", shapes: (from: "slab")),
            "flat": (kind: "ground"), "ground": (kind: "field_union", a: (from: "flat"), b: (from: "near")), "item": (kind: "box")"#,
            top - thickness / 2.0
        );
        near(underside(&nodes, ""), top);
    }
}

#[test]
fn the_ground_counts_only_where_the_item_is_over_it() {
    let on = |item: &str, ground: &str| format!(r#"{item}, "ground": (kind: "formula", value: "{ground}")"#);
    for turn in [90, -90] {
        let beam = format!(
            r#""post": (kind: "box", y: 10), "item": (kind: "transform", shapes: (from: "post"), rotate: (0, 0, {turn}))"#
        );
        near(underside(&on(&beam, "y - 0.2 * x"), ""), -1.0);
    }
    let askew = r#""item": (kind: "polygon", points: [(0, 1), (1, 0), (21, 20), (20, 21)])"#;
    near(underside(&on(askew, "y - x + z"), ""), -1.0);
    let line = r#""item": (kind: "polyline", points: [(0, 0, 0), (20, 0, 20)])"#;
    near(underside(&on(line, "y - x + z"), ""), 0.0);
    // The pit is all within the courtyard.
    let court = r#""item": (kind: "polygon", points: [(-9, -9), (9, -9), (9, 9), (-9, 9)], holes: [[(-5, -5), (5, -5), (5, 5), (-5, 5)]])"#;
    near(underside(&on(court, "y + max(0, 4 - hypot(x, z))"), ""), 0.0);
    near(underside(&on(court, "y - hypot(x, z)"), ""), 5.0);
}

#[test]
fn a_weathered_wall_is_sound_and_is_divided_by_its_area() {
    for (length, amplitude, edge) in [(20.0, 0.02, 0.25), (200.0, 0.02, 0.25), (3.0, 0.06, 0.04)] {
        let wall = sound(&format!(
            r#""n": (kind: "noise", amplitude: {amplitude}, frequency: 1, dimensions: 3), "wall": (kind: "box", x: {length}, y: 3, z: 0.3),
            "out": (kind: "displace", shapes: (from: "wall"), field: (from: "n"), edge: {edge})"#
        ));
        let area = 6.6 * length + 1.8;
        within(wall.area / area, 1.0, 0.03);
        assert!(
            wall.closed && wall.genus == 0 && (wall.triangles as f64) < 5.0 * area / (edge * edge),
            "{wall:?}"
        );
    }
}

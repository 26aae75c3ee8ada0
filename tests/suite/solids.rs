//! Each solid against its closed form. Corbel's volumes come from the divergence theorem.

use crate::*;
use std::f64::consts::{PI, TAU};

fn one(fields: &str) -> String {
    format!(r#""out": ({fields})"#)
}

/// The volume and area of a closed profile of (radius, height) turned in `n` flat steps: a stack of frustums.
fn turned(profile: &[(f64, f64)], n: f64) -> (f64, f64) {
    let next = profile.iter().cycle().skip(1);
    profile.iter().zip(next).fold((0.0, 0.0), |(volume, area), (&(a, low), &(b, high))| {
        let slant = (high - low).hypot((b - a) * (PI / n).cos());
        (
            volume + n / 6.0 * (TAU / n).sin() * (high - low) * (a * a + a * b + b * b),
            area + n * (a + b) * (PI / n).sin() * slant,
        )
    })
}

fn arc(radius: f64, from: f64, to: f64, steps: u32, centre: (f64, f64)) -> Vec<(f64, f64)> {
    let angle = |step| (from + (to - from) * f64::from(step) / f64::from(steps)).to_radians();
    (0..=steps)
        .map(|step| (centre.0 + radius * angle(step).cos(), centre.1 + radius * angle(step).sin()))
        .collect()
}

#[test]
fn round_solids() {
    for (n, smooth) in [(3, false), (7, true), (32, false)] {
        let ends = (n / 4).max(1);
        for (fields, profile, genus) in [
            (r#""cylinder", radius: 2, length: 3"#, vec![(0.0, 0.0), (2.0, 0.0), (2.0, 3.0), (0.0, 3.0)], 0),
            (r#""cone", radius: 2, length: 3"#, vec![(0.0, 0.0), (2.0, 0.0), (0.0, 3.0)], 0),
            (
                r#""frustum", bottom: 1, top: 2, length: 3"#,
                vec![(0.0, 0.0), (1.0, 0.0), (2.0, 3.0), (0.0, 3.0)],
                0,
            ),
            (
                r#""tube", radius: 2, thickness: 0.5, length: 3"#,
                vec![(1.5, 0.0), (2.0, 0.0), (2.0, 3.0), (1.5, 3.0)],
                1,
            ),
            (r#""sphere", radius: 2"#, arc(2.0, -90.0, 90.0, (n / 2).max(2), (0.0, 0.0)), 0),
            (
                r#""hemisphere", radius: 2"#,
                [vec![(0.0, 0.0)], arc(2.0, 0.0, 90.0, ends, (0.0, 0.0))].concat(),
                0,
            ),
            (
                r#""capsule", radius: 2, length: 3"#,
                [arc(2.0, -90.0, 0.0, ends, (0.0, 0.0)), arc(2.0, 0.0, 90.0, ends, (0.0, 3.0))].concat(),
                0,
            ),
            (r#""torus", major: 3, minor: 1, sides: 5"#, arc(1.0, 0.0, 360.0, 5, (3.0, 0.0)), 1),
        ] {
            let (volume, area) = turned(&profile, n.into());
            solid(&one(&format!("kind: {fields}, segments: {n}, smooth: {smooth}")), volume, area, genus);
        }
    }
}

#[test]
fn flat_sided_solids() {
    spans(
        &solid(&one(r#"kind: "box", x: 2, y: 3, z: 4"#), 24.0, 52.0, 0),
        [-1.0, -1.5, -2.0],
        [1.0, 1.5, 2.0],
    );
    solid(&one(r#"kind: "prism", x: 6, y: 4, z: 2"#), 24.0, 56.0, 0);
    solid(&one(r#"kind: "prism", x: 3, y: 4, z: 2, right: true"#), 12.0, 36.0, 0);
    let edge = 1.0 / (TAU / 5.0).sin();
    solid(
        &one(r#"kind: "icosphere", radius: 1, level: 0"#),
        5.0 / 12.0 * (3.0 + 5f64.sqrt()) * edge.powi(3),
        5.0 * 3f64.sqrt() * edge * edge,
        0,
    );
    let quad = measure(&one(r#"kind: "quad", x: 3, y: 2"#));
    assert_eq!((quad.area, quad.volume, quad.closed), (6.0, 0.0, false));
}

#[test]
fn fine_solids_approach_their_ideal_forms() {
    let ball = measure(&one(r#"kind: "icosphere", radius: 1, level: 5"#));
    assert!(
        ball.closed
            && (0.999..1.0).contains(&(ball.volume / (4.0 / 3.0 * PI)))
            && (0.999..1.0).contains(&(ball.area / (4.0 * PI)))
    );
    // Steiner's formula, for a 3 × 1 × 0 core grown by 0.5.
    let pillow = measure(&one(r#"kind: "rounded_box", x: 4, y: 2, z: 1, radius: 9, segments: 32"#));
    assert!(pillow.closed && pillow.genus == 0);
    assert!(
        (pillow.volume - (3.0 + PI + PI / 6.0)).abs() < 2e-3 && (pillow.area - (6.0 + 5.0 * PI)).abs() < 3e-3
    );
}

#[test]
fn outlines_as_people_draw_them() {
    for points in [
        "(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)",
        "(0, 0), (0, 4), (2, 4), (2, 4), (2, 2), (4, 2), (4, 0), (1, 0), (0, 0)",
    ] {
        let nodes = format!(
            r#""plan": (kind: "polygon", points: [{points}]), "out": (kind: "extrude", profile: (from: "plan"), height: -2)"#
        );
        spans(&solid(&nodes, 24.0, 56.0, 0), [0.0, -2.0, 0.0], [4.0, 0.0, 4.0]);
    }
    let court = r#""wall": (kind: "polygon", plane: "WALL", holes: [[(1, 1), (2, 1), (2, 2), (1, 2)]]),
        "out": (kind: "extrude", profile: (from: "wall"), height: 2, centre: true)"#;
    spans(&solid(court, 22.0, 58.0, 1), [0.0, 0.0, -1.0], [4.0, 3.0, 1.0]);
    refused(
        &graph(&one(r#"kind: "polygon", points: [(0, 0), (2, 2), (2, 0), (0, 2)]"#)),
        &["`out`", "crosses itself at (1, 1)"],
    );
    refused(&graph(&one(r#"kind: "polygon", holes: [[(9, 9), (8, 9), (9, 8)]]"#)), &["hole lies outside"]);
}

#[test]
fn curves_have_their_lengths_and_areas() {
    near(measure(&one(r#"kind: "star", points: 6, outer: 2, inner: 1"#)).area, 6.0);
    near(measure(&one(r#"kind: "regular_polygon", sides: 4, radius: "sqrt(2)""#)).max.unwrap()[0], 1.0);
    near(measure(&one(r#"kind: "arc", radius: 2, angle: 180, segments: 3"#)).length, 6.0);
    near(measure(&one(r#"kind: "helix", radius: 3, height: 24, angle: 360, segments: 6"#)).length, 30.0);
    let rounded = measure(
        r#""a": (kind: "rectangle", width: 4, height: 4), "out": (kind: "round_corners", shapes: (from: "a"), radius: 1, segments: 3)"#,
    );
    near(rounded.area, 12.0 + 3.0);
    let smooth = measure(
        r#""a": (kind: "circle", radius: 1, segments: 12), "out": (kind: "curve", shapes: (from: "a"))"#,
    );
    assert!((smooth.area - PI).abs() < 0.01);
}

#[test]
fn a_lathe_reads_its_profile_where_it_lies() {
    let (volume, area) = turned(&[(1.0, 0.0), (2.0, 0.0), (2.0, 1.0), (1.0, 1.0)], 8.0);
    let ring = |rest| {
        format!(
            r#""a": (kind: "rectangle", plane: "wall", at: (1.5, 0.5, 0)), "out": (kind: "lathe", profile: (from: "a"), {rest})"#
        )
    };
    solid(&ring("segments: 8"), volume, area, 1);
    spans(
        &solid(&ring("segments: 2, angle: 90"), volume / 4.0, area / 4.0 + 2.0, 0),
        [0.0; 3],
        [2.0, 1.0, 2.0],
    );
    let (volume, area) = turned(&[(0.0, 0.0), (1.0, 0.0), (2.0, 3.0), (0.0, 3.0)], 32.0);
    for points in ["(1, 0), (2, 3)", "(2, 3), (1, 0)", "(0, 0), (-1, 0), (-2, 3)"] {
        solid(
            &format!(
                r#""a": (kind: "polyline", points: [{points}]), "out": (kind: "lathe", profile: (from: "a"))"#
            ),
            volume,
            area,
            0,
        );
    }
}

#[test]
fn mitred_sweeps_keep_their_section() {
    let swept = |path: &str, rest: &str| {
        format!(
            r#""path": ({path}), "section": (kind: "rectangle", width: 0.2, height: 0.1), "out": (kind: "sweep", path: (from: "path"), profile: (from: "section"), {rest})"#
        )
    };
    solid(
        &swept(r#"kind: "polyline", points: [(0, 0, 0), (0, 3, 0), (2, 3, 0), (2, 3, 2), (2, 5, 2)]"#, ""),
        0.18,
        5.44,
        0,
    );
    solid(&swept(r#"kind: "rectangle", width: 4, height: 3"#, ""), 0.28, 8.4, 1);
    // The upright frame rolls by a quarter turn after the riser; the least-twist one does not.
    let stepped = r#"kind: "polyline", points: [(0, 0, 0), (2, 0, 0), (2, 3, 0), (2, 3, 2)]"#;
    solid(&swept(stepped, "upright: false"), 0.14, 4.24, 0);
    let upright = measure(&swept(stepped, ""));
    near(upright.volume, 0.14);
    assert!(upright.closed && upright.shells == 1 && upright.max.unwrap()[0] > 2.099);
    assert!(!measure(&swept(stepped, "cap_ends: false")).closed);
}

//! Stairs that fit their rooms.

use crate::anywhere::{everywhere, holds, warned};
use crate::rooms::volume_everywhere;
use crate::*;

fn stair(width: f64, depth: f64, inputs: &str, output: &str) -> String {
    format!(
        r#""room": (kind: "rectangle", HERE, width: {width}, height: {depth}),
        "stair": (kind: "stair", shapes: (from: "room"), riser: 0.2, going: 0.25, {inputs}),
        "out": (kind: "reroute", shapes: (from: "stair", output: "{output}"))"#
    )
}

/// Of 15 risers of 0.2 m and a waist of 0.12 m. The floor cuts the first tread's underside short.
const TREAD: f64 = 0.25 * (0.1 + 0.12);
const FIRST_TREAD: f64 = 0.25 * (0.2 - 0.04);
const LANDING: f64 = 0.2 + 0.12;

#[test]
fn auto_takes_the_first_form_that_fits() {
    volume_everywhere(&stair(1.2, 6.0, "", "shapes"), 1, FIRST_TREAD + 14.0 * TREAD);
    volume_everywhere(&stair(4.5, 4.5, "", "shapes"), 1, FIRST_TREAD + 13.0 * TREAD + LANDING);
    volume_everywhere(&stair(2.1, 4.0, "", "shapes"), 1, FIRST_TREAD + 13.0 * TREAD + 2.1 * LANDING);
}

#[test]
fn a_stair_stays_in_a_skewed_or_a_bent_room() {
    for points in [
        "(0, 0), (7.3, 0.4), (8.5, 2), (1.1, 1.7)",
        "(0, 0), (4.4, 0), (4.4, 1.1), (1.1, 1.1), (1.1, 4), (0, 4)",
    ] {
        let nodes = format!(
            r#""room": (kind: "polygon", HERE, points: [{points}]), "stair": (kind: "stair", shapes: (from: "room")),
            "shaft": (kind: "extrude", profile: (from: "room"), height: 4),
            "got": (kind: "covered", shapes: (from: "stair"), by: (from: "shaft"))"#
        );
        holds(&nodes, 1, "covered > 0.99999");
    }
}

#[test]
fn a_stair_follows_a_path_round_corners_and_curves() {
    let lines = [
        r#""polyline", HERE, points: [(0, 0, 0), (3, 0, 0), (4.5, 0, 2.5)]"#,
        r#""polyline", HERE, points: [(0, 0, 0), (2, 0, 0), (2, 0, 2.5), (0, 0, 2.5)]"#,
        r#""helix", HERE, radius: 2, height: 3, angle: 130"#,
    ];
    for (line, form) in lines.into_iter().flat_map(|line| [(line, "auto"), (line, "ramp")]) {
        let height = if form == "ramp" { 0.25 } else { 3.0 };
        let nodes = format!(
            r#""line": (kind: {line}), "out": (kind: "stair", shapes: (from: "line"), form: "{form}", height: {height})"#
        );
        for measures in everywhere(&nodes) {
            assert_eq!((measures.closed, measures.shells, measures.genus), (true, 1, 0), "{nodes}");
            within(measures.max.unwrap()[1] - measures.min.unwrap()[1], height, 1e-9);
        }
    }
}

#[test]
fn a_tall_flight_and_a_long_ramp_have_landings() {
    let tall = r#""room": (kind: "rectangle", width: 1, height: 12), "out": (kind: "stair", shapes: (from: "room"), riser: 0.2, going: 0.25, height: 4)"#;
    near(sound(tall).volume, FIRST_TREAD + 18.0 * TREAD + LANDING);
    let ramp = sound(
        r#""room": (kind: "rectangle", width: 1, height: 30), "out": (kind: "stair", shapes: (from: "room"), form: "ramp", height: 1.5)"#,
    );
    near(ramp.max.unwrap()[2] - ramp.min.unwrap()[2], 1.5 * 12.0 + 1.0);
}

#[test]
fn stacked_stairs_leave_two_metres_over_each_tread() {
    let nodes = r#""room": (kind: "rectangle", HERE, width: 2.1, height: 4.6), "floors": (kind: "storeys", shapes: (from: "room"), count: 4),
        "stairs": (kind: "stair", shapes: (from: "floors")),
        "slabs": (kind: BUNDLED: "slabs", floors: (from: "floors"), inset: -1, voids: (from: "stairs", output: "cutter")),
        "faces": (kind: "faces", shapes: (from: "stairs")), "treads": (kind: "filter", shapes: (from: "faces"), keep: "slope == 0"),
        "people": (kind: "extrude", profile: (from: "treads"), height: 2),
        "got": (kind: "covered", shapes: (from: "people"), by: [(from: "stairs"), (from: "slabs")])"#;
    holds(nodes, 0, "covered > 1e-6");
    holds(nodes, 0, "storey == 3");
}

#[test]
fn no_ball_of_100_mm_passes_between_the_balusters() {
    let nodes = stair(2.1, 4.0, "", "railings").replace(r#""out""#, r#""railings""#)
        + r#", "numbered": (kind: "inspect", shapes: (from: "railings")),
        "balusters": (kind: "filter", shapes: (from: "numbered"), keep: "max(size_x, size_z) < 0.05"),
        "got": (kind: "near", shapes: (from: "balusters"), to: (from: "balusters"), except: "index")"#;
    holds(&nodes, 0, "near >= 0.1");
    let railings = &everywhere(&stair(2.1, 4.0, "", "railings"))[0];
    assert!(railings.items > 150);
    near(railings.max.unwrap()[1], 3.0 + 1.1);
}

#[test]
fn a_room_that_is_too_small_goes_to_the_rest() {
    let nodes = stair(1.2, 1.5, "", "rest").replace("HERE,", "");
    warned(&nodes, &["no stair fits", "`rest`"]);
    near(measure(&nodes).area, 1.8);
}

#[test]
fn a_stair_keeps_clear_of_the_doors_of_both_its_floors() {
    let house = |pattern: &str| {
        format!(
            r#""plan": (kind: "rectangle", HERE, width: 11, height: 8.5), "floors": (kind: "storeys", shapes: (from: "plan"), count: 2),
            "rooms": (kind: "split", shapes: (from: "floors"), pattern: "{pattern}"),
            "house": (kind: BUNDLED: "walls_and_openings", rooms: (from: "rooms")),
            "hall": (kind: "filter", shapes: (from: "house", output: "spaces"), keep: "room == 'Hall'"),
            "stair": (kind: "stair", shapes: (from: "hall")),
            "got": (kind: "near", shapes: (from: "house", output: "doors"), to: [(from: "stair"), (from: "stair", output: "cutter")])"#
        )
    };
    holds(&house("~1:Living | 2.2:Hall | ~1:Kitchen"), 0, "near < 0.05");
    let walls = house("~1").replace(r#"output: "spaces"), keep: "room == 'Hall'""#, r#"output: "walls")"#);
    refused(
        &crate::anywhere::graphs_everywhere(
            &(walls + r#", "out": (kind: "reroute", shapes: (from: "stair"))"#),
        )[0],
        &["`spaces`", "class `wall`"],
    );
}

#[test]
fn a_steep_ramp_and_a_storey_of_no_height_are_named() {
    let line = r#""line": (kind: "polyline", points: [(0, 0, 0), (5, 1, 0)]), "out": (kind: "stair", shapes: (from: "line"), form: "ramp")"#;
    warned(line, &["steeper than 1 in 12"]);
    let room = r#""room": (kind: "rectangle"), "low": (kind: "tag", shapes: (from: "room"), name: "storey_height", value: -3), "out": (kind: "stair", shapes: (from: "low"))"#;
    refused(&graph(room), &["storey_height", "-3"]);
}

//! Rooms and their walls: `partitions`, layers, and the doors and windows that go through them.

use crate::anywhere::{everywhere, holds, warned};
use crate::*;

/// Each is 4.95 by 8 m clear.
pub const TWO_ROOMS: &str = r#""plan": (kind: "rectangle", HERE, width: 10.6, height: 8.6),
    "halves": (kind: "split", shapes: (from: "plan"), pattern: "~1:Hall | ~1:Study")"#;
const OUTER_WALL: f64 = (10.6 * 8.6 - 80.0) * 3.0;

#[track_caller]
pub fn volume_everywhere(nodes: &str, items: usize, volume: f64) {
    for measures in everywhere(nodes) {
        assert_eq!((measures.items, measures.closed), (items, true), "{nodes}");
        within(measures.volume, volume, 1e-5);
    }
}

fn output(nodes: &str, inputs: &str, name: &str, node: &str) -> String {
    format!(
        r#"{nodes}, "walls": (kind: "partitions", {inputs}), "{node}": (kind: "reroute", shapes: (from: "walls", output: "{name}"))"#
    )
}

#[test]
fn two_rooms_have_one_wall_between_them_and_spaces_up_to_the_soffit() {
    let of = |name| output(TWO_ROOMS, r#"shapes: (from: "halves")"#, name, "out");
    volume_everywhere(&of("shapes"), 2, OUTER_WALL + 0.1 * 8.0 * 2.75);
    volume_everywhere(&of("spaces"), 2, 79.2 * 2.75);
}

#[test]
fn a_panel_knows_its_room_and_what_is_beyond() {
    let sides = output(TWO_ROOMS, r#"shapes: (from: "halves")"#, "sides", "got");
    holds(&sides, 2, "!external && abs(width - 8) < 1e-6 && thickness == 0.1 && other_room != room");
    holds(&sides, 4, "external && abs(width - 4.95) < 1e-6 && thickness == 0.3 && other_room == ''");
    holds(&sides, 4, "widest");
    holds(&sides, 1, "way_in");
    holds(&sides, 1, "way_in && room == 'Study' && other_room == 'Hall'");
}

#[test]
fn an_open_line_has_no_wall_and_the_thicker_side_counts() {
    let walls = |inner: &str| {
        output(TWO_ROOMS, &format!(r#"shapes: (from: "halves"), inner: "{inner}""#), "shapes", "out")
    };
    volume_everywhere(&walls("if(room == 'Study', 0, 0.1)"), 1, OUTER_WALL);
    volume_everywhere(&walls("if(other_room == 'Hall', 0.2, 0.1)"), 2, OUTER_WALL + 0.2 * 8.0 * 2.75);
    volume_everywhere(&walls("board 0.02 | stud 0.08 | board 0.02"), 4, OUTER_WALL + 0.12 * 8.0 * 2.75);
}

#[test]
fn paths_close_rooms_from_the_faces_of_the_walls_and_frames_name_them() {
    // The second ends 8 mm short of the first, and the third ends freely.
    let drawn = r#""plan": (kind: "rectangle", HERE, width: 10.6, height: 8.6),
        "across": (kind: "polyline", HERE, points: [(0, 0, -4), (0, 0, 4)]),
        "along": (kind: "polyline", HERE, points: [(0.008, 0, 1), (5.3, 0, 1)]),
        "screen": (kind: "polyline", HERE, points: [(-5.3, 0, 0), (-3, 0, 0)]),
        "spot": (kind: "grid", HERE, columns: 1, rows: 1),
        "moved": (kind: "transform", shapes: (from: "spot"), space: "local", translate: (2, 0, 3)),
        "label": (kind: "tag", shapes: (from: "moved"), name: "room", value: "'Bath'")"#;
    let shapes =
        r#"shapes: [(from: "across"), (from: "plan"), (from: "along"), (from: "screen"), (from: "label")]"#;
    let walls = 0.1 * (8.0 + 4.95 + 2.0);
    volume_everywhere(&output(drawn, shapes, "spaces", "out"), 3, (80.0 - walls) * 2.75);
    volume_everywhere(&output(drawn, shapes, "shapes", "out"), 5, OUTER_WALL + walls * 2.75);
    let sized =
        output(drawn, shapes, "spaces", "spaces") + r#", "got": (kind: "inspect", shapes: (from: "spaces"))"#;
    holds(&sized, 1, "room == 'Bath' && abs(volume - 4.95 * 2.95 * 2.75) < 1e-5");
    warned(
        r#""line": (kind: "polyline"), "out": (kind: "partitions", shapes: (from: "line"))"#,
        &["closes no room"],
    );
}

#[test]
fn a_courtyard_has_outer_walls() {
    let plan = r#""block": (kind: "rectangle", HERE, width: 20, height: 14), "yard": (kind: "rectangle", HERE, width: 8, height: 4),
        "plan": (kind: "subtract", shapes: (from: "block"), cutters: (from: "yard")),
        "halves": (kind: "split", shapes: (from: "plan"), pattern: "~1 | ~1")"#;
    let inside = 19.4 * 13.4 - 8.6 * 4.6;
    volume_everywhere(
        &output(plan, r#"shapes: (from: "halves")"#, "spaces", "out"),
        2,
        (inside - 0.88) * 2.75,
    );
    holds(&output(plan, r#"shapes: (from: "halves")"#, "sides", "got"), 12, "external");
    let crossed = format!(r#"{plan}, "line": (kind: "polyline", HERE, points: [(0, 0, -9), (0, 0, 9)])"#);
    volume_everywhere(
        &output(&crossed, r#"shapes: [(from: "plan"), (from: "line")]"#, "spaces", "out"),
        2,
        (inside - 0.88) * 2.75,
    );
}

/// Walls and spaces fill the floor, with no gap and no overlap.
#[test]
fn surveyed_rooms_on_a_skewed_grid_fill_their_floor() {
    for seed in seeds(12) {
        let mut random = fastrand::Rng::with_seed(seed);
        let scale = if seed % 3 == 0 { 10.0 } else { 1.0 };
        let mut corner = |index: usize| {
            [index % 4, index / 4].map(|step| scale * (4.0 * step as f64 + 1.6 * random.f64()))
        };
        let grid: Vec<[f64; 2]> = (0..16).map(&mut corner).collect();
        let cells = [0, 1, 2, 4, 5, 6, 8, 9];
        let room = |cell: usize| {
            let surveyed = |index: usize| grid[index].map(|along| along + 0.012 * (random.f64() - 0.5));
            let points =
                [cell, cell + 1, cell + 5, cell + 4].map(surveyed).map(|[x, z]| format!("({x}, {z})"));
            format!(r#""{cell}": (kind: "polygon", points: [{}])"#, points.join(", "))
        };
        let rooms = cells.map(room).join(", ");
        let wires = cells.map(|cell| format!(r#"(from: "{cell}")"#)).join(", ");
        let nodes = format!(
            r#"{rooms}, "walls": (kind: "partitions", shapes: [{wires}], slab: 0, inner: "0.1 + 0.1 * (random(0, 1) > 0.5)")"#
        );
        let both = r#"shapes: [(from: "walls"), (from: "walls", output: "spaces")]"#;
        let apart = sound(&format!(r#"{nodes}, "out": (kind: "merge", {both})"#));
        let united = sound(&format!(r#"{nodes}, "out": (kind: "union", {both})"#));
        assert_eq!((apart.items, united.shells, united.genus), (1 + 10 + 8, 1, 0), "{seed}");
        within(apart.volume, united.volume, 1e-5 * scale * scale);
        let outline = [0, 1, 2, 3, 7, 11, 10, 14, 13, 12, 8, 4, 0].map(|index| grid[index]);
        let area: f64 =
            outline.windows(2).map(|ends| (ends[0][0] * ends[1][1] - ends[0][1] * ends[1][0]) / 2.0).sum();
        within(united.volume / 3.0, area, 0.4 * scale);
    }
}

#[test]
fn rooms_that_are_drawn_one_by_one_and_stacked_are_one_building() {
    let nodes = r#""west": (kind: "rectangle", HERE, width: 5.3, height: 8.6, at: (-2.65, 0, 0)),
        "east": (kind: "rectangle", HERE, width: 5.3, height: 8.6, at: (2.65, 0, 0)),
        "floors": (kind: "storeys", shapes: [(from: "west"), (from: "east")], count: 2)"#;
    volume_everywhere(
        &output(nodes, r#"shapes: (from: "floors")"#, "shapes", "out"),
        4,
        2.0 * (OUTER_WALL + 2.2),
    );
}

#[test]
fn an_extension_shares_the_wall_of_its_house() {
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 10.6, height: 8.6),
        "house": (kind: "storeys", shapes: (from: "plan"), count: 1),
        "plot": (kind: "rectangle", HERE, width: 3, height: 4, at: (6.8, 0, 0)),
        "shed": (kind: "storeys", shapes: (from: "plot"), count: 1, height: 2.5)"#;
    let both = r#"shapes: [(from: "house"), (from: "shed")]"#;
    let volume = OUTER_WALL + (12.0 - 2.7 * 3.4) * 2.5;
    volume_everywhere(&output(nodes, both, "shapes", "out"), 2, volume);
    holds(&output(nodes, both, "sides", "got"), 1, "way_in && !external && abs(width - 3.4) < 1e-6");
    let facade = format!(
        r#"{nodes}, "facade": (kind: BUNDLED: "facade", floors: [(from: "house"), (from: "shed")], sill: 2.9, door: "none"),
        "out": (kind: "reroute", shapes: (from: "facade", output: "walls"))"#
    );
    volume_everywhere(&facade, 2, volume);
}

#[test]
fn each_layer_of_a_wall_is_an_item_and_a_window_goes_through_them_all() {
    let wall = r#""plan": (kind: "rectangle", HERE, width: 10, height: 8),
        "wall": (kind: "wall", shapes: (from: "plan"), layers: "brick 0.1 | wool 30 cm | block 0.2"),
        "sides": (kind: "sides", shapes: (from: "plan")), "windows": (kind: BUNDLED: "window", on: (from: "sides")),
        "cut": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "windows", output: "cutter"))"#;
    for (layer, ring, thickness) in [("brick", 80.0 - 9.8 * 7.8, 0.1), ("block", 9.2 * 7.2 - 8.8 * 6.8, 0.2)]
    {
        let nodes =
            format!(r#"{wall}, "out": (kind: "filter", shapes: (from: "cut"), keep: "layer == '{layer}'")"#);
        volume_everywhere(&nodes, 1, 3.0 * ring - 4.0 * 1.8 * thickness);
    }
    refused(
        &graph(
            r#""plan": (kind: "rectangle"), "out": (kind: "wall", shapes: (from: "plan"), layers: "brick | block 0.1")"#,
        ),
        &["layers", "layer 1", "`brick`"],
    );
}

#[test]
fn a_wall_ends_at_the_underside_of_a_roof() {
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 10, height: 6),
        "roof": (kind: "roof", shapes: (from: "plan"), style: "gable", pitch: 45, covering: 0.2, lift: 3),
        "line": (kind: "polyline", HERE, points: [(0, 0, -3), (0, 0, 3)]),
        "out": (kind: "wall", shapes: (from: "line"), thickness: 0.1, side: "centre", up_to: (from: "roof"))"#;
    volume_everywhere(nodes, 1, 0.1 * (18.0 + 9.0));
}

#[test]
fn a_window_narrows_to_its_panel_and_stays_on_it() {
    let cutter = |inputs: &str| {
        sound(&format!(
            r#""panel": (kind: "rectangle", plane: "wall", width: 2, height: 3),
            "window": (kind: "group", file: "corbel:library", group: "window", on: (from: "panel"), {inputs}),
            "out": (kind: "reroute", shapes: (from: "window", output: "cutter"))"#
        ))
    };
    spans(&cutter("width: 3"), [-0.9, 0.9, -0.3], [0.9, 2.4, 0.0]);
    spans(&cutter("width: 1, along: 0.25"), [-0.25, 0.9, -0.3], [0.75, 2.4, 0.0]);
    spans(&cutter("width: 1, along: -5"), [-1.0, 0.9, -0.3], [0.0, 2.4, 0.0]);
}

#[test]
fn each_room_gets_a_door_and_a_window_and_the_hall_an_entrance() {
    let house = r#""plan": (kind: "rectangle", HERE, width: 12, height: 6),
        "rooms": (kind: "split", shapes: (from: "plan"), pattern: "~1:Living | 2.8:Hall | ~1:Bedroom"),
        "house": (kind: BUNDLED: "walls_and_openings", rooms: (from: "rooms"))"#;
    let got = |output: &str| {
        format!(r#"{house}, "got": (kind: "reroute", shapes: (from: "house", output: "{output}"))"#)
    };
    // A plain door has two parts and a glazed one three; a window has two, and a sill.
    holds(&got("doors"), 2 * 2, "other_room == 'Hall' && room != 'Hall'");
    holds(&got("doors"), 3, "external && room == 'Hall'");
    for room in ["Living", "Hall", "Bedroom"] {
        holds(&got("windows"), 3, &format!("room == '{room}'"));
    }
}

#[test]
fn a_curved_partition_has_room_for_a_door() {
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 12, height: 9), "ring": (kind: "circle", HERE, radius: 2.5, segments: 48),
        "house": (kind: BUNDLED: "walls_and_openings", rooms: [(from: "plan"), (from: "ring")]),
        "got": (kind: "reroute", shapes: (from: "house", output: "doors"))"#;
    holds(nodes, 2, "!external && bow > 0 && width > 1.2");
}

#[test]
fn a_layer_may_have_a_sum_for_its_thickness_and_a_missing_bar_is_named() {
    let wall = |layers: &str| {
        format!(
            r#""line": (kind: "polyline", points: [(0, 0, 0), (1, 0, 0)]), "out": (kind: "wall", shapes: (from: "line"), height: 1, layers: "{layers}")"#
        )
    };
    near(sound(&wall("brick 0.3 / 3 | class 7 block 200 mm")).volume, 0.3);
    refused(&graph(&wall("brick 0.1 wool 0.2")), &["layer 1", "a name and a thickness"]);
    refused(&graph(&wall("brick 100")), &["layer 1", "100 mm"]);
}

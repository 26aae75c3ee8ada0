//! Storeys, setbacks, roofs with chosen sides, and lots.

use crate::anywhere::*;
use crate::*;

/// An oblong of 10 × 6, and the panels on its short sides.
const PLAN: &str = r#""plan": (kind: "rectangle", HERE, width: 10, height: 6),
    "sides": (kind: "sides", shapes: (from: "plan")),
    "ends": (kind: "filter", shapes: (from: "sides"), keep: "width == 6")"#;

fn on_plan(node: &str, output: &str) -> String {
    format!(
        r#"{PLAN}, "made": (kind: {node}, shapes: (from: "plan")),
        "out": (kind: "merge", shapes: (from: "made", output: "{output}"))"#
    )
}

#[test]
fn storeys_stack_on_a_plan() {
    let stack = format!(r#"{PLAN}, "got": (kind: "storeys", shapes: (from: "plan"), count: 4, first: 5)"#);
    holds(&stack, 1, "storey == 0 && level == 0 && storey_height == 5");
    holds(&stack, 3, "level == 2 + 3 * storey && storey_height == 3 && storey_count == 4");
    near(everywhere(&on_plan(r#""storeys", count: 4, first: 5"#, "top"))[0].min.unwrap()[1], 14.0);
}

#[test]
fn a_solid_is_sliced_just_above_each_floor() {
    let nodes = r#""podium": (kind: "box", HERE, x: 10, y: 6, z: 10, at: (0, 3, 0)),
        "tower": (kind: "box", HERE, x: 4, y: 14, z: 5, at: (0, 7, 0)),
        "mass": (kind: "union", shapes: [(from: "podium"), (from: "tower")]),
        "out": (kind: "storeys", shapes: (from: "mass"))"#;
    area_everywhere(nodes, 4, 240.0);
}

#[test]
fn chosen_sides_have_their_own_setback() {
    let offset = r#""offset", distance: -1, sides: (from: "ends"), side_distance: "width / 3""#;
    area_everywhere(&on_plan(offset, "shapes"), 1, 14.0 * 4.0);
}

#[test]
fn chosen_sides_have_their_own_pitch() {
    let slope = 2f64.sqrt();
    let gabled = r#""roof", pitch: 45, sides: (from: "ends")"#;
    solid_everywhere(&on_plan(gabled, "shapes"), 90.0, 60.0 * (1.0 + slope) + 18.0, 0);
    // The ends run 1.5 m in, which leaves a ridge of 7 m.
    let steep = r#""roof", pitch: 45, sides: (from: "ends"), side_pitch: "atan(2)""#;
    solid_everywhere(&on_plan(steep, "shapes"), 81.0, 60.0 + 51.0 * slope + 9.0 * 5f64.sqrt(), 0);
}

#[test]
fn a_covering_lies_on_the_slopes_and_its_lines_are_given() {
    let roof = r#""roof", pitch: 45, style: "gable", overhang: 1, covering: 0.25"#;
    let slope = 2f64.sqrt();
    solid_everywhere(&on_plan(roof, "shapes"), 24.0, 192.0 * slope + 10.0, 0);
    solid_everywhere(&on_plan(roof, "attic"), 90.0, 60.0 * (1.0 + slope) + 18.0, 0);
    for (output, length) in [("eaves", 24.0), ("verges", 16.0 * slope), ("ridges", 12.0)] {
        everywhere(&on_plan(roof, output)).iter().for_each(|measures| within(measures.length, length, 1e-6));
    }
}

#[test]
fn lots_share_out_the_strip_of_any_block() {
    for seed in seeds(12) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let skew = 90.0 * rng.f64();
        let mut noise = || 0.004 * (rng.f64() - 0.5);
        let notch =
            if seed % 2 == 0 { "(100, 70), (60, 70), (60, 45), (40, 45), (40, 70)" } else { "(100, 70)" };
        let block = format!(
            r#""block": (kind: "polygon", HERE, points: [({skew}, 0), ({}, {}), ({}, 0), {notch}, (20, {}), (0, 70)]),
            "got": (kind: "lots", shapes: (from: "block"), jitter: 0.5, seed: {seed}, depth: 9)"#,
            skew + 30.0,
            noise(),
            skew + 90.0,
            70.0 + noise(),
        );
        let area = |node: &str| everywhere(&format!(r#"{block}, "out": (kind: {node})"#));
        let whole = area(r#""straighten", shapes: (from: "block")"#)[0].area;
        // Equal sums and unions leave room for neither a gap nor an overlap.
        for kind in ["merge", "union"] {
            let parts =
                area(&format!(r#""{kind}", shapes: [(from: "got"), (from: "got", output: "court")]"#));
            parts.iter().for_each(|parts| within(parts.area, whole, 1e-3));
        }
        holds(&block, 0, "frontage < 1");
        let counts = |kind: &str| {
            Vec::from_iter(area(&format!(r#""{kind}", shapes: (from: "got")"#)).iter().map(|all| all.items))
        };
        assert_eq!(counts("pieces"), counts("merge"));
    }
}

#[test]
fn a_split_follows_the_longest_side_and_varies_its_widths() {
    let plan = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (16, 12), (13, 16), (-3, 4)])"#;
    let split = |more: &str| {
        format!(
            r#"{plan}, "got": (kind: "split", shapes: (from: "plan"), axis: "longest", pattern: "~4*"{more})"#
        )
    };
    holds(&split(""), 5, "abs(width - 4) < 1e-7 && abs(height - 5) < 1e-7");
    let varied = split(", jitter: 0.5, seed: 3");
    holds(&varied, 5, "abs(width - 4) > 1e-3");
    area_everywhere(&format!(r#"{varied}, "out": (kind: "union", shapes: (from: "got"))"#), 1, 100.0);
}

#[test]
fn a_bay_knows_whether_a_gable_has_clipped_it() {
    let nodes = r#""end": (kind: "polygon", HERE, plane: "wall", points: [(0, 0), (9, 0), (9, 1), (7, 3), (2, 3), (0, 1)]),
        "got": (kind: "split", shapes: (from: "end"), pattern: "~3*", whole: "whole")"#;
    holds(nodes, 3, "whole == (i == 1)");
}

#[test]
fn open_paths_have_sides_and_offsets() {
    let path = r#""path": (kind: "polyline", HERE, points: [(0, 0, 0), (10, 0, 0), (10, 0, 6)])"#;
    area_everywhere(
        &format!(r#"{path}, "out": (kind: "sides", shapes: (from: "path"), height: 2)"#),
        2,
        32.0,
    );
    let moved =
        everywhere(&format!(r#"{path}, "out": (kind: "offset", shapes: (from: "path"), distance: 1)"#));
    moved.iter().for_each(|measures| within(measures.length, 18.0, 1e-6));
}

#[test]
fn a_mitre_limit_cuts_off_a_sharp_corner() {
    let spike = r#""plan": (kind: "polygon", points: [(0, -1), (20, 0), (0, 1)])"#;
    for node in
        [r#""offset", distance: 1"#, r#""wall", side: "outside", thickness: 1"#, r#""roof", overhang: 1"#]
    {
        let tip = |limit: &str| {
            let out =
                format!(r#"{spike}, "out": (kind: {node}, shapes: (from: "plan"), mitre_limit: {limit})"#);
            sound(&out).max.unwrap()[0]
        };
        near(tip(r#""""#), 20.0 + 401f64.sqrt());
        near(tip("2"), 22.0);
    }
}

#[test]
fn a_corner_frame_turns_along_the_bisector() {
    let nodes = r#""plan": (kind: "rectangle", width: 4, height: 4),
        "corners": (kind: "divide", shapes: (from: "plan"), steps: 1, bisect: true),
        "out": (kind: "polyline", on: (from: "corners"), points: [(0, 0, 0), (0, 0, "sqrt(2)")])"#;
    spans(&sound(nodes), [-3.0, 0.0, -3.0], [3.0, 0.0, 3.0]);
}

#[test]
fn a_panel_of_one_storey_chooses_the_side_of_that_storey() {
    let stepped = |keep: &str| {
        format!(
            r#"{PLAN}, "floors": (kind: "storeys", shapes: (from: "plan")), "panels": (kind: "sides", shapes: (from: "floors")),
            "some": (kind: "filter", shapes: (from: "panels"), keep: "{keep}"),
            "out": (kind: "offset", shapes: (from: "floors"), distance: 0, sides: (from: "some"), side_distance: "-storey")"#
        )
    };
    area_everywhere(&stepped("true"), 3, 60.0 + 32.0 + 12.0);
    area_everywhere(&stepped("storey == 1"), 3, 60.0 + 32.0 + 60.0);
}

#[test]
fn equal_turns_make_all_lots_corners_or_none() {
    let nodes = r#""block": (kind: "circle", HERE, radius: 40, segments: 12), "got": (kind: "lots", shapes: (from: "block"))"#;
    holds(nodes, 0, "corner");
}

/// A plan whose sides of one width move by a distance, and its others by another.
fn set_back(points: &str, width: f64, own: f64, others: f64) -> String {
    format!(
        r#""plan": (kind: "polygon", HERE, points: [{points}]), "sides": (kind: "sides", shapes: (from: "plan"), straighten: false),
        "some": (kind: "filter", shapes: (from: "sides"), keep: "abs(width - {width}) < 0.01"),
        "out": (kind: "offset", shapes: (from: "plan"), distance: {others}, sides: (from: "some"), side_distance: {own})"#
    )
}

#[test]
fn some_sides_move_either_way_while_the_others_stand_still() {
    let ell = "(0, 0), (12, 0), (12, 5), (4, 5), (4, 11), (0, 11)";
    for own in [-1.0, 2.0] {
        area_everywhere(&set_back(ell, 4.0, own, 0.0), 1, 84.0 + 4.0 * own);
        area_everywhere(&set_back(ell, 8.0, own, 0.0), 1, 84.0 + 8.0 * own);
    }
    area_everywhere(&set_back(ell, 4.0, 2.0, -1.0), 1, 10.0 * 3.0 + 2.0 * 9.0);
}

#[test]
fn setbacks_that_differ_at_a_slight_kink_make_a_step() {
    for kink in [-0.1, -0.002, 0.002, 0.1] {
        let points = format!("(0, 0), (15, {kink}), (40, 0), (40, 30), (0, 30)");
        let area = 38.0 * 28.0 - 14.0 * 4.0 - 20.0 * kink;
        everywhere(&set_back(&points, 15.0, -5.0, -1.0)).iter().for_each(|left| within(left.area, area, 0.1));
    }
}

#[test]
fn what_a_tower_leaves_of_its_podium_is_a_terrace() {
    let nodes = r#""podium": (kind: "box", HERE, x: 10, y: 6, z: 10, at: (0, 3, 0)),
        "tower": (kind: "box", HERE, x: 4, y: 14, z: 5, at: (0, 7, 0)),
        "mass": (kind: "union", shapes: [(from: "podium"), (from: "tower")]), "floors": (kind: "storeys", shapes: (from: "mass")),
        "got": (kind: "inspect", shapes: (from: "floors", output: "terraces"))"#;
    holds(nodes, 1, "count == 1 && level == 6 && abs(area - 80) < 1e-6");
}

#[test]
fn storeys_go_up_from_an_underside() {
    let nodes = r#""block": (kind: "box"), "faces": (kind: "faces", shapes: (from: "block")),
        "under": (kind: "filter", shapes: (from: "faces"), keep: "facing == 'down'"), "out": (kind: "storeys", shapes: (from: "under"))"#;
    spans(&everywhere(nodes)[0], [-0.5; 3], [0.5, 5.5, 0.5]);
}

#[test]
fn a_rounded_or_splayed_corner_is_one_lot() {
    for (radius, segments) in [(5, 8), (5, 1), (1, 3), (12, 16)] {
        let lots = format!(
            r#""plan": (kind: "rectangle", HERE, width: 90, height: 50),
            "block": (kind: "round_corners", shapes: (from: "plan"), radius: {radius}, segments: {segments}),
            "lots": (kind: "lots", shapes: (from: "block"), width: 12, depth: 18), "got": (kind: "inspect", shapes: (from: "lots"))"#
        );
        // As with square corners: five lots on each long side and one on each short one.
        crate::anywhere::holds(&lots, 4, "corner && area > 240 && area < 324");
        crate::anywhere::holds(&lots, 12, "!corner && area > 190");
    }
}

//! What nodes do when no option is typed.

use crate::anywhere::*;
use crate::*;

#[test]
fn the_ridge_of_a_square_runs_east_to_west_unless_it_is_turned() {
    for (depth, ridge, span) in [
        (8.0, "auto", [8.0, 0.0]),
        (8.01, "auto", [8.0, 0.0]),
        (9.0, "auto", [0.0, 9.0]),
        (8.0, "north_south", [0.0, 8.0]),
        (12.0, "east_west", [8.0, 0.0]),
    ] {
        let ridges = sound(&format!(
            r#""plan": (kind: "rectangle", width: 8, height: {depth}),
            "roof": (kind: "roof", shapes: (from: "plan"), style: "gable", ridge: "{ridge}"),
            "out": (kind: "merge", shapes: (from: "roof", output: "ridges"))"#
        ));
        let [min, max] = [ridges.min, ridges.max].map(Option::unwrap);
        near(max[0] - min[0], span[0]);
        near(max[2] - min[2], span[1]);
    }
}

#[test]
fn a_turned_ridge_gives_the_same_prism_anywhere() {
    // The gables are 12 wide and 6 high, and lie 8 apart.
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 8, height: 12),
        "out": (kind: "roof", shapes: (from: "plan"), style: "gable", ridge: "east_west", pitch: 45)"#;
    solid_everywhere(nodes, 288.0, 96.0 + 72.0 + 96.0 * 2f64.sqrt(), 0);
}

#[test]
fn a_mitre_is_cut_off_at_four_times_the_distance_unless_its_limit_is_empty() {
    let reach = |limit: &str| {
        let grown = sound(&format!(
            r#""plan": (kind: "polygon", points: [(0, -1), (20, 0), (0, 1)]),
            "out": (kind: "offset", shapes: (from: "plan"), distance: 0.5, {limit})"#
        ));
        grown.max.unwrap()[0] - 20.0
    };
    near(reach(""), 2.0);
    near(reach(r#"mitre_limit: """#), 0.5 * 401f64.sqrt());
    near(reach(r#"mitre_limit: "nonzero(0)""#), 0.5 * 401f64.sqrt());
}

#[test]
fn a_round_tower_has_windows_that_go_through_its_wall() {
    let tower = |segments: u32| {
        format!(
            r#""plan": (kind: "circle", HERE, radius: 6, segments: {segments}), "floors": (kind: "storeys", shapes: (from: "plan"), count: 1),
            "facade": (kind: BUNDLED: "facade", floors: (from: "floors")), "out": (kind: "union", shapes: (from: "facade", output: "walls"))"#
        )
    };
    // A ring has one handle, and each opening adds one. Its 37.7 m have room for at least eight.
    let [fine, coarse, finer] = [48, 20, 200].map(|segments| everywhere(&tower(segments)));
    assert!(fine[0].genus >= 9, "{:?}", fine[0]);
    assert!(
        fine.iter().chain(&coarse).chain(&finer).all(|walls| walls.closed && walls.genus == fine[0].genus)
    );
}

#[test]
fn a_surveyed_side_is_one_side() {
    let plan = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (4, 0.003), (9, -0.002), (12, 0), (12, 7), (0, 7)])"#;
    area_everywhere(
        &format!(r#"{plan}, "out": (kind: "sides", shapes: (from: "plan"), height: 2)"#),
        4,
        76.0,
    );
}

#[test]
fn panels_follow_a_plan_that_is_drawn_askew() {
    // A rectangle of 10 by 5 on a slope of 3 in 4.
    let nodes = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (8, 6), (5, 10), (-3, 4)]),
        "got": (kind: "panels", shapes: (from: "plan"), width: 2.5, height: 2.5)"#;
    holds(nodes, 8, "panel_type == '2500x2500'");
}

#[test]
fn a_faulty_panel_leaves_the_rest_of_its_roof() {
    let folder = Folder::new(&graph(
        r#""plan": (kind: "rectangle", width: 10, height: 6), "sides": (kind: "sides", shapes: (from: "plan")),
        "ends": (kind: "filter", shapes: (from: "sides"), keep: "width < 7"),
        "out": (kind: "roof", shapes: (from: "plan"), sides: (from: "ends"), pitch: 45, side_pitch: "if(facing == 'east', 90, 200)")"#,
    ));
    let ran = folder.run("stats model.ron --json --keep-going");
    mentions(&ran.err, &["side_pitch", "200"]);
    // A prism of 90 m³, less one hipped end of 9.
    let stats: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    near(stats["outputs"]["model"]["volume"].as_f64().unwrap(), 81.0);
}

#[test]
fn a_panel_on_a_surveyed_side_chooses_all_of_it() {
    let nodes = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (4, 0.003), (9, -0.002), (12, 0), (12, 7), (0, 7)]),
        "sides": (kind: "sides", shapes: (from: "plan")), "front": (kind: "filter", shapes: (from: "sides"), keep: "width > 11"),
        "out": (kind: "offset", shapes: (from: "plan"), distance: 0, sides: (from: "front"), side_distance: -1)"#;
    everywhere(nodes).iter().for_each(|left| within(left.area, 60.0, 0.03));
}

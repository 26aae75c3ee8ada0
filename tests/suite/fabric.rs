//! Joined walls, panels, fitted modules, and the bundled groups that make a house.

use crate::anywhere::*;
use crate::*;

/// Walls of 0.2 × 3 on two lines. They must hold just the volume of their union.
#[track_caller]
fn joined(first: &str, second: &str, footprint: f64, perimeter: f64) {
    let walls = |kind: &str| {
        format!(
            r#""a": (kind: "polyline", HERE, points: [{first}]), "b": (kind: "polyline", HERE, points: [{second}]),
            "walls": (kind: "wall", shapes: [(from: "a"), (from: "b")], thickness: 0.2, side: "centre"),
            "out": (kind: "{kind}", shapes: (from: "walls"))"#
        )
    };
    solid_everywhere(&walls("union"), 3.0 * footprint, 2.0 * footprint + 3.0 * perimeter, 0);
    everywhere(&walls("merge")).iter().for_each(|apart| within(apart.volume, 3.0 * footprint, 1e-5));
}

#[test]
fn walls_join_with_no_notch_and_no_overlap() {
    let long = "(0, 0, 0), (10, 0, 0)";
    joined(long, "(10, 0, 0), (10, 0, 5)", 3.0, 30.4);
    joined(long, "(4, 0, -5), (4, 0, 5)", 3.96, 40.0);
    for end in [0.0, 0.003, 0.105] {
        joined(long, &format!("(4, 0, 5), (4, 0, {end})"), 2.98, 30.2);
    }
    // At a slope of 4 in 3 the second wall's middle line is 5 − 0.125 long, and it hides 0.25 of the first.
    joined(long, "(7, 0, 4), (4, 0, 0)", 2.975, 20.4 - 0.25 + 9.75 + 0.2);
}

#[test]
fn a_gable_is_clad_in_panels_that_are_cut_to_it() {
    let clad = r#""end": (kind: "polygon", HERE, plane: "wall", points: [(0, 0), (8, 0), (8, 2), (6, 4), (2, 4), (0, 2)]),
        "clad": (kind: "panels", shapes: (from: "end"), width: 2, height: 2, thickness: 0.1, mullion_width: 0.1)"#;
    let edges = 6.0 * 8.0 + 2.0 * (4.0 + 8f64.sqrt());
    solid_everywhere(
        &format!(r#"{clad}, "out": (kind: "merge", shapes: (from: "clad"))"#),
        2.8,
        56.0 + edges / 10.0,
        0,
    );
    let counted = format!(r#"{clad}, "got": (kind: "total", shapes: (from: "clad"), by: "panel_type")"#);
    holds(&counted, 6, "total == 6 && panel_type == '2000x2000' && warp == 0");
    holds(&counted, 2, "total == 1 && row == 1 && column % 3 == 0 && panel_area == 2");
    let mullions = format!(r#"{clad}, "out": (kind: "merge", shapes: (from: "clad", output: "mullions"))"#);
    everywhere(&mullions).iter().for_each(|bars| assert_eq!((bars.closed, bars.genus), (true, 8)));
}

fn tower(twist: f64) -> String {
    format!(
        r#""plan": (kind: "rectangle", HERE, width: 6, height: 6),
        "floors": (kind: "storeys", shapes: (from: "plan"), count: 4),
        "twisted": (kind: "transform", shapes: (from: "floors"), space: "local", rotate: (0, "{twist} * storey", 0)),
        "skin": (kind: "loft_panels", sections: (from: "twisted"), width: 2, height: 3.5),
        "got": (kind: "total", shapes: (from: "skin"), by: "panel_type")"#
    )
}

#[test]
fn a_twist_warps_the_panels_and_repeats_their_types() {
    holds(&tower(0.0), 36, "total == 36 && warp == 0 && panel_area == 6 && row == storey");
    let bars =
        format!(r#"{}, "out": (kind: "merge", shapes: (from: "skin", output: "mullions"))"#, tower(0.0));
    let length = 36.0 * 3.0 + 48.0 * (2.0 - 0.06);
    solid_everywhere(&bars, length * 0.009, length * 0.42 + 84.0 * 0.018, 0);
    // Three panels to a side, each on four sides and three storeys.
    holds(&tower(10.0), 36, "total == 12 && warp > 0.3 && warp < 0.4");
}

#[test]
fn no_panel_spans_the_start_of_a_curve() {
    let nodes = r#""square": (kind: "rectangle", HERE, width: 30, height: 30),
        "plan": (kind: "round_corners", shapes: (from: "square"), radius: 7),
        "floors": (kind: "storeys", shapes: (from: "plan"), count: 2),
        "got": (kind: "loft_panels", sections: (from: "floors"), width: 4)"#;
    holds(nodes, 16, "panel_type == '4000x3000'");
}

#[test]
fn a_module_is_fitted_into_each_bay() {
    let fitted = |size: &str| {
        format!(
            r#""bay": (kind: "rectangle", HERE, plane: "wall", width: 4, height: 3),
            "module": (kind: "box", x: 1, y: 1, z: 0.5, at: (7, 8, 0)),
            "out": (kind: "fit", on: (from: "bay"), shapes: (from: "module"), size: "{size}")"#
        )
    };
    solid_everywhere(&fitted("stretch"), 6.0, 31.0, 0);
    solid_everywhere(&fitted("proportional"), 13.5, 36.0, 0);
    solid_everywhere(&fitted("actual"), 0.5, 4.0, 0);
    spans(&everywhere(&fitted("actual"))[0], [-0.5, -0.5, -0.25], [0.5, 0.5, 0.25]);
}

const HOUSE: &str = r#""plan": (kind: "rectangle", HERE, width: 9.6, height: 6.6),
    "floors": (kind: "storeys", shapes: (from: "plan"), count: 2)"#;

#[test]
fn a_facade_is_blank_where_a_neighbour_touches_it() {
    let nodes = format!(
        r#"{HOUSE}, "shed": (kind: "box", HERE, x: 4, y: 3, z: 8, at: (6.8, 1.5, 0)),
        "facade": (kind: BUNDLED: "facade", floors: (from: "floors"), neighbours: (from: "shed"), door: "none"),
        "out": (kind: "merge", shapes: (from: "facade", output: "walls"))"#
    );
    let ring = 9.6 * 6.6 - 9.0 * 6.0;
    let windows = 18.0;
    let area = 4.0 * ring + 6.0 * 62.4 + windows * (5.2 * 0.3 - 2.0 * 1.68);
    solid_everywhere(&nodes, 6.0 * ring - windows * 1.68 * 0.3, area, 20);
}

#[test]
fn a_stair_cuts_its_well() {
    // Of 15 treads, those above 0.7 m have under 2 m of headroom below a floor of 0.3 m.
    let nodes = format!(
        r#"{HOUSE}, "foot": (kind: "rectangle", HERE, at: (0, 0, 2)),
        "stair": (kind: BUNDLED: "straight_stair", on: (from: "foot"), riser: 0.2, going: 0.25),
        "out": (kind: BUNDLED: "slabs", floors: (from: "floors"), voids: (from: "stair", output: "cutter"), fit: false)"#
    );
    solid_everywhere(&nodes, (108.0 - 3.0) / 4.0, 210.0 + (60.0 + 8.0) / 4.0, 1);
}

#[test]
fn dormers_cut_their_holes_in_any_slope() {
    for pitch in [42, 50, 65] {
        let nodes = format!(
            r#"{HOUSE}, "roof": (kind: BUNDLED: "finished_roof", plan: (from: "floors", output: "top"), pitch: {pitch}),
            "dormers": (kind: BUNDLED: "dormer", on: (from: "roof", output: "slopes"), roof: (from: "roof", output: "covering")),
            "out": (kind: "merge", shapes: (from: "dormers", output: "roof"))"#
        );
        everywhere(&nodes)
            .iter()
            .for_each(|roof| assert_eq!((roof.closed, roof.shells, roof.genus), (true, 1, 6)));
    }
}

#[test]
fn a_pointed_opening_is_an_equilateral_arch() {
    let nodes = r#""out": (kind: BUNDLED: "opening", HERE, width: 2, height: 4, sill: 0, pointed: true)"#;
    let rise = 3f64.sqrt();
    // Each arc is eight chords of a circle of 48.
    let head = 2.0 * 8.0 * 2.0 * 7.5_f64.to_radians().sin() - rise;
    area_everywhere(nodes, 1, 2.0 * (4.0 - rise) + head);
}

#[test]
fn a_battlement_follows_a_slope() {
    let nodes = r#""path": (kind: "polyline", HERE, points: [(0, 0, 0), (8, 6, 0)]),
        "out": (kind: BUNDLED: "battlement", along: (from: "path"), spacing: 2, height: 2, thickness: 0.4)"#;
    // Five crenels, each 0.64 long in plan and 0.9 deep.
    let side = 16.0 - 5.0 * 0.64 * 0.9;
    solid_everywhere(nodes, 0.4 * side, 2.0 * side + 0.4 * (24.0 + 9.0), 0);
}

#[test]
fn a_surveyed_plan_gets_the_facade_of_a_clean_one() {
    let north: String = (1..16)
        .map(|step| format!("({}, {}),", f64::from(step) * 0.6, f64::from(step % 3 - 1) * 0.003))
        .collect();
    let nodes = format!(
        r#""plan": (kind: "polygon", HERE, points: [(0, 0), {north} (9.6, 0), (9.6, 6.6), (0, 6.6)]),
        "mass": (kind: "extrude", profile: (from: "plan"), height: 3),
        "facade": (kind: BUNDLED: "facade", floors: (from: "plan"), neighbours: (from: "mass"), door: "none"),
        "out": (kind: "merge", shapes: (from: "facade", output: "walls"))"#
    );
    let ring = 9.6 * 6.6 - 9.0 * 6.0;
    solid_everywhere(
        &nodes,
        3.0 * ring - 10.0 * 1.68 * 0.3,
        2.0 * ring + 3.0 * 62.4 + 10.0 * (5.2 * 0.3 - 2.0 * 1.68),
        11,
    );
}

#[test]
fn the_door_is_not_in_the_court() {
    let nodes = r#""plan": (kind: "polygon", points: [(0, 0), (40, 0), (40, 30), (20, 32), (0, 30)], holes: [[(5, 8), (35, 8), (35, 20), (5, 20)]]),
        "facade": (kind: BUNDLED: "facade", floors: (from: "plan")), "got": (kind: "inspect", shapes: (from: "facade", output: "door_bays"))"#;
    holds(nodes, 1, "!court && facing == 'south'");
}

#[test]
fn a_cornice_is_sound_in_a_narrow_recess() {
    let nodes = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (4, 0), (4, 1), (4.6, 1), (4.6, 0), (9, 0), (9, 6), (0, 6)]),
        "out": (kind: BUNDLED: "cornice", along: (from: "plan"))"#;
    everywhere(nodes).iter().for_each(|cornice| assert_eq!((cornice.closed, cornice.genus), (true, 1)));
}

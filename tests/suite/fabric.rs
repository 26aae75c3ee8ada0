//! Joined walls, panels, fitted modules, and the bundled groups that make a house.

use crate::anywhere::*;
use crate::rooms::volume_everywhere;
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

const TERRACE: &str = r#""first": (kind: "rectangle", HERE, width: 8, height: 7), "second": (kind: "rectangle", HERE, width: 8, height: 7, at: (8, 0, 0)),
    "floors": (kind: "storeys", shapes: [(from: "first"), (from: "second")], count: 1)"#;

#[test]
fn a_wall_that_two_plans_share_has_no_windows_and_no_overhang() {
    let bays = format!(
        r#"{TERRACE}, "facade": (kind: BUNDLED: "facade", floors: (from: "floors"), door: "none"),
        "got": (kind: "reroute", shapes: (from: "facade", output: "window_bays"))"#
    );
    holds(&bays, 12, "true");
    let roofs = format!(
        r#"{TERRACE}, "roofs": (kind: BUNDLED: "finished_roof", plan: (from: "floors", output: "top"), overhang: 0.5),
        "out": (kind: "reroute", shapes: (from: "roofs", output: "covering"))"#
    );
    volume_everywhere(&roofs, 2, 17.0 * 8.0 * 0.2);
}

#[test]
fn each_building_has_its_own_inputs_and_no_working_tag_comes_out() {
    let nodes = r#""places": (kind: "repeat", count: 2, step: (20, 0, 0)), "plans": (kind: "rectangle", on: (from: "places"), width: 12.6, height: 6.6),
        "floors": (kind: "storeys", shapes: (from: "plans"), count: 2),
        "facade": (kind: BUNDLED: "facade", floors: (from: "floors"), spacing: "2 + 4 * i", sill: "random(0.5, 1)", door: "none")"#;
    holds(
        &format!(r#"{nodes}, "got": (kind: "reroute", shapes: (from: "facade", output: "window_bays"))"#),
        2 * (18 + 6),
        "true",
    );
    let folder = Folder::new(
        &graphs_everywhere(&format!(r#"{nodes}, "out": (kind: "reroute", shapes: (from: "facade"))"#))[0],
    );
    let known = folder.run("schedule model.ron --by obstacle");
    assert!(known.status != 0 && !known.err.contains("__"), "{}", known.err);
}

#[test]
fn a_lean_to_rises_toward_its_house_and_stops_there() {
    let nodes = r#""plan": (kind: "rectangle", width: 10, height: 8), "floors": (kind: "storeys", shapes: (from: "plan"), count: 2),
        "house": (kind: "group", file: "corbel:library", group: "facade", floors: (from: "floors")),
        "plot": (kind: "rectangle", width: 3, height: 4, at: (0, 0, 6)),
        "roof": (kind: "group", file: "corbel:library", group: "finished_roof", plan: (from: "plot"), against: (from: "house", output: "walls"),
            style: "shed", pitch: 45, lift: 1, overhang: 0.5)"#;
    let part = |output: &str| {
        sound(&format!(r#"{nodes}, "out": (kind: "reroute", shapes: (from: "roof", output: "{output}"))"#))
    };
    spans(&part("covering"), [-2.0, 0.5, 4.0], [2.0, 5.2, 8.5]);
    near(part("trim").min.unwrap()[2], 4.0);
}

#[test]
fn a_flat_roof_lies_within_its_parapet() {
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 10, height: 8), "out": (kind: BUNDLED: "finished_roof", plan: (from: "plan"), style: "flat", parapet: 1)"#;
    volume_everywhere(nodes, 2, 9.4 * 7.4 * 0.2 + (80.0 - 9.4 * 7.4));
}

#[test]
fn a_slab_runs_under_every_wall_that_stands_on_no_other() {
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 10, height: 8), "podium": (kind: "storeys", shapes: (from: "plan"), count: 2),
        "inset": (kind: "offset", shapes: (from: "podium", output: "top"), distance: -2), "tower": (kind: "storeys", shapes: (from: "inset"), count: 1),
        "out": (kind: BUNDLED: "slabs", floors: [(from: "podium"), (from: "tower")])"#;
    volume_everywhere(nodes, 3, (80.0 + 9.4 * 7.4 + 24.0) * 0.25);
}

#[test]
fn a_window_on_a_slope_is_a_rooflight_on_the_covering() {
    let roof = r#""plan": (kind: "rectangle", HERE, width: 10, height: 8), "roof": (kind: BUNDLED: "finished_roof", plan: (from: "plan"), pitch: 60, overhang: 0, covering: 0.4),
        "lights": (kind: BUNDLED: "window", on: (from: "roof", output: "slopes"))"#;
    let pierced = format!(
        r#"{roof}, "out": (kind: "subtract", shapes: (from: "roof", output: "covering"), cutters: (from: "lights", output: "cutter"))"#
    );
    volume_everywhere(&pierced, 1, 80.0 * 0.4 - 2.0 * 1.8 * 0.2);
    holds(
        &format!(
            r#"{roof}, "got": (kind: "near", shapes: (from: "lights"), to: (from: "roof", output: "attic"))"#
        ),
        4,
        "near > 0.18",
    );
}

#[test]
fn no_dormer_is_under_another_roof_and_a_chimney_stands_on_the_ground() {
    let nodes = r#""range": (kind: "rectangle", HERE, width: 9, height: 8), "wing": (kind: "rectangle", HERE, width: 6, height: 14, at: (0, 0, 7)),
        "floors": (kind: "storeys", shapes: [(from: "range"), (from: "wing")], count: 2),
        "roof": (kind: BUNDLED: "finished_roof", plan: (from: "floors", output: "top"), pitch: 50)"#;
    let dormers = format!(
        r#"{nodes}, "dormers": (kind: BUNDLED: "dormer", on: (from: "roof", output: "slopes")),
        "got": (kind: "covered", shapes: (from: "dormers"), by: (from: "roof", output: "attic"))"#
    );
    holds(&dormers, 0, "covered > 0.5");
    let chimneys =
        format!(r#"{nodes}, "out": (kind: BUNDLED: "chimney", roof: (from: "roof", output: "attic"))"#);
    near(everywhere(&chimneys)[0].min.unwrap()[1], 0.0);
}

#[test]
fn no_window_opens_into_the_other_wall_of_a_sharp_corner() {
    let nodes = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (24.6, 0), (23.116, 8.414)]),
        "facade": (kind: BUNDLED: "facade", floors: (from: "plan"), door: "none"), "shell": (kind: "wall", shapes: (from: "plan")),
        "behind": (kind: "box", on: (from: "facade", output: "window_bays"), x: 1.2, y: 1, z: 0.01, at: (0, 1.5, -0.31)),
        "got": (kind: "covered", shapes: (from: "behind"), by: (from: "shell"))"#;
    holds(nodes, 0, "covered > 0");
    holds(nodes, 7 + 7 + 3, "true");
}

#[test]
fn a_lean_to_has_a_back_wall_only_above_its_house() {
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 10, height: 8), "house": (kind: "wall", shapes: (from: "plan"), height: 4),
        "plot": (kind: "rectangle", HERE, width: 6, height: 3, at: (0, 0, 5.5)),
        "roof": (kind: BUNDLED: "finished_roof", plan: (from: "plot"), against: (from: "house"), style: "shed", pitch: 45, lift: 3),
        "trim": (kind: "inspect", shapes: (from: "roof", output: "trim")), "got": (kind: "filter", shapes: (from: "trim"), keep: "size_x > 5.9 && volume > 1")"#;
    holds(nodes, 1, "abs(volume - 6 * 0.3 * 1.85) < 1e-5");
}

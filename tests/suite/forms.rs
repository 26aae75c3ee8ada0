//! Lofts, sweeps and walls that twist, slope and step.

use crate::*;
use std::f64::consts::{PI, SQRT_2};

/// Through these regions, each given by its fields.
fn loft(sections: &[&str]) -> String {
    let nodes: String =
        (0..).zip(sections).map(|(index, fields)| format!(r#""s{index}": ({fields}),"#)).collect();
    let wires: String = (0..sections.len()).map(|index| format!(r#"(from: "s{index}"),"#)).collect();
    format!(r#"{nodes} "out": (kind: "loft", sections: [{wires}])"#)
}

fn square(side: f64, level: f64) -> String {
    format!(r#"kind: "rectangle", width: {side}, height: {side}, at: (0, {level}, 0)"#)
}

#[test]
fn a_twisted_loft_holds_its_ruled_volume_either_way_however_thin() {
    for (turn, depth) in [(30.0_f64, 10.0), (-30.0, 10.0), (60.0, 0.02), (-60.0, 0.02)] {
        let plan = format!(r#"kind: "rectangle", width: 10, height: {depth}"#);
        let top = format!(
            r#"kind: "transform", shapes: (from: "s0"), rotate: (0, {turn}, 0), translate: (0, 30, 0)"#
        );
        let tower = sound(&loft(&[&plan, &top]));
        near(tower.volume, 10.0 * depth * 30.0 * (2.0 + turn.to_radians().cos()) / 3.0);
        assert!(tower.closed && tower.genus == 0);
    }
}

#[test]
fn an_elbow_is_the_same_in_every_direction() {
    for (turn, side) in [(0, 2), (0, -2), (90, 2), (90, -2), (180, 2), (270, -2)] {
        let mouth = format!(r#""mouth": (kind: "rectangle", plane: "wall", at: (0, 2, {side})),"#);
        let turned = format!(r#"kind: "transform", shapes: (from: "mouth"), rotate: (0, {turn}, 0)"#);
        // A trapezium between legs of 2.5 and 1.5, a metre wide.
        solid(&(mouth + &loft(&[&square(1.0, 0.0), &turned])), 2.0, 6.0 + 4.0 * 2f64.sqrt(), 0);
    }
}

#[test]
fn a_loft_steps_back_out_and_inward() {
    let stepped = |levels: [(f64, f64); 4]| {
        loft(&levels.map(|(side, level)| square(side, level)).each_ref().map(String::as_str))
    };
    solid(&stepped([(4.0, 0.0), (4.0, 1.0), (2.0, 1.0), (2.0, 3.0)]), 24.0, 64.0, 0);
    solid(&stepped([(2.0, 3.0), (2.0, 1.0), (4.0, 1.0), (4.0, 0.0)]), 24.0, 64.0, 0);
    // A cup, from its outside and from its inside.
    solid(&stepped([(4.0, 0.0), (4.0, 3.0), (2.0, 3.0), (2.0, 1.0)]), 40.0, 96.0, 0);
    solid(&stepped([(2.0, 1.0), (2.0, 3.0), (4.0, 3.0), (4.0, 0.0)]), 40.0, 96.0, 0);
    let crater = sound(&loft(&[&square(8.0, 0.0), &square(8.0, 5.0), &square(2.0, 1.0)]));
    near(crater.volume, 320.0 - 112.0);
}

#[test]
fn a_helical_deck_holds_its_section_times_its_length_either_way() {
    let volumes = [360, -360].map(|angle| {
        sound(&format!(
            r#""path": (kind: "helix", radius: 8, angle: {angle}), "deck": (kind: "rectangle", width: 4, height: 0.2, plane: "wall"),
            "out": (kind: "sweep", path: (from: "path"), profile: (from: "deck"))"#
        ))
        .volume
    });
    near(volumes[0], volumes[1]);
    within(volumes[0], 0.8 * (48.0 * 16.0 * (PI / 48.0).sin()).hypot(3.0), 0.02);
}

#[test]
fn an_upright_sweep_is_plumb_and_full_size_after_a_ramp() {
    // The ramp runs along x. The second leg starts at (12, rise, 0), and is cut across at its middle.
    for (rise, climb, turn) in [
        (1.0, 0.0, 90.0_f64),
        (1.0, 0.0, 10.0),
        (8.0, 0.0, 90.0),
        (1.0, 1.0, 90.0),
        (0.0, 1.0, -60.0),
        (0.001, 0.0, 90.0),
    ] {
        let (z, x) = turn.to_radians().sin_cos();
        let cut = sound(&format!(
            r#""path": (kind: "polyline", points: [(0, 0, 0), (12, {rise}, 0), ({}, {}, {})]),
            "section": (kind: "rectangle", width: 0.1, plane: "wall", at: (0, 0.5, 0)),
            "parapet": (kind: "sweep", path: (from: "path"), profile: (from: "section")),
            "back": (kind: "transform", shapes: (from: "parapet"), translate: (-12, 0, 0)),
            "along_x": (kind: "transform", shapes: (from: "back"), rotate: (0, {turn}, 0)),
            "out": (kind: "slice", shapes: (from: "along_x"), origin: (6, 0, 0), normal: (1, 0, 0))"#,
            12.0 + 12.0 * x,
            rise + climb,
            12.0 * z
        ));
        near(cut.min.unwrap()[2], -0.05);
        near(cut.max.unwrap()[2], 0.05);
        within(cut.area, 0.1 * (climb / 12.0_f64).hypot(1.0), 1e-5);
    }
}

fn wall(points: &str, rest: &str) -> String {
    format!(
        r#""path": (kind: "polyline", points: [{points}]), "out": (kind: "wall", shapes: (from: "path"), {rest})"#
    )
}

#[test]
fn a_wall_on_a_slight_slope_is_the_level_wall() {
    for seed in seeds(60) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let plan: Vec<[f64; 2]> = (0..rng.usize(3..7))
            .scan([0.0; 2], |at, _| {
                let (z, x) = (f64::from(rng.u8(..24)) * PI / 12.0).sin_cos();
                let length = [0.1, 0.2, 2.0, 5.0][rng.usize(..4)];
                *at = [at[0] + length * x, at[1] + length * z];
                Some(*at)
            })
            .collect();
        let side = format!("side: {:?}", ["inside", "centre", "outside"][rng.usize(..3)]);
        let [level, sloping] = [0.0, 0.001].map(|rise| {
            let points: String =
                plan.iter().map(|[x, z]| format!("({x:?}, {:?}, {z:?}),", rise * rng.f64())).collect();
            sound(&wall(&points, &side))
        });
        assert!(sloping.closed, "seed {seed}");
        assert!((sloping.volume / level.volume - 1.0).abs() < 1e-3, "seed {seed}: {sloping:?} for {level:?}");
        assert!((sloping.area / level.area - 1.0).abs() < 2e-3, "seed {seed}: {sloping:?} for {level:?}");
    }
}

#[test]
fn a_wall_steps_with_its_path() {
    let rest = r#"thickness: 1, height: 2, side: "centre""#;
    solid(&wall("(0, 0, 0), (4, 0, 0), (4, 1, 0), (8, 1, 0)", rest), 16.0, 54.0, 0);
    solid(&wall("(0, 0, 0), (4, 0, 0), (4, 1, 0), (4, 1, 4)", rest), 16.0, 52.0 + 2.0 * 2f64.sqrt(), 0);
    within(sound(&wall("(0, 0, 0), (4, 0, 0), (4, 1, 0.001), (8, 1, 0)", rest)).area, 54.0, 0.01);
    refused(&graph(&wall("(0, 0), (4, 0), (4, 3), (0, 3)", rest)), &["segment 1", "(x, 0, z)"]);
    let upright = Model::parse(&graph(&wall("(0, 0), (4, 0), (4, 3)", rest))).unwrap().evaluate().unwrap();
    mentions(upright.warnings().next().unwrap(), &["segment 1", "(x, 0, z)"]);
}

#[test]
fn a_gently_winding_rail_has_two_triangles_to_a_facet_and_one_volume_either_way() {
    let [left, right] = [360, -360].map(|angle| {
        sound(&format!(
            r#""path": (kind: "helix", radius: 20, height: 2, angle: {angle}, segments: 100),
            "bar": (kind: "rectangle", plane: "wall", width: 0.1, height: 0.1),
            "out": (kind: "sweep", path: (from: "path"), profile: (from: "bar"), mitre: false)"#
        ))
    });
    assert_eq!((left.triangles, right.triangles), (804, 804));
    within(left.volume, right.volume, 1e-10);
    within(left.volume, 0.01 * 100.0 * (40.0 * 1.8_f64.to_radians().sin()).hypot(0.02), 2e-3);
}

#[test]
fn a_loft_round_a_tight_ring_crosses_itself_and_says_so() {
    let nodes = r#""plan": (kind: "rectangle", width: 4, height: 3), "sides": (kind: "sides", shapes: (from: "plan")),
        "ring": (kind: "ring", shapes: (from: "sides"), radius: 0.5), "out": (kind: "loft", sections: (from: "ring"))"#;
    crate::anywhere::warned(nodes, &["crosses itself"]);
}

/// A bar 0.6 m wide and 0.2 m high along a path.
fn moulding(path: &str) -> String {
    format!(
        r#""path": (kind: {path}, HERE), "bar": (kind: "rectangle", width: 0.6, height: 0.2, plane: "wall"),
        "out": (kind: "sweep", path: (from: "path"), profile: (from: "bar"))"#
    )
}

#[test]
fn a_sweep_round_a_tight_corner_is_the_union_of_its_segments() {
    // An L, less the outer corner that the splay cuts off.
    let leg = 0.7 - 0.3 * SQRT_2;
    let plan = 0.6 * 6.1 - leg * leg / 2.0;
    let outline = 13.4 - leg * (2.0 - SQRT_2);
    let nodes = moulding(r#""polyline", points: [(0, 0, 0), (3, 0, 0), (3.1, 0, 0.1), (3.1, 0, 3)]"#);
    crate::anywhere::solid_everywhere(&nodes, 0.2 * plan, 2.0 * plan + 0.2 * outline, 0);
}

#[test]
fn a_ring_that_is_smaller_than_its_profile_has_no_hole() {
    crate::anywhere::solid_everywhere(&moulding(r#""rectangle", width: 0.4, height: 0.4"#), 0.2, 2.8, 0);
    let apothem = 0.2 * (PI / 24.0).cos() + 0.3;
    let outline = 48.0 * apothem * (PI / 24.0).tan();
    let plan = outline * apothem / 2.0;
    let nodes = moulding(r#""circle", radius: 0.2, segments: 24"#);
    crate::anywhere::solid_everywhere(&nodes, 0.2 * plan, 2.0 * plan + 0.2 * outline, 0);
}

#[test]
fn a_sweep_that_crosses_its_own_path_is_one_solid() {
    let nodes = moulding(r#""polyline", points: [(0, 0, 0), (6, 0, 0), (6, 0, 3), (3, 0, 3), (3, 0, -3)]"#);
    let plan = 18.0 * 0.6 - 0.36;
    crate::anywhere::solid_everywhere(&nodes, 0.2 * plan, 2.0 * plan + 0.2 * (37.2 - 4.0 * 0.6), 1);
}

#[test]
fn a_helix_whose_turns_overlap_is_a_tube() {
    let nodes =
        moulding(r#""helix", radius: 2, height: 0.3, angle: 1080, segments: 48"#).replace(", HERE", "");
    let tube = sound(&nodes);
    assert_eq!((tube.closed, tube.shells, tube.genus), (true, 1, 1));
    // Its three turns stand 0.1 m apart.
    within(tube.volume, 0.6 * 64.0 * (PI / 16.0).sin() * 0.4, 0.01);
}

//! Plans, facades, roofs, and what is spread along them.

use crate::*;

const L_PLAN: &str = r#"kind: "polygon", points: [(0, 0), (30, 0), (30, 12), (12, 12), (12, 24), (0, 24)]"#;
const OBLONG: &str = r#"kind: "rectangle", width: 10, height: 6"#;
const COURT: &str = r#"kind: "polygon", points: [(0, 0), (20, 0), (20, 20), (0, 20)], holes: [[(6, 6), (14, 6), (14, 14), (6, 14)]]"#;

/// `node` works on `plan`, and is called `it`. The output is `it`, unless `then` makes an `out` of it.
fn on(plan: &str, node: &str, then: &str) -> String {
    let then = if then.is_empty() { r#"kind: "merge", shapes: (from: "it")"# } else { then };
    format!(r#""plan": ({plan}), "it": (kind: {node}, shapes: (from: "plan")), "out": ({then})"#)
}

fn kept(plan: &str, node: &str, keep: &str) -> Measures {
    measure(&on(plan, node, &format!(r#"kind: "filter", shapes: (from: "it"), keep: "{keep}""#)))
}

#[test]
fn each_style_of_roof_has_its_volume_and_area() {
    let roof = |plan, rest: &str| on(plan, &format!(r#""roof", pitch: 45, {rest}"#), "");
    let root = 2f64.sqrt();
    solid(&roof(OBLONG, "style: \"hip\""), 72.0, 60.0 * (1.0 + root), 0);
    solid(&roof(OBLONG, "style: \"gable\""), 90.0, 60.0 * (1.0 + root) + 18.0, 0);
    solid(
        &roof(r#"kind: "rectangle", width: 6, height: 6"#, "style: \"gable\""),
        54.0,
        36.0 * (1.0 + root) + 18.0,
        0,
    );
    solid(&roof(OBLONG, "style: \"shed\""), 180.0, 60.0 * (2.0 + root) + 36.0, 0);
    solid(&roof(OBLONG, "style: \"flat\", overhang: 1"), 24.0, 202.0, 0);
    solid(&roof(L_PLAN, "lift: 1"), 1368.0, 504.0 * (1.0 + root), 0);
    solid(&roof(COURT, "lift: 1"), 504.0, 336.0 * (1.0 + root), 1);
    spans(
        &solid(&roof(OBLONG, "overhang: 1"), 448.0 / 3.0, 96.0 * (1.0 + root), 0),
        [-6.0, -1.0, -4.0],
        [6.0, 3.0, 4.0],
    );
    let gabled = solid(&roof(OBLONG, "overhang: 1, style: \"gable\""), 192.0, 96.0 * (1.0 + root) + 32.0, 0);
    assert_eq!(gabled.triangles, 8);
    // Eaves that meet over a courtyard close it, and the ridge stays where it was.
    let closed = measure(&roof(COURT, "overhang: 5"));
    assert_eq!((closed.closed, closed.genus, closed.max.unwrap()[1]), (true, 0, 3.0));
    // A frustum 2 high between 10 × 6 and 8 × 4, under a hip.
    let mansard = roof(OBLONG, r#"style: "mansard", steep: "atan(2)", knee: 2"#);
    solid(
        &mansard,
        (60.0 + 4.0 * 45.0 + 32.0) / 3.0 + 80.0 / 3.0,
        60.0 + 28.0 * 5f64.sqrt() + 32.0 * root,
        0,
    );
}

/// Every face of a hip roof has one slope, so its area follows from the plan's. By Cavalieri's principle, a
/// level cut through it must also be the plan's inset.
fn check_roofs(nodes: &str) {
    let rest = r#""hip": (kind: "roof", shapes: (from: "plan"), pitch: 60), "gable": (kind: "roof", shapes: (from: "plan"), style: "gable", pitch: 60),
        "mansard": (kind: "roof", shapes: (from: "plan"), style: "mansard", steep: 60, knee: "sqrt(3) / 2", pitch: 60),
        "eaves": (kind: "roof", shapes: (from: "plan"), overhang: 0.5, pitch: 60, mitre_limit: ""), "grown": (kind: "offset", shapes: (from: "plan"), distance: 0.5, mitre_limit: ""), "shed": (kind: "roof", shapes: (from: "plan"), style: "shed"),
        "cut": (kind: "slice", shapes: (from: "hip"), origin: (0, "0.3 * sqrt(3)", 0)), "inset": (kind: "offset", shapes: (from: "plan"), distance: -0.3, mitre_limit: "")"#;
    let names = ["plan", "hip", "gable", "mansard", "eaves", "shed", "cut", "inset", "grown"];
    let outputs = names.map(|name| format!(r#""{name}": (from: "{name}")"#)).join(", ");
    let evaluation =
        Model::parse(&format!("(format: 2, nodes: {{{nodes}, {rest}}}, outputs: {{{outputs}}})"))
            .unwrap()
            .evaluate();
    let evaluation = evaluation.unwrap_or_else(|error| panic!("{error} in {nodes}"));
    let [plan, hip, gable, mansard, eaves, shed, cut, inset, grown] =
        names.map(|name| evaluation.measure(name).unwrap());
    let agree = |a: f64, b: f64| (a - b).abs() < 1e-5 * plan.area;
    assert!([&hip, &gable, &mansard, &eaves, &shed].iter().all(|roof| roof.closed), "{nodes}");
    assert!(
        agree(hip.area, 3.0 * plan.area) && agree(cut.area, inset.area),
        "{} for {} in {nodes}",
        hip.area,
        plan.area
    );
    assert!(agree(eaves.area, 3.0 * grown.area), "{nodes}");
    assert!(agree(mansard.volume, hip.volume) && gable.volume > hip.volume - 1e-6, "{nodes}");
}

#[test]
fn roofs_stand_on_random_right_angled_plans() {
    for mut rng in seeds(100).map(fastrand::Rng::with_seed) {
        let salt = rng.u32(..);
        let turn = if rng.bool() { 0.0 } else { rng.f64() * 90.0 };
        let count = rng.u32(2..24);
        let reach = rng.u32(4..16);
        check_roofs(&format!(
            r#""n": (kind: "repeat", count: {count}), "rooms": (kind: "rectangle", on: (from: "n"), salt: {salt}, width: "2 * floor(random(1, 4))",
            height: "2 * floor(random(1, 4))", at: ("floor(random(0, {reach}))", 0, "floor(random(0, {reach}))")),
            "square": (kind: "rectangle"), "turned": (kind: "transform", shapes: (from: "rooms"), rotate: (0, {turn}, 0)),
            "plan": (kind: "union", shapes: [(from: "square"), (from: "turned")])"#
        ));
    }
}

#[test]
fn roofs_stand_on_random_free_and_surveyed_plans() {
    for mut rng in seeds(100).map(fastrand::Rng::with_seed) {
        let count = rng.usize(3..40);
        let spread = [0.0, 1e-7, 1e-5, 1e-3, 0.1, 8.0][rng.usize(..6)];
        let corner = |index: usize| (index as f64 * std::f64::consts::TAU / count as f64).sin_cos();
        let mut points: Vec<[f64; 2]> =
            (0..count).map(corner).map(|(y, x)| [x, y].map(|part| part * 10.0)).collect();
        for point in &mut points {
            let scale = 1.0 - rng.f64() * spread / 10.0;
            *point = point.map(|part| part * scale);
        }
        if rng.bool() {
            // An L with points strewn along its sides, each off the line by less than the tolerance.
            let corners =
                [[0.0, 0.0], [30.0, 0.0], [30.0, 12.0], [12.0, 12.0], [12.0, 24.0], [0.0, 24.0], [0.0, 0.0]];
            let steps = corners.windows(2).flat_map(|side| {
                (0..=count % 4).map(move |step| (side, step as f64 / (count % 4 + 1) as f64))
            });
            points = steps
                .map(|(side, share)| {
                    [0, 1].map(|axis| {
                        side[0][axis] + (side[1][axis] - side[0][axis]) * share + rng.f64() * spread.min(0.5)
                    })
                })
                .collect();
        }
        let points: Vec<_> = points.iter().map(|[u, v]| format!("({u:?}, {v:?})")).collect();
        check_roofs(&format!(r#""plan": (kind: "polygon", points: [{}])"#, points.join(", ")));
    }
}

#[test]
fn offsets_are_mitred_and_may_split_merge_or_vanish() {
    let offset = |plan, distance: f64| measure(&on(plan, &format!(r#""offset", distance: {distance}"#), ""));
    near(offset(L_PLAN, 1.0).area, 504.0 + 108.0 + 4.0);
    near(offset(COURT, 5.0).area, 900.0);
    assert_eq!((offset(OBLONG, -3.0).items, offset(OBLONG, -9.0).items), (0, 0));
    let dumbbell = r#"kind: "polygon", points: [(0, 0), (4, 0), (4, 1.8), (6, 1.8), (6, 0), (10, 0), (10, 4), (6, 4), (6, 2.2), (4, 2.2), (4, 4), (0, 4)]"#;
    let rooms = offset(dumbbell, -0.5);
    assert_eq!((rooms.items, rooms.area.round()), (2, 18.0));
    near(
        measure(&on(
            OBLONG,
            r#""offset", distance: -1"#,
            r#"kind: "merge", shapes: (from: "it", output: "band")"#,
        ))
        .area,
        28.0,
    );
}

#[test]
fn walls_are_mitred_and_follow_a_slope() {
    solid(&on(OBLONG, r#""wall", thickness: 1, height: 2"#, ""), 56.0, 168.0, 1);
    solid(&on(OBLONG, r#""wall", thickness: 1, height: 2, side: "centre""#, ""), 64.0, 192.0, 1);
    let bent = |rise| format!(r#"kind: "polyline", points: [(0, 0, 0), (4, 0, 0), (4, {rise}, 3)]"#);
    spans(
        &solid(&on(&bent(0), r#""wall", thickness: 1, height: 2"#, ""), 12.0, 40.0, 0),
        [0.0; 3],
        [4.0, 2.0, 3.0],
    );
    let sloping = measure(&on(&bent(1), r#""wall", thickness: 1, height: 2, side: "outside""#, ""));
    assert!(sloping.closed && (sloping.volume - 16.0).abs() < 0.2);
    spans(&sloping, [0.0, 0.0, -1.0], [5.0, 3.0, 3.0]);
}

#[test]
fn sides_know_which_way_they_face() {
    spans(
        &kept(L_PLAN, r#""sides", height: 3"#, "facing == 'north' && width == 30 && side == 0"),
        [0.0; 3],
        [30.0, 3.0, 0.0],
    );
    near(kept(L_PLAN, r#""sides", height: 3"#, "facing == 'east' && bearing == 90").area, 72.0);
    near(kept(COURT, r#""sides", height: 1"#, "facing == 'south'").area, 28.0);
    refused(&graph(&on(r#"kind: "rectangle", plane: "wall""#, r#""sides""#, "")), &["`it`", "a plan region"]);
}

#[test]
fn split_cuts_any_region_and_loses_nothing() {
    let strips = r#""split", axis: "v", pattern: "~10:lot*""#;
    near(kept(L_PLAN, strips, "true").area, 504.0);
    spans(
        &kept(L_PLAN, strips, "part == 'lot' && i == 1 && i_count == 2 && width == 12"),
        [0.0, 0.0, 12.0],
        [12.0, 0.0, 24.0],
    );
    spans(
        &measure(&on(L_PLAN, strips, r#"kind: "box", on: (from: "it")"#)),
        [5.5, -0.5, 5.5],
        [15.5, 0.5, 18.5],
    );
    refused(
        &graph(&on(OBLONG, r#""split", pattern: "1 | wide""#, "")),
        &["`it`", "`pattern`", "part 2, `wide`"],
    );
}

#[test]
fn frames_are_divided_gridded_and_scattered() {
    assert_eq!(kept(OBLONG, r#""divide", spacing: 2.1"#, "gap == 2").items, 16);
    assert_eq!(kept(L_PLAN, r#""divide", spacing: 100"#, "corner").items, 6);
    assert_eq!(kept(r#"kind: "circle", radius: 5"#, r#""divide", steps: 7"#, "!corner").items, 7);
    assert_eq!(kept(r#"kind: "polyline""#, r#""divide""#, "distance == i").items, 5);
    spans(
        &measure(&on(OBLONG, r#""divide""#, r#"kind: "box", on: (from: "it"), at: (0, 0, 1)"#)),
        [-6.5, -0.5, -4.5],
        [6.5, 0.5, 4.5],
    );
    spans(
        &measure(r#""out": (kind: "grid", columns: 3, rows: 2, row_step: 5)"#),
        [-2.0, 0.0, -2.5],
        [2.0, 0.0, 2.5],
    );

    let scattered = |count| format!(r#""scatter", count: {count}, spacing: 1.5"#);
    assert_eq!(kept(COURT, &scattered(20), "true"), kept(COURT, &scattered(40), "i < 20"));
    let posts = on(COURT, &scattered(60), r#"kind: "union", shapes: (from: "posts")"#)
        + r#", "posts": (kind: "box", on: (from: "it"))"#;
    solid(&posts, 60.0, 360.0, 0);
    let in_court = r#"kind: "intersect", shapes: (from: "posts"), with: (from: "court")"#;
    let nodes = on(COURT, &scattered(60), in_court)
        + r#", "posts": (kind: "box", on: (from: "it")), "court": (kind: "box", x: 7, z: 7, at: (10, 0, 10))"#;
    assert_eq!(measure(&nodes).items, 0);
}

#[test]
fn pick_goes_by_weight() {
    let picked = measure(
        r#""n": (kind: "repeat", count: 4000), "two": (kind: "repeat", count: 2, tag: "option"), "boxes": (kind: "box", on: (from: "two"), x: "1 + option"),
        "weighed": (kind: "tag", shapes: (from: "boxes"), name: "weight", value: "1 + 2 * option"), "out": (kind: "pick", on: (from: "n"), shapes: (from: "weighed"))"#,
    );
    assert!(picked.items == 4000 && (picked.volume / 4000.0 - 1.75).abs() < 0.03);
}

#[test]
fn a_loft_joins_sections_either_way_up_and_of_any_count() {
    let lofted = |top: &str| {
        format!(
            r#""a": (kind: "rectangle", width: 8, height: 8), "b": ({top}), "out": (kind: "loft", sections: [(from: "a"), (from: "b")])"#
        )
    };
    for rise in [4, -4] {
        solid(
            &lofted(&format!(r#"kind: "rectangle", width: 2, height: 2, at: (0, {rise}, 0)"#)),
            112.0,
            168.0,
            0,
        );
    }
    for points in ["(4, 4), (-4, 4), (-4, -4), (4, -4)", "(-4, 4), (4, 4), (4, -4), (-4, -4)"] {
        solid(&lofted(&format!(r#"kind: "polygon", points: [{points}], at: (0, 1, 0)"#)), 64.0, 160.0, 0);
    }
    let rounded = measure(&lofted(r#"kind: "circle", radius: 4, at: (0, 1, 0)"#));
    assert!(rounded.closed && (50.0..64.0).contains(&rounded.volume));
    refused(&graph(&lofted(r#"kind: "circle""#)), &["section 1 lies in the plane"]);
}

#[test]
fn only_the_chosen_faces_are_painted_and_a_new_colour_builds_nothing() {
    let nodes = r##""a": (kind: "box", x: 2, y: 3, z: 4), "turned": (kind: "transform", shapes: (from: "a"), rotate: (0, 23, 0)),
        "out": (kind: "paint_faces", shapes: (from: "turned"), when: "slope == 90 && area < 7 || y > 1", name: "=cmd")"##;
    let folder = Folder::new(&graph(nodes));
    assert_eq!(
        folder.ok("schedule model.ron --by material"),
        "class,material,count,length,area,volume\nitem,'=cmd,0,0,20,0\nitem,unpainted,1,0,32,24\n"
    );
    assert!(
        folder
            .ok("replay model.ron --step out.colour=#102030")
            .lines()
            .last()
            .unwrap()
            .contains("built 0 meshes")
    );
    refused(&graph(&nodes.replace("slope", "slop")), &["`when`", "did you mean `slope`"]);
}

#[test]
fn tiled_uvs_are_in_metres_and_wrap_around_a_cylinder() {
    let folder = Folder::new(&graph(
        r#""a": (kind: "cylinder", radius: 0.5, length: 6, segments: 36), "out": (kind: "tile", shapes: (from: "a"), size: 2)"#,
    ));
    folder.ok("export model.ron -o a.obj");
    let text = folder.read("a.obj");
    let span = |axis: usize| {
        let values = text
            .lines()
            .filter_map(|line| line.strip_prefix("vt ")?.split(' ').nth(axis)?.parse::<f64>().ok());
        values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
    };
    assert!((span(0) - 18.0 * 5f64.to_radians().sin()).abs() < 1e-5 && (span(1) - 3.0).abs() < 1e-5);
}

#[test]
fn a_return_that_is_shorter_than_the_wall_is_thick_leaves_no_notch() {
    solid(
        r#""line": (kind: "polyline", points: [(0, 0, 0), (4, 0, 0), (4, 0, 0.1)]), "out": (kind: "wall", shapes: (from: "line"), height: 1)"#,
        1.2,
        2.4 + 8.6,
        0,
    );
}

#[test]
fn a_wall_may_double_back() {
    for (points, length) in
        [("(0, 0, 0), (4, 0, 0), (0, 0, 0)], closed: true", 4.0), ("(0, 0, 0), (5, 0, 0), (2, 0, 0)]", 5.0)]
    {
        solid(
            &format!(
                r#""line": (kind: "polyline", points: [{points}), "out": (kind: "wall", shapes: (from: "line"), thickness: 0.5, height: 1, side: "centre")"#
            ),
            length / 2.0,
            3.0 * length + 1.0,
            0,
        );
    }
}

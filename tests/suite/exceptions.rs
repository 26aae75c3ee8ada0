//! Changing one of many, and the names by which it is found.

use crate::anywhere::{everywhere, holds};
use crate::rooms::volume_everywhere;
use crate::*;

fn posts(except: &str) -> String {
    format!(
        r#""row": (kind: "repeat", count: 4, step: (3, 0, 0)),
        "out": (kind: "box", on: (from: "row"), y: 2, except: {except})"#
    )
}

#[test]
fn the_last_exception_that_holds_gives_an_input_its_value() {
    near(
        sound(&posts(r#"[(where: "i > 1", y: 5), (where: "i == 3", y: "10 * i", z: 2)]"#)).volume,
        2.0 + 2.0 + 5.0 + 60.0,
    );
    near(sound(&posts(r#"[(where: "i == 3", y: 7), (where: "i > 1", y: 5)]"#)).volume, 14.0);
    let without = sound(&posts(r#"[(where: "i == 0", omit: true), (where: "i == 1", omit: false)]"#));
    spans(&without, [2.5, -1.0, -0.5], [9.5, 1.0, 0.5]);
    assert_eq!(sound(&posts(r#"[(where: "true", omit: true)]"#)).items, 0);
    assert_eq!(sound(&posts(r#"[(where: "true", omit: true), (where: "i == 1", omit: false)]"#)).items, 1);
}

#[test]
fn omitting_an_item_changes_no_other_ones_random_numbers() {
    let volume = |except: &str| {
        sound(&format!(
            r#""row": (kind: "repeat", count: 3), "all": (kind: "box", on: (from: "row"), y: "random(1, 9)", {except}),
            "out": (kind: "filter", shapes: (from: "all"), keep: "i == 2")"#
        ))
        .volume
    };
    assert_eq!(volume(r#"except: [(where: "i == 1", omit: true)]"#), volume(""));
}

#[test]
fn a_faulty_exception_is_refused_with_its_place() {
    for (except, words) in [
        (r#"(where: "i == 1", y: 3)"#, &["`except`", "a list"][..]),
        (r#"[(y: 3)]"#, &["`except`", "where"]),
        (r#"[(where: "true", y: 1), (where: "i ==", y: 3)]"#, &["exception 2", "`where`"]),
        (r#"[(where: "i == 1", yy: 3)]"#, &["exception 1", "`yy`"]),
        (r#"[(where: "i == 1", y: -3)]"#, &["exception 1", "`y`", "-3"]),
        (r#"[(where: "i == 1", y: (from: "row"))]"#, &["takes no wire"]),
        (r#"[(where: "i == 1", omit: 2)]"#, &["`omit`", "true or false"]),
        (r#"[(where: "j == 1", y: 3)]"#, &["`except`", "`j`"]),
    ] {
        refused(&graph(&posts(except)), words);
    }
    refused(&graph(r#""out": (kind: "box", except: [(where: "true", y: 2)])"#), &["worked out once"]);
    refused(&graph(r#""out": (kind: "box", except: [(where: "true", omit: true)])"#), &["given no items"]);
}

/// Two storeys on 12.6 m by 6.6, with bays of 3 m. `got` has the facade's windows and doors.
fn house(points: &str, except: &str) -> String {
    format!(
        r#""plan": (kind: "polygon", HERE, points: [{points}]), "floors": (kind: "storeys", shapes: (from: "plan"), count: 2),
        "facade": (kind: BUNDLED: "facade", floors: (from: "floors"), door: "none", except: [{except}]),
        "got": (kind: "inspect", shapes: (from: "facade", output: "fittings"), prefix: "own_")"#
    )
}

const PLAN: &str = "(0, 0), (12.6, 0), (12.6, 6.6), (0, 6.6)";
const ONE: &str = "storey == 1 && side_name == 'south' && bay == 2";

#[test]
fn a_facade_hands_its_exceptions_down_to_its_bays() {
    let walls = |except: &str| {
        format!(
            r#"{}, "out": (kind: "reroute", shapes: (from: "facade", output: "walls"))"#,
            house(PLAN, except)
        )
    };
    let plain = (12.6 * 6.6 - 12.0 * 6.0) * 6.0 - 24.0 * 1.2 * 1.4 * 0.3;
    volume_everywhere(&walls(""), 2, plain);
    volume_everywhere(
        &walls(&format!(r#"(where: "{ONE}", window_width: "width - 1")"#)),
        2,
        plain - 0.8 * 1.4 * 0.3,
    );
    volume_everywhere(&walls(r#"(where: "bay == 0", with_window: "no")"#), 2, plain + 8.0 * 1.2 * 1.4 * 0.3);
    volume_everywhere(
        &walls(&format!(r#"(where: "{ONE}", with_door: "yes")"#)),
        2,
        plain + (1.2 * 1.4 - 1.1 * 2.3) * 0.3,
    );
    // What concerns no one element is settled for each floor.
    volume_everywhere(&walls(r#"(where: "storey == 0", spacing: 6)"#), 2, plain + 6.0 * 1.2 * 1.4 * 0.3);
}

#[test]
fn a_window_is_shifted_with_its_sill_but_never_out_of_its_bay() {
    for (shift, x) in [(0.6, 8.4), (-9.0, 7.0)] {
        let nodes = house(PLAN, &format!(r#"(where: "{ONE}", window_shift: {shift})"#));
        let nodes =
            nodes.replace("HERE, ", "").replace("BUNDLED", r#""group", file: "corbel:library", group"#);
        let shifted =
            sound(&format!(r#"{nodes}, "out": (kind: "filter", shapes: (from: "got"), keep: "{ONE}")"#));
        spans(&shifted, [x - 0.68, 3.83, 6.44], [x + 0.68, 5.3, 6.67]);
    }
}

#[test]
fn a_side_keeps_its_name_when_the_plan_gets_a_corner_or_a_survey_elsewhere() {
    let except = format!(r#"(where: "{ONE}", window_width: 2)"#);
    for points in [
        PLAN,
        "(0, 0), (6, -2), (12.6, 0), (12.6, 6.6), (5, 6.604), (0, 6.6)",
        "(0, 0), (3, 0), (3, 2), (5, 2), (5, 0), (12.6, 0), (12.6, 6.6), (0, 6.6)",
    ] {
        holds(
            &house(points, &except),
            1,
            "abs(own_size_x - 2) < 1e-6 && abs(width - 3) < 1e-6 && bay_count == 4 && side_name == 'south'",
        );
    }
    let u_shape = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (9, 0), (9, 6), (5, 6), (5, 3), (2, 3), (2, 6), (0, 6)]),
        "got": (kind: "sides", shapes: (from: "plan"))"#;
    for (name, width) in
        [("north", 9), ("south", 4), ("south 2", 2), ("south middle", 3), ("west right", 3), ("east left", 3)]
    {
        holds(u_shape, 1, &format!("side_name == '{name}' && width == {width}"));
    }
}

#[test]
fn an_exception_follows_the_parameters_that_it_reads() {
    let nodes = house(
        PLAN,
        r#"(where: "storey == 1 && side_name == 'south' && bay == which", window_width: "wide")"#,
    );
    let nodes = nodes.replace("HERE, ", "").replace("BUNDLED", r#""group", file: "corbel:library", group"#);
    let nodes =
        format!(r#"{nodes}, "out": (kind: "filter", shapes: (from: "got"), keep: "own_size_x > 1.7")"#);
    let mut model =
        Model::parse(&graph_with(&nodes, r#"parameters: {"which": (value: 0), "wide": (value: 2)}"#))
            .unwrap();
    for (which, wide) in [(0.0, 2.0), (3.0, 2.0), (3.0, 2.4)] {
        model.set("which", which).unwrap();
        model.set("wide", wide).unwrap();
        near(measured(&mut model).max.unwrap()[0], 1.8 + 3.0 * which + wide / 2.0 + 0.08);
    }
}

#[test]
fn a_difference_names_the_exception_that_has_changed() {
    let folder = Folder::new(&graph(&posts(r#"[(where: "i == 1", y: 3)]"#)));
    folder.write("new.ron", graph(&posts(r#"[(where: "i == 1", y: 4)]"#)));
    mentions(&folder.run("diff model.ron new.ron").out, &["where i == 1: y 3 → 4"]);
}

#[test]
fn drawn_segments_may_be_arcs() {
    // A half circle in 24 pieces.
    let half_disc = 12.0 * 7.5_f64.to_radians().sin() * 4.0;
    for (arc, area) in [("(1, -180)", 20.0 + half_disc), ("(1, 180)", 20.0 - half_disc)] {
        let nodes = format!(
            r#""out": (kind: "polygon", HERE, points: [(0, 0), (5, 0), (5, 4), (0, 4)], arcs: [{arc}])"#
        );
        everywhere(&nodes).iter().for_each(|measures| within(measures.area, area, 1e-6));
    }
    let upright = sound(r#""out": (kind: "polyline", points: [(1, 0), (1, 2)], arcs: [(0, -180)])"#);
    spans(&upright, [1.0, 0.0, 0.0], [2.0, 2.0, 0.0]);
    refused(&graph(r#""out": (kind: "polyline", arcs: [(1, 90)])"#), &["`arcs`", "segments"]);
    refused(&graph(r#""out": (kind: "polygon", arcs: [(0, 360)])"#), &["`arcs`", "350"]);
}

#[test]
fn a_transform_turns_about_its_pivot() {
    let nodes = r#""box": (kind: "box", x: 4, at: (10, 0, 0)),
        "out": (kind: "transform", shapes: (from: "box"), rotate: (0, 90, 0), scale: (2, 1, 1), pivot: (10, 0, 0), translate: (0, 1, 0))"#;
    spans(&sound(nodes), [9.5, 0.5, -4.0], [10.5, 1.5, 4.0]);
}

/// A hall 1.25 m wide between the outer wall and an inner one, which only the ground floor has.
const HALL: &str = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (6, 0), (6, 8), (0, 8)]),
    "floors": (kind: "storeys", shapes: (from: "plan"), count: 2), "ground": (kind: "filter", shapes: (from: "floors"), keep: "storey == 0"),
    "line": (kind: "polyline", on: (from: "ground"), points: [(1.35, 0, 0), (1.35, 0, 8)]),
    "name": (kind: "point", on: (from: "ground"), at: (1, 0, 4), room: "Hall"),
    "outer": (kind: "wall", shapes: (from: "floors"), join: false),
    "inner": (kind: BUNDLED: "inner_walls", floors: (from: "floors"), lines: (from: "line"), names: (from: "name")),
    "hall": (kind: "filter", shapes: (from: "inner", output: "spaces"), keep: "room == 'Hall'")"#;

#[test]
fn a_well_is_guarded_wherever_no_wall_stands_above() {
    let balusters_in_guard = |among: &str| {
        let nodes = format!(
            r#"{HALL}, "stair": (kind: "stair", shapes: (from: "hall"), {among}),
            "bars": (kind: "inspect", shapes: (from: "stair", output: "railings")),
            "out": (kind: "filter", shapes: (from: "bars"), keep: "abs(top - bottom - 1.05) < 0.06 && abs(bottom - level - 3 - if(y > 100, 120, 0)) < 1e-6")"#
        );
        everywhere(&nodes).iter().map(|measures| measures.items).collect::<Vec<_>>()
    };
    // Its end is 1 m wide, and its side over 3 m long. No gap reaches 0.1 m.
    assert!(balusters_in_guard("").iter().all(|balusters| (10..20).contains(balusters)));
    assert!(
        balusters_in_guard(r#"among: [(from: "outer"), (from: "inner")]"#)
            .iter()
            .all(|balusters| (40..70).contains(balusters))
    );
}

#[test]
fn a_stair_keeps_clear_of_the_doors_that_it_is_told_of() {
    for along in [-3.2, 3.2] {
        let nodes = format!(
            r#"{HALL}, "side": (kind: "sides", shapes: (from: "line"), offset: 0.05),
            "door": (kind: BUNDLED: "door", on: (from: "side"), along: {along}, width: 0.9, depth: 0.1),
            "stair": (kind: "stair", shapes: (from: "hall"), among: [(from: "outer"), (from: "door")]),
            "got": (kind: "near", shapes: (from: "stair"), to: (from: "door"), name: "gap")"#
        );
        holds(&nodes, 1, "gap > 0.03");
    }
}

#[test]
fn a_house_keeps_its_wall_beside_a_taller_turret() {
    let nodes = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (10, 0), (10, 7), (0, 7)]),
        "floors": (kind: "storeys", shapes: (from: "plan"), count: 1),
        "more": (kind: "polygon", HERE, points: [(10, 2), (12.5, 2), (12.5, 6), (10, 6)]),
        "turret": (kind: "storeys", shapes: (from: "more"), count: 3),
        "out": (kind: BUNDLED: "facade", floors: (from: "floors"), against: (from: "turret"), door: "none", with_window: "no")"#;
    volume_everywhere(nodes, 1, (70.0 - 9.4 * 6.4) * 3.0);
}

#[test]
fn an_extension_and_its_lean_to_stop_at_the_floors_of_their_house() {
    let nodes = |out: &str| {
        format!(
            r#""plan": (kind: "polygon", HERE, points: [{PLAN}]), "floors": (kind: "storeys", shapes: (from: "plan"), count: 2),
            "more": (kind: "polygon", HERE, points: [(12.6, 0), (16, 0), (16, 3.3), (12.6, 3.3)]),
            "floor": (kind: "storeys", shapes: (from: "more"), count: 1, height: 2.4),
            "house": (kind: BUNDLED: "facade", floors: (from: "floors"), against: (from: "floor"), door: "none"),
            "extension": (kind: BUNDLED: "facade", floors: (from: "floor"), against: (from: "floors"), door: "none", with_window: "no"),
            "roof": (kind: BUNDLED: "finished_roof", plan: (from: "floor", output: "top"), against: (from: "floors"), style: "shed", pitch: 10),
            "mass": (kind: "extrude", profile: (from: "floors"), height: 3), {out}"#
        )
    };
    volume_everywhere(
        &nodes(r#""out": (kind: "reroute", shapes: (from: "extension"))"#),
        1,
        (3.4 * 3.3 - 3.1 * 2.7) * 2.4,
    );
    holds(&nodes(r#""got": (kind: "reroute", shapes: (from: "house", output: "window_bays"))"#), 23, "true");
    holds(
        &nodes(r#""got": (kind: "covered", shapes: (from: "roof"), by: (from: "mass"))"#),
        0,
        "covered > 1e-4",
    );
}

#[test]
fn a_faulty_role_is_refused_with_its_place() {
    for (fields, parameter, words) in [
        (r#"takes: {"panel": "on"},"#, "", &["`takes`", "`panels`"][..]),
        (r#"takes: {"panels": "of"},"#, "", &["`takes`", "`of`"]),
        (r#"gives: {"wall cutters": "cuter"},"#, "", &["`gives`", "`cuter`"]),
        (r#"steps: [(name: "x", after: "panels", with: (wide: 2))],"#, "", &["`steps`", "`wide`"]),
        (r#"steps: [(name: "x")],"#, "", &["a step needs `after`"]),
        ("", r#"handle: "widht""#, &["`width`", "`widht`"]),
        ("", r#"of: "windows""#, &["`window`", "`windows`"]),
    ] {
        let group = format!(
            r#"groups: {{"g": ({fields} parameters: {{"size": (value: 1, {parameter})}}, nodes: {{"on": (kind: "input", name: "on")}}, outputs: {{"cutter": (from: "on")}})}}"#
        );
        refused(&graph_with(r#""out": (kind: "group", group: "g")"#, &group), words);
    }
}

/// Four posts from a group whose `tall` may differ from one to the next. The first is 5 m high, and the others 1 m.
fn called(parameters: &str, body: &str, for_each: &str) -> String {
    format!(
        r#"(format: 2, outputs: {{"model": (from: "out")}},
        nodes: {{"row": (kind: "repeat", count: 4, step: (3, 0, 0)),
            "out": (kind: "group", group: "posts", on: (from: "row"), except: [(where: "i == 0", tall: 5)])}},
        groups: {{"posts": (for_each: "{for_each}", parameters: {{"tall": (value: 1, of: "column"), {parameters}}},
            nodes: {{"on": (kind: "input", name: "on"), "post": (kind: "box", {body})}}, outputs: {{"post": (from: "post")}})}})"#
    )
}

fn volume_of(graph: &str) -> f64 {
    measured(&mut Model::parse(graph).unwrap()).volume
}

#[test]
fn an_exception_reaches_all_that_reads_its_parameter_or_says_why_not() {
    near(volume_of(&called("", r#"y: "tall""#, "on")), 8.0);
    near(volume_of(&called("", r#"on: (from: "on"), except: [(where: "true", y: "tall")]"#, "")), 8.0);
    near(volume_of(&called("", r#"on: (from: "on"), except: [(where: "tall > 2", omit: true)]"#, "")), 3.0);
    refused(&called("", r#"y: "tall""#, ""), &["`post`", "`i`"]);
    refused(
        &called(r#""twice": (value: 0, adjusted: "2 * tall")"#, "", ""),
        &["`twice`", "`tall`", "`adjusted`"],
    );
}

#[test]
fn an_exception_within_a_group_knows_where_north_is() {
    let graph = r#"(format: 2, outputs: {"model": (from: "out")},
        nodes: {"plan": (kind: "rectangle", width: 10, height: 4),
            "turned": (kind: "transform", shapes: (from: "plan"), rotate: (0, 90, 0)),
            "out": (kind: "group", group: "fence", on: (from: "turned"), except: [(where: "facing == 'south'", tall: 5)])},
        groups: {"fence": (for_each: "on", parameters: {"tall": (value: 1, of: "wall")}, outputs: {"boards": (from: "boards")},
            nodes: {"on": (kind: "input", name: "on"), "sides": (kind: "sides", shapes: (from: "on")),
                "boards": (kind: "box", on: (from: "sides"), x: "width", y: "tall")})})"#;
    near(volume_of(graph), 4.0 * 5.0 + 4.0 + 10.0 + 10.0);
}

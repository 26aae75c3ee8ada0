//! Groups, libraries and schedules.

use crate::*;

const HUT: &str = r#"groups: {"hut": (parameters: {"wide": (value: 2)}, nodes: {
    "lot": (kind: "input", name: "lot"), "tree": (kind: "input", name: "tree"),
    "plan": (kind: "polygon", on: (from: "lot"), points: [(0, 0), ("wide", 0), ("if(tag('bad', 0), -1, wide)", 2), (0, 2)]),
    "body": (kind: "extrude", profile: (from: "plan"), height: 1), "cut": (kind: "subtract", shapes: (from: "body"), cutters: (from: "tree")),
    "size": (kind: "measure", shapes: (from: "plan")),
}, outputs: {"body": (from: "cut"), "area": (from: "size", output: "area")})}"#;

fn huts(call: &str) -> String {
    let nodes = format!(
        r#""row": (kind: "repeat", count: 200, step: (10, 0, 0)), "lots": (kind: "tag", shapes: (from: "row"), name: "bad", value: false),
        "oak": (kind: "box", y: 9, at: (31, 0, 1)), "out": (kind: "group", group: "hut", for_each: "lot", lot: (from: "lots"), {call})"#
    );
    graph_with(&nodes, HUT)
}

#[test]
fn equal_runs_are_one_and_an_edit_rebuilds_one() {
    let mut model = Model::parse(&huts("wide: 3")).unwrap();
    assert_eq!(model.evaluate().unwrap().built(), 1);
    model.set("out.wide", "if(i == 9, 4, 3)").unwrap();
    assert_eq!(model.evaluate().unwrap().built(), 1);
    near(measured(&mut model).volume, 1202.0);
}

#[test]
fn other_inputs_are_brought_into_each_frame_and_numbers_are_summed() {
    let text = huts(r#"tree: (from: "oak")"#);
    let pierced = measured(&mut Model::parse(&text).unwrap());
    assert_eq!((pierced.items, pierced.genus, pierced.volume.round()), (200, 1, 799.0));
    let summed = text.replace(r#"(from: "out")"#, r#"(from: "out", output: "area")"#);
    assert_eq!(measured(&mut Model::parse(&summed).unwrap()).value, Some(800.0));
}

#[test]
fn one_impossible_footprint_is_named_and_the_rest_are_built() {
    let folder = Folder::new(&huts("").replace("value: false", "value: \"i == 137\""));
    mentions(
        &folder.run("stats model.ron").err,
        &["`out`", "item 137", "group `hut`", "`plan`", "crosses itself"],
    );
    assert!(folder.ok("stats model.ron --json --keep-going").contains("\"items\":199"));
}

#[test]
fn a_group_comes_from_a_library_file_and_faulty_calls_name_the_cause() {
    let call = |rest: &str| {
        graph(&format!(
            r#""n": (kind: "repeat", count: 2), "out": (kind: "group", lot: (from: "n"), {rest})"#
        ))
    };
    let folder = Folder::new(&call(r#"group: "hut", file: "our studio\\parts.ron""#));
    mentions(&folder.run("stats model.ron").err, &["cannot read the library", "parts.ron"]);
    folder.write("our studio/parts.ron", huts(""));
    assert!(folder.ok("stats model.ron --json").contains("\"volume\":8.0"));
    refused(&call(r#"group: "widnow", file: "corbel:library""#), &["did you mean `window`"]);
    refused(&graph(r#""out": (kind: "group", group: "window")"#), &["bundled group", "corbel:library"]);
    assert_eq!(measure(r#""spot": (kind: "point"), "out": (kind: "Window", on: (from: "spot"))"#).items, 2);
    refused(
        &graph(r#""out": (kind: "group", file: "corbel:library", group: "straight_stair", riser: 0)"#),
        &["`riser` is 0", "0.1 to 0.25"],
    );
    let looped = r#"groups: {"a": (nodes: {"n": (kind: "group", group: "b")}, outputs: {"o": (from: "n")}), "b": (nodes: {"n": (kind: "group", group: "a")}, outputs: {"o": (from: "n")})}"#;
    refused(&graph_with(r#""out": (kind: "group", group: "a")"#, looped), &["calls itself: `a` → `b` → `a`"]);
}

#[test]
fn a_bundled_group_runs_for_each_item_or_once_at_the_origin() {
    let column = |rest| {
        measure(&format!(
            r#""n": (kind: "repeat", count: 3, step: (5, 0, 0)), "out": (kind: "group", file: "corbel:library", group: "column", {rest})"#
        ))
    };
    assert_eq!((column("").items, column(r#"on: (from: "n")"#).items), (3, 9));
    near(column(r#"on: (from: "n"), height: "3 + i""#).max.unwrap()[1], 5.0);
}

#[test]
fn scatter_differs_from_item_to_item_within_a_group() {
    let body = r#"groups: {"g": (nodes: {"lot": (kind: "input"), "r": (kind: "rectangle"), "s": (kind: "scatter", shapes: (from: "r"), count: 1)}, outputs: {"o": (from: "s")})}"#;
    let nodes = r#""n": (kind: "repeat", count: 2), "out": (kind: "group", group: "g", for_each: "shapes", shapes: (from: "n"))"#;
    let both = measured(&mut Model::parse(&graph_with(nodes, body)).unwrap());
    assert_ne!(both.min, both.max);
}

#[test]
fn the_temple_has_one_column_mesh_and_the_street_no_two_equal_houses() {
    let folder = Folder::new(&read("graphs/temple.ron"));
    folder.ok("export model.ron -o columns.glb --output columns");
    assert_eq!(gltf::Gltf::open(folder.path("columns.glb")).unwrap().meshes().len(), 2);
    folder.write("street.ron", read("graphs/street.ron"));
    let table = folder.ok("schedule street.ron --output walls --by i");
    let volumes: std::collections::HashSet<_> =
        table.lines().skip(1).map(|row| row.rsplit(',').next()).collect();
    assert_eq!(volumes.len(), 200);
}

#[test]
fn a_schedule_sums_by_tags_in_order() {
    let folder = Folder::new(&read("graphs/tower.ron"));
    folder.ok(
        "schedule model.ron -o areas.csv --items --output plates --by floor --set floors=11 --set taper=1",
    );
    let text = folder.read("areas.csv");
    assert!(
        text.starts_with("output,floor,count,length,area,volume\nplates,0,1,0,2664,648\n")
            && text.ends_with("plates,10,1,0,2664,648\n")
    );
    mentions(&folder.run("schedule model.ron --by flor").err, &["did you mean `floor`"]);
}

#[test]
#[ignore = "works up to the limits, which takes minutes"]
fn groups_that_multiply_without_end_are_refused() {
    let level = |depth: u32| {
        let inner = if depth == 0 {
            r#"kind: "box", x: "random(1, 2)""#.to_owned()
        } else {
            format!(r#"kind: "group", group: "g{}", for_each: "shapes", shapes: (from: "row")"#, depth - 1)
        };
        format!(
            r#""g{depth}": (nodes: {{"in": (kind: "input"), "row": (kind: "repeat", count: 50000), "inner": ({inner}), "none": (kind: "measure", shapes: (from: "inner")),
        "one": (kind: "repeat", count: "1", step: ((from: "none"), 0, 0))}}, outputs: {{"o": (from: "one")}}),"#
        )
    };
    let groups = format!(
        "groups: {{{}}}",
        (0..3).map(level).collect::<String>().replacen(
            r#"x: "random(1, 2)""#,
            r#"on: (from: "row"), at: ("random(1, 2)", 0, 0)"#,
            1
        )
    );
    refused(
        &graph_with(r#""out": (kind: "group", group: "g2")"#, &groups),
        &["`out`", "over the limit", "in one evaluation"],
    );
}

#[test]
fn north_is_the_models_north_in_a_group_and_after_it() {
    let lot = r#""plan": (kind: "rectangle", width: 10, height: 4), "lot": (kind: "transform", shapes: (from: "plan"), rotate: (0, 90, 0))"#;
    let groups = r#"groups: {"g": (nodes: {"lot": (kind: "input", name: "lot"), "sides": (kind: "sides", shapes: (from: "lot")),
        "south": (kind: "filter", shapes: (from: "sides"), keep: "facing == 'south' && bearing == 180")}, outputs: {"sides": (from: "sides"), "south": (from: "south")})}"#;
    for output in ["sides", "south"] {
        let nodes = format!(
            r#"{lot}, "call": (kind: "group", group: "g", for_each: "lot", lot: (from: "lot")),
            "out": (kind: "filter", shapes: (from: "call", output: "{output}"), keep: "facing == 'south'")"#
        );
        spans(
            &measured(&mut Model::parse(&graph_with(&nodes, groups)).unwrap()),
            [-2.0, 0.0, 5.0],
            [2.0, 3.0, 5.0],
        );
    }
}

#[test]
fn a_group_with_its_own_north_reads_by_its_item_and_tags_by_the_model() {
    let nodes = r#""plan": (kind: "rectangle", width: 10, height: 4), "lot": (kind: "transform", shapes: (from: "plan"), rotate: (0, 90, 0)),
        "call": (kind: "group", group: "g", for_each: "lot", lot: (from: "lot")), "out": (kind: "filter", shapes: (from: "call"), keep: "facing == 'east'")"#;
    let groups = r#"groups: {"g": (own_north: true, nodes: {"lot": (kind: "input", name: "lot"), "sides": (kind: "sides", shapes: (from: "lot")),
        "front": (kind: "filter", shapes: (from: "sides"), keep: "facing == 'south'")}, outputs: {"front": (from: "front")})}"#;
    spans(
        &measured(&mut Model::parse(&graph_with(nodes, groups)).unwrap()),
        [2.0, 0.0, -5.0],
        [2.0, 3.0, 5.0],
    );
}

#[test]
fn a_field_stays_where_it_is_for_each_run_of_a_group() {
    let nodes = r#""slope": (kind: "formula", value: "y - x / 2"), "lots": (kind: "ring", count: 2, radius: 10),
        "out": (kind: "group", group: "g", for_each: "lot", lot: (from: "lots"), ground: (from: "slope"))"#;
    let groups = r#"groups: {"g": (nodes: {"lot": (kind: "input", name: "lot"), "ground": (kind: "input", name: "ground", type: "field"),
        "hut": (kind: "box"), "down": (kind: "drop", shapes: (from: "hut"), field: (from: "ground"))}, outputs: {"huts": (from: "down")})}"#;
    spans(
        &measured(&mut Model::parse(&graph_with(nodes, groups)).unwrap()),
        [-10.5, -5.25, -0.5],
        [10.5, 5.75, 0.5],
    );
}

//! The rules that hold for every node.

use crate::*;

#[test]
fn transforms_apply_in_order_and_mirrors_are_not_inside_out() {
    let moved = |how| {
        format!(
            r#""a": (kind: "box", x: 2, y: 3, z: 4, at: (1, 1.5, 2)), "out": (kind: "transform", shapes: (from: "a"), {how})"#
        )
    };
    spans(
        &solid(&moved("scale: (2, 1, 1), rotate: (90, 90, 0), translate: (10, 0, 0)"), 48.0, 80.0, 0),
        [10.0, -4.0, -4.0],
        [13.0, 0.0, 0.0],
    );
    spans(&solid(&moved("scale: (-1, 1, 1)"), 24.0, 52.0, 0), [-2.0, 0.0, 0.0], [0.0, 3.0, 4.0]);
    spans(&measure(&moved("rotate: (0, 90, 0), space: \"local\"")), [-1.0, 0.0, 1.0], [3.0, 3.0, 3.0]);
    solid(&moved("matrix: [1, 0, 0, 0, \"4 / 3\", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]"), 24.0, 68.0, 0);
    refused(&graph(&moved("scale: (1, 0, 1)")), &["flattens"]);
}

#[test]
fn scale_belongs_to_the_geometry_so_later_lengths_are_true_metres() {
    let scaled = r#""a": (kind: "rectangle", at: (1, 0, 0)), "big": (kind: "transform", shapes: (from: "a"), scale: (3, 3, 3))"#;
    solid(&format!(r#"{scaled}, "out": (kind: "extrude", profile: (from: "big"), height: 1)"#), 9.0, 30.0, 0);
    spans(
        &measure(&format!(r#"{scaled}, "out": (kind: "box", on: (from: "big"), at: (1, 0, 0))"#)),
        [3.5, -0.5, -0.5],
        [4.5, 0.5, 0.5],
    );
}

#[test]
fn tags_flow_through_filter_place_and_measure() {
    let posts = r#""row": (kind: "repeat", count: 5, step: (2, 0, 0)), "even": (kind: "filter", shapes: (from: "row"), keep: "i % 2 == 0 && i < i_count"),
        "post": (kind: "box", x: "50cm"), "tall": (kind: "tag", shapes: (from: "post"), name: "i_count", value: 2),
        "placed": (kind: "place", on: (from: "even"), shapes: (from: "tall")), "sum": (kind: "measure", shapes: (from: "placed"))"#;
    near(
        measure(&format!(
            r#"{posts}, "out": (kind: "box", x: (from: "sum"), y: (from: "sum", output: "count"))"#
        ))
        .volume,
        4.5,
    );
    near(
        measure(&format!(r#"{posts}, "out": (kind: "box", on: (from: "placed"), y: "i + i_count")"#)).volume,
        12.0,
    );
    near(
        measure(&format!(r#"{posts}, "out": (kind: "box", on: (from: "even", output: "rest"), y: "i")"#))
            .volume,
        4.0,
    );
}

#[test]
fn rings_and_mirrors_copy() {
    let ring = measure(
        r#""a": (kind: "box", x: 2), "out": (kind: "ring", shapes: (from: "a"), count: 2, radius: 5, angle: 90)"#,
    );
    spans(&ring, [-0.5, -0.5, -0.5], [6.0, 0.5, 6.0]);
    let pair = solid(
        r#""a": (kind: "box"), "out": (kind: "mirror", shapes: (from: "a"), axis: "z", offset: 2)"#,
        2.0,
        12.0,
        0,
    );
    spans(&pair, [-0.5; 3], [0.5, 0.5, 4.5]);
}

#[test]
fn no_items_need_no_rewiring_and_work_nothing_out() {
    let none =
        measure(r#""row": (kind: "repeat", count: 0), "out": (kind: "box", on: (from: "row"), x: "1 / 0")"#);
    assert_eq!((none.items, none.closed, none.min), (0, true, None));
}

fn towers(count: u32, name: &str, fields: &str) -> Measures {
    measure(&format!(
        r#""row": (kind: "repeat", count: {count}), "{name}": (kind: "box", on: (from: "row"), {fields}), "out": (kind: "filter", shapes: (from: "{name}"), keep: "i < 9")"#
    ))
}

#[test]
fn chance_goes_by_item_node_input_and_salt_and_not_by_counts() {
    let height = |fields| towers(9, "a", fields).volume;
    assert_eq!(
        towers(9, "a", r#"y: "random(1, 9)""#),
        towers(30, "renamed", r#"key: "a", y: "random(1, 9)""#)
    );
    assert_ne!(height(r#"y: "random(1, 9)""#), towers(9, "b", r#"y: "random(1, 9)""#).volume);
    assert_ne!(height(r#"y: "random(1, 9)""#), height(r#"x: "random(1, 9)""#));
    assert_ne!(height(r#"y: "random(1, 9)""#), height(r#"y: "random(1, 9)", salt: 1"#));
    near(height(r#"y: "random(1, 9, 5)""#), height(r#"x: "random(1, 9, 5)", salt: 1"#));
    assert_ne!(height(r#"y: "9 + random(1, 9) - random(1, 9)""#), 81.0);
}

/// Saved graphs depend on these values. They were worked out with the reference C library of XXH3.
#[test]
fn the_values_of_random_are_part_of_the_format() {
    let drawn = |format: &str, value: &str| {
        let text =
            graph(&format!(r#""out": (kind: "number", value: "{value}")"#)).replace("format: 2", format);
        measured(&mut Model::parse(&text).unwrap()).value.unwrap()
    };
    let both = |format| ["random(0, 1)", "random(0, 1, 7)"].map(|value| drawn(format, value));
    assert_eq!(both("format: 1"), [0.24636711390916288, 0.7877525683269877]);
    assert_eq!(both("format: 2"), [0.3855823508646148, 0.7877525683269877]);
    let copy = graph(
        r#""row": (kind: "repeat", count: 1), "out": (kind: "box", on: (from: "row"), y: "random(0, 1, 7)")"#,
    );
    for (format, height) in [("format: 1", 0.5416315687925574), ("format: 2", 0.4139623606199268)] {
        near(measured(&mut Model::parse(&copy.replace("format: 2", format)).unwrap()).volume, height);
    }
}

#[test]
fn faults_name_the_node_the_input_and_the_nearest_match() {
    for (nodes, words) in [
        (r#""out": (kind: "cylindre")"#, &["`out`", "`cylinder`"][..]),
        (r#""out": (kind: "cube")"#, &["did you mean `box`"]),
        (r#""out": (kind: "sphere", raduis: 1)"#, &["`raduis`", "`radius`"]),
        (r#""out": (kind: "sphere", segments: 2)"#, &["`segments`", "3 to 16,384"]),
        (
            r#""n": (kind: "number", value: -1), "out": (kind: "sphere", radius: (from: "n"))"#,
            &["`radius`", "-1", "0.00001 to"],
        ),
        (
            r#""n": (kind: "number"), "out": (kind: "merge", shapes: (from: "n"))"#,
            &["Shapes", "carries Number"],
        ),
        (r#""wall": (kind: "box"), "out": (kind: "merge", shapes: (from: "wal"))"#, &["`wal`", "`wall`"]),
        (r#""out": (kind: "box", at: (1, 2))"#, &["`at`", "three numbers"]),
        (
            r#""a": (kind: "box"), "out": (kind: "paint", shapes: (from: "a"), colour: "red")"#,
            &["`colour`", "#c8bfa8"],
        ),
        (
            r#""egg": (kind: "merge", shapes: (from: "out")), "out": (kind: "merge", shapes: (from: "egg"))"#,
            &["loop", "`egg`", "`out`"],
        ),
        (
            r#""a": (kind: "repeat", count: 3000), "out": (kind: "repeat", shapes: (from: "a"), count: 3000)"#,
            &["`out`", "2,000,000 items"],
        ),
    ] {
        refused(&graph(nodes), words);
    }
}

#[test]
fn faults_that_no_output_needs_are_only_warnings() {
    let nodes = r#""later": (kind: "gargoyle"), "huge": (kind: "box", x: "1 / 0"), "off": (kind: "transform", shapes: (from: "a"), scale: (0, 0, 0), bypass: true),
        "a": (kind: "box"), "no": (kind: "number", value: 0), "out": (kind: "switch", when: (from: "no"), then: (from: "huge"), otherwise: (from: "off"))"#;
    let evaluation = Model::parse(&graph(nodes)).unwrap().evaluate().unwrap();
    assert_eq!(evaluation.warnings().collect::<Vec<_>>(), ["node `later`: unknown kind `gargoyle`"]);
    assert_eq!(evaluation.measure("model").unwrap().volume, 1.0);
}

#[test]
fn a_chain_of_ten_thousand_nodes_needs_no_stack() {
    let link = |index| {
        format!(r#""n{index}": (kind: "transform", shapes: (from: "n{}"), translate: (1, 0, 0)),"#, index - 1)
    };
    let chain: String = (1..=10_000).map(link).collect();
    near(
        measure(&format!(r#""n0": (kind: "box"), {chain} "out": (kind: "merge", shapes: (from: "n10000"))"#))
            .max
            .unwrap()[0],
        10_000.5,
    );
}

#[test]
fn a_check_is_tried_once_with_the_graphs_own_values() {
    let with = |wide: usize, over: &str| {
        let rest = format!(
            r#"parameters: {{"wide": (value: {wide})}}, checks: [(output: "model", that: "volume < 10", over: {{"wide": {over}}})]"#
        );
        graph_with(r#""out": (kind: "box", x: "wide")"#, &rest)
    };
    let error = Model::parse(&with(30, "[1, 2]")).unwrap().check().unwrap_err();
    mentions(&error.to_string(), &["fails with the graph's own values: found volume = 30"]);
    mentions(&Folder::new(&with(3, "[1, 2]")).ok("check model.ron"), &["3 passed"]);
    mentions(&Folder::new(&with(2, "[1, 2.0]")).ok("check model.ron"), &["2 passed"]);
}

#[test]
fn an_export_gives_its_warnings() {
    let nodes = r#""a": (kind: "box"), "b": (kind: "polyline"), "out": (kind: "merge", shapes: [(from: "a"), (from: "b")])"#;
    let folder = Folder::new(&graph(nodes));
    let evaluation = Model::open(folder.path("model.ron")).unwrap().evaluate().unwrap();
    let warnings = evaluation.export(folder.path("model.stl")).unwrap();
    assert_eq!(warnings, ["left out 1 item with no faces: paths or bare frames"]);
}

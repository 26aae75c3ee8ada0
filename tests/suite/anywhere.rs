//! Builds the same nodes turned, mirrored, at map coordinates and within a `for_each` group.

use crate::*;

const PLACES: [&str; 4] = [
    r#""transform", shapes: (from: "origin")"#,
    r#""transform", shapes: (from: "origin"), rotate: (0, 37, 0)"#,
    r#""mirror", shapes: (from: "turned"), keep: false"#,
    r#""transform", shapes: (from: "turned"), translate: (512345.678, 120, -5412345.678)"#,
];

/// A graph for each place. `HERE` makes a shape in that place.
pub fn graphs_everywhere(nodes: &str) -> Vec<String> {
    let nodes = nodes.replace("HERE", r#"on: (from: "here")"#);
    let nodes = nodes.replace("BUNDLED", r#""group", file: "corbel:library", group"#);
    let frames = r#""origin": (kind: "repeat", count: 1),
        "turned": (kind: "transform", shapes: (from: "origin"), rotate: (0, -112, 0))"#;
    let mut graphs =
        PLACES.map(|place| graph(&format!(r#"{frames}, "here": (kind: {place}), {nodes}"#))).to_vec();
    graphs.push(graph_with(
        &format!(r#"{frames}, "out": (kind: "group", group: "g", for_each: "here", here: (from: "turned"))"#),
        &format!(
            r#"groups: {{"g": (nodes: {{"here": (kind: "input", name: "here"), {nodes}}},
                outputs: {{"out": (from: "out")}})}}"#
        ),
    ));
    graphs
}

/// The figures of the node `out` in each place.
#[track_caller]
pub fn everywhere(nodes: &str) -> Vec<Measures> {
    let measured = |text: &String| {
        let evaluation = Model::parse(text).and_then(|mut model| model.evaluate());
        let evaluation = evaluation.unwrap_or_else(|error| panic!("{error} in {text}"));
        assert_eq!(evaluation.warnings().next(), None, "{text}");
        evaluation.measure("model").unwrap()
    };
    graphs_everywhere(nodes).iter().map(measured).collect()
}

#[track_caller]
pub fn solid_everywhere(nodes: &str, volume: f64, area: f64, genus: usize) {
    for measures in everywhere(nodes) {
        within(measures.volume, volume, 1e-5);
        within(measures.area, area, 1e-5);
        assert_eq!((measures.closed, measures.genus), (true, genus), "{nodes}");
    }
}

#[track_caller]
pub fn area_everywhere(nodes: &str, items: usize, area: f64) {
    for measures in everywhere(nodes) {
        assert_eq!(measures.items, items, "{nodes}");
        within(measures.area, area, 1e-5);
    }
}

/// The condition holds for just so many items of the node `got`.
#[track_caller]
pub fn holds(nodes: &str, count: usize, condition: &str) {
    let nodes = format!(r#"{nodes}, "out": (kind: "filter", shapes: (from: "got"), keep: "{condition}")"#);
    for (place, measures) in everywhere(&nodes).iter().enumerate() {
        assert_eq!(measures.items, count, "{condition}, in place {place}");
    }
}

#[track_caller]
pub fn warned(nodes: &str, words: &[&str]) {
    let evaluation = Model::parse(&graph(nodes)).unwrap().evaluate().unwrap();
    mentions(&evaluation.warnings().collect::<Vec<_>>().join("\n"), words);
}

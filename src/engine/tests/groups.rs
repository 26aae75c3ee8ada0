//! A run of a group is told only what its nodes need, and must give what they would give outside it.

use super::inventor::FILES;
use super::{engine, evaluate};
use crate::base::digest::Digest;
use crate::document::{Graph, KEY, Table, Value, Wire};
use crate::engine::Severity;
use crate::kinds::registry;
use crate::node::{InputType, Mode, Spec};
use crate::shape::Item;

/// Each is at the origin, since the world's axes rightly differ within a run.
const SUBJECTS: [&str; 3] = [
    r#"(kind: "rectangle", width: 8, height: 6)"#,
    r#"(kind: "box", x: 2, y: 4, z: 2)"#,
    r#"(kind: "polyline", points: [(3, 0, 0), (9, 0, 0), (9, 0, 4)])"#,
];

/// The subject has every tag that some kind is known to read by itself, and `lot` for the inputs that name one. The
/// panels are of another storey.
fn surroundings(subject: &str) -> Graph {
    let text = format!(
        r#"(format: 2, outputs: {{}}, nodes: {{"bare": {subject},
        "a": (kind: "tag", shapes: (from: "bare"), name: "storey", value: 1),
        "b": (kind: "tag", shapes: (from: "a"), name: "storey_count", value: 5),
        "c": (kind: "tag", shapes: (from: "b"), name: "weight", value: 0),
        "subject": (kind: "tag", shapes: (from: "c"), name: "lot", value: 7),
        "plan": (kind: "rectangle", width: 8, height: 6), "sides": (kind: "sides", shapes: (from: "plan")),
        "upper": (kind: "tag", shapes: (from: "sides"), name: "storey", value: 2),
        "panels": (kind: "filter", shapes: (from: "upper"), keep: "side == 0"),
        "ball": (kind: "formula")}})"#
    );
    Graph::parse(&text).unwrap()
}

fn wire(node: &str) -> Value {
    (&Wire { node: node.into(), output: None }).into()
}

fn node_of(spec: &Spec) -> Table {
    let mut fields = Table::record([("kind", spec.kind.as_str().into())]);
    for input in &spec.inputs {
        let value = match input.takes {
            InputType::Shapes { .. } if input.name == "sides" => wire("panels"),
            InputType::Shapes { .. } => wire("subject"),
            InputType::Field => wire("ball"),
            InputType::File if !input.may_be_empty => {
                FILES.iter().find(|file| spec.kind == file.0).unwrap().1.into()
            }
            _ if input.names_tags => "lot".into(),
            _ if input.name == "side_distance" => (-2.0).into(),
            _ if ["cell", "edge"].contains(&input.name.as_str()) => 1.5.into(),
            _ => continue,
        };
        fields.set(&input.name, value);
    }
    fields
}

/// Of each output: its items' shapes, classes and tags. `None` if the node does not take such a subject.
fn results(graph: &Graph) -> Option<Vec<Vec<String>>> {
    let report = evaluate(&mut engine(), graph);
    let told = |item: Item| {
        let mut tags: Vec<_> = item.tags.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        tags.sort();
        let rounded = |figure: f64| format!("{:.5}", figure + 0.123_456_7);
        let bounds = item.rough_bounds();
        let corners = [bounds.min, bounds.max].map(|corner| corner.to_array().map(rounded));
        let figures = [item.volume(), item.area(), item.length()].map(rounded);
        format!("{corners:?} {figures:?} {:?} {tags:?} {}", item.class(), Digest::of(&item.materials))
    };
    let works = report.problems.iter().all(|problem| problem.severity == Severity::Warning);
    works.then(|| report.shapes().iter().map(|(_, shapes)| shapes.iter().map(told).collect()).collect())
}

#[test]
fn every_kind_gives_the_same_in_a_run_for_each_item_as_outside() {
    let mut compared = 0;
    // A field cannot leave such a run. `scatter` rightly draws other numbers there, and a `voxel_mesh` gains the item's tags.
    let takes_items = |spec: &&Spec| {
        spec.first_shapes().is_some()
            && spec.mode != Mode::Field
            && !["scatter", "voxel_mesh"].contains(&spec.kind.as_str())
    };
    for spec in registry().specs().iter().map(AsRef::as_ref).filter(takes_items) {
        for subject in SUBJECTS {
            let mut outside = surroundings(subject);
            let mut inside = outside.clone();
            let mut body = Graph::empty_group();
            for input in ["subject", "panels"] {
                body.add_node(input, Table::record([("kind", "input".into()), ("name", input.into())]));
            }
            body.add_node("ball", Table::record([("kind", "formula".into())]));
            for graph in [&mut outside, &mut body] {
                graph.add_node("node", node_of(spec));
            }
            for output in &spec.outputs {
                let port = Wire { node: "node".into(), output: Some(output.name.clone()) };
                [&mut outside, &mut body, &mut inside]
                    .into_iter()
                    .for_each(|graph| graph.set_output(&output.name, &port));
            }
            inside.set_group("g", body);
            let call = [
                ("kind", "group".into()),
                ("group", "g".into()),
                ("for_each", "subject".into()),
                (KEY, 1.0.into()),
            ];
            inside.add_node(
                "node",
                Table::record(
                    call.into_iter().chain(["subject", "panels"].map(|input| (input, wire(input)))),
                ),
            );
            let Some(expected) = results(&outside) else { continue };

            let found = results(&inside).unwrap_or_else(|| panic!("`{}` fails within a group", spec.kind));
            assert!(found == expected, "`{}` on {subject}:\n{found:#?}\n{expected:#?}", spec.kind);
            compared += 1;
        }
    }
    assert!(compared > 120, "{compared}");
}

//! The engine's tests, and what they share.

mod equivalence;
mod groups;
mod identity;
mod inventor;
mod kinds;
mod limits;
mod migration;
mod reuse;

use super::{Engine, Problem, Report, Request};
use crate::base::{cancel::Cancel, digest::Digest};
use crate::document::Graph;
use crate::kinds::registry;
use crate::node::Flow;
use crate::shape::Item;
use std::path::Path;

fn engine() -> Engine {
    Engine::new(registry(), usize::MAX)
}

fn evaluate(engine: &mut Engine, graph: &Graph) -> Report {
    engine.evaluate(Request::new(graph, Path::new("")), &Cancel::default()).unwrap()
}

fn example(name: &str) -> Graph {
    Graph::parse(&std::fs::read_to_string(format!("graphs/{name}.ron")).unwrap()).unwrap()
}

/// Its one output is the node `out`. `rest` is its other sections.
fn graph(nodes: &str, rest: &str) -> Graph {
    Graph::parse(&format!(r#"(format: 2, nodes: {{{nodes}}}, outputs: {{"out": (from: "out")}}, {rest})"#))
        .unwrap()
}

/// Of the first output, evaluated cold and without a problem.
fn items(graph: &Graph) -> Vec<Item> {
    let report = evaluate(&mut engine(), graph);
    assert_eq!(report.problems, []);
    report.shapes()[0].1.iter().collect()
}

/// `CORBEL_TEST_SEEDS` asks for a longer search.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CORBEL_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// All that a user or a later node can tell of an evaluation.
fn outcome(report: &Report) -> (Vec<String>, Vec<Problem>) {
    let told = |flow: &Flow| match flow {
        Flow::Shapes(shapes) => {
            let labels =
                shapes.iter().map(|item| (item.tags.to_string(), (item.seed, item.identity), item.element));
            Digest::of(&(shapes.fingerprint(), labels.collect::<Vec<_>>()))
        }
        other => Digest::of(other),
    };
    let outputs = report.outputs.iter().map(|(name, flow)| format!("{name}: {:?}", flow.as_ref().map(told)));
    (outputs.collect(), report.problems.clone())
}

/// Nothing has panicked, and whatever claims to be a solid is one.
fn assert_sound(report: &Report, graph: &Graph) {
    for (_, flow) in &report.outputs {
        if let Some(Flow::Field(field)) = flow {
            let (body, bounds) = field.shown();
            assert!(
                body.range(&bounds).is_none_or(|range| range.contains(body.value(bounds.centre()))),
                "{}",
                graph.to_ron()
            );
        }
    }
    assert!(
        report.problems.iter().all(|problem| !problem.message.contains("Corbel itself")),
        "{:?} in {}",
        report.problems,
        graph.to_ron()
    );
    for (_, shapes) in report.shapes() {
        for mesh in shapes
            .read(0..shapes.len().min(3))
            .iter()
            .filter_map(|item| item.solid())
            .filter(|mesh| mesh.triangles.len() < 200_000)
        {
            assert!(mesh.topology().closed && mesh.volume().is_finite(), "{}", graph.to_ron());
            assert!(
                mesh.vertices.iter().all(|vertex| vertex.normal.is_normalized() && vertex.uv.is_finite()),
                "{}",
                graph.to_ron()
            );
        }
    }
}

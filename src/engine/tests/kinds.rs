//! What must hold for every kind of node.

use super::inventor::{FILES, Inventor};
use super::{assert_sound, engine, evaluate};
use crate::document::{Graph, Value};
use crate::engine::{Engine, Severity, documented};
use crate::kinds::registry;
use crate::node::{InputType, Registry, Spec};

/// Something of each kind, for nodes to work on.
const SAMPLES: [&str; 5] = [
    r#"(kind: "box", x: 2, y: 2, z: 2)"#,
    r#"(kind: "rectangle", width: 4, height: 3, at: (2, 0, 2))"#,
    r#"(kind: "polyline", points: [(3, 0, 0), (9, 1, 0), (9, 8, 4)])"#,
    r#"(kind: "repeat", count: 1)"#,
    r#"(kind: "rectangle")"#,
];

fn with_sample(spec: &Spec, sample: &str) -> Graph {
    let wired = spec
        .inputs
        .iter()
        .enumerate()
        .filter(|(_, input)| matches!(input.takes, InputType::Shapes { .. } | InputType::Field));
    let source = |index: usize| match spec.inputs[index].takes {
        InputType::Field => "ball",
        _ if spec.kind == "sweep" && index > 0 => "section",
        _ if spec.inputs[index].name == "up_to" => "block",
        _ => "sample",
    };
    let wires: String =
        wired.map(|(index, input)| format!("{}: (from: {:?}),", input.name, source(index))).collect();
    let wires = FILES
        .iter()
        .filter(|file| spec.kind == file.0)
        .fold(wires, |wires, file| format!("{wires} path: {:?},", file.1));
    let copies = if spec.kind == "loft" { 2 } else { 1 };
    let nodes = format!(
        r#""one": {sample}, "sample": (kind: "repeat", shapes: (from: "one"), count: {copies}, step: (0, 1, 0)),
        "section": (kind: "rectangle"), "block": (kind: "box"), "ball": (kind: "formula"), "node": (kind: "{}", {wires})"#,
        spec.kind
    );
    Graph::parse(&format!(r#"(format: 2, nodes: {{{nodes}}}, outputs: {{"out": (from: "node")}})"#)).unwrap()
}

/// Gives whether it worked.
fn works(graph: &Graph) -> bool {
    let report = evaluate(&mut engine(), graph);
    assert_sound(&report, graph);
    report.problems.iter().all(|problem| problem.severity == Severity::Warning)
}

/// Tries every sample, and gives the first on which the node works.
fn working_graph(spec: &Spec) -> Graph {
    let mut graphs = SAMPLES.map(|sample| with_sample(spec, sample)).to_vec();
    graphs.retain(works);
    assert!(!graphs.is_empty(), "`{}` works on nothing at its defaults", spec.kind);
    graphs.swap_remove(0)
}

#[test]
fn every_node_runs_at_its_defaults() {
    for spec in registry().specs() {
        working_graph(spec);
    }
}

#[test]
#[ignore = "works up to the limits, which takes minutes"]
fn every_node_runs_at_the_ends_of_its_ranges() {
    for spec in registry().specs() {
        let graph = working_graph(spec);
        for input in &spec.inputs {
            let ends = [input.range.min, input.range.max].map(Value::Number);
            let values = match &input.takes {
                InputType::Number | InputType::Whole => ends.to_vec(),
                InputType::Vector => {
                    ends.into_iter().chain([0.0.into()]).map(|end| Value::tuple(vec![end; 3])).collect()
                }
                InputType::Flag => vec![true.into(), false.into()],
                InputType::Choice(choices) => choices.iter().map(|choice| choice.as_str().into()).collect(),
                InputType::Points(_) | InputType::Rings => vec![Value::list([])],
                InputType::Text => vec!["".into()],
                _ => Vec::new(),
            };
            for value in values {
                let mut graph = graph.clone();
                graph.set_input("node", &input.name, value);
                works(&graph);
            }
        }
    }
}

#[test]
fn the_documents_list_todays_nodes_and_limits() {
    let page = |name: &str| std::fs::read_to_string(format!("docs/{name}.md")).unwrap();
    assert!(page("nodes") == documented(registry()).reference(), "run `corbel nodes > docs/nodes.md`");
    for limit in crate::base::limits::ALL {
        let row = format!("| {} | {} |", crate::base::words::grouped(limit.most), limit.of);
        assert!(page("limits").contains(&row), "docs/limits.md lacks {row}");
    }
}

#[test]
fn random_graphs_give_closed_solids_or_named_errors() {
    for seed in super::seeds(30) {
        // It checks each node as it tries it.
        assert!(Inventor::new(1000 + seed).graph().nodes().count() > 5);
    }
}

#[test]
fn a_panic_fails_one_node_and_not_the_rest() {
    static REGISTRY: std::sync::LazyLock<Registry> = std::sync::LazyLock::new(|| {
        let usual = registry().find("box").unwrap();
        Registry::new([
            Spec::clone(usual),
            Spec {
                kind: "bomb".into(),
                run: |_| rayon::join(|| Ok(()), || panic!("boom")).0,
                ..(**usual).clone()
            },
        ])
    });
    let graph = Graph::parse(r#"(format: 2, nodes: {"a": (kind: "box"), "b": (kind: "bomb")}, outputs: {"a": (from: "a"), "b": (from: "b")})"#).unwrap();
    let report = evaluate(&mut Engine::new(&REGISTRY, 0), &graph);
    assert_eq!(
        (report.shapes().len(), report.problems[0].to_string().as_str()),
        (1, "node `b`: a fault in Corbel itself stopped this node: boom")
    );
}

//! Who is blamed when a graph asks for too much.

use super::{engine, evaluate, graph};
use crate::base::limits::{self, Limit};
use crate::engine::{Engine, NodeState, Report};
use crate::node::Allowance;

static ITEMS: Limit = Limit { most: 1000, of: "items", advice: "ask for less" };

fn limited() -> Engine {
    let mut engine = engine();
    engine.allowance = Allowance([&ITEMS, &limits::GROUP_RUNS, &limits::TRIANGLES]);
    engine
}

fn failed(report: &Report) -> Vec<&str> {
    report
        .nodes
        .iter()
        .filter(|(_, node)| node.state == NodeState::Failed)
        .map(|(name, _)| name.as_str())
        .collect()
}

#[test]
fn the_node_that_goes_over_is_blamed_and_the_refusal_is_not_kept() {
    let mut graph = graph(
        r#""first": (kind: "repeat", count: 600), "second": (kind: "group", group: "g"), "small": (kind: "repeat", count: 5),
        "out": (kind: "merge", shapes: [(from: "first"), (from: "second"), (from: "small")])"#,
        r#"groups: {"g": (nodes: {"row": (kind: "repeat", count: 500)}, outputs: {"row": (from: "row")})}"#,
    );
    let mut warm = limited();
    for (count, blamed) in
        [(600, &["second"][..]), (400, &[]), (600, &["second"]), (2000, &["first"]), (400, &[])]
    {
        graph.set_input("first", "count", f64::from(count).into());
        assert_eq!(failed(&evaluate(&mut warm, &graph)), blamed, "warm, with {count}");
        assert_eq!(failed(&evaluate(&mut limited(), &graph)), blamed, "cold, with {count}");
    }
}

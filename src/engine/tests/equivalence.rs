//! The central promise: what has been evaluated before, the budget and the threads make no difference.

use super::inventor::{Inventor, LOOSE, is_laborious};
use super::{engine, evaluate, outcome, seeds};
use crate::base::limits::Limit;
use crate::document::Graph;
use crate::engine::{Engine, NodeState};
use crate::kinds::registry;
use crate::node::Allowance;
use rustc_hash::FxHashSet;

const BUDGET: usize = 20_000;

/// So tight that many graphs go over.
static TIGHT: [Limit; 3] = [
    Limit { most: 8000, of: "items", advice: "" },
    Limit { most: 150, of: "runs", advice: "" },
    Limit { most: 1500, of: "triangles", advice: "" },
];

#[test]
fn warm_equals_cold_after_random_edits_on_any_threads_with_any_budget_and_any_limits() {
    let pools = [1, 4].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let mut kinds_that_ran = FxHashSet::default();
    let mut refusals = 0;
    // Each seed insists on three kinds. All have had their turn before the limits grow tight.
    let round = registry().specs().len().div_ceil(3) as u64;
    for seed in seeds(round + round / 3) {
        let allowance = Allowance(if seed >= round { &TIGHT } else { &LOOSE }.each_ref());
        let limited = |mut engine: Engine| {
            engine.allowance = allowance;
            engine
        };
        let mut roomy = limited(engine());
        let mut cramped = limited(Engine::new(registry(), BUDGET));
        let mut inventor = Inventor::new(seed);
        let original = inventor.graph();
        let mut graph = original.clone();
        for step in 0..12 {
            let cold = pools[0].install(|| evaluate(&mut limited(engine()), &graph));
            // Lists that share their items can be very long within the limits, and slow to compare.
            if cold.shapes().iter().any(|(_, shapes)| shapes.len() > 5000) || is_laborious(&cold) {
                graph = original.clone();
                continue;
            }
            for (warm, pool) in [(&mut roomy, &pools[1]), (&mut cramped, &pools[step % 2])] {
                let warm = pool.install(|| evaluate(warm, &graph));
                assert_eq!(outcome(&warm), outcome(&cold), "seed {seed}, step {step}:\n{}", graph.to_ron());
            }
            let ran =
                cold.nodes.iter().filter(|(_, node)| matches!(node.state, NodeState::Ran | NodeState::Built));
            kinds_that_ran.extend(ran.map(|(name, _)| graph.node(name).unwrap().kind().to_owned()));
            refusals +=
                cold.problems.iter().filter(|problem| problem.message.starts_with("over the limit")).count();
            if step % 4 == 3 {
                graph = original.clone();
            }
            inventor.edit(&mut graph);
        }
        // Only what is on show may take it past its budget.
        (0..66).for_each(|_| drop(evaluate(&mut cramped, &Graph::default())));
        assert!(cramped.memo.bytes() <= BUDGET);
    }
    let missed: Vec<_> = registry()
        .specs()
        .iter()
        .map(|spec| spec.kind.as_str())
        .filter(|kind| !kinds_that_ran.contains(*kind))
        .collect();
    assert!(missed.is_empty(), "no graph had {missed:?}");
    assert!(kinds_that_ran.contains("group") && refusals > 20, "{refusals} refusals");
}

//! Running the nodes that some others need, each after its inputs, without recursion.
//!
//! It takes more than one round only where a switch waits for a wired condition.

use super::arguments::Run;
use super::outcome::Outcome;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::AcqRel};

/// Runs the nodes one after another, in an order that depends on the graph alone.
pub fn in_order(run: &Run, targets: &[usize], mut step: impl FnMut(usize) -> Arc<Outcome>) {
    while targets.iter().any(|&node| run.outcome(node).is_none()) {
        next_round(run, targets, |node| Some(step(node)));
    }
}

/// Runs each node as soon as its inputs are ready. `reuse` may give the outcome of such a node without running it.
pub fn in_parallel(
    run: &Run,
    targets: &[usize],
    reuse: impl Fn(usize) -> Option<Arc<Outcome>> + Sync,
    step: impl Fn(usize) -> Arc<Outcome> + Sync,
) {
    while targets.iter().any(|&node| run.outcome(node).is_none()) {
        // What is reused is settled here, which is much cheaper than handing it to a thread.
        let round = next_round(run, targets, &reuse);
        let (waiting, ready) = Waiting::of(run, &round);
        let settle = |node: usize| run.settle(node, reuse(node).unwrap_or_else(|| step(node)));
        rayon::scope(|tasks| waiting.follow(tasks, &settle, ready));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Unknown,
    Settled,
    InRound,
    /// Behind a switch that has not chosen.
    Postponed,
}

/// Gives the nodes that the targets are known to need and that can run now, each after its inputs. It leaves out
/// those whose inputs are settled and for which `settle` gives an outcome.
fn next_round(
    run: &Run,
    targets: &[usize],
    mut settle: impl FnMut(usize) -> Option<Arc<Outcome>>,
) -> Vec<usize> {
    let mut statuses = vec![Status::Unknown; run.plan.nodes.len()];
    let mut round = Vec::new();
    let mut pending: Vec<usize> = targets.iter().rev().copied().collect();
    while let Some(&node) = pending.last() {
        if run.outcome(node).is_some() {
            statuses[node] = Status::Settled;
        }
        if statuses[node] != Status::Unknown {
            pending.pop();
            continue;
        }
        let needed = run.needed_by(node);
        let any_is = |status| needed.nodes.iter().any(|&input| statuses[input] == status);
        if any_is(Status::Unknown) {
            pending.extend(needed.nodes.iter().rev().filter(|&&input| statuses[input] == Status::Unknown));
        } else if !needed.is_complete || any_is(Status::Postponed) {
            statuses[node] = Status::Postponed;
        } else if !any_is(Status::InRound)
            && let Some(outcome) = settle(node)
        {
            run.settle(node, outcome);
        } else {
            statuses[node] = Status::InRound;
            round.push(node);
        }
    }
    round
}

/// The nodes of a round that wait for each other.
struct Waiting {
    inputs_left: Vec<AtomicUsize>,
    dependents: Vec<Vec<usize>>,
}

impl Waiting {
    /// Counts what each node of a round waits for. It also gives the nodes that wait for none.
    fn of(run: &Run, round: &[usize]) -> (Self, Vec<usize>) {
        let count = run.plan.nodes.len();
        let mut inputs_left = vec![0; count];
        let mut dependents = vec![Vec::new(); count];
        for &node in round {
            for input in run.needed_by(node).nodes.into_iter().filter(|&input| run.outcome(input).is_none()) {
                inputs_left[node] += 1;
                dependents[input].push(node);
            }
        }
        let ready = round.iter().copied().filter(|&node| inputs_left[node] == 0).collect();
        (Self { inputs_left: inputs_left.into_iter().map(AtomicUsize::new).collect(), dependents }, ready)
    }

    /// Runs one ready node here and hands the others out, until none is left.
    fn follow<'s>(
        &'s self,
        tasks: &rayon::Scope<'s>,
        settle: &'s (impl Fn(usize) + Sync),
        mut ready: Vec<usize>,
    ) {
        while let Some(node) = ready.pop() {
            for other in ready.drain(..) {
                tasks.spawn(move |tasks| self.follow(tasks, settle, vec![other]));
            }
            settle(node);
            let is_now_ready = |next: &&usize| self.inputs_left[**next].fetch_sub(1, AcqRel) == 1;
            ready.extend(self.dependents[node].iter().filter(is_now_ready));
        }
    }
}

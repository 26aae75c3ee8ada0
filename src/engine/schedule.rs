//! Running the nodes that some ports need, each as soon as its inputs are ready, without recursion.

use super::plan::{Plan, Port};
use super::scope::Scope;
use super::step::{Outcome, Step};
use crate::base::digest::Digest;
use crate::node::Workshop;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicUsize, Ordering::AcqRel};
use std::sync::{Arc, OnceLock};

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub scope: &'a Scope,
    pub workshop: &'a Workshop<'a>,
    /// Earlier outcomes to reuse. A group's body has none: the whole call is in the memo.
    pub latest: Option<&'a FxHashMap<Digest, Arc<Outcome>>>,
    outcomes: Vec<OnceLock<Arc<Outcome>>>,
}

/// The nodes of a round that wait for each other.
struct Waiting {
    inputs_left: Vec<AtomicUsize>,
    dependents: Vec<Vec<usize>>,
}

impl<'a> Run<'a> {
    pub fn new(
        plan: &'a Plan,
        scope: &'a Scope,
        workshop: &'a Workshop<'a>,
        latest: Option<&'a FxHashMap<Digest, Arc<Outcome>>>,
    ) -> Self {
        Self { plan, scope, workshop, latest, outcomes: plan.nodes.iter().map(|_| OnceLock::new()).collect() }
    }

    pub fn outcome(&self, node: usize) -> Option<&Outcome> {
        self.outcomes[node].get().map(Arc::as_ref)
    }

    pub fn outcomes(&self) -> Vec<Option<Arc<Outcome>>> {
        self.outcomes.iter().map(|outcome| outcome.get().cloned()).collect()
    }

    /// It takes more than one round only where a switch waits for a wired condition.
    pub fn evaluate(&self, targets: impl Iterator<Item = Port>, in_parallel: bool) {
        let targets: Vec<usize> = targets.map(|port| port.node).collect();
        while targets.iter().any(|&node| self.outcome(node).is_none()) {
            let round = self.next_round(&targets);
            if in_parallel {
                self.run_in_parallel(&round);
            } else {
                round.into_iter().for_each(|node| self.run(node));
            }
        }
    }

    pub fn step(&self, node: usize) -> Step<'_> {
        Step { run: self, node: &self.plan.nodes[node] }
    }

    fn run(&self, node: usize) {
        // A round holds each node once, so this is the only time that it is set.
        self.outcomes[node].set(self.step(node).outcome()).ok();
    }

    /// The nodes that the targets are known to need and that can run now, each after its inputs.
    fn next_round(&self, targets: &[usize]) -> Vec<usize> {
        let mut can_run: Vec<Option<bool>> =
            self.outcomes.iter().map(|outcome| outcome.get().map(|_| true)).collect();
        let (mut round, mut pending) =
            (Vec::new(), targets.iter().rev().map(|&node| (node, false)).collect::<Vec<_>>());
        while let Some((node, inputs_visited)) = pending.pop() {
            if can_run[node].is_some() {
                continue;
            }
            let (inputs, all_known) = self.step(node).inputs();
            if inputs_visited {
                let runs = all_known && inputs.iter().all(|port| can_run[port.node] == Some(true));
                can_run[node] = Some(runs);
                round.extend(runs.then_some(node));
            } else {
                pending.push((node, true));
                pending.extend(inputs.iter().rev().map(|port| (port.node, false)));
            }
        }
        round
    }

    fn run_in_parallel(&self, round: &[usize]) {
        let count = self.outcomes.len();
        let mut waiting = Waiting {
            inputs_left: (0..count).map(|_| 0.into()).collect(),
            dependents: vec![Vec::new(); count],
        };
        let mut ready = Vec::new();
        for &node in round {
            for port in self.step(node).inputs().0.iter().filter(|port| self.outcome(port.node).is_none()) {
                *waiting.inputs_left[node].get_mut() += 1;
                waiting.dependents[port.node].push(node);
            }
            ready.extend((*waiting.inputs_left[node].get_mut() == 0).then_some(node));
        }
        rayon::scope(|tasks| self.follow(tasks, &waiting, ready));
    }

    /// Runs one ready node here and hands the others out, until none is left.
    fn follow<'s>(&'s self, tasks: &rayon::Scope<'s>, waiting: &'s Waiting, mut ready: Vec<usize>) {
        while let Some(node) = ready.pop() {
            for other in ready.drain(..) {
                tasks.spawn(move |tasks| self.follow(tasks, waiting, vec![other]));
            }
            self.run(node);
            ready.extend(
                waiting.dependents[node]
                    .iter()
                    .filter(|&&next| waiting.inputs_left[next].fetch_sub(1, AcqRel) == 1),
            );
        }
    }
}

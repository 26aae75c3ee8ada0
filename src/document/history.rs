//! Undo and redo, as snapshots that share what has not changed.

use super::graph::Graph;
use std::collections::VecDeque;

const MOST_STEPS: usize = 1000;

#[derive(Default)]
pub struct History {
    present: Graph,
    past: VecDeque<Graph>,
    future: Vec<Graph>,
    /// The graph before the gesture that is under way.
    before_gesture: Option<Graph>,
}

impl History {
    pub fn new(graph: Graph) -> Self {
        Self { present: graph, ..Self::default() }
    }

    pub fn present(&self) -> &Graph {
        &self.present
    }

    /// All edits up to the next [`Self::end_gesture`] are one step.
    pub fn edit(&mut self) -> &mut Graph {
        self.before_gesture.get_or_insert_with(|| self.present.clone());
        &mut self.present
    }

    pub fn end_gesture(&mut self) {
        if let Some(before) = self.before_gesture.take().filter(|before| *before != self.present) {
            self.past.push_back(before);
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    /// Changes every step alike, which is no step itself.
    pub fn change_all(&mut self, change: impl Fn(&mut Graph)) {
        change(&mut self.present);
        for graph in self.past.iter_mut().chain(&mut self.future).chain(&mut self.before_gesture) {
            change(graph);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        self.end_gesture();
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, earlier));
        }
    }

    pub fn redo(&mut self) {
        self.end_gesture();
        if let Some(later) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, later));
        }
    }
}

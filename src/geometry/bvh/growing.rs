//! A hierarchy that can be added to: a few fixed ones, of sizes that double.

use super::tree::Bvh;
use crate::geometry::Bounds;

/// So few boxes are quicker to look through than to build a tree for.
const LOOSE: usize = 128;

pub struct GrowingBvh<T> {
    entries: Vec<(Bounds, T)>,
    /// Each with the range of entries that it holds.
    trees: Vec<(std::ops::Range<usize>, Bvh)>,
}

impl<T> GrowingBvh<T> {
    pub fn new(entries: Vec<(Bounds, T)>) -> Self {
        let mut grown = Self { entries, trees: Vec::new() };
        grown.take_in_loose();
        grown
    }

    pub fn push(&mut self, bounds: Bounds, value: T) {
        self.entries.push((bounds, value));
        self.take_in_loose();
    }

    fn first_loose(&self) -> usize {
        self.trees.last().map_or(0, |(held, _)| held.end)
    }

    fn take_in_loose(&mut self) {
        let mut held = self.first_loose()..self.entries.len();
        if held.len() < LOOSE {
            return;
        }
        while let Some((smaller, _)) = self.trees.pop_if(|(last, _)| last.len() <= held.len()) {
            held.start = smaller.start;
        }
        let tree = Bvh::new(self.entries[held.clone()].iter().map(|entry| entry.0));
        self.trees.push((held, tree));
    }

    pub fn touching<'a>(&'a self, bounds: &Bounds, mut visit: impl FnMut(&'a T)) {
        for (held, tree) in &self.trees {
            tree.touching(bounds, |index| visit(&self.entries[held.start + index].1));
        }
        let loose = &self.entries[self.first_loose()..];
        loose.iter().filter(|entry| entry.0.touches(bounds)).for_each(|entry| visit(&entry.1));
    }
}

impl<T> Default for GrowingBvh<T> {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

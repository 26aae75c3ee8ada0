//! Reading items, with the edits that wait for them applied from the innermost out.

use super::tree::{Body, Shapes};
use crate::shape::Item;
use rayon::prelude::*;
use std::borrow::Cow;
use std::ops::Range;

/// How many items an iterator reads at a time.
const READ_AHEAD: usize = 32;

impl Shapes {
    /// All in one piece.
    pub fn items(&self) -> Cow<'_, [Item]> {
        self.read(0..self.len())
    }

    pub fn get(&self, index: usize) -> Option<Item> {
        (index < self.len()).then(|| self.read(index..index + 1)[0].clone())
    }

    pub fn first(&self) -> Option<Item> {
        self.get(0)
    }

    pub fn iter(&self) -> impl Iterator<Item = Item> + Clone {
        let starts = (0..self.len()).step_by(READ_AHEAD);
        starts.flat_map(|start| self.read(start..self.len().min(start + READ_AHEAD)).into_owned())
    }

    /// Maps batches of items in parallel. The batches depend only on the count, so neither does the order of a sum.
    pub fn par_batches<T: Send>(
        &self,
        map: impl Fn(&[Item]) -> T + Send + Sync,
    ) -> impl IndexedParallelIterator<Item = T> {
        let starts = (0..self.len()).into_par_iter().step_by(Self::SHORT);
        starts.map(move |start| map(&self.read(start..self.len().min(start + Self::SHORT))))
    }

    pub fn read(&self, range: Range<usize>) -> Cow<'_, [Item]> {
        if let Body::Items(items) = &self.0.body {
            return Cow::Borrowed(&items[range]);
        }
        let mut items = Vec::with_capacity(range.len());
        self.read_into(range, &mut items);
        Cow::Owned(items)
    }

    pub fn read_into(&self, range: Range<usize>, into: &mut Vec<Item>) {
        match &self.0.body {
            Body::Items(items) => into.extend_from_slice(&items[range]),
            Body::Runs { runs, ends, .. } => {
                let first = ends.partition_point(|&end| end <= range.start);
                for (run, &end) in runs.iter().zip(ends).skip(first) {
                    let start = end - run.len();
                    if start >= range.end {
                        break;
                    }
                    run.read_into(range.start.max(start) - start..range.end.min(end) - start, into);
                }
            }
            Body::Edited { list, edit, first } => {
                let before = into.len();
                list.read_into(range.clone(), into);
                edit.apply(&mut into[before..], first + range.start);
            }
            Body::Picked { list, picks } => {
                let before = into.len();
                let picks = &picks[range];
                for stretch in picks.chunk_by(|a, b| a.index + 1 == b.index) {
                    list.read_into(stretch[0].index..stretch[0].index + stretch.len(), into);
                }
                for (pick, item) in picks.iter().zip(&mut into[before..]) {
                    if let Some(edit) = &pick.edit {
                        edit.apply(std::slice::from_mut(item), pick.index);
                    }
                }
            }
        }
    }
}

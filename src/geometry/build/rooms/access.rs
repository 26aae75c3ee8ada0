//! Choosing the wall through which each room is entered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One way of getting into a room.
pub struct Crossing {
    pub from: usize,
    pub into: usize,
    pub cost: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Way {
    /// The room in which it starts.
    pub hub: usize,
    /// The number of the last crossing on it. A hub has none.
    pub crossing: Option<usize>,
}

/// The cheapest way to each room. `hubs` has every room, the best first: one becomes a hub if no earlier one reaches it.
pub fn ways_in(hubs: &[usize], crossings: &[Crossing]) -> Vec<Way> {
    let mut leaving = vec![Vec::new(); hubs.len()];
    crossings.iter().enumerate().for_each(|(index, crossing)| leaving[crossing.from].push(index));
    let mut ways = vec![Way::default(); hubs.len()];
    let mut is_reached = vec![false; hubs.len()];
    for &hub in hubs {
        let mut queue = BinaryHeap::from([Reverse((0u64, hub, None))]);
        while let Some(Reverse((cost, room, way))) = queue.pop() {
            if std::mem::replace(&mut is_reached[room], true) {
                continue;
            }
            ways[room] = Way { hub, crossing: way };
            for &index in &leaving[room] {
                queue.push(Reverse((
                    cost + u64::from(crossings[index].cost),
                    crossings[index].into,
                    Some(index),
                )));
            }
        }
    }
    ways
}

//! Choosing the wall through which each room is entered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// One way of getting into a room.
pub struct Crossing {
    pub from: usize,
    pub into: usize,
    pub cost: u32,
}

/// For each room, the number of the last crossing on the cheapest way to it from a hub. `hubs` has every room, the
/// best first: one becomes a hub, and has no crossing, if no earlier one reaches it.
pub fn ways_in(hubs: &[usize], crossings: &[Crossing]) -> Vec<Option<usize>> {
    let mut leaving = vec![Vec::new(); hubs.len()];
    crossings.iter().enumerate().for_each(|(index, crossing)| leaving[crossing.from].push(index));
    let mut ways = vec![None; hubs.len()];
    let mut is_reached = vec![false; hubs.len()];
    for &hub in hubs {
        let mut queue = BinaryHeap::from([Reverse((0u64, hub, None))]);
        while let Some(Reverse((cost, room, way))) = queue.pop() {
            if std::mem::replace(&mut is_reached[room], true) {
                continue;
            }
            ways[room] = way;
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

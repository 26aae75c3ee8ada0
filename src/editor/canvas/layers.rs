//! A layered layout, after Sugiyama: boxes stand in columns, and a wire that skips a column has a lane kept in it.

use eframe::egui::{Vec2, vec2};
use rustc_hash::FxHashMap;

/// The space below a box, and below a lane.
const BOX_GAP: f32 = 32.0;
const LANE_GAP: f32 = 14.0;

/// Past this many, wires get no more lanes.
const MOST_LANES: usize = 20_000;

const SWEEPS: usize = 4;

/// A wire between two boxes, with the height of each end below its box's top.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub ports: [f32; 2],
    /// Likewise, of the points that should be level where the boxes are side by side. Levelling the ports would make a
    /// stair of every chain.
    pub heads: [f32; 2],
}

/// A box or a lane.
struct Slot {
    layer: usize,
    /// With the space below it.
    height: f32,
    top: f32,
    /// The slots that it is wired to on its left and on its right, each with how far below that one's top its own
    /// would be if the wire were level.
    neighbours: [Vec<(usize, f32)>; 2],
}

/// The top left corner of each box. `gap` is the space between columns.
pub fn arrange(sizes: &[Vec2], links: &[Link], gap: f32) -> Vec<Vec2> {
    let layers = layers_of(sizes.len(), links);
    let mut slots = slots_of(sizes, links, &layers);
    let mut columns = vec![Vec::new(); layers.iter().max().map_or(0, |last| last + 1)];
    for (index, slot) in slots.iter().enumerate() {
        columns[slot.layer].push(index);
    }
    // Where the wires leave a choice, boxes keep the order in which they were given.
    for column in &columns {
        let mut top = 0.0;
        for &index in column {
            slots[index].top = top;
            top += slots[index].height;
        }
    }
    for _ in 0..SWEEPS {
        columns.iter_mut().for_each(|column| settle(&mut slots, column, 0));
        columns.iter_mut().rev().for_each(|column| settle(&mut slots, column, 1));
    }

    let mut lefts = vec![0.0];
    for column in &columns {
        let width = column.iter().filter_map(|slot| sizes.get(*slot)).map(|size| size.x).fold(0.0, f32::max);
        lefts.push(lefts[lefts.len() - 1] + width + gap);
    }
    slots[..sizes.len()].iter().map(|slot| vec2(lefts[slot.layer], slot.top.round())).collect()
}

/// Each box stands just left of its leftmost consumer, and one that feeds nothing just right of its last source.
/// A link that would close a loop is ignored.
fn layers_of(count: usize, links: &[Link]) -> Vec<usize> {
    let mut sources = vec![Vec::new(); count];
    links.iter().for_each(|link| sources[link.to].push(link.from));
    let mut earliest: Vec<Option<usize>> = vec![None; count];
    let mut is_entered = vec![false; count];
    let mut order = Vec::new();
    let mut pending: Vec<(usize, bool)> = (0..count).rev().map(|index| (index, false)).collect();
    while let Some((index, is_ready)) = pending.pop() {
        if is_ready {
            let after = sources[index].iter().filter_map(|source| earliest[*source]).map(|layer| layer + 1);
            earliest[index] = Some(after.max().unwrap_or(0));
            order.push(index);
        } else if !std::mem::replace(&mut is_entered[index], true) {
            pending.push((index, true));
            pending.extend(sources[index].iter().map(|source| (*source, false)));
        }
    }
    let mut layers: Vec<usize> = earliest.into_iter().flatten().collect();
    let mut latest: Vec<Option<usize>> = vec![None; count];
    for &index in order.iter().rev() {
        layers[index] = latest[index].unwrap_or(layers[index]);
        for &source in sources[index].iter().filter(|source| layers[**source] < layers[index]) {
            latest[source] = Some(latest[source].unwrap_or(usize::MAX).min(layers[index] - 1));
        }
    }
    layers
}

/// The boxes, and then the lanes. Wires from one port share theirs.
fn slots_of(sizes: &[Vec2], links: &[Link], layers: &[usize]) -> Vec<Slot> {
    let slot = |layer, height| Slot { layer, height, top: 0.0, neighbours: Default::default() };
    let mut slots: Vec<Slot> =
        sizes.iter().zip(layers).map(|(size, layer)| slot(*layer, size.y + BOX_GAP)).collect();
    let join = |slots: &mut Vec<Slot>, (from, start): (usize, f32), (to, end): (usize, f32)| {
        slots[to].neighbours[0].push((from, start - end));
        slots[from].neighbours[1].push((to, end - start));
    };
    let mut lanes = FxHashMap::default();
    for link in links.iter().filter(|link| layers[link.from] < layers[link.to]) {
        let mut last = (link.from, link.ports[0]);
        for layer in layers[link.from] + 1..layers[link.to] {
            if lanes.len() >= MOST_LANES {
                break;
            }
            let lane = *lanes.entry((link.from, link.ports[0].to_bits(), layer)).or_insert_with(|| {
                let lane = slots.len();
                slots.push(slot(layer, LANE_GAP));
                join(&mut slots, last, (lane, 0.0));
                lane
            });
            last = (lane, 0.0);
        }
        if last.0 == link.from {
            join(&mut slots, (link.from, link.heads[0]), (link.to, link.heads[1]));
        } else {
            join(&mut slots, last, (link.to, link.ports[1]));
        }
    }
    slots
}

/// Orders a column by where its neighbours on one side pull its slots, and stacks them as near there as may be.
fn settle(slots: &mut [Slot], column: &mut [usize], side: usize) {
    let pull = |slot: &Slot| match &slot.neighbours[side][..] {
        [] => slot.top,
        near => near.iter().map(|(other, below)| slots[*other].top + below).sum::<f32>() / near.len() as f32,
    };
    let mut wanted: Vec<(usize, f32)> = column.iter().map(|&index| (index, pull(&slots[index]))).collect();
    let middle = |(index, top): &(usize, f32)| top + slots[*index].height / 2.0;
    wanted.sort_by(|a, b| middle(a).total_cmp(&middle(b)));

    // Slots that would overlap move as one run, by the mean of their wishes: the pool-adjacent-violators algorithm.
    let mut runs: Vec<(f32, usize)> = Vec::new();
    let mut stacked = 0.0;
    for (index, top) in &wanted {
        let (mut sum, mut count) = (top - stacked, 1);
        while let Some((other_sum, other_count)) =
            runs.pop_if(|(other, many)| *other / *many as f32 > sum / count as f32)
        {
            sum += other_sum;
            count += other_count;
        }
        runs.push((sum, count));
        stacked += slots[*index].height;
    }
    let shifts = runs.into_iter().flat_map(|(sum, count)| std::iter::repeat_n(sum / count as f32, count));
    let mut stacked = 0.0;
    for ((place, (index, _)), shift) in column.iter_mut().zip(wanted).zip(shifts) {
        *place = index;
        slots[index].top = shift + stacked;
        stacked += slots[index].height;
    }
}

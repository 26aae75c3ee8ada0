//! Which figures cover each side of every edge, by a plane sweep.
//!
//! The sweep stops only where edges meet or turn back. Between such points a figure's edges form a chain, which has one
//! cover all along each of its sides.

use super::edge::{Edge, renumber, reversed, undirected};
use super::polygon::orientation;
use super::sweep_line::{SweepOrder, place_in_sweep};
use glam::DVec2;
use smallvec::SmallVec;
use std::ops::Range;

/// Among more, a binary search is the quicker.
const MANY_CHAINS: usize = 2048;

/// An edge of the figure numbered `layer`.
#[derive(Clone, Copy)]
pub struct LayerEdge {
    pub edge: Edge,
    pub layer: u32,
    /// The caller's name for the edge, which its parts keep.
    pub origin: u32,
}

/// How often each figure winds around a place.
#[derive(Default)]
pub struct Cover(SmallVec<[(u32, i32); 4]>);

impl Clone for Cover {
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl Cover {
    pub fn winding(&self, layer: u32) -> i32 {
        self.0.iter().find(|entry| entry.0 == layer).map_or(0, |entry| entry.1)
    }

    /// The figures that are there, in rising order.
    pub fn layers(&self) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().map(|entry| entry.0)
    }

    fn add(&mut self, layer: u32, turns: i32) {
        match self.0.binary_search_by_key(&layer, |entry| entry.0) {
            Ok(at) if self.0[at].1 == -turns => {
                self.0.remove(at);
            }
            Ok(at) => self.0[at].1 += turns,
            Err(at) => self.0.insert(at, (layer, turns)),
        }
    }
}

/// An edge between two places with different labels.
pub struct Border<L> {
    pub edge: Edge,
    pub left: L,
    pub right: L,
    /// The lowest `origin` among the edges along it.
    pub origin: u32,
}

impl Border<bool> {
    /// Its edge, with the place that is labelled true on the left.
    pub fn directed(&self) -> Edge {
        if self.left { self.edge } else { reversed(self.edge) }
    }
}

/// The chains of some edges, as ranges of them. Those that lie on each other are single edges, and come together.
fn chains(layer_edges: &[LayerEdge], point: impl Fn(u32) -> DVec2) -> Vec<Range<u32>> {
    let (names, edges) = renumber(layer_edges.iter().map(|own| own.edge).collect());
    let mut uses = vec![0u8; names.len()];
    for &end in edges.as_flattened() {
        uses[end as usize] = uses[end as usize].saturating_add(1);
    }
    let places: Vec<f64> = names.iter().map(|&name| place_in_sweep(point(name))).collect();
    let way = |[from, to]: Edge| places[to as usize].partial_cmp(&places[from as usize]);
    let mut chains: Vec<Range<u32>> = Vec::with_capacity(edges.len() / 2);
    for (index, &edge) in edges.iter().enumerate() {
        let goes_on = |last: usize| {
            edges[last][1] == edge[0]
                && uses[edge[0] as usize] == 2
                && layer_edges[last].layer == layer_edges[index].layer
                && way(edges[last]) == way(edge)
                && way(edge).is_some_and(std::cmp::Ordering::is_ne)
        };
        match chains.last_mut() {
            Some(chain) if goes_on(index - 1) => chain.end += 1,
            _ => chains.push(index as u32..index as u32 + 1),
        }
    }
    let may_have_a_twin = |chain: &Range<u32>| {
        chain.len() == 1 && edges[chain.start as usize].iter().all(|&end| uses[end as usize] > 1)
    };
    let mut singles: Vec<Range<u32>> = chains.extract_if(.., |chain| may_have_a_twin(chain)).collect();
    singles.sort_by_cached_key(|chain| {
        let LayerEdge { edge, origin, .. } = layer_edges[chain.start as usize];
        let [low, high] = undirected(edge).map(u128::from);
        low << 64 | high << 32 | u128::from(origin)
    });
    chains.append(&mut singles);
    chains
}

/// The chains that lie on each other. It holds all that the sweep asks of them, which spares cache misses.
#[derive(Clone)]
struct Bundle {
    /// Of the first chain.
    edges: Range<u32>,
    layer: u32,
    /// The places of the other chains in the list of all chains.
    twins: Range<u32>,
    /// The points to which it sets out from its end and from its start.
    headings: [DVec2; 2],
    /// Its least and its greatest y.
    heights: [f64; 2],
}

impl Bundle {
    fn heading(&self, forward: bool) -> DVec2 {
        self.headings[usize::from(forward)]
    }
}

/// Gives the bundles, and the two ends of each.
fn bundles(
    chains: &[Range<u32>],
    layer_edges: &[LayerEdge],
    point: impl Fn(u32) -> DVec2,
) -> (Vec<Bundle>, Vec<Edge>) {
    let name_of = |chain: &Range<u32>| undirected(layer_edges[chain.start as usize].edge);
    let (mut bundles, mut spans) = (Vec::with_capacity(chains.len()), Vec::with_capacity(chains.len()));
    let mut taken = 0;
    for own in chains.chunk_by(|a, b| name_of(a) == name_of(b)) {
        let edges = own[0].clone();
        let [first, last] = [edges.start, edges.end - 1].map(|edge| &layer_edges[edge as usize]);
        let others =
            layer_edges[edges.start as usize..edges.end as usize].iter().map(|own| point(own.edge[1]).y);
        let heights = others.fold([point(first.edge[0]).y; 2], |[low, high], v| [low.min(v), high.max(v)]);
        let twins = taken + 1..taken + own.len() as u32;
        taken = twins.end;
        bundles.push(Bundle {
            edges,
            layer: first.layer,
            twins,
            heights,
            headings: [point(last.edge[0]), point(first.edge[1])],
        });
        spans.push([first.edge[0], last.edge[1]]);
    }
    (bundles, spans)
}

/// A chain as the sweep line passes along it.
#[derive(Clone, Copy, Default)]
struct Cursor {
    /// The ends of the edge that the line crossed when that was last asked, in the order of the sweep.
    ends: [DVec2; 2],
    /// The place in the sweep up to which that edge serves.
    until: f64,
    /// Of the whole chain.
    heights: [f64; 2],
    /// That edge, and the chain's last.
    at: u32,
    last: u32,
    /// The rank of the chain's far end.
    to: u32,
    /// The edges themselves run with the sweep.
    forward: bool,
}

impl Cursor {
    #[inline]
    fn along(self, at: u32, ends: [DVec2; 2]) -> Self {
        let until = if at == self.last { f64::INFINITY } else { place_in_sweep(ends[1]) };
        Self { ends, until, at, ..self }
    }

    #[inline]
    fn advanced(self, layer_edges: &[LayerEdge], point: impl Fn(u32) -> DVec2) -> Self {
        let next = if self.forward { self.at + 1 } else { self.at - 1 };
        self.along(next, [self.ends[1], point(swept_way(layer_edges[next as usize].edge, self.forward)[1])])
    }
}

/// Whole blocks are compared at once, which the compiler does with vector instructions.
fn position(list: &[u32], wanted: u32) -> Option<usize> {
    let (blocks, _) = list.as_chunks::<16>();
    let has_it = |block: &[u32; 16]| block.iter().fold(false, |found, &own| found | (own == wanted));
    let start = 16 * blocks.iter().position(has_it).unwrap_or(blocks.len());
    Some(start + list[start..].iter().position(|&own| own == wanted)?)
}

fn swept_way(edge: Edge, forward: bool) -> Edge {
    if forward { edge } else { reversed(edge) }
}

/// Labels every place by its cover, and gives the borders. The edges must meet only at their ends.
pub fn borders<L: Copy + PartialEq>(
    layer_edges: &[LayerEdge],
    point: impl Fn(u32) -> DVec2,
    mut label: impl FnMut(&Cover) -> L,
) -> Vec<Border<L>> {
    let chains = chains(layer_edges, &point);
    let (bundles, spans) = bundles(&chains, layer_edges, &point);
    let events =
        SweepOrder::of_chains(&spans, &point, |swept| bundles[swept.index as usize].heading(swept.forward));
    // The bundles are gathered in the sweep's order first, since a tight loop can overlap its cache misses.
    let mut in_order = events
        .edges()
        .iter()
        .map(|swept| bundles[swept.index as usize].clone())
        .collect::<Vec<_>>()
        .into_iter();

    let outside = (Cover::default(), label(&Cover::default()));
    // For each chain that the line crosses, from below: its place in `states`, which has its cursor and what lies over it.
    let mut crossed = Vec::<u32>::new();
    let mut states = Vec::<(Cursor, (Cover, L))>::new();
    let mut spare = Vec::<u32>::new();
    let mut arriving: Vec<Option<u32>> = vec![None; events.points.len()];
    let mut entering = Vec::<u32>::new();
    let mut borders = Vec::with_capacity(layer_edges.len());
    for (rank, &event) in (0u32..).zip(&events.points) {
        let now = place_in_sweep(event);
        let ends_here = |state: &u32| states[*state as usize].0.to == rank;
        // Most events end a chain, and to look for that is quicker than to search by geometry.
        let found = match arriving[rank as usize] {
            Some(state) if crossed.len() < MANY_CHAINS => position(&crossed, state),
            _ => None,
        };
        let first =
            found.map(|at| at - crossed[..at].iter().rev().take_while(|state| ends_here(state)).count());
        let first = first.unwrap_or_else(|| {
            crossed.partition_point(|&state| {
                let cursor = &mut states[state as usize].0;
                let [low, high] = cursor.heights;
                if !(low..=high).contains(&event.y) {
                    return event.y > high;
                }
                while cursor.until < now {
                    *cursor = cursor.advanced(layer_edges, &point);
                }
                cursor.to != rank && orientation(cursor.ends[0], cursor.ends[1], event) > 0.0
            })
        });
        let ending =
            crossed[first..].iter().take_while(|&&state| states[state as usize].0.to == rank).count();
        spare.extend(&crossed[first..first + ending]);
        let (mut cover, mut under) =
            crossed[..first].last().map_or(&outside, |&state| &states[state as usize].1).clone();
        for (swept, bundle) in events.leaving(rank).iter().zip(&mut in_order) {
            let Range { start, end } = bundle.edges;
            let turns = if swept.forward { 1 } else { -1 };
            cover.add(bundle.layer, turns);
            for twin in bundle.twins.clone().map(|twin| &layer_edges[chains[twin as usize].start as usize]) {
                cover.add(
                    twin.layer,
                    if twin.edge == layer_edges[start as usize].edge { turns } else { -turns },
                );
            }
            let left = label(&cover);
            if left != under {
                borders.extend(layer_edges[start as usize..end as usize].iter().map(|own| Border {
                    edge: swept_way(own.edge, swept.forward),
                    left,
                    right: under,
                    origin: own.origin,
                }));
            }
            under = left;
            let [at, last] = swept_way([start, end - 1], swept.forward);
            let cursor = Cursor {
                last,
                heights: bundle.heights,
                to: swept.to,
                forward: swept.forward,
                ..Cursor::default()
            };
            let state = (cursor.along(at, [event, bundle.heading(swept.forward)]), (cover.clone(), left));
            let place = spare.pop().unwrap_or(states.len() as u32);
            match states.get_mut(place as usize) {
                Some(old) => *old = state,
                None => states.push(state),
            }
            arriving[swept.to as usize] = Some(place);
            entering.push(place);
        }
        if entering.len() == ending {
            crossed[first..first + ending].copy_from_slice(&entering);
        } else {
            crossed.splice(first..first + ending, entering.iter().copied());
        }
        entering.clear();
    }
    borders
}

//! A bounding volume hierarchy over numbered boxes.

use crate::geometry::Bounds;
use glam::DVec3;

const LEAF: usize = 4;

/// Nodes lie in depth-first order, so a search needs no stack.
pub struct Bvh {
    nodes: Vec<Node>,
    entries: Vec<(Bounds, u32)>,
}

struct Node {
    bounds: Bounds,
    /// The node after this one's subtree.
    skip: u32,
    /// Its entries; none unless it is a leaf.
    first: u32,
    count: u32,
}

impl Bvh {
    /// Empty boxes keep their number and are never found.
    pub fn new(boxes: impl IntoIterator<Item = Bounds>) -> Self {
        let boxes: Vec<_> = boxes.into_iter().collect();
        let filled = || (0u32..).zip(&boxes).filter(|(_, bounds)| !bounds.is_empty());
        let curve = ZOrder::over(Bounds::of(filled().map(|(_, bounds)| bounds.centre())));
        let mut order: Vec<_> =
            filled().map(|(index, bounds)| (curve.code(bounds.centre()), index)).collect();
        order.sort_unstable();
        let entries = order.iter().map(|&(_, index)| (boxes[index as usize], index)).collect();
        let mut tree = Self { nodes: Vec::with_capacity(order.len()), entries };
        tree.grow(&order, 0);
        tree
    }

    fn grow(&mut self, order: &[(u64, u32)], first: usize) -> Bounds {
        let at = self.nodes.len();
        self.nodes.push(Node { bounds: Bounds::EMPTY, skip: 0, first: first as u32, count: 0 });
        let bounds = if order.len() <= LEAF {
            self.nodes[at].count = order.len() as u32;
            self.entries[first..first + order.len()]
                .iter()
                .fold(Bounds::EMPTY, |all, entry| all.union(entry.0))
        } else {
            let middle = match (order[0].0 ^ order[order.len() - 1].0).checked_ilog2() {
                Some(bit) => order.partition_point(|(code, _)| code >> bit & 1 == 0),
                None => order.len() / 2,
            };
            self.grow(&order[..middle], first).union(self.grow(&order[middle..], first + middle))
        };
        self.nodes[at].bounds = bounds;
        self.nodes[at].skip = self.nodes.len() as u32;
        bounds
    }

    /// Visits the entries whose box, and every box around it, is `wanted`.
    pub fn search(&self, wanted: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(usize)) {
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            if !wanted(&node.bounds) {
                at = node.skip as usize;
                continue;
            }
            for (bounds, index) in &self.entries[node.first as usize..][..node.count as usize] {
                if wanted(bounds) {
                    visit(*index as usize);
                }
            }
            at += 1;
        }
    }

    /// Visits each two entries whose boxes touch, once, until a visit fails.
    pub fn try_pairs<E>(&self, mut visit: impl FnMut(usize, usize) -> Result<(), E>) -> Result<(), E> {
        let entries = |node: &Node| &self.entries[node.first as usize..][..node.count as usize];
        for (leaf, own) in self.nodes.iter().enumerate().filter(|(_, node)| node.count > 0) {
            let mut at = leaf;
            while let Some(node) = self.nodes.get(at) {
                if !node.bounds.touches(&own.bounds) {
                    at = node.skip as usize;
                    continue;
                }
                for (place, (bounds, index)) in entries(node).iter().enumerate() {
                    let earlier = if at == leaf { &entries(own)[..place] } else { entries(own) };
                    for (_, other) in earlier.iter().filter(|entry| entry.0.touches(bounds)) {
                        visit(*other as usize, *index as usize)?;
                    }
                }
                at += 1;
            }
        }
        Ok(())
    }

    /// Whether [`Self::search`] would visit anything. It stops at the first.
    pub fn any(&self, wanted: impl Fn(&Bounds) -> bool) -> bool {
        let is_found = std::cell::Cell::new(false);
        self.search(|bounds| !is_found.get() && wanted(bounds), |_| is_found.set(true));
        is_found.get()
    }

    /// The least of a measure over the entries, if any is below `limit`. An entry's measure must be at least the
    /// square of the distance from the point to its box.
    pub fn nearest(&self, point: DVec3, limit: f64, measure: impl FnMut(usize) -> f64) -> f64 {
        self.least(|bounds| bounds.gap_squared(point), limit, measure)
    }

    /// As [`Self::nearest`], with any lower bound on the measures within a box.
    #[inline]
    pub fn least(
        &self,
        at_least: impl Fn(&Bounds) -> f64,
        limit: f64,
        measure: impl FnMut(usize) -> f64,
    ) -> f64 {
        self.least_without(|_| false, at_least, limit, measure)
    }

    /// For each node, the label that all the entries under it share, if they do.
    pub fn shared_labels<T: Copy + PartialEq>(&self, label: impl Fn(usize) -> Option<T>) -> Vec<Option<T>> {
        let common = |a: Option<T>, b: Option<T>| if a == b { a } else { None };
        let mut labels = vec![None; self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate().rev() {
            labels[at] = if node.skip as usize > at + 1 {
                common(labels[at + 1], labels[self.nodes[at + 1].skip as usize])
            } else {
                let entries = &self.entries[node.first as usize..][..node.count as usize];
                entries.iter().map(|entry| label(entry.1 as usize)).reduce(common).flatten()
            };
        }
        labels
    }

    /// As [`Self::least`], passing over whole nodes, which are numbered as in [`Self::shared_labels`].
    #[inline]
    pub fn least_without(
        &self,
        is_passed_over: impl Fn(usize) -> bool,
        at_least: impl Fn(&Bounds) -> f64,
        mut limit: f64,
        mut measure: impl FnMut(usize) -> f64,
    ) -> f64 {
        let gap = |at: usize| at_least(&self.nodes[at].bounds);
        let mut pending = smallvec::SmallVec::<[(usize, f64); 32]>::from_slice(&[(0, 0.0)]);
        while let Some((at, least)) = pending.pop() {
            let Node { first, count, skip, .. } = self.nodes[at];
            if least >= limit || is_passed_over(at) {
                continue;
            }
            for (bounds, index) in &self.entries[first as usize..][..count as usize] {
                if at_least(bounds) < limit {
                    limit = limit.min(measure(*index as usize));
                }
            }
            if skip as usize > at + 1 {
                let (left, right) = (at + 1, self.nodes[at + 1].skip as usize);
                let (left, right) = ((left, gap(left)), (right, gap(right)));
                let (nearer, farther) = if left.1 < right.1 { (left, right) } else { (right, left) };
                if farther.1 < limit {
                    pending.push(farther);
                }
                if nearer.1 < limit {
                    pending.push(nearer);
                }
            }
        }
        limit
    }

    pub fn bounds(&self) -> Bounds {
        self.nodes[0].bounds
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..]) + size_of_val(&self.entries[..])
    }

    pub fn touching(&self, bounds: &Bounds, visit: impl FnMut(usize)) {
        self.search(|other| other.touches(bounds), visit);
    }

    /// The entries that touch some bounds, in order.
    pub fn near(&self, bounds: &Bounds) -> Vec<usize> {
        let mut near = Vec::new();
        self.touching(bounds, |entry| near.push(entry));
        near.sort_unstable();
        near
    }

    /// Visits at least the entries that come within `reach` of a segment.
    pub fn along(&self, from: DVec3, to: DVec3, reach: f64, visit: impl FnMut(usize)) {
        let bounds = Bounds::of([from, to]).grown(reach);
        let along = to - from;
        let span = along.abs();
        let wanted = |other: &Bounds| {
            if !other.touches(&bounds) {
                return false;
            }
            // The three separating axes that are square to the segment and to an edge of the box.
            let half = other.size() / 2.0 + reach;
            let room = DVec3::new(
                half.y * span.z + half.z * span.y,
                half.z * span.x + half.x * span.z,
                half.x * span.y + half.y * span.x,
            );
            (other.centre() - from).cross(along).abs().cmple(room).all()
        };
        self.search(wanted, visit);
    }
}

/// Morton's curve through a box.
pub struct ZOrder {
    min: DVec3,
    scale: f64,
}

impl ZOrder {
    pub fn over(bounds: Bounds) -> Self {
        let size = bounds.size().max_element().max(f64::MIN_POSITIVE.sqrt());
        Self { min: bounds.min, scale: f64::from((1 << 21) - 1) / size }
    }

    pub fn code(&self, point: DVec3) -> u64 {
        morton((point - self.min) * self.scale)
    }
}

/// Interleaves 21 bits of each coordinate, so that near points get near codes.
fn morton(point: DVec3) -> u64 {
    let spread = |coordinate: f64| {
        [
            (32, 0x1f_0000_0000_ffff),
            (16, 0x1f_0000_ff00_00ff),
            (8, 0x100f_00f0_0f00_f00f),
            (4, 0x10c3_0c30_c30c_30c3),
            (2, 0x1249_2492_4924_9249),
        ]
        .iter()
        .fold(u64::from(coordinate as u32), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(point.x) << 2 | spread(point.y) << 1 | spread(point.z)
}

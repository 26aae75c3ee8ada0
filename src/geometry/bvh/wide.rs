//! A tree for rays. Each node tests its four children at once, in `f32`, and is split by the surface area heuristic.

use glam::{Vec3A, Vec4};

/// Marks a child as a leaf, whose number is in the other bits.
const LEAF: u32 = 1 << 31;
const BINS: usize = 16;
/// Deeper nodes are split in the middle, which bounds the depth of any tree.
const DEEPEST_HEURISTIC: usize = 16;
/// So many more levels divide any number of boxes that fits in memory.
const DEEPEST: usize = DEEPEST_HEURISTIC + 16;

/// The least and the greatest corner.
pub type Corners = [Vec3A; 2];

const EMPTY: Corners = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];

pub struct WideBvh(Vec<Node>);

#[derive(Clone, Copy, Default)]
struct Node {
    /// For each axis, the children's least and greatest coordinates.
    slabs: [[Vec4; 2]; 3],
    children: [u32; 4],
    /// A bit for each child that it has.
    used: u32,
}

/// Each coordinate is in all four lanes.
pub struct Ray {
    pub origin: [Vec4; 3],
    pub way: [Vec4; 3],
    reciprocal: [Vec4; 3],
    is_falling: [bool; 3],
}

impl Ray {
    #[inline]
    pub fn new(origin: Vec3A, way: Vec3A) -> Self {
        let lanes = |vector: Vec3A| [Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)];
        // An infinite reciprocal would make no number of a ray that lies in a slab's face.
        let reciprocal = way.recip().clamp(Vec3A::splat(-1e20), Vec3A::splat(1e20));
        Self {
            origin: lanes(origin),
            way: lanes(way),
            reciprocal: lanes(reciprocal),
            is_falling: reciprocal.cmplt(Vec3A::ZERO).into(),
        }
    }
}

impl Node {
    /// A bit for each child whose box the ray meets.
    #[inline(always)]
    fn met_by(&self, ray: &Ray) -> u32 {
        let mut entry = Vec4::ZERO;
        let mut exit = Vec4::INFINITY;
        for (axis, slab) in self.slabs.iter().enumerate() {
            let near = usize::from(ray.is_falling[axis]);
            entry = entry.max((slab[near] - ray.origin[axis]) * ray.reciprocal[axis]);
            exit = exit.min((slab[1 - near] - ray.origin[axis]) * ray.reciprocal[axis]);
        }
        entry.cmple(exit * 1.000_001).bitmask() & self.used
    }
}

struct Entry {
    corners: Corners,
    index: u32,
}

struct Builder<F> {
    nodes: Vec<Node>,
    leaf_size: usize,
    leaves: u32,
    add_leaf: F,
}

impl WideBvh {
    /// `add_leaf` is given the boxes of each leaf in turn, by their indices.
    pub fn new(
        boxes: impl Iterator<Item = Corners>,
        leaf_size: usize,
        add_leaf: impl FnMut(&mut dyn Iterator<Item = usize>),
    ) -> Self {
        let mut entries: Vec<Entry> =
            (0..).zip(boxes).map(|(index, corners)| Entry { corners, index }).collect();
        // A box is grown by what rounding may move a ray that starts near the others.
        let [min, max] = cover(&entries);
        let margin = 1e-6 * min.abs().max(max.abs()).max_element();
        entries
            .iter_mut()
            .for_each(|Entry { corners: [min, max], .. }| [*min, *max] = [*min - margin, *max + margin]);
        let mut builder = Builder { nodes: Vec::new(), leaf_size, leaves: 0, add_leaf };
        builder.node(&mut entries, 0);
        Self(builder.nodes)
    }

    /// Any leaf whose box the ray meets, and for which `stops` holds.
    #[inline]
    pub fn find(&self, ray: &Ray, mut stops: impl FnMut(usize) -> bool) -> Option<usize> {
        // For each level above: a node, and the children that are still to be searched.
        let mut waiting = [(0, 0); DEEPEST];
        let mut depth = 0;
        let mut place = 0;
        let mut met = self.0[0].met_by(ray);
        loop {
            if met == 0 {
                depth = usize::checked_sub(depth, 1)?;
                (place, met) = waiting[depth];
            }
            let child = self.0[place as usize].children[met.trailing_zeros() as usize % 4];
            met &= met - 1;
            if child & LEAF == 0 {
                waiting[depth] = (place, met);
                depth += usize::from(met != 0);
                place = child;
                met = self.0[child as usize].met_by(ray);
            } else if stops((child ^ LEAF) as usize) {
                return Some((child ^ LEAF) as usize);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }
}

impl<F: FnMut(&mut dyn Iterator<Item = usize>)> Builder<F> {
    fn node(&mut self, entries: &mut [Entry], depth: usize) -> u32 {
        let place = self.nodes.len();
        self.nodes.push(Node::default());
        let mut parts = smallvec::SmallVec::<[&mut [Entry]; 4]>::new();
        parts.extend((!entries.is_empty()).then_some(entries));
        while parts.len() < 4
            && let Some(longest) = (0..parts.len()).max_by_key(|&part| parts[part].len())
            && parts[longest].len() > self.leaf_size
        {
            let part = parts.remove(longest);
            let middle =
                (depth < DEEPEST_HEURISTIC).then(|| divide(part)).flatten().unwrap_or(part.len() / 2);
            parts.extend(<[_; 2]>::from(part.split_at_mut(middle)));
        }
        let mut parts: smallvec::SmallVec<[_; 4]> =
            parts.into_iter().map(|part| (cover(part), part)).collect();
        // Large triangles are the likeliest to stop a ray, so they come first.
        let size = |(corners, part): &(Corners, &mut [Entry])| half_area(corners) / part.len() as f32;
        parts.sort_by(|a, b| size(b).total_cmp(&size(a)));

        let mut node = Node { used: (1 << parts.len()) - 1, ..Node::default() };
        for (lane, ([min, max], part)) in parts.into_iter().enumerate() {
            for (axis, [least, greatest]) in node.slabs.iter_mut().enumerate() {
                least[lane] = min[axis];
                greatest[lane] = max[axis];
            }
            node.children[lane] = match part.len() <= self.leaf_size {
                true => self.leaf(part),
                false => self.node(part, depth + 1),
            };
        }
        self.nodes[place] = node;
        place as u32
    }

    fn leaf(&mut self, entries: &[Entry]) -> u32 {
        (self.add_leaf)(&mut entries.iter().map(|entry| entry.index as usize));
        self.leaves += 1;
        LEAF | (self.leaves - 1)
    }
}

/// Reorders the entries into the two runs that cost least to search, and gives the length of the first.
fn divide(entries: &mut [Entry]) -> Option<usize> {
    let middle = |entry: &Entry| entry.corners[0] + entry.corners[1];
    let [least, greatest] = entries.iter().fold(EMPTY, |all, entry| union(all, [middle(entry); 2]));
    let axis = (greatest - least).max_position();
    let scale = BINS as f32 / (greatest - least)[axis];
    let bin_of = |entry: &Entry| (((middle(entry) - least)[axis] * scale) as usize).min(BINS - 1);
    let mut bins = [(EMPTY, 0); BINS];
    for entry in &*entries {
        let (corners, count) = &mut bins[bin_of(entry)];
        *corners = union(*corners, entry.corners);
        *count += 1;
    }
    let running_cost = |(all, total): &mut (Corners, usize), (corners, count): &(Corners, usize)| {
        *all = union(*all, *corners);
        *total += count;
        Some(if *total == 0 { f32::INFINITY } else { half_area(all) * *total as f32 })
    };
    let mut costs = [0.0; BINS - 1];
    let below = bins.iter().scan((EMPTY, 0), running_cost);
    costs.iter_mut().zip(below).for_each(|(cost, below)| *cost += below);
    let above = bins.iter().rev().scan((EMPTY, 0), running_cost);
    costs.iter_mut().rev().zip(above).for_each(|(cost, above)| *cost += above);
    let last =
        (0..BINS - 1).filter(|&bin| costs[bin].is_finite()).min_by(|&a, &b| costs[a].total_cmp(&costs[b]))?;

    let mut first_run = 0;
    for index in 0..entries.len() {
        if bin_of(&entries[index]) <= last {
            entries.swap(first_run, index);
            first_run += 1;
        }
    }
    Some(first_run)
}

fn union(a: Corners, b: Corners) -> Corners {
    [a[0].min(b[0]), a[1].max(b[1])]
}

fn cover(entries: &[Entry]) -> Corners {
    entries.iter().map(|entry| entry.corners).fold(EMPTY, union)
}

fn half_area([min, max]: &Corners) -> f32 {
    let size = *max - *min;
    size.x * size.y + size.y * size.z + size.z * size.x
}

//! The faces of an overlay: the connected pieces of each label, which know their neighbours and can be joined.

use crate::geometry::planar::overlay::{Border, Cover, Overlay};
use crate::geometry::planar::{self, Edge, reversed};
use crate::geometry::{Plane, Region};
use glam::DVec2;
use rustc_hash::FxHashMap;

/// The sine of a turn that is no corner.
const STRAIGHT: f64 = 1e-8;

pub struct Mosaic<L> {
    overlay: Overlay,
    /// Of each face. The first is all that lies outside every figure.
    pub labels: Vec<L>,
    /// Between faces, by their numbers.
    pub borders: Vec<Border<usize>>,
}

impl<L: Copy + Ord> Mosaic<L> {
    /// The overlay must be noded.
    pub fn of(overlay: Overlay, label: impl Fn(&Cover) -> L) -> Self {
        let borders = overlay.borders(&label);
        let outside = label(&Cover::default());
        let mut sides: Vec<(L, Edge)> = borders
            .iter()
            .flat_map(|border| [(border.left, border.edge), (border.right, reversed(border.edge))])
            .collect();
        sides.retain(|side| side.0 != outside);
        sides.sort_by_key(|side| side.0);
        let mut labels = vec![outside];
        let mut faces = FxHashMap::with_capacity_and_hasher(sides.len(), Default::default());
        for own in sides.chunk_by(|a, b| a.0 == b.0) {
            let names =
                planar::rings(&own.iter().map(|side| side.1).collect::<Vec<_>>(), |name| overlay.point(name));
            let rings: Vec<Vec<DVec2>> =
                names.iter().map(|ring| ring.iter().map(|&name| overlay.point(name)).collect()).collect();
            for piece in planar::nesting(&rings) {
                faces.extend(
                    piece
                        .iter()
                        .flat_map(|&ring| planar::around(&names[ring]))
                        .map(|edge| (edge, labels.len())),
                );
                labels.push(own[0].0);
            }
        }
        let face = |edge: Edge| faces.get(&edge).copied().unwrap_or(0);
        let between_faces = |&Border { edge, origin, .. }: &Border<L>| Border {
            edge,
            origin,
            left: face(edge),
            right: face(reversed(edge)),
        };
        Self { borders: borders.iter().map(between_faces).collect(), labels, overlay }
    }

    /// Each border from both its sides.
    pub fn sides(&self) -> impl Iterator<Item = Border<usize>> {
        self.borders.iter().flat_map(|&Border { edge, left, right, origin }| {
            [
                Border { edge, left, right, origin },
                Border { edge: reversed(edge), left: right, right: left, origin },
            ]
        })
    }

    /// Joins each face that `is_loose` to the neighbour with which it shares most, among those that `may_take` it.
    pub fn join(&mut self, is_loose: impl Fn(usize, L) -> bool, may_take: impl Fn(L) -> bool) {
        let mut shared = std::collections::BTreeMap::<(usize, usize), f64>::new();
        for Border { edge: [from, to], left, right, .. } in self.sides() {
            if is_loose(left, self.labels[left]) && may_take(self.labels[right]) {
                *shared.entry((left, right)).or_default() +=
                    self.overlay.point(from).distance(self.overlay.point(to));
            }
        }
        let mut takers: Vec<(usize, f64)> = (0..self.labels.len()).map(|face| (face, 0.0)).collect();
        for ((face, taker), length) in shared {
            if length > takers[face].1 * (1.0 + 1e-9) {
                takers[face] = (taker, length);
            }
        }
        for border in &mut self.borders {
            [border.left, border.right] = [takers[border.left].0, takers[border.right].0];
        }
        self.borders.retain(|border| border.left != border.right);
    }

    /// The region of each face. A point along a straight side is kept only where a third face meets it.
    pub fn regions(&self) -> Vec<Option<Region>> {
        let mut uses = vec![0u32; self.overlay.point_count()];
        let mut outlines: Vec<Vec<Edge>> = vec![Vec::new(); self.labels.len()];
        for side in self.sides() {
            uses[side.edge[0] as usize] += 1;
            outlines[side.left].push(side.edge);
        }
        outlines[0].clear();
        let region = |edges: &Vec<Edge>| {
            let mut rings = planar::rings(edges, |name| self.overlay.point(name));
            split_off_loops(&mut rings, |name| uses[name as usize] > 3);
            let rings = rings.iter().map(|ring| self.corners(ring, true, |name| uses[name as usize] > 2));
            let mut rings: Vec<Vec<DVec2>> = rings.filter(|ring| ring.len() > 2).map(from_least).collect();
            rings.sort_by(|a, b| place(a[0]).total_cmp(&place(b[0])));
            (!rings.is_empty()).then_some(Region { plane: Plane::Plan, rings })
        };
        outlines.iter().map(region).collect()
    }

    /// The lines that have a face of some sort on their left, and one face on their right. A closed one is marked so.
    pub fn lines_between(
        &self,
        is_left: impl Fn(L) -> bool,
        is_right: impl Fn(L) -> bool,
    ) -> Vec<(L, Vec<DVec2>, bool)> {
        let mut sides: Vec<Border<usize>> = self
            .sides()
            .filter(|side| is_left(self.labels[side.left]) && is_right(self.labels[side.right]))
            .collect();
        sides.sort_by_key(|side| side.right);
        let mut lines = Vec::new();
        for own in sides.chunk_by(|a, b| a.right == b.right) {
            for chain in planar::chains(&own.iter().map(|side| side.edge).collect::<Vec<Edge>>()) {
                let is_closed = chain.first() == chain.last();
                let points = self.corners(&chain[usize::from(is_closed)..], is_closed, |_| false);
                lines.push((
                    self.labels[own[0].right],
                    if is_closed { from_least(points) } else { points },
                    is_closed,
                ));
            }
        }
        lines
    }

    fn corners(&self, names: &[u32], is_closed: bool, is_pinned: impl Fn(u32) -> bool) -> Vec<DVec2> {
        let count = names.len();
        let point = |index: usize| self.overlay.point(names[index % count]);
        let is_corner = |&index: &usize| {
            let [before, after] = [point(index) - point(index + count - 1), point(index + 1) - point(index)];
            let is_end = !is_closed && (index == 0 || index + 1 == count);
            is_end || is_pinned(names[index]) || before.perp_dot(after).abs() >= STRAIGHT * before.dot(after)
        };
        (0..count).filter(is_corner).map(point).collect()
    }
}

/// Where a hole touches the outline, makes it a ring of its own, as other programs expect. Only `is_crowded` points can.
fn split_off_loops(rings: &mut Vec<Vec<u32>>, is_crowded: impl Fn(u32) -> bool) {
    let mut loops = Vec::new();
    for ring in rings.iter_mut() {
        let mut kept: Vec<u32> = Vec::with_capacity(ring.len());
        for &name in &*ring {
            if is_crowded(name)
                && let Some(earlier) = kept.iter().rposition(|&own| own == name)
            {
                loops.push(kept.split_off(earlier));
            }
            kept.push(name);
        }
        *ring = kept;
    }
    rings.extend(loops);
}

/// A ring that starts where its own shape says, so that no street elsewhere bears on it.
fn from_least(mut ring: Vec<DVec2>) -> Vec<DVec2> {
    let first = (0..ring.len()).min_by(|&a, &b| place(ring[a]).total_cmp(&place(ring[b]))).unwrap_or(0);
    ring.rotate_left(first);
    ring
}

/// Orders points along a direction to which no street is square.
fn place(point: DVec2) -> f64 {
    point.dot(DVec2::new(0.539_344_66, 0.842_085_11))
}

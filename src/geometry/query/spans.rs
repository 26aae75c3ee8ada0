//! Where straight lines run within a solid.

use crate::geometry::{FLUSH, Mesh, planar, triangle};
use glam::{DVec2, DVec3};
use smallvec::SmallVec;

/// A mesh of no more triangles is searched sooner without a tree.
const FEW: usize = 128;

/// Rising pairs of `t` along a line `from + t × direction`.
pub type Spans = SmallVec<[[f64; 2]; 2]>;

type Triangles = SmallVec<[usize; 16]>;

impl Mesh {
    /// The stretches of a line that lie inside.
    pub fn spans(&self, from: DVec3, direction: DVec3) -> Spans {
        let [spans] = self.spans_of_bundle([from], direction);
        spans
    }

    /// As [`Self::spans`], for parallel lines that lie close together.
    pub fn spans_of_bundle<const N: usize>(&self, starts: [DVec3; N], direction: DVec3) -> [Spans; N] {
        if self.triangles.len() <= FEW {
            let near = self.triangles_across(&starts, direction);
            return starts.map(|from| self.spans_among(&near, from, direction));
        }
        starts.map(|from| {
            let bounds = self.bounds();
            let reach = direction.normalize() * (from.distance(bounds.centre()) + bounds.size().length());
            let mut near = Triangles::new();
            self.tree().along(from - reach, from + reach, FLUSH, |index| near.push(index));
            self.spans_among(&near, from, direction)
        })
    }

    /// Those that may lie on the lines, as seen along them.
    fn triangles_across(&self, starts: &[DVec3], direction: DVec3) -> Triangles {
        let (right, up) = direction.normalize().any_orthonormal_pair();
        let seen = |point: &DVec3| DVec2::new(right.dot(point - starts[0]), up.dot(point - starts[0]));
        let [min, max] = planar::extent(starts.iter().map(seen));
        // A bit for each side of that window which a point lies beyond.
        let beyond =
            |point: DVec2| point.cmplt(min - FLUSH).bitmask() | point.cmpgt(max + FLUSH).bitmask() << 2;
        let codes: SmallVec<[u32; 32]> = self.positions.iter().map(seen).map(beyond).collect();
        let is_across = |&index: &usize| {
            self.corners(index).iter().fold(u32::MAX, |all, &own| all & codes[own as usize]) == 0
        };
        (0..self.triangles.len()).filter(is_across).collect()
    }

    fn spans_among(&self, triangles: &[usize], from: DVec3, direction: DVec3) -> Spans {
        let crossing = |&index: &usize| {
            let at = triangle::along_line(self.points(index), from, direction)?;
            Some((at, self.cross(index).dot(direction) > 0.0))
        };
        let mut crossings: SmallVec<[(f64, bool); 8]> = triangles.iter().filter_map(crossing).collect();
        crossings.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        // A line through an edge meets two triangles there, so a second way in or out is passed over.
        let mut spans = Spans::new();
        let mut entry = None;
        for (at, is_way_out) in crossings {
            if is_way_out {
                spans.extend(entry.take().map(|start| [start, at]));
            } else {
                entry.get_or_insert(at);
            }
        }
        spans
    }
}

//! Triangulation by Hertel and Mehlhorn's plane sweep.
//!
//! Every point is used, collinear ones too, and the triangles' outline is always exactly the given edges,
//! so faces that share an edge stay watertight.

use super::edge::{Edge, around, cancel, reversed};
use super::polygon::rings;
use super::sweep_line::{SweepEdge, SweepOrder};
use crate::geometry::FLUSH;
use glam::DVec2;
use manifold_rust::linalg::Vec2;
use manifold_rust::polygon::triangulate_idx;
use manifold_rust::types::PolyVert;

/// Appends counter-clockwise triangles that fill the figure.
pub fn triangulate(edges: &[Edge], point: impl Fn(u32) -> DVec2, triangles: &mut Vec<[u32; 3]>) {
    // Most faces are triangles and quadrilaterals, which need no sweep.
    if let &[[a, b], _, _] = edges
        && let Some(c) = next(edges, b)
    {
        return triangles.push([a, b, c]);
    }
    if let Some([a, b, c, d]) = quadrilateral(edges, &point) {
        return triangles.extend([[a, b, c], [a, c, d]]);
    }
    let before = triangles.len();
    let events = SweepOrder::new(edges, &point);
    let mut sweep = Sweep {
        events: &events,
        links: Vec::with_capacity(2 * edges.len()),
        spans: Vec::new(),
        last_span: 0,
        triangles,
    };
    let passed_all = (0..events.points.len() as u32).all(|rank| sweep.pass(rank).is_some());
    if !passed_all || !sweep.spans.is_empty() {
        triangles.truncate(before);
        clip_ears(edges, &point, triangles);
    }
}

/// Whether three points turn left by more than rounding could explain.
#[inline]
fn is_ear(a: DVec2, b: DVec2, c: DVec2) -> bool {
    let twice_area = (b - a).perp_dot(c - a);
    let is_off =
        |from: DVec2, to| twice_area * twice_area > from.distance_squared(to) * (FLUSH / 10.0).powi(2);
    twice_area > 0.0 && (is_off(a, b) & is_off(b, c) & is_off(c, a))
}

/// The corners of a figure of four edges, starting with one whose diagonal cuts it into two sound triangles.
#[inline]
pub fn quadrilateral(edges: &[Edge], point: impl Fn(u32) -> DVec2) -> Option<[u32; 4]> {
    let edges: &[Edge; 4] = edges.try_into().ok()?;
    let [a, b] = edges[0];
    let c = next(edges, b)?;
    let d = next(edges, c)?;
    let at = [point(a), point(b), point(c), point(d)];
    if is_ear(at[0], at[1], at[2]) && is_ear(at[0], at[2], at[3]) {
        return Some([a, b, c, d]);
    }
    (is_ear(at[1], at[2], at[3]) && is_ear(at[1], at[3], at[0])).then_some([b, c, d, a])
}

#[inline]
fn next(edges: &[Edge], from: u32) -> Option<u32> {
    edges.iter().find(|edge| edge[0] == from).map(|edge| edge[1])
}

/// For outlines that cross themselves within rounding error: slower, but it always gives an answer.
fn clip_ears(edges: &[Edge], point: impl Fn(u32) -> DVec2, triangles: &mut Vec<[u32; 3]>) {
    let vertex = |&name: &u32| PolyVert { pos: Vec2::new(point(name).x, point(name).y), idx: name as i32 };
    let rings: Vec<Vec<_>> =
        rings(edges, &point).iter().map(|ring| ring.iter().map(vertex).collect()).collect();
    let ears = triangulate_idx(&rings, FLUSH, false);
    let ears: Vec<[u32; 3]> = ears.iter().map(|ear| [ear.x as u32, ear.y as u32, ear.z as u32]).collect();
    // It passes over rings of no area. A fan closes whatever is left, so that no crack opens there.
    let mut left: Vec<Edge> =
        ears.iter().flat_map(|ear| around(ear)).map(reversed).chain(edges.iter().copied()).collect();
    cancel(&mut left);
    triangles.extend(ears);
    for ring in self::rings(&left, &point) {
        triangles.extend(ring[1..].windows(2).map(|pair| [ring[0], pair[0], pair[1]]));
    }
}

const DOWN: usize = 0;

const UP: usize = 1;

const NONE: u32 = u32::MAX;

/// A point on the front behind which everything is filled.
struct Link {
    rank: u32,
    /// Its neighbours on the front, `DOWN` and `UP`.
    next: [u32; 2],
}

/// A stretch of the sweep line that is inside the figure.
#[derive(Clone, Copy)]
struct Span {
    edges: [SweepEdge; 2],
    /// The two ends of its front.
    ends: [u32; 2],
    /// The link of the front that the line passed last, which every new point can see.
    newest: u32,
}

struct Sweep<'a> {
    events: &'a SweepOrder,
    links: Vec<Link>,
    spans: Vec<Span>,
    /// Where the last point was among them.
    last_span: usize,
    triangles: &'a mut Vec<[u32; 3]>,
}

impl Sweep<'_> {
    /// Openings stand in columns, so the next point is mostly just above the last.
    fn spans_below(&mut self, rank: u32) -> usize {
        let is_below = |span: &Span| self.events.passes_below(&span.edges[UP], rank);
        let (lower, upper) = self.spans.split_at(self.last_span.min(self.spans.len()));
        let (near, far) = upper.split_at(upper.len().min(3));
        self.last_span = if lower.last().is_some_and(|span| !is_below(span)) {
            lower.partition_point(is_below)
        } else {
            let among_near = near.iter().position(|span| !is_below(span));
            lower.len() + among_near.unwrap_or_else(|| near.len() + far.partition_point(is_below))
        };
        self.last_span
    }

    /// Moves the line past one point. Fails if the edges there bound no figure.
    fn pass(&mut self, rank: u32) -> Option<()> {
        let events = self.events;
        let first = self.spans_below(rank);
        if let &[leaving] = events.leaving(rank)
            && self.follow(first, leaving)
        {
            return Some(());
        }
        let mut below = None;
        let mut above = None;
        let mut end = first;
        while let Some(&span) = self.spans.get(end) {
            match span.edges.map(|edge| edge.to == rank) {
                [true, true] => {
                    self.extend(span, DOWN, rank, true);
                }
                [false, true] if end == first => below = Some(self.extend(span, UP, rank, false)),
                [true, false] => above = Some(self.extend(span, DOWN, rank, false)),
                [false, false] if end == first && events.passes_below(&span.edges[DOWN], rank) => {
                    let [lower, upper] = self.split(span);
                    below = Some(self.extend(lower, UP, rank, false));
                    above = Some(self.extend(upper, DOWN, rank, false));
                }
                _ => break,
            }
            end += 1;
            if above.is_some() {
                break;
            }
        }

        let mut leaving = events.leaving(rank);
        let mut spans = smallvec::SmallVec::<[Span; 2]>::new();
        if let (Some(lower), Some(upper), []) = (below, above, leaving) {
            spans.push(self.merge(lower, upper));
        } else {
            if let Some(span) = &mut below {
                span.edges[UP] = *leaving.split_off_first().filter(|swept| !swept.forward)?;
                spans.push(*span);
            }
            if let Some(span) = &mut above {
                span.edges[DOWN] = *leaving.split_off_last().filter(|swept| swept.forward)?;
            }
            for pair in leaving.chunks(2) {
                let &[lower @ SweepEdge { forward: true, .. }, upper @ SweepEdge { forward: false, .. }] =
                    pair
                else {
                    return None;
                };
                let link = self.link(rank, [NONE; 2]);
                spans.push(Span { edges: [lower, upper], ends: [link; 2], newest: link });
            }
            if let Some(span) = above {
                spans.push(span);
            }
        }
        if spans.len() == end - first {
            self.spans[first..end].copy_from_slice(&spans);
        } else {
            self.spans.splice(first..end, spans.iter().copied());
        }
        Some(())
    }

    /// At most points, one edge of one span leads on to the next edge. Gives whether this is such a point.
    fn follow(&mut self, index: usize, leaving: SweepEdge) -> bool {
        let rank = leaving.from;
        let side = if leaving.forward { DOWN } else { UP };
        let ends_here =
            |index: usize, side: usize| self.spans.get(index).is_some_and(|span| span.edges[side].to == rank);
        let is_plain = ends_here(index, side) && !ends_here(index, 1 - side) && !ends_here(index + 1, DOWN);
        if is_plain {
            self.spans[index] = self.extend(self.spans[index], side, rank, false);
            self.spans[index].edges[side] = leaving;
        }
        is_plain
    }

    #[inline]
    fn link(&mut self, rank: u32, next: [u32; 2]) -> u32 {
        self.links.push(Link { rank, next });
        self.links.len() as u32 - 1
    }

    /// Adds a point at one end of a front, and fills what it sees: everything, if it `closes` the span.
    #[inline(always)]
    fn extend(&mut self, mut span: Span, side: usize, rank: u32, closes: bool) -> Span {
        let inward = 1 - side;
        let mut near = span.ends[side];
        while self.links[near as usize].next[inward] != NONE {
            let far = self.links[near as usize].next[inward];
            let [near_rank, far_rank] = [near, far].map(|link| self.links[link as usize].rank);
            let corners =
                if side == DOWN { [near_rank, rank, far_rank] } else { [far_rank, rank, near_rank] };
            let [a, b, c] = corners.map(|corner| self.events.points[corner as usize]);
            if !closes && !is_ear(a, b, c) {
                break;
            }
            self.triangles.push(corners.map(|corner| self.events.names[corner as usize]));
            near = far;
        }
        let mut next = [NONE; 2];
        next[inward] = near;
        let link = self.link(rank, next);
        self.links[near as usize].next[side] = link;
        span.ends[side] = link;
        span.newest = link;
        span
    }

    /// Cuts a front in two at its newest link, which both halves keep.
    fn split(&mut self, span: Span) -> [Span; 2] {
        let Link { rank, next: [_, over] } = self.links[span.newest as usize];
        let twin = self.link(rank, [NONE, over]);
        self.links[span.newest as usize].next[UP] = NONE;
        let top = if over == NONE {
            twin
        } else {
            self.links[over as usize].next[DOWN] = twin;
            span.ends[UP]
        };
        [Span { ends: [span.ends[DOWN], span.newest], ..span }, Span { ends: [twin, top], ..span }]
    }

    /// Joins two fronts that have just been given the same point.
    fn merge(&mut self, lower: Span, upper: Span) -> Span {
        let over = self.links[upper.newest as usize].next[UP];
        self.links[lower.newest as usize].next[UP] = over;
        self.links[over as usize].next[DOWN] = lower.newest;
        Span {
            edges: [lower.edges[DOWN], upper.edges[UP]],
            ends: [lower.ends[DOWN], upper.ends[UP]],
            newest: lower.newest,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::planar::{around, cancel};

    /// Random cells of a turned grid give holes, pinches, islands and long collinear runs.
    #[test]
    fn cells_of_a_turned_grid_are_filled_without_slivers() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let turn = DVec2::from_angle(f64::from(rng.u8(..8)) * 0.41);
            let point = |name: u32| turn.rotate(DVec2::new(f64::from(name % 9), f64::from(name / 9)) * 0.1);
            let cells: Vec<u32> = (0..72).filter(|cell| cell % 9 < 8 && rng.f64() < 0.7).collect();
            let mut edges = Vec::new();
            for &cell in &cells {
                edges.extend(around(&[cell, cell + 1, cell + 10, cell + 9]));
            }
            cancel(&mut edges);
            let mut triangles = Vec::new();
            triangulate(&edges, point, &mut triangles);

            let area = |&[a, b, c]: &[u32; 3]| (point(b) - point(a)).perp_dot(point(c) - point(a)) / 2.0;
            assert!(triangles.iter().all(|triangle| area(triangle) > 0.0049));
            assert!((triangles.iter().map(area).sum::<f64>() - 0.01 * cells.len() as f64).abs() < 1e-12);
            let mut outline: Vec<Edge> = triangles.iter().flat_map(|triangle| around(triangle)).collect();
            cancel(&mut outline);
            assert_eq!(outline, edges);
        }
    }
}

//! Closing the gaps that a hand or a survey leaves between lines that are meant to meet.

use crate::geometry::outline::contact::{TOUCHING, seen_along};
use crate::geometry::{Bounds, Bvh, FLUSH, planar};
use glam::DVec2;

/// A region's ring or a path, in plan.
#[derive(Clone)]
pub struct Stroke {
    pub points: Vec<DVec2>,
    pub is_closed: bool,
    /// The number of the region whose ring it is.
    pub region: Option<usize>,
}

impl Stroke {
    pub fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        planar::around(&self.points).take(self.points.len() - usize::from(!self.is_closed))
    }
}

/// The segments of all the strokes, to be searched.
struct Segments {
    ends: Vec<[DVec2; 2]>,
    tree: Bvh,
}

impl Segments {
    fn of(strokes: &[Stroke]) -> Self {
        let ends: Vec<[DVec2; 2]> = strokes.iter().flat_map(Stroke::segments).collect();
        Self { tree: Bvh::new(ends.iter().map(|ends| Bounds::of_flat(*ends))), ends }
    }

    /// In the order in which they were drawn.
    fn near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = [DVec2; 2]> {
        self.tree.near(&Bounds::of_flat([point]).grown(reach)).into_iter().map(|index| self.ends[index])
    }
}

/// The end of a path is carried on to a line that is within `reach` of it, as one that stops at a wall's face must be.
pub fn snap(strokes: &mut Vec<Stroke>, reach: f64) {
    extend_ends(strokes, reach);
    weld(strokes);
    // A corner moves onto the side that it nearly meets, so that the side stays straight.
    let segments = Segments::of(strokes);
    for point in strokes.iter_mut().flat_map(|stroke| &mut stroke.points) {
        let foot = segments.near(*point, TOUCHING).find_map(|ends| foot_on(ends, *point));
        *point = foot.unwrap_or(*point);
    }
    // That side may have moved too, so it is also led through the corner.
    let points: Vec<DVec2> = strokes.iter().flat_map(|stroke| stroke.points.clone()).collect();
    let tree = Bvh::new(points.iter().map(|&point| Bounds::of_flat([point])));
    for stroke in strokes.iter_mut() {
        let mut through = Vec::new();
        for ends @ [from, _] in stroke.segments() {
            let mut met = vec![from];
            tree.touching(&Bounds::of_flat(ends).grown(TOUCHING), |index| {
                met.extend(foot_on(ends, points[index]).map(|_| points[index]));
            });
            met.sort_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)));
            through.extend(met);
        }
        through.extend(stroke.points.last().filter(|_| !stroke.is_closed));
        through.dedup();
        stroke.points = through;
    }
}

/// The nearest point of a segment, if that is close and not at an end.
fn foot_on(segment @ [from, to]: [DVec2; 2], point: DVec2) -> Option<DVec2> {
    let seen = seen_along(segment)(point);
    let is_beside = (TOUCHING / 2.0..from.distance(to) - TOUCHING / 2.0).contains(&seen.x);
    (is_beside && seen.y.abs() < TOUCHING).then(|| from.move_towards(to, seen.x))
}

fn extend_ends(strokes: &mut [Stroke], reach: f64) {
    let segments = Segments::of(strokes);
    for stroke in strokes.iter_mut().filter(|stroke| !stroke.is_closed) {
        let last = stroke.points.len() - 1;
        for [end, before] in [[0, 1], [last, last - 1]] {
            let point = stroke.points[end];
            let way = (point - stroke.points[before]).normalize_or_zero();
            let crossing = |[from, to]: [DVec2; 2]| {
                let across = way.perp_dot(to - from);
                let share = (from - point).perp_dot(way) / across;
                let ahead = (from - point).perp_dot(to - from) / across;
                let is_met = across.abs() > FLUSH && (-FLUSH..=1.0 + FLUSH).contains(&share);
                (is_met && ahead.abs() < reach).then_some(ahead)
            };
            // An end that overshoots is drawn back.
            let nearest = segments.near(point, reach).filter(|ends| !ends.contains(&stroke.points[before]));
            let ahead = nearest.filter_map(crossing).min_by(|a, b| a.abs().total_cmp(&b.abs()));
            let length = point.distance(stroke.points[before]);
            stroke.points[end] += way * ahead.filter(|ahead| *ahead > -length / 2.0).unwrap_or_default();
        }
    }
}

/// Points that are close become the first of them. Strokes of which nothing is left are dropped.
fn weld(strokes: &mut Vec<Stroke>) {
    let mut points: Vec<DVec2> = strokes.iter().flat_map(|stroke| stroke.points.clone()).collect();
    let tree = Bvh::new(points.iter().map(|&point| Bounds::of_flat([point])));
    for (index, point) in strokes.iter_mut().flat_map(|stroke| &mut stroke.points).enumerate() {
        let mut first = index;
        tree.touching(&Bounds::of_flat([*point]).grown(2.0 * TOUCHING), |other| {
            if other < first && points[other].distance(*point) < 1.5 * TOUCHING {
                first = other;
            }
        });
        points[index] = points[first];
        *point = points[first];
    }
    for stroke in strokes.iter_mut() {
        stroke.points.dedup();
        if stroke.is_closed && stroke.points.first() == stroke.points.last() {
            stroke.points.pop();
        }
    }
    strokes.retain(|stroke| stroke.points.len() > 1);
}

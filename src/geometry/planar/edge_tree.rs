//! A figure with a tree over its edges, so that a question about one place costs only the edges near it.

use super::edge::{Edge, around, reversed};
use super::polygon::winding;
use crate::geometry::{Bounds, Bvh};
use glam::DVec2;
use std::collections::BTreeMap;

pub struct EdgeTree {
    points: Vec<DVec2>,
    edges: Vec<Edge>,
    tree: Bvh,
}

impl EdgeTree {
    /// There must be one edge at least.
    pub fn new((points, edges): (Vec<DVec2>, Vec<Edge>)) -> Self {
        let tree = Bvh::new(edges.iter().map(|edge| Bounds::of_flat(edge.map(|end| points[end as usize]))));
        Self { points, edges, tree }
    }

    fn ends(&self, edge: usize) -> [DVec2; 2] {
        self.edges[edge].map(|end| self.points[end as usize])
    }

    /// The least and the greatest coordinates.
    pub fn extent(&self) -> [DVec2; 2] {
        [self.tree.bounds().min.truncate(), self.tree.bounds().max.truncate()]
    }

    /// How often the figure winds around a point.
    pub fn winding(&self, point: DVec2) -> i32 {
        let mut turns = 0;
        let ray = Bounds::of_flat([point, point.with_x(f64::INFINITY)]);
        self.tree.touching(&ray, |edge| turns += winding([self.ends(edge)], point));
        turns
    }

    /// To the nearest edge, or `limit` if that is less.
    pub fn distance(&self, point: DVec2, limit: f64) -> f64 {
        let measure = |edge: usize| {
            let [from, to] = self.ends(edge);
            let along = to - from;
            let share = (point - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
            (point - from).distance_squared(along * share.clamp(0.0, 1.0))
        };
        let squared = self.tree.nearest(point.extend(0.0), limit * limit, measure);
        if squared < limit * limit { squared.sqrt() } else { limit }
    }

    /// A figure that is the same as this one within a window, and may be anything outside it.
    ///
    /// It has the edges that reach the window, whole and in order. Their loose ends lie outside the window, so they
    /// are led to its frame and joined up along that.
    pub fn excerpt(&self, window @ [min, max]: [DVec2; 2]) -> (Vec<DVec2>, Vec<Edge>) {
        let mut near = Vec::new();
        self.tree.touching(&Bounds::of_flat(window), |edge| near.push(edge));
        near.sort_unstable();
        let mut arrivals = BTreeMap::<u32, i32>::new();
        for [from, to] in near.iter().map(|&edge| self.edges[edge]) {
            *arrivals.entry(from).or_default() -= 1;
            *arrivals.entry(to).or_default() += 1;
        }
        let names: Vec<u32> = arrivals.keys().copied().collect();
        let mut points: Vec<DVec2> = names.iter().map(|&name| self.points[name as usize]).collect();
        let renamed = |name: u32| names.partition_point(|&other| other < name) as u32;
        let mut edges: Vec<Edge> = near.iter().map(|&edge| self.edges[edge].map(renamed)).collect();

        let mut stops: Vec<(u32, i32)> = Vec::new();
        let mut add_stop = |points: &mut Vec<DVec2>, point: DVec2, arriving: i32| {
            points.push(point);
            stops.push((points.len() as u32 - 1, arriving));
            points.len() as u32 - 1
        };
        for (end, &arriving) in (0u32..).zip(arrivals.values()).filter(|(_, arriving)| **arriving != 0) {
            let on_frame = points[end as usize].clamp(min, max);
            edges.extend(copies([end, add_stop(&mut points, on_frame, arriving)], arriving));
        }
        for corner in super::rectangle(min, max) {
            add_stop(&mut points, corner, 0);
        }
        let centre = min.midpoint(max);
        let angle = |stop: &(u32, i32)| (points[stop.0 as usize] - centre).to_angle();
        stops.sort_by(|a, b| angle(a).total_cmp(&angle(b)));

        let along_frame = |mut flow: i32| {
            around(&stops).flat_map(move |[(from, arriving), (to, _)]| {
                flow += arriving;
                copies([from, to], flow)
            })
        };
        // Whatever is still wrong is wrong alike all over the window, so whole turns round the frame mend it.
        let closed = edges.iter().copied().chain(along_frame(0));
        let missing =
            self.winding(centre) - winding(closed.map(|edge| edge.map(|end| points[end as usize])), centre);
        edges.extend(along_frame(missing));
        (points, edges)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.points[..]) + size_of_val(&self.edges[..]) + self.tree.bytes()
    }
}

/// A negative count reverses the edge.
fn copies(edge: Edge, count: i32) -> impl Iterator<Item = Edge> {
    std::iter::repeat_n(if count > 0 { edge } else { reversed(edge) }, count.unsigned_abs() as usize)
}

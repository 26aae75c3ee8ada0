//! The streets as a graph: links between the nodes at which they meet, end or change.

use super::noded::Noded;
use super::snapping::snap;
use super::street::Street;
use crate::base::limits::OverLimit;
use crate::geometry::outline::Curve;
use crate::geometry::outline::chaining::{Chain, chains};
use crate::geometry::planar::point_key;
use crate::geometry::{FLUSH, Plane};
use glam::{DVec2, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// So much of a bridge that starts at a junction lies on the ground, to leave room for the kerbs' corners.
const LANDING: f64 = 12.0;

pub struct Network {
    pub streets: Vec<Street>,
    pub links: Vec<Link>,
    /// The arms of each node.
    pub nodes: Vec<SmallVec<[Arm; 4]>>,
}

pub struct Link {
    /// The street that most of it was.
    pub street: usize,
    pub line: Curve,
    /// Of the line's points.
    pub heights: Vec<f64>,
    /// The nodes at its start and its end.
    pub ends: [usize; 2],
    pub is_bridge: bool,
}

/// One end of a link: 0 for its start, and 1 for its end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arm {
    pub link: usize,
    pub end: usize,
}

impl Link {
    fn through(street: usize, points: &[DVec3], is_bridge: bool) -> Self {
        let line = Curve::through(points.iter().map(|&point| Plane::Plan.project(point)));
        Self { street, line, heights: points.iter().map(|point| point.y).collect(), ends: [0; 2], is_bridge }
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.line
            .points
            .iter()
            .zip(&self.heights)
            .map(|(&point, &height)| Plane::Plan.lift(point).with_y(height))
    }

    /// The distance from its start of the place that is so far from one of its ends.
    pub fn counted_from(&self, end: usize, distance: f64) -> f64 {
        if end == 0 { distance } else { self.line.length() - distance }
    }

    /// The place so far from one of its ends, and the way that leads on from there.
    pub fn leading_from(&self, end: usize, distance: f64) -> (DVec2, DVec2) {
        let along = self.counted_from(end, distance);
        let way = self.line.direction_of(self.line.facet_at(along));
        let place = if distance == 0.0 { self.tip(end) } else { self.line.point_at(along) };
        (place, if end == 0 { way } else { -way })
    }

    pub fn tip(&self, end: usize) -> DVec2 {
        self.line.points[end * (self.line.points.len() - 1)]
    }

    fn between(&self, span @ [start, end]: [f64; 2], is_bridge: bool) -> Self {
        let mut line = self.line.between(span);
        if end == self.line.length() {
            *line.points.last_mut().expect("a curve has points") = self.tip(1);
        }
        let heights =
            line.distances.iter().map(|along| self.line.value_at(&self.heights, start + along)).collect();
        Self { line, heights, is_bridge, ..*self }
    }
}

impl Network {
    pub fn of(mut streets: Vec<Street>) -> Result<Self, OverLimit> {
        for street in &mut streets {
            street.points.dedup_by(|a, b| Plane::Plan.project(*a - *b).length() < FLUSH);
        }
        snap(&mut streets);
        let bridges = bridges(&streets);
        let abutments = bridges.iter().flat_map(|link| [0, 1].map(|end| point_key(link.tip(end)))).collect();
        let courses = Noded::of(&streets)?.courses(&streets, &abutments);
        let mut links: Vec<Link> =
            courses.iter().map(|(street, points)| Link::through(*street, points, false)).collect();
        links.extend(bridges);
        let mut network = Self { streets, links, nodes: Vec::new() };
        network.find_nodes();
        network.join_bridges();
        Ok(network)
    }

    pub fn street_of(&self, link: usize) -> &Street {
        &self.streets[self.links[link].street]
    }

    pub fn node_of(&self, arm: Arm) -> usize {
        self.links[arm.link].ends[arm.end]
    }

    fn find_nodes(&mut self) {
        let mut numbers = FxHashMap::default();
        self.nodes.clear();
        for (index, link) in self.links.iter_mut().enumerate() {
            for end in 0..2 {
                let node = *numbers.entry(point_key(link.tip(end))).or_insert(self.nodes.len());
                self.nodes.resize_with(self.nodes.len().max(node + 1), SmallVec::new);
                self.nodes[node].push(Arm { link: index, end });
                link.ends[end] = node;
            }
        }
    }

    /// Makes one span of bridges that only meet each other.
    fn join_bridges(&mut self) {
        let partner = |end: usize| match self.nodes[self.links[end / 2].ends[end % 2]][..] {
            [one, other] if self.links[one.link].is_bridge && self.links[other.link].is_bridge => {
                [one, other].into_iter().map(|arm| 2 * arm.link + arm.end).find(|&own| own != end)
            }
            _ => None,
        };
        let partners: Vec<Option<usize>> = (0..2 * self.links.len()).map(partner).collect();
        if partners.iter().any(Option::is_some) {
            let lines: Vec<Vec<DVec3>> = self.links.iter().map(|link| link.points().collect()).collect();
            let joined = |chain: &Chain| {
                let first = &self.links[chain.ends()[0] / 2];
                Link::through(first.street, &chain.points(|link| &lines[link]), first.is_bridge)
            };
            self.links = chains(&partners).iter().map(joined).collect();
            self.find_nodes();
        }
    }

    /// The same, with a [`LANDING`] where a bridge starts at a junction on the ground.
    pub fn with_landings(mut self) -> Self {
        let is_on_the_ground =
            |node: usize| self.nodes[node].iter().filter(|arm| !self.links[arm.link].is_bridge).count() > 1;
        let needs: Vec<[bool; 2]> = self.links.iter().map(|link| link.ends.map(is_on_the_ground)).collect();
        for (link, needs) in std::mem::take(&mut self.links).into_iter().zip(needs) {
            if !link.is_bridge || needs == [false; 2] {
                self.links.push(link);
                continue;
            }
            let length = link.line.length();
            let [first, last] =
                needs.map(|is_needed| if is_needed { LANDING.min(length / 3.0) } else { 0.0 });
            let parts =
                [([0.0, first], false), ([first, length - last], true), ([length - last, length], false)];
            let parts = parts.into_iter().filter(|([start, end], _)| start < end);
            self.links.extend(parts.map(|(span, is_bridge)| link.between(span, is_bridge)));
        }
        self.find_nodes();
        self
    }

    /// The same, with a node at each corner of a road that turns by more than an angle in radians.
    pub fn with_nodes_at_corners(mut self, angle: f64) -> Self {
        for link in std::mem::take(&mut self.links) {
            let points: Vec<DVec3> = link.points().collect();
            let turn = |point: usize| {
                link.line.direction_of(point - 1).angle_to(link.line.direction_of(point)).abs()
            };
            let corners = (1..points.len() - 1).filter(|&point| !link.is_bridge && turn(point) > angle);
            let mut start = 0;
            for end in corners.chain([points.len() - 1]) {
                self.links.push(Link::through(link.street, &points[start..=end], link.is_bridge));
                start = end;
            }
        }
        self.find_nodes();
        self
    }
}

/// Each bridge, divided where another street ends on one of its points.
fn bridges(streets: &[Street]) -> Vec<Link> {
    let key = |point: &DVec3| point_key(Plane::Plan.project(*point));
    let ends: FxHashSet<_> = streets
        .iter()
        .flat_map(|street| [street.points.first(), street.points.last()])
        .flatten()
        .map(key)
        .collect();
    let mut links = Vec::new();
    for (number, street) in streets.iter().enumerate().filter(|(_, street)| street.is_bridge) {
        let mut start = 0;
        for end in (1..street.points.len()).filter(|&point| ends.contains(&key(&street.points[point]))) {
            links.push(Link::through(number, &street.points[start..=end], true));
            start = end;
        }
    }
    links
}

//! The streets as a graph: links between the nodes at which they meet, end or change.

use super::snapping::{SNAP, place_key, snap};
use super::street::Street;
use crate::base::limits::OverLimit;
use crate::geometry::outline::Curve;
use crate::geometry::outline::chaining::{Chain, chains};
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::planar::{Edge, undirected};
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
        let abutments = bridges.iter().flat_map(|link| [0, 1].map(|end| place_key(link.tip(end)))).collect();
        let mut links = GroundLines::of(&streets)?.links(&streets, &abutments);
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
                let node = *numbers.entry(place_key(link.tip(end))).or_insert(self.nodes.len());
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
                Some(2 * (one.link + other.link) + one.end + other.end - end)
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
    let key = |point: &DVec3| place_key(Plane::Plan.project(*point));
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

/// The lines on the ground, split wherever they meet.
struct GroundLines {
    overlay: Overlay,
    pieces: Vec<Piece>,
    /// The pieces at each point.
    around: Vec<SmallVec<[u32; 4]>>,
}

struct Piece {
    edge: Edge,
    street: usize,
    /// The segment that it is a part of.
    segment: [DVec3; 2],
}

impl GroundLines {
    fn of(streets: &[Street]) -> Result<Self, OverLimit> {
        let mut overlay = Overlay::default();
        let mut segments = Vec::new();
        for (number, street) in streets.iter().enumerate().filter(|(_, street)| !street.is_bridge) {
            let edges = (1..street.points.len() as u32).map(|end| [end - 1, end]);
            overlay.add(number as u32, street.points.iter().map(|&point| Plane::Plan.project(point)), edges);
            segments.extend(street.points.array_windows::<2>());
        }
        overlay.node()?;
        // Of lines that lie on each other, the widest stays.
        let mut pieces: Vec<Piece> = Vec::new();
        let mut places = FxHashMap::default();
        for own in overlay.edges() {
            let piece =
                Piece { edge: own.edge, street: own.layer as usize, segment: segments[own.origin as usize] };
            let place = *places.entry(undirected(own.edge)).or_insert(pieces.len());
            match pieces.get_mut(place) {
                Some(earlier) if streets[earlier.street].width < streets[piece.street].width => {
                    *earlier = piece
                }
                Some(_) => {}
                None => pieces.push(piece),
            }
        }
        let mut around = vec![SmallVec::<[u32; 4]>::new(); overlay.point_count()];
        for (index, piece) in (0u32..).zip(&pieces) {
            piece.edge.iter().for_each(|&end| around[end as usize].push(index));
        }
        let mut lines = Self { overlay, pieces, around };
        lines.drop_stubs();
        Ok(lines)
    }

    fn length_of(&self, piece: &Piece) -> f64 {
        self.overlay.point(piece.edge[0]).distance(self.overlay.point(piece.edge[1]))
    }

    /// What sticks out of a junction by less than the snapping distance was not meant to.
    fn drop_stubs(&mut self) {
        for index in 0..self.pieces.len() {
            let piece = &self.pieces[index];
            let [one, other] = piece.edge.map(|end| self.around[end as usize].len());
            if one.min(other) == 1 && one.max(other) > 2 && self.length_of(piece) < SNAP + FLUSH {
                for end in piece.edge {
                    self.around[end as usize].retain(|own| *own as usize != index);
                }
            }
        }
    }

    /// `abutments` are the places at which bridges end.
    fn links(&self, streets: &[Street], abutments: &FxHashSet<[u64; 2]>) -> Vec<Link> {
        let street = |piece: u32| &streets[self.pieces[piece as usize].street];
        let next = |piece: u32, point: u32| match self.around[point as usize][..] {
            _ if abutments.contains(&place_key(self.overlay.point(point))) => None,
            [one, other] if street(one).continues(street(other)) => {
                Some(if one == piece { other } else { one })
            }
            _ => None,
        };
        let far_end = |piece: u32, point: u32| {
            let [from, to] = self.pieces[piece as usize].edge;
            if from == point { to } else { from }
        };
        let mut is_taken = vec![false; self.pieces.len()];
        let mut links = Vec::new();
        for (first, piece) in (0u32..).zip(&self.pieces) {
            if is_taken[first as usize] || !self.around[piece.edge[0] as usize].contains(&first) {
                continue;
            }
            is_taken[first as usize] = true;
            // Each is a piece, and its point that is further from the first piece.
            let [onward, mut steps] = [piece.edge[1], piece.edge[0]].map(|start| {
                let mut steps = vec![(first, start)];
                while let Some(&(last, point)) = steps.last()
                    && let Some(next) = next(last, point).filter(|&next| !is_taken[next as usize])
                {
                    is_taken[next as usize] = true;
                    steps.push((next, far_end(next, point)));
                }
                steps
            });
            steps.reverse();
            steps.extend(onward);
            links.push(self.link(&steps));
        }
        links
    }

    fn link(&self, steps: &[(u32, u32)]) -> Link {
        let point = |&(piece, name): &(u32, u32)| {
            let place = self.overlay.point(name);
            let [from, to] = self.pieces[piece as usize].segment;
            let [start, end] = [from, to].map(|end| Plane::Plan.project(end));
            Plane::Plan.lift(place).with_y(from.lerp(to, place.distance(start) / end.distance(start)).y)
        };
        let pieces: Vec<&Piece> = steps.iter().map(|step| &self.pieces[step.0 as usize]).collect();
        let length = |run: &[&Piece]| run.iter().map(|piece| self.length_of(piece)).sum::<f64>();
        let runs = pieces.chunk_by(|a, b| a.street == b.street);
        let longest =
            runs.rev().max_by(|a, b| length(a).total_cmp(&length(b))).map_or(0, |run| run[0].street);
        Link::through(longest, &steps.iter().map(point).collect::<Vec<_>>(), false)
    }
}

//! The wings of a floor, and the lines along them that its corridor follows.

use super::terms::{DEEPEST_ROW, SHALLOWEST_ROW, Terms};
use crate::base::cancel::Cancel;
use crate::geometry::outline::contact::seen_along;
use crate::geometry::planar::undirected;
use crate::geometry::skeleton::Wavefront;
use crate::geometry::{Partition, Region, Result};
use crate::planning::pose::{in_steps, ranked};
use crate::planning::shapes::{self, Side, direction, length, middle};
use glam::{DVec2, Vec3Swizzles};
use std::collections::BTreeMap;

/// In metres. An outline's smaller details make no wings.
const DETAIL: f64 = 0.3;
const NARROWEST_WING: f64 = 5.5;
/// One straight corridor serves ridges that stray so far from it.
const STRAY: f64 = 1.3;
/// The cosine of the least angle between two sides that face each other.
const FACING: f64 = -0.9;

/// A piece of the skeleton between two sides that face each other.
#[derive(Clone)]
struct Ridge {
    line: Side,
    /// To each of the two sides, at each end.
    clearance: [f64; 2],
    /// The nodes of the skeleton at its ends.
    nodes: [u32; 2],
    /// Positive if the side on its left is the more sheltered, as the inner side of an L is.
    shelter: f64,
}

#[derive(Clone)]
pub struct Wing {
    ridges: Vec<Ridge>,
    /// Of its corridor.
    pub line: Side,
    pub width: f64,
    /// The junctions that it ends at or passes, each by a node of the skeleton.
    junctions: Vec<u32>,
}

pub struct Skeleton {
    ridges: Vec<Ridge>,
    /// Its other edges.
    links: Vec<[u32; 2]>,
    node_count: usize,
    /// The point that is furthest within the floor, and how far that is.
    pub heart: (DVec2, f64),
}

/// A straight piece of corridor.
#[derive(Clone, Copy)]
pub struct Leg {
    pub line: Side,
    /// Whether it meets no other at each end.
    pub is_free: [bool; 2],
    /// The depth of the wing that it runs in.
    pub width: f64,
}

impl Ridge {
    fn width(&self) -> f64 {
        self.clearance[0] + self.clearance[1]
    }
}

pub fn has_two_rows(width: f64, terms: &Terms) -> bool {
    width >= 2.0 * SHALLOWEST_ROW + terms.corridor
}

impl Skeleton {
    pub fn of(floor: &Region, cancel: &Cancel) -> Result<Self> {
        let plan = floor.coarsened(DETAIL).unwrap_or_else(|| floor.clone());
        let mut front = Wavefront::new(&plan, false)?;
        front.finish(&plan, 0.0, cancel)?;
        let mut shelters = Vec::new();
        for ring in &plan.rings {
            let point = |index: usize| ring[index % ring.len()];
            let side = |index: usize| [point(index), point(index + 1)];
            let turn_before = |index: usize| shapes::turn([side(index + ring.len() - 1), side(index)]);
            shelters.extend((0..ring.len()).map(|index| -turn_before(index) - turn_before(index + 1)));
        }
        let mut faces_at = BTreeMap::<_, Vec<_>>::new();
        for face in &front.faces {
            face.edges
                .iter()
                .for_each(|&edge| faces_at.entry(undirected(edge)).or_default().push((face, edge)));
        }
        let node = |name: u32| front.nodes[name as usize];
        let (mut ridges, mut links) = (Vec::new(), Vec::new());
        for faces in faces_at.values() {
            let &[(left, nodes), (right, _)] = &faces[..] else { continue };
            let shelter_of = |side: Option<usize>| side.map_or(0.0, |side| shelters[side]);
            let ridge = Ridge {
                line: nodes.map(|end| node(end).xy() + front.centre),
                clearance: nodes.map(|end| node(end).z),
                nodes,
                shelter: shelter_of(left.side) - shelter_of(right.side),
            };
            let is_ridge = left.direction.dot(right.direction) < FACING && ridge.width() >= NARROWEST_WING;
            if is_ridge && length(ridge.line) > 1e-3 { ridges.push(ridge) } else { links.push(nodes) }
        }
        ridges.sort_by_key(|ridge| (-ranked(length(ridge.line)), middle(ridge.line).to_array().map(ranked)));
        let highest = front.nodes.iter().max_by_key(|node| ranked(node.z)).copied().unwrap_or_default();
        Ok(Self {
            ridges,
            links,
            node_count: front.nodes.len(),
            heart: (highest.xy() + front.centre, highest.z),
        })
    }

    /// Those that are at least so long, the longest first. There is always one.
    pub fn wings(&self, shortest: f64, terms: &Terms) -> Vec<Wing> {
        let mut joined = Partition::new(self.node_count);
        self.links.iter().for_each(|&[from, to]| joined.join(from, to));
        let wing = |ridge: &Ridge| Wing::along(vec![ridge.clone()], ridge.nodes.into());
        let mut wings: Vec<Wing> = self.ridges.iter().map(wing).collect();
        // A wing that is too short becomes a part of a junction, which may bring two others into line.
        for least in [0.0, shortest] {
            for short in wings.split_off(
                wings.iter().skip(1).take_while(|own| length(own.line) >= least).count() + wings.len().min(1),
            ) {
                short.junctions.iter().for_each(|&node| joined.join(node, short.junctions[0]));
            }
            wings
                .iter_mut()
                .flat_map(|wing| &mut wing.junctions)
                .for_each(|node| *node = joined.first(*node));
            wings = in_line(wings, terms);
        }
        if wings.is_empty() {
            let (centre, clearance) = self.heart;
            let line = [centre - DVec2::X * 0.01, centre + DVec2::X * 0.01];
            wings.push(wing(&Ridge { line, clearance: [clearance; 2], nodes: [0; 2], shelter: 0.0 }));
        }
        wings
            .iter_mut()
            .filter(|wing| !has_two_rows(wing.width, terms))
            .for_each(|wing| wing.hug_facade(terms));
        wings
    }

    pub fn is_deep(&self, terms: &Terms) -> bool {
        2.0 * self.heart.1 > 2.0 * DEEPEST_ROW + terms.corridor
    }
}

/// The line that runs best through some pieces, from the first of their ends to the last.
fn fitted(pieces: &[Side]) -> Side {
    let first = direction(pieces[0]);
    let total = shapes::total_length(pieces);
    let way: DVec2 = pieces.iter().map(|&[from, to]| (to - from) * first.dot(to - from).signum()).sum();
    let centre = pieces.iter().map(|&piece| middle(piece) * length(piece)).sum::<DVec2>() / total;
    let way = way.normalize_or(first);
    let along = || pieces.iter().flatten().map(|end| way.dot(end - centre));
    [along().fold(f64::INFINITY, f64::min), along().fold(f64::NEG_INFINITY, f64::max)]
        .map(|at| centre + way * at)
}

/// Joins the wings that one straight corridor can serve.
fn in_line(mut apart: Vec<Wing>, terms: &Terms) -> Vec<Wing> {
    let mut wings = Vec::new();
    while !apart.is_empty() {
        let mut wing = apart.remove(0);
        while let Some((index, both)) =
            apart.iter().enumerate().find_map(|(index, other)| Some((index, wing.with(other, terms)?)))
        {
            apart.remove(index);
            wing = both;
        }
        wings.push(wing);
    }
    wings.sort_by_key(|wing| -in_steps(length(wing.line), 0.05));
    wings
}

impl Wing {
    fn along(ridges: Vec<Ridge>, junctions: Vec<u32>) -> Self {
        let lines: Vec<Side> = ridges.iter().map(|ridge| ridge.line).collect();
        let width = ridges.iter().map(|ridge| ridge.width() * length(ridge.line)).sum::<f64>();
        Self { line: fitted(&lines), width: width / shapes::total_length(&lines), ridges, junctions }
    }

    fn with(&self, other: &Self, terms: &Terms) -> Option<Self> {
        let meets = self.junctions.iter().any(|node| other.junctions.contains(node));
        let is_alike = has_two_rows(self.width, terms) == has_two_rows(other.width, terms);
        if !meets || !is_alike || direction(self.line).dot(direction(other.line)).abs() < 0.9 {
            return None;
        }
        let both = Self::along(
            [&self.ridges[..], &other.ridges].concat(),
            [&self.junctions[..], &other.junctions].concat(),
        );
        let seen = seen_along(both.line);
        // Rooms are square to their corridor, so two long wings at an angle keep their own.
        let is_bent = |wing: &Self| {
            let [from, to] = wing.line.map(&seen);
            wing.ridges.len() == 1 && length(wing.line) > 8.0 && (to.y - from.y).abs() > STRAY / 2.0
        };
        let strays = both.ridges.iter().flat_map(|ridge| ridge.line).any(|end| seen(end).y.abs() > STRAY);
        (!strays && !is_bent(self) && !is_bent(other)).then_some(both)
    }

    /// Moves its line to the more sheltered facade, which leaves one row.
    fn hug_facade(&mut self, terms: &Terms) {
        let way = direction(self.line);
        let forward = |ridge: &Ridge| direction(ridge.line).dot(way).signum();
        let shelter: f64 =
            self.ridges.iter().map(|ridge| ridge.shelter * forward(ridge) * length(ridge.line)).sum();
        let is_left =
            if shelter.abs() > 1.0 { shelter > 0.0 } else { way.perp().y + 0.1 * way.perp().x > 0.0 };
        let aside = way.perp() * if is_left { 1.0 } else { -1.0 };
        let from_facade = terms.corridor / 2.0 + terms.wall / 2.0;
        let moved =
            |ridge: &Ridge| [0, 1].map(|end| ridge.line[end] + aside * (ridge.clearance[end] - from_facade));
        let pieces: Vec<Side> = self.ridges.iter().map(moved).collect();
        let line = fitted(&pieces);
        // Where the facade steps, the corridor keeps within all of it.
        let innermost = pieces
            .iter()
            .flatten()
            .map(|end| aside.dot(end - line[0].lerp(line[1], seen_along(line)(*end).x / length(line))));
        let inward = aside * innermost.fold(0.0, f64::min);
        self.line = line.map(|end| end + inward);
    }

    /// Takes the line of another floor's corridor, if one runs the same way through this wing.
    pub fn follow(&mut self, guides: &[Leg], terms: &Terms) {
        let is_near = |guide: &&Leg| {
            let [from, to] = guide.line.map(seen_along(self.line));
            let overlaps = from.x.max(to.x) > 0.0 && from.x.min(to.x) < length(self.line);
            let aside = seen_along(guide.line)(middle(self.line)).y.abs();
            let reach = if has_two_rows(self.width, terms) {
                self.width / 2.0 - terms.corridor / 2.0
            } else {
                self.width
            };
            overlaps && aside < reach && direction(guide.line).perp_dot(direction(self.line)).abs() < 0.1
        };
        if let Some(guide) = guides.iter().find(is_near) {
            self.line = self.line.map(|end| foot_on(guide.line, end));
        }
    }

    /// Which of its ends is at a junction. `None` if it passes through that.
    fn end_at(&self, junction: u32, near: DVec2) -> Option<usize> {
        let visits = self.junctions.iter().filter(|&&own| own == junction).count();
        (visits == 1).then(|| usize::from(self.line[1].distance(near) < self.line[0].distance(near)))
    }

    /// Where its ridges reach a junction. Its junctions are in the order of their ends.
    fn place_of(&self, junction: u32) -> DVec2 {
        let index = self.junctions.iter().position(|&own| own == junction).unwrap_or_default();
        self.ridges[index / 2].line[index % 2]
    }
}

fn foot_on(line: Side, point: DVec2) -> DVec2 {
    line[0] + direction(line) * seen_along(line)(point).x
}

fn crossing(one: Side, other: Side) -> Option<DVec2> {
    let across = direction(one).perp_dot(direction(other));
    (across.abs() > 0.02)
        .then(|| one[0] + direction(one) * (other[0] - one[0]).perp_dot(direction(other)) / across)
}

/// The wings' lines, carried on to meet at their junctions. The longest wing at each is the one that the others join.
pub fn legs(wings: &[Wing], floor: &Region) -> Vec<Leg> {
    let leg = |wing: &Wing| Leg { line: wing.line, is_free: [true; 2], width: wing.width };
    let mut legs: Vec<Leg> = wings.iter().map(leg).collect();
    let mut junctions = BTreeMap::<u32, Vec<usize>>::new();
    for (index, wing) in wings.iter().enumerate() {
        wing.junctions.iter().for_each(|&junction| junctions.entry(junction).or_default().push(index));
    }
    for (junction, mut members) in junctions {
        members.dedup();
        let end_of = |wing: usize| wings[wing].end_at(junction, wings[wing].place_of(junction));
        members.sort_by_key(|&wing| end_of(wing).is_some());
        let main = members[0];
        for &other in &members[1..] {
            let Some(end) = end_of(other) else { continue };
            let tip = wings[other].line[end];
            let reach = wings[main].width.max(wings[other].width);
            let is_near = |point: &DVec2| {
                let is_ahead =
                    (point - wings[other].line[1 - end]).dot(tip - wings[other].line[1 - end]) > 0.0;
                is_ahead && point.distance(tip) < reach && floor.contains(*point)
            };
            let met = crossing(wings[main].line, wings[other].line).filter(is_near);
            let joint = met.unwrap_or_else(|| foot_on(wings[main].line, tip));
            if met.is_some() {
                legs[other].line[end] = joint;
            } else if joint.distance(tip) > 1e-3 {
                legs.push(Leg { line: [tip, joint], is_free: [false; 2], width: reach });
            }
            legs[other].is_free[end] = false;
            if let Some(own) = end_of(main) {
                let outward = direction(wings[main].line) * [-1.0, 1.0][own];
                let is_beyond = (joint - legs[main].line[own]).dot(outward) > 0.0;
                let leaves_a_leg = (joint - legs[main].line[1 - own]).dot(outward) > 0.1;
                if is_beyond || (legs[main].is_free[own] && leaves_a_leg) {
                    legs[main].line[own] = joint;
                }
                legs[main].is_free[own] = false;
            }
        }
    }
    legs
}

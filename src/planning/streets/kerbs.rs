//! The outline of all the roads, with its corners rounded, and how far each link's own kerbs run.

use super::network::{Arm, Network};
use super::strip::{Bends, Facet, GENTLE, StripEdge};
use crate::base::limits::OverLimit;
use crate::geometry::outline::Curve;
use crate::geometry::planar::overlay::{Border, Overlay};
use crate::geometry::planar::{self, Edge, turn_at};
use crate::geometry::{FLUSH, SURVEY};
use glam::DVec2;
use rustc_hash::FxHashMap;

/// A rounded kerb turns by at most this from one facet to the next.
const FACET: f64 = 15.01_f64.to_radians();
/// A sharp corner is cut back by at most so many times the radius, and has a smaller one.
const LONGEST_NOSE: f64 = 2.5;
/// The back of a pavement cuts a corner in straight pieces, which stray so far from the curve at most. Buildings stand on it.
const SPLAY: f64 = 0.6;

#[derive(Default)]
pub struct Kerbs {
    /// With the road on their left.
    pub outlines: Vec<Vec<DVec2>>,
    /// The backs of the pavements, likewise. They may cross themselves, as [strips](super::strip) do.
    pub backs: Vec<Vec<DVec2>>,
    /// The land within each roundabout.
    pub centres: Vec<Vec<DVec2>>,
    /// For each side of each link, the first and the last distance along it at which it has a straight kerb of its own.
    pub clear: Vec<[Option<[f64; 2]>; 2]>,
}

/// What a stretch of kerb runs along.
#[derive(Clone, Copy)]
struct Source {
    link: usize,
    edge: StripEdge,
    pavement: f64,
}

/// A piece of a finished kerb, which has the road on its left.
struct Stretch {
    /// How it sets out, and how it arrives.
    ends: [Facet; 2],
    /// The back of its pavement, if that cuts a corner.
    splay: Vec<DVec2>,
}

/// The kerb round one piece of land, which lies on its left. It starts at a corner, if it has one.
struct Ring<'a> {
    network: &'a Network,
    line: Curve,
    /// Of each facet.
    sources: Vec<Source>,
}

impl Kerbs {
    pub fn of(network: &Network, radius: f64) -> Result<Self, OverLimit> {
        let bends = Bends::for_radius(radius);
        let mut overlay = Overlay::default();
        let mut sources = Vec::new();
        for (index, link) in network.links.iter().enumerate().filter(|(_, link)| !link.is_bridge) {
            let (ring, edges): (Vec<_>, Vec<_>) =
                bends.strip(&link.line, network.street_of(index).width / 2.0).into_iter().unzip();
            overlay.add_ring(0, &ring);
            let pavement = |edge| match edge {
                StripEdge::End(end) if is_an_abutment(network, link.ends[end]) => 0.0,
                _ => network.street_of(index).pavement,
            };
            sources.extend(edges.into_iter().map(|edge| Source {
                link: index,
                edge,
                pavement: pavement(edge),
            }));
        }
        for arms in &network.nodes {
            if let Some(joint) = bends.joint(network, arms) {
                overlay.add_ring(0, &joint);
                let Arm { link, end } = arms[0];
                let pavements = arms.iter().map(|arm| network.street_of(arm.link).pavement);
                let source =
                    Source { link, edge: StripEdge::End(end), pavement: pavements.fold(0.0, f64::max) };
                sources.extend(joint.iter().map(|_| source));
            }
        }
        overlay.node()?;
        let borders = overlay.borders(|cover| cover.winding(0) <= 0);
        let edges: Vec<Edge> = borders.iter().map(Border::directed).collect();
        let origins: FxHashMap<Edge, u32> =
            edges.iter().copied().zip(borders.iter().map(|border| border.origin)).collect();

        let mut kerbs = Self { clear: vec![[None; 2]; network.links.len()], ..Self::default() };
        for names in planar::rings(&edges, |name| overlay.point(name)) {
            let source = |edge| sources[origins[&edge] as usize];
            let points: Vec<DVec2> = names.iter().map(|&name| overlay.point(name)).collect();
            let ring = Ring::new(network, &points, planar::around(&names).map(source).collect());
            let is_round = |source: &Source| network.street_of(source.link).is_roundabout;
            if ring.sources.iter().all(is_round) && planar::ring_area(&points) > 0.0 {
                kerbs.centres.push(points.clone());
            }
            kerbs.add(&ring, radius, bends);
        }
        Ok(kerbs)
    }

    fn add(&mut self, ring: &Ring, radius: f64, bends: Bends) {
        let corners = ring.corners(radius);
        let mut outline = Vec::new();
        let mut stretches = Vec::new();
        let facet = |[from, to]: [DVec2; 2], offset: f64| Facet { ends: [to, from], offset };
        let straight = |ends, offset| Stretch { ends: [facet(ends, offset); 2], splay: Vec::new() };
        let none = [(0.0, 0.0)];
        for [(from, lead), (to, reach)] in planar::around(if corners.is_empty() { &none } else { &corners }) {
            let span = [from + lead, if to > from { to } else { ring.line.length() } - reach];
            self.note_clear(ring, span);
            for (index, [start, end]) in ring.facets(span) {
                let ends = [start, end].map(|distance| ring.line.point_at(distance));
                outline.push(ends[0]);
                stretches.push(straight(ends, ring.sources[index].pavement));
            }
            if reach > 0.0 {
                let corner = ring.corner(to, reach);
                let curve = corner.curve();
                outline.extend(&curve[..curve.len() - 1]);
                match corner.splay() {
                    Some(splay) => {
                        let Corner { ends: [start, end], apex, pavements, .. } = corner;
                        let ends = [facet([apex, end], pavements[1]), facet([start, apex], pavements[0])];
                        stretches.push(Stretch { ends, splay });
                    }
                    None => stretches
                        .extend(curve.array_windows().map(|&ends| straight(ends, corner.least_pavement()))),
                }
            }
        }
        outline.reverse();
        stretches.reverse();
        self.outlines.push(outline);
        self.backs.push(back(&stretches, bends));
    }

    /// Notes a stretch of a ring that no corner takes up.
    fn note_clear(&mut self, ring: &Ring, stretch: [f64; 2]) {
        for (index, span) in ring.facets(stretch) {
            let Source { link, edge: StripEdge::Beside { facet, side }, .. } = ring.sources[index] else {
                continue;
            };
            if span[1] - span[0] < SURVEY {
                continue;
            }
            let line = &ring.network.links[link].line;
            for point in span.map(|distance| ring.line.point_at(distance)) {
                let along =
                    line.distances[facet] + (point - line.points[facet]).dot(line.direction_of(facet));
                let along = along.clamp(line.distances[facet], line.distances[facet + 1]);
                let [first, last] = self.clear[link][side].get_or_insert([along; 2]);
                [*first, *last] = [first.min(along), last.max(along)];
            }
        }
    }
}

/// A road goes on over a bridge, so no pavement goes round its end there.
fn is_an_abutment(network: &Network, node: usize) -> bool {
    network.nodes[node].iter().any(|arm| network.links[arm.link].is_bridge)
}

fn back(stretches: &[Stretch], bends: Bends) -> Vec<DVec2> {
    let mut ring = Vec::new();
    for (one, next) in stretches.iter().zip(stretches.iter().cycle().skip(1)) {
        ring.extend(&one.splay);
        bends.corner(one.ends[1], next.ends[0], |point| ring.push(point));
    }
    ring
}

/// The steps of a rounded bend are no corners.
fn is_corner(turn: f64) -> bool {
    turn.abs() > GENTLE + 1e-6
}

impl<'a> Ring<'a> {
    fn new(network: &'a Network, points: &[DVec2], mut sources: Vec<Source>) -> Self {
        let first = (0..points.len()).find(|&index| is_corner(turn_at(points, index))).unwrap_or(0);
        sources.rotate_left(first);
        Self {
            network,
            line: Curve::through(points[first..].iter().chain(&points[..=first]).copied()),
            sources,
        }
    }

    /// The facets within a span of distances, each with its own part of that.
    fn facets(&self, [start, end]: [f64; 2]) -> impl Iterator<Item = (usize, [f64; 2])> {
        let part = move |index: usize| {
            (index, [self.line.distances[index].max(start), self.line.distances[index + 1].min(end)])
        };
        (self.line.facet_at(start)..=self.line.facet_at(end))
            .map(part)
            .filter(|(_, [start, end])| end - start > FLUSH)
    }

    /// How far along it each corner is, and how far its rounding reaches each way. Only the land's outer corners are rounded.
    fn corners(&self, radius: f64) -> Vec<(f64, f64)> {
        let points = &self.line.points[..self.sources.len()];
        let wish = |index: usize| {
            let turn = turn_at(points, index);
            let reach = radius * (turn / 2.0).tan().clamp(0.0, LONGEST_NOSE);
            is_corner(turn).then(|| (self.line.distances[index], self.nearly_straight_for(index, reach)))
        };
        let wishes: Vec<(f64, f64)> = (0..points.len()).filter_map(wish).collect();
        let length = self.line.length();
        // Two corners share the kerb between them by what they wish for.
        let share = |index: usize| {
            let [(from, one), (to, other)] = [index, index + 1].map(|index| wishes[index % wishes.len()]);
            let room = if to > from { to - from } else { to + length - from };
            (room / (one + other).max(FLUSH)).min(1.0)
        };
        let granted = |(index, &(at, wish)): (usize, &(f64, f64))| {
            let reach = (wish * share(index).min(share(index + wishes.len() - 1))).min(length / 4.0);
            (at, if reach > SURVEY { reach } else { 0.0 })
        };
        wishes.iter().enumerate().map(granted).collect()
    }

    /// How far the kerb keeps its direction both ways from a point, up to `most`.
    fn nearly_straight_for(&self, point: usize, most: f64) -> f64 {
        let count = self.sources.len();
        let run = |facet: &dyn Fn(usize) -> usize| {
            let mut length = 0.0;
            for index in (0..count).map(facet) {
                if length >= most
                    || is_corner(self.line.direction_of(facet(0)).angle_to(self.line.direction_of(index)))
                {
                    break;
                }
                length += self.line.distances[index + 1] - self.line.distances[index];
            }
            length
        };
        most.min(run(&|step| (point + step) % count)).min(run(&|step| (point + count - 1 - step) % count))
    }

    fn corner(&self, at: f64, reach: f64) -> Corner {
        let length = self.line.length();
        let [start, end] = [at - reach, at + reach].map(|distance| distance.rem_euclid(length));
        let facets =
            [start + FLUSH, end - FLUSH].map(|distance| self.line.facet_at(distance.rem_euclid(length)));
        let [way_in, way_on] = facets.map(|facet| self.line.direction_of(facet));
        let ends @ [from, to] = [start, end].map(|distance| self.line.point_at(distance));
        let [lead, trail] = [(to - from).perp_dot(way_on), way_in.perp_dot(to - from)]
            .map(|across| across / way_in.perp_dot(way_on));
        let tangents_meet = [lead, trail].iter().all(|length| (reach / 4.0..reach * 2.0).contains(length));
        Corner {
            apex: if tangents_meet { from + way_in * lead } else { self.line.point_at(at) },
            pavements: facets.map(|facet| self.sources[facet].pavement),
            ends,
            is_smooth: tangents_meet,
        }
    }
}

/// A conic from one kerb to the next. It is a circular arc if they are straight.
struct Corner {
    ends: [DVec2; 2],
    /// It sets out and arrives in line with the kerbs.
    is_smooth: bool,
    /// Where its tangents meet.
    apex: DVec2,
    /// At its two ends.
    pavements: [f64; 2],
}

impl Corner {
    fn least_pavement(&self) -> f64 {
        self.pavements[0].min(self.pavements[1])
    }

    fn turn(&self) -> f64 {
        let [from, to] = self.ends;
        (self.apex - from).angle_to(to - self.apex).max(1e-3)
    }

    /// The point at which it has made a share of its turn, and the way into the land from there.
    fn at(&self, share: f64) -> (DVec2, DVec2) {
        let ([from, to], turn) = (self.ends, self.turn());
        // The parameter of a rational Bézier arc goes by the tangent of a quarter of the angle.
        let t = 0.5 + 0.5 * ((share - 0.5) * turn / 2.0).tan() / (turn / 4.0).tan();
        let weights = [(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t) * (turn / 2.0).cos(), t * t];
        let point = self.apex
            + ((from - self.apex) * weights[0] + (to - self.apex) * weights[2]) / weights.iter().sum::<f64>();
        (point, DVec2::from_angle(turn * share).rotate((self.apex - from).normalize_or_zero().perp()))
    }

    /// Both its ends included.
    fn curve(&self) -> Vec<DVec2> {
        let steps = (self.turn() / FACET).ceil() as usize;
        let inner = (1..steps).map(|step| self.at(step as f64 / steps as f64).0);
        [self.ends[0]].into_iter().chain(inner).chain([self.ends[1]]).collect()
    }

    /// From its end to its start. `None` where the curve is too tight to leave one.
    fn splay(&self) -> Option<Vec<DVec2>> {
        let back = |share: f64| {
            let (point, inward) = self.at(share);
            point + inward * (self.pavements[0] + share * (self.pavements[1] - self.pavements[0]))
        };
        let [from, to] = self.ends;
        let chord = (back(1.0) - back(0.0)).dot((to - from).normalize_or_zero());
        if chord < SPLAY || self.least_pavement() == 0.0 || !self.is_smooth {
            return None;
        }
        let radius = chord / (2.0 * (self.turn() / 2.0).sin());
        let steps = (self.turn() / (2.0 * (1.0 - SPLAY / radius).max(0.0).acos())).ceil().max(1.0) as usize;
        Some((0..=steps).rev().map(|step| back(step as f64 / steps as f64)).collect())
    }
}

//! Lines widened into rings for an overlay. A ring may cross itself; the strip is wherever it winds positively.

use super::network::{Arm, Network};
use crate::geometry::outline::Curve;
use glam::DVec2;
use std::f64::consts::{PI, TAU};

/// A gentler bend is mitred, and a sharper one is rounded in steps of at most this.
pub const GENTLE: f64 = 25_f64.to_radians();
/// The sharpest bend that is mitred where corners are to be square.
const SQUARE: f64 = 120_f64.to_radians();

/// What an edge of a strip is.
#[derive(Clone, Copy, PartialEq)]
pub enum StripEdge {
    /// It lies beside a facet of the line: on its left for side 0, and on its right for side 1.
    Beside { facet: usize, side: usize },
    /// Across the line's start for 0, and across its end for 1.
    End(usize),
}

/// A straight piece of a line, and how far to its right it is moved.
#[derive(Clone, Copy)]
pub struct Facet {
    pub ends: [DVec2; 2],
    pub offset: f64,
}

impl Facet {
    fn along(&self) -> DVec2 {
        self.ends[1] - self.ends[0]
    }

    pub fn sideways(&self) -> DVec2 {
        -self.along().normalize_or_zero().perp() * self.offset
    }
}

/// How strips go round the outside of a bend.
#[derive(Clone, Copy)]
pub struct Bends {
    sharpest_mitre: f64,
}

impl Bends {
    /// For kerbs whose corners have this radius.
    pub fn for_radius(radius: f64) -> Self {
        Self { sharpest_mitre: if radius > 0.0 { GENTLE } else { SQUARE } }
    }

    /// The ring round a line, counter-clockwise. Each point has the edge that starts from it.
    pub fn strip(self, line: &Curve, half: f64) -> Vec<(DVec2, StripEdge)> {
        let last = line.points.len() - 1;
        let mut ring = Vec::with_capacity(2 * last + 2);
        // The way out is on the right of the line, and the way back is on its own right too.
        for side in [1, 0] {
            let point = |step: usize| line.points[if side == 1 { step } else { last - step }];
            let edge = |step: usize| StripEdge::Beside {
                facet: if side == 1 { step } else { last - 1 - step },
                side,
            };
            let facet = |step: usize| Facet { ends: [point(step), point(step + 1)], offset: half };
            ring.push((point(0) + facet(0).sideways(), edge(0)));
            for step in 1..last {
                self.corner(facet(step - 1), facet(step), |point| ring.push((point, edge(step))));
            }
            ring.push((point(last) + facet(last - 1).sideways(), StripEdge::End(side)));
        }
        ring
    }

    /// Gives the points that lead from the offset of one facet to that of the next.
    pub fn corner(self, before: Facet, after: Facet, mut add: impl FnMut(DVec2)) {
        let centre = after.ends[0];
        let turn = before.along().angle_to(after.along());
        let offsets @ [from, to] = [before.sideways(), after.sideways()];
        let room = before.along().length().min(after.along().length()) / 2.0;
        if !(FOLDED_BACK..=0.0).contains(&turn) && before.offset.min(after.offset) > 0.0 {
            self.round(centre, offsets, turn.abs()).for_each(add);
        } else if before.offset == after.offset
            && before.offset > 0.0
            && before.offset * (-turn / 2.0).tan() < room
        {
            add(centre + mitre(offsets));
        } else {
            // The loop that this makes lies within the strip.
            [centre + from, centre, centre + to].into_iter().for_each(add);
        }
    }

    /// The points that lead counter-clockwise round a centre, from one offset to another.
    fn round(
        self,
        centre: DVec2,
        offsets @ [from, to]: [DVec2; 2],
        turn: f64,
    ) -> impl Iterator<Item = DVec2> {
        let is_mitred = turn <= self.sharpest_mitre && (from.length() - to.length()).abs() < 1e-9;
        let steps = if is_mitred { 0 } else { (turn / GENTLE).ceil().max(1.0) as usize };
        (0..=steps).map(move |step| match step {
            _ if is_mitred => centre + mitre(offsets),
            _ if step == steps => centre + to,
            _ => {
                let share = step as f64 / steps as f64;
                centre
                    + DVec2::from_angle(turn * share).rotate(from)
                        * (1.0 + share * (to.length() / from.length() - 1.0))
            }
        })
    }

    /// Fills the gap that the strips leave outside a node, if all its arms lie to one side.
    pub fn joint(self, network: &Network, arms: &[Arm]) -> Option<Vec<DVec2>> {
        let leaving = |arm: &Arm| {
            (network.links[arm.link].leading_from(arm.end, 0.0).1, network.street_of(arm.link).width / 2.0)
        };
        let mut ways: Vec<(DVec2, f64)> = arms.iter().map(leaving).collect();
        ways.sort_by(|a, b| a.0.to_angle().total_cmp(&b.0.to_angle()));
        let gap = |[one, next]: &[(DVec2, f64); 2]| one.0.angle_to(next.0).rem_euclid(TAU);
        let pair @ [one, next] = crate::geometry::planar::around(&ways).find(|pair| gap(pair) > PI + 1e-9)?;
        let centre = network.links[arms[0].link].tip(arms[0].end);
        let offsets @ [from, to] = [one.0.perp() * one.1, -next.0.perp() * next.1];
        let outside = self.round(centre, offsets, gap(&pair) - PI);
        Some([centre, centre + from].into_iter().chain(outside).chain([centre + to]).collect())
    }
}

/// A line that turns so far to the right has turned right round, and either side may be its outside.
const FOLDED_BACK: f64 = -PI + 1e-9;

/// Where two lines meet that are offset from one point by these equal lengths.
fn mitre([from, to]: [DVec2; 2]) -> DVec2 {
    (from + to) * (from.length_squared() / (from.length_squared() + from.dot(to)))
}

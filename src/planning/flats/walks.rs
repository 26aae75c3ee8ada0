//! The shortest walks within a corridor. They bend only at its re-entrant corners.

use crate::geometry::Region;
use crate::planning::shapes::{self, Side, direction};
use glam::DVec2;

/// In metres. A walk passes a corner so closely.
const CLEARANCE: f64 = 0.2;

pub struct Walks {
    walls: Vec<Side>,
    corners: Vec<DVec2>,
    /// From each corner to each.
    between: Vec<Vec<f64>>,
}

/// A point of the corridor.
#[derive(Clone)]
pub struct Spot {
    pub point: DVec2,
    /// To each corner that can be seen from it, with that one's number.
    sights: Vec<(usize, f64)>,
    /// To each corner.
    walks: Vec<f64>,
}

impl Walks {
    pub fn within(corridor: &Region) -> Self {
        let inner = shapes::corners(corridor).filter(|&sides| shapes::turn(sides) < -0.5);
        let passed = |[before, after]: [Side; 2]| {
            after[0] + (direction(before) + direction(after)).perp().normalize_or_zero() * CLEARANCE
        };
        let mut walks = Self {
            walls: shapes::sides_of(corridor),
            corners: inner.map(passed).collect(),
            between: Vec::new(),
        };
        let from = |&one: &DVec2| walks.corners.iter().map(|&other| walks.straight(one, other)).collect();
        let mut between: Vec<Vec<f64>> = walks.corners.iter().map(from).collect();
        // Floyd and Warshall's method.
        for by in 0..between.len() {
            let onward = between[by].clone();
            for row in &mut between {
                let first = row[by];
                row.iter_mut().zip(&onward).for_each(|(walk, rest)| *walk = walk.min(first + rest));
            }
        }
        walks.between = between;
        walks
    }

    /// It is infinite if a wall is in the way.
    fn straight(&self, from: DVec2, to: DVec2) -> f64 {
        let parts = |[a, b]: Side, [c, d]: Side| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
        let is_blocked = self.walls.iter().any(|&wall| parts(wall, [from, to]) && parts([from, to], wall));
        if is_blocked { f64::INFINITY } else { from.distance(to) }
    }

    pub fn spot(&self, point: DVec2) -> Spot {
        let straight = self.corners.iter().map(|&corner| self.straight(point, corner));
        let sights: Vec<(usize, f64)> = straight.enumerate().filter(|(_, walk)| walk.is_finite()).collect();
        let walk = |to: usize| {
            sights.iter().map(|&(by, first)| first + self.between[by][to]).fold(f64::INFINITY, f64::min)
        };
        Spot { point, walks: (0..self.corners.len()).map(walk).collect(), sights }
    }

    pub fn walk(&self, from: &Spot, to: &Spot) -> f64 {
        let bent = to.sights.iter().map(|&(by, last)| from.walks[by] + last);
        bent.fold(self.straight(from.point, to.point), f64::min)
    }
}

//! Axes that belong to a plan, wherever it lies and whichever way round.

use super::shapes::{Side, length, turn};
use crate::geometry::{Region, Result, planar};
use glam::{DAffine2, DVec2};

/// In metres. Sides that differ by less are as long as each other.
const ALIKE: f64 = 0.05;
/// In degrees: the same for turns.
const ALIKE_TURNS: f64 = 1.0;
/// So many sides after the longest may settle a tie.
const COMPARED: usize = 16;
/// Coordinates are rounded to so many parts of a metre, which hides the noise of a turn.
const GRID: f64 = 1e8;

/// It leads from its own axes to those in which the plan is drawn. It is rigid, and may mirror.
#[derive(Clone, Copy)]
pub struct Pose(pub DAffine2);

impl Pose {
    pub const IDENTITY: Self = Self(DAffine2::IDENTITY);

    /// With x along a side, and y toward its left or its right.
    pub fn along([from, to]: Side, toward_left: bool) -> Self {
        let along = (to - from).normalize();
        Self(DAffine2::from_cols(along, if toward_left { along.perp() } else { -along.perp() }, from))
    }

    pub fn of(plan: &Region) -> Self {
        Self::of_stack(plan, &[])
    }

    /// With x along the longest side and y inward. It starts at the end from which the longer sides, and then the sharper turns, lead on.
    /// If the outline is symmetrical, its holes and the plans `above` decide. If those are too, it takes the most southerly side.
    pub fn of_stack(plan: &Region, above: &[Region]) -> Self {
        let straight = plan.straightened();
        let area = |ring: &&Vec<DVec2>| planar::ring_area(ring);
        let outer = straight.rings.iter().max_by(|a, b| area(a).total_cmp(&area(b)));
        let sides: Vec<Side> = outer.into_iter().flat_map(|ring| planar::around(ring)).collect();
        let steps: Vec<i64> = sides.iter().map(|&side| in_steps(length(side), ALIKE)).collect();
        let mut corners: Vec<DVec2> = straight.points().collect();
        above.iter().for_each(|plan| corners.extend(plan.straightened().points()));
        let count = sides.len();
        let pose = |(first, is_forward): (usize, bool)| {
            let [from, to] = sides[first];
            Self::along(if is_forward { [from, to] } else { [to, from] }, is_forward)
        };
        let rank = |&start @ (first, is_forward): &(usize, bool)| {
            let onward = |by: usize| (first + if is_forward { by } else { count - by }) % count;
            let turn_after = |by: usize| {
                let pair = if is_forward { [by, by + 1] } else { [by + 1, by] };
                in_steps(turn(pair.map(|by| sides[onward(by)])), ALIKE_TURNS)
            };
            let compared = 0..count.min(COMPARED);
            let lengths: Vec<i64> = compared.clone().map(|by| steps[onward(by)]).collect();
            let turns: Vec<i64> = compared.map(turn_after).collect();
            let own = pose(start);
            let mean = corners.iter().map(|&corner| own.seen(corner)).sum::<DVec2>() / corners.len() as f64;
            let middle = sides[first][0].midpoint(sides[first][1]);
            let places = [mean.y, mean.x, middle.y, middle.x].map(|along| in_steps(along, ALIKE));
            (lengths, turns, places, is_forward)
        };
        let longest = steps.iter().copied().max();
        let firsts = (0..count).filter(|&side| Some(steps[side]) == longest);
        firsts.flat_map(|side| [(side, true), (side, false)]).max_by_key(rank).map_or(Self::IDENTITY, pose)
    }

    pub fn is_mirrored(self) -> bool {
        self.0.matrix2.determinant() < 0.0
    }

    /// A point of the plan in these axes.
    pub fn seen(self, point: DVec2) -> DVec2 {
        (self.0.matrix2.transpose() * (point - self.0.translation) * GRID).round() / GRID
    }

    /// The reverse of [`Self::seen`].
    pub fn placed(self, point: DVec2) -> DVec2 {
        self.0.transform_point2(point)
    }

    /// Each ring starts at its least point, so that equal regions are the same however they were drawn.
    pub fn seen_region(self, region: &Region) -> Result<Region> {
        let mut seen = region.mapped(|point| self.seen(point))?;
        for ring in &mut seen.rings {
            let key = |&index: &usize| ring[index].to_array().map(|along| in_steps(along, ALIKE));
            let least = (0..ring.len()).min_by_key(key).unwrap_or_default();
            ring.rotate_left(least);
        }
        Ok(seen)
    }

    pub fn placed_region(self, region: &Region) -> Result<Region> {
        region.mapped(|point| self.placed(point))
    }

    /// What was on each side's left stays there.
    pub fn seen_sides(self, sides: &[Side]) -> Vec<Side> {
        sides.iter().map(|side| self.kept_left(side.map(|end| self.seen(end)))).collect()
    }

    pub fn placed_sides(self, sides: &[Side]) -> Vec<Side> {
        sides.iter().map(|side| self.kept_left(side.map(|end| self.placed(end)))).collect()
    }

    fn kept_left(self, [from, to]: Side) -> Side {
        if self.is_mirrored() { [to, from] } else { [from, to] }
    }
}

/// A figure as a whole number of steps, for comparing. The steps are offset, so that no round figure lies on an edge.
pub fn in_steps(figure: f64, step: f64) -> i64 {
    (figure / step + 0.414).floor() as i64
}

/// A cost as it is compared, so that noise settles no tie.
pub fn ranked(cost: f64) -> i64 {
    in_steps(cost, 1e-4)
}

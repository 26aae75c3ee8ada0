//! The treads and landings along a centre line.

use super::design::{Design, GAP};
use super::flights::{self, Cell, Leg, Piece};
use crate::base::cancel::Cancel;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::{FLUSH, Path, Plane, Region, Result, skeleton};
use glam::DVec2;

/// In degrees. Where the line turns by more there is a landing, and otherwise the flight curves.
const CORNER: f64 = 20.0;
/// The sharpest turn that one landing can make.
const SHARPEST: f64 = 135.0;
/// Headroom, and the depth of the floor above, in metres.
const CLEARANCE: f64 = 2.0 + 0.4;

/// A line across the stair, from its left to its right.
pub(super) type Section = [DVec2; 2];

pub struct Course {
    /// There is one more than there are cells.
    pub(super) sections: Vec<Section>,
    pub(super) cells: Vec<Cell>,
    pub(super) height: f64,
}

/// The line with its two edges.
struct Strip {
    /// Each after its distance along the line.
    sections: Vec<(f64, Section)>,
    /// The stretches of the line between landings.
    legs: Vec<Leg>,
}

impl Strip {
    /// `None` if the line turns too tightly for the width.
    fn along(line: &[DVec2], width: f64) -> Option<Self> {
        let ways: Vec<(DVec2, f64)> =
            line.array_windows().map(|[from, to]| (to - from).normalize_and_length()).collect();
        let across = |middle: DVec2, left: DVec2| [middle + left * width / 2.0, middle - left * width / 2.0];
        let mut sections = vec![(0.0, across(line[0], ways.first()?.0.perp()))];
        let mut stops = vec![0.0];
        let mut distance = 0.0;
        for (&[(before, length), (after, _)], &corner) in ways.array_windows().zip(&line[1..]) {
            distance += length;
            let turn = before.angle_to(after).abs();
            let mitre = (distance, across(corner, (before + after).perp() / (1.0 + before.dot(after))));
            let lead = width / 2.0 * (turn / 2.0).tan();
            if turn > SHARPEST.to_radians() {
                return None;
            } else if turn > CORNER.to_radians() {
                let entry = (distance - lead, across(corner - before * lead, before.perp()));
                sections.extend([
                    entry,
                    mitre,
                    (distance + lead, across(corner + after * lead, after.perp())),
                ]);
                stops.extend([distance - lead, distance + lead]);
            } else {
                sections.push(mitre);
            }
        }
        let (last, length) = *ways.last()?;
        sections.push((distance + length, across(*line.last()?, last.perp())));
        stops.push(distance + length);
        let is_forward = |[(from, start), (to, end)]: &[(f64, Section); 2]| {
            let way = (start[1] - start[0]).perp();
            to - from > -FLUSH && (0..2).all(|side| (end[side] - start[side]).dot(way) > -FLUSH)
        };
        let legs = stops.as_chunks().0.to_vec();
        sections.array_windows().all(is_forward).then_some(Self { sections, legs })
    }

    fn section_at(&self, distance: f64) -> Section {
        let next = self.sections.partition_point(|own| own.0 < distance).clamp(1, self.sections.len() - 1);
        let [(from, start), (to, end)] = [self.sections[next - 1], self.sections[next]];
        [0, 1].map(|side| start[side].lerp(end[side], (distance - from) / (to - from).max(FLUSH)))
    }
}

impl Course {
    /// It starts and ends where the line does. `None` if the line is too short, or turns too tightly.
    pub fn along(line: &[DVec2], design: &Design) -> Option<Self> {
        let strip = Strip::along(line, design.width)?;
        let pieces = flights::pieces(&strip.legs, strip.sections.last()?.0, design)?;

        let mut course =
            Self { sections: vec![strip.sections[0].1], cells: Vec::new(), height: design.height };
        for Piece { along: [from, to], cell } in
            pieces.into_iter().filter(|own| own.along[1] - own.along[0] > FLUSH)
        {
            let bends =
                strip.sections.iter().map(|own| own.0).filter(|at| (from + FLUSH..to - FLUSH).contains(at));
            let mut stops: Vec<f64> = [from].into_iter().chain(bends).chain([to]).collect();
            stops.dedup_by(|later, earlier| *later - *earlier < FLUSH);
            for &ends in stops.array_windows::<2>() {
                let between =
                    |[start, end]: [f64; 2]| ends.map(|at| start + (end - start) * (at - from) / (to - from));
                let underside = between(cell.underside).map(|level| level.max(0.0));
                course.cells.push(Cell { top: between(cell.top), underside, pitch: between(cell.pitch) });
                course.sections.push(strip.section_at(ends[1]));
            }
        }
        (!course.cells.is_empty()).then_some(course)
    }

    /// The steepest rise of its top for each metre along its middle. Steps have none.
    pub fn gradient(&self) -> f64 {
        let of = |(cell, [start, end]): (&Cell, &[Section; 2])| {
            (cell.top[1] - cell.top[0]) / start[0].midpoint(start[1]).distance(end[0].midpoint(end[1]))
        };
        self.cells.iter().zip(self.sections.array_windows()).map(of).fold(0.0, f64::max)
    }

    /// Over the nosings.
    pub fn centre_line(&self) -> Result<Path> {
        let levels = [0.0].into_iter().chain(self.cells.iter().map(|cell| cell.pitch[1]));
        let point =
            |([left, right], level): (&Section, f64)| Plane::Plan.lift(left.midpoint(*right)).with_y(level);
        Path::new(self.sections.iter().zip(levels).map(point).collect(), false)
    }

    /// The number of the first cell that has no headroom under the floor above. The next stair stands on that floor, so
    /// it is never the first.
    pub(super) fn first_in_well(&self) -> usize {
        self.cells
            .partition_point(|cell| cell.pitch[1] + CLEARANCE <= self.height)
            .max(1)
            .min(self.cells.len() - 1)
    }

    /// Whether there is room for a floor under its head. A few steps lead only to a terrace or a door.
    pub fn needs_well(&self) -> bool {
        self.height >= CLEARANCE - 0.5
    }

    /// The hole that it needs in the floor above.
    pub fn well(&self, cancel: &Cancel) -> Result<Option<Region>> {
        let mut overlay = Overlay::default();
        for &[[left, right], [next_left, next_right]] in self.sections[self.first_in_well()..].array_windows()
        {
            overlay.add_ring(0, &[right, next_right, next_left, left]);
        }
        overlay.node()?;
        let Some(flights) = Region::from_outline(Plane::Plan, overlay.outline(|cover| cover.winding(0) != 0))
        else {
            return Ok(None);
        };
        // No sliver of floor is left between two flights.
        let Some(grown) = skeleton::offset(&flights, 0.6 * GAP, cancel)? else { return Ok(None) };
        skeleton::offset(&grown, -0.6 * GAP, cancel)
    }
}

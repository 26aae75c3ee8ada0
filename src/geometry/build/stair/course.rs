//! The treads and landings along a centre line.

use crate::base::cancel::Cancel;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::{FLUSH, Path, Plane, Region, Result, skeleton};
use glam::DVec2;

/// In degrees. Where the line turns by more there is a landing, and otherwise the flight curves.
const CORNER: f64 = 20.0;
/// The sharpest turn that one landing can make.
const SHARPEST: f64 = 135.0;
const MOST_RISERS: usize = 18;
/// In metres, as is everything here. A ramp has a landing after so much rise.
const MOST_RAMP_RISE: f64 = 0.75;
/// Along a path, the going may be from this share of the one that is asked for to this.
const GOINGS: [f64; 2] = [0.75, 1.25];
/// Under the inner corners of the steps, measured vertically.
const WAIST: f64 = 0.12;
/// Headroom, and the depth of the floor above.
const CLEARANCE: f64 = 2.0 + 0.4;
/// Between the flights of a dog-leg.
pub(super) const GAP: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Design {
    pub height: f64,
    pub width: f64,
    /// The highest that a step may be.
    pub riser: f64,
    pub going: f64,
    pub is_ramp: bool,
}

impl Design {
    pub(super) fn risers(&self) -> usize {
        (self.height / self.riser - 1e-9).ceil().max(1.0) as usize
    }

    pub(super) fn fewest_flights(&self) -> usize {
        if self.is_ramp {
            (self.height / MOST_RAMP_RISE - 1e-9).ceil() as usize
        } else {
            self.risers().div_ceil(MOST_RISERS)
        }
    }
}

/// A line across the stair, from its left to its right.
pub(super) type Section = [DVec2; 2];

/// What lies between one section and the next. The heights are at its start and its end.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub top: [f64; 2],
    pub underside: [f64; 2],
    /// Of the line over the nosings.
    pub pitch: [f64; 2],
}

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
    legs: Vec<[f64; 2]>,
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
        let legs = flights(&strip.legs, design)?;
        let end = strip.sections.last()?.0;
        let pieces = if design.is_ramp { ramp(&legs, end, design) } else { steps(&legs, end, design)? };

        let mut course =
            Self { sections: vec![strip.sections[0].1], cells: Vec::new(), height: design.height };
        for ([from, to], cell) in pieces.into_iter().filter(|([from, to], _)| to - from > FLUSH) {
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
        Some(course)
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

/// The legs that have room for a step, with landings in the longest if there would be too few.
fn flights(legs: &[[f64; 2]], design: &Design) -> Option<Vec<[f64; 2]>> {
    let mut legs: Vec<([f64; 2], usize)> =
        legs.iter().filter(|[from, to]| to - from > design.going / 2.0).map(|&leg| (leg, 1)).collect();
    let each =
        |&([from, to], count): &([f64; 2], usize)| (to - from + design.width) / count as f64 - design.width;
    for _ in legs.len()..design.fewest_flights() {
        legs.iter_mut().max_by(|a, b| each(a).total_cmp(&each(b)))?.1 += 1;
    }
    let mut flights = Vec::new();
    for leg @ &([from, to], count) in &legs {
        if each(leg) < design.going / 2.0 {
            return None;
        }
        // Each flight is a whole number of treads long.
        let climbed = |flights: usize| (each(leg) * flights as f64 / design.going).round() * design.going;
        for flight in 0..count {
            let start = from + flight as f64 * design.width;
            flights.push([
                start + climbed(flight),
                if flight + 1 < count { start + climbed(flight + 1) } else { to },
            ]);
        }
    }
    Some(flights)
}

/// Each after its stretch of the line.
type Pieces = Vec<([f64; 2], Cell)>;

fn level(top: f64, depth: f64) -> Cell {
    Cell { top: [top; 2], underside: [top - depth; 2], pitch: [top; 2] }
}

/// All have one rise and one going. What a leg has to spare goes to a landing. The last tread is level with the floor above.
fn steps(legs: &[[f64; 2]], end: f64, design: &Design) -> Option<Pieces> {
    let rise = design.height / design.risers() as f64;
    let mut treads = vec![0usize; legs.len()];
    let mut going = GOINGS[1] * design.going;
    // Each landing is one of the steps.
    for _ in 0..design.risers().checked_sub(legs.len().checked_sub(1)?)? {
        let next_going = |index: &usize| (legs[*index][1] - legs[*index][0]) / (treads[*index] + 1) as f64;
        let roomiest = (0..legs.len()).rev().max_by(|a, b| next_going(a).total_cmp(&next_going(b)))?;
        going = going.min(next_going(&roomiest));
        treads[roomiest] += 1;
    }
    if going < GOINGS[0] * design.going || treads.last() == Some(&0) {
        return None;
    }
    let mut pieces = Pieces::new();
    let mut step = 0.0;
    for (index, (&[from, to], count)) in legs.iter().zip(treads).enumerate() {
        let is_last = index + 1 == legs.len();
        let start = if is_last && index > 0 { to - going * count as f64 } else { from };
        if let Some(&([_, landing], _)) = pieces.last() {
            step += 1.0;
            pieces.push(([landing, start], level(step * rise, rise + WAIST)));
        } else if count == 0 {
            pieces.push(([start; 2], level(0.0, 0.0)));
        }
        for tread in 0..count {
            step += 1.0;
            let [below, top] = [step - 1.0, step].map(|step| step * rise);
            let pitch = [top, (top + rise).min(design.height)];
            let cell = Cell { top: [top; 2], underside: [below - WAIST, top - WAIST], pitch };
            pieces.push(([tread, tread + 1].map(|count| start + going * count as f64), cell));
        }
    }
    pieces.push(([pieces.last()?.0[1], end], level(design.height, WAIST)));
    Some(pieces)
}

fn ramp(legs: &[[f64; 2]], end: f64, design: &Design) -> Pieces {
    let gradient = design.height / legs.iter().map(|[from, to]| to - from).sum::<f64>();
    let mut pieces = Pieces::new();
    let mut foot = 0.0;
    for &[from, to] in legs {
        pieces.extend(pieces.last().map(|&([_, landing], _)| ([landing, from], level(foot, WAIST))));
        // The underside leaves the floor where the ramp is as deep as its waist.
        let lift_off = (from + (WAIST - foot) / gradient).clamp(from, to);
        for ends in [[from, lift_off], [lift_off, to]] {
            let top = ends.map(|at| foot + (at - from) * gradient);
            pieces.push((ends, Cell { top, underside: top.map(|level| level - WAIST), pitch: top }));
        }
        foot += (to - from) * gradient;
    }
    pieces.extend(legs.last().map(|&[_, to]| ([to, end], level(design.height, WAIST))));
    pieces
}

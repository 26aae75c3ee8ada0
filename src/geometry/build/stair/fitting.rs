//! Finding a place for a stair in a room, with room to step on and off.

use super::course::{Design, GAP};
use crate::geometry::triangle::to_segment_squared;
use crate::geometry::{FLUSH, Region, planar};
use glam::{DAffine2, DVec2, dvec2};

/// A ramp's run for each metre of rise.
const RAMP_RUN: f64 = 12.0;
const MOST_RAMP_LEGS: usize = 12;
/// In metres: the step by which a stair is slid along a wall, and the most room that it needs at each end.
const SLIDE: f64 = 0.05;
const LONGEST_APPROACH: f64 = 1.2;
/// A stair is tried against so many of a room's longest sides, and in so many places along each.
const MOST_SIDES: usize = 12;
const MOST_PLACES: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// The first of the three stairs that fits.
    Auto,
    Straight,
    Quarter,
    DogLeg,
    Ramp,
}

pub struct Room<'a> {
    pub plan: &'a Region,
    /// The stretches of its outline that have no wall, so that one may step on and off beyond them.
    pub open_sides: &'a [[DVec2; 2]],
}

/// The centre line of a stair that fits, from its foot to its head.
pub fn fit(room: &Room, form: Form, design: &Design) -> Option<Vec<DVec2>> {
    let forms = if form == Form::Auto { &[Form::Straight, Form::Quarter, Form::DogLeg][..] } else { &[form] };
    forms.iter().flat_map(|&form| lines(form, design)).find_map(|line| room.place(&line, design))
}

/// Those that a form may have, the best first.
fn lines(form: Form, design: &Design) -> Vec<Vec<DVec2>> {
    let &Design { width, going, .. } = design;
    let risers = design.risers();
    // Of a leg with so many treads in so many flights.
    let run = |treads: usize, flights: usize| treads as f64 * going + (flights - 1) as f64 * width;
    let flights = design.fewest_flights();
    let per_leg = flights.div_ceil(2);
    let treads = (risers + 1).saturating_sub(2 * per_leg);
    let legs = |first: usize| [first, treads - first].map(|count| run(count, per_leg) + width / 2.0);
    let mut firsts: Vec<usize> = (1..treads).filter(|&first| per_leg == 1 || first == treads / 2).collect();
    firsts.sort_by_key(|&first| (2 * first + 1).abs_diff(treads));
    match form {
        Form::Auto | Form::Straight => vec![vec![DVec2::ZERO, DVec2::X * run(risers + 1 - flights, flights)]],
        Form::Quarter => {
            let line = |[first, second]: [f64; 2]| vec![dvec2(-first, 0.0), DVec2::ZERO, dvec2(0.0, second)];
            firsts.into_iter().filter(|&first| first > 1 && treads - first > 1).map(legs).map(line).collect()
        }
        Form::DogLeg => {
            let pitch = width + GAP;
            let line = |[up, back]: [f64; 2]| {
                vec![dvec2(-up, 0.0), DVec2::ZERO, dvec2(0.0, pitch), dvec2(-back, pitch)]
            };
            firsts.into_iter().take(2).map(legs).map(line).collect()
        }
        Form::Ramp => (1..=MOST_RAMP_LEGS).map(|legs| switchback(legs, design)).collect(),
    }
}

fn switchback(legs: usize, design: &Design) -> Vec<DVec2> {
    let landings = design.fewest_flights().saturating_sub(legs) as f64 * design.width;
    let run = (design.height * RAMP_RUN + landings) / legs as f64;
    let mut line = Vec::new();
    for leg in 0..legs {
        let overrun = |has_landing: bool| if has_landing { design.width / 2.0 } else { 0.0 };
        let ends = [-run / 2.0 - overrun(leg > 0), run / 2.0 + overrun(leg + 1 < legs)];
        let way = if leg % 2 == 0 { 1.0 } else { -1.0 };
        line.extend(ends.map(|along| dvec2(way * along, leg as f64 * (design.width + GAP))));
    }
    line
}

/// The least and the greatest corner of a rectangle, in the axes of the line.
type Zone = [DVec2; 2];

/// What a line needs: its legs, and the floor at its foot and its head.
fn zones(line: &[DVec2], design: &Design) -> (Vec<Zone>, [Zone; 2]) {
    let half = design.width / 2.0;
    let strip = |from: DVec2, to: DVec2| {
        let side = (to - from).normalize().perp() * half;
        planar::extent([from + side, to - side])
    };
    let last = line.len() - 1;
    let ways = line.array_windows().map(|[from, to]| (to - from).normalize());
    let ways: Vec<DVec2> = ways.collect();
    let leg = |index: usize| {
        strip(line[index], line[index + 1] + ways[index] * if index + 1 < last { half } else { 0.0 })
    };
    let approach = design.width.min(LONGEST_APPROACH);
    // The last tread is level with the floor already.
    let beyond = if design.is_ramp { approach } else { (approach - design.going).max(SLIDE) };
    let ends = [
        strip(line[0], line[0] - ways[0] * approach),
        strip(line[last], line[last] + ways[last - 1] * beyond),
    ];
    ((0..last).map(leg).collect(), ends)
}

impl Room<'_> {
    /// Against a side and as near to a corner as it can be, with its ends toward the open sides if there are any.
    fn place(&self, line: &[DVec2], design: &Design) -> Option<Vec<DVec2>> {
        let (legs, ends) = zones(line, design);
        let area: f64 = legs.iter().map(|[min, max]| (max - min).element_product()).sum();
        if area > self.plan.area() + legs.len() as f64 * design.width * design.width {
            return None;
        }
        let mut sides: Vec<[DVec2; 2]> = self.plan.sides().collect();
        sides.sort_by_key(|[from, to]| std::cmp::Reverse((from.distance(*to) / SLIDE + 0.3) as u64));
        let fits = |place: &DAffine2| {
            legs.iter().all(|leg| self.holds(leg, place, false))
                && ends.iter().all(|end| self.holds(end, place, true))
        };
        let mut best: Option<((u64, usize), DAffine2)> = None;
        for &[from, to] in sides.iter().take(MOST_SIDES) {
            let (along, length) = (to - from).normalize_and_length();
            let step = SLIDE.max(length / 2.0 / MOST_PLACES);
            for (corner, way) in [(from, along), (to, -along)] {
                for turn in symmetries() {
                    let least = |zones: &[Zone]| {
                        planar::extent(zones.as_flattened().iter().map(|&point| turn.transform_point2(point)))
                            [0]
                    };
                    let whole = least(&[&legs[..], &ends].concat());
                    for origin in [whole, least(&legs)] {
                        let slid = |steps: usize| {
                            let at_side =
                                DAffine2::from_cols(way, along.perp(), corner + way * step * steps as f64);
                            (steps, at_side * DAffine2::from_translation(-origin) * turn)
                        };
                        let found =
                            (0..=(length / 2.0 / step) as usize).map(slid).find(|(_, place)| fits(place));
                        let ranked =
                            found.map(|(steps, place)| ((self.way_out(&ends, &place), steps), place));
                        best = best.into_iter().chain(ranked).min_by_key(|(rank, _)| *rank);
                        if best.is_some_and(|(rank, _)| rank == (0, 0)) {
                            return best.map(|(_, place)| {
                                line.iter().map(|&point| place.transform_point2(point)).collect()
                            });
                        }
                    }
                }
            }
        }
        best.map(|(_, place)| line.iter().map(|&point| place.transform_point2(point)).collect())
    }

    /// In whole metres, how far a stair's ends are from the nearest open side.
    fn way_out(&self, ends: &[Zone; 2], place: &DAffine2) -> u64 {
        let gap = |[min, max]: &Zone| {
            let middle = place.transform_point2(min.midpoint(*max)).extend(0.0);
            let gaps = self
                .open_sides
                .iter()
                .map(|side| to_segment_squared(middle, side.map(|end| end.extend(0.0))));
            gaps.reduce(f64::min).unwrap_or_default().sqrt()
        };
        ends.iter().map(gap).sum::<f64>() as u64 / 2
    }

    /// Whether no side runs through a zone, and it is on their inside. One at an end may reach over an open side.
    fn holds(&self, &[min, max]: &Zone, place: &DAffine2, is_end: bool) -> bool {
        let back = place.inverse();
        let [min, max] = [min + 10.0 * FLUSH, max - 10.0 * FLUSH];
        // The shares of a side between which it is within the zone.
        let within = |side: &[DVec2; 2]| {
            let [from, to] = side.map(|end| back.transform_point2(end));
            let [first, second] = [min, max].map(|corner| (corner - from) / (to - from));
            let shares = [first.min(second).max_element().max(0.0), first.max(second).min_element().min(1.0)];
            (shares[1] - shares[0]).max(0.0) * from.distance(to)
        };
        let open: f64 = if is_end { self.open_sides.iter().map(within).sum() } else { 0.0 };
        let crossed: f64 = self.plan.sides().map(|side| within(&side)).sum();
        let is_inside = |point: DVec2| planar::winding(self.plan.sides(), place.transform_point2(point)) != 0;
        let is_beyond_open = || {
            let middle = place.transform_point2(min.midpoint(max));
            let faces = |&[from, to]: &[DVec2; 2]| {
                let along = (to - from).normalize();
                let offset = dvec2(along.dot(middle - from), along.perp_dot(middle - from));
                (0.0..from.distance(to)).contains(&offset.x) && offset.y.abs() < LONGEST_APPROACH
            };
            is_end && self.open_sides.iter().any(faces)
        };
        crossed - open < FLUSH && (is_inside(min.midpoint(max)) || is_beyond_open())
    }
}

/// The eight ways of laying a rectangle in a corner.
fn symmetries() -> impl Iterator<Item = DAffine2> {
    let flips = [dvec2(1.0, 1.0), dvec2(-1.0, 1.0), dvec2(1.0, -1.0), dvec2(-1.0, -1.0)];
    let axes = [[DVec2::X, DVec2::Y], [DVec2::Y, DVec2::X]];
    axes.into_iter()
        .flat_map(move |[x, y]| flips.map(|flip| DAffine2::from_cols(x * flip, y * flip, DVec2::ZERO)))
}

//! Finding a place for a stair in a room, with room to step on and off.

use super::design::{Design, GAP, MOST_RISERS, RAMP_RUN};
use crate::geometry::outline::contact::seen_along;
use crate::geometry::{FLUSH, Region, planar, triangle};
use glam::{DAffine2, DVec2, dvec2};
use std::cmp::Reverse;

const MOST_RAMP_LEGS: usize = 12;
/// In metres: the step by which a stair is slid along a wall, and the most room that it needs at each end.
const SLIDE: f64 = 0.05;
const LONGEST_APPROACH: f64 = 1.2;
/// What is kept clear in front of a door.
const BEFORE_A_DOOR: f64 = 0.8;
/// Where there is room, also the swing of its leaf.
#[cfg(feature = "editor")]
const BEYOND_A_SWING: f64 = 1.3;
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

/// The forms that are tried when none is asked for, in order.
const STAIRS: [Form; 3] = [Form::Straight, Form::Quarter, Form::DogLeg];

pub struct Room<'a> {
    pub plan: &'a Region,
    /// The stretches of its outline that have no wall, so that one may step on and off beyond them.
    pub open_sides: &'a [[DVec2; 2]],
    /// Of this floor and the next. They have the room on their left.
    pub doorways: &'a [[DVec2; 2]],
}

pub struct Fit {
    /// The centre line, from the foot to the head.
    pub line: Vec<DVec2>,
    /// There was no place for it that is clear of the doorways.
    pub is_in_the_way: bool,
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
    firsts.retain(|&first| per_leg > 1 || (first < MOST_RISERS && treads - first <= MOST_RISERS));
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

/// The floor that a line takes up.
struct Zones {
    legs: Vec<Zone>,
    /// At its foot and its head.
    ends: [Zone; 2],
}

impl Zones {
    fn of(line: &[DVec2], design: &Design) -> Self {
        let half = design.width / 2.0;
        let strip = |from: DVec2, to: DVec2| {
            let side = (to - from).normalize().perp() * half;
            planar::extent([from + side, to - side])
        };
        let last = line.len() - 1;
        let way = |leg: usize| (line[leg + 1] - line[leg]).normalize();
        let leg =
            |leg: usize| strip(line[leg], line[leg + 1] + way(leg) * if leg + 1 < last { half } else { 0.0 });
        let approach = design.width.min(LONGEST_APPROACH);
        // The last tread is level with the floor already.
        let beyond = if design.is_ramp { approach } else { (approach - design.going).max(SLIDE) };
        let ends = [
            strip(line[0], line[0] - way(0) * approach),
            strip(line[last], line[last] + way(last - 1) * beyond),
        ];
        Self { legs: (0..last).map(leg).collect(), ends }
    }

    /// Each way of turning them and moving them into the corner between +u and +v: with their ends, or with just their legs.
    fn in_a_corner(&self) -> Vec<DAffine2> {
        let cornered = |turn: DAffine2, zones: &[Zone]| {
            let [least, _] =
                planar::extent(zones.as_flattened().iter().map(|&point| turn.transform_point2(point)));
            DAffine2::from_translation(-least) * turn
        };
        let all = [&self.legs[..], &self.ends].concat();
        symmetries().flat_map(|turn| [cornered(turn, &all), cornered(turn, &self.legs)]).collect()
    }
}

/// The least is the best.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The mean distance of the foot and the head from a way out of the room, rounded down to metres.
    to_exit: u64,
    /// How many steps it has been slid from a corner.
    slide: usize,
}

impl Room<'_> {
    /// `auto` takes the first form that keeps clear of the doorways, or else the first that fits at all.
    pub fn fit(&self, form: Form, design: &Design) -> Option<Fit> {
        let forms = if form == Form::Auto { &STAIRS[..] } else { &[form] };
        let lines: Vec<Vec<DVec2>> = forms.iter().flat_map(|&form| lines(form, design)).collect();
        let kept_clear = self.before_doors(BEFORE_A_DOOR);
        let first =
            |kept_clear: &[[DVec2; 2]]| lines.iter().find_map(|line| self.place(line, design, kept_clear));
        if let Some(line) = first(&kept_clear) {
            return Some(Fit { line, is_in_the_way: false });
        }
        if kept_clear.is_empty() { None } else { first(&[]).map(|line| Fit { line, is_in_the_way: true }) }
    }

    /// The centre line of a stair that runs along a wall, as near to a point as it can be. It is clear of the doorways.
    #[cfg(feature = "editor")]
    pub fn fit_near(&self, point: DVec2, design: &Design) -> Option<Vec<DVec2>> {
        let nearest = |line: &Vec<DVec2>, kept_clear: &[[DVec2; 2]]| {
            let zones = Zones::of(line, design);
            let cornered = zones.in_a_corner();
            let mut places = Vec::new();
            for (corner, room_to_slide) in self.corners() {
                let step = SLIDE.max(room_to_slide / MOST_PLACES);
                let slid = (0..=(room_to_slide / step) as usize)
                    .map(|slide| corner * DAffine2::from_translation(DVec2::X * step * slide as f64));
                places.extend(slid.flat_map(|slid| cornered.iter().map(move |turn| slid * *turn)));
            }
            let placed =
                |place: &DAffine2| Vec::from_iter(line.iter().map(|&own| place.transform_point2(own)));
            // Its foot should be toward the point too.
            let gap = |line: &Vec<DVec2>| {
                let middle = line.iter().sum::<DVec2>() / line.len() as f64;
                middle.distance(point) + line[0].distance(point) / 10.0
            };
            let fitting = places
                .iter()
                .filter(|place| self.fits(&zones, place, kept_clear) && self.is_along_a_wall(&zones, place));
            fitting.map(placed).min_by(|a, b| gap(a).total_cmp(&gap(b)))
        };
        let lines: Vec<Vec<DVec2>> = STAIRS.iter().flat_map(|&form| lines(form, design)).collect();
        [BEYOND_A_SWING, BEFORE_A_DOOR].into_iter().find_map(|depth| {
            let kept_clear = self.before_doors(depth);
            lines.iter().find_map(|line| nearest(line, &kept_clear))
        })
    }

    /// Whether a wall runs beside at least half of one leg.
    #[cfg(feature = "editor")]
    fn is_along_a_wall(&self, zones: &Zones, place: &DAffine2) -> bool {
        zones.legs.iter().any(|&[min, max]| {
            let grown = [min - SLIDE / 10.0, max + SLIDE / 10.0];
            self.plan
                .sides()
                .any(|side| 2.0 * length_within(&side, &grown, place) > (max - min).max_element())
        })
    }

    /// Lines that fence off the floor in front of each doorway.
    fn before_doors(&self, depth: f64) -> Vec<[DVec2; 2]> {
        let in_front = |&[from, to]: &[DVec2; 2]| {
            let depth = (to - from).normalize().perp() * depth;
            [[from, from + depth], [from + depth, to + depth], [to + depth, to], [from, to + depth]]
        };
        self.doorways.iter().flat_map(in_front).collect()
    }

    /// Whether a stair is in the room with a place to step on and off, and no leg meets `kept_clear`.
    fn fits(&self, zones: &Zones, place: &DAffine2, kept_clear: &[[DVec2; 2]]) -> bool {
        let is_clear = |leg: &Zone| kept_clear.iter().all(|side| length_within(side, leg, place) == 0.0);
        zones.legs.iter().all(|leg| self.holds(leg, place, &[]) && is_clear(leg))
            && zones.ends.iter().all(|end| self.holds(end, place, self.open_sides))
    }

    /// Against a side and as near to a corner as it can be, with its ends toward a way out.
    fn place(&self, line: &[DVec2], design: &Design, kept_clear: &[[DVec2; 2]]) -> Option<Vec<DVec2>> {
        let zones = Zones::of(line, design);
        let cornered = zones.in_a_corner();
        let fits = |place: &DAffine2| self.fits(&zones, place, kept_clear);
        let mut best: Option<(Rank, DAffine2)> = None;
        for (corner, room_to_slide) in self.corners() {
            let step = SLIDE.max(room_to_slide / MOST_PLACES);
            let slid = |slide: usize| corner * DAffine2::from_translation(DVec2::X * step * slide as f64);
            let first_fit = |turn: &DAffine2| {
                let mut places =
                    (0..=(room_to_slide / step) as usize).map(|slide| (slide, slid(slide) * *turn));
                let (slide, place) = places.find(|(_, place)| fits(place))?;
                Some((Rank { to_exit: self.to_exit(&zones.ends, &place), slide }, place))
            };
            best =
                best.into_iter().chain(cornered.iter().filter_map(first_fit)).min_by_key(|(rank, _)| *rank);
            if best.is_some_and(|(rank, _)| rank == Rank::default()) {
                break;
            }
        }
        best.map(|(_, place)| line.iter().map(|&point| place.transform_point2(point)).collect())
    }

    /// At both ends of each long side: axes along it and into the room, and the distance to its middle.
    fn corners(&self) -> impl Iterator<Item = (DAffine2, f64)> {
        let mut sides: Vec<[DVec2; 2]> = self.plan.sides().collect();
        // The steps are offset, so that sides of one round length stay in order.
        sides.sort_by_key(|[from, to]| Reverse((from.distance(*to) / SLIDE + 0.3) as u64));
        sides.into_iter().take(MOST_SIDES).flat_map(|[from, to]| {
            let (along, length) = (to - from).normalize_and_length();
            [(from, along), (to, -along)]
                .map(|(end, way)| (DAffine2::from_cols(way, along.perp(), end), length / 2.0))
        })
    }

    fn to_exit(&self, ends: &[Zone; 2], place: &DAffine2) -> u64 {
        let exits = if self.open_sides.is_empty() { self.doorways } else { self.open_sides };
        let gap = |[min, max]: &Zone| {
            let middle = place.transform_point2(min.midpoint(*max));
            let gaps = exits.iter().map(|&side| triangle::to_side_squared(middle, side));
            gaps.reduce(f64::min).unwrap_or_default().sqrt()
        };
        (ends.iter().map(gap).sum::<f64>() / 2.0 + FLUSH) as u64
    }

    /// Whether a zone is in the room. It may reach over some `open` stretches of its sides.
    fn holds(&self, zone: &Zone, place: &DAffine2, open: &[[DVec2; 2]]) -> bool {
        let crossed: f64 = self.plan.sides().map(|side| length_within(&side, zone, place)).sum();
        let allowed: f64 = open.iter().map(|side| length_within(side, zone, place)).sum();
        let middle = place.transform_point2(zone[0].midpoint(zone[1]));
        let is_just_beyond = |side: &[DVec2; 2]| {
            let seen = seen_along(*side)(middle);
            (0.0..side[0].distance(side[1])).contains(&seen.x) && seen.y.abs() < LONGEST_APPROACH
        };
        crossed - allowed < FLUSH && (self.plan.contains(middle) || open.iter().any(is_just_beyond))
    }
}

/// Of the part of a side that is within a zone, and does not just run along its edge.
fn length_within(side: &[DVec2; 2], [min, max]: &Zone, place: &DAffine2) -> f64 {
    let [from, to] = side.map(|end| place.matrix2.transpose() * (end - place.translation));
    let [first, second] =
        [min + 10.0 * FLUSH, max - 10.0 * FLUSH].map(|corner| (corner - from) / (to - from));
    let [entry, exit] = [first.min(second).max_element().max(0.0), first.max(second).min_element().min(1.0)];
    if exit > entry { (exit - entry) * from.distance(to) } else { 0.0 }
}

/// The eight ways of laying a rectangle in a corner.
fn symmetries() -> impl Iterator<Item = DAffine2> {
    let flips = [dvec2(1.0, 1.0), dvec2(-1.0, 1.0), dvec2(1.0, -1.0), dvec2(-1.0, -1.0)];
    let axes = [[DVec2::X, DVec2::Y], [DVec2::Y, DVec2::X]];
    axes.into_iter()
        .flat_map(move |[x, y]| flips.map(|flip| DAffine2::from_cols(x * flip, y * flip, DVec2::ZERO)))
}

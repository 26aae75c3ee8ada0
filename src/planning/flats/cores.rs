//! Where the cores stand: as few as will bring every door within the walk that is allowed.
//! It is a greedy cover of sample doors, after which each core moves to the middle of those that it serves.

use super::rows::Row;
use super::terms::Terms;
use super::walks::{Spot, Walks};
use crate::geometry::Region;
use crate::planning::pose::{in_steps, ranked};
use glam::DVec2;

/// In metres: the width of a lobby with a stair beside it, and the depth at which the lift fits behind that stair.
pub const WIDTH: f64 = 4.9;
const DEEP_ENOUGH: f64 = 6.6;
/// In a shallower row the stair lies along the corridor, and the core has at least this width and area.
const SHALLOW_WIDTH: f64 = 6.7;
const SHALLOW_AREA: f64 = 34.0;
const SHALLOWEST: f64 = 3.8;
/// In metres, of facade for its entrance.
pub const ENTRANCE: f64 = 2.1;
/// Doors are sampled so far apart, unless that would make more than so many.
const SPACING: f64 = 3.0;
const MOST_DOORS: f64 = 500.0;
/// What a core may be moved by, so that the flats beside it fit.
const LEAST_PLAY: f64 = 1.0;

/// In metres of walk: what a core loses by having its entrance on a court, and for each longer row than its own.
/// The second keeps it from changing sides of the corridor for a small gain.
const ON_A_COURT: f64 = 5.0;
const LATER_ROW: f64 = 2.0;
/// In metres. It stands for the walk from a door that no core can be reached from.
const UNREACHED: f64 = 1000.0;
/// In metres. A core stands no further from where the designer has put it.
const FURTHEST: f64 = 15.0;

/// Where a lone core is tried. Its best place for the walks may give a poor floor.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Best,
    /// The best place in another row.
    OtherRow,
    /// So many metres along its row from the best place.
    Shifted(f64),
}

/// A place for a core in a row.
#[derive(Clone, Copy)]
pub struct Berth {
    pub row: usize,
    pub span: [f64; 2],
    /// It is mostly in the dark square at an inner corner.
    pub is_in_corner: bool,
    /// How far it may move along its row.
    pub play: f64,
}

pub struct Placer<'a> {
    pub rows: &'a [Row],
    pub walks: &'a Walks,
    pub terms: &'a Terms,
    /// The floors below that do not hold this one whole. A core must stand on them.
    pub below: &'a [&'a Region],
}

struct Candidate {
    berth: Berth,
    /// To each sample door.
    walks: Vec<f64>,
    /// In metres of walk. It is lower where the core is better placed.
    handicap: f64,
}

pub fn width_at(row: &Row, x: f64) -> f64 {
    let depth = row.depth_at(x).max(SHALLOWEST);
    if depth >= DEEP_ENOUGH { WIDTH } else { SHALLOW_WIDTH.max(SHALLOW_AREA / depth) }
}

impl Placer<'_> {
    /// Whether a core can stand there.
    pub fn holds(&self, row: &Row, span @ [from, to]: [f64; 2]) -> bool {
        let depths = [from + 0.6, from.midpoint(to), to - 0.6].map(|x| row.depth_at(x));
        let [least, most] = [f64::min, f64::max].map(|pick| depths.into_iter().fold(depths[0], pick));
        // A stair needs a square end, which the wedge at a bend does not give.
        let is_deep = least >= SHALLOWEST && (least >= 0.9 * most || least >= DEEP_ENOUGH + 0.5);
        let stands = |floor: &&Region| {
            let corners =
                [from + 0.1, to - 0.1].map(|x| [0.1, SHALLOWEST].map(|y| row.pose.placed(DVec2::new(x, y))));
            corners.as_flattened().iter().all(|&corner| floor.contains(corner))
        };
        let is_within = from > row.span[0] - 1e-6 && to < row.span[1] + 1e-6;
        let has_doors =
            row.corridor.between(span) > 0.9 * (to - from).min(row.doors[1] - row.doors[0]).max(WIDTH * 0.8);
        is_within
            && is_deep
            && has_doors
            && row.facade.between(span) > ENTRANCE - 1e-3
            && self.below.iter().all(stands)
    }

    /// The berth that is nearest to a point.
    pub fn nearest(&self, point: DVec2) -> Option<Berth> {
        let at_point = self.rows.iter().enumerate().map(|(row, own)| self.berth(row, own.pose.seen(point).x));
        let gap = |berth: &Berth| {
            let row = &self.rows[berth.row];
            let x = berth.span[0].midpoint(berth.span[1]);
            ranked(row.pose.placed(DVec2::new(x, row.depth_at(x) / 2.0)).distance(point))
        };
        let sound = at_point.filter(|berth| self.holds(&self.rows[berth.row], berth.span));
        sound.chain(self.berths(0.5)).min_by_key(gap).filter(|berth| gap(berth) <= ranked(FURTHEST))
    }

    fn berth(&self, row: usize, x: f64) -> Berth {
        let half = width_at(&self.rows[row], x) / 2.0;
        Berth { row, span: [x - half, x + half], is_in_corner: false, play: 0.0 }
    }

    fn berths(&self, spacing: f64) -> Vec<Berth> {
        let mut berths = Vec::new();
        for (index, row) in self.rows.iter().enumerate() {
            for (end, inward) in [(0, 1.0), (1, -1.0)] {
                let edge = row.lit()[end] + inward * ENTRANCE;
                let dark = (row.lit()[end] - row.span[end]).abs();
                let width = width_at(row, edge);
                // What would be left of the dark square is no use as a store unless it is some metres wide.
                let far = if dark + ENTRANCE - width < 1.8 { row.span[end] } else { edge - inward * width };
                let span = if end == 0 { [far, edge.max(far + width)] } else { [edge.min(far - width), far] };
                berths.extend((dark > 2.0).then_some(Berth {
                    row: index,
                    span,
                    is_in_corner: true,
                    play: 0.0,
                }));
            }
            let [from, to] = row.doors;
            // The places count from the row's start, so that they stay put while its other end moves.
            let first = from + width_at(row, from + WIDTH) / 2.0;
            let places =
                (0..=((to - first) / spacing).max(0.0) as u32).map(|step| first + spacing * f64::from(step));
            berths.extend(places.map(|x| self.berth(index, x)));
        }
        berths.retain(|berth| self.holds(&self.rows[berth.row], berth.span));
        berths
    }

    fn doors(&self, spacing: f64) -> Vec<Spot> {
        let mut doors = Vec::new();
        for row in self.rows.iter().filter(|row| row.area.between(row.span) >= self.terms.smallest_area()) {
            let [from, to] = [row.doors[0] + 0.7, row.doors[1] - 0.7];
            let places =
                (0..).map(|step| from + spacing * f64::from(step)).take_while(|&x| x < to).chain([to]);
            doors.extend(places.map(|x| self.walks.spot(row.before(x))));
        }
        doors
    }

    /// The berths for the cores that are needed besides those whose doors are `standing`.
    /// `None` if the `choice` does not apply.
    pub fn place(&self, standing: &[Spot], choice: Choice) -> Option<Vec<Berth>> {
        let spacing =
            SPACING.max(self.rows.iter().map(|row| row.doors[1] - row.doors[0]).sum::<f64>() / MOST_DOORS);
        let doors = self.doors(spacing);
        let walks_from = |spot: &Spot| Vec::from_iter(doors.iter().map(|door| self.walks.walk(spot, door)));
        let mut served = vec![f64::INFINITY; doors.len()];
        standing.iter().for_each(|spot| lower(&mut served, &walks_from(spot)));
        let reach = self.terms.travel - LEAST_PLAY;
        if served.iter().all(|&walk| walk <= reach + LEAST_PLAY) {
            return (choice == Choice::Best).then(Vec::new);
        }
        let candidate = |berth: Berth| {
            let row = &self.rows[berth.row];
            let on_court = row.street.between(berth.span) < 1.0;
            let handicap = if berth.is_in_corner {
                -1e3
            } else {
                ON_A_COURT * f64::from(on_court) + LATER_ROW * berth.row.min(3) as f64
            };
            Candidate { walks: walks_from(&self.walks.spot(row.door_of(berth.span))), berth, handicap }
        };
        let mut candidates: Vec<Candidate> = self.berths(spacing).into_iter().map(candidate).collect();
        let mut chosen = Cover { candidates: &candidates, served: &served, reach }.solve();
        if choice == Choice::OtherRow {
            let [only] = chosen[..] else { return None };
            let row = candidates[only].berth.row;
            candidates.retain(|own| own.berth.row != row);
            chosen = Cover { candidates: &candidates, served: &served, reach }.solve();
        }
        let cover = Cover { candidates: &candidates, served: &served, reach };
        let with_play = |place: usize| {
            let berth = candidates[chosen[place]].berth;
            let longest = cover.longest(&chosen, place, chosen[place]);
            Berth {
                play: if berth.is_in_corner { 0.0 } else { (self.terms.travel - longest).max(0.0) },
                ..berth
            }
        };
        let berths: Vec<Berth> = (0..chosen.len()).map(with_play).collect();
        match (choice, &berths[..]) {
            (Choice::Best, _) | (Choice::OtherRow, [_, ..]) => Some(berths),
            (Choice::Shifted(by), &[only]) => {
                let shifted = Berth { span: only.span.map(|x| x + by), play: 0.0, ..only };
                (by.abs() <= only.play && self.holds(&self.rows[only.row], shifted.span))
                    .then(|| vec![shifted])
            }
            _ => None,
        }
    }
}

fn lower(walks: &mut [f64], others: &[f64]) {
    walks.iter_mut().zip(others).for_each(|(walk, other)| *walk = walk.min(*other));
}

struct Cover<'a> {
    candidates: &'a [Candidate],
    /// From each door to the cores that stand already.
    served: &'a [f64],
    reach: f64,
}

impl Cover<'_> {
    fn walks_with(&self, cores: impl Iterator<Item = usize>) -> Vec<f64> {
        let mut walks = self.served.to_vec();
        cores.for_each(|core| lower(&mut walks, &self.candidates[core].walks));
        walks
    }

    fn others(chosen: &[usize], place: usize) -> impl Iterator<Item = usize> {
        chosen.iter().enumerate().filter(move |&(own, _)| own != place).map(|(_, &core)| core)
    }

    /// The doors to which one of the chosen is the nearest core.
    fn doors_of(&self, chosen: &[usize], place: usize) -> Vec<usize> {
        let (others, own) =
            (self.walks_with(Self::others(chosen, place)), &self.candidates[chosen[place]].walks);
        (0..own.len()).filter(|&door| own[door] < others[door] + 1e-6 && own[door].is_finite()).collect()
    }

    /// The longest walk from those doors, if that core were this candidate.
    fn longest(&self, chosen: &[usize], place: usize, candidate: usize) -> f64 {
        self.doors_of(chosen, place)
            .into_iter()
            .map(|door| self.candidates[candidate].walks[door])
            .fold(0.0, f64::max)
    }

    fn is_clear(&self, candidate: usize, mut others: impl Iterator<Item = usize>) -> bool {
        let own = self.candidates[candidate].berth;
        let overlaps = |other: Berth| {
            other.row == own.row && other.span[0] < own.span[1] + 1.0 && own.span[0] < other.span[1] + 1.0
        };
        !others.any(|other| overlaps(self.candidates[other].berth))
    }

    /// A core in a dark corner takes little that a flat could use, so the cover is tried from those first.
    fn solve(&self) -> Vec<usize> {
        let corners = (0..self.candidates.len()).filter(|&own| self.candidates[own].berth.is_in_corner);
        let weight = |chosen: &Vec<usize>| -> usize {
            chosen.iter().map(|&core| if self.candidates[core].berth.is_in_corner { 2 } else { 5 }).sum()
        };
        let mut seeds = Vec::new();
        for corner in corners {
            seeds.extend(self.is_clear(corner, seeds.iter().copied()).then_some(corner));
        }
        let starts = if seeds.is_empty() { vec![seeds] } else { vec![seeds, Vec::new()] };
        let mut chosen =
            starts.into_iter().map(|start| self.completed(start)).min_by_key(weight).unwrap_or_default();
        for place in (0..chosen.len()).cycle().take(3 * chosen.len()) {
            let others = self.walks_with(Self::others(&chosen, place));
            // The mean of the squared walks moves smoothly with the plan, as the longest walk does not.
            let merit = |&candidate: &usize| {
                let Candidate { walks, handicap, .. } = &self.candidates[candidate];
                let walks = || walks.iter().zip(&others).map(|(own, other)| own.min(*other).min(UNREACHED));
                let too_long: f64 = walks().map(|walk| (walk - self.reach).max(0.0)).sum();
                let usual = (walks().map(|walk| walk * walk).sum::<f64>() / others.len() as f64).sqrt();
                (in_steps(too_long, 0.01), ranked(usual + handicap / chosen.len() as f64))
            };
            let clear =
                (0..self.candidates.len()).filter(|&own| self.is_clear(own, Self::others(&chosen, place)));
            chosen[place] = clear.min_by_key(merit).unwrap_or(chosen[place]);
        }
        chosen
    }

    /// Adds cores until every door is served that can be, and then drops those that are not needed.
    fn completed(&self, mut chosen: Vec<usize>) -> Vec<usize> {
        // A door that no core can bring within reach is served by one that is about as near as any.
        let nearest = self.walks_with(0..self.candidates.len());
        let reaches: Vec<f64> = nearest.iter().map(|&walk| self.reach.max(walk + 2.0 * WIDTH)).collect();
        let is_served = |walks: &[f64], door: usize| walks[door] <= reaches[door];
        let choices = |door: usize| self.candidates.iter().filter(|own| is_served(&own.walks, door)).count();
        let mut hardest_first: Vec<usize> = (0..reaches.len()).collect();
        hardest_first.sort_by_cached_key(|&door| choices(door));
        let mut walks = self.walks_with(chosen.iter().copied());
        // Working on from the cores that stand leaves no short gap between two of them.
        let mut given_up = vec![false; reaches.len()];
        while let Some(door) = (hardest_first.iter().copied())
            .filter(|&door| !is_served(&walks, door) && !given_up[door])
            .min_by_key(|&door| in_steps(walks[door].min(1e9), 1.0))
        {
            let gain = |&own: &usize| {
                let candidate = &self.candidates[own];
                let gained = (0..reaches.len())
                    .filter(|&door| !is_served(&walks, door) && is_served(&candidate.walks, door));
                (std::cmp::Reverse(gained.count()), ranked(candidate.handicap))
            };
            let serving =
                (0..self.candidates.len()).filter(|&own| is_served(&self.candidates[own].walks, door));
            let best = serving.filter(|&own| self.is_clear(own, chosen.iter().copied())).min_by_key(gain);
            given_up[door] = true;
            best.into_iter().for_each(|best| lower(&mut walks, &self.candidates[best].walks));
            chosen.extend(best);
        }
        for place in (0..chosen.len()).rev() {
            let without = self.walks_with(Self::others(&chosen, place));
            if (0..reaches.len()).all(|door| is_served(&without, door) || !is_served(&walks, door)) {
                chosen.remove(place);
            }
        }
        chosen
    }
}

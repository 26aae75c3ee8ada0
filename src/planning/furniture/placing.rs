//! Finding a place for each suite that a room wants.

use super::catalogue::{Catalogue, Model};
use super::floor::Floor;
use super::room::{Room, Zone};
use super::suites::{Priority, Serves, Suite, Want};
use crate::planning::pose::ranked;
use crate::planning::rooms::Purpose;
use crate::planning::shapes::{Rect, Side, direction, distance_to, length, middle};
use glam::{DAffine2, DVec2};
use smallvec::SmallVec;

/// How many arrangements are kept, and how many places are taken for each. If something that is needed has no place, the search is
/// made again with the second figure.
const BREADTHS: [usize; 2] = [3, 12];
/// So many places are tried along a wall, unless they would be closer than this many metres.
const PLACES: f64 = 10.0;
const CLOSEST: f64 = 0.1;
/// In metres: what is kept clear before a window, by a tall piece and by any; and the width of a way between doors.
const BEFORE_A_WINDOW: [f64; 2] = [0.55, 0.25];
const WAY: f64 = 0.7;
/// A piece may rise so far above a sill and not count as tall.
const OVER_A_SILL: f64 = 0.05;
/// Costs: of standing under a window or in the straight way between two doors.
const UNDER_A_WINDOW: f64 = 7.0;
const IN_THE_WAY: f64 = 14.0;

/// A piece in its place.
#[derive(Clone, Copy)]
pub struct Placed {
    pub model: Model,
    /// The middle of its footprint.
    pub centre: DVec2,
    pub facing: DVec2,
}

pub struct Furnished {
    pub pieces: Vec<Placed>,
    /// What the room needs and has no place for.
    pub missing: Vec<&'static str>,
}

/// A suite in a place that the empty room allows.
struct Spot<'a> {
    suite: &'a Suite,
    place: DAffine2,
    solids: SmallVec<[Zone; 6]>,
    clear: SmallVec<[Zone; 3]>,
    cost: f64,
}

#[derive(Clone)]
struct Arrangement<'a> {
    /// For each want so far.
    spots: Vec<Option<&'a Spot<'a>>>,
    floor: Floor,
    cost: f64,
}

struct Placer<'a> {
    room: &'a Room,
    sides: Vec<Zone>,
    /// No piece may stand in these.
    barred: Vec<Zone>,
    ways: Vec<Zone>,
}

impl Spot<'_> {
    fn centre(&self) -> DVec2 {
        self.place.transform_point2(self.suite.bounds().centre())
    }

    fn clashes_with(&self, other: &Self) -> bool {
        let blocks = |one: &Self, other: &Self| {
            one.solids
                .iter()
                .any(|solid| other.solids.iter().chain(&other.clear).any(|zone| solid.meets(zone)))
        };
        blocks(self, other) || blocks(other, self)
    }
}

impl<'a> Placer<'a> {
    fn new(room: &'a Room) -> Self {
        let obstacles = room.obstacles.iter().map(|&rect| Zone::placed(rect, &DAffine2::IDENTITY));
        let fronts: Vec<DVec2> =
            room.doors.iter().filter(|door| door.is_way_through).map(|door| door.zone().centre).collect();
        let pairs = fronts
            .iter()
            .enumerate()
            .flat_map(|(index, &one)| fronts[..index].iter().map(move |&other| [one, other]));
        Self {
            room,
            sides: room.plan.sides().map(|side| Zone::along(side, 0.0)).collect(),
            barred: room.doors.iter().map(|door| door.zone()).chain(obstacles).collect(),
            ways: pairs.map(|ends| Zone::along(ends, WAY)).collect(),
        }
    }

    fn is_inside(&self, zone: &Zone) -> bool {
        !self.sides.iter().any(|side| side.meets(zone)) && self.room.plan.contains(zone.centre)
    }

    /// `gaps` are from its two ends to those of its wall.
    fn spot<'s>(&self, want: &Want, suite: &'s Suite, place: DAffine2, gaps: [f64; 2]) -> Option<Spot<'s>> {
        let mut spot =
            Spot { suite, place, solids: SmallVec::new(), clear: SmallVec::new(), cost: suite.cost };
        let mut is_under_window = false;
        for member in &suite.members {
            let solid = Zone::placed(member.rect, &place);
            if self.barred.iter().any(|zone| zone.meets(&solid)) || !self.is_inside(&solid) {
                return None;
            }
            for window in &self.room.windows {
                let is_tall = member.height > window.sill + OVER_A_SILL;
                if Zone::before(window.side, BEFORE_A_WINDOW[usize::from(!is_tall)], 0.02).meets(&solid) {
                    if is_tall {
                        return None;
                    }
                    is_under_window = true;
                }
            }
            spot.solids.push(solid);
        }
        spot.clear.extend(suite.clear.iter().map(|&rect| Zone::placed(rect, &place)));
        if !spot.clear.iter().all(|zone| self.is_inside(zone)) {
            return None;
        }
        let (liking, centre) = (want.liking, spot.centre());
        let to_nearest = |sides: &mut dyn Iterator<Item = Side>| {
            Some(distance_to(centre, sides)).filter(|far| far.is_finite()).unwrap_or(0.0)
        };
        spot.cost +=
            liking.corner * gaps[0].min(gaps[1]).min(1.5) + liking.middle * (gaps[0] - gaps[1]).abs() / 2.0;
        spot.cost += liking.window * to_nearest(&mut self.room.windows.iter().map(|window| window.side));
        spot.cost += liking.door * to_nearest(&mut self.room.doors.iter().map(|door| door.side));
        let is_in_the_way = self.ways.iter().any(|way| spot.solids.iter().any(|solid| solid.meets(way)));
        spot.cost += UNDER_A_WINDOW * f64::from(is_under_window) + IN_THE_WAY * f64::from(is_in_the_way);
        Some(spot)
    }

    /// Along every wall, both ways round, the cheapest first. Their costs start at zero.
    fn spots<'s>(&self, want: &'s Want) -> Vec<Spot<'s>> {
        let mut spots = Vec::new();
        for (suite, &wall) in
            want.suites.iter().flat_map(|suite| self.room.walls.iter().map(move |wall| (suite, wall)))
        {
            let bounds = suite.clear.iter().copied().fold(suite.bounds(), Rect::with);
            // A corner that is not quite square needs a little more room.
            let slack = length(wall) - bounds.size().x - 0.02;
            if slack < 0.0 {
                continue;
            }
            let count = (slack / CLOSEST / 2.0).floor().min(PLACES / 2.0) * 2.0;
            let steps = (0..=count as usize)
                .map(|step| if count > 0.0 { slack * step as f64 / count } else { slack / 2.0 });
            let near_corners = [0.08, slack - 0.08].into_iter().filter(|_| slack > 0.5);
            for along in steps.chain(near_corners) {
                let way = direction(wall);
                let start = middle(wall) + way * (along - slack / 2.0);
                for x_axis in [way, -way].into_iter().take(if suite.is_symmetrical() { 1 } else { 2 }) {
                    let place = DAffine2::from_cols(x_axis, way.perp(), start - x_axis * bounds.centre().x);
                    spots.extend(self.spot(want, suite, place, [along, slack - along]));
                }
            }
        }
        spots.sort_by_cached_key(|spot| ranked(spot.cost));
        let least = spots.first().map_or(0.0, |spot| (spot.cost - spot.suite.cost).min(0.0));
        spots.iter_mut().for_each(|spot| spot.cost -= least);
        spots
    }

    /// An arrangement with one more suite, if all of it can still be walked to.
    fn with<'s>(
        &self,
        before: &Arrangement<'s>,
        spot: &'s Spot<'s>,
        cost: f64,
        doors: &[Zone],
    ) -> Option<Arrangement<'s>> {
        let mut floor = before.floor.clone();
        spot.solids.iter().for_each(|&solid| floor.block(solid));
        let spots: Vec<_> = before.spots.iter().copied().chain([Some(spot)]).collect();
        if let Some(&entrance) = doors.first() {
            let reached = floor.reached_from(entrance);
            // One stands a little way back from what one uses.
            let mut uses = spots.iter().flatten().flat_map(|spot| &spot.clear).map(|zone| zone.grown(0.25));
            if !doors.iter().all(|&door| reached.has_room_in(door))
                || !uses.all(|zone| reached.has_room_in(zone))
            {
                return None;
            }
        }
        Some(Arrangement { spots, floor, cost: before.cost + cost })
    }

    fn search<'s>(
        &self,
        wants: &[Want],
        spots: &'s [Vec<Spot<'s>>],
        breadth: usize,
    ) -> Option<Arrangement<'s>> {
        let mut floor = Floor::of(&self.room.plan);
        self.barred[self.room.doors.len()..].iter().for_each(|&obstacle| floor.block(obstacle));
        let mut doors: Vec<Zone> =
            self.room.doors.iter().map(|door| door.zone()).filter(|&door| floor.has_room_in(door)).collect();
        if let Some(reached) = doors.first().map(|&first| floor.reached_from(first)) {
            doors.retain(|&door| reached.has_room_in(door));
        }
        let mut kept = vec![Arrangement { spots: Vec::new(), floor, cost: 0.0 }];
        for (index, (want, spots)) in wants.iter().zip(spots).enumerate() {
            let mut next = Vec::new();
            for before in kept {
                let mut free: Vec<(&Spot, f64)> = spots
                    .iter()
                    .filter_map(|spot| Some((spot, spot.cost + among(want, spot, &before)?)))
                    .collect();
                free.sort_by_cached_key(|&(_, cost)| ranked(cost));
                let mut taken: Vec<&Spot> = Vec::new();
                let wanted = if index + 1 == wants.len() { 1 } else { breadth };
                let mut trials = 4 * breadth;
                for (spot, cost) in free {
                    let is_alike = |other: &&Spot| {
                        other.place.y_axis == spot.place.y_axis
                            && other.suite.cost <= spot.suite.cost
                            && other.centre().distance(spot.centre()) < 2.4 / breadth as f64
                    };
                    if taken.len() == wanted || trials == 0 {
                        break;
                    }
                    if !taken.iter().any(is_alike) {
                        trials -= 1;
                        let arrangement = self.with(&before, spot, cost, &doors);
                        taken.extend(arrangement.is_some().then_some(spot));
                        next.extend(arrangement);
                    }
                }
                let cost = before.cost + want.priority.cost_without();
                next.push(Arrangement {
                    spots: before.spots.into_iter().chain([None]).collect(),
                    cost,
                    floor: before.floor,
                });
            }
            next.sort_by_cached_key(|arrangement| ranked(arrangement.cost));
            next.truncate(breadth + breadth / 2);
            kept = next;
        }
        kept.into_iter().next()
    }
}

/// What a spot costs among the suites that stand already. `None` if it cannot be had.
fn among(want: &Want, spot: &Spot, before: &Arrangement) -> Option<f64> {
    if before.spots.iter().flatten().any(|other| spot.clashes_with(other)) {
        return None;
    }
    if want.liking.faces_first {
        let first = before.spots.first().copied().flatten()?;
        let seen =
            first.place.inverse().transform_point2(spot.centre()) - first.suite.members[0].rect.centre();
        let is_facing =
            spot.place.y_axis.dot(first.place.y_axis) < -0.9 && seen.x.abs() < 1.2 && seen.y < 5.0;
        return is_facing.then_some(seen.x.abs());
    }
    let previous = before.spots.last().copied().flatten();
    Some(previous.map_or(0.0, |previous| want.liking.previous * previous.centre().distance(spot.centre())))
}

pub fn furnish(room: &Room, purpose: Purpose, serves: Serves, catalogue: &Catalogue) -> Furnished {
    let wants = catalogue.wants(purpose, room.plan.area(), serves);
    let placer = Placer::new(room);
    let spots: Vec<Vec<Spot>> = wants.iter().map(|want| placer.spots(want)).collect();
    let mut best = Vec::new();
    for breadth in BREADTHS {
        best = placer
            .search(&wants, &spots, breadth)
            .map_or_else(|| vec![None; wants.len()], |found| found.spots);
        let lacks =
            |(want, spot): (&Want, &Option<&Spot>)| spot.is_none() && want.priority != Priority::Extra;
        if !wants.iter().zip(&best).any(lacks) {
            break;
        }
    }
    let pieces = best.iter().flatten().flat_map(|spot| {
        spot.suite.members.iter().map(|member| Placed {
            model: member.model,
            centre: spot.place.transform_point2(member.rect.centre()),
            facing: spot.place.transform_vector2(member.facing),
        })
    });
    let missing =
        wants.iter().zip(&best).filter(|(_, spot)| spot.is_none()).filter_map(|(want, _)| {
            if let Priority::Needed(name) = want.priority { Some(name) } else { None }
        });
    Furnished { pieces: pieces.collect(), missing: missing.collect() }
}

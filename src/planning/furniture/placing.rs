//! Finding a place for each suite that a room wants.

use super::catalogue::{Catalogue, Model};
use super::floor::Floor;
use super::room::{Room, Zone};
use super::suites::{Liking, Priority, Serves, Suite, Want};
use crate::planning::pose::ranked;
use crate::planning::rooms::Purpose;
use crate::planning::shapes::{Rect, Side, direction, distance_to, length, middle};
use glam::{DAffine2, DVec2};

/// How many arrangements are kept. If something that is needed has no place, the search is made again with the second figure.
const BREADTHS: [usize; 2] = [3, 16];
/// Two places are alike if they are nearer than this many metres, divided by that breadth.
const ALIKE: f64 = 2.4;
/// In metres: how near a suite comes to a corner, and to one that is not quite square.
const FROM_A_CORNER: [f64; 2] = [0.01, 0.08];
/// One may stand so far back from what one uses.
const ARM_S_LENGTH: f64 = 0.25;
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
    /// Round its pieces and the floor that they need.
    whole: Zone,
    /// Of its pieces.
    centre: DVec2,
    cost: f64,
}

struct Arrangement<'a> {
    /// For each want so far.
    spots: Vec<Option<&'a Spot<'a>>>,
    floor: Floor,
    cost: f64,
}

/// A part of the room that bears on the pieces in it.
#[derive(Clone, Copy)]
enum Rule {
    /// Nothing may cross it, nor need the floor there.
    Wall,
    /// No piece may stand there that is higher than this.
    Barred(f64),
    Costs(f64),
}

struct Placer<'a> {
    room: &'a Room,
    rules: Vec<(Zone, Rule)>,
}

impl Spot<'_> {
    fn solids(&self) -> impl Iterator<Item = Zone> {
        self.suite.members.iter().map(|member| Zone::placed(member.rect, &self.place))
    }

    fn clear(&self) -> impl Iterator<Item = Zone> {
        self.suite.clear.iter().map(|&rect| Zone::placed(rect, &self.place))
    }

    fn clashes_with(&self, other: &Self) -> bool {
        let blocks = |one: &Self, other: &Self| {
            let mut near = one.solids().filter(|solid| solid.meets(&other.whole));
            near.any(|solid| other.solids().chain(other.clear()).any(|zone| solid.meets(&zone)))
        };
        self.whole.meets(&other.whole) && (blocks(self, other) || blocks(other, self))
    }
}

impl<'a> Placer<'a> {
    fn new(room: &'a Room) -> Self {
        let mut rules: Vec<(Zone, Rule)> =
            room.doors.iter().map(|door| (door.zone(), Rule::Barred(0.0))).collect();
        rules.extend(room.plan.sides().map(|side| (Zone::along(side, 0.0), Rule::Wall)));
        rules.extend(room.obstacles().map(|zone| (zone, Rule::Wall)));
        for window in &room.windows {
            let [tall, any] = BEFORE_A_WINDOW.map(|depth| Zone::before(window.side, depth, 0.02));
            rules.extend([
                (tall, Rule::Barred(window.sill + OVER_A_SILL)),
                (any, Rule::Costs(UNDER_A_WINDOW)),
            ]);
        }
        let fronts: Vec<DVec2> =
            room.doors.iter().filter(|door| door.is_way_through).map(|door| door.zone().centre).collect();
        for (index, &one) in fronts.iter().enumerate() {
            rules.extend(
                fronts[..index]
                    .iter()
                    .map(|&other| (Zone::along([one, other], WAY), Rule::Costs(IN_THE_WAY))),
            );
        }
        Self { room, rules }
    }

    /// `gaps` are from its two ends to those of its wall. `None` if the room does not allow it.
    fn cost(&self, spot: &Spot, liking: &Liking, gaps: [f64; 2]) -> Option<f64> {
        let mut cost = spot.suite.cost;
        for (zone, rule) in self.rules.iter().filter(|(zone, _)| zone.meets(&spot.whole)) {
            let mut met = spot.solids().zip(&spot.suite.members).filter(|(solid, _)| solid.meets(zone));
            match *rule {
                Rule::Wall if met.next().is_some() || spot.clear().any(|clear| clear.meets(zone)) => {
                    return None;
                }
                Rule::Barred(highest) if met.any(|(_, member)| member.height > highest) => return None,
                Rule::Costs(more) if met.next().is_some() => cost += more,
                _ => {}
            }
        }
        let from_nearest = |weight: f64, sides: &mut dyn Iterator<Item = Side>| {
            let far = if weight == 0.0 { 0.0 } else { distance_to(spot.centre, sides) };
            if far.is_finite() { weight * far } else { 0.0 }
        };
        cost +=
            liking.corner * gaps[0].min(gaps[1]).min(1.5) + liking.middle * (gaps[0] - gaps[1]).abs() / 2.0;
        cost += from_nearest(liking.window, &mut self.room.windows.iter().map(|window| window.side));
        Some(cost + from_nearest(liking.door, &mut self.room.doors.iter().map(|door| door.side)))
    }

    /// Along every wall, both ways round, the cheapest first. Their costs start at about zero.
    fn spots<'s>(&self, want: &'s Want) -> Vec<Spot<'s>> {
        let mut spots = Vec::new();
        for suite in &want.suites {
            let (pieces, turns) = (suite.bounds(), if suite.is_symmetrical() { 1 } else { 2 });
            let bounds = suite.clear.iter().copied().fold(pieces, Rect::with);
            for &wall in &self.room.walls {
                let (way, slack) = (direction(wall), length(wall) - bounds.size().x - 2.0 * FROM_A_CORNER[0]);
                for along in places(slack) {
                    let middle = middle(wall) + way * (along - slack / 2.0);
                    for x_axis in [way, -way].into_iter().take(turns) {
                        let place =
                            DAffine2::from_cols(x_axis, way.perp(), middle - x_axis * bounds.centre().x);
                        let (whole, centre) =
                            (Zone::placed(bounds, &place), place.transform_point2(pieces.centre()));
                        let spot = Spot { suite, place, whole, centre, cost: 0.0 };
                        spots.extend(
                            self.cost(&spot, &want.liking, [along, slack - along])
                                .map(|cost| Spot { cost, ..spot }),
                        );
                    }
                }
            }
        }
        spots.sort_by_cached_key(|spot| ranked(spot.cost));
        let least = spots.first().map_or(0.0, |spot| (spot.cost - spot.suite.cost).min(0.0));
        spots.iter_mut().for_each(|spot| spot.cost -= least);
        spots
    }

    /// The best arrangement that a beam of some breadth finds: a spot for each want, or none.
    fn search<'s>(
        &self,
        wants: &[Want],
        spots: &'s [Vec<Spot<'s>>],
        breadth: usize,
    ) -> Vec<Option<&'s Spot<'s>>> {
        let mut floor = Floor::of(&self.room.plan);
        self.room.obstacles().for_each(|obstacle| floor.block(obstacle));
        let mut doors: Vec<Zone> =
            self.room.doors.iter().map(|door| door.zone()).filter(|&door| floor.has_room_in(door)).collect();
        if let [first, _, ..] = doors[..] {
            let reached = floor.reached_from(first);
            doors.retain(|&door| reached.has_room_in(door));
        }
        let mut kept = vec![Arrangement { spots: Vec::new(), floor, cost: 0.0 }];
        for (index, (want, spots)) in wants.iter().zip(spots).enumerate() {
            let mut steps: Vec<(&Arrangement, Option<&Spot>, f64)> = Vec::new();
            for before in &kept {
                steps.extend(
                    choices(want, spots, before, breadth)
                        .map(|(spot, cost)| (before, Some(spot), before.cost + cost)),
                );
                steps.push((before, None, before.cost + want.priority.cost_without()));
            }
            steps.sort_by_key(|&(.., cost)| ranked(cost));
            let sound = steps.into_iter().filter_map(|(before, spot, cost)| before.with(spot, cost, &doors));
            kept = sound.take(if index + 1 == wants.len() { 1 } else { breadth }).collect();
        }
        kept.into_iter().next().map_or_else(|| vec![None; wants.len()], |best| best.spots)
    }
}

/// The distances from a corner at which a suite is tried, along a wall that is longer than it by `slack`.
fn places(slack: f64) -> impl Iterator<Item = f64> {
    let count = (slack / CLOSEST / 2.0).floor().min(PLACES / 2.0) * 2.0;
    let even = (0..=count as usize)
        .map(move |step| if count > 0.0 { slack * step as f64 / count } else { slack / 2.0 });
    let near_corners = [FROM_A_CORNER[1], slack - FROM_A_CORNER[1]].into_iter().filter(move |_| slack > 0.5);
    even.chain(near_corners).filter(move |_| slack >= 0.0)
}

impl<'s> Arrangement<'s> {
    /// With one more suite, or without it, if every door and piece can still be walked to.
    fn with(&self, spot: Option<&'s Spot<'s>>, cost: f64, doors: &[Zone]) -> Option<Self> {
        let mut floor = self.floor.clone();
        spot.into_iter().flat_map(Spot::solids).for_each(|solid| floor.block(solid));
        let spots: Vec<_> = self.spots.iter().copied().chain([spot]).collect();
        if let Some(&entrance) = doors.first().filter(|_| spot.is_some()) {
            let reached = floor.reached_from(entrance);
            let mut uses =
                spots.iter().flatten().flat_map(|spot| spot.clear()).map(|zone| zone.grown(ARM_S_LENGTH));
            if !doors.iter().all(|&door| reached.has_room_in(door))
                || !uses.all(|zone| reached.has_room_in(zone))
            {
                return None;
            }
        }
        Some(Self { spots, floor, cost })
    }
}

/// The cheapest few spots that an arrangement leaves free, no two of them much alike, each with its cost there.
fn choices<'s>(
    want: &Want,
    spots: &'s [Spot<'s>],
    before: &Arrangement,
    breadth: usize,
) -> impl Iterator<Item = (&'s Spot<'s>, f64)> + use<'s> {
    let mut costed: Vec<(&Spot, f64)> =
        spots.iter().filter_map(|spot| Some((spot, spot.cost + among(want, spot, before)?))).collect();
    if want.liking.previous != 0.0 || want.liking.faces_first {
        costed.sort_by_key(|&(_, cost)| ranked(cost));
    }
    let mut taken: Vec<(&Spot, f64)> = Vec::new();
    for (spot, cost) in costed {
        let is_alike = |(other, _): &(&Spot, f64)| {
            let is_near = other.centre.distance(spot.centre) < ALIKE / breadth as f64;
            is_near && other.place.y_axis == spot.place.y_axis && other.suite.cost <= spot.suite.cost
        };
        if !taken.iter().any(is_alike) && !before.spots.iter().flatten().any(|other| spot.clashes_with(other))
        {
            taken.push((spot, cost));
        }
        if taken.len() == 2 * breadth {
            break;
        }
    }
    taken.into_iter()
}

/// What a spot costs for its place among the suites that stand already. `None` if it is of no use there.
fn among(want: &Want, spot: &Spot, before: &Arrangement) -> Option<f64> {
    if want.liking.faces_first {
        let first = before.spots.first().copied().flatten()?;
        let seen = first.place.inverse().transform_point2(spot.centre) - first.suite.members[0].rect.centre();
        let is_facing =
            spot.place.y_axis.dot(first.place.y_axis) < -0.9 && seen.x.abs() < 1.2 && seen.y < 5.0;
        return is_facing.then_some(seen.x.abs());
    }
    let previous = before.spots.last().copied().flatten();
    Some(previous.map_or(0.0, |previous| want.liking.previous * previous.centre.distance(spot.centre)))
}

pub fn furnish(room: &Room, purpose: Purpose, serves: Serves, catalogue: &Catalogue) -> Furnished {
    let wants = catalogue.wants(purpose, room.plan.area(), serves);
    let placer = Placer::new(room);
    let spots: Vec<Vec<Spot>> = wants.iter().map(|want| placer.spots(want)).collect();
    let mut best = Vec::new();
    for breadth in BREADTHS {
        best = placer.search(&wants, &spots, breadth);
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

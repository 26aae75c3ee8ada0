//! Laying out all the floors of a building. They are taken from the top down, so that every core has one under it.

use super::cores::Choice;
use super::corridor::{self, Ends};
use super::rows::{Corners, Plate};
use super::setting::Setting;
use super::terms::{Pin, Terms};
use super::units::{FloorPlan, Shortfall, Use};
use super::verdict::{Attempt, unsupported_area};
use super::wings::{self, Leg, Skeleton};
use crate::base::cancel::Cancel;
use crate::base::digest::{Content, Digester};
use crate::geometry::skeleton::offset;
use crate::geometry::{GeometryError, Region, Result, planar};
use crate::planning::pose::{in_steps, ranked};
use crate::planning::shapes::{self, Rect, Side};
use glam::DVec2;

/// In metres. A shorter wing has no corridor of its own; each is tried.
const SHORTEST_WINGS: [f64; 2] = [4.5, 10.0];
/// The depths of the rows that are tried round the middle of a deep floor.
const RING_DEPTHS: [f64; 4] = [7.5, 8.4, 9.3, 6.7];
/// On a floor of up to this many square metres, a lone core is also tried so many metres along its row.
const SMALL_FLOOR: f64 = 1000.0;
const SHIFTS: [f64; 6] = [1.5, -1.5, 3.0, -3.0, 5.0, -5.0];

pub struct Storey {
    pub plan: Region,
    pub terms: Terms,
    pub pins: Vec<Pin>,
}

/// All in one set of axes.
pub struct Building {
    /// From the lowest up.
    pub storeys: Vec<Storey>,
    /// The lines of a drawn corridor.
    pub corridor: Vec<Side>,
    /// The places of cores.
    pub cores: Vec<DVec2>,
}

/// One piece of a floor, laid out.
#[derive(Clone)]
struct Piece {
    outline: Region,
    plan: FloorPlan,
    cost: f64,
    legs: Vec<Leg>,
}

/// A corridor to try.
struct Route {
    legs: Vec<Leg>,
    region: Option<Region>,
}

/// Lays out one storey.
#[derive(Clone, Copy)]
struct Planner<'a> {
    building: &'a Building,
    terms: &'a Terms,
    cancel: &'a Cancel,
}

impl Content for Building {
    fn feed(&self, digester: &mut Digester) {
        for Storey { plan, terms, pins } in &self.storeys {
            digester.add(&plan.rings).add(&terms.mix.to_string()).add(&[
                terms.corridor,
                terms.travel,
                terms.wall,
            ]);
            digester.add(&Vec::from_iter(pins.iter().map(|pin| (pin.point, pin.flat_type))));
        }
        digester.add(&self.corridor).add(&self.cores);
    }
}

/// A plan for each storey.
pub fn lay_out(building: &Building, cancel: &Cancel) -> Result<Vec<FloorPlan>> {
    let mut storeys = descend(building, &[], cancel)?;
    // Where floors step back, the corridor that suits the top may not suit the rest.
    if let Some(lowest) =
        building.storeys.first().filter(|lowest| building.storeys.iter().any(|own| own.plan != lowest.plan))
    {
        let alone =
            Planner { building, terms: &lowest.terms, cancel }.storey(&lowest.plan, &[], &[], &[], &[])?;
        let led =
            descend(building, &Vec::from_iter(alone.iter().flat_map(|piece| piece.legs.clone())), cancel)?;
        let cost = |storeys: &[Vec<Piece>]| ranked(storeys.iter().flatten().map(|piece| piece.cost).sum());
        if cost(&led) < cost(&storeys) {
            storeys = led;
        }
    }
    let joined = |pieces: Vec<Piece>| {
        let mut all = FloorPlan::default();
        for Piece { plan, .. } in pieces {
            all.units.extend(plan.units);
            all.rest.extend(plan.rest);
            all.shortfalls.extend(plan.shortfalls);
        }
        all
    };
    let mut plans: Vec<FloorPlan> = storeys.into_iter().map(joined).collect();
    // A fixed flat may have moved a core, or a floor may overhang the one below.
    for upper in 1..plans.len() {
        let [under, over] = [upper - 1, upper].map(|storey| Vec::from_iter(plans[storey].of_use(Use::Core)));
        let shortfalls = &mut plans[upper - 1].shortfalls;
        if under != over && shortfalls.is_empty() && unsupported_area(&over, &under)? > 0.0 {
            shortfalls.push(Shortfall::Unsupported);
        }
    }
    Ok(plans)
}

/// `guides` are lines that the top floor's corridor should follow.
fn descend(building: &Building, guides: &[Leg], cancel: &Cancel) -> Result<Vec<Vec<Piece>>> {
    let mut done: Vec<Vec<Piece>> = Vec::with_capacity(building.storeys.len());
    // The last floor as it would be with no fixed flats, which any floor like it copies.
    let mut typical: Vec<Piece> = Vec::new();
    for (index, Storey { plan, terms, pins }) in building.storeys.iter().enumerate().rev() {
        let planner = Planner { building, terms, cancel };
        let mut below: Vec<&Region> = building.storeys[..index].iter().map(|own| &own.plan).collect();
        below.dedup();
        below.retain(|other| *other != plan);
        if building.storeys.get(index + 1).is_none_or(|next| next.plan != *plan || next.terms != *terms) {
            let guides = if typical.iter().all(|piece| piece.legs.is_empty()) { guides } else { &[] };
            typical = planner.storey(plan, &typical, guides, &below, &[])?;
        }
        done.push(if pins.is_empty() {
            typical.clone()
        } else {
            planner.storey(plan, &typical, &[], &below, pins)?
        });
    }
    done.reverse();
    Ok(done)
}

impl Planner<'_> {
    fn storey(
        &self,
        plan: &Region,
        above: &[Piece],
        guides: &[Leg],
        below: &[&Region],
        pins: &[Pin],
    ) -> Result<Vec<Piece>> {
        let mut outlines = plan.pieces();
        outlines.sort_by_key(|outline| -in_steps(outline.area(), 0.01));
        let piece = |outline: Region| {
            let is_over = |piece: &&Piece| {
                piece
                    .plan
                    .of_use(Use::Core)
                    .any(|core| outline.contains(Rect::around(core.points()).centre()))
            };
            let above: Vec<&Piece> = above.iter().filter(is_over).collect();
            let pins: Vec<Pin> = pins.iter().copied().filter(|pin| outline.contains(pin.point)).collect();
            self.piece(outline, &above, guides, below, &pins)
        };
        outlines.into_iter().map(piece).collect()
    }

    fn piece(
        &self,
        outline: Region,
        above: &[&Piece],
        guides: &[Leg],
        below: &[&Region],
        pins: &[Pin],
    ) -> Result<Piece> {
        let Self { building, terms, cancel } = *self;
        let failed = |outline: Region, shortfall| {
            let plan =
                FloorPlan { units: Vec::new(), rest: vec![outline.clone()], shortfalls: vec![shortfall] };
            Ok(Piece { cost: 3.0 * outline.area(), outline, plan, legs: Vec::new() })
        };
        if outline.area() < terms.smallest_area() + 30.0 {
            let shortfall = Shortfall::TooSmall { smallest: terms.smallest_area(), floor: outline.area() };
            return failed(outline, shortfall);
        }
        let outer = outline.rings.iter().filter(|ring| planar::ring_area(ring) > 0.0);
        let plate = &Plate {
            inside: offset(&outline, -terms.wall, cancel)?,
            facade: shapes::sides_of(&outline),
            street: outer.flat_map(|ring| planar::around(ring)).collect(),
            plan: outline.clone(),
        };
        let cores: Vec<Region> = above.iter().flat_map(|piece| piece.plan.of_use(Use::Core)).collect();
        let placed: Vec<DVec2> =
            building.cores.iter().copied().filter(|&point| outline.contains(point)).collect();
        let setting = Setting { plate, terms, above: &cores, below, placed: &placed, pins };
        let skeleton = Skeleton::of(&outline, cancel)?;
        let mut best: Option<(Attempt, Vec<Leg>)> = None;
        let mut tried: Vec<(Region, Corners)> = Vec::new();
        for (way, corners) in self.ways(&skeleton, !above.is_empty()) {
            let Route { legs, region } = self.route(way, &outline, &skeleton, above, guides)?;
            let region = region.map(|region| shapes::common(&region, &outline)).transpose()?.flatten();
            let Some(region) = region.map(|region| shapes::without(&region, &cores)).transpose()?.flatten()
            else {
                continue;
            };
            if tried.iter().any(|(known, rule)| *rule == corners && *known == region) {
                continue;
            }
            let shifts = SHIFTS.into_iter().filter(|_| outline.area() < SMALL_FLOOR).map(Choice::Shifted);
            for choice in [Choice::Best, Choice::OtherRow].into_iter().chain(shifts.collect::<Vec<_>>()) {
                cancel.check()?;
                let attempt = match setting.attempt(&region, corners, choice) {
                    Err(GeometryError::NoArea) => None,
                    other => other?,
                };
                let Some(attempt) = attempt else { continue };
                if attempt.is_sound {
                    return Ok(Piece { outline, plan: attempt.plan, cost: attempt.cost, legs });
                }
                if best.as_ref().is_none_or(|(known, _)| ranked(attempt.cost) < ranked(known.cost)) {
                    best = Some((attempt, legs.clone()));
                }
            }
            tried.push((region, corners));
        }
        match best {
            Some((Attempt { plan, cost, .. }, legs)) => Ok(Piece { outline, plan, cost, legs }),
            None => failed(outline, Shortfall::NoPlan { depth: 2.0 * skeleton.heart.1 }),
        }
    }

    /// In the order in which they are tried.
    fn ways(&self, skeleton: &Skeleton, has_floor_above: bool) -> Vec<(Way, Corners)> {
        use Corners::{After, Before, Longer, Shorter};
        let mut ways = Vec::new();
        if !self.building.corridor.is_empty() {
            return [Longer, Shorter, Before, After].map(|corners| (Way::Drawn, corners)).into();
        }
        let [short, long] = SHORTEST_WINGS;
        for (shortest, ends, corners) in [
            (short, Ends::Short, Longer),
            (short, Ends::Long, Shorter),
            (short, Ends::Spurred, Longer),
            (short, Ends::Short, Shorter),
            (short, Ends::Shortest, Longer),
            (long, Ends::Long, Longer),
            (short, Ends::OneOpen, Longer),
            (short, Ends::Open, Longer),
        ] {
            ways.push((Way::Wings { shortest, ends }, corners));
        }
        if skeleton.is_deep(self.terms) {
            ways.extend(
                RING_DEPTHS
                    .into_iter()
                    .flat_map(|depth| [Longer, Before].map(|corners| (Way::Ring { depth }, corners))),
            );
        }
        if has_floor_above {
            ways.insert(0, (Way::AsAbove, Longer));
            ways.extend([Shorter, Before].map(|corners| (Way::AsAbove, corners)));
            ways.extend(RING_DEPTHS.first().map(|&depth| (Way::RingAndAbove { depth }, Longer)));
        }
        ways
    }

    fn route(
        &self,
        way: Way,
        outline: &Region,
        skeleton: &Skeleton,
        above: &[&Piece],
        guides: &[Leg],
    ) -> Result<Route> {
        let Self { building, terms, cancel } = *self;
        let legs_above: Vec<Leg> = above.iter().flat_map(|piece| piece.legs.clone()).collect();
        let corridors_above = || above.iter().flat_map(|piece| piece.plan.of_use(Use::Corridor));
        let along = |legs: Vec<Leg>| {
            let region = corridor::along(&Vec::from_iter(legs.iter().map(|leg| leg.line)), terms.corridor)?;
            Ok(Route { legs, region })
        };
        match way {
            Way::Drawn => {
                Ok(Route { legs: Vec::new(), region: corridor::along(&building.corridor, terms.corridor)? })
            }
            Way::Wings { shortest, ends } => {
                let wall = if ends == Ends::Shortest { 0.0 } else { terms.wall };
                let mut wings = skeleton.wings(shortest, &Terms { wall, ..terms.clone() });
                wings.iter_mut().for_each(|wing| wing.follow(&[&legs_above, guides].concat(), terms));
                along(corridor::with_ends(wings::legs(&wings, outline), ends, outline, terms))
            }
            Way::Ring { depth } => Ok(Route {
                legs: Vec::new(),
                region: corridor::round_the_middle(outline, depth, terms, cancel)?,
            }),
            Way::AsAbove => {
                let is_alike = above.iter().all(|piece| piece.outline == *outline) || legs_above.is_empty();
                let region = if is_alike { shapes::union(&Vec::from_iter(corridors_above()))? } else { None };
                Ok(Route { legs: legs_above, region })
            }
            Way::RingAndAbove { depth } => {
                let Some(ring) = corridor::round_the_middle(outline, depth, terms, cancel)? else {
                    return Ok(Route { legs: Vec::new(), region: None });
                };
                let mut parts: Vec<Region> = corridors_above().collect();
                let spokes: Vec<Side> =
                    parts.iter().filter_map(|inner| corridor::spoke(inner, &ring, terms.corridor)).collect();
                parts.extend(corridor::along(&spokes, terms.corridor)?.into_iter().chain([ring]));
                Ok(Route { legs: Vec::new(), region: shapes::union(&parts)? })
            }
        }
    }
}

/// How a corridor is found.
#[derive(Clone, Copy)]
enum Way {
    Drawn,
    Wings {
        shortest: f64,
        ends: Ends,
    },
    Ring {
        depth: f64,
    },
    AsAbove,
    /// For a podium under a tower: the tower's corridor, joined to a ring.
    RingAndAbove {
        depth: f64,
    },
}

//! Floors divided into flats, corridors and cores.

use super::regions::{self, Plan};
use crate::base::digest::Digest;
use crate::base::words::Unknown;
use crate::base::{limits, memo::Memoised};
use crate::geometry::{Bounds, Plane, Region, SURVEY};
use crate::kinds::{elements, floors, parts};
use crate::node::{Context, Deferred, NodeError, Result, Spec, Tag, node};
use crate::planning::brief::Mix;
use crate::planning::flats::{self, Building, FloorPlan, Pin, Storey, Terms, Unit};
use crate::planning::pose::Pose;
use crate::planning::shapes::{Side, total_length};
use crate::shape::{Frontage, Identity, Item, Particulars, Record, Scalar, Shapes, Tags, quantised};
use glam::{DAffine3, DVec2, DVec3};
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The most flats that one floor may have room for.
const MOST_ON_A_FLOOR: f64 = 2000.0;

pub fn spec() -> Spec {
    FlatsInputs::spec("Buildings")
}

node! {
    /// Divides each floor into flats to a mix, with a corridor and cores. Each flat has from its least area to 1.3 times
    /// that, a door on the corridor, a metre of facade for each 10 m² of that least area, and a core within reach. Cores stand on each other.
    Once "flats" ["apartments", "units", "unit mix", "corridor", "core", "housing", "test fit"] => flats;
    role Role::default()
        .taking(Thing::Floors, "shapes")
        .taking(Thing::Lines, "route")
        .taking(Thing::Spots, "cores")
        .taking(Thing::Labels, "fixed")
        .giving(Thing::Units, "shapes")
        .offered("flats", Thing::Floors);
    struct FlatsInputs<'a> {
        /// Plan regions, as `storeys` gives them.
        shapes: &'a Shapes = shapes(),
        /// Paths that the corridor follows instead, on every floor that they lie over or under.
        route: &'a Shapes = optional_shapes(),
        /// Frames near which the cores stand instead, at any height.
        cores: &'a Shapes = optional_shapes(),
        /// Points on floors. The flat at each is of the type that its tag `unit`, or else `room`, names.
        fixed: &'a Shapes = optional_shapes(),
        /// For each type of flat: its name, its least area in m², and its share by count.
        mix: Deferred = text("1B 50 30% | 2B 70 50% | 3B 86 20%").handled_as(Handle::Mix),
        /// Its width, to the middles of its walls.
        corridor: Deferred = size(1.6).within(0.9, 10.0),
        /// The longest walk along the corridor from a flat to a core.
        travel: Deferred = size(30.0).within(3.0, 1000.0),
        /// The strip along the outline that is no part of a flat's area.
        wall: Deferred = size_or_zero(0.3).within(0.0, 2.0),
    }
    reads {
        unit: Tag,
        room: Tag,
    }
    outputs FlatsOutput {
        /// Regions that tile each floor, tagged `use`: `flat`, `corridor`, `core` or `store`. A flat also has `unit`, which is its type;
        /// `flat`, its number; `net_area`; `facade`, in metres; `walk`, to the nearest core; and `aspects`, 1 or 2.
        Shapes: Shapes,
        /// The floors, or their pieces, in which no flat fits.
        Rest: Shapes,
        /// How many flats there are.
        Count: Number,
        /// The greatest difference between a type's share of all the flats and its share in the mix, from 0 to 1.
        MixError: Number,
        /// The flats' area within the outer wall, as a share of the floors'.
        NetToGross: Number,
        /// The longest walk from a flat to a core, in metres.
        Walk: Number,
        /// The share of the flats that face two ways or more.
        DualAspect: Number,
    }
}

/// The paths and points that lie on a floor, each with its fault if it has one.
type Guides = FxHashMap<Identity, Option<Unknown>>;

/// The floors of one building, from the lowest up.
struct Block<'a> {
    floors: Vec<Plan<'a>>,
    /// The plan of this frame, seen in the pose, has the building's own axes.
    frame: DAffine3,
    pose: Pose,
    building: Building,
}

#[derive(Clone)]
struct Known(Arc<Vec<FloorPlan>>);

impl Memoised for Known {
    fn claim_bytes(&self) -> usize {
        let units = self.0.iter().flat_map(|floor| &floor.units);
        units.map(|unit| size_of::<Unit>() + 3 * unit.plan.heap_bytes()).sum()
    }
}

impl FlatsInputs<'_> {
    fn terms(&self, cx: &Context, floor: &Plan) -> Result<Terms> {
        let mix = Mix::parse(&cx.work_out(self.mix, floor.item)?.to_string());
        let mix = mix.map_err(|cause| NodeError::Other(cause.to_string()).in_input("mix"))?;
        let number = |input| -> Result<f64> { Ok(cx.work_out(input, floor.item)?.number()?) };
        let terms = Terms {
            mix,
            corridor: number(self.corridor)?,
            travel: number(self.travel)?,
            wall: number(self.wall)?,
        };
        if floor.region.area() > MOST_ON_A_FLOOR * terms.smallest_area() {
            let cause = format!(
                "a floor of {:.0} m² has room for over {MOST_ON_A_FLOOR} flats; divide it first",
                floor.region.area()
            );
            return Err(NodeError::Other(cause).in_input("shapes"));
        }
        Ok(terms)
    }

    /// `used` collects the guides that bear on it.
    fn block<'a>(&self, cx: &Context, mut floors: Vec<Plan<'a>>, used: &mut Guides) -> Result<Block<'a>> {
        floors.sort_by_key(Plan::level);
        let frame = floors::level_frame(floors[0].item);
        let in_frame = |floor: &Plan| floor.region.in_plan_of(&floor.item.matrix_in(&frame));
        let plans: Vec<Region> = floors.iter().map(in_frame).collect::<std::result::Result<_, _>>()?;
        let pose = Pose::of_stack(&plans[0], &plans[1..]);
        let seen = |item: &Item, point: DVec3| {
            pose.seen(Plane::Plan.project(item.matrix_in(&frame).transform_point3(point)))
        };
        let spot = |item: &Item| {
            let bounds = item.geometry.bounds();
            seen(item, if bounds.is_empty() { DVec3::ZERO } else { bounds.centre() })
        };
        let column =
            floors.iter().map(|floor| floor.item.rough_bounds()).fold(Bounds::EMPTY, Bounds::union).column();
        let near =
            |list: &Shapes| Vec::from_iter(list.iter().filter(|item| floors::reach(item).touches(&column)));

        let mut building = Building { storeys: Vec::new(), corridor: Vec::new(), cores: Vec::new() };
        let fixed = near(self.fixed);
        for (floor, plan) in floors.iter().zip(&plans) {
            let (plan, terms) = (pose.seen_region(plan)?, self.terms(cx, floor)?);
            let is_on_it = |item: &&Item| {
                let above = floors::reach(item).min.y - floor.item.frame.translation.y;
                (-10.0 * SURVEY..2.0).contains(&above) && plan.contains(spot(item))
            };
            let mut pins = Vec::new();
            for item in fixed.iter().filter(is_on_it) {
                let flat_type = self.type_of(item, &terms.mix);
                pins.extend(flat_type.as_ref().map(|&flat_type| Pin { point: spot(item), flat_type }));
                used.insert(item.identity, flat_type.err());
            }
            building.storeys.push(Storey { plan, terms, pins });
        }
        let is_over = |point: DVec2| building.storeys.iter().any(|storey| storey.plan.contains(point));
        for item in near(self.cores).iter().filter(|item| is_over(spot(item))) {
            used.insert(item.identity, None);
            building.cores.push(spot(item));
        }
        for item in near(self.route) {
            let paths = item.geometry.paths();
            let lines: Vec<Side> = paths
                .iter()
                .flat_map(|path| path.segments())
                .map(|ends| ends.map(|end| seen(&item, end)))
                .collect();
            if lines
                .iter()
                .any(|&line| building.storeys.iter().any(|storey| !storey.plan.spans_along(line).is_empty()))
            {
                used.insert(item.identity, None);
                building.corridor.extend(lines);
            }
        }
        let is_short = limits::ROUTE.check(building.corridor.len());
        is_short.map_err(|error| NodeError::from(error).in_input("route"))?;
        Ok(Block { floors, frame, pose, building })
    }

    /// The place in a mix of the type that a point names.
    fn type_of(&self, point: &Item, mix: &Mix) -> std::result::Result<usize, Unknown> {
        let name = [self.unit, self.room]
            .into_iter()
            .filter_map(|tag| tag.of(point))
            .find(|name| *name != Scalar::EMPTY);
        let name = name.unwrap_or(Scalar::EMPTY).to_string();
        let names = || mix.0.iter().map(|own| own.name.as_str());
        names().position(|own| own == name).ok_or_else(|| Unknown::new("type of flat", &name, names()))
    }
}

fn flats(cx: &mut Context, inputs: FlatsInputs) -> Result {
    let items = inputs.shapes.items();
    let mut buildings = IndexMap::<Identity, Vec<Plan>>::new();
    for floor in regions::plans(cx, &items) {
        limits::FLOOR_CORNERS.check(floor.region.points().count())?;
        buildings.entry(floor.building().unwrap_or(floor.item.identity)).or_default().push(floor);
    }
    let mut used = Guides::default();
    let blocks: Vec<Block> =
        buildings.into_values().map(|floors| inputs.block(cx, floors, &mut used)).collect::<Result<_>>()?;
    for (input, list) in [("route", inputs.route), ("cores", inputs.cores), ("fixed", inputs.fixed)] {
        for (index, item) in list.iter().enumerate() {
            let fault = match used.get(&item.identity) {
                Some(None) => continue,
                Some(Some(unknown)) => unknown.to_string(),
                None => "it lies on no floor".to_owned(),
            };
            cx.warn_of(index, &item, format_args!("what is wired to `{input}` has no effect: {fault}"));
        }
    }
    let shared: &Context = cx;
    let lay_out = |block: &Block| {
        shared.share(Digest::of(&("flats", &block.building)), || {
            Ok(Known(Arc::new(flats::lay_out(&block.building, shared.cancel())?)))
        })
    };
    let known: Vec<Result<Known>> = blocks.par_iter().map(lay_out).collect();

    let mut floors: Vec<LaidOut> = Vec::new();
    for (block, known) in blocks.iter().zip(&known) {
        match known {
            Ok(Known(plans)) => {
                floors.extend(plans.iter().enumerate().map(|(storey, plan)| LaidOut { block, storey, plan }))
            }
            Err(error) if error.fails_whole_node() => return Err(error.clone()),
            Err(error) => block.floors.iter().for_each(|floor| cx.reject(floor.index, floor.item, error)),
        }
    }
    let counts: Vec<(Plan, usize)> =
        floors.iter().map(|floor| (floor.source(), floor.flats().count())).collect();
    for (index, (floor, first_number)) in floors.iter().zip(regions::first_numbers(&counts)).enumerate() {
        let is_told = floor.storey > 0 && floors[index - 1].plan.shortfalls == floor.plan.shortfalls;
        for shortfall in floor.plan.shortfalls.iter().filter(|_| !is_told) {
            let outcome = if shortfall.leaves_no_flat() { "; it goes to `rest`" } else { "" };
            cx.warn_of(floor.source().index, floor.source().item, format_args!("{shortfall}{outcome}"));
        }
        floor.emit(cx, first_number)?;
    }
    emit_figures(cx, &floors);
    Ok(())
}

struct LaidOut<'a> {
    block: &'a Block<'a>,
    storey: usize,
    plan: &'a FloorPlan,
}

impl LaidOut<'_> {
    fn source(&self) -> Plan<'_> {
        self.block.floors[self.storey]
    }

    fn mix(&self) -> &Mix {
        &self.block.building.storeys[self.storey].terms.mix
    }

    fn flats(&self) -> impl Iterator<Item = (&Unit, flats::Flat)> {
        self.plan.units.iter().filter_map(|unit| Some((unit, unit.flat()?)))
    }

    fn tags(&self, unit: &Unit, number: usize) -> Tags {
        let flat = unit.flat();
        let figure = |figure: Option<f64>| {
            Scalar::from(figure.map_or(0.0, |figure| (figure.min(1e6) * 1e6).round() / 1e6))
        };
        Tags::from([
            ("use", unit.used_as.name().into()),
            (
                "unit",
                flat.map_or(Scalar::EMPTY, |flat| Scalar::Text(self.mix().0[flat.flat_type].name.clone())),
            ),
            ("flat", flat.map_or(Scalar::EMPTY, |_| number.into())),
            ("net_area", figure(flat.map(|flat| flat.area))),
            ("facade", figure(Some(total_length(&unit.facade)))),
            ("walk", figure(flat.map(|flat| flat.walk))),
            ("aspects", unit.aspects().into()),
        ])
    }

    fn emit(&self, cx: &mut Context, first_number: usize) -> Result {
        let source = self.source();
        let pose = Pose(regions::between(&self.block.frame, &source.item.frame) * self.block.pose.0);
        cx.announce(self.plan.units.len())?;
        let mut earlier = FxHashMap::<&str, usize>::default();
        for (index, unit) in self.plan.units.iter().enumerate() {
            let rank = earlier.entry(unit.used_as.name()).or_default();
            let key = Identity::of(&(unit.used_as.name(), std::mem::replace(rank, *rank + 1)));
            let region = pose.placed_region(&unit.plan)?;
            let (origin, _) = parts::origin_and_size(&region);
            let about_origin = |sides: &[Side]| {
                pose.placed_sides(sides)
                    .into_iter()
                    .map(|side| side.map(|end| (end - origin).map(quantised)))
                    .collect()
            };
            let is_handed = unit.flat().is_some_and(|flat| flat.is_handed) != pose.is_mirrored();
            let frontage = Frontage {
                facade: about_origin(&unit.facade),
                corridor: about_origin(&unit.corridor),
                is_handed,
            };
            let record = Record::default().with_particulars(Particulars::Frontage(Arc::new(frontage)));
            elements::emit_whole(
                cx,
                source.part(key, &region, &self.tags(unit, first_number + index)),
                record,
            )?;
        }
        for (index, piece) in self.plan.rest.iter().enumerate() {
            cx.emit_to(
                FlatsOutput::Rest,
                source.part(Identity::numbered(index), &pose.placed_region(piece)?, &Tags::default()),
            )?;
        }
        Ok(())
    }
}

fn emit_figures(cx: &mut Context, floors: &[LaidOut]) {
    let flats = || floors.iter().flat_map(LaidOut::flats);
    let count = flats().count() as f64;
    let mut surpluses = IndexMap::<&str, f64>::new();
    for floor in floors {
        for (index, own) in floor.mix().0.iter().enumerate() {
            let surplus =
                floor.flats().map(|(_, flat)| f64::from(flat.flat_type == index) - floor.mix().share(index));
            *surpluses.entry(&own.name).or_default() += surplus.sum::<f64>();
        }
    }
    let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
    let gross = floors.iter().map(|floor| floor.source().region.area()).sum();
    cx.emit_number(FlatsOutput::Count, count);
    cx.emit_number(
        FlatsOutput::MixError,
        share(surpluses.values().map(|own| own.abs()).fold(0.0, f64::max), count),
    );
    cx.emit_number(FlatsOutput::NetToGross, share(flats().map(|(_, flat)| flat.area).sum(), gross));
    cx.emit_number(FlatsOutput::Walk, flats().map(|(_, flat)| flat.walk.min(1e6)).fold(0.0, f64::max));
    cx.emit_number(
        FlatsOutput::DualAspect,
        share(flats().filter(|(unit, _)| unit.aspects() > 1).count() as f64, count),
    );
}

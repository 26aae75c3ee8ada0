//! Regions divided into rooms.

use super::regions::{self, Plan};
use super::sites;
use crate::base::digest::Digest;
use crate::base::{limits, memo::Memoised};
use crate::geometry::{Bounds, Bvh, Partition, Region, SURVEY};
use crate::kinds::{partitions, party};
use crate::node::{Context, Deferred, NodeError, Result, Spec, Tag, node};
use crate::planning::brief::Programme;
use crate::planning::pose::{Pose, in_steps};
use crate::planning::rooms::{self, Fitted, Purpose, Shaft, Site};
use crate::planning::shapes;
use crate::shape::{Identity, Item, Scalar, Shapes, Tags};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::sync::Arc;

/// In metres. The next storey is no further up.
const HIGHEST_STOREY: f64 = 8.0;

pub fn spec() -> Spec {
    RoomsInputs::spec("Buildings")
}

node! {
    /// Divides each flat or floor into rooms to a programme. A `day` room lies on the building's outline. The `link` reaches
    /// every room, and the corridor or else outdoors. A stair or a lift keeps its place on every storey.
    Once "rooms" ["floor plan", "layout", "programme", "program", "interior", "space planning"] => rooms;
    role Role::default()
        .taking(Thing::Units, "shapes")
        .giving(Thing::Layout, "shapes")
        .offered("rooms", Thing::Units)
        .offered("rooms", Thing::Floors);
    struct RoomsInputs<'a> {
        /// Plan regions: those from `flats`, or the floors of a house. One whose `use`, `room` or `part` is `corridor` leads to those beside it.
        shapes: &'a Shapes = shapes(),
        /// For each room: its name and its least area in m², as in `Living 22 day | Bed 11.5 day | Bath 4 | Hall link`.
        /// If it is empty, the region is one room that is named by its `use`.
        programme: Deferred = text("").handled_as(Handle::Programme),
    }
    reads {
        r#use: Tag,
        room: Tag,
        part: Tag,
        storey_height: Tag,
    }
    outputs RoomsOutput {
        /// Regions that tile each region, tagged `room`, `day`, and `number`, which is unique in the building.
        Shapes: Shapes,
        /// The regions in which the programme does not fit, each tagged as one room.
        Rest: Shapes,
    }
}

/// A region for each room of a programme, in the axes of its site.
#[derive(Clone)]
struct Known(Arc<Fitted<Vec<Region>>>);

impl Memoised for Known {
    fn claim_bytes(&self) -> usize {
        self.0.iter().flatten().map(|plan| size_of::<Region>() + plan.heap_bytes()).sum()
    }
}

/// A region that has a programme.
struct Task<'a> {
    /// Its place among the plans.
    own: usize,
    plan: Plan<'a>,
    programme: Arc<Programme>,
    site: Site,
    pose: Pose,
    storey_height: f64,
    /// It stands for the site and the programme.
    key: Digest,
}

/// Whether two plans share over half of the smaller.
fn mostly_overlap(one: &Region, other: &Region) -> bool {
    let shared = shapes::common(one, other).ok().flatten();
    shared.is_some_and(|shared| shared.area() > one.area().min(other.area()) / 2.0)
}

impl Task<'_> {
    fn has_shaft(&self) -> bool {
        self.programme.0.iter().any(|room| Purpose::of(&room.name).is_shaft())
    }

    /// It sees what is in this one's site from another's.
    fn seen_by(&self, other: &Self) -> Pose {
        Pose(
            self.pose.0.inverse()
                * regions::between(&other.plan.item.frame, &self.plan.item.frame)
                * other.pose.0,
        )
    }

    fn lies_on(&self, other: &Self) -> bool {
        let own = self.seen_by(other).seen_region(&self.site.plan);
        own.is_ok_and(|own| mostly_overlap(&own, &other.site.plan))
    }

    /// The stairs and lifts of the storeys over and under it, each once, in its own axes.
    fn shafts_among(&self, placed: &[(Shaft, &Self)]) -> Result<Vec<Shaft>> {
        let mut shafts: Vec<Shaft> = Vec::new();
        for (shaft, owner) in placed.iter().filter(|(_, owner)| owner.lies_on(self)) {
            let pose = owner.seen_by(self);
            let plan = pose.seen_region(&shaft.plan)?;
            let is_same =
                |known: &Shaft| known.purpose == shaft.purpose && mostly_overlap(&known.plan, &plan);
            if !shafts.iter().any(is_same) {
                shafts.push(Shaft { purpose: shaft.purpose, plan, door: pose.seen_sides(&shaft.door) });
            }
        }
        Ok(shafts)
    }

    /// Whether it stands straight over or under another, with the same outline and programme.
    fn repeats(&self, other: &Self) -> bool {
        let is_in_place = self.seen_by(other).0.abs_diff_eq(Pose::IDENTITY.0, 1e-6);
        is_in_place && self.key == other.key
    }
}

/// The tasks in sets that must share their stairs and lifts. Each begins with its smallest, and lowest, whose stair the others take.
fn stacks<'a>(tasks: &'a [Task<'a>]) -> Vec<Vec<&'a Task<'a>>> {
    let with_shafts: Vec<usize> = (0..tasks.len()).filter(|&task| tasks[task].has_shaft()).collect();
    let tree = Bvh::new(with_shafts.iter().map(|&task| tasks[task].plan.item.rough_bounds()));
    let mut sets = Partition::new(tasks.len());
    for &task in &with_shafts {
        let Bounds { min, max } = tasks[task].plan.item.rough_bounds();
        let height = tasks[task]
            .plan
            .item
            .storey
            .as_ref()
            .map_or(HIGHEST_STOREY, |storey| storey.height + 10.0 * SURVEY);
        let above = tree.near(&Bounds { min: min.with_y(max.y + 1.0), max: max.with_y(max.y + height) });
        for other in above
            .into_iter()
            .map(|near| with_shafts[near])
            .filter(|&other| tasks[other].lies_on(&tasks[task]))
        {
            sets.join(task as u32, other as u32);
        }
    }
    let stack = |set: Vec<u32>| {
        let mut stack: Vec<&Task> = set.into_iter().map(|task| &tasks[task as usize]).collect();
        stack.sort_by_key(|task| (in_steps(task.site.plan.area(), 0.01), task.plan.level()));
        stack
    };
    sets.sets().into_iter().map(stack).collect()
}

fn lay_out(cx: &Context, stack: &[&Task]) -> Result<Vec<Known>> {
    let rise =
        stack.iter().filter(|task| task.has_shaft()).map(|task| task.storey_height).fold(0.0, f64::max);
    let lowest = stack.iter().map(|task| task.plan.level()).min();
    let mut shafts: Vec<(Shaft, &Task)> = Vec::new();
    let mut done: Vec<Known> = Vec::with_capacity(stack.len());
    for task in stack {
        if let Some(twin) = stack[..done.len()].iter().position(|other| task.repeats(other)) {
            done.push(done[twin].clone());
            continue;
        }
        let is_upstairs = Some(task.plan.level()) != lowest;
        let site = Site { is_upstairs, rise, shafts: task.shafts_among(&shafts)?, ..task.site.clone() };
        let programme = rooms::with_shafts_for(
            &task.programme,
            stack[1..].iter().filter(|_| done.is_empty()).map(|other| &*other.programme),
        );
        let key = Digest::of(&("rooms", &site, programme.to_string()));
        let known = cx.share(key, || Ok(Known(Arc::new(rooms::lay_out(&site, &programme, cx.cancel())?))))?;
        let own = known.0.iter().flat_map(|plans| rooms::shafts_of(&task.programme, plans));
        shafts.extend(own.map(|shaft| (shaft, *task)));
        done.push(known);
    }
    Ok(done)
}

impl RoomsInputs<'_> {
    /// What a region is called if it is not divided.
    fn name_of(&self, item: &Item) -> Scalar {
        let mut names = [self.r#use, self.room, self.part].into_iter().filter_map(|tag| tag.of(item));
        names.find(|name| *name != Scalar::EMPTY).unwrap_or(Scalar::EMPTY)
    }

    fn tasks<'a>(&self, cx: &Context, plans: &'a [Plan<'a>]) -> Result<Vec<Task<'a>>> {
        let names: Vec<String> =
            plans.iter().map(|plan| self.name_of(plan.item).to_string().to_lowercase()).collect();
        let is_corridor: Vec<bool> = names.iter().map(|name| name.starts_with("corridor")).collect();
        let neighbourhood = sites::neighbourhood(plans, &is_corridor);
        let mut programmes = FxHashMap::<String, Arc<Programme>>::default();
        let mut tasks = Vec::new();
        for (own, &plan) in plans.iter().enumerate() {
            let text = cx.work_out(self.programme, plan.item)?.to_string();
            if !programmes.contains_key(&text) {
                let programme = Programme::parse(&text)
                    .map_err(|cause| NodeError::Other(cause.to_string()).in_input("programme"));
                programmes.insert(
                    text.clone(),
                    Arc::new(programme.map_err(|error| error.in_item(plan.index, plan.item))?),
                );
            }
            let programme = programmes[&text].clone();
            if !programme.0.is_empty() {
                limits::CORNERS.check(plan.region.points().count())?;
                let (site, pose) = neighbourhood.site(own, names[own] == "core")?;
                let storey_height = party::storey_height(self.storey_height.of(plan.item))?;
                let key = Digest::of(&(&site, &text));
                tasks.push(Task { own, plan, programme, site, pose, storey_height, key });
            }
        }
        Ok(tasks)
    }
}

fn room_tags(name: Scalar, is_day: bool, is_link: bool, number: usize) -> Tags {
    Tags::from([
        ("room", name),
        ("day", is_day.into()),
        ("number", number.into()),
        (partitions::LINK, is_link.into()),
    ])
}

fn rooms(cx: &mut Context, inputs: RoomsInputs) -> Result {
    let items = inputs.shapes.items();
    let plans = regions::plans(cx, &items);
    let tasks = inputs.tasks(cx, &plans)?;
    let mut stacks = stacks(&tasks);
    // Equal flats on many storeys are laid out once, and no two threads do the same one.
    let alone = |stack: &[&Task]| (stack.len() == 1).then(|| stack[0].key);
    stacks.sort_by_key(|stack| (Reverse(stack[0].programme.0.len()), alone(stack)));
    let alike: Vec<&[Vec<&Task>]> =
        stacks.chunk_by(|a, b| alone(a).is_some() && alone(a) == alone(b)).collect();
    let shared: &Context = cx;
    let of_alike = |stacks: &&[Vec<&Task>]| {
        stacks.iter().map(|stack| lay_out(shared, stack)).collect::<Result<Vec<_>>>()
    };
    let layouts: Vec<Vec<Vec<Known>>> =
        alike.par_iter().with_max_len(1).map(of_alike).collect::<Result<_>>()?;
    let mut results: Vec<Option<(&Task, &Known)>> = vec![None; plans.len()];
    stacks
        .iter()
        .flatten()
        .zip(layouts.iter().flatten().flatten())
        .for_each(|(task, known)| results[task.own] = Some((task, known)));

    let count = |result: &Option<(&Task, &Known)>| {
        result.map_or(1, |(_, known)| known.0.iter().flatten().count().max(1))
    };
    let counts: Vec<(Plan, usize)> = plans.iter().copied().zip(results.iter().map(count)).collect();
    cx.announce(counts.iter().map(|(_, count)| count).sum())?;
    for ((plan, result), first_number) in plans.iter().zip(results).zip(regions::first_numbers(&counts)) {
        let whole = || plan.item.tagged(&room_tags(inputs.name_of(plan.item), false, false, first_number));
        match result.map(|(task, known)| (task, &*known.0)) {
            None => cx.emit(whole())?,
            Some((_, Err(breach))) => {
                cx.warn_of(
                    plan.index,
                    plan.item,
                    format_args!("the programme does not fit: {breach}; it goes to `rest`"),
                );
                cx.emit_to(RoomsOutput::Rest, whole())?;
            }
            Some((Task { programme, pose, site, .. }, Ok(regions))) => {
                let is_ground_floor = plan.item.storey.as_ref().is_none_or(|storey| storey.number == 0);
                if is_ground_floor && site.lacks_outer_door(programme, regions) {
                    cx.warn_of(
                        plan.index,
                        plan.item,
                        format_args!(
                            "the core has no entrance of its own: no layout lets its link reach outdoors"
                        ),
                    );
                }
                for (index, (room, region)) in programme.0.iter().zip(regions).enumerate() {
                    let namesakes =
                        programme.0[..index].iter().filter(|other| other.name == room.name).count();
                    let is_link = index == rooms::link_of(programme);
                    let tags = room_tags(
                        Scalar::Text(room.name.clone()),
                        room.is_day,
                        is_link,
                        first_number + index,
                    );
                    cx.emit(plan.part(
                        Identity::of(&(&room.name, namesakes)),
                        &pose.placed_region(region)?,
                        &tags,
                    ))?;
                }
            }
        }
    }
    Ok(())
}

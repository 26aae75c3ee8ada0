//! The walls and the spaces of floors that are divided into rooms.
//!
//! [`rooms`] finds the rooms of what is drawn, and [`floor`] what their walls are made of. [`stretches`] finds where those
//! are clear, and [`ways`] where doors would go. [`walls`], [`spaces`] and [`panels`] give the items.

mod floor;
mod panels;
mod rooms;
mod spaces;
mod stretches;
mod walls;
mod ways;

pub use ways::LINK;

use super::floors::{self, Drawn};
use crate::geometry::outline::contact::TOUCHING;
use crate::geometry::{Bvh, Plane, SURVEY};
use crate::node::{Compass, Context, Deferred, EveryTag, NodeError, Result, Spec, node};
use crate::shape::{Geometry, Item, Shapes};
use floor::{DividedFloor, Reading};
use glam::DVec3;
use panels::Panels;
use rayon::prelude::*;
use smol_str::SmolStr;
use stretches::Panel;
use ways::{Links, Ways};

/// Floors whose levels differ by less than this many metres are beside each other.
const BESIDE: f64 = 1.5;
/// So many floors are worked out side by side before their items are given, which bounds the memory.
const FLOORS_AT_ONCE: usize = 64;

pub fn specs() -> Vec<Spec> {
    vec![PartitionsInputs::spec("Buildings").with_outputs_on_demand()]
}

node! {
    /// The walls of the rooms that tile each floor. The outer wall lies inside the floor's outline, and is a storey high
    /// or 3 m. An inner wall is centred on the line between two rooms, and has the tags of both, one's as `other_…`.
    Once "partitions" ["rooms", "inner walls", "floor plan", "interior", "layout"] => partitions;
    role Role::from(MakesSolids)
        .taking(Thing::Floors, "shapes")
        .taking(Thing::Divisions, "shapes")
        .taking(Thing::Labels, "shapes")
        .giving(Thing::Walls, "shapes")
        .giving(Thing::Rooms, "spaces")
        .giving(Thing::Panels, "sides");
    struct PartitionsInputs<'a> {
        /// Plan regions, and paths that divide them or close rooms of their own. A bare frame gives its tags to the room
        /// that it is in. A room is named by its tag `room`, or else `name`, `use` or `part`.
        shapes: &'a Shapes = shapes(),
        /// A thickness, or layers from the outside in, as in `brick 0.1 | insulation 0.1 | block 0.1`.
        outer: Deferred = build_up(0.3),
        /// The inner walls' thickness or layers. It is worked out for each line from both its sides: 0 leaves it open, and otherwise the thicker counts.
        inner: Deferred = build_up(0.1),
        /// Inner walls and spaces stop so far short of the next floor.
        slab: Deferred = size_or_zero(0.25),
        /// How the names of the rooms begin from which others are entered.
        links: &'a SmolStr = text("hall, landing, corridor, lobby, entrance").rare().unkeyed(),
    }
    reads {
        every_tag: EveryTag,
        compass: Compass,
    }
    outputs PartitionsOutput {
        /// The walls, tagged `external`.
        Shapes: Shapes,
        /// A space for each room, with its tags, between the faces of its walls and up to the soffit.
        Spaces: Shapes,
        /// A panel for each clear stretch of wall round each room, on the wall's far face and with +Z out of the room. It has
        /// the room's tags, those of the room beyond as `other_…`, and `external`, `thickness`, `width`, `height`, `bearing`
        /// and `facing`. `widest` is true once for each room and neighbour, and `way_in` where a door would best lead in.
        /// That door's `along` is in `door_along`. `side_name`, `court` and `bow` are as for `sides`.
        /// `twin` numbers the panels of a floor that agree in `room`, `other_room` and `side_name`.
        Sides: Shapes,
        /// What makes no room, or is in none.
        Rest: Shapes,
    }
}

fn partitions(cx: &mut Context, inputs: PartitionsInputs) -> Result {
    let PartitionsInputs { shapes, outer, inner, slab, links, every_tag, compass } = inputs;
    let items = shapes.items();
    let mut level = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if is_level(item) {
            level.push((index, item));
        } else {
            cx.reject(
                index,
                item,
                &NodeError::wrong_item("shapes", "a level plan region or path, or a bare frame", item),
            );
        }
    }
    let reading = Reading { outer, inner, slab, every_tag };
    let drawn = floors::sort(&level);
    let tree = Bvh::new(drawn.iter().map(|floor| floor.bounds));
    let links = Links { names: links, every_tag };
    let wants_panels =
        [PartitionsOutput::Spaces, PartitionsOutput::Sides].into_iter().any(|output| cx.is_wanted(output));
    let mut first_room = 0;
    for (batch, some) in drawn.chunks(FLOORS_AT_ONCE).enumerate() {
        let shared: &Context = cx;
        let divide = |(place, own)| {
            DividedFloor::new(
                shared,
                own,
                &neighbours(&drawn, batch * FLOORS_AT_ONCE + place, &tree),
                &reading,
            )
        };
        let floors: Vec<Result<Option<DividedFloor>>> = some.par_iter().enumerate().map(divide).collect();
        let with_first_room = |floor: &Result<Option<DividedFloor>>| {
            let count = floor.iter().flatten().map(|floor| floor.rooms.len()).sum::<usize>();
            first_room += count;
            first_room - count
        };
        let first_rooms: Vec<usize> = floors.iter().map(with_first_room).collect();
        let find_sides = |(floor, first_room): (&Result<Option<DividedFloor>>, usize)| {
            let floor = floor.as_ref().ok()?.as_ref().filter(|_| wants_panels)?;
            let panels = stretches::panels(floor);
            let ways = Ways::find(floor, &panels, links);
            let are_wanted = shared.is_wanted(PartitionsOutput::Sides);
            let items = if are_wanted {
                Panels { floor, panels: &panels, ways: &ways, compass, first_room }.items()
            } else {
                Vec::new()
            };
            Some(Sides { panels, ways, items })
        };
        let sides: Vec<Option<Sides>> = floors.par_iter().zip(first_rooms).map(find_sides).collect();
        for ((own, floor), sides) in some.iter().zip(floors).zip(sides) {
            let made = floor.and_then(|floor| match floor {
                Some(floor) => emit(cx, &floor, sides),
                None => leave_over(cx, &own.members, "it closes no room"),
            });
            match made {
                Err(error) if !error.fails_whole_node() => cx.reject(own.members[0].0, own.first(), &error),
                other => other?,
            }
        }
    }
    Ok(())
}

/// The stretches of wall round a floor's rooms.
struct Sides {
    panels: Vec<Panel>,
    ways: Ways,
    /// For each panel, if they are wanted.
    items: Vec<Item>,
}

fn emit(cx: &mut Context, floor: &DividedFloor, sides: Option<Sides>) -> Result {
    if floor.rooms_differ {
        cx.warn(
            "the rooms of one floor differ in `outer`, `slab` or `storey_height`, and the first one's count",
        );
    }
    leave_over(cx, &floor.left_over, "it is in no room")?;
    if floor.fabric.spaces.iter().any(Option::is_none) {
        cx.warn("the walls of a room leave no space in it");
    }
    if cx.is_wanted(PartitionsOutput::Shapes) {
        walls::emit(cx, floor)?;
    }
    let Some(Sides { panels, ways, items }) = sides else { return Ok(()) };
    if cx.is_wanted(PartitionsOutput::Spaces) {
        spaces::emit(cx, PartitionsOutput::Spaces.into(), floor, &panels, &ways)?;
    }
    cx.announce(items.len())?;
    items.into_iter().try_for_each(|item| cx.emit_to(PartitionsOutput::Sides, item))
}

fn is_level(item: &Item) -> bool {
    match &item.geometry {
        Geometry::None => true,
        Geometry::Mesh(_) => false,
        flat => {
            let is_plan = flat.region().is_none_or(|region| region.plane == Plane::Plan);
            is_plan && item.rough_bounds().size().y < 2.0 * SURVEY
        }
    }
}

/// The regions of the other floors that may lie against one.
fn neighbours<'a>(drawn: &[Drawn<'a>], index: usize, tree: &Bvh) -> Vec<&'a Item> {
    let mut reach = drawn[index].bounds.grown(TOUCHING);
    reach.min -= DVec3::Y * BESIDE;
    reach.max += DVec3::Y * BESIDE;
    tree.near(&reach)
        .into_iter()
        .filter(|&other| other != index)
        .flat_map(|other| drawn[other].regions())
        .collect()
}

fn leave_over(cx: &mut Context, items: &[(usize, &Item)], reason: &str) -> Result {
    for &(index, item) in items {
        cx.warn_of(index, item, format_args!("{reason}, and goes to `rest`"));
        cx.emit_to(PartitionsOutput::Rest, item.clone())?;
    }
    Ok(())
}

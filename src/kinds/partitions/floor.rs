//! One floor that is divided into rooms, and what each of its walls is made of.

use super::rooms::{self, KnownLayout};
use crate::base::digest::Digest;
use crate::base::memo::Memoised;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::build::rooms::{Fabric, Layout, Leaves, Line};
use crate::geometry::build::{shell, wall::Design};
use crate::geometry::{Region, SURVEY};
use crate::kinds::build_up::BuildUp;
use crate::kinds::floors::Drawn;
use crate::kinds::party;
use crate::node::{Context, Deferred, EveryTag, NodeError, Result};
use crate::shape::{Item, Scalar, Tags, quantised};
use glam::DVec2;
use std::sync::Arc;

const OTHER: &str = "other_";
/// The tags that may name a room, the surest first.
const NAMES: [&str; 4] = ["room", "name", "use", "part"];
const MITRE_LIMIT: f64 = 4.0;

/// What a floor needs of the node's inputs.
pub struct Reading {
    pub outer: Deferred,
    pub inner: Deferred,
    pub slab: Deferred,
    pub every_tag: EveryTag,
}

pub struct Room {
    /// It has the room's tags and identity.
    pub item: Item,
    pub name: String,
    /// The same tags as the room beyond a wall has them.
    pub as_other: Tags,
}

/// A room of another building, which lies against the floor.
pub struct Neighbour {
    pub room: Room,
    pub sides: Vec<[DVec2; 2]>,
    /// The thickness of its outer wall, if the floor is an extension that shares that.
    pub shared_wall: Option<f64>,
}

/// What is built along a line of the layout.
pub struct Division {
    /// As seen from the room that has chosen the build-up.
    pub line: Line,
    pub build_up: BuildUp,
}

/// What all the rooms of a floor have in common.
#[derive(PartialEq)]
pub struct Shell {
    pub wall: BuildUp,
    pub height: f64,
    /// Up to the soffit.
    pub clear_height: f64,
}

pub struct DividedFloor<'a> {
    /// Its outline, in the frame of all that follows.
    pub whole: Item,
    pub layout: Arc<Layout>,
    /// For each room of the layout.
    pub rooms: Vec<Room>,
    /// For each line of the layout.
    pub divisions: Vec<Division>,
    pub shell: Shell,
    pub neighbours: Vec<Neighbour>,
    /// The tags of a room beyond, all empty.
    pub outdoors: Tags,
    pub fabric: Arc<Fabric>,
    /// The labels that are in no room, each after its place in the node's list.
    pub left_over: Vec<(usize, &'a Item)>,
    /// They do not agree on the `shell`.
    pub rooms_differ: bool,
}

#[derive(Clone)]
struct KnownFabric(Arc<Fabric>);

impl Memoised for KnownFabric {
    fn claim_bytes(&self) -> usize {
        self.0.footprints.iter().flatten().chain(&self.0.spaces).flatten().map(Region::heap_bytes).sum()
    }
}

impl Reading {
    /// With the tag `room`.
    fn named(&self, item: &Item) -> Item {
        let mut names = NAMES.iter().filter_map(|tag| self.every_tag.get(item, tag));
        let name = names.find(|name| *name != Scalar::EMPTY).unwrap_or(Scalar::EMPTY);
        item.tagged(&Tags::from([("room", name)]))
    }

    fn room(&self, item: Item) -> Room {
        let name = self.every_tag.get(&item, "room").unwrap_or(Scalar::EMPTY).to_string();
        Room { as_other: self.every_tag.prefixed(&item, OTHER), name, item }
    }

    /// The values of `outer`, the tag `storey_height` and `slab`.
    fn shell_values(&self, cx: &Context, room: &Item) -> Result<(Scalar, Option<Scalar>, Scalar)> {
        let height = self.every_tag.get(room, "storey_height");
        Ok((cx.work_out(self.outer, room)?, height, cx.work_out(self.slab, room)?))
    }

    fn shell(&self, cx: &Context, room: &Item) -> Result<Shell> {
        let (outer, height, slab) = self.shell_values(cx, room)?;
        let height = party::storey_height(height)?;
        let clear_height = quantised(height - slab.number()?);
        if clear_height < SURVEY {
            return Err(
                NodeError::Other("it leaves nothing of the storey's height".to_owned()).in_input("slab")
            );
        }
        Ok(Shell { wall: BuildUp::read("outer", &outer)?, height, clear_height })
    }

    fn differ(&self, cx: &Context, rooms: &[Item]) -> bool {
        let values: Vec<_> = rooms.iter().map(|room| self.shell_values(cx, room).ok()).collect();
        values.iter().any(|own| *own != values[0])
    }

    fn neighbour(&self, cx: &Context, drawn: &Drawn, room: &Item) -> Result<Neighbour> {
        let room = self.named(room);
        let is_house = party::is_extension_of(drawn.first(), &room);
        let shared_wall = if is_house { Some(self.shell(cx, &room)?.wall.thickness) } else { None };
        Ok(Neighbour { sides: party::sides_in(&room, &drawn.frame), room: self.room(room), shared_wall })
    }

    /// `inner` is worked out from both sides. An open line comes first, and then the thicker wall.
    fn division(&self, cx: &Context, line: &Line, rooms: &[Room], shell: &Shell) -> Result<Division> {
        let Some(reversed) = line.reversed() else {
            return Ok(Division { line: line.clone(), build_up: shell.wall.clone() });
        };
        let asked_by = |own: usize, other: usize| {
            cx.work_out(self.inner, &rooms[own].item.tagged(&rooms[other].as_other))
        };
        let asked = [asked_by(line.room, reversed.room)?, asked_by(reversed.room, line.room)?];
        let own = BuildUp::read("inner", &asked[0])?;
        if asked[0] != asked[1] && own.thickness > 0.0 {
            let theirs = BuildUp::read("inner", &asked[1])?;
            if theirs.thickness == 0.0 || theirs.thickness > own.thickness {
                return Ok(Division { line: reversed, build_up: theirs });
            }
        }
        Ok(Division { line: line.clone(), build_up: own })
    }
}

impl<'a> DividedFloor<'a> {
    /// `None` if what is drawn closes no room.
    pub fn new(
        cx: &Context,
        drawn: &Drawn<'a>,
        neighbours: &[&Item],
        reading: &Reading,
    ) -> Result<Option<Self>> {
        let shell = reading.shell(cx, &reading.named(drawn.first()))?;
        // A path may stop at the inner face of the outer wall, also at a slant.
        let reach = 1.5 * shell.wall.thickness.max(0.1);
        let KnownLayout { layout: Some(layout), key } = rooms::layout(cx, drawn, reach)? else {
            return Ok(None);
        };
        let mut items = rooms::items(drawn, &layout);
        let left_over = rooms::apply_labels(drawn, &layout, &mut items);
        let items: Vec<Item> = items.iter().map(|room| reading.named(room)).collect();
        let rooms_differ = reading.differ(cx, &items);
        let neighbours = neighbours.iter().map(|room| reading.neighbour(cx, drawn, room));
        let neighbours: Vec<Neighbour> = neighbours.collect::<Result<_>>()?;

        // Every room has every tag, so that a formula can name any.
        let tags = reading.every_tag;
        let blank = tags.blank(items.iter(), "");
        let outdoors = tags.blank(items.iter().chain(neighbours.iter().map(|own| &own.room.item)), OTHER);
        let whole = rooms::whole(drawn, &layout.outline, blank.under(&tags.shared(items.iter())));
        let room = |item: Item| {
            reading.room(Item {
                tags: blank.under(&item.tags).in_one_layer(),
                storey: whole.storey.clone(),
                ..item
            })
        };
        let rooms: Vec<Room> = items.into_iter().map(room).collect();

        let divisions = layout.lines.iter().map(|line| reading.division(cx, line, &rooms, &shell));
        let divisions: Vec<Division> = divisions.collect::<Result<_>>()?;
        let fabric = fabric(cx, (&layout, key), &divisions, &shell, &house_sides(&neighbours))?;
        Ok(Some(Self {
            whole,
            layout,
            rooms,
            divisions,
            shell,
            neighbours,
            outdoors,
            fabric,
            left_over,
            rooms_differ,
        }))
    }
}

impl Shell {
    pub fn design(&self) -> Design {
        Design {
            faces: [-self.wall.thickness, 0.0],
            height: self.height,
            mitre_limit: MITRE_LIMIT,
            cuts: [None; 2],
        }
    }
}

impl Division {
    pub fn is_open(&self) -> bool {
        self.build_up.thickness == 0.0
    }

    fn leaves(&self) -> Leaves {
        if self.line.other.is_none() || self.is_open() {
            Leaves::new()
        } else if self.build_up.layers.is_empty() {
            vec![self.build_up.thickness]
        } else {
            self.build_up.layers.iter().map(|layer| layer.thickness).collect()
        }
    }
}

/// Of the houses whose walls the floor shares.
pub fn house_sides(neighbours: &[Neighbour]) -> Vec<[DVec2; 2]> {
    neighbours.iter().filter(|own| own.shared_wall.is_some()).flat_map(|own| own.sides.clone()).collect()
}

fn fabric(
    cx: &Context,
    (layout, layout_key): (&Layout, Digest),
    divisions: &[Division],
    shell: &Shell,
    house: &[[DVec2; 2]],
) -> Result<Arc<Fabric>> {
    let leaves: Vec<Leaves> = divisions.iter().map(Division::leaves).collect();
    let left_rooms: Vec<usize> = divisions.iter().map(|own| own.line.room).collect();
    let cancel = cx.cancel();
    let KnownFabric(fabric) =
        cx.share(cx.key(&((layout_key, shell.wall.thickness, house), &leaves, left_rooms)), || {
            let mut regions = vec![layout.outline.clone()];
            if shell.wall.thickness > 0.0 {
                let legs = shell::legs(&layout.outline, house);
                regions.extend(shell::footprint(&layout.outline, legs.as_deref(), &shell.design(), cancel)?);
            }
            let interior = combine_regions(&regions, Operation::Subtract)?;
            let lines: Vec<&Line> = divisions.iter().map(|own| &own.line).collect();
            Ok(KnownFabric(Arc::new(Fabric::new(layout, &lines, &leaves, interior.as_ref())?)))
        })?;
    Ok(fabric)
}

//! The panels on the walls round each room, which know what lies beyond.

use super::floor::{Floor, OTHER};
use crate::geometry::build::rooms::{Crossing, Line, Stretch, ways_in};
use crate::geometry::outline::contact::{contacts, free_stretches, stretch_of};
use crate::geometry::outline::side_names::{Chain, side_names};
use crate::geometry::{FLUSH, Plane, Region};
use crate::node::{Compass, Context, EveryTag, OutputId, Result};
use crate::shape::{Identity, Item, Tags, bucket, quantised};
use glam::{DAffine3, DVec2, DVec3, dvec2};
use std::cmp::Reverse;

/// In metres. A door needs so much wall.
const NARROWEST_DOORWAY: f64 = 0.85;

pub struct Panels<'a> {
    pub links: &'a str,
    pub every_tag: EveryTag,
    pub compass: Compass,
    /// On the earlier floors.
    pub rooms_so_far: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Beyond {
    Outdoors,
    Room(usize),
    Neighbour(usize),
}

struct Panel {
    room: usize,
    beyond: Beyond,
    stretch: Stretch,
    is_way_in: bool,
}

impl Panel {
    fn way(&self) -> DVec2 {
        self.stretch.face[1] - self.stretch.face[0]
    }
}

impl Panels<'_> {
    pub fn emit(&mut self, cx: &mut Context, output: OutputId, floor: &Floor) -> Result {
        if !cx.is_wanted(output) {
            return Ok(());
        }
        let mut panels = panels(floor);
        panels.sort_by_key(|panel| (panel.room, panel.beyond, Reverse(bucket(panel.way().length(), 1e-3))));
        let is_hub = self.choose_ways_in(floor, &mut panels);
        cx.announce(panels.len())?;
        for alike in panels.chunk_by(|a, b| (a.room, a.beyond) == (b.room, b.beyond)) {
            let Panel { room: number, beyond, .. } = alike[0];
            let room = &floor.rooms[number];
            let other = other(floor, beyond);
            // The working tags, here and on each panel, are for `walls_and_openings`.
            let of_room = Tags::from([
                ("external", other.is_none().into()),
                ("height", floor.clear_height.into()),
                ("__hub", is_hub[number].into()),
                ("__room", (self.rooms_so_far + number).into()),
                ("__area", quantised(floor.fabric.spaces[number].as_ref().map_or(0.0, Region::area)).into()),
            ]);
            let theirs = other.map(|other| self.every_tag.prefixed(other, OTHER)).unwrap_or_default();
            let shared = floor.outdoors.under(&theirs).under(&of_room);
            let chains: Vec<Chain> =
                alike.iter().map(|own| Chain { sides: vec![own.way()], is_closed: false }).collect();
            for (index, (panel, name)) in alike.iter().zip(side_names(&chains)).enumerate() {
                let key = Identity::of(&(other.map(|other| other.identity), name));
                let item = self.item(floor, panel, &shared, index == 0);
                cx.emit_to(
                    output,
                    Item { identity: room.identity.child(key), seed: room.seed.child(key), ..item },
                )?;
            }
        }
        self.rooms_so_far += floor.rooms.len();
        Ok(())
    }

    fn item(&self, floor: &Floor, panel: &Panel, shared: &Tags, is_widest: bool) -> Item {
        let Stretch { face: [from, to], thickness } = panel.stretch;
        let (right, width) = Plane::Plan.lift(from - to).normalize_and_length();
        let (width, out) = (quantised(width), right.cross(DVec3::Y));
        let foot = Plane::Plan.lift(from.midpoint(to)) + out * thickness;
        let frame = floor.whole.frame * DAffine3::from_cols(right, DVec3::Y, out, foot);
        let [min, max] = floor.layout.rooms[panel.room].plan.extent();
        let own = Tags::from([
            ("thickness", quantised(thickness).into()),
            ("width", width.into()),
            ("widest", is_widest.into()),
            ("way_in", panel.is_way_in.into()),
            ("__room_is_right", ((min.midpoint(max) - from.midpoint(to)).dot(from - to) > -FLUSH).into()),
        ]);
        let region =
            Region::between(Plane::Wall, dvec2(-width / 2.0, 0.0), dvec2(width / 2.0, floor.clear_height));
        let tags = shared.under(&own).under(&self.compass.tags(frame.z_axis));
        floor.rooms[panel.room].child(0, region.into(), frame, &tags)
    }

    fn is_link(&self, room: &Item) -> bool {
        let name =
            self.every_tag.get(room, "room").map(|name| name.to_string().to_lowercase()).unwrap_or_default();
        self.links
            .split(',')
            .map(str::trim)
            .any(|link| !link.is_empty() && name.starts_with(&link.to_lowercase()))
    }

    /// Marks one panel of each room that is reached through a wall. Gives for each room whether it is entered from outdoors.
    /// The panels of each room and neighbour must be in order, from the widest down.
    fn choose_ways_in(&self, floor: &Floor, panels: &mut [Panel]) -> Vec<bool> {
        let is_link: Vec<bool> = floor.rooms.iter().map(|room| self.is_link(room)).collect();
        let area = |room: usize| floor.layout.rooms[room].plan.area();
        let flat = |room: usize| self.every_tag.get(&floor.rooms[room], "flat");
        let mut crossings = Vec::new();
        let mut doorways = Vec::new();
        for (index, panel) in panels.iter().enumerate() {
            let (into, Beyond::Room(from)) = (panel.room, panel.beyond) else { continue };
            // A way leads through halls if it can, and else through large rooms. A flat is entered by its own hall.
            let passing = if is_link[from] { 10 } else { 100 + (2000.0 / area(from).max(1.0)) as u32 };
            let is_too_narrow = panel.way().length() < NARROWEST_DOORWAY;
            let trespass =
                if flat(from) == flat(into) { 0 } else { 10_000 * (1 + u32::from(!is_link[into])) };
            crossings.push(Crossing {
                from,
                into,
                cost: passing + trespass + 1_000_000 * u32::from(is_too_narrow),
            });
            doorways.push(Some(index));
        }
        for (line, _) in floor.lines.iter().zip(&floor.build_ups).filter(|(_, own)| own.thickness == 0.0) {
            for [from, into] in
                line.other.into_iter().flat_map(|other| [[line.room, other], [other, line.room]])
            {
                crossings.push(Crossing { from, into, cost: 0 });
                doorways.push(None);
            }
        }
        let mut exits = vec![0; floor.rooms.len()];
        crossings.iter().for_each(|crossing| exits[crossing.from] += 1);
        // Upstairs one may arrive in any room.
        let is_upstairs = floor.whole.storey.as_ref().is_some_and(|storey| storey.number > 0);
        let mut may_arrive = vec![is_upstairs; floor.rooms.len()];
        panels.iter().for_each(|panel| may_arrive[panel.room] |= panel.beyond == Beyond::Outdoors);
        // An extension is entered from its house.
        let leads_to_house = |panel: &Panel| matches!(panel.beyond, Beyond::Neighbour(own) if floor.neighbours[own].shared_wall.is_some());
        let from_house =
            (0..panels.len()).filter(|&index| leads_to_house(&panels[index])).min_by_key(|&index| {
                let (panel, width) = (&panels[index], panels[index].way().length());
                let is_to_link = other(floor, panel.beyond).is_some_and(|other| self.is_link(other));
                (width < NARROWEST_DOORWAY, !is_link[panel.room], !is_to_link, Reverse(bucket(width, 1e-3)))
            });
        let first_of_extension = from_house.map(|index| panels[index].room);
        let mut hubs: Vec<usize> = (0..floor.rooms.len()).collect();
        hubs.sort_by_key(|&room| {
            let is_first = Some(room) == first_of_extension;
            Reverse((
                is_first,
                is_link[room] && may_arrive[room],
                may_arrive[room],
                exits[room],
                bucket(area(room), 0.01),
            ))
        });
        let ways = ways_in(&hubs, &crossings);
        for index in ways.iter().flatten().filter_map(|&way| doorways[way]).chain(from_house) {
            panels[index].is_way_in = true;
        }
        (0..ways.len()).map(|room| ways[room].is_none() && Some(room) != first_of_extension).collect()
    }
}

fn other<'a>(floor: &'a Floor, beyond: Beyond) -> Option<&'a Item> {
    match beyond {
        Beyond::Outdoors => None,
        Beyond::Room(room) => Some(&floor.rooms[room]),
        Beyond::Neighbour(neighbour) => Some(&floor.neighbours[neighbour].room),
    }
}

fn panels(floor: &Floor) -> Vec<Panel> {
    let mut panels = Vec::new();
    let mut add = |line: &Line, ends: [DVec2; 2], beyond: Beyond, [offset, thickness]: [f64; 2]| {
        let stretches =
            floor.fabric.stretches(line, ends, offset, thickness).into_iter().filter(|_| thickness > 0.0);
        panels.extend(stretches.map(|stretch| Panel { room: line.room, beyond, stretch, is_way_in: false }));
    };
    for (line, build_up) in floor.lines.iter().zip(&floor.build_ups) {
        let thickness = build_up.thickness;
        if let Some(reversed) = line.reversed() {
            for (own, other) in [(line, reversed.room), (&reversed, line.room)] {
                own.segments()
                    .for_each(|ends| add(own, ends, Beyond::Room(other), [thickness / 2.0, thickness]));
            }
            continue;
        }
        for side in line.segments() {
            for (stretch, beyond) in by_neighbour(floor, side) {
                let shared_wall = if let Beyond::Neighbour(own) = beyond {
                    floor.neighbours[own].shared_wall
                } else {
                    None
                };
                add(line, stretch, beyond, shared_wall.map_or([thickness; 2], |shared| [0.0, shared]));
            }
        }
    }
    panels
}

/// A side of the outline in stretches that each have one thing beyond them.
fn by_neighbour(floor: &Floor, side: [DVec2; 2]) -> Vec<([DVec2; 2], Beyond)> {
    let mut stretches = Vec::new();
    for (index, neighbour) in floor.neighbours.iter().enumerate() {
        stretches.extend(
            contacts(side, &neighbour.sides)
                .into_iter()
                .map(|own| (stretch_of(side, own), Beyond::Neighbour(index))),
        );
    }
    let all: Vec<[DVec2; 2]> =
        floor.neighbours.iter().flat_map(|neighbour| neighbour.sides.clone()).collect();
    stretches.extend(free_stretches(side, &all).into_iter().map(|own| (own, Beyond::Outdoors)));
    stretches
}

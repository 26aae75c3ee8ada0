//! A floor's spaces as items, each with the record of its room.

use super::floor::DividedFloor;
use super::stretches::{Beyond, Panel};
use super::ways::Ways;
use crate::geometry::build::extrude::extrude;
use crate::geometry::outline::contact::{both_ways, shared_stretches};
use crate::geometry::{GeometryError, Plane};
use crate::kinds::{elements, parts};
use crate::node::{Context, OutputId, Result};
use crate::shape::{Class, Item, Particulars, Record, Room, quantised};
use glam::{DAffine3, DVec2};
use std::sync::Arc;

type Sides = Vec<[DVec2; 2]>;

pub fn emit(
    cx: &mut Context,
    output: OutputId,
    floor: &DividedFloor,
    panels: &[Panel],
    ways: &Ways,
) -> Result {
    let height = floor.shell.clear_height;
    let sides = open_lines(floor).into_iter().zip(doorways(floor, panels, ways));
    for (index, (open_lines, doorways)) in sides.enumerate() {
        let Some(plan) = &floor.fabric.spaces[index] else { continue };
        let (origin, _) = parts::origin_and_size(plan);
        let own = parts::about(plan, origin);
        let solid = cx.mesh(&(&own, height), || {
            own.region().map(|plan| extrude(plan, 0.0, height)).ok_or(GeometryError::NoArea)
        })?;
        let about_origin = |ends: [DVec2; 2]| ends.map(|end| (end - origin).map(quantised));
        let open = |side| shared_stretches(side, &open_lines);
        let room = Room {
            gross_area: quantised(floor.layout.rooms[index].plan.area()),
            open_sides: plan.sides().flat_map(open).map(about_origin).collect(),
            doorways: doorways.into_iter().map(about_origin).collect(),
        };
        let record = Record::new(Some(Class::Space), Default::default(), None)
            .with_particulars(Particulars::Room(Arc::new(room)));
        let frame = floor.whole.frame * DAffine3::from_translation(Plane::Plan.lift(origin));
        let space = Item { frame, materials: Default::default(), ..floor.rooms[index].item.holding(solid) };
        cx.emit_to(output, elements::whole(cx, space, record))?;
    }
    Ok(())
}

/// For each room, in both directions.
fn open_lines(floor: &DividedFloor) -> Vec<Sides> {
    let mut by_room = vec![Sides::new(); floor.rooms.len()];
    for line in floor.divisions.iter().filter(|own| own.is_open()).map(|own| &own.line) {
        [line.room]
            .into_iter()
            .chain(line.other)
            .for_each(|room| by_room[room].extend(both_ways(line.segments())));
    }
    by_room
}

/// For each room: its own way in, and those that lead from it.
fn doorways(floor: &DividedFloor, panels: &[Panel], ways: &Ways) -> Vec<Sides> {
    let mut by_room = vec![Sides::new(); floor.rooms.len()];
    for (panel, _) in panels.iter().zip(&ways.is_way_in).filter(|(_, is_way_in)| **is_way_in) {
        let [own, theirs] = panel.doorways();
        by_room[panel.room].push(own);
        if let Beyond::Room(other) = panel.beyond {
            by_room[other].push(theirs);
        }
    }
    by_room
}

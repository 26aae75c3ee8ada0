//! A floor's walls as items.

use super::floor::{self, DividedFloor, Division};
use crate::base::digest::Digest;
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::wall::Design;
use crate::geometry::{GeometryError, Path, Plane};
use crate::kinds::wall_item::{self, Wall};
use crate::kinds::{build_up, landmarks};
use crate::node::{Context, Result};
use crate::shape::{Geometry, Item, Tags, WallLine};

pub fn emit(cx: &mut Context, floor: &DividedFloor) -> Result {
    if floor.shell.wall.thickness > 0.0 {
        emit_outer(cx, floor)?;
    }
    let rooms = |index: usize| {
        let line = &floor.divisions[index].line;
        [line.room, line.other.unwrap_or(line.room)].map(|room| &floor.rooms[room])
    };
    // A wall goes by the two rooms that it parts.
    let pair = |&index: &usize| {
        let [own, other] = rooms(index).map(|room| room.item.identity);
        own.min(other).child(own.max(other))
    };
    let inner: Vec<usize> =
        (0..floor.divisions.len()).filter(|&index| !floor.fabric.footprints[index].is_empty()).collect();
    for (&index, identity) in inner.iter().zip(landmarks::distinct(inner.iter().map(pair))) {
        let [room, other] = rooms(index);
        let tags = room.item.tags.under(&floor.outdoors).under(&other.as_other).under(&external(false));
        let wall = Item { tags, identity, seed: room.item.seed.child(identity), ..floor.whole.clone() };
        emit_inner(cx, floor, index, &wall)?;
    }
    Ok(())
}

fn external(is_external: bool) -> Tags {
    Tags::from([("external", is_external.into())])
}

fn emit_outer(cx: &mut Context, floor: &DividedFloor) -> Result {
    let wall = Wall {
        line: floor.whole.tagged(&floor.outdoors.under(&external(true))),
        design: floor.shell.design(),
        layers: floor.shell.wall.layers.clone(),
        house: floor::house_sides(&floor.neighbours),
        over: Vec::new(),
    };
    for layer in build_up::each_layer(&wall.layers) {
        if let Some(item) = wall.item(cx, layer)? {
            cx.emit(build_up::as_layer(item, &wall.layers, layer))?;
        }
    }
    Ok(())
}

/// `wall` has all but the shape.
fn emit_inner(cx: &mut Context, floor: &DividedFloor, index: usize, wall: &Item) -> Result {
    let Division { line, build_up } = &floor.divisions[index];
    let path = Path::new(line.points.iter().map(|&point| Plane::Plan.lift(point)).collect(), false)?;
    let (half, height) = (build_up.thickness / 2.0, floor.shell.clear_height);
    let design = Design { faces: [-half, half], height, ..floor.shell.design() };
    let whole = WallLine {
        layers: build_up.layers.clone(),
        is_external: Some(false),
        ..WallLine::plain(path.into(), design)
    };
    for (layer, footprint) in build_up::each_layer(&build_up.layers).zip(&floor.fabric.footprints[index]) {
        let Some(plan) = footprint else { continue };
        let footprint = Geometry::from(plan.clone());
        let solid = cx.mesh(&(&footprint, height), || Ok::<_, GeometryError>(extrude(plan, 0.0, height)))?;
        let key = Digest::of(&((&solid, &whole.line, half), &whole.layers, layer));
        let line = WallLine { layer, footprint: Some(footprint), ..whole.clone() };
        let item = wall_item::as_element(cx, wall.holding(solid), vec![line], key);
        cx.emit(build_up::as_layer(item, &build_up.layers, layer))?;
    }
    Ok(())
}

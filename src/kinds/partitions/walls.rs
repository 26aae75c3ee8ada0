//! A floor's walls as items.

use super::floor::{self, Floor, OTHER};
use crate::base::digest::Digest;
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::wall::Design;
use crate::geometry::{GeometryError, Path, Plane};
use crate::kinds::wall_item::{self, Wall};
use crate::kinds::{build_up, landmarks};
use crate::node::{Context, EveryTag, Result};
use crate::shape::{Geometry, Item, Tags, WallLine};

pub fn emit(cx: &mut Context, floor: &Floor, every_tag: EveryTag) -> Result {
    if floor.outer.thickness > 0.0 {
        emit_outer(cx, floor)?;
    }
    // A wall goes by the two rooms that it parts.
    let pair = |index: usize| {
        let line = &floor.lines[index];
        let [own, other] =
            [line.room, line.other.unwrap_or(line.room)].map(|room| floor.rooms[room].identity);
        own.min(other).child(own.max(other))
    };
    let inner: Vec<usize> =
        (0..floor.lines.len()).filter(|&index| !floor.fabric.footprints[index].is_empty()).collect();
    for (&index, identity) in inner.iter().zip(landmarks::distinct(inner.iter().map(|&index| pair(index)))) {
        let line = &floor.lines[index];
        let [room, other] = [line.room, line.other.unwrap_or(line.room)].map(|room| &floor.rooms[room]);
        let tags =
            room.tags.under(&floor.outdoors).under(&every_tag.prefixed(other, OTHER)).under(&external(false));
        emit_inner(
            cx,
            floor,
            index,
            &Item { tags, identity, seed: room.seed.child(identity), ..floor.whole.clone() },
        )?;
    }
    Ok(())
}

fn external(is_external: bool) -> Tags {
    Tags::from([("external", is_external.into())])
}

fn emit_outer(cx: &mut Context, floor: &Floor) -> Result {
    let wall = Wall {
        line: floor.whole.tagged(&floor.outdoors.under(&external(true))),
        design: floor::outer_design(&floor.outer, floor.height),
        layers: floor.outer.layers.clone(),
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
fn emit_inner(cx: &mut Context, floor: &Floor, index: usize, wall: &Item) -> Result {
    let build_up = &floor.build_ups[index];
    let path =
        Path::new(floor.lines[index].points.iter().map(|&point| Plane::Plan.lift(point)).collect(), false)?;
    let half = build_up.thickness / 2.0;
    let design = Design { faces: [-half, half], ..floor::outer_design(build_up, floor.clear_height) };
    let whole = WallLine {
        layers: build_up.layers.clone(),
        is_external: Some(false),
        ..WallLine::plain(path.into(), design)
    };
    for (layer, footprint) in build_up::each_layer(&build_up.layers).zip(&floor.fabric.footprints[index]) {
        let Some(plan) = footprint else { continue };
        let footprint = Geometry::from(plan.clone());
        let solid = cx.mesh(&(&footprint, design.height), || {
            Ok::<_, GeometryError>(extrude(plan, 0.0, design.height))
        })?;
        let key = Digest::of(&((&solid, &whole.line, half), &whole.layers, layer));
        let line = WallLine { layer, footprint: Some(footprint), ..whole.clone() };
        let item = wall_item::as_element(cx, wall.holding(solid), vec![line], key);
        cx.emit(build_up::as_layer(item, &build_up.layers, layer))?;
    }
    Ok(())
}

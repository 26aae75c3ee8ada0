//! The outlines of floor slabs.

use super::{operands, party};
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::build::{shell, wall::Design};
use crate::geometry::{Bounds, Region, SURVEY};
use crate::node::{Context, Result, Spec, node};
use crate::shape::{Geometry, Item, Shapes};
use glam::DVec3;

pub fn specs() -> Vec<Spec> {
    vec![PlateInputs::spec("Buildings")]
}

node! {
    /// Each floor less the outer wall of the floor below, whose top is level with it. So the lowest runs under its walls,
    /// and there is floor in every doorway.
    Each "floor_plate" ["slab outline", "deck"] => floor_plate;
    struct PlateInputs<'a> {
        /// Plan regions, as `storeys` gives them.
        shapes: &'a Item = shapes(),
        /// All the floors.
        among: &'a Shapes = optional_shapes(),
        /// Of the walls, inside the outline.
        thickness: f64 = size_or_zero(0.3),
        /// As that of the walls.
        mitre_limit: Option<f64> = mitre_limit(),
    }
}

fn floor_plate(
    cx: &mut Context,
    PlateInputs { shapes, among, thickness, mitre_limit }: PlateInputs,
) -> Result {
    let plan = operands::plan("shapes", shapes)?;
    let below = floors_below(shapes, among);
    if below.is_empty() || thickness == 0.0 {
        return cx.emit(shapes.clone());
    }
    let walls: Vec<_> = below
        .iter()
        .map(|floor| {
            let mut matrix = floor.matrix_in(&shapes.frame);
            matrix.translation.y = 0.0;
            (&floor.geometry, matrix, party::sides_of_house(floor, among))
        })
        .collect();
    let design = Design {
        faces: [-thickness, 0.0],
        height: 0.0,
        mitre_limit: mitre_limit.unwrap_or(f64::INFINITY),
        cuts: [None; 2],
    };
    let cancel = cx.cancel();
    let plate: Geometry = cx.remember(&(&shapes.geometry, &walls), |_| {
        let mut regions = vec![Region::clone(&plan)];
        for (geometry, matrix, house) in &walls {
            let Some(outline) = geometry.region() else { continue };
            let wall = shell::footprint(outline, shell::legs(outline, house).as_deref(), &design, cancel)?;
            regions.extend(wall.map(|wall| wall.in_plan_of(matrix)).transpose()?);
        }
        Ok(combine_regions(&regions, Operation::Subtract)?.into())
    })?;
    if plate.region().is_some() { cx.emit(shapes.holding(plate)) } else { Ok(()) }
}

/// Those whose walls end at its level. An upper floor that is given without them is taken to stand on its like.
fn floors_below(floor: &Item, among: &Shapes) -> Vec<Item> {
    let Bounds { min, max } = floor.rough_bounds();
    let column = Bounds { min: min - DVec3::Y * party::HIGHEST_STOREY, max: max.with_y(min.y - SURVEY) };
    let mut below = among.near(&column);
    let level = |other: &Item| other.frame.translation.y;
    let nearest = below.iter().map(level).fold(f64::MIN, f64::max);
    below.retain(|other| match &other.storey {
        Some(storey) => !storey.is_top() && (level(other) + storey.height - min.y).abs() < SURVEY,
        None => level(other) > nearest - SURVEY,
    });
    if below.is_empty() && floor.storey.as_ref().is_some_and(|storey| storey.number > 0) {
        below.push(floor.clone());
    }
    below
}

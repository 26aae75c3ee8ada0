//! The uncut solids of the sides of a wall, from the record of its line.

use super::element::{self, WallSide};
use super::guess::NEAR_FLOOR;
use crate::base::digest::Digest;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::wall_sides::{self, Side};
use crate::geometry::outline::side_names::SideName;
use crate::geometry::{Bounds, Plane, Region, Result};
use crate::shape::{Geometry, Keyed, Placed, WallLine};
use glam::{DAffine3, DVec2, DVec3};
use std::sync::Arc;

/// One side of a wall, or of one of its layers, between two floors.
#[derive(Clone)]
pub struct Blank {
    pub name: SideName,
    /// Its number among the storeys that the wall passes.
    pub storey: usize,
    pub side: Arc<WallSide>,
    footprint: Region,
    levels: [f64; 2],
}

/// `floors` are heights in the wall's frame, and `key` stands for them and the wall.
pub fn blanks(line: &Placed<Arc<WallLine>>, floors: &[f64], key: Digest) -> Result<Vec<Blank>> {
    let Bounds { min, max } = line.what.line.bounds();
    let top = max.y + line.what.design.height;
    let floors = floors.iter().filter(|_| element::is_upright(&line.matrix));
    let floors = floors.map(|floor| (floor - line.matrix.translation.y) / line.matrix.y_axis.y);
    let inner = floors.filter(|floor| (min.y + NEAR_FLOOR..top - NEAR_FLOOR).contains(floor));
    let levels: Vec<f64> = [min.y].into_iter().chain(inner).chain([top]).collect();

    let mut blanks = Vec::new();
    for Side { footprint, axis, name } in sides(&line.what)? {
        for (storey, &levels) in levels.array_windows().enumerate() {
            let at_foot = |point| line.matrix.transform_point3(Plane::Plan.lift(point).with_y(levels[0]));
            let side = WallSide {
                blank: solid(&footprint, levels, line.matrix, Digest::of(&(key, name, storey))),
                axis: axis.iter().map(|ends| ends.map(at_foot)).collect(),
                thickness: line.what.own_design().thickness() * scale_across(axis[0], &line.matrix),
                line: line.what.clone(),
                layers: 1,
            };
            blanks.push(Blank { name, storey, side: Arc::new(side), footprint: footprint.clone(), levels });
        }
    }
    Ok(blanks)
}

fn sides(line: &WallLine) -> Result<Vec<Side>> {
    let paths = line.line.paths();
    let design = line.own_design();
    let Some(footprint) = line.footprint.as_ref().and_then(Geometry::region) else {
        return wall_sides::sides(&paths, &design, line.design.thickness());
    };
    let segments = paths.iter().map(|path| design.segments(path)).collect::<Result<Vec<_>>>()?;
    let axis = segments.iter().flatten().map(|segment| segment.axis).collect();
    Ok(vec![Side { footprint: Region::clone(footprint), axis, name: SideName::default() }])
}

fn solid(footprint: &Region, [low, high]: [f64; 2], matrix: DAffine3, key: Digest) -> Placed<Geometry> {
    Placed {
        what: Geometry::Mesh(Keyed::new(Digest::of(&(key, "blank")), extrude(footprint, low, high))),
        matrix,
    }
}

/// How much a matrix thickens a wall along a line.
fn scale_across([from, to]: [DVec2; 2], matrix: &DAffine3) -> f64 {
    let normal = Plane::Plan.lift((to - from).normalize_or(DVec2::X).perp());
    (matrix.matrix3.inverse().transpose() * normal).length_recip()
}

/// The side that the same side of several layers make together.
pub fn of_layers(layers: &[&Blank]) -> Result<Arc<WallSide>> {
    let first = layers[0];
    if layers.len() == 1 {
        return Ok(first.side.clone());
    }
    let thickness: f64 = layers.iter().map(|layer| layer.side.thickness).sum();
    let middle = |segment: usize, end: usize| -> DVec3 {
        let origin = first.side.axis[segment][end];
        let pulls = layers.iter().map(|layer| {
            (layer.side.axis.get(segment).map_or(origin, |ends| ends[end]) - origin) * layer.side.thickness
        });
        origin + pulls.sum::<DVec3>() / thickness
    };
    let axis = (0..first.side.axis.len()).map(|segment| [0, 1].map(|end| middle(segment, end))).collect();
    let footprints: Vec<Region> = layers.iter().map(|layer| layer.footprint.clone()).collect();
    let Some(footprint) = combine_regions(&footprints, Operation::Union)? else {
        return Ok(first.side.clone());
    };
    let key = Digest::of(&Vec::from_iter(layers.iter().map(|layer| layer.side.blank.what.key())));
    let blank = solid(&footprint, first.levels, first.side.blank.matrix, key);
    Ok(Arc::new(WallSide { blank, axis, thickness, line: first.side.line.clone(), layers: layers.len() }))
}

//! Walls, alone and joined.

use super::{booleans, elements, operands};
use crate::geometry::boolean::{Method, Operation};
use crate::geometry::build::extrude::extrude;
use crate::geometry::build::junctions::{FreeEnd, WallLines};
use crate::geometry::build::wall::{self, Design, EndCut};
use crate::geometry::{Bounds, Bvh, FLUSH, GeometryError, SURVEY};
use crate::node::{Context, Result, Spec, choices, node};
use crate::shape::{Class, Fabric, Geometry, Item, Placed, Record, Scalar, Shapes, WallLine, quantised};
use glam::DVec3;
use std::sync::Arc;

#[derive(Clone, Copy)]
enum Side {
    Inside,
    Centre,
    Outside,
}

choices!(Side { "inside" => Inside, "centre" => Centre, "outside" => Outside });

impl Side {
    /// How far to the left of its line a wall's faces lie.
    fn faces(self, thickness: f64) -> [f64; 2] {
        match self {
            Self::Inside => [-thickness, 0.0],
            Self::Centre => [-thickness / 2.0, thickness / 2.0],
            Self::Outside => [0.0, thickness],
        }
    }
}

pub fn specs() -> Vec<Spec> {
    [WallInputs::spec, JoinedWallsInputs::spec].map(|spec| spec("Buildings")).into()
}

node! {
    /// An upright wall with mitred corners, around each plan region or along each path.
    Each "wall" ["partition", "parapet", "kerb"] => wall;
    struct WallInputs<'a> {
        /// Plan regions or paths.
        shapes: &'a Item = shapes(),
        /// Square to the line.
        thickness: f64 = size(0.3),
        /// Above the line, which may slope and step.
        height: f64 = size(3.0),
        /// Where it lies. The inside of a path is on its right.
        side: Side = choice::<Side>(),
        /// Unless it is 0, a corner is cut off at so many times the distance from the line.
        mitre_limit: f64 = mitre_limit(),
    }
}

fn wall(cx: &mut Context, WallInputs { shapes, thickness, height, side, mitre_limit }: WallInputs) -> Result {
    let mitre_limit = operands::mitre_limit(mitre_limit);
    let design = Design { faces: side.faces(thickness), height, mitre_limit, cuts: [None; 2] };
    let solid = build(cx, shapes, design)?;
    if let Some(warning) = plumb_end(shapes) {
        cx.warn(warning);
    }
    cx.emit(solid)
}

fn build(cx: &mut Context, line: &Item, design: Design) -> Result<Item> {
    let cancel = cx.cancel();
    let rounded =
        |EndCut { point, along }| EndCut { point: point.map(quantised), along: along.map(quantised) };
    let design = Design { cuts: design.cuts.map(|cut| cut.map(rounded)), ..design };
    let Design { faces, height, mitre_limit, cuts } = design;
    let ends = cuts.map(|cut| cut.map(|cut| [cut.point, cut.along]));
    let key = (&line.geometry, (faces, height), ends);
    let solid = match &line.geometry {
        Geometry::Path(path) => cx.mesh(&key, || wall::along(path, &design, cancel))?,
        _ => {
            let plan = operands::plan("shapes", line)?;
            cx.mesh(&key, || {
                let band = wall::band(&plan, faces, mitre_limit, cancel)?.ok_or(GeometryError::NoArea)?;
                Ok::<_, GeometryError>(extrude(&band, 0.0, height))
            })?
        }
    };
    let lines = vec![Placed::at_origin(Arc::new(WallLine { line: line.geometry.clone(), design }))];
    let record = Record::new(Some(Class::Wall), Default::default(), None)
        .with_fabric(Fabric { lines, cuttings: Vec::new() }, solid.key());
    Ok(elements::whole(cx, line.holding(solid), record))
}

/// A path that starts or ends straight up or down has no wall there.
fn plumb_end(line: &Item) -> Option<GeometryError> {
    let Geometry::Path(path) = &line.geometry else { return None };
    let is_plumb =
        |&index: &usize| !path.closed && wall::is_riser([path.points[index], path.points[index + 1]]);
    [0, path.points.len() - 2].into_iter().find(is_plumb).map(GeometryError::PathIsPlumb)
}

node! {
    /// As `wall`, for lines that meet or cross. A wall that ends on another stops at its face, and two that end together
    /// fill their corner. Where walls would overlap, the earlier one goes through.
    Once "joined_walls" ["partitions", "junction", "floor plan"] => joined_walls;
    struct JoinedWallsInputs<'a> {
        /// Plan regions or paths. An end meets a wall that it lies in, or within 1 cm of.
        shapes: &'a Shapes = shapes(),
        /// Square to the line.
        thickness: &'a [Scalar] = size(0.3).for_each_of("shapes").unkeyed(),
        /// Above the line, which may slope and step.
        height: &'a [Scalar] = size(3.0).for_each_of("shapes").unkeyed(),
        /// Where it lies. The inside of a path is on its right.
        side: Side = choice::<Side>(),
        /// Unless it is 0, a corner is cut off at so many times the distance from the line.
        mitre_limit: f64 = mitre_limit(),
    }
}

fn joined_walls(cx: &mut Context, inputs: JoinedWallsInputs) -> Result {
    let JoinedWallsInputs { shapes, thickness, height, side, mitre_limit } = inputs;
    let mitre_limit = operands::mitre_limit(mitre_limit);
    let items = shapes.items();
    operands::check_segments(items.iter())?;
    let paths: Vec<_> =
        items.iter().map(|item| operands::paths("shapes", item).unwrap_or_default()).collect();
    let mut lines = Vec::new();
    for (index, paths) in paths.iter().enumerate() {
        lines.push(WallLines {
            paths,
            faces: side.faces(thickness[index].number()?),
            height: height[index].number()?,
        });
    }
    let reach = |(item, lines): (&Item, &WallLines)| {
        let Bounds { min, max } = item.rough_bounds().grown(lines.faces[1] - lines.faces[0] + SURVEY);
        Bounds { min, max: max + DVec3::Y * lines.height }
    };
    let reaches: Vec<Bounds> = items.iter().zip(&lines).map(reach).collect();
    let tree = Bvh::new(reaches.iter().copied());

    let mut walls: Vec<Option<Item>> = Vec::new();
    for (index, item) in items.iter().enumerate() {
        cx.cancel().check()?;
        let mut near = Vec::new();
        tree.touching(&reaches[index], |other| near.extend((other != index).then_some(other)));
        near.sort_unstable();
        let WallLines { faces, height, paths } = lines[index];
        let others = || near.iter().map(|&other| (&lines[other], items[other].matrix_in(&item.frame)));
        let ends = paths.first().and_then(|path| FreeEnd::both(path, height));
        let cuts = ends.map_or([None; 2], |ends| ends.map(|end| end.cut_by(others())));
        let wall = match build(cx, item, Design { faces, height, mitre_limit, cuts }) {
            Err(error) if !error.fails_whole_node() => {
                cx.reject(index, item, &error);
                None
            }
            other => Some(other?),
        };
        if let Some(warning) = plumb_end(item) {
            cx.warn_of(index, item, warning);
        }
        if let Some(wall) = &wall {
            emit_less(cx, wall, near.iter().filter_map(|&other| walls.get(other)?.as_ref()))?;
        }
        walls.push(wall);
    }
    Ok(())
}

fn emit_less<'a>(cx: &mut Context, wall: &Item, earlier: impl Iterator<Item = &'a Item>) -> Result {
    // Walls that only touch, as those of two storeys do, need no boolean.
    let within = wall.rough_bounds().grown(-FLUSH);
    let overlapping = earlier.filter(|other| other.rough_bounds().touches(&within));
    let cutters: Vec<Item> =
        overlapping.map(|other| Item { materials: Default::default(), ..other.clone() }).collect();
    if cutters.is_empty() {
        return cx.emit(wall.clone());
    }
    booleans::combine(cx, wall, &cutters, Operation::Subtract, Method::Auto)
}

//! Dividing each wall into one for each side and storey.

use super::distinct::map_distinct;
use super::element::{self, Element, Place, WallSide};
use super::error::TakeoffError;
use super::storeys::{self, NEAR_FLOOR, Storey};
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::geometry::boolean::{self, Method, Operand, Operation};
use crate::geometry::build::{extrude::extrude, wall_sides};
use crate::geometry::{Bounds, Bvh, FLUSH, Mesh, Path, Plane, Result};
use crate::shape::{Class, Construction, Geometry, Item, Keyed, Placed, WallLine, quantised};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use std::sync::Arc;

/// If its sides leave more than this share of a wall over, it has been reshaped too much to be told by them.
const MOST_LEFT_OVER: f64 = 0.1;
/// A share that is only rounding.
const NOTHING: f64 = 1e-7;
/// What is left over is a wall of its own if it is this high and this long, in metres. Less is a moulding or a pier.
const LEAST_WALL: f64 = 1.0;
/// In a piece's key, the line of what is left over.
const NO_LINE: usize = usize::MAX;

/// One side of a wall between two floors, in the wall's frame.
struct Piece {
    /// The numbers of its line, its side and its storey within the wall.
    key: [usize; 3],
    /// `None` for a wall that has been united with it, and has no line of its own.
    side: Option<Arc<WallSide>>,
    solids: Vec<Geometry>,
}

/// `storeys` gives those of an element's building.
pub fn divide<'a>(
    elements: Vec<Element>,
    storeys: impl Fn(&Element) -> &'a [Storey] + Sync,
    cancel: &Cancel,
) -> std::result::Result<Vec<Element>, TakeoffError> {
    let floors = |wall: &Element| floors_within(wall, storeys(wall));
    let key = |wall: &Element| {
        let [part] = &wall.parts[..] else { return None };
        let record =
            wall.record().filter(|record| wall.is(Class::Wall) && !record.construction.lines.is_empty())?;
        part.solid().map(|_| Digest::of(&(part.shape_key(), record.construction_key(), floors(wall))))
    };
    let divided = map_distinct(&elements, key, |wall, key| {
        cancel.check()?;
        pieces(&wall.parts[0], &floors(wall), key, cancel).map(Arc::new)
    })?;
    let each = |(whole, pieces): (Element, Option<Arc<Vec<Piece>>>)| match pieces {
        Some(pieces) if !pieces.is_empty() => {
            pieces.iter().map(|piece| piece.element(&whole, storeys(&whole))).collect()
        }
        _ => vec![whole],
    };
    Ok(elements.into_par_iter().zip(divided).flat_map_iter(each).collect())
}

/// The heights in its frame of the floors that a wall passes. One that is tagged with a storey is all on that.
fn floors_within(wall: &Element, storeys: &[Storey]) -> Vec<f64> {
    let frame = &wall.parts[0].frame;
    if wall.tag(storeys::TAG).is_some() || !element::is_upright(frame) {
        return Vec::new();
    }
    let within = wall.bounds.min.y + NEAR_FLOOR..wall.bounds.max.y - NEAR_FLOOR;
    let levels = storeys.iter().skip(1).map(|storey| storey.level).filter(|level| within.contains(level));
    let mut floors: Vec<f64> = levels.map(|level| quantised(level - frame.translation.y)).collect();
    floors.dedup_by(|a, b| *a - *b < NEAR_FLOOR);
    floors
}

/// There are none if the wall must stay whole.
fn pieces(wall: &Item, floors: &[f64], key: Digest, cancel: &Cancel) -> Result<Vec<Piece>> {
    let (Some(mesh), Some(element)) = (wall.solid(), &wall.element) else { return Ok(Vec::new()) };
    let construction = &element.record.construction;
    let mut pieces = Vec::new();
    for (number, line) in construction.lines.iter().enumerate() {
        pieces.extend(blanks(number, line, floors, key)?);
    }
    if construction.lines.len() > 1 {
        pieces = without_overlaps(pieces, cancel)?;
    }
    let sides: Vec<Arc<WallSide>> = pieces.iter().filter_map(|piece| piece.side.clone()).collect();
    let blanks: Vec<Operand> = sides.iter().filter_map(|side| operand(&side.blank)).collect();
    let whole = Operand { matrix: wall.stretching(), ..Operand::plain(mesh) };
    let left_over = |solids: &[Mesh]| 1.0 - solids.iter().map(Mesh::volume).sum::<f64>() / wall.volume();

    // Most walls have only been pierced, and piercing each side anew is far quicker than carving it out of the whole.
    let mut solids =
        if mesh.slot_count() == 1 { pierced(&blanks, construction, cancel)? } else { Vec::new() };
    if left_over(&solids).abs() > NOTHING {
        let carve = |blank| combined(&[whole, inheriting(blank)], Operation::Intersect, cancel);
        solids = blanks.iter().map(carve).collect::<Result<_>>()?;
    }
    let left_over = left_over(&solids);
    if !(-NOTHING..MOST_LEFT_OVER).contains(&left_over) {
        return Ok(Vec::new());
    }
    let keyed =
        |name: [usize; 3], mesh: Mesh| Geometry::Mesh(Keyed::new(Digest::of(&(key, name)), mesh.compacted()));
    for (piece, solid) in pieces.iter_mut().zip(solids).filter(|(_, solid)| !solid.triangles.is_empty()) {
        piece.solids.push(keyed(piece.key, solid));
    }
    pieces.retain(|piece| !piece.solids.is_empty());
    if left_over > NOTHING {
        let operands: Vec<Operand> = [whole].into_iter().chain(blanks.iter().map(inheriting)).collect();
        let scraps = combined(&operands, Operation::Subtract, cancel)?.pieces();
        for (index, scrap) in scraps.into_iter().enumerate() {
            let name = [NO_LINE, index, 0];
            add_scrap(&mut pieces, name, keyed(name, scrap));
        }
    }
    Ok(pieces)
}

/// As a wall of its own, or else as a part of the nearest.
fn add_scrap(pieces: &mut Vec<Piece>, key: [usize; 3], scrap: Geometry) {
    let bounds = scrap.bounds();
    let gap = |piece: &Piece| piece.solids[0].bounds().gap_squared(bounds.centre());
    let size = bounds.size();
    match pieces.iter_mut().min_by(|a, b| gap(a).total_cmp(&gap(b))) {
        Some(nearest) if size.y.min(size.x.max(size.z)) < LEAST_WALL => nearest.solids.push(scrap),
        _ => pieces.push(Piece { key, side: None, solids: vec![scrap] }),
    }
}

/// Where the walls of a union run into each other, the earlier line keeps what they share.
fn without_overlaps(mut pieces: Vec<Piece>, cancel: &Cancel) -> Result<Vec<Piece>> {
    let sides: Vec<Arc<WallSide>> = pieces.iter().filter_map(|piece| piece.side.clone()).collect();
    let lines: Vec<usize> = pieces.iter().map(|piece| piece.key[0]).collect();
    let tree = Bvh::new(sides.iter().map(|side| side.blank.bounds()));
    for (index, side) in sides.iter().enumerate() {
        let mut earlier = Vec::new();
        tree.touching(&side.blank.bounds().grown(-FLUSH), |other| {
            earlier.extend((lines[other] < lines[index]).then_some(other))
        });
        if earlier.is_empty() {
            continue;
        }
        earlier.sort_unstable();
        let back = side.blank.matrix.inverse();
        let blanks: Vec<_> =
            [index].into_iter().chain(earlier).map(|other| sides[other].blank.moved(&back)).collect();
        let left = combined(&Vec::from_iter(blanks.iter().filter_map(operand)), Operation::Subtract, cancel)?;
        pieces[index].side = (!left.triangles.is_empty()).then(|| {
            let what = Geometry::Mesh(Keyed::new(left.digest(), left));
            Arc::new(WallSide { blank: Placed { what, matrix: side.blank.matrix }, axis: side.axis.clone() })
        });
    }
    pieces.retain(|piece| piece.side.is_some());
    Ok(pieces)
}

/// Each blank less the cutters that reach it, in one paint.
fn pierced(blanks: &[Operand], construction: &Construction, cancel: &Cancel) -> Result<Vec<Mesh>> {
    let cuttings = construction.cuttings.iter();
    let cutters: Vec<Placed<Geometry>> = cuttings
        .flat_map(|cutting| cutting.what.cutters.iter().map(|cutter| cutter.solid.moved(&cutting.matrix)))
        .collect();
    let tree = Bvh::new(cutters.iter().map(Placed::bounds));
    let pierce = |blank: &Operand| {
        let mut near = Vec::new();
        tree.touching(&blank.mesh.bounds().transformed(&blank.matrix).grown(-FLUSH), |cutter| {
            near.push(cutter)
        });
        if near.is_empty() {
            return Ok(blank.mesh.transformed(&blank.matrix));
        }
        near.sort_unstable();
        let operands: Vec<Operand> =
            [*blank].into_iter().chain(near.iter().filter_map(|&cutter| operand(&cutters[cutter]))).collect();
        combined(&operands, Operation::Subtract, cancel)
    };
    blanks.iter().map(pierce).collect()
}

fn combined(operands: &[Operand], operation: Operation, cancel: &Cancel) -> Result<Mesh> {
    Ok(boolean::combine(operands, operation, Method::Auto, cancel)?.mesh)
}

fn operand(solid: &Placed<Geometry>) -> Option<Operand<'_>> {
    Some(Operand { matrix: solid.matrix, ..Operand::plain(solid.what.surface()?) })
}

/// The faces that it makes take the wall's paint.
fn inheriting<'a>(blank: &Operand<'a>) -> Operand<'a> {
    Operand { slots: &[boolean::INHERITED_SLOT], ..*blank }
}

/// The pieces along one line, as yet without solids.
fn blanks(number: usize, line: &Placed<Arc<WallLine>>, floors: &[f64], key: Digest) -> Result<Vec<Piece>> {
    let WallLine { line: drawn, design } = &*line.what;
    let paths = match drawn {
        Geometry::Path(path) => vec![Path::clone(path)],
        other => other.region().map(|region| region.outlines()).unwrap_or_default(),
    };
    let Bounds { min, max } = drawn.bounds();
    let top = max.y + design.height;
    let floors = floors.iter().filter(|_| element::is_upright(&line.matrix));
    let floors = floors.map(|floor| (floor - line.matrix.translation.y) / line.matrix.y_axis.y);
    let inner = floors.filter(|floor| (min.y + NEAR_FLOOR..top - NEAR_FLOOR).contains(floor));
    let levels: Vec<f64> = [min.y].into_iter().chain(inner).chain([top]).collect();

    let mut pieces = Vec::new();
    for (side, wall_sides::Side { footprint, axis }) in wall_sides::sides(&paths, design)?.iter().enumerate()
    {
        for (storey, &[low, high]) in levels.array_windows().enumerate() {
            let name = [number, side, storey];
            let solid = Keyed::new(Digest::of(&(key, "blank", name)), extrude(footprint, low, high));
            let at_foot = |point| line.matrix.transform_point3(Plane::Plan.lift(point).with_y(low));
            let side = WallSide {
                blank: Placed { what: Geometry::Mesh(solid), matrix: line.matrix },
                axis: axis.iter().map(|ends| ends.map(at_foot)).collect(),
            };
            pieces.push(Piece { key: name, side: Some(Arc::new(side)), solids: Vec::new() });
        }
    }
    Ok(pieces)
}

impl Piece {
    fn element(&self, whole: &Element, storeys: &[Storey]) -> Element {
        let wall = &whole.parts[0];
        let parts = self.solids.iter().map(|solid| wall.holding(solid.clone())).collect();
        let identity = whole.identity.child(self.key);
        let mut element = Element::new(whole.class, whole.output.clone(), identity, parts);
        if let Some(side) = &self.side {
            let [from, to] = side.axis[0];
            let along = DAffine3::from_cols(to - from, DVec3::Y, (to - from).cross(DVec3::Y), from);
            element.frame = element::upright(&(wall.frame * along));
        }
        element.place = whole.place.map(|place| Place { storey: storeys::place(&element, storeys), ..place });
        element.side = self.side.clone();
        element
    }
}

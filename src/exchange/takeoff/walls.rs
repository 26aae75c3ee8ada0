//! Dividing each wall into one for each side and storey.

use super::carving::{common_parts, operand, pierced};
use super::distinct::map_distinct;
use super::element::{self, Element, Place, WallSide};
use super::error::TakeoffError;
use super::guess::NEAR_FLOOR;
use super::sides::{self, Blank};
use super::storeys::{self, Storey};
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::geometry::boolean::{Operand, Operation, combined};
use crate::geometry::outline::side_names::SideName;
use crate::geometry::{Bvh, FLUSH, Mesh, Result};
use crate::shape::{Class, Geometry, Item, Keyed, Placed, WallLine, quantised};
use glam::{DAffine3, DVec3};
use indexmap::IndexMap;
use rayon::prelude::*;
use std::sync::Arc;

/// A wall has been reshaped past knowing if more than this share of it is outside its sides, and as much of those is gone.
const MOST_LEFT_OVER: f64 = 0.1;
/// A share that is only rounding.
const NOTHING: f64 = 1e-7;
/// What is left over is a wall of its own if it is this high and this long, in metres. Less is a moulding or a pier.
const LEAST_WALL: f64 = 1.0;
/// In a piece's name, the line of what is left over.
const NO_LINE: usize = usize::MAX;

/// What tells a piece from the others of its wall. It outlives a new corner elsewhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Name {
    line: usize,
    side: SideName,
    storey: usize,
}

/// One side of a wall between two floors, in the wall's frame.
struct Piece {
    name: Name,
    /// `None` for a wall that has been united with it, and has no line of its own.
    side: Option<Arc<WallSide>>,
    /// Each after the number of the part that it comes from.
    solids: Vec<(usize, Geometry)>,
}

/// `storeys` gives those of an element's building.
pub fn divide<'a>(
    elements: Vec<Element>,
    storeys: impl Fn(&Element) -> &'a [Storey] + Sync,
    cancel: &Cancel,
) -> std::result::Result<Vec<Element>, TakeoffError> {
    let floors = |wall: &Element| floors_within(wall, storeys(wall));
    let key = |wall: &Element| {
        let has_line = wall.is(Class::Wall) && wall.lines().next().is_some();
        let is_one_wall = wall.parts.len() == 1 || wall.parts.iter().all(|part| is_layer_of(part, wall));
        (has_line && is_one_wall).then(|| Digest::of(&(wall.build_key(), floors(wall))))
    };
    let divided = map_distinct(&elements, key, |wall, key| {
        cancel.check()?;
        pieces(&wall.parts, &floors(wall), key, cancel).map(Arc::new)
    })?;
    let each = |(whole, pieces): (Element, Option<Arc<Vec<Piece>>>)| match pieces {
        Some(pieces) if !pieces.is_empty() => {
            pieces.iter().map(|piece| piece.element(&whole, storeys(&whole))).collect()
        }
        _ => vec![whole],
    };
    Ok(elements.into_par_iter().zip(divided).flat_map_iter(each).collect())
}

fn is_layer_of(part: &Item, wall: &Element) -> bool {
    let line = part.wall_lines().first().map(|line| &*line.what);
    let is_same =
        |(own, first): (&WallLine, &WallLine)| own.layer.is_some() && own.line.key() == first.line.key();
    part.frame == wall.parts[0].frame && line.zip(wall.lines().next()).is_some_and(is_same)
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

/// There are none if the wall must stay whole. The parts are its layers, or else there is one.
fn pieces(parts: &[Item], floors: &[f64], key: Digest, cancel: &Cancel) -> Result<Vec<Piece>> {
    let mut sides = IndexMap::<Name, Vec<(usize, Blank, Geometry)>>::new();
    let mut scraps = Vec::new();
    for (part, item) in parts.iter().enumerate() {
        let Some(carving) = carved(item, floors, Digest::of(&(key, part)), cancel)? else {
            return Ok(Vec::new());
        };
        for (name, blank, solid) in carving.sides {
            sides.entry(name).or_default().push((part, blank, solid));
        }
        scraps.extend(carving.scraps.into_iter().map(|scrap| (part, scrap)));
    }
    let mut pieces = Vec::new();
    for (name, layers) in sides {
        let side = sides::of_layers(&Vec::from_iter(layers.iter().map(|(_, blank, _)| blank)))?;
        let solids = layers.into_iter().map(|(part, _, solid)| (part, solid)).collect();
        pieces.push(Piece { name, side: Some(side), solids });
    }
    for (number, scrap) in scraps.into_iter().enumerate() {
        add_scrap(&mut pieces, Name { line: NO_LINE, side: SideName::default(), storey: number }, scrap);
    }
    Ok(pieces)
}

/// One solid, taken apart.
struct Carving {
    sides: Vec<(Name, Blank, Geometry)>,
    /// What lies in no side.
    scraps: Vec<Geometry>,
}

/// `None` if it has been reshaped past knowing its sides.
fn carved(wall: &Item, floors: &[f64], key: Digest, cancel: &Cancel) -> Result<Option<Carving>> {
    let (Some(mesh), Some(record)) = (wall.solid(), wall.record()) else { return Ok(None) };
    let construction = &record.construction;
    let mut named = Vec::new();
    for (line, placed) in construction.lines.iter().enumerate() {
        let blanks = sides::blanks(placed, floors, Digest::of(&(key, line)))?;
        named.extend(
            blanks.into_iter().map(|blank| (Name { line, side: blank.name, storey: blank.storey }, blank)),
        );
    }
    if construction.lines.len() > 1 {
        named = without_overlaps(named, cancel)?;
    }
    let blanks: Vec<Operand> = named.iter().filter_map(|(_, blank)| operand(&blank.side.blank)).collect();
    let whole = Operand { matrix: wall.stretching(), ..Operand::plain(mesh) };
    let volume_of = |solids: &[Mesh]| solids.iter().map(Mesh::volume).sum::<f64>();
    let left_over = |solids: &[Mesh]| 1.0 - volume_of(solids) / wall.volume();

    // Most walls have only been pierced, and piercing each side anew is far quicker than carving it out of the whole.
    let mut solids =
        if mesh.slot_count() == 1 { pierced(&blanks, construction, cancel)? } else { Vec::new() };
    let mut is_intact = true;
    if left_over(&solids).abs() > NOTHING {
        solids = common_parts(&whole, &blanks, cancel)?;
        is_intact = left_over(&solids) < MOST_LEFT_OVER
            || volume_of(&solids)
                > (1.0 - MOST_LEFT_OVER) * volume_of(&pierced(&blanks, construction, cancel)?);
    }
    let left_over = left_over(&solids);
    if left_over < -NOTHING || !is_intact {
        return Ok(None);
    }
    let mut scraps = Vec::new();
    if left_over > NOTHING {
        let operands: Vec<Operand> =
            [whole].into_iter().chain(blanks.iter().copied().map(Operand::inheriting)).collect();
        scraps = combined(&operands, Operation::Subtract, cancel)?.pieces();
    }
    let mut count = 0;
    let mut keyed = |mesh: Mesh| {
        count += 1;
        Geometry::Mesh(Keyed::new(Digest::of(&(key, count as usize)), mesh.compacted()))
    };
    let filled = named.into_iter().zip(solids).filter(|(_, solid)| !solid.triangles.is_empty());
    let sides = filled.map(|((name, blank), solid)| (name, blank, keyed(solid))).collect();
    Ok(Some(Carving { sides, scraps: scraps.into_iter().map(keyed).collect() }))
}

/// As a wall of its own, or else as a part of the nearest.
fn add_scrap(pieces: &mut Vec<Piece>, name: Name, scrap: (usize, Geometry)) {
    let bounds = scrap.1.bounds();
    let gap = |piece: &Piece| piece.solids[0].1.bounds().gap_squared(bounds.centre());
    let size = bounds.size();
    match pieces.iter_mut().min_by(|a, b| gap(a).total_cmp(&gap(b))) {
        Some(nearest) if size.y.min(size.x.max(size.z)) < LEAST_WALL => nearest.solids.push(scrap),
        _ => pieces.push(Piece { name, side: None, solids: vec![scrap] }),
    }
}

/// Where the walls of a union run into each other, the earlier line keeps what they share.
fn without_overlaps(named: Vec<(Name, Blank)>, cancel: &Cancel) -> Result<Vec<(Name, Blank)>> {
    let solid = |index: usize| &named[index].1.side.blank;
    let tree = Bvh::new((0..named.len()).map(|index| solid(index).bounds()));
    let mut kept = Vec::new();
    for (index, (name, blank)) in named.iter().enumerate() {
        let mut earlier = tree.near(&solid(index).bounds().grown(-FLUSH));
        earlier.retain(|&other| named[other].0.line < name.line);
        let mut blank = blank.clone();
        if !earlier.is_empty() {
            let matrix = solid(index).matrix;
            let solids: Vec<_> = [index]
                .into_iter()
                .chain(earlier)
                .map(|other| solid(other).moved(&matrix.inverse()))
                .collect();
            let left =
                combined(&Vec::from_iter(solids.iter().filter_map(operand)), Operation::Subtract, cancel)?;
            if left.triangles.is_empty() {
                continue;
            }
            let what = Geometry::Mesh(Keyed::new(left.digest(), left));
            blank.side =
                Arc::new(WallSide { blank: Placed { what, matrix }, ..WallSide::clone(&blank.side) });
        }
        kept.push((*name, blank));
    }
    Ok(kept)
}

impl Piece {
    fn element(&self, whole: &Element, storeys: &[Storey]) -> Element {
        let parts =
            self.solids.iter().map(|(part, solid)| whole.parts[*part].holding(solid.clone())).collect();
        let Name { line, side, storey } = self.name;
        let identity = whole.identity.child((line, side, storey));
        let mut element = Element::new(whole.class, whole.output.clone(), identity, parts);
        if let Some(side) = &self.side {
            let [from, to] = side.axis[0];
            let along = DAffine3::from_cols(to - from, DVec3::Y, (to - from).cross(DVec3::Y), from);
            element.frame = element::upright(&(whole.parts[0].frame * along));
        }
        element.place = whole.place.map(|place| Place { storey: storeys::place(&element, storeys), ..place });
        element.side = self.side.clone();
        element
    }
}

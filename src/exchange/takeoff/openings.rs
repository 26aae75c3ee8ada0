//! The holes in elements, each with the window or door that stands in it.

use super::distinct::map_distinct;
use super::element::Element;
use super::error::TakeoffError;
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::geometry::boolean::{self, Method, Operand, Operation};
use crate::geometry::{Bounds, Bvh, Closure, FLUSH, Mesh, Result};
use crate::shape::{Geometry, Item, Keyed, Placed, quantised_matrix};
use glam::DAffine3;
use rayon::prelude::*;
use std::sync::Arc;

/// The middle of a window may lie so far outside its cutter, as where it stands proud of the wall.
const LEEWAY: f64 = 0.2;

pub struct Opening {
    /// Just what was taken from the host, in the world.
    pub hole: Placed<Geometry>,
    pub volume: f64,
    /// The number of an element. One that stands in several holes fills the largest.
    pub filling: Option<usize>,
    /// Its cutter was of the class `opening`. Such a hole is filled before any other.
    is_meant: bool,
}

/// In the frame of its host's part.
struct Hole {
    cutter: Placed<Geometry>,
    is_meant: bool,
    solid: Placed<Geometry>,
}

/// For each element. Windows and doors must have their sizes.
pub fn openings(
    elements: &[Element],
    cancel: &Cancel,
) -> std::result::Result<Vec<Vec<Opening>>, TakeoffError> {
    let holes = map_distinct(elements, key, |host, _| {
        let of_part = |part| holes(host, part, cancel);
        Ok(Arc::new(cut_parts(host).map(of_part).collect::<Result<Vec<_>>>()?))
    })?;
    let middle = |element: &Element| element.measuring_frame().transform_point3(element.size.bounds.centre());
    let middles: Vec<_> =
        elements.iter().map(|element| element.fills_opening().then(|| middle(element))).collect();
    let tree = Bvh::new(middles.iter().map(|middle| Bounds::of(*middle)));
    let filling_of = |cutter: Placed<Geometry>| {
        let room = cutter.what.bounds();
        let back = cutter.matrix.inverse();
        let mut best = (None, f64::INFINITY);
        tree.touching(&room.transformed(&cutter.matrix).grown(LEEWAY), |index| {
            let middle = back.transform_point3(middles[index].unwrap_or_default());
            let outside = cutter.matrix.transform_vector3(middle - middle.clamp(room.min, room.max)).length();
            let off_centre = middle.distance(room.centre());
            if outside <= LEEWAY && off_centre < best.1 {
                best = (Some(index), off_centre);
            }
        });
        best.0
    };
    let of_host = |(host, holes): (&Element, Option<Arc<Vec<Vec<Hole>>>>)| {
        let mut openings = Vec::new();
        for (part, holes) in cut_parts(host).zip(holes.iter().flat_map(|holes| holes.iter())) {
            for hole in holes {
                let filling = filling_of(hole.cutter.moved(&part.frame));
                if hole.is_meant || filling.is_some() {
                    openings.push(Opening {
                        hole: hole.solid.moved(&part.frame),
                        volume: hole.solid.volume(),
                        is_meant: hole.is_meant,
                        filling,
                    });
                }
            }
        }
        openings
    };
    let mut openings: Vec<Vec<Opening>> = elements.par_iter().zip(holes).map(of_host).collect();

    let mut largest_first: Vec<&mut Opening> = openings.iter_mut().flatten().collect();
    largest_first.sort_by(|a, b| b.is_meant.cmp(&a.is_meant).then(b.volume.total_cmp(&a.volume)));
    let mut has_hole = vec![false; elements.len()];
    for opening in largest_first {
        opening.filling = opening.filling.filter(|&filling| !has_hole[filling]);
        opening.filling.iter().for_each(|&filling| has_hole[filling] = true);
    }
    openings.iter_mut().for_each(|own| own.retain(|opening| opening.is_meant || opening.filling.is_some()));
    Ok(openings)
}

/// The parts of one side of a wall all tell of the same cuts.
fn cut_parts(host: &Element) -> impl Iterator<Item = &Item> {
    let is_cut =
        |part: &&Item| part.element.as_ref().is_some_and(|own| !own.record.construction.cuttings.is_empty());
    host.parts.iter().take(if host.side.is_some() { 1 } else { usize::MAX }).filter(is_cut)
}

fn key(host: &Element) -> Option<Digest> {
    let of_part =
        |part: &Item| Some(Digest::of(&(part.shape_key(), part.element.as_ref()?.record.construction_key())));
    let keys: Vec<Digest> = cut_parts(host).filter_map(of_part).collect();
    (!keys.is_empty() && !host.fills_opening()).then(|| Digest::of(&keys))
}

fn holes(host: &Element, part: &Item, cancel: &Cancel) -> Result<Vec<Hole>> {
    let reach = part.own_bounds().grown(FLUSH);
    let mut holes = Vec::new();
    for cutting in part.element.iter().flat_map(|element| &element.record.construction.cuttings) {
        let blank = match &host.side {
            Some(side) => side.blank.clone(),
            None => cutting.what.blank.moved(&cutting.matrix),
        };
        for cutter in cutting.what.cutters.iter() {
            cancel.check()?;
            let placed = cutter.solid.moved(&cutting.matrix);
            if placed.bounds().touches(&reach)
                && let Some(solid) = common(&placed, &blank, cancel)?
                && is_open(&solid, part)
            {
                holes.push(Hole { cutter: placed, is_meant: cutter.is_opening, solid });
            }
        }
    }
    Ok(holes)
}

/// Where a cutter meets the uncut host. Most lie wholly within it, and are then shared.
fn common(
    cutter: &Placed<Geometry>,
    blank: &Placed<Geometry>,
    cancel: &Cancel,
) -> Result<Option<Placed<Geometry>>> {
    let into_blank = blank.matrix.inverse() * cutter.matrix;
    let (Some(own), Some(host)) = (closed(&cutter.what), closed(&blank.what)) else { return Ok(None) };
    let corners = own.bounds().corners().map(|corner| into_blank.transform_point3(corner));
    let mut is_within = true;
    for face in 0..host.faces.len() {
        let (centre, normal) = host.face_centre(face);
        is_within &= corners.iter().all(|corner| (corner - centre).dot(normal.normalize_or_zero()) < FLUSH);
    }
    if is_within {
        return Ok(Some(cutter.clone()));
    }
    let host = Operand { matrix: quantised_matrix(into_blank.inverse()), ..Operand::plain(host) };
    let mesh =
        boolean::combine(&[Operand::plain(own), host], Operation::Intersect, Method::Auto, cancel)?.mesh;
    let what = match mesh.volume() / own.volume() {
        ..1e-6 => return Ok(None),
        ..0.999_999_9 => Geometry::Mesh(Keyed::new(mesh.digest(), mesh)),
        _ => cutter.what.clone(),
    };
    Ok(Some(Placed { what, matrix: cutter.matrix }))
}

/// Its mesh, if that has an inside. One that crosses itself still has.
fn closed(geometry: &Geometry) -> Option<&Mesh> {
    geometry.surface().filter(|mesh| mesh.closure != Closure::Sheet)
}

/// A later node may have filled a hole again, and a reader would then cut away what is there.
fn is_open(hole: &Placed<Geometry>, host: &Item) -> bool {
    let (Some(own), Some(mesh)) = (hole.what.surface(), closed(&host.geometry)) else { return false };
    let into_host: DAffine3 = host.stretching().inverse() * hole.matrix;
    let middle = own.bounds().centre();
    !mesh.contains(into_host.transform_point3(middle)) || !own.contains(middle)
}

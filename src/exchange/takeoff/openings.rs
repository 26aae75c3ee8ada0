//! The holes in elements, each with the windows and doors that stand in it.

use super::carving::operand;
use super::distinct::map_distinct;
use super::element::Element;
use super::error::TakeoffError;
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::geometry::boolean::{self, Operand, Operation, through::Host};
use crate::geometry::{Bounds, Bvh, Closure, FLUSH, Mesh, Result, SURVEY};
use crate::shape::{Geometry, Item, Keyed, Placed, Purpose, quantised_matrix};
use glam::DAffine3;
use rayon::prelude::*;
use smallvec::SmallVec;
use std::sync::Arc;

/// The middle of a window may lie so far outside its cutter, as where it stands proud of the wall.
const LEEWAY: f64 = 0.2;

pub struct Opening {
    /// Just what was taken from the host, in the world.
    pub hole: Placed<Geometry>,
    pub volume: f64,
    /// The numbers of the windows and doors that stand in it.
    pub standing: SmallVec<[usize; 1]>,
    /// Those of them that fill it. One that stands in several holes, as in both leaves of a wall, fills the largest.
    pub fillings: SmallVec<[usize; 1]>,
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
    let standing_in = |cutter: Placed<Geometry>| {
        let room = cutter.what.bounds();
        let back = cutter.matrix.inverse();
        let mut standing = SmallVec::new();
        tree.touching(&room.transformed(&cutter.matrix).grown(LEEWAY), |index| {
            let middle = back.transform_point3(middles[index].unwrap_or_default());
            let outside = cutter.matrix.transform_vector3(middle - middle.clamp(room.min, room.max));
            let beside = outside.reject_from_normalized(elements[index].measuring_frame().z_axis);
            if outside.length() <= LEEWAY && beside.length() < SURVEY {
                standing.push(index);
            }
        });
        standing.sort_unstable();
        standing
    };
    let of_host = |(host, holes): (&Element, Option<Arc<Vec<Vec<Hole>>>>)| {
        let mut openings = Vec::new();
        for (part, holes) in cut_parts(host).zip(holes.iter().flat_map(|holes| holes.iter())) {
            openings.extend(holes.iter().map(|hole| Opening {
                hole: hole.solid.moved(&part.frame),
                volume: hole.solid.volume(),
                standing: standing_in(hole.cutter.moved(&part.frame)),
                fillings: SmallVec::new(),
                is_meant: hole.is_meant,
            }));
        }
        openings
    };
    let mut openings: Vec<Vec<Opening>> = elements.par_iter().zip(holes).map(of_host).collect();

    let mut largest_first: Vec<&mut Opening> = openings.iter_mut().flatten().collect();
    largest_first.sort_by(|a, b| b.is_meant.cmp(&a.is_meant).then(b.volume.total_cmp(&a.volume)));
    let mut has_hole = vec![false; elements.len()];
    for opening in largest_first {
        opening.fillings = opening.standing.iter().copied().filter(|&filling| !has_hole[filling]).collect();
        opening.fillings.iter().for_each(|&filling| has_hole[filling] = true);
    }
    let is_opening = |opening: &Opening| {
        let is_lined_up = |&filling: &usize| lines_up(&opening.hole, &elements[filling]);
        opening.is_meant || !opening.fillings.is_empty() || opening.standing.iter().any(is_lined_up)
    };
    openings.iter_mut().for_each(|own| own.retain(is_opening));
    Ok(openings)
}

/// Whether a hole, seen from the front of a window, is just about as high as that and at least as wide.
fn lines_up(hole: &Placed<Geometry>, filling: &Element) -> bool {
    let seen = hole.moved(&filling.measuring_frame().inverse()).bounds();
    let own = filling.size.bounds;
    let is_as_high = (seen.min.y - own.min.y).abs().max((seen.max.y - own.max.y).abs()) < LEEWAY;
    is_as_high && seen.min.x < own.min.x + LEEWAY && seen.max.x > own.max.x - LEEWAY
}

/// Of some openings together, which may overlap.
pub fn voided_volume(openings: &[Opening], cancel: &Cancel) -> Result<f64> {
    let Some(back) = openings.first().map(|first| first.hole.matrix.inverse()) else { return Ok(0.0) };
    let holes: Vec<Placed<Geometry>> = openings.iter().map(|opening| opening.hole.moved(&back)).collect();
    let tree = Bvh::new(holes.iter().map(Placed::bounds));
    let mut volume = 0.0;
    let mut overlapping = Vec::new();
    for (index, hole) in holes.iter().enumerate() {
        let mut is_alone = true;
        tree.touching(&hole.bounds().grown(-FLUSH), |other| is_alone &= other == index);
        match closed(&hole.what).filter(|_| !is_alone) {
            Some(mesh) => overlapping.push(Operand { matrix: hole.matrix, ..Operand::plain(mesh) }),
            None => volume += openings[index].volume,
        }
    }
    if !overlapping.is_empty() {
        let union = boolean::combined(&overlapping, Operation::Union, cancel)?;
        volume += union.volume() / back.matrix3.determinant().abs();
    }
    Ok(volume)
}

/// The layers of one side of a wall all tell of the same cuts.
fn cut_parts(host: &Element) -> impl Iterator<Item = &Item> {
    let is_cut = |part: &&Item| part.record().is_some_and(|record| !record.construction.cuttings.is_empty());
    host.parts.iter().filter(is_cut).take(if host.side.is_some() { 1 } else { usize::MAX })
}

fn key(host: &Element) -> Option<Digest> {
    (cut_parts(host).next().is_some() && !host.fills_opening()).then(|| host.build_key())
}

fn holes(host: &Element, part: &Item, cancel: &Cancel) -> Result<Vec<Hole>> {
    let solids = if host.side.is_some() { host.own_parts() } else { std::slice::from_ref(part) };
    let reach = solids.iter().map(Item::own_bounds).fold(Bounds::EMPTY, Bounds::union).grown(FLUSH);
    let mut holes = Vec::new();
    for cutting in part.record().iter().flat_map(|record| &record.construction.cuttings) {
        let blank = match &host.side {
            Some(side) => side.blank.clone(),
            None => cutting.what.blank.moved(&cutting.matrix),
        };
        for cutter in cutting.what.cutters.iter() {
            cancel.check()?;
            let mut placed = cutter.solid.moved(&cutting.matrix);
            if !placed.bounds().touches(&reach) {
                continue;
            }
            if cutter.purpose == Purpose::Through && solids.len() > 1 {
                placed.matrix = through_all_layers(&placed, &blank).unwrap_or(placed.matrix);
            }
            if let Some(solid) = common(&placed, &blank, cancel)?
                && solids.iter().all(|host| is_open(&solid, host))
            {
                holes.push(Hole { cutter: placed, is_meant: cutter.purpose != Purpose::Cut, solid });
            }
        }
    }
    Ok(holes)
}

/// Each layer has deepened the cutter only as far as it needed to.
fn through_all_layers(cutter: &Placed<Geometry>, blank: &Placed<Geometry>) -> Option<DAffine3> {
    let solid = operand(blank)?;
    Host { solid, thickest: f64::INFINITY, farthest: 0.0 }.deepened(cutter.what.surface()?, &cutter.matrix)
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
    let mesh = boolean::combined(&[Operand::plain(own), host], Operation::Intersect, cancel)?;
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

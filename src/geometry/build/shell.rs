//! The outer wall of a plan, where it leaves out the stretches that it shares with another building.

use super::wall::{self, Design, EndCut};
use crate::base::cancel::Cancel;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::outline::contact::{contacts, stretch_of};
use crate::geometry::{FLUSH, Path, Plane, Region, Result, planar};
use glam::DVec2;

/// The sine of 10°. A wall that meets the shared one at less ends square.
const SHARPEST: f64 = 0.173;

/// The wall between two shared stretches, or right round a ring that has none.
pub struct Leg {
    pub path: Path,
    /// Each lies along a shared stretch.
    pub cuts: [Option<EndCut>; 2],
}

/// `None` if the plan lies against none of the other building's sides.
pub fn legs(plan: &Region, others: &[[DVec2; 2]]) -> Option<Vec<Leg>> {
    let rings: Vec<Vec<Piece>> = plan.rings.iter().map(|ring| pieces(ring, others)).collect();
    let is_any_shared = rings.iter().flatten().any(|piece| piece.is_shared);
    is_any_shared.then(|| rings.into_iter().flat_map(legs_of_ring).collect())
}

/// What the wall round a plan stands on, whole or along its [`legs`].
pub fn footprint(
    plan: &Region,
    legs: Option<&[Leg]>,
    design: &Design,
    cancel: &Cancel,
) -> Result<Option<Region>> {
    let Some(legs) = legs else { return wall::band(plan, design.faces, design.mitre_limit, cancel) };
    let of_leg = |leg: &Leg| Design { cuts: leg.cuts, ..*design }.footprint(&leg.path);
    combine_regions(&legs.iter().map(of_leg).collect::<Result<Vec<_>>>()?, Operation::Union)
}

/// A side, or the part of one that is shared or is not.
struct Piece {
    ends: [DVec2; 2],
    is_shared: bool,
}

fn pieces(ring: &[DVec2], others: &[[DVec2; 2]]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for side in planar::around(ring) {
        let shared = contacts(side, others).into_flattened();
        let stops: Vec<f64> = [0.0].into_iter().chain(shared).chain([side[0].distance(side[1])]).collect();
        for (index, &[from, to]) in stops.array_windows().enumerate() {
            if to - from > FLUSH {
                pieces.push(Piece { ends: stretch_of(side, [from, to]), is_shared: index % 2 == 1 });
            }
        }
    }
    pieces
}

fn legs_of_ring(mut pieces: Vec<Piece>) -> Vec<Leg> {
    let path = |own: &[Piece]| {
        let points = own.iter().map(|piece| piece.ends[0]).chain(own.last().map(|piece| piece.ends[1]));
        Path::new(points.map(|point| Plane::Plan.lift(point)).collect(), false).ok()
    };
    let Some(first_shared) = pieces.iter().position(|piece| piece.is_shared) else {
        return Vec::from_iter(path(&pieces).map(|path| Leg { path, cuts: [None; 2] }));
    };
    pieces.rotate_left(first_shared);
    let direction = |piece: &Piece| (piece.ends[1] - piece.ends[0]).normalize();
    let cut = |own: &Piece, shared: &Piece| {
        let along = direction(shared);
        (along.perp_dot(direction(own)).abs() > SHARPEST).then_some(EndCut { point: shared.ends[0], along })
    };
    let runs: Vec<&[Piece]> = pieces.chunk_by(|a, b| a.is_shared == b.is_shared).collect();
    let leg = |index: usize| {
        let (before, own, after) = (runs[index - 1], runs[index], runs[(index + 1) % runs.len()]);
        Some(Leg { path: path(own)?, cuts: [cut(&own[0], before.last()?), cut(own.last()?, &after[0])] })
    };
    (1..runs.len()).step_by(2).filter_map(leg).collect()
}

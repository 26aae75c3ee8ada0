//! Lots that stand next to each other in a row round a block.

use super::lot::{Boundary, Layout, Lot};
use crate::base::cancel::Cancel;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::outline::contact::{TOUCHING, both_ways, contacts, stretch_of};
use crate::geometry::{FLUSH, Result, skeleton};
use glam::DVec2;

/// A sliver has less than this share of a usual lot's area,
const LEAST_AREA: f64 = 0.5;
/// or nowhere this share of its width or its depth.
const LEAST_WIDTH: f64 = 1.0 / 3.0;

/// Whether the second lot's street front goes on from the first one's.
fn follows(one: &Lot, next: &Lot) -> bool {
    one.fronts
        .last()
        .zip(next.fronts.first())
        .is_some_and(|(last, first)| last[1].distance(first[0]) < TOUCHING)
}

/// Joins each sliver to the smaller of its neighbours. One that has none is dropped, unless it is the only lot.
pub fn join_slivers(row: &mut Vec<Lot>, layout: &Layout, cancel: &Cancel) -> Result<()> {
    // In a narrow block, no lot has the depth that is asked for.
    let mut depths: Vec<f64> = row.iter().map(|lot| lot.region.area() / lot.frontage().max(FLUSH)).collect();
    depths.sort_by(f64::total_cmp);
    let Some(depth) = depths.get(depths.len() / 2).map(|usual| usual.min(layout.depth)) else {
        return Ok(());
    };
    let is_sliver = |lot: &Lot| {
        let inset = LEAST_WIDTH * layout.width.min(depth) / 2.0;
        lot.region.area() < LEAST_AREA * layout.width * depth - 1e-6
            || matches!(skeleton::offset(&lot.region, -inset, cancel), Ok(None))
    };
    let mut index = 0;
    while index < row.len() && row.len() > 1 {
        cancel.check()?;
        if !is_sliver(&row[index]) {
            index += 1;
            continue;
        }
        let [before, after] = [index + row.len() - 1, index + 1].map(|other| other % row.len());
        let area = |pair: &[usize; 2]| pair.iter().map(|&lot| row[lot].region.area()).sum::<f64>();
        let pairs = [[before, index], [index, after]]
            .into_iter()
            .filter(|&[one, next]| follows(&row[one], &row[next]));
        let Some([first, second]) = pairs.reduce(|a, b| if area(&b) < area(&a) - 1e-6 { b } else { a })
        else {
            row.remove(index);
            continue;
        };
        row[first] = joined(&row[first], &row[second])?;
        row.remove(second);
        // What has been joined may be a sliver still.
        index = first.min(index).min(row.len() - 1);
    }
    Ok(())
}

fn joined(one: &Lot, next: &Lot) -> Result<Lot> {
    let region = combine_regions(&[one.region.clone(), next.region.clone()], Operation::Union)?;
    let mut fronts: Vec<[DVec2; 2]> = [&one.fronts[..], &next.fronts].concat();
    fronts.dedup_by(|later, earlier| {
        let [way, onward] = [*earlier, *later].map(|[from, to]| (to - from).normalize_or_zero());
        let is_in_line = way.distance(onward) < FLUSH;
        if is_in_line {
            earlier[1] = later[1];
        }
        is_in_line
    });
    let region = region.unwrap_or_else(|| one.region.clone());
    Ok(Lot { region, fronts, is_corner: one.is_corner || next.is_corner, sides: Vec::new() })
}

pub fn find_sides(row: &mut [Lot]) {
    let count = row.len();
    for index in 0..count {
        let lot = &row[index];
        let [before, after] = [index + count - 1, index + 1].map(|other| &row[other % count]);
        let neighbours = [follows(before, lot).then_some(before), follows(lot, after).then_some(after)];
        let theirs: Vec<[DVec2; 2]> = neighbours
            .into_iter()
            .flatten()
            .filter(|other| !std::ptr::eq(*other, lot))
            .flat_map(|other| other.region.sides())
            .collect();
        let fronts: Vec<[DVec2; 2]> = both_ways(lot.fronts.iter().copied()).collect();
        row[index].sides = lot.region.sides().flat_map(|side| divided(side, &fronts, &theirs)).collect();
    }
}

fn divided(side: [DVec2; 2], fronts: &[[DVec2; 2]], theirs: &[[DVec2; 2]]) -> Vec<([DVec2; 2], Boundary)> {
    let on_street = contacts(side, fronts);
    let (known, boundary) = if on_street.is_empty() {
        (contacts(side, theirs), Boundary::Party)
    } else {
        (on_street, Boundary::Street)
    };
    let ends = [0.0].into_iter().chain(known.into_iter().flatten()).chain([side[0].distance(side[1])]);
    let ends: Vec<f64> = ends.collect();
    let stretches = ends.array_windows::<2>().zip([Boundary::Rear, boundary].into_iter().cycle());
    stretches
        .filter(|([start, end], _)| end - start > FLUSH)
        .map(|(&span, own)| (stretch_of(side, span), own))
        .collect()
}

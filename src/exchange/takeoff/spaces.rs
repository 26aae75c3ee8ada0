//! Fitting spaces to their floors, and counting each square metre once where they lie within each other.

use super::element::{Element, HEADROOM};
use super::error::TakeoffError;
use super::gross;
use super::guess::NEAR_FLOOR;
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::geometry::boolean::{self, Operand, Operation, combine_regions};
use crate::geometry::build::extrude::extrude;
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{Bounds, Bvh, FLUSH, Plane, Region, Result, SURVEY};
use crate::shape::{Class, Geometry, Item, Keyed, Placed, seen_from};
use glam::{DAffine3, DVec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// A space lies within another that holds this share of it.
const NEARLY_ALL: f64 = 0.9;

/// Each space that has parts on several floors, as one for each floor.
pub fn by_floor(elements: Vec<Element>) -> Vec<Element> {
    let divided = |space: Element| {
        if !space.is(Class::Space) || space.parts.len() == 1 {
            return vec![space];
        }
        let level = |part: &Item| part.rough_bounds().min.y;
        let mut parts = space.parts;
        parts.sort_by(|a, b| level(a).total_cmp(&level(b)));
        let floor = |(number, parts): (usize, &[Item])| {
            let identity = if number == 0 { space.identity } else { space.identity.child(number) };
            let floor = Element::new(space.class, space.output.clone(), identity, parts.to_vec());
            Element { is_upper_floor: number > 0, ..floor }
        };
        parts.chunk_by(|a, b| level(b) - level(a) < HEADROOM).enumerate().map(floor).collect()
    };
    if elements.iter().any(|element| element.is(Class::Space) && element.parts.len() > 1) {
        return elements.into_iter().flat_map(divided).collect();
    }
    elements
}

/// Takes out of each space what has been cut through the slab under it. Gives the area that each element has lost.
pub fn leave_out_wells(
    elements: &mut [Element],
    cancel: &Cancel,
) -> std::result::Result<Vec<f64>, TakeoffError> {
    let has_spaces = elements.iter().any(|element| element.is(Class::Space));
    let slabs = elements.iter().filter(|element| has_spaces && element.is(Class::Slab));
    let wells: Vec<Well> = slabs.flat_map(|slab| wells_of(&slab.parts)).collect();
    let tree = Bvh::new(wells.iter().map(|well| well.reach));
    let fit = |space: &mut Element| {
        if !space.is(Class::Space) {
            return Ok(0.0);
        }
        let Bounds { min, max } = space.bounds;
        let near = tree.near(&Bounds { min, max: max.with_y(min.y) });
        if near.is_empty() {
            return Ok(0.0);
        }
        let near: Vec<&Well> = near.into_iter().map(|well| &wells[well]).collect();
        let fitted = space.parts.iter().map(|part| without_wells(part, &near, cancel));
        let fitted: Vec<(Item, f64)> =
            fitted.collect::<Result<_>>().map_err(|cause| TakeoffError::of(space, cause))?;
        let lost = fitted.iter().map(|(_, lost)| lost).sum();
        space.parts = fitted.into_iter().map(|(part, _)| part).collect();
        Ok(lost)
    };
    let lost: Vec<_> = elements.par_iter_mut().map(fit).collect();
    lost.into_iter().collect()
}

/// How much of one space's floor has been cut out of some slabs, as a schedule counts it.
pub fn area_of_wells(space: &Item, slabs: &[Item]) -> Result<f64> {
    let Bounds { min, max } = space.rough_bounds();
    let floor = Bounds { min, max: max.with_y(min.y) };
    let wells = wells_of(slabs);
    let near: Vec<&Well> = wells.iter().filter(|well| well.reach.touches(&floor)).collect();
    Ok(if near.is_empty() { 0.0 } else { wells_in_plan(space, &near)?.map_or(0.0, |cut| cut.lost) })
}

/// A cutter that goes through a slab.
struct Well {
    cutter: Placed<Geometry>,
    /// Of the slab's middle.
    level: f64,
    /// It holds the floor of any space over it.
    reach: Bounds,
}

fn wells_of(slabs: &[Item]) -> Vec<Well> {
    let mut wells = Vec::new();
    for part in slabs {
        let Bounds { min, max } = part.rough_bounds();
        for cutting in part.record().iter().flat_map(|record| &record.construction.cuttings) {
            for cutter in cutting.what.cutters.iter() {
                let cutter = cutter.solid.moved(&(part.frame * cutting.matrix));
                let own = cutter.bounds();
                if own.min.y < min.y + SURVEY && own.max.y > max.y - SURVEY {
                    let reach = Bounds {
                        min: own.min.with_y(max.y - NEAR_FLOOR),
                        max: own.max.with_y(max.y + NEAR_FLOOR),
                    };
                    wells.push(Well { cutter, level: min.y.midpoint(max.y), reach });
                }
            }
        }
    }
    wells
}

/// In the upright frame of a space.
struct WellsInPlan {
    wells: Vec<Region>,
    left: Region,
    lost: f64,
}

/// `None` if they miss the space, or if it is all well, as a lift's shaft is.
fn wells_in_plan(part: &Item, wells: &[&Well]) -> Result<Option<WellsInPlan>> {
    let frame = part.upright_frame();
    let matrix = part.matrix_in(&frame);
    let Some(plan) = silhouette(part.geometry.surface().zip(Some(matrix)), Plane::Plan)? else {
        return Ok(None);
    };
    let whole = plan.area();
    let mut plans = vec![plan];
    for well in wells {
        let at_slab = DAffine3 { translation: frame.translation.with_y(well.level), ..frame };
        let Some(mesh) = well.cutter.what.surface() else { continue };
        let cutter = Operand { matrix: seen_from(&at_slab, &well.cutter.matrix), ..Operand::plain(mesh) };
        plans.extend(boolean::slice(&cutter, Plane::Plan)?);
    }
    let left = combine_regions(&plans, Operation::Subtract)?.filter(|left| left.area() < whole - FLUSH);
    Ok(left.map(|left| WellsInPlan { wells: plans.split_off(1), lost: whole - left.area(), left }))
}

/// With the area that it has lost.
fn without_wells(part: &Item, wells: &[&Well], cancel: &Cancel) -> Result<(Item, f64)> {
    let Some(WellsInPlan { wells, left, lost }) = wells_in_plan(part, wells)? else {
        return Ok((part.clone(), 0.0));
    };
    let frame = part.upright_frame();
    let matrix = part.matrix_in(&frame);
    let geometry = match part.solid() {
        None => left.into(),
        Some(mesh) => {
            let Bounds { min, max } = mesh.bounds().transformed(&matrix).grown(SURVEY);
            let shafts: Vec<_> = wells.iter().map(|well| extrude(well, min.y, max.y)).collect();
            let space = Operand { matrix, ..Operand::plain(mesh) };
            let operands: Vec<Operand> =
                [space].into_iter().chain(shafts.iter().map(Operand::plain)).collect();
            let mesh = boolean::combined(&operands, Operation::Subtract, cancel)?;
            Geometry::Mesh(Keyed::new(Digest::of(&mesh.digest()), mesh))
        }
    };
    Ok((Item { geometry, stretch: None, frame, ..part.clone() }, lost))
}

/// Gives each space its gross area, and tells which lie within others. They must have their sizes.
pub fn nest(elements: &mut [Element], lost: &[f64]) -> std::result::Result<(), TakeoffError> {
    let spaces: Vec<usize> = (0..elements.len()).filter(|&index| elements[index].is(Class::Space)).collect();
    let walls = gross::shares_of_walls(elements)?;
    for &index in &spaces {
        let space = &mut elements[index];
        let recorded: Option<f64> = space.parts.iter().map(|part| Some(part.room()?.gross_area)).sum();
        space.size.gross_area =
            recorded.unwrap_or_default().max(space.size.area + lost[index] + walls[index]);
    }
    let floor = |space: &Element| {
        let Bounds { min, max } = space.bounds;
        Bounds { min: min + DVec3::new(SURVEY, 0.0, SURVEY), max: (max - SURVEY).with_y(min.y + NEAR_FLOOR) }
    };
    let tree = Bvh::new(spaces.iter().map(|&index| floor(&elements[index])));
    // Of two that are equal, the earlier holds the later.
    let order = |a: usize, b: usize| {
        let larger_by = elements[a].size.area - elements[b].size.area;
        if larger_by.abs() > FLUSH { larger_by.total_cmp(&0.0) } else { b.cmp(&a) }
    };
    let holder = |&index: &usize| {
        let space = &elements[index];
        let mut larger: Vec<usize> =
            tree.near(&floor(space)).into_iter().map(|other| spaces[other]).collect();
        larger.retain(|&other| order(other, index).is_gt());
        larger.sort_by(|&a, &b| elements[a].size.area.total_cmp(&elements[b].size.area).then(b.cmp(&a)));
        for other in larger {
            if lies_within(space, &elements[other]).map_err(|cause| TakeoffError::of(space, cause))? {
                return Ok(Some(other));
            }
        }
        Ok::<_, TakeoffError>(None)
    };
    let holders: Vec<_> = spaces.par_iter().map(holder).collect();
    for (index, holder) in spaces.into_iter().zip(holders) {
        elements[index].within = holder?;
    }
    Ok(())
}

fn lies_within(space: &Element, other: &Element) -> Result<bool> {
    let plan = |own: &Element| {
        silhouette(own.meshes().map(|(part, mesh, _)| (mesh, part.matrix_in(&space.frame))), Plane::Plan)
    };
    let (Some(inner), Some(outer)) = (plan(space)?, plan(other)?) else { return Ok(false) };
    let shared = combine_regions(&[inner, outer], Operation::Intersect)?;
    Ok(shared.as_ref().map_or(0.0, Region::area) > NEARLY_ALL * space.size.area)
}

/// Of some spaces together, with nothing counted twice.
#[derive(Clone, Copy, Default)]
pub struct FloorArea {
    /// Of the rooms, where those take up most of a flat.
    pub net: f64,
    /// Of the flats.
    pub gross: f64,
    /// Of the same spaces as the net area.
    pub perimeter: f64,
    pub volume: f64,
}

impl FloorArea {
    /// `spaces` are numbers among the elements.
    pub fn of(elements: &[Element], spaces: &[usize]) -> Self {
        let chosen: FxHashSet<usize> = spaces.iter().copied().collect();
        let holders = |space: usize| {
            let all = std::iter::successors(elements[space].within, |&holder| elements[holder].within);
            all.take(elements.len()).filter(|holder| chosen.contains(holder))
        };
        let mut taken = FxHashMap::<usize, f64>::default();
        for &space in spaces {
            holders(space)
                .take(1)
                .for_each(|holder| *taken.entry(holder).or_default() += elements[space].size.area);
        }
        let is_divided =
            |space: usize| taken.get(&space).is_some_and(|&area| area >= elements[space].size.area / 2.0);
        let mut sum = Self::default();
        for &space in spaces {
            let size = &elements[space].size;
            if holders(space).next().is_none() {
                sum.gross += size.gross_area;
            }
            if !is_divided(space) && holders(space).all(is_divided) {
                sum.net += size.area;
                sum.perimeter += size.length;
                sum.volume += size.volume;
            }
        }
        sum
    }
}

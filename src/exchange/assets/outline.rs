//! A building's mass and its roofs within a budget of triangles, each as coarse as it must be.

use super::exterior::{Exterior, Seen};
use super::extras::LUMP_TRIANGLES;
use super::stand_ins::*;
use crate::geometry::finish::{Borders, hull_of_points};
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{Bounds, Plane, Result, planar};
use crate::shape::{Class, Item, Material, Materials};
use glam::DVec3;

/// How far the mass may lie from the walls at first, in metres. That grows until it fits.
const LEAST_ERROR: f64 = 0.08;

/// It may grow to this share of the building's length.
const MOST_ERROR: f64 = 1.0 / 16.0;

/// Roofs that need it get this share of the budget.
const FOR_ROOFS: f64 = 0.6;

/// An outline has at least this share of the building's length, width and height.
const LEAST_SIZE: f64 = 0.5;

/// A building with too many different floors becomes a stack of hulls, each of about so many triangles.
const HULL_TRIANGLES: usize = 36;

pub fn outline(exterior: &Exterior, budget: usize) -> Result<Vec<Item>> {
    let roofs = exterior.parts.iter().filter(|part| part.is_essential && !part.is_in_mass);
    let roofs: Vec<Item> = roofs.map(|part| closed(&part.item, exterior)).collect();
    let for_walls = budget - all_triangles(&roofs).min((FOR_ROOFS * budget as f64) as usize);
    let bounds = bounds_of(exterior.parts.iter().map(|part| &part.item));
    let coarsest = (MOST_ERROR * bounds.size().x.max(bounds.size().z)).max(LEAST_ERROR);
    let errors = std::iter::successors(Some(LEAST_ERROR), |error| Some(1.5 * error))
        .take_while(|&error| error <= coarsest);
    let mut walls = Vec::new();
    for error in errors {
        walls = exterior.mass.solids(error);
        if all_triangles(&walls) <= for_walls {
            break;
        }
    }
    if all_triangles(&walls) <= budget {
        let mut level = walls;
        let wall_count = level.len();
        let mut roofs =
            fitted(roofs, budget - all_triangles(&level), exterior.mass.top().map(|(_, material)| material))?;
        roofs.sort_by(|a, b| b.area().total_cmp(&a.area()));
        level.extend(roofs);
        while all_triangles(&level) > budget && level.len() > wall_count {
            level.pop();
        }
        // In a tower of open floors, no part is enough to be essential.
        if bounds_of(&level).size().cmpge(LEAST_SIZE * bounds.size()).all() {
            return Ok(level);
        }
    }
    stacked_hulls(&exterior.parts, budget)
}

/// A roof without the holes for its dormers and chimneys, or a gable without its windows.
fn closed(item: &Item, exterior: &Exterior) -> Item {
    let closed = with_cuts_closed(item, |cutter| {
        let holds = cutter_holds(item, cutter);
        let is_small = cutter.volume() < item.rough_bounds().size().element_product() / 10.0;
        (item.class() == Some(Class::Roof) && is_small)
            || exterior.panes.iter().any(|(pane, _)| holds(pane.centre()))
    });
    closed.unwrap_or_else(|| unmapped(item))
}

/// Roofs and gables, made lighter if they are over a budget. `wall` is the material of the walls under them.
fn fitted(mut roofs: Vec<Item>, budget: usize, wall: Option<&Material>) -> Result<Vec<Item>> {
    if all_triangles(&roofs) <= budget {
        return Ok(roofs);
    }
    // A thin shell would crumple, so where its plan allows, a roof becomes a solid with its gables in it.
    let mut solids: Vec<Item> = Vec::new();
    for roof in roofs
        .extract_if(.., |roof| roof.class() == Some(Class::Roof) && !is_rough(roof) && has_convex_plan(roof))
    {
        solids.push(filled(&roof, wall)?);
    }
    let is_within = |gable: &Item| {
        let Bounds { min, max } = Bounds::of(points(gable));
        solids
            .iter()
            .any(|solid| [min, max].iter().all(|&corner| solid.rough_bounds().gap_squared(corner) < 0.5))
    };
    roofs.retain(|roof| !is_within(roof));
    roofs.extend(solids);
    // The lightest go first, and leave what they do not need of their shares to the others.
    roofs.sort_by_key(triangles);
    let mut weight_left: f64 = roofs.iter().map(Item::area).sum();
    let mut light = Vec::new();
    for (index, roof) in roofs.iter().enumerate() {
        let later = &roofs[index + 1..];
        let spare = budget.saturating_sub(all_triangles(&light));
        let share = ((spare as f64 * roof.area() / weight_left) as usize)
            .max(spare.saturating_sub(all_triangles(later)));
        weight_left -= roof.area();
        let own = simplified(roof, share, ANY_ERROR, Borders::Free)?;
        // One with many holes cannot be made light.
        light.push(if triangles(&own) > 2 * share.max(LUMP_TRIANGLES) { lump(&[roof], share)? } else { own });
    }
    Ok(light)
}

fn has_convex_plan(item: &Item) -> bool {
    let plan =
        silhouette(item.geometry.surface().map(|mesh| (mesh, item.matrix())), Plane::Plan).ok().flatten();
    plan.is_some_and(|plan| {
        plan.area() > 0.98 * planar::ring_area(&planar::convex_hull(&Vec::from_iter(plan.points())))
    })
}

/// A roof's hull, whose upright faces are gables.
fn filled(roof: &Item, wall: Option<&Material>) -> Result<Item> {
    let hull = hull_of_points(&Vec::from_iter(points(roof)), 0.0)?;
    let is_gable = |face: usize| {
        let (normal, area) = hull.face_centre(face).1.normalize_and_length();
        normal.y.abs() < 0.05 && area > hull.area() / 40.0
    };
    let mesh = hull.with_slots((0..hull.faces.len()).map(|face| u32::from(is_gable(face))));
    Ok(item_of(mesh, Materials::new([Some(main_material(roof))].into_iter().chain(wall.cloned().map(Some)))))
}

/// The hull of each of some bands of height, with the material that is seen most there.
fn stacked_hulls(parts: &[Seen], budget: usize) -> Result<Vec<Item>> {
    let Bounds { min, max } = Bounds::of(parts.iter().flat_map(|part| points(&part.item)));
    let count = (((max.y - min.y) / (max - min).with_y(0.0).length() * 3.0) as usize)
        .clamp(2, 24)
        .min(budget / HULL_TRIANGLES);
    let mut hulls = Vec::new();
    for band in 0..count {
        let [low, high] = [band, band + 1].map(|step| min.y + (max.y - min.y) * step as f64 / count as f64);
        let mut within = Vec::new();
        let mut materials = Vec::new();
        let mut areas = Vec::new();
        for part in parts {
            let own = part.item.rough_bounds();
            let share = (own.max.y.min(high) - own.min.y.max(low) + 1e-6) / (own.size().y + 1e-6);
            if share <= 0.0 {
                continue;
            }
            let Some(mesh) = part.item.geometry.surface() else { continue };
            let edges =
                mesh.placed_triangles(part.item.matrix()).flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]);
            within.extend(edges.filter_map(|edge| between(edge, low, high)).flatten());
            let slot = slot_of(&mut materials, &main_material(&part.item));
            areas.resize(materials.len(), 0.0);
            areas[slot] += share * part.area;
        }
        let Some((material, _)) = materials.into_iter().zip(areas).max_by(|a, b| a.1.total_cmp(&b.1)) else {
            continue;
        };
        let Some(Ok(hull)) = (!within.is_empty()).then(|| hull_of_points(&within, 0.0)) else { continue };
        hulls.push(simplified(
            &item_of(hull, Materials::new([Some(material)])),
            budget / count,
            ANY_ERROR,
            Borders::Free,
        )?);
    }
    Ok(hulls)
}

/// The part of a rising edge that lies between two heights.
fn between([from, to]: [DVec3; 2], low: f64, high: f64) -> Option<[DVec3; 2]> {
    let at = |end: DVec3| {
        if (low..=high).contains(&end.y) {
            end
        } else {
            from.lerp(to, (end.y.clamp(low, high) - from.y) / (to.y - from.y))
        }
    };
    (from.y <= to.y && from.y <= high && to.y >= low).then(|| [from, to].map(at))
}

//! The solid for each style.

use super::design::{Design, Style};
use super::gables::gables_for_ridge;
use super::pitched::{evenly_pitched, pitched_by_side};
use super::shed::shed;
use crate::base::cancel::Cancel;
use crate::geometry::build::extrude::extrude;
use crate::geometry::{GeometryError, Mesh, Region, Result, planar, skeleton};
use glam::DVec2;

/// The plan as a roof of this style stands on it. A gable is one flat face, so it needs one straight wall.
pub fn outline(plan: &Region, style: Style) -> Result<Region> {
    let plan = plan.without_collinear_points()?;
    Ok(if style == Style::Gable { plan.straightened() } else { plan })
}

/// The slopes pass through an [`outline`] at y = 0.
pub fn roof(outline: &Region, design: &Design, cancel: &Cancel) -> Result<Mesh> {
    let eaves = || {
        let distances = vec![design.overhang; outline.points().count()];
        skeleton::offset_sides(outline, &distances, design.mitre_limit, cancel)?.ok_or(GeometryError::NoArea)
    };
    let has_set_gables = design.style == Style::Gable && gables_for_ridge(outline, design.ridge).is_some();
    let has_cut_corner = design.overhang > 0.0 && longest_mitre(outline) > design.mitre_limit;
    let is_even = design.side_pitches.is_empty() && !has_set_gables && !has_cut_corner;
    match design.style {
        Style::Flat => Ok(extrude(&eaves()?.region, 0.0, design.thickness)),
        Style::Shed => Ok(shed(outline, &eaves()?.region, design)),
        _ if is_even => evenly_pitched(outline, design, cancel),
        _ => {
            let eaves = eaves()?;
            pitched_by_side(outline, &eaves.region, &eaves.sources(), design, cancel)
        }
    }
}

/// How many times further than its sides the sharpest outer corner moves when a plan grows.
fn longest_mitre(plan: &Region) -> f64 {
    let of_ring = |ring: &Vec<DVec2>| {
        let directions: Vec<DVec2> = planar::around(ring).map(|[from, to]| (to - from).normalize()).collect();
        let outer_corners =
            planar::around(&directions).filter(|[before, after]| before.perp_dot(*after) > 0.0);
        outer_corners.map(|[before, after]| 2.0 / (before + after).length()).fold(1.0, f64::max)
    };
    plan.rings.iter().map(of_ring).fold(1.0, f64::max)
}

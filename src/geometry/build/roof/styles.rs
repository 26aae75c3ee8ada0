//! The solid for each style.

use super::design::{Design, Style};
use super::pitched::{evenly_pitched, pitched_by_side};
use super::shed::shed;
use crate::base::cancel::Cancel;
use crate::geometry::build::extrude::extrude;
use crate::geometry::{GeometryError, Mesh, Region, Result, skeleton};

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
    let is_even = design.side_pitches.is_empty() && design.mitre_limit.is_infinite();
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

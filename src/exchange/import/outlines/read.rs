//! From the outlines of any drawing to plan regions and paths in metres.

use super::anchoring::{anchor_point, as_origin};
use super::feature::FeatureSet;
use super::items::{FeatureItems, items};
use super::options::{Anchor, OutlineOptions};
use super::placement::{FURTHEST_ORIGIN, Placement};
use super::{dxf, geojson, osm, svg};
use crate::base::limits;
use crate::base::words::{counted, readable, rounded};
use crate::exchange::Location;
use crate::exchange::geodesy::geocentric;
use crate::exchange::import::Imported;
use crate::exchange::import::error::{ImportError, Result};
use crate::geometry::Bounds;
use glam::DVec2;
use rayon::prelude::*;

pub const ENDINGS: &[&str] = &["geojson", "json", "osm", "dxf", "svg"];

pub fn read_outlines(bytes: &[u8], ending: &str, options: &OutlineOptions) -> Result<Imported> {
    let mut drawing = match ending {
        "geojson" | "json" => geojson::read(bytes, options)?,
        "osm" => osm::read(bytes, options)?,
        "dxf" => dxf::read(bytes, options)?,
        "svg" => svg::read(bytes, options)?,
        _ => return Err(ImportError::UnknownEnding(ENDINGS)),
    };
    let origin = anchor_point(&mut drawing, options.anchor, options.scale)?;
    let map_origin = as_origin(&drawing, origin, options.scale);
    let bounds = drawing.bounds();
    let named_origin = match options.anchor {
        Anchor::Point(point) => point,
        Anchor::Middle | Anchor::Graph(_) => drawing.file_coordinates.to_user(origin),
    };
    drawing.warnings.extend(check_origin(origin, bounds, &drawing)?);
    let placement = Placement::of(&mut drawing, bounds, origin, options.scale)?;
    let into_world = |point| placement.in_model(point);
    let made: Vec<Result<FeatureItems>> =
        drawing.features.par_iter().map(|feature| items(feature, &into_world, options)).collect();
    let position = if options.scale == 1.0 { placement.map_position(drawing.grid) } else { None };
    let location =
        map_origin.map(|origin| Location { origin, is_chosen: false, position, credit: drawing.credit });
    let mut imported = Imported { origin: named_origin.into(), location, ..Imported::default() };
    let mut unfilled = 0;
    for made in made {
        let made = made?;
        drawing.skipped.add("zero-length outline", made.empty);
        unfilled += usize::from(made.is_unfilled);
        imported.items.extend(made.items);
        limits::ITEMS.check(imported.items.len())?;
    }
    imported.warnings = drawing.warnings;
    imported.warn_of_letters(drawing.doubtful_encoding);
    if unfilled > 0 {
        imported
            .warnings
            .push(format!("{} bound no valid region, and became paths", counted(unfilled, "closed outline")));
    }
    imported.warnings.extend(drawing.skipped.warning());
    if imported.items.is_empty() {
        imported.warnings.push("the file holds no outlines".to_owned());
    }
    Ok(imported)
}

/// Degrees far from their origin are foreshortened, and an origin far from any drawing is likely a mistake.
fn check_origin(origin: DVec2, bounds: Bounds, drawing: &FeatureSet) -> Result<Option<String>> {
    let unit = drawing.metres;
    let [east, north] = drawing.file_coordinates.to_user(origin).to_array().map(readable);
    if unit.is_none() && (origin.x.abs() > 360.0 || origin.y.abs() > 90.0) {
        return Err(ImportError::Refused(format!(
            "it is in degrees, and `east` {east} and `north` {north} are no longitude and latitude"
        )));
    }
    let (metres, effect) = match unit {
        _ if bounds.is_empty() => return Ok(None),
        None => (
            bounds
                .corners()
                .map(|corner| geocentric(corner.truncate()).distance(geocentric(origin)))
                .into_iter()
                .fold(0.0, f64::max),
            ", so its lengths are distorted",
        ),
        Some(_) if origin == DVec2::ZERO => return Ok(None),
        Some(metres) => (bounds.gap_squared(origin.extend(bounds.min.z)).sqrt() * metres, ""),
    };
    let is_far = metres > FURTHEST_ORIGIN;
    if !is_far {
        return Ok(None);
    }
    let [x, y] = drawing
        .file_coordinates
        .to_user(bounds.centre().truncate())
        .to_array()
        .map(|along| rounded(along, 3));
    let km = rounded(metres / 1000.0, 0);
    Ok(Some(format!(
        "it reaches {km} km from east {east}, north {north}{effect}; its own middle is at east {x}, north {y}"
    )))
}

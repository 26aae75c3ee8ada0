//! From the outlines of any drawing to plan regions and paths in metres.

use super::feature::FeatureSet;
use super::items::{FeatureItems, items};
use super::options::OutlineOptions;
use super::{dxf, geojson, svg};
use crate::base::angle::sin_cos;
use crate::base::limits;
use crate::base::words::{counted, readable, rounded};
use crate::exchange::MapPosition;
use crate::exchange::import::Imported;
use crate::exchange::import::error::{ImportError, Result};
use crate::geometry::Bounds;
use glam::{DVec2, DVec3};
use rayon::prelude::*;

pub const ENDINGS: &[&str] = &["geojson", "json", "dxf", "svg"];

/// A drawing whose middle is farther out than this many metres is at map coordinates.
const FAR: f64 = 5000.0;

/// This many metres from the origin, degrees are foreshortened by about one part in ten thousand.
const FURTHEST_ORIGIN: f64 = 100_000.0;

/// A point of the WGS 84 ellipsoid, in metres from its centre.
fn on_earth(place: DVec2) -> DVec3 {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
    let (east, greenwich) = sin_cos(place.x);
    let (north, level) = sin_cos(place.y);
    DVec3::new(level * greenwich, level * east, (1.0 - ECCENTRICITY_SQUARED) * north) * RADIUS
        / (1.0 - ECCENTRICITY_SQUARED * north * north).sqrt()
}

pub fn read_outlines(bytes: &[u8], ending: &str, options: &OutlineOptions) -> Result<Imported> {
    let mut drawing = match ending {
        "geojson" | "json" => geojson::read(bytes, options)?,
        "dxf" => dxf::read(bytes, options)?,
        "svg" => svg::read(bytes, options)?,
        _ => return Err(ImportError::UnknownEnding(ENDINGS)),
    };
    let bounds = drawing.bounds();
    let middle = if drawing.features.is_empty() { DVec2::ZERO } else { bounds.centre().truncate() };
    let coordinates = drawing.file_coordinates;
    let origin =
        options.origin.map(|origin| coordinates.to_features(origin)).unwrap_or(match drawing.metres {
            None => (middle * 1e3).round() / 1e3,
            Some(metres) if middle.length() * metres > FAR => (middle / 100.0).round() * 100.0,
            Some(_) => DVec2::ZERO,
        });
    let named_origin = options.origin.unwrap_or_else(|| coordinates.to_user(origin));
    if options.origin.is_none() && origin != DVec2::ZERO {
        let [east, north] = named_origin.to_array().map(readable);
        drawing.warnings.push(format!("east {east}, north {north} was brought to the origin; set `east` and `north` to keep that, and to line up other files"));
    }
    drawing.warnings.extend(check_origin(origin, bounds, &drawing)?);
    // Degrees are seen from straight above the origin, which keeps lengths true across a site.
    let (along, greenwich) = sin_cos(origin.x);
    let (north, level) = sin_cos(origin.y);
    let centre = on_earth(origin);
    let axes = [DVec3::new(-along, greenwich, 0.0), DVec3::new(-north * greenwich, -north * along, level)];
    let into_world = |point: DVec3| match drawing.metres {
        Some(metres) => DVec3::new(point.x - origin.x, point.z, origin.y - point.y) * metres,
        None => {
            let offset = (on_earth(point.truncate()) - centre) * options.scale;
            DVec3::new(offset.dot(axes[0]), 0.0, -offset.dot(axes[1]))
        }
    };
    let made: Vec<Result<FeatureItems>> =
        drawing.features.par_iter().map(|feature| items(feature, &into_world, options)).collect();
    let map_position = map_position(&drawing, origin).filter(|_| ending != "svg" && options.scale == 1.0);
    let mut imported = Imported { origin: named_origin.into(), map_position, ..Imported::default() };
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

/// `None` for a drawing that lies about its own origin, on no known grid.
fn map_position(drawing: &FeatureSet, origin: DVec2) -> Option<MapPosition> {
    let Some(metres) = drawing.metres else { return MapPosition::at_degrees(origin) };
    match drawing.grid {
        Some((code, unit)) => Some(MapPosition::on_grid(Some(code), unit, origin * metres / unit)),
        None => (origin != DVec2::ZERO).then(|| MapPosition::on_grid(None, 1.0, origin * metres)),
    }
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
                .map(|corner| on_earth(corner.truncate()).distance(on_earth(origin)))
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

//! Which point of a drawing goes to the model's origin.

use super::feature::{FeatureSet, FileCoordinates};
use super::options::Anchor;
use super::placement::{FAR, FURTHEST_ORIGIN};
use crate::base::words::readable;
use crate::exchange::MapOrigin;
use crate::exchange::geodesy::{Grid, geocentric};
use crate::exchange::import::error::{ImportError, Result};
use glam::DVec2;

/// The point, in the drawing's coordinates. A map is first projected as the graph's origin is.
pub fn anchor_point(drawing: &mut FeatureSet, anchor: Anchor, scale: f64) -> Result<DVec2> {
    let origin = match anchor {
        Anchor::Point(point) => return Ok(drawing.file_coordinates.to_features(point)),
        Anchor::Middle => return Ok(centred(drawing)),
        Anchor::Graph(origin) => origin,
    };
    if let Some(grid) = drawing.distorted_grid.take() {
        into_degrees(drawing, &grid)?;
    }
    let Some(first) = drawing.points().next().map(|point| point.truncate()) else { return Ok(DVec2::ZERO) };
    if drawing.grid.is_none() && is_near_its_own_origin(drawing) {
        return Ok(DVec2::ZERO);
    }
    let is_page = matches!(drawing.file_coordinates, FileCoordinates::Page(_));
    let Some(origin) = origin.filter(|_| !is_page) else { return Ok(round_point(drawing, first)) };
    if let Some(point) = line_up(drawing, first, origin, scale)? {
        return Ok(point);
    }
    let point = round_point(drawing, first);
    let [east, north] = point.to_array().map(readable);
    drawing.warnings.push(format!(
        "it is not on the map of the graph's `origin`, so its east {east}, north {north} was brought there; \
         to line it up, give `origin` on the same grid with its `epsg`, or set `east` and `north`"
    ));
    Ok(point)
}

/// What a point of a drawing is as a graph's origin. `None` if the drawing is no map.
pub fn as_origin(drawing: &FeatureSet, point: DVec2, scale: f64) -> Option<MapOrigin> {
    if let FileCoordinates::Page(_) = drawing.file_coordinates {
        return None;
    }
    let Some(metres) = drawing.metres else { return Some(MapOrigin::Degrees(point)) };
    let metres = metres / scale;
    match (&drawing.distorted_grid, drawing.grid) {
        (Some(grid), _) => grid.degrees_at(point).map(MapOrigin::Degrees),
        (None, Some((code, unit))) => {
            Some(MapOrigin::Grid { point: point * (metres / unit), code: Some(code) })
        }
        (None, None) => {
            (point != DVec2::ZERO).then_some(MapOrigin::Grid { point: point * metres, code: None })
        }
    }
}

fn centred(drawing: &mut FeatureSet) -> DVec2 {
    let point = round_point(drawing, middle(drawing));
    if point != DVec2::ZERO {
        let [east, north] = drawing.file_coordinates.to_user(point).to_array().map(readable);
        drawing.warnings.push(format!(
            "east {east}, north {north} was brought to the origin; switch `centre` off to keep the model still as the \
             file changes, and to line up other files"
        ));
    }
    point
}

fn middle(drawing: &FeatureSet) -> DVec2 {
    if drawing.features.is_empty() { DVec2::ZERO } else { drawing.bounds().centre().truncate() }
}

fn is_near_its_own_origin(drawing: &FeatureSet) -> bool {
    drawing.metres.is_some_and(|metres| middle(drawing).length() * metres <= FAR)
}

/// A point that is easy to read and to type, within about 100 m of the one given.
fn round_point(drawing: &FeatureSet, near: DVec2) -> DVec2 {
    match drawing.metres {
        None => (near * 1e3).round() / 1e3,
        Some(_) if is_near_its_own_origin(drawing) => DVec2::ZERO,
        Some(_) => (near / 100.0).round() * 100.0,
    }
}

/// The graph's origin in the drawing's coordinates, after any projection. `None`, with the drawing left as it is,
/// if the two share no map or lie too far apart to be one site.
fn line_up(drawing: &mut FeatureSet, first: DVec2, origin: MapOrigin, scale: f64) -> Result<Option<DVec2>> {
    let own_code = drawing.grid.map(|(code, _)| code);
    if let (MapOrigin::Grid { point, code }, Some(metres)) = (origin, drawing.metres)
        && (code == own_code || code.is_none() || own_code.is_none())
    {
        let metres = metres / scale;
        let point = point * (code.and_then(MapOrigin::unit_of_grid).unwrap_or(1.0) / metres);
        let gap = drawing.bounds().gap_squared(point.extend(drawing.bounds().min.z)).sqrt() * metres;
        return Ok((point == DVec2::ZERO || gap <= FURTHEST_ORIGIN).then_some(point));
    }
    let own_grid = drawing.metres.and(own_code).and_then(Grid::of);
    let own_degrees = match &own_grid {
        Some(grid) => grid.degrees_at(first),
        None => drawing.metres.is_none().then_some(first),
    };
    let (point, code) = match origin {
        MapOrigin::Degrees(degrees) => (degrees, None),
        MapOrigin::Grid { point, code: Some(code) } => (point, Some(code)),
        MapOrigin::Grid { code: None, .. } => return Ok(None),
    };
    let grid = code.and_then(Grid::of);
    let degrees =
        if code.is_some() { grid.as_ref().and_then(|grid| grid.degrees_at(point)) } else { Some(point) };
    // An origin at a grid's own zero asks for map coordinates, however large.
    let is_one_site = |(own, degrees)| {
        (code.is_some() && point == DVec2::ZERO)
            || geocentric(own).distance(geocentric(degrees)) <= FURTHEST_ORIGIN
    };
    if !own_degrees.zip(degrees).is_some_and(is_one_site) {
        return Ok(None);
    }
    if let Some(own_grid) = own_grid {
        into_degrees(drawing, &own_grid)?;
    }
    if let Some((code, grid)) = code.zip(grid) {
        onto_grid(drawing, code, &grid, scale)?;
    }
    Ok(Some(point))
}

fn into_degrees(drawing: &mut FeatureSet, grid: &Grid) -> Result<()> {
    drawing.metres = None;
    drawing.grid = None;
    drawing.unproject(grid)
}

fn onto_grid(drawing: &mut FeatureSet, code: u32, grid: &Grid, scale: f64) -> Result<()> {
    let unit = MapOrigin::unit_of_grid(code).ok_or(ImportError::OffTheMap)?;
    drawing.metres = Some(unit * scale);
    drawing.grid = Some((code, unit));
    drawing.file_coordinates = FileCoordinates::Same;
    drawing.reproject(|degrees| grid.point_at(degrees))
}

//! GeoJSON (RFC 7946): a feature for each item, with its [`footprint`] as geometry and its tags as properties.

mod footprint;

use super::error::{ExportError, FeatureError};
use crate::base::files;
use crate::base::words::shortened;
use crate::exchange::MapPosition;
use crate::exchange::map_position::Georeference;
use crate::geometry::planar;
use crate::shape::{Item, Shapes, quantised};
use footprint::Footprint;
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Map, Value};
use smol_str::SmolStr;
use std::path::Path;

/// The property that names an item's output. A tag of that name becomes `tag:output`, as in a schedule.
const OUTPUT: &str = "output";

/// Degrees are rounded to about a micrometre.
const STEPS_PER_DEGREE: f64 = 1e11;

#[derive(Serialize)]
#[serde(tag = "type")]
struct Feature {
    properties: Map<String, Value>,
    geometry: Geometry,
}

/// East, north and height.
type Position = [f64; 3];

#[derive(Serialize)]
#[serde(tag = "type", content = "coordinates")]
enum Geometry {
    Point(Position),
    LineString(Vec<Position>),
    MultiLineString(Vec<Vec<Position>>),
    Polygon(Vec<Vec<Position>>),
    MultiPolygon(Vec<Vec<Vec<Position>>>),
}

/// In degrees if the position is on a known grid. Gives a warning if there is a position but it is not.
pub fn save(
    outputs: &[(SmolStr, Shapes)],
    project: &crate::exchange::Project,
    position: Option<MapPosition>,
    path: &Path,
) -> Result<Option<String>, ExportError> {
    let map = position.and_then(|position| position.georeference());
    let mut features = Vec::new();
    for (output, shapes) in outputs {
        let lines: Vec<_> =
            shapes.items().par_iter().map(|item| feature(output, item, map.as_ref())).collect();
        for (index, line) in lines.into_iter().enumerate() {
            features.push(line.map_err(|cause| ExportError::Unmapped {
                output: shortened(output),
                index,
                cause,
            })?);
        }
    }
    if features.is_empty() {
        return Err(ExportError::Empty);
    }
    let written = files::replace(path, |file| {
        // GeoJSON has no word for metres, but allows members of one's own.
        let units = if map.is_none() { r#""units":"m","# } else { "" };
        let credit = project
            .credit
            .map(|credit| format!(r#""attribution":{},"#, Value::from(credit)))
            .unwrap_or_default();
        write!(file, r#"{{"type":"FeatureCollection",{units}{credit}"features":["#)?;
        for (index, feature) in features.iter().enumerate() {
            write!(file, "{}\n{feature}", if index == 0 { "" } else { "," })?;
        }
        writeln!(file, "\n]}}")
    });
    written.map_err(|cause| ExportError::Write(path.to_owned(), cause))?;
    let warning = "the site is on no known grid, so the file is in the model's metres; for degrees, give the graph's `origin` an `epsg`";
    Ok((position.is_some() && map.is_none()).then(|| warning.to_owned()))
}

/// As text, which takes far less room than its values.
fn feature(output: &str, item: &Item, map: Option<&Georeference>) -> Result<String, FeatureError> {
    let feature =
        Feature { properties: properties(output, item), geometry: geometry(Footprint::of(item)?, map)? };
    Ok(serde_json::to_string(&feature).expect("every key is text"))
}

fn properties(output: &str, item: &Item) -> Map<String, Value> {
    let mut properties = Map::from_iter([(OUTPUT.to_owned(), output.into())]);
    for (name, value) in item.tags.iter() {
        let is_taken = name.trim_start_matches("tag:") == OUTPUT;
        properties.insert(if is_taken { format!("tag:{name}") } else { name.into() }, value.to_json());
    }
    properties
}

fn geometry(footprint: Footprint, map: Option<&Georeference>) -> Result<Geometry, FeatureError> {
    let line = |points: Vec<DVec3>| points.into_iter().map(|point| position(point, map)).collect();
    let polygon = |rings: Vec<Vec<DVec3>>| {
        rings.into_iter().enumerate().map(|(index, ring)| line(wound(ring, index == 0))).collect()
    };
    Ok(match footprint {
        Footprint::Point(point) => Geometry::Point(position(point, map)?),
        Footprint::Lines(mut lines) if lines.len() == 1 => Geometry::LineString(line(lines.remove(0))?),
        Footprint::Lines(lines) => {
            Geometry::MultiLineString(lines.into_iter().map(line).collect::<Result<_, _>>()?)
        }
        Footprint::Areas(mut areas) if areas.len() == 1 => Geometry::Polygon(polygon(areas.remove(0))?),
        Footprint::Areas(areas) => {
            Geometry::MultiPolygon(areas.into_iter().map(polygon).collect::<Result<_, _>>()?)
        }
    })
}

/// Anticlockwise on the map if it is an outer ring and otherwise clockwise, and ending where it starts.
fn wound(mut ring: Vec<DVec3>, is_outer: bool) -> Vec<DVec3> {
    let on_map: Vec<DVec2> = ring.iter().map(|point| DVec2::new(point.x, -point.z)).collect();
    ring.push(ring[0]);
    if (planar::ring_area(&on_map) > 0.0) != is_outer {
        ring.reverse();
    }
    ring
}

fn position(point: DVec3, map: Option<&Georeference>) -> Result<Position, FeatureError> {
    let in_plan = match map {
        Some(map) => {
            let degrees = map.degrees_at(point).ok_or(FeatureError::OffTheMap)?;
            (degrees * STEPS_PER_DEGREE).round() / STEPS_PER_DEGREE
        }
        None => DVec2::new(point.x, -point.z).map(quantised),
    };
    Ok((in_plan.extend(quantised(point.y)) + 0.0).to_array())
}

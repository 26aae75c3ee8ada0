//! GeoJSON (RFC 7946), with its [properties](super::properties) as tags, and the [`crs`] member of its forerunner.
//!
//! It is read from plain JSON values, because real files have numbers in quotes and names in any letter case.

mod crs;

use super::feature::{Feature, FeatureGeometry, FeatureSet};
use super::options::OutlineOptions;
use super::properties::{Properties, Row};
use crate::base::text::Decoded;
use crate::base::words::shortened;
use crate::exchange::import::error::{ImportError, Result, malformed};
use crate::shape::Identity;
use crs::Crs;
use glam::DVec3;
use rustc_hash::FxHashMap;
use serde_json::Value;
use serde_json::value::RawValue;

const FORMAT: &str = "GeoJSON";

struct Reader {
    decimal_comma: bool,
    identifies_by_index: bool,
    reads_points: bool,
    keeps_heights: bool,
    drawing: FeatureSet,
    properties: Properties,
    /// The features so far, which get their tags once all properties are known.
    untagged: Vec<(Identity, Row, Vec<FeatureGeometry>)>,
    uses_of_id: FxHashMap<String, usize>,
}

fn member<'a>(object: &'a Value, name: &str) -> &'a Value {
    object
        .get(name)
        .or_else(|| {
            object.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
        })
        .unwrap_or(&Value::Null)
}

fn kind_of(object: &Value) -> String {
    member(object, "type").as_str().unwrap_or_default().trim().to_lowercase()
}

pub fn read(bytes: &[u8], options: &OutlineOptions) -> Result<FeatureSet> {
    let decoded = Decoded::new(bytes);
    let text = &*decoded.text;
    // Features are parsed one at a time: as values they take ten times the room of their text.
    let top: FxHashMap<String, &RawValue> = serde_json::from_str(text).map_err(malformed(FORMAT))?;
    let raw =
        |name: &str| top.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, raw)| raw.get());
    let mut reader = Reader {
        decimal_comma: options.decimal_comma,
        identifies_by_index: options.identifies_by_index,
        reads_points: options.reads_points,
        keeps_heights: options.keeps_heights,
        drawing: FeatureSet { doubtful_encoding: decoded.doubtful_encoding(), ..FeatureSet::default() },
        properties: Properties::new(options.decimal_comma),
        untagged: Vec::new(),
        uses_of_id: FxHashMap::default(),
    };
    let features: Vec<&RawValue> =
        serde_json::from_str(raw("features").unwrap_or("[]")).map_err(malformed(FORMAT))?;
    for feature in features.iter().map(|raw| raw.get()).chain(raw("features").is_none().then_some(text)) {
        reader.feature(&serde_json::from_str(feature).map_err(malformed(FORMAT))?)?;
    }
    let mut drawing = reader.finish();
    let names_the_map =
        |member: &str| raw(member).is_some_and(|text| text.to_lowercase().contains("openstreetmap"));
    drawing.credit =
        ["copyright", "attribution"].into_iter().any(names_the_map).then_some(crate::exchange::OPENSTREETMAP);
    // Corbel's own export says so if it is in metres.
    if options.unit.is_none() && raw("units") == Some(r#""m""#) {
        drawing.metres = Some(options.metres_or(1.0)?);
        return Ok(drawing);
    }
    let crs = serde_json::from_str(raw("crs").unwrap_or("null")).map_err(malformed(FORMAT))?;
    Crs::of(&crs).apply(&mut drawing, options)?;
    Ok(drawing)
}

impl Reader {
    /// Of the feature that is being read.
    fn index(&self) -> usize {
        self.untagged.len()
    }

    fn fault(&self, cause: impl std::fmt::Display) -> ImportError {
        malformed(FORMAT)(format!("feature {}: {cause}", self.index()))
    }

    fn finish(mut self) -> FeatureSet {
        for (id, row, outlines) in self.untagged {
            let tags = self.properties.tags(row);
            let feature = |(part, geometry)| Feature { geometry, tags: tags.clone(), id: id.child(part) };
            self.drawing.features.extend(outlines.into_iter().enumerate().map(feature));
        }
        self.drawing.warnings.extend(self.properties.warning());
        self.drawing
    }

    fn feature(&mut self, feature: &Value) -> Result<()> {
        let row = self.properties.row(member(feature, "properties"));
        let mut outlines = Vec::new();
        let is_wrapped =
            feature.is_null() || kind_of(feature) == "feature" || !member(feature, "geometry").is_null();
        let geometry = if is_wrapped { member(feature, "geometry") } else { feature };
        self.geometry(geometry, &mut outlines)?;
        let id = self.identity(feature, &outlines);
        self.untagged.push((id, row, outlines));
        Ok(())
    }

    /// A feature with no `id` is known by its first point, which outlives edits to the others.
    fn identity(&mut self, feature: &Value, outlines: &[FeatureGeometry]) -> Identity {
        let ids = [member(feature, "id"), member(member(feature, "properties"), "id")];
        let first_point = outlines.iter().flat_map(FeatureGeometry::rings).flatten().next();
        let name = match (ids.into_iter().find(|id| !id.is_null()), first_point) {
            (Some(id), _) => id.as_str().map_or_else(|| id.to_string(), str::to_owned),
            (None, Some(point)) if !self.identifies_by_index => {
                format!("@{:x} {:x}", point.x.to_bits(), point.y.to_bits())
            }
            (None, _) => format!("#{}", self.index()),
        };
        let uses = self.uses_of_id.entry(name.clone()).and_modify(|uses| *uses += 1).or_default();
        Identity::named(&(name, *uses))
    }

    fn geometry(&mut self, geometry: &Value, outlines: &mut Vec<FeatureGeometry>) -> Result<()> {
        let kind = kind_of(geometry);
        let coordinates = member(geometry, "coordinates");
        let has_coordinates = ["point", "linestring", "polygon"].contains(&kind.trim_start_matches("multi"));
        let is_empty = geometry.is_null()
            || (has_coordinates && coordinates.as_array().map_or(coordinates.is_null(), Vec::is_empty));
        let parts = if kind.starts_with("multi") && !is_empty {
            self.list(coordinates)?
        } else {
            std::slice::from_ref(coordinates)
        };
        match kind.trim_start_matches("multi") {
            _ if is_empty => self.drawing.skipped.add("empty feature", 1),
            "point" if self.reads_points => {
                for point in parts {
                    outlines.push(FeatureGeometry::Point(vec![self.point(point, self.keeps_heights)?]));
                }
            }
            "point" => self.drawing.skipped.add("point", parts.len()),
            "linestring" => {
                for line in parts {
                    outlines.push(FeatureGeometry::Line(self.points(line, self.keeps_heights)?));
                }
            }
            "polygon" => {
                for polygon in parts {
                    let rings = self.list(polygon)?.iter().map(|ring| self.points(ring, false));
                    outlines.push(FeatureGeometry::Polygon(rings.collect::<Result<_>>()?));
                }
            }
            "geometrycollection" => {
                for part in self.list(member(geometry, "geometries"))? {
                    self.geometry(part, outlines)?;
                }
            }
            "" => return Err(self.fault("it has no `type`")),
            _ => return Err(self.fault(format_args!("`{}` is no type of geometry", shortened(&kind)))),
        }
        Ok(())
    }

    fn list<'v>(&self, value: &'v Value) -> Result<&'v [Value]> {
        value.as_array().map(Vec::as_slice).ok_or_else(|| {
            self.fault(format_args!("expected a list, found {}", shortened(&value.to_string())))
        })
    }

    fn coordinate(&self, value: &Value) -> Result<f64> {
        let number = match value.as_str() {
            Some(text) if text.contains(',') && !self.decimal_comma => {
                return Err(ImportError::Refused(format!(
                    "feature {} has the coordinate {value}; if that is a decimal comma, set `decimal_comma`",
                    self.index()
                )));
            }
            Some(text) => {
                text.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
            }
            None => value.as_f64(),
        };
        number.ok_or_else(|| self.fault(format_args!("{} is no coordinate", shortened(&value.to_string()))))
    }

    fn points(&mut self, line: &Value, keeps_heights: bool) -> Result<Vec<DVec3>> {
        self.list(line)?.iter().map(|point| self.point(point, keeps_heights)).collect()
    }

    fn point(&mut self, point: &Value, keeps_height: bool) -> Result<DVec3> {
        let [x, y, rest @ ..] = self.list(point)? else {
            return Err(self.fault("a point has fewer than two coordinates"));
        };
        let height = rest.first().and_then(|height| self.coordinate(height).ok()).unwrap_or_default();
        self.drawing.skipped.add("corner height", usize::from(height != 0.0 && !keeps_height));
        Ok(DVec3::new(self.coordinate(x)?, self.coordinate(y)?, if keeps_height { height } else { 0.0 }))
    }
}

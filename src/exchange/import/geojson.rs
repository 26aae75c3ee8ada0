//! GeoJSON (RFC 7946), and the `crs` member of its forerunner.
//!
//! It is read from plain JSON values, because real files have numbers in quotes and names in any letter case.

use super::drawing::{Drawing, DrawingUnit, Feature, Outline, OutlineOptions};
use super::{ImportError, Result, malformed};
use crate::base::files;
use crate::base::words::{counted, rounded, shortened};
use crate::shape::{Id, Scalar, Tags};
use glam::DVec3;
use rustc_hash::FxHashMap;
use serde_json::{Value, value::RawValue};
use smol_str::SmolStr;

const FORMAT: &str = "GeoJSON";

struct Reader<'a> {
    options: &'a OutlineOptions,
    drawing: Drawing,
    is_mercator: bool,
    /// The feature being read, for messages.
    index: usize,
    /// Properties such as "3,5" that were left as text.
    commas: usize,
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

pub fn read(bytes: &[u8], options: &OutlineOptions) -> Result<Drawing> {
    let text = files::decode(bytes).map_err(malformed(FORMAT))?;
    // Features are parsed one at a time: as values they take ten times the room of their text.
    let top: FxHashMap<String, &RawValue> = serde_json::from_str(&text).map_err(malformed(FORMAT))?;
    let raw =
        |name: &str| top.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, raw)| raw.get());
    let crs = raw("crs").filter(|crs| *crs != "null").map(str::to_uppercase);
    let names = |codes: &[&str]| {
        crs.iter()
            .flat_map(|crs| crs.split(|letter: char| !letter.is_alphanumeric()))
            .any(|word| codes.contains(&word))
    };
    let is_mercator = options.unit.is_none() && names(&["3857", "900913"]);
    let mut reader = Reader {
        options,
        drawing: Drawing::default(),
        is_mercator,
        index: 0,
        commas: 0,
        uses_of_id: FxHashMap::default(),
    };
    let features: Vec<&RawValue> =
        serde_json::from_str(raw("features").unwrap_or("[]")).map_err(malformed(FORMAT))?;
    for feature in
        features.iter().map(|raw| raw.get()).chain(raw("features").is_none().then_some(text.as_str()))
    {
        reader.feature(&serde_json::from_str(feature).map_err(malformed(FORMAT))?)?;
        reader.index += 1;
    }
    let (mut drawing, commas) = (reader.drawing, reader.commas);
    let bounds = drawing.bounds();
    let fits = bounds.is_empty()
        || (bounds.min.abs().max(bounds.max.abs()) - DVec3::new(180.0, 90.0, 0.0)).max_element() <= 0.0;
    let is_degrees = match options.unit {
        Some(unit) => unit == DrawingUnit::Degrees,
        None if crs.is_none() && fits && bounds.size().max_element() > 1.0 => {
            let span = rounded(bounds.size().max_element(), 2);
            return Err(ImportError::Refused(format!(
                "it spans {span} units, which would be no site in degrees; set `unit` to \"m\", or to \"degrees\" if they are"
            )));
        }
        None => {
            is_mercator
                || (fits
                    && (crs.is_none()
                        || bounds.size().max_element() <= 1.0
                        || names(&["CRS84", "4326", "4258", "4269"])))
        }
    };
    if is_degrees && !fits {
        return Err(ImportError::Refused(
            "its coordinates are too large for degrees; change `unit`".to_owned(),
        ));
    }
    drawing.metres = if is_degrees { None } else { Some(options.metres_or(1.0)?) };
    drawing.warnings.extend((commas > 0).then(|| {
        format!(
            "{} such as \"3,5\" stayed text; if that is a decimal comma, set `decimal_comma`",
            counted(commas, "value")
        )
    }));
    Ok(drawing)
}

impl Reader<'_> {
    fn fault(&self, cause: impl std::fmt::Display) -> ImportError {
        malformed(FORMAT)(format!("feature {}: {cause}", self.index))
    }

    /// A number written as text. One with leading zeros is a code, and stays text.
    fn number_in(&self, text: &str) -> Option<f64> {
        let text =
            if self.options.decimal_comma { text.trim().replace(',', ".") } else { text.trim().to_owned() };
        let is_code = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..])
            || (text.len() > 15 && text.bytes().all(|byte| byte.is_ascii_digit()));
        text.parse().ok().filter(|number: &f64| number.is_finite() && !is_code)
    }

    fn feature(&mut self, feature: &Value) -> Result<()> {
        let mut tags: Vec<(SmolStr, Scalar)> = Vec::new();
        for (name, value) in member(feature, "properties").as_object().into_iter().flatten() {
            let value = match value {
                Value::Null => continue,
                Value::String(text) if text.trim().is_empty() => continue,
                Value::String(text) => self.number_in(text).map_or_else(
                    || {
                        self.commas += usize::from(
                            text.contains(',') && text.trim().replace(',', ".").parse::<f64>().is_ok(),
                        );
                        text.as_str().into()
                    },
                    Scalar::from,
                ),
                Value::Bool(flag) => (*flag).into(),
                other => other.as_f64().map_or_else(|| other.to_string().as_str().into(), Scalar::from),
            };
            tags.push((name.into(), value));
        }
        let own = [member(feature, "id"), member(member(feature, "properties"), "id")]
            .into_iter()
            .find(|id| !id.is_null());
        let name = own.map_or_else(
            || format!("#{}", self.index),
            |id| id.as_str().map_or_else(|| id.to_string(), str::to_owned),
        );
        let uses = self.uses_of_id.entry(name.clone()).and_modify(|uses| *uses += 1).or_default();
        let (id, tags) = (Id::named(&(name, *uses)), Tags::default().with(&tags));
        let mut outlines = Vec::new();
        self.geometry(
            if feature.is_null() || kind_of(feature) == "feature" {
                member(feature, "geometry")
            } else {
                feature
            },
            &mut outlines,
        )?;
        let features = outlines.into_iter().enumerate().map(|(part, outline)| Feature {
            outline,
            tags: tags.clone(),
            id: id.child(part),
        });
        self.drawing.features.extend(features);
        Ok(())
    }

    fn geometry(&mut self, geometry: &Value, outlines: &mut Vec<Outline>) -> Result<()> {
        let (kind, coordinates) = (kind_of(geometry), member(geometry, "coordinates"));
        let is_empty = geometry.is_null()
            || (kind != "geometrycollection"
                && !kind.is_empty()
                && coordinates.as_array().map_or(coordinates.is_null(), Vec::is_empty));
        let parts = if kind.starts_with("multi") && !is_empty {
            self.list(coordinates)?
        } else {
            std::slice::from_ref(coordinates)
        };
        match kind.trim_start_matches("multi") {
            _ if is_empty => self.drawing.skipped.add("empty feature", 1),
            "point" => self.drawing.skipped.add("point", parts.len()),
            "linestring" => parts
                .iter()
                .try_for_each(|line| self.points(line).map(|points| outlines.push(Outline::Line(points))))?,
            "polygon" => {
                for polygon in parts {
                    outlines.push(Outline::Polygon(
                        self.list(polygon)?.iter().map(|ring| self.points(ring)).collect::<Result<_>>()?,
                    ));
                }
            }
            "geometrycollection" => self
                .list(member(geometry, "geometries"))?
                .iter()
                .try_for_each(|part| self.geometry(part, outlines))?,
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

    /// A third coordinate is dropped: a footprint lies in plan.
    fn points(&self, line: &Value) -> Result<Vec<DVec3>> {
        let number = |value: &Value| match value.as_f64().or_else(|| self.number_in(value.as_str()?)) {
            Some(number) => Ok(number),
            None if value.as_str().is_some_and(|text| text.contains(',')) => {
                Err(ImportError::Refused(format!(
                    "feature {} has the coordinate {value}; if that is a decimal comma, set `decimal_comma`",
                    self.index
                )))
            }
            None => Err(self.fault(format_args!("{} is no coordinate", shortened(&value.to_string())))),
        };
        let point = |point: &Value| {
            let [x, y, ..] = self.list(point)? else {
                return Err(self.fault("a point has fewer than two coordinates"));
            };
            let point = DVec3::new(number(x)?, number(y)?, 0.0);
            // Web Mercator's metres are too long away from the equator, so they go back to degrees.
            let radians = point / 6_378_137.0;
            Ok(if self.is_mercator {
                DVec3::new(radians.x.to_degrees(), radians.y.sinh().atan().to_degrees(), 0.0)
            } else {
                point
            })
        };
        self.list(line)?.iter().map(point).collect()
    }
}

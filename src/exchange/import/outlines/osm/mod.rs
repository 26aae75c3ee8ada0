//! OpenStreetMap's XML, as its editors, its API and Overpass write it.
//!
//! [`elements`] reads the file. A way is a line or an area by its tags, a multipolygon is filled, and a node that has tags is a
//! point. [`buildings`] gives each building a height and a number of storeys.

mod buildings;
mod elements;

use super::feature::{Feature, FeatureGeometry, FeatureSet};
use super::joining::join;
use super::options::{DrawingUnit, OutlineOptions};
use super::properties::Properties;
use crate::base::limits;
use crate::base::text::Decoded;
use crate::exchange::OPENSTREETMAP;
use crate::exchange::import::error::{ImportError, Result};
use crate::exchange::import::imported::Skipped;
use crate::geometry::outline::Curve;
use crate::shape::Identity;
use elements::{Element, Elements, Stop};
use glam::DVec3;
use rustc_hash::{FxHashMap, FxHashSet};

/// A closed way with one of these keys is a line, unless it says that it is an area.
const LINES: [&str; 7] = ["highway", "railway", "barrier", "waterway", "power", "aerialway", "junction"];
/// What editors leave on nodes that are nothing in themselves.
const IDLE_KEYS: [&str; 4] = ["created_by", "source", "ele", "note"];
/// In degrees. Coordinates have seven decimals.
const SAME_PLACE: f64 = 1e-8;

pub fn read(bytes: &[u8], options: &OutlineOptions) -> Result<FeatureSet> {
    if let Some(DrawingUnit::Length(_)) = options.unit {
        return Err(ImportError::Refused("an OSM file is always in degrees; change `unit`".to_owned()));
    }
    let decoded = Decoded::new(bytes);
    let Elements { places, nodes, ways, relations } = Elements::read(&decoded.text, options.keeps_heights)?;
    let mut map = Map { places, skipped: Skipped::default(), points: 0 };
    let mut found: Vec<(&str, &Element, Vec<FeatureGeometry>)> = Vec::new();

    let areas: Vec<&Element> =
        relations.iter().filter(|own| own.tag("type") == Some("multipolygon")).collect();
    let members: FxHashSet<i64> =
        areas.iter().flat_map(|area| &area.members).map(|member| member.0).collect();
    for way in ways.iter().filter(|way| !way.tags.is_empty() || !members.contains(&way.id)) {
        found.push(("way", way, map.way(way)?));
    }
    let ways_by_id: FxHashMap<i64, &Element> = ways.iter().map(|way| (way.id, way)).collect();
    for area in areas {
        found.push(("relation", area, map.multipolygon(area, &ways_by_id)?));
    }
    for node in
        nodes.iter().filter(|node| node.tags.iter().any(|(key, _)| !IDLE_KEYS.contains(&key.as_str())))
    {
        match map.places.get(&node.id) {
            Some(&place) if options.reads_points => {
                found.push(("node", node, vec![FeatureGeometry::Point(with_heights(vec![place]))]))
            }
            _ => map.skipped.add("point", 1),
        }
    }

    let mut properties = Properties::new(options.decimal_comma);
    let row = |(sort, element, _): &(&str, &Element, _)| {
        let mut row: Vec<_> =
            element.tags.iter().map(|(key, value)| (key.clone(), properties.text(key, value))).collect();
        buildings::add_sizes(element, &options.defaults, &mut row);
        row.push(("osm".into(), format!("{sort}/{}", element.id).as_str().into()));
        row
    };
    let rows: Vec<_> = found.iter().map(row).collect();
    let mut features = Vec::new();
    for ((sort, element, geometries), row) in found.into_iter().zip(rows) {
        let (tags, id) = (properties.tags(row), Identity::named(&(sort, element.id as u64)));
        let feature = |(part, geometry)| Feature { geometry, tags: tags.clone(), id: id.child(part) };
        features.extend(geometries.into_iter().enumerate().map(feature));
    }
    Ok(FeatureSet {
        features,
        doubtful_encoding: decoded.doubtful_encoding(),
        skipped: map.skipped,
        credit: Some(OPENSTREETMAP),
        ..FeatureSet::default()
    })
}

struct Map {
    places: FxHashMap<i64, DVec3>,
    skipped: Skipped,
    /// How many have been given out so far.
    points: usize,
}

impl Map {
    /// The stretches of a way between the nodes that the file lacks, as a map that is cut to a box may.
    fn stretches(&mut self, stops: &[Stop]) -> Result<Vec<Vec<DVec3>>> {
        self.points += stops.len();
        limits::IMPORT_POINTS.check(self.points)?;
        let places: Vec<Option<DVec3>> =
            stops.iter().map(|stop| self.places.get(&stop.node).copied().or(stop.place)).collect();
        Ok(places.split(Option::is_none).map(|run| run.iter().flatten().copied().collect()).collect())
    }

    fn way(&mut self, way: &Element) -> Result<Vec<FeatureGeometry>> {
        let mut stretches = self.stretches(&way.stops)?;
        self.skipped.add("missing node", stretches.len() - 1);
        let is_a_line = LINES.iter().any(|key| way.tag(key).is_some()) && way.tag("building").is_none();
        let is_an_area = way.tag("area").map_or(!is_a_line, |area| area != "no");
        if let [ring] = &mut stretches[..]
            && is_an_area
            && ring.len() > 3
            && ring[0].truncate() == ring[ring.len() - 1].truncate()
        {
            return Ok(vec![FeatureGeometry::Polygon(vec![in_plan(ring)])]);
        }
        Ok(stretches
            .into_iter()
            .filter(|line| line.len() > 1)
            .map(with_heights)
            .map(FeatureGeometry::Line)
            .collect())
    }

    /// Its ways are joined into rings, and their roles are not needed to tell the holes.
    fn multipolygon(
        &mut self,
        area: &Element,
        ways: &FxHashMap<i64, &Element>,
    ) -> Result<Vec<FeatureGeometry>> {
        let mut lines = Vec::new();
        let mut is_whole = true;
        for (id, own_stops) in &area.members {
            let stretches = self.stretches(ways.get(id).map_or(own_stops, |way| &way.stops))?;
            is_whole &= stretches.len() == 1 && !stretches[0].is_empty();
            lines.extend(stretches.iter().map(|line| in_plan(line)));
        }
        let mut rings = Vec::new();
        for joined in join(lines, SAME_PLACE, &mut Skipped::default()) {
            match joined {
                FeatureGeometry::Polygon(own) => rings.extend(own),
                _ => is_whole = false,
            }
        }
        if !is_whole || rings.is_empty() {
            self.skipped.add("incomplete multipolygon", 1);
            return Ok(Vec::new());
        }
        Ok(vec![FeatureGeometry::Filled { rings, even_odd: true }])
    }
}

fn in_plan(points: &[DVec3]) -> Vec<DVec3> {
    points.iter().map(|point| point.with_z(0.0)).collect()
}

/// Few nodes have a height. The others get one between those that have, or else zero.
fn with_heights(mut points: Vec<DVec3>) -> Vec<DVec3> {
    let line = Curve::through(points.iter().map(|point| point.truncate()));
    let known: Vec<(f64, f64)> = line
        .distances
        .iter()
        .zip(&points)
        .filter(|(_, point)| !point.z.is_nan())
        .map(|(&at, point)| (at, point.z))
        .collect();
    for (point, &at) in points.iter_mut().zip(&line.distances).filter(|(point, _)| point.z.is_nan()) {
        let after = known.partition_point(|own| own.0 <= at);
        point.z = match (known[..after].last(), known.get(after)) {
            (Some((start, low)), Some((end, high))) => low + (high - low) * (at - start) / (end - start),
            (before, after) => before.or(after).map_or(0.0, |own| own.1),
        };
    }
    points
}

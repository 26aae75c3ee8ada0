//! What a path's tags say of it as a street. They are OpenStreetMap's.

use crate::base::digest::Digest;
use crate::geometry::Path;
use crate::node::{Call, Needs, Read, Tag};
use crate::planning::streets::Street;
use crate::planning::streets::standards::Highway;
use crate::shape::{Item, Scalar};
use glam::DAffine3;

/// A `width` on a map that is outside this range is a mistake, or is not in metres.
const LIKELY_WIDTHS: std::ops::RangeInclusive<f64> = 2.0..=40.0;
/// Service roads that belong to one property.
const PRIVATE_SERVICES: [&str; 4] = ["driveway", "parking_aisle", "drive-through", "emergency_access"];
const NAMES: [&str; 11] = [
    "osm", "highway", "service", "lanes", "width", "pavement", "oneway", "bridge", "tunnel", "junction",
    "name",
];

/// Whether a tag such as `bridge` is there, and does not say no.
pub fn is_yes(value: Option<Scalar>) -> bool {
    value.is_some_and(|value| {
        !["", "no", "false", "0"].contains(&value.to_string().trim().to_lowercase().as_str())
    })
}

#[derive(Clone, Copy)]
pub struct StreetTags([Tag; NAMES.len()]);

impl Read for StreetTags {
    fn declare(_: &'static str, needs: &mut Needs) {
        NAMES.into_iter().for_each(|name| Tag::declare(name, needs));
    }

    #[allow(clippy::disallowed_methods, reason = "`declare` has declared these")]
    fn read(_: &'static str, call: Call) -> Self {
        Self(NAMES.map(|name| Tag::read(name, call)))
    }
}

impl StreetTags {
    fn get(self, item: &Item, name: &str) -> Option<Scalar> {
        self.0[NAMES.iter().position(|own| *own == name)?].of(item)
    }

    fn text(self, item: &Item, name: &str) -> String {
        self.get(item, name).map(|value| value.to_string()).unwrap_or_default()
    }

    fn number(self, item: &Item, name: &str) -> Option<f64> {
        self.get(item, name)?.as_number()
    }

    /// `None` for what a map shows to be no street above ground: a building, a railway, a footway, a driveway or a tunnel.
    pub fn highway(self, item: &Item) -> Option<Highway> {
        let is_private = PRIVATE_SERVICES.contains(&self.text(item, "service").as_str());
        let is_underground =
            is_yes(self.get(item, "tunnel")) && self.text(item, "tunnel") != "building_passage";
        let is_from_a_map = self.get(item, "osm").is_some();
        if is_private || is_underground || (is_from_a_map && item.geometry.region().is_some()) {
            return None;
        }
        match self.text(item, "highway").as_str() {
            "" => (!is_from_a_map).then_some(Highway::USUAL),
            class => Highway::of(class),
        }
    }

    /// The width between an item's kerbs, as its tags have it.
    pub fn width(self, item: &Item, highway: Highway) -> f64 {
        let stated = self
            .number(item, "width")
            .filter(|width| LIKELY_WIDTHS.contains(width) && self.get(item, "highway").is_some());
        stated.unwrap_or_else(|| {
            highway.width(
                self.number(item, "lanes"),
                is_yes(self.get(item, "oneway")) || self.is_roundabout(item),
            )
        })
    }

    /// From the back of one pavement to the other, for a line that `streets` has given.
    pub fn whole_width(self, item: &Item) -> Option<f64> {
        Some(self.number(item, "width")? + 2.0 * self.number(item, "pavement")?)
    }

    fn is_roundabout(self, item: &Item) -> bool {
        matches!(self.text(item, "junction").as_str(), "roundabout" | "circular")
    }

    /// One of an item's paths. `matrix` leads from the item's frame to the street's coordinates.
    pub fn street(self, item: &Item, path: &Path, matrix: &DAffine3, [width, pavement]: [f64; 2]) -> Street {
        let points = path.points.iter().chain(path.closed.then(|| &path.points[0]));
        Street {
            points: points.map(|&point| matrix.transform_point3(point)).collect(),
            width,
            pavement,
            is_bridge: is_yes(self.get(item, "bridge")),
            is_roundabout: self.is_roundabout(item),
            name: Digest::of(&(self.text(item, "name").as_str(), self.text(item, "highway").as_str())).bits(),
        }
    }
}

//! What a path's tags say of it as a street. They are OpenStreetMap's.

use crate::base::digest::Digest;
use crate::geometry::{Path, SURVEY};
use crate::node::{Call, Needs, Read, Tag};
use crate::planning::streets::Street;
use crate::planning::streets::standards::Highway;
use crate::shape::{Item, Scalar};
use glam::{DAffine3, DVec3};

/// A `width` on a map that is outside this range is a mistake, or is not in metres.
const LIKELY_WIDTHS: std::ops::RangeInclusive<f64> = 2.0..=40.0;
/// Service roads that belong to one property.
const PRIVATE_SERVICES: [&str; 4] = ["driveway", "parking_aisle", "drive-through", "emergency_access"];
/// Roads on which no building has its door.
const WITHOUT_FRONTAGE: [&str; 3] = ["motorway", "motorway_link", "trunk_link"];
/// What has one of these tags, and no `highway`, is something else on a map.
const OTHER_THINGS: [&str; 10] = [
    "osm", "building", "railway", "waterway", "barrier", "power", "landuse", "leisure", "natural", "boundary",
];
const NAMES: [&str; 11] = [
    "area", "highway", "service", "lanes", "width", "pavement", "oneway", "bridge", "tunnel", "junction",
    "name",
];

/// Whether a tag such as `bridge` is there, and does not say no.
pub fn is_yes(value: Option<Scalar>) -> bool {
    value.is_some_and(|value| {
        !["", "no", "false", "0"].contains(&value.to_string().trim().to_lowercase().as_str())
    })
}

#[derive(Clone, Copy)]
pub struct StreetTags {
    own: [Tag; NAMES.len()],
    others: [Tag; OTHER_THINGS.len()],
}

impl Read for StreetTags {
    fn declare(_: &'static str, needs: &mut Needs) {
        NAMES.into_iter().chain(OTHER_THINGS).for_each(|name| Tag::declare(name, needs));
    }

    #[allow(clippy::disallowed_methods, reason = "`declare` has declared these")]
    fn read(_: &'static str, call: Call) -> Self {
        Self {
            own: NAMES.map(|name| Tag::read(name, call)),
            others: OTHER_THINGS.map(|name| Tag::read(name, call)),
        }
    }
}

impl StreetTags {
    fn get(self, item: &Item, name: &str) -> Option<Scalar> {
        self.own[NAMES.iter().position(|own| *own == name)?].of(item)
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
        let class = self.text(item, "highway");
        let is_a_square = item.geometry.region().is_some() && is_yes(self.get(item, "area"));
        if is_private || is_underground || is_a_square {
            None
        } else if class.is_empty() {
            self.others.iter().all(|tag| tag.of(item).is_none()).then_some(Highway::USUAL)
        } else {
            Highway::of(&class)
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

    pub fn has_frontage(self, item: &Item) -> bool {
        !is_yes(self.get(item, "bridge")) && !WITHOUT_FRONTAGE.contains(&self.text(item, "highway").as_str())
    }

    /// Whether it has the tag `bridge`, even to say that it is none.
    pub fn tells_of_a_bridge(self, item: &Item) -> bool {
        self.get(item, "bridge").is_some()
    }

    fn is_roundabout(self, item: &Item) -> bool {
        matches!(self.text(item, "junction").as_str(), "roundabout" | "circular")
    }

    /// One of an item's paths. `matrix` leads from the item's frame to the street's coordinates.
    pub fn street(self, item: &Item, path: &Path, matrix: &DAffine3, [width, pavement]: [f64; 2]) -> Street {
        let points: Vec<DVec3> = path.course().map(|point| matrix.transform_point3(point)).collect();
        Street {
            follows_ground: points.iter().all(|point| point.y.abs() < SURVEY),
            points,
            width,
            pavement,
            is_bridge: is_yes(self.get(item, "bridge")),
            is_roundabout: self.is_roundabout(item),
            sort: Digest::of(&(self.text(item, "name").as_str(), self.text(item, "highway").as_str())).bits(),
        }
    }
}

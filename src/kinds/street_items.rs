//! The items that `streets` gives. Each is known by where it lies, so no street elsewhere bears on it.

use super::street_tags::StreetTags;
use super::{clipping, construction, landmarks, parts};
use crate::geometry::{Bounds, Path, Plane, Region};
use crate::planning::streets::{Crossing, Kerb, Link, Network, Surface};
use crate::shape::{Geometry, Identity, Item, Shapes, Tags, quantised};
use glam::{DAffine3, DVec3};

/// A bridge lies so far above the plan, so that it is seen over what it crosses.
const DECK: f64 = 0.2;
/// A crossing that moves by less than about this stays the same one.
const CROSSING_REACH: f64 = 4.0;

/// An item, after the key that tells it from the others.
pub type Keyed = (Identity, Item);

pub struct StreetItems<'a> {
    pub network: &'a Network,
    /// The item that each street is of.
    pub sources: Vec<&'a Item>,
    /// Of the network's coordinates.
    pub frame: DAffine3,
    /// The height of the plan.
    pub level: f64,
    /// What they are all children of.
    pub whole: &'a Item,
    pub tags: StreetTags,
}

impl StreetItems<'_> {
    /// An item whose frame lies at a point of the network's coordinates.
    fn item(&self, origin: DVec3, geometry: Geometry, tags: &Tags) -> Item {
        let frame = self.frame * DAffine3::from_translation(origin);
        Item { frame, tags: self.whole.tags.under(tags), ..self.whole.holding(geometry) }
    }

    fn key_of(&self, bounds: Bounds) -> Identity {
        landmarks::of_bounds(bounds.transformed(&self.frame))
    }

    fn tags_of(&self, link: &Link) -> Tags {
        let street = &self.network.streets[link.street];
        let sizes = [("width", street.width.into()), ("pavement", street.pavement.into())];
        let tags = &self.sources[link.street].tags;
        // There are many ways to say no, and the landing of a bridge is none either.
        let denial = (!link.is_bridge && self.tags.tells_of_a_bridge(self.sources[link.street]))
            .then(|| ("bridge", "no".into()));
        tags.under(&sizes.into_iter().chain(denial).collect())
    }

    fn link_of(&self, surface: Surface) -> Option<&Link> {
        match surface {
            Surface::Road { link } | Surface::BridgePavement { link } => Some(&self.network.links[link]),
            _ => None,
        }
    }

    pub fn is_a_deck(&self, surface: Surface) -> bool {
        self.link_of(surface).is_some_and(|link| link.is_bridge)
    }

    pub fn region(&self, surface: Surface, region: &Region) -> Keyed {
        let part = |name: &str| Tags::from([("part", name.into())]);
        let tags = match surface {
            Surface::Road { .. } => part("road"),
            Surface::Junction { arms } => part("junction").under(&Tags::from([("arms", arms.into())])),
            Surface::Pavement | Surface::BridgePavement { .. } => part("pavement"),
            Surface::Island => part("island"),
            Surface::Block => Tags::default(),
        };
        let link = self.link_of(surface);
        let (key, landmark) = landmarks::within_plan(region, &self.frame);
        // A block's lots go by where they lie in its frame, which therefore stays put while the block changes a little.
        let [min, max] = region.extent();
        let origin = match landmark {
            Some(landmark) if surface == Surface::Block => landmark,
            _ => min.midpoint(max).map(quantised),
        };
        let lift = if self.is_a_deck(surface) { DECK } else { 0.0 };
        let at = Plane::Plan.lift(origin).with_y(self.level + lift);
        let tags = link.map(|link| self.tags_of(link)).unwrap_or_default().under(&tags);
        let item = self.item(at, parts::about(region, origin), &tags);
        let line = link.map(|link| link.line.points.iter().map(|point| Plane::Plan.lift(point - origin)));
        let item = match line.and_then(|line| rounded_path(line, false)) {
            Some(line) => construction::along(&item.holding(line.into()), item.geometry.clone()),
            None => item,
        };
        (key.child(lift), item)
    }

    fn path(&self, points: &[DVec3], is_closed: bool, tags: &Tags) -> Option<Keyed> {
        let bounds = Bounds::of(points.iter().copied());
        let origin = bounds.centre().with_y(bounds.min.y).map(quantised);
        let path = rounded_path(points.iter().map(|point| point - origin), is_closed)?;
        Some((self.key_of(bounds), self.item(origin, path.into(), tags)))
    }

    /// It is divided where it passes under any of the `decks`, which are in the network's coordinates.
    pub fn kerbs(&self, kerb: &Kerb, decks: &Shapes) -> Vec<Keyed> {
        let points = kerb.points.iter().rev().map(|&point| Plane::Plan.lift(point).with_y(self.level));
        let Ok(whole) = Path::new(points.collect(), kerb.is_closed) else { return Vec::new() };
        let over = decks.near(&Bounds::of(whole.points.iter().copied()).column());
        let road = kerb.link.map(|link| self.tags_of(&self.network.links[link])).unwrap_or_default();
        let in_the_open = if kerb.link.is_some() { "road" } else { "junction" };
        let mut kerbs = Vec::new();
        for (beside, is_covered) in [(in_the_open, false), ("underpass", true)] {
            let tags = road.under(&Tags::from([("beside", beside.into())]));
            let pieces = clipping::clip(&whole, &DAffine3::IDENTITY, &over, is_covered);
            kerbs.extend(pieces.iter().filter_map(|piece| self.path(&piece.points, piece.closed, &tags)));
        }
        kerbs
    }

    pub fn lines(&self, link: &Link, site: Option<&Item>) -> Vec<Keyed> {
        let Ok(whole) = Path::new(link.points().collect(), false) else { return Vec::new() };
        let pieces = match site {
            Some(site) => clipping::clip(&whole, &DAffine3::IDENTITY, std::slice::from_ref(site), true),
            None => vec![whole],
        };
        pieces
            .iter()
            .filter_map(|piece| self.path(&piece.points, piece.closed, &self.tags_of(link)))
            .collect()
    }

    pub fn crossing(&self, &Crossing { link, place, way }: &Crossing) -> Keyed {
        let origin = Plane::Plan.lift(place).with_y(self.level).map(quantised);
        let key = self.key_of(Bounds::of([origin]).grown(CROSSING_REACH));
        let mut item = self.item(origin, Geometry::None, &self.tags_of(&self.network.links[link]));
        let ahead = Plane::Plan.lift(way);
        item.frame.matrix3 = glam::DMat3::from_cols(DVec3::Y.cross(ahead), DVec3::Y, ahead);
        (key, item)
    }
}

fn rounded_path(points: impl Iterator<Item = DVec3>, is_closed: bool) -> Option<Path> {
    Path::new(points.map(|point| point.map(quantised)).collect(), is_closed).ok()
}

//! Roads, pavements and blocks from centre lines.

use super::street_tags::StreetTags;
use super::{clipping, construction, landmarks, operands, parts};
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::planar::{self, convex_hull};
use crate::geometry::{Bounds, Path, Plane, Region, skeleton};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::planning::streets::{self, Crossing, Link, Network, Paving, Street, Surface};
use crate::shape::{Geometry, Identity, Item, Scalar, Shapes, Tags, quantised};
use glam::{DAffine3, DVec2, DVec3};
use rayon::prelude::*;

/// A bridge lies so far above the plan, so that it is seen over what it crosses.
const DECK: f64 = 0.2;
/// The work is done about a point of a grid of this step, for precision at map coordinates.
const ORIGIN_STEP: f64 = 16_384.0;

pub fn specs() -> Vec<Spec> {
    vec![StreetsInputs::spec("Streets").with_outputs_on_demand()]
}

node! {
    /// Roads, junctions, pavements and blocks from centre lines, which meet wherever they cross in plan or come within half a
    /// metre. A line tagged `bridge` passes over the others. Of a map, only the streets are taken, with the widths of
    /// their `highway` and `lanes`.
    Once "streets" ["roads", "network", "junctions", "city blocks", "district", "openstreetmap"] => streets;
    role Role::default()
        .taking(Thing::Network, "shapes")
        .giving(Thing::Paving, "shapes")
        .giving(Thing::Blocks, "blocks")
        .giving(Thing::Kerbs, "kerbs")
        .giving(Thing::CentreLines, "lines")
        .giving(Thing::Crossings, "crossings")
        .offered_with("streets", Thing::Network, crate::document::Table::record([("margin", 40.0.into())]));
    struct StreetsInputs<'a> {
        /// Paths, or regions whose outlines are streets.
        shapes: &'a Shapes = shapes(),
        /// Plan regions, which the paving and the blocks then cover exactly. Without them, only enclosed blocks are made.
        within: &'a Shapes = optional_shapes(),
        /// Between the kerbs, worked out for each path. If it is empty it goes by the path's tags, or else is 7 m.
        width: &'a [Scalar] = size(0.0).within(0.1, 1000.0).or_empty().for_each_of("shapes"),
        /// On each side, worked out for each path. If it is empty it goes by `highway`, or else is 2.5 m.
        pavement: &'a [Scalar] = size_or_zero(0.0).within(0.0, 1000.0).or_empty().for_each_of("shapes"),
        /// Of the kerb at a corner. It is less where there is no room.
        radius: f64 = size_or_zero(4.0).within(0.0, 1000.0),
        /// In place of `within`, takes in all the land between the streets, and so much round them.
        margin: Option<f64> = size(0.0).or_empty(),
    }
    reads {
        tags: StreetTags,
    }
    outputs StreetsOutput {
        /// Plan regions tagged `part`: `road`, `junction` (with `arms`), `pavement` or `island`. A road has the tags of its path.
        Shapes: Shapes,
        /// The land that is left. A scrap of under 50 m², or under 3 m wide, is an island instead.
        Blocks: Shapes,
        /// Paths along the edges of the roads, with the road on their right.
        Kerbs: Shapes,
        /// The centre lines between junctions, tagged `width` and `pavement`.
        Lines: Shapes,
        /// A frame in the middle of the road beside each junction, with +Z leading away from it. It has the road's tags.
        Crossings: Shapes,
        /// What is no street, such as a map's buildings, footways and tunnels.
        Rest: Shapes,
    }
}

fn streets(cx: &mut Context, inputs: StreetsInputs) -> Result {
    let StreetsInputs { shapes, within, width, pavement, radius, margin, tags } = inputs;
    let items = shapes.items();
    operands::check_segments(&*items)?;
    let origin = items
        .first()
        .map_or(DVec3::ZERO, |item| (item.rough_bounds().centre() / ORIGIN_STEP).round() * ORIGIN_STEP);
    let frame = DAffine3::from_translation(origin.with_y(0.0));
    let (mut streets, mut sources) = (Vec::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        let highway = tags.highway(item);
        let paths = item.geometry.paths();
        let Some(highway) = highway.filter(|_| !paths.is_empty()) else {
            if highway.is_some() && item.geometry.surface().is_some() {
                cx.warn_of(index, item, "a solid or a sheet is no street; give a path");
            }
            cx.emit_to(StreetsOutput::Rest, item.clone())?;
            continue;
        };
        let sizes = [
            width[index].as_number().unwrap_or_else(|| tags.width(item, highway)),
            pavement[index].as_number().unwrap_or(highway.pavement),
        ];
        streets.extend(paths.iter().map(|path| tags.street(item, path, &item.matrix_in(&frame), sizes)));
        sources.extend(paths.iter().map(|_| item));
    }
    if streets.is_empty() && !items.is_empty() {
        cx.warn("none of the shapes is a street");
    }
    let site = site(cx, within, margin, &streets, &frame)?;
    if streets.is_empty() && site.is_none() {
        return Ok(());
    }
    let heights = streets.iter().flat_map(|street| &street.points).map(|point| point.y);
    let level =
        within.first().map(|plan| plan.frame.translation.y).or(heights.reduce(f64::min)).unwrap_or_default();
    let network = Network::of(streets)?.with_landings();
    let paving = streets::pave(&network, site.as_ref(), radius, cx.cancel())?;
    Results { network: &network, sources, frame, level, whole: cx.item }.emit(cx, paving, site)
}

/// The land to share out, in the plan of `frame`.
fn site(
    cx: &mut Context,
    within: &Shapes,
    margin: Option<f64>,
    streets: &[Street],
    frame: &DAffine3,
) -> Result<Option<Region>> {
    let plan = |(index, item): (usize, Item)| {
        let refused = |_| NodeError::bad_operand("within", "a plan region", index, &item);
        Ok(operands::plan("within", &item).map_err(refused)?.in_plan_of(&item.matrix_in(frame))?)
    };
    let plans = within.iter().enumerate().map(plan).collect::<Result<Vec<Region>>>()?;
    let Some(margin) = margin.filter(|_| plans.is_empty()) else {
        return Ok(combine_regions(&plans, Operation::Union)?);
    };
    // Each point stands for a small square, so that a single straight street has a hull too.
    let around = |point: &DVec3| {
        planar::rectangle(Plane::Plan.project(*point) - 0.5, Plane::Plan.project(*point) + 0.5)
    };
    let points: Vec<DVec2> = streets.iter().flat_map(|street| &street.points).flat_map(around).collect();
    let Some(hull) = Region::from_outline(Plane::Plan, vec![convex_hull(&points)]) else { return Ok(None) };
    let distances = vec![margin; hull.points().count()];
    Ok(skeleton::offset_sides(&hull, &distances, 1.2, cx.cancel())?.map(|moved| moved.region))
}

/// Makes items of what has been worked out. Each is known by where it lies, so no street elsewhere bears on it.
struct Results<'a> {
    network: &'a Network,
    /// The item that each street is of.
    sources: Vec<&'a Item>,
    /// Of the network's coordinates.
    frame: DAffine3,
    /// The height of the plan.
    level: f64,
    /// What they are all children of.
    whole: &'a Item,
}

impl Results<'_> {
    fn emit(&self, cx: &mut Context, paving: Paving, site: Option<Region>) -> Result {
        let Paving { regions, kerbs, crossings } = paving;
        cx.announce(regions.len() + kerbs.len() + crossings.len() + self.network.links.len())?;
        let (blocks, paved): (Vec<_>, Vec<_>) =
            regions.into_iter().partition(|(surface, _)| *surface == Surface::Block);
        for (output, regions) in [(StreetsOutput::Shapes, paved), (StreetsOutput::Blocks, blocks)] {
            if cx.is_wanted(output) {
                self.emit_all(
                    cx,
                    output,
                    regions.par_iter().map(|(surface, region)| self.region(*surface, region)).collect(),
                )?;
            }
        }
        if cx.is_wanted(StreetsOutput::Kerbs) {
            let kerbs = kerbs.par_iter().filter_map(|(points, is_closed)| self.kerb(points, *is_closed));
            self.emit_all(cx, StreetsOutput::Kerbs, kerbs.collect())?;
        }
        if cx.is_wanted(StreetsOutput::Lines) {
            let site = site.map(|site| Item { geometry: site.into(), ..Item::default() });
            let lines = self.network.links.par_iter().flat_map_iter(|link| self.lines(link, site.as_ref()));
            self.emit_all(cx, StreetsOutput::Lines, lines.collect())?;
        }
        if cx.is_wanted(StreetsOutput::Crossings) {
            self.emit_all(
                cx,
                StreetsOutput::Crossings,
                crossings.iter().map(|crossing| self.crossing(crossing)).collect(),
            )?;
        }
        Ok(())
    }

    /// Each item has its key in place of an identity.
    fn emit_all(&self, cx: &mut Context, output: StreetsOutput, mut items: Vec<Item>) -> Result {
        // An order that an edit elsewhere does not upset lets the nodes downstream keep their results.
        let place = |item: &Item| [item.frame.translation.z, item.frame.translation.x];
        items.sort_by(|a, b| place(a)[0].total_cmp(&place(b)[0]).then(place(a)[1].total_cmp(&place(b)[1])));
        let keys: Vec<Identity> = landmarks::distinct(items.iter().map(|item| item.identity)).collect();
        for (item, key) in items.into_iter().zip(keys) {
            let Item { seed, identity, .. } = self.whole;
            cx.emit_to(output, Item { seed: seed.child(key), identity: identity.child(key), ..item })?;
        }
        Ok(())
    }

    /// An item whose frame lies at a point of the network's coordinates.
    fn item(&self, key: Identity, origin: DVec3, geometry: Geometry, tags: &Tags) -> Item {
        let frame = self.frame * DAffine3::from_translation(origin);
        Item { identity: key, frame, tags: self.whole.tags.under(tags), ..self.whole.holding(geometry) }
    }

    fn in_the_world(&self, bounds: Bounds) -> Identity {
        landmarks::of_bounds(bounds.transformed(&self.frame))
    }

    fn tags_of(&self, link: &Link) -> Tags {
        let street = &self.network.streets[link.street];
        let sizes = [("width", street.width.into()), ("pavement", street.pavement.into())];
        let landing = (street.is_bridge && !link.is_bridge).then(|| ("bridge", "no".into()));
        self.sources[link.street].tags.under(&sizes.into_iter().chain(landing).collect())
    }

    fn region(&self, surface: Surface, region: &Region) -> Item {
        let part = |name: &str| Tags::from([("part", name.into())]);
        let (tags, link) = match surface {
            Surface::Road { link } => (part("road"), Some(&self.network.links[link])),
            Surface::Footbridge { link } => (part("pavement"), Some(&self.network.links[link])),
            Surface::Junction { arms } => {
                (part("junction").under(&Tags::from([("arms", arms.into())])), None)
            }
            Surface::Pavement => (part("pavement"), None),
            Surface::Island => (part("island"), None),
            Surface::Block => (Tags::default(), None),
        };
        let (key, landmark) = landmarks::within_plan(region, &self.frame);
        // A block's lots go by where they lie in its frame, which therefore stays put while the block changes a little.
        let [min, max] = region.extent();
        let origin =
            landmark.filter(|_| surface == Surface::Block).unwrap_or(min.midpoint(max).map(quantised));
        let lift = if link.is_some_and(|link| link.is_bridge) { DECK } else { 0.0 };
        let at = Plane::Plan.lift(origin).with_y(self.level + lift);
        let tags = link.map(|link| self.tags_of(link)).unwrap_or_default().under(&tags);
        let item = self.item(key.child(lift), at, parts::about(region, origin), &tags);
        let line = link.map(|link| link.line.points.iter().map(|point| Plane::Plan.lift(point - origin)));
        match line.and_then(|line| rounded_path(line, false)) {
            Some(line) => construction::along(&item.holding(line.into()), item.geometry.clone()),
            None => item,
        }
    }

    fn path(&self, points: &[DVec3], is_closed: bool, tags: &Tags) -> Option<Item> {
        let bounds = Bounds::of(points.iter().copied());
        let origin = bounds.centre().with_y(bounds.min.y).map(quantised);
        let path = rounded_path(points.iter().map(|point| point - origin), is_closed)?;
        Some(self.item(self.in_the_world(bounds), origin, path.into(), tags))
    }

    fn kerb(&self, points: &[DVec2], is_closed: bool) -> Option<Item> {
        let points: Vec<DVec3> =
            points.iter().rev().map(|&point| Plane::Plan.lift(point).with_y(self.level)).collect();
        self.path(&points, is_closed, &Tags::default())
    }

    fn lines(&self, link: &Link, site: Option<&Item>) -> Vec<Item> {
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

    fn crossing(&self, &Crossing { link, place, way }: &Crossing) -> Item {
        let origin = Plane::Plan.lift(place).with_y(self.level).map(quantised);
        let key = self.in_the_world(Bounds::of([origin]).grown(4.0));
        let mut item = self.item(key, origin, Geometry::None, &self.tags_of(&self.network.links[link]));
        let ahead = Plane::Plan.lift(way);
        item.frame.matrix3 = glam::DMat3::from_cols(DVec3::Y.cross(ahead), DVec3::Y, ahead);
        item
    }
}

fn rounded_path(points: impl Iterator<Item = DVec3>, is_closed: bool) -> Option<Path> {
    Path::new(points.map(|point| point.map(quantised)).collect(), is_closed).ok()
}

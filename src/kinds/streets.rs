//! Roads, pavements and blocks from centre lines.

use super::street_items::{Keyed, StreetItems};
use super::street_tags::StreetTags;
use super::{landmarks, operands};
use crate::document::Table;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::planar::{self, convex_hull};
use crate::geometry::{Plane, Region, skeleton};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::planning::streets::{self, Network, Paving, Street, Surface};
use crate::shape::{Identity, Item, Scalar, Shapes};
use glam::{DAffine3, DVec2, DVec3};
use rayon::prelude::*;

/// The corners of a site that goes by `margin` are cut off at so many times that.
const SITE_CORNERS: f64 = 1.2;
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
        .offered_with("streets", Thing::Network, Table::record([("margin", 40.0.into())]));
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
        /// A path along each edge of each road and junction, which lies on its right. It has the road's tags, and `beside`: `road`, `junction` or `underpass`.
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
        let (Some(highway), false) = (highway, paths.is_empty()) else {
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
    emit(cx, &StreetItems { network: &network, sources, frame, level, whole: cx.item, tags }, paving, site)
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
    let (Some(margin), true) = (margin, plans.is_empty()) else {
        return Ok(combine_regions(&plans, Operation::Union)?);
    };
    // Each point stands for a small square, so that a single straight street has a hull too.
    let around = |point: &DVec3| {
        planar::rectangle(Plane::Plan.project(*point) - 0.5, Plane::Plan.project(*point) + 0.5)
    };
    let points: Vec<DVec2> = streets.iter().flat_map(|street| &street.points).flat_map(around).collect();
    let Some(hull) = Region::from_outline(Plane::Plan, vec![convex_hull(&points)]) else { return Ok(None) };
    let distances = vec![margin; hull.points().count()];
    Ok(skeleton::offset_sides(&hull, &distances, SITE_CORNERS, cx.cancel())?.map(|moved| moved.region))
}

fn emit(cx: &mut Context, items: &StreetItems, paving: Paving, site: Option<Region>) -> Result {
    let Paving { regions, kerbs, crossings } = paving;
    let links = &items.network.links;
    cx.announce(regions.len() + kerbs.len() + crossings.len() + links.len())?;
    let cutter = |region: &Region| Item { geometry: region.clone().into(), ..Item::default() };
    let site = site.as_ref().map(cutter);
    let decks: Shapes = regions
        .iter()
        .filter(|(surface, _)| items.is_a_deck(*surface))
        .map(|(_, deck)| cutter(deck))
        .collect();
    let regions = |are_blocks: bool| {
        let own = regions.par_iter().filter(|(surface, _)| (*surface == Surface::Block) == are_blocks);
        own.map(|(surface, region)| items.region(*surface, region)).collect()
    };
    emit_all(cx, StreetsOutput::Shapes, || regions(false))?;
    emit_all(cx, StreetsOutput::Blocks, || regions(true))?;
    emit_all(cx, StreetsOutput::Kerbs, || {
        kerbs.par_iter().flat_map_iter(|kerb| items.kerbs(kerb, &decks)).collect()
    })?;
    emit_all(cx, StreetsOutput::Lines, || {
        links.par_iter().flat_map_iter(|link| items.lines(link, site.as_ref())).collect()
    })?;
    emit_all(cx, StreetsOutput::Crossings, || {
        crossings.iter().map(|crossing| items.crossing(crossing)).collect()
    })
}

fn emit_all(cx: &mut Context, output: StreetsOutput, make: impl FnOnce() -> Vec<Keyed>) -> Result {
    if !cx.is_wanted(output) {
        return Ok(());
    }
    // An order that an edit elsewhere does not upset lets the nodes downstream keep their results.
    let mut items = make();
    let place = |(_, item): &Keyed| item.frame.translation;
    items.sort_by(|a, b| place(a).z.total_cmp(&place(b).z).then(place(a).x.total_cmp(&place(b).x)));
    let keys: Vec<Identity> = landmarks::distinct(items.iter().map(|(key, _)| *key)).collect();
    for ((_, item), key) in items.into_iter().zip(keys) {
        cx.emit_to(
            output,
            Item { seed: cx.item.seed.child(key), identity: cx.item.identity.child(key), ..item },
        )?;
    }
    Ok(())
}

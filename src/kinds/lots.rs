//! Blocks divided into lots.

use super::parts::{self, Part, Parts};
use super::street_tags::StreetTags;
use super::{landmarks, lot_sides, operands};
use crate::base::cancel::Cancel;
use crate::base::digest::Digest;
use crate::base::memo::Memoised;
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::build::lots::{self, Front, Layout, Lot};
use crate::geometry::{Bounds, Plane, Region, skeleton};
use crate::node::{Compass, Context, Dice, NodeError, Result, Spec, node};
use crate::shape::{Geometry, Item, Shapes, Tags, quantised};
use glam::{DAffine3, DVec2};

/// Working tags, by which the buildings of a block can be alike: a random share, and the `width` that was asked for.
const BLOCK: &str = "__block";
const WIDTH: &str = "__lot_width";

pub fn specs() -> Vec<Spec> {
    vec![LotsInputs::spec("Streets").with_outputs_on_demand()]
}

node! {
    /// Lots along the outline of each block. They share out the strip within `depth` of it. Each has its frame on its
    /// street front, with +Z to the street, and is tagged `frontage` and `corner`.
    Each "lots" ["parcels", "plots", "subdivide", "perimeter block"] => lots;
    role Role::default()
        .taking(Thing::Blocks, "shapes")
        .taking(Thing::CentreLines, "fronts")
        .giving(Thing::Lots, "shapes")
        .giving(Thing::Courts, "court")
        .offered_with("lots", Thing::Blocks, crate::document::Table::record([("width", 8.0.into()), ("depth", 18.0.into()), ("jitter", 0.3.into()), ("module", 0.5.into())]));
    struct LotsInputs<'a> {
        /// Plan regions.
        shapes: &'a Item = shapes(),
        /// Paths, such as the `lines` of `streets`. With them, only the sides that lie along one get lots. A bridge or a motorway gives none.
        fronts: &'a Shapes = optional_shapes(),
        /// Along the street, as near to this as fits.
        width: f64 = size(15.0),
        /// Back from the street.
        depth: f64 = size(12.0),
        /// How unequal the widths are.
        jitter: f64 = share(0.0),
        /// Makes the widths multiples of this, and leaves the rest to the corners. Equal lots can share their buildings.
        module: Option<f64> = size(0.0).or_empty(),
        /// Another number gives other widths. Each block draws its own.
        seed: Dice = seed().only_with("jitter"),
        /// A lot with under half the usual area, or a third of the usual width, joins a neighbour.
        join_slivers: bool = flag(true).rare(),
        /// First takes out the points that a survey has left within 1 cm of a straight side.
        straighten: bool = flag(true).rare(),
        /// Of the panels in `sides`.
        height: f64 = size(3.0).rare(),
    }
    reads {
        compass: Compass,
        tags: StreetTags,
    }
    outputs LotsOutput {
        /// The lots, in order round the block.
        Shapes: Shapes,
        /// What is left within them.
        Court: Shapes,
        /// A panel on each side of each lot, which faces out of it. It has the lot's tags, and `edge`: `street`, `party` or `rear`.
        Sides: Shapes,
    }
}

/// A block's lots, and the panels of each.
#[derive(Clone)]
struct Divided {
    lots: Parts,
    sides: std::sync::Arc<[Parts]>,
    court: Geometry,
}

impl Memoised for Divided {
    fn claim_bytes(&self) -> usize {
        self.lots.claim_bytes()
            + self.sides.iter().map(Parts::claim_bytes).sum::<usize>()
            + self.court.claim_bytes()
    }

    fn triangles_worth(&self) -> usize {
        self.lots.triangles_worth()
    }
}

fn lots(cx: &mut Context, inputs: LotsInputs) -> Result {
    let shapes = &*operands::straight(cx, inputs.shapes, inputs.straighten)?;
    let block = operands::plan("shapes", shapes)?;
    let outline = block.without_collinear_points()?;
    let is_front = front_sides(shapes, &outline, &inputs)?;
    let cancel = cx.cancel();
    let goes_by_position = shapes.seed.is_of_format_1();
    let wanted @ [wants_sides, wants_court] =
        [LotsOutput::Sides, LotsOutput::Court].map(|output| cx.is_wanted(output));
    let key = (
        &shapes.geometry,
        (inputs.jitter > 0.0).then_some(inputs.seed),
        (goes_by_position, &is_front, wanted),
    );
    let divided = cx.remember(&key, |_| {
        let lots = divide(&outline, &is_front, &inputs, goes_by_position, cancel)?;
        let keys = landmarks::distinct(
            lots.iter().map(|lot| landmarks::of_region(&lot.region, &DAffine3::IDENTITY)),
        );
        let keyed = |(lot, key)| Ok(Part { key: (!goes_by_position).then_some(key), ..on_its_front(lot)? });
        let panels = |lot: &Lot| Parts::from_iter(lot_sides::panels(&lot.sides, inputs.height));
        let court = if !wants_court {
            None
        } else if is_front.contains(&false) {
            let all = [outline.clone()].into_iter().chain(lots.iter().map(|lot| lot.region.clone()));
            combine_regions(&all.collect::<Vec<_>>(), Operation::Subtract)?
        } else {
            skeleton::offset(&block, -inputs.depth, cancel)?
        };
        Ok(Divided {
            lots: lots.iter().zip(keys).map(keyed).collect::<Result<_>>()?,
            sides: if wants_sides { lots.iter().map(panels).collect() } else { Default::default() },
            court: court.into(),
        })
    })?;
    let shared = Tags::from([(BLOCK, Digest::of(&shapes.seed).share().into()), (WIDTH, inputs.width.into())]);
    let whole = shapes.tagged(&shared);
    cx.announce(divided.lots.len())?;
    for (index, part) in divided.lots.iter().enumerate() {
        let lot = part.child_of(&whole, index, &whole.frame);
        if let Some(sides) = divided.sides.get(index) {
            let facing = |part: &Part, panel| part.with_bearing(panel, &whole.frame, inputs.compass);
            sides.emit_as(cx, LotsOutput::Sides, &lot, &whole.frame, facing)?;
        }
        cx.emit(lot)?;
    }
    operands::emit_pieces(cx, LotsOutput::Court, shapes, &divided.court)
}

/// In format 1 a boundary's chance goes by the position of its street round the block, and otherwise by where that lies.
fn divide(
    outline: &Region,
    fronts: &[bool],
    inputs: &LotsInputs,
    goes_by_position: bool,
    cancel: &Cancel,
) -> Result<Vec<Lot>> {
    let &LotsInputs { width, depth, jitter, module, seed, join_slivers: joins_slivers, .. } = inputs;
    let streets: Vec<[DVec2; 2]> = outline.sides().collect();
    let chance = &|street: usize, cut: usize| {
        if goes_by_position {
            return Digest::of(&(seed, street, cut)).share();
        }
        let bounds = Bounds::of(streets[street].map(|end| Plane::Plan.lift(end))).grown(width);
        Digest::of(&(seed, landmarks::of_bounds(bounds), cut)).share()
    };
    Ok(lots::lots(outline, &Layout { width, depth, module, jitter, chance, fronts, joins_slivers }, cancel)?)
}

/// For each side of a block's outline, whether it gets lots.
fn front_sides(block: &Item, outline: &Region, inputs: &LotsInputs) -> Result<Vec<bool>> {
    let &LotsInputs { fronts, width, tags, .. } = inputs;
    if fronts.is_empty() {
        return Ok(vec![true; outline.points().count()]);
    }
    let mut segments = Vec::new();
    for front in fronts.near(&block.rough_bounds().grown(lots::LONGEST_REACH).column()) {
        let paths = operands::paths("fronts", &front)
            .map_err(|_| NodeError::wrong_item("fronts", "paths", &front))?;
        if !tags.has_frontage(&front) {
            continue;
        }
        let matrix = front.matrix_in(&block.frame);
        let reach = lots::reach_of(tags.whole_width(&front).unwrap_or_default());
        let in_plan = |end| Plane::Plan.project(matrix.transform_point3(end));
        let own = paths.iter().flat_map(|path| path.segments());
        segments.extend(own.map(|ends| Front { ends: ends.map(in_plan), reach }));
    }
    Ok(lots::along_streets(outline, &segments, width))
}

fn on_its_front(lot: &Lot) -> Result<Part> {
    let [from, to] = lot.front();
    let frame = parts::frame_on([from, to]);
    let region = lot.region.mapped(|point| {
        Plane::Plan.project(frame.matrix3.transpose() * (Plane::Plan.lift(point) - frame.translation))
    })?;
    let tags = Tags::from([("frontage", quantised(lot.frontage()).into()), ("corner", lot.is_corner.into())]);
    let tags = tags.under(&lot_sides::tags(&lot.sides, from.midpoint(to)));
    Ok(Part { geometry: parts::about(&region, DVec2::ZERO), frame, tags, ..Part::default() })
}

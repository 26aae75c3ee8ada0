//! Splitting regions into bays by a pattern.

use super::operands;
use super::parts::{self, Part, Parts};
use crate::base::digest::Digest;
use crate::expression::Pattern;
use crate::geometry::Region;
use crate::geometry::boolean::{Operation, combine_figures};
use crate::node::{Context, NodeError, OutputId, Result, Spec, choices, node};
use crate::shape::{Flat, Identity, Item, Scalar};
use glam::DAffine3;
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

#[derive(Clone, Copy)]
enum Along {
    U,
    V,
    Longest,
}

choices!(Along { "u" => U, "v" => V, "longest" => Longest });

pub fn specs() -> Vec<Spec> {
    vec![SplitInputs::spec("Buildings")]
}

node! {
    /// Cuts each region into strips by a pattern. Each is tagged `part`, `width` and `height`, and has its frame
    /// at its bottom centre on a wall, or its centre in plan.
    Each "split" ["bays", "subdivide", "storeys", "lots"] => split;
    role Role::default().giving(Thing::Panels, "shapes");
    struct SplitInputs<'a> {
        /// Regions.
        shapes: &'a Item = shapes(),
        /// The direction in which the pattern runs. Along the `longest` side, the strips' frames turn with that.
        axis: Along = choice::<Along>(),
        /// Sizes between `|`. `~` stretches, `*` repeats as often as fits best, and `:name` sets the tag `part`.
        pattern: &'a SmolStr = text("0.6 | ~3:bay* | 0.6"),
        /// Each strip gets its index among those of its name in this tag, and their count in the same name with `_count`.
        tag: &'a SmolStr = text("i"),
        /// How unequal the stretching parts are.
        jitter: f64 = share(0.0).rare(),
        /// Another number gives other widths. Equal regions get the same ones, unless this calls `random`.
        seed: f64 = whole(0, 0, 0).within(-1e9, 1e9).rare().only_with("jitter"),
        /// The tag that is true on a whole rectangle, and false on a strip that the outline has clipped.
        whole: &'a SmolStr = text("whole").rare(),
    }
}

fn split(cx: &mut Context, inputs: SplitInputs) -> Result {
    let shapes = inputs.shapes;
    let region = operands::region("shapes", shapes)?;
    let strips = Parts::remembered(cx, &shapes.geometry, || match inputs.axis {
        Along::U | Along::V => strips(&region, inputs.axis as usize, &inputs),
        Along::Longest => {
            let (turned, turn) = parts::turned_along(&region, region.longest_side())?;
            let strips = strips(&turned, 0, &inputs)?;
            Ok(strips.into_iter().map(|strip| Part { frame: turn * strip.frame, ..strip }).collect())
        }
    })?;
    strips.emit(cx, OutputId::FIRST, shapes, &shapes.frame)
}

fn strips(region: &Region, axis: usize, inputs: &SplitInputs) -> Result<Vec<Part>> {
    let &SplitInputs { pattern, tag, jitter, seed, whole, .. } = inputs;
    let pattern = Pattern::parse(pattern).map_err(|error| NodeError::from(error).in_input("pattern"))?;
    let [min, max] = region.extent();
    let is_rectangle =
        region.points().count() == 4 && region.area() >= (max - min).element_product() * (1.0 - 1e-12);
    let searchable = (!is_rectangle).then(|| Flat::from(region.clone()));
    let mut spans = pattern.lay_out(max[axis] - min[axis])?;
    if jitter > 0.0 {
        Pattern::vary(&mut spans, |index| {
            1.0 + 0.9 * jitter * (2.0 * Digest::of(&(seed, index)).share() - 1.0)
        });
    }
    let mut cut = Vec::new();
    for span in spans {
        let mut from = min;
        let mut to = max;
        from[axis] = min[axis] + span.from;
        to[axis] = min[axis] + span.to;
        let window = Region::between(region.plane, from, to);
        let piece = match &searchable {
            Some(flat) => combine_figures(
                region.plane,
                [flat.figure_within([from, to]), window.figure()],
                Operation::Intersect,
            )?,
            None => Some(window),
        };
        cut.extend(piece.map(|piece| (span.name, piece, (to - from).element_product())));
    }
    let mut counts: FxHashMap<&SmolStr, [usize; 2]> = FxHashMap::default();
    cut.iter().for_each(|(name, ..)| counts.entry(name).or_default()[1] += 1);
    let count_tag = format_smolstr!("{tag}_count");
    let mut strips = Vec::with_capacity(cut.len());
    for (name, piece, room) in &cut {
        let (origin, size) = parts::origin_and_size(piece);
        let [index, count] = counts.entry(name).or_default();
        let named = [("part", Scalar::Text(name.clone()))]
            .into_iter()
            .chain(size)
            .map(|(name, value)| (name.into(), value));
        let numbered = [(tag.clone(), (*index).into()), (count_tag.clone(), (*count).into())];
        let is_whole = (!whole.is_empty()).then(|| (whole.clone(), (piece.area() > room * 0.999).into()));
        strips.push(Part {
            geometry: parts::about(piece, origin),
            frame: DAffine3::from_translation(piece.plane.lift(origin)),
            tags: named.chain(numbered).chain(is_whole).collect(),
            // So an end pier stays itself when a bay is added.
            key: Some(Identity::of(&(name, *index))),
            ..Part::default()
        });
        *index += 1;
    }
    Ok(strips)
}

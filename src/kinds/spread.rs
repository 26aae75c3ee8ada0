//! Frames along paths, on grids and at random, and what is put in them.

use super::operands;
use crate::base::words::grouped;
use crate::base::{digest::Digest, limits, memo::Memoised, memory};
use crate::geometry::Plane;
use crate::geometry::outline::sampling::{self, Division};
use crate::node::{Context, Dice, NodeError, Result, Spec, Tag, TagNames, node};
use crate::shape::{Geometry, Item, Scalar, Shapes, Tags, quantised};
use glam::{DAffine3, DVec3, dvec2};
use indexmap::IndexMap;
use smol_str::{SmolStr, format_smolstr};
use std::sync::Arc;

pub fn specs() -> Vec<Spec> {
    [DivideInputs::spec, GridInputs::spec, ScatterInputs::spec, PickInputs::spec]
        .map(|spec| spec("Spreading"))
        .into()
}

node! {
    /// Frames along each path or outline, with one on every corner and end. +X runs along it, and +Z out of a
    /// plan region. Each is tagged `distance` (from the start), `gap` (to the next) and `corner`.
    Each "divide" ["along path", "resample", "posts", "colonnade"] => divide;
    struct DivideInputs<'a> {
        /// Paths or regions.
        shapes: &'a Item = shapes(),
        /// Each stretch between corners has equal steps, as near to this as fit.
        spacing: f64 = size(1.0),
        /// Gives each stretch this many steps instead.
        steps: Option<usize> = whole(0, 1, limits::ITEMS.most).or_empty(),
        /// A point that turns by more is a corner.
        corner: f64 = angle(20.0, 0.0, 180.0).rare(),
        /// Keeps +Y up on a slope.
        upright: bool = flag(true).rare(),
        /// Turns a corner's frame halfway, so that its +Z lies along the bisector.
        bisect: bool = flag(false).rare(),
        /// Each frame gets its index in this tag, and the count in the same name with `_count`.
        tag: &'a SmolStr = text("i"),
    }
}

fn divide(cx: &mut Context, inputs: DivideInputs) -> Result {
    let DivideInputs { shapes, spacing, steps, corner, upright, bisect, tag } = inputs;
    let mut paths = operands::paths("shapes", shapes)?;
    if shapes.geometry.region().is_some_and(|region| region.plane == Plane::Plan) {
        paths.to_mut().iter_mut().for_each(|path| path.points[1..].reverse());
    }
    let division = steps.map_or(Division::Spacing(spacing), Division::Steps);
    let mut all = Vec::new();
    for path in paths.iter() {
        let samples = sampling::divide(path, division, corner)?;
        cx.announce(samples.len())?;
        all.extend(samples);
    }
    let count_tag = format_smolstr!("{tag}_count");
    all.iter().enumerate().try_for_each(|(index, sample)| {
        let tangent = if bisect { sample.bisector } else { sample.tangent };
        let out = tangent.cross(DVec3::Y).try_normalize().unwrap_or(DVec3::Z);
        let along = if upright { DVec3::Y.cross(out) } else { tangent };
        let tags = Tags::from([
            (tag.clone(), index.into()),
            (count_tag.clone(), all.len().into()),
            ("distance".into(), quantised(sample.distance).into()),
            ("gap".into(), quantised(sample.gap).into()),
            ("corner".into(), sample.is_corner.into()),
        ]);
        let frame = shapes.frame * DAffine3::from_cols(along, out.cross(along), out, sample.point);
        cx.emit(shapes.child(index, Geometry::None, frame, &tags))
    })
}

node! {
    /// Frames on a centred grid, tagged `column` and `row`.
    Each "grid" ["lattice", "matrix", "rectangular array"] => grid;
    struct GridInputs<'a> {
        /// Makes one grid for each of these, in its frame and with its tags.
        on: &'a Item = optional_shapes(),
        /// How many along u.
        columns: usize = count(4),
        /// How many along v.
        rows: usize = count(3),
        /// From one column to the next.
        column_step: f64 = distance(2.0),
        /// From one row to the next.
        row_step: f64 = distance(2.0),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    }
}

fn grid(cx: &mut Context, inputs: GridInputs) -> Result {
    let GridInputs { on, columns, rows, column_step, row_step, plane } = inputs;
    cx.announce(columns.saturating_mul(rows))?;
    let centred = |index: usize, count: usize| index as f64 - (count as f64 - 1.0) / 2.0;
    (0..columns * rows).try_for_each(|index| {
        let column = index % columns;
        let row = index / columns;
        let place = plane.lift(dvec2(centred(column, columns) * column_step, centred(row, rows) * row_step));
        let tags = on.tags.under(&Tags::from([("column", column.into()), ("row", row.into())]));
        // Going by row and column, it stays the same when the grid grows.
        let seed = on.seed.child(row).child(column);
        let identity = on.identity.child((row, column));
        let frame = on.frame * DAffine3::from_translation(place);
        cx.emit(Item { frame, tags, seed, identity, ..Item::default() })
    })
}

node! {
    /// Frames at random places in each region. A higher count keeps the earlier places.
    Each "scatter" ["populate", "distribute", "random points"] => scatter;
    struct ScatterInputs<'a> {
        /// Regions.
        shapes: &'a Item = shapes(),
        /// How many in each.
        count: usize = count(20),
        /// No two are nearer than this. Where there is no more room, there are fewer.
        spacing: f64 = size_or_zero(0.0),
        /// Another number gives other places.
        seed: Dice = seed(),
        /// Each frame gets its index in this tag.
        tag: &'a SmolStr = text("i"),
    }
}

fn scatter(cx: &mut Context, ScatterInputs { shapes, count, spacing, seed, tag }: ScatterInputs) -> Result {
    let region = operands::region("shapes", shapes)?;
    cx.announce(count)?;
    let points =
        sampling::scatter(&region, count, spacing, |draw| Digest::of(&(seed, draw)).share(), cx.cancel())?;
    if points.len() < count {
        cx.warn(format_args!("at this `spacing` there was room for only {}", grouped(points.len())));
    }
    points.into_iter().enumerate().try_for_each(|(index, point)| {
        let frame = shapes.frame * DAffine3::from_translation(region.plane.lift(point));
        cx.emit(shapes.child(index, Geometry::None, frame, &Tags::from([(tag.clone(), index.into())])))
    })
}

node! {
    /// Puts one of the shapes, chosen at random, in the frame of each item of `on`.
    Each "pick" ["random choice", "variants", "choose"] => pick;
    struct PickInputs<'a> {
        /// Where to put them.
        _on: () = shapes(),
        /// What to choose from. A tag `weight` makes one more or less likely than the usual 1.
        shapes: &'a Shapes = shapes(),
        /// Another number gives other choices.
        seed: Dice = seed().unkeyed(),
        /// Items with the same value of this tag are chosen together.
        by: TagNames<'a> = text("").rare(),
    }
    reads {
        weight: Tag,
    }
}

fn pick(cx: &mut Context, PickInputs { shapes, seed, by, weight, .. }: PickInputs) -> Result {
    let Choices(choices) = cx.remember(shapes, |_| Choices::among(shapes, by, weight))?;
    let total = choices.last().map_or(0.0, |choice| choice.weight_so_far);
    let drawn = Digest::of(&("pick", seed)).share() * total;
    let Some(chosen) = choices.get(choices.partition_point(|choice| choice.weight_so_far <= drawn)) else {
        if !shapes.is_empty() {
            cx.warn("every `weight` is zero, so nothing is picked");
        }
        return Ok(());
    };
    cx.announce(chosen.items.len())?;
    cx.emit_children(&chosen.items)
}

/// Items that are picked together.
struct Choice {
    items: Shapes,
    /// Its own weight and those of all before it.
    weight_so_far: f64,
}

/// They are weighed once, for all the places.
#[derive(Clone)]
struct Choices(Arc<[Choice]>);

impl Choices {
    fn among(shapes: &Shapes, by: TagNames, weight: Tag) -> Result<Self> {
        let items = shapes.items();
        let sets: Vec<Result<Digest>> = items.iter().map(|item| by.values_of(item, "by")).collect();
        if let Some(Err(unknown)) = sets.first()
            && sets.iter().all(Result::is_err)
        {
            return Err(unknown.clone());
        }
        let mut weighed: IndexMap<Digest, (f64, Vec<Item>)> = IndexMap::new();
        for (index, item) in items.iter().enumerate() {
            let weight = match weight.of(item) {
                None => 1.0,
                Some(Scalar::Number(weight @ 0.0..1e100)) => weight,
                Some(_) => {
                    let expected = "a `weight` of 0 or more";
                    return Err(NodeError::bad_tag(
                        "shapes",
                        expected,
                        "text or a negative number",
                        index,
                        item,
                    ));
                }
            };
            let key = match sets[index] {
                Ok(set) if !by.is_empty() => set,
                _ => Digest::of(&index),
            };
            weighed.entry(key).or_insert((weight, Vec::new())).1.push(item.clone());
        }
        let mut weight_so_far = 0.0;
        let choice = |(weight, items): (f64, Vec<Item>)| {
            weight_so_far += weight;
            Choice { items: items.into(), weight_so_far }
        };
        Ok(Self(weighed.into_values().map(choice).collect()))
    }
}

impl Memoised for Choices {
    fn claim_bytes(&self) -> usize {
        memory::of_arc(&self.0) + self.0.iter().map(|choice| choice.items.claim_bytes()).sum::<usize>()
    }
}

use super::operands;
use crate::base::digest::Digest;
use crate::base::words::{Unknown, grouped};
use crate::geometry::Plane;
use crate::geometry::stations::{self, Division};
use crate::node::{NodeError, nodes};
use crate::shape::{Geometry, Item, Scalar, Shapes, steady};
use glam::{DAffine3, DVec3, dvec2};
use indexmap::IndexMap;
use smol_str::{SmolStr, format_smolstr};

nodes! {
    family "Spreading";

    /// Frames along each path or outline, with one on every corner and end. +X runs along it, and +Z out of a
    /// plan region. Each is tagged `distance` (from the start), `gap` (to the next) and `corner`.
    Each "divide" ["along path", "resample", "posts", "colonnade"] (
        /// Paths or regions.
        shapes: &Item = shapes(),
        /// Each stretch between corners has equal steps, as near to this as fit.
        spacing: f64 = size(1.0),
        /// Unless it is zero, each stretch has this many steps instead.
        steps: usize = count(0),
        /// A point that turns by more is a corner.
        corner: f64 = angle(20.0, 0.0, 180.0).rare(),
        /// Keeps +Y up on a slope.
        upright: bool = flag(true).rare(),
        /// Each frame gets its index in this tag, and the count in the same name with `_count`.
        tag: &SmolStr = text("i"),
    ) |cx| {
        let mut paths = operands::paths("shapes", shapes)?;
        if shapes.geometry.region().is_some_and(|region| region.plane == Plane::Plan) {
            paths.to_mut().iter_mut().for_each(|path| path.points[1..].reverse());
        }
        let division = if steps == 0 { Division::Spacing(spacing) } else { Division::Steps(steps) };
        let mut all = Vec::new();
        for path in paths.iter() {
            let stations = stations::divide(path, division, corner)?;
            cx.announce(stations.len())?;
            all.extend(stations);
        }
        let count_tag = format_smolstr!("{tag}_count");
        all.iter().enumerate().try_for_each(|(index, station)| {
            let out = station.tangent.cross(DVec3::Y).try_normalize().unwrap_or(DVec3::Z);
            let along = if upright { DVec3::Y.cross(out) } else { station.tangent };
            let tags = [
                (tag.clone(), index.into()),
                (count_tag.clone(), all.len().into()),
                ("distance".into(), steady(station.distance).into()),
                ("gap".into(), steady(station.gap).into()),
                ("corner".into(), station.is_corner.into()),
            ];
            cx.emit(shapes.child(index, Geometry::None, shapes.frame * DAffine3::from_cols(along, out.cross(along), out, station.point), &tags))
        })
    }

    /// Frames on a centred grid, tagged `column` and `row`.
    Each "grid" ["lattice", "matrix", "rectangular array"] (
        /// Makes one grid for each of these, in its frame and with its tags.
        on: &Item = optional_shapes(),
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
    ) |cx| {
        cx.announce(columns.saturating_mul(rows))?;
        let centred = |index: usize, count: usize| index as f64 - (count as f64 - 1.0) / 2.0;
        (0..columns * rows).try_for_each(|index| {
            let (column, row) = (index % columns, index / columns);
            let place = plane.lift(dvec2(centred(column, columns) * column_step, centred(row, rows) * row_step));
            let tags = on.tags.with(&[("column".into(), column.into()), ("row".into(), row.into())]);
            // An id by row and column stays the same when the grid grows.
            let id = on.id.child(row).child(column);
            cx.emit(Item { frame: on.frame * DAffine3::from_translation(place), tags, id, ..Item::default() })
        })
    }

    /// Frames at random places in each region. A higher count keeps the earlier places.
    Each "scatter" ["populate", "distribute", "random points"] (
        /// Regions.
        shapes: &Item = shapes(),
        /// How many in each.
        count: usize = count(20),
        /// No two are nearer than this. Where there is no more room, there are fewer.
        spacing: f64 = size_or_zero(0.0),
        /// Another number gives other places.
        seed: f64 = seed(),
        /// Each frame gets its index in this tag.
        tag: &SmolStr = text("i"),
    ) |cx| {
        let region = operands::region("shapes", shapes)?;
        cx.announce(count)?;
        let points = stations::scatter(&region, count, spacing, |draw| Digest::of(&(shapes.id, seed, draw)).share(), cx.cancel())?;
        if points.len() < count {
            cx.warn(format_args!("at this `spacing` there was room for only {}", grouped(points.len())));
        }
        points.into_iter().enumerate().try_for_each(|(index, point)| {
            let frame = shapes.frame * DAffine3::from_translation(region.plane.lift(point));
            cx.emit(shapes.child(index, Geometry::None, frame, &[(tag.clone(), index.into())]))
        })
    }

    /// Puts one of the shapes, chosen at random, in the frame of each item of `on`.
    Each "pick" ["random choice", "variants", "choose"] (
        /// Where to put them.
        on: &Item = shapes(),
        /// What to choose from. A tag `weight` makes one more or less likely than the usual 1.
        shapes: &Shapes = shapes(),
        /// Another number gives other choices.
        seed: f64 = seed(),
        /// Items with the same value of this tag are chosen together.
        by: &SmolStr = text("").rare(),
    ) |cx| {
        if !by.is_empty() && !shapes.is_empty() && shapes.iter().all(|item| item.tags.get(by).is_none()) {
            return Err(NodeError::from(Unknown::new("tag", by, shapes[0].tags.iter().map(|tag| tag.0.as_str()))).in_input("by"));
        }
        let mut options: IndexMap<Digest, (f64, Vec<&Item>)> = IndexMap::new();
        for (index, item) in shapes.iter().enumerate() {
            let weight = match item.tags.get("weight") {
                None => 1.0,
                Some(Scalar::Number(weight @ 0.0..1e100)) => *weight,
                Some(_) => return Err(NodeError::BadOperand { input: "shapes", item: crate::node::describe_item(index, item), expected: "a `weight` of 0 or more", found: "text or a negative number" }),
            };
            options.entry(item.tags.get(by).map_or(Digest::of(&index), Digest::of)).or_insert((weight, Vec::new())).1.push(item);
        }
        let mut left = Digest::of(&("pick", on.id, seed)).share() * options.values().map(|option| option.0).sum::<f64>();
        let chosen = options.values().find(|(weight, _)| {
            left -= weight;
            left < 0.0
        });
        if chosen.is_none() && !shapes.is_empty() {
            cx.warn("every `weight` is zero, so nothing is picked");
        }
        let items = chosen.map_or(&[][..], |option| &option.1);
        cx.announce(items.len())?;
        items.iter().enumerate().try_for_each(|(index, item)| cx.emit(item.put_on(on, index)))
    }
}

use crate::base::angle::sin_cos;
use crate::node::{Context, NodeError, Result, choices, nodes};
use crate::shape::{Item, Shapes};
use glam::{DAffine3, DMat3, DMat4, DVec3, DVec4};
use smol_str::{SmolStr, format_smolstr};

#[derive(Clone, Copy)]
enum Space {
    World,
    Local,
}

#[derive(Clone, Copy)]
pub enum Axis {
    X,
    Y,
    Z,
}

choices!(Space { "world" => World, "local" => Local });
choices!(Axis { "x" => X, "y" => Y, "z" => Z });

nodes! {
    family "Arranging";

    /// Scales, then rotates about X, Y and Z in turn, then translates, then applies a matrix.
    Each "transform" ["move", "rotate", "scale", "translate"] (
        /// Anything.
        shapes: &Item = shapes(),
        /// How far to move.
        translate: DVec3 = offset(),
        /// About each axis, counter-clockwise as seen from its tip.
        rotate: DVec3 = vector([0.0; 3]).unit("°"),
        /// Along each axis; a negative one mirrors.
        scale: DVec3 = vector([1.0; 3]),
        /// Column by column.
        matrix: &DMat4 = matrix(),
        /// About the world's origin, or in each item's own frame.
        space: Space = choice::<Space>(),
    ) |cx| {
        if matrix.row(3) != DVec4::W {
            let expected = "numbers 4, 8, 12 and 16 to be 0, 0, 0 and 1, as they are written column by column".to_owned();
            return Err(NodeError::Expected { expected, found: matrix.row(3).to_string() }.in_input("matrix"));
        }
        let change = DAffine3::from_mat4(*matrix) * placement(translate, rotate, scale);
        cx.emit(shapes.placed(match space {
            Space::World => change * shapes.frame,
            Space::Local => shapes.frame * change,
        })?)
    }

    /// Reflects each item in a plane across one of the world's axes.
    Each "mirror" ["reflect", "flip", "symmetry"] (
        /// Anything.
        shapes: &Item = shapes(),
        /// The axis that is reversed.
        axis: Axis = choice::<Axis>(),
        /// Where the plane crosses that axis.
        offset: f64 = distance(0.0),
        /// Keeps each original before its reflection.
        keep: bool = flag(true),
    ) |cx| {
        let way = DVec3::AXES[axis as usize];
        let reflection = DAffine3::from_mat3_translation(DMat3::from_diagonal(1.0 - 2.0 * way), 2.0 * offset * way);
        cx.announce(1 + usize::from(keep))?;
        if keep {
            cx.emit(shapes.clone())?;
        }
        cx.emit(Item { frame: reflection * shapes.frame, id: shapes.id.child(1), ..shapes.clone() })
    }

    /// Joins lists of items. Volumes are not combined.
    Once "merge" ["join", "collect"] (
        /// Any number of wires.
        shapes: &Shapes = shapes(),
    ) |cx| {
        shapes.iter().try_for_each(|item| cx.emit(item.clone()))
    }

    /// Copies each item along a line.
    Each "repeat" ["array", "copy", "duplicate", "series"] (
        /// What to copy; bare frames if unwired.
        shapes: &Item = optional_shapes(),
        /// How many copies.
        count: usize = count(3),
        /// From one copy to the next, along the world's axes.
        step: DVec3 = offset(),
        /// Each copy gets its index in this tag, and the count in the same name with `_count`.
        tag: &SmolStr = text("i"),
    ) |cx| {
        copies(cx, shapes, count, tag, |index| DAffine3::from_translation(step * index) * shapes.frame)
    }

    /// Copies each item around the world's Y axis, from +X toward +Z.
    Each "ring" ["polar array", "radial", "circular"] (
        /// What to copy; bare frames if unwired.
        shapes: &Item = optional_shapes(),
        /// How many copies.
        count: usize = count(8),
        /// How far each item is moved along +X before it is turned.
        radius: f64 = distance(2.0),
        /// A whole turn is divided evenly; any other has a copy at each end.
        angle: f64 = angle(360.0, -360_000.0, 360_000.0),
        /// Each copy gets its index in this tag, and the count in the same name with `_count`.
        tag: &SmolStr = text("i"),
    ) |cx| {
        let gaps = if angle.abs() == 360.0 { count } else { count.max(2) - 1 };
        let moved = DAffine3::from_translation(DVec3::X * radius) * shapes.frame;
        copies(cx, shapes, count, tag, |index| DAffine3::from_mat3(rotation(Axis::Y, -angle * index / gaps as f64)) * moved)
    }

    /// Puts all the shapes in the frame of each item of `on`, with the tags of both.
    Each "place" ["instance", "copy to points", "orient"] (
        /// Where to put them.
        on: &Item = shapes(),
        /// What to put there. Their tags win.
        shapes: &Shapes = shapes(),
    ) |cx| {
        cx.announce(shapes.len())?;
        shapes.iter().enumerate().try_for_each(|(index, shape)| cx.emit(shape.put_on(on, index)))
    }

    /// Sorts items by a condition.
    Each "filter" ["select", "cull", "where"] (
        /// Anything.
        shapes: &Item = shapes(),
        /// Worked out for each item, as in `i % 2 == 0`.
        keep: bool = condition(),
    ) -> (
        /// Those for which it holds.
        shapes: Shapes,
        /// The others.
        rest: Shapes,
    ) |cx| {
        cx.emit_to(usize::from(!keep), shapes.clone())
    }
}

/// Scales, then rotates about X, Y and Z in turn, then translates.
pub fn placement(translate: DVec3, rotate: DVec3, scale: DVec3) -> DAffine3 {
    let turn = rotation(Axis::Z, rotate.z) * rotation(Axis::Y, rotate.y) * rotation(Axis::X, rotate.x);
    DAffine3::from_mat3_translation(turn * DMat3::from_diagonal(scale), translate)
}

fn rotation(axis: Axis, degrees: f64) -> DMat3 {
    let ((sin, cos), mut columns) = (sin_cos(degrees), DVec3::AXES);
    let [a, b] = [1, 2].map(|step| (axis as usize + step) % 3);
    (columns[a], columns[b]) = (columns[a] * cos + columns[b] * sin, columns[b] * cos - columns[a] * sin);
    DMat3::from_cols(columns[0], columns[1], columns[2])
}

/// Numbered copies of an item, each in the frame for its index.
pub fn copies(
    cx: &mut Context,
    item: &Item,
    count: usize,
    tag: &SmolStr,
    frame: impl Fn(f64) -> DAffine3,
) -> Result {
    cx.announce(count)?;
    let count_tag = format_smolstr!("{tag}_count");
    (0..count).try_for_each(|index| {
        let tags = item.tags.with(&[(tag.clone(), index.into()), (count_tag.clone(), count.into())]);
        cx.emit(item.copied(frame(index as f64), tags, item.id.child(index)))
    })
}

//! Moving, copying, joining and sorting items.

use crate::base::angle::sin_cos;
use crate::node::{Context, NodeError, Result, Spec, choices, node};
use crate::shape::{Edit, Item, Shapes, Tags};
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

pub fn specs() -> Vec<Spec> {
    [
        TransformInputs::spec,
        MirrorInputs::spec,
        MergeInputs::spec,
        RerouteInputs::spec,
        RepeatInputs::spec,
        RingInputs::spec,
        PlaceInputs::spec,
        FilterInputs::spec,
    ]
    .map(|spec| spec("Arranging"))
    .into()
}

node! {
    /// Scales, then rotates about X, Y and Z in turn, then translates, then applies a matrix.
    Pass "transform" ["move", "rotate", "scale", "translate"] => transform;
    role Transforms;
    struct TransformInputs<'a> {
        /// Anything.
        _shapes: () = shapes().passed_on(),
        /// How far to move.
        translate: DVec3 = offset(),
        /// About each axis, counter-clockwise as seen from its tip.
        rotate: DVec3 = vector([0.0; 3]).unit("°"),
        /// Along each axis; a negative one mirrors.
        scale: DVec3 = vector([1.0; 3]),
        /// The point that stays where it is as they are scaled and turned.
        pivot: DVec3 = offset().rare(),
        /// Column by column.
        matrix: &'a DMat4 = matrix(),
        /// In the world's axes, or in each item's own frame.
        space: Space = choice::<Space>(),
    }
}

fn transform(cx: &mut Context, inputs: TransformInputs) -> Result {
    let TransformInputs { translate, rotate, scale, pivot, matrix, space, .. } = inputs;
    if matrix.row(3) != DVec4::W {
        let expected =
            "numbers 4, 8, 12 and 16 to be 0, 0, 0 and 1, as they are written column by column".to_owned();
        return Err(NodeError::Expected { expected, found: matrix.row(3).to_string() }.in_input("matrix"));
    }
    let mut placed = placement(translate, rotate, scale);
    placed.translation += pivot - placed.matrix3 * pivot;
    let change = DAffine3::from_mat4(*matrix) * placed;
    let edit = match space {
        Space::World => Edit::Move(change),
        Space::Local => Edit::MoveLocally(change),
    };
    cx.pass_on(edit)
}

node! {
    /// Reflects each item in a plane across one of the world's axes.
    Each "mirror" ["reflect", "flip", "symmetry"] => mirror;
    role Mirrors;
    struct MirrorInputs<'a> {
        /// Anything.
        shapes: &'a Item = shapes().passed_on(),
        /// The axis that is reversed.
        axis: Axis = choice::<Axis>(),
        /// Where the plane crosses that axis.
        offset: f64 = distance(0.0),
        /// Keeps each original before its reflection.
        keep: bool = flag(true),
    }
}

fn mirror(cx: &mut Context, MirrorInputs { shapes, axis, offset, keep }: MirrorInputs) -> Result {
    let way = DVec3::AXES[axis as usize];
    let reflection =
        DAffine3::from_mat3_translation(DMat3::from_diagonal(1.0 - 2.0 * way), 2.0 * offset * way);
    cx.announce(1 + usize::from(keep))?;
    let [kept, seed] = if shapes.seed.is_of_format_1() {
        shapes.seed.mirrored_in_format_1(|family| keep && cx.whole_list().has_family(family))
    } else {
        [shapes.seed, shapes.seed.child(cx.setting.seed_mark)]
    };
    if keep {
        cx.emit(Item { seed: kept, ..shapes.clone() })?;
    }
    let identity = shapes.identity.child(cx.setting.lineage.label);
    let element = shapes.element.as_ref().map(|element| element.copy(cx.setting.lineage.label));
    let storey = shapes.storey.as_ref().map(|storey| storey.copy(cx.setting.lineage.label, &reflection));
    let asset = shapes.asset.as_ref().map(|asset| asset.copy(cx.setting.lineage.label));
    let frame = reflection * shapes.frame;
    cx.emit(Item { frame, seed, identity, element, storey, asset, ..shapes.clone() })
}

node! {
    /// Joins lists of items. Volumes are not combined.
    Once "merge" ["join", "collect"] => merge;
    role Merges;
    struct MergeInputs<'a> {
        /// Any number of wires.
        shapes: &'a Shapes = shapes().passed_on(),
    }
}

fn merge(cx: &mut Context, MergeInputs { shapes }: MergeInputs) -> Result {
    cx.emit_list(shapes)
}

node! {
    /// Passes shapes on as they are. It is a point on the canvas, to lead a wire around other nodes.
    Once "reroute" ["dot", "relay", "waypoint"] => reroute;
    role Reroutes;
    struct RerouteInputs<'a> {
        /// Anything.
        shapes: &'a Shapes = shapes().passed_on(),
    }
}

fn reroute(cx: &mut Context, RerouteInputs { shapes }: RerouteInputs) -> Result {
    cx.emit_list(shapes)
}

node! {
    /// Copies each item along a line.
    Each "repeat" ["array", "copy", "duplicate", "series", "row"] => repeat;
    role Repeats;
    struct RepeatInputs<'a> {
        /// What to copy; bare frames if unwired.
        shapes: &'a Item = optional_shapes(),
        /// How many copies.
        count: usize = count(3),
        /// From one copy to the next, along the world's axes.
        step: DVec3 = offset(),
        /// Each copy gets its index in this tag, and the count in the same name with `_count`.
        tag: &'a SmolStr = text("i"),
    }
}

fn repeat(cx: &mut Context, RepeatInputs { shapes, count, step, tag }: RepeatInputs) -> Result {
    copies(cx, shapes, count, tag, |index| DAffine3::from_translation(step * index) * shapes.frame)
}

node! {
    /// Copies each item around the world's Y axis, from +X toward +Z.
    Each "ring" ["polar array", "radial", "circular"] => ring;
    role Changes;
    struct RingInputs<'a> {
        /// What to copy; bare frames if unwired.
        shapes: &'a Item = optional_shapes(),
        /// How many copies.
        count: usize = count(8),
        /// How far each item is moved along +X before it is turned.
        radius: f64 = distance(2.0),
        /// A whole turn is divided evenly; any other has a copy at each end.
        angle: f64 = angle(360.0, -360_000.0, 360_000.0),
        /// Each copy gets its index in this tag, and the count in the same name with `_count`.
        tag: &'a SmolStr = text("i"),
    }
}

fn ring(cx: &mut Context, RingInputs { shapes, count, radius, angle, tag }: RingInputs) -> Result {
    let gaps = if angle.abs() == 360.0 { count } else { count.max(2) - 1 };
    let moved = DAffine3::from_translation(DVec3::X * radius) * shapes.frame;
    copies(cx, shapes, count, tag, |index| {
        DAffine3::from_mat3(rotation(Axis::Y, -angle * index / gaps as f64)) * moved
    })
}

node! {
    /// Puts all the shapes in the frame of each item of `on`, with the tags of both.
    Each "place" ["instance", "copy to points", "orient"] => place;
    struct PlaceInputs<'a> {
        /// Where to put them.
        _on: () = shapes(),
        /// What to put there. Their tags win.
        shapes: &'a Shapes = shapes(),
    }
}

fn place(cx: &mut Context, PlaceInputs { shapes, .. }: PlaceInputs) -> Result {
    cx.announce(shapes.len())?;
    cx.emit_children(shapes)
}

node! {
    /// Sorts items by a condition.
    Pass "filter" ["select", "cull", "where"] => filter;
    role Filters;
    struct FilterInputs {
        /// Anything.
        _shapes: () = shapes().passed_on(),
        /// Worked out for each item, as in `i % 2 == 0`.
        keep: bool = condition(),
    }
    outputs FilterOutput {
        /// Those for which it holds.
        Shapes: Shapes,
        /// The others.
        Rest: Shapes,
    }
}

fn filter(cx: &mut Context, FilterInputs { keep, .. }: FilterInputs) -> Result {
    cx.pass_to(if keep { FilterOutput::Shapes } else { FilterOutput::Rest })
}

/// Scales, then rotates about X, Y and Z in turn, then translates.
pub fn placement(translate: DVec3, rotate: DVec3, scale: DVec3) -> DAffine3 {
    let turn = rotation(Axis::Z, rotate.z) * rotation(Axis::Y, rotate.y) * rotation(Axis::X, rotate.x);
    DAffine3::from_mat3_translation(turn * DMat3::from_diagonal(scale), translate)
}

fn rotation(axis: Axis, degrees: f64) -> DMat3 {
    let (sin, cos) = sin_cos(degrees);
    let mut columns = DVec3::AXES;
    let [a, b] = [1, 2].map(|step| (axis as usize + step) % 3);
    (columns[a], columns[b]) = (columns[a] * cos + columns[b] * sin, columns[b] * cos - columns[a] * sin);
    DMat3::from_cols(columns[0], columns[1], columns[2])
}

/// Numbered copies of an item, each in the frame for its index.
fn copies(
    cx: &mut Context,
    item: &Item,
    count: usize,
    tag: &SmolStr,
    frame: impl Fn(f64) -> DAffine3,
) -> Result {
    cx.announce(count)?;
    let count_tag = format_smolstr!("{tag}_count");
    (0..count).try_for_each(|index| {
        let tags = Tags::from([(tag.clone(), index.into()), (count_tag.clone(), count.into())]);
        cx.emit(item.copy(index, frame(index as f64), &tags))
    })
}

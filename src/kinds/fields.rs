//! Fields: a number at every point of space.

use super::{arrange, operands};
use crate::base::digest::Digest;
use crate::expression::Formula;
use crate::field::{
    Blend, Computed, Field, Ground, Moved, Noise, NoiseSettings, NoiseStyle, Solids, Thickened, Tube,
};
use crate::geometry::query::Solid;
use crate::geometry::{GeometryError, boolean::Operation};
use crate::node::{Context, NodeError, Result, Spec, choices, node};
use crate::shape::{Item, Shapes};
use glam::DVec3;
use std::sync::Arc;

choices!(NoiseStyle { "smooth" => Smooth, "ridged" => Ridged, "billowy" => Billowy });

pub fn specs() -> Vec<Spec> {
    [
        NoiseInputs::spec,
        GroundInputs::spec,
        FormulaInputs::spec,
        DistanceInputs::spec,
        FieldTubeInputs::spec,
        FieldUnionInputs::spec,
        FieldSubtractInputs::spec,
        FieldIntersectInputs::spec,
        FieldTransformInputs::spec,
        FieldOffsetInputs::spec,
        FieldShellInputs::spec,
    ]
    .map(|spec| spec("Fields"))
    .into()
}

node! {
    /// Fractal Perlin noise: octaves of rising frequency and falling amplitude, summed.
    Field "noise" ["perlin", "hills", "fractal", "fbm"] => noise;
    struct NoiseInputs {
        /// Of the first octave: one over the size of its features.
        frequency: f64 = number(0.03).within(1e-6, 1000.0).unit("/m"),
        /// The sum stays within this, either way.
        amplitude: f64 = distance(6.0),
        /// How many layers.
        octaves: usize = whole(4, 1, 16),
        /// Multiplies the frequency from one octave to the next.
        lacunarity: f64 = number(2.0).within(1.0, 8.0).rare(),
        /// Multiplies the amplitude from one octave to the next.
        gain: f64 = number(0.5).within(0.0, 2.0).rare(),
        /// Another number gives other noise.
        seed: f64 = whole(0, 0, 0).within(-1e9, 1e9),
        /// 2 varies over (x, z), for hills; 3 over (x, y, z), for overhangs and caves.
        dimensions: usize = whole(2, 2, 3),
        /// `ridged` has sharp crests, and `billowy` sharp valleys.
        style: NoiseStyle = choice::<NoiseStyle>(),
        /// How far more noise pushes each point about first, which swirls the features.
        warp: f64 = size_or_zero(0.0),
    }
}

fn noise(cx: &mut Context, inputs: NoiseInputs) -> Result {
    let NoiseInputs { frequency, amplitude, octaves, lacunarity, gain, seed, dimensions, style, warp } =
        inputs;
    let settings = NoiseSettings {
        frequency,
        amplitude,
        octaves,
        lacunarity,
        gain,
        seed: seed as i32 as u32,
        solid: dimensions == 3,
        style,
        warp,
    };
    cx.emit_field(&(), || Ok(Noise::new(settings)))
}

node! {
    /// The body under a height: y − height.
    Field "ground" ["terrain", "landscape", "height field"] => ground;
    struct GroundInputs<'a> {
        /// Such as a noise.
        height: &'a Field = field(),
    }
}

fn ground(cx: &mut Context, GroundInputs { height }: GroundInputs) -> Result {
    cx.emit_field(&(), || Ok(Ground([height.clone()])))
}

node! {
    /// A field from an expression. It need not be a distance.
    Field "formula" ["implicit", "function", "sdf", "math"] => formula;
    struct FormulaInputs<'a> {
        /// In `x`, `y`, `z`, and the fields `a` and `b`.
        value: &'a Formula = formula("hypot(x, y, z) - 5", Computed::NAMES),
        /// Any field.
        a: &'a Field = field(),
        /// Any field.
        b: &'a Field = field(),
    }
}

fn formula(cx: &mut Context, FormulaInputs { value, a, b }: FormulaInputs) -> Result {
    cx.emit_field(&(), || Ok(Computed::new(value.clone(), [a.clone(), b.clone()])))
}

node! {
    /// The signed distance to solids, with which any solid can be added to a body or dug out of it.
    Field "distance" ["sdf", "mesh to field", "solid to field"] => distance;
    struct DistanceInputs<'a> {
        /// Solids, which may overlap.
        shapes: &'a Shapes = shapes(),
    }
}

fn distance(cx: &mut Context, DistanceInputs { shapes }: DistanceInputs) -> Result {
    let shapes = shapes.items();
    let mut members = Vec::new();
    for (index, item) in shapes.iter().enumerate() {
        item.solid().ok_or_else(|| NodeError::bad_operand("shapes", "a solid", index, item))?;
        let key = crate::base::digest::Digest::of(&(item.shape_key(), item.frame));
        members.push(crate::field::Member { solid: measurable(cx, item)?, frame: item.frame, key });
    }
    let key: Vec<_> = members.iter().map(|member| member.key).collect();
    cx.emit_field(&key, || Ok(Solids::new(members)))
}

node! {
    /// A round body along paths, with round ends.
    Field "field_tube" ["tunnel", "worm", "pipe"] => field_tube;
    struct FieldTubeInputs<'a> {
        /// Paths, or regions whose outlines are followed.
        path: &'a Shapes = shapes(),
        /// From the path to the surface.
        radius: f64 = size(2.0),
    }
}

fn field_tube(cx: &mut Context, FieldTubeInputs { path, radius }: FieldTubeInputs) -> Result {
    let items = path.items();
    operands::check_segments(&*items)?;
    let mut segments = Vec::new();
    for (index, item) in items.iter().enumerate() {
        let paths = operands::paths("path", item)
            .map_err(|_| NodeError::bad_operand("path", "a path or a region", index, item))?;
        segments.extend(
            paths
                .iter()
                .flat_map(|path| path.segments())
                .map(|ends| ends.map(|end| item.frame.transform_point3(end))),
        );
    }
    let key = Digest::of(&segments);
    cx.emit_field(&key, || Ok(Tube::new(segments, radius)))
}

node! {
    /// Both bodies.
    Field "field_union" ["add", "blend", "smooth union"] => field_union;
    struct FieldUnionInputs<'a> {
        /// A body.
        a: &'a Field = field(),
        /// The body to add.
        b: &'a Field = field(),
        /// Rounds the crease between them over about this distance.
        blend: f64 = size_or_zero(0.0),
    }
}

fn field_union(cx: &mut Context, FieldUnionInputs { a, b, blend }: FieldUnionInputs) -> Result {
    combine(cx, [a, b], Operation::Union, blend)
}

node! {
    /// One body less another.
    Field "field_subtract" ["dig", "excavate", "carve"] => field_subtract;
    struct FieldSubtractInputs<'a> {
        /// A body.
        a: &'a Field = field(),
        /// The body to dig out of it.
        b: &'a Field = field(),
        /// Rounds the crease between them over about this distance.
        blend: f64 = size_or_zero(0.0),
    }
}

fn field_subtract(cx: &mut Context, FieldSubtractInputs { a, b, blend }: FieldSubtractInputs) -> Result {
    combine(cx, [a, b], Operation::Subtract, blend)
}

node! {
    /// What two bodies share.
    Field "field_intersect" ["common", "mask"] => field_intersect;
    struct FieldIntersectInputs<'a> {
        /// A body.
        a: &'a Field = field(),
        /// Another.
        b: &'a Field = field(),
        /// Rounds the crease between them over about this distance.
        blend: f64 = size_or_zero(0.0),
    }
}

fn field_intersect(cx: &mut Context, FieldIntersectInputs { a, b, blend }: FieldIntersectInputs) -> Result {
    combine(cx, [a, b], Operation::Intersect, blend)
}

node! {
    /// Scales a field, then rotates it about X, Y and Z in turn, then translates it. Its values are multiplied by
    /// the least scale, so a distance stays about a distance.
    Field "field_transform" ["move", "rotate", "scale"] => field_transform;
    struct FieldTransformInputs<'a> {
        /// Any field.
        field: &'a Field = field(),
        /// How far to move.
        translate: DVec3 = offset(),
        /// About each axis, counter-clockwise as seen from its tip.
        rotate: DVec3 = vector([0.0; 3]).unit("°"),
        /// Along each axis.
        scale: DVec3 = vector([1.0; 3]),
    }
}

fn field_transform(cx: &mut Context, inputs: FieldTransformInputs) -> Result {
    let FieldTransformInputs { field, translate, rotate, scale } = inputs;
    let least =
        Some(scale.abs().min_element()).filter(|least| *least > 1e-9).ok_or(GeometryError::Flattened)?;
    let back = arrange::placement(translate, rotate, scale).inverse();
    cx.emit_field(&(), || Ok(Moved { part: [field.clone()], back, scale: least }))
}

node! {
    /// Grows or shrinks a body. It is exact where the field is a distance.
    Field "field_offset" ["grow", "shrink", "dilate"] => field_offset;
    struct FieldOffsetInputs<'a> {
        /// A body.
        field: &'a Field = field(),
        /// Negative shrinks.
        distance: f64 = distance(1.0),
    }
}

fn field_offset(cx: &mut Context, FieldOffsetInputs { field, distance }: FieldOffsetInputs) -> Result {
    cx.emit_field(&(), || Ok(Thickened { part: [field.clone()], distance, hollow: false }))
}

node! {
    /// Hollows a body, leaving a skin inside its surface.
    Field "field_shell" ["hollow", "crust"] => field_shell;
    struct FieldShellInputs<'a> {
        /// A body.
        field: &'a Field = field(),
        /// Of the skin. It is exact where the field is a distance.
        thickness: f64 = size(1.0),
    }
}

fn field_shell(cx: &mut Context, FieldShellInputs { field, thickness }: FieldShellInputs) -> Result {
    cx.emit_field(&(), || Ok(Thickened { part: [field.clone()], distance: thickness, hollow: true }))
}

fn combine(cx: &mut Context, parts: [&Field; 2], operation: Operation, blend: f64) -> Result {
    cx.emit_field(&(), || Ok(Blend { parts: parts.map(Field::clone), operation, blend }))
}

/// An item's solid at its true size, in its own frame.
pub fn measurable(cx: &mut Context, item: &Item) -> Result<Arc<Solid>> {
    let mesh = operands::solid("shapes", item)?;
    cx.remember(&("measurable", item.shape_key()), |_| Ok(Arc::new(Solid::new(mesh, &item.stretching()))))
}

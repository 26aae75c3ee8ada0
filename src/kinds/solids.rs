//! Solids from a few numbers.

use crate::geometry::build::revolve::Turn;
use crate::geometry::{Plane, Region, build::primitives};
use crate::node::{Context, Result, Spec, node};
use glam::{dvec2, dvec3};

pub fn specs() -> Vec<Spec> {
    [
        CuboidInputs::spec,
        RoundedBoxInputs::spec,
        QuadInputs::spec,
        PrismInputs::spec,
        CylinderInputs::spec,
        ConeInputs::spec,
        FrustumInputs::spec,
        TubeInputs::spec,
        SphereInputs::spec,
        HemisphereInputs::spec,
        CapsuleInputs::spec,
        TorusInputs::spec,
        IcosphereInputs::spec,
    ]
    .map(|spec| spec("Solids"))
    .into()
}

node! {
    /// A box, centred on its frame.
    Make "box" ["cube", "block", "cuboid"] => cuboid;
    role MakesSolids;
    struct CuboidInputs {
        /// Width, from west to east.
        x: f64 = size(1.0),
        /// Height.
        y: f64 = size(1.0),
        /// Depth, from north to south.
        z: f64 = size(1.0),
    }
}

fn cuboid(cx: &mut Context, CuboidInputs { x, y, z }: CuboidInputs) -> Result {
    cx.make_mesh(|| Ok(primitives::cuboid(dvec3(x, y, z))))
}

node! {
    /// A centred box with rounded edges and corners, smoothly shaded.
    Make "rounded_box" ["bevel", "pillow"] => rounded_box;
    role MakesSolids;
    struct RoundedBoxInputs {
        /// Width.
        x: f64 = size(1.0),
        /// Height.
        y: f64 = size(1.0),
        /// Depth.
        z: f64 = size(1.0),
        /// Of the edges; half the least extent at most.
        radius: f64 = size_or_zero(0.1),
        /// Facets in each half of an edge.
        segments: usize = whole(4, 1, 256),
    }
}

fn rounded_box(cx: &mut Context, RoundedBoxInputs { x, y, z, radius, segments }: RoundedBoxInputs) -> Result {
    cx.make_mesh(|| primitives::rounded_box(dvec3(x, y, z), radius, segments))
}

node! {
    /// A centred sheet in XY that faces +Z.
    Make "quad" ["plane", "sheet"] => quad;
    role MakesSolids;
    struct QuadInputs {
        /// Width.
        x: f64 = size(1.0),
        /// Height.
        y: f64 = size(1.0),
    }
}

fn quad(cx: &mut Context, QuadInputs { x, y }: QuadInputs) -> Result {
    cx.make_mesh(|| Ok(Region::rectangle(Plane::Wall, dvec2(x, y)).sheet()))
}

node! {
    /// A centred triangle in XY, pushed along Z.
    Make "prism" ["wedge", "gable", "ramp"] => prism;
    role MakesSolids;
    struct PrismInputs {
        /// Width of the base.
        x: f64 = size(1.0),
        /// Height of the apex.
        y: f64 = size(1.0),
        /// Depth.
        z: f64 = size(1.0),
        /// Puts the apex over the left end, for a right triangle.
        right: bool = flag(false),
    }
}

fn prism(cx: &mut Context, PrismInputs { x, y, z, right }: PrismInputs) -> Result {
    cx.make_mesh(|| Ok(primitives::prism(dvec3(x, y, z), right)))
}

node! {
    /// A centred, capped cylinder along Y.
    Make "cylinder" ["rod", "shaft"] => cylinder;
    role MakesSolids;
    struct CylinderInputs {
        /// To the corners.
        radius: f64 = size(0.5),
        /// Along Y.
        length: f64 = size(1.0),
        /// Facets around it.
        segments: usize = segments(32, 3),
        /// Shades it as round; the rims stay sharp.
        smooth: bool = flag(false),
    }
}

fn cylinder(cx: &mut Context, CylinderInputs { radius, length, segments, smooth }: CylinderInputs) -> Result {
    cx.make_mesh(|| primitives::frustum(radius, radius, length, Turn::full(segments, smooth)))
}

node! {
    /// A centred cone with its apex up.
    Make "cone" ["spire", "pyramid"] => cone;
    role MakesSolids;
    struct ConeInputs {
        /// Of the base, to its corners.
        radius: f64 = size(0.5),
        /// From base to apex.
        length: f64 = size(1.0),
        /// Facets around it.
        segments: usize = segments(32, 3),
        /// Shades it as round; the rim stays sharp.
        smooth: bool = flag(false),
    }
}

fn cone(cx: &mut Context, ConeInputs { radius, length, segments, smooth }: ConeInputs) -> Result {
    cx.make_mesh(|| primitives::frustum(radius, 0.0, length, Turn::full(segments, smooth)))
}

node! {
    /// A centred cone with its tip cut off.
    Make "frustum" ["taper"] => frustum;
    role MakesSolids;
    struct FrustumInputs {
        /// The lower radius.
        bottom: f64 = size_or_zero(0.5),
        /// The upper radius.
        top: f64 = size_or_zero(0.25),
        /// Along Y.
        length: f64 = size(1.0),
        /// Facets around it.
        segments: usize = segments(32, 3),
        /// Shades it as round; the rims stay sharp.
        smooth: bool = flag(false),
    }
}

fn frustum(cx: &mut Context, inputs: FrustumInputs) -> Result {
    let FrustumInputs { bottom, top, length, segments, smooth } = inputs;
    cx.make_mesh(|| primitives::frustum(bottom, top, length, Turn::full(segments, smooth)))
}

node! {
    /// A centred hollow cylinder along Y.
    Make "tube" ["pipe", "drum"] => tube;
    role MakesSolids;
    struct TubeInputs {
        /// The outer radius.
        radius: f64 = size(0.5),
        /// The outer radius less the inner.
        thickness: f64 = size(0.1),
        /// Along Y.
        length: f64 = size(1.0),
        /// Facets around it.
        segments: usize = segments(32, 3),
        /// Shades it as round; the rims stay sharp.
        smooth: bool = flag(false),
    }
}

fn tube(cx: &mut Context, TubeInputs { radius, thickness, length, segments, smooth }: TubeInputs) -> Result {
    cx.make_mesh(|| primitives::tube(radius, thickness, length, Turn::full(segments, smooth)))
}

node! {
    /// A centred ball of meridians and parallels.
    Make "sphere" ["ball", "globe"] => sphere;
    role MakesSolids;
    struct SphereInputs {
        /// To the corners.
        radius: f64 = size(0.5),
        /// Facets around the equator; there are half as many bands.
        segments: usize = segments(32, 3),
        /// Shades it as round.
        smooth: bool = flag(false),
    }
}

fn sphere(cx: &mut Context, SphereInputs { radius, segments, smooth }: SphereInputs) -> Result {
    cx.make_mesh(|| primitives::sphere(radius, Turn::full(segments, smooth)))
}

node! {
    /// Half a ball, standing on its flat base at y = 0.
    Make "hemisphere" ["dome", "cupola"] => hemisphere;
    role MakesSolids;
    struct HemisphereInputs {
        /// To the corners.
        radius: f64 = size(0.5),
        /// Facets around the base; there are a quarter as many bands.
        segments: usize = segments(32, 3),
        /// Shades it as round; the rim stays sharp.
        smooth: bool = flag(false),
    }
}

fn hemisphere(cx: &mut Context, HemisphereInputs { radius, segments, smooth }: HemisphereInputs) -> Result {
    cx.make_mesh(|| primitives::hemisphere(radius, Turn::full(segments, smooth)))
}

node! {
    /// A centred cylinder along Y with a hemisphere on each end.
    Make "capsule" ["pill"] => capsule;
    role MakesSolids;
    struct CapsuleInputs {
        /// To the corners.
        radius: f64 = size(0.5),
        /// Of the straight part, without the ends.
        length: f64 = size_or_zero(1.0),
        /// Facets around it.
        segments: usize = segments(32, 3),
        /// Shades it as round.
        smooth: bool = flag(false),
    }
}

fn capsule(cx: &mut Context, CapsuleInputs { radius, length, segments, smooth }: CapsuleInputs) -> Result {
    cx.make_mesh(|| primitives::capsule(radius, length, Turn::full(segments, smooth)))
}

node! {
    /// A centred ring around Y.
    Make "torus" ["doughnut", "band"] => torus;
    role MakesSolids;
    struct TorusInputs {
        /// From the axis to the middle of the section.
        major: f64 = size(1.0),
        /// The radius of the section.
        minor: f64 = size(0.25),
        /// Facets around the axis.
        segments: usize = segments(32, 3),
        /// Facets around the section.
        sides: usize = segments(12, 3),
        /// Shades it as round.
        smooth: bool = flag(false),
    }
}

fn torus(cx: &mut Context, TorusInputs { major, minor, segments, sides, smooth }: TorusInputs) -> Result {
    cx.make_mesh(|| primitives::torus(major, minor, sides, Turn::full(segments, smooth)))
}

node! {
    /// A centred ball of nearly equal triangles.
    Make "icosphere" ["geodesic", "icosahedron"] => icosphere;
    role MakesSolids;
    struct IcosphereInputs {
        /// To the corners.
        radius: f64 = size(0.5),
        /// Level 0 has 20 triangles, and each level four times as many.
        level: usize = whole(2, 0, 10),
        /// Shades it as round.
        smooth: bool = flag(false),
    }
}

fn icosphere(cx: &mut Context, IcosphereInputs { radius, level, smooth }: IcosphereInputs) -> Result {
    cx.make_mesh(|| primitives::icosphere(radius, level, smooth))
}

use crate::geometry::{self, Path, Plane, Region, curves};
use crate::node::{Context, NodeError, Result, choices, flat, nodes};
use crate::shape::{Geometry, Item};
use glam::{DVec3, dvec2};

choices!(Plane { "plan" => Plan, "wall" => Wall });

nodes! {
    family "Outlines";

    /// A region inside some points, which may run either way and must not cross.
    Make "polygon" ["footprint", "outline", "profile"] (
        /// The corners.
        points: &[DVec3] = points(&[[0.0, 0.0], [4.0, 0.0], [4.0, 3.0], [0.0, 3.0]]),
        /// Outlines to leave open.
        holes: &[Vec<DVec3>] = rings(),
        /// In plan (u, v) is (x, z); on a wall it is (x, y).
        plane: Plane = choice::<Plane>(),
    ) |cx| {
        cx.make_outline(|| Region::new(plane, flat(points), holes.iter().map(|hole| flat(hole)).collect()))
    }

    /// A centred rectangular region.
    Make "rectangle" ["square"] (
        /// Along u.
        width: f64 = size(1.0),
        /// Along v.
        height: f64 = size(1.0),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    ) |cx| {
        cx.make_outline(|| Ok(Region::rectangle(plane, dvec2(width, height))))
    }

    /// A centred round region.
    Make "circle" ["disc"] (
        /// To the corners.
        radius: f64 = size(0.5),
        /// Sides around it.
        segments: usize = segments(32, 3),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    ) |cx| {
        cx.make_outline(|| Ok(Region::circle(plane, radius, segments)))
    }

    /// A centred region with equal sides, one of which lies along u at the lowest v.
    Make "regular_polygon" ["hexagon", "octagon", "triangle"] (
        /// How many.
        sides: usize = segments(6, 3),
        /// To the corners.
        radius: f64 = size(0.5),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    ) |cx| {
        let first = 180.0 / sides as f64 - 90.0;
        cx.make_outline(|| Region::new(plane, curves::arc(radius, first, first + 360.0, sides).collect(), Vec::new()))
    }

    /// A centred star-shaped region with its first tip on +u.
    Make "star" ["bastion", "fluting"] (
        /// How many tips.
        points: usize = segments(5, 2),
        /// The radius of the tips.
        outer: f64 = size(1.0),
        /// The radius between them.
        inner: f64 = size(0.5),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    ) |cx| {
        cx.make_outline(|| Region::new(plane, curves::star(points, outer, inner), Vec::new()))
    }

    /// A path of straight segments.
    Make "polyline" ["line", "path"] (
        /// Where it passes; (x, y) means z = 0.
        points: &[DVec3] = points(&[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0]]),
        /// Joins the last point to the first.
        closed: bool = flag(false),
    ) |cx| {
        cx.make_outline(|| Path::new(points.to_vec(), closed))
    }

    /// A path along a part of a centred circle.
    Make "arc" ["bow", "semicircle"] (
        /// Of the circle.
        radius: f64 = size(1.0),
        /// Where it starts, from +u toward +v.
        start: f64 = angle(0.0, -360.0, 360.0),
        /// How far it turns.
        angle: f64 = angle(180.0, -360.0, 360.0),
        /// Straight pieces along it.
        segments: usize = segments(16, 1),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    ) |cx| {
        let points = curves::arc(radius, start, start + angle, segments).map(|point| plane.lift(point));
        cx.make_outline(|| Path::new(points.collect(), false))
    }

    /// A path that winds around Y as it rises, from +X toward +Z.
    Make "helix" ["spiral", "coil"] (
        /// From the axis.
        radius: f64 = size(1.0),
        /// How far it rises in all.
        height: f64 = distance(3.0),
        /// How far it turns in all; negative turns the other way.
        angle: f64 = angle(360.0, -360_000.0, 360_000.0),
        /// Straight pieces along the whole of it.
        segments: usize = segments(48, 1),
    ) |cx| {
        cx.make_outline(|| Path::new(curves::helix(radius, height, angle, segments), false))
    }

    /// A smooth curve through the points of each path or region.
    Each "curve" ["spline", "interpolate"] (
        /// Paths or regions.
        shapes: &Item = shapes(),
        /// Straight pieces between one point and the next.
        segments: usize = whole(8, 1, 1024),
    ) |cx| {
        redraw(cx, shapes, |path| path.curved(segments))
    }

    /// Each path or region with its corners replaced by arcs.
    Each "round_corners" ["fillet", "chamfer"] (
        /// Paths or regions.
        shapes: &Item = shapes(),
        /// Of the arcs. It shrinks where an arc would take more than half a side.
        radius: f64 = size_or_zero(0.25),
        /// Straight pieces in each arc; 1 makes a chamfer.
        segments: usize = whole(6, 1, 1024),
    ) |cx| {
        redraw(cx, shapes, |path| path.rounded(radius, segments))
    }
}

/// Applies a change of path to a path, or to each ring of a region.
fn redraw(cx: &mut Context, item: &Item, change: impl Fn(&Path) -> geometry::Result<Path>) -> Result {
    let (geometry, _) = cx.remember(&item.geometry, |_| match &item.geometry {
        Geometry::Path(path) => Ok(Geometry::from(change(path)?)),
        Geometry::Region(region) => {
            let ring = |path: &Path| {
                Ok(change(path)?.points.iter().map(|&point| region.plane.project(point)).collect())
            };
            Ok(Region::from_rings(
                region.plane,
                region.outlines().iter().map(ring).collect::<geometry::Result<_>>()?,
            )?
            .into())
        }
        _ => Err(NodeError::wrong_item("shapes", "a path or a region", item)),
    })?;
    cx.emit(item.holding(geometry))
}

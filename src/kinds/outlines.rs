//! Regions and paths.

use super::operands;
use crate::base::words::exact;
use crate::geometry::outline::curves::MOST_BEND;
use crate::geometry::{self, Path, Plane, Region, outline::curves, planar};
use crate::node::{Context, NodeError, Result, Spec, choices, flat, node};
use crate::shape::{Geometry, Item, Tags};
use glam::{DVec3, dvec2};
use smol_str::SmolStr;

choices!(Plane { "plan" => Plan, "wall" => Wall });

pub fn specs() -> Vec<Spec> {
    [
        PolygonInputs::spec,
        RectangleInputs::spec,
        CircleInputs::spec,
        RegularPolygonInputs::spec,
        StarInputs::spec,
        PolylineInputs::spec,
        PointInputs::spec,
        ArcInputs::spec,
        HelixInputs::spec,
        CurveInputs::spec,
        RoundCornersInputs::spec,
        StraightenInputs::spec,
    ]
    .map(|spec| spec("Outlines"))
    .into()
}

node! {
    /// A region inside some points, which may run either way and must not cross.
    Make "polygon" ["footprint", "outline", "profile", "plan"] => polygon;
    role Role::from(Drawn).giving(Thing::Plan, "shapes");
    struct PolygonInputs<'a> {
        /// The corners.
        points: &'a [DVec3] = points(&[[0.0, 0.0], [4.0, 0.0], [4.0, 3.0], [0.0, 3.0]]),
        /// Outlines to leave open.
        holes: &'a [Vec<DVec3>] = rings(),
        /// In plan (u, v) is (x, z); on a wall it is (x, y).
        plane: Plane = choice::<Plane>(),
        /// The sides that are arcs. Each is the number of the point that it starts from, and the angle through which it
        /// turns. With a positive angle, one that runs toward +u bows toward +v.
        arcs: &'a [DVec3] = arcs(),
    }
}

/// Some points, with more along each segment that is an arc.
fn with_arcs(points: &[DVec3], arcs: &[DVec3], is_closed: bool, plane: Plane) -> Result<Vec<DVec3>> {
    let segments = points.len().saturating_sub(usize::from(!is_closed));
    let mut angles = vec![0.0; points.len()];
    for &DVec3 { x: number, y: angle, .. } in arcs {
        let refused = |expected: String, found: f64| {
            NodeError::Expected { expected, found: exact(found) }.in_input("arcs")
        };
        if number.fract() != 0.0 || !(0.0..segments as f64).contains(&number) {
            return Err(refused(
                format!("the number of one of the {segments} segments, counted from 0"),
                number,
            ));
        }
        if angle.abs() > MOST_BEND {
            return Err(refused(format!("an angle of up to {MOST_BEND}° either way"), angle));
        }
        angles[number as usize] = angle;
    }
    let segment = |(ends, angle): ([DVec3; 2], f64)| {
        [ends[0]].into_iter().chain(curves::between(ends, curves::bow_of(ends, plane), angle))
    };
    Ok(planar::around(points).zip(angles).flat_map(segment).collect())
}

fn polygon(cx: &mut Context, PolygonInputs { points, holes, plane, arcs }: PolygonInputs) -> Result {
    let points = &with_arcs(points, arcs, true, Plane::Wall)?;
    cx.make_outline(|| Region::new(plane, flat(points), holes.iter().map(|hole| flat(hole)).collect()))
}

node! {
    /// A centred rectangular region.
    Make "rectangle" ["square"] => rectangle;
    role Role::from(Outlines).giving(Thing::Plan, "shapes");
    struct RectangleInputs {
        /// Along u.
        width: f64 = size(1.0),
        /// Along v.
        height: f64 = size(1.0),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    }
}

fn rectangle(cx: &mut Context, RectangleInputs { width, height, plane }: RectangleInputs) -> Result {
    cx.make_outline(|| Ok(Region::rectangle(plane, dvec2(width, height))))
}

node! {
    /// A centred round region.
    Make "circle" ["disc"] => circle;
    role Outlines;
    struct CircleInputs {
        /// To the corners.
        radius: f64 = size(0.5),
        /// Sides around it.
        segments: usize = segments(32, 3),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    }
}

fn circle(cx: &mut Context, CircleInputs { radius, segments, plane }: CircleInputs) -> Result {
    cx.make_outline(|| Ok(Region::circle(plane, radius, segments)))
}

node! {
    /// A centred region with equal sides, one of which lies along u at the lowest v.
    Make "regular_polygon" ["hexagon", "octagon", "triangle"] => regular_polygon;
    role Outlines;
    struct RegularPolygonInputs {
        /// How many.
        sides: usize = segments(6, 3),
        /// To the corners.
        radius: f64 = size(0.5),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    }
}

fn regular_polygon(cx: &mut Context, inputs: RegularPolygonInputs) -> Result {
    let RegularPolygonInputs { sides, radius, plane } = inputs;
    let first = 180.0 / sides as f64 - 90.0;
    cx.make_outline(|| {
        Region::new(plane, curves::arc(radius, first, first + 360.0, sides).collect(), Vec::new())
    })
}

node! {
    /// A centred star-shaped region with its first tip on +u.
    Make "star" ["bastion", "fluting"] => star;
    role Outlines;
    struct StarInputs {
        /// How many tips.
        points: usize = segments(5, 2),
        /// The radius of the tips.
        outer: f64 = size(1.0),
        /// The radius between them.
        inner: f64 = size(0.5),
        /// Lying in plan, or upright as a wall.
        plane: Plane = choice::<Plane>(),
    }
}

fn star(cx: &mut Context, StarInputs { points, outer, inner, plane }: StarInputs) -> Result {
    cx.make_outline(|| Region::new(plane, curves::star(points, outer, inner), Vec::new()))
}

node! {
    /// A path of straight segments and arcs.
    Make "polyline" ["line", "path"] => polyline;
    role Drawn;
    struct PolylineInputs<'a> {
        /// Where it passes; (x, y) means z = 0.
        points: &'a [DVec3] = points(&[[0.0, 0.0, 0.0], [4.0, 0.0, 0.0]]),
        /// Joins the last point to the first.
        closed: bool = flag(false),
        /// The segments that are arcs, as for `polygon`. They bend in plan, unless the path is drawn in X and Y.
        arcs: &'a [DVec3] = arcs(),
    }
}

fn polyline(cx: &mut Context, PolylineInputs { points, closed, arcs }: PolylineInputs) -> Result {
    let points = with_arcs(points, arcs, closed, curves::plane_of_drawing(points))?;
    cx.make_outline(|| Path::new(points, closed))
}

node! {
    /// A bare frame, for something to stand on or to name the room that it is in.
    Make "point" ["spot", "label", "room name", "locator"] => point;
    role Role::default().giving(Thing::Spots, "shapes");
    struct PointInputs<'a> {
        /// Unless it is empty, this is its tag `room`.
        room: &'a SmolStr = text("").handled_as(Handle::Name),
    }
}

fn point(cx: &mut Context, PointInputs { room }: PointInputs) -> Result {
    let tags: Tags = (!room.is_empty()).then(|| ("room", room.as_str().into())).into_iter().collect();
    let made = cx.made(Geometry::None).tagged(&tags);
    cx.emit(made)
}

node! {
    /// A path along a part of a centred circle.
    Make "arc" ["bow", "semicircle"] => arc;
    role Outlines;
    struct ArcInputs {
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
    }
}

fn arc(cx: &mut Context, ArcInputs { radius, start, angle, segments, plane }: ArcInputs) -> Result {
    let points = curves::arc(radius, start, start + angle, segments).map(|point| plane.lift(point));
    cx.make_outline(|| Path::new(points.collect(), false))
}

node! {
    /// A path that winds around Y as it rises, from +X toward +Z.
    Make "helix" ["spiral", "coil"] => helix;
    role Outlines;
    struct HelixInputs {
        /// From the axis.
        radius: f64 = size(1.0),
        /// How far it rises in all.
        height: f64 = distance(3.0),
        /// How far it turns in all; negative turns the other way.
        angle: f64 = angle(360.0, -360_000.0, 360_000.0),
        /// Straight pieces along the whole of it.
        segments: usize = segments(48, 1),
    }
}

fn helix(cx: &mut Context, HelixInputs { radius, height, angle, segments }: HelixInputs) -> Result {
    cx.make_outline(|| Path::new(curves::helix(radius, height, angle, segments), false))
}

node! {
    /// A smooth curve through the points of each path or region.
    Each "curve" ["spline", "interpolate"] => curve;
    role Outlines;
    struct CurveInputs<'a> {
        /// Paths or regions.
        shapes: &'a Item = shapes().passed_on(),
        /// Straight pieces between one point and the next.
        segments: usize = whole(8, 1, 1024),
    }
}

fn curve(cx: &mut Context, CurveInputs { shapes, segments }: CurveInputs) -> Result {
    redraw(cx, shapes, |path| path.curved(segments))
}

node! {
    /// Each path or region with its corners replaced by arcs.
    Each "round_corners" ["fillet", "chamfer"] => round_corners;
    role Outlines;
    struct RoundCornersInputs<'a> {
        /// Paths or regions.
        shapes: &'a Item = shapes().passed_on(),
        /// Of the arcs. It shrinks where an arc would take more than half a side.
        radius: f64 = size_or_zero(0.25),
        /// Straight pieces in each arc; 1 makes a chamfer.
        segments: usize = whole(6, 1, 1024),
    }
}

fn round_corners(cx: &mut Context, inputs: RoundCornersInputs) -> Result {
    let RoundCornersInputs { shapes, radius, segments } = inputs;
    redraw(cx, shapes, |path| path.rounded(radius, segments))
}

node! {
    /// Each path or region without the points that a survey has left within 1 cm of a straight side.
    Each "straighten" ["clean", "survey", "tidy", "remove points"] => straighten;
    role Outlines;
    struct StraightenInputs<'a> {
        /// Paths or regions.
        shapes: &'a Item = shapes().passed_on(),
    }
}

fn straighten(cx: &mut Context, StraightenInputs { shapes }: StraightenInputs) -> Result {
    if shapes.geometry.point_count() == 0 {
        return Err(NodeError::wrong_item("shapes", "a path or a region", shapes));
    }
    let straight = operands::straight(cx, shapes, true)?;
    cx.emit(straight.into_owned())
}

/// Applies a change of path to a path, or to each ring of a region.
fn redraw(cx: &mut Context, item: &Item, change: impl Fn(&Path) -> geometry::Result<Path>) -> Result {
    let geometry = cx.remember(&item.geometry, |_| match &item.geometry {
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

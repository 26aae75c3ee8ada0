//! Paths from formulas, and from loose pieces.

use super::operands;
use crate::base::{limits, words::readable};
use crate::expression::Formula;
use crate::geometry::outline::chaining::{chains, straightest_partners};
use crate::geometry::triangle::greatest_height;
use crate::geometry::weld::representatives;
use crate::geometry::{FLUSH, GeometryError, Path, Plane, Region, face_axes, planar};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::shape::{Geometry, Item, Shapes};
use glam::{DAffine3, DVec3};

/// Ends that are no more than so many metres apart touch.
const TOUCHING: f64 = 0.001;

pub fn specs() -> Vec<Spec> {
    [PlotInputs::spec, JoinPathsInputs::spec].map(|spec| spec("Outlines")).into()
}

node! {
    /// A path through the points that three expressions give. A closed one that is flat is a region.
    Make "plot" ["parametric", "function", "equation", "graph", "catenary"] => plot;
    role Outlines;
    struct PlotInputs<'a> {
        /// Its x, y and z, as `t` goes from 0 to 1.
        point: &'a [Formula; 3] = formulas(["4 * t".into(), "sin(180 * t)".into(), 0.0.into()], &["t"]),
        /// Straight pieces along it.
        segments: usize = segments(32, 1),
        /// Joins its last point to its first.
        closed: bool = flag(false),
    }
}

fn plot(cx: &mut Context, PlotInputs { point, segments, closed }: PlotInputs) -> Result {
    let point_at = |step: usize| {
        let t = step as f64 / segments as f64;
        let failed =
            |cause| NodeError::Other(format!("{cause}, where t is {}", readable(t))).in_input("point");
        let point = Formula::run_three(point, &[t]).map_err(failed)?;
        limits::COORDINATE.check(point.abs().max_element() as usize)?;
        Ok(point)
    };
    let path = Path::new((0..=segments).map(point_at).collect::<Result<_>>()?, closed)?;
    if closed && let Some((region, place)) = enclosed(&path) {
        let made = cx.made(region.into());
        return cx.emit(Item { frame: made.frame * place, ..made });
    }
    cx.make(path.into())
}

/// The region within a flat ring that does not cross itself, and the frame in which it lies.
fn enclosed(ring: &Path) -> Option<(Region, DAffine3)> {
    let first = ring.points[0];
    let normal: DVec3 = planar::around(&ring.points).map(|[from, to]| (from - first).cross(to - first)).sum();
    let normal = normal.try_normalize()?;
    let normal = normal * normal[normal.abs().max_position()].signum();
    if greatest_height(ring.points.iter().copied(), first, normal) > FLUSH {
        return None;
    }
    let origin = normal * normal.dot(first);
    let (plane, place) = if normal.abs_diff_eq(DVec3::Y, 1e-9) {
        (Plane::Plan, DAffine3::from_translation(DVec3::Y * first.y))
    } else {
        let [right, up] = face_axes(normal);
        (Plane::Wall, DAffine3::from_cols(right, up, normal, origin))
    };
    let into_place = place.inverse();
    let points = ring.points.iter().map(|&point| plane.project(into_place.transform_point3(point))).collect();
    Some((Region::new(plane, points, Vec::new()).ok()?, place))
}

node! {
    /// Joins the paths that end together. Where more than two meet, each goes on by the straightest way.
    Once "join_paths" ["connect", "chain", "weld", "polyline from edges"] => join_paths;
    role Outlines;
    struct JoinPathsInputs<'a> {
        /// Open paths; other items pass through. A joined path has the frame and the tags of its first piece.
        shapes: &'a Shapes = shapes().passed_on(),
        /// Paths that would turn by more than this stay apart.
        corner: f64 = angle(180.0, 0.0, 180.0),
        /// Ends that are no further apart meet.
        within: f64 = size(TOUCHING).rare(),
    }
}

fn join_paths(cx: &mut Context, JoinPathsInputs { shapes, corner, within }: JoinPathsInputs) -> Result {
    let items = shapes.items();
    operands::check_segments(items.iter())?;
    // Ends that touch are joined first. Otherwise a generous `within` would gather both ends of short pieces into knots.
    let mut items = joined(&items, corner, within.min(TOUCHING))?;
    if within > TOUCHING {
        items = joined(&items, corner, within)?;
    }
    items.into_iter().try_for_each(|item| cx.emit(item))
}

/// The items that are no open paths, and then the joined paths.
fn joined(items: &[Item], corner: f64, within: f64) -> Result<Vec<Item>> {
    let mut joined = Vec::new();
    let mut pieces: Vec<(&Item, Vec<DVec3>)> = Vec::new();
    for item in items {
        match &item.geometry {
            Geometry::Path(path) if !path.closed => {
                pieces.push((
                    item,
                    path.points.iter().map(|&point| item.frame.transform_point3(point)).collect(),
                ));
            }
            _ => joined.push(item.clone()),
        }
    }
    // Each end, and the point next to it.
    let ends = pieces.iter().flat_map(|(_, points)| {
        let last = points.len() - 1;
        [[points[0], points[1]], [points[last], points[last - 1]]]
    });
    let (tips, ways): (Vec<DVec3>, Vec<DVec3>) =
        ends.map(|[tip, next]| (tip, (next - tip).normalize())).unzip();
    let partners = straightest_partners(&representatives(&tips, within), &ways, corner);
    let mut chains = chains(&partners);
    chains.sort_by_key(|chain| chain.entries.iter().min().copied());
    for chain in chains {
        let first = pieces[chain.entries.iter().min().unwrap_or(&0) / 2].0;
        let is_ring = partners[chain.ends()[1]].is_some();
        let mut points = chain.points(|piece| &pieces[piece].1);
        points.truncate(points.len() - usize::from(is_ring));
        let into_frame = first.frame.inverse();
        points.iter_mut().for_each(|point| *point = into_frame.transform_point3(*point));
        let is_alone = chain.entries.len() == 1 && !is_ring;
        joined.push(match Path::new(points, is_ring) {
            Ok(path) if !is_alone => first.holding(path.into()),
            // The ends of a piece that is shorter than `within` meet each other.
            Ok(_) | Err(GeometryError::NoLength) => first.clone(),
            Err(error) => return Err(error.into()),
        });
    }
    Ok(joined)
}

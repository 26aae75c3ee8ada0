//! Regions and paths laid on the ground.

use super::seams::{Patch, Seams};
use super::street_tags::is_yes;
use crate::base::digest::Digest;
use crate::field::Field;
use crate::geometry::build::drape::Draping;
use crate::geometry::outline::{Curve, Ruler};
use crate::geometry::{Bounds, FLUSH, Path, Plane, Region};
use crate::node::{Context, NodeError, Result, Spec, Tag, node};
use crate::shape::{Geometry, Item, quantised, quantised_matrix};
use glam::{DAffine3, DVec2, DVec3};

pub fn specs() -> Vec<Spec> {
    vec![DrapeInputs::spec("Terrain")]
}

node! {
    /// Lays each plan region or path on the ground, and keeps its outline in plan. A region becomes a sheet or a solid, and
    /// neighbours share their points. What is tagged `bridge` spans straight from the ground at one end to that at the other.
    Each "drape" ["project", "conform", "lay on terrain", "shrinkwrap", "follow ground"] => drape;
    role MakesSolids;
    struct DrapeInputs<'a> {
        /// Plan regions or paths.
        shapes: &'a Item = shapes().passed_on(),
        /// A body. Its topmost surface counts. Without one, the ground is level with each item.
        field: &'a Field = field().unkeyed(),
        /// Makes a region a solid, which rises so far from the ground.
        thickness: f64 = size_or_zero(0.0),
        /// How far above the ground it lies.
        lift: f64 = distance(0.0),
        /// How far it may stray from the ground.
        tolerance: f64 = size(0.02).within(0.001, 1e6),
    }
    reads {
        bridge: Tag,
    }
}

fn drape(cx: &mut Context, inputs: DrapeInputs) -> Result {
    let DrapeInputs { shapes, field, thickness, lift, tolerance, bridge } = inputs;
    let frame = shapes.upright_frame();
    let into_frame = shapes.matrix_in(&frame);
    let in_plan = |point: DVec3| Plane::Plan.project(into_frame.transform_point3(point));
    // A road's region has the record of its centre line.
    let path = match &shapes.geometry {
        Geometry::Path(path) => Some(Path::clone(path)),
        Geometry::Region(_) => shapes.swept_paths().into_iter().next(),
        _ => return Err(NodeError::wrong_item("shapes", "a plan region or a path", shapes)),
    };
    let line =
        path.map(|path| Curve::through(path.course().map(in_plan))).filter(|line| line.length() > FLUSH);
    let span = if line.is_some() && is_yes(bridge.of(shapes)) { line.as_ref() } else { None };
    let support = Support::under(shapes, &frame, field, span)?;
    let draping: Draping<NodeError> =
        Draping { ground: &|place| Ok(support.height(place)? + lift), tolerance, cancel: cx.cancel() };
    let key =
        (&support.field, quantised_matrix(frame), (line.as_ref().map(|line| &line.points), span.is_some()));
    let upright = |expected| NodeError::wrong_item("shapes", expected, shapes);

    let geometry = if let Geometry::Region(region) = &shapes.geometry {
        let seams = cx.survey(|call| Patch::of(call.item), Seams::new);
        let plan = cx.share(
            Digest::of(&(&shapes.geometry, shapes.matrix(), seams.key_of_neighbours(shapes))),
            || {
                let plan = region
                    .mapped(|point| in_plan(region.plane.lift(point)))
                    .map_err(|_| upright("a region that is not upright"))?;
                Ok(Geometry::from(seams.with_their_corners(Region { plane: Plane::Plan, ..plan }, &frame)))
            },
        )?;
        let outline = plan.region().ok_or_else(|| upright("a plan region"))?;
        cx.mesh(&(key, &plan), || {
            let ruler = line.as_ref().map(Ruler::along);
            let uv =
                |place: DVec2| ruler.as_ref().map_or(place.with_y(-place.y), |ruler| ruler.locate(place));
            Ok::<_, NodeError>(draping.region(outline)?.mesh(thickness, uv))
        })?
    } else {
        let line = line.as_ref().ok_or_else(|| upright("a path that is not upright"))?;
        cx.remember(&key, |_| Ok(Geometry::from(Path::new(draping.line(&line.points)?, false)?)))?
    };
    let element = shapes.element.as_ref().map(|element| element.stretched(&into_frame));
    cx.emit(Item { frame, element, ..shapes.holding(geometry) })
}

/// What an item is laid on: the ground, or the deck of a bridge.
struct Support<'a> {
    /// Only as much of it as is near the item, so that a change elsewhere builds nothing.
    field: Field,
    /// Upright.
    frame: &'a DAffine3,
    /// Its line, and the heights of its ends.
    deck: Option<(&'a Curve, [f64; 2])>,
}

impl<'a> Support<'a> {
    fn under(item: &Item, frame: &'a DAffine3, field: &Field, span: Option<&'a Curve>) -> Result<Self> {
        let ends = |line: &Curve| [line.points[0], line.points[line.points.len() - 1]];
        let abutments =
            span.into_iter().flat_map(ends).map(|end| frame.transform_point3(Plane::Plan.lift(end)));
        let field = field.over(item.rough_bounds().union(Bounds::of(abutments)));
        let mut support = Self { field, frame, deck: None };
        if let Some(line) = span {
            let [start, end] = ends(line);
            support.deck = Some((line, [support.height(start)?, support.height(end)?]));
        }
        Ok(support)
    }

    /// In the frame.
    fn height(&self, place: DVec2) -> Result<f64> {
        if let Some((line, [start, end])) = self.deck {
            return Ok(start + (end - start) * (line.blended_distance(place) / line.length()).clamp(0.0, 1.0));
        }
        if self.field.is_unwired() {
            return Ok(0.0);
        }
        let point = self.frame.transform_point3(Plane::Plan.lift(place));
        Ok(quantised(height_of_ground(&self.field, point)? - self.frame.translation.y))
    }
}

/// The height of the topmost ground over or under a point.
pub fn height_of_ground(field: &Field, point: DVec3) -> Result<f64> {
    field.height_at(point)?.ok_or_else(|| no_ground_under(point))
}

pub fn no_ground_under(point: DVec3) -> NodeError {
    NodeError::Other(format!("there is no ground under x = {:.2}, z = {:.2}", point.x, point.z))
}

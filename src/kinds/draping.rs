//! Regions and paths laid on the ground.

use super::street_tags::is_yes;
use crate::field::{Field, HIGHEST};
use crate::geometry::build::drape::Draping;
use crate::geometry::outline::{Curve, Ruler};
use crate::geometry::planar::{self, noding::lies_on};
use crate::geometry::{Bounds, Bvh, FLUSH, Path, Plane, Region};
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

fn drape(
    cx: &mut Context,
    DrapeInputs { shapes, field, thickness, lift, tolerance, bridge }: DrapeInputs,
) -> Result {
    let frame = shapes.upright_frame();
    let into_frame = shapes.matrix_in(&frame);
    let in_plan = |point: DVec3| Plane::Plan.project(into_frame.transform_point3(point));
    let course = |path: &Path| {
        Curve::through(
            path.points.iter().chain(path.closed.then(|| &path.points[0])).map(|&point| in_plan(point)),
        )
    };
    let line = match &shapes.geometry {
        Geometry::Path(path) => Some(course(path)),
        Geometry::Region(_) => shapes.swept_paths().first().map(course),
        _ => return Err(NodeError::wrong_item("shapes", "a plan region or a path", shapes)),
    };
    let line = line.filter(|line| line.length() > FLUSH);
    let span = line.as_ref().filter(|_| is_yes(bridge.of(shapes)));

    // Only the ground near it enters the key, so a change elsewhere builds nothing.
    let to_world = |place: DVec2| frame.transform_point3(Plane::Plan.lift(place));
    let abutments = span.map(|line| [line.points[0], line.points[line.points.len() - 1]]);
    let Bounds { min, max } =
        shapes.rough_bounds().union(Bounds::of(abutments.into_iter().flatten().map(to_world)));
    let field = field.narrowed(
        &Bounds { min: min.with_y(-HIGHEST), max: max.with_y(HIGHEST) }.grown(FLUSH),
        f64::INFINITY,
    );
    let on_the_ground = |place: DVec2| -> Result<f64> {
        if field.is_constant() {
            return Ok(lift);
        }
        Ok(quantised(height_of_ground(&field, to_world(place))? - frame.translation.y + lift))
    };
    let deck = abutments
        .map(|[start, end]| Ok::<_, NodeError>([on_the_ground(start)?, on_the_ground(end)?]))
        .transpose()?;
    let ruler = std::cell::LazyCell::new(|| line.as_ref().map(Ruler::along));
    let ground = &|place: DVec2| match (deck, span) {
        (Some([start, end]), Some(line)) => {
            let along = ruler.as_ref().map_or(0.0, |ruler| ruler.locate(place).y);
            Ok(start + (end - start) * (along / line.length()).clamp(0.0, 1.0))
        }
        _ => on_the_ground(place),
    };
    let draping = Draping { ground, tolerance, cancel: cx.cancel() };
    let key = (&field, quantised_matrix(frame), (line.as_ref().map(|line| &line.points), span.is_some()));

    let geometry = match &shapes.geometry {
        Geometry::Region(region) => {
            let plan = region.mapped(|point| in_plan(region.plane.lift(point)));
            let mut plan =
                plan.map_err(|_| NodeError::wrong_item("shapes", "a region that is not upright", shapes))?;
            plan.plane = Plane::Plan;
            let plan = with_points_of_neighbours(cx, plan, &frame);
            let uv =
                |place: DVec2| ruler.as_ref().map_or(place.with_y(-place.y), |ruler| ruler.locate(place));
            cx.mesh(&(key, &plan.rings), || Ok::<_, NodeError>(draping.region(&plan)?.mesh(thickness, uv)))?
        }
        _ => {
            let line = line
                .as_ref()
                .ok_or_else(|| NodeError::wrong_item("shapes", "a path that is not upright", shapes))?;
            cx.remember(&key, |_| Ok(Geometry::from(Path::new(draping.line(&line.points)?, false)?)))?
        }
    };
    let element = shapes.element.as_ref().map(|element| element.stretched(&into_frame));
    cx.emit(Item { frame, element, ..shapes.holding(geometry) })
}

/// The height of the topmost ground over or under a point.
pub fn height_of_ground(field: &Field, point: DVec3) -> Result<f64> {
    field.height_at(point)?.ok_or_else(|| no_ground_under(point))
}

pub fn no_ground_under(point: DVec3) -> NodeError {
    NodeError::Other(format!("there is no ground under x = {:.2}, z = {:.2}", point.x, point.z))
}

/// A plan with the corners that other regions of its list have on its sides. `frame` is the plan's.
fn with_points_of_neighbours(cx: &mut Context, plan: Region, frame: &DAffine3) -> Region {
    let read = |call: crate::node::Call| {
        let region = call.item.geometry.region()?;
        Some(
            region
                .points()
                .map(|point| call.item.frame.transform_point3(region.plane.lift(point)).with_y(0.0))
                .collect(),
        )
    };
    let (corners, tree) = cx.survey(read, |lists: Vec<Vec<DVec3>>| {
        let corners = lists.concat();
        let tree = Bvh::new(corners.iter().map(|&corner| Bounds::of([corner])));
        (corners, tree)
    });
    let side = |ends @ [from, to]: [DVec2; 2]| {
        let [start, end] = ends.map(|end| frame.transform_point3(Plane::Plan.lift(end)).with_y(0.0));
        let slight = 10.0 * FLUSH / from.distance(to);
        let mut shares = vec![0.0];
        tree.along(start, end, FLUSH, |corner| shares.extend(lies_on(start, end, corners[corner])));
        shares.sort_by(f64::total_cmp);
        shares.retain(|&share| share == 0.0 || share < 1.0 - slight);
        shares.dedup_by(|later, earlier| *later - *earlier < slight);
        shares.into_iter().map(move |share| from.lerp(to, share))
    };
    Region {
        rings: plan.rings.iter().map(|ring| planar::around(ring).flat_map(side).collect()).collect(),
        ..plan
    }
}

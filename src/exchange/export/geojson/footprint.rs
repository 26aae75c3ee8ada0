//! What an item is on a map.

use crate::exchange::drawing::polylines;
use crate::geometry::hidden::{Seen, without_overlaps};
use crate::geometry::outline::corners_of;
use crate::geometry::query::silhouette::silhouette;
use crate::geometry::{FLUSH, Mesh, Plane, Region, Result, planar};
use crate::shape::{Geometry, Item};
use glam::{DAffine3, DVec2, DVec3};

/// The sine of a tilt that is only rounding.
const NO_TILT: f64 = 1e-6;

/// An item as a map shows it, in the world's coordinates.
pub enum Footprint {
    Point(DVec3),
    Lines(Vec<Vec<DVec3>>),
    /// Each is an outer ring and then its holes, which may run either way round.
    Areas(Vec<Vec<Vec<DVec3>>>),
}

impl Footprint {
    pub fn of(item: &Item) -> Result<Self> {
        let matrix = item.matrix();
        Ok(match &item.geometry {
            Geometry::None => Self::Point(matrix.translation),
            Geometry::Path(path) => Self::Lines(vec![line(
                path.points.iter().map(|&point| matrix.transform_point3(point)),
                path.closed,
            )]),
            Geometry::Region(region) => Self::of_region(region, &matrix),
            Geometry::Mesh(mesh) => Self::shadow(mesh, &matrix)?,
        })
    }

    /// A wall region that has been laid flat has no foot, and a plan region that has been stood up has no area.
    fn of_region(region: &Region, matrix: &DAffine3) -> Self {
        let normal = matrix.transform_vector3(region.plane.facing());
        let stands = match region.plane {
            Plane::Wall => normal.with_y(0.0).length() > NO_TILT,
            Plane::Plan => normal.y.abs() < NO_TILT,
        };
        let placed = |point| matrix.transform_point3(region.plane.lift(point));
        if !stands {
            return Self::areas(region, placed);
        }
        // The foot is the level line in its plane through its lowest point, and as long as the region is wide.
        let level = DVec3::Y.cross(normal).normalize();
        let along = if level.dot(matrix.x_axis) < 0.0 { -level } else { level };
        let lowest =
            region.points().map(placed).min_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or(matrix.translation);
        let reaches = region.points().map(|point| (placed(point) - lowest).dot(along));
        let ends = reaches.fold([0.0f64; 2], |[least, most], reach| [least.min(reach), most.max(reach)]);
        Self::Lines(vec![ends.map(|reach| lowest + along * reach).into()])
    }

    /// Seen from above, at the height of its lowest point. That of an upright sheet is lines.
    fn shadow(mesh: &Mesh, matrix: &DAffine3) -> Result<Self> {
        if mesh.triangles.is_empty() {
            return Ok(Self::Point(matrix.translation));
        }
        // The work is done near the origin, for precision at map coordinates.
        let middle = matrix.transform_point3(mesh.bounds().centre());
        let near = DAffine3::from_translation(-middle) * matrix;
        let points: Vec<DVec3> = mesh.positions.iter().map(|&point| near.transform_point3(point)).collect();
        let lowest = points.iter().map(|point| point.y).fold(f64::INFINITY, f64::min);
        let placed = |point| middle + Plane::Plan.lift(point).with_y(lowest);
        if let Some(mut shadow) = silhouette([(mesh, near)], Plane::Plan)? {
            // The triangles leave points along straight sides. Those where rings touch must stay.
            if let [ring] = &mut shadow.rings[..] {
                *ring = corners_of(ring, |_| false);
            }
            return Ok(Self::areas(&shadow, placed));
        }
        let in_plan = |corner: u32| Plane::Plan.project(points[corner as usize]);
        let triangles = (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle).map(in_plan));
        let mut edges = Vec::new();
        for corners in triangles {
            let long = planar::around(&corners).filter(|[from, to]| from.distance(*to) > FLUSH);
            edges.extend(long.map(|ends| Seen { ends, owner: 0 }));
        }
        let once: Vec<[DVec2; 2]> = without_overlaps(&[], &edges).iter().map(|edge| edge.ends).collect();
        let lines = polylines(&once).into_iter();
        Ok(Self::Lines(lines.map(|own| line(own.points.into_iter().map(placed), own.is_closed)).collect()))
    }

    fn areas(region: &Region, placed: impl Fn(DVec2) -> DVec3) -> Self {
        let ring = |ring: Vec<DVec2>| ring.into_iter().map(&placed).collect();
        let outer_first = |mut piece: Region| {
            piece.rings.sort_by_key(|ring| planar::ring_area(ring) < 0.0);
            piece.rings.into_iter().map(ring).collect()
        };
        Self::Areas(region.pieces().into_iter().map(outer_first).collect())
    }
}

/// A closed one ends where it starts.
fn line(points: impl Iterator<Item = DVec3>, is_closed: bool) -> Vec<DVec3> {
    let mut points: Vec<DVec3> = points.collect();
    if is_closed {
        points.push(points[0]);
    }
    points
}

//! Convex hulls, by Manifold's Quickhull.

use super::polygons::Polygons;
use crate::base::angle::sin_cos;
use crate::geometry::planar::{self, Edge};
use crate::geometry::triangle::{greatest_height, to_segment_squared, to_triangle_squared};
use crate::geometry::{Bounds, Closure, FLUSH, GeometryError, Mesh, MeshBuilder, Result, face_axes};
use glam::{DMat3, DVec2, DVec3};
use manifold_rust::linalg::Vec3;
use manifold_rust::manifold::Manifold;

/// The least depth that Quickhull is given, as a share of the length.
const THINNEST_SEEN: f64 = 1e-4;

/// Each face has the paint of the nearest one of the mesh, and its UVs if they place a picture.
pub fn hull(mesh: &Mesh) -> Result<Mesh> {
    let mut hull = hull_of_points(&mesh.positions, mesh.tolerance)?;
    if mesh.slot_count() > 1 || mesh.is_mapped {
        for face in 0..hull.faces.len() {
            let nearest = nearest_triangle(mesh, hull.face_centre(face).0);
            hull.faces[face].slot = mesh.faces[mesh.face_of(nearest)].slot;
            for &vertex in
                hull.triangles[hull.face_triangles(face)].as_flattened().iter().filter(|_| mesh.is_mapped)
            {
                let vertex = &mut hull.vertices[vertex as usize];
                vertex.uv = mesh.uv_at(nearest, hull.positions[vertex.position as usize]);
            }
        }
    }
    hull.is_mapped = mesh.is_mapped;
    Ok(hull)
}

/// A solid, or a sheet if the points lie in one plane. `tolerance` is how far rounding may have moved them.
pub fn hull_of_points(points: &[DVec3], tolerance: f64) -> Result<Mesh> {
    let origin = points[0];
    let furthest = |measure: &dyn Fn(DVec3) -> f64| {
        points.iter().copied().max_by(|a, b| measure(*a).total_cmp(&measure(*b))).unwrap_or(origin)
    };
    let one_end = furthest(&|point| point.distance_squared(origin));
    let span = [one_end, furthest(&|point| point.distance_squared(one_end))];
    let aside = furthest(&|point| to_segment_squared(point, span));
    let thinnest = 2.0 * (FLUSH + tolerance);
    if to_segment_squared(aside, span) < thinnest * thinnest {
        return Err(GeometryError::NoArea);
    }
    let normal = (span[1] - span[0]).cross(aside - span[0]).normalize();
    let depth = greatest_height(points.iter().copied(), aside, normal);
    // Quickhull takes a wide, thin solid for flat, so it is shown a thicker one.
    let thickening = (THINNEST_SEEN * span[0].distance(span[1]) / depth).max(1.0);
    let stretch = DMat3::IDENTITY
        + DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z) * (thickening - 1.0);
    let mut mesh = match depth < thinnest {
        true => flat_hull(points, if normal.y < 0.0 { -normal } else { normal }),
        false => solid_hull(points, &stretch, tolerance),
    };
    mesh.tolerance = tolerance;
    Ok(mesh)
}

/// The hull of at most 64 of the points, which reach furthest in as many directions. Physics engines want no more.
pub fn light_hull(points: &[DVec3]) -> Result<Mesh> {
    const MOST_POINTS: usize = 64;
    const GOLDEN_ANGLE: f64 = 137.507_764;
    let exact = hull_of_points(points, 0.0)?;
    if exact.positions.len() <= MOST_POINTS {
        return Ok(exact);
    }
    let spread = MOST_POINTS - 2 * DVec3::AXES.len();
    let spiral = (0..spread).map(|step| {
        let height = 1.0 - (2 * step + 1) as f64 / spread as f64;
        let (sin, cos) = sin_cos(GOLDEN_ANGLE * step as f64);
        DVec3::new(cos, 0.0, sin) * (1.0 - height * height).sqrt() + DVec3::Y * height
    });
    // The directions are spread evenly over its proportions, and not over a ball's.
    let size = exact.bounds().size().max(DVec3::splat(FLUSH));
    let ways = DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(spiral.map(|way| way / size));
    let furthest =
        |way: DVec3| exact.positions.iter().copied().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
    hull_of_points(&Vec::from_iter(ways.filter_map(furthest)), 0.0)
}

fn flat_hull(points: &[DVec3], normal: DVec3) -> Mesh {
    let [right, up] = face_axes(normal);
    let flat = |&point: &DVec3| DVec2::new(right.dot(point - points[0]), up.dot(point - points[0]));
    let ring = planar::convex_hull(&points.iter().map(flat).collect::<Vec<_>>());
    let mut builder = MeshBuilder::default();
    let ring: Vec<u32> =
        ring.iter().map(|at| builder.position(points[0] + right * at.x + up * at.y)).collect();
    builder.polygon(&ring);
    builder.finish(Closure::Sheet)
}

fn solid_hull(points: &[DVec3], stretch: &DMat3, tolerance: f64) -> Mesh {
    // Quickhull's own tolerance grows with the coordinates.
    let centre = Bounds::of(points.iter().copied()).far_centre();
    let given: Vec<Vec3> = points
        .iter()
        .map(|point| *stretch * (point - centre))
        .map(|at| Vec3::new(at.x, at.y, at.z))
        .collect();
    let back = stretch.inverse();
    let found = Manifold::hull(&given).get_mesh_gl64(-1);
    let positions =
        found.vert_properties.chunks(found.num_prop as usize).map(|at| back * DVec3::from_slice(at) + centre);
    let mut triangles = MeshBuilder { positions: positions.collect(), ..MeshBuilder::default() };
    found
        .tri_verts
        .as_chunks::<3>()
        .0
        .iter()
        .for_each(|corners| triangles.polygon(&corners.map(|at| at as u32)));
    let mut triangles = triangles.finish(Closure::Solid);
    triangles.tolerance = tolerance;

    // It leaves points within flat faces and along straight edges.
    let Polygons { positions, polygons, sides } = Polygons::of(&triangles);
    let mut builder = MeshBuilder { positions, ..MeshBuilder::default() };
    for polygon in &polygons {
        let edge = |&side: &usize| [sides[side].from, sides[sides[side].next].from];
        builder.flat_face(&polygon.sides.iter().map(edge).collect::<Vec<Edge>>());
    }
    builder.drop_unused_positions();
    builder.finish(Closure::Solid)
}

fn nearest_triangle(mesh: &Mesh, point: DVec3) -> usize {
    let mut nearest = (f64::INFINITY, 0);
    mesh.tree().nearest(point, f64::INFINITY, |triangle| {
        let distance = to_triangle_squared(point, &mesh.points(triangle));
        if distance < nearest.0 {
            nearest = (distance, triangle);
        }
        distance
    });
    nearest.1
}

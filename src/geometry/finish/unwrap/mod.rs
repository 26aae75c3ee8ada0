//! UVs in metres, with u level and v up each face.
//!
//! The [`survey`] finds the regular parts of a surface: planes, cylinders, cones and domes. Those get exact
//! [`courses`]. The rest is rough, and gets a [`box_projection`]. [`charting`] writes the UVs. A texture that is [`fitted`] to its item runs along that
//! instead, and follows a path by being laid on the [`straightened`] mesh.

mod box_projection;
mod charting;
mod courses;
mod fitted;
mod straightened;
mod survey;

use crate::geometry::Mesh;
pub use charting::Unwrapped;
use charting::{charted, level_charts};
pub use fitted::{Grain, fit_uvs};
use glam::{DMat3, DVec2, DVec3};
use survey::{Chart, Survey};

/// What becomes of the UVs of one slot.
#[derive(Clone, Copy, PartialEq)]
pub enum Laying {
    Kept,
    /// They are the same at whatever height the mesh stands.
    Level,
    /// They count from the world's zero, so that courses line up between meshes.
    InCourses,
}

/// `linear` stretches and turns the mesh about its far centre, into a frame whose +Y is up.
/// No vertex of the result is in two slots.
pub fn unwrap(mesh: &Mesh, linear: &DMat3, laying: impl Fn(u32) -> Laying) -> Unwrapped {
    if (0..mesh.slot_count() as u32).all(|slot| laying(slot) == Laying::Kept) {
        return charted(mesh, &[], |_| None);
    }
    let survey = Survey::of(mesh, linear, mesh.far_centre());
    let charts = level_charts(&survey);
    charted(mesh, &survey.points, |face| match laying(mesh.faces[face].slot) {
        Laying::Kept => None,
        Laying::Level => Some(Chart { rise: 0.0, ..charts[face] }),
        Laying::InCourses => Some(charts[face]),
    })
}

/// The mesh with UVs that grow by one every `size` metres, counted from its own origin.
pub fn tile(mesh: &Mesh, size: f64) -> Mesh {
    let survey = Survey::of(mesh, &DMat3::IDENTITY, DVec3::ZERO);
    let charts = level_charts(&survey);
    charted(mesh, &survey.points, |face| Some(charts[face].scaled(DVec2::splat(1.0 / size)))).mesh
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::mesh::cuboid;
    use glam::{DAffine3, DQuat, Vec2, dvec3};

    #[test]
    fn a_tiled_box_is_measured_from_the_origin_along_each_face_and_up_it() {
        let place = DAffine3::from_rotation_translation(DQuat::from_rotation_y(0.4), dvec3(7.0, 2.0, -3.0));
        let tiled = tile(&cuboid(dvec3(4.0, 3.0, 0.3)).transformed(&place), 2.0);
        for vertex in &tiled.vertices {
            let point = tiled.positions[vertex.position as usize].as_vec3();
            let normal = vertex.normal;
            let metres = if normal.y.abs() > 0.5 {
                Vec2::new(point.x, -point.z * normal.y)
            } else {
                Vec2::new(point.x * normal.z - point.z * normal.x, point.y)
            };
            assert!(vertex.uv.abs_diff_eq(metres / 2.0, 1e-5), "{vertex:?}");
        }
    }
}

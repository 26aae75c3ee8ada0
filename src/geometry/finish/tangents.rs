//! The directions in which u grows, for normal maps.

use crate::geometry::Vertex;
use glam::{DVec3, Vec3, Vec4};

/// For each vertex a unit tangent, with 1 in `w` if `normal × tangent` is the way that v grows, and otherwise -1.
pub fn tangents(positions: &[DVec3], vertices: &[Vertex], indices: &[u32]) -> Vec<Vec4> {
    let mut sums = vec![[Vec3::ZERO; 2]; vertices.len()];
    for triangle in indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| vertices[vertex as usize]);
        let [to_b, to_c] =
            [b, c].map(|end| (positions[end.position as usize] - positions[a.position as usize]).as_vec3());
        let [uv_b, uv_c] = [b, c].map(|end| end.uv - a.uv);
        let sign = uv_b.perp_dot(uv_c).signum();
        for &vertex in triangle {
            let [along_u, along_v] = &mut sums[vertex as usize];
            *along_u += sign * (to_b * uv_c.y - to_c * uv_b.y);
            *along_v += sign * (to_c * uv_b.x - to_b * uv_c.x);
        }
    }
    let tangent = |(vertex, [along_u, along_v]): (&Vertex, [Vec3; 2])| {
        let normal = vertex.normal.normalize_or(Vec3::Y);
        let across = along_u.normalize_or_zero().reject_from_normalized(normal);
        let tangent =
            if across.length() > 1e-3 { across.normalize() } else { normal.any_orthonormal_vector() };
        tangent.extend(if normal.cross(tangent).dot(along_v) < 0.0 { -1.0 } else { 1.0 })
    };
    vertices.iter().zip(sums).map(tangent).collect()
}

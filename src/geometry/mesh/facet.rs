//! Quadrilateral facets, which may be warped.

use super::builder::MeshBuilder;
use crate::geometry::triangle::cross;
use crate::geometry::{Bounds, FLUSH};
use glam::{DVec2, DVec3};

/// Stands for the point that is added in the middle, among the corners 0 to 3.
const CENTRE: usize = 4;

/// How a warped facet is cut, unless a reflex corner settles that.
#[derive(Clone, Copy)]
pub enum Warped {
    /// Four triangles, which hold just the volume of the ruled surface.
    RoundCentre,
    /// Two, which share the first corner and hold [`shortfall`] less.
    FromFirst,
    /// Two, which share the second corner and hold that much more.
    FromSecond,
}

/// How much less lies behind the diagonal from the first corner than behind the ruled surface.
pub fn shortfall([a, b, c, d]: [DVec3; 4]) -> f64 {
    cross([a, b, c]).dot(d - a) / 12.0
}

/// How a facet is cut into triangles.
struct Cut {
    triangles: &'static [[usize; 3]],
    is_flat: bool,
}

impl Cut {
    fn of(corners @ [a, b, c, d]: [DVec3; 4], warped: Warped) -> Self {
        let normal = (c - a).cross(d - b);
        // Far from the origin, rounding alone lifts a corner out of the plane.
        let tolerance = FLUSH / 1000.0 + 4.0 * f64::EPSILON * Bounds::of(corners).reach();
        let warp = cross([a, b, c]).dot(d - a);
        let is_flat = warp * warp <= normal.length_squared() * tolerance * tolerance;
        let is_reflex = |turn: [DVec3; 3]| cross(turn).dot(normal) < 0.0;
        let reflex = [is_reflex([d, a, b]), is_reflex([a, b, c]), is_reflex([b, c, d]), is_reflex([c, d, a])];
        let triangles: &[_] = match reflex {
            [false, false, false, false] if is_flat => &[[0, 1, 2], [0, 2, 3]],
            // Only the diagonal from a reflex corner lies within the facet.
            [true, false, false, false] | [false, false, true, false] => &[[0, 1, 2], [0, 2, 3]],
            [false, true, false, false] | [false, false, false, true] => &[[1, 2, 3], [1, 3, 0]],
            _ => match warped {
                Warped::RoundCentre => &[[0, 1, CENTRE], [1, 2, CENTRE], [2, 3, CENTRE], [3, 0, CENTRE]],
                Warped::FromFirst => &[[0, 1, 2], [0, 2, 3]],
                Warped::FromSecond => &[[1, 2, 3], [1, 3, 0]],
            },
        };
        Self { triangles, is_flat: is_flat && triangles.len() == 2 }
    }
}

impl MeshBuilder {
    /// A flat facet of a round surface between four vertices, of which neighbours may share a position.
    pub fn facet(&mut self, [a, b, c, d]: [u32; 4]) {
        for triangle in [[a, b, c], [a, c, d]] {
            if are_distinct(triangle.map(|vertex| self.vertices[vertex as usize].position)) {
                self.triangles.push(triangle);
            }
        }
        self.end_face(0);
    }

    /// A facet between four positions, of which neighbours may be the same. It is one face if it is flat, and
    /// otherwise a face for each triangle. Each has its own normal.
    pub fn sharp_facet(&mut self, positions: [u32; 4], uvs: [DVec2; 4]) {
        self.sharp_facet_cut(positions, uvs, Warped::RoundCentre);
    }

    pub fn sharp_facet_cut(&mut self, positions: [u32; 4], uvs: [DVec2; 4], warped: Warped) {
        let at = |corner: usize| self.positions[positions[corner] as usize];
        let corners @ [a, b, c, d] = [at(0), at(1), at(2), at(3)];
        let cut = Cut::of(corners, warped);
        if cut.is_flat {
            let normal = (c - a).cross(d - b).normalize_or(DVec3::Y);
            let first = cut.triangles[0][0];
            let mut vertices = [0; 4];
            for corner in 0..4 {
                vertices[corner] = self.vertex(positions[corner], normal, uvs[corner]);
            }
            vertices.rotate_left(first);
            return self.facet(vertices);
        }
        let mut centre = None;
        for triangle in cut.triangles {
            let corners = triangle.map(|corner| match corner {
                CENTRE => {
                    let position =
                        centre.get_or_insert_with(|| self.position(a.midpoint(c).midpoint(b.midpoint(d))));
                    (*position, uvs.iter().sum::<DVec2>() / 4.0)
                }
                _ => (positions[corner], uvs[corner]),
            });
            if are_distinct(corners.map(|(position, _)| position)) {
                let normal = cross(corners.map(|(position, _)| self.positions[position as usize]));
                let vertices =
                    corners.map(|(position, uv)| self.vertex(position, normal.normalize_or(DVec3::Y), uv));
                self.triangles.push(vertices);
                self.end_face(0);
            }
        }
    }
}

fn are_distinct([a, b, c]: [u32; 3]) -> bool {
    a != b && b != c && c != a
}

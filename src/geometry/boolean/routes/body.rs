//! An operand's triangles in the working frame, as the routes that intersect triangles need them.

use crate::geometry::boolean::Operand;
use crate::geometry::triangle::cross;
use crate::geometry::{Bounds, Bvh, Mesh};
use glam::DVec3;
use std::ops::Range;

/// An operand's triangles over a shared list of points, counter-clockwise in the working frame.
pub struct Body<'a> {
    pub mesh: &'a Mesh,
    pub points: Range<usize>,
    pub triangles: Vec<[u32; 3]>,
    pub face_of: Vec<u32>,
    pub bounds: Bounds,
}

impl<'a> Body<'a> {
    pub fn new(operand: &Operand<'a>, points: &mut Vec<DVec3>) -> Self {
        let mesh = operand.mesh;
        let first = points.len();
        let mirrored = operand.is_mirrored();
        points.extend(operand.points());
        let corners = |triangle| {
            let [a, b, c] = mesh.corners(triangle);
            let [a, b, c] = [a + first as u32, b + first as u32, c + first as u32];
            if mirrored { [a, c, b] } else { [a, b, c] }
        };
        let mut face_of = Vec::with_capacity(mesh.triangles.len());
        for (index, face) in (0u32..).zip(&mesh.faces) {
            face_of.resize(face.end as usize, index);
        }
        Self {
            mesh,
            points: first..points.len(),
            triangles: (0..mesh.triangles.len()).map(corners).collect(),
            face_of,
            bounds: Bounds::of(points[first..].iter().copied()),
        }
    }

    #[inline]
    pub fn corners(&self, points: &[DVec3], triangle: usize) -> [DVec3; 3] {
        let [a, b, c] = self.triangles[triangle];
        [points[a as usize], points[b as usize], points[c as usize]]
    }

    pub fn face(&self, face: u32) -> &[[u32; 3]] {
        &self.triangles[self.mesh.face_triangles(face as usize)]
    }

    pub fn tree(&self, points: &[DVec3], within: &Bounds) -> Bvh {
        let bounds = |triangle| {
            Some(Bounds::of(self.corners(points, triangle))).filter(|bounds| bounds.touches(within))
        };
        Bvh::new((0..self.triangles.len()).map(|triangle| bounds(triangle).unwrap_or_default()))
    }

    /// A point of a face, and its normal as long as twice its area.
    pub fn plane(&self, points: &[DVec3], face: u32) -> (DVec3, DVec3) {
        let crosses =
            self.mesh.face_triangles(face as usize).map(|triangle| cross(self.corners(points, triangle)));
        (points[self.face(face)[0][0] as usize], crosses.sum())
    }
}

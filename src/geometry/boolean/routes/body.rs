//! An operand's triangles in the working frame, as the routes that intersect triangles need them.

use crate::base::parallel::join_if;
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
    /// Adds its points to the list.
    pub fn new(operand: &Operand<'a>, points: &mut Vec<DVec3>) -> Self {
        let first = points.len();
        points.extend(operand.points());
        Self::over(operand, points, first)
    }

    /// Two bodies, and the points of both.
    pub fn pair([first, second]: &[Operand<'a>; 2]) -> ([Self; 2], Vec<DVec3>) {
        let split = first.mesh.positions.len();
        let count = split + second.mesh.positions.len();
        // With room for the crossings.
        let mut points = Vec::with_capacity(count + count / 8);
        points.extend(first.points());
        points.extend(second.points());
        let bodies = join_if(
            first.is_large() && second.is_large(),
            || Self::over(first, &points[..split], 0),
            || Self::over(second, &points, split),
        );
        (bodies.into(), points)
    }

    /// Its points are those from `first` on.
    fn over(operand: &Operand<'a>, points: &[DVec3], first: usize) -> Self {
        let mesh = operand.mesh;
        let mirrored = operand.is_mirrored();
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

//! Two-dimensional coordinates for planes in space.

use super::edge::{Edge, reversed};
use glam::{DAffine3, DVec2, DVec3};

/// Where a region's (u, v) lie in its frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// At (u, 0, v), facing +Y.
    Plan,
    /// At (u, v, 0), facing +Z.
    Wall,
}

impl Plane {
    pub fn lift(self, point: DVec2) -> DVec3 {
        match self {
            Self::Plan => DVec3::new(point.x, 0.0, point.y),
            Self::Wall => point.extend(0.0),
        }
    }

    pub fn project(self, point: DVec3) -> DVec2 {
        match self {
            Self::Plan => DVec2::new(point.x, point.z),
            Self::Wall => point.truncate(),
        }
    }

    /// A point as it lies in the same plane of another frame, to which `matrix` leads.
    pub fn moved(self, point: DVec2, matrix: &DAffine3) -> DVec2 {
        self.project(matrix.transform_point3(self.lift(point)))
    }

    pub fn facing(self) -> DVec3 {
        match self {
            Self::Plan => DVec3::Y,
            Self::Wall => DVec3::Z,
        }
    }

    /// An edge with the inside on its left in (u, v), as seen from the side that the plane faces.
    pub fn seen_from_front(self, edge: Edge) -> Edge {
        match self {
            Self::Plan => reversed(edge),
            Self::Wall => edge,
        }
    }
}

/// Right and up for someone who looks at a face from outside; on a level face, right is east.
pub fn face_axes(normal: DVec3) -> [DVec3; 2] {
    let level = normal.x.abs().max(normal.z.abs()) < 1e-9;
    let right = if level { DVec3::X } else { DVec3::Y.cross(normal).normalize() };
    [right, normal.cross(right)]
}

/// What [`face_axes`] gives for the opposite normal.
pub fn axes_from_behind([right, up]: [DVec3; 2]) -> [DVec3; 2] {
    let is_level = up.y.abs() < 1e-9 && right == DVec3::X;
    if is_level { [right, -up] } else { [-right, up] }
}

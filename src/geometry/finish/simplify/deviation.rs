//! An upper bound on the two-sided Hausdorff distance between the surface and the mesh that it came from.
//!
//! Each point has a deviation, which is interpolated over its triangles. Every place on the surface is within its
//! deviation of the mesh, and every place on the mesh is within the deviation of some place on the surface. The same
//! holds for the borders of sheets, paints and UV islands. A collapse keeps this true in two steps:
//!
//! 1. An end of the edge may be moved, which adds the distance to its deviation.
//! 2. The triangles round the edge are replaced by a fan from the meeting point. If old and new all face one
//!    direction, they are heights over one polygon and agree on its rim. The gap between them is then at most a cone
//!    over that rim, as high as the furthest that any old triangle's plane passes from the meeting point.

use super::surface::{Freedom, Surface};
use crate::geometry::planar::Edge;
use crate::geometry::triangle::{cross, nearest_on_segment};
use glam::DVec3;
use smallvec::SmallVec;

/// A triangle whose projected area is under this share of its squared reach is a line, whatever rounding says.
const EDGE_ON: f64 = 1e-9;

/// What a collapse does to the deviations.
#[derive(Clone, Copy)]
pub struct Deviation {
    pub at_meeting: f64,
    /// Those of the points round the edge must be raised to this.
    pub on_rim: f64,
}

/// An edge with the triangles round it.
#[derive(Clone, Copy)]
pub struct Star<'a> {
    pub surface: &'a Surface,
    pub edge: Edge,
    /// The triangles that have both its ends.
    pub shared: &'a [u32],
    /// The triangles that have one.
    pub others: &'a [u32],
}

/// A triangle that the fan replaces.
struct Replaced {
    corners: [DVec3; 3],
    deviations: DVec3,
    cross: DVec3,
    /// The same for its successor in the fan, if it has one.
    next_cross: Option<DVec3>,
}

impl Star<'_> {
    /// If both ends of the edge go to `meeting`.
    pub fn deviation(&self, meeting: DVec3) -> Deviation {
        let [first, second] = self.edge.map(|end| self.deviation_of(end, meeting));
        let by_moving = Deviation { at_meeting: first.max(second), on_rim: 0.0 };
        match self.by_projection(meeting) {
            Some(projected) if projected.at_meeting < by_moving.at_meeting => projected,
            _ => by_moving,
        }
    }

    /// Once the point has been moved to a place.
    fn deviation_of(&self, point: u32, place: DVec3) -> f64 {
        self.surface.deviations[point as usize] + self.surface.points[point as usize].distance(place)
    }

    fn by_projection(&self, meeting: DVec3) -> Option<Deviation> {
        let replaced = self.replaced(meeting);
        let direction = facing(&replaced)?;
        let mut cone = 0.0_f64;
        let mut greatest_gap = 0.0_f64;
        let mut greatest_before = 0.0_f64;
        for triangle in &replaced {
            let area = triangle.cross.dot(direction);
            let [a, b, c] = triangle.corners.map(|corner| corner - meeting);
            let least_area = EDGE_ON * (a.length_squared() + b.length_squared() + c.length_squared());
            if area <= least_area || triangle.next_cross.is_some_and(|cross| cross.dot(direction) <= 0.0) {
                return None;
            }
            let weights =
                DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|part| part.dot(direction))) / area;
            let gap = triangle.cross.dot(a).abs() / area;
            cone = cone.max(gap + weights.dot(triangle.deviations));
            greatest_gap = greatest_gap.max(gap);
            greatest_before = greatest_before.max(triangle.deviations.max_element());
        }
        // Deviations that are extrapolated across a sliver may be large, so levelling them may cost less.
        let levelled = greatest_before + greatest_gap;
        Some(if cone <= levelled {
            Deviation { at_meeting: cone, on_rim: 0.0 }
        } else {
            Deviation { at_meeting: levelled, on_rim: greatest_before }
        })
    }

    /// As they are after the first step. One whose only end of the edge is at the meeting point by then stays.
    fn replaced(&self, meeting: DVec3) -> SmallVec<[Replaced; 16]> {
        let Surface { points, deviations, triangles, .. } = self.surface;
        let places = self.places_on_borders(meeting);
        let moved = [0, 1].map(|end| (places[end], self.deviation_of(self.edge[end], places[end])));
        let state = |point: u32| match self.edge.iter().position(|&end| end == point) {
            Some(end) => moved[end],
            None => (points[point as usize], deviations[point as usize]),
        };
        let mut replaced = SmallVec::new();
        for (index, &triangle) in self.shared.iter().chain(self.others).enumerate() {
            let names = triangles[triangle as usize];
            let [a, b, c] = names.map(state);
            let corners = [a.0, b.0, c.0];
            let next = [0, 1, 2].map(|at| if self.edge.contains(&names[at]) { meeting } else { corners[at] });
            if next != corners {
                let next_cross = (index >= self.shared.len()).then(|| cross(next));
                let deviations = DVec3::new(a.1, b.1, c.1);
                replaced.push(Replaced { corners, deviations, cross: cross(corners), next_cross });
            }
        }
        replaced
    }

    /// Where the first step puts each end, so that the second moves no border.
    fn places_on_borders(&self, meeting: DVec3) -> [DVec3; 2] {
        let ends = self.edge.map(|end| self.surface.points[end as usize]);
        let is_on_border = self.edge.map(|end| self.surface.freedoms[end as usize] != Freedom::Inner);
        let mut places = [0, 1].map(|end| if is_on_border[end] { meeting } else { ends[end] });
        if is_on_border == [true; 2] {
            // The further end need only reach the new border, along which it then slides for nothing.
            let further = usize::from(ends[1].distance_squared(meeting) > ends[0].distance_squared(meeting));
            if let Some(beyond) = self.next_along_border(self.edge[further], self.edge[1 - further]) {
                places[further] =
                    nearest_on_segment(ends[further], [self.surface.points[beyond as usize], meeting]);
            }
        }
        places
    }

    /// If just one border passes through a point, and comes from `previous`: the point that it goes on to.
    fn next_along_border(&self, point: u32, previous: u32) -> Option<u32> {
        let mut spokes: SmallVec<[(u32, u32); 16]> = SmallVec::new();
        for &triangle in self.shared.iter().chain(self.others) {
            let corners = self.surface.triangles[triangle as usize];
            if corners.contains(&point) {
                spokes.extend(
                    corners.into_iter().filter(|&other| other != point).map(|other| (other, triangle)),
                );
            }
        }
        spokes.sort_unstable();
        let is_border = |spoke: &&[(u32, u32)]| match **spoke {
            [(other, left), (_, right)] => self.surface.is_seam([point, other], [left, right]),
            _ => true,
        };
        let borders = spokes.chunk_by(|a, b| a.0 == b.0).filter(is_border);
        match borders.map(|spoke| spoke[0].0).collect::<SmallVec<[u32; 4]>>()[..] {
            [first, next] | [next, first] if first == previous => Some(next),
            _ => None,
        }
    }
}

/// Between the two normals that differ most, which suits a crease however unequal its sides are.
fn facing(triangles: &[Replaced]) -> Option<DVec3> {
    let normals: SmallVec<[DVec3; 16]> =
        triangles.iter().map(|triangle| triangle.cross.normalize_or_zero()).collect();
    let least_like =
        |normal: DVec3| normals.iter().copied().min_by(|a, b| a.dot(normal).total_cmp(&b.dot(normal)));
    let first = least_like(*normals.first()?)?;
    (first + least_like(first)?).try_normalize()
}

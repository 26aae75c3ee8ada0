//! Where a wall ends against another.

use super::wall::{EndCut, is_riser};
use crate::geometry::boolean::{Operation, combine_regions};
use crate::geometry::{Path, Plane, Region, Result, SURVEY};
use glam::{DAffine3, DVec2, DVec3};

/// The sine of 10°. A wall that meets another at less ends square.
const SHARPEST: f64 = 0.173;

/// The cosine of 45°. Walls that go on from each other with less of a turn are mitred.
const MITRED: f64 = std::f64::consts::FRAC_1_SQRT_2;

/// A wall as its paths, which are all in one frame.
pub struct WallLines<'a> {
    pub paths: &'a [Path],
    /// How far to the left of a path its faces lie, the lesser first.
    pub faces: [f64; 2],
    pub height: f64,
}

/// One end of an open path.
pub struct FreeEnd {
    point: DVec3,
    /// In plan, out of the wall.
    onward: DVec2,
    /// Of the wall's last straight stretch.
    length: f64,
    height: f64,
    /// It is mitred with a wall that ends in the same place, however sharp the turn, so that layers go round the corner.
    has_layers: bool,
}

impl FreeEnd {
    /// The start and the end.
    pub fn both(path: &Path, height: f64, has_layers: bool) -> Option<[Self; 2]> {
        let runs = || path.segments().filter(|&ends| !is_riser(ends));
        let [start, second] = runs().next().filter(|_| !path.closed)?;
        Some([[second, start], runs().last()?].map(|[from, point]| {
            let (onward, length) = Plane::Plan.project(point - from).normalize_and_length();
            Self { point, onward, length, height, has_layers }
        }))
    }

    pub fn point(&self) -> DVec3 {
        self.point
    }

    /// Each of the others is given with the way from its frame to ours. The side of a wall comes before the end of
    /// one, and a straighter way on before a sharper.
    pub fn cut_by<'a>(&self, others: impl Iterator<Item = (&'a WallLines<'a>, DAffine3)>) -> Option<EndCut> {
        let mut meetings = Vec::new();
        for (other, matrix) in others {
            let faces = if matrix.matrix3.determinant() < 0.0 {
                [-other.faces[1], -other.faces[0]]
            } else {
                other.faces
            };
            for path in other.paths {
                let last = path.segments().count() - 1;
                for (index, ends) in path.segments().enumerate().filter(|(_, ends)| !is_riser(*ends)) {
                    let stretch = OtherSegment {
                        ends: ends.map(|end| matrix.transform_point3(end)),
                        is_free: [index == 0, index == last].map(|is_outermost| is_outermost && !path.closed),
                        faces,
                        height: other.height,
                    };
                    meetings.extend(self.meeting(&stretch));
                }
            }
        }
        meetings.into_iter().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, cut)| cut)
    }

    /// Whether it lies in a corner of another wall, where no one straight cut keeps it from coming out beyond.
    pub fn is_in_corner(&self, other: &WallLines, matrix: &DAffine3) -> bool {
        let reach = 2.0 * (other.faces[1] - other.faces[0]) + SURVEY;
        let is_near = |corner: &DVec3| {
            let offset = matrix.transform_point3(*corner) - self.point;
            let is_level = (SURVEY - other.height..self.height - SURVEY).contains(&offset.y);
            is_level && Plane::Plan.project(offset).length() < reach
        };
        other.paths.iter().any(|path| {
            let free = usize::from(!path.closed);
            path.points[free..path.points.len() - free].iter().any(is_near)
        })
    }

    /// The pieces of its wall's footprint that the other's parts from the rest, and that lie within `reach` of it.
    pub fn beyond(&self, own: Region, other: Region, reach: f64) -> Result<Option<Region>> {
        let Some(left) = combine_regions(&[own, other], Operation::Subtract)? else { return Ok(None) };
        let mut pieces = left.pieces();
        pieces.sort_by(|a, b| a.area().total_cmp(&b.area()));
        pieces.pop();
        pieces.retain(|piece| {
            piece.points().all(|point| point.distance(Plane::Plan.project(self.point)) < reach)
        });
        combine_regions(&pieces, Operation::Union)
    }

    /// The cut, after a rank that is less for a better one.
    fn meeting(&self, other: &OtherSegment) -> Option<(f64, EndCut)> {
        let [from, to] = other.ends.map(|end| Plane::Plan.project(end));
        let (along, length) = (to - from).normalize_and_length();
        let left = -along.perp();
        let point = Plane::Plan.project(self.point);
        let run = (point - from).dot(along);
        let [least, most] = other.faces;
        let reach = (most - least) / 2.0 + SURVEY;
        let foot = other.ends[0].lerp(other.ends[1], (run / length).clamp(0.0, 1.0)).y;
        let is_touching = (least - SURVEY..=most + SURVEY).contains(&(point - from).dot(left))
            && (-SURVEY..=length + SURVEY).contains(&run)
            && (foot + other.height).min(self.point.y + self.height) - foot.max(self.point.y) > SURVEY;
        if !is_touching {
            return None;
        }
        let crossing = self.onward.dot(left);
        let [near, far] = if crossing > 0.0 { [least, most] } else { [most, least] };
        let face = |offset: f64| {
            let cut = EndCut { point: from + left * offset, along };
            let leaves_some_wall = (cut.point - point).dot(left) / crossing > SURVEY - self.length;
            (crossing.abs() > SHARPEST && leaves_some_wall).then_some(cut)
        };
        let Some(end) = [run, length - run].iter().position(|&gap| gap < reach) else {
            return face(near).map(|cut| (-3.0, cut));
        };
        if !other.is_free[end] {
            return face(near.midpoint(far)).map(|cut| (-2.0, cut));
        }
        let way_on = if end == 0 { along } else { -along };
        let straightness = self.onward.dot(way_on);
        let mitre = EndCut { point: point.midpoint([from, to][end]), along: (self.onward + way_on).perp() };
        if straightness > if self.has_layers { -MITRED } else { MITRED } { Some(mitre) } else { face(far) }
            .map(|cut| (-straightness, cut))
    }
}

/// One segment of another wall.
struct OtherSegment {
    ends: [DVec3; 2],
    /// Whether that wall stops at each.
    is_free: [bool; 2],
    faces: [f64; 2],
    height: f64,
}

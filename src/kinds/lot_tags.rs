//! Working tags by which a lot tells what lies round it.

use crate::geometry::build::lots::Boundary;
use crate::geometry::outline::Curve;
use crate::geometry::triangle::to_side_squared;
use crate::geometry::{Region, SURVEY};
use crate::shape::{Scalar, Tags, quantised};
use glam::DVec2;

/// Distances round its outline from the origin of its frame. Its street front runs on for the first and back for the
/// second, and with the party sides beyond, for the third and the fourth.
pub const REACHES: [&str; 4] = ["__street_on", "__street_back", "__party_on", "__party_back"];

/// `sides` run round a lot, and `origin` lies on one that is on the street.
pub fn of(sides: &[([DVec2; 2], Boundary)], origin: DVec2) -> Tags {
    let first = nearest(sides.iter().map(|side| side.0), origin);
    let reach = |is_onward: bool, sorts: &[Boundary]| {
        let step =
            |step: usize| sides[(first + if is_onward { step } else { sides.len() - step }) % sides.len()];
        let mut others = (1..sides.len()).map(step).peekable();
        let mut length = sides[first].0[usize::from(is_onward)].distance(origin);
        for &sort in sorts {
            while let Some(([from, to], _)) = others.next_if(|side| side.1 == sort) {
                length += from.distance(to);
            }
        }
        quantised(length).into()
    };
    let [street, both]: [&[Boundary]; 2] = [&[Boundary::Street], &[Boundary::Street, Boundary::Party]];
    REACHES
        .into_iter()
        .zip([reach(true, street), reach(false, street), reach(true, both), reach(false, both)])
        .collect()
}

fn nearest(sides: impl Iterator<Item = [DVec2; 2]>, point: DVec2) -> usize {
    let gaps = sides.map(|side| to_side_squared(point, side)).enumerate();
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(side, _)| side)
}

/// What lies beyond each side of a lot, by the values of its [`REACHES`]. A plan that is not from `lots` has its street on
/// the sides that face +v, and its neighbours on those that run back from there.
pub fn boundaries(lot: &Region, reaches: [Option<Scalar>; 4]) -> Vec<Boundary> {
    let [Some(street_on), Some(street_back), Some(party_on), Some(party_back)] =
        reaches.map(|own| own?.as_number())
    else {
        let by_direction = |[from, to]: [DVec2; 2]| match -(to - from).normalize().x {
            outward if outward > 0.7 => Boundary::Street,
            outward if outward > -0.7 => Boundary::Party,
            _ => Boundary::Rear,
        };
        return lot.sides().map(by_direction).collect();
    };
    let outline = Curve::through(lot.rings[0].iter().chain(&lot.rings[0][..1]).copied());
    let first = nearest(outline.points.array_windows().copied(), DVec2::ZERO);
    let origin = outline.distances[first] + outline.points[first].length();
    let boundary = |&[start, end]: &[f64; 2]| {
        let onward = (start.midpoint(end) - origin).rem_euclid(outline.length());
        let is_within =
            |on: f64, back: f64| onward < on + SURVEY || outline.length() - onward < back + SURVEY;
        match () {
            () if is_within(street_on, street_back) => Boundary::Street,
            () if is_within(party_on, party_back) => Boundary::Party,
            () => Boundary::Rear,
        }
    };
    let outer = outline.distances.array_windows().map(boundary);
    outer.chain(std::iter::repeat(Boundary::Rear)).take(lot.points().count()).collect()
}

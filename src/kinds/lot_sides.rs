//! What lies round a lot: as working tags, which go with it into a group, and as panels.

use super::landmarks;
use super::parts::{self, Part};
use crate::geometry::build::lots::Boundary;
use crate::geometry::outline::Curve;
use crate::geometry::triangle::to_side_squared;
use crate::geometry::{FLUSH, Region};
use crate::shape::{Identity, Scalar, Tags, quantised};
use glam::DVec2;

/// Each is a share of the way round a lot's outline, from the origin of its frame. The street front ends after
/// `__street_on` going onward, and after `__street_back` going back. The party sides end at the other two.
const REACHES: [&str; 4] = ["__street_on", "__street_back", "__party_on", "__party_back"];
/// The cosine of the widest angle by which a side may be turned from a direction, and still face that way.
const FACING: f64 = 0.7;

/// `sides` run round a lot, and `origin` lies on one that is on the street.
pub fn tags(sides: &[([DVec2; 2], Boundary)], origin: DVec2) -> Tags {
    let first = nearest(sides.iter().map(|side| side.0), origin);
    let perimeter: f64 = sides.iter().map(|([from, to], _)| from.distance(*to)).sum();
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
        quantised(length / perimeter).into()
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

/// What lies beyond each side of a lot, by the values of its [`REACHES`].
pub fn boundaries(lot: &Region, reaches: [Option<Scalar>; 4]) -> Vec<Boundary> {
    let [Some(street_on), Some(street_back), Some(party_on), Some(party_back)] =
        reaches.map(|own| own?.as_number())
    else {
        return by_direction(lot);
    };
    let outline = Curve::through(lot.rings[0].iter().chain(&lot.rings[0][..1]).copied());
    let first = nearest(outline.points.array_windows().copied(), DVec2::ZERO);
    let origin = outline.distances[first] - outline.points[first].dot(outline.direction_of(first));
    let boundary = |&[start, end]: &[f64; 2]| {
        let onward = ((start.midpoint(end) - origin) / outline.length()).rem_euclid(1.0);
        if onward < street_on + FLUSH || 1.0 - onward < street_back + FLUSH {
            Boundary::Street
        } else if onward < party_on + FLUSH || 1.0 - onward < party_back + FLUSH {
            Boundary::Party
        } else {
            Boundary::Rear
        }
    };
    let outer = outline.distances.array_windows().map(boundary);
    outer.chain(std::iter::repeat(Boundary::Rear)).take(lot.points().count()).collect()
}

/// A plan that is not from `lots` has its street on the sides that face +v, or come nearest to that. Its neighbours are on
/// those that run back from there.
fn by_direction(lot: &Region) -> Vec<Boundary> {
    let toward_street = |[from, to]: [DVec2; 2]| (from - to).normalize().x;
    let enough = lot.sides().map(toward_street).fold(f64::MIN, f64::max).min(FACING) - FLUSH;
    let boundary = |share: f64| {
        if share > enough {
            Boundary::Street
        } else if share > -enough {
            Boundary::Party
        } else {
            Boundary::Rear
        }
    };
    lot.sides().map(toward_street).map(boundary).collect()
}

/// A panel on each of some sides, tagged with what lies beyond it.
pub fn panels(sides: &[([DVec2; 2], Boundary)], height: f64) -> Vec<Part> {
    let keys = landmarks::distinct(sides.iter().map(|(_, edge)| Identity::of(edge.name())));
    let panel = |(&(ends, edge), key): (&([DVec2; 2], Boundary), Identity)| {
        let width = quantised(ends[0].distance(ends[1]));
        let tags =
            Tags::from([("edge", edge.name().into()), ("width", width.into()), ("height", height.into())]);
        let panel = parts::panel_on(ends, [0.0, height]);
        Part { tags, key: Some(key), facing: Some(panel.frame.z_axis), ..panel }
    };
    sides.iter().zip(keys).map(panel).collect()
}

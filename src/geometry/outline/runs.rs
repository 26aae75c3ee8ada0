//! Grouping a region's sides into straight sides and curves.

use super::region::Region;
use crate::geometry::{FLUSH, planar};
use glam::DVec2;

/// An outline that turns by more has a corner. It is just over 30°, so that rounding does not decide a dodecagon.
pub const GENTLE_TURN: f64 = 30.0001_f64.to_radians();

/// A side that is more than this many times as long as its neighbour is not a facet of the same curve. It is just over
/// three, so that rounding does not decide sides of 1 and 3 m.
const MOST_LENGTH_RATIO: f64 = 3.0001;

/// Consecutive sides of one ring: one straight side, or the facets of a smooth curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// In order along the ring, and numbered as by [`Region::sides`]. They may run on past the ring's first point.
    pub sides: Vec<usize>,
    /// Whether the curve goes all round its ring without a corner.
    pub is_closed: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Turn {
    Left,
    Right,
}

impl Region {
    /// Every side is in one run. A curve has three or more facets of like length, with gentle turns of one sense between
    /// them. Curves that share a facet, as at an inflection, are one run.
    ///
    /// Survey noise along a straight side may look like a curve, so ask a [straightened](Self::straightened) region.
    pub fn runs(&self) -> Vec<Run> {
        let mut runs = Vec::new();
        let mut first_side = 0;
        for ring in &self.rings {
            let is_joined = joins_within_curves(ring);
            let start = is_joined.iter().position(|is_joined| !is_joined);
            let mut sides: Vec<usize> = (first_side..first_side + ring.len()).collect();
            sides.rotate_left(start.unwrap_or(0));
            for run in sides.chunk_by(|_, side| is_joined[side - first_side]) {
                runs.push(Run { sides: run.to_vec(), is_closed: start.is_none() });
            }
            first_side += ring.len();
        }
        runs
    }
}

/// For each point of a ring, whether the sides before and after it are facets of one curve.
fn joins_within_curves(ring: &[DVec2]) -> Vec<bool> {
    let count = ring.len();
    let sides: Vec<DVec2> = planar::around(ring).map(|[from, to]| to - from).collect();
    let turns: Vec<Option<Turn>> =
        (0..count).map(|point| gentle_turn(sides[(point + count - 1) % count], sides[point])).collect();
    let is_joined = |point: usize| {
        let neighbours = [point + count - 1, point + 1].map(|neighbour| turns[neighbour % count]);
        turns[point].is_some() && neighbours.contains(&turns[point])
    };
    (0..count).map(is_joined).collect()
}

/// Which way the outline turns from one side to the next, if they could be facets of a curve.
fn gentle_turn(before: DVec2, after: DVec2) -> Option<Turn> {
    let shorter = before.length().min(after.length());
    let longer = before.length().max(after.length());
    let angle = before.angle_to(after);
    let is_straight = angle.abs() * shorter < FLUSH;
    if is_straight || angle.abs() > GENTLE_TURN || longer > MOST_LENGTH_RATIO * shorter {
        return None;
    }
    Some(if angle > 0.0 { Turn::Left } else { Turn::Right })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Plane;
    use glam::{DAffine2, dvec2};

    fn polygon(points: impl IntoIterator<Item = DVec2>) -> Region {
        Region::new(Plane::Plan, points.into_iter().collect(), Vec::new()).unwrap()
    }

    /// The runs have these numbers of sides wherever the region lies, and whichever point its rings start at.
    #[track_caller]
    fn has_runs(region: &Region, wanted: &[usize]) {
        let far = DAffine2::from_angle_translation(2.3, dvec2(500_000.1, 4_000_000.7));
        for frame in [DAffine2::IDENTITY, far, far * DAffine2::from_scale(dvec2(-10.0, 10.0))] {
            let mut placed = region.mapped(|point| frame.transform_point2(point)).unwrap();
            for _ in 0..region.rings[0].len() {
                placed.rings.iter_mut().for_each(|ring| ring.rotate_left(1));
                let runs = placed.runs();
                let mut counts: Vec<usize> = runs.iter().map(|run| run.sides.len()).collect();
                counts.sort_unstable();
                assert_eq!(counts, wanted);
                let sides: Vec<[DVec2; 2]> = placed.sides().collect();
                for run in runs {
                    let gaps = planar::around(&run.sides).filter(|&[a, b]| sides[a][1] != sides[b][0]);
                    assert_eq!(gaps.count(), usize::from(!run.is_closed));
                }
            }
        }
    }

    #[test]
    fn a_circle_is_one_run_and_an_octagon_eight() {
        for segments in [12, 16, 100] {
            has_runs(&Region::circle(Plane::Plan, 5.0, segments), &[segments]);
        }
        has_runs(&Region::circle(Plane::Plan, 5.0, 8), &[1; 8]);
        let [outer, hole] =
            [(9.0, 4), (2.0, 24)].map(|(radius, sides)| Region::circle(Plane::Plan, radius, sides));
        has_runs(&Region::new(Plane::Plan, outer.rings[0].clone(), hole.rings).unwrap(), &[1, 1, 1, 1, 24]);
    }

    #[test]
    fn a_rounded_corner_is_a_run_between_straight_sides() {
        let outline = Region::rectangle(Plane::Plan, dvec2(20.0, 12.0)).outlines().remove(0);
        for segments in [3, 4, 8] {
            let rounded = outline.rounded(2.0, segments).unwrap();
            let plan = polygon(rounded.points.iter().map(|&point| Plane::Plan.project(point)));
            has_runs(&plan, &[[1; 4], [segments; 4]].concat());
        }
    }

    #[test]
    fn a_wave_is_one_run_but_a_zigzag_or_a_divided_side_is_not() {
        let front = |depth: fn(f64) -> f64, steps: u8| {
            let points = (0..=steps).map(f64::from).map(|along| dvec2(along, depth(along)));
            polygon(points.chain([dvec2(steps.into(), 30.0), dvec2(0.0, 30.0)]))
        };
        has_runs(&front(|along| (0.4 * along).sin(), 15), &[1, 1, 1, 15]);
        has_runs(&front(|along| 0.1 * (along % 2.0), 5), &[1; 8]);
        has_runs(&front(|_| 0.0, 5), &[1; 8]);
    }
}

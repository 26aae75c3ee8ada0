//! Places along a path and within a region.

use super::path::{Path, cumulative_shares};
use super::region::Region;
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::{FLUSH, Result};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

pub struct PathSample {
    pub point: DVec3,
    /// The way on; at the end of an open path, the way in.
    pub tangent: DVec3,
    /// Between the way in and the way on, which differ at a corner.
    pub bisector: DVec3,
    /// From the start of the path.
    pub distance: f64,
    /// Along the path to the next sample; zero if there is none.
    pub gap: f64,
    /// At a corner or an end.
    pub is_corner: bool,
}

#[derive(Clone, Copy)]
pub enum Division {
    /// Equal steps, as near to this length as fit.
    Spacing(f64),
    /// This many steps.
    Steps(usize),
}

/// A curve's facets are too short for a step each if they are under this share of the spacing.
const SHORT_FACET: f64 = 0.7;

/// Divides each stretch between corners, which are the points that turn by more than `corner` degrees. The points of a
/// rounded corner or a coarse circle are not corners if they lie closer than the spacing.
pub fn divide(path: &Path, division: Division, corner: f64) -> Result<Vec<PathSample>> {
    let longest_facet = match division {
        // A spacing that is longer than the whole path asks for its corners alone.
        Division::Spacing(spacing) if spacing < path.length() => SHORT_FACET * spacing,
        _ => 0.0,
    };
    let mut is_corner = path.corners(corner, longest_facet);
    let mut segments: Vec<[DVec3; 2]> = path.segments().collect();
    let way = |[from, to]: &[DVec3; 2]| (to - from).normalize();
    let count = segments.len();
    let first_corner = is_corner.iter().position(|&is_corner| path.closed && is_corner);
    segments.rotate_left(first_corner.unwrap_or(0));
    is_corner.rotate_left(first_corner.unwrap_or(0));
    let stretch_ends: Vec<usize> =
        (0..=count).filter(|&at| at == 0 || at == count || is_corner[at]).collect();
    let mut samples = Vec::new();
    let mut travelled = 0.0;
    let mut way_in = segments.last().filter(|_| path.closed).map(way);
    for stretch in stretch_ends.windows(2).map(|ends| &segments[ends[0]..ends[1]]) {
        let length_of = |[from, to]: &[DVec3; 2]| from.distance(*to);
        let length: f64 = stretch.iter().map(length_of).sum();
        let steps = match division {
            Division::Spacing(spacing) => how_many(length, spacing),
            Division::Steps(steps) => steps,
        };
        limits::ITEMS.check(samples.len().saturating_add(steps))?;
        let gap = length / steps as f64;
        let mut segment = 0;
        let mut behind = 0.0;
        for step in 0..steps {
            let along = gap * step as f64;
            while segment + 1 < stretch.len() && behind + length_of(&stretch[segment]) < along + FLUSH {
                behind += length_of(&stretch[segment]);
                segment += 1;
            }
            let mut tangent = way(&stretch[segment]);
            let point = stretch[segment][0] + tangent * (along - behind);
            let is_corner = step == 0 && (!path.closed || first_corner.is_some());
            // On a joint of a curve, neither segment alone is the tangent.
            if !is_corner && along - behind < FLUSH {
                tangent = (tangent + way(&stretch[(segment + stretch.len() - 1) % stretch.len()]))
                    .normalize_or(tangent);
            }
            let bisector = way_in
                .filter(|_| is_corner)
                .map_or(tangent, |way_in| (way_in + tangent).normalize_or(tangent));
            samples.push(PathSample {
                point,
                tangent,
                bisector,
                distance: travelled + along,
                gap,
                is_corner,
            });
        }
        travelled += length;
        way_in = stretch.last().map(way);
    }
    let last = &segments[count - 1];
    if !path.closed {
        samples.push(PathSample {
            point: last[1],
            tangent: way(last),
            bisector: way(last),
            distance: travelled,
            gap: 0.0,
            is_corner: true,
        });
    }
    Ok(samples)
}

/// The number of equal steps in a length that come nearest to a size.
pub fn how_many(length: f64, size: f64) -> usize {
    ((length + FLUSH) / size).round().max(1.0) as usize
}

/// Up to `count` points spread evenly by area, none nearer than `spacing` to another. Asking for more keeps the
/// earlier ones. `chance` gives a share from 0 to 1 for each number.
pub fn scatter(
    region: &Region,
    count: usize,
    spacing: f64,
    chance: impl Fn(usize) -> f64,
    cancel: &Cancel,
) -> Result<Vec<DVec2>> {
    /// So many attempts in a row find no room only once the region is all but full.
    const MISSES: usize = 200;
    let sheet = region.sheet();
    let cumulative_shares =
        cumulative_shares((0..sheet.triangles.len()).map(|triangle| sheet.cross(triangle).length()));
    let cell_of = |point: DVec2| (point / spacing).floor().as_i64vec2();
    let mut points = Vec::new();
    let mut cells = FxHashMap::<_, Vec<DVec2>>::default();
    let mut misses = 0;
    for attempt in 0.. {
        if points.len() == count || misses == MISSES || sheet.triangles.is_empty() {
            break;
        }
        cancel.check()?;
        let [pick, s, t] = [0, 1, 2].map(|part| chance(3 * attempt + part));
        let triangle =
            cumulative_shares[1..cumulative_shares.len() - 1].partition_point(|&share| share <= pick);
        let [a, b, c] = sheet.points(triangle).map(|point| region.plane.project(point));
        let point = a.lerp(b.lerp(c, t), s.sqrt());
        if spacing >= FLUSH {
            let around = (0..9)
                .filter_map(|step| cells.get(&(cell_of(point) + glam::i64vec2(step % 3 - 1, step / 3 - 1))));
            if around.flatten().any(|other| other.distance(point) < spacing) {
                misses += 1;
                continue;
            }
            cells.entry(cell_of(point)).or_default().push(point);
        }
        points.push(point);
        misses = 0;
    }
    Ok(points)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Plane;
    use glam::dvec2;
    use std::f64::consts::PI;

    fn ring(points: &[(f64, f64)]) -> Path {
        Path::new(points.iter().map(|&(x, z)| DVec3::new(x, 0.0, z)).collect(), true).unwrap()
    }

    fn circle(radius: f64, segments: usize) -> Path {
        Region::circle(Plane::Plan, radius, segments).outlines().remove(0)
    }

    fn corner_count(path: &Path, spacing: f64, corner: f64) -> usize {
        let samples = divide(path, Division::Spacing(spacing), corner).unwrap();
        samples.iter().filter(|sample| sample.is_corner).count()
    }

    /// Whichever point the ring starts at.
    #[track_caller]
    fn is_even(mut path: Path, spacing: f64, length: f64) {
        let steps = (length / spacing).round();
        for _ in 0..path.points.len() {
            path.points.rotate_left(1);
            let samples = divide(&path, Division::Spacing(spacing), 20.0).unwrap();
            assert_eq!(samples.len(), steps as usize);
            assert!(samples.iter().all(|sample| (sample.gap - length / steps).abs() < 1e-9));
        }
    }

    #[test]
    fn steps_are_even_round_rounded_corners_and_coarse_circles() {
        let plan = Region::rectangle(Plane::Plan, dvec2(20.0, 12.0)).outlines().remove(0);
        for segments in 2..=4 {
            let chords = 4.0 * segments as f64;
            is_even(plan.rounded(0.5, segments).unwrap(), 1.6, 60.0 + chords * (PI / chords).sin());
        }
        for segments in [8, 12, 16] {
            is_even(circle(2.0, segments), 3.0, 4.0 * segments as f64 * (PI / segments as f64).sin());
        }
    }

    #[test]
    fn real_corners_stay_however_close_they_are() {
        let pilaster = [(0.0, 0.0), (4.0, 0.0), (4.0, -0.2), (4.3, -0.2), (4.3, 0.0), (9.0, 0.0), (9.0, 5.0)];
        assert_eq!(corner_count(&ring(&pilaster), 3.0, 20.0), 7);
        let bay = [(0.0, 0.0), (4.0, 0.0), (4.5, -0.5), (5.5, -0.5), (6.0, 0.0), (9.0, 0.0), (9.0, 5.0)];
        assert_eq!(corner_count(&ring(&bay), 3.0, 20.0), 7);
        assert_eq!(corner_count(&circle(1.0, 6), 3.0, 20.0), 6);
        assert_eq!(corner_count(&circle(5.0, 8), 3.0, 20.0), 8);
    }

    #[test]
    fn every_point_of_a_curve_can_still_be_asked_for() {
        assert_eq!(corner_count(&circle(2.0, 12), 3.0, 0.0), 12);
        assert_eq!(corner_count(&circle(2.0, 12), 100.0, 20.0), 12);
    }
}

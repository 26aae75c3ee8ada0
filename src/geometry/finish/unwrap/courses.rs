//! Level courses on regular patches.
//!
//! v is the distance up the surface. On a wall it counts from the world's zero, so that courses line up between items,
//! and on a slope from the eaves. u is unrolled round upright faces, and projected on sloping ones.

use super::survey::{Attitude, Chart, SAME_NORMAL, Survey};
use crate::geometry::Partition;
use glam::DVec3;
use std::collections::VecDeque;

/// The cosine of 75°. A steeper slope is a battered wall.
const STEEP: f64 = 0.259;

/// A cone or a dome is projected in sectors of this many degrees, which stretches u by 15% at their edges.
const SECTOR: f64 = 60.0;

/// The cosine of 16°. Slopes whose eaves turn by less are facets of one curve.
const CURVING: f64 = 0.961;

pub fn lay(survey: &Survey, charts: &mut [Chart]) {
    let mut is_laid = vec![false; charts.len()];
    for patch in &survey.patches {
        let faces: Vec<usize> = patch.iter().map(|&face| face as usize).collect();
        let first = &survey.facets[faces[0]];
        if first.attitude == Attitude::Level {
            let chart = Chart::facing(DVec3::Y * first.normal.y.signum());
            faces.iter().for_each(|&face| charts[face] = chart);
        } else {
            lay_v(survey, &faces, charts, &mut is_laid);
        }
    }
    let is_upright =
        |face: usize| !survey.is_rough[face] && survey.facets[face].attitude == Attitude::Upright;
    unroll_u(survey, charts, is_upright, SAME_NORMAL);
    project_u(survey, charts);
}

/// v grows with height alone, so each course is exactly level.
fn up_the_slope(normal: DVec3) -> DVec3 {
    DVec3::Y / normal.x.hypot(normal.z)
}

fn lay_v(survey: &Survey, patch: &[usize], charts: &mut [Chart], is_laid: &mut [bool]) {
    let mut queue: VecDeque<usize> = VecDeque::new();
    for (face, chart) in anchors(survey, patch) {
        charts[face] = chart;
        is_laid[face] = true;
        queue.push_back(face);
    }
    while let Some(face) = queue.pop_front() {
        for (other, edge) in survey.continuations(face) {
            if std::mem::replace(&mut is_laid[other], true) {
                continue;
            }
            let mut chart = charts[face];
            let normal = survey.facets[other].normal;
            if (normal.y - survey.facets[face].normal.y).abs() < SAME_NORMAL {
                // All of one slope first, so that it shares one chart.
                queue.push_front(other);
            } else {
                chart.up = up_the_slope(normal);
                chart.shift.y += (charts[face].up - chart.up).dot(survey.start(edge));
                queue.push_back(other);
            }
            charts[other] = chart;
        }
    }
}

/// The faces whose v is settled first.
fn anchors(survey: &Survey, patch: &[usize]) -> Vec<(usize, Chart)> {
    let of_wall = |up: DVec3| Chart { up, rise: up.y, ..Chart::default() };
    let upright = patch.iter().filter(|&&face| survey.facets[face].attitude == Attitude::Upright);
    let upright: Vec<_> = upright.map(|&face| (face, of_wall(DVec3::Y))).collect();
    if !upright.is_empty() {
        return upright;
    }
    let least = |measure: &dyn Fn(usize) -> f64| {
        patch.iter().map(|&face| (face, measure(face))).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    };
    let (steepest, cosine) = least(&|face| survey.facets[face].normal.y.abs());
    if cosine < STEEP {
        return vec![(steepest, of_wall(up_the_slope(survey.facets[steepest].normal)))];
    }
    let (lowest, eaves) = least(&|face| {
        let corners = survey.mesh.face_triangles(face).flat_map(|triangle| survey.mesh.corners(triangle));
        corners.map(|corner| survey.points[corner as usize].y).fold(f64::INFINITY, f64::min)
    });
    let mut chart = Chart { up: up_the_slope(survey.facets[lowest].normal), ..Chart::default() };
    chart.shift.y = -eaves * chart.up.y;
    vec![(lowest, chart)]
}

fn regular_faces<'a>(survey: &'a Survey, attitude: Attitude) -> impl Iterator<Item = usize> + 'a {
    (0..survey.facets.len())
        .filter(move |&face| !survey.is_rough[face] && survey.facets[face].attitude == attitude)
}

/// Carries u round the gentle edges between the faces that are `wanted`. Faces whose directions differ by no more than
/// `tolerance` share a chart. It starts from the front, whatever order the faces have, so that the storeys of a round tower agree.
pub fn unroll_u(survey: &Survey, charts: &mut [Chart], wanted: impl Fn(usize) -> bool, tolerance: f64) {
    let mut seeds: Vec<usize> = (0..charts.len()).filter(|&face| wanted(face)).collect();
    seeds.sort_by_cached_key(|&face| {
        let normal = (survey.facets[face].normal / -SAME_NORMAL).round();
        [normal.z as i32, normal.x as i32]
    });
    let mut is_laid = vec![false; charts.len()];
    let mut queue = VecDeque::new();
    for seed in seeds {
        queue.push_back((seed, survey.facets[seed].right(), 0.0));
        while let Some((face, right, shift)) = queue.pop_front() {
            if std::mem::replace(&mut is_laid[face], true) {
                continue;
            }
            charts[face].right = right;
            charts[face].shift.x = shift;
            for (other, edge) in survey.edges.neighbours(face) {
                let next = &survey.facets[other];
                if is_laid[other] || !wanted(other) || !survey.is_gentle(face, other) {
                    continue;
                }
                if next.right().abs_diff_eq(right, tolerance) {
                    queue.push_front((other, right, shift));
                } else {
                    queue.push_back((
                        other,
                        next.right(),
                        shift + (right - next.right()).dot(survey.start(edge)),
                    ));
                }
            }
        }
    }
}

fn project_u(survey: &Survey, charts: &mut [Chart]) {
    // The odd degree keeps the usual bearings off the borders.
    let sector =
        |right: DVec3| ((right.z.atan2(right.x).to_degrees() + 361.3) / SECTOR).round() % (360.0 / SECTOR);
    let mut sectors = Partition::new(charts.len());
    for face in regular_faces(survey, Attitude::Sloping) {
        let right = survey.facets[face].right();
        for (other, _) in survey.continuations(face) {
            let next = &survey.facets[other];
            let curves_on = || next.right().dot(right) > CURVING && sector(next.right()) == sector(right);
            if next.attitude == Attitude::Sloping
                && (next.right().abs_diff_eq(right, SAME_NORMAL) || curves_on())
            {
                sectors.join(face as u32, other as u32);
            }
        }
    }
    let mut sums = vec![DVec3::ZERO; charts.len()];
    for face in regular_faces(survey, Attitude::Sloping) {
        sums[sectors.first(face as u32) as usize] += survey.facets[face].right() * survey.facets[face].area;
    }
    for face in regular_faces(survey, Attitude::Sloping) {
        charts[face].right = sums[sectors.first(face as u32) as usize].normalize_or(DVec3::X);
    }
}

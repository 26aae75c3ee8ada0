//! UVs that follow their item: grain along a beam, lane lines round a bend, or a strip of a trim sheet.

use super::charting::{charted, level_charts};
use super::courses::unroll_u;
use super::straightened::Straightened;
use super::survey::{Chart, Survey};
use crate::geometry::{Bounds, FLUSH, Mesh, Partition, Path, planar};
use glam::{DMat3, DQuat, DVec2, DVec3};

/// A face whose normal lies more along the grain than this shows the end of it.
const END_GRAIN: f64 = 0.9;

/// The directions of faces along a bend may differ by this many radians, even once it has been straightened.
const SLIGHT_TWIST: f64 = 0.04;

/// Which way a texture runs.
#[derive(Clone, Copy)]
pub enum Grain<'a> {
    /// As in a wall's courses.
    Level,
    /// Along the mesh's longest side.
    Lengthwise,
    Along(&'a [Path]),
}

/// The mesh with new UVs in one slot, which grow by one every `size` metres. `spaces` are its stretch, after which
/// any paths are given, and then its mirroring.
///
/// A `strip` is two values of v. That band of the picture runs with the grain, and is stretched across each face.
pub fn fit_uvs(
    mesh: &Mesh,
    slot: u32,
    [stretch, mirror]: [DMat3; 2],
    grain: Grain,
    size: DVec2,
    strip: Option<[f64; 2]>,
) -> Mesh {
    let lay = |mesh: &Mesh, linear: DMat3, origin: DVec3| {
        let survey = Survey::of(mesh, &(mirror * linear), origin);
        let is_level = matches!(grain, Grain::Level);
        let mut charts = if is_level { level_charts(&survey) } else { upward_charts(&survey) };
        if strip.is_some() && !is_level {
            charts.iter_mut().for_each(|chart| *chart = quarter_turned(chart));
        }
        for island in islands(&survey) {
            let [least, most] = extent(&survey, &charts, &island);
            for chart in island.iter().map(|&face| face as usize) {
                charts[chart] = match strip {
                    Some(strip) => across_strip(&charts[chart], [least.y, most.y], size.x, strip),
                    None => shifted(&charts[chart], -least.with_y(0.0)).scaled(size.recip()),
                };
            }
        }
        charted(mesh, &survey.points, |face| (mesh.faces[face].slot == slot).then(|| charts[face])).mesh
    };
    match grain {
        Grain::Level => lay(mesh, stretch, mesh.far_centre()),
        Grain::Lengthwise => {
            let upward =
                DMat3::from_quat(DQuat::from_rotation_arc(longest_side(mesh, &stretch), DVec3::Y)) * stretch;
            let lowest = mesh.positions.iter().min_by(|a, b| (upward * **a).y.total_cmp(&(upward * **b).y));
            lay(mesh, upward, lowest.copied().unwrap_or_default())
        }
        Grain::Along(paths) => {
            let straight = Straightened::of(mesh, &stretch, paths);
            straight.bent_back(lay(&straight.mesh, DMat3::IDENTITY, DVec3::ZERO), mesh)
        }
    }
}

/// The direction in which the stretched mesh is longest, of its frame's axes and its longest edge.
fn longest_side(mesh: &Mesh, stretch: &DMat3) -> DVec3 {
    let points: Vec<DVec3> = mesh.positions.iter().map(|&point| *stretch * point).collect();
    let length = |axis: DVec3| Bounds::of(points.iter().map(|point| DVec3::splat(point.dot(axis)))).size().x;
    let edges = (0..mesh.faces.len()).flat_map(|face| mesh.outline(face));
    let edges = edges.map(|[from, to]| points[to as usize] - points[from as usize]);
    let edge = edges.reduce(|best, edge| if edge.length() > best.length() + FLUSH { edge } else { best });
    // The longest edge of a rough mesh points anywhere.
    let edge = edge.and_then(|edge| edge.try_normalize().filter(|&way| 2.0 * edge.length() >= length(way)));
    let longest = edge.into_iter().chain([DVec3::Y, DVec3::X, DVec3::Z]).map(|axis| (axis, length(axis)));
    // Seen askew, a beam is a little longer than along its edge.
    longest
        .reduce(|best, next| if next.1 > 1.1 * best.1 { next } else { best })
        .map_or(DVec3::Y, |best| best.0)
}

/// For each face, a chart with v along +Y and u round that axis.
fn upward_charts(survey: &Survey) -> Vec<Chart> {
    let is_side = |face: usize| survey.facets[face].normal.y.abs() < END_GRAIN;
    let chart = |face: usize| {
        if is_side(face) {
            Chart { up: DVec3::Y, ..Chart::default() }
        } else {
            Chart::facing(DVec3::Y * survey.facets[face].normal.y.signum())
        }
    };
    let mut charts: Vec<Chart> = (0..survey.facets.len()).map(chart).collect();
    unroll_u(survey, &mut charts, is_side, SLIGHT_TWIST);
    charts
}

/// The sets of faces that no sharp edge parts.
fn islands(survey: &Survey) -> Vec<Vec<u32>> {
    let mut islands = Partition::new(survey.facets.len());
    for face in 0..survey.facets.len() {
        for (other, _) in survey.edges.neighbours(face).filter(|&(other, _)| survey.is_gentle(face, other)) {
            islands.join(face as u32, other as u32);
        }
    }
    islands.sets()
}

/// The least and the greatest UVs of some faces.
fn extent(survey: &Survey, charts: &[Chart], faces: &[u32]) -> [DVec2; 2] {
    planar::extent(faces.iter().flat_map(|&face| {
        let corners =
            survey.mesh.face_triangles(face as usize).flat_map(|triangle| survey.mesh.corners(triangle));
        corners.map(move |corner| charts[face as usize].uv(survey.points[corner as usize]))
    }))
}

fn shifted(chart: &Chart, by: DVec2) -> Chart {
    Chart { shift: chart.shift + by, ..*chart }
}

/// The chart whose u is this one's v.
fn quarter_turned(chart: &Chart) -> Chart {
    Chart { right: chart.up, up: -chart.right, shift: -chart.shift.perp(), rise: 0.0 }
}

/// The chart whose v runs across a strip where this one's runs from `least` to `most`.
fn across_strip(chart: &Chart, [least, most]: [f64; 2], length: f64, [low, high]: [f64; 2]) -> Chart {
    let scale = DVec2::new(1.0 / length, (high - low) / (most - least).max(FLUSH));
    shifted(&shifted(chart, DVec2::NEG_Y * least).scaled(scale), DVec2::Y * low)
}

//! What lies on a solid roof's slopes: its covering, and its eaves, verges and ridges.

use crate::base::cancel::Cancel;
use crate::base::digest::float_key;
use crate::geometry::boolean::Operation;
use crate::geometry::build::fuse::fuse;
use crate::geometry::planar::{self, Edge, reversed};
use crate::geometry::{Mesh, MeshBuilder, Path, Result};
use glam::DVec3;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

/// Faces that meet at less are one slope, broken by a surveyed point.
const LEAST_RIDGE: f64 = 1.0;

/// The sine of the steepest edge that counts as level.
const LEVEL: f64 = 0.005;

fn is_slope(normal: DVec3) -> bool {
    normal.y > 1e-4
}

/// A skin of a depth that is measured vertically.
pub fn covering(roof: &Mesh, depth: f64, cancel: &Cancel) -> Result<Mesh> {
    let slopes: Vec<usize> = (0..roof.faces.len()).filter(|&face| is_slope(roof.face_normal(face))).collect();
    let mut border: Vec<Edge> = slopes.iter().flat_map(|&face| roof.outline(face)).collect();
    planar::cancel(&mut border);
    // Where a gable rises from a lower slope, two skins meet side by side, and must be joined.
    let border_of_slopes: FxHashSet<Edge> = border.iter().copied().map(reversed).collect();
    let rises_from_slope = |face: usize| {
        let normal = roof.face_normal(face);
        let is_foot = |edge: &Edge| {
            let [from, to] = edge.map(|end| roof.positions[end as usize]);
            border_of_slopes.contains(edge) && normal.cross(to - from).y > 0.0
        };
        normal.y.abs() < 1e-4 && roof.outline(face).iter().any(is_foot)
    };
    if (0..roof.faces.len()).any(rises_from_slope) {
        let skins = slopes.iter().map(|&face| skin(roof, &[face], &roof.outline(face), depth));
        return fuse(skins.collect(), Operation::Union, cancel);
    }
    Ok(skin(roof, &slopes, &border, depth))
}

fn skin(roof: &Mesh, slopes: &[usize], border: &[Edge], depth: f64) -> Mesh {
    let outlines: Vec<Vec<Edge>> = slopes.iter().map(|&face| roof.outline(face)).collect();
    let names = planar::noding::points_of(outlines.iter().flatten().copied());
    let under = |name: u32| names.partition_point(|&other| other < name) as u32;
    let over = |name: u32| under(name) + names.len() as u32;
    let points = |lift: f64| names.iter().map(move |&name| roof.positions[name as usize] + DVec3::Y * lift);
    let mut builder =
        MeshBuilder { positions: points(0.0).chain(points(depth)).collect(), ..Default::default() };
    for outline in &outlines {
        builder.flat_face(&outline.iter().map(|edge| edge.map(over)).collect::<Vec<_>>());
        builder.flat_face(&outline.iter().map(|&edge| reversed(edge).map(under)).collect::<Vec<_>>());
    }
    for &[from, to] in border {
        builder.polygon(&[under(from), under(to), over(to), over(from)]);
    }
    builder.finish(roof.closure)
}

/// The eaves and the verges are joined end to end, and have the roof on their right.
#[derive(Default)]
pub struct Lines {
    pub eaves: Vec<Path>,
    pub verges: Vec<Path>,
    /// Hips are among them.
    pub ridges: Vec<Path>,
}

impl Lines {
    pub fn of(roof: &Mesh) -> Self {
        let [mut eaves, mut verges, mut ridges] = [(); 3].map(|()| Vec::new());
        for crease in roof.creases().iter().filter(|crease| crease.angle() > LEAST_RIDGE) {
            let [from, to] = crease.ends;
            let (ends @ [from, to], normal) = match crease.normals.map(is_slope) {
                [true, true] => {
                    ridges.push([from, to]);
                    continue;
                }
                [true, false] => ([to, from], crease.normals[0]),
                [false, true] => ([from, to], crease.normals[1]),
                [false, false] => continue,
            };
            let along = (to - from).normalize();
            let rises_inward = along.cross(normal).y > -LEVEL;
            match (along.y.abs() < LEVEL, rises_inward) {
                (true, true) => eaves.push(ends),
                (true, false) => ridges.push(ends),
                (false, _) => verges.push(ends),
            }
        }
        let ridges = ridges.into_iter().filter_map(|ends| Path::new(ends.into(), false).ok()).collect();
        Self { eaves: joined(&eaves), verges: joined(&verges), ridges }
    }
}

fn joined(segments: &[[DVec3; 2]]) -> Vec<Path> {
    let mut points = IndexMap::new();
    let mut name = |point: DVec3| points.insert_full(point.to_array().map(float_key), point).0 as u32;
    let edges: Vec<Edge> = segments.iter().map(|ends| ends.map(&mut name)).collect();
    let path =
        |chain: Vec<u32>| Path::new(chain.iter().map(|&name| points[name as usize]).collect(), false).ok();
    planar::chains(&edges).into_iter().filter_map(path).collect()
}

//! Gables where a hip roof has triangles.

use super::design::Ridge;
use crate::geometry::planar::{self, Edge, reversed};
use crate::geometry::skeleton::SweptFace;
use crate::geometry::{FLUSH, Region, SURVEY};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

/// The two gables of a convex plan of four sides, unless its hip roof may settle which they are.
pub fn gables_for_ridge(plan: &Region, ridge: Ridge) -> Option<[usize; 2]> {
    let sides: [DVec2; 4] = plan.sides().map(|[from, to]| to - from).collect::<Vec<_>>().try_into().ok()?;
    let is_convex = planar::around(&sides).all(|[before, after]| before.perp_dot(after) > 0.0);
    // Each is the mean of two opposite sides.
    let axes = [0, 1].map(|side| (sides[side] - sides[side + 2]) / 2.0);
    let is_square = (axes[0].length() - axes[1].length()).abs() < 2.0 * SURVEY;
    let wanted = match ridge {
        _ if !is_convex => return None,
        Ridge::EastWest => DVec2::X,
        Ridge::NorthSouth => DVec2::Y,
        Ridge::Auto if is_square => DVec2::X,
        Ridge::Auto | Ridge::Longest => return None,
    };
    let [first, second] = axes.map(|axis| axis.normalize().dot(wanted).abs());
    Some(if first > second + FLUSH { [1, 3] } else { [0, 2] })
}

/// Stands triangular faces upright, the narrowest first, by carrying their neighbours on to the eaves.
/// Neighbours cannot both be gables. Gives the sides that have become gables.
pub fn raise_gables(nodes: &mut Vec<DVec3>, faces: &mut [SweptFace]) -> Vec<usize> {
    let mut owner = FxHashMap::default();
    let mut arcs = vec![0; nodes.len()];
    for (index, face) in faces.iter().enumerate() {
        owner.extend(face.edges.iter().map(|&edge| (edge, index)));
        for edge in &face.edges {
            arcs[edge[0] as usize] += 1;
        }
    }
    for face in faces.iter_mut() {
        // Only an edge along the eaves has no other face behind it.
        let eaves = face.edges.iter().position(|&edge| !owner.contains_key(&reversed(edge)));
        face.edges.swap(0, eaves.unwrap_or(0));
    }
    let is_hip = |edges: &[Edge]| edges.len() == 3 && !owner.contains_key(&reversed(edges[0]));
    let mut triangles: Vec<usize> = (0..faces.len()).filter(|&index| is_hip(&faces[index].edges)).collect();
    // Widths are rounded, so that on a square it is the order of the sides that decides.
    triangles.sort_by_key(|&index| {
        let [from, to] = faces[index].edges[0].map(|node| nodes[node as usize]);
        (from.distance(to) / (100.0 * FLUSH)).round() as u64
    });
    let mut is_slope = vec![false; faces.len()];
    let mut gables = Vec::new();
    for index in triangles {
        let [from, to] = faces[index].edges[0];
        let Some(&[_, apex]) = faces[index].edges.iter().find(|edge| edge[0] == to) else { continue };
        let (Some(&before), Some(&after)) = (owner.get(&[from, apex]), owner.get(&[apex, to])) else {
            continue;
        };
        let [start, end] = [from, to].map(|node| nodes[node as usize].truncate());
        let eaves = nodes[from as usize].z;
        let [rise, fall] = [faces[before].gap(end, eaves), faces[after].gap(start, eaves)];
        if is_slope[index] || rise.min(fall) < 1e-3 {
            continue;
        }
        let share = fall / (rise + fall);
        let peak = start.lerp(end, share).extend(eaves + rise * share);
        if arcs[apex as usize] == 3 {
            nodes[apex as usize] = peak;
        } else {
            let top = nodes.len() as u32;
            nodes.push(peak);
            faces[index].edges = vec![[from, to], [to, top], [top, from]];
            faces[before].edges.extend([[apex, from], [from, top], [top, apex]]);
            faces[after].edges.extend([[to, apex], [apex, top], [top, to]]);
        }
        is_slope[before] = true;
        is_slope[after] = true;
        gables.extend(faces[index].side);
    }
    gables
}

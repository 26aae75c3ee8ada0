//! Nearly coplanar faces of imported meshes.
//!
//! Rounding in a file leaves its faces less flat than `FLUSH`, so no face can be snapped onto them. Instead, a later
//! operand's face within the mesh's tolerance is moved just beyond it, to the side that leaves no thin sheet.

use super::operand::Operand;
use super::operation::Operation;
use crate::geometry::triangle::{cross, greatest_height};
use crate::geometry::{Bounds, Bvh, FLUSH, Mesh};
use glam::DVec3;
use rayon::prelude::*;

struct Triangle {
    operand: usize,
    corners: [DVec3; 3],
    normal: DVec3,
}

/// For each operand that has such faces, its mesh in the working frame with those moved.
pub fn adjusted(operands: &[Operand], operation: Operation, tolerance: f64) -> Vec<Option<Mesh>> {
    let reaches = Bvh::new(operands.iter().map(|operand| operand.reach().grown(tolerance)));
    let mut hosts = Vec::new();
    for (index, operand) in operands.iter().enumerate() {
        for triangle in 0..operand.mesh.triangles.len() {
            let corners = operand.mesh.corners(triangle).map(|position| operand.point(position));
            let mut is_reached = false;
            reaches.touching(&Bounds::of(corners), |other| is_reached |= other > index);
            if is_reached {
                let normal =
                    cross(corners).normalize_or_zero() * if operand.is_mirrored() { -1.0 } else { 1.0 };
                hosts.push(Triangle { operand: index, corners, normal });
            }
        }
    }
    let tree = Bvh::new(hosts.iter().map(|host| Bounds::of(host.corners).grown(tolerance)));
    let adjust = |(index, operand): (usize, &Operand)| {
        if index == 0 {
            return None;
        }
        let mesh = operand.mesh.transformed(&operand.matrix);
        let mut moves = vec![DVec3::ZERO; mesh.positions.len()];
        for face in 0..mesh.faces.len() {
            let positions = || mesh.face_triangles(face).flat_map(|triangle| mesh.corners(triangle));
            let corners: Vec<DVec3> = positions().map(|position| mesh.positions[position as usize]).collect();
            let normal = mesh.face_normal(face);
            let mut is_ambiguous = false;
            let mut grows = false;
            tree.touching(&Bounds::of(corners.iter().copied()), |host| {
                let host = &hosts[host];
                if host.operand >= index || host.normal.dot(normal).abs() <= 0.9999 {
                    return;
                }
                let above_host = greatest_height(corners.iter().copied(), host.corners[0], host.normal);
                let gap = above_host.min(greatest_height(host.corners, corners[0], normal));
                if gap < tolerance {
                    is_ambiguous |= gap > FLUSH / 100.0;
                    // Later operands are united among themselves.
                    let joins = operation == Operation::Union || host.operand > 0;
                    grows |= joins == (host.normal.dot(normal) < 0.0);
                }
            });
            if !is_ambiguous {
                continue;
            }
            let way = if grows { normal } else { -normal };
            for position in positions() {
                let moved = &mut moves[position as usize];
                *moved += way * (2.0 * tolerance - moved.dot(way)).max(0.0);
            }
        }
        if moves.iter().all(|moved| *moved == DVec3::ZERO) {
            return None;
        }
        let positions = mesh.positions.iter().zip(moves).map(|(point, moved)| point + moved).collect();
        Some(Mesh { positions, derived: Default::default(), ..mesh })
    };
    operands.par_iter().enumerate().map(adjust).collect()
}

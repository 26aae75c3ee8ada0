//! Flush faces of meshes from files. Rounding has left those less flat than `FLUSH`, so no snapping can lay a face
//! on them. Instead a later operand's face is moved just clear of the doubt, to the side that leaves no skin.

use super::contact::{cross, greatest_height};
use super::{Operand, Operation};
use crate::geometry::{Bounds, FLUSH, Mesh, bvh::Bvh};
use glam::DVec3;
use rayon::prelude::*;

struct Triangle {
    operand: usize,
    corners: [DVec3; 3],
    normal: DVec3,
}

/// For each operand that has such faces, its mesh in the working frame with those moved.
pub fn fitted(operands: &[Operand], operation: Operation, slack: f64) -> Vec<Option<Mesh>> {
    let reaches = Bvh::new(operands.iter().map(|operand| operand.reach().grown(slack)));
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
    let tree = Bvh::new(hosts.iter().map(|host| Bounds::of(host.corners).grown(slack)));
    let fit = |(index, operand): (usize, &Operand)| {
        let mesh = (index > 0).then(|| operand.mesh.transformed(&operand.matrix))?;
        let mut moves = vec![DVec3::ZERO; mesh.positions.len()];
        for face in 0..mesh.faces.len() {
            let positions = || mesh.face_triangles(face).flat_map(|triangle| mesh.corners(triangle));
            let corners: Vec<DVec3> = positions().map(|position| mesh.positions[position as usize]).collect();
            let (normal, mut is_doubtful, mut grows) = (mesh.face_normal(face), false, false);
            tree.touching(&Bounds::of(corners.iter().copied()), |host| {
                let host = &hosts[host];
                if host.operand >= index || host.normal.dot(normal).abs() <= 0.9999 {
                    return;
                }
                let above_host = greatest_height(corners.iter().copied(), host.corners[0], host.normal);
                let gap = above_host.min(greatest_height(host.corners, corners[0], normal));
                if gap < slack {
                    is_doubtful |= gap > FLUSH / 100.0;
                    // Later operands are united among themselves.
                    let joins = operation == Operation::Union || host.operand > 0;
                    grows |= joins == (host.normal.dot(normal) < 0.0);
                }
            });
            let way = if grows { normal } else { -normal };
            for position in positions().filter(|_| is_doubtful) {
                let moved = &mut moves[position as usize];
                *moved += way * (2.0 * slack - moved.dot(way)).max(0.0);
            }
        }
        moves.iter().any(|moved| *moved != DVec3::ZERO).then(|| {
            let positions = mesh.positions.iter().zip(moves).map(|(point, moved)| point + moved).collect();
            Mesh { positions, derived: Default::default(), ..mesh }
        })
    };
    operands.par_iter().enumerate().map(fit).collect()
}

//! Making a sound solid of a closed surface that passes through itself.

use super::assemble::{Assembly, IntactFaces};
use super::cleanup::{self, Fragment};
use super::combined;
use super::operand::{Operand, SourceFace};
use super::operation::Operation;
use crate::base::cancel::Cancel;
use crate::geometry::mesh::connected_positions;
use crate::geometry::query::intersects_itself;
use crate::geometry::{GeometryError, Mesh, Result, planar};
use glam::DVec3;
use manifold_rust::cancel::CancelToken;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGL64, WindingRule};
use std::collections::BTreeMap;

/// The solid of all points that the surface winds around, either way.
pub fn repair(mesh: &Mesh, cancel: &Cancel) -> Result<Mesh> {
    let shells = shells(mesh);
    if shells.len() == 1 || shells.iter().any(|shell| shell.volume() <= 0.0) {
        return rebuild(mesh, cancel);
    }
    // Without cavities it is a union, and that also fuses shells that only share a face.
    let sound =
        |shell: Mesh| if intersects_itself(&shell, cancel)? { rebuild(&shell, cancel) } else { Ok(shell) };
    let shells = shells.into_iter().map(sound).collect::<Result<Vec<_>>>()?;
    let operands: Vec<Operand> = shells.iter().map(Operand::plain).collect();
    combined(&operands, Operation::Union, cancel)
}

fn shells(mesh: &Mesh) -> Vec<Mesh> {
    let mut connected = connected_positions(mesh);
    let mut shells: BTreeMap<u32, Vec<u32>> = BTreeMap::new();
    for face in 0..mesh.faces.len() {
        // A face in several pieces ties their shells together.
        let first = mesh.corners(mesh.face_triangles(face).start)[0];
        for triangle in mesh.face_triangles(face) {
            connected.join(first, mesh.corners(triangle)[0]);
        }
    }
    for face in 0..mesh.faces.len() {
        shells
            .entry(connected.first(mesh.corners(mesh.face_triangles(face).start)[0]))
            .or_default()
            .push(face as u32);
    }
    let shell = |faces| {
        let intact = IntactFaces {
            operand: 0,
            flipped: false,
            faces,
            points: (0..mesh.positions.len() as u32).collect(),
        };
        Assembly { points: mesh.positions.clone(), intact: vec![intact], cut_faces: Vec::new() }
            .into_mesh(&[Operand::plain(mesh)])
    };
    shells.into_values().map(shell).collect()
}

/// By Manifold's engine of exact arithmetic, which is slow but takes any closed surface.
fn rebuild(mesh: &Mesh, cancel: &Cancel) -> Result<Mesh> {
    let given = MeshGL64 {
        num_prop: 3,
        vert_properties: mesh.positions.iter().flat_map(|point| point.to_array()).collect(),
        tri_verts: (0..mesh.triangles.len())
            .flat_map(|triangle| mesh.corners(triangle))
            .map(u64::from)
            .collect(),
        face_id: (0..mesh.faces.len())
            .flat_map(|face| mesh.face_triangles(face).map(move |_| face as u64))
            .collect(),
        ..Default::default()
    };
    let token = CancelToken::new();
    let forwarded = token.clone();
    let _registration = cancel.on_cancel(move || forwarded.cancel());
    let solid =
        Manifold::from_mesh_gl64_robust(&given).rebuild_solid_with_token(WindingRule::Nonzero, Some(&token));
    cancel.check()?;
    if solid.status() != Error::NoError {
        return Err(GeometryError::BeyondRepair(format!("{:?}", solid.status())));
    }
    let rebuilt = solid.get_mesh_gl64(-1);
    let points: Vec<DVec3> =
        rebuilt.vert_properties.chunks(rebuilt.num_prop as usize).map(DVec3::from_slice).collect();
    let normals: Vec<DVec3> = (0..mesh.faces.len()).map(|face| mesh.face_normal(face)).collect();
    let mut parts: BTreeMap<(u32, bool), Vec<planar::Edge>> = BTreeMap::new();
    for (corners, &face) in rebuilt.tri_verts.as_chunks::<3>().0.iter().zip(&rebuilt.face_id) {
        let face = (face as usize).min(mesh.faces.len() - 1);
        let [a, b, c] = corners.map(|corner| points[corner as usize]);
        let flipped = (b - a).cross(c - a).dot(normals[face]) < 0.0;
        parts
            .entry((face as u32, flipped))
            .or_default()
            .extend(planar::around(&corners.map(|corner| corner as u32)));
    }
    let fragment = |((face, flipped), mut edges)| {
        planar::cancel(&mut edges);
        Fragment { source: SourceFace { operand: 0, face }, flipped, edges, outline: Vec::new() }
    };
    let operands = [Operand::plain(mesh)];
    let mut assembly = Assembly { points, ..Default::default() };
    cleanup::clean_up(&mut assembly, &operands, parts.into_iter().map(fragment).collect(), &[], cancel)?;
    cleanup::check_watertight(assembly.into_mesh(&operands))
}

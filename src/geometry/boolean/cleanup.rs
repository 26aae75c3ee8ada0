//! Turning cut faces into clean ones: no coincident opposite faces, cracks, slivers or T-junctions.
//!
//! The edges of all faces of a closed surface sum to nothing. Each step here keeps that sum, so the
//! result is watertight whatever rounding does.

use super::assemble::{Assembly, CutFace, IntactFaces};
use super::operand::{Operand, SourceFace};
use super::surface::{Surface, may_merge};
use crate::base::cancel::Cancel;
use crate::geometry::mesh::connected_positions;
use crate::geometry::planar::cover::{self, Cover, LayerEdge};
use crate::geometry::planar::noding::{self, Splits};
use crate::geometry::planar::{self, Edge, reversed};
use crate::geometry::{FLUSH, GeometryError, Mesh, Partition, face_axes};
use glam::{DVec2, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::num::Wrapping;

/// What a route left of a face. Both lists run counter-clockwise from outside the result.
pub struct Fragment {
    pub source: SourceFace,
    pub flipped: bool,
    pub edges: Vec<Edge>,
    /// The face before it was cut.
    pub outline: Vec<Edge>,
}

impl Fragment {
    fn normal(&self, operands: &[Operand]) -> DVec3 {
        Surface::of(operands, self.source).normal * if self.flipped { -1.0 } else { 1.0 }
    }
}

/// Adds the fragments to the assembly. `planes` groups them into coplanar sets.
pub fn clean_up(
    assembly: &mut Assembly,
    operands: &[Operand],
    mut fragments: Vec<Fragment>,
    planes: &[Vec<u32>],
    cancel: &Cancel,
) -> Result<(), GeometryError> {
    let shared: Vec<&Vec<u32>> = planes.iter().filter(|plane| plane.len() > 1).collect();
    // Only a shared plane needs to know where its faces lay.
    let mut uncut = Vec::new();
    for plane in planes {
        for &index in plane {
            let fragment = &mut fragments[index as usize];
            let outline = if plane.len() > 1 {
                fragment.outline.clone()
            } else {
                std::mem::take(&mut fragment.outline)
            };
            uncut.push((index as usize, outline));
        }
    }

    let all_edges = |fragments: &[Fragment]| {
        noding::distinct(
            fragments.iter().flat_map(|fragment| fragment.edges.iter().chain(&fragment.outline)).copied(),
        )
    };
    let mut names = noding::points_of(all_edges(&fragments));
    for plane in &shared {
        cancel.check()?;
        let members = plane.iter().map(|&index| &fragments[index as usize]);
        let edges = noding::distinct(
            members.flat_map(|fragment| fragment.edges.iter().chain(&fragment.outline)).copied(),
        );
        for crossing in
            noding::crossings(&assembly.points, &edges, fragments[plane[0] as usize].normal(operands))?
        {
            names.push(assembly.points.len() as u32);
            assembly.points.push(crossing);
        }
    }
    let representative =
        noding::weld_among(assembly.points.len(), &names, FLUSH, |name| assembly.points[name as usize]);
    names.retain(|&name| representative[name as usize] == name);
    let edge_ends = fragments
        .iter_mut()
        .flat_map(|fragment| fragment.edges.iter_mut().chain(&mut fragment.outline).flatten());
    for name in edge_ends.chain(assembly.intact.iter_mut().flat_map(|intact| &mut intact.points)) {
        *name = representative[*name as usize];
    }

    cancel.check()?;
    let splits = Splits::find(&assembly.points, &all_edges(&fragments), &names);
    fragments.extend(disturbed_faces(assembly, operands, &names, &splits));
    for edges in fragments.iter_mut().flat_map(|fragment| [&mut fragment.edges, &mut fragment.outline]) {
        for edge in std::mem::take(edges) {
            splits.parts(edge, |part| edges.push(part));
        }
        planar::cancel(edges);
    }
    for plane in shared {
        cancel.check()?;
        let members: Vec<&Fragment> = plane.iter().map(|&index| &fragments[index as usize]).collect();
        for (&index, edges) in
            plane.iter().zip(resolve_coplanar(&assembly.points, operands, &members).into_iter().flatten())
        {
            fragments[index as usize].edges = edges;
        }
    }

    let cut_face = |fragment: Fragment| CutFace {
        source: fragment.source,
        flipped: fragment.flipped,
        edges: fragment.edges.into(),
    };
    assembly.cut_faces = fragments.into_iter().map(cut_face).collect();
    assembly.drop_collinear_points(operands);
    // A face that was only touched keeps its own triangles.
    for (index, mut outline) in uncut {
        let cut_face = &mut assembly.cut_faces[index];
        if outline.len() == cut_face.edges.len() && !outline.is_empty() {
            outline.extend(cut_face.edges.iter().copied().map(reversed));
            planar::cancel(&mut outline);
            if outline.is_empty() {
                assembly.intact[cut_face.source.operand as usize].faces.push(cut_face.source.face);
                cut_face.edges.clear();
            }
        }
    }
    Ok(())
}

/// Refuses a mesh with a crack, which only details near `FLUSH` can open. The hashes of the edges cancel if the edges
/// pair up, and that is far quicker to find than the whole topology.
pub fn check_watertight(mesh: Mesh) -> Result<Mesh, GeometryError> {
    let hash = |[from, to]: Edge| {
        let name = (u64::from(from) << 32 | u64::from(to)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (name ^ name >> 29).wrapping_mul(name | 1)
    };
    let balance = |edge: Edge| Wrapping(hash(edge)) - Wrapping(hash(reversed(edge)));
    let of_triangle = |triangle| {
        let [a, b, c] = mesh.corners(triangle);
        balance([a, b]) + balance([b, c]) + balance([c, a])
    };
    let triangles = (0..mesh.triangles.len()).into_par_iter().with_min_len(1 << 14);
    if triangles.map(of_triangle).sum::<Wrapping<u64>>().0 == 0 {
        Ok(mesh)
    } else {
        Err(GeometryError::TooFine)
    }
}

/// Takes out of the intact faces those with an edge that has been split or welded away.
fn disturbed_faces(
    assembly: &mut Assembly,
    operands: &[Operand],
    names: &[u32],
    splits: &Splits,
) -> Vec<Fragment> {
    let mut is_named = vec![false; assembly.points.len()];
    for &name in names {
        is_named[name as usize] = true;
    }
    let of_operand = |intact: &mut IntactFaces| {
        let operand = &operands[intact.operand as usize];
        let point = |position: u32| intact.points[position as usize];
        let is_disturbed = |face: &mut u32| {
            operand.mesh.face_triangles(*face as usize).any(|triangle| {
                planar::around(&operand.mesh.corners(triangle).map(point)).any(|[from, to]| {
                    is_named[from as usize]
                        && is_named[to as usize]
                        && (from == to || splits.splits([from, to]))
                })
            })
        };
        let mut fragments = Vec::new();
        for face in intact.faces.extract_if(.., is_disturbed) {
            let wound = |edge: Edge| if intact.flipped { reversed(edge) } else { edge }.map(point);
            let edges = operand.outline(face).into_iter().map(wound).collect();
            fragments.push(Fragment {
                source: SourceFace { operand: intact.operand, face },
                flipped: intact.flipped,
                edges,
                outline: Vec::new(),
            });
        }
        fragments
    };
    let least = if operands.iter().all(Operand::is_large) { 1 } else { usize::MAX };
    assembly.intact.par_iter_mut().with_min_len(least).flat_map_iter(of_operand).collect()
}

/// New edges for coplanar fragments. Parts that face each other cancel, what is left goes to the first face
/// that lay there, and neighbours of one slot merge. `None` if the fragments overlap in a way that no solid does.
fn resolve_coplanar(
    points: &[DVec3],
    operands: &[Operand],
    fragments: &[&Fragment],
) -> Option<Vec<Vec<Edge>>> {
    let normal = fragments[0].normal(operands);
    let signs: Vec<i32> =
        fragments.iter().map(|fragment| fragment.normal(operands).dot(normal).signum() as i32).collect();
    let remains = fragments.len() as u32;
    let mut layer_edges = Vec::new();
    for (layer, fragment) in (0u32..).zip(fragments) {
        layer_edges.extend(fragment.outline.iter().map(|&edge| LayerEdge { edge, layer, origin: 0 }));
        layer_edges.extend(fragment.edges.iter().map(|&edge| LayerEdge { edge, layer: remains, origin: 0 }));
    }
    let owner = |cover: &Cover| {
        let sign = cover.winding(remains);
        let mut owners = cover
            .layers()
            .chain(0..remains)
            .filter(|&layer| layer < remains && signs[layer as usize] == sign);
        if sign == 0 { None } else { owners.next() }
    };
    let [right, up] = face_axes(normal);
    let flat = |name: u32| DVec2::new(points[name as usize].dot(right), points[name as usize].dot(up));
    let borders = cover::borders(&layer_edges, flat, owner);

    let mut merged = Partition::new(fragments.len());
    let mut can_merge = FxHashMap::default();
    for border in &borders {
        if let (Some(a), Some(b)) = (border.left, border.right)
            && signs[a as usize] == signs[b as usize]
            && *can_merge.entry([a, b]).or_insert_with(|| {
                may_merge(operands, fragments[a as usize].source, fragments[b as usize].source)
            })
        {
            merged.join(a, b);
        }
    }
    let mut resolved = vec![Vec::new(); fragments.len()];
    for border in &borders {
        for (owner, edge) in [(border.left, border.edge), (border.right, reversed(border.edge))] {
            if let Some(owner) = owner {
                resolved[merged.first(owner) as usize].push(if signs[owner as usize] > 0 {
                    edge
                } else {
                    reversed(edge)
                });
            }
        }
    }
    for edges in &mut resolved {
        planar::cancel(edges);
    }

    let before = fragments.iter().flat_map(|fragment| &fragment.edges).copied().map(reversed);
    let mut difference: Vec<Edge> = resolved.iter().flatten().copied().chain(before).collect();
    planar::cancel(&mut difference);
    difference.is_empty().then_some(resolved)
}

/// Drops whole shells that are thinner than `FLUSH`. Faces that are only nearly in one plane may leave such.
pub fn without_thin_shells(mesh: Mesh) -> Mesh {
    let mut shells = connected_positions(&mesh);
    let mut shell_of = |triangle: usize| shells.first(mesh.corners(triangle)[0]) as usize;
    let mut sizes = vec![(0.0, 0.0); mesh.positions.len()];
    for triangle in 0..mesh.triangles.len() {
        let shell = shell_of(triangle);
        let cross = mesh.cross(triangle);
        let (volume, area) = &mut sizes[shell];
        *volume += (mesh.points(triangle)[0] - mesh.positions[shell]).dot(cross) / 6.0;
        *area += cross.length() / 2.0;
    }
    let is_kept = |&triangle: &usize| {
        let (volume, area): (f64, f64) = sizes[shell_of(triangle)];
        volume.abs() > area / 2.0 * FLUSH
    };
    let kept: Vec<usize> = (0..mesh.triangles.len()).filter(is_kept).collect();
    if kept.len() == mesh.triangles.len() { mesh } else { mesh.excerpt(&kept).finish_like(&mesh) }
}

//! Turning cut faces into clean ones: no skins, cracks, slivers or T-junctions.
//!
//! The edges of all faces of a closed surface sum to nothing. Each step here keeps that sum, so the
//! result is watertight whatever rounding does.

use super::operand::{Operand, Source};
use super::patchwork::{Patch, Patchwork};
use super::surface::{Surface, may_merge};
use crate::base::cancel::{Cancel, Cancelled};
use crate::geometry::builder::face_axes;
use crate::geometry::partition::Partition;
use crate::geometry::planar::noding::{self, Splits};
use crate::geometry::planar::overlay::{self, Cover, Stroke};
use crate::geometry::planar::{self, Edge, reversed};
use crate::geometry::{GeometryError, Mesh};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

/// What the kernel left of a face. Both lists run counter-clockwise from outside the result.
pub struct Piece {
    pub source: Source,
    pub flipped: bool,
    pub edges: Vec<Edge>,
    /// The face before it was cut.
    pub outline: Vec<Edge>,
}

impl Piece {
    fn normal(&self, operands: &[Operand]) -> DVec3 {
        Surface::of(operands, self.source).normal * if self.flipped { -1.0 } else { 1.0 }
    }
}

/// Adds the pieces to the patchwork. `planes` groups them into sets that are flush with each other.
pub fn mend(
    patchwork: &mut Patchwork,
    operands: &[Operand],
    mut pieces: Vec<Piece>,
    planes: &[Vec<u32>],
    cancel: &Cancel,
) -> Result<(), Cancelled> {
    let shared: Vec<&Vec<u32>> = planes.iter().filter(|plane| plane.len() > 1).collect();
    // Only a shared plane needs to know where its faces lay.
    let mut uncut = Vec::new();
    for plane in planes {
        for &index in plane {
            let piece = &mut pieces[index as usize];
            let outline =
                if plane.len() > 1 { piece.outline.clone() } else { std::mem::take(&mut piece.outline) };
            uncut.push((index as usize, outline));
        }
    }

    let all_edges = |pieces: &[Piece]| {
        noding::distinct(pieces.iter().flat_map(|piece| piece.edges.iter().chain(&piece.outline)).copied())
    };
    let mut names = noding::points_of(all_edges(&pieces));
    for plane in &shared {
        cancel.check()?;
        let members = plane.iter().map(|&index| &pieces[index as usize]);
        let edges =
            noding::distinct(members.flat_map(|piece| piece.edges.iter().chain(&piece.outline)).copied());
        for crossing in
            noding::crossings(&patchwork.points, &edges, pieces[plane[0] as usize].normal(operands))
        {
            names.push(patchwork.points.len() as u32);
            patchwork.points.push(crossing);
        }
    }
    let stand_in = noding::weld(&patchwork.points, &names);
    names.retain(|&name| stand_in[name as usize] == name);
    let edge_ends =
        pieces.iter_mut().flat_map(|piece| piece.edges.iter_mut().chain(&mut piece.outline).flatten());
    for name in edge_ends.chain(patchwork.wholes.iter_mut().flat_map(|whole| &mut whole.points)) {
        *name = stand_in[*name as usize];
    }

    cancel.check()?;
    let splits = Splits::find(&patchwork.points, &all_edges(&pieces), &names);
    pieces.extend(disturbed_faces(patchwork, operands, &names, &splits));
    for edges in pieces.iter_mut().flat_map(|piece| [&mut piece.edges, &mut piece.outline]) {
        for edge in std::mem::take(edges) {
            splits.parts(edge, |part| edges.push(part));
        }
        planar::cancel(edges);
    }
    for plane in shared {
        cancel.check()?;
        let members: Vec<&Piece> = plane.iter().map(|&index| &pieces[index as usize]).collect();
        for (&index, edges) in
            plane.iter().zip(settle(&patchwork.points, operands, &members).into_iter().flatten())
        {
            pieces[index as usize].edges = edges;
        }
    }

    let patch =
        |piece: Piece| Patch { source: piece.source, flipped: piece.flipped, edges: piece.edges.into() };
    patchwork.patches = pieces.into_iter().map(patch).collect();
    patchwork.drop_idle_points(operands);
    // A face that was only brushed keeps its own triangles.
    for (index, mut outline) in uncut {
        let patch = &mut patchwork.patches[index];
        if outline.len() == patch.edges.len() && !outline.is_empty() {
            outline.extend(patch.edges.iter().copied().map(reversed));
            planar::cancel(&mut outline);
            if outline.is_empty() {
                patchwork.wholes[patch.source.operand as usize].faces.push(patch.source.face);
                patch.edges.clear();
            }
        }
    }
    Ok(())
}

/// Refuses a mesh with a crack, which only details near `FLUSH` can open. Mixed edge names sum to nothing just if the
/// edges pair up, and that is far quicker to find than the whole topology.
pub fn sealed(mesh: Mesh) -> Result<Mesh, GeometryError> {
    let mixed = |[from, to]: Edge| {
        let name = (u64::from(from) << 32 | u64::from(to)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (name ^ name >> 29).wrapping_mul(name | 1)
    };
    let mut sum = 0u64;
    for [a, b, c] in (0..mesh.triangles.len()).map(|triangle| mesh.corners(triangle)) {
        for edge in [[a, b], [b, c], [c, a]] {
            sum = sum.wrapping_add(mixed(edge)).wrapping_sub(mixed(reversed(edge)));
        }
    }
    if sum == 0 { Ok(mesh) } else { Err(GeometryError::TooFine) }
}

/// Takes out of the whole faces those with an edge that has been split or welded away.
fn disturbed_faces(
    patchwork: &mut Patchwork,
    operands: &[Operand],
    names: &[u32],
    splits: &Splits,
) -> Vec<Piece> {
    let mut is_named = vec![false; patchwork.points.len()];
    names.iter().for_each(|&name| is_named[name as usize] = true);
    let mut pieces = Vec::new();
    for whole in &mut patchwork.wholes {
        let operand = &operands[whole.operand as usize];
        let point = |position: u32| whole.points[position as usize];
        let is_disturbed = |face: &mut u32| {
            operand.mesh.face_triangles(*face as usize).any(|triangle| {
                planar::around(&operand.mesh.corners(triangle).map(point)).any(|[from, to]| {
                    is_named[from as usize]
                        && is_named[to as usize]
                        && (from == to || splits.splits([from, to]))
                })
            })
        };
        for face in whole.faces.extract_if(.., is_disturbed) {
            let wound = |edge: Edge| if whole.flipped { reversed(edge) } else { edge }.map(point);
            let edges = operand.outline(face).into_iter().map(wound).collect();
            pieces.push(Piece {
                source: Source { operand: whole.operand, face },
                flipped: whole.flipped,
                edges,
                outline: Vec::new(),
            });
        }
    }
    pieces
}

/// New edges for pieces in one plane. Parts that face each other cancel, what is left goes to the first face
/// that lay there, and neighbours of one finish merge. `None` if the pieces overlap in a way that no solid does.
fn settle(points: &[DVec3], operands: &[Operand], pieces: &[&Piece]) -> Option<Vec<Vec<Edge>>> {
    let normal = pieces[0].normal(operands);
    let signs: Vec<i32> =
        pieces.iter().map(|piece| piece.normal(operands).dot(normal).signum() as i32).collect();
    let remains = pieces.len() as u32;
    let mut strokes = Vec::new();
    for (layer, piece) in (0u32..).zip(pieces) {
        strokes.extend(piece.outline.iter().map(|&edge| Stroke { edge, layer, origin: 0 }));
        strokes.extend(piece.edges.iter().map(|&edge| Stroke { edge, layer: remains, origin: 0 }));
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
    let borders = overlay::borders(&mut strokes, flat, owner);

    let (mut merged, mut verdicts) = (Partition::new(pieces.len()), FxHashMap::default());
    for border in &borders {
        if let (Some(a), Some(b)) = (border.left, border.right)
            && signs[a as usize] == signs[b as usize]
            && *verdicts
                .entry([a, b])
                .or_insert_with(|| may_merge(operands, pieces[a as usize].source, pieces[b as usize].source))
        {
            merged.join(a, b);
        }
    }
    let mut settled = vec![Vec::new(); pieces.len()];
    for border in &borders {
        for (owner, edge) in [(border.left, border.edge), (border.right, reversed(border.edge))] {
            if let Some(owner) = owner {
                settled[merged.first(owner) as usize].push(if signs[owner as usize] > 0 {
                    edge
                } else {
                    reversed(edge)
                });
            }
        }
    }
    settled.iter_mut().for_each(planar::cancel);

    let before = pieces.iter().flat_map(|piece| &piece.edges).copied().map(reversed);
    let mut difference: Vec<Edge> = settled.iter().flatten().copied().chain(before).collect();
    planar::cancel(&mut difference);
    difference.is_empty().then_some(settled)
}

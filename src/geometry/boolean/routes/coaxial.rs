//! The prism route for prisms that share an axis: one 2D boolean, extruded.

use super::prism::{PlacedPrism, prisms};
use crate::geometry::boolean::assemble::{Assembly, CutFace};
use crate::geometry::boolean::operand::SourceFace;
use crate::geometry::boolean::surface::may_merge;
use crate::geometry::boolean::{Operand, Operation};
use crate::geometry::planar::noding::lies_on;
use crate::geometry::planar::overlay::{Cover, Overlay};
use crate::geometry::planar::{self, Edge, reversed};
use crate::geometry::{FLUSH, Mesh, Partition, Result, face_axes};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// A prism whose combination with the first is a prism again.
struct Layer<'a> {
    operand: u32,
    prism: PlacedPrism<'a>,
    caps: [(f64, u32); 2],
}

fn layers<'a>(operands: &'a [Operand<'a>], axis: DVec3, operation: Operation) -> Vec<Layer<'a>> {
    let mut layers: Vec<Layer> = Vec::new();
    for (index, operand) in (0u32..).zip(operands) {
        let Some((caps, prism)) = prisms(operand).find_map(|prism| Some((prism.caps_along(axis)?, prism)))
        else {
            continue;
        };
        let fits = layers.first().is_none_or(|first| {
            let beyond = [first.caps[0].0 - caps[0].0, caps[1].0 - first.caps[1].0];
            match operation {
                Operation::Union => beyond.iter().all(|gap| gap.abs() < FLUSH),
                Operation::Intersect if operands.len() == 2 => true,
                Operation::Subtract | Operation::Intersect => beyond.iter().all(|&gap| gap > -FLUSH),
            }
        });
        if fits {
            layers.push(Layer { operand: index, prism, caps });
        }
    }
    layers
}

/// Combines the first operand with the others that fit, which for a union or an intersection must be all.
/// Gives the mesh and the indices of the operands used.
pub fn combine(operands: &[Operand], operation: Operation) -> Result<Option<(Mesh, Vec<usize>)>> {
    let choices = prisms(&operands[0]).map(|prism| layers(operands, prism.axis, operation));
    let layers = choices.min_by_key(|layers| operands.len() - layers.len()).unwrap_or_default();
    let needed = if operation == Operation::Subtract { 2 } else { operands.len() };
    if layers.len() < needed {
        return Ok(None);
    }
    let used = layers.iter().map(|layer| layer.operand as usize).collect();
    Ok(Some((extrude_overlay(operands, &layers, operation)?.into_mesh(operands), used)))
}

fn extrude_overlay(operands: &[Operand], layers: &[Layer], operation: Operation) -> Result<Assembly> {
    let axis = layers[0].prism.axis;
    let [right, up] = face_axes(axis);
    let mut overlay = Overlay::default();
    let mut sides = Vec::new();
    for (index, layer) in (0u32..).zip(layers) {
        let points = layer.prism.base().map(|point| DVec2::new(point.dot(right), point.dot(up)));
        overlay.add(index, points, layer.prism.sides(axis).map(|(edge, _)| edge));
        sides.extend(layer.prism.sides(axis).map(|(_, face)| SourceFace { operand: layer.operand, face }));
    }
    overlay.node()?;
    let owner = |cover: &Cover| {
        cover
            .layers()
            .next()
            .filter(|&first| operation.keeps(first == 0, cover.layers().any(|layer| layer > 0)))
    };
    let borders = overlay.borders(owner);

    // An intersection ends where the shorter prism does.
    let is_shorter = |end: usize| (layers[1].caps[end].0 - layers[0].caps[end].0) * [1.0, -1.0][end] >= FLUSH;
    let limits = [0, 1].map(|end| (operation == Operation::Intersect && is_shorter(end)).then_some(1));
    let levels = [0, 1].map(|end| layers[limits[end].unwrap_or(0)].caps[end].0);
    if levels[1] - levels[0] < FLUSH {
        return Ok(Assembly::default());
    }
    let cap = |layer: u32, end: usize| {
        let layer = &layers[limits[end].unwrap_or(layer as usize)];
        SourceFace { operand: layer.operand, face: layer.caps[end].1 }
    };
    let count = overlay.point_count() as u32;
    let lifted = |level: f64, point: DVec2| right * point.x + up * point.y + axis * level;
    let points: Vec<DVec3> = (0..2 * count)
        .map(|name| lifted(levels[(name / count) as usize], overlay.point(name % count)))
        .collect();

    let mut faces = CutFaces::default();
    let mut walls: Vec<(Edge, SourceFace)> = Vec::new();
    for border in &borders {
        for (layer, other, edge @ [from, to]) in
            [(border.left, border.right, border.edge), (border.right, border.left, reversed(border.edge))]
        {
            let Some(layer) = layer else { continue };
            faces.add(cap(layer, 0), [[to, from]]);
            faces.add(cap(layer, 1), [[from + count, to + count]]);
            if let Some(other) = other {
                faces.neighbours.extend([0, 1].map(|end| [cap(layer, end), cap(other, end)]));
            } else {
                let side = sides[border.origin as usize];
                faces.add(side, planar::around(&[from, to, to + count, from + count]));
                walls.push((edge, side));
            }
        }
    }
    let leaving: FxHashMap<u32, (u32, SourceFace)> =
        walls.iter().map(|&([from, to], side)| (from, (to, side))).collect();
    for ([from, to], side) in walls {
        if let Some(&(next, onward)) = leaving.get(&to)
            && lies_on(points[from as usize], points[next as usize], points[to as usize]).is_some()
        {
            faces.neighbours.push([side, onward]);
        }
    }
    let mut assembly = Assembly { points, intact: Vec::new(), cut_faces: faces.merged(operands, operation) };
    assembly.drop_collinear_points(operands);
    Ok(assembly)
}

#[derive(Default)]
struct CutFaces {
    edges: BTreeMap<SourceFace, Vec<Edge>>,
    /// Pairs that adjoin in one plane.
    neighbours: Vec<[SourceFace; 2]>,
}

impl CutFaces {
    fn add(&mut self, source: SourceFace, edges: impl IntoIterator<Item = Edge>) {
        self.edges.entry(source).or_default().extend(edges);
    }

    fn merged(mut self, operands: &[Operand], operation: Operation) -> Vec<CutFace> {
        let (sources, edges): (Vec<_>, Vec<_>) = self.edges.into_iter().unzip();
        let mut merged = Partition::new(sources.len());
        self.neighbours.sort_unstable();
        self.neighbours.dedup();
        for pair in self.neighbours.into_iter().filter(|&[a, b]| may_merge(operands, a, b)) {
            let [a, b] = pair.map(|source| sources.partition_point(|other| *other < source) as u32);
            merged.join(a, b);
        }
        let cut_face = |set: Vec<u32>| {
            let mut joined = set.iter().flat_map(|&member| &edges[member as usize]).copied().collect();
            planar::cancel(&mut joined);
            let source = sources[set[0] as usize];
            CutFace { source, flipped: operation.flips(source.operand), edges: joined.into() }
        };
        merged.sets().into_iter().map(cut_face).collect()
    }
}

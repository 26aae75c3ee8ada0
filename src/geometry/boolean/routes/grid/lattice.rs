//! Finding the axes that operands share, and the grid of their coordinates.

use crate::base::digest::float_key;
use crate::base::parallel::join_if;
use crate::geometry::boolean::{Operand, Operation};
use crate::geometry::planar::Edge;
use crate::geometry::{Bounds, FLUSH, Mesh};
use glam::{DMat3, DVec3, UVec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

pub type LatticeNode = [u32; 3];

/// An operand whose edges all run along the axes.
pub struct Member {
    pub operand: u32,
    pub mirrored: bool,
    /// For each face, between positions. Copies of one mesh share them.
    pub outlines: Arc<[Vec<Edge>]>,
    /// For each position.
    pub nodes: Vec<LatticeNode>,
}

impl Member {
    /// The axis that a face lies across, unless it has collapsed to a line.
    pub fn axis_of(&self, outline: &[Edge]) -> Option<usize> {
        let first = self.nodes[outline.first()?[0] as usize];
        let is_fixed = |edge: &Edge| UVec3::from(self.nodes[edge[0] as usize]).cmpeq(first.into()).bitmask();
        let fixed = outline.iter().fold(0b111, |fixed, edge| fixed & is_fixed(edge));
        fixed.is_power_of_two().then(|| fixed.trailing_zeros() as usize)
    }
}

pub struct Lattice {
    /// From the grid's axes to the working frame.
    pub axes: DMat3,
    /// The coordinates along each axis, rising.
    pub lines: [Vec<f64>; 3],
    pub strides: [usize; 3],
    /// The first operand, then the others that share its axes.
    pub members: Vec<Member>,
}

impl Lattice {
    /// `None` unless the first operand is made of boxes, and for a union or an intersection all the others.
    pub fn new(operands: &[Operand], operation: Operation) -> Option<Self> {
        let axes = axes_of(&operands[0])?;
        let mut outlines: FxHashMap<*const Mesh, Option<Arc<[Vec<Edge>]>>> = FxHashMap::default();
        let mut members: Vec<Member> = Vec::new();
        let mut points = Vec::new();
        for (index, operand) in (0u32..).zip(operands) {
            let mesh = operand.mesh;
            let outlines = outlines.entry(mesh).or_insert_with(|| {
                axes_of(&Operand::plain(mesh))
                    .map(|_| (0..mesh.faces.len()).map(|face| mesh.outline(face)).collect())
            });
            let first = points.len();
            let aligned = outlines.as_ref().filter(|outlines| {
                points.extend(operand.points().map(|point| axes.transpose() * point));
                let is_aligned = |&[from, to]: &Edge| {
                    let span = (points[first + to as usize] - points[first + from as usize]).abs();
                    span.element_sum() - span.max_element() < FLUSH / 10.0
                };
                let is_copy = |last: &Member| operand.is_moved_copy_of(&operands[last.operand as usize]);
                members.last().is_some_and(is_copy) || outlines.iter().flatten().all(is_aligned)
            });
            match aligned {
                Some(outlines) => {
                    let nodes = vec![[0; 3]; mesh.positions.len()];
                    members.push(Member {
                        operand: index,
                        mirrored: operand.is_mirrored(),
                        outlines: outlines.clone(),
                        nodes,
                    });
                }
                None if index > 0 && operation == Operation::Subtract => points.truncate(first),
                None => return None,
            }
        }

        let own = members[0].nodes.len();
        if operation != Operation::Union {
            let bounds = Bounds::of(points[..own].iter().copied());
            for point in &mut points {
                *point = point.clamp(bounds.min, bounds.max);
            }
        }
        let along = |axis: usize| gather_lines(points.iter().map(|point| point[axis]));
        let is_large = points.len() > 4096;
        let (x, (y, z)) = join_if(is_large, || along(0), || join_if(is_large, || along(1), || along(2)));
        for (index, node) in members.iter_mut().flat_map(|member| &mut member.nodes).enumerate() {
            *node = [x.1[index], y.1[index], z.1[index]];
        }
        let lines = [x.0, y.0, z.0];
        let strides = [1, lines[0].len(), lines[0].len().saturating_mul(lines[1].len())];
        Some(Self { axes, lines, strides, members })
    }

    pub fn node_count(&self) -> usize {
        self.strides[2].saturating_mul(self.lines[2].len())
    }

    pub fn index(&self, node: LatticeNode) -> usize {
        (0..3).map(|axis| node[axis] as usize * self.strides[axis]).sum()
    }

    pub fn point(&self, index: usize) -> DVec3 {
        let [xs, ys, zs] = &self.lines;
        let row = index / xs.len();
        self.axes * DVec3::new(xs[index % xs.len()], ys[row % ys.len()], zs[row / ys.len()])
    }
}

/// Axes that all of an operand's faces lie across, if it has such.
fn axes_of(operand: &Operand) -> Option<DMat3> {
    let turn = operand.normal_matrix();
    let normals = || {
        (0..operand.mesh.faces.len()).map(|face| (turn * operand.mesh.face_normal(face)).normalize_or_zero())
    };
    let first = normals().next()?;
    // If this one is not square to the first, no axes fit; a round mesh is thus refused after a few faces.
    let second =
        normals().find(|normal| normal.dot(first).abs() < 1.0 - 1e-6)?.reject_from(first).try_normalize()?;
    // The working frame's own axes keep coordinates exactly as they are.
    [DMat3::IDENTITY, DMat3::from_cols(first, second, first.cross(second))].into_iter().find(|axes| {
        normals()
            .map(|normal| (axes.transpose() * normal).abs())
            .all(|normal| normal.element_sum() - normal.max_element() < 1e-9)
    })
}

/// Distinct coordinates, and the place of each given one among them. Those within `FLUSH` are one line,
/// which lies where the earliest of them does.
fn gather_lines(coordinates: impl Iterator<Item = f64>) -> (Vec<f64>, Vec<u32>) {
    // Most coordinates repeat exactly, so only the distinct ones are sorted.
    let mut seen = FxHashMap::default();
    let mut distinct: Vec<(f64, u32)> = Vec::new();
    let mut name = |coordinate: f64| {
        *seen.entry(float_key(coordinate)).or_insert_with(|| {
            distinct.push((coordinate, distinct.len() as u32));
            distinct.len() as u32 - 1
        })
    };
    let mut places: Vec<u32> = coordinates.map(&mut name).collect();
    distinct.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let mut lines = Vec::new();
    let mut line_of = vec![0; distinct.len()];
    for run in distinct.chunk_by(|a, b| b.0 - a.0 < FLUSH) {
        for &(_, name) in run.iter() {
            line_of[name as usize] = lines.len() as u32;
        }
        lines.extend(run.iter().min_by_key(|entry| entry.1).map(|entry| entry.0));
    }
    for place in &mut places {
        *place = line_of[*place as usize];
    }
    (lines, places)
}

//! The faces between solid and empty cells, merged into polygons.

use super::lattice::{Lattice, Member};
use crate::base::cancel::{Cancel, Cancelled};
use crate::geometry::Partition;
use crate::geometry::boolean::assemble::{Assembly, CutFace};
use crate::geometry::boolean::operand::SourceFace;
use crate::geometry::boolean::surface::may_merge;
use crate::geometry::boolean::{Operand, Operation};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const NO_OWNER: u32 = u32::MAX;

/// An operand's face in one plane of the grid.
struct Claim<'a> {
    member: &'a Member,
    face: u32,
}

impl Claim<'_> {
    /// Whether in the result it faces along the axis, not against it.
    fn is_forward(&self, axis: usize, operation: Operation) -> bool {
        let area: i64 =
            self.edges(axis).map(|[from, to]| from[0] as i64 * (to[1] as i64 - from[1] as i64)).sum();
        (area > 0) ^ self.member.mirrored ^ operation.flips(self.member.operand)
    }

    fn source(&self) -> SourceFace {
        SourceFace { operand: self.member.operand, face: self.face }
    }

    /// The outline in the coordinates of the plane across `axis`.
    fn edges(&self, axis: usize) -> impl Iterator<Item = [[usize; 2]; 2]> + Clone + '_ {
        let [across, along] = [(axis + 1) % 3, (axis + 2) % 3];
        let flat = move |end: u32| {
            let node = &self.member.nodes[end as usize];
            [node[across] as usize, node[along] as usize]
        };
        self.member.outlines[self.face as usize].iter().map(move |&[from, to]| [flat(from), flat(to)])
    }
}

/// One cell's length of a face's outline.
struct CellEdge {
    cut_face: u32,
    from: u32,
    by: i32,
    axis: u8,
}

pub fn trace(
    operands: &[Operand],
    lattice: &Lattice,
    solid: &[bool],
    operation: Operation,
    cancel: &Cancel,
) -> Result<Assembly, Cancelled> {
    let tracer = Tracer { operands, lattice, solid, operation };
    let mut planes =
        lattice.lines.each_ref().map(|lines| lines.iter().map(|_| Vec::new()).collect::<Vec<_>>());
    for member in &lattice.members {
        for (face, outline) in (0u32..).zip(member.outlines.iter()) {
            if let Some(axis) = member.axis_of(outline) {
                let level = member.nodes[outline[0][0] as usize][axis];
                planes[axis][level as usize].push(Claim { member, face });
            }
        }
    }
    let places: Vec<(usize, usize)> =
        (0..3).flat_map(|axis| (0..planes[axis].len()).map(move |level| (axis, level))).collect();
    let trace = |&(axis, level): &(usize, usize)| {
        cancel.check().map(|()| tracer.plane(axis, level, &planes[axis][level]))
    };
    // A small grid is not worth handing to another thread.
    let least = if solid.len() < 4096 { usize::MAX } else { 1 };
    Ok(tracer.join(places.par_iter().with_min_len(least).map(trace).collect::<Result<_, _>>()?))
}

struct Tracer<'a> {
    operands: &'a [Operand<'a>],
    lattice: &'a Lattice,
    solid: &'a [bool],
    operation: Operation,
}

/// The faces in one plane, with their outlines still in steps.
#[derive(Default)]
struct Traced {
    cut_faces: Vec<CutFace>,
    steps: Vec<CellEdge>,
}

impl Tracer<'_> {
    fn plane(&self, axis: usize, level: usize, claims: &[Claim]) -> Traced {
        let [across, along] = [(axis + 1) % 3, (axis + 2) % 3];
        let [width, height] = [across, along].map(|axis| self.lattice.lines[axis].len());
        let strides = self.lattice.strides;
        let node = |u: usize, v: usize| level * strides[axis] + u * strides[across] + v * strides[along];

        let forward: Vec<bool> = claims.iter().map(|claim| claim.is_forward(axis, self.operation)).collect();

        // The last row and column start no cell, so they stay empty and close every outline.
        let mut owners = vec![NO_OWNER; width * height];
        for (index, claim) in (0u32..).zip(claims) {
            cells_within(claim.edges(axis), |u, v| {
                let ahead = self.solid[node(u, v)];
                let behind = level > 0 && self.solid[node(u, v) - strides[axis]];
                if ahead != behind && behind == forward[index as usize] && owners[v * width + u] == NO_OWNER {
                    owners[v * width + u] = index;
                }
            });
        }

        // Each border as its start, whether it runs across, and the owners to its left and right.
        let mut borders = Vec::with_capacity(4 * claims.len());
        let mut merged = Partition::new(claims.len());
        let mut can_merge = FxHashMap::default();
        for v in 0..height {
            for u in 0..width {
                let here = owners[v * width + u];
                let below = if v > 0 { owners[(v - 1) * width + u] } else { NO_OWNER };
                let before = if u > 0 { owners[v * width + u - 1] } else { NO_OWNER };
                for (way, pair @ [left, right]) in [(across, [here, below]), (along, [before, here])] {
                    if left == right {
                        continue;
                    }
                    let merges = || {
                        let [a, b] = pair.map(|owner| owner as usize);
                        forward[a] == forward[b]
                            && may_merge(self.operands, claims[a].source(), claims[b].source())
                    };
                    if !pair.contains(&NO_OWNER) && *can_merge.entry(pair).or_insert_with(merges) {
                        merged.join(left, right);
                    } else {
                        borders.push((node(u, v) as u32, way as u8, pair));
                    }
                }
            }
        }

        let mut cut_face_of = vec![NO_OWNER; claims.len()];
        let mut traced = Traced::default();
        traced.steps.reserve(borders.len());
        traced.cut_faces.reserve(claims.len().min(borders.len() / 4));
        for (start, way, pair) in borders {
            let stride = strides[usize::from(way)] as u32;
            for (owner, is_left) in
                [(pair[0], true), (pair[1], false)].into_iter().filter(|side| side.0 != NO_OWNER)
            {
                let first = merged.first(owner) as usize;
                if cut_face_of[first] == NO_OWNER {
                    cut_face_of[first] = traced.cut_faces.len() as u32;
                    let source = claims[first].source();
                    traced.cut_faces.push(CutFace {
                        source,
                        flipped: self.operation.flips(source.operand),
                        edges: SmallVec::new(),
                    });
                }
                let (from, by) = if is_left == forward[first] { (start, 1) } else { (start + stride, -1) };
                traced.steps.push(CellEdge {
                    cut_face: cut_face_of[first],
                    from,
                    by: by * stride as i32,
                    axis: way,
                });
            }
        }
        traced
    }

    /// Joins steps into edges between corners. A node is a corner of every face if it is one of any, so there
    /// are no T-junctions.
    fn join(&self, mut planes: Vec<Traced>) -> Assembly {
        // For each node, a bit for each axis along which an edge touches it.
        let mut axes_at = vec![0u8; self.solid.len()];
        for step in planes.iter().flat_map(|plane| &plane.steps) {
            axes_at[step.from as usize] |= 1 << step.axis;
        }
        let is_corner = |node: u32| !axes_at[node as usize].is_power_of_two();
        let corners = axes_at.iter().filter(|axes| axes.count_ones() > 1).count();
        let mut points = Vec::with_capacity(corners);
        let mut names = vec![0u32; axes_at.len()];
        for Traced { cut_faces, steps } in &mut planes {
            for step in steps.iter().filter(|step| is_corner(step.from)) {
                let mut to = step.from.wrapping_add_signed(step.by);
                while !is_corner(to) {
                    to = to.wrapping_add_signed(step.by);
                }
                let mut name = |node: u32| {
                    let name = &mut names[node as usize];
                    if *name == 0 {
                        points.push(self.lattice.point(node as usize));
                        *name = points.len() as u32;
                    }
                    *name - 1
                };
                cut_faces[step.cut_face as usize].edges.push([name(step.from), name(to)]);
            }
        }
        let mut cut_faces = Vec::with_capacity(planes.iter().map(|plane| plane.cut_faces.len()).sum());
        for plane in planes {
            cut_faces.extend(plane.cut_faces);
        }
        Assembly { points, intact: Vec::new(), cut_faces }
    }
}

/// Visits the cells inside an outline whose edges run along the axes.
fn cells_within(edges: impl Iterator<Item = [[usize; 2]; 2]> + Clone, mut visit: impl FnMut(usize, usize)) {
    let mut crossings = SmallVec::<[[usize; 2]; 16]>::new();
    for [[u, from], [_, to]] in edges {
        for v in from.min(to)..from.max(to) {
            crossings.push([v, u]);
        }
    }
    crossings.sort_unstable();
    for &[[v, from], [_, to]] in crossings.as_chunks().0 {
        for u in from..to {
            visit(u, v);
        }
    }
}

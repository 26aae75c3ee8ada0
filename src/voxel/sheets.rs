//! Giving a leaf one vertex for each sheet of surface that passes through it.
//!
//! On a face between two leaves, the crossings on its rim pair up into segments. Around a leaf, segments join
//! crossings into loops, and each loop is a sheet. So every segment has two quads, and every vertex one fan.

use super::contour::Contour;
use super::crossing::Crossing;
use super::hermite::HermiteSample;
use super::octree::{DualVertex, NO_VERTEX, Octree};
use super::qef::{CLEARANCE, Qef};
use crate::field::Result;
use crate::geometry::{Bounds, Partition};
use glam::{DVec3, UVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub struct Sheets {
    pub vertices: Vec<DualVertex>,
    /// For each crossing, the vertex in each of its leaves.
    pub quads: Vec<[u32; 4]>,
    /// The quads that need more points: a vertex in the middle, and perhaps one after each corner.
    pub fans: FxHashMap<u32, (u32, [Option<u32>; 4])>,
}

/// One of the four leaves of a crossing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LeafVisit {
    leaf: u32,
    crossing: u32,
    slot: u8,
}

/// The sheets that pass through one leaf.
struct LeafSheets {
    /// A vertex for each sheet. There are none if the leaf's own vertex serves.
    vertices: Vec<DualVertex>,
    /// For each visit, the index of its sheet.
    sheet_of: SmallVec<[u32; 12]>,
    /// The segments of faces that have several: the visit whose quad leaves the leaf there, and the one that enters.
    shared: Vec<[LeafVisit; 2]>,
}

struct SheetSeparator<'a> {
    contour: &'a Contour<'a>,
    octree: &'a Octree,
    crossings: &'a [Crossing],
}

pub fn separate(contour: &Contour, octree: &Octree, crossings: &[Crossing]) -> Result<Sheets> {
    let own_vertices = |crossing: &Crossing| crossing.leaves.map(|leaf| octree.nodes[leaf as usize].link);
    let mut sheets = Sheets {
        vertices: octree.vertices.clone(),
        quads: crossings.par_iter().map(own_vertices).collect(),
        fans: FxHashMap::default(),
    };
    // Beside finer cells, the signs of a leaf's corners do not show every sheet in it.
    let mut may_have_several = vec![false; octree.nodes.len()];
    for (crossing, quad) in crossings.iter().zip(&sheets.quads) {
        for (&leaf, &vertex) in crossing.leaves.iter().zip(quad) {
            let is_coarser = contour.grid.coarse > 1 && octree.nodes[leaf as usize].size > crossing.length;
            may_have_several[leaf as usize] |= vertex == NO_VERTEX || is_coarser;
        }
    }
    let mut visits = Vec::new();
    for (crossing, Crossing { leaves, .. }) in (0u32..).zip(crossings) {
        visits.extend(
            (0u8..)
                .zip(leaves)
                .filter(|(_, leaf)| may_have_several[**leaf as usize])
                .map(|(slot, &leaf)| LeafVisit { leaf, crossing, slot }),
        );
    }
    visits.par_sort_unstable();
    let separator = SheetSeparator { contour, octree, crossings };
    let by_leaf = visits.chunk_by(|a, b| a.leaf == b.leaf).collect::<Vec<_>>();
    let separated: Vec<Result<LeafSheets>> =
        by_leaf.par_iter().map(|visits| separator.leaf(visits)).collect();
    let mut shared = Vec::new();
    for (visits, separated) in by_leaf.into_iter().zip(separated) {
        let separated = separated?;
        let first = sheets.vertices.len() as u32;
        for (visit, sheet) in visits.iter().zip(separated.sheet_of).filter(|_| !separated.vertices.is_empty())
        {
            sheets.quads[visit.crossing as usize][usize::from(visit.slot)] = first + sheet;
        }
        sheets.vertices.extend(separated.vertices);
        shared.extend(separated.shared);
    }
    separator.split_doubled_segments(&mut sheets, shared)?;
    Ok(sheets)
}

impl SheetSeparator<'_> {
    fn ends(&self, crossing: &Crossing) -> [DVec3; 2] {
        let ends =
            [crossing.start, crossing.start + UVec3::AXES[usize::from(crossing.axis)] * crossing.length];
        if crossing.rises { ends } else { [ends[1], ends[0]] }.map(|end| self.contour.grid.point(end))
    }

    fn middle(&self, visit: LeafVisit) -> DVec3 {
        let [inside, outside] = self.ends(&self.crossings[visit.crossing as usize]);
        inside.midpoint(outside)
    }

    fn hit(&self, crossing: u32) -> Result<HermiteSample> {
        let Contour { grid, field, .. } = self.contour;
        let crossing = &self.crossings[crossing as usize];
        grid.hit_between(field, crossing.axis.into(), self.ends(crossing))
    }

    fn cube(&self, leaf: u32) -> Bounds {
        let node = &self.octree.nodes[leaf as usize];
        self.contour.grid.cube(node.corner, node.size)
    }

    fn leaf(&self, visits: &[LeafVisit]) -> Result<LeafSheets> {
        self.contour.cancel.check()?;
        let leaf = visits[0].leaf;
        let mut loops = Partition::new(visits.len());
        let mut shared = Vec::new();
        // Each side of a quad that runs to or from this leaf: the other leaf, the visit, and whether it leaves.
        let mut sides = SmallVec::<[(u32, u32, bool); 24]>::new();
        for (index, visit) in (0u32..).zip(visits) {
            let leaves = self.crossings[visit.crossing as usize].leaves;
            let others = [(1, true), (3, false)]
                .map(|(step, leaves_here)| (leaves[usize::from(visit.slot + step) % 4], index, leaves_here));
            sides.extend(others.into_iter().filter(|side| side.0 != leaf));
            if index > 0 && visits[index as usize - 1].crossing == visit.crossing {
                loops.join(index - 1, index);
            }
        }
        sides.sort_unstable();
        for face in sides.chunk_by_mut(|a, b| a.0 == b.0) {
            if face.len() > 2 {
                self.order_rim(leaf, visits, face);
            }
            for &[a, b] in face.as_chunks().0 {
                loops.join(a.1, b.1);
                if face.len() > 2 {
                    shared.push(if a.2 { [a, b] } else { [b, a] }.map(|side| visits[side.1 as usize]));
                }
            }
        }
        let loops = loops.sets();
        let mut sheet_of = SmallVec::from_elem(0, visits.len());
        let mut vertices = Vec::new();
        let has_its_vertex = loops.len() == 1 && self.octree.nodes[leaf as usize].link != NO_VERTEX;
        for (sheet, members) in (0u32..).zip(&loops).filter(|_| !has_its_vertex) {
            let mut qef = Qef::NONE;
            let mut middle = DVec3::ZERO;
            for &member in members {
                sheet_of[member as usize] = sheet;
                qef.add(self.contour.grid, &self.hit(visits[member as usize].crossing)?);
                middle += self.middle(visits[member as usize]) / members.len() as f64;
            }
            // Each vertex leans toward its own edges, so sheets that touch in the field stay apart in the mesh.
            let cube = self.cube(leaf);
            let lean = 20.0 * CLEARANCE * f64::from(sheet + 1);
            let mut vertex = qef.vertex(self.contour, &cube);
            vertex.point = qef.pinned(
                self.contour.grid,
                vertex.point.lerp(middle.lerp(cube.centre(), 0.25), lean.min(0.5)),
            );
            vertices.push(vertex);
        }
        Ok(LeafSheets { vertices, sheet_of, shared })
    }

    /// Puts the crossings on the rim of a face in order, starting so that neighbours pair up. The sign at the
    /// face's centre decides, so the leaves on both sides agree.
    fn order_rim(&self, leaf: u32, visits: &[LeafVisit], rim: &mut [(u32, u32, bool)]) {
        let ours = self.cube(leaf);
        let theirs = self.cube(rim[0].0);
        let face = Bounds { min: ours.min.max(theirs.min), max: ours.max.min(theirs.max) };
        let centre = face.centre();
        let across = face.size().min_position();
        let angle = |side: &(u32, u32, bool)| {
            let offset = self.middle(visits[side.1 as usize]) - centre;
            offset[(across + 2) % 3].atan2(offset[(across + 1) % 3])
        };
        rim.sort_by(|a, b| angle(a).total_cmp(&angle(b)));
        let [inside, outside] = self.ends(&self.crossings[visits[rim[0].1 as usize].crossing as usize]);
        let inside_follows = (outside - centre).cross(inside - centre)[across] > 0.0;
        let centre_is_inside = self.contour.grid.holds(centre) && self.contour.field.value(centre) < 0.0;
        if inside_follows == centre_is_inside {
            rim.rotate_left(1);
        }
    }

    /// Two segments of one face may join the same two vertices. Each then gets a vertex in its middle, or four
    /// quads would share one edge.
    fn split_doubled_segments(&self, sheets: &mut Sheets, shared: Vec<[LeafVisit; 2]>) -> Result<()> {
        let ends = |[leaving, _]: &[LeafVisit; 2]| {
            [0, 1].map(|step| sheets.quads[leaving.crossing as usize][usize::from(leaving.slot + step) % 4])
        };
        let mut segments: Vec<_> = shared
            .into_iter()
            .map(|segment| (ends(&segment), segment))
            .filter(|([from, to], _)| from < to)
            .collect();
        segments.sort_unstable();
        for (_, [leaving, entering]) in
            segments.chunk_by(|a, b| a.0 == b.0).filter(|doubled| doubled.len() > 1).flatten()
        {
            let between = sheets.vertices.len() as u32;
            let [a, b] = [self.edge_vertex(*leaving)?, self.edge_vertex(*entering)?];
            let ours = self.cube(leaving.leaf);
            let theirs = self
                .cube(self.crossings[leaving.crossing as usize].leaves[usize::from(leaving.slot + 1) % 4]);
            let centre = ours.min.max(theirs.min).midpoint(ours.max.min(theirs.max));
            let bounds = self.contour.grid.bounds;
            sheets.vertices.push(DualVertex {
                point: a.point.midpoint(b.point).lerp(centre, 0.01).clamp(bounds.min, bounds.max),
                is_crease: true,
                ..a
            });
            for (visit, slot, vertex) in [(leaving, leaving.slot, a), (entering, (entering.slot + 3) % 4, b)]
            {
                let fan = sheets.fans.entry(visit.crossing).or_insert_with(|| {
                    sheets.vertices.push(vertex);
                    (sheets.vertices.len() as u32 - 1, [None; 4])
                });
                fan.1[usize::from(slot)] = Some(between);
            }
        }
        Ok(())
    }

    /// Where a crossing's edge is crossed, but never right at an end, which other edges share.
    fn edge_vertex(&self, visit: LeafVisit) -> Result<DualVertex> {
        let hit = self.hit(visit.crossing)?;
        let point = if hit.cut.is_some() { hit.point } else { hit.point.lerp(self.middle(visit), 0.01) };
        Ok(DualVertex { point, normal: hit.normal.as_vec3(), is_crease: false })
    }
}

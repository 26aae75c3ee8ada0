//! Giving a leaf one spot for each sheet of surface that passes through it.
//!
//! On a face between two leaves, the crossings on its rim pair up into segments. Around a leaf, segments join
//! crossings into loops, and each loop is a sheet. So every segment has two patches, and every spot one fan.

use super::crossing::Crossing;
use super::fit::{CLEARANCE, Fit};
use super::grid::Hit;
use super::octree::{NO_SPOT, Octree, Spot};
use super::{Contour, Result};
use crate::geometry::{Bounds, Partition};
use glam::{DVec3, UVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub struct Sheets {
    pub spots: Vec<Spot>,
    /// For each crossing, the spot in each of its leaves.
    pub patches: Vec<[u32; 4]>,
    /// The patches that need more points: a spot in the middle, and perhaps one after each corner.
    pub fans: FxHashMap<u32, (u32, [Option<u32>; 4])>,
}

/// One of the four leaves of a crossing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Visit {
    leaf: u32,
    crossing: u32,
    slot: u8,
}

/// What one leaf holds.
struct Sorted {
    /// Empty if the leaf's own spot serves.
    spots: Vec<Spot>,
    /// For each visit, which of those.
    sheet_of: SmallVec<[u32; 12]>,
    /// The segments of faces that have several: the visit whose patch leaves the leaf there, and the one that enters.
    shared: Vec<[Visit; 2]>,
}

struct Sorter<'a> {
    contour: &'a Contour<'a>,
    octree: &'a Octree,
    crossings: &'a [Crossing],
}

pub fn sort_out(contour: &Contour, octree: &Octree, crossings: &[Crossing]) -> Result<Sheets> {
    let own_spots = |crossing: &Crossing| crossing.leaves.map(|leaf| octree.nodes[leaf as usize].link);
    let mut sheets = Sheets {
        spots: octree.spots.clone(),
        patches: crossings.par_iter().map(own_spots).collect(),
        fans: FxHashMap::default(),
    };
    // Beside finer cells, a leaf's corners do not tell all that crosses it.
    let mut is_doubtful = vec![false; octree.nodes.len()];
    for (crossing, patch) in crossings.iter().zip(&sheets.patches) {
        for (&leaf, &spot) in crossing.leaves.iter().zip(patch) {
            let is_coarser = contour.grid.coarse > 1 && octree.nodes[leaf as usize].size > crossing.length;
            is_doubtful[leaf as usize] |= spot == NO_SPOT || is_coarser;
        }
    }
    let mut visits = Vec::new();
    for (crossing, Crossing { leaves, .. }) in (0u32..).zip(crossings) {
        visits.extend(
            (0u8..).zip(leaves).filter(|(_, leaf)| is_doubtful[**leaf as usize]).map(|(slot, &leaf)| Visit {
                leaf,
                crossing,
                slot,
            }),
        );
    }
    visits.par_sort_unstable();
    let (sorter, by_leaf) =
        (Sorter { contour, octree, crossings }, visits.chunk_by(|a, b| a.leaf == b.leaf).collect::<Vec<_>>());
    let sorted: Vec<Result<Sorted>> = by_leaf.par_iter().map(|visits| sorter.leaf(visits)).collect();
    let mut shared = Vec::new();
    for (visits, sorted) in by_leaf.into_iter().zip(sorted) {
        let (sorted, first) = (sorted?, sheets.spots.len() as u32);
        for (visit, sheet) in visits.iter().zip(sorted.sheet_of).filter(|_| !sorted.spots.is_empty()) {
            sheets.patches[visit.crossing as usize][usize::from(visit.slot)] = first + sheet;
        }
        sheets.spots.extend(sorted.spots);
        shared.extend(sorted.shared);
    }
    sorter.part_twins(&mut sheets, shared)?;
    Ok(sheets)
}

impl Sorter<'_> {
    fn ends(&self, crossing: &Crossing) -> [DVec3; 2] {
        let ends =
            [crossing.start, crossing.start + UVec3::AXES[usize::from(crossing.axis)] * crossing.length];
        if crossing.rises { ends } else { [ends[1], ends[0]] }.map(|end| self.contour.grid.point(end))
    }

    fn middle(&self, visit: Visit) -> DVec3 {
        let [inside, outside] = self.ends(&self.crossings[visit.crossing as usize]);
        inside.midpoint(outside)
    }

    fn hit(&self, crossing: u32) -> Result<Hit> {
        let (Contour { grid, field, .. }, crossing) = (self.contour, &self.crossings[crossing as usize]);
        let [inside, outside] = self.ends(crossing);
        grid.hit(
            field,
            crossing.axis.into(),
            [(inside, grid.sample(field, inside)?), (outside, grid.sample(field, outside)?)],
        )
    }

    fn cube(&self, leaf: u32) -> Bounds {
        let node = &self.octree.nodes[leaf as usize];
        self.contour.grid.cube(node.corner, node.size)
    }

    fn leaf(&self, visits: &[Visit]) -> Result<Sorted> {
        self.contour.cancel.check()?;
        let leaf = visits[0].leaf;
        let (mut loops, mut shared) = (Partition::new(visits.len()), Vec::new());
        // Each side of a patch that runs to or from this leaf: the other leaf, the visit, and whether it leaves.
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
                shared.extend(
                    (face.len() > 2)
                        .then(|| if a.2 { [a, b] } else { [b, a] }.map(|side| visits[side.1 as usize])),
                );
            }
        }
        let (loops, mut sheet_of, mut spots) =
            (loops.sets(), SmallVec::from_elem(0, visits.len()), Vec::new());
        let has_its_spot = loops.len() == 1 && self.octree.nodes[leaf as usize].link != NO_SPOT;
        for (sheet, members) in (0u32..).zip(&loops).filter(|_| !has_its_spot) {
            let (mut fit, mut middle) = (Fit::NONE, DVec3::ZERO);
            for &member in members {
                sheet_of[member as usize] = sheet;
                fit.add(&self.contour.grid, &self.hit(visits[member as usize].crossing)?);
                middle += self.middle(visits[member as usize]) / members.len() as f64;
            }
            // Each spot leans toward its own edges, so sheets that touch in the field stay apart in the mesh.
            let (cube, lean) = (self.cube(leaf), 20.0 * CLEARANCE * f64::from(sheet + 1));
            let mut spot = fit.spot(self.contour, &cube);
            spot.point = fit
                .pinned(&self.contour.grid, spot.point.lerp(middle.lerp(cube.centre(), 0.25), lean.min(0.5)));
            spots.push(spot);
        }
        Ok(Sorted { spots, sheet_of, shared })
    }

    /// Puts the crossings on the rim of a face in order, starting so that neighbours pair up. The sign at the
    /// face's centre decides, so the leaves on both sides agree.
    fn order_rim(&self, leaf: u32, visits: &[Visit], rim: &mut [(u32, u32, bool)]) {
        let (ours, theirs) = (self.cube(leaf), self.cube(rim[0].0));
        let face = Bounds { min: ours.min.max(theirs.min), max: ours.max.min(theirs.max) };
        let (centre, across) = (face.centre(), face.size().min_position());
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

    /// Two segments of one face may join the same two spots. Each then gets a spot in its middle, or four
    /// patches would share one edge.
    fn part_twins(&self, sheets: &mut Sheets, shared: Vec<[Visit; 2]>) -> Result<()> {
        let ends = |[leaving, _]: &[Visit; 2]| {
            [0, 1].map(|step| sheets.patches[leaving.crossing as usize][usize::from(leaving.slot + step) % 4])
        };
        let mut segments: Vec<_> = shared
            .into_iter()
            .map(|segment| (ends(&segment), segment))
            .filter(|([from, to], _)| from < to)
            .collect();
        segments.sort_unstable();
        for (_, [leaving, entering]) in
            segments.chunk_by(|a, b| a.0 == b.0).filter(|twins| twins.len() > 1).flatten()
        {
            let between = sheets.spots.len() as u32;
            let [a, b] = [self.edge_spot(*leaving)?, self.edge_spot(*entering)?];
            let (ours, theirs) = (
                self.cube(leaving.leaf),
                self.cube(
                    self.crossings[leaving.crossing as usize].leaves[usize::from(leaving.slot + 1) % 4],
                ),
            );
            let centre = ours.min.max(theirs.min).midpoint(ours.max.min(theirs.max));
            let bounds = self.contour.grid.bounds;
            sheets.spots.push(Spot {
                point: a.point.midpoint(b.point).lerp(centre, 0.01).clamp(bounds.min, bounds.max),
                is_crease: true,
                ..a
            });
            for (visit, slot, spot) in [(leaving, leaving.slot, a), (entering, (entering.slot + 3) % 4, b)] {
                let fan = sheets.fans.entry(visit.crossing).or_insert_with(|| {
                    sheets.spots.push(spot);
                    (sheets.spots.len() as u32 - 1, [None; 4])
                });
                fan.1[usize::from(slot)] = Some(between);
            }
        }
        Ok(())
    }

    /// Where a crossing's edge is crossed, but never right at an end, which other edges share.
    fn edge_spot(&self, visit: Visit) -> Result<Spot> {
        let hit = self.hit(visit.crossing)?;
        let point = if hit.cut.is_some() { hit.point } else { hit.point.lerp(self.middle(visit), 0.01) };
        Ok(Spot { point, normal: hit.normal.as_vec3(), is_crease: false })
    }
}

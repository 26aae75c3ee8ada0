//! One round of collapses, no two of which share a point.

use super::deviation::{Deviation, Star};
use super::surface::{Freedom, GONE, Limit, Surface};
use crate::geometry::FLUSH;
use crate::geometry::planar::Edge;
use crate::geometry::triangle::{cross, share_along};
use glam::DVec3;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use std::ops::{Add, Mul};

/// The cosine of the most that a collapse may tip a triangle, 75°.
const MOST_TIPPING: f64 = 0.25;

/// Of edges that cost nothing, the shortest go first, which keeps triangles stout.
const COST_OF_LENGTH: f64 = 1e-7;

/// Leaves a cost one bit of its mantissa. Edges that cost about the same then go in their order in memory.
const COARSE: u32 = !0 << 22;

type Few = SmallVec<[u32; 16]>;

/// Gives the edges that it has collapsed, each into its first end. `banned` has lasting names.
pub fn collapse_cheapest(
    surface: &mut Surface,
    most_triangles: usize,
    banned: &FxHashSet<Edge>,
) -> Vec<Edge> {
    let mut pass = Pass::new(surface);
    let mut edges = pass.priced_edges();
    if !banned.is_empty() {
        edges.retain(|&(_, edge)| !banned.contains(&pass.surface.lasting_name(edge)));
    }
    edges.par_sort_by_key(|&(cost, _)| cost);
    // Many edges wait for a neighbour's collapse. The dearer ones must not go in their place.
    let goal = ((pass.triangles_left - most_triangles).div_ceil(2)).min(edges.len() / 3);
    let dearest = edges.get(goal).map_or(f32::MAX, |&(cost, _)| 1.5 * f32::from_bits(cost));
    let mut collapsed = Vec::new();
    for (cost, edge) in edges {
        let is_enough = f32::from_bits(cost) > dearest && collapsed.len() > goal / 8;
        if is_enough || pass.triangles_left <= most_triangles {
            break;
        }
        collapsed.extend(pass.collapse(edge).map(|()| edge));
    }
    collapsed
}

/// Gives those that could still be collapsed.
pub fn collapse_these(surface: &mut Surface, mut edges: Vec<Edge>) -> Vec<Edge> {
    let mut pass = Pass::new(surface);
    edges.retain(|&edge| pass.collapse(edge).is_some());
    edges
}

struct Pass<'a> {
    surface: &'a mut Surface,
    /// The triangles round each point as the pass began, one point after another.
    fans: Vec<u32>,
    /// Where each point's begin, and lastly where they end.
    starts: Vec<u32>,
    /// For each point, whether it has been part of a collapse, so that its fan is out of date.
    is_spent: Vec<bool>,
    triangles_left: usize,
}

impl<'a> Pass<'a> {
    fn new(surface: &'a mut Surface) -> Self {
        let corners = surface.triangles.as_flattened();
        let mut starts = vec![0u32; surface.points.len() + 1];
        corners.iter().for_each(|&corner| starts[corner as usize] += 1);
        (1..starts.len()).for_each(|point| starts[point] += starts[point - 1]);
        let mut fans = vec![0; corners.len()];
        for (index, &corner) in corners.iter().enumerate() {
            starts[corner as usize] -= 1;
            fans[starts[corner as usize] as usize] = index as u32 / 3;
        }
        let is_spent = surface.freedoms.iter().map(|&freedom| freedom == Freedom::Fixed).collect();
        Self { triangles_left: surface.triangles.len(), surface, fans, starts, is_spent }
    }

    fn corners(&self, triangle: u32) -> [u32; 3] {
        self.surface.triangles[triangle as usize]
    }

    fn is_locked(&self, point: u32) -> bool {
        self.surface.freedoms[point as usize] == Freedom::Locked
    }

    fn fan(&self, point: u32) -> impl Iterator<Item = u32> + '_ {
        let range = self.starts[point as usize] as usize..self.starts[point as usize + 1] as usize;
        self.fans[range].iter().copied().filter(|&triangle| self.corners(triangle) != GONE)
    }

    /// In rising order.
    fn neighbours(&self, point: u32) -> Few {
        let mut all: Few = self
            .fan(point)
            .flat_map(|triangle| self.corners(triangle))
            .filter(|&other| other != point)
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// The cost is the bits of an `f32`, which sort as it does.
    fn priced_edges(&self) -> Vec<(u32, Edge)> {
        let from = |point: u32| {
            let is_free = move |other: u32| !(self.is_locked(point) && self.is_locked(other));
            let later =
                self.neighbours(point).into_iter().filter(move |&other| other > point && is_free(other));
            later.filter_map(move |other| {
                // The first end is the one that stays.
                let edge = if self.is_locked(other) { [other, point] } else { [point, other] };
                let (meeting, cost) = self.meeting(edge);
                self.may_be_within_limit(edge, meeting).then_some(((cost as f32).to_bits() & COARSE, edge))
            })
        };
        (0..self.surface.points.len() as u32).into_par_iter().with_min_len(2048).flat_map_iter(from).collect()
    }

    /// Rules an edge out early, by the meeting point's mean distance from the planes that it stands for.
    fn may_be_within_limit(&self, edge: Edge, meeting: DVec3) -> bool {
        let Limit::Deviation(most) = self.surface.limit else { return true };
        let quadric = self.surface.quadrics[edge[0] as usize] + self.surface.quadrics[edge[1] as usize];
        // The quadric squares its coordinates, so its rounding grows with them.
        let rounding = 64.0 * f64::EPSILON * meeting.length_squared();
        quadric.error(meeting) <= quadric.weight() * (most * most + rounding)
    }

    /// The meeting point of a collapse that keeps within the limit.
    fn meeting_within_limit(&self, star: Star) -> Option<(DVec3, Option<Deviation>)> {
        let (best, _) = self.meeting(star.edge);
        let most = match self.surface.limit {
            Limit::Radius(radius) => {
                return (best.length_squared() <= radius * radius).then_some((best, None));
            }
            Limit::Deviation(most) => most,
        };
        // A border moves least if one of its points stays.
        let ends = star.edge.into_iter().filter(|&end| self.surface.freedoms[end as usize] != Freedom::Inner);
        let ends = ends.map(|end| self.surface.points[end as usize]);
        let ends = ends.filter(|&end| end != best && !self.is_locked(star.edge[0]));
        std::iter::once(best).chain(ends).find_map(|meeting| {
            let deviation = star.deviation(meeting);
            (deviation.at_meeting <= most).then_some((meeting, Some(deviation)))
        })
    }

    /// Where the ends of an edge would meet, and at what cost.
    fn meeting(&self, edge: Edge) -> (DVec3, f64) {
        let [from, to] = edge.map(|end| self.surface.points[end as usize]);
        let quadric = self.surface.quadrics[edge[0] as usize] + self.surface.quadrics[edge[1] as usize];
        let length = COST_OF_LENGTH * from.distance_squared(to).powi(2);
        let [at_from, at_to] = [from, to].map(|end| (end, quadric.error(end)));
        if self.is_locked(edge[0]) {
            return (from, at_from.1.max(0.0) + length);
        }
        let end = if at_from.1 <= at_to.1 { at_from } else { at_to };
        // An end that does as well is exact, and so keeps a plane flat and a corner sharp.
        let free = quadric.least(from.midpoint(to));
        let free = (free, quadric.error(free));
        let (point, error) = if free.1 + length < end.1 { free } else { end };
        (point, error.max(0.0) + length)
    }

    fn collapse(&mut self, edge @ [kept, lost]: Edge) -> Option<()> {
        if edge.iter().any(|&end| self.is_spent[end as usize]) {
            return None;
        }
        let (shared, mut others): (Few, Few) =
            self.fan(kept).partition(|&triangle| self.corners(triangle).contains(&lost));
        others.extend(self.fan(lost).filter(|&triangle| !self.corners(triangle).contains(&kept)));
        let star = Star { surface: self.surface, edge, shared: &shared, others: &others };
        let (meeting, deviation) = self.meeting_within_limit(star)?;
        if !self.keeps_topology(edge, &shared, &others)
            || others.iter().any(|&triangle| self.spoils(triangle, edge, meeting))
            || !self.resize_shells(edge, meeting, shared.iter().chain(&others))
        {
            return None;
        }
        self.blend_shading(edge, meeting, &shared, &others);
        let Surface { points, quadrics, freedoms, deviations, triangles, .. } = &mut *self.surface;
        if let Some(Deviation { at_meeting, on_rim }) = deviation {
            for corner in others.iter().flat_map(|&triangle| triangles[triangle as usize]) {
                deviations[corner as usize] = deviations[corner as usize].max(on_rim);
            }
            deviations[kept as usize] = deviations[kept as usize].max(at_meeting);
        }
        shared.iter().for_each(|&triangle| triangles[triangle as usize] = GONE);
        for &triangle in &others {
            triangles[triangle as usize] =
                triangles[triangle as usize].map(|corner| if corner == lost { kept } else { corner });
        }
        let [kept, lost] = edge.map(|end| end as usize);
        points[kept] = meeting;
        quadrics[kept] = quadrics[kept] + quadrics[lost];
        if freedoms[lost] > freedoms[kept] {
            freedoms[kept] = freedoms[lost];
        }
        self.is_spent[kept] = true;
        self.is_spent[lost] = true;
        self.triangles_left -= shared.len();
        Some(())
    }

    /// The link condition of Dey, Edelsbrunner, Guha and Nekhayev.
    fn keeps_topology(&self, edge: Edge, shared: &[u32], others: &[u32]) -> bool {
        let [ours, theirs] = edge.map(|end| self.neighbours(end));
        let common: Few = ours.into_iter().filter(|point| theirs.binary_search(point).is_ok()).collect();
        let is_on_border = |point: &u32| self.surface.freedoms[*point as usize] == Freedom::Border;
        let joins = |a: u32, b: u32| {
            others.iter().filter(move |&&other| [a, b].iter().all(|end| self.corners(other).contains(end)))
        };
        match (shared.len(), &common[..]) {
            // The triangle must not be all there is of its sheet.
            (1, &[apex]) => edge.iter().any(|&end| joins(end, apex).next().is_some()),
            // Neither across a sheet from border to border, nor the end of a tetrahedron.
            (2, &[left, right]) => !edge.iter().all(is_on_border) && joins(left, right).count() < 2,
            _ => false,
        }
    }

    /// A triangle's corners before and after a collapse.
    #[inline]
    fn before_and_after(&self, triangle: u32, edge: Edge, meeting: DVec3) -> [[DVec3; 3]; 2] {
        let corners = self.corners(triangle);
        let before = corners.map(|corner| self.surface.points[corner as usize]);
        [before, [0, 1, 2].map(|at| if edge.contains(&corners[at]) { meeting } else { before[at] })]
    }

    /// Books a collapse's change to the shells of its triangles, unless one would be flattened. Gives whether it has.
    fn resize_shells<'t>(
        &mut self,
        edge: Edge,
        meeting: DVec3,
        triangles: impl Iterator<Item = &'t u32>,
    ) -> bool {
        // There are several only where shells touch at a point.
        let mut gains: SmallVec<[(u32, f64); 2]> = SmallVec::new();
        for &triangle in triangles {
            let [before, after] = self.before_and_after(triangle, edge, meeting);
            let gain = self.surface.shells.gain(before, after, meeting);
            let shell = self.surface.shadings[triangle as usize].shell;
            match gains.iter_mut().find(|(known, _)| *known == shell) {
                Some((_, total)) => *total += gain,
                None => gains.push((shell, gain)),
            }
        }
        self.surface.shells.try_resize(&gains)
    }

    /// Whether a triangle would be tipped over or flattened to a line.
    fn spoils(&self, triangle: u32, edge: Edge, meeting: DVec3) -> bool {
        let [before, after] = self.before_and_after(triangle, edge, meeting);
        let [old, new] = [before, after].map(cross);
        let span = after[0].distance_squared(after[1]) + after[0].distance_squared(after[2]);
        let is_sliver = new.length_squared() < (span * (10.0 * FLUSH).powi(2)).min(old.length_squared());
        is_sliver || old.dot(new) < MOST_TIPPING * (old.length_squared() * new.length_squared()).sqrt()
    }

    /// A normal or a UV that runs on from a collapsing triangle is taken along the edge to the meeting point.
    fn blend_shading(&mut self, edge: Edge, meeting: DVec3, shared: &[u32], others: &[u32]) {
        let [from, to] = edge.map(|end| self.surface.points[end as usize]);
        let share = share_along(meeting - from, to - from) as f32;
        for &gone in shared {
            let ends =
                edge.map(|end| self.corners(gone).iter().position(|&corner| corner == end).unwrap_or(0));
            let given = self.surface.shadings[gone as usize];
            for &other in others {
                let corners = self.corners(other);
                let moved = corners.iter().position(|corner| edge.contains(corner)).unwrap_or(0);
                let end = usize::from(corners[moved] == edge[1]);
                let shading = &mut self.surface.shadings[other as usize];
                blend(&mut shading.normals[moved], ends.map(|at| given.normals[at]), end, share);
                blend(&mut shading.uvs[moved], ends.map(|at| given.uvs[at]), end, share);
            }
        }
    }
}

fn blend<T: Copy + PartialEq + Add<Output = T> + Mul<f32, Output = T>>(
    value: &mut T,
    ends: [T; 2],
    end: usize,
    share: f32,
) {
    if *value == ends[end] {
        *value = ends[0] * (1.0 - share) + ends[1] * share;
    }
}

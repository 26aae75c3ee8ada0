//! The faces into which lines divide the plane.

use super::snapping::Stroke;
use crate::geometry::planar::{self, Edge, noding, overlay::Overlay};
use crate::geometry::{Bounds, Bvh, FLUSH, Region, Result};
use glam::DVec2;

/// The half-edge that runs the other way along the same edge.
pub fn twin(half: usize) -> usize {
    half ^ 1
}

pub fn edge_of(half: usize) -> usize {
    half / 2
}

pub struct Faces {
    pub points: Vec<DVec2>,
    pub half_edges: Vec<Edge>,
    /// For each point, the half-edges that leave it, counter-clockwise.
    pub leaving: Vec<Vec<usize>>,
    /// For each half-edge, the face on its left, unless that is unbounded.
    pub face_of: Vec<Option<usize>>,
    /// For each face, the half-edges round its outside.
    pub rings: Vec<Vec<usize>>,
}

impl Faces {
    pub fn of(strokes: &[Stroke]) -> Result<Self> {
        let mut overlay = Overlay::default();
        strokes.iter().flat_map(Stroke::segments).for_each(|ends| overlay.add(0, ends, [[0, 1]]));
        overlay.node()?;
        let edges = noding::distinct(overlay.edges().iter().map(|own| own.edge));
        let points: Vec<DVec2> = (0..overlay.point_count() as u32).map(|name| overlay.point(name)).collect();
        let half_edges: Vec<Edge> = edges.iter().flat_map(|&edge| [edge, planar::reversed(edge)]).collect();
        let mut faces = Self {
            leaving: vec![Vec::new(); points.len()],
            face_of: vec![None; half_edges.len()],
            rings: Vec::new(),
            points,
            half_edges,
        };
        let mut by_angle: Vec<usize> = (0..faces.half_edges.len()).collect();
        by_angle.sort_by(|&a, &b| faces.way(a).to_angle().total_cmp(&faces.way(b).to_angle()));
        by_angle.into_iter().for_each(|half| faces.leaving[faces.half_edges[half][0] as usize].push(half));
        faces.trace();
        Ok(faces)
    }

    pub fn ends(&self, half: usize) -> [DVec2; 2] {
        self.half_edges[half].map(|end| self.points[end as usize])
    }

    pub fn way(&self, half: usize) -> DVec2 {
        let [from, to] = self.ends(half);
        to - from
    }

    /// The half-edges that leave the point where one ends.
    pub fn onward(&self, half: usize) -> &[usize] {
        &self.leaving[self.half_edges[half][1] as usize]
    }

    pub fn corners(&self, ring: &[usize]) -> Vec<DVec2> {
        ring.iter().map(|&half| self.ends(half)[0]).collect()
    }

    pub fn longest(&self, ring: &[usize]) -> usize {
        let length = |half: &usize| self.way(*half).length_squared();
        ring.iter().copied().max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or_default()
    }

    /// A point just within the face on a ring's left.
    pub fn probe(&self, ring: &[usize]) -> DVec2 {
        let half = self.longest(ring);
        self.ends(half)[0] + self.way(half) / 2.0 + self.way(half).normalize().perp() * 100.0 * FLUSH
    }

    fn next(&self, half: usize) -> usize {
        let onward = self.onward(half);
        let back = onward.iter().position(|&other| other == twin(half)).unwrap_or_default();
        onward[(back + onward.len() - 1) % onward.len()]
    }

    fn trace(&mut self) {
        let mut is_traced = vec![false; self.half_edges.len()];
        let mut islands = Vec::new();
        for start in 0..self.half_edges.len() {
            let round = std::iter::successors(Some(start), |&half| Some(self.next(half)));
            let ring: Vec<usize> =
                round.take_while(|&half| !std::mem::replace(&mut is_traced[half], true)).collect();
            if !ring.is_empty() {
                let is_outer = planar::ring_area(&self.corners(&ring)) > FLUSH;
                if is_outer { self.rings.push(ring) } else { islands.push(ring) }
            }
        }
        let outlines: Vec<Vec<DVec2>> = self.rings.iter().map(|ring| self.corners(ring)).collect();
        let tree = Bvh::new(outlines.iter().map(|outline| Bounds::of_flat(outline.iter().copied())));
        for island in islands {
            let probe = self.probe(&island);
            let mut around = tree.near(&Bounds::of_flat([probe]));
            around.retain(|&face| planar::winding(planar::around(&outlines[face]), probe) != 0);
            let area = |face: &usize| planar::ring_area(&outlines[*face]);
            let face = around.into_iter().min_by(|a, b| area(a).total_cmp(&area(b)));
            island.into_iter().for_each(|half| self.face_of[half] = face);
        }
        for (face, ring) in self.rings.iter().enumerate() {
            ring.iter().for_each(|&half| self.face_of[half] = Some(face));
        }
    }
}

/// The pieces into which some straight cuts divide a region. A cut that ends freely divides nothing.
pub fn divided(region: &Region, cuts: &[[DVec2; 2]]) -> Result<Vec<Region>> {
    let stroke = |[from, to]: [DVec2; 2]| Stroke { points: vec![from, to], is_closed: false, region: None };
    let faces = Faces::of(&Vec::from_iter(region.sides().chain(cuts.iter().copied()).map(stroke)))?;
    let mut borders: Vec<Vec<Edge>> = vec![Vec::new(); faces.rings.len()];
    for (half, &edge) in faces.half_edges.iter().enumerate() {
        if let Some(face) = faces.face_of[half].filter(|&face| faces.face_of[twin(half)] != Some(face)) {
            borders[face].push(edge);
        }
    }
    let inside = faces.rings.iter().zip(&borders).filter(|(ring, _)| region.contains(faces.probe(ring)));
    let piece = |(_, border): (_, &Vec<Edge>)| {
        Region::within(region.plane, border, |name| faces.points[name as usize])
    };
    Ok(inside.filter_map(piece).collect())
}

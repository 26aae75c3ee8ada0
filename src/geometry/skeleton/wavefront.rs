//! The moving front, and the faces that it has swept so far.

use crate::geometry::{GrowingBvh, planar::Edge};
use glam::{DVec2, DVec3};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// The area that one side sweeps: a face of the skeleton.
#[derive(Clone)]
pub struct SweptFace {
    /// Along the side, with the inside on the left.
    pub direction: DVec2,
    /// How far inward of the origin the side lies at time zero.
    pub(super) start: f64,
    /// At which the side moves inward.
    pub speed: f64,
    /// Which of the region's sides it is. The bevel across a sharp corner is none.
    pub side: Option<usize>,
    /// Around it, between nodes. Until the front is finished, the first is the side itself.
    pub edges: Vec<Edge>,
}

impl SweptFace {
    /// How far ahead of the side a point is at a time.
    pub fn gap(&self, point: DVec2, time: f64) -> f64 {
        self.direction.perp().dot(point) - self.start - self.speed * time
    }

    /// The point so far along the side's line at a time.
    pub fn point_at(&self, along: f64, time: f64) -> DVec2 {
        self.direction * along + self.direction.perp() * (self.start + self.speed * time)
    }
}

/// A moving corner. It also stands for the piece of side from it to the next.
pub struct Corner {
    pub node: u32,
    /// Where it set out, and as z, when.
    pub origin: DVec3,
    /// `None` on a ridge, and between sides in one line that move at different speeds.
    pub velocity: Option<DVec2>,
    pub is_reflex: bool,
    /// The faces before and after it.
    pub faces: [usize; 2],
    pub previous: usize,
    pub next: usize,
    pub is_alive: bool,
}

impl Corner {
    pub fn at(&self, time: f64) -> DVec2 {
        self.origin.truncate() + self.velocity.unwrap_or_default() * (time - self.origin.z)
    }
}

pub struct Wavefront {
    /// Points, with their time as z. They are relative to `centre`, for precision at map coordinates.
    pub nodes: Vec<DVec3>,
    pub centre: DVec2,
    pub faces: Vec<SweptFace>,
    pub(super) corners: Vec<Corner>,
    pub(super) now: f64,
    pub(super) forecast: Forecast,
}

/// What may happen up to a horizon. Looking only so far ahead, a corner need only be tried against the sides near it.
#[derive(Default)]
pub struct Forecast {
    pub horizon: f64,
    /// Nothing later than this is asked for.
    pub limit: f64,
    /// How far to look ahead next time.
    pub span: f64,
    /// Corners that must be resolved at once.
    pub ridges: BTreeSet<usize>,
    /// Some will no longer hold when their time comes.
    pub queue: BinaryHeap<Reverse<Prediction>>,
    /// For each face, the corners at which its pieces start. Some may have died.
    pub pieces: Vec<SmallVec<[usize; 2]>>,
    /// They cover wherever a side can get to.
    pub sweeps: GrowingBvh<Sweep>,
    /// The ways of the reflex corners.
    pub tracks: GrowingBvh<usize>,
}

/// A stretch of a side's line, from now to the horizon.
#[derive(Clone, Copy)]
pub struct Sweep {
    pub face: usize,
    /// Where it starts and ends, measured along the side.
    pub ends: [f64; 2],
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Prediction {
    /// The bits of a time, which sort as it does since it is never negative.
    pub time: u64,
    pub corner: usize,
    pub meets: Meets,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Meets {
    /// The corner at the other end of its piece: an edge event.
    Next(usize),
    /// The line of this face's side: a split event, if a piece of the side is there by then.
    Side(usize),
}

#[derive(Clone, Copy)]
pub struct Event {
    /// Where, and as z, when.
    pub place: DVec3,
    /// The corners that are there for certain, whatever rounding says.
    pub corners: [usize; 2],
    /// The ends of the piece that is run into.
    pub piece: Option<[usize; 2]>,
}

impl Wavefront {
    pub(super) fn alive(&self) -> Vec<usize> {
        let mut alive = Vec::with_capacity(self.corners.len());
        alive.extend((0..self.corners.len()).filter(|&index| self.corners[index].is_alive));
        alive
    }

    pub(super) fn link(&mut self, from: usize, to: usize) {
        self.corners[from].next = to;
        self.corners[to].previous = from;
    }

    /// Records a corner's way to a node as an edge of both its faces.
    pub(super) fn trace(&mut self, corner: usize, to: u32) {
        let Corner { node, faces: [before, after], .. } = self.corners[corner];
        self.faces[before].edges.push([node, to]);
        self.faces[after].edges.push([to, node]);
    }
}

//! The straight skeleton, found by moving every side of a region inward at one metre per unit of time.
//!
//! There is one kind of event. Whatever meets at a point, however much, is cut loose there and joined up again by
//! direction, so simultaneous events need no cases of their own. Sides that meet head on leave a corner of no
//! angle, which runs along their ridge at once.

mod events;
mod joining;

use super::partition::Partition;
use super::planar::{self, Edge, overlay::Overlay};
use super::{FLUSH, GeometryError, Region, Result};
use crate::base::{cancel::Cancel, limits};
use events::Event;
use glam::{DVec2, DVec3};
use joining::Loose;

/// The area that one side sweeps.
pub struct Swath {
    /// Along the side, with the inside on the left.
    pub direction: DVec2,
    /// How far inward of the origin the side lies at time zero.
    start: f64,
    /// Around it, between nodes. Until the front is finished, the first is the side itself.
    pub edges: Vec<Edge>,
}

impl Swath {
    /// When the side passes a point.
    pub fn time_at(&self, point: DVec2) -> f64 {
        self.direction.perp().dot(point) - self.start
    }
}

/// A moving corner. It also stands for the piece of side from it to the next.
struct Corner {
    node: u32,
    /// Where it set out, and as z, when.
    origin: DVec3,
    /// `None` on a ridge.
    velocity: Option<DVec2>,
    is_reflex: bool,
    /// The swaths before and after it.
    swaths: [usize; 2],
    previous: usize,
    next: usize,
    is_alive: bool,
    /// When its piece shrinks to nothing.
    collapse: Option<Event>,
    /// When it runs into another piece.
    impact: Option<Event>,
}

impl Corner {
    fn at(&self, time: f64) -> DVec2 {
        self.origin.truncate() + self.velocity.unwrap_or_default() * (time - self.origin.z)
    }
}

pub struct Wavefront {
    /// Points, with their time as z. They are relative to `centre`, for precision at map coordinates.
    pub nodes: Vec<DVec3>,
    pub centre: DVec2,
    pub swaths: Vec<Swath>,
    corners: Vec<Corner>,
    alive: Vec<usize>,
    now: f64,
}

impl Wavefront {
    /// With `outward` it moves through everything but the region.
    pub fn new(region: &Region, outward: bool) -> Result<Self> {
        let (points, edges) = region.figure();
        limits::CORNERS.check(points.len())?;
        let centre = points[0].round();
        let nodes = points.iter().map(|point| (point - centre).extend(0.0)).collect();
        let mut front =
            Self { nodes, centre, swaths: Vec::new(), corners: Vec::new(), alive: Vec::new(), now: 0.0 };
        let mut ends: Vec<Vec<Loose>> = vec![Vec::new(); points.len()];
        for edge in edges {
            let edge @ [from, to] = if outward { planar::reversed(edge) } else { edge };
            let [start, end] = edge.map(|node| front.nodes[node as usize].truncate());
            let (direction, swath) = ((end - start).normalize(), front.swaths.len());
            front.swaths.push(Swath { direction, start: direction.perp().dot(start), edges: vec![edge] });
            ends[from as usize].push(Loose { swath, leaves: true, far: None });
            ends[to as usize].push(Loose { swath, leaves: false, far: None });
        }
        for (node, ends) in (0u32..).zip(ends) {
            front.join(node, ends);
        }
        // At first each swath has one piece.
        let mut first_of = vec![0; front.swaths.len()];
        front.corners.iter().enumerate().for_each(|(index, corner)| first_of[corner.swaths[1]] = index);
        for index in 0..front.corners.len() {
            front.link(first_of[front.corners[index].swaths[0]], index);
        }
        front.foresee(&front.alive.clone());
        Ok(front)
    }

    fn link(&mut self, from: usize, to: usize) {
        self.corners[from].next = to;
        self.corners[to].previous = from;
    }

    /// Goes on until `time`, or until nothing more happens.
    pub fn advance(&mut self, time: f64, cancel: &Cancel) -> Result<()> {
        // A skeleton has about two events for each side; far more means that rounding has made a loop.
        for _ in 0..16 * self.swaths.len() {
            cancel.check()?;
            match self.next_event().filter(|event| event.place.z <= time + FLUSH / 10.0) {
                Some(event) => self.resolve(event),
                None => return Ok(()),
            }
        }
        Err(GeometryError::NoSkeleton)
    }

    /// Ends every swath at `time` and starts new ones, for a change of slope.
    pub fn start_new_swaths(&mut self, time: f64) {
        for index in self.alive.clone() {
            let (node, origin) = (self.nodes.len() as u32, self.corners[index].at(time).extend(time));
            self.nodes.push(origin);
            self.trace(index, node);
            (self.corners[index].node, self.corners[index].origin) = (node, origin);
        }
        for &index in &self.alive {
            let (next, fresh) = (self.corners[index].next, self.swaths.len());
            let edge = [self.corners[index].node, self.corners[next].node];
            let old = &mut self.swaths[self.corners[index].swaths[1]];
            old.edges.push(planar::reversed(edge));
            let swath = Swath { edges: vec![edge], ..*old };
            self.swaths.push(swath);
            (self.corners[index].swaths[1], self.corners[next].swaths[0]) = (fresh, fresh);
        }
    }

    /// Records a corner's way to a node as an edge of both its swaths.
    fn trace(&mut self, corner: usize, to: u32) {
        let Corner { node, swaths: [before, after], .. } = self.corners[corner];
        self.swaths[before].edges.push([node, to]);
        self.swaths[after].edges.push([to, node]);
    }

    /// Carries every first swath back past its side, to before time zero. `outward` is the same region's, unmoved.
    fn reach_back(&mut self, mut outward: Self, time: f64, cancel: &Cancel) -> Result<()> {
        let (sides, corners, added) = (outward.swaths.len(), outward.nodes.len(), self.nodes.len() as u32);
        outward.advance(time, cancel)?;
        outward.start_new_swaths(time);
        self.nodes.extend(outward.nodes.iter().map(|node| node.with_z(-node.z)));
        let mut uses = vec![0; corners];
        self.swaths[..sides].iter().for_each(|swath| uses[swath.edges[0][0] as usize] += 1);
        for (swath, outer) in self.swaths.iter_mut().zip(&outward.swaths[..sides]) {
            let name = |node: u32| if (node as usize) < corners { node } else { node + added };
            let ends = swath.edges.remove(0);
            swath.edges.extend(outer.edges[1..].iter().map(|edge| edge.map(name)));
            // The old corner lies along a straight hip now, unless rings touch there.
            for end in ends.into_iter().filter(|&end| uses[end as usize] == 1) {
                if let [Some(arriving), Some(leaving)] =
                    [1, 0].map(|side| swath.edges.iter().position(|edge| edge[side] == end))
                {
                    swath.edges[arriving][1] = swath.edges[leaving][1];
                    swath.edges.remove(leaving);
                }
            }
        }
        Ok(())
    }

    /// Runs to the end and back to `overhang` before the start. Nodes that an edge of no length joins become one.
    pub fn finish(&mut self, region: &Region, overhang: f64, cancel: &Cancel) -> Result<()> {
        self.advance(f64::INFINITY, cancel)?;
        if !self.alive.is_empty() {
            return Err(GeometryError::NoSkeleton);
        }
        if overhang >= FLUSH {
            self.reach_back(Self::new(region, true)?, overhang, cancel)?;
        }
        let mut same = Partition::new(self.nodes.len());
        for &[from, to] in self.swaths.iter().flat_map(|swath| &swath.edges) {
            if self.nodes[from as usize].distance(self.nodes[to as usize]) < FLUSH {
                same.join(from, to);
            }
        }
        for swath in &mut self.swaths {
            swath.edges.as_flattened_mut().iter_mut().for_each(|node| *node = same.first(*node));
            swath.edges.retain(|[from, to]| from != to);
        }
        self.swaths.retain(|swath| !swath.edges.is_empty());
        Ok(())
    }
}

/// A region grown by a distance, or shrunk by a negative one, with mitred corners. `None` if nothing is left.
pub fn offset(region: &Region, distance: f64, cancel: &Cancel) -> Result<Option<Region>> {
    if distance.abs() < FLUSH {
        return Ok(Some(region.clone()));
    }
    let (outward, time) = (distance > 0.0, distance.abs());
    let mut front = Wavefront::new(region, outward)?;
    front.advance(time, cancel)?;
    let mut overlay = Overlay::default();
    for corner in front.alive.iter().map(|&index| &front.corners[index]) {
        let ends = [corner, &front.corners[corner.next]].map(|end| end.at(time) + front.centre);
        overlay.add(0, ends, [if outward { [1, 0] } else { [0, 1] }]);
    }
    overlay.node();
    let mut rings = overlay.outline(|cover| cover.winding(0) > 0);
    // Each ring starts beside the region's first point, so that sides keep their numbers.
    for ring in &mut rings {
        let gap = |index: &usize| ring[*index].distance(region.rings[0][0]);
        let first = (0..ring.len()).min_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
        ring.rotate_left(first);
    }
    Ok(Region::from_outline(region.plane, rings))
}

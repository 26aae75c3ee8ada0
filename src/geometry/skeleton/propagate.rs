//! Starting the front, moving it from event to event, and finishing its faces.

use super::joining::{LooseEnd, LooseEnds};
use super::wavefront::{Corner, Forecast, SweptFace, Wavefront};
use crate::base::cancel::Cancel;
use crate::base::limits;
use crate::geometry::{FLUSH, GeometryError, Region, Result, planar};
use glam::DVec2;

/// The greatest turn between sides that count as in one line.
const IN_ONE_LINE: f64 = 5_f64.to_radians();

impl Wavefront {
    /// With `outward` it moves through everything but the region.
    pub fn new(region: &Region, outward: bool) -> Result<Self> {
        let (points, edges) = region.figure();
        limits::CORNERS.check(points.len())?;
        let centre = points[0].round();
        let nodes = points.iter().map(|point| (point - centre).extend(0.0)).collect();
        let mut front = Self {
            nodes,
            centre,
            faces: Vec::with_capacity(edges.len()),
            corners: Vec::with_capacity(edges.len() * 3 / 2),
            now: 0.0,
            forecast: Default::default(),
        };
        let mut ends = vec![LooseEnds::new(); points.len()];
        for edge in edges {
            let edge @ [from, to] = if outward { planar::reversed(edge) } else { edge };
            let [start, end] = edge.map(|node| front.nodes[node as usize].truncate());
            let direction = (end - start).normalize();
            let face = front.faces.len();
            let start = direction.perp().dot(start);
            front.faces.push(SweptFace { direction, start, speed: 1.0, side: Some(face), edges: vec![edge] });
            ends[from as usize].push(LooseEnd { face, leaves: true, far: None });
            ends[to as usize].push(LooseEnd { face, leaves: false, far: None });
        }
        for (node, ends) in (0u32..).zip(ends) {
            front.join(node, ends);
        }
        // At first each face has one piece.
        let mut first_of = vec![0; front.faces.len()];
        for (index, corner) in front.corners.iter().enumerate() {
            first_of[corner.faces[1]] = index;
        }
        for index in 0..front.corners.len() {
            front.link(first_of[front.corners[index].faces[0]], index);
        }
        Ok(front)
    }

    /// For a front that has not moved yet: a speed for each side, of 1 at most.
    pub fn with_speeds(mut self, speeds: impl IntoIterator<Item = f64>) -> Self {
        self.faces.iter_mut().zip(speeds).for_each(|(face, speed)| face.speed = speed);
        if self.faces.iter().any(|face| face.speed != 1.0) {
            (0..self.corners.len()).for_each(|index| self.set_in_motion(index));
        }
        self
    }

    /// For a front that has not moved yet: cuts across each corner that would outrun its sides more than `limit` times.
    pub fn with_mitre_limit(mut self, limit: f64) -> Self {
        for index in 0..self.corners.len() {
            let Corner { velocity, is_reflex, faces: [before, after], .. } = self.corners[index];
            if !is_reflex {
                continue;
            }
            let (way, speed) = velocity.unwrap_or_default().normalize_and_length();
            let most = limit * self.faces[before].speed.max(self.faces[after].speed);
            if speed == 0.0 || speed <= most * (1.0 + 1e-9) {
                continue;
            }
            self.cut_across(index, -way.perp(), most);
        }
        self
    }

    /// For a front that has not moved yet: puts a step between sides of different speeds that are all but in one line.
    /// Without it the faster would take the other over.
    pub fn with_steps(mut self) -> Self {
        for index in 0..self.corners.len() {
            let [before, after] = self.corners[index].faces.map(|face| &self.faces[face]);
            if before.speed != after.speed && before.direction.dot(after.direction) > IN_ONE_LINE.cos() {
                let inward = (before.direction + after.direction).perp().normalize();
                self.cut_across(index, inward * (after.speed - before.speed).signum(), 0.0);
            }
        }
        self
    }

    /// For a front that has not moved yet: where a moving side meets a still one by a turn of less than `angle` radians,
    /// or at a reflex corner, it ends square to itself, and so keeps its length.
    pub fn with_square_ends(mut self, angle: f64) -> Self {
        for index in 0..self.corners.len() {
            let [before, after] = self.corners[index].faces.map(|face| &self.faces[face]);
            let is_still = [before, after].map(|face| face.speed == 0.0);
            if is_still[0] != is_still[1] && before.direction.angle_to(after.direction) < angle {
                self.cut_across(
                    index,
                    if is_still[0] { after.direction.perp() } else { -before.direction.perp() },
                    0.0,
                );
            }
        }
        self
    }

    /// Makes two corners of one, with a new side of no length between them.
    fn cut_across(&mut self, index: usize, direction: DVec2, speed: f64) {
        let Corner { node, origin, faces: [_, after], next, .. } = self.corners[index];
        let face = self.faces.len();
        let start = direction.perp().dot(origin.truncate());
        self.faces.push(SweptFace { direction, start, speed, side: None, edges: vec![[node; 2]] });
        let twin = self.corners.len();
        self.corners.push(Corner { faces: [face, after], ..self.corners[index] });
        self.corners[index].faces[1] = face;
        self.link(index, twin);
        self.link(twin, next);
        self.set_in_motion(index);
        self.set_in_motion(twin);
    }

    /// Goes on until `time`, or until nothing more happens.
    pub fn advance(&mut self, time: f64, cancel: &Cancel) -> Result<()> {
        let limit = time + FLUSH / 10.0;
        self.forecast = Forecast { horizon: self.now, span: self.usual_side(), limit, ..Forecast::default() };
        self.alive().into_iter().for_each(|index| self.predict_collapse_after(index));
        self.look_further(limit);
        // A skeleton has about two events for each side; far more means that rounding has made a loop.
        for _ in 0..16 * self.faces.len() {
            cancel.check()?;
            match self.next_event(limit) {
                Some(event) => self.resolve(event),
                None => return Ok(()),
            }
        }
        Err(GeometryError::NoSkeleton)
    }

    pub fn time(&self) -> f64 {
        self.now
    }

    pub fn is_finished(&self) -> bool {
        !self.corners.iter().any(|corner| corner.is_alive)
    }

    /// The median length of a piece.
    fn usual_side(&self) -> f64 {
        let length = |index: usize| {
            let corner = &self.corners[index];
            corner.at(self.now).distance_squared(self.corners[corner.next].at(self.now))
        };
        let mut squares: Vec<f64> = self.alive().into_iter().map(length).collect();
        let middle = squares.len() / 2;
        if squares.is_empty() {
            1.0
        } else {
            squares.select_nth_unstable_by(middle, f64::total_cmp).1.sqrt().max(FLUSH)
        }
    }

    /// Ends every face at `time` and starts new ones, for a change of slope.
    pub fn start_new_faces(&mut self, time: f64) {
        self.change_speeds(time, |face| Some(face.speed));
    }

    /// Ends at `time` the faces that are given a speed, and starts new ones that move at that.
    pub fn change_speeds(&mut self, time: f64, new_speed: impl Fn(&SweptFace) -> Option<f64>) {
        let speeds: Vec<Option<f64>> = self.faces.iter().map(new_speed).collect();
        let mut corners = self.alive();
        corners.retain(|&index| self.corners[index].faces.iter().any(|&face| speeds[face].is_some()));
        for &index in &corners {
            let node = self.nodes.len() as u32;
            let origin = self.corners[index].at(time).extend(time);
            self.nodes.push(origin);
            self.trace(index, node);
            self.corners[index].node = node;
            self.corners[index].origin = origin;
        }
        for &index in &corners {
            let Corner { next, faces: [_, face], .. } = self.corners[index];
            let Some(speed) = speeds[face] else { continue };
            let fresh = self.faces.len();
            let edge = [self.corners[index].node, self.corners[next].node];
            let old = &mut self.faces[face];
            old.edges.push(planar::reversed(edge));
            let face =
                SweptFace { edges: vec![edge], speed, start: old.start + (old.speed - speed) * time, ..*old };
            self.faces.push(face);
            self.corners[index].faces[1] = fresh;
            self.corners[next].faces[0] = fresh;
        }
        corners.into_iter().for_each(|index| self.set_in_motion(index));
        self.now = self.now.max(time);
    }

    /// Carries every first face back past its side, to before time zero. `outward` is the same region's, unmoved.
    fn extend_outward(&mut self, mut outward: Self, time: f64, cancel: &Cancel) -> Result<()> {
        let sides = outward.faces.len();
        let corners = outward.nodes.len();
        let added = self.nodes.len() as u32;
        outward.advance(time, cancel)?;
        outward.start_new_faces(time);
        self.nodes.extend(outward.nodes.iter().map(|node| node.with_z(-node.z)));
        let mut uses = vec![0; corners];
        for face in &self.faces[..sides] {
            uses[face.edges[0][0] as usize] += 1;
        }
        for (face, outer) in self.faces.iter_mut().zip(&outward.faces[..sides]) {
            let name = |node: u32| if (node as usize) < corners { node } else { node + added };
            let ends = face.edges.remove(0);
            face.edges.extend(outer.edges[1..].iter().map(|edge| edge.map(name)));
            // The old corner lies along a straight hip now, unless rings touch there.
            for end in ends.into_iter().filter(|&end| uses[end as usize] == 1) {
                if let [Some(arriving), Some(leaving)] =
                    [1, 0].map(|side| face.edges.iter().position(|edge| edge[side] == end))
                {
                    face.edges[arriving][1] = face.edges[leaving][1];
                    face.edges.remove(leaving);
                }
            }
        }
        Ok(())
    }

    /// Runs to the end and back to `overhang` before the start.
    pub fn finish(&mut self, region: &Region, overhang: f64, cancel: &Cancel) -> Result<()> {
        self.advance(f64::INFINITY, cancel)?;
        if !self.is_finished() {
            return Err(GeometryError::NoSkeleton);
        }
        if overhang >= FLUSH {
            self.extend_outward(Self::new(region, true)?, overhang, cancel)?;
        }
        self.tidy(FLUSH);
        Ok(())
    }
}

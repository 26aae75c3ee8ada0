//! The stretches of a wall that are clear on both sides.

use super::fabric::Fabric;
use super::layout::Line;
use crate::geometry::outline::contact::{TOUCHING, seen_along};
use crate::geometry::{Bounds, Bvh, Region};
use glam::DVec2;

/// In metres. The facets of a curve are joined until they are this wide, or would stray further than this from their chord.
const WIDE_ENOUGH: f64 = 2.3;
const MOST_BOW: f64 = 0.15;
/// The cosine of the angle within which a room's face runs along a line.
const PARALLEL: f64 = 0.999;

#[derive(Clone, Copy)]
pub struct Stretch {
    /// Along the face on the room's side, which is on its left.
    pub face: [DVec2; 2],
    pub thickness: f64,
    /// On a curve it touches the face at its middle, and the face strays so far from it.
    pub bow: Option<f64>,
}

impl Stretch {
    pub fn width(&self) -> f64 {
        self.face[0].distance(self.face[1])
    }
}

/// The sides of all the spaces, to be searched.
pub struct RoomFaces {
    /// Each after the number of its room.
    sides: Vec<(usize, [DVec2; 2])>,
    tree: Bvh,
}

impl RoomFaces {
    pub fn of(fabric: &Fabric) -> Self {
        let mut sides = Vec::new();
        for (room, space) in fabric.spaces.iter().enumerate() {
            sides.extend(space.iter().flat_map(Region::sides).map(|side| (room, side)));
        }
        Self { tree: Bvh::new(sides.iter().map(|(_, side)| Bounds::of_flat(*side))), sides }
    }

    /// Of the wall along some parts of a line. `offset` is how far to the left of that the room's face lies.
    pub fn stretches(&self, line: &Line, parts: &[[DVec2; 2]], offset: f64, thickness: f64) -> Vec<Stretch> {
        if thickness == 0.0 {
            return Vec::new();
        }
        let facets: Vec<[DVec2; 2]> = parts.iter().flat_map(|&part| self.clear(line, part, offset)).collect();
        let is_narrow = |[from, to]: &[DVec2; 2]| from.distance(*to) < WIDE_ENOUGH;
        let is_curve =
            |a: &[DVec2; 2], b: &[DVec2; 2]| is_narrow(a) && is_narrow(b) && a[1].distance(b[0]) < thickness;
        let mut stretches = Vec::new();
        for mut curve in facets.chunk_by(is_curve) {
            while !curve.is_empty() {
                let joined = |count: usize| tangent(&curve[..count], thickness);
                let may_grow = |&count: &usize| {
                    joined(count).width() < WIDE_ENOUGH
                        && joined(count + 1).bow.is_some_and(|bow| bow < MOST_BOW)
                };
                let count = 1 + (1..curve.len()).take_while(may_grow).count();
                stretches.push(joined(count));
                curve = &curve[count..];
            }
        }
        stretches
    }

    /// The sides of a room that run along a segment, at this distance to its left.
    fn faces(&self, room: usize, segment: [DVec2; 2], offset: f64) -> Vec<[DVec2; 2]> {
        let length = segment[0].distance(segment[1]);
        let is_along = |side: &[DVec2; 2]| {
            let [start, end] = side.map(seen_along(segment));
            let [low, high] = [start.x.max(0.0), end.x.min(length)];
            let middle = start.lerp(end, (low.midpoint(high) - start.x) / (end.x - start.x));
            (end - start).normalize().x > PARALLEL && high > low && (middle.y - offset).abs() < TOUCHING
        };
        let near = self.tree.near(&Bounds::of_flat(segment).grown(offset + TOUCHING)).into_iter();
        near.map(|index| self.sides[index])
            .filter(|own| own.0 == room)
            .map(|own| own.1)
            .filter(is_along)
            .collect()
    }

    /// The parts of the room's face along a segment that have the other room, or the open, behind them.
    fn clear(&self, line: &Line, segment @ [from, to]: [DVec2; 2], offset: f64) -> Vec<[DVec2; 2]> {
        let distance = |point| seen_along(segment)(point).x;
        let length = from.distance(to);
        let behind: Vec<[f64; 2]> = match line.other {
            Some(other) => self
                .faces(other, [to, from], offset)
                .into_iter()
                .map(|[start, end]| [end, start].map(distance))
                .collect(),
            None => vec![[0.0, length]],
        };
        let mut clear = Vec::new();
        for [start, end] in self.faces(line.room, segment, offset) {
            let [first, last] = [start, end].map(distance);
            let shared =
                behind.iter().map(|[low, high]| [low.max(first).max(0.0), high.min(last).min(length)]);
            let shared = shared.filter(|[low, high]| high - low > TOUCHING);
            clear.extend(shared.map(|ends| ends.map(|at| start.lerp(end, (at - first) / (last - first)))));
        }
        clear
    }
}

/// One stretch for some facets that follow each other.
fn tangent(facets: &[[DVec2; 2]], thickness: f64) -> Stretch {
    let chord = [facets[0][0], facets[facets.len() - 1][1]];
    if facets.len() == 1 {
        return Stretch { face: chord, thickness, bow: None };
    }
    let strays = facets.as_flattened().iter().map(|&point| seen_along(chord)(point).y);
    let rise = strays.max_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or_default();
    let shift = (chord[1] - chord[0]).normalize().perp() * rise;
    Stretch { face: chord.map(|end| end + shift), thickness, bow: Some(rise.abs()) }
}

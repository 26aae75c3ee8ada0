//! The rooms that some regions and paths make, and the lines between them.

use super::faces::{Faces, edge_of, twin};
use super::snapping::{self, Stroke};
use crate::geometry::outline::contact::TOUCHING;
use crate::geometry::planar::{self, Edge};
use crate::geometry::{Bounds, Bvh, Path, Plane, Region, Result};
use glam::DVec2;

/// In degrees. A line that turns by more is two.
const CORNER: f64 = 20.0;

pub struct Layout {
    pub rooms: Vec<Room>,
    pub lines: Vec<Line>,
    /// Of all the rooms together, without the kinks of a survey.
    pub outline: Region,
}

pub struct Room {
    /// The number of the region that it is, or is a part of. Where regions overlap, that is the smallest.
    pub region: Option<usize>,
    pub plan: Region,
}

/// From one junction or corner to the next.
#[derive(Clone)]
pub struct Line {
    /// It is straight, or gently curved.
    pub points: Vec<DVec2>,
    /// On its left.
    pub room: usize,
    /// On its right, unless that is outdoors. A line that ends freely has one room on both sides.
    pub other: Option<usize>,
}

impl Line {
    pub fn segments(&self) -> impl Iterator<Item = [DVec2; 2]> + '_ {
        self.points.array_windows().copied()
    }

    /// The same as the other room sees it.
    pub fn reversed(&self) -> Option<Self> {
        Some(Self {
            points: self.points.iter().rev().copied().collect(),
            room: self.other?,
            other: Some(self.room),
        })
    }
}

impl Layout {
    /// `None` if they close no room. A path's end meets a line that is within `reach`.
    pub fn new(mut strokes: Vec<Stroke>, reach: f64) -> Result<Option<Self>> {
        snapping::snap(&mut strokes, reach);
        let faces = Faces::of(&strokes)?;
        let Rooms { regions, of_face: room_of_face } = rooms_of(&faces, &strokes);
        let room_of = |half: usize| room_of_face[faces.face_of[half]?];

        let mut borders: Vec<Vec<Edge>> = vec![Vec::new(); regions.len()];
        let mut outline = Vec::new();
        for (half, &edge) in faces.half_edges.iter().enumerate() {
            if let Some(room) = room_of(half).filter(|_| room_of(half) != room_of(twin(half))) {
                borders[room].push(edge);
                outline.extend(room_of(twin(half)).is_none().then_some(edge));
            }
        }
        let within = |edges: &[Edge]| Region::within(Plane::Plan, edges, |name| faces.points[name as usize]);
        let room = |(region, border): (_, &Vec<Edge>)| Some(Room { region, plan: within(border)? });
        let rooms: Option<Vec<Room>> = regions.into_iter().zip(&borders).map(room).collect();
        let (Some(rooms), Some(outline)) = (rooms, within(&outline)) else { return Ok(None) };
        Ok(Some(Self { rooms, lines: lines(&faces, room_of), outline: outline.straightened() }))
    }
}

struct Rooms {
    /// For each room.
    regions: Vec<Option<usize>>,
    /// The room of each face, unless that is outdoors.
    of_face: Vec<Option<usize>>,
}

/// A sliver goes with the face beside it.
fn rooms_of(faces: &Faces, strokes: &[Stroke]) -> Rooms {
    let of_regions = strokes.chunk_by(|a, b| a.region == b.region);
    let regions: Vec<&[Stroke]> = of_regions.filter(|rings| rings[0].region.is_some()).collect();
    let points =
        |rings: &&[Stroke]| Bounds::of_flat(rings.iter().flat_map(|ring| ring.points.iter().copied()));
    let tree = Bvh::new(regions.iter().map(points));
    let area = |rings: &[Stroke]| rings.iter().map(|ring| planar::ring_area(&ring.points)).sum::<f64>();
    let region_at = |probe: DVec2| {
        let mut around = tree.near(&Bounds::of_flat([probe]));
        around.retain(|&index| planar::winding(regions[index].iter().flat_map(Stroke::segments), probe) != 0);
        let smallest =
            around.into_iter().min_by(|&a, &b| area(regions[a]).total_cmp(&area(regions[b])).then(b.cmp(&a)));
        regions[smallest?][0].region
    };
    let is_sliver = |ring: &[usize]| {
        let perimeter: f64 = ring.iter().map(|&half| faces.way(half).length()).sum();
        planar::ring_area(&faces.corners(ring)) < TOUCHING * perimeter
    };
    let mut rooms = Vec::new();
    for (face, ring) in faces.rings.iter().enumerate().filter(|(_, ring)| !is_sliver(ring)) {
        let probe = faces.probe(ring);
        let region = region_at(probe);
        // A path that is drawn right across a plan makes no room of a courtyard or a recess.
        let is_in_closed_path = || {
            let mut closed = strokes.iter().filter(|own| own.region.is_none() && own.is_closed);
            closed.any(|own| planar::winding(own.segments(), probe) != 0)
        };
        if region.is_some() || regions.is_empty() || is_in_closed_path() {
            rooms.push((region, face));
        }
    }
    rooms.sort_unstable();
    let mut room_of_face = vec![None; faces.rings.len()];
    rooms.iter().enumerate().for_each(|(room, &(_, face))| room_of_face[face] = Some(room));
    for (face, ring) in faces.rings.iter().enumerate().filter(|(_, ring)| is_sliver(ring)) {
        room_of_face[face] = faces.face_of[twin(faces.longest(ring))].and_then(|beside| room_of_face[beside]);
    }
    Rooms { regions: rooms.into_iter().map(|(region, _)| region).collect(), of_face: room_of_face }
}

fn lines(faces: &Faces, room_of: impl Fn(usize) -> Option<usize>) -> Vec<Line> {
    let is_line = |half: usize| {
        let is_free = room_of(half).is_some() && faces.face_of[half] == faces.face_of[twin(half)];
        room_of(half) != room_of(twin(half)) || is_free
    };
    let continuation = |half: usize| {
        let mut onward =
            faces.onward(half).iter().copied().filter(|&next| next != twin(half) && is_line(next));
        let next = onward.next().filter(|_| onward.next().is_none())?;
        (faces.way(half).angle_to(faces.way(next)).abs() < CORNER.to_radians()).then_some(next)
    };
    let halves = || (0..faces.half_edges.len()).filter(|&half| is_line(half));
    let mut is_taken = vec![false; faces.half_edges.len() / 2];
    let mut lines = Vec::new();
    // What is left after the lines that have ends are whole rings.
    for start in halves().filter(|&half| continuation(twin(half)).is_none()).chain(halves()) {
        let other = room_of(twin(start));
        let Some(room) = room_of(start).filter(|&room| other.is_none_or(|other| room <= other)) else {
            continue;
        };
        let run = std::iter::successors(Some(start), |&half| continuation(half));
        let run = run.take_while(|&half| !std::mem::replace(&mut is_taken[edge_of(half)], true));
        let points: Vec<_> =
            [faces.ends(start)[0]].into_iter().chain(run.map(|half| faces.ends(half)[1])).collect();
        if points.len() > 1 {
            let path =
                Path { points: points.iter().map(|&point| Plane::Plan.lift(point)).collect(), closed: false };
            lines.push(Line {
                points: path.true_corners().into_iter().map(|index| points[index]).collect(),
                room,
                other,
            });
        }
    }
    lines
}

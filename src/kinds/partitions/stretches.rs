//! The clear stretches of wall round each room, and what lies beyond each.

use super::floor::{DividedFloor, Division, Room};
use crate::geometry::build::rooms::{Line, RoomFaces, Stretch};
use crate::geometry::outline::contact::{free_stretches, shared_stretches};
use crate::shape::bucket;
use glam::DVec2;
use std::cmp::Reverse;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Beyond {
    Outdoors,
    Room(usize),
    Neighbour(usize),
}

pub struct Panel {
    pub room: usize,
    pub beyond: Beyond,
    pub stretch: Stretch,
}

impl Beyond {
    pub fn room<'a>(self, floor: &'a DividedFloor) -> Option<&'a Room> {
        match self {
            Self::Outdoors => None,
            Self::Room(room) => Some(&floor.rooms[room]),
            Self::Neighbour(neighbour) => Some(&floor.neighbours[neighbour].room),
        }
    }

    /// The thickness of the wall, if it is that of the house to which the floor is an extension.
    pub fn shared_wall(self, floor: &DividedFloor) -> Option<f64> {
        let Self::Neighbour(neighbour) = self else { return None };
        floor.neighbours[neighbour].shared_wall
    }
}

/// By room, by what is beyond, and then from the widest down.
pub fn panels(floor: &DividedFloor) -> Vec<Panel> {
    let faces = RoomFaces::of(&floor.fabric);
    let neighbours: Vec<[DVec2; 2]> = floor.neighbours.iter().flat_map(|own| own.sides.clone()).collect();
    let mut panels = Vec::new();
    let mut add = |line: &Line, sides: &[[DVec2; 2]], beyond: Beyond, offset: f64, thickness: f64| {
        let stretches = faces.stretches(line, sides, offset, thickness).into_iter();
        panels.extend(stretches.map(|stretch| Panel { room: line.room, beyond, stretch }));
    };
    for Division { line, build_up } in &floor.divisions {
        let thickness = build_up.thickness;
        if let Some(reversed) = line.reversed() {
            for (own, other) in [(line, reversed.room), (&reversed, line.room)] {
                add(own, &Vec::from_iter(own.segments()), Beyond::Room(other), thickness / 2.0, thickness);
            }
            continue;
        }
        let free: Vec<_> = line.segments().flat_map(|side| free_stretches(side, &neighbours)).collect();
        add(line, &free, Beyond::Outdoors, thickness, thickness);
        for (index, neighbour) in floor.neighbours.iter().enumerate() {
            let against = |side| shared_stretches(side, &neighbour.sides);
            let offset = if neighbour.shared_wall.is_some() { 0.0 } else { thickness };
            let sides: Vec<_> = line.segments().flat_map(against).collect();
            add(line, &sides, Beyond::Neighbour(index), offset, neighbour.shared_wall.unwrap_or(thickness));
        }
    }
    panels.sort_by_key(|panel| (panel.room, panel.beyond, Reverse(bucket(panel.stretch.width(), 1e-3))));
    panels
}

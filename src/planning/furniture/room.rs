//! A room as its furniture sees it.

use crate::base::digest::{Content, Digester};
use crate::geometry::Region;
use crate::planning::shapes::{Rect, Side, direction, length, middle};
use glam::{DAffine2, DVec2};

/// In metres. Furniture keeps so far from a jamb.
const BESIDE_A_DOOR: f64 = 0.07;

#[derive(Clone, Copy)]
pub struct Door {
    /// On the face of its wall, with the room on its left.
    pub side: Side,
    /// Of the floor that is kept clear before it.
    pub depth: f64,
    /// It leads on to another room, and not only to a balcony.
    pub is_way_through: bool,
}

#[derive(Clone, Copy)]
pub struct Window {
    pub side: Side,
    pub sill: f64,
}

pub struct Room {
    /// Between the faces of its walls.
    pub plan: Region,
    /// The sides that furniture may stand against.
    pub walls: Vec<Side>,
    pub doors: Vec<Door>,
    pub windows: Vec<Window>,
    /// What stands in it already, such as a stair.
    pub obstacles: Vec<Rect>,
}

impl Content for Room {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.plan.rings).add(&self.walls);
        digester
            .add(&Vec::from_iter(self.doors.iter().map(|door| (door.side, door.depth, door.is_way_through))));
        digester.add(&Vec::from_iter(self.windows.iter().map(|window| (window.side, window.sill))));
        digester.add(&Vec::from_iter(self.obstacles.iter().map(|rect| [rect.min, rect.max])));
    }
}

impl Room {
    pub fn obstacles(&self) -> impl Iterator<Item = Zone> {
        self.obstacles.iter().map(|&rect| Zone::placed(rect, &DAffine2::IDENTITY))
    }
}

/// A rectangle at any angle.
#[derive(Clone, Copy)]
pub struct Zone {
    pub centre: DVec2,
    /// The direction of its first axis.
    pub along: DVec2,
    pub half: DVec2,
}

impl Zone {
    /// `place` is rigid, and may mirror.
    pub fn placed(rect: Rect, place: &DAffine2) -> Self {
        Self { centre: place.transform_point2(rect.centre()), along: place.x_axis, half: rect.size() / 2.0 }
    }

    /// On the left of a side.
    pub fn before(side: Side, depth: f64, margin: f64) -> Self {
        let along = direction(side);
        let half = DVec2::new(length(side) / 2.0 + margin, depth / 2.0);
        Self { centre: middle(side) + along.perp() * half.y, along, half }
    }

    pub fn along(side: Side, width: f64) -> Self {
        Self { centre: middle(side), along: direction(side), half: DVec2::new(length(side), width) / 2.0 }
    }

    pub fn grown(self, by: f64) -> Self {
        Self { half: self.half + by, ..self }
    }

    /// Half of its extent along a direction.
    pub fn reach(&self, way: DVec2) -> f64 {
        self.half.x * self.along.dot(way).abs() + self.half.y * self.along.perp_dot(way).abs()
    }

    /// By the separating axis theorem. Zones that only touch do not meet.
    pub fn meets(&self, other: &Self) -> bool {
        let apart = other.centre - self.centre;
        let axes = [self.along, self.along.perp(), other.along, other.along.perp()];
        axes.into_iter().all(|axis| apart.dot(axis).abs() < self.reach(axis) + other.reach(axis) - 1e-6)
    }
}

impl Door {
    pub fn zone(&self) -> Zone {
        Zone::before(self.side, self.depth, BESIDE_A_DOOR)
    }
}

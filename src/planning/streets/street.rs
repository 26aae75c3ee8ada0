//! One centre line, as it is given.

use glam::DVec3;

#[derive(Clone, Default)]
pub struct Street {
    /// A closed one ends with its first point again.
    pub points: Vec<DVec3>,
    /// Between its kerbs.
    pub width: f64,
    /// The width of each of its pavements.
    pub pavement: f64,
    /// It meets others only at its ends, and where they end on one of its points.
    pub is_bridge: bool,
    /// Nothing is built on the land that such streets alone enclose.
    pub is_roundabout: bool,
    /// It lies at height zero all along, and so has no heights of its own.
    pub follows_ground: bool,
    /// Stands for its name and its class. Two that end together are one street if all their particulars are equal.
    pub sort: u64,
}

impl Street {
    pub fn continues(&self, other: &Self) -> bool {
        let particulars =
            |own: &Self| (own.width, own.pavement, own.is_roundabout, own.follows_ground, own.sort);
        particulars(self) == particulars(other)
    }

    /// From its centre line to the back of a pavement.
    pub fn reach(&self) -> f64 {
        self.width / 2.0 + self.pavement
    }
}

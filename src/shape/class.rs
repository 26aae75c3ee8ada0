//! What a building element is.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Class {
    Wall,
    Slab,
    Roof,
    Window,
    Door,
    Column,
    Beam,
    Stair,
    Railing,
    Balcony,
    Space,
    Terrain,
    Other,
    /// A cutter that leaves an opening in whatever it is subtracted from. It is not built, and so not counted.
    Opening,
}

impl Class {
    /// In the order of the variants.
    pub const NAMES: &[&str] = &[
        "wall", "slab", "roof", "window", "door", "column", "beam", "stair", "railing", "balcony", "space",
        "terrain", "other", "opening",
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub fn fills_opening(self) -> bool {
        matches!(self, Self::Window | Self::Door)
    }

    pub fn is_measured_in_plan(self) -> bool {
        matches!(self, Self::Slab | Self::Space | Self::Roof | Self::Balcony)
    }
}

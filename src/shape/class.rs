//! What a building element is.

/// Declares the enum and its names from one list.
macro_rules! classes {
    ($($(#[$comment:meta])* $variant:ident = $name:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Class {
            $($(#[$comment])* $variant,)+
        }

        impl Class {
            /// The classes' names, in the order of the variants.
            pub const NAMES: &[&str] = &[$($name),+];

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)+
                    _ => None,
                }
            }
        }
    };
}

classes! {
    Wall = "wall",
    Slab = "slab",
    Roof = "roof",
    Window = "window",
    Door = "door",
    Column = "column",
    Beam = "beam",
    Stair = "stair",
    Railing = "railing",
    Balcony = "balcony",
    /// What upright panels and mullions make together.
    CurtainWall = "curtain_wall",
    Panel = "panel",
    Mullion = "mullion",
    Space = "space",
    Furniture = "furniture",
    Terrain = "terrain",
    Other = "other",
    /// A cutter that leaves an opening in whatever it is subtracted from. It is not built, and so is no element.
    Opening = "opening",
    /// What is seen and casts shade, but is no part of the project, as a neighbour's house is not.
    Context = "context",
}

impl Class {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// Whether one such element shows that there is a building.
    pub fn makes_a_building(self) -> bool {
        matches!(self, Self::Wall | Self::Slab | Self::Roof | Self::Panel)
    }

    pub fn fills_opening(self) -> bool {
        matches!(self, Self::Window | Self::Door)
    }

    pub fn is_measured_in_plan(self) -> bool {
        matches!(self, Self::Slab | Self::Space | Self::Roof | Self::Balcony)
    }
}

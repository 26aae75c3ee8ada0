//! The pieces of furniture, and their sizes.

use crate::base::words::capitalised;
use glam::DVec3;

/// Declares the enum, with each model's name and the kind of piece that it is.
macro_rules! models {
    ($($variant:ident = $name:literal $piece:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum Model {
            $($variant,)+
        }

        impl Model {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            pub fn piece(self) -> &'static str {
                [$($piece),+][self as usize]
            }
        }
    };
}

models! {
    DoubleBed = "double bed" "bed",
    SingleBed = "single bed" "bed",
    BedsideTable = "bedside table" "bedside",
    Wardrobe = "wardrobe" "wardrobe",
    Desk = "desk" "desk",
    Sofa = "sofa" "sofa",
    Armchair = "armchair" "armchair",
    CoffeeTable = "coffee table" "table",
    Sideboard = "sideboard" "sideboard",
    DiningTable = "dining table" "table",
    Chair = "chair" "chair",
    Worktop = "worktop" "worktop",
    Sink = "sink" "sink",
    Cooker = "cooker" "cooker",
    Fridge = "fridge" "fridge",
    Wc = "wc" "wc",
    Basin = "basin" "basin",
    Bath = "bath" "bath",
    Shower = "shower" "shower",
}

impl Model {
    /// Its name in a schedule.
    pub fn title(self) -> String {
        if self == Self::Wc { "WC".to_owned() } else { capitalised(self.name()) }
    }
}

/// For each model: its width, its height, and its depth from its back to its front.
pub struct Catalogue(pub Vec<DVec3>);

impl Catalogue {
    pub fn size(&self, model: Model) -> DVec3 {
        self.0[model as usize]
    }
}

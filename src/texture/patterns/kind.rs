//! The list of patterns.

use super::noise::Noise;
use super::texel::Texel;
use super::{cladding, masonry, plain};
use crate::base::digest::{Content, Digester};
use glam::Vec2;

macro_rules! kinds {
    ($($name:literal $kind:ident $function:path;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum PatternKind {
            $($kind,)*
        }

        impl PatternKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];
            /// As an input lists them: `none`, and then each kind's.
            pub const CHOICES: &[&str] = &["none", $($name),*];

            fn function(self) -> fn(&Noise, Vec2) -> Texel {
                match self {
                    $(Self::$kind => $function,)*
                }
            }
        }
    };
}

kinds! {
    "brick" Brick masonry::brick;
    "stone" Stone masonry::stone;
    "ashlar" Ashlar masonry::ashlar;
    "paving" Paving masonry::paving;
    "tiles" Tiles cladding::tiles;
    "slate" Slate cladding::slate;
    "seams" Seams cladding::seams;
    "planks" Planks cladding::planks;
    "boards" Boards cladding::boards;
    "render" Render plain::render;
    "concrete" Concrete plain::concrete;
    "rock" Rock plain::rock;
    "gravel" Gravel plain::gravel;
    "grass" Grass plain::grass;
    "wood" Wood plain::wood;
    "thatch" Thatch cladding::thatch;
    "asphalt" Asphalt plain::asphalt;
}

impl PatternKind {
    pub fn name(self) -> &'static str {
        Self::CHOICES[self as usize + 1]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// Whether it has level lines, which must run on from one item to the next.
    pub fn has_courses(self) -> bool {
        self.has_mortar()
            || matches!(self, Self::Tiles | Self::Slate | Self::Planks | Self::Concrete | Self::Thatch)
    }

    pub fn has_mortar(self) -> bool {
        matches!(self, Self::Brick | Self::Stone | Self::Ashlar | Self::Paving)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pattern {
    pub kind: PatternKind,
    seed: u32,
    /// In tenths.
    variation: u8,
}

impl Pattern {
    /// Each pattern takes megabytes, so a seed for each house of a town must not make one for each.
    const SEEDS: usize = 32;

    /// `variation` is from 0 to 1.
    pub fn new(kind: PatternKind, seed: usize, variation: f64) -> Self {
        Self { kind, seed: (seed % Self::SEEDS) as u32, variation: (variation * 10.0).round() as u8 }
    }

    /// From a place in the unit square, with y upward.
    pub fn sampler(self) -> impl Fn(Vec2) -> Texel + Sync {
        let noise = Noise::new(self.seed, f32::from(self.variation) / 5.0);
        let function = self.kind.function();
        move |place| function(&noise, place)
    }
}

impl Content for Pattern {
    fn feed(&self, digester: &mut Digester) {
        digester.add(self.kind.name()).add(&self.seed).add(&self.variation);
    }
}

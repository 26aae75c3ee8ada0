//! Colours that stand for something. All of them can be told apart by colour-blind readers.

use super::colour::Colour;
use crate::base::digest::{Content, Digester};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Legend {
    Scale(Scale),
    Change(Change),
}

/// The colours of a study's map, from zero up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    pub quantity: Quantity,
    pub top: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    SunHours,
    Sky,
}

/// What has become of a thing between two models.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Added,
    Removed,
    Moved,
    Changed,
}

impl Quantity {
    /// That of each cell of a map.
    pub fn tag(self) -> &'static str {
        ["sun_hours", "sky"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Hours of sun", "Sky component, %"][self as usize]
    }

    pub fn in_words(self, value: f64) -> String {
        match self {
            Self::SunHours => format!("{value:.1} hours of sun"),
            Self::Sky => format!("{value:.1}% sky component"),
        }
    }
}

impl Scale {
    pub const STEPS: usize = 64;

    pub fn step_of(self, value: f64) -> usize {
        ((value / self.top * Self::STEPS as f64) as usize).min(Self::STEPS - 1)
    }

    /// The round values to write along its bar.
    pub fn ticks(self) -> impl Iterator<Item = f64> {
        let gap = [1.0, 2.0, 4.0, 10.0].into_iter().find(|gap| self.top / gap < 7.5).unwrap_or(20.0);
        (0..=(self.top / gap) as u32).map(move |tick| f64::from(tick) * gap)
    }

    /// Both gradients rise evenly in lightness.
    pub fn colour(self, step: usize) -> Colour {
        let gradient = [colorous::PLASMA, colorous::VIRIDIS][self.quantity as usize];
        Colour(gradient.eval_rational(step, Self::STEPS).into_array())
    }
}

impl Change {
    pub const ALL: [Self; 4] = [Self::Added, Self::Removed, Self::Moved, Self::Changed];

    pub fn name(self) -> &'static str {
        ["added", "removed", "moved", "changed"][self as usize]
    }

    /// From the colour-blind palette of Okabe and Ito. `Changed` often covers a whole building, so it has Tol's calmer sand.
    pub fn colour(self) -> Colour {
        Colour(
            [[0x00, 0x72, 0xb2], [0xd5, 0x5e, 0x00], [0xcc, 0x79, 0xa7], [0xdd, 0xcc, 0x77]][self as usize],
        )
    }
}

impl Content for Legend {
    fn feed(&self, digester: &mut Digester) {
        match *self {
            Self::Scale(Scale { quantity, top }) => digester.add(&(false, quantity as u8, top)),
            Self::Change(change) => digester.add(&(true, change as u8)),
        };
    }
}

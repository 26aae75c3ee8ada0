//! Sizes of paper, and the usual scales.

use clap::ValueEnum;
use glam::DVec2;
use std::fmt;

pub const USUAL_SCALE: f64 = 100.0;

/// From the largest drawing down. Past the last they go on in the same steps.
pub const SCALES: [f64; 12] =
    [5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 250.0, 500.0, 1000.0, 1250.0, 2000.0, 5000.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
#[value(rename_all = "verbatim")]
pub enum Paper {
    A4,
    #[default]
    A3,
    A2,
    A1,
    A0,
    Letter,
    Tabloid,
    ArchD,
}

impl Paper {
    /// In millimetres, lying on its long side.
    pub fn size(self) -> DVec2 {
        match self {
            Self::A4 => DVec2::new(297.0, 210.0),
            Self::A3 => DVec2::new(420.0, 297.0),
            Self::A2 => DVec2::new(594.0, 420.0),
            Self::A1 => DVec2::new(841.0, 594.0),
            Self::A0 => DVec2::new(1189.0, 841.0),
            Self::Letter => DVec2::new(11.0, 8.5) * 25.4,
            Self::Tabloid => DVec2::new(17.0, 11.0) * 25.4,
            Self::ArchD => DVec2::new(36.0, 24.0) * 25.4,
        }
    }

    /// The larger ones of its series, in order.
    pub fn larger(self) -> impl Iterator<Item = Self> {
        let later = Self::value_variants().iter().copied().skip(self as usize + 1);
        later.take_while(|paper| *paper != Self::Letter)
    }
}

impl fmt::Display for Paper {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The usual scales, without end.
pub fn usual_scales() -> impl Iterator<Item = f64> {
    let smaller = (4..).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)));
    SCALES.into_iter().chain(smaller)
}

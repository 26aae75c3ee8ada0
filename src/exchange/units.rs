//! A file's up axis and unit of length.

use glam::{DMat3, DVec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
pub enum Up {
    Y,
    Z,
}

impl Up {
    /// From the world's axes to the file's.
    pub(super) fn axes(self) -> DMat3 {
        match self {
            Self::Y => DMat3::IDENTITY,
            Self::Z => DMat3::from_cols(DVec3::X, DVec3::Z, DVec3::NEG_Y),
        }
    }
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
pub enum Unit {
    #[default]
    M,
    Cm,
    Mm,
    Km,
    In,
    Ft,
}

impl Unit {
    pub fn per_metre(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Cm => 100.0,
            Self::Mm => 1000.0,
            Self::Km => 0.001,
            Self::In => 1.0 / 0.0254,
            Self::Ft => 1.0 / 0.3048,
        }
    }
}

//! What is asked of a roof.

use crate::base::angle::sin_cos;

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Hip,
    Gable,
    Mansard,
    Shed,
    Flat,
}

/// Which way the ridge of a gabled roof on four sides runs, in the plan's frame.
#[derive(Clone, Copy, PartialEq)]
pub enum Ridge {
    /// The long way, or east to west on a square.
    Auto,
    EastWest,
    NorthSouth,
    /// The long way, however slight the difference. On an exact square the first side is a gable.
    Longest,
}

/// Angles are in degrees.
#[derive(Clone, Copy)]
pub struct Design<'a> {
    pub style: Style,
    pub pitch: f64,
    pub overhang: f64,
    /// A mansard's lower pitch.
    pub steep: f64,
    /// The height at which a mansard's pitch changes.
    pub knee: f64,
    /// Turns a shed's slope from rising away from the longest side.
    pub turn: f64,
    /// Of a flat roof.
    pub thickness: f64,
    /// The pitches of the sides that have their own, where 90 is a gable. It is empty if none has.
    pub side_pitches: &'a [Option<f64>],
    pub ridge: Ridge,
    /// How many times the overhang a corner of the eaves may reach.
    pub mitre_limit: f64,
}

pub fn gradient(degrees: f64) -> f64 {
    let (sin, cos) = sin_cos(degrees);
    sin / cos
}

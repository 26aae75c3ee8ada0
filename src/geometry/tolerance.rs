//! The distances below which things are not told apart.

/// The tolerance, one micrometre. Points that are closer coincide, and faces that are closer are coplanar.
pub const FLUSH: f64 = 1e-6;

/// How far a surveyed point may stray from the line that was meant.
pub const SURVEY: f64 = 0.01;

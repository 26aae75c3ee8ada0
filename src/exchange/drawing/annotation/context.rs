//! What every kind of note is given.

use crate::exchange::drawing::clearance::Clearance;
use crate::exchange::drawing::picture::Picture;
use crate::exchange::drawing::subject::Subject;
use glam::DVec2;

pub struct Annotating<'a> {
    pub subject: &'a Subject,
    pub picture: &'a Picture,
    /// How many of the model's metres one millimetre of the page stands for.
    pub millimetre: f64,
    /// It has the earlier notes.
    pub clearance: Clearance<'a>,
    /// Of the picture and those notes.
    pub extent: [DVec2; 2],
}

//! What is asked of a stair.

pub(super) const MOST_RISERS: usize = 18;
/// In metres, as is everything here. A ramp has a landing after so much rise.
const MOST_RAMP_RISE: f64 = 0.75;
/// A ramp's run for each metre of rise.
pub const RAMP_RUN: f64 = 12.0;
/// Between the flights of a dog-leg.
pub(super) const GAP: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Design {
    pub height: f64,
    pub width: f64,
    /// The highest that a step may be.
    pub riser: f64,
    pub going: f64,
    pub is_ramp: bool,
}

impl Design {
    pub(super) fn risers(&self) -> usize {
        (self.height / self.riser - 1e-9).ceil().max(1.0) as usize
    }

    pub(super) fn fewest_flights(&self) -> usize {
        if self.is_ramp {
            (self.height / MOST_RAMP_RISE - 1e-9).ceil() as usize
        } else {
            self.risers().div_ceil(MOST_RISERS)
        }
    }
}

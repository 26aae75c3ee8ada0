//! One string of dimensions: its figures, its lines, and where it stands.

use crate::exchange::drawing::clearance::{Avoid, Clearance};
use crate::exchange::drawing::font;
use crate::exchange::drawing::layer::{Label, StrokeSet, readable_way};
use glam::DVec2;

pub const TEXT: f64 = 2.3;
/// From a wall to its string, and from one string to the next.
pub const FIRST_GAP: f64 = 8.0;
pub const NEXT_GAP: f64 = 7.0;
/// In metres. A string keeps clear of the balconies and porches that stand out no farther.
const OUTWORKS: f64 = 7.0;
/// What a string and its figures take up on each side of its line.
const HALF_BAND: f64 = 3.2;
/// How far a witness line runs toward the building, and past the string.
const WITNESS: [f64; 2] = [-3.5, 1.2];
/// From a string to the middle of a figure in its row, and to those of the rows for figures that do not fit there.
const ROW: f64 = 1.6;
const OTHER_ROWS: [f64; 3] = [2.8, 5.2, -5.1];

#[derive(Clone)]
pub struct Chain {
    pub start: DVec2,
    /// Of length one. The building lies on its left.
    pub along: DVec2,
    /// In metres from the start: both ends, and between them the two jambs of each opening.
    pub stops: Vec<f64>,
    /// To its right, in metres.
    pub offset: f64,
    /// It stands no farther to the right, so as to stay on its own side of a court.
    pub most_offset: f64,
    /// Follows each figure.
    pub suffix: &'static str,
    /// How far to its left the corners lie that its two ends measure, in metres.
    pub setbacks: [f64; 2],
}

impl Chain {
    pub fn new(start: DVec2, along: DVec2, length: f64) -> Self {
        Self {
            start,
            along,
            stops: vec![0.0, length],
            offset: 0.0,
            most_offset: f64::INFINITY,
            suffix: "",
            setbacks: [0.0; 2],
        }
    }

    pub fn length(&self) -> f64 {
        self.stops[self.stops.len() - 1]
    }

    /// With only its ends.
    pub fn overall(&self) -> Self {
        Self { stops: vec![0.0, self.length()], ..*self }
    }

    /// In millimetres. Each opening is rounded by itself, and the piers take up the difference, so that all add up.
    pub fn figures(&self) -> Vec<i64> {
        let rounded = |length: f64| (length * 1e3).round() as i64;
        let mut places: Vec<i64> = self.stops.iter().map(|&stop| rounded(stop)).collect();
        for far in (2..places.len() - 1).step_by(2) {
            places[far] = places[far - 1] + rounded(self.stops[far] - self.stops[far - 1]);
        }
        places.array_windows().map(|[from, to]| to - from).collect()
    }

    /// At a small scale most figures would not fit between their stops.
    pub fn is_legible(&self, millimetre: f64) -> bool {
        self.length() / (self.stops.len() - 1) as f64 > 0.9 * font::width("0000") * TEXT * millimetre
    }

    fn at(&self, stop: f64, farther: f64) -> DVec2 {
        self.start + self.along * stop - self.along.perp() * (self.offset + farther)
    }

    /// At the least offset from this one on at which it and its figures have room. `None` if walls are in its way.
    pub fn cleared(&self, clearance: &Clearance, millimetre: f64) -> Option<Self> {
        let is_clear = |chain: &Self, trim: f64, avoid: Avoid| {
            let trim = trim.min(chain.length() / 3.0);
            let [from, to] = [trim, chain.length() - trim];
            let corners = [(from, -HALF_BAND), (to, -HALF_BAND), (to, HALF_BAND), (from, HALF_BAND)];
            clearance.is_clear(&corners.map(|(stop, farther)| chain.at(stop, farther * millimetre)), avoid)
        };
        let offsets = (0..(OUTWORKS / millimetre).clamp(30.0, 200.0) as usize)
            .map(|step| self.offset + step as f64 * millimetre)
            .take_while(|&offset| offset <= self.most_offset);
        // In an inner corner, the other wall's balconies and strings must be crossed, so its ends are trimmed off.
        let attempts = [
            (millimetre, Avoid::Everything),
            (25.0 * millimetre, Avoid::Everything),
            (4.0 * millimetre, Avoid::WallsAndText),
        ];
        attempts.into_iter().find_map(|(trim, avoid)| {
            offsets
                .clone()
                .map(|offset| Self { offset, ..self.clone() })
                .find(|chain| is_clear(chain, trim, avoid))
        })
    }

    /// The witness lines of its ends run up to the building, if nothing is in their way.
    pub fn draw(&self, [fine, ticks]: &mut [StrokeSet; 2], clearance: &Clearance, millimetre: f64) {
        for (stop, setback) in [0.0, self.length()].into_iter().zip(self.setbacks) {
            let witness = [2.0 * millimetre - self.offset - setback, WITNESS[0] * millimetre]
                .map(|farther| self.at(stop, farther));
            let strip = [(0, -0.3), (0, 0.3), (1, 0.3), (1, -0.3)]
                .map(|(end, aside)| witness[end] + self.along * aside * millimetre);
            if clearance.is_clear(&strip, Avoid::Everything) {
                fine.line(witness);
            }
        }
        fine.line([self.at(-1.5 * millimetre, 0.0), self.at(self.length() + 1.5 * millimetre, 0.0)]);
        for &stop in &self.stops {
            fine.line(WITNESS.map(|farther| self.at(stop, farther * millimetre)));
            ticks.line([-0.7, 0.7].map(|off| self.at(stop - off * millimetre, off * millimetre)));
        }
    }

    /// A figure that is too wide for its place steps out of the row.
    pub fn labels(&self, clearance: &mut Clearance, millimetre: f64) -> Vec<Label> {
        let above = -readable_way(self.along).perp().dot(self.along.perp());
        let mut figures: Vec<_> = self
            .figures()
            .into_iter()
            .zip(self.stops.array_windows())
            .filter(|(figure, _)| *figure > 0)
            .collect();
        figures.sort_by_key(|(figure, _)| std::cmp::Reverse(*figure));
        let mut labels = Vec::new();
        for (figure, &[from, to]) in figures {
            let text = format!("{figure}{}", self.suffix);
            let slack = ((to - from) / 2.0 / millimetre - 4.0).max(0.0);
            let in_row = [0.0, 0.5, -0.5, 1.0, -1.0].map(|share| (ROW * above, share * slack, TEXT));
            let beside = OTHER_ROWS
                .into_iter()
                .flat_map(|row| [0.0, 1.5, -1.5, 3.0, -3.0].map(|shift| (row, shift, 0.85 * TEXT)));
            let place = |(row, shift, size): (f64, f64, f64)| {
                Label::centred(
                    &text,
                    self.at(from.midpoint(to) + shift * millimetre, row * millimetre),
                    self.along,
                    size * millimetre,
                )
            };
            labels.extend(
                clearance.place(
                    in_row.into_iter().chain([(1.4 * above, 0.0, 0.8 * TEXT)]).chain(beside).map(place),
                ),
            );
        }
        labels
    }
}

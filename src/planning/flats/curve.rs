//! How much of something, such as area or facade, lies to the left of each place along a row.

use crate::geometry::Region;
use crate::planning::shapes::{Side, length};

/// In metres. A side that runs across the row counts as spread over this much of it.
const ACROSS: f64 = 1e-4;
/// Under a side that is askew, the area is worked out at steps of this length, and at so many at most.
const STEP: f64 = 0.5;
const MOST_STEPS: f64 = 64.0;

/// Points of a rising function, which is straight between them.
pub struct Curve(Vec<[f64; 2]>);

/// The least and the greatest x of a side.
fn span(side: Side) -> [f64; 2] {
    [side[0].x.min(side[1].x), side[0].x.max(side[1].x)]
}

impl Curve {
    fn through(mut stops: Vec<f64>, value: impl Fn(f64) -> f64) -> Self {
        stops.extend(stops.is_empty().then_some(0.0));
        stops.sort_by(f64::total_cmp);
        stops.dedup_by(|later, earlier| *later - *earlier < ACROSS / 4.0);
        let mut highest = 0.0;
        let point = |x: f64| {
            highest = value(x).max(highest);
            [x, highest]
        };
        Self(stops.into_iter().map(point).collect())
    }

    /// A side that runs across the row goes with what lies on its left.
    pub fn of_lengths(sides: &[Side]) -> Self {
        let spread = |side: Side| match span(side) {
            [from, to] if to - from > ACROSS => [from, to],
            [_, to] if side[1].y < side[0].y => [to + ACROSS, to + 2.0 * ACROSS],
            [from, _] => [from - 2.0 * ACROSS, from - ACROSS],
        };
        let left_of = |x: f64, side: Side| {
            let [from, to] = spread(side);
            length(side) * ((x - from) / (to - from)).clamp(0.0, 1.0)
        };
        let stops = sides.iter().flat_map(|&side| spread(side)).collect();
        Self::through(stops, |x| sides.iter().map(|&side| left_of(x, side)).sum())
    }

    pub fn of_area(region: Option<&Region>) -> Self {
        let sides: Vec<Side> = region.into_iter().flat_map(Region::sides).collect();
        let mut stops = Vec::new();
        for &[from, to] in &sides {
            let is_askew = (to.y - from.y).abs() > ACROSS;
            let count =
                if is_askew { ((to.x - from.x).abs() / STEP).ceil().clamp(1.0, MOST_STEPS) } else { 1.0 };
            stops.extend((0..count as usize).map(|step| from.lerp(to, step as f64 / count).x));
        }
        let under = |x: f64, [from, to]: Side| {
            let [start, end] = [from.x.min(x), to.x.min(x)];
            if start == end {
                return 0.0;
            }
            (start - end) * from.lerp(to, (start.midpoint(end) - from.x) / (to.x - from.x)).y
        };
        Self::through(stops, |x| sides.iter().map(|&side| under(x, side)).sum())
    }

    /// The other coordinate where one has a value. `after` is the first point past that.
    fn across(&self, after: usize, axis: usize, value: f64) -> f64 {
        let [from, to] = [self.0[after - 1], self.0[after]];
        from[1 - axis] + (to[1 - axis] - from[1 - axis]) * (value - from[axis]) / (to[axis] - from[axis])
    }

    pub fn at(&self, x: f64) -> f64 {
        match self.0.partition_point(|point| point[0] <= x) {
            0 => self.0[0][1],
            after if after == self.0.len() => self.0[after - 1][1],
            after => self.across(after, 0, x),
        }
    }

    pub fn between(&self, [from, to]: [f64; 2]) -> f64 {
        self.at(to) - self.at(from)
    }

    fn inverse(&self, after: usize, value: f64) -> f64 {
        match after {
            0 => f64::NEG_INFINITY,
            _ if after == self.0.len() => f64::INFINITY,
            _ => self.across(after, 1, value),
        }
    }

    /// The first place that has so much more than `start` has. The amount may be negative.
    pub fn first_with(&self, start: f64, amount: f64) -> f64 {
        let value = self.at(start) + amount;
        self.inverse(self.0.partition_point(|point| point[1] < value), value)
    }

    /// The last place that has no more than that.
    pub fn last_with(&self, start: f64, amount: f64) -> f64 {
        let value = self.at(start) + amount;
        self.inverse(self.0.partition_point(|point| point[1] <= value), value)
    }
}

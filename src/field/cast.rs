//! Finding a body's surface along a line.

use super::error::FieldError;
use super::kind::Field;
use crate::base::limits;
use crate::geometry::{Bounds, FLUSH, Plane};
use glam::DVec3;

/// The ground is looked for between this height and its opposite.
const HIGHEST: f64 = 10_000.0;

/// Ground that is thinner than this may be missed from above.
const THINNEST: f64 = 0.0005;

/// The longest step where bounds prove nothing: down the face of a cliff, or in a formula that has none.
const LONGEST_STEP: f64 = 0.1;

/// Far above or below the origin, a step down a cliff may be this share of its height, or one would take minutes.
const FAR_STEP: f64 = 0.002;

/// Steps lengthen after so many have found nothing, so that going down a cliff does not take for ever.
const PATIENCE: f64 = 64.0;

/// What a ray that is cast straight down meets.
pub struct Landing {
    pub height: Option<f64>,
    /// It ran down an upright face on the way, so the least move might land it on top of that.
    pub has_grazed: bool,
}

/// A point inside and one outside, each with its value, that close in on the surface between them by false position.
pub struct Bracket {
    ends: [(DVec3, f64); 2],
    /// A value that is so near to zero will do.
    enough: f64,
    /// The best point so far, with its value: the outside end, and then the latest try.
    pub root: (DVec3, f64),
    /// The end that it replaced.
    last_side: Option<usize>,
}

impl Bracket {
    const MOST_TRIES: usize = 40;

    /// The root will be good to about `precision` of the distance between the ends.
    pub fn new(ends: [(DVec3, f64); 2], precision: f64) -> Self {
        Self { ends, enough: precision * (ends[1].1 - ends[0].1), root: ends[1], last_side: None }
    }

    fn is_closed(&self) -> bool {
        self.root.1.abs() <= self.enough
    }

    fn guess(&self) -> DVec3 {
        let [inside, outside] = self.ends;
        inside.0.lerp(outside.0, inside.1 / (inside.1 - outside.1))
    }

    fn narrow(&mut self, point: DVec3, value: f64) {
        self.root = (point, value);
        let side = usize::from(value >= 0.0);
        self.ends[side] = (point, value);
        // The Illinois rule: an end that stays twice counts for half, so that both close in.
        self.ends[1 - side].1 *= [1.0, 0.5][usize::from(self.last_side.replace(side) == Some(side))];
    }
}

impl Field {
    /// The point where the field is zero, with its value there.
    pub fn root(&self, mut bracket: Bracket) -> Result<(DVec3, f64), FieldError> {
        for _ in 0..Bracket::MOST_TRIES {
            if bracket.is_closed() {
                break;
            }
            let point = bracket.guess();
            bracket.narrow(point, self.sample(point)?);
        }
        Ok(bracket.root)
    }

    /// The same for many, in rounds. Each try waits for the one before it, so the processor can only overlap different ones.
    pub fn find_roots(&self, brackets: &mut [Bracket]) -> Result<(), FieldError> {
        let mut open: Vec<&mut Bracket> = brackets.iter_mut().collect();
        for _ in 0..Bracket::MOST_TRIES {
            open.retain(|bracket| !bracket.is_closed());
            if open.is_empty() {
                break;
            }
            let points: Vec<DVec3> = open.iter().map(|bracket| bracket.guess()).collect();
            for ((bracket, &point), value) in open.iter_mut().zip(&points).zip(self.samples(&points)?) {
                bracket.narrow(point, value);
            }
        }
        Ok(())
    }

    /// Only as much of it as lies over or under a box, so that its key outlasts a change elsewhere.
    pub fn over(&self, within: Bounds) -> Self {
        // No ray reaches so far, and yet sums of such heights do not overflow.
        let beyond = 2.0 * (limits::COORDINATE.most as f64 + HIGHEST);
        let narrowed = self.narrowed(&within.between_heights(-beyond, beyond).grown(FLUSH), f64::INFINITY);
        // A place with no ground must not pass for a field that is not wired.
        if narrowed.is_unwired() { self.clone() } else { narrowed }
    }

    /// The height of the topmost ground over or under a point.
    pub fn height_at(&self, point: DVec3) -> Result<Option<f64>, FieldError> {
        Ok(self.ground_under(point.with_y(HIGHEST), 2.0 * HIGHEST)?.height)
    }

    /// The highest surface under a point, within `depth` of it. Starting inside the body, that is the next floor
    /// below.
    pub fn ground_under(&self, top: DVec3, depth: f64) -> Result<Landing, FieldError> {
        if let Some(height) = self.kind.surface(Plane::Plan.project(top)).filter(|height| height.is_finite())
        {
            return Ok(Landing {
                height: (top.y - depth..=top.y).contains(&height).then_some(height),
                has_grazed: false,
            });
        }
        let mut has_grazed = false;
        let mut searched = 0.0;
        let mut pending = vec![(top.y - depth, top.y)];
        while let Some((low, high)) = pending.pop() {
            let [min, max] = [low, high].map(|height| top.with_y(height));
            let step = match self.range(&Bounds { min, max }) {
                Some(range) if range.high < 0.0 || range.low >= 0.0 => {
                    searched = 0.0;
                    continue;
                }
                Some(_) => (searched / PATIENCE).clamp(THINNEST, LONGEST_STEP.max(low.abs() * FAR_STEP)),
                None => LONGEST_STEP.max(depth / 262_144.0),
            };
            if high - low > step {
                pending.extend([(low, low.midpoint(high)), (low.midpoint(high), high)]);
                continue;
            }
            let ends = [(min, self.sample(min)?), (max, self.sample(max)?)];
            has_grazed |= ends.iter().all(|end| end.1.abs() < FLUSH / 10.0);
            if ends[0].1 < 0.0 && ends[1].1 >= 0.0 {
                return Ok(Landing { height: Some(self.root(Bracket::new(ends, 1e-9))?.0.y), has_grazed });
            }
            searched += high - low;
        }
        Ok(Landing { height: None, has_grazed })
    }
}

//! Bounding a formula over ranges of its names, by interval arithmetic.

use super::formula::{Binding, Formula};
use super::functions::{Function, Trend};
use super::program::{Operator, Step, chosen};
use super::run;
use crate::base::angle::sin_cos;
use crate::base::interval::Interval;
use crate::shape::Scalar;
use smallvec::SmallVec;

#[derive(Clone)]
enum Bound {
    Known(Scalar),
    Within(Interval),
}

impl Bound {
    fn interval(&self) -> Option<Interval> {
        match self {
            Self::Known(value) => value.number().ok().map(Interval::from),
            Self::Within(interval) => Some(*interval),
        }
    }

    fn known(&self) -> Option<Scalar> {
        match self {
            Self::Known(value) => Some(value.clone()),
            Self::Within(interval) => (interval.low == interval.high).then(|| interval.low.into()),
        }
    }
}

type Stack = SmallVec<[Bound; 8]>;

const EITHER: Interval = Interval { low: 0.0, high: 1.0 };

fn verdict(always: bool, never: bool) -> Interval {
    if always || never { f64::from(always).into() } else { EITHER }
}

impl Formula {
    /// Holds every value that the formula takes. `None` if it may fail, or nothing can be said.
    pub fn bounds(&self, ranges: &[Interval]) -> Option<Interval> {
        self.bound_steps(0, self.expression.steps.len(), ranges)?.interval()
    }

    /// Of a run of steps that leaves one value.
    fn bound_steps(&self, mut next: usize, end: usize, ranges: &[Interval]) -> Option<Bound> {
        let steps = &self.expression.steps;
        let mut stack = Stack::new();
        let read = |name: usize| match &self.bindings[name] {
            Binding::Own(own) => Some(Bound::Within(ranges[*own])),
            Binding::Fixed(value) => value.clone().map(Bound::Known),
        };
        while next < end {
            next += 1;
            let value = match steps[next - 1] {
                Step::Push(ref value) => Bound::Known(value.clone()),
                Step::Read(name) => read(name)?,
                Step::ReadOr(name, after) => {
                    let Some(value) = read(name) else { continue };
                    next = after;
                    value
                }
                Step::Negate => Bound::Within(-stack.pop()?.interval()?),
                Step::Not => {
                    let value = stack.pop()?.interval()?;
                    Bound::Within(verdict(value == 0.0.into(), !value.contains(0.0)))
                }
                Step::NonZero => return None,
                Step::Binary(operator) => {
                    let right = stack.pop()?;
                    let left = stack.pop()?;
                    match (left.known(), right.known()) {
                        (Some(left), Some(right)) => Bound::Known(operator.apply(&left, &right).ok()?),
                        _ => Bound::Within(operator.bounds(left.interval()?, right.interval()?)?.finite()?),
                    }
                }
                Step::Call(function, count) => {
                    let arguments = stack.drain(stack.len() - count..).map(|argument| argument.interval());
                    Bound::Within(
                        function.bounds(&arguments.collect::<Option<SmallVec<[_; 4]>>>()?)?.finite()?,
                    )
                }
                Step::Random(place, seeded) => {
                    let seed = if seeded { stack.pop()?.known().map(Some) } else { Some(None) };
                    let share = seed.map_or(EITHER, |seed| run::draw(self.chance, place, seed).into());
                    let high = stack.pop()?.interval()?;
                    let low = stack.pop()?.interval()?;
                    Bound::Within((low + (high - low).with(share, |span, share| span * share)?).finite()?)
                }
                Step::JumpUnless(otherwise) => {
                    let condition = stack.pop()?.interval()?;
                    let Step::Jump(after) = steps[otherwise - 1] else {
                        return None;
                    };
                    let branches = [(next, otherwise - 1), (otherwise, after)];
                    let branch =
                        |which: usize| self.bound_steps(branches[which].0, branches[which].1, ranges);
                    next = after;
                    match (condition.contains(0.0), condition == 0.0.into()) {
                        (false, _) => branch(0)?,
                        (_, true) => branch(1)?,
                        _ => Bound::Within(branch(0)?.interval()?.hull(branch(1)?.interval()?)),
                    }
                }
                Step::Choose(ref starts) => {
                    let count = starts.len() - 1;
                    // Each branch ends in a jump.
                    let branch =
                        |which: usize| self.bound_steps(starts[which], starts[which + 1] - 1, ranges);
                    let number = stack.pop()?.interval()?;
                    next = starts[count];
                    if number.low.floor() == number.high.floor() {
                        branch(chosen(number.low, count))?
                    } else {
                        let each = (0..count).map(|which| branch(which)?.interval());
                        Bound::Within(each.reduce(|a, b| Some(a?.hull(b?)))??)
                    }
                }
                Step::Jump(_) => return None,
            };
            stack.push(value);
        }
        stack.pop()
    }
}

impl Operator {
    fn bounds(self, a: Interval, b: Interval) -> Option<Interval> {
        let apart = a.high < b.low || b.high < a.low;
        match self {
            Self::Contains | Self::StartsWith => Some(EITHER),
            Self::Add => Some(a + b),
            Self::Subtract => Some(a - b),
            Self::Multiply => a.with(b, |a, b| a * b),
            Self::Divide | Self::Modulo if b.contains(0.0) => None,
            Self::Divide => a.with(b, |a, b| a / b),
            Self::Modulo => {
                let remainder = |a: f64| self.apply(&a.into(), &b.low.into()).ok()?.number().ok();
                let low = remainder(a.low)?;
                let high = remainder(a.high)?;
                let within_a_period = b.low == b.high && a.high - a.low < b.low.abs() / 2.0 && low <= high;
                Some(if within_a_period { Interval { low, high } } else { b.hull(0.0.into()) })
            }
            Self::Power => {
                let is_whole = b.low == b.high && b.low.fract() == 0.0;
                let base = if is_whole && b.low % 2.0 == 0.0 { a.abs() } else { a };
                let is_defined = (is_whole || base.low >= 0.0) && (b.low >= 0.0 || !base.contains(0.0));
                let power = base.with(b, f64::powf).filter(|_| is_defined)?;
                // Loosening must not cross zero, or a square root of it could not be bounded.
                Some(Interval {
                    low: power.loosened().low.max(if power.low >= 0.0 { 0.0 } else { f64::MIN }),
                    ..power.loosened()
                })
            }
            Self::Equal => Some(verdict(false, apart)),
            Self::Unequal => Some(verdict(apart, false)),
            Self::Less => Some(verdict(a.high < b.low, a.low >= b.high)),
            Self::AtMost => Some(verdict(a.high <= b.low, a.low > b.high)),
            Self::Greater => Self::Less.bounds(b, a),
            Self::AtLeast => Self::AtMost.bounds(b, a),
        }
    }
}

impl Function {
    fn bounds(&self, arguments: &[Interval]) -> Option<Interval> {
        let at = |end: fn(&Interval) -> f64| {
            (self.apply)(&arguments.iter().map(end).collect::<SmallVec<[f64; 4]>>())
        };
        let ends = |a: f64, b: f64| (a.is_finite() && b.is_finite()).then(|| Interval::between(a, b));
        let first = arguments[0];
        let passes = |angle: f64, period: f64| {
            ((first.low - angle) / period).ceil() <= ((first.high - angle) / period).floor()
        };
        if arguments.iter().all(|argument| argument.low == argument.high) {
            return Some(at(|value| value.low).into());
        }
        match self.trend {
            Trend::Monotonic => ends(at(|value| value.low), at(|value| value.high)),
            Trend::Magnitude => ends(at(|value| value.abs().low), at(|value| value.abs().high)),
            Trend::Wave { crest } => {
                let [low, high] = [first.low, first.high].map(|angle| sin_cos(angle - crest).1);
                let range = Interval::between(low, high).widened(1e-9);
                Some(Interval {
                    low: if passes(crest + 180.0, 360.0) { -1.0 } else { range.low },
                    high: if passes(crest, 360.0) { 1.0 } else { range.high },
                })
            }
            Trend::Tangent => first
                .through(|angle| (self.apply)(&[angle]))
                .filter(|_| !passes(90.0, 180.0))
                .map(Interval::loosened),
            Trend::Bearing if first.contains(0.0) && arguments[1].low <= 0.0 => {
                Some(Interval::between(-180.0, 180.0))
            }
            Trend::Bearing => first.with(arguments[1], |y, x| (self.apply)(&[y, x])).map(Interval::loosened),
            Trend::Mix => {
                let times = |a: Interval, b: Interval| a.with(b, |a, b| a * b);
                Some(times(first, Interval::from(1.0) - arguments[2])? + times(arguments[1], arguments[2])?)
            }
        }
    }
}

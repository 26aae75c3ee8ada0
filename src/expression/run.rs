//! Running an expression's steps.

use super::error::ExpressionError;
use super::program::{Expression, Name, Operator, Step, chosen};
use crate::base::words::{Unknown, readable};
use crate::base::{digest::Digest, limits};
use crate::shape::{Chance, Scalar};
use smallvec::SmallVec;
use smol_str::{SmolStr, format_smolstr};

/// Where an expression finds its names and its chance.
pub trait Scope {
    fn get(&self, name: &Name) -> Option<Scalar>;

    /// Every name in reach, to suggest one.
    fn known(&self) -> Vec<SmolStr>;

    /// What `random` draws from, and a digest of where in its node the expression stands.
    fn chance(&self) -> (Chance, Digest) {
        Default::default()
    }
}

impl Scope for [(SmolStr, Scalar)] {
    fn get(&self, name: &Name) -> Option<Scalar> {
        self.iter().find(|entry| entry.0 == name.text).map(|entry| entry.1.clone())
    }

    fn known(&self) -> Vec<SmolStr> {
        self.iter().map(|entry| entry.0.clone()).collect()
    }
}

#[derive(Default)]
struct Stack(SmallVec<[Scalar; 8]>);

impl Stack {
    fn pop(&mut self) -> Scalar {
        self.0.pop().expect("the parser emits an operand before each use")
    }

    fn number(&mut self) -> Result<f64, ExpressionError> {
        self.pop().number()
    }
}

impl Expression {
    pub fn run(&self, scope: &(impl Scope + ?Sized)) -> Result<Scalar, ExpressionError> {
        let mut stack = Stack::default();
        let mut next = 0;
        while let Some(step) = self.steps.get(next) {
            next += 1;
            let value = match *step {
                Step::Push(ref value) => value.clone(),
                Step::Read(name) => {
                    let name = &self.names[name];
                    let unknown =
                        || Unknown::new("name", &name.text, scope.known().iter().map(SmolStr::as_str));
                    scope.get(name).ok_or_else(unknown)?
                }
                Step::ReadOr(name, after) => {
                    let Some(value) = scope.get(&self.names[name]) else { continue };
                    next = after;
                    value
                }
                Step::Negate => (-stack.number()?).into(),
                Step::Not => (stack.number()? == 0.0).into(),
                Step::NonZero => match stack.number()? {
                    0.0 => Scalar::EMPTY,
                    number => number.into(),
                },
                Step::Binary(operator) => {
                    let right = stack.pop();
                    let left = stack.pop();
                    operator.apply(&left, &right)?
                }
                Step::Call(function, count) => {
                    let arguments = stack.0.drain(stack.0.len() - count..).map(|argument| argument.number());
                    let arguments = arguments.collect::<Result<SmallVec<[f64; 4]>, _>>()?;
                    let call =
                        || arguments.iter().map(|&number| readable(number)).collect::<Vec<_>>().join(", ");
                    finite((function.apply)(&arguments), || format!("{}({})", function.name, call()))?
                }
                Step::Random(place, seeded) => {
                    let share = draw(scope.chance(), place, seeded.then(|| stack.pop()));
                    let high = stack.number()?;
                    let low = stack.number()?;

                    finite(low + (high - low) * share, || "the span of `random`".to_owned())?
                }
                Step::Jump(to) => {
                    next = to;
                    continue;
                }
                Step::Choose(ref starts) => {
                    next = starts[chosen(stack.number()?, starts.len() - 1)];
                    continue;
                }
                Step::JumpUnless(to) => {
                    next = if stack.number()? == 0.0 { to } else { next };
                    continue;
                }
            };
            stack.0.push(value);
        }
        Ok(stack.pop())
    }

    /// The value of text such as `2 * 90cm`, which names nothing.
    pub fn constant(text: &str) -> Option<Scalar> {
        let expression = Self::parse(text).ok().filter(|expression| !expression.calls_random())?;
        expression.run(&[][..]).ok()
    }
}

/// The share from 0 to 1 behind a call of `random`. This is part of the file format.
pub(super) fn draw((chance, site): (Chance, Digest), place: u32, seed: Option<Scalar>) -> f64 {
    match seed {
        Some(seed) => Digest::of(&(chance.shared, seed)).share(),
        None => Digest::of(&(chance.own, site, place)).share(),
    }
}

fn finite(number: f64, sum: impl FnOnce() -> String) -> Result<Scalar, ExpressionError> {
    if number.is_finite() { Ok(number.into()) } else { Err(ExpressionError::NotFinite(sum())) }
}

impl Operator {
    pub(super) fn apply(self, left: &Scalar, right: &Scalar) -> Result<Scalar, ExpressionError> {
        let numbers = || Ok::<_, ExpressionError>((left.number()?, right.number()?));
        let compare = |holds: fn(&f64, &f64) -> bool| numbers().map(|(a, b)| holds(&a, &b).into());
        let compute = |sign: &str, work: fn(f64, f64) -> f64| {
            numbers().and_then(|(a, b)| finite(work(a, b), || format!("{left} {sign} {right}")))
        };
        match self {
            Self::Equal => Ok(left.equals(right).into()),
            Self::Unequal => Ok((!left.equals(right)).into()),
            Self::Less => compare(f64::lt),
            Self::AtMost => compare(f64::le),
            Self::Greater => compare(f64::gt),
            Self::AtLeast => compare(f64::ge),
            Self::Divide | Self::Modulo if *right == Scalar::Number(0.0) => {
                Err(ExpressionError::DivisionByZero)
            }
            Self::Contains => Ok(left.to_string().contains(&right.to_string()).into()),
            Self::StartsWith => Ok(left.to_string().starts_with(&right.to_string()).into()),
            Self::Add if matches!((left, right), (Scalar::Text(_), _) | (_, Scalar::Text(_))) => {
                let joined = format_smolstr!("{left}{right}");
                limits::TEXT_LENGTH.check(joined.len())?;
                Ok(Scalar::Text(joined))
            }
            Self::Add => compute("+", |a, b| a + b),
            Self::Subtract => compute("-", |a, b| a - b),
            Self::Multiply => compute("*", |a, b| a * b),
            Self::Divide => compute("/", |a, b| a / b),
            Self::Power => compute("^", f64::powf),
            Self::Modulo => {
                compute("%", |a, b| if a % b != 0.0 && (a < 0.0) != (b < 0.0) { a % b + b } else { a % b })
            }
        }
    }
}

//! Expressions: parsed once into a flat program, then run for each item.

mod bounds;
mod formula;
mod functions;
mod parse;
mod pattern;
mod run;
mod template;
#[cfg(test)]
mod tests;

pub use formula::Formula;
pub use pattern::{Pattern, PatternError};
pub use run::Scope;
pub use template::Template;

use crate::base::{limits::OverLimit, words::Unknown};
use crate::shape::Scalar;
use functions::Function;
use smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    steps: Vec<Step>,
    names: Vec<Name>,
    /// Where in the text each plain name starts, and which it is.
    mentions: Vec<(usize, usize)>,
}

/// A name that an expression reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: SmolStr,
    /// It was written `tag('name')`, so it is never a parameter.
    pub tag_only: bool,
}

/// One instruction of a stack machine. Jumps name the step to go on from.
#[derive(Clone, Debug, PartialEq)]
enum Step {
    Push(Scalar),
    Read(usize),
    /// Reads a name and jumps, or else goes on to its default.
    ReadOr(usize, usize),
    Negate,
    Not,
    Binary(Operator),
    Call(&'static Function, usize),
    /// The call's place among the `random` calls, and whether it has a seed.
    Random(u32, bool),
    Jump(usize),
    JumpUnless(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ExpressionError {
    #[error("expected {expected} at character {column}, found {found}")]
    Syntax { expected: &'static str, column: usize, found: String },
    #[error("`{0}` takes {1}")]
    Arguments(&'static str, &'static str),
    #[error("division by zero")]
    DivisionByZero,
    #[error("{0} is not a finite number")]
    NotFinite(String),
    #[error("expected a number, found the text {0}")]
    NotANumber(String),
    #[error(transparent)]
    Unknown(#[from] Unknown),
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
}

impl Expression {
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    pub fn calls_random(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Random(..)))
    }

    /// The value of text such as `2 * 90cm`, which names nothing.
    pub fn constant(text: &str) -> Option<Scalar> {
        let expression = Self::parse(text).ok().filter(|expression| !expression.calls_random())?;
        expression.run(&[][..]).ok()
    }
}

pub fn function_names() -> impl Iterator<Item = &'static str> {
    ["if", "random", "tag"].into_iter().chain(functions::FUNCTIONS.iter().map(|function| function.name))
}

/// A text with the plain names in its expressions replaced, where `replace` gives something.
pub fn replace_names(
    text: &str,
    expressions: &[Expression],
    mut replace: impl FnMut(&Name) -> Option<String>,
) -> String {
    let mut text = text.to_owned();
    for expression in expressions.iter().rev() {
        for (start, name) in
            expression.mentions.iter().rev().map(|&(start, name)| (start, &expression.names[name]))
        {
            replace(name)
                .into_iter()
                .for_each(|new| text.replace_range(start..start + name.text.len(), &new));
        }
    }
    text
}

impl Scalar {
    pub fn number(&self) -> Result<f64, ExpressionError> {
        match self {
            Self::Number(number) => Ok(*number),
            Self::Text(_) => Err(ExpressionError::NotANumber(self.quoted())),
        }
    }
}

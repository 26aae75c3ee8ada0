//! A parsed expression: a flat program for a stack machine.

use super::functions::Function;
use crate::shape::Scalar;
use smol_str::SmolStr;

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub(super) steps: Vec<Step>,
    pub(super) names: Vec<Name>,
    /// Where in the text each plain name starts, and which it is.
    pub(super) mentions: Vec<(usize, usize)>,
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
pub enum Step {
    Push(Scalar),
    Read(usize),
    /// Reads a name and jumps, or else goes on to its default.
    ReadOr(usize, usize),
    Negate,
    Not,
    /// Turns zero into the empty value.
    NonZero,
    Binary(Operator),
    Call(&'static Function, usize),
    /// The call's place among the `random` calls, and whether it has a seed.
    Random(u32, bool),
    Jump(usize),
    JumpUnless(usize),
    /// Jumps to the branch that a number chooses. It has the start of each, and then the step after the last.
    Choose(Box<[usize]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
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
    Contains,
    StartsWith,
}

impl Expression {
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    pub fn calls_random(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Random(..)))
    }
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
            if let Some(new) = replace(name) {
                text.replace_range(start..start + name.text.len(), &new);
            }
        }
    }
    text
}

/// Which of some branches a number chooses. It counts from 0, and starts again after the last.
pub(super) fn chosen(number: f64, branches: usize) -> usize {
    number.floor().rem_euclid(branches as f64) as usize % branches
}

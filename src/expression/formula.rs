//! An expression that a node runs many times itself, as for each face, with names of the node's own.

use super::error::ExpressionError;
use super::program::{Expression, Name, Operator, Step};
use super::run::Scope;
use crate::base::digest::{Digest, Digester};
use crate::base::words::Unknown;
use crate::shape::{Chance, Scalar};
use glam::DVec3;
use smallvec::SmallVec;
use smol_str::SmolStr;

#[derive(Clone)]
pub struct Formula {
    pub(super) expression: Expression,
    /// What each of the expression's names stands for.
    pub(super) bindings: Vec<Binding>,
    pub(super) chance: (Chance, Digest),
    /// Of the text and of every value that it has taken from its scope.
    pub key: Digest,
}

#[derive(Clone)]
pub(super) enum Binding {
    /// The node's name with this index.
    Own(usize),
    /// `None` for a tag that is missing and has a default.
    Fixed(Option<Scalar>),
}

impl Formula {
    /// The node's `own` names hide parameters and tags; all others are read now.
    pub fn new(
        expression: &Expression,
        text: &str,
        own: &[&str],
        scope: &impl Scope,
    ) -> Result<Self, ExpressionError> {
        let chance = if expression.calls_random() { scope.chance() } else { Default::default() };
        let mut key = Digester::default();
        let mut bindings = Vec::new();
        for (index, name) in expression.names.iter().enumerate() {
            bindings.push(match own.iter().position(|own| !name.tag_only && *own == name.text) {
                Some(own) => Binding::Own(own),
                None => {
                    let value = scope.get(name);
                    if value.is_none() && expression.steps.contains(&Step::Read(index)) {
                        return Err(Unknown::new(
                            "name",
                            &name.text,
                            own.iter().copied().chain(scope.known().iter().map(SmolStr::as_str)),
                        )
                        .into());
                    }
                    key.add(&value);
                    Binding::Fixed(value)
                }
            });
        }
        Ok(Self {
            expression: expression.clone(),
            bindings,
            chance,
            key: key.add(text).add(&(chance.0.own, chance.0.shared, chance.1)).finish(),
        })
    }

    /// Whether it reads the node's name with this index.
    pub fn reads(&self, own: usize) -> bool {
        self.bindings.iter().any(|binding| matches!(binding, Binding::Own(index) if *index == own))
    }

    /// Whether it is the node's name with this index, plus or minus terms that do not read that name.
    pub fn is_offset_from(&self, own: usize) -> bool {
        // For each value on the stack, how many times it holds the name.
        let mut counts: SmallVec<[i32; 8]> = SmallVec::new();
        for step in &self.expression.steps {
            let operands = match step {
                Step::Push(_) | Step::Read(_) => 0,
                Step::Negate => 1,
                Step::Binary(_) => 2,
                Step::Call(_, arguments) => *arguments,
                _ => return false,
            };
            let first = counts.len() - operands;
            let count = match (step, &counts[first..]) {
                (Step::Read(name), _) => {
                    i32::from(matches!(self.bindings[*name], Binding::Own(index) if index == own))
                }
                (Step::Negate, [only]) => -only,
                (Step::Binary(Operator::Add), [left, right]) => left + right,
                (Step::Binary(Operator::Subtract), [left, right]) => left - right,
                (_, others) if others.iter().all(|&count| count == 0) => 0,
                _ => return false,
            };
            counts.truncate(first);
            counts.push(count);
        }
        counts[..] == [1]
    }

    /// With a value for each of the node's names.
    pub fn run(&self, values: &[f64]) -> Result<f64, ExpressionError> {
        self.expression.run(&Filled { formula: self, values })?.number()
    }

    /// The vector that a formula for each of x, y and z gives.
    pub fn run_three([x, y, z]: &[Self; 3], values: &[f64]) -> Result<DVec3, ExpressionError> {
        Ok(DVec3::new(x.run(values)?, y.run(values)?, z.run(values)?))
    }
}

struct Filled<'a> {
    formula: &'a Formula,
    values: &'a [f64],
}

impl Scope for Filled<'_> {
    fn get(&self, name: &Name) -> Option<Scalar> {
        let index = self.formula.expression.names.iter().position(|known| std::ptr::eq(known, name))?;
        match &self.formula.bindings[index] {
            Binding::Own(own) => Some(self.values[*own].into()),
            Binding::Fixed(value) => value.clone(),
        }
    }

    fn known(&self) -> Vec<SmolStr> {
        Vec::new()
    }

    fn chance(&self) -> (Chance, Digest) {
        self.formula.chance
    }
}

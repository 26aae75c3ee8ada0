//! The texts that a template may come to, worked out without running any node.
//!
//! A parameter may have its own value, any of its choices, any value that a check tries, and whatever a call gives it.
//! What depends on a tag, a wire or `random` is a [`WILDCARD`].

use super::wildcards::WILDCARD;
use crate::base::limits;
use crate::document::Value;
use crate::expression::{Expression, Template};
use crate::model::bodies::Bodies;
use crate::shape::Scalar;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Past so many combinations of values, a parameter counts as unknown.
const MOST_COMBINATIONS: usize = 4096;

/// A value for each of some parameters.
type Combination = Vec<(SmolStr, Scalar)>;

pub struct Templates<'a> {
    bodies: &'a Bodies,
    /// By a body's index and a parameter's name.
    values: FxHashMap<(usize, SmolStr), Vec<Scalar>>,
    /// How many calls are being followed outward.
    depth: usize,
}

impl<'a> Templates<'a> {
    pub fn new(bodies: &'a Bodies) -> Self {
        Self { bodies, values: FxHashMap::default(), depth: 0 }
    }

    /// `written` stands in the body with this index. If it is no sound template, it stands for itself.
    pub fn texts(&mut self, body: usize, written: &str) -> IndexSet<SmolStr> {
        let Ok(template) = Template::parse(written) else { return [written.into()].into() };
        let combinations = self.combinations(body, template.expressions());
        let fill =
            |values: &Combination| template.fill(|_, expression| Ok(value_of(expression, values))).ok();
        combinations.iter().filter_map(fill).collect()
    }

    /// Every combination of the values of the parameters that some expressions read.
    fn combinations<'e>(
        &mut self,
        body: usize,
        expressions: impl Iterator<Item = &'e Expression>,
    ) -> Vec<Combination> {
        let names = expressions.flat_map(Expression::names).filter(|name| !name.tag_only);
        let names: IndexSet<&SmolStr> = names.map(|name| &name.text).collect();
        let mut combinations = vec![Combination::new()];
        for name in names {
            let values = self.parameter_values(body, name);
            if !(1..=MOST_COMBINATIONS).contains(&(combinations.len() * values.len())) {
                continue;
            }
            let mut longer = Vec::new();
            for earlier in &combinations {
                longer.extend(
                    values.iter().map(|value| [&earlier[..], &[(name.clone(), value.clone())]].concat()),
                );
            }
            combinations = longer;
        }
        combinations
    }

    /// None if the body has no such parameter.
    fn parameter_values(&mut self, body: usize, name: &SmolStr) -> Vec<Scalar> {
        let key = (body, name.clone());
        if let Some(values) = self.values.get(&key) {
            return values.clone();
        }
        let bodies = self.bodies;
        let graph = &bodies.all[body].graph;
        let Some(parameter) = graph.parameter(name) else { return Vec::new() };
        let mut values = Vec::from_iter(parameter.value().as_scalar());
        values.extend(parameter.choices().cloned().map(Scalar::Text));
        if let Value::Flag(flag) = parameter.value() {
            values.push((!flag).into());
        }
        let tried = graph.checks().flat_map(|check| check.over()).filter(|(tried, _)| *tried == name);
        values.extend(tried.flat_map(|(_, values)| values).filter_map(Value::as_scalar));

        // A group that calls itself finds these, and so goes round only once.
        self.values.insert(key.clone(), values.clone());
        if self.depth < limits::GROUP_DEPTH.most {
            self.depth += 1;
            let is_text = parameter.value().as_text().is_some();
            for (caller, call) in bodies.calls_of(body) {
                values.extend(
                    call.get(name).into_iter().flat_map(|given| self.argument_values(caller, given, is_text)),
                );
            }
            self.depth -= 1;
        }
        let distinct: IndexMap<String, Scalar> =
            values.into_iter().map(|value| (value.to_string(), value)).collect();
        let values: Vec<Scalar> = distinct.into_values().collect();
        self.values.insert(key, values.clone());
        values
    }

    /// A call gives a text parameter a template, and any other an expression.
    fn argument_values(&mut self, caller: usize, given: &Value, is_text: bool) -> Vec<Scalar> {
        match given {
            Value::Text(text) | Value::Word(text) if is_text => {
                self.texts(caller, text).into_iter().map(Scalar::Text).collect()
            }
            Value::Text(text) => {
                let Ok(expression) = Expression::parse(text) else { return vec![unknown()] };
                let combinations = self.combinations(caller, [&expression].into_iter());
                combinations.iter().map(|values| value_of(&expression, values)).collect()
            }
            _ => vec![given.as_scalar().unwrap_or_else(unknown)],
        }
    }
}

fn value_of(expression: &Expression, values: &Combination) -> Scalar {
    let depends_on_item = expression.calls_random() || expression.names().iter().any(|name| name.tag_only);
    if depends_on_item { unknown() } else { expression.run(&values[..]).unwrap_or_else(|_| unknown()) }
}

fn unknown() -> Scalar {
    Scalar::Text(WILDCARD.to_string().into())
}

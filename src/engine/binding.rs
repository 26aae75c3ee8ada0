//! An input's value, from what the file says to what the node is handed.

use super::plan::Port;
use super::scope::{ItemScope, Scope, Site};
use crate::base::{files, limits, words::Unknown};
use crate::document::{Value, Wire};
use crate::expression::{Expression, Formula, Template};
use crate::field::Field;
use crate::node::{Argument, Flow, Input, InputType, NodeError, PortType, Result};
use crate::shape::{Colour, Item, Scalar, Shapes};
use glam::{DMat4, DVec3};
use smallvec::SmallVec;
use smol_str::SmolStr;
use std::{path::Path, sync::Arc};

pub enum Binding {
    /// Known, and checked, from the file alone.
    Fixed(Argument),
    Shapes(Vec<Port>),
    /// All the numbers in order, and for lists of points how many are in each list.
    Terms(Vec<Term>, Vec<usize>),
    Text(Template),
    /// With its text.
    Formula(Expression, SmolStr, &'static [&'static str]),
}

pub enum Term {
    Number(f64),
    Wire(Port),
    Expression(Expression),
}

/// Finds a wire's port, if it carries this type.
pub type Connect<'a> = &'a dyn Fn(&Wire, PortType) -> Result<Port>;

/// What is at hand when a binding is worked out.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub scope: &'a Scope,
    pub item: &'a Item,
    /// `None` for a wire that has not been evaluated, as a switch's other branch has not.
    pub flow: &'a (dyn Fn(Port) -> Option<&'a Flow> + Sync),
    pub folder: &'a Path,
    pub label: &'a str,
    pub salt: f64,
}

impl Binding {
    pub fn new(input: &Input, value: &Value, connect: Connect) -> Result<Self> {
        let binding = Self::read(input, value, connect)?;
        if matches!(binding, Self::Shapes(_))
            || input.takes == InputType::File
            || binding.ports().next().is_some()
            || binding.expressions().next().is_some()
        {
            return Ok(binding);
        }
        let scope = Scope::default();
        binding
            .work_out(
                input,
                Surroundings {
                    scope: &scope,
                    item: &scope.origin,
                    flow: &|_| None,
                    folder: Path::new(""),
                    label: "",
                    salt: 0.0,
                },
            )
            .map(Self::Fixed)
    }

    fn read(input: &Input, value: &Value, connect: Connect) -> Result<Self> {
        let misfit =
            |found: &Value| NodeError::Expected { expected: input.expects(), found: found.to_string() };
        let term = |value: &Value| match value {
            Value::Number(number) => Ok(Term::Number(*number)),
            Value::Flag(flag) => Ok(Term::Number(f64::from(*flag))),
            Value::Text(text) => Ok(Term::Expression(Expression::parse(text)?)),
            _ => Ok(Term::Wire(connect(&Wire::of(value).ok_or_else(|| misfit(value))?, PortType::Number)?)),
        };
        let terms = |value: &Value, counts: &[usize]| -> Result<Vec<Term>> {
            value
                .as_list()
                .filter(|parts| counts.contains(&parts.len()))
                .ok_or_else(|| misfit(value))?
                .map(term)
                .collect()
        };
        let figure = |rings: &mut dyn Iterator<Item = &Value>, dimensions: usize| {
            let (mut all, mut lengths) = (Vec::new(), Vec::new());
            for ring in rings {
                let points = ring.as_list().ok_or_else(|| misfit(ring))?;
                lengths.push(points.len());
                for point in points {
                    all.extend(
                        terms(point, &[2, dimensions])?.into_iter().chain([Term::Number(0.0)]).take(3),
                    );
                }
            }
            Ok(Self::Terms(all, lengths))
        };
        match input.takes {
            InputType::Shapes { .. } => {
                let wires = value.parts().chain(value.as_list().is_none().then_some(value));
                let port =
                    |wire: &Value| connect(&Wire::of(wire).ok_or_else(|| misfit(wire))?, PortType::Shapes);
                wires.map(port).collect::<Result<_>>().map(Self::Shapes)
            }
            InputType::Number | InputType::Whole | InputType::Flag | InputType::Scalar => {
                Ok(Self::Terms(vec![term(value)?], Vec::new()))
            }
            InputType::Field => {
                Ok(Self::Terms(
                    vec![Wire::of(value).map_or_else(
                        || term(value),
                        |wire| connect(&wire, PortType::Field).map(Term::Wire),
                    )?],
                    Vec::new(),
                ))
            }
            InputType::Formula(names) => {
                let text = match value {
                    Value::Text(text) => text.clone(),
                    Value::Number(_) | Value::Flag(_) => value.to_string().into(),
                    _ => return Err(misfit(value)),
                };
                Ok(Self::Formula(Expression::parse(&text)?, text, names))
            }
            InputType::Vector => Ok(Self::Terms(terms(value, &[3])?, Vec::new())),
            InputType::Matrix => Ok(Self::Terms(terms(value, &[16])?, Vec::new())),
            InputType::Points(dimensions) => figure(&mut [value].into_iter(), dimensions),
            InputType::Rings => figure(&mut value.as_list().ok_or_else(|| misfit(value))?, 2),
            InputType::Text | InputType::File | InputType::Colour | InputType::Choice(_) => match value {
                Value::Text(text) | Value::Word(text) => Ok(Self::Text(Template::parse(text)?)),
                Value::Number(_) | Value::Flag(_) => Ok(Self::Text(Template::parse(&value.to_string())?)),
                _ => Err(misfit(value)),
            },
        }
    }

    fn terms(&self) -> &[Term] {
        if let Self::Terms(terms, _) = self { terms } else { &[] }
    }

    pub fn ports(&self) -> impl Iterator<Item = Port> + '_ {
        let shapes = if let Self::Shapes(ports) = self { &ports[..] } else { &[] };
        let numbers = self
            .terms()
            .iter()
            .filter_map(|term| if let Term::Wire(port) = term { Some(port) } else { None });
        shapes.iter().chain(numbers).copied()
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let template = if let Self::Text(template) = self { Some(template) } else { None };
        let numbers = self
            .terms()
            .iter()
            .filter_map(|term| if let Term::Expression(expression) = term { Some(expression) } else { None });
        let formula = if let Self::Formula(expression, ..) = self { Some(expression) } else { None };
        template.into_iter().flat_map(Template::expressions).chain(numbers).chain(formula)
    }

    pub fn work_out(&self, input: &Input, around: Surroundings) -> Result<Argument> {
        let scope = |component: usize| {
            let site = Site { input: &input.name, component, label: around.label, salt: around.salt };
            ItemScope { scope: around.scope, item: around.item, site }
        };
        let run = |component: usize, expression: &Expression| expression.run(&scope(component));
        match self {
            Self::Fixed(argument) => Ok(argument.clone()),
            Self::Shapes(ports) => {
                joined(ports.iter().filter_map(|&port| (around.flow)(port)?.shapes())).map(Argument::Shapes)
            }
            Self::Formula(expression, text, names) => {
                Ok(Argument::Formula(Arc::new(Formula::new(expression, text, names, &scope(0))?)))
            }
            Self::Text(template) => text_argument(input, template.fill(run)?, around.folder),
            Self::Terms(terms, lengths) => {
                let value = |(component, term): (usize, &Term)| match term {
                    Term::Number(number) => Ok(Scalar::Number(*number)),
                    Term::Expression(expression) => run(component, expression),
                    Term::Wire(port) => {
                        Ok(Scalar::Number(if let Some(Flow::Number(number)) = (around.flow)(*port) {
                            *number
                        } else {
                            0.0
                        }))
                    }
                };
                if input.takes == InputType::Field {
                    let wired = self.ports().find_map(|port| {
                        if let Flow::Field(field) = (around.flow)(port)? { Some(field.clone()) } else { None }
                    });
                    return Ok(Argument::Field(match wired {
                        Some(field) => field,
                        None => Field::constant(value((0, &terms[0]))?.number()?),
                    }));
                }
                if input.takes == InputType::Scalar {
                    return Ok(Argument::Scalar(value((0, &terms[0]))?));
                }
                let number = |term| {
                    let number = value(term)?.number()?;
                    let number = if input.takes == InputType::Whole { number.round() } else { number };
                    if input.range.contains(number) {
                        Ok(number)
                    } else {
                        Err(NodeError::OutOfRange(number, input.range))
                    }
                };
                let numbers = terms.iter().enumerate().map(number).collect::<Result<SmallVec<[f64; 4]>>>()?;
                Ok(match input.takes {
                    InputType::Vector => Argument::Vector(DVec3::from_slice(&numbers)),
                    InputType::Matrix => Argument::Matrix(Arc::new(DMat4::from_cols_slice(&numbers))),
                    InputType::Points(_) | InputType::Rings => {
                        let mut points = numbers.chunks(3).map(DVec3::from_slice);
                        Argument::figure(
                            lengths.iter().map(|&length| points.by_ref().take(length).collect()).collect(),
                        )
                    }
                    _ => Argument::Scalar(numbers[0].into()),
                })
            }
        }
    }
}

fn joined<'a>(mut lists: impl Iterator<Item = &'a Shapes> + Clone) -> Result<Shapes> {
    if lists.clone().count() == 1 {
        return Ok(lists.next().cloned().unwrap_or_default());
    }
    limits::ITEMS.check(lists.clone().map(|list| list.len()).sum()).map_err(NodeError::TooMuch)?;
    Ok(lists.flat_map(|list| list.iter().cloned()).collect::<Vec<_>>().into())
}

fn text_argument(input: &Input, text: SmolStr, folder: &Path) -> Result<Argument> {
    match &input.takes {
        InputType::File if text.trim().is_empty() || text.contains("://") => {
            Err(NodeError::Expected { expected: "the path of a file".to_owned(), found: format!("{text:?}") })
        }
        InputType::File => Ok(Argument::File(files::resolve(folder, &text).into())),
        InputType::Colour => Colour::parse(&text)
            .map(Argument::Colour)
            .ok_or_else(|| NodeError::Expected { expected: input.expects(), found: format!("{text:?}") }),
        InputType::Choice(choices) => {
            match choices.iter().find(|choice| choice.eq_ignore_ascii_case(text.trim())) {
                Some(choice) => Ok(Argument::Scalar(Scalar::Text(choice.clone()))),
                None => Err(Unknown::new("choice", &text, choices.iter().map(SmolStr::as_str)).into()),
            }
        }
        _ => Ok(Argument::Scalar(Scalar::Text(text))),
    }
}

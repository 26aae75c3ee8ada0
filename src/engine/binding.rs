//! An input's value, from what the file says to what the node is handed.

use super::names::{ExpressionSite, ItemScope, Names};
use crate::base::{files, limits, words::Unknown};
use crate::document::{Value, Wire};
use crate::expression::{Expression, Formula, Template};
use crate::field::Field;
use crate::node::{Argument, Flow, Input, InputType, NodeError, PortType, Result};
use crate::shape::{Colour, Item, Scalar, Seed, Shapes};
use glam::{DMat4, DVec3};
use smallvec::SmallVec;
use smol_str::SmolStr;
use std::{path::Path, sync::Arc};

/// A wire into a node.
pub struct InputWire {
    pub wire: Wire,
    pub wants: PortType,
    /// The index of the input that it feeds.
    pub input: usize,
}

/// Wires are given by their places among the node's input wires.
pub enum Binding {
    /// Known, and checked, from the file alone.
    Fixed(Argument),
    Shapes(Vec<usize>),
    /// All the numbers in order, and for lists of points how many are in each list.
    Terms(Vec<Term>, Vec<usize>),
    Text(Template),
    /// Expressions that the node runs itself, each with its text.
    Formulas(Vec<(Expression, SmolStr)>),
}

pub enum Term {
    Number(f64),
    Wire(usize),
    Expression(Expression),
}

/// What is at hand when a binding is worked out.
#[derive(Clone, Copy)]
pub struct BindingContext<'a> {
    pub names: Names<'a>,
    pub item: &'a Item,
    /// What an input wire carries; `None` if it has not been evaluated, as a switch's other branch has not.
    pub flow: &'a dyn Fn(usize) -> Option<Flow>,
    pub folder: &'a Path,
    pub label: &'a str,
    pub salt: f64,
    /// The node's.
    pub seed: Seed,
    pub locals: &'a [(SmolStr, Scalar)],
}

/// Reads the value of one input.
struct Reader<'a> {
    input: &'a Input,
    /// Adds an input wire, and gives its place.
    connect: &'a mut dyn FnMut(Wire, PortType) -> usize,
}

impl Reader<'_> {
    fn read(&mut self, value: &Value) -> Result<Binding> {
        let numbers = |terms| Binding::Terms(terms, Vec::new());
        match self.input.takes {
            _ if self.input.may_be_empty && value.is_empty() => Ok(Binding::Fixed(Argument::Empty)),
            InputType::Shapes { .. } => {
                let wires = value.parts().chain(value.as_list().is_none().then_some(value));
                wires
                    .map(|wire| self.wire(wire, PortType::Shapes))
                    .collect::<Result<_>>()
                    .map(Binding::Shapes)
            }
            InputType::Field if Wire::of(value).is_some() => {
                Ok(numbers(vec![Term::Wire(self.wire(value, PortType::Field)?)]))
            }
            InputType::Scalar
                if let Some(text) =
                    value.as_text().filter(|text| self.input.may_be_text && is_words(text)) =>
            {
                Ok(Binding::Text(Template::parse(text)?))
            }
            InputType::Field | InputType::Number | InputType::Whole | InputType::Flag | InputType::Scalar => {
                Ok(numbers(vec![self.term(value)?]))
            }
            InputType::Vector => self.terms(value, &[3]).map(numbers),
            InputType::Matrix => self.terms(value, &[16]).map(numbers),
            InputType::Points(dimensions) => self.points([value], dimensions),
            InputType::Rings => self.points(value.as_list().ok_or_else(|| self.misfit(value))?, 2),
            InputType::Formula(_) => self.formulas([value]),
            InputType::Formulas(_) => {
                let parts = value.as_list().filter(|parts| parts.len() == 3);
                self.formulas(parts.ok_or_else(|| self.misfit(value))?)
            }
            InputType::Text | InputType::File | InputType::Colour | InputType::Choice(_) => {
                let text = if let Value::Word(word) = value { word.clone() } else { self.text(value)? };
                Ok(Binding::Text(Template::parse(&text)?))
            }
        }
    }

    fn misfit(&self, found: &Value) -> NodeError {
        NodeError::Expected { expected: self.input.expects(), found: found.to_string() }
    }

    fn wire(&mut self, value: &Value, wants: PortType) -> Result<usize> {
        let wire = Wire::of(value).ok_or_else(|| self.misfit(value))?;
        Ok((self.connect)(wire, wants))
    }

    fn text(&self, value: &Value) -> Result<SmolStr> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            Value::Number(_) | Value::Flag(_) => Ok(value.to_string().into()),
            _ => Err(self.misfit(value)),
        }
    }

    fn formulas<'v>(&self, values: impl IntoIterator<Item = &'v Value>) -> Result<Binding> {
        let parsed = |value| {
            let text = self.text(value)?;
            Ok((Expression::parse(&text)?, text))
        };
        values.into_iter().map(parsed).collect::<Result<_>>().map(Binding::Formulas)
    }

    fn term(&mut self, value: &Value) -> Result<Term> {
        match value {
            Value::Number(number) => Ok(Term::Number(*number)),
            Value::Flag(flag) => Ok(Term::Number(f64::from(*flag))),
            empty if empty.is_empty() => Err(NodeError::Empty),
            Value::Text(text) => Ok(Term::Expression(Expression::parse(text)?)),
            _ => self.wire(value, PortType::Number).map(Term::Wire),
        }
    }

    /// A list whose length is one of `counts`.
    fn terms(&mut self, value: &Value, counts: &[usize]) -> Result<Vec<Term>> {
        let parts = value.as_list().filter(|parts| counts.contains(&parts.len()));
        parts.ok_or_else(|| self.misfit(value))?.map(|part| self.term(part)).collect()
    }

    /// Lists of points. Each point gets three terms.
    fn points<'v>(
        &mut self,
        lists: impl IntoIterator<Item = &'v Value>,
        dimensions: usize,
    ) -> Result<Binding> {
        let mut terms = Vec::new();
        let mut lengths = Vec::new();
        for list in lists {
            let points = list.as_list().ok_or_else(|| self.misfit(list))?;
            lengths.push(points.len());
            for point in points {
                terms.extend(
                    self.terms(point, &[2, dimensions])?.into_iter().chain([Term::Number(0.0)]).take(3),
                );
            }
        }
        Ok(Binding::Terms(terms, lengths))
    }
}

impl Binding {
    pub fn new(
        input: &Input,
        value: &Value,
        connect: &mut dyn FnMut(Wire, PortType) -> usize,
    ) -> Result<Self> {
        let binding = Reader { input, connect }.read(value)?;
        let is_wired = binding.terms().iter().any(|term| matches!(term, Term::Wire(_)));
        let is_fixed = !matches!(input.takes, InputType::Shapes { .. })
            && !input.names_file(value)
            && !is_wired
            && binding.expressions().next().is_none();
        if !is_fixed {
            return Ok(binding);
        }
        let origin = Item::default();
        let nothing = BindingContext {
            names: Names { parameters: &[], outer_tags: &origin.tags },
            item: &origin,
            flow: &|_| None,
            folder: Path::new(""),
            label: "",
            salt: 0.0,
            seed: Seed::default(),
            locals: &[],
        };
        binding.work_out(input, nothing).map(Self::Fixed)
    }

    fn terms(&self) -> &[Term] {
        if let Self::Terms(terms, _) = self { terms } else { &[] }
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let template = if let Self::Text(template) = self { Some(template) } else { None };
        let formulas = if let Self::Formulas(all) = self { &all[..] } else { &[] };
        let formulas = formulas.iter().map(|(expression, _)| expression);
        let numbers = self.terms().iter().filter_map(|term| match term {
            Term::Expression(expression) => Some(expression),
            Term::Number(_) | Term::Wire(_) => None,
        });
        template.into_iter().flat_map(Template::expressions).chain(numbers).chain(formulas)
    }

    pub fn work_out(&self, input: &Input, around: BindingContext) -> Result<Argument> {
        match self {
            Self::Fixed(argument) => Ok(argument.clone()),
            Self::Shapes(input_wires) => around.joined(input_wires).map(Argument::Shapes),
            Self::Formulas(all) => {
                let bound = |(component, (expression, text)): (usize, &(Expression, SmolStr))| {
                    Ok(Formula::new(
                        expression,
                        text,
                        input.own_names(),
                        &around.site(&input.name, component),
                    )?)
                };
                all.iter().enumerate().map(bound).collect::<Result<_>>().map(Argument::Formulas)
            }
            Self::Text(template) => {
                let text = template
                    .fill(|component, expression| expression.run(&around.site(&input.name, component)))?;
                text_argument(input, text, around.folder)
            }
            Self::Terms(terms, _) if input.takes == InputType::Field => around.field(input, &terms[0]),
            Self::Terms(terms, _) if input.takes == InputType::Scalar => {
                around.scalar(input, 0, &terms[0]).map(Argument::Scalar)
            }
            Self::Terms(terms, _) if input.may_be_empty => match around.scalar(input, 0, &terms[0])? {
                empty if empty == Scalar::EMPTY => Ok(Argument::Empty),
                value => Ok(Argument::Scalar(in_range(input, &value)?.into())),
            },
            Self::Terms(terms, lengths) => {
                let number = |(component, term)| in_range(input, &around.scalar(input, component, term)?);
                let numbers = terms.iter().enumerate().map(number).collect::<Result<SmallVec<[f64; 4]>>>()?;
                Ok(numeric_argument(input, &numbers, lengths))
            }
        }
    }
}

impl<'a> BindingContext<'a> {
    pub fn site(self, input: &'a str, component: usize) -> ItemScope<'a> {
        let site = ExpressionSite { input, component, label: self.label, salt: self.salt, node: self.seed };
        ItemScope { names: self.names, item: self.item, site, locals: self.locals }
    }

    fn scalar(self, input: &'a Input, component: usize, term: &Term) -> Result<Scalar> {
        match term {
            Term::Number(number) => Ok(Scalar::Number(*number)),
            Term::Expression(expression) => Ok(expression.run(&self.site(&input.name, component))?),
            Term::Wire(input_wire) => match (self.flow)(*input_wire) {
                Some(flow) => Ok(flow.number().map_or(Scalar::EMPTY, Scalar::Number)),
                None => Ok(Scalar::Number(0.0)),
            },
        }
    }

    fn field(self, input: &'a Input, term: &Term) -> Result<Argument> {
        if let Term::Wire(input_wire) = term
            && let Some(Flow::Field(field)) = (self.flow)(*input_wire)
        {
            return Ok(Argument::Field(field));
        }
        Ok(Argument::Field(Field::constant(self.scalar(input, 0, term)?.number()?)))
    }

    fn joined(self, input_wires: &[usize]) -> Result<Shapes> {
        let list = |&input_wire: &usize| (self.flow)(input_wire)?.into_shapes();
        if let [only] = input_wires {
            return Ok(list(only).unwrap_or_default());
        }
        let lists: Vec<Shapes> = input_wires.iter().filter_map(list).collect();
        limits::ITEMS.check(lists.iter().map(Shapes::len).sum()).map_err(NodeError::TooMuch)?;
        Ok(Shapes::joined(lists))
    }
}

/// Whether a text is not meant as an expression. One with a bracket is, so that its faults are told as such.
fn is_words(text: &str) -> bool {
    text.contains('{') || (!text.contains('(') && Expression::parse(text).is_err())
}

/// The number that an input takes a value for.
fn in_range(input: &Input, value: &Scalar) -> Result<f64> {
    let number = value.number()?;
    let number = if input.takes == InputType::Whole { number.round() } else { number };
    if input.range.contains(number) {
        Ok(number)
    } else if input.may_be_empty && number == 0.0 {
        Err(NodeError::ZeroForEmpty(input.range))
    } else {
        Err(NodeError::OutOfRange(number, input.range))
    }
}

/// `lengths` are those of its lists of points, if it has any.
fn numeric_argument(input: &Input, numbers: &[f64], lengths: &[usize]) -> Argument {
    match input.takes {
        InputType::Vector => Argument::Vector(DVec3::from_slice(numbers)),
        InputType::Matrix => Argument::Matrix(Arc::new(DMat4::from_cols_slice(numbers))),
        InputType::Points(_) | InputType::Rings => {
            let mut points = numbers.chunks(3).map(DVec3::from_slice);
            Argument::points(lengths.iter().map(|&length| points.by_ref().take(length).collect()).collect())
        }
        _ => Argument::Scalar(numbers[0].into()),
    }
}

fn text_argument(input: &Input, text: SmolStr, folder: &Path) -> Result<Argument> {
    match &input.takes {
        InputType::File if input.may_be_empty && text.trim().is_empty() => Ok(Argument::Empty),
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

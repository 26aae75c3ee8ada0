//! Kinds of node, and the registry that holds them.

use super::input::{self, Input, InputType};
use super::{Context, Result};
use crate::base::words::Unknown;
use crate::field::Field;
use crate::shape::Shapes;
use smol_str::SmolStr;
use std::{fmt, sync::Arc};

/// What a wire carries.
#[derive(Clone)]
pub enum Flow {
    Shapes(Shapes),
    Field(Field),
    Number(f64),
}

impl Flow {
    pub fn shapes(&self) -> Option<&Shapes> {
        if let Self::Shapes(shapes) = self { Some(shapes) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortType {
    Shapes,
    Field,
    Number,
}

impl PortType {
    /// A number will do for a field: it is the same everywhere.
    pub fn accepts(self, carried: Self) -> bool {
        self == carried || (self, carried) == (Self::Field, Self::Number)
    }
}

impl fmt::Display for PortType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[derive(Clone, Debug)]
pub struct Output {
    pub name: SmolStr,
    pub help: SmolStr,
    pub carries: PortType,
}

/// How the engine calls a node's function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// For each item of the first Shapes input, or for the origin if that is optional and unwired.
    Each,
    /// As `Each`, with the inputs `on` and `at` added.
    Make,
    /// Once, with every list whole.
    Once,
    /// As `Once`, with a field for its output.
    Field,
    /// Once. Of its second and third inputs only one is evaluated: the second if the first is true.
    Choose,
}

#[derive(Clone)]
pub struct Spec {
    pub kind: SmolStr,
    pub family: &'static str,
    pub summary: SmolStr,
    pub synonyms: &'static [&'static str],
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub mode: Mode,
    pub run: fn(&mut Context) -> Result,
}

impl Spec {
    /// Adds what a declaration leaves out: the usual output, and `on` and `at`.
    pub fn completed(mut self) -> Self {
        if self.outputs.is_empty() {
            let (name, carries) = if self.mode == Mode::Field {
                ("field", PortType::Field)
            } else {
                ("shapes", PortType::Shapes)
            };
            self.outputs.push(Output { name: name.into(), help: "".into(), carries });
        }
        if self.mode == Mode::Make {
            self.inputs.push(
                input::optional_shapes()
                    .named("on", "Makes one shape for each of these, in its frame and with its tags."),
            );
            self.inputs
                .push(input::offset().unkeyed().named("at", "Moves the new shape along its frame's axes."));
        }
        self
    }

    pub fn input(&self, name: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| input.name == name)
    }

    pub fn first_shapes(&self) -> Option<usize> {
        self.inputs.iter().position(|input| matches!(input.takes, InputType::Shapes { .. }))
    }

    /// The first input of the type of the first output.
    pub fn passed_when_bypassed(&self) -> Option<usize> {
        match self.outputs[0].carries {
            PortType::Field => self.inputs.iter().position(|input| input.takes == InputType::Field),
            _ => self.first_shapes(),
        }
    }

    /// The index of an output; of the first if none is named.
    pub fn output(&self, name: Option<&str>) -> std::result::Result<usize, Unknown> {
        let found = self.outputs.iter().position(|output| name.is_none_or(|name| output.name == name));
        found.ok_or_else(|| {
            Unknown::new(
                "output",
                name.unwrap_or_default(),
                self.outputs.iter().map(|output| output.name.as_str()),
            )
        })
    }

    /// The inputs as people read them: wires first.
    pub fn listed_inputs(&self) -> impl Iterator<Item = &Input> {
        let is_wire = |input: &&Input| matches!(input.takes, InputType::Shapes { .. } | InputType::Field);
        self.inputs.iter().filter(is_wire).chain(self.inputs.iter().filter(move |input| !is_wire(input)))
    }
}

pub struct Registry(Vec<Arc<Spec>>);

impl Registry {
    pub fn new(specs: impl IntoIterator<Item = Spec>) -> Self {
        Self(specs.into_iter().map(Arc::new).collect())
    }

    pub fn specs(&self) -> &[Arc<Spec>] {
        &self.0
    }

    /// A kind, in any letter case.
    pub fn find(&self, kind: &str) -> std::result::Result<&Arc<Spec>, Unknown> {
        self.0.iter().find(|spec| spec.kind.eq_ignore_ascii_case(kind.trim())).ok_or_else(|| {
            let by_synonym = self
                .0
                .iter()
                .find(|spec| spec.synonyms.iter().any(|synonym| synonym.eq_ignore_ascii_case(kind)));
            match by_synonym {
                Some(spec) => Unknown::meaning("kind", kind, &spec.kind),
                None => Unknown::new("kind", kind, self.0.iter().map(|spec| spec.kind.as_str())),
            }
        })
    }
}

//! What is declared of a kind of node.

use super::input::{self, Input, InputType};
use super::role::Role;
use super::{Context, Needs, Output, PortType, Result};
use crate::base::words::Unknown;
use crate::document::{Node, Value};
use smol_str::SmolStr;

/// How the engine calls a node's function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// For each item of the first Shapes input, or for the origin if that is optional and unwired.
    Each,
    /// As `Each`, with the inputs `on` and `at` added.
    Make,
    /// As `Each`, but the function never sees the item: it says by [`Context::pass_on`] where the item goes and how
    /// it changes. Where the arguments name no tag, one call serves the whole list and no item is copied.
    Pass,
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
    pub synonyms: Vec<SmolStr>,
    pub role: Role,
    pub inputs: Vec<Input>,
    pub outputs: Vec<Output>,
    pub mode: Mode,
    pub run: fn(&mut Context) -> Result,
    /// What it declares under `reads`.
    pub needs: Needs,
    /// Looks over the whole list after its items are done, to warn of what no one of them can tell.
    pub review: Option<fn(&mut Context) -> Result>,
    /// Its later outputs are costly, so it makes only those that are taken.
    pub makes_outputs_on_demand: bool,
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

    pub fn reviewed_by(self, review: fn(&mut Context) -> Result) -> Self {
        Self { review: Some(review), ..self }
    }

    pub fn with_outputs_on_demand(self) -> Self {
        Self { makes_outputs_on_demand: true, ..self }
    }

    /// Whether its items are those of its inputs, and keep their identities.
    pub fn keeps_identity(&self) -> bool {
        self.inputs.iter().any(|input| input.is_passed_on)
    }

    pub fn input(&self, name: &str) -> Option<&Input> {
        self.inputs.iter().find(|input| input.name == name)
    }

    pub fn position(&self, input: &str) -> Option<usize> {
        self.inputs.iter().position(|known| known.name == input)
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

    /// Whether the file alone shows that a node's other inputs leave this one without effect.
    pub fn is_idle(&self, input: &Input, node: Node) -> bool {
        let Some((other, choices)) = input.needs else { return false };
        let Some(default) = self.input(other).map(|other| &other.default) else { return false };
        let value = node.get(other).unwrap_or(default);
        match value {
            _ if node.exceptions().any(|exception| exception.get(other).is_some()) => false,
            _ if choices.is_empty() => value == default,
            Value::Text(text) | Value::Word(text) => {
                !text.contains('{') && !choices.iter().any(|choice| choice.eq_ignore_ascii_case(text.trim()))
            }
            _ => false,
        }
    }

    /// The inputs as people read them: wires first.
    pub fn listed_inputs(&self) -> impl Iterator<Item = &Input> {
        let is_wire = |input: &&Input| matches!(input.takes, InputType::Shapes { .. } | InputType::Field);
        self.inputs.iter().filter(is_wire).chain(self.inputs.iter().filter(move |input| !is_wire(input)))
    }
}

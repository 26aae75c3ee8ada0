//! Edits that must know what nodes are: wiring, adding and setting inputs.

use super::session::Session;
use crate::document::{Graph, Table, Value, Wire, free_name};
use crate::expression::{Expression, Template};
use crate::node::{Input, InputType, Mode, PortType};
use smol_str::SmolStr;

/// A place for one wire on a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Socket {
    pub node: SmolStr,
    pub input: SmolStr,
    /// Which of a list of wires, or which number of a vector.
    pub index: usize,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("That would make a loop: `{0}` already depends on `{1}`.")]
    Loop(SmolStr, SmolStr),
    #[error("`{input}` takes {takes}, and that wire carries {carries}.")]
    WrongType { input: SmolStr, takes: PortType, carries: PortType },
    #[error("`{0}` takes no wire.")]
    NoPort(SmolStr),
}

impl Session {
    /// `None` for a node of unknown kind.
    pub fn carried_by(&self, wire: &Wire) -> Option<PortType> {
        let spec = self.outline.spec(&wire.node)?;
        Some(spec.outputs[spec.output(wire.output.as_deref()).ok()?].carries)
    }

    fn input_at(&self, socket: &Socket) -> Option<&Input> {
        self.outline.spec(&socket.node)?.input(&socket.input)
    }

    pub fn taken_by(&self, socket: &Socket) -> Option<PortType> {
        self.input_at(socket)?.port()
    }

    /// Feeds a socket from the first of a node's outputs that suits it.
    pub fn feed(&mut self, node: &SmolStr, socket: &Socket) {
        let outputs = self.outline.spec(node).into_iter().flat_map(|spec| spec.outputs.iter().enumerate());
        let suitable = outputs
            .filter(|(_, output)| self.taken_by(socket) == Some(output.carries))
            .map(|(index, output)| (index > 0).then(|| output.name.clone()))
            .next();
        self.connect(&Wire { node: node.clone(), output: suitable.flatten() }, socket);
    }

    /// The socket of a node with no wires that would take this one, if the node could then stand in for it.
    pub fn inlet_for_splice(&self, node: &SmolStr, wire: &Wire) -> Option<Socket> {
        let (spec, carries) = (self.outline.spec(node)?, self.carried_by(wire)?);
        let input = spec
            .listed_inputs()
            .find(|input| input.port() == Some(carries))
            .filter(|_| spec.outputs[0].carries == carries)?;
        self.graph().node(node)?.wires().is_empty().then(|| Socket {
            node: node.clone(),
            input: input.name.clone(),
            index: 0,
        })
    }

    /// Deletes the selected nodes. Whatever each one fed is fed by its own first input instead.
    pub fn dissolve(&mut self) {
        let passed = |name: &SmolStr| {
            self.outline
                .spec(name)
                .and_then(|spec| Some(spec.inputs[spec.passed_when_bypassed()?].name.clone()))
        };
        let gone: Vec<_> = self.selection.iter().map(|name| (name.clone(), passed(name))).collect();
        self.edit(|graph| {
            for (name, input) in gone {
                let sources =
                    input.and_then(|input| Some(graph.node(&name)?.get(&input)?.wires())).unwrap_or_default();
                graph.rewire(|wire| {
                    if wire.node == name && wire.output.is_none() {
                        sources.clone()
                    } else {
                        vec![wire.clone()]
                    }
                });
                graph.remove_nodes(&[name]);
            }
        });
    }

    pub fn may_connect(&self, wire: &Wire, socket: &Socket) -> Result<(), Refusal> {
        let takes = self
            .input_at(socket)
            .and_then(Input::port)
            .ok_or_else(|| Refusal::NoPort(socket.input.clone()))?;
        match self.carried_by(wire) {
            Some(carries) if !takes.accepts(carries) => {
                Err(Refusal::WrongType { input: socket.input.clone(), takes, carries })
            }
            _ if self.graph().depends_on(&wire.node, &socket.node) => {
                Err(Refusal::Loop(wire.node.clone(), socket.node.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Puts a wire in a socket, or says why not. Past the end of a list, it is added.
    pub fn connect(&mut self, wire: &Wire, socket: &Socket) {
        match self.may_connect(wire, socket) {
            Ok(()) => self.plug(socket, Some(wire)),
            Err(refusal) => self.refuse(refusal),
        }
    }

    pub fn disconnect(&mut self, socket: &Socket) {
        self.plug(socket, None);
    }

    fn plug(&mut self, socket: &Socket, wire: Option<&Wire>) {
        let old = self.graph().node(&socket.node).and_then(|node| node.get(&socket.input));
        let value = match self.input_at(socket) {
            Some(Input { takes: InputType::Vector, default, .. }) => {
                let part = wire.map(Value::from).or_else(|| default.parts().nth(socket.index).cloned());
                Some(old.unwrap_or(default).with_part(socket.index, part))
            }
            Some(Input { takes: InputType::Shapes { .. }, .. }) | None => {
                let list = old
                    .filter(|old| old.as_list().is_some())
                    .cloned()
                    .unwrap_or_else(|| Value::list(old.cloned()));
                let list = list.with_part(socket.index, wire.map(Value::from));
                if list.parts().count() > 1 { Some(list) } else { list.parts().next().cloned() }
            }
            Some(_) => wire.map(Value::from),
        };
        self.edit(|graph| graph.put_input(&socket.node, &socket.input, value));
    }

    /// Sets an input. A node that first calls `random` gets a salt of its own, so that it differs from its like.
    pub fn set_input(&mut self, node: &str, input: &str, value: Option<Value>) {
        let needs_salt = value.as_ref().is_some_and(calls_random)
            && self.graph().node(node).is_some_and(|node| {
                node.get("salt").is_none() && !node.fields().any(|(_, value)| calls_random(value))
            });
        self.edit(|graph| {
            graph.put_input(node, input, value);
            if needs_salt {
                salt(graph, node);
            }
        });
    }

    /// Adds a node and selects it. It is wired to `source` if it can be, and becomes the output if there is none.
    pub fn add_node(
        &mut self,
        name: &str,
        fields: Table,
        position: [f64; 2],
        source: Option<&Wire>,
    ) -> Option<SmolStr> {
        let mut added = None;
        self.edit(|graph| {
            let name = added.insert(graph.add_node(name, fields));
            graph.set_position(name, position);
        });
        let name = added?;
        self.selection = vec![name.clone()];
        let (Some(spec), result) =
            (self.outline.spec(&name).cloned(), Wire { node: name.clone(), output: None })
        else {
            return Some(name);
        };
        let gives_shapes = spec.outputs[0].carries == PortType::Shapes && spec.kind != "input";
        if let Some((source, input)) = source.and_then(|source| {
            Some((source, spec.listed_inputs().find(|input| input.port() == self.carried_by(source))?))
        }) {
            self.connect(source, &Socket { node: name.clone(), input: input.name.clone(), index: 0 });
            // A node that works on the output's shapes carries the output on.
            let output =
                self.graph().outputs().find(|(_, wire)| wire == source).map(|(output, _)| output.clone());
            if let Some(output) = output.filter(|_| gives_shapes && spec.mode != Mode::Make) {
                self.edit(|graph| graph.set_output(&output, &result));
            }
        }
        if gives_shapes && self.graph().outputs().next().is_none() {
            self.edit(|graph| graph.set_output("model", &result));
        }
        Some(name)
    }

    /// Makes a wire an output of the graph, or stops it being one.
    pub fn toggle_output(&mut self, wire: &Wire) {
        let outputs: Vec<(SmolStr, Wire)> =
            self.graph().outputs().map(|(name, wire)| (name.clone(), wire)).collect();
        self.edit(|graph| match outputs.iter().find(|output| output.1 == *wire) {
            Some((name, _)) => graph.remove_output(name),
            None => graph.set_output(
                &free_name(wire.output.as_ref().unwrap_or(&wire.node), |name| {
                    outputs.iter().any(|output| output.0 == name)
                }),
                wire,
            ),
        });
    }

    pub fn rename_node(&mut self, old: &SmolStr, new: &str) {
        match new.trim() {
            new if new == old || new.is_empty() => {}
            new if self.graph().node(new).is_some() => {
                self.refuse(format!("There is a node called `{new}` already."))
            }
            new => {
                let preview = self
                    .preview()
                    .filter(|wire| wire.node == *old)
                    .map(|wire| Wire { node: new.into(), ..wire.clone() });
                self.edit(|graph| graph.rename_node(old, new));
                self.selection = self.graph().node(new).map(|_| new.into()).into_iter().collect();
                if preview.is_some() {
                    self.set_preview(preview);
                }
            }
        }
    }

    /// Copies the selected nodes to new places, and selects the copies.
    pub fn duplicate(&mut self, positions: &[[f64; 2]]) {
        let (from, mut names) = (self.graph().clone(), self.selection.clone());
        self.edit(|graph| {
            names = graph.copy_nodes(&from, &names);
            for (copy, position) in names.iter().zip(positions) {
                graph.set_position(copy, *position);
                if graph.node(copy).is_some_and(|node| node.fields().any(|(_, value)| calls_random(value))) {
                    salt(graph, copy);
                }
            }
        });
        self.selection = names;
    }
}

pub fn calls_random(value: &Value) -> bool {
    let in_text = |text: &SmolStr| {
        Expression::parse(text).is_ok_and(|expression| expression.calls_random())
            || Template::parse(text)
                .is_ok_and(|template| template.expressions().any(Expression::calls_random))
    };
    value.as_text().is_some_and(in_text) || value.parts().any(calls_random)
}

fn salt(graph: &mut Graph, node: &str) {
    let highest = graph.nodes().filter_map(|(_, node)| node.get("salt")?.as_number()).fold(0.0, f64::max);
    graph.set_input(node, "salt", (highest + 1.0).into());
}

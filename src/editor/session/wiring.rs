//! Which wires may go where, and putting them there.

use super::state::Session;
use crate::document::{Value, Wire};
use crate::node::{Input, InputType, PortType};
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
        let spec = self.typed.spec(&wire.node)?;
        Some(spec.outputs[spec.output(wire.output.as_deref()).ok()?].carries)
    }

    fn input_at(&self, socket: &Socket) -> Option<&Input> {
        self.typed.spec(&socket.node)?.input(&socket.input)
    }

    pub fn taken_by(&self, socket: &Socket) -> Option<PortType> {
        self.input_at(socket)?.port()
    }

    /// Feeds a socket from the first of a node's outputs that suits it.
    pub fn feed(&mut self, node: &SmolStr, socket: &Socket) {
        let outputs = self.typed.spec(node).into_iter().flat_map(|spec| spec.outputs.iter().enumerate());
        let suitable = outputs
            .filter(|(_, output)| self.taken_by(socket) == Some(output.carries))
            .map(|(index, output)| (index > 0).then(|| output.name.clone()))
            .next();
        self.connect(&Wire { node: node.clone(), output: suitable.flatten() }, socket);
    }

    /// The socket of a node with no wires that would take this one, if the node could then stand in for it.
    pub fn inlet_for_splice(&self, node: &SmolStr, wire: &Wire) -> Option<Socket> {
        let spec = self.typed.spec(node)?;
        let carries = self.carried_by(wire)?;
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
}

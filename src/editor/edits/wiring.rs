//! Which wires may go where, and putting them there.

use crate::document::{Value, Wire};
use crate::editor::session::Session;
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

fn input_at<'a>(session: &'a Session, socket: &Socket) -> Option<&'a Input> {
    session.typed.spec(&socket.node)?.input(&socket.input)
}

pub fn taken_by(session: &Session, socket: &Socket) -> Option<PortType> {
    input_at(session, socket)?.port()
}

/// Feeds a socket from the first of a node's outputs that suits it.
pub fn feed(session: &mut Session, node: &SmolStr, socket: &Socket) {
    let suitable =
        session.outputs_of(node).find(|(_, output)| taken_by(session, socket) == Some(output.carries));
    let wire = suitable.map_or_else(|| Wire::first_of(node), |(wire, _)| wire);
    connect(session, &wire, socket);
}

/// The socket of a node with no wires that would take this one, if the node could then stand in for it.
pub fn inlet_for_splice(session: &Session, node: &SmolStr, wire: &Wire) -> Option<Socket> {
    let spec = session.typed.spec(node)?;
    let carries = session.carried_by(wire)?;
    let input = spec
        .listed_inputs()
        .find(|input| input.port() == Some(carries))
        .filter(|_| spec.outputs[0].carries == carries)?;
    session.graph().node(node)?.wires().is_empty().then(|| Socket {
        node: node.clone(),
        input: input.name.clone(),
        index: 0,
    })
}

pub fn may_connect(session: &Session, wire: &Wire, socket: &Socket) -> Result<(), Refusal> {
    let takes = input_at(session, socket)
        .and_then(Input::port)
        .ok_or_else(|| Refusal::NoPort(socket.input.clone()))?;
    match session.carried_by(wire) {
        Some(carries) if !takes.accepts(carries) => {
            Err(Refusal::WrongType { input: socket.input.clone(), takes, carries })
        }
        _ if session.graph().depends_on(&wire.node, &socket.node) => {
            Err(Refusal::Loop(wire.node.clone(), socket.node.clone()))
        }
        _ => Ok(()),
    }
}

/// Puts a wire in a socket, or says why not. Past the end of a list, it is added.
pub fn connect(session: &mut Session, wire: &Wire, socket: &Socket) {
    match may_connect(session, wire, socket) {
        Ok(()) => plug(session, socket, Some(wire)),
        Err(refusal) => session.refuse(refusal),
    }
}

pub fn disconnect(session: &mut Session, socket: &Socket) {
    plug(session, socket, None);
}

fn plug(session: &mut Session, socket: &Socket, wire: Option<&Wire>) {
    let old = session.graph().node(&socket.node).and_then(|node| node.get(&socket.input));
    let value = match input_at(session, socket) {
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
    session.edit(|graph| graph.put_input(&socket.node, &socket.input, value));
}

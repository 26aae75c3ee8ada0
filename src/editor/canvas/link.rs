//! What a new node is to be joined to.

use crate::document::Wire;
use crate::editor::edits::wiring::Socket;

#[derive(Clone)]
pub enum Link {
    Nothing,
    /// A wire that has been dropped, and feeds it.
    From(Wire),
    /// The selected node, which feeds it if it works on such things. Where items are picked, those do instead.
    After(Wire),
    /// As `After`, and it feeds whatever that node fed.
    Between(Wire),
    /// A socket that it feeds.
    Into(Socket),
    /// No node is added: the palette finds one of the graph's.
    Find,
}

impl Link {
    pub fn source(&self) -> Option<&Wire> {
        match self {
            Self::From(wire) | Self::After(wire) | Self::Between(wire) => Some(wire),
            Self::Nothing | Self::Into(_) | Self::Find => None,
        }
    }
}

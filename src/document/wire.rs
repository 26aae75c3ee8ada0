//! Wires, and the values that hold them.

use super::value::{Bracket, Table, Value};
use smol_str::SmolStr;
use std::fmt;
use std::sync::Arc;

/// The field of a graph's output that makes it context.
pub(super) const CONTEXT: &str = "context";
/// The field of an output that tells whoever calls the group what it gives.
pub(super) const HELP: &str = "help";

/// An output of a node.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Wire {
    pub node: SmolStr,
    /// The node's first, if `None`.
    pub output: Option<SmolStr>,
}

impl Wire {
    /// From a node's first output.
    #[cfg(feature = "editor")]
    pub fn first_of(node: &str) -> Self {
        Self { node: node.into(), output: None }
    }

    /// From an output other than the first.
    #[cfg(feature = "editor")]
    pub fn named(node: &str, output: &str) -> Self {
        Self { node: node.into(), output: Some(output.into()) }
    }

    pub fn of(value: &Value) -> Option<Self> {
        Self::among(value.as_table()?, 0)
    }

    /// Of one of a graph's outputs, which may also say whether it is context, and have help.
    pub fn of_output(value: &Value) -> Option<Self> {
        let fields = value.as_table()?;
        let others = [
            matches!(fields.get(CONTEXT), Some(Value::Flag(_))),
            matches!(fields.get(HELP), Some(Value::Text(_))),
        ];
        Self::among(fields, others.map(usize::from).iter().sum())
    }

    /// The table must have just so many other fields.
    fn among(fields: &Table, others: usize) -> Option<Self> {
        let output = match fields.get("output") {
            Some(output) => Some(output.as_text()?.clone()),
            None => None,
        };
        let node = fields.get("from")?.as_text()?.clone();
        (fields.entries.len() == others + 1 + usize::from(output.is_some())).then_some(Self { node, output })
    }
}

impl fmt::Display for Wire {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.node)?;
        if let Some(output) = &self.output {
            write!(f, ".{output}")?;
        }
        Ok(())
    }
}

impl From<&Wire> for Value {
    fn from(wire: &Wire) -> Self {
        let output = wire.output.as_deref().map(|output| ("output", output.into()));
        Table::record([("from", wire.node.as_str().into())].into_iter().chain(output)).into()
    }
}

impl Value {
    /// Every wire in it, however deep.
    pub fn wires(&self) -> Vec<Wire> {
        Wire::of(self).map_or_else(|| self.parts().flat_map(Self::wires).collect(), |wire| vec![wire])
    }

    /// One wire by itself, or a list of several; `None` for none.
    pub fn of_wires(wires: &[Wire]) -> Option<Self> {
        match wires {
            [] => None,
            [only] => Some(only.into()),
            _ => Some(Self::list(wires.iter().map(Self::from))),
        }
    }

    /// The value with each wire replaced by any number of others; `None` if nothing is left of it.
    /// A number in a point that loses its wire becomes zero.
    pub fn rewired(&self, replace: &impl Fn(&Wire) -> Vec<Wire>) -> Option<Self> {
        if let Some(wire) = Wire::of(self) {
            let wires = replace(&wire);
            return if wires == [wire] { Some(self.clone()) } else { Self::of_wires(&wires) };
        }
        let Self::List(list) = self else { return Some(self.clone()) };
        let is_wire_list =
            list.formatting.bracket == Bracket::Square && self.parts().all(|part| Wire::of(part).is_some());
        let mut list = list.clone();
        let entries = &mut Arc::make_mut(&mut list).entries;
        for mut entry in std::mem::take(entries) {
            match entry.value.rewired(replace) {
                Some(Self::List(several)) if is_wire_list => entries.extend(several.entries.iter().cloned()),
                None if is_wire_list => {}
                value => {
                    entry.value = value.unwrap_or(Self::Number(0.0));
                    entries.push(entry);
                }
            }
        }
        (!entries.is_empty()).then_some(Self::List(list))
    }
}

//! A node's `key`, which stands for it in identities and seeds.

use super::value::Value;
use crate::base::digest::{Content, Digester};
use smol_str::SmolStr;

/// A key has several parts if its node was taken out of a group: the call's key, and then the node's own.
#[derive(Clone, Debug, PartialEq)]
pub enum KeyPart {
    Number(f64),
    /// The name that a node with no key has, or had before it was renamed.
    Name(SmolStr),
}

impl KeyPart {
    pub(super) fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => Some(Self::Number(*number)),
            Value::Text(name) => Some(Self::Name(name.clone())),
            _ => None,
        }
    }

    /// A key as it is written.
    pub fn written(parts: &[Self]) -> Value {
        let value = |part: &Self| match part {
            Self::Number(number) => Value::Number(*number),
            Self::Name(name) => Value::Text(name.clone()),
        };
        match parts {
            [only] => value(only),
            _ => Value::list(parts.iter().map(value)),
        }
    }
}

impl Content for KeyPart {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Number(number) => number.feed(digester),
            Self::Name(name) => name.feed(digester),
        }
    }
}

//! What the nodes of a graph, or of one run of a group, can see.

use crate::base::digest::Digest;
use crate::document::Graph;
use crate::expression::{self, Name};
use crate::shape::{Id, Item, Scalar, Shapes, Tags};
use smol_str::SmolStr;

#[derive(Default)]
pub struct Scope {
    pub parameters: Vec<(SmolStr, Scalar)>,
    /// A group's Shapes inputs.
    pub inputs: Vec<Shapes>,
    /// Those of the item that a group runs for.
    pub outer_tags: Tags,
    /// What a node works on when it has no list.
    pub origin: Item,
}

impl Scope {
    pub fn of(graph: &Graph) -> Self {
        let values = graph
            .parameters()
            .filter_map(|(name, parameter)| Some((name.clone(), parameter.value().as_scalar()?)));
        Self { parameters: values.collect(), ..Self::default() }
    }
}

/// A scope as one expression sees it.
pub struct ItemScope<'a> {
    pub scope: &'a Scope,
    pub item: &'a Item,
    pub site: Site<'a>,
}

/// Where an expression stands, which keys `random`. This is part of the file format.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub input: &'a str,
    pub component: usize,
    pub label: &'a str,
    pub salt: f64,
}

impl expression::Scope for ItemScope<'_> {
    fn get(&self, name: &Name) -> Option<Scalar> {
        let parameter =
            if name.tag_only { None } else { expression::Scope::get(&self.scope.parameters[..], name) };
        parameter.or_else(|| {
            self.item.tags.get(&name.text).or_else(|| self.scope.outer_tags.get(&name.text)).cloned()
        })
    }

    fn known(&self) -> Vec<&str> {
        self.scope
            .parameters
            .iter()
            .chain(self.item.tags.iter())
            .chain(self.scope.outer_tags.iter())
            .map(|entry| entry.0.as_str())
            .collect()
    }

    fn chance(&self) -> (Id, Digest) {
        let Site { input, component, label, salt } = self.site;
        (self.item.id, Digest::of(&((input, component), label, salt)))
    }
}

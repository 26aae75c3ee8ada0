//! What the nodes of a graph, or of one run of a group, can see.

use crate::base::digest::Digest;
use crate::document::Graph;
use crate::expression::{self, Name};
use crate::node::Flow;
use crate::shape::{Chance, Item, Scalar, Seed, Tags};
use glam::DMat3;
use smol_str::SmolStr;

#[derive(Default)]
pub struct Scope {
    pub parameters: Vec<(SmolStr, Scalar)>,
    /// What is wired to a group's inputs.
    pub inputs: Vec<(SmolStr, Flow)>,
    /// The items of the input that a group varies with, and their neighbours, if it runs for only some of them.
    pub neighbourhood: Option<Flow>,
    /// The tags of the item that a group runs for.
    pub outer_tags: Tags,
    /// What a node works on when it has no list.
    pub origin: Item,
    /// The rotation from this scope's axes to the model's, unless it is a run of a group that never asks where north is.
    pub to_model: Option<DMat3>,
    /// The scope is one of a call's runs for each item, or lies within one.
    pub is_for_each: bool,
}

impl Scope {
    pub fn of(graph: &Graph) -> Self {
        let values = graph
            .parameters()
            .filter_map(|(name, parameter)| Some((name.clone(), parameter.value().as_scalar()?)));
        let origin = Item { seed: graph.seed(), ..Item::default() };
        Self { parameters: values.collect(), origin, to_model: Some(DMat3::IDENTITY), ..Self::default() }
    }

    pub fn input(&self, name: &str) -> Option<&Flow> {
        self.inputs.iter().find(|input| input.0 == name).map(|input| &input.1)
    }
}

/// A scope as one expression sees it.
pub struct ItemScope<'a> {
    pub scope: &'a Scope,
    pub item: &'a Item,
    pub site: ExpressionSite<'a>,
    /// The node's own inputs that are names. They hide parameters.
    pub locals: &'a [(SmolStr, Scalar)],
}

/// Where an expression stands, which keys `random`. This is part of the file format.
#[derive(Clone, Copy)]
pub struct ExpressionSite<'a> {
    pub input: &'a str,
    pub component: usize,
    pub label: &'a str,
    pub salt: f64,
    /// The node's seed.
    pub node: Seed,
}

impl expression::Scope for ItemScope<'_> {
    fn get(&self, name: &Name) -> Option<Scalar> {
        let among =
            |names: &[(SmolStr, Scalar)]| expression::Scope::get(names, name).filter(|_| !name.tag_only);
        let parameter = among(self.locals).or_else(|| among(&self.scope.parameters));
        parameter.or_else(|| self.item.tags.get(&name.text).or_else(|| self.scope.outer_tags.get(&name.text)))
    }

    fn known(&self) -> Vec<SmolStr> {
        let parameters =
            self.locals.iter().chain(&self.scope.parameters).map(|parameter| parameter.0.clone());
        parameters.chain(self.item.tags.names()).chain(self.scope.outer_tags.names()).collect()
    }

    fn chance(&self) -> (Chance, Digest) {
        let ExpressionSite { input, component, label, salt, node } = self.site;
        (self.item.seed.chance(node), Digest::of(&((input, component), label, salt)))
    }
}

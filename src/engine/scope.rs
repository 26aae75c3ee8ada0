//! What the nodes of a graph, or of one run of a group, can see.

use super::handed_down::HandedDown;
use super::names::Names;
use crate::document::Graph;
use crate::node::Flow;
use crate::shape::{Item, Scalar, Tags};
use glam::DMat3;
use smol_str::SmolStr;
use std::sync::Arc;

#[derive(Default)]
pub struct Scope {
    pub parameters: Vec<(SmolStr, Scalar)>,
    pub handed_down: Option<Arc<HandedDown>>,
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

    pub fn names(&self) -> Names<'_> {
        Names { parameters: &self.parameters, outer_tags: &self.outer_tags }
    }

    pub fn input(&self, name: &str) -> Option<&Flow> {
        self.inputs.iter().find(|input| input.0 == name).map(|input| &input.1)
    }
}

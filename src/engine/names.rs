//! What the names in an expression stand for.

use crate::base::digest::Digest;
use crate::expression::{self, Name};
use crate::shape::{Chance, Item, Scalar, Seed, Tags};
use smol_str::SmolStr;

/// The names that are the same for every item of a scope.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub parameters: &'a [(SmolStr, Scalar)],
    /// The tags of the item that a group runs for.
    pub outer_tags: &'a Tags,
}

/// A scope as one expression sees it.
pub struct ItemScope<'a> {
    pub names: Names<'a>,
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
        let parameter = among(self.locals).or_else(|| among(self.names.parameters));
        parameter.or_else(|| self.item.tags.get(&name.text).or_else(|| self.names.outer_tags.get(&name.text)))
    }

    fn known(&self) -> Vec<SmolStr> {
        let parameters = self.locals.iter().chain(self.names.parameters).map(|parameter| parameter.0.clone());
        parameters.chain(self.item.tags.names()).chain(self.names.outer_tags.names()).collect()
    }

    fn chance(&self) -> (Chance, Digest) {
        let ExpressionSite { input, component, label, salt, node } = self.site;
        (self.item.seed.chance(node), Digest::of(&((input, component), label, salt)))
    }
}

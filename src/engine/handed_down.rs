//! The exceptions that a call hands down to its group.
//!
//! A facade is called for floors, but its windows differ from bay to bay. So where a parameter has an `of`, an exception
//! to it is not settled at the call: each node of the body that reads the parameter tests it on its own items.
//! A node that has no items tests it on the item that the call is for.

use super::plan::{Compiled, Exception};
use crate::base::digest::Digest;
use crate::node::Spec;
use crate::shape::{Scalar, Seed, Tags};
use smol_str::SmolStr;
use std::sync::Arc;

pub struct HandedDown {
    /// The interface of the group that is called.
    pub spec: Arc<Spec>,
    pub exceptions: Vec<Arc<Exception>>,
    /// The parameters of the caller's graph that the exceptions read.
    pub parameters: Vec<(SmolStr, Scalar)>,
    /// The tags that they read of the item that the call is for.
    pub tags: Tags,
    /// A condition may ask which way an item faces, so the body must know where north is.
    pub reads_compass_tags: bool,
    pub seed: Seed,
    pub digest: Digest,
}

impl HandedDown {
    /// `None` if the call has nothing to hand down.
    pub fn of(
        call: &Compiled,
        parameters: &[(SmolStr, Scalar)],
        tags: impl FnOnce() -> Tags,
        seed: Seed,
    ) -> Option<Arc<Self>> {
        let spec = call.spec.as_ref()?;
        let is_for_the_body = |exception: &&Arc<Exception>| {
            exception.bindings.iter().any(|(input, _)| spec.inputs[*input].of.is_some())
        };
        let exceptions: Vec<_> = call.exceptions.iter().filter(is_for_the_body).cloned().collect();
        if exceptions.is_empty() {
            return None;
        }
        let parameters: Vec<_> =
            parameters.iter().filter(|(name, _)| call.parameters.contains(name)).cloned().collect();
        let tags = call.needs.among(&tags());
        let seed = if call.needs.draws_numbers { seed } else { seed.root() };
        let digest = Digest::of(&((call.digest, seed), &parameters, &tags));
        let reads_compass_tags = call.needs.reads_compass_tags;
        Some(Arc::new(Self {
            spec: spec.clone(),
            exceptions,
            parameters,
            tags,
            reads_compass_tags,
            seed,
            digest,
        }))
    }
}

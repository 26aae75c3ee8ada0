//! The exceptions that a call hands down to its group.
//!
//! A facade is called for floors, but its windows differ from bay to bay. So where a parameter has an `of`, an exception
//! to it is not settled at the call: each node of the body that reads the parameter tests it on its own items.

use super::plan::{Compiled, Exception};
use crate::base::digest::Digest;
use crate::node::Spec;
use crate::shape::{Scalar, Seed, Tags};
use smol_str::SmolStr;
use std::sync::Arc;

pub struct HandedDown {
    /// The call's.
    pub spec: Arc<Spec>,
    pub exceptions: Vec<Arc<Exception>>,
    /// Those of the caller's graph, which the exceptions may read.
    pub parameters: Vec<(SmolStr, Scalar)>,
    /// Likewise, of the item that the call is for.
    pub tags: Tags,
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
        Some(Arc::new(Self { spec: spec.clone(), exceptions, parameters, tags, seed, digest }))
    }
}

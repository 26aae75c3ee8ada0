//! All the kinds of node that a graph may name.

use super::Spec;
use crate::base::words::Unknown;
use std::sync::Arc;

pub struct Registry(Vec<Arc<Spec>>);

impl Registry {
    pub fn new(specs: impl IntoIterator<Item = Spec>) -> Self {
        Self(specs.into_iter().map(Arc::new).collect())
    }

    pub fn specs(&self) -> &[Arc<Spec>] {
        &self.0
    }

    /// A kind, in any letter case.
    pub fn find(&self, kind: &str) -> Result<&Arc<Spec>, Unknown> {
        self.0.iter().find(|spec| spec.kind.eq_ignore_ascii_case(kind.trim())).ok_or_else(|| {
            let by_synonym = self
                .0
                .iter()
                .find(|spec| spec.synonyms.iter().any(|synonym| synonym.eq_ignore_ascii_case(kind)));
            match by_synonym {
                Some(spec) => Unknown::meaning("kind", kind, &spec.kind),
                None => Unknown::new("kind", kind, self.0.iter().map(|spec| spec.kind.as_str())),
            }
        })
    }
}

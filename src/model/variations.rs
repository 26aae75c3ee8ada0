//! Names, each with some values, and all their combinations.

use super::{Fault, setting};
use crate::base::limits;
use crate::base::words::shortened;
use crate::document::Graph;
use std::ops::Range;

/// The names are those that `--set` takes, and so are the values.
#[derive(Clone, Default)]
pub struct Variations(pub Vec<(String, Vec<String>)>);

impl Variations {
    pub fn count(&self) -> usize {
        self.0.iter().fold(1, |count, (_, values)| count.saturating_mul(values.len()))
    }

    /// The names and values of the combination with this number; the last name changes fastest.
    pub fn combination(&self, mut number: usize) -> Vec<(&str, &str)> {
        let mut chosen = Vec::new();
        for (name, values) in self.0.iter().rev() {
            chosen.insert(0, (name.as_str(), values[number % values.len()].as_str()));
            number /= values.len();
        }
        chosen
    }

    /// The numbers in one of several shards, counted from 1. They are neighbours, which have the most in common for the
    /// memo.
    pub(crate) fn shard(&self, [own, shards]: [usize; 2]) -> Result<Range<usize>, Fault> {
        let count = self.count();
        limits::VARIANTS
            .check(count / shards)
            .map_err(|over| Fault::Unavailable(format!("the combinations are {over}")))?;
        Ok(count * (own - 1) / shards..count * own / shards)
    }

    /// Refuses a name that comes twice, or that takes none of its values.
    pub(crate) fn check(&self, graph: &Graph) -> Result<(), Fault> {
        for (index, (name, values)) in self.0.iter().enumerate() {
            if self.0[..index].iter().any(|(earlier, _)| earlier == name) {
                return Err(Fault::Setting { name: shortened(name), cause: "it is varied twice".to_owned() });
            }
            let set = |value: &String| setting::set(&mut graph.clone(), name, value);
            if !values.iter().any(|value| set(value).is_ok()) {
                values.iter().try_for_each(set)?;
            }
        }
        Ok(())
    }

    pub(crate) fn applied(&self, number: usize, graph: &Graph) -> Result<Graph, Fault> {
        let mut variant = graph.clone();
        self.combination(number)
            .into_iter()
            .try_for_each(|(name, value)| setting::set(&mut variant, name, value))?;
        Ok(variant)
    }
}

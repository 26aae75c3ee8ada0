//! Doing a piece of work once for all the things that would give the same result.

use crate::base::digest::Digest;
use crate::geometry::Result;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

/// What `work` gives for each thing, or `None` where it has no key.
pub fn map_distinct<T: Sync, R: Clone + Send>(
    things: &[T],
    key: impl Fn(&T) -> Option<Digest> + Send + Sync,
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<Option<R>>> {
    let keys: Vec<Option<Digest>> = things.par_iter().map(key).collect();
    let mut firsts = IndexMap::<Digest, &T, FxBuildHasher>::default();
    for (key, thing) in keys.iter().zip(things) {
        key.iter().for_each(|key| _ = firsts.entry(*key).or_insert(thing));
    }
    let distinct: Vec<&T> = firsts.values().copied().collect();
    let results: Vec<R> = distinct.par_iter().map(|thing| work(thing)).collect::<Result<_>>()?;
    Ok(keys.iter().map(|key| Some(results[firsts.get_index_of(key.as_ref()?)?].clone())).collect())
}

//! Grouping items by their values of some tags, as inputs such as `by` ask.

use crate::base::digest::Digest;
use crate::node::{Context, Result, TagNames};
use crate::shape::{Identity, Item};
use indexmap::IndexMap;

/// The indices of the items that share their values of the tags `by`. Each set is under a digest of those values, and
/// they are in the order of their first items.
pub fn divide(items: &[Item], by: TagNames) -> Result<IndexMap<Digest, Vec<usize>>> {
    let mut sets: IndexMap<Digest, Vec<usize>> = IndexMap::new();
    for (index, item) in items.iter().enumerate() {
        let values = by.values_of(item, "by").map_err(|error| error.in_item(index, item))?;
        sets.entry(values).or_default().push(index);
    }
    Ok(sets)
}

/// Items with their indices.
pub type Set<'a> = Vec<(usize, &'a Item)>;

/// For a node that makes one thing of each set: the sets, each with that thing's identity.
pub fn to_join<'a>(cx: &Context, items: &'a [Item], by: TagNames) -> Result<Vec<(Identity, Set<'a>)>> {
    if by.is_empty() {
        return Ok(vec![(cx.item.identity, items.iter().enumerate().collect())]);
    }
    let joined = |(key, set): (Digest, Vec<usize>)| {
        (cx.item.identity.child(key), set.into_iter().map(|index| (index, &items[index])).collect())
    };
    Ok(divide(items, by)?.into_iter().map(joined).collect())
}

/// The first item of a set as the thing that is made of the set, which stays the same whichever item comes first.
pub fn as_joined(cx: &Context, first: Item, identity: Identity) -> Item {
    let seed = if first.seed.is_of_format_1() { first.seed } else { cx.item.seed.child(identity) };
    Item { identity, seed, ..first }
}

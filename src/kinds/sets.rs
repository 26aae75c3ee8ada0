//! Telling items apart by their values of a tag, as inputs such as `by` ask.

use crate::base::digest::{Digest, Digester};
use crate::base::words::{Unknown, readable};
use crate::node::{Context, NodeError, Result};
use crate::shape::{Identity, Item, Scalar, tag_names};
use indexmap::IndexMap;
use smol_str::SmolStr;

/// Stands for an item's values of some tags, which commas separate. It must have them all.
pub fn values_of(item: &Item, input: &str, tags: &str) -> Result<Digest> {
    let mut values = Digester::default();
    for tag in tag_names(tags) {
        let value = item.tags.get(tag).ok_or_else(|| lacks_tag(item, input, tag))?;
        values.add(&plain(value));
    }
    Ok(values.finish())
}

/// An input names a tag that an item does not have.
pub fn lacks_tag(item: &Item, input: &str, tag: &str) -> NodeError {
    let known: Vec<SmolStr> = item.tags.names().collect();
    NodeError::from(Unknown::new("tag", tag, known.iter().map(SmolStr::as_str))).in_input(input)
}

/// An imported `7` goes with the number, and a code such as `7.10` with the text.
fn plain(value: Scalar) -> Scalar {
    let Scalar::Numeral(text) = &value else { return value };
    let number = value.as_number().filter(|&number| readable(number) == *text);
    number.map_or_else(|| Scalar::Text(text.clone()), Scalar::Number)
}

/// The indices of the items that share their values of the tags `by`, which commas separate. Each set is under a
/// digest of those values, and they are in the order of their first items.
pub fn divide(items: &[Item], by: &str) -> Result<IndexMap<Digest, Vec<usize>>> {
    let mut sets: IndexMap<Digest, Vec<usize>> = IndexMap::new();
    for (index, item) in items.iter().enumerate() {
        let values = values_of(item, "by", by).map_err(|error| error.in_item(index, item))?;
        sets.entry(values).or_default().push(index);
    }
    Ok(sets)
}

/// Items with their indices.
pub type Set<'a> = Vec<(usize, &'a Item)>;

/// For a node that makes one thing of each set: the sets, each with that thing's identity.
pub fn to_join<'a>(cx: &Context, items: &'a [Item], by: &str) -> Result<Vec<(Identity, Set<'a>)>> {
    if by.is_empty() {
        return Ok(vec![(cx.item.identity, items.iter().enumerate().collect())]);
    }
    let joined = |(key, set): (Digest, Vec<usize>)| {
        (cx.item.identity.child(key), set.into_iter().map(|index| (index, &items[index])).collect())
    };
    Ok(divide(items, by)?.into_iter().map(joined).collect())
}

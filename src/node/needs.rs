//! What a node's results depend on, besides its arguments and the geometry of its items.

use crate::shape::{Tags, is_compass_tag};
use smol_str::SmolStr;

/// A run of a group is told no more than its nodes need, and is keyed by no more, so that equal houses are one run.
#[derive(Clone, Default)]
pub struct Needs {
    /// The names of the tags that are read.
    pub tags: Vec<SmolStr>,
    /// Some tag's name is worked out, so `tags` may lack it.
    pub reads_any_tag: bool,
    /// Tags are copied from item to item under a prefix.
    pub prefixes_tags: bool,
    pub draws_numbers: bool,
    pub reads_files: bool,
    pub reads_location: bool,
    /// It imports what may be a map, and so give the graph its location.
    pub may_locate: bool,
    pub may_draft: bool,
    pub sets_compass_tags: bool,
    pub reads_compass_tags: bool,
}

impl Needs {
    pub fn add(&mut self, other: &Self) {
        self.tags.extend_from_slice(&other.tags);
        self.reads_any_tag |= other.reads_any_tag;
        self.prefixes_tags |= other.prefixes_tags;
        self.draws_numbers |= other.draws_numbers;
        self.reads_files |= other.reads_files;
        self.reads_location |= other.reads_location;
        self.may_locate |= other.may_locate;
        self.may_draft |= other.may_draft;
        self.sets_compass_tags |= other.sets_compass_tags;
        self.reads_compass_tags |= other.reads_compass_tags;
    }

    pub fn add_tag(&mut self, name: &str) {
        self.reads_compass_tags |= is_compass_tag(name);
        self.tags.push(name.into());
    }

    /// For a group's whole body: if it reads `near_use`, that may be a copy of `use`.
    pub fn add_unprefixed_tags(&mut self) {
        let names = if self.prefixes_tags { self.tags.clone() } else { Vec::new() };
        for name in names {
            self.tags.extend(name.match_indices('_').map(|(at, _)| SmolStr::new(&name[at + 1..])));
        }
    }

    /// Those of some tags that are needed.
    pub fn among(&self, tags: &Tags) -> Tags {
        if self.reads_any_tag { tags.clone() } else { tags.only(&self.tags) }
    }
}

//! The groups that can be added to the document: its own, the bundled ones, and those of other files.

use crate::document::{BUNDLED, Graph, Table, Value};
use crate::engine::callable;
use crate::node::{Spec, Thing};
use indexmap::IndexSet;
use smol_str::SmolStr;
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// The fields of a new node of some kind or group, and its spec.
pub type Template = (Table, Arc<Spec>);

/// Whether two nodes are of one kind, or call one group.
pub fn is_same_template(one: &Table, other: &Table) -> bool {
    ["kind", "file", "group"].iter().all(|field| one.get(field) == other.get(field))
}

#[derive(Default)]
pub struct Libraries {
    /// Files that the user has opened for their groups, besides those that the document calls.
    pub opened: IndexSet<SmolStr>,
    /// All but the bundled ones.
    groups: Vec<Template>,
    /// The document's groups that `groups` was made from.
    known_groups: Vec<(SmolStr, Graph)>,
    /// The files that `groups` was made from, or `None` if it must be made again.
    known_files: Option<Vec<SmolStr>>,
}

impl Libraries {
    pub(super) fn update(&mut self, file: &Graph, folder: &Path) {
        let called = file.nodes().filter(|(_, node)| node.is_group_call());
        let called = called.filter_map(|(_, call)| call.get("file").and_then(Value::as_text));
        let files: IndexSet<&SmolStr> = called.chain(&self.opened).filter(|file| *file != BUNDLED).collect();
        let files: Vec<SmolStr> = files.into_iter().cloned().collect();
        let own: Vec<_> =
            file.group_names().filter_map(|name| Some((name.into(), file.group(name)?))).collect();
        let is_same =
            |(a, b): (&(SmolStr, Graph), &(SmolStr, Graph))| a.0 == b.0 && a.1.address() == b.1.address();
        let is_known = self.known_files.as_ref() == Some(&files)
            && self.known_groups.len() == own.len()
            && self.known_groups.iter().zip(&own).all(is_same);
        if !is_known {
            self.groups = callable(&own, &files, folder, crate::kinds::registry());
            (self.known_groups, self.known_files) = (own, Some(files));
        }
    }

    /// The next update reads the files again.
    pub(super) fn forget(&mut self) {
        self.known_files = None;
    }

    /// The spec that a node with these fields would have.
    pub fn spec_of(&self, fields: &Table) -> Option<&Arc<Spec>> {
        self.templates().find(|(own, _)| is_same_template(own, fields)).map(|(_, spec)| spec)
    }

    /// The steps that are offered after a thing: the name of each, its fields and its spec.
    pub fn offered_after(&self, thing: Thing) -> impl Iterator<Item = (&SmolStr, Table, &Arc<Spec>)> {
        self.templates().flat_map(move |(fields, spec)| {
            let steps = spec.role.steps.iter().filter(move |step| step.after == thing);
            steps.map(move |step| (&step.name, step.applied_to(fields), spec))
        })
    }

    /// The first step after a thing that gives another.
    pub fn step(&self, after: Thing, gives: Thing) -> Option<(SmolStr, Table, Arc<Spec>)> {
        let found = self.offered_after(after).find(|(.., spec)| spec.role.output_for(gives).is_some());
        found.map(|(name, fields, spec)| (name.clone(), fields, spec.clone()))
    }

    /// Every kind, and then every group.
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        static BUILT_IN: LazyLock<Vec<Template>> = LazyLock::new(|| {
            let registry = crate::kinds::registry();
            let kind =
                |spec: &Arc<Spec>| (Table::record([("kind", spec.kind.as_str().into())]), spec.clone());
            let groups = callable(&[], &[BUNDLED.into()], Path::new(""), registry);
            registry.specs().iter().map(kind).chain(groups).collect()
        });
        BUILT_IN.iter().chain(&self.groups)
    }
}

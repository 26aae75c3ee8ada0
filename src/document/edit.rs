//! Changes to a graph that keep its wires, outputs and layout in step.

use super::graph::{Graph, Node, Parameter};
use super::value::{Formatting, Table, Value};
use super::views::View;
use super::wire::Wire;
use rustc_hash::FxHashSet;
use smol_str::{SmolStr, format_smolstr};
use std::sync::Arc;

/// `wanted`, or else that with the lowest number after it that is free.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> SmolStr {
    let stem = wanted.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let mut names =
        [SmolStr::new(wanted)].into_iter().chain((2..).map(|number| format_smolstr!("{stem}{number}")));
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

impl Node<'_> {
    pub fn wires(self) -> Vec<Wire> {
        self.fields().flat_map(|(_, value)| value.wires()).collect()
    }
}

impl Graph {
    /// Changes a section if there is one, and takes it out of the file if it is optional and left empty.
    pub(super) fn change_section(&mut self, name: &str, change: impl FnOnce(&mut Table)) {
        if self.section(name).entries.is_empty() {
            return;
        }
        let section = self.section_mut(name);
        change(section);
        let is_bare = section.entries.is_empty() && section.formatting.closing.is_empty();
        if is_bare && !["nodes", "outputs"].contains(&name) && self.table.entries[name].comments.is_none() {
            Arc::make_mut(&mut self.table).remove(name);
        }
    }

    /// Edits the group at the end of a path of names.
    pub fn edit_group(&mut self, path: &[SmolStr], edit: impl FnOnce(&mut Self)) {
        let Some((name, deeper)) = path.split_first() else { return edit(self) };
        if let Some(mut group) = self.group(name) {
            group.edit_group(deeper, edit);
            self.set_group(name, group);
        }
    }

    /// Edits this graph and every group within it.
    pub fn edit_all(&mut self, edit: &dyn Fn(&mut Self)) {
        edit(self);
        for name in self.group_names().map(SmolStr::new).collect::<Vec<_>>() {
            self.edit_group(&[name], |group| group.edit_all(edit));
        }
    }

    pub fn empty_group() -> Self {
        let mut group = Self::default();
        Arc::make_mut(&mut group.table).remove("format");
        group
    }

    pub fn set_group(&mut self, name: &str, body: Self) {
        self.section_mut("groups").set(name, Value::Table(body.table));
    }

    /// The nodes that call a group of this file.
    pub fn calls_of(&self, group: &str) -> impl Iterator<Item = &SmolStr> {
        let is_call = move |node: Node| {
            node.is_group_call() && node.get("file").is_none() && node.get("group") == Some(&group.into())
        };
        self.nodes().filter(move |(_, node)| is_call(*node)).map(|(name, _)| name)
    }

    fn uses_group(&self, group: &str) -> bool {
        self.calls_of(group).next().is_some()
            || self.group_names().filter_map(|name| self.group(name)).any(|inner| inner.uses_group(group))
    }

    pub fn remove_group_if_unused(&mut self, name: &str) {
        if !self.uses_group(name) {
            self.change_section("groups", |groups| groups.remove(name));
        }
    }

    pub fn copy_parameter(&mut self, name: &str, parameter: Parameter) {
        self.section_mut("parameters").set(name, parameter.0.clone().into());
    }

    /// Adds a node under a free name. It gets a line for each field, so that later edits touch one line each.
    pub fn add_node(&mut self, wanted: &str, mut fields: Table) -> SmolStr {
        let name = free_name(wanted, |name| self.node(name).is_some());
        fields.formatting = Formatting { expanded: true, ..fields.formatting };
        self.section_mut("nodes").set(&name, fields.into());
        name
    }

    /// Gives an input its default again.
    pub fn clear_input(&mut self, node: &str, input: &str) {
        if let Some(fields) = self.fields_mut(node) {
            fields.remove(input);
        }
    }

    pub fn put_input(&mut self, node: &str, input: &str, value: Option<Value>) {
        match value {
            Some(value) => self.set_input(node, input, value),
            None => self.clear_input(node, input),
        }
    }

    /// Replaces each wire into a node or an output by any number of others.
    pub fn rewire(&mut self, replace: impl Fn(&Wire) -> Vec<Wire>) {
        let mut changes = Vec::new();
        for (name, node) in self.nodes() {
            for (input, value) in node.fields() {
                if value.wires().into_iter().any(|wire| replace(&wire) != [wire]) {
                    changes.push((name.clone(), input.clone(), value.rewired(&replace)));
                }
            }
        }
        for (node, input, value) in changes {
            self.put_input(&node, &input, value);
        }
        let outputs: Vec<_> =
            self.outputs().map(|(name, wire)| (name.clone(), replace(&wire), wire)).collect();
        for (name, wires, old) in outputs {
            match wires.first() {
                Some(wire) if *wire == old => {}
                Some(wire) => self.set_output(&name, wire),
                None => self.remove_output(&name),
            }
        }
    }

    pub fn remove_nodes(&mut self, names: &[SmolStr]) {
        let gone: FxHashSet<&SmolStr> = names.iter().collect();
        for section in ["nodes", "layout"] {
            self.change_section(section, |entries| entries.entries.retain(|name, _| !gone.contains(name)));
        }
        self.reframe(|node| (!gone.contains(node)).then(|| node.clone()));
        self.rewire(|wire| if gone.contains(&wire.node) { Vec::new() } else { vec![wire.clone()] });
    }

    /// The new name must be free.
    pub fn rename_node(&mut self, old: &str, new: &str) {
        for section in ["nodes", "layout"] {
            self.change_section(section, |entries| entries.rename(old, new));
        }
        self.reframe(|node| Some(if node == old { new.into() } else { node.clone() }));
        self.rewire(|wire| {
            vec![Wire { node: if wire.node == old { new.into() } else { wire.node.clone() }, ..wire.clone() }]
        });
    }

    /// Renames many at once, for a graph that is only to be evaluated: its layout and its notes do not follow.
    pub fn rename_nodes(&mut self, names: &rustc_hash::FxHashMap<SmolStr, SmolStr>) {
        let renamed = |name: &SmolStr| names.get(name).unwrap_or(name).clone();
        self.change_section("nodes", |nodes| {
            nodes.entries = nodes.entries.drain(..).map(|(name, entry)| (renamed(&name), entry)).collect();
        });
        self.rewire(|wire| vec![Wire { node: renamed(&wire.node), ..wire.clone() }]);
    }

    /// Copies nodes from a graph under free names, which it gives. Wires among them follow the copies.
    pub fn copy_nodes(&mut self, from: &Self, names: &[SmolStr]) -> Vec<SmolStr> {
        let mut copies = Vec::new();
        for name in names {
            let copy = free_name(name, |name| self.node(name).is_some());
            if let Some(entry) = from.section("nodes").entries.get(name) {
                self.section_mut("nodes").entries.insert(copy.clone(), entry.clone());
            }
            copies.push(copy);
        }
        let follow = |wire: &Wire| {
            let copy = names.iter().position(|name| *name == wire.node).map(|index| &copies[index]);
            vec![Wire { node: copy.unwrap_or(&wire.node).clone(), ..wire.clone() }]
        };
        for (name, copy) in names.iter().zip(&copies) {
            for (input, value) in from
                .node(name)
                .into_iter()
                .flat_map(Node::fields)
                .filter(|(_, value)| !value.wires().is_empty())
            {
                self.put_input(copy, input, value.rewired(&follow));
            }
        }
        copies
    }

    /// Whether a node is the other, or is fed by it through any wires.
    pub fn depends_on(&self, node: &str, other: &str) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![SmolStr::new(node)];
        while let Some(name) = pending.pop() {
            if name == other {
                return true;
            }
            if let Some(node) = self.node(&name).filter(|_| seen.insert(name.clone())) {
                pending.extend(node.wires().into_iter().map(|wire| wire.node));
            }
        }
        false
    }

    pub fn position(&self, node: &str) -> Option<[f64; 2]> {
        let mut parts = self.section("layout").get(node)?.parts().filter_map(Value::as_number);
        Some([parts.next()?, parts.next()?])
    }

    pub fn set_position(&mut self, node: &str, position: [f64; 2]) {
        self.section_mut("layout")
            .set(node, Value::tuple(position.map(|coordinate| coordinate.round().into())));
    }

    /// Adds it, or replaces the one of that name.
    pub fn set_view(&mut self, name: &str, view: &View) {
        let views = self.section_mut("views");
        let mut fields =
            views.get(name).and_then(Value::as_table).cloned().unwrap_or_else(|| Table::record([]));
        for (field, value) in view.fields() {
            match value {
                Some(value) => fields.set(field, value),
                None => fields.remove(field),
            }
        }
        views.set(name, fields.into());
    }

    pub fn remove_view(&mut self, name: &str) {
        self.change_section("views", |views| views.remove(name));
    }

    pub fn clear_layout(&mut self) {
        self.change_section("layout", |layout| layout.entries.clear());
    }

    pub fn set_output(&mut self, name: &str, wire: &Wire) {
        self.put_output(name, wire, self.is_context(name));
    }

    pub fn put_output(&mut self, name: &str, wire: &Wire, is_context: bool) {
        let mut value = Value::from(wire);
        if is_context && let Some(fields) = value.as_table_mut() {
            fields.set(super::wire::CONTEXT, true.into());
        }
        if let Some((fields, help)) = value.as_table_mut().zip(self.help_of_output(name)) {
            fields.set(super::wire::HELP, help.as_str().into());
        }
        self.section_mut("outputs").set(name, value);
    }

    pub fn remove_output(&mut self, name: &str) {
        self.change_section("outputs", |outputs| outputs.remove(name));
    }

    /// Its checks follow it. The new name must be free.
    pub fn rename_output(&mut self, old: &str, new: &str) {
        self.section_mut("outputs").rename(old, new);
        self.change_checks(|check| {
            if check.get("output").and_then(Value::as_text).is_some_and(|output| output == old) {
                check.set("output", new.into());
            }
        });
    }

    /// Replaces the check with this index, adds one past the end, or removes one.
    pub fn put_check(&mut self, index: usize, check: Option<Table>) {
        let empty = || Value::column([]);
        let checks = self.field_mut("checks", empty);
        *checks = checks.with_part(index, check.map(Value::from));
        if *checks == empty() && self.table.entries["checks"].comments.is_none() {
            Arc::make_mut(&mut self.table).remove("checks");
        }
    }

    pub(super) fn change_checks(&mut self, change: impl Fn(&mut Table)) {
        if let Some(Value::List(checks)) = Arc::make_mut(&mut self.table).get_mut("checks") {
            for check in &mut Arc::make_mut(checks).entries {
                if let Some(fields) = check.value.as_table_mut() {
                    change(fields);
                }
            }
        }
    }

    /// Its checks follow it, with their conditions rewritten by `in_check`. The new name must be free.
    pub fn rename_parameter(&mut self, old: &str, new: &str, in_check: impl Fn(&str) -> String) {
        self.change_section("parameters", |parameters| parameters.rename(old, new));
        self.change_checks(|check| {
            if let Some(that) = check.get("that").and_then(Value::as_text).map(|that| in_check(that)) {
                check.set("that", that.as_str().into());
            }
            if let Some(over) = check.get_mut("over").and_then(Value::as_table_mut) {
                over.rename(old, new);
            }
        });
    }

    pub fn rename_input(&mut self, node: &str, old: &str, new: &str) {
        if let Some(fields) = self.fields_mut(node) {
            fields.rename(old, new);
        }
        self.change_exceptions(node, |_, fields| fields.rename(old, new));
    }

    pub fn remove_parameter(&mut self, name: &str) {
        self.change_section("parameters", |parameters| parameters.remove(name));
    }

    /// Whether two graphs differ in nothing but where their nodes stand.
    pub fn evaluates_like(&self, other: &Self) -> bool {
        let is_same = |name: &str| match (self.table.get(name), other.table.get(name)) {
            (Some(Value::Table(ours)), Some(Value::Table(theirs))) if Arc::ptr_eq(ours, theirs) => true,
            (ours, theirs) => ours == theirs,
        };
        let has_same_group = |name: &str| {
            self.group(name).zip(other.group(name)).is_some_and(|(ours, theirs)| ours.evaluates_like(&theirs))
        };
        [
            "random",
            "origin",
            "parameters",
            "nodes",
            "outputs",
            "checks",
            "takes",
            "gives",
            "steps",
            "panels_by",
        ]
        .into_iter()
        .all(is_same)
            && self.group_names().eq(other.group_names())
            && self.group_names().all(has_same_group)
    }
}

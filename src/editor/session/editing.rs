//! Renaming, copying and deleting nodes, and setting their inputs and the outputs.

use super::keys::keep_name_as_key;
use super::state::Session;
use crate::document::{Graph, Node, Value, Wire, free_name};
use smol_str::SmolStr;

impl Session {
    pub fn set_input(&mut self, node: &str, input: &str, value: Option<Value>) {
        self.edit(|graph| graph.put_input(node, input, value));
        let is_unkeyed_call =
            |node: Node| node.is_group_call() && node.key().is_none_or(|key| key.is_empty());
        if input == "for_each" && self.graph().node(node).is_some_and(is_unkeyed_call) {
            self.give_keys(&[node.into()]);
        }
    }

    pub fn rename_node(&mut self, old: &SmolStr, new: &str) {
        match new.trim() {
            new if new == old || new.is_empty() => {}
            new if self.graph().node(new).is_some() => {
                self.refuse(format!("There is a node called `{new}` already."))
            }
            new => {
                let preview = self
                    .preview()
                    .filter(|wire| wire.node == *old)
                    .map(|wire| Wire { node: new.into(), ..wire.clone() });
                let goes_by_key = self.goes_by_key(old);
                self.edit(|graph| {
                    if goes_by_key {
                        keep_name_as_key(graph, old);
                    }
                    graph.rename_node(old, new);
                });
                self.selection = self.graph().node(new).map(|_| new.into()).into_iter().collect();
                if preview.is_some() {
                    self.set_preview(preview);
                }
            }
        }
    }

    /// Copies the selected nodes to new places, and selects the copies.
    pub fn duplicate(&mut self, positions: &[[f64; 2]]) {
        let from = self.graph().clone();
        let mut names = self.selection.clone();
        self.edit(|graph| {
            names = graph.copy_nodes(&from, &names);
            for (copy, position) in names.iter().zip(positions) {
                graph.set_position(copy, *position);
            }
        });
        self.give_keys(&names);
        self.selection = names;
    }

    /// Deletes the selected nodes. Whatever each one fed is fed by its own first input instead.
    pub fn dissolve(&mut self) {
        let passed = |name: &SmolStr| {
            self.typed
                .spec(name)
                .and_then(|spec| Some(spec.inputs[spec.passed_when_bypassed()?].name.clone()))
        };
        let gone: Vec<_> = self.selection.iter().map(|name| (name.clone(), passed(name))).collect();
        self.edit(|graph| {
            for (name, input) in gone {
                let sources =
                    input.and_then(|input| Some(graph.node(&name)?.get(&input)?.wires())).unwrap_or_default();
                graph.rewire(|wire| {
                    if wire.node == name && wire.output.is_none() {
                        sources.clone()
                    } else {
                        vec![wire.clone()]
                    }
                });
                graph.remove_nodes(&[name]);
            }
        });
    }

    pub fn delete_selection(&mut self) {
        let selection = self.selection.clone();
        self.edit(|graph| graph.remove_nodes(&selection));
    }

    /// Bypasses the selected nodes, unless they all are already.
    pub fn toggle_bypass(&mut self) {
        let selection = self.selection.clone();
        self.edit(|graph| {
            let all_bypassed =
                selection.iter().all(|name| graph.node(name).is_some_and(|node| node.is_bypassed()));
            for name in &selection {
                graph.put_input(name, "bypass", (!all_bypassed).then_some(Value::Flag(true)));
            }
        });
    }

    /// Makes a wire an output of the graph, or stops it being one.
    pub fn toggle_output(&mut self, wire: &Wire) {
        let outputs: Vec<(SmolStr, Wire)> =
            self.graph().outputs().map(|(name, wire)| (name.clone(), wire)).collect();
        self.edit(|graph| match outputs.iter().find(|output| output.1 == *wire) {
            Some((name, _)) => graph.remove_output(name),
            None => graph.set_output(
                &free_name(wire.output.as_ref().unwrap_or(&wire.node), |name| {
                    outputs.iter().any(|output| output.0 == name)
                }),
                wire,
            ),
        });
    }

    /// Renames an output. Inside a group, the wires from its calls follow.
    pub fn rename_output(&mut self, old: &str, new: &str) {
        self.edit(|graph| graph.rename_output(old, new));
        if let Some([path @ .., group]) = self.typed.path.clone().as_deref() {
            let follow = |graph: &mut Graph| {
                let calls: Vec<SmolStr> = graph.calls_of(group).cloned().collect();
                let is_old = |wire: &Wire| calls.contains(&wire.node) && wire.output.as_deref() == Some(old);
                graph.rewire(|wire| {
                    vec![if is_old(wire) {
                        Wire { output: Some(new.into()), ..wire.clone() }
                    } else {
                        wire.clone()
                    }]
                });
            };
            self.edit_file(|file| file.edit_group(path, |home| home.edit_all(&follow)));
        }
    }
}

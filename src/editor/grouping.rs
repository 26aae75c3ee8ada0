//! Making groups, and taking them apart. None of it changes the model.

use super::exposing::{given, is_text, reference, renamed, usable_name};
use super::parameters::is_usable;
use super::session::Session;
use crate::document::{Graph, Node, Table, Value, Wire, free_name};
use crate::engine::BUNDLED;
use crate::expression::{Expression, Name};
use crate::node::{Input, PortType};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;

/// Where each node stands on the canvas.
pub type Places = FxHashMap<SmolStr, [f64; 2]>;

impl Session {
    /// Wires into the selection become the group's inputs, wires out of it its outputs, and the parameters that it
    /// reads are handed on.
    pub fn group_selection(&mut self, places: &Places) {
        let graph = self.graph().clone();
        let members: Vec<SmolStr> = graph
            .nodes()
            .map(|(name, _)| name.clone())
            .filter(|name| self.selection.contains(name))
            .collect();
        let nodes = || members.iter().filter_map(|name| Some((name, graph.node(name)?)));
        let is_inside = |wire: &Wire| members.contains(&wire.node);
        let inbound: IndexSet<Wire> =
            nodes().flat_map(|(_, node)| node.wires()).filter(|wire| !is_inside(wire)).collect();
        if nodes().any(|(_, node)| node.is_group_input()) {
            return self.refuse("An `input` node must stay in its own group.");
        }
        if let Some(wire) =
            inbound.iter().find(|wire| members.iter().any(|member| graph.depends_on(&wire.node, member)))
        {
            return self.refuse(format!("`{}` lies between the selected nodes. Select it too.", wire.node));
        }
        let outside =
            graph.nodes().filter(|(name, _)| !members.contains(name)).flat_map(|(_, node)| node.wires());
        let mut outbound: IndexSet<Wire> =
            outside.chain(graph.outputs().map(|(_, wire)| wire)).filter(is_inside).collect();
        if outbound.is_empty() {
            let used: IndexSet<SmolStr> =
                nodes().flat_map(|(_, node)| node.wires()).map(|wire| wire.node).collect();
            outbound.extend(
                members
                    .iter()
                    .filter(|name| !used.contains(*name))
                    .map(|name| Wire { node: name.clone(), output: None }),
            );
        }

        let name = free_name("group", |name| {
            self.file().group(name).is_some() || graph.group(name).is_some() || graph.node(name).is_some()
        });
        let (mut body, mut call) = (
            Graph::empty_group(),
            Table::record([("kind", "group".into()), ("group", name.as_str().into())]),
        );
        body.copy_nodes(&graph, &members);
        let mut read = IndexSet::new();
        for (member, node) in nodes() {
            places.get(member).into_iter().for_each(|place| body.set_position(member, *place));
            for (input, value) in given(self.outline.spec(member).map(AsRef::as_ref), node) {
                renamed(input, value, &mut |name| read.replace(name.text.clone()).and(None));
            }
        }
        for (parameter, definition) in graph.parameters().filter(|(parameter, _)| read.contains(*parameter)) {
            if !is_usable(parameter) {
                return self.refuse(format!("A group cannot have a parameter called `{parameter}`."));
            }
            body.copy_parameter(parameter, definition);
            call.set(parameter, reference(parameter, definition.value()));
        }
        let [left, top] = members
            .iter()
            .filter_map(|member| places.get(member))
            .fold([f64::MAX; 2], |least, place| [0, 1].map(|axis| least[axis].min(place[axis])));
        for (index, wire) in inbound.iter().enumerate() {
            let port = usable_name(wire.output.as_ref().unwrap_or(&wire.node), |name| {
                call.get(name).is_some() || read.contains(name)
            });
            let fields = if self.carried_by(wire) == Some(PortType::Number) {
                body.set_parameter(&port, "value", 1.0.into());
                [("kind", "number".into()), ("value", port.as_str().into())]
            } else {
                [("kind", "input".into()), ("name", port.as_str().into())]
            };
            let taken = |name: &str| {
                body.node(name).is_some() || inbound.iter().any(|other| other.node == name && other != wire)
            };
            let stand_in =
                Wire { node: body.add_node(&free_name(&port, taken), Table::record(fields)), output: None };
            body.set_position(&stand_in.node, [left - 260.0, top + 130.0 * index as f64]);
            body.rewire(|other| vec![if other == wire { &stand_in } else { other }.clone()]);
            call.set(&port, wire.into());
        }
        let mut outputs: IndexMap<SmolStr, &Wire> = IndexMap::new();
        for wire in &outbound {
            let output =
                free_name(wire.output.as_ref().unwrap_or(&wire.node), |name| outputs.contains_key(name));
            body.set_output(&output, wire);
            outputs.insert(output, wire);
        }

        self.edit(|graph| {
            graph.set_group(&name, body);
            let node = graph.add_node(&name, call);
            graph.set_position(&node, [left, top]);
            let from_call = |(index, output): (usize, &SmolStr)| Wire {
                node: node.clone(),
                output: (index > 0).then(|| output.clone()),
            };
            graph.rewire(|wire| {
                vec![
                    outbound
                        .get_index_of(wire)
                        .and_then(|index| outputs.keys().enumerate().nth(index))
                        .map_or_else(|| wire.clone(), from_call),
                ]
            });
            graph.remove_nodes(&members);
        });
        self.selection = self.graph().node(&name).map(|_| name).into_iter().collect();
    }

    /// Puts the selected call's nodes in its place, with its arguments written into their expressions.
    pub fn ungroup(&mut self, places: &Places) {
        let (graph, trail) = (self.graph().clone(), self.trail().to_vec());
        let Some((name, call)) = self.selected().and_then(|name| Some((name.clone(), graph.node(&name)?)))
        else {
            return;
        };
        if self.outline.subject(&name).is_some() {
            return self.refuse(
                "This group runs for each item, which plain nodes cannot do. Set it to run once first.",
            );
        }
        let (Some(spec), inner) = (
            self.outline.spec(&name).cloned(),
            self.outline_of([&trail[..], std::slice::from_ref(&name)].concat()),
        ) else {
            return;
        };
        let mut body = inner.graph.clone();
        call.get("file")
            .and_then(Value::as_text)
            .into_iter()
            .for_each(|file| point_calls_at(&mut body, file));
        let mut unwritable = None;
        for ((member, node), member_spec) in inner.graph.nodes().zip(&inner.specs) {
            for (input, value) in given(member_spec.as_deref(), node) {
                let argument = |name: &str| {
                    spec.input(name)
                        .filter(|_| inner.graph.parameter(name).is_some())
                        .map(|own| (own, call.get(name).unwrap_or(&own.default)))
                };
                // A value that is just a parameter takes the argument as it is, even a wire.
                let alone = value.as_text().and_then(|text| {
                    argument(if is_text(input) { text.strip_prefix('{')?.strip_suffix('}')? } else { text })
                });
                let mut replace = |name: &Name| match argument(&name.text) {
                    Some((own, value)) => {
                        as_expression(own, value).or_else(|| unwritable.replace(name.text.clone()).and(None))
                    }
                    None => graph.parameter(&name.text).map(|_| format!("tag('{}')", name.text)),
                };
                let written = match alone.filter(|(own, value)| {
                    is_text(own) == is_text(input) && !super::wiring::calls_random(value)
                }) {
                    Some((_, argument)) if !argument.wires().is_empty() => Value::from(&Wire {
                        node: format!("\0{}", value.as_text().map_or("", SmolStr::as_str)).into(),
                        output: None,
                    }),
                    Some((_, argument)) => argument.clone(),
                    None => renamed(input, value, &mut replace),
                };
                body.set_input(member, &input.name, written);
            }
        }
        if let Some(parameter) = unwritable {
            return self.refuse(format!(
                "`{parameter}` is wired or random, so it cannot be written into the group's expressions."
            ));
        }

        // The wires from outside get names that no node can have, so that copying cannot mistake them for its own.
        let port_of = |node: Node| {
            node.is_group_input()
                .then(|| node.get("name").and_then(Value::as_text).cloned().unwrap_or("shapes".into()))
        };
        body.rewire(|wire| {
            vec![
                inner.graph.node(&wire.node).and_then(port_of).map_or_else(
                    || wire.clone(),
                    |port| Wire { node: format!("\0{port}").into(), output: None },
                ),
            ]
        });
        let members: Vec<SmolStr> = body
            .nodes()
            .filter(|(_, node)| !node.is_group_input())
            .map(|(member, _)| member.clone())
            .collect();
        let origin = members
            .iter()
            .filter_map(|member| body.position(member))
            .reduce(|least, place| [0, 1].map(|axis| least[axis].min(place[axis])));
        let mut copies = Vec::new();
        self.edit(|graph| {
            copies = graph.copy_nodes(&body, &members);
            for (member, copy) in members.iter().zip(&copies) {
                if let (Some(place), Some(origin), Some(here)) =
                    (body.position(member), origin, places.get(&name))
                {
                    graph.set_position(copy, [0, 1].map(|axis| here[axis] + place[axis] - origin[axis]));
                }
            }
            body.group_names()
                .filter_map(|group| Some((group, body.group(group)?)))
                .for_each(|(group, nested)| graph.set_group(group, nested));
            graph.rewire(|wire| {
                let result = body.outputs().find(|(output, _)| {
                    wire.node == name && wire.output.as_ref().is_none_or(|wanted| wanted == *output)
                });
                let copied = |inner: Wire| Wire {
                    node: members
                        .iter()
                        .position(|member| *member == inner.node)
                        .map_or(inner.node, |index| copies[index].clone()),
                    ..inner
                };
                let wire = result.map_or_else(|| wire.clone(), |(_, inner)| copied(inner));
                wire.node.strip_prefix('\0').map_or_else(
                    || vec![wire.clone()],
                    |port| call.get(port).map(Value::wires).unwrap_or_default(),
                )
            });
            graph.remove_nodes(std::slice::from_ref(&name));
            graph.remove_group_if_unused(&spec.kind);
        });
        self.selection = copies;
    }

    /// Copies into the file the outermost library group on the trail, and points its call at the copy.
    pub fn adopt_group(&mut self) {
        let mut trail = self.trail().to_vec();
        let Some(depth) =
            (1..=trail.len()).find(|&depth| self.outline_of(trail[..depth].to_vec()).path.is_none())
        else {
            return;
        };
        trail.truncate(depth);
        let (mut body, caller) =
            (self.outline_of(trail.clone()).graph, self.outline_of(trail[..depth - 1].to_vec()));
        let field = |field: &str| caller.graph.node(&trail[depth - 1])?.get(field)?.as_text();
        let (Some(file), Some(group), Some(path)) = (field("file"), field("group"), &caller.path) else {
            return;
        };
        point_calls_at(&mut body, file);
        let name =
            free_name(group, |name| self.file().group(name).is_some() || caller.graph.group(name).is_some());
        self.edit_file(|graph| {
            graph.set_group(&name, body);
            graph.edit_group(path, |caller| {
                caller.clear_input(&trail[depth - 1], "file");
                caller.set_input(&trail[depth - 1], "group", name.as_str().into());
            });
        });
    }

    /// Renames an output. Inside a group, the wires from its calls follow.
    pub fn rename_output(&mut self, old: &str, new: &str) {
        self.edit(|graph| graph.rename_output(old, new));
        if let Some([path @ .., group]) = self.outline.path.clone().as_deref() {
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

/// An argument as a part of an expression, if it can be one.
fn as_expression(input: &Input, value: &Value) -> Option<String> {
    match value {
        _ if super::wiring::calls_random(value) => None,
        Value::Text(text) if !is_text(input) => {
            Some(if is_usable(text) { text.to_string() } else { format!("({text})") })
        }
        Value::Text(text) if !text.contains(['{', '}']) => Some(format!("'{}'", text.replace('\'', "''"))),
        Value::Text(text) => Some(format!(
            "({})",
            text.strip_prefix('{')?.strip_suffix('}').filter(|inner| Expression::parse(inner).is_ok())?
        )),
        Value::Number(number) if *number < 0.0 => Some(format!("({value})")),
        Value::Number(_) | Value::Flag(_) => Some(value.to_string()),
        _ => None,
    }
}

/// Keeps the calls in a library's group working once it has left its file.
fn point_calls_at(body: &mut Graph, file: &str) {
    let own: Vec<SmolStr> = body.group_names().map(SmolStr::new).collect();
    let folder = file.rsplit_once(['/', '\\']).map(|(folder, _)| folder);
    body.edit_all(&|graph| {
        for (name, node) in graph.clone().nodes().filter(|(_, node)| node.is_group_call()) {
            let is_local = |group: &SmolStr| own.contains(group) || graph.group(group).is_some();
            let moved = match (node.get("file").and_then(Value::as_text), folder) {
                (None, _) if !node.get("group").and_then(Value::as_text).is_some_and(is_local) => {
                    file.to_owned()
                }
                (Some(inner), Some(folder))
                    if inner != BUNDLED && std::path::Path::new(inner).is_relative() =>
                {
                    format!("{folder}/{inner}")
                }
                _ => continue,
            };
            graph.set_input(name, "file", moved.as_str().into());
        }
    });
}

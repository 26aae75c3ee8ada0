//! Nodes as RON text, to carry between windows or into a text editor.

use super::grouping::Places;
use super::session::Session;
use crate::document::{Graph, Value, free_name};
use smol_str::SmolStr;

/// The names of the file's own groups that a graph's nodes call, those of its groups included.
fn called(graph: &Graph) -> Vec<SmolStr> {
    let calls = graph.nodes().filter(|(_, node)| node.is_group_call() && node.get("file").is_none());
    let inner = graph.group_names().filter_map(|name| graph.group(name)).flat_map(|group| called(&group));
    calls.filter_map(|(_, node)| node.get("group")?.as_text().cloned()).chain(inner).collect()
}

impl Session {
    /// A whole graph of the selected nodes, with the parameters and groups that they use.
    pub fn copied(&self, places: &Places) -> String {
        let (graph, mut copy) = (self.graph(), Graph::default());
        let names: Vec<SmolStr> = graph
            .nodes()
            .map(|(name, _)| name.clone())
            .filter(|name| self.selection.contains(name))
            .collect();
        copy.copy_nodes(graph, &names);
        copy.rewire(|wire| Vec::from_iter(names.contains(&wire.node).then(|| wire.clone())));
        names
            .iter()
            .filter_map(|name| Some((name, places.get(name)?)))
            .for_each(|(name, place)| copy.set_position(name, *place));
        let read = self.names_read(&names);
        graph
            .parameters()
            .filter(|(name, _)| read.contains(*name))
            .for_each(|(name, parameter)| copy.copy_parameter(name, parameter));
        let missing = |copy: &Graph| {
            called(copy)
                .into_iter()
                .filter(|name| copy.group(name).is_none())
                .find_map(|name| Some((graph.group(&name).or_else(|| self.file().group(&name))?, name)))
        };
        while let Some((body, name)) = missing(&copy) {
            copy.set_group(&name, body);
        }
        copy.to_ron()
    }

    /// Adds the nodes of a graph's text, or of just some lines of its `nodes`, with their corner at a place.
    pub fn paste(&mut self, text: &str, at: [f64; 2]) {
        let lines = || Graph::parse(&format!("(format: 1, outputs: {{}}, nodes: {{\n{text}\n}})"));
        let Ok(mut copy) = Graph::parse(text).or_else(|_| lines()) else {
            return self.refuse("The clipboard holds no nodes.");
        };
        let known = |name: &str| self.graph().group(name).or_else(|| self.file().group(name));
        // A different group of the same name is in use here, so the pasted one takes another.
        for name in copy.group_names().map(SmolStr::new).collect::<Vec<_>>() {
            if let Some(body) =
                copy.group(&name).filter(|body| known(&name).is_some_and(|ours| !ours.evaluates_like(body)))
            {
                let new = free_name(&name, |name| known(name).is_some() || copy.group(name).is_some());
                copy.set_group(&new, body);
                copy.edit_all(&|graph| {
                    graph
                        .clone()
                        .calls_of(&name)
                        .for_each(|call| graph.set_input(call, "group", Value::from(new.as_str())))
                });
            }
        }
        let groups: Vec<&str> = copy.group_names().filter(|name| known(name).is_none()).collect();
        let names: Vec<SmolStr> = copy.nodes().map(|(name, _)| name.clone()).collect();
        let places: Vec<[f64; 2]> = (0..)
            .zip(&names)
            .map(|(index, name)| copy.position(name).unwrap_or([260.0 * f64::from(index), 0.0]))
            .collect();
        let corner = [0, 1].map(|axis| places.iter().map(|place| place[axis]).fold(f64::MAX, f64::min));
        let mut added = Vec::new();
        self.edit(|graph| {
            groups
                .iter()
                .filter_map(|name| Some((name, copy.group(name)?)))
                .for_each(|(name, body)| graph.set_group(name, body));
            for (name, parameter) in copy.parameters() {
                graph.parameter(name).is_none().then(|| graph.copy_parameter(name, parameter));
            }
            added = graph.copy_nodes(&copy, &names);
            added.iter().zip(&places).for_each(|(name, place)| {
                graph.set_position(name, [0, 1].map(|axis| at[axis] + place[axis] - corner[axis]))
            });
        });
        self.selection = added;
    }
}

//! Nodes as RON text, to carry between windows or into a text editor.

use super::scope::{beside, carry_groups, on_canvas, point_calls_at, resolve};
use super::{keys, names};
use crate::document::Graph;
use crate::editor::session::{Positions, Session};
use smol_str::SmolStr;

/// A whole graph of the selected nodes, with the parameters and groups that they use.
pub fn copied(session: &mut Session, positions: &Positions) -> String {
    let graph = session.graph();
    let mut copy = Graph::default();
    let names: Vec<SmolStr> =
        graph.nodes().map(|(name, _)| name.clone()).filter(|name| session.selection.contains(name)).collect();
    copy.copy_nodes(graph, &names);
    copy.rewire(|wire| Vec::from_iter(names.contains(&wire.node).then(|| wire.clone())));
    for name in &names {
        if let Some(place) = positions.get(name) {
            copy.set_position(name, *place);
        }
    }
    let read = names::names_read(session, &names);
    for (name, parameter) in graph.parameters().filter(|(name, _)| read.contains(*name)) {
        copy.copy_parameter(name, parameter);
    }
    let library = library_on_canvas(session);
    let scope = library.as_ref().map_or_else(|| on_canvas(session), |(_, scope)| scope.clone());
    for (name, group) in carry_groups(&mut copy, &scope, &[]) {
        copy.set_group(&name, group);
    }
    if let Some((file, _)) = library {
        point_calls_at(&mut copy, &file);
    }
    copy.to_ron()
}

/// The library that the trail ends in, if any, and the scope there without the library's top level.
fn library_on_canvas(session: &mut Session) -> Option<(String, Vec<Graph>)> {
    let trail = session.trail().to_vec();
    let mut library: Option<String> = None;
    let mut scope = Vec::new();
    let mut caller = session.file().clone();
    for (depth, call) in trail.iter().enumerate() {
        let field = |field: &str| caller.node(call)?.get(field)?.as_text();
        if let Some(file) = field("file") {
            library = Some(beside(library.as_deref().unwrap_or_default(), file));
            scope.clear();
        }
        let holder = field("group").and_then(|group| resolve(&scope, group));
        scope.truncate(holder.map_or(0, |(depth, _)| depth + 1));
        caller = session.typed_along(trail[..=depth].to_vec()).graph;
        scope.push(caller.clone());
    }
    Some((library?, scope))
}

/// Adds the nodes of a graph's text, or of just some lines of its `nodes`, with their corner at a place.
pub fn paste(session: &mut Session, text: &str, at: [f64; 2]) {
    let lines = || Graph::parse(&format!("(format: 2, outputs: {{}}, nodes: {{\n{text}\n}})"));
    let Ok(mut copy) = Graph::parse(text).or_else(|_| lines()) else {
        return session.refuse("The clipboard holds no nodes.");
    };
    let groups = carry_groups(&mut copy, &[], &on_canvas(session));
    let names: Vec<SmolStr> = copy.nodes().map(|(name, _)| name.clone()).collect();
    let places: Vec<[f64; 2]> = (0..)
        .zip(&names)
        .map(|(index, name)| copy.position(name).unwrap_or([260.0 * f64::from(index), 0.0]))
        .collect();
    let corner = [0, 1].map(|axis| places.iter().map(|place| place[axis]).fold(f64::MAX, f64::min));
    let mut added = Vec::new();
    session.edit(|graph| {
        for (name, group) in groups {
            graph.set_group(&name, group);
        }
        for (name, parameter) in copy.parameters() {
            if graph.parameter(name).is_none() {
                graph.copy_parameter(name, parameter);
            }
        }
        added = graph.copy_nodes(&copy, &names);
        for (name, place) in added.iter().zip(&places) {
            graph.set_position(name, [0, 1].map(|axis| at[axis] + place[axis] - corner[axis]));
        }
    });
    keys::give_keys(session, &added);
    session.selection = added;
}

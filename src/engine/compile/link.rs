//! Resolving the wires between compiled nodes.

use super::lineage;
use crate::base::digest::Digester;
use crate::document::Graph;
use crate::engine::binding::InputWire;
use crate::engine::plan::{Compiled, Link, Source, find_port};
use crate::node::{NodeError, Result};
use std::sync::Arc;

/// How many of a loop's nodes its message names.
const MOST_NAMED: usize = 8;

pub fn link(graph: &Graph, nodes: &[Arc<Compiled>]) -> Vec<Link> {
    let link = |node: &Arc<Compiled>| {
        let Some(spec) = &node.spec else { return Link::default() };
        let connect = |input_wire: &InputWire| {
            source(graph, nodes, input_wire)
                .map_err(|error| error.in_input(&spec.inputs[input_wire.input].name))
        };
        match node.input_wires.iter().map(connect).collect() {
            Ok(sources) => Link { sources, ..Link::default() },
            Err(fault) => Link { fault: Some(fault), ..Link::default() },
        }
    };
    let mut links: Vec<Link> = nodes.iter().map(link).collect();
    let order = sort_and_break_loops(nodes, &mut links);
    lineage::trace(nodes, &mut links, &order);
    let ports: Vec<_> = links.iter().flat_map(|link| &link.sources).map(|source| source.port).collect();
    for port in ports {
        links[port.node].taken |= 1u64.unbounded_shl(port.output as u32);
    }
    for link in &mut links {
        let mut digester = Digester::default();
        digester.add(&link.fault.as_ref().map(NodeError::to_string)).add(&link.lineage);
        link.digest = link
            .sources
            .iter()
            .fold(&mut digester, |digester, source| digester.add(&source.twin.map(|twin| twin.mark)))
            .finish();
    }
    links
}

fn source(
    graph: &Graph,
    nodes: &[Arc<Compiled>],
    InputWire { wire, wants, .. }: &InputWire,
) -> Result<Source> {
    let port = find_port(graph, nodes, wire)?;
    match nodes[port.node].spec.as_ref().map(|spec| spec.outputs[port.output].carries) {
        Some(carries) if !wants.accepts(carries) => Err(NodeError::Expected {
            expected: format!("a {wants} wire"),
            found: format!("`{wire}`, which carries {carries}"),
        }),
        _ => Ok(Source { port, twin: None }),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    Not,
    Open,
    Done,
}

/// Gives the nodes, each after those that it is wired to. One node of every loop is made faulty, which leaves it no
/// wires. It walks without recursion.
fn sort_and_break_loops(nodes: &[Arc<Compiled>], links: &mut [Link]) -> Vec<usize> {
    let mut order = Vec::with_capacity(nodes.len());
    let mut visits = vec![Visit::Not; nodes.len()];
    // Each open node, with how many of its wires are still to be followed.
    let mut trail: Vec<(usize, usize)> = Vec::new();
    for root in 0..nodes.len() {
        if visits[root] == Visit::Not {
            visits[root] = Visit::Open;
            trail.push((root, links[root].sources.len()));
        }
        while let Some((node, left)) = trail.pop() {
            let Some(left) = left.checked_sub(1) else {
                visits[node] = Visit::Done;
                order.push(node);
                continue;
            };
            let next = links[node].sources[left].port.node;
            trail.push((node, left));
            match visits[next] {
                Visit::Not => {
                    visits[next] = Visit::Open;
                    trail.push((next, links[next].sources.len()));
                }
                Visit::Open => {
                    let members = trail.iter().rev().map(|step| step.0).take_while(|&member| member != next);
                    let circle = [next].into_iter().chain(members.take(MOST_NAMED)).chain([next]);
                    let names: Vec<_> = circle.map(|member| format!("`{}`", nodes[member].name)).collect();
                    let fault = NodeError::Other(format!("the wires run in a loop: {}", names.join(" → ")));
                    links[node] = Link { fault: Some(fault), ..Link::default() };
                    trail.pop();
                    trail.push((node, 0));
                }
                Visit::Done => {}
            }
        }
    }
    order
}

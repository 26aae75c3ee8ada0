//! The tags that a comparison sees.
//!
//! Many tags are only the graph's working: counters such as `i_count`, and measures such as `width`. One more item in a
//! row changes those for every item, and the shapes that they describe are compared anyway. The others are labels,
//! which say what a thing is: any text, and any number that the author or an imported file gives.

use crate::base::digest::Digest;
use crate::document::{Graph, Node, Value};
use crate::engine::{Report, bundled};
use crate::model::bodies::Bodies;
use crate::node::{Flow, InputType};
use crate::shape::{Scalar, Tags, bucket, is_compass_tag};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::path::Path;

/// Schedules, drawings and IFC name things by these, whichever node has set them.
const NAMING: [&str; 4] = ["name", "use", "number", "building"];

/// A smaller difference in a number may go unseen.
const STEP: f64 = 1e-6;

/// The names of the numbers that are labels.
pub struct Labels(FxHashSet<SmolStr>);

impl Default for Labels {
    fn default() -> Self {
        Self(NAMING.into_iter().map(SmolStr::new_static).collect())
    }
}

impl Labels {
    /// Adds the tags that a graph's own `tag` nodes set, and those that its imports bring.
    pub fn add(&mut self, graph: &Graph, folder: &Path, report: &Report) {
        for body in Bodies::of(graph, folder).outside(bundled()) {
            let taggers = body.graph.nodes().filter(|(_, node)| node.kind().eq_ignore_ascii_case("tag"));
            self.0.extend(taggers.filter_map(|(_, node)| input(node, "name")?.as_text().cloned()));
        }
        let imports = graph.nodes().filter(|(_, node)| is_import(*node));
        let flows = imports.filter_map(|(name, _)| report.nodes.get(name)).flat_map(|node| node.flows.iter());
        let items = flows.filter_map(Flow::shapes).flat_map(|shapes| shapes.iter());
        self.0.extend(items.flat_map(|item| item.tags.names()));
    }

    /// A digest of the labels among some tags, in any order.
    pub fn digest(&self, tags: &Tags) -> u64 {
        let labels =
            tags.iter().filter(|(name, value)| self.0.contains(name) || is_own_text(name, value, tags));
        let digest = |(name, value): (SmolStr, Scalar)| match value {
            Scalar::Number(number) => Digest::of(&(name, bucket(number, STEP) as u64)),
            Scalar::Text(text) | Scalar::Numeral(text) => Digest::of(&(name, text)),
        };
        labels.map(|label| digest(label).bits()).fold(0, u64::wrapping_add)
    }
}

/// `facing` is a measure, and `near_name` beside the distance `near` is a copy of a neighbour's tag.
fn is_own_text(name: &str, value: &Scalar, tags: &Tags) -> bool {
    let is_distance = |prefix: &str| matches!(tags.get(prefix), Some(Scalar::Number(_)));
    let is_copied = || name.match_indices('_').any(|(end, _)| is_distance(&name[..end]));
    !matches!(value, Scalar::Number(_)) && !is_compass_tag(name) && !is_copied()
}

/// As it is written, or else its default.
fn input<'a>(node: Node<'a>, name: &str) -> Option<&'a Value> {
    node.get(name).or_else(|| Some(&crate::kinds::registry().find(node.kind()).ok()?.input(name)?.default))
}

fn is_import(node: Node) -> bool {
    let mut inputs = crate::kinds::registry().find(node.kind()).into_iter().flat_map(|spec| &spec.inputs);
    inputs.any(|input| input.takes == InputType::File && !input.may_be_empty)
}

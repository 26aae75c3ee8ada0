//! The migration from format 1, which holds all that Corbel knows of that format but its way of drawing numbers.
//!
//! It renames what has been renamed, and writes out each old default that was a fair choice, so that the graph gives
//! the same model. Old defaults that gave wrong results are not written out; `CHANGELOG.md` lists those.

use super::graph::{Graph, Node};
use super::schema::{FORMAT, RANDOM_OF_FORMAT_1};
use super::value::{Entry, Table, Value};
use super::wire::Wire;
use crate::expression::Expression;
use smol_str::SmolStr;

const BUNDLED: &str = "corbel:library";
/// A group's parameter cannot be empty. This limit cuts off no corner of over an eighth of a degree.
const LOOSEST_MITRE_LIMIT: f64 = 1000.0;
/// An `error` that no mesh reaches, so that `simplify` goes by its `ratio` alone.
const ANY_ERROR: f64 = 1e6;

pub fn migrate(file: &mut Graph) {
    if may_draw_numbers(file) {
        *file.field_mut("random", Value::empty) = RANDOM_OF_FORMAT_1.into();
    }
    *file.field_mut("format", Value::empty) = f64::from(FORMAT).into();
    migrate_checks(file);
    let original = file.clone();
    let reads = |tag: &str| any_node(&original, &|node| calls_other_file(node) || mentions(node, tag));
    let tags_in_use = TagsInUse { court: reads("court"), whole: reads("whole") };
    file.edit_all(&|graph| {
        let before = graph.clone();
        for (name, node) in before.nodes() {
            Rewrite { graph, name, node }.apply(tags_in_use);
        }
    });
}

/// Tags that are now always set, and that the graph may have another use for.
#[derive(Clone, Copy)]
struct TagsInUse {
    court: bool,
    whole: bool,
}

/// The inputs of a kind in which zero stood for none.
fn zero_was_none(kind: &str) -> &'static [&'static str] {
    match kind {
        "offset" | "wall" | "joined_walls" => &["mitre_limit"],
        "roof" => &["mitre_limit", "covering"],
        "storeys" => &["first"],
        "divide" => &["steps"],
        "near" => &["within"],
        "import_mesh" => &["weld"],
        "sun_hours" => &["until_month", "cell", "top"],
        "sky" => &["cell", "top"],
        _ => &[],
    }
}

/// The rewriting of one node.
struct Rewrite<'a> {
    graph: &'a mut Graph,
    name: &'a str,
    /// As the file has it.
    node: Node<'a>,
}

impl Rewrite<'_> {
    fn apply(&mut self, tags_in_use: TagsInUse) {
        let kind = kind_of(self.node);
        zero_was_none(&kind).iter().for_each(|input| self.empty_for_zero(input));
        if self.node.calls_random() {
            self.keep_default("salt", 0.0);
        }
        match kind.as_str() {
            "offset" => self.keep_unlimited_mitres(),
            "wall" => {
                self.keep_default("join", false);
                self.keep_wall_as_drawn();
            }
            "joined_walls" => {
                self.set("kind", "wall");
                self.keep_wall_as_drawn();
            }
            "roof" => self.roof(),
            "sweep" => self.remove("repair"),
            "simplify" if self.has("ratio") => self.keep_default("error", ANY_ERROR),
            "sides" => {
                self.keep_default("straighten", false);
                if tags_in_use.court {
                    self.keep_default("court", "");
                }
            }
            "split" if tags_in_use.whole => self.keep_default("whole", ""),
            "lots" => self.keep_default("straighten", false),
            "fit" | "panels" => self.keep_default("align", false),
            "paint" | "paint_faces" if self.has("texture") => self.keep_default("keep_shape", false),
            "sun_hours" | "sky" => {
                self.keep_default("self_shade", false);
                self.keep_default("per_face", true);
            }
            "import_outlines" => self.import_outlines(),
            "group" if self.node.get("file") == Some(&BUNDLED.into()) => self.bundled_call(),
            _ => {}
        }
    }

    fn keep_wall_as_drawn(&mut self) {
        self.keep_default("straighten", false);
        self.keep_unlimited_mitres();
    }

    fn keep_unlimited_mitres(&mut self) {
        self.keep_default("mitre_limit", Value::empty());
        // A limit of less than 1 counted as 1.
        if self.constant("mitre_limit").is_some_and(|limit| limit > 0.0 && limit < 1.0) {
            self.set("mitre_limit", 1.0);
        }
    }

    fn roof(&mut self) {
        if self.has("overhang") {
            self.keep_unlimited_mitres();
        }
        if self.has("style") {
            self.keep_ridge();
        }
    }

    fn keep_ridge(&mut self) {
        let is_style = |style: &str| {
            let (Some(Value::Text(own)) | Some(Value::Word(own))) = self.node.get("style") else {
                return false;
            };
            own.trim().eq_ignore_ascii_case(style)
        };
        if !["hip", "mansard", "shed", "flat"].into_iter().any(is_style) {
            self.keep_default("ridge", "longest");
        }
    }

    /// Each file was centred on its own contents, unless `centre` was off or `east` or `north` was not zero.
    fn import_outlines(&mut self) {
        if self.constant("centre") == Some(0.0) {
            self.keep_default("east", 0.0);
            self.keep_default("north", 0.0);
            return;
        }
        self.keep_default("centre", true);
        self.empty_for_zero("north");
        match (self.node.get("centre").and_then(Value::as_text), self.constant("centre")) {
            (Some(centre), None) if !self.has("east") => {
                self.set("east", format!("if({centre}, '', 0)").as_str())
            }
            _ => self.empty_for_zero("east"),
        }
    }

    fn bundled_call(&mut self) {
        let group = self.node.get("group").and_then(Value::as_text).map_or("", SmolStr::as_str);
        if ["facade", "slabs", "finished_roof", "battlement"].contains(&group) {
            self.keep_default("mitre_limit", LOOSEST_MITRE_LIMIT);
        }
        if group == "finished_roof" {
            self.keep_ridge();
        }
    }

    /// Makes an input empty whenever it would have been zero.
    fn empty_for_zero(&mut self, input: &str) {
        match (self.node.get(input), self.constant(input)) {
            (_, Some(0.0)) => self.set(input, Value::empty()),
            (Some(Value::Text(text)), None) => self.set(input, format!("nonzero({text})").as_str()),
            (Some(wire), None) if Wire::of(wire).is_some() => {
                let fields = [("kind", "number".into()), ("a", wire.clone()), ("value", "nonzero(a)".into())];
                let node = self.graph.add_node(&format!("{} {input}", self.name), Table::record(fields));
                self.set(input, &Wire { node, output: None });
            }
            _ => {}
        }
    }

    fn has(&self, input: &str) -> bool {
        self.node.get(input).is_some()
    }

    fn constant(&self, input: &str) -> Option<f64> {
        constant(self.node.get(input)?)
    }

    fn set(&mut self, input: &str, value: impl Into<Value>) {
        self.graph.set_input(self.name, input, value.into());
    }

    /// Writes out what an input was, unless the file gives it.
    fn keep_default(&mut self, input: &str, value: impl Into<Value>) {
        if !self.has(input) {
            self.set(input, value);
        }
    }

    /// The input's comments move to the end of the node.
    fn remove(&mut self, input: &str) {
        let Some(fields) = self.graph.fields_mut(self.name) else { return };
        if let Some(Entry { comments: Some(comments), .. }) = fields.entries.shift_remove(input) {
            let lines = comments.before.into_iter().chain(comments.after).filter(|line| !line.is_empty());
            fields.formatting.closing.splice(..0, lines);
        }
    }
}

/// A check's `over` may try zero in an input that is now left empty.
fn migrate_checks(file: &mut Graph) {
    let before = file.clone();
    let meant_none = |name: &str| {
        let Some((node, input)) = name.trim().rsplit_once('.') else { return false };
        before.node(node).is_some_and(|node| zero_was_none(&kind_of(node)).contains(&input))
    };
    file.change_checks(|check| {
        let Some(over) = check.get_mut("over").and_then(Value::as_table_mut) else { return };
        for (_, tried) in over.entries.iter_mut().filter(|(name, _)| meant_none(name)) {
            let zeros = tried.value.parts().enumerate().filter(|(_, value)| constant(value) == Some(0.0));
            let emptied = |values: Value, (index, _)| values.with_part(index, Some(Value::empty()));
            tried.value = zeros.fold(tried.value.clone(), emptied);
        }
    });
}

/// A graph that draws no numbers need not keep the old way of drawing them.
fn may_draw_numbers(file: &Graph) -> bool {
    let draws = |node: Node| match kind_of(node).as_str() {
        "scatter" | "pick" => true,
        // Its features with no `id` are known by their numbers, which their GlobalIds follow.
        "import_outlines" => true,
        "lots" if node.get("jitter").is_some() => true,
        _ => node.calls_random() || calls_other_file(node),
    };
    let tries_random =
        file.checks().flat_map(|check| check.over()).flat_map(|(_, values)| values).any(Value::calls_random);
    tries_random || any_node(file, &draws)
}

/// In a graph or in any group within it.
fn any_node(graph: &Graph, test: &dyn Fn(Node) -> bool) -> bool {
    graph.nodes().any(|(_, node)| test(node))
        || graph.group_names().filter_map(|name| graph.group(name)).any(|group| any_node(&group, test))
}

fn calls_other_file(node: Node) -> bool {
    node.is_group_call() && node.get("file").is_some_and(|file| *file != BUNDLED.into())
}

/// Whether a node reads or sets a tag of this name.
fn mentions(node: Node, tag: &str) -> bool {
    let is_named = |expression: &Expression| expression.names().iter().any(|name| name.text == tag);
    let is_listed = |text: &SmolStr| crate::shape::tag_names(text).any(|name| name == tag);
    node.fields().any(|(_, value)| value.has_expression(&is_named) || value.as_text().is_some_and(is_listed))
}

fn kind_of(node: Node) -> String {
    node.kind().trim().to_ascii_lowercase()
}

/// A number, a flag, or an expression that names nothing.
fn constant(value: &Value) -> Option<f64> {
    match value {
        Value::Text(text) => Expression::constant(text)?.as_number(),
        other => other.as_scalar()?.as_number(),
    }
}

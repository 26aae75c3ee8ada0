//! The migration from format 1.
//!
//! It renames what has been renamed, and writes out each old default that was a fair choice, so that the graph gives
//! the same model. Old defaults that gave wrong results are not written out; `CHANGELOG.md` lists those.
//!
//! Only the old seeds cannot be written out, from which random numbers and some identities come. The field `random` keeps
//! them, and the rest of Corbel reaches them through `Seed::is_of_format_1`.

use super::graph::{BUNDLED, Graph, Node};
use super::schema::{FORMAT, RANDOM_OF_FORMAT_1};
use super::value::{Entry, Table, Value};
use super::wire::Wire;
use crate::expression::Expression;
use smol_str::SmolStr;

/// Stands in for no limit, since a group's parameter cannot be empty. It cuts off no corner of over an eighth of a degree.
const LOOSEST_MITRE_LIMIT: f64 = 1000.0;
/// An `error` that no mesh reaches, so that `simplify` goes by its `ratio` alone.
const ANY_ERROR: f64 = 1e6;

/// In metres. No window fitted on a narrower facet of a curve, so only there is the result corrected.
const BLANK_FACET: f64 = 1.5;
const BALUSTER_SPACING: f64 = 0.12;
/// So wide that each tread of a spiral has its fewest balusters.
const ANY_SPACING: f64 = 100.0;

const DRAWING_KINDS: [&str; 3] = ["scatter", "pick", "lots"];

pub fn migrate(file: &mut Graph) {
    let checks_draw =
        file.checks().flat_map(|check| check.over()).flat_map(|(_, tried)| tried).any(Value::calls_random);
    if checks_draw || draws_numbers(file) {
        *file.field_mut("random", Value::empty) = RANDOM_OF_FORMAT_1.into();
    }
    *file.field_mut("format", Value::empty) = f64::from(FORMAT).into();
    migrate_checks(file);
    file.edit_all(&|graph| {
        let before = graph.clone();
        let tried: Vec<&str> =
            before.checks().flat_map(|check| check.over()).map(|(name, _)| name.trim()).collect();
        for (name, node) in before.nodes() {
            Rewrite { graph, name, node, tried: &tried }.apply();
        }
    });
}

/// Whether a graph may draw random numbers. One that does not has no use for the old seeds.
fn draws_numbers(graph: &Graph) -> bool {
    let draws = |node: Node| {
        let is_from_a_file =
            node.is_group_call() && node.get("file").is_some_and(|file| *file != BUNDLED.into());
        node.calls_random() || is_from_a_file || DRAWING_KINDS.contains(&kind_of(node).as_str())
    };
    let mut groups = graph.group_names().filter_map(|name| graph.group(name));
    graph.nodes().any(|(_, node)| draws(node)) || groups.any(|group| draws_numbers(&group))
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
    /// The parameters and the inputs, as `node.input`, for which checks try other values.
    tried: &'a [&'a str],
}

impl Rewrite<'_> {
    fn apply(&mut self) {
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
            "simplify" if self.is_set("ratio") => self.keep_default("error", ANY_ERROR),
            "sides" => {
                self.keep_default("straighten", false);
                self.keep_default("court", "");
                self.keep_default("named", "");
            }
            "split" => self.keep_default("whole", ""),
            "lots" => {
                self.keep_default("straighten", false);
                self.keep_default("join_slivers", false);
            }
            "fit" | "panels" => self.keep_default("align", false),
            "paint" | "paint_faces" if self.is_set("texture") => self.keep_default("keep_shape", false),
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
    }

    fn roof(&mut self) {
        if self.is_tried("overhang") || (self.has("overhang") && self.constant("overhang") != Some(0.0)) {
            self.keep_unlimited_mitres();
        }
        if self.is_set("style") {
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
        if self.is_tried("style") || !["hip", "mansard", "shed", "flat"].into_iter().any(is_style) {
            self.keep_default("ridge", "longest");
        }
    }

    /// Each file was centred on its own contents, unless `centre` was off or `east` or `north` was not zero.
    fn import_outlines(&mut self) {
        self.keep_default("points", false);
        let centre = if self.has("centre") { self.constant("centre") } else { Some(1.0) };
        let is_placed =
            ["east", "north"].iter().any(|input| self.constant(input).is_some_and(|at| at != 0.0));
        if is_placed || centre == Some(0.0) {
            self.keep_default("east", 0.0);
            self.keep_default("north", 0.0);
            return;
        }
        self.keep_default("centre", true);
        self.empty_for_zero("north");
        if centre.is_some() {
            self.empty_for_zero("east");
        } else {
            self.set_formula("east", &["east", "centre"], |terms| {
                format!("if({centre} && {east} == 0, '', {east})", east = terms[0], centre = terms[1])
            });
        }
    }

    fn bundled_call(&mut self) {
        let group = self.node.get("group").and_then(Value::as_text).map_or("", SmolStr::as_str);
        if ["facade", "slabs", "finished_roof", "battlement"].contains(&group) {
            self.keep_default("mitre_limit", LOOSEST_MITRE_LIMIT);
        }
        if ["facade", "bays"].contains(&group) {
            self.keep_default("facet", BLANK_FACET);
        }
        if ["facade", "bays", "finished_roof"].contains(&group) {
            self.keep_default("share", false);
        }
        if ["window", "door", "slabs"].contains(&group) {
            self.keep_default("fit", false);
        }
        // Their inputs were worked out once. Only `random` could tell, or the tags of a group's own item.
        let is_in_group = !self.graph.has_format();
        if ["facade", "bays", "finished_roof", "slabs"].contains(&group)
            && (is_in_group || self.node.calls_random())
        {
            self.keep_default("for_each", "");
        }
        match group {
            "finished_roof" => self.keep_ridge(),
            "facade" => self.keep_default("door_frame", "#f2efe8"),
            "railing" => self.keep_default("spacing", BALUSTER_SPACING),
            "balcony" => {
                self.keep_default("guard", 1.0);
                self.keep_default("spacing", BALUSTER_SPACING);
            }
            "spiral_stair" => self.keep_default("spacing", ANY_SPACING),
            "chimney" => self.keep_default("grounded", false),
            _ => {}
        }
    }

    /// Makes an input empty whenever it would have been zero.
    fn empty_for_zero(&mut self, input: &str) {
        let is_whole = ["steps", "until_month"].contains(&input);
        // A limit of less than 1 counted as 1.
        let is_limit = input == "mitre_limit";
        match self.constant(input) {
            Some(number) if number == 0.0 || (is_whole && number.round() == 0.0) => {
                self.set(input, Value::empty())
            }
            Some(limit) if is_limit && limit > 0.0 && limit < 1.0 => self.set(input, 1.0),
            None if self.has(input) => self.set_formula(input, &[input], |terms| match &terms[0] {
                term if is_whole => format!("nonzero(round({term}))"),
                term if is_limit => format!("if({term} == 0, '', max({term}, 1))"),
                term => format!("nonzero({term})"),
            }),
            _ => {}
        }
    }

    /// Sets an input to a formula of up to two of the node's inputs. If any is wired, a new `number` node works it out.
    fn set_formula(&mut self, input: &str, of: &[&str], formula: impl FnOnce(&[String]) -> String) {
        let mut wires = Vec::new();
        let term = |(name, port): (&&str, &'static str)| match self.node.get(name) {
            Some(wire) if Wire::of(wire).is_some() => {
                wires.push((port, wire.clone()));
                port.to_owned()
            }
            Some(Value::Text(text))
                if text.chars().all(|letter| letter.is_alphanumeric() || letter == '_') =>
            {
                text.to_string()
            }
            Some(Value::Text(text)) => format!("({text})"),
            Some(other) => other.to_string(),
            None => "0".to_owned(),
        };
        let terms: Vec<String> = of.iter().zip(["a", "b"]).map(term).collect();
        let value = Value::from(formula(&terms).as_str());
        if wires.is_empty() {
            return self.set(input, value);
        }
        let fields = [("kind", "number".into())].into_iter().chain(wires).chain([("value", value)]);
        let node = self.graph.add_node(&format!("{} {input}", self.name), Table::record(fields));
        self.set(input, &Wire { node, output: None });
    }

    fn is_tried(&self, input: &str) -> bool {
        self.tried.iter().any(|name| name.rsplit_once('.') == Some((self.name, input)))
    }

    /// By the node itself, or by a check.
    fn is_set(&self, input: &str) -> bool {
        self.has(input) || self.is_tried(input)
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

/// A check's `over` may try zero in an input that is now left empty, or an input that has gone.
fn migrate_checks(file: &mut Graph) {
    let before = file.clone();
    let is_input = |name: &str, test: fn(&str, &str) -> bool| {
        let Some((node, input)) = name.trim().rsplit_once('.') else { return false };
        before.node(node).is_some_and(|node| test(&kind_of(node), input))
    };
    let meant_none = |name: &str| is_input(name, |kind, input| zero_was_none(kind).contains(&input));
    file.change_checks(|check| {
        let Some(over) = check.get_mut("over").and_then(Value::as_table_mut) else { return };
        over.entries.retain(|name, _| !is_input(name, |kind, input| (kind, input) == ("sweep", "repair")));
        for (_, tried) in over.entries.iter_mut().filter(|(name, _)| meant_none(name)) {
            let zeros = tried.value.parts().enumerate().filter(|(_, value)| constant(value) == Some(0.0));
            let emptied = |values: Value, (index, _)| values.with_part(index, Some(Value::empty()));
            tried.value = zeros.fold(tried.value.clone(), emptied);
        }
    });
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

//! The parts of a graph, as views of its values. Reading has checked their shape.

use super::key::KeyPart;
use super::schema::{self, FORMAT, SECTIONS};
use super::value::{Bracket, Comments, Formatting, Table, Value};
use super::views::View;
use super::wire::Wire;
use super::{origin, print};
use crate::base::digest::Digest;
use crate::base::words::Unknown;
use crate::base::words::capitalised;
use crate::exchange::drawing::SavedSection;
use crate::exchange::{MapOrigin, Project};
use crate::shape::Seed;
use smol_str::SmolStr;
use std::path::Path;
use std::sync::{Arc, LazyLock};

/// The fields that mean the same on every node, besides those that start with `_`.
pub const RESERVED: [&str; 6] = ["kind", "group", "for_each", "file", "bypass", "salt"];

/// The `file` that names the groups compiled into the program.
pub const BUNDLED: &str = "corbel:library";

/// The field that stands for a node in place of its name. A group's parameter may have the same name, and then wins.
pub const KEY: &str = "key";

/// A file's graph, or a group within it.
#[derive(Clone, Debug, PartialEq)]
pub struct Graph {
    pub(super) table: Arc<Table>,
    /// Comments above and below it, if it is a whole file.
    pub(super) comments: Arc<Comments>,
}

impl Default for Graph {
    fn default() -> Self {
        let mut table = Table::record([("format", f64::from(FORMAT).into())]);
        table.formatting.expanded = true;
        let mut graph = Self { table: Arc::new(table), comments: Arc::default() };
        graph.section_mut("nodes");
        graph.section_mut("outputs");
        graph
    }
}

impl Graph {
    pub fn to_ron(&self) -> String {
        print::print(&Value::Table(self.table.clone()), &self.comments)
    }

    pub(super) fn section(&self, name: &str) -> &Table {
        static EMPTY: LazyLock<Table> = LazyLock::new(Table::default);
        self.table.get(name).and_then(Value::as_table).unwrap_or(&EMPTY)
    }

    /// A field of the graph, which is added in its place if it is missing.
    pub(super) fn field_mut(&mut self, name: &str, empty: impl FnOnce() -> Value) -> &mut Value {
        let entries = &mut Arc::make_mut(&mut self.table).entries;
        let rank = |name: &str| SECTIONS.iter().position(|known| *known == name);
        let index = entries.get_index_of(name).unwrap_or_else(|| {
            let index =
                entries.keys().rposition(|other| rank(other) < rank(name)).map_or(0, |index| index + 1);
            entries.shift_insert(index, name.into(), empty().into());
            index
        });
        &mut entries[index].value
    }

    pub(super) fn section_mut(&mut self, name: &str) -> &mut Table {
        let empty = || {
            Table {
                formatting: Formatting { bracket: Bracket::Curly, expanded: true, ..Formatting::default() },
                ..Table::default()
            }
            .into()
        };
        self.field_mut(name, empty).as_table_mut().expect("reading refuses a section that is no table")
    }

    fn records(&self, section: &str) -> impl Iterator<Item = (&SmolStr, &Table)> {
        self.section(section).iter().filter_map(|(name, value)| Some((name, value.as_table()?)))
    }

    pub fn nodes(&self) -> impl Iterator<Item = (&SmolStr, Node<'_>)> {
        self.records("nodes").map(|(name, fields)| (name, Node(fields)))
    }

    pub fn node(&self, name: &str) -> Option<Node<'_>> {
        self.section("nodes").get(name)?.as_table().map(Node)
    }

    /// A node's place among [`Self::nodes`].
    pub fn node_index(&self, name: &str) -> Option<usize> {
        self.section("nodes").entries.get_index_of(name)
    }

    /// A node and its place. It is quick if the node is at `index`.
    pub fn node_near(&self, index: usize, name: &str) -> Option<(usize, Node<'_>)> {
        let entries = &self.section("nodes").entries;
        let is_there = entries.get_index(index).is_some_and(|(there, _)| there == name);
        let index = if is_there { index } else { entries.get_index_of(name)? };
        Some((index, Node(entries[index].value.as_table()?)))
    }

    /// The line on which a node stood when the file was read.
    pub fn line_of(&self, node: &str) -> Option<u32> {
        self.section("nodes").entries.get(node).map(|entry| entry.place.line).filter(|&line| line > 0)
    }

    pub fn parameters(&self) -> impl Iterator<Item = (&SmolStr, Parameter<'_>)> {
        self.records("parameters").map(|(name, fields)| (name, Parameter(fields)))
    }

    pub fn parameter(&self, name: &str) -> Option<Parameter<'_>> {
        self.section("parameters").get(name)?.as_table().map(Parameter)
    }

    pub fn outputs(&self) -> impl Iterator<Item = (&SmolStr, Wire)> {
        self.section("outputs").iter().filter_map(|(name, value)| Some((name, Wire::of_output(value)?)))
    }

    fn field_of_output(&self, output: &str, field: &str) -> Option<&Value> {
        self.section("outputs").get(output)?.as_table()?.get(field)
    }

    /// Whether an output is only seen, and is no part of the project.
    pub fn is_context(&self, output: &str) -> bool {
        self.field_of_output(output, super::wire::CONTEXT) == Some(&Value::Flag(true))
    }

    pub fn help_of_output(&self, output: &str) -> Option<&SmolStr> {
        self.field_of_output(output, super::wire::HELP)?.as_text()
    }

    /// Its field `project`, or else from the name of its file: `Hill town` for `hill_town.ron`.
    pub fn project(&self, file: &Path) -> Project {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().replace('_', " ");
        let given = self.table.get("project").and_then(Value::as_text);
        // Files of one name may be unrelated, so a project that has no name of its own also goes by its first node.
        let first = self.nodes().next().filter(|_| given.is_none());
        let first = first.map(|(name, node)| node.key().unwrap_or_else(|| vec![KeyPart::Name(name.clone())]));
        let name = given.map_or_else(|| capitalised(&stem), ToString::to_string);
        Project { identity: Digest::of(&(name.as_str(), first)), name, credit: None }
    }

    pub fn origin(&self) -> Option<MapOrigin> {
        origin::read(self.table.get("origin")?).ok()
    }

    /// Writes down an origin, unless the graph has one.
    pub fn fix_origin(&mut self, origin: MapOrigin) {
        self.field_mut("origin", || origin::written(origin));
    }

    pub fn checks(&self) -> impl Iterator<Item = Check<'_>> {
        self.table.get("checks").into_iter().flat_map(Value::parts).filter_map(Value::as_table).map(Check)
    }

    pub fn views(&self) -> impl Iterator<Item = (&SmolStr, View)> {
        self.section("views")
            .entries
            .iter()
            .filter_map(|(name, entry)| Some((name, View::read(name, entry).ok()?)))
    }

    /// The section planes of its views, each facing the way that its view looks from.
    pub fn saved_sections(&self) -> Vec<SavedSection> {
        let section = |(name, view): (&SmolStr, View)| {
            Some(SavedSection { name: name.to_string(), plane: view.section?.plane(view.eye - view.target) })
        };
        self.views().filter_map(section).collect()
    }

    pub fn group(&self, name: &str) -> Option<Self> {
        let Value::Table(table) = self.section("groups").get(name)? else { return None };
        Some(Self { table: table.clone(), comments: Arc::default() })
    }

    pub fn group_names(&self) -> impl Iterator<Item = &str> {
        self.section("groups").keys()
    }

    /// A whole file has, and a group has not.
    pub(super) fn has_format(&self) -> bool {
        self.table.get("format").is_some()
    }

    /// What a group is for.
    pub fn help(&self) -> &str {
        self.table.get("help").and_then(Value::as_text).map_or("", SmolStr::as_str)
    }

    /// Other words by which the palette finds a group.
    pub fn synonyms(&self) -> impl Iterator<Item = &SmolStr> {
        self.table.get("synonyms").into_iter().flat_map(Value::parts).filter_map(Value::as_text)
    }

    /// A group's `takes` or `gives`: each thing, with the input or the output that it goes by.
    pub fn ports(&self, field: &str) -> impl Iterator<Item = (&SmolStr, &SmolStr)> {
        self.section(field).iter().filter_map(|(thing, port)| Some((thing, port.as_text()?)))
    }

    /// The ways in which the editor offers a group.
    pub fn steps(&self) -> impl Iterator<Item = &Table> {
        self.table.get("steps").into_iter().flat_map(Value::parts).filter_map(Value::as_table)
    }

    /// The group that gives the same panels as this one, from the same inputs.
    pub fn panels_by(&self) -> Option<&SmolStr> {
        self.table.get("panels_by")?.as_text()
    }

    /// The seed from which all of its random numbers come.
    pub fn seed(&self) -> Seed {
        if self.table.get("random").is_some() { Seed::FORMAT_1 } else { Seed::default() }
    }

    /// The input for whose items a group runs, unless its call says otherwise.
    pub fn for_each(&self) -> Option<&SmolStr> {
        self.table.get("for_each")?.as_text()
    }

    /// The input for whose items the parameters of a group that runs once are worked out.
    pub fn varies_with(&self) -> Option<&SmolStr> {
        self.table.get("varies_with")?.as_text()
    }

    /// Whether a group that runs for an item takes that item's −Z for north.
    pub fn has_own_north(&self) -> bool {
        self.table.get("own_north") == Some(&true.into())
    }

    /// The same for copies of one graph, for as long as one of them lives and none is edited.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.table) as usize
    }

    /// Drops every output but these.
    pub fn keep_outputs(&mut self, names: &[String]) -> Result<(), Unknown> {
        let outputs = self.section_mut("outputs");
        if let Some(name) = names.iter().find(|name| outputs.get(name).is_none()) {
            return Err(Unknown::new("output", name, outputs.keys()));
        }
        outputs.entries.retain(|name, _| names.iter().any(|kept| kept == name));
        Ok(())
    }

    pub(super) fn fields_mut(&mut self, node: &str) -> Option<&mut Table> {
        self.section_mut("nodes").get_mut(node).and_then(Value::as_table_mut)
    }

    /// Sets a field of a node, if there is such a node.
    pub fn set_input(&mut self, node: &str, input: &str, value: Value) {
        if let Some(fields) = self.fields_mut(node) {
            fields.set(input, value);
        }
    }

    /// Sets a field of a parameter, adding the parameter if it is new.
    pub fn set_parameter(&mut self, name: &str, field: &str, value: Value) {
        let parameters = self.section_mut("parameters");
        match parameters.get_mut(name).and_then(Value::as_table_mut) {
            Some(fields) => fields.set(field, value),
            None => parameters.set(name, Table::record([(field, value)]).into()),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Node<'a>(&'a Table);

impl<'a> Node<'a> {
    /// As it was written.
    pub fn kind(self) -> &'a str {
        self.0.get("kind").and_then(Value::as_text).map_or("", SmolStr::as_str)
    }

    pub fn is_group_call(self) -> bool {
        self.kind().eq_ignore_ascii_case("group")
    }

    pub fn is_group_input(self) -> bool {
        self.kind().eq_ignore_ascii_case("input")
    }

    pub fn is_bypassed(self) -> bool {
        self.get("bypass") == Some(&Value::Flag(true))
    }

    /// Whether both are one value in memory, as they are in two versions of a graph if neither has been edited.
    pub fn is_same(self, other: Node) -> bool {
        std::ptr::eq(self.0, other.0)
    }

    /// The parts of its [`KEY`], if it has one that is well formed.
    pub fn key(self) -> Option<Vec<KeyPart>> {
        let value = self.get(KEY)?;
        match value.as_list() {
            Some(parts) => parts.map(KeyPart::of).collect(),
            None => Some(vec![KeyPart::of(value)?]),
        }
    }

    pub fn calls_random(self) -> bool {
        self.fields().any(|(_, value)| value.calls_random())
    }

    pub fn get(self, field: &str) -> Option<&'a Value> {
        self.0.get(field)
    }

    /// Every field but `kind` and those that start with `_`, which are the user's own.
    pub fn fields(self) -> impl Iterator<Item = (&'a SmolStr, &'a Value)> {
        self.0.iter().filter(|(name, _)| *name != "kind" && !name.starts_with('_'))
    }
}

#[derive(Clone, Copy)]
pub struct Parameter<'a>(pub(super) &'a Table);

impl<'a> Parameter<'a> {
    /// A number, a flag or text.
    pub fn value(self) -> &'a Value {
        self.0.get("value").unwrap_or(&Value::Number(0.0))
    }

    /// Its `min`, `max` or `step`.
    pub fn number(self, field: &str) -> Option<f64> {
        self.0.get(field)?.as_number()
    }

    pub fn choices(self) -> impl Iterator<Item = &'a SmolStr> {
        self.0.get("choices").into_iter().flat_map(Value::parts).filter_map(Value::as_text)
    }

    /// Empty if it has none.
    pub fn unit(self) -> &'static str {
        let written = self.0.get("unit").and_then(Value::as_text);
        schema::UNITS.into_iter().find(|unit| written.is_some_and(|written| written == unit)).unwrap_or("")
    }

    /// The class of the elements among which a call's exceptions may make it differ.
    pub fn of(self) -> Option<&'a SmolStr> {
        self.0.get("of")?.as_text()
    }

    /// What it means to the editor.
    pub fn handle(self) -> Option<&'a SmolStr> {
        self.0.get("handle")?.as_text()
    }

    /// The expression that gives the value which a group's body sees.
    pub fn adjusted(self) -> Option<&'a SmolStr> {
        self.0.get("adjusted")?.as_text()
    }

    pub fn help(self) -> &'a str {
        self.0.get("help").and_then(Value::as_text).map_or("", SmolStr::as_str)
    }
}

#[derive(Clone, Copy)]
pub struct Check<'a>(&'a Table);

impl<'a> Check<'a> {
    fn text(self, field: &str) -> &'a str {
        self.0.get(field).and_then(Value::as_text).map_or("", SmolStr::as_str)
    }

    /// Its fields, with one of them changed.
    pub fn with(self, field: &str, value: Value) -> Table {
        let mut fields = self.0.clone();
        fields.set(field, value);
        fields
    }

    pub fn output(self) -> &'a str {
        self.text("output")
    }

    pub fn that(self) -> &'a str {
        self.text("that")
    }

    /// Each name with the values to try.
    pub fn over(self) -> Vec<(&'a SmolStr, Vec<&'a Value>)> {
        let over = self.0.get("over").and_then(Value::as_table).into_iter().flat_map(Table::iter);
        over.map(|(name, values)| (name, values.parts().collect())).collect()
    }
}

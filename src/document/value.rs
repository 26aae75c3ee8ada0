//! The tree of values in a file. Branches are shared, so a copy is cheap and an edit copies only its path.

use crate::base::digest::{Content, Digester};
use crate::expression::{Expression, Template};
use crate::shape::Scalar;
use indexmap::IndexMap;
use smol_str::SmolStr;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Flag(bool),
    Text(SmolStr),
    /// Anything else that RON allows, such as `None` or `'x'`, as it was written.
    Word(SmolStr),
    /// `(a, b)` or `[a, b]`.
    List(Arc<List>),
    /// `(name: a)` or `{"name": a}`.
    Table(Arc<Table>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Bracket {
    #[default]
    Round,
    Square,
    Curly,
}

/// How a list or a table is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formatting {
    /// The name of a struct or a variant before the bracket.
    pub name: SmolStr,
    pub bracket: Bracket,
    /// One entry to a line. It is kept as it was found, so an edit never reflows other lines.
    pub expanded: bool,
    /// Comments before the closing bracket.
    pub closing: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Comments {
    /// Comments on the lines above. Empty text stands for a blank line.
    pub before: Vec<String>,
    /// Comments at the end of the line.
    pub after: Vec<String>,
}

/// Where an entry stood when it was read; line 0 if it has been added since. All places are equal.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub line: u32,
    pub column: u32,
}

impl PartialEq for Place {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub value: Value,
    pub comments: Option<Box<Comments>>,
    pub place: Place,
    /// Its key in a map is not text, and is written as it is.
    pub raw_key: bool,
}

impl From<Value> for Entry {
    fn from(value: Value) -> Self {
        Self { value, comments: None, place: Place::default(), raw_key: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct List {
    pub formatting: Formatting,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub formatting: Formatting,
    pub entries: IndexMap<SmolStr, Entry, rustc_hash::FxBuildHasher>,
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        self.formatting == other.formatting && self.entries.as_slice() == other.entries.as_slice()
    }
}

impl Table {
    /// `(name: value, …)` on one line.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self {
            formatting: Formatting::default(),
            entries: fields.into_iter().map(|(key, value)| (key.into(), value.into())).collect(),
        }
    }

    /// `{"name": value, …}` on one line.
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Self {
        Self {
            formatting: Formatting { bracket: Bracket::Curly, ..Formatting::default() },
            ..Self::record(entries)
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).map(|entry| &entry.value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.entries.get_mut(key).map(|entry| &mut entry.value)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&SmolStr, &Value)> + Clone {
        self.entries.iter().map(|(key, entry)| (key, &entry.value))
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(SmolStr::as_str)
    }

    /// The other entries keep their order.
    pub fn remove(&mut self, key: &str) {
        self.entries.shift_remove(key);
    }

    /// An entry that is already there keeps its place and its comments.
    pub fn set(&mut self, key: &str, value: Value) {
        match self.get_mut(key) {
            Some(old) => *old = value,
            None => {
                self.entries.insert(key.into(), value.into());
            }
        }
    }

    /// Gives an entry another key, in the same place.
    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some((index, _, entry)) = self.entries.shift_remove_full(old) {
            self.entries.shift_insert(index.min(self.entries.len()), new.into(), entry);
        }
    }
}

impl Value {
    pub fn tuple(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::sequence(Bracket::Round, parts)
    }

    pub fn list(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::sequence(Bracket::Square, parts)
    }

    /// A list with one entry to a line.
    pub fn column(parts: impl IntoIterator<Item = Self>) -> Self {
        let formatting = Formatting { bracket: Bracket::Square, expanded: true, ..Formatting::default() };
        Self::List(Arc::new(List { formatting, entries: parts.into_iter().map(Entry::from).collect() }))
    }

    fn sequence(bracket: Bracket, parts: impl IntoIterator<Item = Self>) -> Self {
        let entries = parts.into_iter().map(Entry::from).collect();
        Self::List(Arc::new(List { formatting: Formatting { bracket, ..Formatting::default() }, entries }))
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_text(&self) -> Option<&SmolStr> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn as_table(&self) -> Option<&Table> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub fn as_table_mut(&mut self) -> Option<&mut Table> {
        if let Self::Table(table) = self { Some(Arc::make_mut(table)) } else { None }
    }

    pub fn as_list(&self) -> Option<impl ExactSizeIterator<Item = &Self> + Clone> {
        if let Self::List(list) = self { Some(list.entries.iter().map(|entry| &entry.value)) } else { None }
    }

    /// The entries of a list; none if it is something else.
    pub fn parts(&self) -> impl Iterator<Item = &Self> + Clone {
        self.as_list().into_iter().flatten()
    }

    /// A copy of a list with one entry replaced, added at the end, or removed. The others keep their comments.
    pub fn with_part(&self, index: usize, part: Option<Self>) -> Self {
        let mut changed = if self.as_list().is_some() { self.clone() } else { Self::list([]) };
        if let Self::List(list) = &mut changed {
            let entries = &mut Arc::make_mut(list).entries;
            match (entries.get_mut(index), part) {
                (Some(entry), Some(part)) => entry.value = part,
                (Some(_), None) => {
                    entries.remove(index);
                }
                (None, part) => entries.extend(part.map(Into::into)),
            }
        }
        changed
    }

    pub fn with_inserted(&self, index: usize, part: Self) -> Self {
        let mut changed = self.clone();
        if let Self::List(list) = &mut changed {
            let entries = &mut Arc::make_mut(list).entries;
            entries.insert(index.min(entries.len()), part.into());
        }
        changed
    }

    /// What an input that is left empty holds.
    pub fn empty() -> Self {
        "".into()
    }

    /// Blank text, or RON's `None`.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.trim().is_empty(),
            Self::Word(word) => word == "None",
            _ => false,
        }
    }

    /// Whether any text within it calls `random`, as an expression or in a template.
    pub fn calls_random(&self) -> bool {
        let in_text = |text: &SmolStr| {
            Expression::parse(text).is_ok_and(|expression| expression.calls_random())
                || Template::parse(text)
                    .is_ok_and(|template| template.expressions().any(Expression::calls_random))
        };
        let in_table = |table: &Table| table.iter().any(|(_, value)| value.calls_random());
        self.as_text().is_some_and(in_text)
            || self.parts().any(Self::calls_random)
            || self.as_table().is_some_and(in_table)
    }

    pub fn as_scalar(&self) -> Option<Scalar> {
        match self {
            Self::Number(number) => Some((*number).into()),
            Self::Flag(flag) => Some((*flag).into()),
            Self::Text(text) => Some(Scalar::Text(text.clone())),
            _ => None,
        }
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Flag(flag)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<Table> for Value {
    fn from(table: Table) -> Self {
        Self::Table(Arc::new(table))
    }
}

/// Comments and formatting are left out.
impl Content for Value {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Number(number) => (0u8, number).feed(digester),
            Self::Flag(flag) => (1u8, flag).feed(digester),
            Self::Text(text) => (2u8, text).feed(digester),
            Self::Word(word) => (3u8, word).feed(digester),
            Self::List(list) => {
                digester.add(&4u8).add(&list.entries.len());
                for part in self.parts() {
                    part.feed(digester);
                }
            }
            Self::Table(table) => {
                digester.add(&5u8).add(&table.entries.len());
                for entry in table.iter() {
                    entry.feed(digester);
                }
            }
        }
    }
}

//! Notes on the canvas, and frames, which are notes around nodes. They have no bearing on the model.

use super::edit::free_name;
use super::graph::Graph;
use super::value::{Table, Value};
use smol_str::SmolStr;

pub struct Note {
    pub name: SmolStr,
    pub text: SmolStr,
    pub at: [f64; 2],
    /// The nodes that it frames, if any.
    pub around: Vec<SmolStr>,
}

impl Graph {
    pub fn notes(&self) -> impl Iterator<Item = Note> {
        self.section("notes").iter().filter_map(|(name, note)| {
            let fields = note.as_table()?;
            let parts = |field: &str| fields.get(field).into_iter().flat_map(Value::parts);
            let at = [0, 1].map(|axis| parts("at").nth(axis).and_then(Value::as_number).unwrap_or(0.0));
            Some(Note {
                name: name.clone(),
                text: fields.get("text")?.as_text()?.clone(),
                at,
                around: parts("around").filter_map(Value::as_text).cloned().collect(),
            })
        })
    }

    /// A frame around some nodes, or with none a note at a place. Gives its name.
    pub fn add_note(&mut self, text: &str, at: [f64; 2], around: &[SmolStr]) -> SmolStr {
        let name = free_name(if around.is_empty() { "note" } else { "frame" }, |name| {
            self.section("notes").get(name).is_some()
        });
        let place = match around {
            [] => ("at", Value::tuple(at.map(|along| along.round().into()))),
            _ => ("around", Value::list(around.iter().map(|node| node.as_str().into()))),
        };
        self.section_mut("notes").set(&name, Table::record([("text", text.into()), place]).into());
        name
    }

    pub fn set_note(&mut self, name: &str, field: &str, value: Value) {
        self.change_section("notes", |notes| {
            if let Some(note) = notes.get_mut(name).and_then(Value::as_table_mut) {
                note.set(field, value);
            }
        });
    }

    pub fn remove_note(&mut self, name: &str) {
        self.change_section("notes", |notes| notes.remove(name));
    }

    /// Keeps frames in step with nodes that are renamed, or removed where `new` gives nothing. An emptied frame goes.
    pub(super) fn reframe(&mut self, new: impl Fn(&SmolStr) -> Option<SmolStr>) {
        for note in self.notes().collect::<Vec<_>>() {
            match note.around.iter().filter_map(&new).collect::<Vec<_>>() {
                around if around == note.around => {}
                around if around.is_empty() => self.remove_note(&note.name),
                around => self.set_note(
                    &note.name,
                    "around",
                    Value::list(around.iter().map(|node| node.as_str().into())),
                ),
            }
        }
    }
}

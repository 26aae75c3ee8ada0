//! A drawing's layers, whose names ignore letter case.

use rustc_hash::FxHashMap;

const FROZEN_FLAG: i32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Shown,
    /// A block that is inserted on it still shows whatever lies on other layers.
    Off,
    Frozen,
}

#[derive(Clone, Copy)]
pub struct Layer<'a> {
    pub name: &'a str,
    pub visibility: Visibility,
}

/// By their names in capitals, each with its first spelling.
#[derive(Default)]
pub struct Layers(FxHashMap<String, (String, Visibility)>);

impl Layers {
    /// From the layer table, where a negative colour switches a layer off.
    pub fn define(&mut self, name: &str, flags: i32, colour: i32) {
        let visibility = match colour {
            _ if flags & FROZEN_FLAG != 0 => Visibility::Frozen,
            ..0 => Visibility::Off,
            _ => Visibility::Shown,
        };
        self.0.insert(name.to_uppercase(), (name.to_owned(), visibility));
    }

    /// From an entity, whose layer need not be in the table.
    pub fn note(&mut self, name: &str) {
        self.0.entry(name.to_uppercase()).or_insert_with(|| (name.to_owned(), Visibility::Shown));
    }

    pub fn get<'a>(&'a self, name: &'a str) -> Layer<'a> {
        match self.0.get(&name.to_uppercase()) {
            Some((name, visibility)) => Layer { name, visibility: *visibility },
            None => Layer { name, visibility: Visibility::Shown },
        }
    }
}

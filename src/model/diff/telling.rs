//! A difference in words.

use super::comparison::{Changes, Difference, OutputChange};
use crate::base::words::{counted, readable, rounded};
use crate::shape::Class;
use std::fmt;

impl Difference {
    /// As in `+20 windows, 3 walls changed, floor area +120 m²`.
    pub(crate) fn summary(&self) -> String {
        let noun = |class: Option<Class>| match class {
            Some(Class::Other) => "other element",
            Some(class) => class.name(),
            None if self.classes.len() > 1 => "loose item",
            None => "item",
        };
        let mut classes: Vec<_> = self.classes.iter().collect();
        classes.sort_by_key(|(class, _)| class.is_none());
        let phrases: Vec<_> =
            classes.into_iter().map(|(class, changes)| changes.phrases(noun(*class))).collect();
        // All that was added comes first, then all that was removed, and so on.
        let mut parts: Vec<String> =
            (0..4).flat_map(|kind| phrases.iter().filter_map(move |own| own[kind].clone())).collect();
        let growth = self.floor_area[1] - self.floor_area[0];
        if growth.abs() >= 0.05 {
            parts.push(format!(
                "floor area {}{} m²",
                if growth > 0.0 { "+" } else { "−" },
                rounded(growth.abs(), 1)
            ));
        }
        match parts.is_empty() {
            true if self.is_empty() => "The models are the same.".to_owned(),
            true => "The building is the same, but outputs differ.".to_owned(),
            false => parts.join(", "),
        }
    }

    /// One for each output that differs.
    pub(crate) fn output_lines(&self) -> Vec<String> {
        let differing = self.outputs.iter().filter(|output| output.differs);
        differing.map(|output| format!("`{}`: {}", output.name, output.in_words())).collect()
    }
}

impl Changes {
    /// Of those that were added, removed, changed and moved.
    fn phrases(&self, noun: &str) -> [Option<String>; 4] {
        [
            (self.added, "+", ""),
            (self.removed, "−", ""),
            (self.changed, "", " changed"),
            (self.moved, "", " moved"),
        ]
        .map(|(count, sign, verb)| (count > 0).then(|| format!("{sign}{}{verb}", counted(count, noun))))
    }
}

impl OutputChange {
    fn in_words(&self) -> String {
        let mut parts: Vec<String> = self.items.phrases("item").into_iter().flatten().collect();
        let [old, new] = self.volume.map(|volume| rounded(volume, 3));
        parts.extend((old != new).then(|| format!("volume {old} → {new} m³")));
        if self.value != [None; 2] {
            let shown =
                |write: fn(f64) -> String| self.value.map(|value| value.map_or("none".to_owned(), write));
            let brief = shown(|value| rounded(value, 3));
            parts.push(if brief[0] == brief[1] { shown(readable) } else { brief }.join(" → "));
        }
        if parts.is_empty() { "differs".to_owned() } else { parts.join(", ") }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let paragraphs = [self.edits.clone(), vec![self.summary()], self.output_lines()];
        let paragraphs = paragraphs.iter().filter(|lines| !lines.is_empty()).map(|lines| lines.join("\n"));
        f.write_str(&paragraphs.collect::<Vec<_>>().join("\n\n"))
    }
}

impl fmt::Debug for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

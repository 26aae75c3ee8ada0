//! Writing values as RON.

use super::value::{Bracket, Comments, Entry, Formatting, Value};
use crate::base::words::exact;
use std::fmt::{self, Write};

/// A whole file: one value with the comments around it.
pub fn print(value: &Value, comments: &Comments) -> String {
    let mut printer = Printer::default();
    printer.lines(&comments.before);
    printer.value(value);
    printer.text.push('\n');
    printer.lines(&comments.after);
    printer.text
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut printer = Printer::default();
        printer.value(self);
        f.write_str(&printer.text)
    }
}

#[derive(Default)]
struct Printer {
    text: String,
    depth: usize,
}

impl Printer {
    fn indent(&mut self) {
        self.text.extend(std::iter::repeat_n("    ", self.depth));
    }

    fn lines(&mut self, lines: &[String]) {
        for line in lines {
            if !line.is_empty() {
                self.indent();
            }
            self.text.extend([line, "\n"]);
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Number(number) => self.text += &exact(*number),
            Value::Flag(flag) => self.text += if *flag { "true" } else { "false" },
            Value::Text(text) => self.quoted(text),
            Value::Word(word) => self.text += word,
            Value::List(list) => {
                self.brackets(&list.formatting, list.entries.iter().map(|entry| (None, entry)))
            }
            Value::Table(table) => self.brackets(
                &table.formatting,
                table.entries.iter().map(|(key, entry)| (Some(key.as_str()), entry)),
            ),
        }
    }

    fn quoted(&mut self, text: &str) {
        self.text.push('"');
        for letter in text.chars() {
            if letter.is_control() || letter == '"' || letter == '\\' {
                write!(self.text, "{}", letter.escape_default()).expect("text in memory takes anything");
            } else {
                self.text.push(letter);
            }
        }
        self.text.push('"');
    }

    fn entry(&mut self, bracket: Bracket, key: Option<&str>, entry: &Entry) {
        if let Some(key) = key {
            let is_name = key.starts_with(|first: char| !first.is_numeric())
                && key.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            if entry.raw_key || (bracket == Bracket::Round && is_name) {
                self.text += key;
            } else {
                self.quoted(key);
            }
            self.text += ": ";
        }
        self.value(&entry.value);
    }

    fn brackets<'a>(
        &mut self,
        formatting: &Formatting,
        entries: impl ExactSizeIterator<Item = (Option<&'a str>, &'a Entry)>,
    ) {
        let [open, close] = match formatting.bracket {
            Bracket::Round => ["(", ")"],
            Bracket::Square => ["[", "]"],
            Bracket::Curly => ["{", "}"],
        };
        self.text.extend([&formatting.name, open]);
        if formatting.expanded && entries.len() + formatting.closing.len() > 0 {
            self.text.push('\n');
            self.depth += 1;
            let none = Comments::default();
            for (index, (key, entry)) in entries.enumerate() {
                let comments = entry.comments.as_deref().unwrap_or(&none);
                // Deleting the first entry must not leave a blank line after the bracket.
                let skipped = comments.before.iter().take_while(|line| index == 0 && line.is_empty()).count();
                self.lines(&comments.before[skipped..]);
                self.indent();
                self.entry(formatting.bracket, key, entry);
                self.text.push(',');
                for comment in &comments.after {
                    self.text.extend([" ", comment]);
                }
                self.text.push('\n');
            }
            self.lines(&formatting.closing);
            self.depth -= 1;
            self.indent();
        } else {
            for (index, (key, entry)) in entries.enumerate() {
                self.text += if index > 0 { ", " } else { "" };
                self.entry(formatting.bracket, key, entry);
            }
        }
        self.text += close;
    }
}

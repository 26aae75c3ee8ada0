//! Reading RON into values, with every comment and the place of every entry.
//!
//! The `ron` crate drops comments and lets a repeated key overwrite the first, and a graph file can afford
//! neither. The tests hold this reader and the writer against it.

use super::value::{Bracket, Comments, Entry, Formatting, List, Place, Table, Value};
use crate::base::{limits, words};
use smol_str::SmolStr;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ReadError {
    pub line: u32,
    pub column: u32,
    pub cause: String,
}

impl Place {
    pub(super) fn error(self, cause: impl ToString) -> ReadError {
        ReadError { line: self.line, column: self.column, cause: cause.to_string() }
    }
}

type Read<T> = Result<T, ReadError>;

/// The one value in a text, with the comments around it.
pub fn parse(text: &str) -> Read<Entry> {
    let mut reader =
        Reader { rest: text.trim_start_matches('\u{feff}'), place: Place { line: 1, column: 1 }, depth: 0 };
    let mut before = reader.gap()?.into_lines();
    while reader.rest.starts_with("#!") {
        before.push(reader.advance(reader.rest.find(']').map_or(2, |end| end + 1)).to_owned());
        before.extend(reader.gap()?.into_lines());
    }
    let place = reader.place;
    let value = reader.value()?;
    let after = without_blank_ends(reader.gap()?.into_lines());
    if !reader.rest.is_empty() {
        return Err(reader.unexpected("the end of the file"));
    }
    before.drain(..before.iter().take_while(|line| line.is_empty()).count());
    Ok(Entry { value, comments: comments(before, after), place, raw_key: false })
}

fn comments(before: Vec<String>, after: Vec<String>) -> Option<Box<Comments>> {
    (!before.is_empty() || !after.is_empty()).then(|| Box::new(Comments { before, after }))
}

fn without_blank_ends(mut lines: Vec<String>) -> Vec<String> {
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}

/// What lies between two tokens.
#[derive(Default)]
struct Gap {
    /// Comments that end the line on which the gap starts.
    trailing: Vec<String>,
    lines: Vec<String>,
    breaks: bool,
}

impl Gap {
    fn into_lines(mut self) -> Vec<String> {
        self.trailing.append(&mut self.lines);
        self.trailing
    }
}

struct Reader<'a> {
    rest: &'a str,
    place: Place,
    depth: usize,
}

fn is_word_letter(letter: char) -> bool {
    letter.is_alphanumeric() || "_.+-#".contains(letter)
}

impl<'a> Reader<'a> {
    fn advance(&mut self, bytes: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(bytes);
        for letter in passed.chars() {
            let Place { line, column } = self.place;
            self.place = if letter == '\n' {
                Place { line: line + 1, column: 1 }
            } else {
                Place { line, column: column + 1 }
            };
        }
        self.rest = rest;
        passed
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.advance(self.rest.find(|letter| !wanted(letter)).unwrap_or(self.rest.len()))
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_next = self.rest.starts_with(sign);
        if is_next {
            self.advance(sign.len_utf8());
        }
        is_next
    }

    fn unexpected(&self, expected: &str) -> ReadError {
        let found = match self.rest.chars().next() {
            None => "the end of the file".to_owned(),
            Some(quote @ ('“' | '”')) => format!("`{quote}` (use a straight quote)"),
            Some(letter) => format!("`{}`", letter.escape_debug().collect::<String>().replace("\\\"", "\"")),
        };
        self.place.error(format!("expected {expected}, found {found}"))
    }

    fn gap(&mut self) -> Read<Gap> {
        let mut gap = Gap::default();
        loop {
            let breaks = self.take_while(char::is_whitespace).matches('\n').count();
            if breaks > 0 && !gap.breaks {
                gap.trailing = std::mem::take(&mut gap.lines);
                gap.breaks = true;
            }
            if breaks > 1 {
                gap.lines.push(String::new());
            }
            let comment = match self.rest.get(..2) {
                Some("//") => self.take_while(|letter| letter != '\n'),
                Some("/*") => self.block_comment()?,
                _ => return Ok(gap),
            };
            gap.lines.push(comment.trim_end().to_owned());
        }
    }

    fn block_comment(&mut self) -> Read<&'a str> {
        let mut open = 1;
        let mut end = 2;
        while open > 0 {
            (open, end) = match self.rest.as_bytes().get(end..end + 2) {
                Some(b"/*") => (open + 1, end + 2),
                Some(b"*/") => (open - 1, end + 2),
                Some(_) => (open, end + 1),
                None => return Err(self.place.error("this comment is never closed")),
            };
        }
        Ok(self.advance(end))
    }

    fn value(&mut self) -> Read<Value> {
        let start = self.rest;
        match start.chars().next() {
            Some('(' | '[' | '{') => self.brackets(SmolStr::default()),
            Some('"') => self.text().map(Value::Text),
            Some('r') if start[1..].trim_start_matches('#').starts_with('"') => {
                self.raw_text().map(Value::Text)
            }
            Some('\'') => {
                let escaped = usize::from(start[1..].starts_with('\\'));
                let end = start.char_indices().skip(2 + escaped).take(10).find(|(_, letter)| *letter == '\'');
                let end = end.filter(|(end, _)| escaped == 1 || start[..*end].chars().count() == 2);
                let end = end.ok_or_else(|| self.place.error("text goes in double quotes"))?.0;
                Ok(Value::Word(self.advance(end + 1).into()))
            }
            Some(letter) if is_word_letter(letter) && letter != '#' => {
                let place = self.place;
                let word = self.take_while(is_word_letter);
                match word {
                    "true" | "false" => Ok(Value::Flag(word == "true")),
                    _ if word
                        .trim_start_matches(['+', '-', '.'])
                        .starts_with(|first: char| first.is_ascii_digit()) =>
                    {
                        let hint =
                            "is not a number; an expression or a number with a unit goes in double quotes";
                        number(word)
                            .map(Value::Number)
                            .ok_or_else(|| place.error(format!("`{}` {hint}", words::shortened(word))))
                    }
                    _ if self.rest.trim_start_matches(' ').starts_with('(') => {
                        self.take_while(|letter| letter == ' ');
                        self.brackets(word.into())
                    }
                    _ => Ok(Value::Word(word.into())),
                }
            }
            _ => Err(self.unexpected("a value")),
        }
    }

    fn text(&mut self) -> Read<SmolStr> {
        let start = self.place;
        self.eat('"');
        let mut text = String::new();
        loop {
            let plain = self.take_while(|letter| letter != '"' && letter != '\\');
            if self.eat('"') {
                return Ok(if text.is_empty() { plain.into() } else { (text + plain).into() });
            }
            let place = self.place;
            if !self.eat('\\') {
                return Err(start.error("this text is never closed"));
            }
            text += plain;
            text.push(
                self.escape().ok_or_else(|| place.error("unknown escape; a backslash is written `\\\\`"))?,
            );
        }
    }

    fn escape(&mut self) -> Option<char> {
        let letter = self.rest.chars().next()?;
        self.eat(letter);
        let digits = match letter {
            'u' if self.eat('{') => {
                Some(self.take_while(|digit| digit.is_ascii_hexdigit())).filter(|_| self.eat('}'))?
            }
            'u' | 'x' => self.advance(self.rest.get(..if letter == 'u' { 4 } else { 2 })?.len()),
            '"' | '\'' | '\\' | '/' => return Some(letter),
            _ => return "nrt0bf".find(letter).map(|index| ['\n', '\r', '\t', '\0', '\x08', '\x0c'][index]),
        };
        char::from_u32(u32::from_str_radix(digits, 16).ok()?)
    }

    fn raw_text(&mut self) -> Read<SmolStr> {
        let start = self.place;
        self.eat('r');
        let fence = format!("\"{}", self.take_while(|letter| letter == '#'));
        self.eat('"');
        let text =
            self.advance(self.rest.find(&fence).ok_or_else(|| start.error("this text is never closed"))?);
        self.advance(fence.len());
        Ok(text.into())
    }

    fn brackets(&mut self, name: SmolStr) -> Read<Value> {
        self.depth += 1;
        limits::NESTING.check(self.depth).map_err(|over| self.place.error(over))?;
        let opened = self.place.line;
        let (bracket, close) = match self.advance(1) {
            "(" => (Bracket::Round, ')'),
            "[" => (Bracket::Square, ']'),
            _ => (Bracket::Curly, '}'),
        };
        let mut list = List::default();
        let mut table = Table::default();
        let gap = self.gap()?;
        let mut expanded = gap.breaks;
        let mut before: Vec<String> = gap.into_lines().into_iter().skip_while(String::is_empty).collect();
        while !self.eat(close) {
            let place = self.place;
            let start = self.rest;
            let mut value = self.value()?;
            let written = &start[..start.len() - self.rest.len()];
            let mut gap = self.gap()?;
            let mut key = None;
            let mut raw_key = false;
            if bracket != Bracket::Square && list.entries.is_empty() && self.eat(':') {
                raw_key = bracket == Bracket::Curly && value.as_text().is_none();
                key =
                    Some(value.as_text().cloned().unwrap_or_else(|| written.trim_start_matches("r#").into()));
                before.extend(
                    gap.into_lines()
                        .into_iter()
                        .chain(self.gap()?.into_lines())
                        .filter(|line| !line.is_empty()),
                );
                value = self.value()?;
                gap = self.gap()?;
            } else if bracket == Bracket::Curly || !table.entries.is_empty() {
                let hint =
                    if value.as_number().is_some() { " (decimals are written with a point)" } else { "" };
                return Err(self.unexpected(&format!("`:` after `{}`{hint}", words::shortened(written))));
            }
            if self.eat(',') {
                before.extend(gap.into_lines().into_iter().filter(|line| !line.is_empty()));
                gap = self.gap()?;
            } else if !self.rest.starts_with(close) {
                return Err(self
                    .unexpected(&format!("`,` or the `{close}` that closes the bracket on line {opened}")));
            }

            let entry = Entry { value, comments: comments(before, gap.trailing), place, raw_key };
            expanded |= gap.breaks || entry.comments.is_some();
            before = gap.lines;
            match key {
                None => list.entries.push(entry),
                Some(key) => {
                    if let Some(first) = table.entries.insert(key.clone(), entry) {
                        let key = words::shortened(&key);
                        let line = first.place.line;
                        return Err(place.error(format!("`{key}` appears twice; it is also on line {line}")));
                    }
                }
            }
        }
        self.depth -= 1;
        let closing = without_blank_ends(before);
        let formatting = Formatting { name, bracket, expanded: expanded || !closing.is_empty(), closing };
        Ok(if bracket == Bracket::Square || !list.entries.is_empty() {
            Value::List(Arc::new(List { formatting, ..list }))
        } else {
            Table { formatting, ..table }.into()
        })
    }
}

fn number(word: &str) -> Option<f64> {
    if let Ok(number) = word.parse::<f64>() {
        return number.is_finite().then_some(number);
    }
    let plain = word.replace('_', "");
    let (sign, digits) =
        plain.strip_prefix('-').map_or((1.0, plain.trim_start_matches('+')), |digits| (-1.0, digits));
    let radix = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|(prefix, _)| digits.starts_with(prefix));
    let size = match radix {
        Some((_, radix)) => u64::from_str_radix(&digits[2..], radix).ok()? as f64,
        None => digits.parse().ok()?,
    };
    Some(sign * size).filter(|number: &f64| number.is_finite())
}

impl Value {
    /// Reads one value, such as `(1, 2, 3)`.
    pub fn parse(text: &str) -> Result<Self, ReadError> {
        parse(text).map(|entry| entry.value)
    }
}

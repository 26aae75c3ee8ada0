//! A first pass over a DXF file's pairs of code and value.
//!
//! The `dxf` crate wants them tidy, and drops the states of layers and the entities that it does not know. So this
//! rewrites what the crate is to read, and notes the rest.

use super::layers::Layers;
use super::text::{ValueType, unescaped};
use crate::base::words::shortened;
use crate::exchange::import::error::{Result, malformed};
use crate::exchange::import::imported::Skipped;
use crate::exchange::import::numbers::with_decimal_points;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

pub const FORMAT: &str = "DXF";

/// The entities that become outlines, and those that only structure the file.
const READ: &str =
    "3DLINE ARC CIRCLE ELLIPSE INSERT LINE LWPOLYLINE POLYLINE SOLID SPLINE VERTEX SEQEND BLOCK ENDBLK";

const TEXTS: [&str; 4] = ["TEXT", "MTEXT", "ATTRIB", "ATTDEF"];

/// The header variables that bear on outlines and their ids.
const VARIABLES: [&str; 3] = ["$ACADVER", "$INSUNITS", "$HANDSEED"];

const NAME: i32 = 2;
const LAYER: i32 = 8;
const VARIABLE: i32 = 9;
const COLOUR: i32 = 62;
const FLAGS: i32 = 70;
const COMMENT: i32 = 999;

type Pair<'a> = (i32, Cow<'a, str>);

#[derive(Default)]
pub struct Records {
    /// For the crate.
    pub tidied: String,
    pub layers: Layers,
    /// The entities that are not read, outside any block.
    pub unread: Skipped,
    /// Those of each block, by its name in capitals.
    pub unread_in_blocks: FxHashMap<String, Skipped>,
    section: String,
    block: String,
}

impl Records {
    pub fn read(text: &str, decimal_comma: bool) -> Result<Self> {
        let mut records = Self::default();
        let mut lines = (1..).zip(text.lines().map(str::trim));
        let mut record: Vec<Pair> = Vec::new();
        // No code is blank, though a value may be.
        while let (Some((number, code)), Some((_, value))) =
            (lines.find(|(_, line)| !line.is_empty()), lines.next())
        {
            let code: i32 =
                code.parse().map_err(|_| malformed(FORMAT)(format!("line {number} is no group code")))?;
            if code == 0 {
                records.add(&mut record);
                record.clear();
            }
            if code == 0 && value.eq_ignore_ascii_case("EOF") {
                records.tidied.push_str("0\nEOF\n");
                return Ok(records);
            }
            record.extend(tidied(code, value, number + 1, decimal_comma)?.map(|value| (code, value)));
        }
        Err(malformed(FORMAT)("it does not end in EOF"))
    }

    /// A record is a code 0 with the pairs that follow it.
    fn add(&mut self, record: &mut Vec<Pair>) {
        let Some((0, kind)) = record.first().cloned() else { return };
        let value = |code: i32| record.iter().find(|pair| pair.0 == code).map_or("", |pair| &pair.1);
        let name = value(NAME);
        match (self.section.as_str(), &*kind) {
            (_, "SECTION") => {
                self.section = name.to_uppercase();
                keep_section_start(record);
            }
            (_, "ENDSEC") => {}
            ("TABLES", "TABLE") => capitalise(record, NAME),
            ("TABLES", "LAYER") => {
                let [flags, colour] = [FLAGS, COLOUR].map(|code| value(code).parse().unwrap_or(0));
                self.layers.define(name, flags, colour);
            }
            ("BLOCKS", "BLOCK") => self.block = name.to_uppercase(),
            ("BLOCKS" | "ENTITIES", kind) if READ.split(' ').any(|read| read == kind) => {
                self.layers.note(value(LAYER))
            }
            ("BLOCKS", kind) => {
                self.unread_in_blocks.entry(self.block.clone()).or_default().add(&noun(kind), 1)
            }
            ("ENTITIES", kind) => self.unread.add(&noun(kind), 1),
            _ => {}
        }
        if kind == "SPLINE" {
            add_missing_heights(record);
        }
        if ["HEADER", "TABLES", "BLOCKS", "ENTITIES"].contains(&self.section.as_str()) {
            for (code, value) in record {
                self.tidied.extend([&code.to_string(), "\n", value, "\n"]);
            }
        }
    }
}

fn noun(kind: &str) -> String {
    if TEXTS.contains(&kind) { "text".to_owned() } else { format!("{} object", shortened(kind)) }
}

/// The crate drops a spline's points if they are given without a z.
fn add_missing_heights(record: &mut Vec<Pair>) {
    for (y, z) in [(20, 30), (21, 31)] {
        if record.iter().all(|pair| pair.0 != z) {
            let count = record.iter().filter(|pair| pair.0 == y).count();
            record.extend(std::iter::repeat_n((z, "0".into()), count));
        }
    }
}

fn capitalise(record: &mut [Pair], code: i32) {
    for (_, value) in record.iter_mut().filter(|pair| pair.0 == code) {
        *value = value.to_uppercase().into();
    }
}

/// The header's variables all follow its `SECTION`. One that is not needed could only make the crate fail.
fn keep_section_start(record: &mut Vec<Pair>) {
    let mut is_needed = true;
    record.retain(|(code, value)| {
        if *code == VARIABLE {
            is_needed = VARIABLES.contains(&&**value);
        }
        is_needed
    });
    capitalise(record, NAME);
    capitalise(record, 1);
}

/// A value as the crate wants it; `None` if it is of no use.
fn tidied(code: i32, value: &str, line: usize, decimal_comma: bool) -> Result<Option<Cow<'_, str>>> {
    let no_number = |_| malformed(FORMAT)(format!("line {line} is no number"));
    Ok(match ValueType::of(code) {
        _ if code == 0 || code == VARIABLE => Some(value.to_uppercase().into()),
        _ if code == NAME || code == LAYER => Some(unescaped(value)),
        None | Some(ValueType::Bytes) => None,
        Some(ValueType::Text) => (code != COMMENT).then(|| value.into()),
        Some(ValueType::Integer(_)) if value.parse::<i64>().is_ok() => Some(value.into()),
        Some(kind) => {
            let text = with_decimal_points(value, line, decimal_comma)?;
            let number: f64 = text.parse().map_err(no_number)?;
            Some(if kind == ValueType::Real { text } else { (number as i64).to_string().into() })
        }
    })
}

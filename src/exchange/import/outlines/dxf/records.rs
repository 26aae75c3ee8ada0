//! A DXF file's pairs of group code and value, as records.

use super::text::{ValueType, unescaped};
use crate::exchange::import::error::{Result, malformed};
use crate::exchange::import::numbers::with_decimal_points;
use glam::DVec3;
use std::borrow::Cow;

pub const FORMAT: &str = "DXF";

/// The group codes that mean the same in most records.
pub mod code {
    pub const KIND: i32 = 0;
    pub const NAME: i32 = 2;
    pub const HANDLE: i32 = 5;
    pub const LINE_TYPE: i32 = 6;
    pub const LAYER: i32 = 8;
    pub const VARIABLE: i32 = 9;
    /// The x of the first point. That of the next is 11, and a point's y and z are 10 and 20 above its x.
    pub const POINT: i32 = 10;
    pub const COLOUR: i32 = 62;
    pub const FLAGS: i32 = 70;
    pub const SUBCLASS: i32 = 100;
    /// It opens and closes a group of another program's own pairs.
    pub const APPLICATION: i32 = 102;
    pub const NORMAL: i32 = 210;
    pub const COMMENT: i32 = 999;
}

pub enum Value<'a> {
    Text(Cow<'a, str>),
    Number(f64),
}

/// A code 0 with the pairs that follow it.
pub struct Record<'a> {
    /// In capitals.
    pub kind: String,
    pub pairs: Vec<(i32, Value<'a>)>,
}

/// Those before `EOF`.
pub fn split(text: &str, decimal_comma: bool) -> Result<Vec<Record<'_>>> {
    let mut records: Vec<Record> = Vec::new();
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let mut is_foreign = false;
    // No code is blank, though a value may be.
    while let (Some((number, code)), Some((_, value))) =
        (lines.find(|(_, line)| !line.is_empty()), lines.next())
    {
        match code.parse().map_err(|_| malformed(FORMAT)(format!("line {number} is no group code")))? {
            code::KIND if value.eq_ignore_ascii_case("EOF") => return Ok(records),
            code::KIND => {
                records.push(Record { kind: value.to_uppercase(), pairs: Vec::new() });
                is_foreign = false;
            }
            code::APPLICATION => is_foreign = value.starts_with('{'),
            _ if is_foreign => {}
            code => {
                if let (Some(value), Some(record)) =
                    (parsed(code, value, number + 1, decimal_comma)?, records.last_mut())
                {
                    record.pairs.push((code, value));
                }
            }
        }
    }
    Err(malformed(FORMAT)("it does not end in EOF"))
}

/// `None` for a value that is of no use.
fn parsed(code: i32, value: &str, line: usize, decimal_comma: bool) -> Result<Option<Value<'_>>> {
    Ok(match ValueType::of(code) {
        _ if code == code::NAME || code == code::LAYER => Some(Value::Text(unescaped(value))),
        None | Some(ValueType::Bytes) => None,
        Some(ValueType::Text) => Some(Value::Text(value.into())),
        Some(ValueType::Real | ValueType::Integer(_)) => {
            let number = with_decimal_points(value, line, decimal_comma)?.parse();
            Some(Value::Number(number.map_err(|_| malformed(FORMAT)(format!("line {line} is no number")))?))
        }
    })
}

impl Value<'_> {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// `None` for zero too, which stands for no handle.
    pub fn handle(&self) -> Option<u64> {
        u64::from_str_radix(self.text()?, 16).ok().filter(|handle| *handle != 0)
    }
}

/// Where a code that should stand once is repeated, the last counts.
impl Record<'_> {
    pub fn values(&self, code: i32) -> impl DoubleEndedIterator<Item = &Value<'_>> {
        self.pairs.iter().filter(move |pair| pair.0 == code).map(|pair| &pair.1)
    }

    pub fn text(&self, code: i32) -> Option<&str> {
        self.values(code).next_back()?.text()
    }

    pub fn number(&self, code: i32) -> Option<f64> {
        self.values(code).next_back()?.number()
    }

    pub fn numbers(&self, code: i32) -> impl Iterator<Item = f64> {
        self.values(code).filter_map(Value::number)
    }

    pub fn integer(&self, code: i32) -> i32 {
        self.number(code).unwrap_or(0.0) as i32
    }

    pub fn is_set(&self, code: i32) -> bool {
        self.integer(code) == 1
    }

    pub fn has_flag(&self, flag: i32) -> bool {
        self.integer(code::FLAGS) & flag != 0
    }

    pub fn name(&self) -> &str {
        self.text(code::NAME).unwrap_or_default()
    }

    pub fn layer(&self) -> &str {
        self.text(code::LAYER).unwrap_or("0")
    }

    pub fn handle(&self) -> Option<u64> {
        self.values(code::HANDLE).next_back()?.handle()
    }

    /// `x` is the code of its first coordinate.
    pub fn point_or(&self, x: i32, usual: DVec3) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| self.number(x + 10 * axis).unwrap_or(usual[axis as usize])))
    }

    pub fn point(&self, x: i32) -> DVec3 {
        self.point_or(x, DVec3::ZERO)
    }

    pub fn points(&self, x: i32) -> Vec<DVec3> {
        let heights = self.numbers(x + 20).chain(std::iter::repeat(0.0));
        self.numbers(x)
            .zip(self.numbers(x + 10))
            .zip(heights)
            .map(|((x, y), z)| DVec3::new(x, y, z))
            .collect()
    }

    /// The value of a variable of the header, all of which are in the record that opens that section.
    pub fn variable(&self, name: &str) -> Option<&Value<'_>> {
        let is_it = |(code, value): &(i32, Value)| {
            *code == code::VARIABLE && value.text().is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let after = &self.pairs[self.pairs.iter().rposition(is_it)? + 1..];
        after.iter().find(|pair| pair.0 != code::COMMENT).map(|pair| &pair.1)
    }
}

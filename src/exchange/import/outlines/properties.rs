//! Features' properties as tags.
//!
//! A number in quotes becomes a number only if that loses nothing. If a property has "12.10", which would come back
//! as 12.1, all its quoted values stay text, and expressions still reckon with those.

use crate::base::words::{counted, readable};
use crate::shape::{Scalar, Tags};
use rustc_hash::FxHashSet;
use serde_json::Value;
use smol_str::SmolStr;

/// One feature's, with numbers in quotes still as numerals.
pub type Row = Vec<(SmolStr, Scalar)>;

#[derive(Default)]
pub struct Properties {
    decimal_comma: bool,
    /// The properties with a numeral that a number would not give back.
    spelt: FxHashSet<SmolStr>,
    /// Values such as "3,5" that were left as text.
    commas: usize,
}

impl Properties {
    pub fn new(decimal_comma: bool) -> Self {
        Self { decimal_comma, ..Self::default() }
    }

    pub fn row(&mut self, properties: &Value) -> Row {
        let members = properties.as_object().into_iter().flatten();
        members.filter_map(|(name, value)| Some((name.into(), self.value(name, value)?))).collect()
    }

    fn value(&mut self, name: &str, value: &Value) -> Option<Scalar> {
        Some(match value {
            Value::Null => return None,
            Value::String(text) if text.trim().is_empty() => return None,
            Value::String(text) => self.text(name, text),
            Value::Bool(flag) => (*flag).into(),
            // A long whole number is an id, and every digit of it counts.
            Value::Number(number) if !number.is_f64() => self.text(name, &number.to_string()),
            other => other.as_f64().map_or_else(|| other.to_string().as_str().into(), Scalar::from),
        })
    }

    pub fn text(&mut self, name: &str, text: &str) -> Scalar {
        let Some(numeral) = Scalar::numeral(&text.trim().replace(',', ".")) else { return text.into() };
        if text.contains(',') && !self.decimal_comma {
            self.commas += 1;
            return text.into();
        }
        if numeral.as_number().map(readable) != Some(numeral.to_string()) {
            self.spelt.insert(name.into());
        }
        numeral
    }

    /// Call it once every row has been read.
    pub fn tags(&self, row: Row) -> Tags {
        let settled = |(name, value): (SmolStr, Scalar)| {
            let number = value.as_number().filter(|_| !self.spelt.contains(&name));
            (name, number.map_or(value, Scalar::from))
        };
        row.into_iter().map(settled).collect()
    }

    pub fn warning(&self) -> Option<String> {
        let values = counted(self.commas, "value");
        (self.commas > 0).then(|| {
            format!("{values} such as \"3,5\" stayed text; if that is a decimal comma, set `decimal_comma`")
        })
    }
}

//! A number or a text.

use crate::base::digest::{Content, Digester};
use crate::base::words::readable;
use smol_str::SmolStr;
use std::fmt;

/// What a tag holds and an expression gives. True is 1 and false is 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Number(f64),
    Text(SmolStr),
    /// A number from a file, where `12.10` may be a code or a height. It reads as it was written, and reckons as its number.
    Numeral(SmolStr),
}

impl From<f64> for Scalar {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Scalar {
    fn from(count: usize) -> Self {
        Self::Number(count as f64)
    }
}

impl From<bool> for Scalar {
    fn from(flag: bool) -> Self {
        Self::Number(f64::from(flag))
    }
}

impl From<&str> for Scalar {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&readable(*number)),
            Self::Text(text) | Self::Numeral(text) => f.write_str(text),
        }
    }
}

impl Scalar {
    pub fn to_json(&self) -> serde_json::Value {
        match *self {
            // Many readers take `3.0` for a real number, which a storey or an id is not.
            Self::Number(number) if (number as i64) as f64 == number && number.abs() < 1e18 => {
                (number as i64).into()
            }
            Self::Number(number) => number.into(),
            Self::Text(ref text) | Self::Numeral(ref text) => text.as_str().into(),
        }
    }

    /// What an expression gives to leave an input empty.
    pub const EMPTY: Self = Self::Text(SmolStr::new_static(""));

    /// `None` unless the text is a number. One with leading zeros is only a code.
    pub fn numeral(text: &str) -> Option<Self> {
        let is_code = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        Some(Self::Numeral(text.into())).filter(|numeral| !is_code && numeral.as_number().is_some())
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_) => None,
            Self::Numeral(text) => text.parse().ok().filter(|number: &f64| number.is_finite()),
        }
    }

    /// What `==` means. A numeral is compared with a number by its value, and with anything else letter for letter.
    pub fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Text(a) | Self::Numeral(a), Self::Text(b) | Self::Numeral(b)) => a == b,
            _ => self.as_number() == other.as_number(),
        }
    }

    /// The value as an expression would write it.
    pub fn quoted(&self) -> String {
        match self {
            Self::Number(_) => self.to_string(),
            Self::Text(text) | Self::Numeral(text) => format!("'{}'", crate::base::words::shortened(text)),
        }
    }
}

impl Content for Scalar {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Number(number) => digester.add(&false).add(number),
            Self::Numeral(text) => digester.add(&4u8).add(text),
            Self::Text(text) => digester.add(&true).add(text),
        };
    }
}

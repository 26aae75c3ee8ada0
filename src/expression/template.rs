//! Text with `{expression}` filled in.

use super::error::ExpressionError;
use super::parse::syntax_error;
use super::program::Expression;
use crate::shape::Scalar;
use smol_str::{SmolStr, SmolStrBuilder};
use std::fmt::Write;

#[derive(Clone, Debug)]
pub struct Template {
    /// Each expression with the text before it.
    parts: Vec<(String, Expression)>,
    end: String,
}

impl Template {
    /// What must be written for a text to read as it stands.
    pub fn escaped(text: &str) -> String {
        text.replace('{', "{{").replace('}', "}}")
    }

    pub fn parse(text: &str) -> Result<Self, ExpressionError> {
        let mut parts = Vec::new();
        let mut plain = String::new();
        let mut rest = text;
        while let Some(at) = rest.find(['{', '}']) {
            plain += &rest[..at];
            let brace = &rest[at..=at];
            rest = &rest[at + 1..];
            if brace == "}" || rest.starts_with(brace) {
                plain += brace;
                rest = rest.strip_prefix(brace).unwrap_or(rest);
            } else {
                let (expression, after) = Expression::parse_start(text, rest)?;
                rest = after.strip_prefix('}').ok_or_else(|| syntax_error(text, after, "`}`"))?;
                parts.push((std::mem::take(&mut plain), expression));
            }
        }
        Ok(Self { parts, end: plain + rest })
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.parts.iter().map(|part| &part.1)
    }

    /// `run` is given each expression with its index.
    pub fn fill(
        &self,
        run: impl Fn(usize, &Expression) -> Result<Scalar, ExpressionError>,
    ) -> Result<SmolStr, ExpressionError> {
        let mut text = SmolStrBuilder::new();
        let mut length = 0;
        for (index, (before, expression)) in self.parts.iter().enumerate() {
            let value = run(index, expression)?;
            if let Scalar::Text(piece) = &value {
                length += piece.len();
                crate::base::limits::EXPRESSION_LENGTH.check(length)?;
            }
            write!(text, "{before}{value}").expect("text in memory takes anything");
        }
        text.push_str(&self.end);
        Ok(text.finish())
    }
}

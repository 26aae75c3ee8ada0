//! The lines of an OBJ or MTL file.

use crate::exchange::import::error::Result;
use crate::exchange::import::numbers::with_decimal_points;
use smallvec::SmallVec;
use smol_str::{SmolStr, StrExt};
use std::borrow::Cow;

pub struct Statement<'a> {
    /// Where it starts, from 1.
    pub line: usize,
    /// In lower case.
    pub keyword: SmolStr,
    pub rest: Cow<'a, str>,
}

/// All but comments and blank lines. A backslash at a line's end continues it.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, text)| !text.is_empty() && !text.starts_with('#'))?;
        let (keyword, rest) = first.split_once(char::is_whitespace).unwrap_or((first, ""));
        let mut rest = Cow::Borrowed(rest.trim_start());
        while rest.ends_with('\\') {
            let joined = rest.to_mut();
            joined.pop();
            joined.extend([" ", lines.next().map_or("", |(_, text)| text)]);
        }
        Some(Statement { line, keyword: keyword.to_ascii_lowercase_smolstr(), rest })
    })
}

impl Statement<'_> {
    /// What follows the keyword, up to any comment. A name is not cut like this, since it may hold a `#`.
    pub fn arguments(&self) -> &str {
        self.rest.split_once('#').map_or(&self.rest, |(before, _)| before)
    }

    /// As many as it starts with.
    pub fn numbers(&self, decimal_comma: bool) -> Result<SmallVec<[f64; 7]>> {
        let text = with_decimal_points(self.arguments(), self.line, decimal_comma)?;
        Ok(text.split_whitespace().map_while(|word| word.parse().ok()).collect())
    }
}

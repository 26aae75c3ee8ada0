//! Numbers that were written with decimal commas.

use super::error::{ImportError, Result};

/// A line of numbers with any decimal commas as points, if they are allowed.
pub fn with_decimal_points(
    line: &str,
    number: usize,
    decimal_comma: bool,
) -> Result<std::borrow::Cow<'_, str>> {
    if !line.contains(',') {
        Ok(line.into())
    } else if decimal_comma {
        Ok(line.replace(',', ".").into())
    } else {
        Err(ImportError::DecimalComma(number))
    }
}

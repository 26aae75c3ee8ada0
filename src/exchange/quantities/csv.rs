//! A schedule as CSV that is safe to open in a spreadsheet.

use super::schedule::{SUMS, Schedule};
use crate::base::files;
use crate::base::words::rounded;
use crate::shape::Scalar;
use smol_str::SmolStr;
use std::io::{self, Write};
use std::path::Path;

impl Schedule {
    /// A file with letters beyond ASCII gets a byte order mark: without one, Excel takes UTF-8 for a code page.
    pub fn save_csv(&self, path: &Path) -> io::Result<()> {
        let table = self.csv()?;
        let mark = if table.is_ascii() { "" } else { "\u{feff}" };
        files::replace(path, |file| {
            file.write_all(mark.as_bytes())?;
            file.write_all(&table)
        })
    }

    /// For other programs, which expect no mark.
    pub fn write_csv(&self, stream: &mut dyn Write) -> io::Result<()> {
        stream.write_all(&self.csv()?)?;
        stream.flush()
    }

    fn csv(&self) -> io::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let sums = self.sums();
        let names = [self.counts.heading()]
            .into_iter()
            .chain(self.by.iter().map(SmolStr::as_str))
            .chain(["count"])
            .chain(sums.iter().map(|&sum| SUMS[sum]));
        writer.write_record(names.map(escape_formula))?;
        for row in &self.rows {
            let keys = row.keys.iter().map(|key| match key {
                Some(Scalar::Text(text)) => escape_formula(text),
                number => number.as_ref().map(Scalar::to_string).unwrap_or_default(),
            });
            writer.write_record(
                [escape_formula(&row.heading)]
                    .into_iter()
                    .chain(keys)
                    .chain([row.count.to_string()])
                    .chain(sums.iter().map(|&sum| rounded(row.sums[sum], 6))),
            )?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

/// Text that a spreadsheet would run gets an apostrophe, also after a `;` or a tab, where some of them split cells.
pub fn escape_formula(text: &str) -> String {
    let runs = |piece: &str| {
        piece
            .trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"')
            .starts_with(['=', '+', '-', '@'])
    };
    text.split_inclusive([';', '\t', '\r', '\n'])
        .flat_map(|piece| [if runs(piece) { "'" } else { "" }, piece])
        .collect()
}

//! Reading `--vary`, and `corbel stats --csv`.

use super::arguments::{Evaluating, Varying};
use super::output::{is_closed_pipe, tell, unprinted};
use super::progress::{aside, with_progress};
use super::values::length;
use crate::base::limits;
use crate::base::words::{counted, exact, readable, shortened};
use crate::exchange::quantities::escape_formula;
use crate::model::{Error, Fault, Measures, Model, Variant, Variations};
use crate::shape::Scalar;
use rustc_hash::FxHashSet;
use std::io::{self, Write};
use std::path::Path;

const OF_SHAPES: [&str; 15] = [
    "items",
    "triangles",
    "volume",
    "area",
    "length",
    "closed",
    "shells",
    "genus",
    "min_x",
    "min_y",
    "min_z",
    "max_x",
    "max_y",
    "max_z",
    "digest",
];

impl Varying {
    pub fn variations(&self) -> Result<Variations, Fault> {
        self.vary.iter().map(|text| variation(text)).collect::<Result<_, _>>().map(Variations)
    }

    pub fn shard(&self) -> [usize; 2] {
        self.shard.unwrap_or([1, 1])
    }

    /// Prints each row as soon as it is known.
    pub fn tabulate(&self, file: &Path, evaluating: &Evaluating) -> Result<(), Error> {
        let variations = self.variations()?;
        let numbers = variations.shard(self.shard())?;
        let mut model = evaluating.open(file)?;
        variations.check(&model.graph)?;
        let columns = columns_of(&mut model);
        let names = variations.0.iter().map(|(name, _)| name.clone());
        let names = names.chain(columns.iter().map(|(output, figure)| format!("{output}.{figure}")));
        print_record(
            names.map(|name| escape_formula(&name)).chain(["checks", "why"].map(String::from)).collect(),
        )?;
        let mut told = FxHashSet::default();
        let mut failed = 0;
        let take = |variant: Variant, ()| {
            failed += usize::from(!variant.errors.is_empty());
            for warning in variant.warnings.iter().filter(|warning| told.insert((*warning).clone())) {
                tell("warning", warning);
            }
            print_record(row(&variant, &columns))
        };
        let done = with_progress(model.cancel.clone().progress(), || {
            model.for_variants(&variations, numbers.clone(), evaluating.tolerated(), |_| (), take)
        });
        match done {
            Err(error) if !is_closed_pipe(&error) => Err(error),
            _ if failed == 0 => Ok(()),
            _ => {
                Err(Fault::Faulty(vec![format!("{failed} of {} failed", counted(numbers.len(), "variant"))])
                    .into())
            }
        }
    }
}

/// One `--vary`: a name and its values.
fn variation(text: &str) -> Result<(String, Vec<String>), Fault> {
    let refused = |cause: &str| Fault::Setting { name: shortened(text), cause: cause.to_owned() };
    let (name, list) = text.split_once('=').ok_or_else(|| refused("expected NAME=VALUES"))?;
    let mut values = Vec::new();
    for entry in list.split(',').map(str::trim) {
        let range = entry.split_once("..").and_then(|(first, rest)| {
            let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
            Some((length(first).ok()?, length(last).ok()?, length(step).ok()?))
        });
        match range {
            Some((first, last, step)) if step > 0.0 && first <= last => {
                // The ends are rounded as they are read, and a northing by far more than a step is.
                let rounding = 4.0 * f64::EPSILON * first.abs().max(last.abs());
                let steps = ((last - first + rounding.min(step / 2.0)) / step + 1e-9) as usize;
                limits::VARIANTS
                    .check(steps.saturating_add(values.len()))
                    .map_err(|over| refused(&over.to_string()))?;
                values.extend((0..=steps).map(|index| readable(first + step * index as f64)));
            }
            Some(_) => return Err(refused("a range must rise, by a step above zero")),
            None if entry.is_empty() => return Err(refused("a value is missing")),
            None => values.push(entry.to_owned()),
        }
    }
    Ok((name.trim().to_owned(), values))
}

fn print_record(cells: Vec<String>) -> Result<(), Error> {
    let print = || -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(cells)?;
        io::stdout().write_all(&writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
    };
    aside(print).map_err(unprinted)
}

/// Each an output and a figure. They follow from the graph alone, so every shard has the same.
fn columns_of(model: &mut Model) -> Vec<(String, &'static str)> {
    let mut columns = Vec::new();
    for (output, is_number) in model.output_kinds() {
        let figures = if is_number { &["value"][..] } else { &OF_SHAPES };
        columns.extend(figures.iter().map(|figure| (output.to_string(), *figure)));
    }
    columns
}

fn row(variant: &Variant, columns: &[(String, &str)]) -> Vec<String> {
    let value =
        |value: &String| if value.parse::<f64>().is_ok() { value.clone() } else { escape_formula(value) };
    let mut cells: Vec<String> = variant.values().iter().map(value).collect();
    for (output, figure) in columns {
        cells.push(
            variant.measure(output).ok().and_then(|measures| cell(&measures, figure)).unwrap_or_default(),
        );
    }
    cells.push(if variant.passes() { "pass" } else { "fail" }.to_owned());
    cells.push(escape_formula(
        &variant.failures().collect::<Vec<_>>().join("; ").replace(char::is_control, " "),
    ));
    cells
}

fn cell(measures: &Measures, figure: &str) -> Option<String> {
    match figure {
        "digest" => Some(measures.digest.clone()),
        "closed" => Some(measures.closed.to_string()),
        _ if measures.min.is_none() && (figure.starts_with("min_") || figure.starts_with("max_")) => None,
        _ => measures
            .named()
            .iter()
            .find(|(name, _)| name == figure)
            .map(|(_, value)| value)
            .and_then(Scalar::as_number)
            .map(exact),
    }
}

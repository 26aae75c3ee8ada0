//! `corbel export`, for one model or for every combination of some values.

use super::arguments::{Evaluating, Exporting, length};
use super::output::{print, tell};
use super::progress::with_progress;
use super::text::printable;
use crate::base::limits;
use crate::base::words::{counted, readable, shortened};
use crate::exchange::{self, Format, Grouping};
use crate::model::{Error, Fault, Model};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// One `--vary`: a name and its values.
type Variation<'a> = (&'a str, Vec<String>);

fn variation(text: &str) -> Result<Variation<'_>, Fault> {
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
                let steps = ((last - first) / step + 1e-9) as usize;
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
    Ok((name.trim(), values))
}

/// A value as a part of a file's name, with nothing in it that could lead to another folder.
fn plain(value: &str) -> String {
    let text = value.replace(|letter: char| !letter.is_alphanumeric() && !"-+#. ".contains(letter), "_");
    if text.starts_with('.') || text.ends_with('.') { text.replace('.', "_") } else { text }
}

/// The values of the combination with this number; the last name changes fastest.
fn combination<'a>(variations: &'a [Variation], mut number: usize) -> Vec<(&'a str, &'a str)> {
    let mut chosen = Vec::new();
    for (name, values) in variations.iter().rev() {
        chosen.insert(0, (*name, values[number % values.len()].as_str()));
        number /= values.len();
    }
    chosen
}

impl Exporting {
    fn path(&self, chosen: &[(&str, &str)]) -> PathBuf {
        let Some(template) = self.out.to_str() else { return self.out.clone() };
        let mut path = template.to_owned();
        for (name, value) in chosen {
            path = path.replace(&format!("{{{name}}}"), &plain(value));
        }
        path.into()
    }

    /// Refuses a name whose format is unknown, or that two of the `count` variants would share.
    fn check_paths(&self, variations: &[Variation], count: usize) -> Result<(), Fault> {
        for (name, values) in variations {
            if values.len() > 1 && !self.out.to_string_lossy().contains(&format!("{{{name}}}")) {
                return Err(Fault::Unavailable(format!(
                    "the variants would overwrite each other: put {{{name}}} in the output's name"
                )));
            }
        }
        let mut paths = FxHashMap::default();
        for number in 0..count.min(10 * limits::VARIANTS.most) {
            let path = self.path(&combination(variations, number));
            Format::of(&path).map_err(Fault::Export)?;
            if let Some(earlier) = paths.insert(path.to_string_lossy().to_lowercase(), path) {
                return Err(Fault::Unavailable(format!(
                    "two variants would both be written to {}",
                    earlier.display()
                )));
            }
        }
        Ok(())
    }

    fn write(&self, model: &mut Model, evaluating: &Evaluating, path: &Path) -> Result<(), Error> {
        let evaluation = if self.vary.is_empty() {
            evaluating.evaluate(model)?
        } else {
            evaluating.evaluate_quietly(model)?
        };
        let grouping = match (self.join, self.merge) {
            (true, _) => Grouping::Output,
            (_, true) => Grouping::Material,
            _ => Grouping::Item,
        };
        let options = exchange::Options { up: self.up, unit: self.unit, grouping };
        if let Some(folder) = path.parent().filter(|_| !self.vary.is_empty()) {
            std::fs::create_dir_all(folder).map_err(|cause| Fault::Unwritable(folder.to_owned(), cause))?;
        }
        let warnings = evaluation.export_with(path, options)?;
        for warning in &warnings {
            tell("warning", warning);
        }
        Ok(())
    }

    pub fn run(&self, file: &Path, evaluating: &Evaluating) -> Result<(), Error> {
        let variations = self.vary.iter().map(|text| variation(text)).collect::<Result<Vec<_>, _>>()?;
        let mut model = evaluating.open_outputs(file, &self.output)?;
        let count =
            variations.iter().fold(1usize, |count, variation| count.saturating_mul(variation.1.len()));
        let [own, shards] = self.shard.unwrap_or([1, 1]);
        limits::VARIANTS
            .check(count / shards)
            .map_err(|over| Fault::Unavailable(format!("the combinations are {over}")))?;
        // Whatever is wrong with the call is found before anything is written.
        for (name, values) in &variations {
            for value in values {
                model.set(name, value)?;
            }
        }
        self.check_paths(&variations, count)?;
        if variations.is_empty() {
            return self.write(&mut model, evaluating, &self.out);
        }
        // A shard is a run of neighbours, which have the most in common for the memo.
        let share = count * (own - 1) / shards..count * own / shards;
        let cancel = model.cancel.clone();
        let task = cancel.progress().begin(&counted(share.len(), "variant").into());
        let mut failed = 0;
        with_progress(cancel.progress(), || {
            for chosen in share.clone().map(|number| combination(&variations, number)) {
                chosen.iter().try_for_each(|(name, value)| model.set(name, value))?;
                let path = self.path(&chosen);
                match self.write(&mut model, evaluating, &path) {
                    // The files matter more than the list of them, so a closed pipe stops nothing.
                    Ok(()) => {
                        print(&printable(&path.display().to_string())).ok();
                    }
                    Err(error) if error.is_the_graphs() => {
                        failed += 1;
                        tell(
                            "error",
                            &format!("{}: {}", path.display(), error.to_string().replace('\n', "; ")),
                        );
                    }
                    Err(error) => return Err(error),
                }
                task.advance(1.0 / share.len() as f64);
            }
            Ok(())
        })?;
        if failed == 0 {
            Ok(())
        } else {
            Err(Fault::Faulty(vec![format!("{failed} of {} failed", counted(share.len(), "variant"))]).into())
        }
    }
}

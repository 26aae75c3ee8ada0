//! `corbel export`, for one model or for every combination of some values.

use super::arguments::{Evaluating, Exporting};
use super::output::{print_if_read, tell};
use super::progress::with_progress;
use super::text::printable;
use crate::base::limits;
use crate::base::words::counted;
use crate::exchange::{self, Format, Grouping};
use crate::model::{Error, Fault, Model, Variations};
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};

/// A value as a part of a file's name, with nothing in it that could lead to another folder.
fn plain(value: &str) -> String {
    let text = value.replace(|letter: char| !letter.is_alphanumeric() && !"-+#. ".contains(letter), "_");
    if text.starts_with('.') || text.ends_with('.') { text.replace('.', "_") } else { text }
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

    /// Refuses a name whose format is unknown, or that two variants would share.
    fn check_paths(&self, variations: &Variations) -> Result<(), Fault> {
        for (name, values) in &variations.0 {
            if values.len() > 1 && !self.out.to_string_lossy().contains(&format!("{{{name}}}")) {
                return Err(Fault::Unavailable(format!(
                    "the variants would overwrite each other: put {{{name}}} in the output's name"
                )));
            }
        }
        let mut paths = FxHashMap::default();
        for number in 0..variations.count().min(10 * limits::VARIANTS.most) {
            let path = self.path(&variations.combination(number));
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
        let evaluation = if self.varying.vary.is_empty() {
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
        if !self.varying.vary.is_empty()
            && let Some(folder) = path.parent()
        {
            std::fs::create_dir_all(folder).map_err(|cause| Fault::Unwritable(folder.to_owned(), cause))?;
        }
        let warnings = evaluation.export_with(path, options)?;
        for warning in &warnings {
            tell("warning", warning);
        }
        Ok(())
    }

    pub fn run(&self, file: &Path, evaluating: &Evaluating) -> Result<(), Error> {
        let variations = self.varying.variations()?;
        let mut model = evaluating.open_outputs(file, &self.output)?;
        let share = variations.shard(self.varying.shard())?;
        // Whatever is wrong with the call is found before anything is written.
        for (name, values) in &variations.0 {
            for value in values {
                model.set(name, value)?;
            }
        }
        self.check_paths(&variations)?;
        if variations.0.is_empty() {
            return self.write(&mut model, evaluating, &self.out);
        }
        let cancel = model.cancel.clone();
        let task = cancel.progress().begin(&counted(share.len(), "variant").into());
        let mut failed = 0;
        with_progress(cancel.progress(), || {
            for chosen in share.clone().map(|number| variations.combination(number)) {
                chosen.iter().try_for_each(|(name, value)| model.set(name, value))?;
                let path = self.path(&chosen);
                match self.write(&mut model, evaluating, &path) {
                    Ok(()) => print_if_read(&printable(&path.display().to_string()))?,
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

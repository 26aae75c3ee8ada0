//! `corbel export`, for one model or for every combination of some values, once or whenever a file changes.

use super::arguments::{Evaluating, Exporting};
use super::output::{print_if_read, tell, tell_error};
use super::progress::with_progress;
use super::text::printable;
use super::watch::Watch;
use crate::base::words::counted;
use crate::base::{files, limits};
use crate::document::Graph;
use crate::exchange::{self, ExportCache, Format, Grouping};
use crate::model::{Error, Fault, Model, Variations};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// What the exports of one command share.
struct Exports<'a> {
    asked: &'a Exporting,
    evaluating: &'a Evaluating,
    cache: ExportCache,
    /// Those that the latest round has read.
    files: IndexSet<PathBuf>,
}

impl Exporting {
    fn path(&self, chosen: &[(&str, &str)]) -> PathBuf {
        let Some(template) = self.out.to_str() else { return self.out.clone() };
        let mut path = template.to_owned();
        for (name, value) in chosen {
            path = path.replace(&format!("{{{name}}}"), &files::plain_name(value));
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

    fn options(&self) -> exchange::Options {
        let grouping = match (self.join, self.merge) {
            (true, _) => Grouping::Output,
            (_, true) => Grouping::Material,
            _ => Grouping::Item,
        };
        exchange::Options { up: self.up, unit: self.unit, grouping, engine: self.engine }
    }

    pub fn run(&self, file: &Path, evaluating: &Evaluating) -> Result<(), Error> {
        let mut watch = Watch::of(file);
        let mut exports =
            Exports { asked: self, evaluating, cache: ExportCache::default(), files: IndexSet::new() };
        let mut model = Model::of(Graph::default(), file.to_owned());
        let mut start = Instant::now();
        let mut outcome = exports.read_and_write(&mut model);
        // A fault in the graph can be mended while it is watched, but not one in the command.
        if !self.watch || outcome.as_ref().is_err_and(|error| !error.can_be_edited_away()) {
            return outcome.map(drop);
        }
        loop {
            match outcome {
                Ok(written) => print_if_read(&summary(&written, start))?,
                Err(error) => tell_error(&error),
            }
            watch.follow(&exports.files);
            watch.wait();
            start = Instant::now();
            outcome = exports.read_and_write(&mut model);
        }
    }
}

fn summary(written: &[PathBuf], start: Instant) -> String {
    let files = match written {
        [] => "no file has changed".to_owned(),
        [_] | [_, _] => format!(
            "wrote {}",
            Vec::from_iter(written.iter().map(|path| path.to_string_lossy())).join(" and ")
        ),
        _ => format!("wrote {}", counted(written.len(), "file")),
    };
    printable(&format!("{files} ({} ms)", start.elapsed().as_millis())).to_string()
}

impl Exports<'_> {
    /// Gives the files that it has written.
    fn write(&mut self, model: &mut Model, path: &Path) -> Result<Vec<PathBuf>, Error> {
        let is_variant = !self.asked.varying.vary.is_empty();
        let cancel = model.cancel.clone();
        let mut attempt = || self.evaluating.attempt(model);
        let (evaluation, verdict) =
            if is_variant { attempt() } else { with_progress(cancel.progress(), attempt) };
        self.files.extend(evaluation.report.files.iter().cloned());
        verdict?;
        if is_variant && let Some(folder) = path.parent().filter(|folder| !exchange::is_kit(folder)) {
            std::fs::create_dir_all(folder).map_err(|cause| Fault::Unwritable(folder.to_owned(), cause))?;
        }
        let exported = evaluation.export_with(path, self.asked.options(), &self.cache)?;
        exported.warnings.iter().for_each(|warning| tell("warning", warning));
        Ok(exported.written)
    }

    /// Reads the model's file again, and writes each variant. Gives the files that it has written.
    fn read_and_write(&mut self, model: &mut Model) -> Result<Vec<PathBuf>, Error> {
        let asked = self.asked;
        let variations = asked.varying.variations()?;
        model.take_graph_of(self.evaluating.open_outputs(&model.path, &asked.output)?);
        self.files.clear();
        let share = variations.shard(asked.varying.shard())?;
        // Whatever is wrong with the call is found before anything is written.
        for (name, values) in &variations.0 {
            for value in values {
                model.set(name, value)?;
            }
        }
        asked.check_paths(&variations)?;
        if variations.0.is_empty() {
            return self.write(model, &asked.out);
        }
        let cancel = model.cancel.clone();
        let task = cancel.progress().begin(&counted(share.len(), "variant").into());
        let mut failed = 0;
        let mut written = Vec::new();
        with_progress(cancel.progress(), || {
            for chosen in share.clone().map(|number| variations.combination(number)) {
                chosen.iter().try_for_each(|(name, value)| model.set(name, value))?;
                let path = asked.path(&chosen);
                match self.write(model, &path) {
                    Ok(own) => {
                        written.extend(own);
                        print_if_read(&printable(&path.display().to_string()))?;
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
            Ok(written)
        } else {
            Err(Fault::Faulty(vec![format!("{failed} of {} failed", counted(share.len(), "variant"))]).into())
        }
    }
}

//! Opening and evaluating a graph as the flags that most commands share ask.

use super::arguments::Evaluating;
use super::output::tell;
use super::progress::with_progress;
use crate::base::words::shortened;
use crate::engine::Severity;
use crate::model::{Error, Evaluation, Fault, Model};
use std::path::Path;

impl Evaluating {
    pub fn tolerated(&self) -> Severity {
        if self.keep_going { Severity::ItemFault } else { Severity::Warning }
    }

    pub fn open(&self, file: &Path) -> Result<Model, Error> {
        let mut model = Model::open(file)?;
        self.set.iter().try_for_each(|setting| assign(&mut model, setting))?;
        Ok(model)
    }

    pub fn evaluate(&self, model: &mut Model) -> Result<Evaluation, Error> {
        with_progress(model.cancel.clone().progress(), || self.evaluate_quietly(model))
    }

    /// With no progress bar of its own.
    pub fn evaluate_quietly(&self, model: &mut Model) -> Result<Evaluation, Error> {
        let (evaluation, verdict) = self.attempt(model);
        verdict.map(|()| evaluation)
    }

    /// Likewise, what could be built and beside it any errors.
    pub fn attempt(&self, model: &mut Model) -> (Evaluation, Result<(), Error>) {
        let (evaluation, verdict) = model.attempt(self.tolerated());
        for warning in evaluation.warnings() {
            tell("warning", warning);
        }
        (evaluation, verdict)
    }

    /// Evaluates the outputs that are to be written to `out`.
    pub fn outputs(&self, file: &Path, outputs: &[String], out: Option<&Path>) -> Result<Evaluation, Error> {
        let evaluation = self.evaluate(&mut self.open_outputs(file, outputs)?)?;
        if let Some(out) = out {
            evaluation.spare(out)?;
        }
        Ok(evaluation)
    }

    /// The graph with only the named outputs, or with all. Nothing else is then evaluated.
    pub fn open_outputs(&self, file: &Path, outputs: &[String]) -> Result<Model, Error> {
        let mut model = self.open(file)?;
        if !outputs.is_empty() {
            // An output must lie where it does among the others.
            model.fix_origin();
            model.graph.keep_outputs(outputs).map_err(Fault::Unknown)?;
        }
        Ok(model)
    }
}

/// Applies one NAME=VALUE.
pub fn assign(model: &mut Model, setting: &str) -> Result<(), Error> {
    let malformed = || Fault::Setting { name: shortened(setting), cause: "expected NAME=VALUE".to_owned() };
    let (name, value) = setting.split_once('=').ok_or_else(malformed)?;
    model.set(name, value)
}

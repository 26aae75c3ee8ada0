//! `corbel diff`.

use super::arguments::{Comparing, Evaluating};
use super::evaluating::assign;
use super::json;
use super::output::print_if_read;
use super::progress::with_progress;
use super::text::printable;
use crate::document::Graph;
use crate::model::{Error, Fault, Model};
use std::path::Path;

/// What git gives for a file that has been added or removed.
const NO_FILE: [&str; 2] = ["/dev/null", "nul"];

impl Comparing {
    /// Fails with [`Fault::Differs`] if the models do. That has the status 1, so here a faulty graph gives 2.
    pub fn run(&self, evaluating: &Evaluating) -> Result<(), Error> {
        match self.compare(evaluating) {
            Ok(true) => Ok(()),
            Ok(false) => Err(Fault::Differs.into()),
            Err(error) if error.is_the_graphs() => {
                Err(Fault::Unavailable(error.to_string().replace('\n', "; ")).into())
            }
            Err(error) => Err(error),
        }
    }

    /// Gives whether they are the same.
    fn compare(&self, evaluating: &Evaluating) -> Result<bool, Error> {
        let mut old = self.open(&self.old, evaluating)?;
        let new = self.open(&self.new, evaluating)?;
        let difference =
            with_progress(old.cancel.clone().progress(), || old.diff_up_to(&new, evaluating.tolerated()))?;
        if let Some(out) = &self.out {
            #[cfg(feature = "editor")]
            self.rendering.draw_difference(&difference, &new.graph, out)?;
            #[cfg(not(feature = "editor"))]
            return Err(Fault::Unavailable(format!(
                "cannot draw {}: this build has no editor",
                out.display()
            ))
            .into());
        }
        let text = match self.json {
            true => json::difference(&difference),
            false => difference.to_string().lines().map(printable).collect::<Vec<_>>().join("\n"),
        };
        // git compares one file after another, and names none.
        let heading = self.r#as.as_ref().filter(|_| !self.json).map(|path| path.display().to_string());
        let text = heading.map(|name| format!("{}\n", printable(&name))).unwrap_or_default() + &text;
        print_if_read(&text)?;
        Ok(difference.is_empty())
    }

    fn open(&self, file: &Path, evaluating: &Evaluating) -> Result<Model, Error> {
        if NO_FILE.iter().any(|name| file == Path::new(name)) {
            return Ok(Model::of(Graph::default(), file.to_owned()));
        }
        let mut model = Model::open(file)?;
        let set = evaluating.set.iter().try_for_each(|setting| assign(&mut model, setting));
        set.map_err(|error| Fault::Unavailable(format!("{}: {error}", file.display())))?;
        Ok(match &self.r#as {
            Some(path) => Model::of(model.graph, path.clone()),
            None => model,
        })
    }
}

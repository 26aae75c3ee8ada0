//! What an evaluation gives its caller.

use super::{Error, Fault, Measures, NamedFiles};
use crate::base::words::Unknown;
use crate::engine::Report;
use crate::exchange::{self, ExportCache, Exported, GameEngine, Project, Provenance};
use crate::node::Flow;
use std::fmt;
use std::path::Path;
use std::time::Duration;

/// The finished meshes of a graph's outputs.
pub struct Evaluation {
    pub(crate) report: Report,
    pub(super) warnings: Vec<String>,
    pub(super) files: NamedFiles,
    pub(crate) project: Project,
}

impl Evaluation {
    /// The names of the outputs, in the file's order.
    pub fn outputs(&self) -> impl Iterator<Item = &str> {
        self.report.outputs.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn flow(&self, output: &str) -> Result<&Flow, Error> {
        flow_of(&self.report, output)
    }

    /// Measures one output.
    pub fn measure(&self, output: &str) -> Result<Measures, Error> {
        self.flow(output).map(Measures::of)
    }

    /// Refuses a path that is the graph's own file, or one that the graph names.
    pub(crate) fn spare(&self, path: &Path) -> Result<(), Error> {
        Ok(self.files.spare(path).map_err(|cause| Fault::Unwritable(path.to_owned(), cause))?)
    }

    /// What the model was made from, with every file that the graph names.
    pub(crate) fn provenance(&self) -> Provenance {
        Provenance {
            files: self.files.to_vec(),
            map_positions: self.report.map_positions(),
            project: self.project.clone(),
        }
    }

    /// Writes all outputs in the format that the path's ending names, but never over a file that the graph names.
    /// With `{asset}` in the name of a GLB, each asset gets a file. Gives warnings of what the files lack.
    pub fn export(&self, path: impl AsRef<Path>) -> Result<Vec<String>, Error> {
        Ok(self.export_with(path.as_ref(), exchange::Options::default(), &ExportCache::default())?.warnings)
    }

    /// As [`Self::export`] to a GLB, with the levels and colliders of its assets named as an engine reads them.
    pub fn export_for(&self, path: impl AsRef<Path>, engine: GameEngine) -> Result<Vec<String>, Error> {
        let options = exchange::Options { engine: Some(engine), ..Default::default() };
        Ok(self.export_with(path.as_ref(), options, &ExportCache::default())?.warnings)
    }

    pub(crate) fn export_with(
        &self,
        path: &Path,
        options: exchange::Options,
        cache: &ExportCache,
    ) -> Result<Exported, Error> {
        self.spare(path)?;
        Ok(exchange::export_model(&self.report.shapes(), path, options, &self.provenance(), cache)
            .map_err(Fault::Export)?)
    }

    /// How many meshes were computed rather than found in the memo.
    pub fn built(&self) -> usize {
        self.report.built
    }

    /// From the loaded graph to finished meshes.
    pub fn time(&self) -> Duration {
        self.report.time
    }

    /// What went wrong without spoiling an output.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }
}

pub(super) fn flow_of<'a>(report: &'a Report, output: &str) -> Result<&'a Flow, Error> {
    let found = report.outputs.iter().find(|(name, _)| name == output).and_then(|(_, flow)| flow.as_ref());
    let names = report.outputs.iter().map(|(name, _)| name.as_str());
    Ok(found.ok_or_else(|| Fault::Unknown(Unknown::new("output", output, names)))?)
}

impl fmt::Debug for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Evaluation")
            .field("built", &self.built())
            .field("time", &self.time())
            .finish_non_exhaustive()
    }
}

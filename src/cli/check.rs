//! `corbel check`, for graphs and folders of them.

use super::arguments::Evaluating;
use super::output::{print_if_read, tell};
use super::progress::with_progress;
use super::text::printable;
use crate::base::files;
use crate::base::words::counted;
use crate::model::{Error, Fault, checks};
use std::path::{Path, PathBuf};

pub fn run(paths: &[PathBuf], evaluating: &Evaluating) -> Result<(), Error> {
    let mut files = Vec::new();
    for path in paths {
        let found = files.len();
        gather_graphs(path, &mut files).map_err(|cause| Fault::Unreadable(path.clone(), cause))?;
        if files.len() == found {
            return Err(
                Fault::Unavailable(format!("there are no .ron graphs under {}", path.display())).into()
            );
        }
    }
    let mut passed = 0;
    let mut failed = 0;
    let mut unreadable = 0;
    for file in &files {
        let name = printable(&file.display().to_string());
        let verdict = match evaluating.open(file) {
            Ok(mut model) => with_progress(model.cancel.clone().progress(), || {
                checks::run(&mut model, evaluating.tolerated())
            }),
            Err(error) => {
                unreadable += 1;
                checks::Verdict { failures: vec![error.to_string()], ..Default::default() }
            }
        };
        for warning in &verdict.warnings {
            tell("warning", warning);
        }
        for failure in &verdict.failures {
            tell("error", failure);
        }
        print_if_read(&match verdict.failures.len() {
            0 => format!("ok      {name}: {}", counted(verdict.passed, "check")),
            failures => {
                format!("FAILED  {name}: {failures} of {}", counted(verdict.passed + failures, "check"))
            }
        })?;
        passed += verdict.passed;
        failed += verdict.failures.len();
    }
    print_if_read(&format!("{passed} passed, {failed} failed"))?;
    match (unreadable, failed) {
        (0, 0) => Ok(()),
        (0, _) => Err(Fault::Faulty(Vec::new()).into()),
        _ => Err(Fault::Unavailable(format!("{} could not be checked", counted(unreadable, "graph"))).into()),
    }
}

/// A file itself, or the graphs under a folder in order of name. Hidden entries and linked folders are passed over.
fn gather_graphs(path: &Path, files: &mut Vec<PathBuf>) -> std::io::Result<()> {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let mut entries = path.read_dir()?.collect::<Result<Vec<_>, _>>()?;
    entries.sort_by_key(std::fs::DirEntry::file_name);
    for entry in entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.')) {
        let path = entry.path();
        if entry.file_type()?.is_dir() || (files::has_ending(&path, "ron") && !path.is_dir()) {
            gather_graphs(&path, files)?;
        }
    }
    Ok(())
}

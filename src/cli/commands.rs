//! What each command does.

use super::arguments::{Arguments, Command, Evaluating, Picture, Reporting};
use super::{print, printable, progress::watching, summary, tell};
use crate::base::files;
use crate::base::words::{counted, shortened};
use crate::engine::{self, Severity};
use crate::exchange::{drawing, schedule::Schedule};
use crate::model::examples::{EXAMPLES, STARTER};
use crate::model::{Error, Evaluation, Fault, Model, checks};
use crate::nodes::registry;
use crate::shape::{Knife, Shapes};
use clap::CommandFactory;
use glam::DVec3;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};

type Done = Result<(), Error>;

pub fn run(arguments: Arguments) -> Done {
    let Some(command) = arguments.command else { return edit(arguments.file) };
    match command {
        Command::Stats { file, reporting, evaluating } => {
            let evaluation = evaluating.evaluate(&mut evaluating.open(&file)?)?;
            print(&if reporting.json {
                summary::json(&evaluation, reporting)?
            } else {
                summary::table(&evaluation, reporting)?
            })
        }
        Command::Export { file, baking, evaluating } => baking.run(&file, &evaluating),
        Command::Section { file, out, plan, upright, scale, output, evaluating } => {
            drawing::check_name(&out).map_err(Fault::Export)?;
            let knife = upright.unwrap_or_else(|| Knife::new(DVec3::Y * plan.unwrap_or_default(), DVec3::Y));
            Ok(drawing::export_section(&evaluating.shapes(&file, &output, Some(&out))?, &knife, scale, &out)
                .map_err(Fault::Export)?)
        }
        Command::New { file, example } => new(&file, example.as_deref()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "corbel", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
        Command::Check { paths, evaluating } => check(&paths, &evaluating),
        Command::Replay { file, step, reporting, evaluating } => replay(&file, &step, reporting, &evaluating),
        Command::Render { file, out, output, picture, evaluating } => {
            if !files::has_ending(&out, "png") {
                return Err(Fault::Unavailable(format!(
                    "cannot draw to {}: its name must end in .png",
                    out.display()
                ))
                .into());
            }
            render(&evaluating.shapes(&file, &output, Some(&out))?, &out, &picture)
        }
        Command::Schedule { file, out, by, output, evaluating } => {
            let by: Vec<SmolStr> = by.iter().map(|column| column.trim().into()).collect();
            let schedule = Schedule::new(&evaluating.shapes(&file, &output, out.as_deref())?, &by)
                .map_err(Fault::Unknown)?;
            let written = match &out {
                Some(out) => files::replace(out, |file| schedule.write_csv(file)),
                None => schedule.write_csv(&mut std::io::stdout()),
            };
            written.map_err(|cause| Fault::Unwritable(out.unwrap_or("standard output".into()), cause).into())
        }
        Command::Fmt { files } => files.iter().try_for_each(|file| format(file)),
        Command::Nodes { kind: None } => print(&engine::documented(registry()).reference()),
        Command::Nodes { kind: Some(kind) } => {
            print(&engine::documented(registry()).find(&kind).map_err(Fault::Unknown)?.reference())
        }
    }
}

impl Evaluating {
    fn tolerated(&self) -> Severity {
        if self.keep_going { Severity::ItemFault } else { Severity::Warning }
    }

    fn open(&self, file: &Path) -> Result<Model, Error> {
        let mut model = Model::open(file)?;
        self.set.iter().try_for_each(|setting| assign(&mut model, setting))?;
        Ok(model)
    }

    pub fn evaluate(&self, model: &mut Model) -> Result<Evaluation, Error> {
        watching(model.cancel.clone().progress(), || self.evaluate_unwatched(model))
    }

    pub fn evaluate_unwatched(&self, model: &mut Model) -> Result<Evaluation, Error> {
        let (evaluation, verdict) = model.attempt(self.tolerated());
        evaluation.warnings().for_each(|warning| tell("warning", warning));
        verdict.map(|()| evaluation)
    }

    /// The shapes that are to be written to `out`.
    fn shapes(
        &self,
        file: &Path,
        outputs: &[String],
        out: Option<&Path>,
    ) -> Result<Vec<(SmolStr, Shapes)>, Error> {
        let evaluation = self.evaluate(&mut self.open_outputs(file, outputs)?)?;
        out.map_or(Ok(()), |out| evaluation.spare(out))?;
        Ok(evaluation.report.shapes())
    }

    /// The graph with only the named outputs, or with all. Nothing else is then evaluated.
    pub fn open_outputs(&self, file: &Path, outputs: &[String]) -> Result<Model, Error> {
        let mut model = self.open(file)?;
        if !outputs.is_empty() {
            model.graph.keep_outputs(outputs).map_err(Fault::Unknown)?;
        }
        Ok(model)
    }
}

fn assign(model: &mut Model, setting: &str) -> Done {
    let malformed = || Fault::Setting { name: shortened(setting), cause: "expected NAME=VALUE".to_owned() };
    let (name, value) = setting.split_once('=').ok_or_else(malformed)?;
    model.set(name, value)
}

fn replay(file: &Path, steps: &[String], reporting: Reporting, evaluating: &Evaluating) -> Done {
    let mut model = evaluating.open(file)?;
    for step in [""].into_iter().chain(steps.iter().map(String::as_str)) {
        step.split(';')
            .filter(|edit| !edit.trim().is_empty())
            .try_for_each(|edit| assign(&mut model, edit))?;
        let evaluation = evaluating.evaluate(&mut model)?;
        print(&if reporting.json {
            summary::json(&evaluation, reporting)?
        } else {
            summary::line(step, &evaluation, reporting)?
        })?;
    }
    Ok(())
}

fn check(paths: &[PathBuf], evaluating: &Evaluating) -> Done {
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
    let (mut passed, mut failed, mut unreadable) = (0, 0, 0);
    for file in &files {
        let name = printable(&file.display().to_string());
        let verdict = match evaluating.open(file) {
            Ok(mut model) => {
                watching(model.cancel.clone().progress(), || checks::run(&mut model, evaluating.tolerated()))
            }
            Err(error) => {
                unreadable += 1;
                checks::Verdict { failures: vec![error.to_string()], ..Default::default() }
            }
        };
        verdict.warnings.iter().for_each(|warning| tell("warning", warning));
        verdict.failures.iter().for_each(|failure| tell("error", failure));
        // A closed pipe must not turn a failure into a success, so the verdict does not depend on printing.
        print(&match verdict.failures.len() {
            0 => format!("ok      {name}: {}", counted(verdict.passed, "check")),
            failures => {
                format!("FAILED  {name}: {failures} of {}", counted(verdict.passed + failures, "check"))
            }
        })
        .ok();
        passed += verdict.passed;
        failed += verdict.failures.len();
    }
    print(&format!("{passed} passed, {failed} failed")).ok();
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

fn new(file: &Path, example: Option<&str>) -> Done {
    let example = EXAMPLES
        .iter()
        .find(|known| example.is_some_and(|name| known.name.eq_ignore_ascii_case(name)))
        .unwrap_or(&STARTER);
    let clash = example.companions.iter().find(|(name, text)| {
        let path = file.with_file_name(name);
        file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
            || (path.exists() && std::fs::read(path).ok().as_deref() != Some(text.as_bytes()))
    });
    let written = match (file.symlink_metadata(), clash) {
        (Ok(_), _) => Err(std::io::Error::other("it is there already")),
        (_, Some((name, _))) => Err(std::io::Error::other(format!(
            "the example needs its own {name} beside it, and that name is taken"
        ))),
        _ => files::replace(file, |out| out.write_all(example.text.as_bytes()))
            .and_then(|()| example.write_companions(file.parent().unwrap_or(file))),
    };
    written.map_err(|cause| Fault::Unwritable(file.to_owned(), cause).into())
}

fn format(file: &Path) -> Done {
    let model = Model::open(file)?;
    if std::fs::read(file).is_ok_and(|old| old == model.graph.to_ron().as_bytes()) {
        Ok(())
    } else {
        model.save(file)
    }
}

#[cfg(feature = "editor")]
fn edit(file: Option<PathBuf>) -> Done {
    if let Some(file) = file.as_ref().filter(|file| !file.exists() && !files::has_ending(file, "ron")) {
        let (program, word) = (Arguments::command(), file.to_string_lossy());
        let commands = program.get_subcommands().map(clap::Command::get_name);
        return Err(
            Fault::Unknown(crate::base::words::Unknown::new("command or file", &word, commands)).into()
        );
    }
    crate::editor::run(file).map_err(|cause| Fault::Unavailable(cause.to_string()).into())
}

#[cfg(feature = "editor")]
fn render(outputs: &[(SmolStr, Shapes)], out: &Path, picture: &Picture) -> Done {
    use crate::render::{Look, Section, Style, Viewpoint};
    fn named<T: Copy + Default>(all: &[(T, &str)], name: &str) -> T {
        all.iter().find(|known| known.1.eq_ignore_ascii_case(name)).map(|known| known.0).unwrap_or_default()
    }
    let section = picture.section.map(|(axis, level)| Section { axis, level });
    let look = Look {
        style: named(&Style::ALL, &picture.style),
        sun: picture.sun.unwrap_or(Look::default().sun),
        section,
    };
    let shapes: Vec<_> = outputs.iter().map(|(_, shapes)| shapes.clone()).collect();
    let png = crate::render::to_png(&shapes, picture.size, named(&Viewpoint::ALL, &picture.view), &look)
        .map_err(|cause| Fault::Unavailable(cause.to_string()))?;
    files::replace(out, |file| file.write_all(&png))
        .map_err(|cause| Fault::Unwritable(out.to_owned(), cause).into())
}

#[cfg(not(feature = "editor"))]
fn edit(_: Option<PathBuf>) -> Done {
    Err(Fault::Unavailable(
        "this build has no editor and no renderer; `corbel help` lists what it can do".to_owned(),
    )
    .into())
}

#[cfg(not(feature = "editor"))]
fn render(_: &[(SmolStr, Shapes)], _: &Path, _: &Picture) -> Done {
    edit(None)
}

//! What each command does.

use super::arguments::{Arguments, Command, Evaluating, Reporting};
use super::evaluating::assign;
use super::output::{print, tell, unprinted};
use super::{check, json, summary};
use crate::base::{cancel::Cancel, files};
use crate::engine;
use crate::exchange::takeoff::{Detail, Takeoff};
use crate::exchange::{ExportError, quantities::Schedule};
use crate::kinds::registry;
use crate::model::examples::{EXAMPLES, STARTER};
use crate::model::{Error, Fault, Model};
use crate::shape::Shapes;
use clap::CommandFactory;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};

pub fn run(arguments: Arguments) -> Result<(), Error> {
    let Some(command) = arguments.command else { return edit(arguments.file) };
    match command {
        Command::Stats { file, csv, varying, evaluating, .. } if csv || !varying.vary.is_empty() => {
            varying.tabulate(&file, &evaluating)
        }
        Command::Diff { comparing, evaluating } => comparing.run(&evaluating),
        Command::Stats { file, reporting, evaluating, .. } => {
            let evaluation = evaluating.evaluate(&mut evaluating.open(&file)?)?;
            print(&if reporting.json {
                json::report(&evaluation, reporting)?
            } else {
                summary::table(&evaluation, reporting)?
            })
        }
        Command::Export { file, exporting, evaluating } => exporting.run(&file, &evaluating),
        Command::Section { file, looking, drafting, evaluating } => {
            drafting.one(&file, &looking, &evaluating)
        }
        Command::Drawings { file, drafting, evaluating } => drafting.set(&file, &evaluating),
        Command::New { file, example } => new(&file, example.as_deref()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "corbel", &mut script);
            print(&String::from_utf8_lossy(&script))
        }
        Command::Check { paths, evaluating } => check::run(&paths, &evaluating),
        Command::Replay { file, step, reporting, evaluating } => replay(&file, &step, reporting, &evaluating),
        #[cfg(feature = "editor")]
        Command::Render { file, out, output, rendering, evaluating } => {
            rendering.draw(&file, &output, &out, &evaluating)
        }
        #[cfg(not(feature = "editor"))]
        Command::Render { .. } => edit(None),
        Command::Schedule { file, out, items, by, output, evaluating, .. } => {
            let by: Vec<SmolStr> = by.iter().map(|column| column.trim().into()).collect();
            let outputs = evaluating.outputs(&file, &output, out.as_deref())?.report.shapes();
            let schedule = if items {
                Schedule::new(&outputs, &by).map_err(Fault::Unknown)?
            } else {
                schedule_of_elements(&outputs, &by)?
            };
            match out {
                Some(out) => schedule.save_csv(&out).map_err(|cause| Fault::Unwritable(out, cause).into()),
                None => schedule.write_csv(&mut std::io::stdout()).map_err(unprinted),
            }
        }
        Command::Fmt { files } => files.iter().try_for_each(|file| format(file)),
        Command::Nodes { kind: None } => print(&engine::documented(registry()).reference()),
        Command::Nodes { kind: Some(kind) } => {
            print(&engine::documented(registry()).find(&kind).map_err(Fault::Unknown)?.reference())
        }
    }
}

fn schedule_of_elements(outputs: &[(SmolStr, Shapes)], by: &[SmolStr]) -> Result<Schedule, Fault> {
    let takeoff = Takeoff::new(outputs, Detail::Quantities, &Cancel::default())
        .map_err(|cause| Fault::Export(ExportError::Unmeasured(cause)))?;
    let schedule = takeoff.schedule(by).map_err(Fault::Unknown)?;
    [takeoff.left_out(), takeoff.strays()].iter().flatten().for_each(|warning| tell("warning", warning));
    Ok(schedule)
}

fn replay(file: &Path, steps: &[String], reporting: Reporting, evaluating: &Evaluating) -> Result<(), Error> {
    let mut model = evaluating.open(file)?;
    for step in [""].into_iter().chain(steps.iter().map(String::as_str)) {
        step.split(';')
            .filter(|edit| !edit.trim().is_empty())
            .try_for_each(|edit| assign(&mut model, edit))?;
        let evaluation = evaluating.evaluate(&mut model)?;
        print(&if reporting.json {
            json::report(&evaluation, reporting)?
        } else {
            summary::line(step, &evaluation, reporting)?
        })?;
    }
    Ok(())
}

fn new(file: &Path, example: Option<&str>) -> Result<(), Error> {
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

fn format(file: &Path) -> Result<(), Error> {
    let model = Model::open(file)?;
    let text = model.to_save();
    if std::fs::read(file).is_ok_and(|old| old == text.as_bytes()) {
        Ok(())
    } else {
        model.write(&text, file)
    }
}

#[cfg(feature = "editor")]
fn edit(file: Option<PathBuf>) -> Result<(), Error> {
    if let Some(file) = file.as_ref().filter(|file| !file.exists() && !files::has_ending(file, "ron")) {
        let program = Arguments::command();
        let word = file.to_string_lossy();
        let commands = program.get_subcommands().map(clap::Command::get_name);
        return Err(
            Fault::Unknown(crate::base::words::Unknown::new("command or file", &word, commands)).into()
        );
    }
    crate::editor::run(file).map_err(|cause| Fault::Unavailable(cause.to_string()).into())
}

#[cfg(not(feature = "editor"))]
fn edit(_: Option<PathBuf>) -> Result<(), Error> {
    Err(Fault::Unavailable(
        "this build has no editor and no renderer; `corbel help` lists what it can do".to_owned(),
    )
    .into())
}

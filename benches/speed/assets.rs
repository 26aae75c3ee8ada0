//! Exporting houses as assets, from the graph's file to the finished files.

use crate::{Outcome, Workload};
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::TempDir;

const ESTATE: &str = include_str!("../graphs/estate.ron");

pub const PREFIX: &str = "assets: ";

pub fn all() -> Vec<Workload> {
    let whole = |(name, out, engine): (&str, _, _)| Workload {
        name: format!("{PREFIX}2,000 houses, {name}"),
        run: Box::new(move || export(out, engine)),
    };
    let workloads = [
        ("a file each, for Unity", "{asset}.glb", "unity"),
        ("one file, for Unity", "a.glb", "unity"),
        ("a file each, for Unreal", "{asset}.glb", "unreal"),
    ];
    let mut watching: Option<Watching> = None;
    let edit = move || {
        if watching.is_none() {
            watching = Some(Watching::start()?);
        }
        watching.as_mut().ok_or("not watching")?.edit()
    };
    let watched =
        Workload { name: format!("{PREFIX}one of 2,000 houses changed, with --watch"), run: Box::new(edit) };
    workloads.map(whole).into_iter().chain([watched]).collect()
}

/// In a new folder with the graph in it.
fn command(out: &str, engine: &str) -> Outcome<(Command, TempDir)> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("estate.ron"), ESTATE)?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_corbel"));
    command
        .args(["export", "estate.ron", "-o", out, "--for", engine])
        .current_dir(folder.path())
        .stderr(Stdio::null());
    Ok((command, folder))
}

fn export(out: &str, engine: &str) -> Outcome<Duration> {
    let (mut command, _folder) = command(out, engine)?;
    let start = Instant::now();
    command.status()?.success().then(|| start.elapsed()).ok_or("the export failed".into())
}

struct Watching {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    folder: TempDir,
    edits: usize,
}

impl Watching {
    fn start() -> Outcome<Self> {
        let (mut command, folder) = command("{asset}.glb", "unity")?;
        let mut child = command.arg("--watch").stdout(Stdio::piped()).spawn()?;
        let mut lines = BufReader::new(child.stdout.take().ok_or("no output")?).lines();
        lines.next().ok_or("the export failed")??;
        Ok(Self { child, lines, folder, edits: 0 })
    }

    /// From saving the graph until the house's file has been replaced.
    fn edit(&mut self) -> Outcome<Duration> {
        self.edits += 1;
        let text = ESTATE.replace(r#""extra": (value: 0)"#, &format!(r#""extra": (value: {})"#, self.edits));
        let start = Instant::now();
        std::fs::write(self.folder.path().join("estate.ron"), text)?;
        let line = self.lines.next().ok_or("the watch has ended")??;
        line.contains("house_7.glb").then(|| start.elapsed()).ok_or(line.into())
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        // It may have ended by itself.
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

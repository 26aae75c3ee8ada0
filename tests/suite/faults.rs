//! Whatever stops a save or an export, the earlier file stays whole.

#![cfg(unix)]

use crate::*;
use std::os::unix::{fs::MetadataExt, fs::PermissionsExt, process::CommandExt};
use std::process::Stdio;

const PROGRAM: &str = env!("CARGO_BIN_EXE_corbel");
const EARLIER: &str = "the earlier file";

/// A graph that takes a while to write, both as itself and as a mesh, and is not yet in `fmt`'s form.
fn heavy() -> Folder {
    let notes = format!("_notes: [{}]", "(1,2),".repeat(300_000));
    let folder = Folder::new(&graph_with(
        r#""a": (kind: "sphere", segments: 64), "out": (kind: "repeat", shapes: (from: "a"), count: 60)"#,
        &notes,
    ));
    folder.write("out.obj", EARLIER);
    folder
}

fn litter(folder: &Folder) -> usize {
    folder
        .0
        .path()
        .read_dir()
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().file_name().to_string_lossy().starts_with(".corbel-"))
        .count()
}

const WRITES: [(&str, &str); 2] =
    [("export model.ron -o out.obj", "out.obj"), ("fmt model.ron", "model.ron")];

#[test]
fn a_kill_or_ctrl_c_in_the_middle_of_writing() {
    for ((words, name), signal) in WRITES.into_iter().flat_map(|write| [(write, "-KILL"), (write, "-INT")]) {
        let (folder, finished) = (heavy(), heavy());
        finished.ok(words);
        let before = folder.read(name);
        let mut child =
            Command::new(PROGRAM).args(words.split(' ')).current_dir(folder.0.path()).spawn().unwrap();
        while litter(&folder) == 0 && child.try_wait().unwrap().is_none() {}
        if child.try_wait().unwrap().is_none() {
            Command::new("sh").args(["-c", &format!("kill {signal} {}", child.id())]).status().unwrap();
        }
        child.wait().unwrap();
        // The signal may come just too late, and then it is the new file that is whole.
        assert!([before, finished.read(name)].contains(&folder.read(name)), "{words} {signal}");
        assert!(signal == "-KILL" || litter(&folder) == 0);
    }
}

#[test]
fn a_disk_that_takes_no_more() {
    for (words, name) in WRITES {
        let folder = heavy();
        let (before, script) =
            (folder.read(name), format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" {words}"));
        let output =
            Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder.0.path()).output().unwrap();
        mentions(&String::from_utf8_lossy(&output.stderr), &["cannot write", name]);
        assert!(output.status.code() == Some(2) && folder.read(name) == before && litter(&folder) == 0);
    }
}

#[test]
fn a_folder_that_is_read_only() {
    let folder = heavy();
    // No folder is closed to root, so root runs a copy of the program as somebody else.
    std::fs::copy(PROGRAM, folder.path("corbel")).unwrap();
    let (owner, close) = (folder.path("corbel").metadata().unwrap(), |mode| {
        std::fs::set_permissions(folder.0.path(), PermissionsExt::from_mode(mode)).unwrap()
    });
    close(0o555);
    for (words, name) in WRITES {
        let (before, mut command) = (folder.read(name), Command::new(folder.path("corbel")));
        command.args(words.split(' ')).current_dir(folder.0.path()).uid(if owner.uid() == 0 {
            65_534
        } else {
            owner.uid()
        });
        // Another test's child may still hold the copy open from before it started its own program.
        let output = std::iter::repeat_with(|| command.output()).find(|output| {
            !output.as_ref().is_err_and(|cause| cause.kind() == std::io::ErrorKind::ExecutableFileBusy)
        });
        let output = output.unwrap().unwrap();
        mentions(&String::from_utf8_lossy(&output.stderr), &["cannot write", name, "ermission denied"]);
        assert!(output.status.code() == Some(2) && folder.read(name) == before);
    }
    close(0o755);
}

#[test]
fn a_closed_pipe_ends_quietly_and_hides_no_failed_check() {
    let folder = Folder::new(&graph_with(
        r#""out": (kind: "box")"#,
        r#"checks: [(output: "model", that: "volume == 2")]"#,
    ));
    for (words, status) in [
        ("nodes", 0),
        ("stats model.ron --json", 0),
        ("schedule model.ron", 0),
        ("completions bash", 0),
        ("check model.ron", 1),
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = Command::new(PROGRAM)
            .args(words.split(' '))
            .current_dir(folder.0.path())
            .stdout(Stdio::from(writer))
            .output()
            .unwrap();
        assert_eq!((output.status.code(), output.stderr.is_empty()), (Some(status), status == 0), "{words}");
    }
}

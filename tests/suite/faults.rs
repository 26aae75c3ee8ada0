//! Whatever stops a save or an export, the earlier file stays whole.

#![cfg(unix)]

use crate::*;
use std::io::Write;
use std::os::unix::{fs::MetadataExt, fs::PermissionsExt, process::CommandExt, process::ExitStatusExt};
use std::process::{ExitStatus, Stdio};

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

/// The temporary files that a write has begun and not yet renamed.
fn litter(folder: &Folder) -> Vec<PathBuf> {
    let entries = folder.0.path().read_dir().unwrap().map(Result::unwrap);
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(".corbel-"))
        .map(|entry| entry.path())
        .collect()
}

const WRITES: [(&str, &str); 2] =
    [("export model.ron -o out.obj", "out.obj"), ("fmt model.ron", "model.ron")];

/// Runs the program, and sends it a signal as soon as it has begun a temporary file.
fn signal_once_writing(folder: &Folder, words: &str, signal: &str) -> ExitStatus {
    // The sender is started first, since starting it may take longer than the write does.
    let mut sender = Command::new("sh")
        .args(["-c", &format!("read id && kill -{signal} $id")])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let mut child =
        Command::new(PROGRAM).args(words.split(' ')).current_dir(folder.0.path()).spawn().unwrap();
    while child.try_wait().unwrap().is_none() {
        if !litter(folder).is_empty() {
            writeln!(sender.stdin.as_ref().unwrap(), "{}", child.id()).unwrap();
            break;
        }
    }
    sender.wait().unwrap();
    child.wait().unwrap()
}

#[test]
fn a_signal_in_the_middle_of_writing() {
    const ATTEMPTS: usize = 50;
    for (words, name) in WRITES {
        let finished = heavy();
        finished.ok(words);
        for signal in ["KILL", "INT", "TERM"] {
            let landed_in_time = (0..ATTEMPTS).any(|_| {
                let folder = heavy();
                let before = folder.read(name);
                let status = signal_once_writing(&folder, words, signal);
                let after = folder.read(name);
                if after == finished.read(name) {
                    // The signal came after the rename, which proves nothing.
                    return false;
                }
                assert!(after == before, "{signal} left {name} neither old nor new");
                if signal == "KILL" {
                    assert_eq!(status.signal(), Some(9));
                    assert!(!litter(&folder).is_empty(), "the write was not under way");
                } else {
                    assert_eq!(status.code(), Some(if signal == "INT" { 130 } else { 143 }));
                    assert!(litter(&folder).is_empty(), "{signal} left a temporary file");
                }
                true
            });
            assert!(landed_in_time, "{signal} never landed within `{words}`");
        }
    }
}

#[test]
fn a_disk_that_takes_no_more() {
    for (words, name) in WRITES {
        let folder = heavy();
        let before = folder.read(name);
        let script = format!("ulimit -f 64; exec \"$0\" {words}");
        let output =
            Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder.0.path()).output().unwrap();
        mentions(&String::from_utf8_lossy(&output.stderr), &["cannot write", name]);
        assert!(output.status.code() == Some(2) && folder.read(name) == before && litter(&folder).is_empty());
    }
}

#[test]
fn a_folder_that_is_read_only() {
    let folder = heavy();
    // No folder is closed to root, so root runs a copy of the program as somebody else.
    std::fs::copy(PROGRAM, folder.path("corbel")).unwrap();
    let owner = folder.path("corbel").metadata().unwrap();
    let close = |mode| std::fs::set_permissions(folder.0.path(), PermissionsExt::from_mode(mode)).unwrap();
    close(0o555);
    for (words, name) in WRITES {
        let before = folder.read(name);
        let mut command = Command::new(folder.path("corbel"));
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

/// A box, with more nodes and more of the graph, beside `tree.obj` and its companions.
fn beside_a_tree(nodes: &str, rest: &str) -> Folder {
    let folder = Folder::new(&graph_with(&format!(r#""out": (kind: "box"), {nodes}"#), rest));
    folder.write("tree.obj", "mtllib bark.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl bark\nf 1 2 3\n");
    folder.write("bark.mtl", "newmtl bark\nmap_Kd bark.png\n");
    folder.write("bark.png", "a picture");
    folder
}

#[track_caller]
fn spares(folder: &Folder, words: &str, file: &str) {
    let before = folder.read(file);
    let ran = folder.run(&format!("{words} -o {file}"));
    assert_eq!((ran.status, folder.read(file)), (2, before), "{}", folder.read("model.ron"));
    mentions(&ran.err, &[file, "choose another name"]);
}

#[test]
fn nothing_is_written_over_a_file_that_the_graph_names_but_does_not_read() {
    let import = |path: &str| format!(r#""tree": (kind: "import_mesh", path: "{path}")"#);
    let group = |path: &str| {
        format!(
            r#"parameters: {{"name": (value: "oak"), "n": (value: 0)}}, nodes: {{{}}}, outputs: {{}}"#,
            import(path)
        )
    };
    let groups = |path: &str| format!(r#"groups: {{"g": ({})}}"#, group(path));
    let call = |fields: &str| format!(r#""call": (kind: "group", {fields})"#);
    for (nodes, rest) in [
        (import("tree.obj"), String::new()),
        (import(r#"tree.obj", bypass: true, unit: "m"#), String::new()),
        (import("tree.obj").replace("mesh", "mseh"), String::new()),
        (import("tree.obj").replace("path", "pth"), String::new()),
        (
            import("{name}.obj"),
            r#"parameters: {"name": (value: "oak", choices: ["oak", "tree"])}"#.to_owned(),
        ),
        (import("t{species}e.obj"), String::new()),
        (String::new(), groups("tree.obj")),
        (call(r#"group: "g", name: "tree""#), groups("{name}.obj")),
        (call(r#"group: "g", n: "1 + 1""#), groups("{if(n == 2, 'tree', 'oak')}.obj")),
        (call(r#"file: "parts/library.ron", group: "g", name: "tree""#), String::new()),
        (call(r#"file: "parts/library.ron", name: "tree""#), String::new()),
    ] {
        let folder = beside_a_tree(&nodes, &rest);
        let library = format!("(format: 2, {}, {})", group("../{name}.obj"), groups("../{name}.obj"));
        folder.write("parts/library.ron", library);
        spares(&folder, "export model.ron", "tree.obj");
        // Any other file may be written, and written again.
        folder.ok("export model.ron -o out.obj");
        folder.ok("export model.ron -o out.obj");
    }
}

#[test]
fn the_companions_of_a_mesh_that_is_not_read_are_spared() {
    let folder = beside_a_tree(r#""tree": (kind: "import_mesh", path: "tree.obj")"#, "");
    let before = folder.read("bark.mtl");
    folder.ok("export model.ron -o bark.obj");
    assert_eq!(folder.read("bark.mtl"), before);
    if cfg!(feature = "editor") {
        spares(&folder, "render model.ron", "bark.png");
        spares(&folder, "diff model.ron model.ron", "bark.png");
    }
}

#[test]
fn a_path_that_is_set_aside_and_a_library_are_spared() {
    let nodes =
        r#""tree": (kind: "import_mesh", path: "tree.obj"), "call": (kind: "group", file: "parts.ron")"#;
    let folder = beside_a_tree(nodes, "");
    spares(&folder, "export model.ron --set tree.path=oak.obj", "tree.obj");

    folder.write("parts.ron", "not yet a graph");
    let model = Model::open(folder.path("model.ron")).unwrap();
    assert!(model.save(folder.path("parts.ron")).is_err());
    assert_eq!(folder.read("parts.ron"), "not yet a graph");
    model.save(folder.path("model.ron")).unwrap();
}

//! Corbel as its users meet it: through the library and the program.

mod anywhere;
mod asking;
mod assets;
mod booleans;
mod buildings;
mod command_line;
mod defaults;
mod differences;
mod districts;
mod drawings;
mod elements;
mod exceptions;
mod exports;
mod fabric;
mod faults;
mod finishing;
mod forms;
mod glb;
mod groups;
mod hidden_lines;
mod ifc;
mod ifc_rules;
mod imports;
mod layouts;
mod levels;
mod mappings;
mod model;
mod options;
#[cfg(feature = "editor")]
mod pictures;
mod placement;
mod planning;
mod plans;
mod project;
mod records;
mod rooms;
mod scale;
mod shaping;
mod sheets;
mod solids;
mod stairs;
mod studies;
mod surveys;
mod terrain;
mod textures;

use corbel::{Measures, Model};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A graph of these nodes whose output `model` is the node `out`, with more fields of the file after them.
fn graph_with(nodes: &str, rest: &str) -> String {
    format!("(format: 2, nodes: {{{nodes}}}, outputs: {{\"model\": (from: \"out\")}}, {rest})")
}

fn graph(nodes: &str) -> String {
    graph_with(nodes, "")
}

#[track_caller]
fn measured(model: &mut Model) -> Measures {
    model.evaluate().unwrap().measure("model").unwrap()
}

#[track_caller]
fn measure(nodes: &str) -> Measures {
    measured(&mut Model::parse(&graph(nodes)).unwrap())
}

#[track_caller]
fn near(got: f64, want: f64) {
    assert!((got - want).abs() <= 1e-7 * want.abs().max(1.0), "{got} should be {want}");
}

#[track_caller]
fn solid(nodes: &str, volume: f64, area: f64, genus: usize) -> Measures {
    let measures = measure(nodes);
    near(measures.volume, volume);
    near(measures.area, area);
    assert_eq!((measures.closed, measures.genus), (true, genus));
    measures
}

#[track_caller]
fn spans(measures: &Measures, min: [f64; 3], max: [f64; 3]) {
    for (got, want) in
        [measures.min.unwrap(), measures.max.unwrap()].as_flattened().iter().zip([min, max].as_flattened())
    {
        near(*got, *want);
    }
}

#[track_caller]
fn mentions(message: &str, words: &[&str]) {
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} should mention {words:?}");
}

#[track_caller]
fn refused(text: &str, words: &[&str]) {
    mentions(&Model::parse(text).and_then(|mut model| model.evaluate()).unwrap_err().to_string(), words);
}

/// `CORBEL_TEST_SEEDS` asks for a longer search.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CORBEL_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// As [`measure`], where there must be no warning either.
#[track_caller]
fn sound(nodes: &str) -> Measures {
    let evaluation =
        Model::parse(&graph(nodes)).unwrap().evaluate().unwrap_or_else(|error| panic!("{error} in {nodes}"));
    assert_eq!(evaluation.warnings().next(), None, "{nodes}");
    evaluation.measure("model").unwrap()
}

#[track_caller]
fn within(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance, "{got} should be within {tolerance} of {want}");
}

/// A folder with `model.ron` in it, in which to run the program.
struct Folder(tempfile::TempDir);

struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl Folder {
    fn new(model: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("model.ron", model);
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        read(self.path(name))
    }

    fn run(&self, words: &str) -> Ran {
        self.run_with(&[], words)
    }

    fn run_with(&self, variables: &[(&str, &str)], words: &str) -> Ran {
        let output = Command::new(env!("CARGO_BIN_EXE_corbel"))
            .envs(variables.iter().copied())
            .args(words.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    fn ok(&self, words: &str) -> String {
        let ran = self.run(words);
        assert_eq!(ran.status, 0, "{}", ran.err);
        ran.out
    }
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

//! What the project itself must keep to.

mod modules;

use crate::*;
use modules::Modules;

fn files_under(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

#[test]
fn every_example_has_checks_that_pass_and_is_tidy() {
    for path in files_under(Path::new("graphs"))
        .into_iter()
        .chain(files_under(Path::new("benches/graphs")))
        .chain(["assets/library.ron".into(), "assets/starter.ron".into()])
        .filter(|path| path.extension().is_some_and(|ending| ending == "ron"))
    {
        let text = read(&path);
        let mut model = Model::open(&path).unwrap();
        assert!(text.contains("checks: ["), "{path:?} has no checks");
        model.check().unwrap();
        assert_eq!(model.evaluate().unwrap().warnings().next(), None);
        let folder = Folder::new(&text);
        folder.ok("fmt model.ron");
        assert!(folder.read("model.ron") == text, "run `corbel fmt {}`", path.display());
        ron::from_str::<ron::Value>(&text).unwrap();
    }
}

#[test]
fn every_input_and_output_of_a_bundled_group_has_help_and_every_number_a_range() {
    let library: ron::Value = ron::from_str(&read("assets/library.ron")).unwrap();
    let library = serde_json::to_value(library).unwrap();
    let entries = |map: &serde_json::Value| map.as_object().cloned().unwrap_or_default();
    for (group, body) in entries(&library["groups"]) {
        for (name, output) in entries(&body["outputs"]) {
            assert!(output["help"].is_string(), "the output {group}.{name} has no help");
        }
        let wires = entries(&body["nodes"]).into_iter().filter(|(_, node)| node["kind"] == "input");
        for (name, input) in entries(&body["parameters"]).into_iter().chain(wires) {
            assert!(input["help"].is_string(), "{group}.{name} has no help");
            let has_range = input["min"].is_number() && input["max"].is_number();
            let is_count_or_share = input["step"] == 1 || input["max"] == 1;
            let has_unit = input["unit"].is_string() || is_count_or_share;
            assert!(!input["value"].is_number() || (has_range && has_unit), "{group}.{name}");
        }
    }
}

fn pages() -> impl Iterator<Item = PathBuf> {
    files_under(Path::new("docs")).into_iter().chain(["README.md".into(), "CHANGELOG.md".into()])
}

#[test]
fn every_link_in_the_documents_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        // A heading may itself be a link.
        let heading = heading.split("](").next().unwrap_or(heading);
        let kept = heading
            .trim_start_matches('#')
            .trim()
            .chars()
            .filter(|&c| c.is_alphanumeric() || " -_".contains(c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        let text = read(&page);
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{page:?}: {link}");
            let has_heading =
                || read(&target).lines().any(|line| line.starts_with('#') && anchor(line) == heading);
            assert!(heading.is_empty() || has_heading(), "{page:?}: {link}");
        }
    }
}

#[test]
fn the_graphs_in_the_documents_pass_their_checks() {
    let text: String = pages().map(read).collect();
    let graphs: Vec<_> = text
        .split("```ron\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .filter(|block| block.contains("format: 2"))
        .collect();
    assert!(graphs.len() > 1);
    graphs.into_iter().for_each(|graph| Model::parse(graph).unwrap().check().unwrap());
}

#[test]
fn each_module_uses_only_those_before_it() {
    let layers = [
        "base",
        "geometry",
        "texture",
        "shape",
        "study",
        "expression",
        "field",
        "voxel",
        "exchange",
        "document",
        "node",
        "kinds",
        "engine",
        "model",
        "render",
        "editor",
        "cli",
    ];
    for (depth, layer) in layers.iter().enumerate() {
        // The engine is handed its registry.
        let forbidden: Vec<_> =
            layers[depth + 1..].iter().chain((*layer == "engine").then_some(&"kinds")).collect();
        for path in files_under(&Path::new("src").join(layer))
            .into_iter()
            .filter(|path| !path.iter().any(|part| part == "tests" || part == "tests.rs"))
        {
            let source = read(&path);
            assert!(
                forbidden.iter().all(|later| !source.contains(&format!("crate::{later}::"))),
                "{path:?} uses a later module"
            );
        }
    }
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let sources = files_under(Path::new("src")).into_iter().map(|path| (path.clone(), read(path)));
    let circles = Modules::new(sources).circles();
    assert!(circles.is_empty(), "move what these share into a module of its own:\n{}", circles.join("\n"));
}

#[test]
fn a_circle_is_found_however_its_imports_are_written() {
    let circles = |last: &str| {
        let sources = [
            ("src/top/mod.rs", "pub use a::A; pub use b::{inner::B as Renamed}; fn own() { a::f() }"),
            ("src/top/a.rs", "use super::{Renamed, c};"),
            ("src/top/b/mod.rs", "pub mod inner;"),
            ("src/top/b/inner.rs", last),
            ("src/top/c.rs", ""),
        ];
        Modules::new(sources.map(|(path, text)| (path.into(), text.into()))).circles()
    };
    for back in ["use crate::top::A;", "use crate::{top::{c, a::{self}}};", "fn f() { super::super::a::f() }"]
    {
        assert_eq!(circles(back), ["crate::top: a -> b -> a"], "{back}");
    }
    assert_eq!(circles("use crate::top::own;"), ["crate::top: a -> b -> self -> a"]);
    for one_way in [
        "use crate::top::c;",
        "pub(in crate::top) struct B; // crate::top::A",
        "#[cfg(test)]\nmod tests { use crate::top::A; }",
    ] {
        assert!(circles(one_way).is_empty(), "{one_way}");
    }
}

#[test]
fn the_editor_writes_no_kind_and_asks_for_none_by_its_name() {
    let is_test = |path: &PathBuf| path.iter().any(|part| part == "tests" || part == "tests.rs");
    for path in files_under(Path::new("src/editor")).into_iter().filter(|path| !is_test(path)) {
        // Calls and their inputs are the file format's own.
        let source = read(&path).replace(r#"("kind", "group""#, "").replace(r#"("kind", "input""#, "");
        let by_name = [
            r#"("kind", ""#,
            r#"("group", ""#,
            r#"kind == ""#,
            r#"kind != ""#,
            "match spec.kind",
            "contains(&spec.kind.as_str())",
        ];
        assert!(by_name.iter().all(|naming| !source.contains(naming)), "{path:?}");
    }
}

//! What the project itself must keep to.

use crate::*;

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
        let (text, mut model) = (read(&path), Model::open(&path).unwrap());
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
fn the_graphs_in_the_documents_pass_their_checks() {
    let pages = files_under(Path::new("docs"))
        .into_iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    let text: String = pages.chain(["README.md".into()]).map(read).collect();
    let graphs: Vec<_> = text
        .split("```ron\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .filter(|block| block.contains("format: 1"))
        .collect();
    assert!(graphs.len() > 1);
    graphs.into_iter().for_each(|graph| Model::parse(graph).unwrap().check().unwrap());
}

#[test]
fn each_module_uses_only_those_before_it() {
    let layers = [
        "base",
        "geometry",
        "shape",
        "expression",
        "field",
        "voxel",
        "exchange",
        "document",
        "node",
        "nodes",
        "engine",
        "model",
        "render",
        "editor",
        "cli",
    ];
    for (depth, layer) in layers.iter().enumerate() {
        // The engine is handed its registry.
        let forbidden: Vec<_> =
            layers[depth + 1..].iter().chain((*layer == "engine").then_some(&"nodes")).collect();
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

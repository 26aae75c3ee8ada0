//! Other programs' files, as people save them.

mod dxf;
mod geojson;
mod gltf;
mod gltf_materials;
mod heightmaps;
mod meshes;
mod obj;
mod origin;
mod osm;
mod svg;

use crate::*;

/// A model that imports a file and then filters it, with the folder that holds both.
pub fn importing(kind: &str, name: &str, content: impl AsRef<[u8]>, fields: &str) -> (Model, Folder) {
    let folder = Folder::new(&graph(&format!(
        r#""in": (kind: "{kind}", path: {name:?}, {fields}), "out": (kind: "filter", shapes: (from: "in"))"#
    )));
    folder.write(&name.replace('\\', "/"), content);
    (Model::open(folder.path("model.ron")).unwrap(), folder)
}

pub fn keeping(model: &mut Model, keep: &str) -> Measures {
    model.set("out.keep", keep).unwrap();
    measured(model)
}

fn warnings(model: &mut Model) -> String {
    model.evaluate().unwrap().warnings().collect()
}

fn wide(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// A cube's corners and faces in OBJ, outward, with indices that count back from its end.
fn cube(centre: f64, half: f64, is_inside_out: bool) -> String {
    let corners = (0..8)
        .map(|corner| [1, 2, 4].map(|bit| if corner & bit > 0 { half } else { -half }))
        .map(|[x, y, z]| format!("v {} {y} {z}\n", x + centre));
    let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    corners
        .chain(
            faces
                .map(|[a, b, c, d]| if is_inside_out { [d, c, b, a] } else { [a, b, c, d] })
                .map(|face| format!("f {}\n", face.map(|corner: i32| (corner - 8).to_string()).join(" "))),
        )
        .collect()
}

/// The figures of a drawing, and what is said of it.
fn outlines(name: &str, content: impl AsRef<[u8]>, fields: &str) -> (Measures, String) {
    let (mut model, _folder) = importing("import_outlines", name, content, fields);
    (measured(&mut model), warnings(&mut model))
}

/// The figures of a mesh file, and what is said of it.
fn meshes(name: &str, content: impl AsRef<[u8]>) -> (Measures, String) {
    let (mut model, _folder) = importing("import_mesh", name, content, "");
    (measured(&mut model), warnings(&mut model))
}

/// The values of a tag, as a schedule lists them.
fn column(folder: &Folder, tag: &str) -> Vec<String> {
    let schedule = folder.ok(&format!("schedule model.ron --items --by {tag}"));
    schedule.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().to_owned()).collect()
}

#[track_caller]
fn within_share(got: f64, want: f64, share: f64) {
    assert!((got / want - 1.0).abs() <= share, "{got} should be {want}");
}

#[test]
fn nothing_is_written_over_a_file_that_the_model_reads() {
    let wedge = read("tests/fixtures/wedge.obj");
    let (mut model, folder) = importing("import_mesh", "wedge.obj", &wedge, "");
    mentions(
        &model.evaluate().unwrap().export(folder.path("wedge.obj")).unwrap_err().to_string(),
        &["the model reads"],
    );
    let text = folder.read("model.ron");
    for command in [
        "export model.ron -o ./wedge.obj",
        "schedule model.ron -o model.ron",
        "new street.ron --example hill_town",
    ] {
        assert_eq!(folder.run(command).status, 2);
    }
    assert_eq!((folder.read("wedge.obj"), folder.read("model.ron")), (wedge, text));
}

#[test]
fn a_single_backslash_in_a_path_is_explained() {
    refused(
        &graph(r#""out": (kind: "import_mesh", path: "site\tower.obj")"#),
        &["single backslash", "`\\t`"],
    );
}

//! What all mesh formats share, and STL.

use super::*;

#[test]
fn shells_are_turned_and_sorted_into_solids_cavities_and_sheets() {
    for turned in [false, true] {
        let text = [
            cube(0.0, 2.0, turned),
            cube(0.0, 1.0, !turned),
            cube(0.0, 0.5, turned),
            cube(3.0, 1.0, true),
            cube(2.0, 0.5, false),
        ]
        .concat();
        let (mut model, _folder) =
            importing("import_mesh", "a.obj", text.replacen("f -8 -6 -5 -7", "f -7 -5 -6 -8", 1), "");
        let found = measured(&mut model);
        assert_eq!(
            (found.items, found.shells, found.closed, found.volume, found.area),
            (4, 5, true, 66.0, 156.0)
        );
    }
    let (mut model, _folder) =
        importing("import_mesh", "a.obj", cube(0.0, 1.0, false).replace("f -8 -6 -5 -7\n", ""), "");
    mentions(&warnings(&mut model), &["4 open edges"]);
    assert_eq!((measured(&mut model).closed, measured(&mut model).area), (false, 20.0));
}

#[test]
fn text_stl_is_welded_and_takes_a_boolean() {
    let corners = ["0 0 0", "3000 0 0", "0 2000 0", "0 0 1000"];
    let facet = |face: [usize; 3]| {
        format!(
            "FACET NORMAL 0 0 0\nOUTER LOOP\n{}ENDLOOP\nENDFACET\n",
            face.map(|corner| format!("VERTEX {}\n", corners[corner])).concat()
        )
    };
    let text =
        format!("SOLID spike\n{}ENDSOLID", [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]].map(facet).concat())
            .replacen("3000 ", "3000.0004 ", 1);
    let (mut model, folder) = importing("import_mesh", "a.STL", wide(&text), "");
    mentions(&warnings(&mut model), &["set `unit`"]);
    folder.write("model.ron", graph(r#""in": (kind: "import_mesh", path: "a.STL", unit: "mm"), "out": (kind: "trim", shapes: (from: "in"), origin: (0, 0.5, 0))"#));
    let cut = measured(&mut Model::open(folder.path("model.ron")).unwrap());
    assert!(cut.closed && (cut.volume - 0.875).abs() < 1e-6 && (cut.min.unwrap()[2] + 2.0).abs() < 1e-9);
}

#[test]
fn every_format_comes_back_with_its_size_and_paint_and_a_cut_file_is_named() {
    let nodes = r##""a": (kind: "tube", radius: 2, thickness: 1, length: 3, segments: 4), "red": (kind: "paint", shapes: (from: "a"), colour: "#c03020"),
        "row": (kind: "repeat", shapes: (from: "red"), count: 2, step: (0, 5, 0)), "out": (kind: "mirror", shapes: (from: "row"), offset: 4)"##;
    let source = Folder::new(&graph(nodes));
    let wanted = measure(nodes);
    for (ending, flags) in [("glb", ""), ("obj", ""), ("ply", ""), ("stl", ""), ("glb", " --merge")] {
        let name = format!("a.{ending}");
        source.ok(&format!("export model.ron -o {name} --unit cm{flags}"));
        let mut bytes = std::fs::read(source.path(&name)).unwrap();
        if ending == "stl" {
            bytes[..6].copy_from_slice(b"solid ");
        }
        let (mut model, folder) = importing("import_mesh", &name, &bytes, r#"unit: "cm""#);
        folder.write("a.mtl", std::fs::read(source.path("a.mtl")).unwrap_or_default());
        let found = measured(&mut model);
        spans(&found, wanted.min.unwrap(), wanted.max.unwrap());
        assert!(
            (found.volume - 72.0).abs() < 1e-4
                && (found.items, found.genus, warnings(&mut model)) == (4, 4, String::new()),
            "{name}: {found:?}"
        );
        assert_eq!(folder.ok("schedule model.ron --items --by material").contains("c03020"), ending != "stl");
        folder.write(&name, &bytes[..bytes.len() * 2 / 3]);
        let told = model
            .evaluate()
            .map_or_else(|error| error.to_string(), |evaluation| evaluation.warnings().collect());
        mentions(&told, &[&name, "cut off"]);
        if ending == "obj" {
            let line = folder.read(&name).lines().count();
            mentions(&told, &[&format!("line {line} ")]);
        }
    }
}

#[test]
fn a_triangle_of_no_area_does_not_upset_flush_booleans() {
    // A unit cube with one edge split on one side only, and the gap closed by a needle.
    let cube = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1\nv 0.5 1 1\nf 1 4 3 2\nf 1 2 6 5\nf 2 3 7 6\nf 1 5 8 4\nf 4 8 7 3\nf 5 6 7 9 8\nf 7 8 9\n";
    for (kind, fields, volume, area) in [
        ("subtract", r#"shapes: (from: "in"), cutters: (from: "b")"#, 0.75, 5.0),
        ("union", r#"shapes: [(from: "in"), (from: "b")]"#, 1.25, 7.0),
    ] {
        let folder = Folder::new(&graph(&format!(
            r#""in": (kind: "import_mesh", path: "cube.obj"), "b": (kind: "box", x: 0.5, at: (1, 0.5, 0.5)), "out": (kind: "{kind}", {fields}, method: "general")"#
        )));
        folder.write("cube.obj", cube);
        let result = measured(&mut Model::open(folder.path("model.ron")).unwrap());
        assert!(result.closed && result.genus == 0, "{result:?}");
        near(result.volume, volume);
        near(result.area, area);
    }
}

#[test]
fn flush_openings_go_through_a_wall_that_has_been_rounded_to_f32() {
    for (turn, east) in [(0, 40.1), (30, 0.0), (30, 40.0), (23, 200.0), (77, -400.0)] {
        let place = format!("rotate: (0, {turn}, 0), translate: ({east}, 0, {})", east / 2.0);
        let folder = Folder::new(&graph(&format!(
            r#""b": (kind: "box", x: 60, y: 3, z: 0.3), "out": (kind: "transform", shapes: (from: "b"), {place})"#
        )));
        folder.ok("export model.ron -o wall.stl");
        let combined = |at: f64, last: &str| {
            folder.write("model.ron", graph(&format!(
                r#""in": (kind: "import_mesh", path: "wall.stl"), "g": (kind: "grid", columns: 10, rows: 1, column_step: 5), "c": (kind: "box", on: (from: "g"), z: 0.3, at: (0, 0, {at})),
                "t": (kind: "transform", shapes: (from: "c"), {place}), "out": ({last})"#
            )));
            measured(&mut Model::open(folder.path("model.ron")).unwrap())
        };
        let cut = combined(0.0, r#"kind: "subtract", shapes: (from: "in"), cutters: (from: "t")"#);
        let joined = combined(0.3, r#"kind: "union", shapes: [(from: "in"), (from: "t")]"#);
        for (result, genus, volume, area) in [(cut, 10, 51.0, 389.8), (joined, 0, 57.0, 409.8)] {
            assert!(result.closed && (result.shells, result.genus) == (1, genus), "{place}: {result:?}");
            assert!(
                (result.volume - volume).abs() < 0.01 && (result.area - area).abs() < 0.01,
                "{place}: {result:?}"
            );
        }
    }
}

#[test]
fn a_rounded_mesh_less_itself_is_nothing() {
    let folder = Folder::new(&graph(
        r#""t": (kind: "tube", radius: 40, thickness: 9, length: 12), "out": (kind: "transform", shapes: (from: "t"), rotate: (10, 20, 30))"#,
    ));
    folder.ok("export model.ron -o tube.stl");
    folder.write("model.ron", graph(r#""in": (kind: "import_mesh", path: "tube.stl"), "out": (kind: "subtract", shapes: (from: "in"), cutters: (from: "in"))"#));
    assert_eq!(measured(&mut Model::open(folder.path("model.ron")).unwrap()).items, 0);
}

#[test]
fn a_text_ply_has_comments_in_any_encoding_and_its_faults_have_their_line() {
    let text = "ply\ncomment 模型单位\nformat ascii 1.0\n\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
        element face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 0\n4 0 0\n0 1 0\n3 0 1 2\n";
    assert_eq!(meshes("a.ply", encoding_rs::GBK.encode(text).0).0.area, 2.0);
    let (mut model, _folder) = importing("import_mesh", "a.ply", text.replace("float y", "flat y"), "");
    mentions(&model.evaluate().unwrap_err().to_string(), &["Line 7"]);
}

#[test]
fn the_solids_of_a_text_stl_stay_apart() {
    let solid = |name: &str, apex: i8| {
        let corners = ["0 0 0".to_owned(), "3 0 0".to_owned(), "0 2 0".to_owned(), format!("0 0 {apex}")];
        let facet = |face: [usize; 3]| {
            format!(
                "facet\nouter loop\n{}endloop\nendfacet\n",
                face.map(|corner| format!("vertex {}\n", corners[corner])).concat()
            )
        };
        format!(
            "solid {name}\n{}endsolid\n",
            [[0, 2, 1], [0, 1, 3], [1, 2, 3], [0, 3, 2]].map(facet).concat()
        )
    };
    let (found, _) = meshes("a.stl", solid("upper", 1) + &solid("lower", -2));
    assert_eq!((found.items, found.closed), (2, true));
    near(found.volume, 3.0);
}

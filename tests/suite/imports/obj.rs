use super::*;

#[test]
fn a_cut_obj_names_its_line_and_a_whole_one_needs_no_line_end() {
    let told = |last: &str| {
        let text =
            format!("# A triangle.\nv 0 0 0\nv 1 \\\n0 0\n\nv 0 1 0\nvn 0 0 1\nf 1//1 2//1 3//1\n{last}");
        let (mut model, _folder) = importing("import_mesh", "a.obj", text, "");
        model.evaluate().map_or_else(|error| error.to_string(), |evaluation| evaluation.warnings().collect())
    };
    for (last, cause) in [
        ("v 1 1", "cut off or damaged: line 9 needs three numbers"),
        ("vt", "cut off or damaged: line 9 needs a number"),
        ("f 3 2 -\n", "cut off or damaged: line 9 has a corner that cannot be read"),
        ("f 3 2 4", "cut off or damaged: line 9 names a vertex that is not there"),
        ("f 3//1 2/", "line 9 ends in the middle of a face, so the file is probably cut off"),
        ("f 3//1 2//1 1/", "line 9 ends in the middle of a face"),
    ] {
        mentions(&told(last), &["a.obj", cause]);
    }
    for last in ["f 3//1 2//1 1//1", "f 3//1 2//1\n"] {
        assert!(!told(last).contains("cut off"), "{last}");
    }
}

#[test]
fn an_obj_export_spares_the_colours_of_an_imported_one() {
    let wedge = read("tests/fixtures/wedge.obj");
    let colours = "newmtl red\nKd 1 0 0\n";
    let renamed = format!("mtllib old.mtl\nusemtl red\n{wedge}");
    let (_, folder) = importing("import_mesh", "renamed.obj", &renamed, "");
    folder.write("old.mtl", colours);
    assert_eq!(folder.run("export model.ron -o old.obj").status, 0);
    assert_eq!(folder.read("old.mtl"), colours);
    mentions(&folder.read("old.obj"), &["mtllib old.obj.mtl\n"]);
    mentions(&folder.read("old.obj.mtl"), &["newmtl "]);
}

fn unit_cube() -> String {
    cube(0.0, 0.5, false)
}

#[test]
fn lines_and_curves_add_no_surface_and_are_counted() {
    let (found, told) = meshes(
        "a.obj",
        unit_cube() + "o Kerb\nv 5 0 0\nv 9 0 0\nv 9 0 4\nl 9 10 11\np 9 10\ncurv 0 1 9 10\n",
    );
    assert_eq!((found.items, found.area), (1, 6.0));
    mentions(&told, &["left out 1 line, 2 points, 1 free-form shape"]);
}

#[test]
fn solids_that_touch_stay_apart() {
    let painted =
        |centre: f64| cube(centre, 0.5, false).replace("\nf -8 -7", "\nusemtl a\nf -8 -7") + "usemtl b\n";
    // Every face has corners of its own.
    let loose = |centre: f64| {
        let whole = cube(centre, 0.5, false);
        let (points, faces) = whole.split_at(whole.find('f').unwrap());
        faces.lines().map(|face| format!("{points}{face}\n")).collect::<String>()
    };
    for text in [
        format!("o West\n{}o East\n{}", painted(0.0), painted(1.0)),
        format!("o Both\n{}{}", painted(0.0), painted(1.0)),
        format!("o West\n{}o East\n{}", loose(0.0), loose(1.0)),
        format!("g West\n{}g East\n{}", loose(0.0), loose(1.0)),
    ] {
        let (found, _) = meshes("a.obj", &text);
        assert_eq!((found.items, found.volume, found.closed), (2, 2.0, true), "{text}");
    }
}

#[test]
fn a_group_is_tagged_with_its_object() {
    let (mut model, _folder) =
        importing("import_mesh", "a.obj", format!("o Tower\ng Walls\n{}", unit_cube()), "");
    assert_eq!(keeping(&mut model, "name == 'Walls' && parents == 'Tower'").volume, 1.0);
}

#[test]
fn a_face_without_normals_takes_none_from_its_neighbours() {
    let text =
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 5\nv 1 0 5\nv 0 1 5\nvn 0.6 0 0.8\nf 1//1 2//1 3//1\nf 4 5 6\n";
    let (_, folder) = importing("import_mesh", "a.obj", text, "");
    folder.ok("export model.ron -o b.obj");
    let written = folder.read("b.obj");
    let normals: Vec<&str> = written.lines().filter(|line| line.starts_with("vn")).collect();
    assert_eq!(normals, [["vn 0.6 0 0.8"; 3], ["vn 0 0 1"; 3]].concat());
}

#[test]
fn ordinary_variations_open() {
    let clean = meshes("a.obj", unit_cube());
    for content in [
        encoding_rs::GBK.encode(&format!("# 模型单位：米\n{}", unit_cube())).0.to_vec(),
        format!("# C:\\models\\\n{}", unit_cube()).into_bytes(),
        format!("vt 0.5\ns off\n{}", unit_cube()).into_bytes(),
        unit_cube().replace("0.5\n", "0.5 1\n").into_bytes(),
        wide(&unit_cube().to_uppercase()),
    ] {
        assert_eq!(meshes("a.obj", content), clean);
    }
}

#[test]
fn vertex_colours_paint_the_faces() {
    for (colour, vertices) in [("1 0 0", 8), ("1 0 0 1", 8), ("255 0 0", 8), ("1 0 0", 7)] {
        let text = unit_cube().replacen("0.5\n", &format!("0.5 {colour}\n"), vertices);
        let (mut model, folder) = importing("import_mesh", "a.obj", text, "");
        assert_eq!(column(&folder, "material"), ["#ff0000"]);
        assert_eq!(measured(&mut model).volume, 1.0);
    }
}

#[test]
fn a_library_is_read_in_all_its_forms() {
    let text = format!("mtllib a.mtl b.mtl\nusemtl stone\n{}", unit_cube());
    let (mut model, folder) = importing("import_mesh", "a.obj", text, "");
    mentions(&warnings(&mut model), &["1 missing MTL file", "1 undefined material"]);
    folder.write("a.mtl", "");
    let mut digest = |entry: &str| {
        folder.write("b.mtl", format!("newmtl stone\n{entry}\n"));
        measured(&mut model).digest
    };
    assert_eq!(digest("Kd 0.5\nTr 0.25"), digest("Kd 0.5 0.5 0.5\nd 0.75"));
    assert_ne!(digest("Kd 0.5"), digest("Kd 0.4"));
    digest("Kd spectral a.rfl\nmap_Kd a.png");
    mentions(&warnings(&mut model), &["1 unreadable MTL line, 1 texture"]);
}

#[test]
fn a_scan_of_many_colours_keeps_their_nearest() {
    // Loose triangles, each of its own shade between black and yellow.
    let triangle = |number: u32| {
        let colour = format!("{} {} 0", f64::from(number % 32) / 31.0, f64::from(number / 32) / 31.0);
        let x = 2 * number;
        format!("v {x} 0 0 {colour}\nv {x} 1 0 {colour}\nv {x} 0 1 {colour}\nf -3 -2 -1\n")
    };
    let (_, folder) = importing("import_mesh", "a.obj", (0..1024).map(triangle).collect::<String>(), "");
    let paints = column(&folder, "material");
    assert!(
        (64..=256).contains(&paints.len()) && paints.iter().all(|paint| paint.ends_with("00")),
        "{paints:?}"
    );
}

//! The boolean nodes. The routes themselves have their suite beside their code.

use crate::*;

#[test]
fn flush_openings_in_a_turned_wall_at_map_coordinates() {
    for method in ["auto", "grid", "general"] {
        let nodes = format!(
            r#""wall": (kind: "box", x: 4, y: 3, z: 0.3), "hole": (kind: "box", z: 0.3),
            "a": (kind: "transform", shapes: (from: "wall"), rotate: (0, 23, 0), translate: (733600, 0, -3725000)),
            "b": (kind: "transform", shapes: (from: "hole"), rotate: (0, 23, 0), translate: (733600, 0, -3725000)),
            "out": (kind: "subtract", shapes: (from: "a"), cutters: (from: "b"), method: "{method}")"#
        );
        assert_eq!(solid(&nodes, 3.3, 27.4, 1).triangles, 32);
    }
}

#[test]
fn regions_in_one_plane_combine() {
    let squares = r#""a": (kind: "rectangle", width: 2, height: 2), "b": (kind: "rectangle", width: 2, height: 2, at: (1, 0, 1)),
        "beside": (kind: "rectangle", width: 2, height: 2, at: (2.0000005, 0, 0)), "wall": (kind: "rectangle", plane: "wall")"#;
    for (out, area, length) in [
        (r#""union", shapes: [(from: "a"), (from: "b")]"#, 7.0, 12.0),
        (r#""subtract", shapes: (from: "a"), cutters: (from: "b")"#, 3.0, 8.0),
        (r#""intersect", shapes: (from: "a"), with: (from: "b")"#, 1.0, 4.0),
        (r#""union", shapes: [(from: "a"), (from: "beside")]"#, 8.000001, 12.000001),
    ] {
        let measures = measure(&format!(r#"{squares}, "out": (kind: {out})"#));
        near(measures.area, area);
        near(measures.length, length);
    }
    refused(
        &graph(&format!(r#"{squares}, "out": (kind: "union", shapes: [(from: "a"), (from: "wall")])"#)),
        &["item 1", "plane"],
    );
}

#[test]
fn what_is_no_solid_is_refused_by_input_and_item() {
    let parts = r#""box": (kind: "box"), "sheet": (kind: "quad"), "path": (kind: "polyline")"#;
    for (out, words) in [
        (
            r#""subtract", shapes: (from: "box"), cutters: [(from: "box"), (from: "sheet")]"#,
            ["`cutters`", "item 1", "a sheet"],
        ),
        (r#""intersect", shapes: (from: "box"), with: (from: "path")"#, ["`with`", "item 0", "a path"]),
        (r#""union", shapes: [(from: "box"), (from: "sheet")]"#, ["`shapes`", "item 1", "a sheet"]),
    ] {
        refused(&graph(&format!(r#"{parts}, "out": (kind: {out})"#)), &words);
    }
}

#[test]
fn a_solid_that_crosses_itself_is_refused_and_can_be_repaired() {
    // A band of 1 by 1 m that runs round three corners, and then across its own start.
    let outer = [(0.0, -0.5), (6.5, -0.5), (6.5, 3.5), (2.5, 3.5), (2.5, -3.0)];
    let inner = [(0.0, 0.5), (5.5, 0.5), (5.5, 2.5), (3.5, 2.5), (3.5, -3.0)];
    let mut text = String::new();
    for (outer, inner) in outer.into_iter().zip(inner) {
        for ((x, z), y) in [(outer, 0), (outer, 1), (inner, 1), (inner, 0)] {
            text += &format!("v {x} {y} {z}\n");
        }
    }
    for corner in 1..=16 {
        let next = if corner % 4 == 0 { corner - 3 } else { corner + 1 };
        text += &format!("f {corner} {next} {} {}\n", next + 4, corner + 4);
    }
    let folder = Folder::new("");
    folder.write("knot.obj", text + "f 4 3 2 1\nf 17 18 19 20\n");
    let with_knot = |node: &str| {
        let nodes = format!(
            r#""knot": (kind: "import_mesh", path: "knot.obj"), "box": (kind: "box"), "out": ({node})"#
        );
        folder.write("model.ron", graph(&nodes));
        Model::open(folder.path("model.ron")).unwrap()
    };
    let repaired = measured(&mut with_knot(r#"kind: "repair", shapes: (from: "knot")"#));
    near(repaired.volume, 17.0);
    near(repaired.area, 68.0);
    let cut = with_knot(r#"kind: "subtract", shapes: (from: "box"), cutters: (from: "knot")"#).evaluate();
    mentions(&cut.unwrap_err().to_string(), &["crosses itself"]);
}

#[test]
fn planes_slice_and_trim_in_the_world() {
    let torus = r#""torus": (kind: "torus", major: 3, minor: 1, segments: 4, sides: 4, at: (10, 0, 0))"#;
    let cuts =
        measure(&format!(r#"{torus}, "out": (kind: "slice", shapes: (from: "torus"), normal: (0, 0, 1))"#));
    assert_eq!((cuts.items, cuts.area), (2, 4.0));
    spans(&cuts, [6.0, -1.0, 0.0], [14.0, 1.0, 0.0]);
    let slab = r#""box": (kind: "box", x: 2, y: 2, z: 2, at: (5, 1, 0)), "out": (kind: "trim", shapes: (from: "box"), origin: (0, 0.5, 0))"#;
    spans(&solid(slab, 2.0, 12.0, 0), [4.0, 0.0, -1.0], [6.0, 0.5, 1.0]);
}

#[test]
fn moving_one_cutter_recuts_only_its_own_wall_and_moving_all_recuts_none() {
    let nodes = r#""lots": (kind: "repeat", count: 5, step: (10.1, 0, 0)), "moved": (kind: "transform", shapes: (from: "lots"), rotate: (0, "turn", 0)),
        "walls": (kind: "box", on: (from: "moved"), x: "4 + i", y: 3), "holes": (kind: "box", on: (from: "moved"), at: ("if(i == 2, shift, 0)", 0, 0)),
        "out": (kind: "subtract", shapes: (from: "walls"), cutters: (from: "holes"))"#;
    let mut model =
        Model::parse(&graph_with(nodes, r#"parameters: {"shift": (value: 0), "turn": (value: 0)}"#)).unwrap();
    assert_eq!(model.evaluate().unwrap().built(), 11);
    for (name, built) in [("shift", 1), ("turn", 0)] {
        model.set(name, 0.7).unwrap();
        assert_eq!(model.evaluate().unwrap().built(), built);
    }
}

#[test]
fn a_mitre_may_shrink_the_inside_of_a_sweep_to_nothing() {
    solid(
        r#""bar": (kind: "rectangle", plane: "wall"), "way": (kind: "rectangle", height: 7, plane: "wall"), "out": (kind: "sweep", path: (from: "way"), profile: (from: "bar"))"#,
        16.0,
        52.0,
        0,
    );
}

#[test]
fn details_near_a_micrometre_give_an_error_and_never_a_crack() {
    refused(
        &graph(
            r#""a": (kind: "rounded_box", z: 0.00001), "b": (kind: "repair", shapes: (from: "a")), "out": (kind: "union", shapes: [(from: "b"), (from: "a")])"#,
        ),
        &["`out`", "too fine"],
    );
}

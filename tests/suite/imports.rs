//! Other programs' files, as people save them.

use crate::*;
use std::f64::consts::PI;

/// A model that imports a file and then filters it, with the folder that holds both.
fn importing(kind: &str, name: &str, content: impl AsRef<[u8]>, fields: &str) -> (Model, Folder) {
    let folder = Folder::new(&graph(&format!(
        r#""in": (kind: "{kind}", path: {name:?}, {fields}), "out": (kind: "filter", shapes: (from: "in"))"#
    )));
    folder.write(&name.replace('\\', "/"), content);
    (Model::open(folder.path("model.ron")).unwrap(), folder)
}

fn keeping(model: &mut Model, keep: &str) -> Measures {
    model.set("out.keep", keep).unwrap();
    measured(model)
}

fn warnings(model: &mut Model) -> String {
    model.evaluate().unwrap().warnings().collect()
}

fn wide(text: &str) -> Vec<u8> {
    format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect()
}

const PLOTS: &str = r#"{"type": "FeatureCollection", "features": [
{"type": "Feature", "id": "a", "properties": {"floors": 3, "zip": "007"}, "geometry": {"type": "Polygon", "coordinates": [
  [[500000, 4000000], [500020, 4000000], [500020, 4000010], [500000, 4000010], [500000, 4000000]], [[500005, 4000002], [500005, 4000004], [500009, 4000002]]]}},
{"type": "Feature", "properties": null, "geometry": {"type": "MultiPolygon", "coordinates": [[[[500030, 4000000], [500030, 4000002], [500032, 4000000]]], [[[500040, 4000000], [500042, 4000002], [500042, 4000000], [500040, 4000002]]]]}},
{"type": "Feature", "properties": {"floors": null}, "geometry": {"type": "LineString", "coordinates": [[500000, 4000020], [500030, 4000060]]}},
{"type": "Feature", "properties": {}, "geometry": null},
{"type": "Feature", "properties": {}, "geometry": {"type": "Point", "coordinates": [500000, 4000000]}}
]}"#;

#[test]
fn geojson_has_holes_tags_defaults_and_a_reported_shift() {
    let (mut model, _folder) =
        importing("import_outlines", "plots.geojson", PLOTS, r#"defaults: "floors = 1; zip = none""#);
    mentions(
        &warnings(&mut model),
        &["east 500000, north 4000000", "1 closed outline bound", "1 empty feature, 1 point"],
    );
    let house = keeping(&mut model, "floors == 3 && zip == '007'");
    spans(&house, [0.0, 0.0, -10.0], [20.0, 0.0, 0.0]);
    near(house.area, 196.0);
    assert_eq!((keeping(&mut model, "floors == 1").items, measured(&mut model).area), (3, 2.0));
    model.set("in.east", 500_010).unwrap();
    model.set("in.north", 4_000_000).unwrap();
    near(keeping(&mut model, "floors == 3").min.unwrap()[0], -10.0);
}

#[test]
fn geojson_reads_the_same_however_it_was_written() {
    let digest = |name: &str, content: &[u8], fields| {
        let (mut model, _folder) = importing("import_outlines", name, content, fields);
        keeping(&mut model, "tag('floors', 0) == 3").digest
    };
    let messy = PLOTS
        .replace(": 3,", ": \" 3\",")
        .replace("Polygon", "POLYGON")
        .replace("\"geometry\"", "\"Geometry\"")
        .replace("[500020, 4000000],", "[\"500020\", 4000000, 7], [500020, 4000000],");
    let clean = digest("a.json", PLOTS.as_bytes(), "");
    assert_eq!(digest("Plans à part\\A.GeoJSON", &wide(&messy), ""), clean);
    let commas = PLOTS.replace("[500020, 4000000]", "[\"500020,0\", 4000000]");
    assert_eq!(digest("a.json", commas.as_bytes(), "decimal_comma: true"), clean);
    let (mut model, _folder) = importing("import_outlines", "a.json", commas, "");
    mentions(&model.evaluate().unwrap_err().to_string(), &["a.json", "`decimal_comma`"]);
}

#[test]
fn degrees_become_true_metres_and_small_numbers_are_asked_about() {
    let square = |size: f64| {
        format!(
            r#"{{"type": "Polygon", "coordinates": [[[0, 60], [{size}, 60], [{size}, {0}], [0, {0}]]]}}"#,
            60.0 + size
        )
    };
    // At 60° a degree is 55,800 m east and 111,412 m north, on WGS 84.
    let (mut model, _folder) = importing("import_outlines", "a.geojson", square(0.001), "");
    assert!((measured(&mut model).area / (55.8 * 111.412) - 1.0).abs() < 1e-4);
    let (mut model, _folder) = importing("import_outlines", "a.geojson", square(20.0), "");
    mentions(&model.evaluate().unwrap_err().to_string(), &["a.geojson", "set `unit`"]);
    model.set("in.unit", "ft").unwrap();
    near(measured(&mut model).area, 6.096 * 6.096);
}

/// Group codes and values, written with spaces between.
fn dxf(unit: u8, blocks: &str, entities: &str) -> String {
    let pairs = format!(
        "0 SECTION 2 HEADER 9 $ACADVER 1 AC1015 9 $INSUNITS 70 {unit} 0 ENDSEC 0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF"
    );
    pairs.split_whitespace().map(|word| format!("{word}\n")).collect()
}

#[test]
fn dxf_curves_blocks_and_loose_lines_become_regions() {
    let w = 0.5f64.sqrt();
    let text = dxf(
        5,
        "0 BLOCK 2 post 10 50 20 0 0 CIRCLE 8 0 10 50 20 0 40 100 0 ENDBLK",
        &format!(
            "0 LWPOLYLINE 8 track 90 4 70 1 10 0 20 0 10 1000 20 0 42 1 10 1000 20 400 10 0 20 400 42 1
            0 LINE 8 room 10 -100 20 0 11 -100 21 -200 0 ARC 8 room 10 0 20 0 40 100 50 0 51 180 0 LINE 8 room 10 100 20 0.01 11 100 21 -200
            0 LINE 8 room 10 -100 20 -200 11 100 21 -200 0 LINE 8 room 10 100 20 -200 11 -100 21 -200
            0 ELLIPSE 8 oval 10 0 20 0 11 0 21 300 40 0.5 41 0 42 6.283185307179586
            0 SPLINE 8 bend 70 4 71 2 40 0 40 0 40 0 40 1 40 1 40 1 10 200 20 0 30 0 41 1 10 200 20 200 30 0 41 {w} 10 0 20 200 30 0 41 1
            0 INSERT 8 posts 2 POST 10 1000 20 0 41 2 42 1 50 90 70 3 44 500
            0 CIRCLE 8 flipped 10 700 20 0 40 100 210 0 220 0 230 -1 0 TEXT 8 0 1 hello 0 HATCH 8 0"
        ),
    );
    let (mut model, _folder) = importing("import_outlines", "plan.DXF", &text, "tolerance: 0.0002");
    mentions(&warnings(&mut model), &["1 HATCH object", "1 text", "1 doubled line"]);
    for (layer, items, area) in [
        ("track", 1, 40.0 + 4.0 * PI),
        ("room", 1, 4.0 + PI / 2.0),
        ("oval", 1, 4.5 * PI),
        ("posts", 3, 6.0 * PI),
    ] {
        let found = keeping(&mut model, &format!("layer == '{layer}'"));
        assert!(found.items == items && (found.area / area - 1.0).abs() < 1e-3, "{layer}: {found:?}");
    }
    assert!(
        (measured(&mut model).min.unwrap()[2] + 12.0).abs() < 1e-3
            && (keeping(&mut model, "layer == 'bend'").length - PI).abs() < 1e-3
    );
    near(keeping(&mut model, "layer == 'flipped'").max.unwrap()[0], -6.0);
    let (mut other, _other) = importing(
        "import_outlines",
        "plan.dxf",
        wide(&text.replace("CIRCLE", "circle").replace("0.01", "0,01")),
        "tolerance: 0.0002",
    );
    mentions(&other.evaluate().unwrap_err().to_string(), &["line", "`decimal_comma`"]);
    other.set("in.decimal_comma", true).unwrap();
    assert_eq!(measured(&mut other), keeping(&mut model, "true"));
    let (mut model, _folder) = importing(
        "import_outlines",
        "a.dxf",
        dxf(0, "0 BLOCK 2 a 0 INSERT 2 a 0 ENDBLK", "0 INSERT 2 a"),
        "",
    );
    mentions(&model.evaluate().unwrap_err().to_string(), &["block `a` holds itself"]);
}

#[test]
fn svg_has_fill_rules_transforms_and_physical_units() {
    let page = |size: &str| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 200 100"><g id="ground" transform="translate(10 20) scale(2)">
            <path id="odd" fill-rule="evenodd" d="M0 0H20V20H0Z M5 5H10V10H5Z"/><path id="full" d="M0 0H20V20H0Z M5 5H10V10H5Z"/>
            <g transform="rotate(90)"><circle id="disc" r="10"/></g><polyline id="line" fill="none" stroke="red" points="0,0 3,4 3,9"/><text>a</text></g></svg>"#
        )
    };
    let (mut model, _folder) =
        importing("import_outlines", "a.svg", wide(&page(r#"width="200mm" height="10cm""#)), "scale: 100");
    mentions(&warnings(&mut model), &["1 text"]);
    for (id, area, length) in
        [("odd", 15.0, 20.0), ("full", 16.0, 16.0), ("disc", 4.0 * PI, 4.0 * PI), ("line", 0.0, 2.0)]
    {
        let found = keeping(&mut model, &format!("id == '{id}' && layer == 'ground'"));
        assert!((found.area - area).abs() < 0.03 && (found.length - length).abs() < 0.01, "{id}: {found:?}");
    }
    let (mut model, _folder) = importing("import_outlines", "a.svg", page(r#"width="400""#), "");
    mentions(&warnings(&mut model), &["set `unit`"]);
    model.set("in.unit", "m").unwrap();
    spans(&keeping(&mut model, "id == 'full'"), [10.0, 0.0, 20.0], [50.0, 0.0, 60.0]);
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
    let (source, wanted) = (Folder::new(&graph(nodes)), measure(nodes));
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
        assert_eq!(folder.ok("schedule model.ron --by material").contains("c03020"), ending != "stl");
        folder.write(&name, &bytes[..bytes.len() * 2 / 3]);
        let told = model
            .evaluate()
            .map_or_else(|error| error.to_string(), |evaluation| evaluation.warnings().collect());
        mentions(&told, &[&name, if ending == "obj" { "" } else { "cut off" }]);
    }
}

#[test]
fn gltf_keeps_its_hierarchy_reads_buffers_beside_it_and_fetches_nothing() {
    let text = |uri: &str| {
        format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"name": "site", "scale": [2, 2, 2], "children": [1]}}, {{"name": "flag", "translation": [1, 0, 0], "mesh": 0}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}], "buffers": [{{"byteLength": 36, "uri": "{uri}"}}], "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}}]}}"#
        )
    };
    let (mut model, folder) = importing("import_mesh", "a.gltf", text("the%20data.bin"), "");
    mentions(&model.evaluate().unwrap_err().to_string(), &["the data.bin cannot be read"]);
    folder.write(
        "the data.bin",
        [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).as_flattened(),
    );
    spans(&keeping(&mut model, "name == 'flag' && parents == 'site'"), [2.0, 0.0, 0.0], [4.0, 2.0, 0.0]);
    folder.write("a.gltf", text("https://example.invalid/a.bin"));
    mentions(&model.evaluate().unwrap_err().to_string(), &["nothing is fetched"]);
}

#[test]
fn heightmaps_of_every_depth_are_read() {
    use png::{BitDepth::*, ColorType::*};
    for (colour, depth, pixels, fields, west, east) in [
        (Grayscale, Eight, &[0, 51][..], "high: 10", 0.0, 2.0),
        (Grayscale, Sixteen, &[0, 1, 0, 200], "high: 65535", 1.0, 200.0),
        (Rgb, Eight, &[255, 255, 255, 0, 51, 102], "low: 1, high: 11", 11.0, 3.0),
        (Rgb, Eight, &[1, 134, 160, 1, 135, 161], r#"encoding: "terrain_rgb""#, 0.0, 25.7),
    ] {
        let (mut bytes, probe) = (
            Vec::new(),
            r#""p": (kind: "repeat", count: 3, step: (2, 0, 0)), "s": (kind: "sample", shapes: (from: "p"), field: (from: "in"))"#,
        );
        let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        encoder.write_header().unwrap().write_image_data(pixels).unwrap();
        let folder = Folder::new(&graph(&format!(
            r#""in": (kind: "heightmap", path: "a.png", size: 4, {fields}), {probe}, "out": (kind: "box", on: (from: "s"), y: "value")"#
        )));
        folder.write("a.png", bytes);
        near(
            measured(&mut Model::open(folder.path("model.ron")).unwrap()).volume,
            (west + east) / 2.0 + 2.0 * east,
        );
    }
}

#[test]
fn sections_are_to_scale_and_read_back() {
    let nodes = r#""a": (kind: "tube", radius: 2, thickness: 1, length: 3, segments: 4, at: (10, 0, -20)), "out": (kind: "merge", shapes: (from: "a"))"#;
    let folder = Folder::new(&graph(nodes).replace("\"model\"", r#""a<b>\n&""#));
    for (cut, name, fields, area) in [
        ("--plan 1.2 --scale 1:50", "a.svg", "scale: 50", 6.0),
        ("--plan -1", "a.dxf", "", 6.0),
        ("--upright z=-20", "b.svg", "scale: 100", 6.0),
        ("--upright 0,-10,20,-30", "b.dxf", "", 3.0 * 2f64.sqrt()),
    ] {
        folder.ok(&format!("section model.ron {cut} -o {name}"));
        let (mut model, _folder) = importing("import_outlines", name, folder.read(name), fields);
        let (found, layer) = (
            measured(&mut model),
            if name.ends_with("svg") { "tag('layer') != ''" } else { "layer == 'a_b__&'" },
        );
        // In DXF a hole is an outline of its own.
        assert!(
            (found.area - if name == "a.dxf" { 10.0 } else { area }).abs() < 1e-4
                && keeping(&mut model, layer).items == found.items,
            "{name}: {found:?}"
        );
    }
    assert_eq!(folder.run("section model.ron --plan 9 -o a.svg").status, 1);
}

#[test]
fn variants_cover_every_combination_once_and_stay_in_their_folder() {
    let rest = r#"parameters: {"n": (value: 1, min: 0, max: 9), "name": (value: "")}"#;
    let folder = Folder::new(&graph_with(r#""out": (kind: "box", x: "n")"#, rest));
    let call = "export model.ron --vary n=1..2:0.5 --vary name=a,../../b -o out/{name}/{n}.stl";
    let shards: String = (1..=4).map(|shard| folder.ok(&format!("{call} --shard {shard}/4"))).collect();
    assert_eq!((shards.lines().count(), &shards), (6, &folder.ok(call)));
    assert!(folder.path("out/______b/1.5.stl").exists());
    for (words, status, message) in [
        ("n=1..3 -o a.stl", 2, "put {n}"),
        ("n=8..10 -o {n}.stl", 2, "0 to 9"),
        ("n=0,1 -o {n}.stl", 1, "1 of 2 variants"),
    ] {
        let ran = folder.run(&format!("export model.ron --vary {words}"));
        assert!(ran.status == status && ran.err.contains(message), "{words}: {}", ran.err);
    }
    assert!(folder.path("1.stl").exists() && !folder.path("8.stl").exists());
}

#[test]
fn a_glb_at_map_coordinates_keeps_its_millimetres() {
    let folder = Folder::new(&graph(
        r#""a": (kind: "box", at: (733601.001, 0, -3725000.002)), "out": (kind: "repeat", shapes: (from: "a"), count: 2)"#,
    ));
    folder.ok("export model.ron -o a.glb");
    let (mut model, _folder) =
        importing("import_mesh", "a.glb", std::fs::read(folder.path("a.glb")).unwrap(), "");
    let [x, _, z] = measured(&mut model).max.unwrap();
    assert!((x - 733_601.501).abs() < 1e-4 && (z + 3_724_999.502).abs() < 1e-4);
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
fn an_origin_that_cannot_be_meant_is_named() {
    let plot = read("tests/fixtures/format-1/plot.geojson");
    let (mut model, _folder) = importing("import_outlines", "plot.geojson", plot, "east: 47.5, north: 8.5");
    mentions(&warnings(&mut model), &["distorted", "its own middle is at east 8.5, north 47.5"]);
    model.set("in.north", 3_722_600).unwrap();
    mentions(&model.evaluate().unwrap_err().to_string(), &["`north` 3722600", "no longitude and latitude"]);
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
fn an_obj_export_spares_the_colours_of_an_imported_one() {
    let (wedge, colours) = (read("tests/fixtures/wedge.obj"), "newmtl red\nKd 1 0 0\n");
    let renamed = format!("mtllib old.mtl\nusemtl red\n{wedge}");
    let (_, folder) = importing("import_mesh", "renamed.obj", &renamed, "");
    folder.write("old.mtl", colours);
    assert_eq!(folder.run("export model.ron -o old.obj").status, 0);
    assert_eq!(folder.read("old.mtl"), colours);
    mentions(&folder.read("old.obj"), &["mtllib old.obj.mtl\n"]);
    mentions(&folder.read("old.obj.mtl"), &["newmtl "]);
}

//! The graph's one origin, which places its maps and its sun.

use crate::*;

/// Squares with these south-west corners and this side.
fn map(crs: &str, side: f64, corners: &[[f64; 2]]) -> String {
    let feature = |&[x, y]: &[f64; 2]| {
        let ring = [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]];
        format!(r#"{{"type": "Feature", "geometry": {{"type": "Polygon", "coordinates": [{ring:?}]}}}}"#)
    };
    let features: Vec<String> = corners.iter().map(feature).collect();
    let crs = if crs.is_empty() {
        "null".to_owned()
    } else {
        format!(r#"{{"properties": {{"name": "EPSG:{crs}"}}}}"#)
    };
    format!(r#"{{"type": "FeatureCollection", "crs": {crs}, "features": [{}]}}"#, features.join(", "))
}

/// Of the output, in plan.
fn south_west_corner(folder: &Folder) -> [f64; 2] {
    let evaluation = Model::open(folder.path("model.ron")).unwrap().evaluate().unwrap();
    assert_eq!(evaluation.warnings().next(), None);
    let measures = evaluation.measure("model").unwrap();
    [measures.min.unwrap()[0], -measures.max.unwrap()[2]]
}

const TWO_MAPS: &str = r#""leftover": (kind: "import_outlines", path: "b.geojson"), "first": (kind: "import_outlines", path: "a.geojson"),
    "plots": (kind: "filter", shapes: (from: "first")), "out": (kind: "import_outlines", path: "b.geojson")"#;

#[test]
fn the_first_wired_map_places_the_others_even_if_no_output_shows_it() {
    let folder = Folder::new(&graph(TWO_MAPS));
    folder.write("a.geojson", map("32632", 10.0, &[[500_010.0, 5_000_020.0]]));
    folder.write("b.geojson", map("32632", 10.0, &[[500_730.0, 5_000_440.0]]));
    assert_eq!(south_west_corner(&folder), [730.0, 440.0]);
}

#[test]
fn maps_in_degrees_and_on_a_grid_line_up() {
    // The meridian of UTM zone 32 is 9° east. It meets the equator at east 500,000, where the scale is 0.9996.
    let metres_along_equator = 6_378_137.0 * 0.001_f64.to_radians();
    let folder = Folder::new(&graph(TWO_MAPS));
    folder.write("a.geojson", map("32632", 10.0, &[[500_000.0, 0.0]]));
    folder.write("b.geojson", map("", 0.0001, &[[9.001, 0.0]]));
    within(south_west_corner(&folder)[0], 0.9996 * metres_along_equator, 1e-3);

    folder.write("a.geojson", map("", 0.0001, &[[9.0, 0.0]]));
    folder.write("b.geojson", map("32632", 10.0, &[[500_200.0, 0.0]]));
    within(south_west_corner(&folder)[0], 200.0 / 0.9996, 1e-3);
}

#[test]
fn once_the_graph_is_saved_no_edit_to_the_map_moves_the_model_or_changes_its_numbers() {
    let folder = Folder::new(&graph(
        r#""map": (kind: "import_outlines", path: "a.geojson"), "out": (kind: "extrude", profile: (from: "map"), height: "random(3, 9)")"#,
    ));
    let plot = [500_010.0, 5_000_020.0];
    folder.write("a.geojson", map("32632", 10.0, &[plot]));
    let alone = measured(&mut Model::open(folder.path("model.ron")).unwrap());
    folder.ok("fmt model.ron");
    mentions(&folder.read("model.ron"), &["origin: (east: 500000, north: 5000000, epsg: 32632)"]);

    folder.write("a.geojson", map("32632", 10.0, &[[502_000.0, 5_003_000.0], plot]));
    let items = Model::open(folder.path("model.ron")).unwrap().evaluate().unwrap().items("model").unwrap();
    assert_eq!(south_west_corner(&folder), [10.0, 20.0]);
    let top = items[1].triangles().flatten().map(|point| point[1]).fold(0.0, f64::max);
    near(top, alone.max.unwrap()[1]);
}

#[test]
fn saving_finds_the_origin_of_a_map_that_a_group_of_another_file_imports() {
    let folder = Folder::new(&graph(r#""out": (kind: "group", file: "parts.ron", group: "plots")"#));
    let plots = r#"(nodes: {"map": (kind: "import_outlines", path: "a.geojson")}, outputs: {"shapes": (from: "map")})"#;
    folder.write(
        "parts.ron",
        format!(r#"(format: 2, nodes: {{}}, outputs: {{}}, groups: {{"plots": {plots}}})"#),
    );
    folder.write("a.geojson", map("32632", 10.0, &[[500_010.0, 5_000_020.0]]));
    folder.ok("fmt model.ron");
    mentions(&folder.read("model.ron"), &["origin: (east: 500000, north: 5000000, epsg: 32632)"]);
}

#[test]
fn a_map_of_another_place_is_brought_near_with_a_warning() {
    let folder = Folder::new(&graph_with(
        r#""out": (kind: "import_outlines", path: "a.geojson")"#,
        "origin: (longitude: 151.2, latitude: -33.9)",
    ));
    folder.write("a.geojson", map("32632", 10.0, &[[500_010.0, 5_000_020.0]]));
    let evaluation = Model::open(folder.path("model.ron")).unwrap().evaluate().unwrap();
    mentions(evaluation.warnings().next().unwrap(), &["`origin`", "`east`"]);
    near(evaluation.measure("model").unwrap().area, 100.0);
}

#[test]
fn a_faulty_origin_is_refused_by_its_place() {
    for (origin, cause) in [
        ("(longitude: 5)", "must be"),
        ("(longitude: 5, latitude: 95)", "off the earth"),
        ("(east: 1, north: 2, epsg: 4326)", "`epsg`"),
        ("7", "must be"),
    ] {
        refused(&graph_with(r#""out": (kind: "box")"#, &format!("origin: {origin}")), &["`origin`", cause]);
    }
}

#[test]
fn the_sun_follows_the_sites_latitude_and_true_north() {
    let hours = |origin: &str, turn: f64, latitude: &str| {
        let nodes = format!(
            r#""wall": (kind: "rectangle", plane: "wall"), "turned": (kind: "transform", shapes: (from: "wall"), rotate: (0, {turn}, 0)),
            "sun": (kind: "sun_hours", shapes: (from: "turned"), month: 12, minutes: 0.5, {latitude}),
            "out": (kind: "number", a: (from: "sun", output: "mean"), value: "a")"#
        );
        measured(&mut Model::parse(&graph_with(&nodes, origin)).unwrap()).value.unwrap()
    };
    let typed = hours("", 90.0, "latitude: -33.9");
    near(hours("origin: (longitude: 151.2, latitude: -33.9)", 90.0, ""), typed);
    // At 60° north and 3° west of its meridian, true north lies atan(tan 3° × sin 60°) clockwise from a UTM grid's.
    let convergence = (3f64.to_radians().tan() * 60f64.to_radians().sin()).atan().to_degrees();
    let on_grid = "origin: (east: 332705, north: 6655205, epsg: 32632)";
    within(hours(on_grid, 90.0 - convergence, ""), hours("", 90.0, "latitude: 60"), 0.02);
}

#[test]
fn an_output_lies_in_one_place_whichever_others_are_asked_for() {
    let folder = Folder::new(
        r#"(format: 2, nodes: {"a": (kind: "import_outlines", path: "a.geojson"), "b": (kind: "import_outlines", path: "b.geojson")},
        outputs: {"a": (from: "a"), "b": (from: "b")})"#,
    );
    folder.write("a.geojson", map("32632", 10.0, &[[500_010.0, 5_000_020.0]]));
    folder.write("b.geojson", map("32632", 10.0, &[[500_730.0, 5_000_440.0]]));
    folder.ok("export model.ron --output b -o b.obj");
    mentions(&folder.read("b.obj"), &["v 730 0 -440"]);
}

#[test]
fn a_model_with_no_site_comes_back_from_geojson_in_metres() {
    let folder =
        Folder::new(&graph(r#""out": (kind: "rectangle", width: 0.5, height: 0.5, at: (20, 0, 30))"#));
    folder.ok("export model.ron -o a.geojson");
    folder.write("model.ron", graph(r#""out": (kind: "import_outlines", path: "a.geojson")"#));
    assert_eq!(south_west_corner(&folder), [19.75, -30.25]);
}

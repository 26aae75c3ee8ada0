//! OpenStreetMap's XML, and the points and heights of maps.

use super::*;

/// At the equator, a thousandth of a degree is so many metres east, and north.
const EAST: f64 = 111.319_49;
const NORTH: f64 = 110.574_28;

/// Nodes on a grid of thousandths of a degree. The tens of a node's number are its column, and the units its row.
fn map(elements: &str) -> String {
    let node = |id: u32| {
        format!(r#"<node id="{id}" lon="{}" lat="{}"/>"#, f64::from(id / 10) / 1e3, f64::from(id % 10) / 1e3)
    };
    format!(
        "<?xml version='1.0' encoding='UTF-8'?>\n<osm version=\"0.6\">\n{}\n{elements}\n</osm>\n",
        (11..50).map(node).collect::<String>()
    )
}

fn way(id: u32, nodes: &[u32], tags: &[(&str, &str)]) -> String {
    let nodes: String = nodes.iter().map(|node| format!(r#"<nd ref="{node}"/>"#)).collect();
    let tags: String = tags.iter().map(|(key, value)| format!(r#"<tag k="{key}" v="{value}"/>"#)).collect();
    format!(r#"<way id="{id}">{nodes}{tags}</way>"#)
}

const SQUARE: &[u32] = &[11, 21, 22, 12, 11];

#[test]
fn a_closed_way_is_an_area_or_a_line_by_its_tags() {
    for (tags, is_an_area) in [
        (&[("building", "yes")][..], true),
        (&[("highway", "residential")], false),
        (&[("highway", "pedestrian"), ("area", "yes")], true),
    ] {
        let text = map(&way(1, SQUARE, tags));
        for content in [text.clone().into_bytes(), wide(&text)] {
            let (measures, warnings) = outlines("a.osm", content, "");
            within(measures.area, if is_an_area { EAST * NORTH } else { 0.0 }, 0.1);
            within(measures.length, 2.0 * (EAST + NORTH), 0.01);
            assert_eq!(warnings, "");
        }
    }
}

#[test]
fn a_multipolygon_is_joined_from_its_ways_unless_one_is_missing() {
    let ways =
        [way(1, &[11, 41, 44], &[]), way(2, &[11, 14, 44], &[]), way(3, &[22, 32, 33, 23, 22], &[])].concat();
    let relation = |last: u32| {
        let members: String =
            [1, 2, last].map(|id| format!(r#"<member type="way" ref="{id}" role=""/>"#)).concat();
        map(&format!(
            r#"{ways}<relation id="9">{members}<tag k="type" v="multipolygon"/><tag k="name" v="A &amp; B"/></relation>"#
        ))
    };
    let (mut model, _folder) = importing("import_outlines", "a.osm", relation(3), "");
    let court = keeping(&mut model, "name == 'A & B' && osm == 'relation/9'");
    within(court.area, 8.0 * EAST * NORTH, 1.0);
    mentions(&outlines("a.osm", relation(7), "").1, &["1 incomplete multipolygon"]);
}

#[test]
fn a_way_is_divided_where_the_map_was_cut_and_what_is_deleted_stays_out() {
    let deleted = way(2, SQUARE, &[]).replace("<way ", r#"<way action="delete" "#);
    let (measures, warnings) = outlines("a.osm", map(&(way(1, &[11, 21, 99, 31, 41], &[]) + &deleted)), "");
    assert_eq!(measures.items, 2);
    within(measures.length, 2.0 * EAST, 0.01);
    mentions(&warnings, &["1 missing node"]);
}

#[test]
fn every_building_has_a_height_and_storeys() {
    for (tags, fields, [height, storeys]) in [
        (&[("height", "12.5 m")][..], "", [12.5, 4.0]),
        (&[("height", "30'"), ("building:levels", "2")], "", [9.144, 2.0]),
        (&[("building:levels", "5")], "", [15.0, 5.0]),
        (&[("height", "tall")], "", [6.0, 2.0]),
        (&[], r#"defaults: "storeys = 3""#, [9.0, 3.0]),
    ] {
        let text = map(&way(1, SQUARE, &[&[("building", "yes")], tags].concat()));
        let (mut model, _folder) = importing("import_outlines", "a.osm", text, fields);
        assert_eq!(
            keeping(&mut model, &format!("abs(height - {height}) < 1e-9 && storeys == {storeys}")).items,
            1,
            "{tags:?}"
        );
    }
}

#[test]
fn points_are_frames_and_lines_may_keep_their_heights() {
    let osm = map(
        &(r#"<node id="5" lon="0.001" lat="0.002"><tag k="natural" v="tree"/><tag k="ele" v="7"/></node><node id="6" lon="0.001" lat="0.001"><tag k="ele" v="0"/></node><node id="7" lon="0.001" lat="0.0015"/>"#
            .to_owned()
            + &way(1, &[6, 7, 5], &[])),
    );
    let geojson = r#"{"type": "GeometryCollection", "geometries": [{"type": "LineString", "coordinates": [[0.001, 0.001, 0], [0.001, 0.002, 7]]},
        {"type": "Point", "coordinates": [0.001, 0.002, 7]}]}"#;
    for (name, text) in [("a.osm", osm.as_str()), ("a.geojson", geojson)] {
        let [flat, kept, lines] =
            ["", "heights: true", "points: false"].map(|fields| outlines(name, text, fields).0);
        assert_eq!([flat.items, kept.items, lines.items], [2, 2, 1]);
        within(flat.length, NORTH, 1e-3);
        within(kept.length, NORTH.hypot(7.0), 1e-3);
    }
    let folder = Folder::new(
        &graph(r#""out": (kind: "import_outlines", path: "a.geojson")"#).replace("format: 2", "format: 1"),
    );
    folder.write("a.geojson", geojson);
    assert_eq!(measured(&mut Model::open(folder.path("model.ron")).unwrap()).items, 1);
}

#[test]
fn a_broken_map_is_refused_by_its_line() {
    let whole = map(&way(1, SQUARE, &[]));
    for (text, words) in [
        (whole.replace("</way>", "</node>"), &["line 4"][..]),
        (whole.replace("</osm>", ""), &["ends before"]),
        (map(r#"<node id="7" lon="0.1" lat="95"/>"#), &["line 4", "node 7", "95"]),
        (map(r#"<way id="7"><nd ref="x"/></way>"#), &["line 4", "`ref`"]),
        (map(r#"<way id="7"><tag k="name" v="&bomb;"/></way>"#), &["line 4", "bomb"]),
        ("<html></html>".to_owned(), &["line 1", "<html>"]),
        ("\0\0\0\rOSMHeader".to_owned(), &["PBF"]),
    ] {
        let (mut model, _folder) = importing("import_outlines", "a.osm", text, "");
        mentions(&model.evaluate().unwrap_err().to_string(), &[&["a.osm"], words].concat());
    }
}

#[test]
fn the_credit_is_in_every_export_and_on_every_sheet() {
    let folder = Folder::new(&graph(
        r#""in": (kind: "import_outlines", path: "a.osm"), "out": (kind: "extrude", profile: (from: "in"), height: "height")"#,
    ));
    folder.write("a.osm", map(&way(1, SQUARE, &[("building", "yes")])));
    for ending in ["glb", "obj", "ply", "stl", "ifc", "geojson", "svg", "dxf"] {
        let command = if ["svg", "dxf"].contains(&ending) {
            "section model.ron --plan 1 --bare"
        } else {
            "export model.ron"
        };
        folder.ok(&format!("{command} -o a.{ending}"));
        let bytes = std::fs::read(folder.path(&format!("a.{ending}"))).unwrap();
        assert!(String::from_utf8_lossy(&bytes).contains("OpenStreetMap contributors"), "{ending}");
    }
    folder.ok("export model.ron -o a.3mf");
    let mut archive = zip::ZipArchive::new(std::fs::File::open(folder.path("a.3mf")).unwrap()).unwrap();
    let mut part = |name: &str| std::io::read_to_string(archive.by_name(name).unwrap()).unwrap();
    mentions(&part("3D/3dmodel.model"), &[r#"<metadata name="Copyright">Map data © OpenStreetMap"#]);
    mentions(&part("_rels/.rels"), &[r#" Id="model""#]);
}

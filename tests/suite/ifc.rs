//! IFC, read back as entities. `scripts/outside-readers` holds it against the schema and builds its geometry.

use crate::anywhere::graphs_everywhere;
use crate::elements::HUT;
use crate::*;
use std::collections::{BTreeMap, BTreeSet};

/// Each entity's kind and attributes, by its number, as in `#12`.
pub struct File(pub BTreeMap<String, (String, Vec<String>)>);

/// Divides at the commas that are outside brackets and quotes.
pub fn attributes(text: &str) -> Vec<String> {
    let mut depth = 0;
    let mut is_quoted = false;
    let ends_one = |letter: char| {
        is_quoted ^= letter == '\'';
        depth += if is_quoted { 0 } else { i32::from(letter == '(') - i32::from(letter == ')') };
        letter == ',' && depth == 0 && !is_quoted
    };
    text[1..text.len() - 1].split(ends_one).map(str::to_owned).collect()
}

impl File {
    pub fn of(folder: &Folder, flags: &str) -> Self {
        folder.ok(&format!("export model.ron -o a.ifc{flags}"));
        let text = folder.read("a.ifc");
        assert!(
            text.is_ascii() && text.contains("ReferenceView_V1.2") && text.ends_with("END-ISO-10303-21;\n")
        );
        let entity = |line: &str| {
            let (number, rest) = line.strip_suffix(';')?.split_once('=')?;
            let (kind, rest) = rest.split_at(rest.find('(')?);
            Some((number.to_owned(), (kind.to_owned(), attributes(rest))))
        };
        Self(text.lines().filter(|line| line.starts_with('#')).map(|line| entity(line).unwrap()).collect())
    }

    pub fn all(&self, kind: &str) -> Vec<&[String]> {
        self.0.values().filter(|entity| entity.0 == kind).map(|entity| &entity.1[..]).collect()
    }

    pub fn column(&self, kind: &str, place: usize) -> BTreeSet<&str> {
        self.all(kind).iter().map(|attributes| attributes[place].as_str()).collect()
    }

    /// The kinds of the entities that an attribute names.
    pub fn kinds(&self, kind: &str, place: usize) -> Vec<&str> {
        self.column(kind, place).iter().map(|number| self.0[*number].0.as_str()).collect()
    }
}

/// Two storeys of 10 by 6, with a window in each of their eight walls.
fn house(then: &str) -> String {
    format!(
        r#""outline": (kind: "rectangle", HERE, width: 10, height: 6),
        "plan": (kind: "storeys", shapes: (from: "outline"), count: 2), {HUT}, "out": (kind: {then}, shapes: (from: "hut"))"#
    )
}

fn folder_of(nodes: &str) -> Folder {
    Folder::new(&graph(&nodes.replace("HERE,", "")))
}

#[test]
fn each_side_and_storey_is_a_wall_with_an_opening_that_its_window_fills() {
    for graph in graphs_everywhere(&house(r#""merge""#)) {
        let file = File::of(&Folder::new(&graph), "");
        assert_eq!(file.kinds("IFCRELVOIDSELEMENT", 4), ["IFCWALL"; 8]);
        assert_eq!(file.column("IFCRELVOIDSELEMENT", 5), file.column("IFCRELFILLSELEMENT", 4));
        assert_eq!(file.kinds("IFCRELFILLSELEMENT", 5), ["IFCWINDOW"; 8]);
        assert_eq!(["IFCBUILDING", "IFCWINDOWTYPE", "IFCWALLTYPE"].map(|kind| file.all(kind).len()), [1; 3]);
        assert_eq!(file.column("IFCBUILDINGSTOREY", 2), ["'Floor 1'", "'Ground floor'"].into());
        for storey in file.all("IFCRELCONTAINEDINSPATIALSTRUCTURE") {
            assert_eq!(attributes(&storey[4]).len(), 8);
        }
        let net = file.all("IFCQUANTITYAREA").into_iter().filter(|quantity| quantity[0] == "'NetSideArea'");
        let net: BTreeSet<i64> =
            net.map(|area| (area[3].parse::<f64>().unwrap() * 100.0).round() as i64).collect();
        assert_eq!(net, [570 * 3 - 180, 970 * 3 - 180].into());
        // Readers work in `f32`, so map coordinates belong in the conversion.
        for point in file.column("IFCCARTESIANPOINT", 0) {
            assert!(
                attributes(point).iter().all(|along| along.parse::<f64>().unwrap().abs() < 200.0),
                "{point}"
            );
        }
    }
}

#[test]
fn ids_are_distinct_and_outlive_edits_and_the_bytes_repeat() {
    let folder = folder_of(&house(r#""repeat", count: 2, step: (30, 0, 0)"#));
    let before = File::of(&folder, "");
    let bytes = folder.read("a.ifc");
    File::of(&folder, " --threads 1");
    assert!(bytes == folder.read("a.ifc"));

    let is_id = |first: &&String| first.len() == 24 && first.starts_with('\'') && first[1..2] <= *"3";
    let ids: Vec<&String> = before.0.values().map(|entity| &entity.1[0]).filter(is_id).collect();
    assert!(ids.len() > 100 && BTreeSet::from_iter(&ids).len() == ids.len());

    let after = File::of(&folder, " --set outline.width=12 --set plan.count=3 --set out.count=3");
    for (kind, count) in
        [("IFCWALL", 16), ("IFCWINDOW", 16), ("IFCOPENINGELEMENT", 16), ("IFCBUILDINGSTOREY", 4)]
    {
        assert_eq!(before.column(kind, 0).intersection(&after.column(kind, 0)).count(), count, "{kind}");
    }
}

#[test]
fn buildings_are_told_apart_by_their_records_or_by_a_tag() {
    let buildings = |then: &str| {
        let file = File::of(&folder_of(&house(then)), "");
        file.column("IFCBUILDING", 2).into_iter().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(buildings(r#""repeat", count: 2, step: (30, 0, 0)"#), "'Building (1)' 'Building (2)'");
    assert_eq!(buildings(r#""repeat", count: 2, step: (10, 0, 0)"#), "'Building (1)' 'Building (2)'");
    assert_eq!(buildings(r#""repeat", count: 2, step: (5, 0, 0)"#), "'Building'");
    assert_eq!(
        buildings(r#""repeat", count: 2, step: (10, 0, 0), tag: "building""#),
        "'Building 0' 'Building 1'"
    );
}

#[test]
fn text_stays_text_and_a_prism_is_an_extrusion() {
    let nodes = r#""block": (kind: "box"), "ball": (kind: "sphere", at: (5, 0, 0)),
        "noted": (kind: "tag", shapes: (from: "block"), name: "note", value: "'a\\b'"),
        "post": (kind: "element", shapes: (from: "noted"), class: "column", type: "Zoë's);#1=X( 🏠"),
        "out": (kind: "merge", shapes: [(from: "post"), (from: "ball")])"#;
    let file = File::of(&folder_of(nodes), "");
    assert_eq!(file.column("IFCCOLUMN", 2), [r"'Zo\X2\00EB\X0\''s);#1=X( \X4\0001F3E0\X0\'"].into());
    assert!(file.column("IFCPROPERTYSINGLEVALUE", 2).contains(r"IFCLABEL('a\\b')"));
    let kinds = ["IFCEXTRUDEDAREASOLID", "IFCTRIANGULATEDFACESET", "IFCBUILDINGELEMENTPROXY"];
    assert_eq!(kinds.map(|kind| file.all(kind).len()), [1; 3]);
}

#[test]
fn an_import_gives_the_map_position() {
    let placed = |crs: &str, [east, north]: [f64; 2], side: f64| {
        let folder = folder_of(&format!(
            r#""plan": (kind: "import_outlines", path: "a.geojson", east: {east}, north: {north}),
            "out": (kind: "wall", shapes: (from: "plan"))"#
        ));
        let ring = [[east, north], [east + side, north], [east, north + side], [east, north]];
        folder.write("a.geojson", format!(r#"{{"type": "Polygon", {crs} "coordinates": [{ring:?}]}}"#));
        let file = File::of(&folder, "");
        let origin =
            [2, 3].map(|place| file.all("IFCMAPCONVERSION")[0][place].parse::<f64>().unwrap().round());
        (file.all("IFCPROJECTEDCRS")[0][0].clone(), origin)
    };
    let swiss = r#""crs": {"type": "name", "properties": {"name": "EPSG:2056"}},"#;
    assert_eq!(
        placed(swiss, [2_683_000.0, 1_248_000.0], 10.0),
        ("'EPSG:2056'".into(), [2_683_000.0, 1_248_000.0])
    );
    // On its zone's central meridian: 0.9996 of the 4,984,944.4 m from the equator.
    assert_eq!(placed("", [9.0, 45.0], 1e-4), ("'EPSG:32632'".into(), [500_000.0, 4_982_950.0]));
}

#[test]
fn a_tag_on_the_walls_names_the_whole_building_and_a_second_leaves_its_id() {
    let folder = folder_of(
        r#""spots": (kind: "repeat", count: 1, step: (30, 0, 0)), "plan": (kind: "rectangle", on: (from: "spots"), width: 9, height: 9),
        "shell": (kind: "wall", shapes: (from: "plan"), height: 5), "room": (kind: "element", shapes: (from: "plan"), class: "space"),
        "named": (kind: "tag", shapes: (from: "shell"), name: "building", value: "'Mill'"),
        "out": (kind: "merge", shapes: [(from: "named"), (from: "room")])"#,
    );
    let one = File::of(&folder, "");
    assert_eq!(one.column("IFCBUILDING", 2), ["'Mill'"].into());
    assert_eq!(one.column("IFCEXTRUDEDAREASOLID", 3), ["5."].into());
    assert!(
        one.column("IFCBUILDING", 0)
            .is_subset(&File::of(&folder, " --set spots.count=2").column("IFCBUILDING", 0))
    );
}

#[test]
fn unrelated_projects_share_no_id_of_their_project_site_or_building() {
    let ids = |project: &str| {
        let nodes = house(r#""merge""#).replace("HERE,", "");
        let file = File::of(&Folder::new(&graph_with(&nodes, &format!("project: {project:?}"))), "");
        assert_eq!(file.column("IFCPROJECT", 2), [format!("'{project}'").as_str()].into());
        ["IFCPROJECT", "IFCSITE", "IFCBUILDING", "IFCWINDOWTYPE"].map(|kind| file.all(kind)[0][0].clone())
    };
    assert_eq!(ids("Mill Lane"), ids("Mill Lane"));
    assert!(ids("Mill Lane").iter().zip(ids("Quay Street")).all(|(one, other)| *one != other));
}

#[test]
fn the_house_has_standard_properties_layers_operations_flights_and_distinct_spaces() {
    let file = File::of(&Folder::new(&read("graphs/house.ron")), "");
    for class in
        ["Wall", "Slab", "Roof", "Window", "Door", "Space", "Stair", "StairFlight", "Column", "Railing"]
    {
        assert!(
            file.column("IFCPROPERTYSET", 2).contains(format!("'Pset_{class}Common'").as_str()),
            "{class}"
        );
    }
    assert!(file.all("IFCMATERIALLAYERSET").iter().any(|set| attributes(&set[0]).len() == 3));
    assert!(file.column("IFCDOORTYPE", 10).is_superset(&[".SINGLE_SWING_LEFT.", ".USERDEFINED."].into()));
    assert!(
        file.column("IFCWINDOWTYPE", 10).is_superset(&[".SINGLE_PANEL.", ".TRIPLE_PANEL_VERTICAL."].into())
    );
    assert_eq!(file.column("IFCSTAIRTYPE", 9), [".HALF_TURN_STAIR."].into());
    assert_eq!(file.all("IFCSTAIRFLIGHT").len(), 2);
    assert!(file.column("IFCSLABTYPE", 9).contains(".LANDING."));
    // 2.8 m in risers of 175.
    let values = file.all("IFCPROPERTYSINGLEVALUE");
    assert!(values.iter().any(|value| value[0] == "'NumberOfRiser'" && value[2] == "IFCCOUNTMEASURE(16.)"));
    assert_eq!(file.column("IFCSPACE", 2).len(), 13);
}

#[test]
fn each_flat_is_a_zone_of_its_rooms() {
    let nodes = r#""outline": (kind: "rectangle", width: 16, height: 8),
        "halves": (kind: "split", shapes: (from: "outline"), pattern: "~1:A | ~1:B"),
        "flats": (kind: "tag", shapes: (from: "halves"), name: "flat", value: "part"),
        "rooms": (kind: "split", shapes: (from: "flats"), axis: "v", pattern: "~1:Hall | ~1:Bedroom | ~1:Bedroom"),
        "out": (kind: "element", shapes: (from: "rooms"), class: "space")"#;
    let file = File::of(&folder_of(nodes), "");
    assert_eq!(file.kinds("IFCRELASSIGNSTOGROUP", 6), ["IFCZONE"; 2]);
    assert!(file.all("IFCRELASSIGNSTOGROUP").iter().all(|members| attributes(&members[4]).len() == 3));
}

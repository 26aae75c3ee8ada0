//! What differs between two models.

use crate::anywhere::graphs_everywhere;
use crate::elements::HUT;
use crate::*;
use corbel::Difference;

fn between(old: &str, new: &str) -> Difference {
    Model::parse(old).unwrap().diff(&Model::parse(new).unwrap()).unwrap()
}

/// Same, added, removed, moved and changed.
fn counts(old: &str, new: &str) -> [usize; 5] {
    let items = between(&graph(old), &graph(new)).items("model").unwrap();
    [items.same, items.added, items.removed, items.moved, items.changed]
}

fn posts(count: usize, inputs: &str) -> String {
    format!(
        r#""row": (kind: "repeat", count: {count}, step: (3, 0, 0)), "post": (kind: "box", on: (from: "row"), {inputs}),
        "out": (kind: "merge", shapes: (from: "post"))"#
    )
}

#[test]
fn items_are_same_added_removed_moved_or_changed_whatever_their_nodes_are_called() {
    let edited = posts(7, r#"y: "1 + (i == 1)", at: (0, 0, "i == 2")"#);
    for new in [edited.clone(), edited.replace("post", "pier").replace("row", "line")] {
        assert_eq!(counts(&posts(5, ""), &new), [3, 2, 0, 1, 1]);
        assert_eq!(counts(&new, &posts(5, "")), [3, 0, 2, 1, 1]);
    }
    let painted = posts(5, "").replace("merge", "paint");
    assert_eq!(counts(&posts(5, ""), &painted), [0, 0, 0, 0, 5]);
}

#[test]
fn a_row_that_flows_anew_gains_only_what_it_has_more() {
    let centred = |count| {
        posts(count, r#"at: ("3 * i / i_count - 1.5 * i_count - 1.5 * (i_count - 1) / i_count", 0, 0)"#)
    };
    assert_eq!(counts(&centred(5), &centred(7)), [1, 2, 0, 4, 0]);
}

#[test]
fn renaming_reordering_and_another_way_to_the_same_solid_are_no_difference() {
    let old = graph(
        r#""a": (kind: "box", x: 2), "b": (kind: "box", z: 3, y: 1), "out": (kind: "merge", shapes: [(from: "a"), (from: "b")])"#,
    );
    let new = graph(
        r#""out": (kind: "merge", shapes: [(from: "c"), (from: "d")]), "d": (z: 3, kind: "box"), "c": (kind: "box", x: 2.0)"#,
    );
    assert_eq!(between(&old, &new).to_string(), "The models are the same.");
    let extruded =
        r#""plan": (kind: "rectangle"), "out": (kind: "extrude", profile: (from: "plan"), centre: true)"#;
    assert_eq!(counts(r#""out": (kind: "box")"#, extruded), [1, 0, 0, 0, 0]);
}

#[test]
fn a_change_is_told_by_class_wherever_the_building_stands() {
    let house = |storeys: usize| {
        graphs_everywhere(&format!(
            r#""outline": (kind: "rectangle", HERE, width: 10, height: 6), "plan": (kind: "storeys", shapes: (from: "outline"), count: {storeys}),
            "rooms": (kind: "element", shapes: (from: "plan"), class: "space"), {HUT},
            "out": (kind: "merge", shapes: [(from: "hut"), (from: "rooms")])"#
        ))
    };
    for (old, new) in house(2).iter().zip(house(4)) {
        let told = between(old, &new).to_string();
        mentions(
            &told,
            &["node `plan`: count 2 → 4", "\n+8 walls, +8 windows, +2 spaces, floor area +120 m²\n"],
        );
        let wider = old.replace(
            r#"group: "window","#,
            r#"group: "window", width: "if(side == 0 && storey == 1, 2, 1.2)","#,
        );
        mentions(&between(old, &wider).to_string(), &["\n1 wall changed, 1 window changed\n"]);
    }
}

#[test]
fn the_command_has_the_statuses_of_diff_and_serves_git() {
    let with = |wide: usize| {
        format!(
            r#"(format: 2, parameters: {{"wide": (value: {wide})}},
            nodes: {{"a": (kind: "import_mesh", path: "a.obj"), "n": (kind: "number", value: "wide")}},
            outputs: {{"model": (from: "a"), "size": (from: "n")}})"#
        )
    };
    let folder = Folder::new(&with(2));
    folder.write("a.obj", read("tests/fixtures/format-1/wedge.obj"));
    folder.write("copy/model.ron", with(3));
    assert_eq!(folder.ok("diff model.ron model.ron"), "The models are the same.\n");
    assert_eq!(folder.run("diff model.ron copy/model.ron").status, 2);
    let ran = folder.run("diff model.ron copy/model.ron --as model.ron");
    assert_eq!((ran.status, ran.err.as_str()), (1, ""));
    mentions(&ran.out, &["parameter `wide`: 2 → 3", "`size`: 2 → 3"]);

    let ran = folder.run("diff /dev/null model.ron --json");
    let json: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    mentions(
        &json["outputs"]["model"].to_string(),
        &[r#"{"same":0,"added":1,"removed":0,"moved":0,"changed":0,"volume":[0.0,"#],
    );
    assert_eq!(json["outputs"]["size"]["value"].to_string(), "[null,2.0]");
}

#[test]
fn paint_on_other_faces_and_a_sheet_that_is_turned_round_are_differences() {
    let glazed = |when: &str| {
        format!(
            r#""a": (kind: "box"), "out": (kind: "paint_faces", shapes: (from: "a"), when: "{when}", opacity: 0.5)"#
        )
    };
    assert_eq!(counts(&glazed("nz > 0.5"), &glazed("nz < -0.5")), [0, 0, 0, 0, 1]);
    assert_eq!(counts(&glazed("abs(nz) > 0.5"), &glazed("abs(nx) > 0.5")), [0, 0, 0, 0, 1]);
    let pane = |turn: usize| {
        format!(
            r#""a": (kind: "rectangle", plane: "wall"), "out": (kind: "transform", shapes: (from: "a"), rotate: (0, {turn}, 0))"#
        )
    };
    assert_eq!(counts(&pane(0), &pane(180)), [0, 0, 0, 1, 0]);
}

#[test]
fn labels_are_compared_and_counters_and_measures_are_not() {
    let tagged = |count: usize, name: &str, value: &str| {
        posts(count, "").replace(r#""merge""#, &format!(r#""tag", name: "{name}", value: "{value}""#))
    };
    let kitchens = tagged(3, "name", "'Kitchen'");
    assert_eq!(counts(&kitchens, &tagged(3, "name", "if(i == 1, 'Bed', 'Kitchen')")), [2, 0, 0, 0, 1]);
    assert_eq!(counts(&kitchens, &tagged(4, "name", "'Kitchen'")), [3, 1, 0, 0, 0]);
    assert_eq!(counts(&kitchens, &posts(3, "")), [0, 0, 0, 0, 3]);
    assert_eq!(counts(&tagged(3, "fire", "30"), &tagged(3, "fire", "30 + 30 * (i == 0)")), [2, 0, 0, 0, 1]);
    assert_eq!(counts(&posts(3, ""), &posts(3, "").replace("merge", "inspect")), [3, 0, 0, 0, 0]);

    let room = |name: &str| {
        graph(&format!(
            r#""plan": (kind: "rectangle"), "named": (kind: "tag", shapes: (from: "plan"), name: "name", value: "'{name}'"),
            "out": (kind: "element", shapes: (from: "named"), class: "space")"#
        ))
    };
    assert_eq!(between(&room("Kitchen"), &room("Bed")).elements("space").changed, 1);
}

#[test]
fn a_number_that_an_import_brings_is_compared() {
    let folder = Folder::new(&graph(r#""out": (kind: "import_outlines", path: "lot.geojson", unit: "m")"#));
    let lot = |price: usize| {
        format!(
            r#"{{"type": "Feature", "properties": {{"price": {price}}},
            "geometry": {{"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 0]]]}}}}"#
        )
    };
    folder.write("lot.geojson", lot(1));
    folder.write("new/lot.geojson", lot(2));
    folder.write("new/model.ron", folder.read("model.ron"));
    mentions(&folder.run("diff model.ron new/model.ron").out, &["1 item changed"]);
}

#[test]
fn a_plan_is_the_same_or_has_moved_whether_its_frame_or_its_points_place_it() {
    let slab = |at: [f64; 2], shift: [f64; 2], turn: f64, far: f64| {
        let (sin, cos) = f64::sin_cos(turn);
        let points = [(0.0, 0.0), (12.3, 0.0), (far, 8.7), (0.0, 8.1)]
            .map(|(u, v)| format!("({}, {})", shift[0] + cos * u - sin * v, shift[1] + sin * u + cos * v));
        format!(
            r#""plan": (kind: "polygon", points: [{}], at: ({}, 0, {})), "out": (kind: "extrude", profile: (from: "plan"), height: 9)"#,
            points.join(", "),
            at[0],
            at[1]
        )
    };
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..20 {
        let place = [5e5 + random.f64() * 1e5, -5e6 - random.f64() * 1e6];
        let framed = slab(place, [0.0; 2], 0.0, 12.0);
        assert_eq!(counts(&framed, &slab([0.0; 2], place, 0.0, 12.0)), [1, 0, 0, 0, 0]);
        assert_eq!(counts(&framed, &slab([0.0; 2], place, 0.0, 12.0001)), [0, 0, 0, 0, 1]);
        assert_eq!(counts(&framed, &slab(place, [5.0, 0.0], 0.0, 12.0)), [0, 0, 0, 1, 0]);
        assert_eq!(counts(&framed, &slab([0.0; 2], place, 0.4, 12.0)), [0, 0, 0, 1, 0]);
    }
}

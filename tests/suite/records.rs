//! What schedules, drawings and IFC read from the records of storeys, walls and members.

use crate::anywhere::graphs_everywhere;
use crate::ifc::File;
use crate::rooms::TWO_ROOMS;
use crate::*;
use std::collections::BTreeSet;

fn plain(nodes: &str) -> Folder {
    Folder::new(&graphs_everywhere(nodes)[0])
}

/// Of the row that starts with these cells, in every place.
#[track_caller]
fn scheduled(nodes: &str, flags: &str, row: &str, figures: &[(&str, f64)]) {
    for text in graphs_everywhere(nodes) {
        let table = Folder::new(&text).ok(&format!("schedule model.ron{flags}"));
        let heading: Vec<&str> = table.lines().next().unwrap().split(',').collect();
        let line = table
            .lines()
            .find(|line| line.starts_with(&format!("{row},")))
            .unwrap_or_else(|| panic!("{table}"));
        for (column, want) in figures {
            let cell = line.split(',').nth(heading.iter().position(|name| name == column).unwrap()).unwrap();
            assert!(
                (cell.parse::<f64>().unwrap() - want).abs() < 1e-4,
                "{column} should be {want} in {table}"
            );
        }
    }
}

fn levels(nodes: &str) -> Vec<f64> {
    let file = File::of(&plain(nodes), "");
    let mut levels: Vec<f64> =
        file.all("IFCBUILDINGSTOREY").iter().map(|storey| storey[9].parse().unwrap()).collect();
    levels.sort_by(f64::total_cmp);
    levels
}

const FLOORS: &str = r#""plan": (kind: "rectangle", HERE, width: 10, height: 8), "floors": (kind: "storeys", shapes: (from: "plan"), count: 2)"#;

#[test]
fn a_tower_on_a_podium_a_copied_floor_and_a_parapet_have_their_true_storeys() {
    let tower = format!(
        r#"{FLOORS}, "inset": (kind: "offset", shapes: (from: "floors", output: "top"), distance: -2),
        "tower": (kind: "storeys", shapes: (from: "inset"), count: 2, height: 4),
        "out": (kind: "wall", shapes: [(from: "floors"), (from: "tower")], height: "storey_height")"#
    );
    assert_eq!(levels(&tower), [0.0, 3.0, 6.0, 10.0]);
    scheduled(&tower, " --by storey", "wall,3", &[("count", 4.0), ("area", 18.8 * 4.0)]);
    let copied = format!(
        r#"{FLOORS}, "walls": (kind: "wall", shapes: (from: "floors")), "out": (kind: "repeat", shapes: (from: "walls"), count: 2, step: (0, 6, 0))"#
    );
    assert_eq!(levels(&copied), [0.0, 3.0, 6.0, 9.0]);
    let parapet = format!(
        r#"{FLOORS}, "out": (kind: "wall", shapes: [(from: "floors"), (from: "floors", output: "top")], height: "if(storey < 2, 3, 1)")"#
    );
    let file = File::of(&plain(&parapet), "");
    assert_eq!(
        file.column("IFCBUILDINGSTOREY", 2),
        BTreeSet::from(["'Ground floor'", "'Floor 1'", "'Roof'"])
    );
}

#[test]
fn each_house_of_a_stepped_terrace_has_its_own_levels_and_all_share_one_plan() {
    let terrace = r#""steps": (kind: "repeat", count: 3, step: (6, 1.5, 0)), "plots": (kind: "rectangle", on: (from: "steps"), width: 6, height: 9),
        "floors": (kind: "storeys", shapes: (from: "plots"), count: 1), "out": (kind: BUNDLED: "facade", floors: (from: "floors"))"#;
    assert_eq!(levels(terrace), [0.0, 1.5, 3.0]);
    let folder = plain(terrace);
    folder.ok("drawings model.ron -o set.pdf");
    // One plan, the roof, four elevations, a section and the tables.
    assert_eq!(crate::sheets::pages(&folder, "set.pdf").len(), 8);
}

#[test]
fn a_new_bay_and_a_house_less_leave_the_other_ids_alone() {
    let nodes = r#""places": (kind: "repeat", count: 3, step: (30, 0, 0)), "kept": (kind: "filter", shapes: (from: "places"), keep: true),
        "plan": (kind: "polygon", on: (from: "kept"), points: [(0, 0), (12, 0), (12, 8), (0, 8)]),
        "floors": (kind: "storeys", shapes: (from: "plan"), count: 1), "out": (kind: BUNDLED: "facade", floors: (from: "floors"), door: "none")"#;
    let before = File::of(&plain(nodes), "");
    let with_bay = File::of(
        &plain(&nodes.replace("(0, 0), (12, 0)", "(0, 0), (4, 0), (4, -2), (8, -2), (8, 0), (12, 0)")),
        "",
    );
    let without_first = File::of(&plain(&nodes.replace("keep: true", r#"keep: "i > 0""#)), "");
    let shared = |after: &File, kind| before.column(kind, 0).intersection(&after.column(kind, 0)).count();
    // Three sides of each house have eight windows, and what is left of the fourth has one.
    assert_eq!((shared(&with_bay, "IFCWINDOW"), shared(&with_bay, "IFCWALL")), (3 * 9, 3 * 4));
    let names = |file: &File| {
        file.all("IFCBUILDING").iter().map(|own| (own[2].clone(), own[0].clone())).collect::<BTreeSet<_>>()
    };
    let ids = |file: &File| names(file).into_iter().map(|(_, id)| id).collect::<Vec<_>>();
    assert_eq!(ids(&without_first), ids(&before)[1..]);
}

#[test]
fn members_have_the_lengths_of_their_paths_and_a_roof_its_sloping_area() {
    let rafter = r#""line": (kind: "polyline", HERE, points: [(0, 0, 0), (4, 3, 0)]), "section": (kind: "rectangle", width: 0.1, height: 0.2, plane: "wall"),
        "member": (kind: "sweep", path: (from: "line"), profile: (from: "section")), "out": (kind: "element", shapes: (from: "member"), class: "beam")"#;
    scheduled(rafter, "", "beam", &[("length", 5.0)]);
    let roof = r#""plan": (kind: "rectangle", HERE, width: 10, height: 8), "out": (kind: BUNDLED: "finished_roof", plan: (from: "plan"), style: "hip", pitch: 60, overhang: 0)"#;
    scheduled(roof, " --by type", "other,Gutter", &[("length", 36.0)]);
    scheduled(roof, "", "roof", &[("area", 80.0), ("slope_area", 160.0)]);
}

#[test]
fn a_layered_wall_is_one_wall_with_a_row_for_each_layer_and_a_layer_set() {
    let wall = r#""plan": (kind: "rectangle", HERE, width: 10, height: 8), "out": (kind: "wall", shapes: (from: "plan"), layers: "brick 0.1 | block 0.2")"#;
    scheduled(wall, "", "wall", &[("count", 4.0), ("length", 34.8), ("area", 104.4)]);
    scheduled(wall, " --by layer", "wall,brick", &[("area", 35.6 * 3.0), ("volume", 10.68)]);
    let file = File::of(&plain(wall), "");
    assert_eq!(file.column("IFCMATERIALLAYER", 1), BTreeSet::from(["0.1", "0.2"]));
    assert_eq!(file.kinds("IFCRELASSOCIATESMATERIAL", 5), ["IFCMATERIALLAYERSET"]);
}

#[test]
fn a_niche_leaves_a_wall_its_thickness_and_its_gross_area() {
    let nodes = r#""line": (kind: "polyline", points: [(0, 0, 0), (10, 0, 0)]), "wall": (kind: "wall", shapes: (from: "line"), side: "centre"),
        "box": (kind: "box", x: 2, y: 2, z: 0.4, at: (5, 1.5, 0.15)), "niche": (kind: "element", shapes: (from: "box"), class: "opening"),
        "out": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "niche"))"#;
    let folder = plain(nodes);
    File::of(&folder, "");
    mentions(
        &folder.read("a.ifc"),
        &["('Width',$,$,0.3,", "('GrossSideArea',$,$,30.,", "('NetSideArea',$,$,26.,"],
    );
}

#[test]
fn floor_area_is_counted_once_by_room_flat_and_storey() {
    let flats = format!(
        r#"{FLOORS}, "one": (kind: "tag", shapes: (from: "floors"), name: "flat", value: 1),
        "duplex": (kind: "element", shapes: (from: "one"), class: "space", type: "Flat", by: "flat"),
        "halves": (kind: "split", shapes: (from: "one"), pattern: "~1 | ~1"), "walls": (kind: "partitions", shapes: (from: "halves")),
        "out": (kind: "merge", shapes: [(from: "duplex"), (from: "walls", output: "spaces")])"#
    );
    let net = 9.3 * 7.4;
    scheduled(&flats, " --by flat", "space,1", &[("count", 5.0), ("area", 2.0 * net), ("gross_area", 160.0)]);
    scheduled(&flats, " --by storey", "space,1", &[("area", net), ("gross_area", 80.0)]);
    scheduled(&flats, " --by type", "space,Flat", &[("count", 1.0), ("area", 160.0)]);
}

#[test]
fn a_space_leaves_out_the_well_under_it() {
    let nodes = format!(
        r#"{FLOORS}, "well": (kind: "box", HERE, x: 2, z: 3, at: (0, 3, 0)),
        "slabs": (kind: BUNDLED: "slabs", floors: (from: "floors"), voids: (from: "well")), "walls": (kind: "partitions", shapes: (from: "floors")),
        "out": (kind: "merge", shapes: [(from: "slabs"), (from: "walls", output: "spaces")])"#
    );
    scheduled(&nodes, " --by storey", "space,0", &[("area", 9.4 * 7.4), ("gross_area", 80.0)]);
    scheduled(&nodes, " --by storey", "space,1", &[("area", 9.4 * 7.4 - 6.0), ("gross_area", 80.0)]);
}

#[test]
fn context_is_not_counted_nor_in_ifc_and_hides_no_elevation() {
    let folder = Folder::new(
        r#"(format: 2, nodes: {"plan": (kind: "rectangle", width: 4, height: 4), "walls": (kind: "wall", shapes: (from: "plan")),
        "plot": (kind: "rectangle", width: 30, height: 5, at: (0, 0, 10)), "block": (kind: "wall", shapes: (from: "plot"), height: 9)},
        outputs: {"house": (from: "walls"), "neighbour": (from: "block", context: true)})"#,
    );
    mentions(&folder.ok("schedule model.ron"), &["wall,4,14.8,"]);
    assert!(!folder.ok("schedule model.ron --items").contains("neighbour"));
    assert_eq!(File::of(&folder, "").all("IFCWALL").len(), 4);
    folder.ok("section model.ron --elevation south -o a.svg");
    assert!(folder.read("a.svg").contains("house-beyond") && !folder.read("a.svg").contains("neighbour"));
    mentions(&folder.ok("stats model.ron"), &["neighbour"]);
}

#[test]
fn panels_and_mullions_are_a_curtain_wall() {
    let nodes = r#""face": (kind: "rectangle", HERE, plane: "wall", width: 6, height: 3),
        "grid": (kind: "panels", shapes: (from: "face"), width: 2, height: 3),
        "out": (kind: "merge", shapes: [(from: "grid"), (from: "grid", output: "mullions")])"#;
    scheduled(nodes, "", "curtain_wall", &[("count", 1.0)]);
    scheduled(nodes, "", "panel", &[("count", 3.0)]);
    let file = File::of(&plain(nodes), "");
    assert_eq!(["IFCCURTAINWALL", "IFCPLATE"].map(|kind| file.all(kind).len()), [1, 3]);
}

#[test]
fn a_door_keeps_its_mark_its_hand_and_its_way_and_one_in_no_wall_is_named() {
    let house = |door: &str, cutters: &str| {
        plain(&format!(
            r#"{TWO_ROOMS}, "walls": (kind: "partitions", shapes: (from: "halves")),
            "way": (kind: "filter", shapes: (from: "walls", output: "sides"), keep: "way_in"),
            "door": (kind: BUNDLED: "door", on: (from: "way"), mark: "D9", {door}), "none": (kind: "switch"),
            "cut": (kind: "subtract", shapes: (from: "walls"), cutters: {cutters}), "out": (kind: "merge", shapes: [(from: "cut"), (from: "door")])"#
        ))
    };
    let cutter = r#"(from: "door", output: "cutter")"#;
    for (door, operation) in [
        (r#"hand: "right""#, ".SINGLE_SWING_RIGHT."),
        (r#"hand: "right", opens: "out""#, ".SINGLE_SWING_LEFT."),
        (r#"operation: "sliding""#, ".SLIDING_TO_LEFT."),
        (r#"operation: "double""#, ".DOUBLE_DOOR_SINGLE_SWING."),
    ] {
        let folder = house(door, cutter);
        let file = File::of(&folder, "");
        assert_eq!([&file.all("IFCDOORTYPE")[0][10], &file.all("IFCDOOR")[0][7]], [operation, "'D9'"]);
        assert_eq!(folder.run("schedule model.ron").err, "");
    }
    mentions(
        &house("", r#"(from: "none")"#).run("schedule model.ron").err,
        &["the door at (0, 1.1, 0)", "in no opening"],
    );
}

#[test]
fn a_union_of_many_partitions_is_taken_apart_into_them() {
    let grid = r#""rows": (kind: "grid", HERE, columns: 1, rows: 5, row_step: 4), "corridors": (kind: "polyline", on: (from: "rows"), points: [(-8, 0, 0), (8, 0, 0)]),
        "cells": (kind: "grid", HERE, columns: 5, rows: 4, column_step: 4, row_step: 4), "crossings": (kind: "polyline", on: (from: "cells"), points: [(0, 0, -2), (0, 0, 2)]),
        "walls": (kind: "wall", shapes: [(from: "corridors"), (from: "crossings")], side: "centre", thickness: 0.2), "out": (kind: "union", shapes: (from: "walls"))"#;
    scheduled(grid, "", "wall", &[("count", 25.0), ("volume", 3.0 * (16.2 * 16.2 - 16.0 * 3.8 * 3.8))]);
}

#[test]
fn walls_that_slope_to_a_roof_enclose_a_plain_space_as_level_ones_do() {
    let folder = plain(
        r#""plan": (kind: "rectangle", width: 6, height: 4), "room": (kind: "element", shapes: (from: "plan"), class: "space"),
        "lid": (kind: "box", x: 20, y: 4, z: 20), "roof": (kind: "transform", shapes: (from: "lid"), rotate: (15, 0, 0), translate: (0, 6, 0)),
        "walls": (kind: "wall", shapes: (from: "plan"), side: "outside", up_to: (from: "roof")),
        "out": (kind: "merge", shapes: [(from: "room"), (from: "walls")])"#,
    );
    let table = folder.ok("schedule model.ron");
    let space = table.lines().find(|row| row.starts_with("space")).unwrap();
    near(space.rsplit(',').next().unwrap().parse().unwrap(), 6.6 * 4.6);
}

//! What a graph can ask of its own shapes, and how it takes them apart.

use crate::anywhere::*;
use crate::*;

/// Boxes of 2 × 3 × 4, 4 × 3 × 4 and 6 × 3 × 4, whose centres are 10 apart.
const ROW: &str = r#""spots": (kind: "grid", HERE, columns: 3, rows: 1, column_step: 10),
    "numbered": (kind: "inspect", shapes: (from: "spots"), prefix: "spot_"),
    "named": (kind: "tag", shapes: (from: "numbered"), name: "use", value: "if(spot_index == 1, 'shop', 'flat')"),
    "row": (kind: "box", on: (from: "named"), x: "2 + 2 * spot_index", y: 3, z: 4),
    "known": (kind: "inspect", shapes: (from: "row"))"#;

fn of_row(node: &str) -> String {
    format!(r#"{ROW}, "got": (kind: {node}, shapes: (from: "known"))"#)
}

#[test]
fn an_item_knows_its_size_and_its_place_in_the_list() {
    let known = of_row(r#""merge""#);
    holds(&known, 3, "count == 3 && size_x == 2 + 2 * index && size_y == 3 && size_z == 4");
    holds(&known, 3, "volume == 12 * size_x && area == 24 + 14 * size_x && abs(top - bottom - 3) < 1e-8");
}

#[test]
fn near_measures_between_surfaces_and_brings_the_tags_along() {
    let others = of_row(r#""near", to: (from: "known"), except: "index""#);
    holds(&others, 1, "index == 0 && abs(near - 7) < 1e-7 && near_use == 'shop'");
    holds(&others, 2, "index > 0 && abs(near - 5) < 1e-7 && near_index == 3 - index");
    holds(&of_row(r#""near", to: (from: "known"), except: "count""#), 3, "near == 1e9");
    let held = r#""big": (kind: "box", HERE, x: 9, y: 9, z: 9), "small": (kind: "sphere", HERE),
        "got": (kind: "near", shapes: (from: "small"), to: (from: "big"))"#;
    holds(held, 1, "near == 0");
}

#[test]
fn a_facade_is_covered_by_its_neighbour_and_not_by_its_own_mass() {
    for gap in [0.0, 0.002, -0.002] {
        let nodes = format!(
            r#""plan": (kind: "rectangle", HERE, width: 10, height: 6), "mass": (kind: "extrude", profile: (from: "plan"), height: 6),
            "shed": (kind: "box", HERE, x: 4, y: 3, z: 3, at: ({}, 1.5, 0)),
            "sides": (kind: "sides", shapes: (from: "plan"), height: 6),
            "got": (kind: "covered", shapes: (from: "sides"), by: [(from: "mass"), (from: "shed"), (from: "shed")])"#,
            7.0 + gap
        );
        holds(&nodes, 3, "covered == 0");
        holds(&nodes, 1, "width == 6 && abs(covered - 0.25) < 1e-6");
    }
}

#[test]
fn a_solid_is_covered_by_volume() {
    let nodes = r#""beam": (kind: "box", HERE, x: 10, y: 1, z: 1), "wall": (kind: "box", HERE, x: 3, y: 5, z: 5),
        "got": (kind: "covered", shapes: (from: "beam"), by: (from: "wall"))"#;
    holds(nodes, 1, "abs(covered - 0.3) < 1e-7");
}

#[test]
fn totals_go_by_tags() {
    let total = |how: &str| of_row(&format!(r#""total", value: "size_x", by: "use, count", how: "{how}""#));
    holds(&total("sum"), 3, "total == if(use == 'flat', 8, 4)");
    holds(&total("mean"), 3, "total == 4");
    holds(&total("min"), 3, "total == if(use == 'flat', 2, 4)");
    holds(&total("max"), 3, "total == if(use == 'flat', 6, 4)");
    holds(&total("running"), 3, "total == 2 ^ (index + 1)");
    let numbers = r#", "both": (kind: "number", a: (from: "got", output: "value"), b: (from: "got", output: "groups"), value: "a * b"),
        "out": (kind: "box", HERE, x: (from: "both"), y: 1, z: 1)"#;
    solid_everywhere(&(total("sum") + numbers), 24.0, 98.0, 0);
}

#[test]
fn sorting_keeps_ties_in_order_either_way() {
    let sorted = |descending: bool| {
        format!(
            r#"{ROW}, "sorted": (kind: "sort", shapes: (from: "known"), by: "use", descending: {descending}),
            "got": (kind: "inspect", shapes: (from: "sorted"), prefix: "new_")"#
        )
    };
    holds(&sorted(false), 3, "new_index == if(index == 0, 0, 3 - index)");
    holds(&sorted(true), 3, "new_index == if(index == 2, 2, 1 - index)");
}

#[test]
fn booleans_keep_to_their_own_tag() {
    holds(&of_row(r#""union", by: "use""#), 2, "true");
    let cut = format!(
        r#"{ROW}, "bars": (kind: "box", on: (from: "named"), x: 99, y: "if(use == 'shop', 1, 2)", z: 9),
        "shop": (kind: "filter", shapes: (from: "known"), keep: "use == 'shop'"),
        "out": (kind: "subtract", shapes: (from: "shop"), cutters: (from: "bars"), by: "use")"#
    );
    solid_everywhere(&cut, 32.0, 96.0, 0);
}

#[test]
fn texts_are_joined_and_searched() {
    let named = of_row(r#""tag", name: "label", value: "use + '-' + (index + 1)""#);
    holds(&named, 1, "label == 'flat-3'");
    holds(&named, 2, "starts_with(label, 'fl') && contains(label, 't-') && !starts_with(label, 'at')");
}

const HIP: &str = r#""plan": (kind: "polygon", HERE, points: [(0, 0), (10, 0), (10, 4), (4, 4), (4, 10), (0, 10)]),
    "roof": (kind: "roof", shapes: (from: "plan"), pitch: 45)"#;

#[test]
fn faces_cover_the_surface_and_know_their_slope() {
    let faces = |name: &str| format!(r#"{HIP}, "{name}": (kind: "faces", shapes: (from: "roof"))"#);
    area_everywhere(&faces("out"), 7, 64.0 * (1.0 + 2f64.sqrt()));
    holds(&faces("got"), 6, "slope == 45 && abs(height - sqrt(8)) < 1e-7");
    holds(&faces("got"), 1, "slope == 180");
}

#[test]
fn a_face_keeps_its_holes_and_looks_out() {
    let nodes = r#""wall": (kind: "box", HERE, x: 6, y: 4, z: 1), "hole": (kind: "box", HERE, x: 2, y: 1, z: 3),
        "cut": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "hole")),
        "faces": (kind: "faces", shapes: (from: "cut")), "known": (kind: "inspect", shapes: (from: "faces")),
        "got": (kind: "covered", shapes: (from: "known"), by: (from: "cut"))"#;
    holds(nodes, 10, "covered == 0");
    holds(nodes, 2, "abs(area - 22) < 1e-7 && width == 6 && height == 4 && slope == 90");
}

#[test]
fn edges_tell_ridges_from_valleys() {
    let edges = format!(r#"{HIP}, "got": (kind: "edges", shapes: (from: "roof"))"#);
    holds(&edges, 2, "slope == 0 && angle == 90");
    holds(&edges, 5, "slope > 35 && angle == 60");
    holds(&edges, 1, "angle == -60");
    holds(&edges, 6, "angle == 135");
    let posts = format!(
        r#"{HIP}, "edges": (kind: "edges", shapes: (from: "roof")), "ends": (kind: "divide", shapes: (from: "edges"), steps: 1),
        "posts": (kind: "box", on: (from: "ends"), y: 2), "got": (kind: "inspect", shapes: (from: "posts"))"#
    );
    holds(&posts, 28, "abs(top - bottom - 2) < 1e-6");
}

#[test]
fn a_piece_keeps_its_cavity() {
    let nodes = format!(
        r#"{ROW}, "one": (kind: "union", shapes: (from: "row")), "void": (kind: "box", HERE, x: 1, y: 1, z: 1),
        "hollow": (kind: "subtract", shapes: (from: "one"), cutters: (from: "void")),
        "pieces": (kind: "pieces", shapes: (from: "hollow")), "got": (kind: "inspect", shapes: (from: "pieces"))"#
    );
    holds(&nodes, 3, "count == 3");
    holds(&nodes, 1, "abs(volume - 47) < 1e-6 && abs(area - 86) < 1e-6");
}

#[test]
fn traps_are_pointed_out() {
    let plan = r#""plan": (kind: "rectangle", width: 10, height: 6), "sides": (kind: "sides", shapes: (from: "plan"))"#;
    warned(
        &format!(r#"{plan}, "out": (kind: "roof", shapes: (from: "plan"), thickness: 1)"#),
        &["`thickness` has no effect", "hip"],
    );
    warned(
        &format!(
            r#"{plan}, "far": (kind: "transform", shapes: (from: "sides"), translate: (50, 0, 50)),
            "out": (kind: "roof", shapes: (from: "plan"), sides: (from: "far"))"#
        ),
        &["stands on no side", "item 0"],
    );
    let hidden = graph_with(
        &format!(r#"{plan}, "out": (kind: "box", on: (from: "sides"), x: "width")"#),
        r#"parameters: {"width": (value: 1)}"#,
    );
    let evaluation = Model::parse(&hidden).unwrap().evaluate().unwrap();
    mentions(evaluation.warnings().next().unwrap(), &["width", "parameter", "tag"]);
}

#[test]
fn a_level_face_faces_up_or_down() {
    let nodes = r#""block": (kind: "box", HERE), "got": (kind: "faces", shapes: (from: "block"))"#;
    holds(nodes, 2, "(facing == 'up' && slope == 0) || (facing == 'down' && slope == 180)");
    holds(nodes, 1, "facing == 'west'");
}

/// Of a group that runs for a triangle and its mirror image, which are tagged `use`.
fn for_each_triangle(body: &str, after: &str) -> Measures {
    let nodes = format!(
        r#""one": (kind: "polygon", plane: "wall", points: [(1, 0), (2, 0), (2, 1)]), "two": (kind: "mirror", shapes: (from: "one")),
        "used": (kind: "tag", shapes: (from: "two"), name: "use", value: 3),
        "runs": (kind: "group", group: "g", for_each: "lot", lot: (from: "used")), {after}"#
    );
    let group = format!(
        r#"groups: {{"g": (parameters: {{"which": (value: "use")}}, nodes: {{"lot": (kind: "input", name: "lot"), {body}}},
        outputs: {{"out": (from: "out")}})}}"#
    );
    Model::parse(&graph_with(&nodes, &group)).unwrap().evaluate().unwrap().measure("model").unwrap()
}

#[test]
fn a_run_of_a_group_is_told_all_that_it_asks() {
    let whole = r#""out": (kind: "merge", shapes: (from: "runs"))"#;
    let copied = r#""near": (kind: "near", shapes: (from: "lot"), to: (from: "lot")),
        "out": (kind: "box", on: (from: "near"), x: "tag('near_use', 1)")"#;
    near(for_each_triangle(copied, whole).volume, 6.0);
    let templated = r#""out": (kind: "total", shapes: (from: "lot"), by: "{which}")"#;
    assert_eq!(for_each_triangle(templated, whole).items, 2);
    let unique = r#""types": (kind: "total", shapes: (from: "runs"), by: "panel_type"),
        "out": (kind: "filter", shapes: (from: "types"), keep: "total == 1")"#;
    assert_eq!(for_each_triangle(r#""out": (kind: "panels", shapes: (from: "lot"))"#, unique).items, 2);
}

#[test]
fn near_looks_no_further_than_it_is_asked_to() {
    let nodes = r#""post": (kind: "box", HERE), "row": (kind: "grid", HERE, columns: 5, rows: 1, column_step: 2),
        "got": (kind: "near", shapes: (from: "row"), to: (from: "post"), within: 1.5)"#;
    holds(nodes, 5, "near == if(column == 2, 0, if(column % 2, 1.5, 1e9))");
}

#[test]
fn the_nearest_of_another_set_is_found_past_all_of_an_items_own() {
    let nodes = r#""plots": (kind: "grid", HERE, columns: 12, rows: 5, column_step: 3, row_step: 3),
        "houses": (kind: "box", on: (from: "plots")), "sets": (kind: "tag", shapes: (from: "houses"), name: "estate", value: "column < 7"),
        "got": (kind: "near", shapes: (from: "sets"), to: (from: "sets"), except: "estate")"#;
    crate::anywhere::holds(nodes, 60, "abs(near - (3 * abs(column - 6.5) + 0.5)) < 1e-6");
}

#[test]
fn a_panel_in_a_long_ribbed_bank_is_covered_by_just_what_stands_before_it() {
    let nodes = r#""row": (kind: "grid", HERE, columns: 201, rows: 1, column_step: 1),
        "ribs": (kind: "box", on: (from: "row"), x: 0.5, y: 2, z: 1, at: (0, 1, 0)), "sill": (kind: "box", HERE, x: 300, y: 1, z: 1),
        "bank": (kind: "union", shapes: [(from: "sill"), (from: "ribs")]),
        "panel": (kind: "rectangle", HERE, plane: "wall", width: 4, height: 4, at: (0.1, 2, 0)),
        "got": (kind: "covered", shapes: (from: "panel"), by: (from: "bank"))"#;
    crate::anywhere::holds(nodes, 1, "abs(covered - (4 * 0.5 + 2 * 1.5) / 16) < 1e-6");
}

//! Schedules of whole elements.

use crate::anywhere::graphs_everywhere;
use crate::*;

/// A wall 0.3 thick and 3 high inside the node `plan`, with a window of 1.2 by 1.5 in each side.
pub const HUT: &str = r#""sides": (kind: "sides", shapes: (from: "plan")),
    "windows": (kind: "group", file: "corbel:library", group: "window", on: (from: "sides")),
    "shell": (kind: "wall", shapes: (from: "plan")),
    "walls": (kind: "subtract", shapes: (from: "shell"), cutters: (from: "windows", output: "cutter")),
    "hut": (kind: "merge", shapes: [(from: "walls"), (from: "windows")])"#;

/// Its first cells, joined by commas; and its count, length, area and volume.
type Row = (String, [f64; 4]);

#[track_caller]
fn schedule(graph: &str, flags: &str) -> Vec<Row> {
    let table = Folder::new(graph).ok(&format!("schedule model.ron{flags}"));
    let columns = table.lines().next().unwrap().split(',').position(|name| name == "volume").unwrap() + 1;
    let row = |line: &str| {
        let cells: Vec<&str> = line.split(',').take(columns).collect();
        let (names, figures) = cells.split_last_chunk().unwrap();
        (names.join(","), figures.map(|figure| figure.parse().unwrap()))
    };
    table.lines().skip(1).map(row).collect()
}

#[track_caller]
fn figures(rows: &[Row], name: &str) -> [f64; 4] {
    rows.iter().find(|row| row.0 == name).unwrap_or_else(|| panic!("no {name} in {rows:?}")).1
}

#[track_caller]
fn has(rows: &[Row], name: &str, want: &[f64], tolerance: f64) {
    let got = figures(rows, name);
    let is_right = got.iter().zip(want).all(|(got, want)| (got - want).abs() <= tolerance);
    assert!(is_right, "{name} has {got:?}, and should have {want:?}");
}

fn hut(plan: &str, then: &str) -> String {
    format!(r#""plan": (kind: {plan}), {HUT}, "out": (kind: {then})"#)
}

const AS_IT_IS: &str = r#""merge", shapes: (from: "hut")"#;
const TEN_BY_SIX: &str = r#""rectangle", width: 10, height: 6"#;

#[test]
fn a_wall_is_counted_by_side_and_measured_along_its_middle_less_its_openings() {
    for (width, depth) in [(10.0, 6.0), (100.0, 60.0)] {
        let length = 2.0 * (width + depth) - 4.0 * 0.3;
        let area = 3.0 * length - 4.0 * 1.8;
        let plan = format!(r#""rectangle", HERE, width: {width}, height: {depth}"#);
        for graph in graphs_everywhere(&hut(&plan, AS_IT_IS)) {
            let rows = schedule(&graph, " --by mark,width,height");
            has(&rows, "wall,,,", &[4.0, length, area, 0.3 * area], 1e-4);
            has(&rows, "window,W1215,1.2,1.5", &[4.0, 4.8, 7.2], 1e-4);
        }
    }
}

#[test]
fn a_fascia_is_as_long_as_the_eaves() {
    for (width, depth) in [(10.0, 7.0), (100.0, 70.0)] {
        let nodes = format!(
            r#""plan": (kind: "rectangle", HERE, width: {width}, height: {depth}),
            "out": (kind: "group", file: "corbel:library", group: "finished_roof", plan: (from: "plan"), style: "hip", overhang: 0.4)"#
        );
        for graph in graphs_everywhere(&nodes) {
            let length = figures(&schedule(&graph, " --by type"), "other,Fascia")[1];
            assert!((length - 2.0 * (width + depth + 4.0 * 0.4)).abs() < 1e-4, "{length}");
        }
    }
}

#[test]
fn a_surveyed_side_is_one_wall() {
    let plan =
        r#""polygon", points: [(0, 0), (4, 0.002), (10.003, -0.001), (10, 6.002), (7, 5.997), (-0.002, 6)]"#;
    let nodes = format!(r#""plan": (kind: {plan}), "out": (kind: "wall", shapes: (from: "plan"))"#);
    has(&schedule(&graph(&nodes), ""), "wall", &[4.0, 30.8, 92.4, 27.72], 0.1);
}

#[test]
fn elements_outlive_copies_paint_and_forks() {
    let ways = [
        (r#""repeat", shapes: (from: "hut"), count: 3, step: (20, 0, 0)"#, 3.0),
        (r#""mirror", shapes: (from: "hut"), offset: 30"#, 2.0),
        (r##""paint", shapes: (from: "hut"), colour: "#123456""##, 1.0),
        (r#""merge", shapes: [(from: "hut"), (from: "hut")]"#, 1.0),
        (
            r#""merge", shapes: [(from: "hut"), (from: "moved")]),
            "moved": (kind: "transform", shapes: (from: "hut"), translate: (30, 0, 0)"#,
            2.0,
        ),
        // Frames and glass part company, and meet again.
        (
            r##""merge", shapes: [(from: "painted"), (from: "odd", output: "rest")]),
            "counted": (kind: "inspect", shapes: (from: "hut")),
            "odd": (kind: "filter", shapes: (from: "counted"), keep: "index % 2 == 1"),
            "painted": (kind: "paint", shapes: (from: "odd"), colour: "#123456""##,
            1.0,
        ),
    ];
    for (way, huts) in ways {
        let rows = schedule(&graph(&hut(TEN_BY_SIX, way)), "");
        has(&rows, "wall", &[4.0 * huts, 30.8 * huts, 85.2 * huts], 1e-5);
        has(&rows, "window", &[4.0 * huts, 4.8 * huts, 7.2 * huts], 1e-5);
    }
}

#[test]
fn equal_windows_share_a_mark_and_others_do_not() {
    let nodes = r#""spots": (kind: "repeat", count: 5, step: (4, 0, 0)),
        "windows": (kind: "group", file: "corbel:library", group: "window", on: (from: "spots"), width: "if(i < 2, 2, 1)", arched: "i == 4"),
        "door": (kind: "group", file: "corbel:library", group: "door"),
        "out": (kind: "merge", shapes: [(from: "windows"), (from: "door")])"#;
    let rows = schedule(&graph(nodes), " --by type,width,height");
    let counts: Vec<(&str, f64)> = rows.iter().map(|(name, figures)| (name.as_str(), figures[0])).collect();
    let want = [
        ("window,W1015,1,1.5", 2.0),
        ("window,W1015b,1,1.5", 1.0),
        ("window,W2015,2,1.5", 2.0),
        ("door,D1122,1.1,2.2", 1.0),
    ];
    assert_eq!(counts, want);
}

#[test]
fn spaces_and_slabs_give_floor_area_by_storey_and_use() {
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 10, height: 6),
        "floors": (kind: "storeys", shapes: (from: "plan"), count: 2),
        "used": (kind: "tag", shapes: (from: "floors"), name: "use", value: "if(storey, 'flat', 'shop')"),
        "spaces": (kind: "element", shapes: (from: "used"), class: "space"),
        "plates": (kind: "extrude", profile: (from: "used"), height: -0.2),
        "slabs": (kind: "element", shapes: (from: "plates"), class: "slab"),
        "out": (kind: "merge", shapes: [(from: "spaces"), (from: "slabs")])"#;
    for graph in graphs_everywhere(nodes) {
        let rows = schedule(&graph, " --by storey,use");
        assert_eq!(rows.len(), 4);
        has(&rows, "slab,0,shop", &[1.0, 32.0, 60.0, 12.0], 1e-5);
        has(&rows, "space,1,flat", &[1.0, 32.0, 60.0], 1e-5);
    }
}

#[test]
fn items_that_share_a_tag_are_one_element_and_overlaps_count_once_in_its_area() {
    let nodes = r#""spots": (kind: "repeat", count: 4, step: (1, 1, 0)),
        "blocks": (kind: "box", on: (from: "spots"), x: 2, y: 1, z: 3),
        "paired": (kind: "tag", shapes: (from: "blocks"), name: "pair", value: "floor(i / 2)"),
        "out": (kind: "element", shapes: (from: "paired"), class: "balcony", type: "=Stepped", by: "pair")"#;
    has(&schedule(&graph(nodes), " --by type"), "balcony,'=Stepped", &[2.0, 6.0, 18.0, 24.0], 1e-6);
    refused(&graph(&nodes.replace(r#"by: "pair""#, r#"by: "pear""#)), &["out", "pear"]);
}

#[test]
fn a_tall_wall_is_divided_at_the_floors() {
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 10, height: 6),
        "floors": (kind: "storeys", shapes: (from: "plan"), count: 3),
        "spaces": (kind: "element", shapes: (from: "floors"), class: "space"),
        "shell": (kind: "wall", shapes: (from: "plan"), height: 9),
        "out": (kind: "merge", shapes: [(from: "spaces"), (from: "shell")])"#;
    for graph in graphs_everywhere(nodes) {
        let rows = schedule(&graph, " --by storey");
        (0..3).for_each(|storey| has(&rows, &format!("wall,{storey}"), &[4.0, 30.8, 92.4, 27.72], 1e-4));
    }
}

#[test]
fn the_apartments_have_their_true_counts() {
    let rows = schedule(&read("graphs/apartments.ron"), "");
    assert_eq!(["window", "door", "balcony"].map(|class| figures(&rows, class)[0]), [179.0, 1.0, 24.0]);
}

#[test]
fn what_is_no_element_counts_as_itself_and_an_unknown_column_is_named() {
    let nodes = r#""lump": (kind: "box"), "plan": (kind: "rectangle"), "roof": (kind: "roof", shapes: (from: "plan")),
        "line": (kind: "polyline", points: [(0, 0, 0), (3, 0, 4)]), "spot": (kind: "repeat", count: 1),
        "kerb": (kind: "tag", shapes: (from: "line"), name: "type", value: "'kerb'"),
        "out": (kind: "merge", shapes: [(from: "lump"), (from: "roof"), (from: "kerb"), (from: "spot")])"#;
    let folder = Folder::new(&graph(nodes));
    assert_eq!(folder.ok("schedule model.ron --elements"), folder.ok("schedule model.ron"));
    has(&schedule(&graph(nodes), ""), "item", &[3.0, 5.0, 6.0, 1.0], 1e-9);
    has(&schedule(&graph(nodes), " --by type"), "item,kerb", &[1.0, 5.0, 0.0, 0.0], 1e-9);
    let refusal = folder.run("schedule model.ron --elements --by story");
    assert_ne!(refusal.status, 0);
    mentions(&refusal.err, &["story", "storey"]);
}

#[test]
fn a_partition_that_is_united_with_a_shell_is_a_wall_too() {
    let partitions = [
        r#""wall", shapes: (from: "line"), thickness: 0.1, side: "centre""#,
        r#""box", HERE, x: 0.1, y: 3, z: 5.4, at: (0, 1.5, 0)"#,
    ];
    for partition in partitions {
        let nodes = format!(
            r#""plan": (kind: "rectangle", HERE, width: 10, height: 6), "shell": (kind: "wall", shapes: (from: "plan")),
            "line": (kind: "polyline", HERE, points: [(0, 0, -3), (0, 0, 3)]), "partition": (kind: {partition}),
            "out": (kind: "union", shapes: [(from: "shell"), (from: "partition")])"#
        );
        for graph in graphs_everywhere(&nodes) {
            has(&schedule(&graph, ""), "wall", &[5.0, 36.2, 108.6, 29.34], 1e-4);
        }
    }
}

#[test]
fn what_is_curved_tilted_or_deep_has_its_true_size() {
    let half_a_ring = r#""plan": (kind: "circle", radius: 5, segments: 128), "ring": (kind: "wall", shapes: (from: "plan"), side: "centre"),
        "half": (kind: "box", x: 20, y: 20, z: 20, at: (10, 0, 0)), "out": (kind: "subtract", shapes: (from: "ring"), cutters: (from: "half"))"#;
    let length = 64.0 * 10.0 * (std::f64::consts::PI / 128.0).sin();
    has(&schedule(&graph(half_a_ring), ""), "wall", &[1.0, length, 3.0 * length], 1e-4);

    let classed = |class: &str, nodes: &str| {
        graph(&format!(r#"{nodes}, "out": (kind: "element", shapes: (from: "it"), class: "{class}")"#))
    };
    let strut = r#""a": (kind: "box", x: 0.2, y: 4, z: 0.2), "it": (kind: "transform", shapes: (from: "a"), rotate: (0, 0, 45))"#;
    has(&schedule(&classed("column", strut), ""), "column", &[1.0, 4.0], 1e-6);
    let ring = r#""a": (kind: "rectangle", width: 10, height: 6), "it": (kind: "wall", shapes: (from: "a"), height: 0.4)"#;
    has(&schedule(&classed("beam", ring), ""), "beam", &[1.0, 30.8], 1e-6);
    for (width, height) in [(0.25, 2.0), (2.0, 0.25)] {
        let slit = classed("window", &format!(r#""it": (kind: "box", x: {width}, y: {height}, z: 0.3)"#));
        has(
            &schedule(&slit, " --by width,height"),
            &format!("window,{width},{height}"),
            &[1.0, width, 0.5],
            1e-6,
        );
    }
}

#[test]
fn a_stair_has_the_area_of_its_plan() {
    let nodes = r#""spot": (kind: "rectangle", HERE, width: 1, height: 1),
        "out": (kind: "group", file: "corbel:library", group: "straight_stair", on: (from: "spot"), width: 1.5)"#;
    for graph in graphs_everywhere(nodes) {
        // 3 m takes 17 steps, each 0.28 m deep.
        let area = figures(&schedule(&graph, ""), "stair")[2];
        assert!((area - 17.0 * 0.28 * 1.5).abs() < 1e-4, "{area}");
    }
}

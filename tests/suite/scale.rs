//! Small things against large ones, and graphs that ask for too much.

use crate::*;
use std::f64::consts::PI;

#[test]
fn tiles_and_strips_share_out_a_long_outline_with_holes() {
    let site = r#""star": (kind: "star", points: 90, outer: 20, inner: 14), "spots": (kind: "ring", count: 9, radius: 8),
        "wells": (kind: "circle", on: (from: "spots"), radius: 2, segments: 24), "site": (kind: "subtract", shapes: (from: "star"), cutters: (from: "wells"))"#;
    let area = 90.0 * 280.0 * (PI / 90.0).sin() - 9.0 * 48.0 * (PI / 12.0).sin();
    near(
        sound(&format!(r#"{site}, "out": (kind: "split", shapes: (from: "site"), pattern: "~2*")"#)).area,
        area,
    );
    for change in ["translate: (0, 0, 0)", "rotate: (0, 31, 0), scale: (-1, 1, 1)"] {
        let tiled = |node: &str| {
            sound(&format!(
                r#"{site}, "moved": (kind: "transform", shapes: (from: "site"), {change}), "grid": (kind: "grid", columns: 22, rows: 22),
                "tiles": (kind: "rectangle", on: (from: "grid"), width: 2, height: 2), "out": (kind: {node}: (from: "moved"), shapes: (from: "tiles"))"#
            ))
        };
        within(tiled(r#""intersect", with"#).area, area, 1e-5);
        within(tiled(r#""subtract", cutters"#).area, 44.0 * 44.0 - area, 1e-5);
    }
}

#[test]
fn blocks_share_out_a_large_solid() {
    for large in
        [r#""sphere", radius: 5, segments: 96"#, r#""torus", major: 4, minor: 1.5, segments: 96, sides: 24"#]
    {
        let nodes = format!(
            r#""large": (kind: {large}), "turned": (kind: "transform", shapes: (from: "large"), rotate: (20, 0, 0), scale: (-1, 1, 1)),
            "grid": (kind: "grid", columns: 6, rows: 6), "layers": (kind: "repeat", shapes: (from: "grid"), count: 6, step: (0, 2, 0)),
            "blocks": (kind: "box", on: (from: "layers"), x: 2, y: 2, z: 2, at: (0, -5, 0))"#
        );
        let with = |node: &str| sound(&format!(r#"{nodes}, "out": (kind: {node})"#));
        let whole = with(r#""merge", shapes: (from: "large")"#).volume;
        let inside = with(r#""intersect", shapes: (from: "blocks"), with: (from: "turned")"#);
        let outside = with(r#""subtract", shapes: (from: "blocks"), cutters: (from: "turned")"#);
        assert!(inside.closed && outside.closed);
        within(inside.volume, whole, 1e-5);
        within(outside.volume, 1728.0 - whole, 1e-5);
    }
}

#[test]
fn columns_fuse_to_slabs_in_any_order() {
    for order in [["floor", "columns", "ceiling"], ["columns", "ceiling", "floor"]] {
        let wires = order.map(|node| format!("(from: {node:?})")).join(", ");
        let nodes = format!(
            r#""grid": (kind: "grid", columns: 7, rows: 7), "columns": (kind: "cylinder", on: (from: "grid"), length: 3, segments: 4, at: (0, 2, 0)),
            "floor": (kind: "box", x: 20, z: 20), "ceiling": (kind: "box", x: 20, z: 20, at: (0, 4, 0)), "out": (kind: "union", shapes: [{wires}])"#
        );
        solid(&nodes, 800.0 + 49.0 * 1.5, 1760.0 + 49.0 * (6.0 * 2f64.sqrt() - 1.0), 48);
    }
}

#[test]
fn a_roof_over_many_courtyards_has_one_slope() {
    let nodes = r#""block": (kind: "rectangle", width: 62, height: 62), "grid": (kind: "grid", columns: 10, rows: 10, column_step: 6, row_step: 6),
        "courts": (kind: "rectangle", on: (from: "grid"), width: 2, height: 2, at: ("random(0, 1)", 0, "random(0, 1)")),
        "plan": (kind: "subtract", shapes: (from: "block"), cutters: (from: "courts")), "out": (kind: "roof", shapes: (from: "plan"), pitch: 60)"#;
    let roof = sound(nodes);
    within(roof.area, 3.0 * (62.0 * 62.0 - 400.0), 1e-4);
    assert!(roof.closed && roof.genus == 100);
}

#[test]
fn copies_of_a_long_outline_are_refused_where_they_would_be_laid_out() {
    let circles = r#""n": (kind: "repeat", count: 100000), "circles": (kind: "circle", on: (from: "n"), segments: 16384)"#;
    for (node, cause) in [
        (r#""transform", shapes: (from: "circles"), scale: ("1 + i / 1000", 1, 1)"#, "triangles"),
        (r#""field_tube", path: (from: "circles")"#, "segments"),
        (r#""level", regions: (from: "circles")"#, "segments"),
        (r#""union", shapes: (from: "circles")"#, "segments"),
    ] {
        refused(&graph(&format!(r#"{circles}, "out": (kind: {node})"#)), &["`out`", "over the limit", cause]);
    }
}

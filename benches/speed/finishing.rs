//! Bevels, lighter meshes and patterns. Only the last node is timed.

use crate::{Outcome, Workload};
use corbel::Model;
use std::time::Duration;

/// Each has about a million triangles.
const RING: &str = r#""in": (kind: "torus", major: 3, minor: 1, segments: 1000, sides: 500)"#;
const HILLS: &str = r#""noise": (kind: "noise", frequency: 0.03, amplitude: 14, octaves: 4, dimensions: 3),
    "land": (kind: "formula", value: "y - a", a: (from: "noise")),
    "in": (kind: "voxel_mesh", field: (from: "land"), min: (-64, -24, -64), max: (64, 24, 64), cell: 0.225)"#;

const WALL: &str = r#""row": (kind: "repeat", count: 50, step: (2, 0, 0)),
    "bays": (kind: "repeat", shapes: (from: "row"), count: 40, step: (0, 3, 0)),
    "openings": (kind: "box", on: (from: "bays"), at: (1, 1.25, 0), x: 1, y: 1.5, z: 0.6),
    "wall": (kind: "box", x: 100, y: 120, z: 0.6, at: (50, 60, 0)),
    "in": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "openings"))"#;

pub fn all() -> Vec<Workload> {
    let workloads = [
        ("simplify, a ring of a million triangles", RING, r#"kind: "simplify", ratio: 0.1"#),
        ("simplify, hills of a million triangles", HILLS, r#"kind: "simplify", ratio: 0.1"#),
        ("bevel, 2,000 windows", WALL, r#"kind: "bevel""#),
        ("bevel, 2,000 windows, rounded", WALL, r#"kind: "bevel", segments: 3"#),
        ("hull, a ring of a million triangles", RING, r#"kind: "hull""#),
    ];
    let workload = |(name, source, node): (&str, _, _)| Workload {
        name: name.to_owned(),
        run: Box::new(move || last_node(source, node)),
    };
    workloads.map(workload).into()
}

fn last_node(source: &str, node: &str) -> Outcome<Duration> {
    let nodes = format!(
        r#"{source}, "last": ({node}, shapes: (from: "in")),
        "out": (kind: "switch", when: false, then: (from: "last"), otherwise: (from: "in"))"#
    );
    let mut model =
        Model::parse(&format!(r#"(format: 2, nodes: {{{nodes}}}, outputs: {{"out": (from: "out")}})"#))?;
    model.evaluate()?;
    model.set("out.when", true)?;
    Ok(model.evaluate()?.time())
}

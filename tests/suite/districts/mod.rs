//! Streets, lots, the ground under them, and what stands there.

mod buildings;
mod ground;
mod lots;
mod streets;

use crate::plans::*;
use crate::*;
use corbel::Evaluation;
use glam::{DVec2, DVec3, dvec2};

type Line<'a> = &'a [(f64, f64)];

/// A road, and a bridge over it with a ramp at each end.
const FLYOVER: [(Line, &str); 4] = [
    (&[(-60.0, 0.0), (60.0, 0.0)], ""),
    (&[(0.0, -130.0), (0.0, -25.0)], ""),
    (&[(0.0, -25.0), (0.0, 25.0)], "bridge = 'yes'"),
    (&[(0.0, 25.0), (0.0, 130.0)], ""),
];

/// A polyline for each line, merged in the node `lines`. Each may have a tag, as in `bridge = 'yes'`.
fn drawn(lines: &[(Line, &str)]) -> String {
    let mut nodes = String::new();
    for (index, (line, tag)) in lines.iter().enumerate() {
        let points: String = line.iter().map(|(x, z)| format!("({x}, 0, {z}), ")).collect();
        let (name, value) = tag.split_once(" = ").unwrap_or(("number", "0"));
        nodes += &format!(
            r#""path {index}": (kind: "polyline", points: [{points}]),
            "line {index}": (kind: "tag", shapes: (from: "path {index}"), name: "{name}", value: "{value}"),"#
        );
    }
    let wires: String = (0..lines.len()).map(|index| format!(r#"(from: "line {index}"), "#)).collect();
    nodes + &format!(r#""lines": (kind: "merge", shapes: [{wires}]),"#)
}

/// A graph with an output for each name: the first output of a node, or `node.output`.
fn showing(nodes: &str, names: &[&str]) -> String {
    let output = |name: &&str| match name.split_once('.') {
        Some((node, output)) => format!(r#""{name}": (from: "{node}", output: "{output}"), "#),
        None => format!(r#""{name}": (from: "{name}"), "#),
    };
    format!("(format: 2, nodes: {{{nodes}}}, outputs: {{{}}})", names.iter().map(output).collect::<String>())
}

/// There must be no warning.
#[track_caller]
fn shown(nodes: &str, names: &[&str]) -> Evaluation {
    let evaluation =
        Model::parse(&showing(nodes, names)).unwrap().evaluate().unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(evaluation.warnings().next(), None, "{nodes}");
    evaluation
}

fn area_of(plans: &[Plan], part: &str) -> f64 {
    plans.iter().filter(|plan| plan.is("part", part)).map(Plan::area).sum()
}

fn triangles(evaluation: &Evaluation, output: &str) -> Vec<[DVec3; 3]> {
    let items = evaluation.items(output).unwrap();
    items.iter().flat_map(|item| item.triangles().map(|corners| corners.map(DVec3::from))).collect()
}

/// Of the highest triangle over a place.
fn height_at(triangles: &[[DVec3; 3]], place: DVec2) -> Option<f64> {
    let height = |corners: &[DVec3; 3]| {
        let [a, b, c] = corners.map(|corner| dvec2(corner.x, corner.z) - place);
        let weights = DVec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let heights = DVec3::from(corners.map(|corner| corner.y));
        (weights.max_element() <= 1e-9 && weights.element_sum() < -1e-9)
            .then(|| weights.dot(heights) / weights.element_sum())
    };
    triangles.iter().filter_map(height).reduce(f64::max)
}

const CROSSROADS: &str = r#""a": (kind: "polyline", HERE, points: [(-60, 0, 0), (60, 0, 0)]),
    "b": (kind: "polyline", HERE, points: [(0, 0, -60), (0, 0, 60)]),
    "site": (kind: "rectangle", HERE, width: 100, height: 100),
    "streets": (kind: "streets", shapes: [(from: "a"), (from: "b")], within: (from: "site"), width: 8, pavement: 2, radius: RADIUS),"#;

/// Streets of 8 m with pavements of 2 m, on a site of 100 m.
fn crossroads(radius: f64) -> String {
    CROSSROADS.replace("RADIUS", &radius.to_string())
}

fn at_the_origin(nodes: &str) -> String {
    nodes.replace("HERE, ", "")
}

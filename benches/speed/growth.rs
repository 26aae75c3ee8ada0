//! Each node that works on whole buildings or lists, on 200 different plots and on 2,000. Ten times the plots should
//! take about ten times as long. Many more would pass the limit on items, with `facade`.

use crate::Workload;
use corbel::Model;

/// What they work on. Only what a node takes is built, and that counts toward its time.
const PLOTS: &str = r#"
    "spots": (kind: "repeat", count: "plots", step: (0, 0, 0)),
    "plans": (kind: "rectangle", on: (from: "spots"), at: ("40 * (i % 70)", 0, "30 * floor(i / 70)"), width: "random(24, 30)", height: 20),
    "masses": (kind: "extrude", profile: (from: "plans"), height: 9),
    "floors": (kind: "storeys", shapes: (from: "plans")),
    "sides": (kind: "sides", shapes: (from: "plans"), height: 9),
    "roofs": (kind: "roof", shapes: (from: "plans"), lift: 9),
    "slopes": (kind: "faces", shapes: (from: "roofs")),
    "balls": (kind: "sphere", on: (from: "plans"), radius: "random(1, 2)", segments: 16),
    "heights": (kind: "noise", frequency: 0.005, octaves: 2),
    "hills": (kind: "ground", height: (from: "heights")),
    "cube": (kind: "box"),"#;

const NODES: [(&str, &str); 35] = [
    ("bays", r#"floors: (from: "floors")"#),
    ("bevel", r#"shapes: (from: "masses")"#),
    ("building", r#"lots: (from: "plans"), ground: (from: "hills")"#),
    ("chimney", r#"roof: (from: "roofs")"#),
    ("cornice", r#"along: (from: "plans")"#),
    ("covered", r#"shapes: (from: "sides"), by: (from: "masses")"#),
    ("dormer", r#"on: (from: "slopes"), roof: (from: "roofs")"#),
    ("drape", r#"shapes: (from: "plans"), field: (from: "hills")"#),
    ("edges", r#"shapes: (from: "masses")"#),
    ("element", r#"shapes: (from: "masses"), class: "space""#),
    ("facade", r#"floors: (from: "floors")"#),
    ("faces", r#"shapes: (from: "masses")"#),
    ("finished_roof", r#"plan: (from: "plans")"#),
    ("fit", r#"on: (from: "sides"), shapes: (from: "cube")"#),
    ("footprint", r#"shapes: (from: "plans")"#),
    ("hull", r#"shapes: (from: "masses")"#),
    ("inspect", r#"shapes: (from: "masses")"#),
    ("lamp", r#"along: (from: "plans"), ground: (from: "hills")"#),
    ("loft_panels", r#"sections: (from: "floors"), by: "i", width: 6"#),
    ("lots", r#"shapes: (from: "plans"), width: 6, depth: 6"#),
    ("near", r#"shapes: (from: "sides"), to: (from: "roofs")"#),
    ("panels", r#"shapes: (from: "sides"), width: 6"#),
    ("pieces", r#"shapes: (from: "masses")"#),
    ("shopfront", r#"on: (from: "sides")"#),
    ("simplify", r#"shapes: (from: "balls"), ratio: 0.5"#),
    ("sky", r#"shapes: (from: "sides"), context: (from: "masses"), patches: 200"#),
    ("slabs", r#"floors: (from: "floors")"#),
    ("smooth", r#"shapes: (from: "balls")"#),
    ("sort", r#"shapes: (from: "sides"), by: "width""#),
    ("storeys", r#"shapes: (from: "plans")"#),
    ("straighten", r#"shapes: (from: "plans")"#),
    ("streets", r#"shapes: (from: "plans"), width: 4, pavement: 1"#),
    ("sun_hours", r#"shapes: (from: "sides"), context: (from: "masses")"#),
    ("total", r#"shapes: (from: "sides"), value: "width", how: "running""#),
    ("tree", r#"along: (from: "plans"), ground: (from: "hills")"#),
];

pub fn all() -> Vec<Workload> {
    let workload = |(name, inputs): (&str, &str), plots: u32| {
        let graph = format!(
            r#"(format: 2, parameters: {{"plots": (value: {plots})}}, outputs: {{"out": (from: "out")}},
            nodes: {{{PLOTS} "out": (kind: "{name}", {inputs})}})"#
        );
        let run = move || Ok(Model::parse(&graph)?.evaluate()?.time());
        Workload { name: format!("growth of {name}, {plots} plots"), run: Box::new(run) }
    };
    NODES.into_iter().flat_map(|node| [200, 2000].map(|plots| workload(node, plots))).collect()
}

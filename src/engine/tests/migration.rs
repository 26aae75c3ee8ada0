//! A graph of format 1 gives what it gave. The fixtures' checks hold the figures from that format's last release.

use super::{engine, evaluate, outcome};
use crate::Model;
use crate::document::{Graph, Value};
use crate::engine::documented;
use crate::kinds::registry;
use std::fs::read_to_string;

const FOLDER: &str = "tests/fixtures/format-1";

#[test]
fn the_fixtures_pass_their_checks_before_and_after_they_are_saved_and_keep_their_comments() {
    for name in ["every-node", "saved-by-the-editor", "old-defaults"] {
        let path = format!("{FOLDER}/{name}.ron");
        Model::open(&path).unwrap().check().unwrap();
        let old = read_to_string(&path).unwrap();
        let migrated = Graph::parse(&old).unwrap();
        let saved = migrated.to_ron();
        assert!(saved.contains("format: 2") && Graph::parse(&saved).unwrap() == migrated, "{saved}");
        for comment in old.lines().filter_map(|line| line.split_once("// ")) {
            assert!(saved.contains(comment.1), "{name} has lost {comment:?}");
        }
    }
}

#[test]
fn one_memo_serves_both_ways_of_drawing_numbers() {
    let text = |format: u8, height: &str| {
        format!(
            r#"(format: {format}, nodes: {{"a": (kind: "box", y: "{height}")}}, outputs: {{"a": (from: "a")}})"#
        )
    };
    let [old, new] = [1, 2].map(|format| Graph::parse(&text(format, "random(1, 2)")).unwrap());
    let mut warm = engine();
    for graph in [&old, &new, &old] {
        assert_eq!(outcome(&evaluate(&mut warm, graph)), outcome(&evaluate(&mut engine(), graph)));
    }
}

/// `interface.txt` lists every output, default and choice of format 1.
#[test]
fn every_name_of_format_1_still_works_and_every_default_is_kept() {
    /// Defaults that need no writing out here, each for its own reason.
    const EXCEPTIONS: [&str; 6] = [
        "sky.lift",           // It gave a window too much sky.
        "sweep.repair",       // Always done.
        "sun_hours.latitude", // The site's, if there is one.
        "roof.mitre_limit",   // Written out if there is an overhang.
        "paint.keep_shape",   // Written out if there is a picture.
        "paint_faces.keep_shape",
    ];
    let specs = documented(registry());
    for line in read_to_string(format!("{FOLDER}/interface.txt")).unwrap().lines() {
        let (subject, rest) = line.split_once(' ').unwrap();
        let (kind, input) = subject.split_once('.').unwrap_or((subject, ""));
        let is_bundled = specs.find(kind).is_ok_and(|spec| spec.family == "Bundled groups");
        let head = if is_bundled {
            format!(r#""group", file: "corbel:library", group: "{kind}""#)
        } else {
            format!("{kind:?}")
        };
        let graph =
            Graph::parse(&format!(r#"(format: 1, nodes: {{"n": (kind: {head})}}, outputs: {{}})"#)).unwrap();
        let node = graph.node("n").unwrap();
        let spec = specs.find(if is_bundled { kind } else { node.kind() }).unwrap();
        if let Some(output) = rest.strip_prefix("gives ") {
            let now = spec
                .outputs
                .iter()
                .enumerate()
                .map(|(index, own)| format!("{index} {} {}", own.name, own.carries));
            assert!(now.into_iter().any(|now| now == output), "{line}");
        } else if let Some(choice) = rest.strip_prefix("may be ") {
            assert!(
                spec.input(input).unwrap().described_type().split(", ").any(|own| own == choice),
                "{line}"
            );
        } else if !EXCEPTIONS.contains(&subject) {
            let old = rest.strip_prefix("= ").unwrap();
            let now: &Value = node.get(input).unwrap_or_else(|| &spec.input(input).expect(line).default);
            assert!(now.to_string() == old || (old == "0" && now.is_empty()), "{line}, but is now {now}");
        }
    }
}

#[test]
fn an_expression_or_a_wire_that_gave_none_still_does() {
    let figures = |node: &str| {
        let text = format!(
            r#"(format: 1, parameters: {{"n": (value: 1)}}, outputs: {{"out": (from: "out")}}, nodes: {{
            "zero": (kind: "number", value: 0), "plan": (kind: "rectangle", width: 4, height: 4), "out": ({node})}})"#
        );
        Model::parse(&text).unwrap().evaluate().unwrap().measure("out").unwrap()
    };
    let divided = |steps: &str| figures(&format!(r#"kind: "divide", shapes: (from: "plan"), {steps}"#)).items;
    assert_eq!([r#"steps: "n / 4""#, r#"steps: (from: "zero")"#, r#"steps: "n""#].map(divided), [16, 16, 4]);
    let grown = |limit: &str| {
        figures(&format!(r#"kind: "offset", shapes: (from: "plan"), distance: 1, {limit}"#)).area
    };
    assert_eq!(grown(r#"mitre_limit: "n / 2""#), grown("mitre_limit: 1"));
    assert_eq!(grown(r#"mitre_limit: "n - 1""#), 36.0);
    let map = |fields: &str| {
        figures(&format!(r#"kind: "import_outlines", path: "{FOLDER}/plot.geojson", {fields}"#))
    };
    assert_eq!(map(r#"centre: (from: "zero")"#), map("centre: false"));
    assert_eq!(map(r#"centre: "n == 0", east: 0"#), map("centre: false"));
    assert_eq!(map(r#"centre: "n == 1""#), map(""));
}

//! Sun, sky, variants and differences.

use crate::workloads::{TOWN, open};
use crate::{Outcome, Workload};
use corbel::Model;
use std::time::{Duration, Instant};

pub const COURTYARD: &str = "graphs/courtyard.ron";

pub fn all() -> Vec<Workload> {
    let workloads: [(&str, fn() -> _); 4] = [
        ("study of sun, 60,000 cells among 200 houses", || {
            in_town(r#""sun_hours", month: 6, minutes: 15, cell: 1"#)
        }),
        ("study of sky, 2,400 cells among 200 houses", || in_town(r#""sky", cell: 5"#)),
        ("105 variants of the courtyard", variants),
        ("difference of one house in 2,000", difference),
    ];
    workloads.map(|(name, run)| Workload { name: name.to_owned(), run: Box::new(run) }).into()
}

/// The houses are built beforehand, but not the trees over them.
fn in_town(study: &str) -> Outcome<Duration> {
    let nodes = format!(
        r#""ground": (kind: "rectangle", width: 400, height: 150, at: (190, 0, 67.5)),
        "study": (shapes: (from: "ground"), context: (from: "town"), bypass: true, kind: {study}),"#
    );
    let graph = std::fs::read_to_string(TOWN)?
        .replacen("\n    nodes: {", &format!("nodes: {{{nodes}"), 1)
        .replacen("\n    outputs: {", r#"outputs: {"study": (from: "study"),"#, 1);
    let mut model = Model::parse(&graph)?;
    model.set("houses", 200)?;
    model.evaluate()?;
    model.set("study.bypass", false)?;
    Ok(model.evaluate()?.time())
}

fn variants() -> Outcome<Duration> {
    let mut model = Model::open(COURTYARD)?;
    let start = Instant::now();
    model.variants(&[
        ("depth", &[9, 11, 13]),
        ("storeys", &[3, 4, 5, 6, 7]),
        ("south", &[1, 2, 3, 4, 5, 6, 7]),
    ])?;
    Ok(start.elapsed())
}

fn difference() -> Outcome<Duration> {
    let mut older = open(crate::workloads::CITY, "houses=2000")?;
    let newer = open(crate::workloads::CITY, "houses=2000 extra=1")?;
    let start = Instant::now();
    older.diff(&newer)?;
    Ok(start.elapsed())
}

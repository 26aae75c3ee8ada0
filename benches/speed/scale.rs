//! How time and memory grow with the work.

use crate::workloads::{CITY, cold, edit, many_nodes, open};
use crate::{Outcome, Run, Workload};
use corbel::Model;
use std::time::{Duration, Instant};

const STREET: &str = "graphs/street.ron";

pub fn all() -> Vec<Workload> {
    let mut all = Vec::new();
    let mut add = Vec::<(String, Run)>::new();
    for houses in [200, 2000, 20_000] {
        let settings = format!("houses={houses}");
        all.push(cold(&format!("street, {houses} houses"), STREET, &settings));
        let wider = |step| format!("random(6.5, 9.2) + if(i == 7, {step}mm, 0)");
        all.push(edit(
            &format!("street, {houses} houses, one edited"),
            STREET,
            &settings,
            "street.wide",
            wider,
        ));
        all.push(cold(&format!("city, {houses} houses"), CITY, &settings));
        let taller = |step| format!("{step}");
        all.push(edit(&format!("city, {houses} houses, one edited"), CITY, &settings, "extra", taller));
    }
    for count in [100, 1000, 10_000] {
        for (index, step) in ["load", "evaluate", "edit", "save"].into_iter().enumerate() {
            add.push((
                format!("{count} nodes, {step}"),
                Box::new(move || Ok(life_of_a_graph(count)?[index])),
            ));
        }
    }
    add.extend(
        [1000, 10_000, 20_000]
            .map(|count| (format!("{count} edits in a row"), Box::new(move || edits(count)) as _)),
    );
    let evaluated = |nodes: &'static str| {
        Box::new(move || {
            Ok(Model::parse(&format!(
                r#"(format: 2, nodes: {{{nodes}}}, outputs: {{"out": (from: "out")}})"#
            ))?
            .evaluate()?
            .time())
        })
    };
    add.push(("250,000 copies".to_owned(), evaluated(r#""ball": (kind: "sphere"), "out": (kind: "repeat", shapes: (from: "ball"), count: 250000, step: (1, 0, 0))"#)));
    add.push(("20 million distinct triangles".to_owned(), evaluated(r#""n": (kind: "repeat", count: 21), "out": (kind: "sphere", on: (from: "n"), radius: "1 + i", segments: 1000, smooth: true)"#)));
    all.extend(add.into_iter().map(|(name, run)| Workload { name, run }));
    all
}

/// The times to load, evaluate, edit and save.
fn life_of_a_graph(count: usize) -> Outcome<[Duration; 4]> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("graph.ron");
    std::fs::write(&path, many_nodes(count))?;
    let start = Instant::now();
    let mut model = Model::open(&path)?;
    let load = start.elapsed();
    let evaluate = model.evaluate()?.time();
    let start = Instant::now();
    model.set("n0.y", 2)?;
    model.evaluate()?;
    let edit = start.elapsed();
    let start = Instant::now();
    model.save(&path)?;
    Ok([load, evaluate, edit, start.elapsed()])
}

/// Each edit makes a new wall of about 150 kB, so the memo is full after some 3,500.
fn edits(count: u32) -> Outcome<Duration> {
    let mut model = open("benches/graphs/wall.ron", "columns=16 rows=10")?;
    let start = Instant::now();
    for step in 0..count {
        model.set("boxes.x", 1.0 + f64::from(step) / 1e5)?;
        model.evaluate()?;
    }
    Ok(start.elapsed())
}

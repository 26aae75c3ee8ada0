//! The editor's own work.

use crate::workloads::many_nodes;
use crate::{Outcome, Workload};
use corbel::{Model, probes};
use std::time::{Duration, Instant};

pub fn all() -> Vec<Workload> {
    let canvas = |zoom: f32| {
        let mut frame = None;
        let run = move || {
            match &mut frame {
                Some(frame) => Ok(frame),
                None => Ok::<_, String>(frame.insert(probes::canvas(&many_nodes(2000), zoom)?)),
            }
            .map(|frame| frame())
            .map_err(Into::into)
        };
        Workload { name: format!("canvas frame, 2,000 nodes, zoom {zoom}"), run: Box::new(run) }
    };
    let mut all: Vec<Workload> = [0.02, 0.1, 0.2, 0.3, 0.45, 0.6, 1.0, 2.0].map(canvas).into();
    all.push(Workload { name: "painting 100,000 copies, twice".to_owned(), run: Box::new(painting) });
    all
}

/// Fails unless an edit uploads just its own mesh, and each mesh is one call in each pass: two depth maps, faces and lines.
fn painting() -> Outcome<Duration> {
    let mut model = Model::parse(
        r#"(format: 1, outputs: {"posts": (from: "row"), "ball": (from: "ball")}, nodes: {
        "post": (kind: "box"), "row": (kind: "repeat", shapes: (from: "post"), count: 100000, step: (2, 0, 0)), "ball": (kind: "cylinder")})"#,
    )?;
    let before = model.evaluate()?;
    model.set("ball.radius", 2)?;
    let (after, start) = (model.evaluate()?, Instant::now());
    match probes::painting(&[before, after])?[..] {
        [[2, 8], [1, 8]] => Ok(start.elapsed()),
        ref counts => Err(format!("uploads and draw calls were {counts:?}").into()),
    }
}

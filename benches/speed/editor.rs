//! The editor's own work.

use crate::studies::COURTYARD;
use crate::workloads::{CITY, many_nodes};
use crate::{ORBITING, Outcome, Run, Workload};
use corbel::{Model, probes};
use std::time::{Duration, Instant};

/// How many edits are timed after each opening.
const EDITS: u32 = 9;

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
    for (example, node) in [("house", "plan"), ("apartments", "roof"), ("hill_town", "land")] {
        for size @ [width, height] in [[1280.0, 720.0], [1920.0, 1080.0]] {
            let file = format!("{}/graphs/{example}.ron", env!("CARGO_MANIFEST_DIR"));
            let mut frame = None;
            let run = move || Ok(frame.get_or_insert_with(|| probes::window(file.as_ref(), node, size))());
            all.push(Workload {
                name: format!("window frame, {example}, {width}×{height}"),
                run: Box::new(run),
            });
        }
    }
    all.push(Workload { name: "painting 100,000 copies, twice".to_owned(), run: Box::new(painting) });
    for pattern in probes::patterns() {
        let run = move || Ok(probes::making_pattern(pattern).ok_or("no such pattern")?);
        all.push(Workload { name: format!("pattern, {pattern}"), run: Box::new(run) });
    }
    for (slider, values) in
        [("depth", [11.5, 12.0, 12.5]), ("storeys", [5.0, 6.0, 7.0]), ("south", [3.0, 4.0, 5.0])]
    {
        let run = move || Ok(probes::dragging(COURTYARD.as_ref(), slider, &values)?);
        all.push(Workload { name: format!("coarse study in the editor, {slider}"), run: Box::new(run) });
    }
    for houses in [200, 2000, 20_000] {
        let graph = move || {
            Ok::<_, std::io::Error>(
                std::fs::read_to_string(CITY)?.replace("value: 200", &format!("value: {houses}")),
            )
        };
        let open = move || Ok(probes::editing(&graph()?, "extra", 0)?[0]);
        all.push(Workload { name: format!("city in the editor, {houses} houses"), run: Box::new(open) });
        let name = format!("city in the editor, {houses} houses, one edited");
        all.push(Workload { name, run: each_edit(move || Ok(probes::editing(&graph()?, "extra", EDITS)?)) });
    }
    for (view, zoom) in [("all in view", 1.0), ("a district", 0.2), ("a street", 0.02)] {
        let name = format!("{ORBITING} 20,000 houses, {view}");
        all.push(Workload { name, run: Box::new(move || orbiting(zoom)) });
    }
    all
}

/// Gives the time of the slowest frame.
fn orbiting(zoom: f64) -> Outcome<Duration> {
    let mut model = Model::open(CITY)?;
    model.set("houses", 20_000)?;
    let frames = probes::orbiting(&model.evaluate()?, zoom, 180)?;
    let most = |count: fn(&probes::FrameCost) -> usize| frames.iter().map(count).max().unwrap_or(0);
    let (calls, triangles) = (most(|frame| frame.draw_calls), most(|frame| frame.triangles));
    let mut times: Vec<Duration> = frames.iter().map(|frame| frame.time).collect();
    times.sort();
    eprintln!(
        "At most {calls} draw calls and {triangles} triangles; the median frame took {:.2?}.",
        times[90]
    );
    if calls > 2000 { Err("too many draw calls".into()) } else { Ok(times[179]) }
}

/// Hands out the times of a series of edits one by one.
fn each_edit(series: impl Fn() -> Outcome<Vec<Duration>> + 'static) -> Run {
    let mut times = Vec::new();
    Box::new(move || {
        if times.is_empty() {
            times = series()?.split_off(1);
        }
        Ok(times.remove(0))
    })
}

/// Fails unless an edit uploads just the faces and lines of its own mesh, and each mesh is at most one call in each
/// pass: faces, lines, and up to five depth maps.
fn painting() -> Outcome<Duration> {
    let mut model = Model::parse(
        r#"(format: 2, outputs: {"posts": (from: "row"), "ball": (from: "ball")}, nodes: {
        "post": (kind: "box"), "row": (kind: "repeat", shapes: (from: "post"), count: 100000, step: (2, 0, 0)), "ball": (kind: "cylinder")})"#,
    )?;
    let before = model.evaluate()?;
    model.set("ball.radius", 2)?;
    let after = model.evaluate()?;
    let start = Instant::now();
    match probes::painting(&[before, after])?[..] {
        [[4, 8..=14], [2, 8..=14]] => Ok(start.elapsed()),
        ref counts => Err(format!("uploads and draw calls were {counts:?}").into()),
    }
}

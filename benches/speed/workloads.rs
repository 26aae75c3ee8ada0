//! What is timed.

use crate::{Outcome, Workload};
use corbel::Model;

const APARTMENTS: &str = "graphs/apartments.ron";
pub const CITY: &str = "benches/graphs/city.ron";
const DUG: &str = "benches/graphs/dug.ron";
const HILLS: &str = "benches/graphs/hills.ron";
const NEIGHBOURS: &str = "benches/graphs/neighbours.ron";
const ROOMS: &str = "benches/graphs/rooms.ron";
pub const TOWN: &str = "benches/graphs/town.ron";
const WALL: &str = "benches/graphs/wall.ron";

pub fn all() -> Vec<Workload> {
    vec![
        cold("gatehouse", "graphs/gatehouse.ron", ""),
        edit("gatehouse, a new colour", "graphs/gatehouse.ron", "", "granite.colour", |step| {
            format!("#{step:06x}")
        }),
        cold("windows, 2,000", WALL, ""),
        cold("windows, 20,000", WALL, "columns=200 rows=100"),
        cold("arches, 2,000", WALL, "arched=true"),
        cold("arches, 20,000", WALL, "arched=true columns=200 rows=100"),
        cold("spheres", "benches/graphs/spheres.ron", ""),
        cold("town", TOWN, ""),
        edit("town, one house wider", TOWN, "", "extra", |step| format!("{step}mm")),
        cold("rooms, 100 houses", ROOMS, ""),
        cold("rooms, 1,000 houses", ROOMS, "houses=1000"),
        edit("rooms, one house of 100 wider", ROOMS, "", "extra", |step| format!("{step}mm")),
        edit("apartments, length", APARTMENTS, "", "length", |step| format!("30 + {step} / 20")),
        edit("apartments, bay", APARTMENTS, "", "bay", |step| format!("2.4 + {step} / 100")),
        edit("apartments, pitch", APARTMENTS, "", "pitch", |step| format!("20 + {step} / 10")),
        Workload { name: "apartments, storeys".to_owned(), run: Box::new(add_a_storey) },
        Workload {
            name: "roof, 300 corners".to_owned(),
            run: Box::new(|| Ok(ragged_roof(300)?.evaluate()?.time())),
        },
        cold("neighbours, 100,000 bays", NEIGHBOURS, ""),
        cold("neighbours, 1,000,000 bays", NEIGHBOURS, "rows=400"),
        cold("hills, 256³", HILLS, ""),
        cold("dug hills", DUG, ""),
        edit("dug hills, the building moved", DUG, "", "east", |step| format!("{step} * 0.37 % 40")),
        cold("dug hills, twice as wide", DUG, "reach=128"),
        edit("dug hills, twice as wide, the building moved", DUG, "reach=128", "east", |step| {
            format!("{step} * 0.37 % 40")
        }),
        cold("hills, 512³", HILLS, "cell=0.25"),
        cold("hills, rolling, 1,024³", HILLS, "side=1024 cell=1 feature=200 dimensions=2"),
    ]
}

fn add_a_storey() -> Outcome<std::time::Duration> {
    let mut model = open(APARTMENTS, "storeys=11")?;
    model.evaluate()?;
    model.set("storeys", 12)?;
    Ok(model.evaluate()?.time())
}

/// A hip roof on a ragged ring, of whose corners about half are reflex.
fn ragged_roof(corners: u32) -> Outcome<Model> {
    let mut rng = fastrand::Rng::with_seed(1);
    let point = |index| {
        let (sin, cos) = (f64::from(index) / f64::from(corners) * std::f64::consts::TAU).sin_cos();
        let radius = 40.0 + 4.0 * rng.f64();
        format!("({}, {}),", radius * cos, radius * sin)
    };
    let points: String = (0..corners).map(point).collect();
    let nodes = format!(
        r#""plan": (kind: "polygon", points: [{points}]), "roof": (kind: "roof", shapes: (from: "plan"))"#
    );
    Ok(Model::parse(&format!(r#"(format: 2, nodes: {{{nodes}}}, outputs: {{"roof": (from: "roof")}})"#))?)
}

pub fn open(path: &str, settings: &str) -> Outcome<Model> {
    let mut model = Model::open(path)?;
    for (name, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
        model.set(name, value)?;
    }
    Ok(model)
}

/// An evaluation with an empty memo.
pub fn cold(name: &str, path: &'static str, settings: &str) -> Workload {
    let settings = settings.to_owned();
    Workload { name: name.to_owned(), run: Box::new(move || Ok(open(path, &settings)?.evaluate()?.time())) }
}

/// An evaluation after one edit. `value` must not repeat itself, or the memo would have the answer.
pub fn edit(
    name: &str,
    path: &'static str,
    settings: &str,
    input: &'static str,
    value: fn(u32) -> String,
) -> Workload {
    let settings = settings.to_owned();
    let mut warm = None;
    let mut step = 0;
    let run = move || {
        let model = match &mut warm {
            Some(model) => model,
            None => {
                let model = warm.insert(open(path, &settings)?);
                model.evaluate()?;
                model
            }
        };
        step += 1;
        model.set(input, value(step))?;
        Ok(model.evaluate()?.time())
    };
    Workload { name: name.to_owned(), run: Box::new(run) }
}

/// A graph of about this many nodes: rows of a box and 19 moves, all merged.
pub fn many_nodes(count: usize) -> String {
    let node = |index: usize| match index % 20 {
        0 => format!(r#""n{index}": (kind: "box", x: {}, at: (0, 0, {index})),"#, 1.0 + index as f64 / 1e5),
        _ => format!(
            r#""n{index}": (kind: "transform", shapes: (from: "n{}"), translate: (1, 0, 0)),"#,
            index - 1
        ),
    };
    let nodes: Vec<_> = (0..count).map(node).collect();
    let ends: String = (19..count).step_by(20).map(|end| format!(r#"(from: "n{end}"),"#)).collect();
    format!(
        r#"(format: 2, nodes: {{{} "all": (kind: "merge", shapes: [{ends}])}}, outputs: {{"all": (from: "all")}})"#,
        nodes.join("\n")
    )
}

//! What is timed.

use crate::{Outcome, Workload};
use corbel::Model;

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
    ]
}

fn open(path: &str, settings: &str) -> Outcome<Model> {
    let mut model = Model::open(path)?;
    for (name, value) in settings.split(' ').filter_map(|setting| setting.split_once('=')) {
        model.set(name, value)?;
    }
    Ok(model)
}

/// An evaluation with an empty memo.
fn cold(name: &str, path: &'static str, settings: &'static str) -> Workload {
    Workload { name: name.to_owned(), run: Box::new(move || Ok(open(path, settings)?.evaluate()?.time())) }
}

/// An evaluation after one edit. `value` must not repeat itself, or the memo would have the answer.
fn edit(
    name: &str,
    path: &'static str,
    settings: &'static str,
    input: &'static str,
    value: fn(u32) -> String,
) -> Workload {
    let (mut warm, mut step) = (None, 0);
    let run = move || {
        let model = match &mut warm {
            Some(model) => model,
            None => {
                let model = warm.insert(open(path, settings)?);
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

//! How quickly the examples follow their sliders.

use crate::workloads::open;
use crate::{Outcome, Workload};
use std::time::Duration;

/// A slider, with the value that a drag starts from and its step.
type Slider = (&'static str, f64, f64);

const EXAMPLES: [(&str, &[Slider]); 4] = [
    ("house", &[("length", 11.4, 0.1), ("depth", 8.8, 0.1), ("skew", 0.0, 0.1), ("pitch", 42.0, 1.0)]),
    ("paris", &[("skew", 14.0, 0.5), ("frontage", 16.0, 0.5), ("storeys", 3.0, 1.0)]),
    (
        "curtain_wall",
        &[("twist", 70.0, 1.0), ("taper", 0.0, 1.0), ("storeys", 32.0, 1.0), ("panel", 2.2, 0.1)],
    ),
    (
        "zoning",
        &[
            ("street", 5.0, 0.1),
            ("rear", 8.0, 0.1),
            ("base", 14.0, 0.5),
            ("plane", 55.0, 1.0),
            ("ratio", 3.8, 0.1),
        ],
    ),
];

const STEPS: u32 = 4;

pub fn all() -> Vec<Workload> {
    let workload = |example: &'static str, slider: Slider| Workload {
        name: format!("example {example}, {}", slider.0),
        run: Box::new(move || drag(example, slider)),
    };
    let of_example = |(example, sliders): (&'static str, &'static [Slider])| {
        sliders.iter().map(move |&slider| workload(example, slider))
    };
    EXAMPLES.into_iter().flat_map(of_example).collect()
}

/// The mean time of a step.
fn drag(example: &str, (name, start, step): Slider) -> Outcome<Duration> {
    let mut model = open(&format!("graphs/{example}.ron"), &format!("{name}={start}"))?;
    model.evaluate()?;
    let mut time = Duration::ZERO;
    for steps in 1..=STEPS {
        model.set(name, start + step * f64::from(steps))?;
        time += model.evaluate()?.time();
    }
    Ok(time / STEPS)
}

//! Streets, and a district on them.

use crate::Workload;
use crate::workloads::{cold, edit};

const DISTRICT: &str = "benches/graphs/district.ron";

pub fn all() -> Vec<Workload> {
    // These do not repeat.
    let drag = |step| format!("{step} * 0.2503 % 20");
    vec![
        cold("districts, the example", "graphs/district.ron", ""),
        cold("districts, 1,000 streets into blocks", DISTRICT, "blocks=22 built=false"),
        cold("districts, 10,000 streets into blocks", DISTRICT, "blocks=71 built=false"),
        cold("districts, 2,000 buildings", DISTRICT, ""),
        edit("districts, dragging a junction among 2,000 buildings", DISTRICT, "", "drag", drag),
    ]
}

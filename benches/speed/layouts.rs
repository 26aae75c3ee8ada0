//! Flats, rooms and furniture from a brief.

use crate::Workload;
use crate::workloads::{cold, edit};

const FLATS: &str = "graphs/flats.ron";
const BLOCKS: &str = "benches/graphs/blocks.ron";

pub fn all() -> Vec<Workload> {
    // These do not repeat, and go over the plot's range many times.
    let east = |step| format!("44 + {step} * 0.2503 % 20");
    let depth = |step| format!("15 + {step} * 0.1003 % 3");
    vec![
        cold("layouts, the furnished block", FLATS, ""),
        edit("layouts, a step of one wing's length", FLATS, "", "east", east),
        edit("layouts, a step of the depth", FLATS, "", "depth", depth),
        edit("layouts, the flats of one floor", BLOCKS, "storeys=1 stage=0", "east", east),
        edit("layouts, the flats and rooms of one floor", BLOCKS, "storeys=1 stage=1", "east", east),
        cold("layouts, 4 different furnished blocks", BLOCKS, "blocks=4"),
        cold("layouts, 40 different furnished blocks", BLOCKS, "blocks=40"),
    ]
}

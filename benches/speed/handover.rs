//! Drawings, schedules, IFC and textured meshes. Each is a whole command, from the graph's file to the finished one.

use crate::{Outcome, Workload};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const WORKLOADS: [(&str, &str, &str); 16] = [
    ("elevation of the apartments", "section graphs/apartments.ron --elevation south", "a.pdf"),
    (
        "elevation of a million triangles, hills",
        "section benches/graphs/hills.ron --set cell=0.26 --elevation 160",
        "a.dxf",
    ),
    (
        "elevation of 2,000 houses",
        "section benches/graphs/city.ron --set houses=2000 --elevation 160",
        "a.dxf",
    ),
    ("set of drawings, house", "drawings graphs/house.ron", "a.pdf"),
    ("set of drawings, apartments", "drawings graphs/apartments.ron", "a.pdf"),
    ("set of drawings, 30 storeys", "drawings graphs/apartments.ron --set storeys=30", "a.pdf"),
    ("schedule of 2,000 houses", "schedule graphs/street.ron --set houses=2000 --elements", "a.csv"),
    ("growth of elevations, 200 houses", "section benches/graphs/city.ron --elevation 160", "a.dxf"),
    ("growth of schedules, 200 houses", "schedule graphs/street.ron --elements", "a.csv"),
    ("growth of IFC, 200 houses", "export benches/graphs/city.ron", "a.ifc"),
    ("growth of drawing sets, 200 houses", "drawings benches/graphs/city.ron", "a.pdf"),
    ("growth of drawing sets, 2,000 houses", "drawings benches/graphs/city.ron --set houses=2000", "a.pdf"),
    ("growth of textured GLB, 200 houses", "export graphs/street.ron", "a.glb"),
    ("growth of textured GLB, 2,000 houses", "export graphs/street.ron --set houses=2000", "a.glb"),
    ("IFC of 2,000 houses, city", "export benches/graphs/city.ron --set houses=2000", "a.ifc"),
    ("IFC of 2,000 houses, street", "export graphs/street.ron --set houses=2000", "a.ifc"),
];

pub fn all() -> Vec<Workload> {
    let workload = |(name, words, out): (&str, _, _)| Workload {
        name: name.to_owned(),
        run: Box::new(move || command(words, out)),
    };
    WORKLOADS.map(workload).into()
}

/// Whether a workload runs in yet another process, whose memory is not seen.
pub fn is_command(name: &str) -> bool {
    WORKLOADS.iter().any(|workload| workload.0 == name)
}

fn command(words: &str, out: &str) -> Outcome<Duration> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_corbel"));
    command.args(words.split(' ')).arg("-o").arg(folder.path().join(out)).stderr(Stdio::null());
    let start = Instant::now();
    command.status()?.success().then(|| start.elapsed()).ok_or(format!("`corbel {words}` failed").into())
}

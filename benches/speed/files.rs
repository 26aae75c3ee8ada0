//! Reading and writing large files.

use crate::{Outcome, Workload};
use corbel::Model;
use std::io::Write;
use std::time::{Duration, Instant};

/// About a million triangles.
const BALL: &str = r#"(format: 2, nodes: {"ball": (kind: "sphere", segments: 1001, smooth: true)}, outputs: {"ball": (from: "ball")})"#;

pub fn all() -> Vec<Workload> {
    let workloads: [(&str, fn() -> _); 3] = [
        ("a million triangles to GLB", to_glb),
        ("a million triangles from STL", from_stl),
        ("10,000 footprints from GeoJSON", footprints),
    ];
    workloads.map(|(name, run)| Workload { name: name.to_owned(), run: Box::new(run) }).into()
}

fn to_glb() -> Outcome<Duration> {
    let folder = tempfile::tempdir()?;
    let evaluation = Model::parse(BALL)?.evaluate()?;
    let start = Instant::now();
    evaluation.export(folder.path().join("ball.glb"))?;
    Ok(start.elapsed())
}

fn import(kind: &str, path: &std::path::Path) -> Outcome<Duration> {
    let graph = format!(
        r#"(format: 2, nodes: {{"in": (kind: "{kind}", path: {path:?})}}, outputs: {{"in": (from: "in")}})"#
    );
    Ok(Model::parse(&graph)?.evaluate()?.time())
}

fn from_stl() -> Outcome<Duration> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("ball.ron"), BALL)?;
    std::process::Command::new(env!("CARGO_BIN_EXE_corbel"))
        .args(["export", "ball.ron", "-o", "ball.stl"])
        .current_dir(folder.path())
        .status()?;
    import("import_mesh", &folder.path().join("ball.stl"))
}

fn footprints() -> Outcome<Duration> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("town.geojson");
    let mut file = std::io::BufWriter::new(std::fs::File::create(&path)?);
    for index in 0..10_000 {
        let corner = |(x, y): (f64, f64)| {
            format!(
                "[{:.8}, {:.8}]",
                8.0 + f64::from(index % 100) * 4e-4 + x * 1e-4,
                47.0 + f64::from(index / 100) * 3e-4 + y * 1e-4
            )
        };
        let ring = [
            (0.0, 0.0),
            (3.0, 0.0),
            (3.0, 1.0),
            (2.0, 1.0),
            (2.0, 2.0),
            (1.0, 2.0),
            (1.0, 1.0),
            (0.0, 1.0),
            (0.0, 0.0),
        ]
        .map(corner)
        .join(", ");
        let before = if index == 0 { r#"{"type": "FeatureCollection", "features": ["# } else { "," };
        writeln!(
            file,
            r#"{before}{{"type": "Feature", "id": {index}, "properties": {{"storeys": 3, "use": "house"}}, "geometry": {{"type": "Polygon", "coordinates": [[{ring}]]}}}}"#
        )?;
    }
    writeln!(file, "]}}")?;
    file.flush()?;
    import("import_outlines", &path)
}

//! An evaluation as text.

use super::arguments::Reporting;
use super::text::printable;
use crate::base::words::{counted, grouped, rounded};
use crate::engine::NodeReport;
use crate::model::{Error, Evaluation, Measures};
use std::time::Duration;

pub fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

pub fn measured(evaluation: &Evaluation) -> Result<Vec<(&str, Measures)>, Error> {
    evaluation.outputs().map(|name| Ok((name, evaluation.measure(name)?))).collect()
}

pub fn items(node: &NodeReport) -> Option<usize> {
    node.flows.first()?.shapes().map(|shapes| shapes.len())
}

fn work(evaluation: &Evaluation) -> String {
    format!("built {} in {:.1} ms", counted(evaluation.built(), "mesh"), milliseconds(evaluation.time()))
}

pub fn table(evaluation: &Evaluation, reporting: Reporting) -> Result<String, Error> {
    let mut rows = vec![
        ["output", "items", "triangles", "volume m³", "area m²", "closed", "shells", "genus", "size m"]
            .map(String::from),
    ];
    let mut numbers = String::new();
    for (name, measures) in measured(evaluation)? {
        if let Some(value) = measures.value {
            numbers += &format!("{} = {}\n", printable(name), rounded(value, 6));
            continue;
        }
        let size = measures
            .min
            .zip(measures.max)
            .map(|(min, max)| [0, 1, 2].map(|axis| rounded(max[axis] - min[axis], 3)).join(" × "));
        rows.push([
            printable(name),
            grouped(measures.items),
            grouped(measures.triangles),
            rounded(measures.volume, 4),
            rounded(measures.area, 4),
            if measures.closed { "yes" } else { "no" }.to_owned(),
            grouped(measures.shells),
            grouped(measures.genus),
            size.unwrap_or_default(),
        ]);
    }
    Ok(aligned(&rows) + &numbers + &work(evaluation) + &node_table(evaluation, reporting))
}

/// One step of a replay.
pub fn line(step: &str, evaluation: &Evaluation, reporting: Reporting) -> Result<String, Error> {
    let output = |(name, measures): &(&str, Measures)| match measures.value {
        Some(value) => format!("; {name} {}", rounded(value, 6)),
        None => format!(
            "; {name} {}, {} m³",
            counted(measures.triangles, "triangle"),
            rounded(measures.volume, 4)
        ),
    };
    let outputs: String = measured(evaluation)?.iter().map(output).collect();
    let line = format!("{}: {}{outputs}", if step.is_empty() { "start" } else { step }, work(evaluation));
    Ok(printable(&line) + &node_table(evaluation, reporting))
}

fn node_table(evaluation: &Evaluation, reporting: Reporting) -> String {
    if !reporting.nodes {
        return String::new();
    }
    let mut rows = vec![["node", "state", "items", "built", "ms", "routes"].map(String::from)];
    rows.extend(evaluation.report.nodes.iter().map(|(name, node)| {
        let time = format!("{:.2}", milliseconds(node.time));
        [
            printable(name),
            node.state.to_string(),
            items(node).map(grouped).unwrap_or_default(),
            grouped(node.built),
            time,
            node.routes.to_string(),
        ]
    }));
    format!("\n\n{}", aligned(&rows))
}

/// The first and last columns to the left, and the others to the right.
fn aligned<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(80)
    });
    let cell = |(column, text): (usize, &String)| match (column, widths[column]) {
        (column, width) if column == 0 || column == N - 1 => format!("{text:<width$}"),
        (_, width) => format!("{text:>width$}"),
    };
    rows.iter()
        .map(|row| {
            row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
        })
        .collect()
}

//! An evaluation, or a difference, as one JSON object. Scripts read it, so the names and the order of the fields are fixed.

use super::arguments::Reporting;
use super::summary::{items, measured, milliseconds};
use crate::engine::NodeReport;
use crate::model::{Changes, Difference, Error, Evaluation, Measures};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
struct EvaluationFigures<'a> {
    outputs: ByName<'a, OutputFigures>,
    ms: f64,
    built: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    nodes: Option<ByName<'a, NodeFigures>>,
}

#[derive(Serialize)]
struct OutputFigures {
    items: usize,
    triangles: usize,
    volume: f64,
    area: f64,
    length: f64,
    closed: bool,
    shells: usize,
    genus: usize,
    min: Option<[f64; 3]>,
    max: Option<[f64; 3]>,
    digest: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<f64>,
}

#[derive(Serialize)]
struct NodeFigures {
    state: String,
    ms: f64,
    built: usize,
    items: Option<usize>,
    routes: RouteCounts,
}

#[derive(Serialize)]
struct RouteCounts {
    grid: usize,
    prism: usize,
    general: usize,
    apart: usize,
}

/// An object whose entries keep their order.
struct ByName<'a, T>(Vec<(&'a str, T)>);

impl<T: Serialize> Serialize for ByName<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl From<Measures> for OutputFigures {
    fn from(measures: Measures) -> Self {
        Self {
            items: measures.items,
            triangles: measures.triangles,
            volume: measures.volume,
            area: measures.area,
            length: measures.length,
            closed: measures.closed,
            shells: measures.shells,
            genus: measures.genus,
            min: measures.min,
            max: measures.max,
            digest: measures.digest,
            value: measures.value,
        }
    }
}

impl From<&NodeReport> for NodeFigures {
    fn from(node: &NodeReport) -> Self {
        let routes = &node.routes;
        Self {
            state: node.state.to_string(),
            ms: milliseconds(node.time),
            built: node.built,
            items: items(node),
            routes: RouteCounts {
                grid: routes.grid,
                prism: routes.prism,
                general: routes.general,
                apart: routes.apart,
            },
        }
    }
}

pub fn report(evaluation: &Evaluation, reporting: Reporting) -> Result<String, Error> {
    let outputs = measured(evaluation)?.into_iter().map(|(name, measures)| (name, measures.into()));
    let nodes = evaluation.report.nodes.iter().map(|(name, node)| (name.as_str(), NodeFigures::from(node)));
    let figures = EvaluationFigures {
        outputs: ByName(outputs.collect()),
        ms: milliseconds(evaluation.time()),
        built: evaluation.built(),
        nodes: reporting.nodes.then(|| ByName(nodes.collect())),
    };
    Ok(serde_json::to_string(&figures).expect("every key is text"))
}

/// Its pairs are the older and the newer.
#[derive(Serialize)]
struct DifferenceFigures<'a> {
    outputs: ByName<'a, OutputChanges>,
    elements: ByName<'a, Changes>,
    floor_area: [f64; 2],
    edits: &'a [String],
    summary: String,
}

#[derive(Serialize)]
struct OutputChanges {
    #[serde(flatten)]
    items: Changes,
    volume: [f64; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<[Option<f64>; 2]>,
}

pub fn difference(difference: &Difference) -> String {
    let outputs = difference.outputs.iter().map(|output| {
        let value = (output.value != [None; 2]).then_some(output.value);
        (output.name.as_str(), OutputChanges { items: output.items, volume: output.volume, value })
    });
    let elements =
        difference.classes.iter().filter_map(|(class, changes)| Some((class.as_ref()?.name(), *changes)));
    let figures = DifferenceFigures {
        outputs: ByName(outputs.collect()),
        elements: ByName(elements.collect()),
        floor_area: difference.floor_area,
        edits: &difference.edits,
        summary: difference.summary(),
    };
    serde_json::to_string(&figures).expect("every key is text")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Model;
    use serde_json::Value;

    /// The report of a small graph, with `_` for what may differ between runs or versions.
    fn masked_report(nodes: bool) -> String {
        fn mask(value: &mut Value) {
            for (key, inner) in value.as_object_mut().into_iter().flatten() {
                match key.as_str() {
                    "ms" if inner.is_f64() => *inner = "_".into(),
                    "digest" if inner.is_string() => *inner = "_".into(),
                    _ => mask(inner),
                }
            }
        }
        let text = r#"(format: 1,
            nodes: {"wall": (kind: "box", x: 2), "size": (kind: "number", value: 3)},
            outputs: {"model": (from: "wall"), "height": (from: "size")})"#;
        let evaluation = Model::parse(text).unwrap().evaluate().unwrap();
        let written = report(&evaluation, Reporting { json: true, nodes }).unwrap();
        let mut read = serde_json::from_str(&written).unwrap();
        mask(&mut read);
        read.to_string()
    }

    #[test]
    fn the_report_keeps_its_released_fields_and_their_order() {
        let summary = concat!(
            r#"{"outputs":{"model":{"items":1,"triangles":12,"volume":2.0,"area":10.0,"length":0.0,"#,
            r#""closed":true,"shells":1,"genus":0,"min":[-1.0,-0.5,-0.5],"max":[1.0,0.5,0.5],"digest":"_"},"#,
            r#""height":{"items":0,"triangles":0,"volume":0.0,"area":0.0,"length":0.0,"#,
            r#""closed":true,"shells":0,"genus":0,"min":null,"max":null,"digest":"_","value":3.0}},"#,
            r#""ms":"_","built":1"#,
        );
        let nodes = concat!(
            r#""nodes":{"wall":{"state":"built","ms":"_","built":1,"items":1,"#,
            r#""routes":{"grid":0,"prism":0,"general":0,"apart":0}},"#,
            r#""size":{"state":"ran","ms":"_","built":0,"items":null,"#,
            r#""routes":{"grid":0,"prism":0,"general":0,"apart":0}}}"#,
        );
        assert_eq!(masked_report(false), format!("{summary}}}"));
        assert_eq!(masked_report(true), format!("{summary},{nodes}}}"));
    }
}

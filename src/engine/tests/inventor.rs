//! Random graphs of every kind of node, with groups, fields, parameters and `random`, and random edits to them.

use super::{assert_sound, engine, evaluate};
use crate::base::limits::Limit;
use crate::document::{Graph, KEY, OMIT, Table, Value, Wire};
use crate::engine::compile::Compiler;
use crate::engine::{Engine, Report};
use crate::kinds::registry;
use crate::node::{Allowance, Input, InputType, Output, PortType, Spec};
use crate::shape::Item;
use fastrand::Rng;
use smol_str::SmolStr;
use std::path::Path;
use std::sync::Arc;

/// What each node that imports can read.
pub const FILES: [(&str, &str); 3] = [
    ("import_outlines", "graphs/site.geojson"),
    ("import_mesh", "tests/fixtures/wedge.obj"),
    ("heightmap", "assets/icon.png"),
];

/// They only keep an unlucky node or edit quick.
pub static LOOSE: [Limit; 3] = [
    Limit { most: 16_000, of: "items", advice: "" },
    Limit { most: 1000, of: "runs", advice: "" },
    Limit { most: 30_000, of: "triangles", advice: "" },
];

/// An engine within those limits.
pub fn hasty_engine() -> Engine {
    let mut engine = engine();
    engine.allowance = Allowance(LOOSE.each_ref());
    engine
}

/// What a model grows from. `lots` are few, and `many` are too many for a short list.
const SEEDLING: &str = r#"(format: 2, outputs: {}, parameters: {"p": (value: 2), "gone": (value: -1)}, nodes: {
    "plan": (kind: "rectangle", width: 4, height: 3, key: 901),
    "ring": (kind: "ring", shapes: (from: "plan"), count: 3, radius: 5, key: 902),
    "row": (kind: "repeat", count: 270, step: (0.1, 0, 0), key: 903),
    "block": (kind: "box", x: 3, y: 3, z: 3, key: 904),
    "line": (kind: "polyline", points: [(0, 0, 0), (4, 0, 0), (4, 0, 5)], key: 905),
    "stack": (kind: "repeat", shapes: (from: "plan"), count: 2, step: (0, 3, 0), key: 906),
    "profile": (kind: "rectangle", plane: "wall", at: (2, 0, 0), key: 907),
    "ball": (kind: "formula", value: "hypot(x, y, z) - 3"),
    "many": (kind: "filter", shapes: (from: "row"), keep: "i != gone"),
    "lots": (kind: "filter", shapes: (from: "ring"), keep: "i != gone")})"#;

/// What a group grows from. Each node stands in for the input of its name.
const STAND_INS: &str = r#"(format: 2, outputs: {}, parameters: {"p": (value: 2)}, nodes: {
    "field": (kind: "formula"),
    "others": (kind: "box"),
    "plan": (kind: "rectangle", width: 4, height: 3),
    "lot": (kind: "repeat", shapes: (from: "plan"), count: 1)})"#;

/// Some kinds make nothing of the usual samples, and are planted on these.
const OWN_SAMPLES: [(&str, &str); 3] = [
    ("footprint", r#""plot": (kind: "rectangle", width: 9, height: 14, key: 912)"#),
    ("flats", r#""floor": (kind: "rectangle", width: 26, height: 14, key: 908)"#),
    (
        "place_furniture",
        r#""wc": (kind: "rectangle", on: (from: "spot"), width: 1.2, height: 2, key: 909), "pieces": (kind: "furniture", key: 910),
        "spot": (kind: "point", room: "WC", key: 911)"#,
    ),
];

/// An output that later nodes may be wired to.
type Source = (Wire, PortType);

pub struct Inventor {
    seed: u64,
    rng: Rng,
    engine: Engine,
    pub kinds: Vec<Arc<Spec>>,
    /// The share of nodes that get a `key`.
    pub keyed: f64,
    /// Whether a group may look at a second list.
    pub shares_lists: bool,
    pub draws_as_format_1: bool,
}

impl Inventor {
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            rng: Rng::with_seed(seed),
            engine: hasty_engine(),
            kinds: registry().specs().to_vec(),
            keyed: 0.5,
            shares_lists: true,
            draws_as_format_1: seed % 4 == 3,
        }
    }

    /// Each node works, gives something small, and is an output.
    pub fn graph(&mut self) -> Graph {
        let inner = self.group(None);
        let outer = self.group(Some(inner));
        let head = if self.draws_as_format_1 { r#"format: 2, random: "format 1""# } else { "format: 2" };
        let mut graph = Graph::parse(&SEEDLING.replace("format: 2", head)).unwrap();
        graph.set_group("g", outer);
        let mut sources = self.plant(&mut graph);
        sources.extend(["many", "lots"].map(|node| (wire(node), PortType::Shapes)));
        for (wire, _) in self.grow(&mut graph, sources, 30) {
            graph.set_output(&format!("{} {}", wire.node, wire.output.as_deref().unwrap_or_default()), &wire);
        }
        graph
    }

    fn group(&mut self, inner: Option<Graph>) -> Graph {
        let mut draft = Graph::parse(STAND_INS).unwrap();
        inner.into_iter().for_each(|inner| draft.set_group("g", inner));
        let inputs = [("field", PortType::Field), ("others", PortType::Shapes), ("lot", PortType::Shapes)];
        let sources = self.grow(&mut draft, inputs.map(|(node, carries)| (wire(node), carries)).into(), 8);

        let mut body = Graph::empty_group();
        body.set_parameter("p", "value", 2.0.into());
        draft.group("g").into_iter().for_each(|inner| body.set_group("g", inner));
        for (name, carries) in inputs {
            let takes = if carries == PortType::Field { "field" } else { "shapes" };
            body.add_node(
                name,
                Table::record([("kind", "input".into()), ("name", name.into()), ("type", takes.into())]),
            );
        }
        let grown: Vec<SmolStr> = draft.nodes().skip(4).map(|(name, _)| name.clone()).collect();
        body.copy_nodes(&draft, &grown);
        let lists = sources.iter().rev().filter(|(_, carries)| *carries == PortType::Shapes);
        for (name, (wire, _)) in ["a", "b"].into_iter().zip(lists) {
            body.set_output(name, wire);
        }
        body
    }

    /// Each seed insists on three kinds, so that a run of seeds has even those that seldom work by chance.
    fn plant(&mut self, graph: &mut Graph) -> Vec<Source> {
        let lists = ["plan", "block", "line", "stack", "profile"].map(|node| (wire(node), PortType::Shapes));
        let samples: Vec<Source> = lists.into_iter().chain([(wire("ball"), PortType::Field)]).collect();
        let mut sources = Vec::new();
        for index in 0..3 {
            let kind = self.kinds[(3 * self.seed as usize + index) % self.kinds.len()].kind.clone();
            let head = Table::record([("kind", kind.as_str().into())]);
            let mut samples = samples.clone();
            if let Some((_, nodes)) = OWN_SAMPLES.iter().find(|(own, _)| *own == kind) {
                let own = Graph::parse(&format!("(format: 2, outputs: {{}}, nodes: {{{nodes}}})")).unwrap();
                let names: Vec<SmolStr> = own.nodes().map(|(name, _)| name.clone()).collect();
                graph.copy_nodes(&own, &names);
                samples = names.iter().map(|name| (wire(name), PortType::Shapes)).collect();
            }
            let planted = (0..200).find_map(|_| self.try_node(graph, head.clone(), 100 + index, &samples));
            sources.extend(planted.into_iter().flatten());
        }
        sources
    }

    /// Tries so many nodes, and keeps those that work. Gives all the sources.
    fn grow(&mut self, graph: &mut Graph, mut sources: Vec<Source>, tries: usize) -> Vec<Source> {
        for index in 0..tries {
            let head = self.head(graph);
            let outputs = self.try_node(graph, head, index, &sources);
            sources.extend(outputs.into_iter().flatten());
        }
        sources
    }

    /// Gives its outputs, if it is kept.
    fn try_node(
        &mut self,
        graph: &mut Graph,
        head: Table,
        index: usize,
        sources: &[Source],
    ) -> Option<Vec<Source>> {
        let mut trial = graph.clone();
        let name = trial.add_node(&format!("n{index}"), head);
        trial.set_output("out", &wire(&name));
        let spec = spec_of(&trial, &name);
        for input in &spec.inputs {
            if matches!(input.takes, InputType::Shapes { .. } | InputType::Field) || self.is_due(input) {
                trial.put_input(&name, &input.name, self.value(&spec, input, sources));
            }
        }
        if self.rng.f64() < self.keyed {
            trial.set_input(&name, KEY, (index as f64).into());
        }
        if !self.is_worth_keeping(&trial) {
            return None;
        }
        trial.remove_output("out");
        *graph = trial;
        let source = |output: &Output| {
            (Wire { node: name.clone(), output: Some(output.name.clone()) }, output.carries)
        };
        // Only a plan that is scaled down is small enough to keep, and asking for its latitude is an error.
        Some(spec.outputs.iter().filter(|output| output.name != "latitude").map(source).collect())
    }

    /// A node with nothing but its kind.
    fn head(&mut self, graph: &Graph) -> Table {
        if graph.group("g").is_some() && self.rng.u8(..5) == 0 {
            let for_each = if self.rng.u8(..4) == 0 { "" } else { "lot" };
            return Table::record([
                ("kind", "group".into()),
                ("group", "g".into()),
                ("for_each", for_each.into()),
            ]);
        }
        let kind = self.kinds[self.rng.usize(..self.kinds.len())].kind.as_str();
        // A random field may be a cliff of 20 km, and a group would cast rays down it for thousands of items.
        let is_in_group = graph.node("lot").is_some();
        Table::record([("kind", if kind == "drop" && is_in_group { "sample" } else { kind }.into())])
    }

    fn is_due(&mut self, input: &Input) -> bool {
        is_resolution(input)
            || matches!(input.takes, InputType::File | InputType::Choice(_))
            || self.rng.u8(..4) == 0
    }

    /// Only what works is built on, and only what is small, so that tests stay quick.
    fn is_worth_keeping(&mut self, trial: &Graph) -> bool {
        let report = evaluate(&mut self.engine, trial);
        assert!(report.problems.iter().all(|problem| problem.node.is_some()), "{:?}", report.problems);
        assert_sound(&report, trial);
        let weight = |item: Item| {
            let triangles = item.geometry.surface().map_or(0, |mesh| mesh.triangles.len());
            4 + triangles + item.rough_bounds().size().length_squared() as usize
        };
        let lists = report.shapes();
        let weight: usize = lists.iter().flat_map(|(_, shapes)| shapes.iter()).take(1500).map(weight).sum();
        report.outputs[0].1.is_some()
            && !is_laborious(&report)
            && weight < 6000
            && (weight > 0 || lists.is_empty())
    }

    /// Sets one input of one node, or a parameter, in the graph or in a group of it.
    pub fn edit(&mut self, graph: &mut Graph) {
        let depth = [0, 0, 1, 2][self.rng.usize(..4)];
        graph.edit_group(&vec!["g".into(); depth], |graph| {
            let before = graph.clone();
            let nodes: Vec<_> = before.nodes().filter(|(_, node)| !node.is_group_input()).collect();
            let Some((name, node)) = self.rng.choice(nodes) else { return };
            let spec = spec_of(graph, name);
            match self.rng.u8(..14) {
                12 | 13 => {
                    let condition = ["tag('i', 0) == 1", "p > 1", "random(0, 1) < 0.5"][self.rng.usize(..3)];
                    let input = &spec.inputs[self.rng.usize(..spec.inputs.len())];
                    match self.value(&spec, input, &[]).filter(|_| input.port() != Some(PortType::Shapes)) {
                        Some(value) => graph.set_exception(name, condition, 0, &input.name, value),
                        None => graph.set_exception(name, condition, 0, OMIT, true.into()),
                    };
                }
                0 => graph.set_parameter("p", "value", f64::from(self.rng.u8(1..4)).into()),
                1 => graph.set_input(name, "bypass", (!node.is_bypassed()).into()),
                2 => graph.set_input(name, "salt", f64::from(self.rng.u8(..3)).into()),
                3 => graph.put_input(name, KEY, self.rng.bool().then(|| f64::from(self.rng.u8(..30)).into())),
                _ => {
                    let input = &spec.inputs[self.rng.usize(..spec.inputs.len())];
                    // Any node may be the source, so there are loops and misfits too.
                    let source =
                        |(name, _): (&SmolStr, _)| (wire(name), spec_of(&before, name).outputs[0].carries);
                    let sources: Vec<Source> =
                        before.nodes().filter(|_| self.rng.u8(..3) == 0).map(source).collect();
                    graph.put_input(name, &input.name, self.value(&spec, input, &sources));
                }
            }
        });
    }

    fn value(&mut self, spec: &Spec, input: &Input, sources: &[Source]) -> Option<Value> {
        let among = |rng: &mut Rng, texts: &[&str]| Value::from(texts[rng.usize(..texts.len())]);
        Some(match &input.takes {
            _ if is_resolution(input) => [1.6, 1.9][self.rng.usize(..2)].into(),
            InputType::Shapes { .. } if input.name == "others" && !self.shares_lists => return None,
            InputType::Shapes { optional: true } if input.name != "lot" && self.rng.u8(..3) == 0 => {
                return None;
            }
            InputType::Shapes { .. } => {
                let count = [1, 1, 2][self.rng.usize(..3)];
                Value::list((0..count).filter_map(|_| self.wire_of(PortType::Shapes, sources)))
            }
            InputType::Field => self.wire_of(PortType::Field, sources)?,
            InputType::Number | InputType::Whole if self.rng.u8(..8) == 0 => {
                self.wire_of(PortType::Number, sources)?
            }
            InputType::Number | InputType::Whole => self.number(input),
            InputType::Vector => Value::tuple([(); 3].map(|()| self.number(input))),
            InputType::Flag if self.rng.bool() => self.rng.bool().into(),
            InputType::Flag => {
                among(&mut self.rng, &["p > 1", "i % 2 == 0", "random(0, 1) < 0.7", "facing == 'south'"])
            }
            InputType::Choice(choices) => choices[self.rng.usize(..choices.len())].as_str().into(),
            InputType::Colour => {
                among(&mut self.rng, &["#aa3322", "#2233aa", "{if(p > 1, '#111111', '#eeeeee')}"])
            }
            InputType::Scalar => among(&mut self.rng, &["p", "random(0, 1)", "'text'", "i + 1", "bearing"]),
            InputType::Text if input.name == "pattern" => among(&mut self.rng, &["~1*", "1 ~1", "~{p}*"]),
            InputType::Text => among(&mut self.rng, &["i", "j", "weight", "facing", "k{p}"]),
            InputType::File if input.may_be_empty => among(&mut self.rng, &["", "", FILES[2].1]),
            InputType::File => FILES.iter().find(|(kind, _)| spec.kind == *kind)?.1.into(),
            InputType::Formula(names) => {
                format!("{} * p / 3 - 1", names[self.rng.usize(..names.len())]).as_str().into()
            }
            InputType::Formulas(names) => Value::tuple([(); 3].map(|()| {
                format!("sin(90 * {}) * p / 9", names[self.rng.usize(..names.len())]).as_str().into()
            })),
            InputType::Matrix | InputType::Points(_) | InputType::Rings => self.nudged(&input.default),
        })
    }

    fn number(&mut self, input: &Input) -> Value {
        let plain = [0.0, 0.5, 1.0, 2.0, 3.0, -1.0, 7.3, 45.0_f64];
        // The least size of all would make a million lots or panels; the test of ranges tries that.
        let least = if input.range.min > 0.0 {
            input.range.min.max(0.5).min(input.range.max)
        } else {
            input.range.min
        };
        let number =
            plain[self.rng.usize(..if input.unit == "°" { 8 } else { 7 })].clamp(least, input.range.max);
        match self.rng.u8(..8) {
            0 => format!("{number} + p / 4").as_str().into(),
            1 => format!("{number} + random(0, 1)").as_str().into(),
            2 => format!("{number} + i % 2").as_str().into(),
            _ => number.into(),
        }
    }

    /// With each number that is not zero or one a little different.
    fn nudged(&mut self, value: &Value) -> Value {
        match value.as_list() {
            Some(parts) => parts
                .enumerate()
                .fold(value.clone(), |all, (index, part)| all.with_part(index, Some(self.nudged(part)))),
            None => value.as_number().map_or(value.clone(), |number| {
                (number * (1.0 + (number - 1.0).abs().min(0.2) * self.rng.f64())).into()
            }),
        }
    }

    /// From one of the latest few, so that chains grow.
    fn wire_of(&mut self, wanted: PortType, sources: &[Source]) -> Option<Value> {
        let fitting: Vec<_> =
            sources.iter().rev().filter(|(_, carries)| *carries == wanted).take(5).collect();
        self.rng.choice(fitting).map(|(wire, _)| wire.into())
    }
}

/// Hundreds of overlapping solids make a small result slowly.
pub fn is_laborious(report: &Report) -> bool {
    report.nodes.values().any(|node| node.routes.general > 60)
}

/// Its default would make too many triangles, or cast too many rays.
fn is_resolution(input: &Input) -> bool {
    ["cell", "edge", "samples"].contains(&input.name.as_str())
}

fn wire(node: &str) -> Wire {
    Wire { node: node.into(), output: None }
}

fn spec_of(graph: &Graph, name: &str) -> Arc<Spec> {
    let node = graph.node(name).unwrap();
    if node.is_group_input() {
        let carries = if name == "field" { PortType::Field } else { PortType::Shapes };
        return crate::engine::compile::input_spec(carries);
    }
    registry().find(node.kind()).cloned().unwrap_or_else(|_| {
        let plan = Compiler::default().compile(graph, Path::new(""), registry());
        plan.nodes[graph.node_index(name).unwrap()].spec.clone().unwrap()
    })
}

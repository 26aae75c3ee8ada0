use super::*;
use crate::document::Value;
use crate::model::Measures;
use crate::node::InputType;
use crate::nodes::registry;

fn engine() -> Engine {
    Engine::new(registry(), usize::MAX)
}

fn evaluate(engine: &mut Engine, graph: &Graph) -> Report {
    engine.evaluate(Request::new(graph, Path::new("")), &Cancel::default()).unwrap()
}

fn example(name: &str) -> Graph {
    Graph::parse(&std::fs::read_to_string(format!("graphs/{name}.ron")).unwrap()).unwrap()
}

#[test]
fn dragging_the_windows_recuts_the_wall_and_touches_nothing_else() {
    let (mut graph, mut engine) = (example("gatehouse"), engine());
    evaluate(&mut engine, &graph);
    graph.set_parameter("windows", "value", 29.0.into());
    let report = evaluate(&mut engine, &graph);
    let ran = report
        .nodes
        .iter()
        .filter(|(_, node)| node.state != NodeState::Reused)
        .map(|(name, _)| name.as_str());
    assert_eq!(
        ran.collect::<Vec<_>>(),
        ["slots", "across", "row", "tall", "openings", "pierced", "sandstone"]
    );
    assert_eq!((report.built, report.nodes["pierced"].routes.grid), (1, 29));
    // This paint goes into a boolean.
    graph.set_input("granite", "colour", "#123456".into());
    assert_eq!(evaluate(&mut engine, &graph).built, 0);
}

#[test]
fn a_cancelled_evaluation_leaves_nothing_behind() {
    let (graph, mut warm, cancel) = (example("gatehouse"), engine(), Cancel::default());
    cancel.cancel();
    assert!(warm.evaluate(Request::new(&graph, Path::new("")), &cancel).is_err());
    assert_eq!(outcome(&evaluate(&mut warm, &graph)), outcome(&evaluate(&mut engine(), &graph)));
}

#[test]
fn a_draft_is_coarse_and_is_never_taken_for_the_real_thing() {
    let nodes = r#""n": (kind: "noise"), "g": (kind: "ground", height: (from: "n")), "v": (kind: "voxel_mesh", field: (from: "g")), "p": (kind: "paint", shapes: (from: "v"))"#;
    let body = format!(r#"nodes: {{{nodes}}}, outputs: {{"o": (from: "p")}}"#);
    let called = format!(
        r#"nodes: {{"c": (kind: "group", group: "g")}}, outputs: {{"o": (from: "c")}}, groups: {{"g": ({body})}}"#
    );
    for text in [body, called] {
        let (graph, mut warm) = (Graph::parse(&format!("(format: 1, {text})")).unwrap(), engine());
        let mut run = |wants_draft| {
            warm.evaluate(Request { wants_draft, ..Request::new(&graph, Path::new("")) }, &Cancel::default())
                .unwrap()
        };
        let (draft, full, again) = (run(true), run(false), run(true));
        assert_eq!([draft.is_draft, full.is_draft, again.is_draft], [true, false, false]);
        assert!(
            outcome(&draft) != outcome(&full)
                && outcome(&full) == outcome(&evaluate(&mut engine(), &graph))
                && outcome(&again) == outcome(&full)
        );
    }
}

fn outcome(report: &Report) -> (Vec<Option<String>>, Vec<Problem>) {
    (
        report.outputs.iter().map(|(_, flow)| flow.as_ref().map(|flow| Measures::of(flow).digest)).collect(),
        report.problems.clone(),
    )
}

/// Changes a number, a flag or a wire somewhere in the graph.
fn edit_at_random(graph: &mut Graph, rng: &mut fastrand::Rng) {
    let before = graph.clone();
    let nodes: Vec<_> = before.nodes().collect();
    let (name, node) = nodes[rng.usize(..nodes.len())];
    let fields: Vec<_> = node.fields().collect();
    let mut nudged = |value: &Value| match value {
        Value::Number(number) => Some(Value::Number(number * [0.5, 1.0, 1.25, -1.0][rng.usize(..4)])),
        Value::Flag(flag) => Some(Value::Flag(!flag)),
        Value::Table(_) => Value::parse(&format!("(from: {:?})", nodes[rng.usize(..nodes.len())].0))
            .ok()
            .filter(|_| rng.u8(..4) == 0),
        _ => None,
    };
    for (field, value) in fields.into_iter().filter(|(field, _)| field.len() % 2 == name.len() % 2) {
        let parts = value
            .as_list()
            .map(|parts| Value::tuple(parts.map(|part| nudged(part).unwrap_or_else(|| part.clone()))));
        parts.or_else(|| nudged(value)).into_iter().for_each(|value| graph.set_input(name, field, value));
    }
}

#[test]
fn warm_equals_cold_after_random_edits_on_any_threads_with_any_budget() {
    let pools = [1, 4].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for (seed, name) in [(1, "gatehouse"), (2, "primitives"), (3, "gatehouse")] {
        let (original, mut rng) = (example(name), fastrand::Rng::with_seed(seed));
        let (mut graph, mut roomy, mut cramped) =
            (original.clone(), engine(), Engine::new(registry(), 20_000));
        for step in 0..30 {
            if step % 5 == 4 {
                graph = original.clone();
            }
            edit_at_random(&mut graph, &mut rng);
            let cold = pools[0].install(|| outcome(&evaluate(&mut engine(), &graph)));
            assert_eq!(
                pools[1].install(|| outcome(&evaluate(&mut roomy, &graph))),
                cold,
                "{name}, step {step}"
            );
            assert_eq!(
                pools[step % 2].install(|| outcome(&evaluate(&mut cramped, &graph))),
                cold,
                "{name}, step {step}"
            );
        }
        // Only what is on show may take it past its budget.
        (0..66).for_each(|_| drop(evaluate(&mut cramped, &Graph::default())));
        assert!(cramped.memo.bytes() <= 20_000);
    }
}

/// Something of each kind, for nodes to work on.
const SAMPLES: [&str; 4] = [
    r#"(kind: "box", x: 2, y: 2, z: 2)"#,
    r#"(kind: "rectangle", width: 4, height: 3, at: (2, 0, 2))"#,
    r#"(kind: "polyline", points: [(3, 0, 0), (9, 1, 0), (9, 8, 4)])"#,
    r#"(kind: "repeat", count: 1)"#,
];

fn with_sample(spec: &crate::node::Spec, sample: &str) -> Graph {
    let wired = spec
        .inputs
        .iter()
        .enumerate()
        .filter(|(_, input)| matches!(input.takes, InputType::Shapes { .. } | InputType::Field));
    let source = |index: usize| match spec.inputs[index].takes {
        InputType::Field => "ball",
        _ if spec.kind == "sweep" && index > 0 => "section",
        _ => "sample",
    };
    let wires: String =
        wired.map(|(index, input)| format!("{}: (from: {:?}),", input.name, source(index))).collect();
    let files = [
        ("import_outlines", "graphs/site.geojson"),
        ("import_mesh", "tests/fixtures/wedge.obj"),
        ("heightmap", "assets/icon.png"),
    ];
    let wires = files
        .iter()
        .filter(|file| spec.kind == file.0)
        .fold(wires, |wires, file| format!("{wires} path: {:?},", file.1));
    let copies = if spec.kind == "loft" { 2 } else { 1 };
    let nodes = format!(
        r#""one": {sample}, "sample": (kind: "repeat", shapes: (from: "one"), count: {copies}, step: (0, 1, 0)),
        "section": (kind: "rectangle"), "ball": (kind: "formula"), "node": (kind: "{}", {wires})"#,
        spec.kind
    );
    Graph::parse(&format!(r#"(format: 1, nodes: {{{nodes}}}, outputs: {{"out": (from: "node")}})"#)).unwrap()
}

/// Gives whether it worked.
fn works(graph: &Graph) -> bool {
    let report = evaluate(&mut engine(), graph);
    assert_sound(&report, graph);
    report.problems.iter().all(|problem| problem.severity == Severity::Warning)
}

/// Nothing has panicked, and whatever claims to be a solid is one.
fn assert_sound(report: &Report, graph: &Graph) {
    for (_, flow) in &report.outputs {
        if let Some(Flow::Field(field)) = flow {
            let (body, bounds) = field.shown();
            assert!(
                body.range(&bounds).is_none_or(|range| range.contains(body.value(bounds.centre()))),
                "{}",
                graph.to_ron()
            );
        }
    }
    assert!(
        report.problems.iter().all(|problem| !problem.message.contains("Corbel itself")),
        "{:?} in {}",
        report.problems,
        graph.to_ron()
    );
    for (_, shapes) in report.shapes() {
        for mesh in shapes
            .iter()
            .take(3)
            .filter_map(|item| item.solid())
            .filter(|mesh| mesh.triangles.len() < 200_000)
        {
            assert!(mesh.topology().closed && mesh.volume().is_finite(), "{}", graph.to_ron());
            assert!(
                mesh.vertices.iter().all(|vertex| vertex.normal.is_normalized() && vertex.uv.is_finite()),
                "{}",
                graph.to_ron()
            );
        }
    }
}

#[test]
fn every_node_runs_at_its_defaults_and_at_the_ends_of_its_ranges() {
    for spec in registry().specs() {
        let mut graphs = SAMPLES.map(|sample| with_sample(spec, sample)).to_vec();
        graphs.retain(works);
        let graph =
            graphs.first().unwrap_or_else(|| panic!("`{}` works on nothing at its defaults", spec.kind));
        for input in &spec.inputs {
            let ends = [input.range.min, input.range.max].map(Value::Number);
            let values = match &input.takes {
                InputType::Number | InputType::Whole => ends.to_vec(),
                InputType::Vector => {
                    ends.into_iter().chain([0.0.into()]).map(|end| Value::tuple(vec![end; 3])).collect()
                }
                InputType::Flag => vec![true.into(), false.into()],
                InputType::Choice(choices) => choices.iter().map(|choice| choice.as_str().into()).collect(),
                InputType::Points(_) | InputType::Rings => vec![Value::list([])],
                InputType::Text => vec!["".into()],
                _ => Vec::new(),
            };
            for value in values {
                let mut graph = graph.clone();
                graph.set_input("node", &input.name, value);
                works(&graph);
            }
        }
    }
}

#[test]
fn the_documents_list_todays_nodes_and_limits() {
    let page = |name: &str| std::fs::read_to_string(format!("docs/{name}.md")).unwrap();
    assert!(page("nodes") == documented(registry()).reference(), "run `corbel nodes > docs/nodes.md`");
    for limit in crate::base::limits::ALL {
        let row = format!("| {} | {} |", crate::base::words::grouped(limit.most), limit.of);
        assert!(page("limits").contains(&row), "docs/limits.md lacks {row}");
    }
}

/// A node of any kind, wired to earlier ones of the right type, with some of its numbers changed.
fn random_node(
    rng: &mut fastrand::Rng,
    earlier: &[(usize, &crate::node::Output)],
    spec: &crate::node::Spec,
) -> String {
    use crate::node::PortType;
    let mut fields = format!("kind: {:?},", spec.kind);
    for input in &spec.inputs {
        let number = |rng: &mut fastrand::Rng| -> f64 {
            [0.0, 0.5, 1.0, 2.0, 3.0, -1.0, 7.3, 45.0][rng.usize(..if input.unit == "°" { 8 } else { 7 })]
        };
        let value = match (&input.takes, rng.u8(..3)) {
            (InputType::Shapes { optional: true }, 0) => continue,
            (InputType::Shapes { .. } | InputType::Field, _) => {
                let fitting: Vec<_> = earlier
                    .iter()
                    .rev()
                    .filter(|(_, output)| Some(output.carries) == input.port())
                    .take(4)
                    .collect();
                let wires = (0..if input.port() == Some(PortType::Field) { 1 } else { rng.usize(1..3) })
                    .filter_map(|_| rng.choice(&fitting));
                match &wires
                    .map(|(node, output)| format!(r#"(from: "n{node}", output: {:?})"#, output.name))
                    .collect::<Vec<_>>()[..]
                {
                    [] => continue,
                    [only] => only.clone(),
                    several => format!("[{}]", several.join(", ")),
                }
            }
            _ if ["cell", "edge"].contains(&input.name.as_str()) => "1.3".to_owned(),
            (InputType::Number | InputType::Whole, 0) => {
                number(rng).clamp(input.range.min, input.range.max).to_string()
            }
            (InputType::Vector, 0) => format!("({}, {}, {})", number(rng), number(rng), number(rng)),
            (InputType::Flag, 0) => rng.bool().to_string(),
            (InputType::Choice(choices), _) => format!("{:?}", choices[rng.usize(..choices.len())]),
            _ => continue,
        };
        fields += &format!(" {}: {value},", input.name);
    }
    fields
}

#[test]
fn random_graphs_give_closed_solids_or_named_errors() {
    let (specs, mut sound) = (registry().specs(), rustc_hash::FxHashSet::default());
    for seed in 0..std::env::var("CORBEL_TEST_SEEDS").map_or(150, |count| count.parse().unwrap()) {
        let (mut rng, mut nodes, mut earlier, mut engine) =
            (fastrand::Rng::with_seed(seed), String::new(), Vec::new(), engine());
        for index in 0..30 {
            let spec = &specs[rng.usize(..specs.len())];
            let node = format!("\"n{index}\": ({}),\n", random_node(&mut rng, &earlier, spec));
            let graph = Graph::parse(&format!(
                r#"(format: 1, nodes: {{{nodes}{node}}}, outputs: {{"out": (from: "n{index}")}})"#
            ))
            .unwrap();
            let report = evaluate(&mut engine, &graph);
            assert!(report.problems.iter().all(|problem| problem.node.is_some()));
            assert_sound(&report, &graph);
            // Only what works is built on, and only what is small, so that the test stays quick.
            let size = report
                .shapes()
                .iter()
                .flat_map(|(_, shapes)| shapes.iter())
                .map(|item| {
                    100 + item.geometry.surface().map_or(0, |mesh| mesh.triangles.len())
                        + item.rough_bounds().size().length_squared() as usize
                })
                .sum::<usize>();
            if report.outputs[0].1.is_some() && size < 4000 && (size > 0 || report.shapes().is_empty()) {
                nodes += &node;
                earlier.extend(spec.outputs.iter().map(|output| (index, output)));
                sound.insert(&spec.kind);
            }
        }
    }
    assert!(sound.len() + 8 > specs.len(), "only {} kinds ever worked", sound.len());
}

#[test]
fn a_panic_fails_one_node_and_not_the_rest() {
    static REGISTRY: std::sync::LazyLock<Registry> = std::sync::LazyLock::new(|| {
        let usual = registry().find("box").unwrap();
        Registry::new([
            crate::node::Spec::clone(usual),
            crate::node::Spec {
                kind: "bomb".into(),
                run: |_| rayon::join(|| Ok(()), || panic!("boom")).0,
                ..(**usual).clone()
            },
        ])
    });
    let graph = Graph::parse(r#"(format: 1, nodes: {"a": (kind: "box"), "b": (kind: "bomb")}, outputs: {"a": (from: "a"), "b": (from: "b")})"#).unwrap();
    let report = evaluate(&mut Engine::new(&REGISTRY, 0), &graph);
    assert_eq!(
        (report.shapes().len(), report.problems[0].to_string().as_str()),
        (1, "node `b`: a fault in Corbel itself stopped this node: boom")
    );
}

/// Kinds, names, defaults, choices and the order of outputs are part of the format. Lines may only be added.
#[test]
fn the_interface_of_format_1_is_frozen_and_its_fixture_uses_all_of_it() {
    let read = |name: &str| std::fs::read_to_string(format!("tests/fixtures/format-1/{name}")).unwrap();
    let (mut lines, fixture) = (Vec::new(), read("every-node.ron"));
    for spec in documented(registry()).specs() {
        assert!(fixture.contains(&format!(": {:?}", spec.kind)), "the fixture has no `{}`", spec.kind);
        lines.extend(spec.outputs.iter().enumerate().map(|(index, output)| {
            format!("{} gives {index} {} {}", spec.kind, output.name, output.carries)
        }));
        for input in &spec.inputs {
            lines.push(format!("{}.{} = {}", spec.kind, input.name, input.default));
            if let InputType::Choice(choices) = &input.takes {
                lines.extend(
                    choices.iter().map(|choice| format!("{}.{} may be {choice}", spec.kind, input.name)),
                );
            }
        }
    }
    let frozen = read("interface.txt");
    let gone: Vec<&str> = frozen.lines().filter(|line| !lines.iter().any(|now| now == line)).collect();
    assert!(gone.is_empty(), "saved graphs rely on {gone:#?}");
    lines.retain(|line| !frozen.lines().any(|old| old == line));
    assert!(lines.is_empty(), "add to interface.txt:\n{}", lines.join("\n"));
    crate::Model::open("tests/fixtures/format-1/every-node.ron").unwrap().check().unwrap();
}

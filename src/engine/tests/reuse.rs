//! What an edit costs, and what the engine keeps.

use super::{engine, evaluate, example, graph, outcome};
use crate::base::cancel::Cancel;
use crate::document::Graph;
use crate::engine::compile::Compiler;
use crate::engine::{Engine, NodeState, Request};
use crate::kinds::registry;
use crate::node::{Context, Registry, Spec};
use crate::shape::{Identity, Item, Shapes};
use rustc_hash::FxHashSet;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};

#[test]
fn dragging_the_windows_recuts_the_wall_and_touches_nothing_else() {
    let mut graph = example("gatehouse");
    let mut engine = engine();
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
fn a_draft_is_coarse_and_is_never_taken_for_the_real_thing() {
    let nodes = r#""n": (kind: "noise"), "g": (kind: "ground", height: (from: "n")), "v": (kind: "voxel_mesh", field: (from: "g")), "p": (kind: "paint", shapes: (from: "v"))"#;
    let body = format!(r#"nodes: {{{nodes}}}, outputs: {{"o": (from: "p")}}"#);
    let called = format!(
        r#"nodes: {{"c": (kind: "group", group: "g")}}, outputs: {{"o": (from: "c")}}, groups: {{"g": ({body})}}"#
    );
    for text in [body, called] {
        let graph = Graph::parse(&format!("(format: 2, {text})")).unwrap();
        let mut warm = engine();
        let mut run = |wants_draft| {
            warm.evaluate(Request { wants_draft, ..Request::new(&graph, Path::new("")) }, &Cancel::default())
                .unwrap()
        };
        let [draft, full, again] = [true, false, true].map(&mut run);
        assert_eq!([draft.is_draft, full.is_draft, again.is_draft], [true, false, false]);
        assert!(
            outcome(&draft) != outcome(&full)
                && outcome(&full) == outcome(&evaluate(&mut engine(), &graph))
                && outcome(&again) == outcome(&full)
        );
    }
}

/// The digests of the short lists that it divides into.
fn short_parts(list: &Shapes) -> Vec<crate::base::digest::Digest> {
    list.parts().map_or_else(|| vec![list.digest()], |parts| parts.iter().flat_map(short_parts).collect())
}

#[test]
fn one_taller_house_leaves_the_rest_of_a_city_as_it_was() {
    let mut graph = Graph::parse(include_str!("../../../benches/graphs/city.ron")).unwrap();
    graph.set_parameter("houses", "value", 600.0.into());
    let mut engine = engine();
    let before = evaluate(&mut engine, &graph);
    graph.set_parameter("extra", "value", 300.0.into());
    let after = evaluate(&mut engine, &graph);
    assert_eq!(after.problems, []);
    assert!((1..8).contains(&after.built), "{} meshes", after.built);

    let [before, after] = [before, after].map(|report| report.shapes().remove(0).1);
    assert!(after.len() > before.len() && before.len() > 100 * Shapes::SHORT);
    let known: FxHashSet<_> = short_parts(&before).into_iter().collect();
    // A part each of the walls, the windows and the roofs. One that has grown long may divide into four.
    let new = short_parts(&after).iter().filter(|part| !known.contains(part)).count();
    assert!((3..=6).contains(&new), "{new} of {} parts", known.len());
}

#[test]
fn an_item_less_leaves_most_parts_of_a_flat_list_as_they_were() {
    let items = (0..10_000usize).map(|number| Item { identity: Identity::of(&number), ..Item::default() });
    let before = short_parts(&items.clone().collect());
    let after = short_parts(&items.skip(1).collect());
    assert!(before.len() >= 40 && after.iter().filter(|part| !before.contains(part)).count() <= 3);
}

#[test]
fn ground_that_changes_in_one_place_moves_just_what_stands_there() {
    let text = r#"(format: 2, parameters: {"east": (value: 0)}, nodes: {
        "row": (kind: "repeat", count: 2000, step: (1, 0, 0)), "posts": (kind: "box", on: (from: "row"), x: 3),
        "pad": (kind: "rectangle", width: 1, height: 9, at: ("east", 5, 0)), "flat": (kind: "formula", value: "y"),
        "ground": (kind: "level", field: (from: "flat"), regions: (from: "pad"), falloff: 0.5),
        "stood": (kind: "drop", shapes: (from: "posts"), field: (from: "ground"), rest: "highest"),
        "out": (kind: "sample", shapes: (from: "stood"), field: (from: "ground"))}, outputs: {"o": (from: "out")})"#;
    let mut graph = Graph::parse(text).unwrap();
    let mut warm = engine();
    for east in (-3..2000).step_by(43) {
        graph.set_parameter("east", "value", f64::from(east).into());
        let posts = evaluate(&mut warm, &graph).shapes().remove(0).1;
        for (place, post) in (0..).zip(posts.iter()) {
            let is_raised = post.frame.translation.y > 5.0;
            assert_eq!(is_raised, i32::abs(place - east) <= 2, "post {place}, pad {east}");
        }
    }
}

#[test]
fn a_place_with_no_ground_is_told_from_ground_that_is_not_wired() {
    for kind in ["drop", "drape"] {
        let nodes = format!(
            r#""row": (kind: "repeat", count: 600, step: (1, 0, 0)), "plans": (kind: "rectangle", on: (from: "row")),
            "pad": (kind: "rectangle", width: 9, height: 9, at: (-50, 5, 0)), "pads": (kind: "switch", when: false, then: (from: "pad")),
            "ground": (kind: "level", regions: (from: "pads")), "out": (kind: "{kind}", shapes: (from: "plans"), field: (from: "ground"))"#
        );
        let mut graph = graph(&nodes, "");
        let mut warm = engine();
        assert_eq!(evaluate(&mut warm, &graph).problems, []);
        graph.set_input("pads", "when", true.into());
        let report = evaluate(&mut warm, &graph);
        assert!(!report.problems.is_empty() && report.shapes()[0].1.is_empty(), "{kind}");
    }
}

#[test]
fn an_edit_compiles_one_node() {
    let mut graph = example("gatehouse");
    let mut compiler = Compiler::default();
    let before = compiler.compile(&graph, Path::new(""), registry());
    graph.set_input("granite", "colour", "#123456".into());
    let after = compiler.compile(&graph, Path::new(""), registry());
    let new = after.nodes.iter().zip(&before.nodes).filter(|(after, before)| !Arc::ptr_eq(after, before));
    assert_eq!(new.map(|(node, _)| node.name.as_str()).collect::<Vec<_>>(), ["granite"]);
    assert!(Arc::ptr_eq(&before.links, &after.links));
}

#[test]
fn an_evaluation_that_is_cancelled_part_way_leaves_nothing_wrong_behind() {
    /// How many more rectangles are made before one cancels the evaluation.
    static FUSE: AtomicUsize = AtomicUsize::new(0);
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let burning = |cx: &mut Context| {
            if FUSE.fetch_sub(1, Relaxed) == 0 {
                cx.cancel().cancel();
            }
            (registry().find("rectangle").unwrap().run)(cx)
        };
        let fused = |spec: &Arc<Spec>| Spec {
            run: if spec.kind == "rectangle" { burning } else { spec.run },
            ..Spec::clone(spec)
        };
        Registry::new(registry().specs().iter().map(fused))
    });
    let mut graph = Graph::parse(include_str!("../../../benches/graphs/city.ron")).unwrap();
    graph.set_parameter("houses", "value", 280.0.into());
    let mut cold = engine();
    let whole = evaluate(&mut cold, &graph);
    for fuse in [40, 270] {
        let mut warm = Engine::new(&REGISTRY, usize::MAX);
        FUSE.store(fuse, Relaxed);
        assert!(warm.evaluate(Request::new(&graph, Path::new("")), &Cancel::default()).is_err());
        FUSE.store(usize::MAX, Relaxed);
        let resumed = evaluate(&mut warm, &graph);
        assert_eq!(outcome(&resumed), outcome(&whole));
        assert!((1..whole.built).contains(&resumed.built), "what was finished is kept, and the rest is made");
    }
}

#[test]
fn files_that_are_no_longer_read_are_forgotten_and_read_afresh() {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = engine();
    let mut area_of = |file: usize, side: usize| {
        let path = folder.path().join(format!("{file}.obj"));
        std::fs::write(&path, format!("v 0 0 0\nv {side} 0 0\nv 0 0 2\nf 1 2 3\n")).unwrap();
        let graph = graph(&format!(r#""out": (kind: "import_mesh", path: {path:?})"#), "");
        evaluate(&mut engine, &graph).shapes()[0].1.first().unwrap().area()
    };
    for file in 0..100 {
        assert_eq!(area_of(file, 1), 1.0);
    }
    assert_eq!(area_of(0, 5), 5.0);
    assert!(engine.sources.count() < 20);
}

//! Identities are unique and stable, and so are random numbers.

use super::inventor::{Inventor, hasty_engine};
use super::{engine, evaluate, graph, items, seeds};
use crate::base::digest::Digest;
use crate::document::Graph;
use crate::node::{InputType, Mode};
use crate::shape::{Item, Shapes};
use rustc_hash::{FxHashMap, FxHashSet};

#[test]
fn no_two_items_on_a_wire_share_an_identity() {
    for seed in seeds(30) {
        let mut inventor = Inventor::new(2000 + seed);
        let mut graph = inventor.graph();
        let mut engine = hasty_engine();
        for _ in 0..4 {
            for (output, shapes) in evaluate(&mut engine, &graph).shapes() {
                let count = shapes.len().min(20_000);
                let distinct: FxHashSet<_> = shapes.iter().take(count).map(|item| item.identity).collect();
                assert_eq!(distinct.len(), count, "seed {seed}, `{output}` of {}", graph.to_ron());
            }
            inventor.edit(&mut graph);
        }
    }
}

#[test]
fn taking_an_item_away_leaves_the_others_their_identities_and_their_random_numbers() {
    let looks = |item: &Item| Digest::of(&((item.shape_key(), item.frame), item.tags.to_string()));
    let mut shortened = 0;
    for seed in seeds(40) {
        let mut inventor = Inventor::new(3000 + seed);
        // Format 1 kept this promise only for nodes that had keys.
        inventor.keyed = if inventor.draws_as_format_1 { 1.0 } else { 0.5 };
        inventor.shares_lists = false;
        // What the other kinds make of one item rightly depends on the rest.
        inventor.kinds.retain(|spec| {
            let lists =
                spec.inputs.iter().filter(|input| matches!(input.takes, InputType::Shapes { .. })).count();
            (lists == 1 && matches!(spec.mode, Mode::Each | Mode::Make | Mode::Pass))
                || ["merge", "place"].contains(&spec.kind.as_str())
        });
        let mut graph = inventor.graph();
        let before: FxHashMap<_, Shapes> = evaluate(&mut engine(), &graph).shapes().into_iter().collect();
        graph.set_parameter("gone", "value", 0.0.into());
        for (output, after) in evaluate(&mut engine(), &graph).shapes() {
            let known: FxHashMap<_, _> =
                before[&output].iter().map(|item| (item.identity, looks(&item))).collect();
            let is_known = |item: Item| known.get(&item.identity) == Some(&looks(&item));
            assert!(after.iter().all(is_known), "seed {seed}, `{output}` of {}", graph.to_ron());
            shortened += usize::from(after.len() < known.len());
        }
    }
    assert!(shortened > 200, "{shortened}");
}

fn drawn(graph: &Graph) -> Vec<f64> {
    items(graph).iter().map(|item| item.tags.get("drawn").unwrap().number().unwrap()).collect()
}

fn distinct(numbers: &[f64]) -> usize {
    numbers.iter().map(|number| number.to_bits()).collect::<FxHashSet<_>>().len()
}

#[test]
fn footprints_draw_different_numbers_and_a_key_keeps_them_through_a_new_name() {
    let group = r#"groups: {"g": (nodes: {"lot": (kind: "input"),
        "out": (kind: "tag", shapes: (from: "lot"), name: "drawn", value: "random(0, 1)")}, outputs: {"out": (from: "out")})}"#;
    let mut graph = graph(
        r#""a": (kind: "rectangle"), "b": (kind: "circle"), "c": (kind: "polygon"),
        "out": (kind: "group", group: "g", for_each: "shapes", shapes: [(from: "a"), (from: "b"), (from: "c")])"#,
        group,
    );
    assert_eq!(distinct(&drawn(&graph)), 3);
    for (node, key) in [("a", 1.0), ("b", 2.0), ("c", 3.0)] {
        graph.set_input(node, "key", key.into());
    }
    let before = drawn(&graph);
    assert_eq!(distinct(&before), 3);

    let identities = |graph: &Graph| items(graph).iter().map(|item| item.identity).collect::<Vec<_>>();
    let mut renamed = graph.clone();
    renamed.rename_node("b", "tower");
    assert_eq!((drawn(&renamed), identities(&renamed)), (before, identities(&graph)));
}

#[test]
fn a_new_item_in_a_group_does_not_reshuffle_the_others() {
    let mut graph = graph(
        r#""lots": (kind: "repeat", count: 2), "built": (kind: "group", group: "g", for_each: "shapes", shapes: (from: "lots"), posts: "posts"),
        "roofs": (kind: "filter", shapes: (from: "built"), keep: "j < 0"),
        "out": (kind: "tag", shapes: (from: "roofs"), name: "drawn", value: "random(0, 1)")"#,
        r#"parameters: {"posts": (value: 2)}, groups: {"g": (parameters: {"posts": (value: 1)}, nodes: {"lot": (kind: "input"),
        "posts": (kind: "repeat", count: "posts", tag: "j"), "roof": (kind: "tag", shapes: (from: "lot"), name: "j", value: -1),
        "out": (kind: "merge", shapes: [(from: "posts"), (from: "roof")])}, outputs: {"out": (from: "out")})}"#,
    );
    let before = drawn(&graph);
    graph.set_parameter("posts", "value", 3.0.into());
    assert_eq!((distinct(&before), drawn(&graph)), (2, before));
}

#[test]
fn two_mirrors_draw_four_numbers_and_keep_the_first_two() {
    let once = r#""wing": (kind: "box", at: (3, 0, 3)), "pair": (kind: "mirror", shapes: (from: "wing")),
        "four": (kind: "mirror", shapes: (from: "pair"), axis: "z"),
        "out": (kind: "tag", shapes: (from: "pair"), name: "drawn", value: "random(0, 1)")"#;
    let pair = drawn(&graph(once, ""));
    let four = drawn(&graph(&once.replace(r#"(from: "pair"), name"#, r#"(from: "four"), name"#), ""));
    assert_eq!(distinct(&four), 4);
    assert_eq!(pair, [four[0], four[2]]);
}

const DRAW: &str = r#""out": (kind: "tag", shapes: (from: "all"), name: "drawn", value: "random(0, 1)")"#;

#[test]
fn copies_and_things_made_on_one_lot_draw_their_own_numbers_but_share_a_seeded_one() {
    let nodes = format!(
        r#""lot": (kind: "rectangle"), "box": (kind: "box", on: (from: "lot")), "cone": (kind: "cone", on: (from: "lot")),
        "moved": (kind: "transform", shapes: (from: "box"), translate: (5, 0, 0)),
        "all": (kind: "merge", shapes: [(from: "lot"), (from: "box"), (from: "cone"), (from: "moved")]), {DRAW}"#
    );
    assert_eq!(distinct(&drawn(&graph(&nodes, ""))), 4);
    assert_eq!(distinct(&drawn(&graph(&nodes.replace("random(0, 1)", "random(0, 1, 7)"), ""))), 1);
}

#[test]
fn equal_nodes_and_equal_calls_draw_different_numbers_for_one_item() {
    let group = r#"groups: {"g": (nodes: {"in": (kind: "input"), "made": (kind: "box", on: (from: "in"), y: "random(1, 9)")},
        outputs: {"out": (from: "made")})}"#;
    for node in [
        r#"(kind: "box", on: (from: "lot"), y: "random(1, 9)")"#,
        r#"(kind: "scatter", shapes: (from: "lot"), count: 1)"#,
        r#"(kind: "group", group: "g", shapes: (from: "lot"))"#,
        r#"(kind: "group", group: "g", for_each: "shapes", shapes: (from: "lot"))"#,
    ] {
        let nodes = format!(
            r#""lot": (kind: "rectangle"), "a": {node}, "b": {node}, "out": (kind: "merge", shapes: [(from: "a"), (from: "b")])"#
        );
        let both = items(&graph(&nodes, group));
        assert_ne!(both[0].rough_bounds(), both[1].rough_bounds(), "{node}");
    }
}

/// Each item that stays where it is must keep its identity and its number when `gone` changes.
fn assert_others_stay(nodes: &str, gone: f64, staying: usize) {
    let mut graph = graph(&format!("{nodes}, {DRAW}"), r#"parameters: {"gone": (value: -1)}"#);
    let by_place = |graph: &Graph| -> FxHashMap<_, _> {
        let place = |item: &Item| {
            let bounds = item.geometry.bounds_under(|point| item.matrix().transform_point3(point));
            [bounds.min, bounds.max].map(|corner| (corner * 1e3 + 0.37).floor().as_i64vec3())
        };
        items(graph).iter().map(|item| (place(item), (item.identity, item.tags.get("drawn")))).collect()
    };
    let before = by_place(&graph);
    assert_eq!(distinct(&drawn(&graph)), before.len());
    graph.set_parameter("gone", "value", gone.into());
    let after = by_place(&graph);
    let stayed: Vec<_> = after.keys().filter(|place| before.contains_key(*place)).collect();
    assert!(stayed.len() >= staying && stayed.len() < before.len(), "{} of {}", stayed.len(), before.len());
    assert!(stayed.into_iter().all(|place| before[place] == after[place]), "{nodes}");
}

#[test]
fn pieces_keep_their_numbers_when_another_goes() {
    for (island, turn, east) in
        [("rectangle", 0, 0), ("rectangle", 37, 530_000), ("box", 37, 0), ("box", 0, 530_000)]
    {
        let nodes = format!(
            r#""row": (kind: "repeat", count: 4, step: (3, 0, 0)), "left": (kind: "filter", shapes: (from: "row"), keep: "i != gone"),
            "islands": (kind: "{island}", on: (from: "left")),
            "placed": (kind: "transform", shapes: (from: "islands"), rotate: (0, {turn}, 0), translate: ({east}, 0, 0)),
            "one": (kind: "union", shapes: (from: "placed")), "all": (kind: "pieces", shapes: (from: "one"))"#
        );
        [0.0, 2.0].into_iter().for_each(|gone| assert_others_stay(&nodes, gone, 3));
    }
}

#[test]
fn lots_keep_their_numbers_when_a_far_corner_is_cut_off() {
    let nodes = r#""block": (kind: "polygon", points: [(0, "(gone + 1) * 20"), ("(gone + 1) * 20 + 30", -9), (120, 0), (120, 90), (0, 90)]),
        "all": (kind: "lots", shapes: (from: "block"), jitter: 0.5)"#;
    assert_others_stay(nodes, 0.0, 8);
}

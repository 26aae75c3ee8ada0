//! From centre lines to paving and blocks.

use super::*;
use crate::anywhere::everywhere;
use std::f64::consts::TAU;

const OUTPUTS: &[&str] =
    &["streets", "streets.blocks", "streets.kerbs", "streets.lines", "streets.crossings", "streets.rest"];

/// On a site of 200 m.
#[track_caller]
fn paved(lines: &[(Line, &str)], fields: &str) -> Evaluation {
    let streets = format!(
        r#""site": (kind: "rectangle", width: 200, height: 200),
        "streets": (kind: "streets", shapes: (from: "lines"), within: (from: "site"), {fields})"#
    );
    shown(&(drawn(lines) + &streets), OUTPUTS)
}

fn arms(evaluation: &Evaluation) -> Vec<String> {
    let mut arms: Vec<String> = plans(evaluation, "streets").iter().map(|plan| plan.text("arms")).collect();
    arms.retain(|arms| !arms.is_empty());
    arms.sort();
    arms
}

const EAST_WEST: Line = &[(-110.0, 0.0), (110.0, 0.0)];
const NORTH_SOUTH: Line = &[(0.0, -110.0), (0.0, 110.0)];

#[test]
fn a_street_that_turns_by_next_to_nothing_at_a_junction_is_paved_like_a_straight_one() {
    for aside in [1e-6, 1e-5, 1e-4, 1e-3, -1e-5, -1e-4, -1e-3] {
        let lines: [(Line, &str); 3] = [
            (&[(-100.0, 0.0), (0.0, 0.0)], ""),
            (&[(0.0, 0.0), (100.0, aside)], ""),
            (&[(0.0, 0.0), (0.0, 100.0)], ""),
        ];
        let nodes = drawn(&lines)
            + r#""site": (kind: "rectangle", width: 120, height: 120), "streets": (kind: "streets", shapes: (from: "lines"), within: (from: "site"), radius: 0)"#;
        let evaluation = shown(&nodes, &["streets", "streets.blocks"]);
        within(evaluation.measure("streets").unwrap().area, 12.0 * (120.0 + 54.0), 0.01);
        within(evaluation.measure("streets.blocks").unwrap().area, 54.0 * (120.0 + 108.0), 0.01);
    }
}

#[test]
fn a_crossroads_has_its_closed_forms_everywhere() {
    let part = |name: &str| format!(r#""filter", shapes: (from: "streets"), keep: "part == '{name}'""#);
    let output = |name: &str| format!(r#""merge", shapes: (from: "streets", output: "{name}")"#);
    for (kind, items, area, length) in [
        (part("road"), 4, 4.0 * 46.0 * 8.0, 4.0 * 108.0),
        (part("junction"), 1, 64.0, 32.0),
        (part("pavement"), 4, 4.0 * (46.0 * 46.0 - 44.0 * 44.0), 4.0 * 184.0),
        (output("blocks"), 4, 4.0 * 44.0 * 44.0, 16.0 * 44.0),
        (output("kerbs"), 8, 0.0, 8.0 * 46.0),
        (output("lines"), 4, 0.0, 200.0),
        (output("crossings"), 4, 0.0, 0.0),
    ] {
        for measures in everywhere(&format!(r#"{} "out": (kind: {kind})"#, crossroads(0.0))) {
            assert_eq!(measures.items, items, "{kind}");
            within(measures.area, area, 1e-4);
            within(measures.length, length, 1e-4);
        }
    }
}

#[test]
fn a_rounded_corner_keeps_its_pavement_and_ends_the_junction() {
    let evaluation = shown(&at_the_origin(&crossroads(4.0)), OUTPUTS);
    let paving = plans(&evaluation, "streets");
    // Each corner is a square less a quarter of a polygon of 24 sides.
    let corner = 16.0 - 6.0 * 8.0 * (TAU / 24.0).sin();
    near(area_of(&paving, "junction"), 64.0 + 4.0 * (32.0 + corner));
    near(area_of(&paving, "road"), 4.0 * 42.0 * 8.0);
    near(evaluation.measure("streets.blocks").unwrap().area, 4.0 * (44.0 * 44.0 - 2.0));
    for crossing in evaluation.items("streets.crossings").unwrap() {
        near(DVec3::from(crossing.position()).length(), 10.0);
    }
}

#[test]
fn lines_that_stop_short_or_overshoot_or_lie_on_each_other_make_plain_junctions() {
    let exact = paved(&[(EAST_WEST, ""), (&[(0.0, 0.0), (0.0, 110.0)], "")], "");
    for end in [0.45, -0.45] {
        let evaluation = paved(&[(EAST_WEST, ""), (&[(0.0, end), (0.0, 110.0)], "")], "");
        assert_eq!(arms(&evaluation), ["3"]);
        near(evaluation.measure("streets").unwrap().area, exact.measure("streets").unwrap().area);
    }
    assert_eq!(arms(&paved(&[(EAST_WEST, ""), (&[(0.0, 0.6), (0.0, 110.0)], "")], "")), [""; 0]);
    let again: Line = &[(-70.0, 0.02), (-30.0, -0.03), (25.0, 0.04), (80.0, -0.01)];
    let doubled = paved(&[(EAST_WEST, ""), (again, ""), (NORTH_SOUTH, ""), (NORTH_SOUTH, "")], "");
    assert_eq!((arms(&doubled), doubled.measure("streets.lines").unwrap().items), (vec!["4".to_owned()], 4));
}

#[test]
fn short_links_and_dual_carriageways_make_one_junction_and_no_sliver() {
    let staggered =
        [(EAST_WEST, ""), (&[(0.0, 0.0), (0.0, 110.0)][..], ""), (&[(5.0, 0.0), (5.0, -110.0)][..], "")];
    assert_eq!(arms(&paved(&staggered, "")), ["4"]);
    let dual = paved(&[(EAST_WEST, ""), (&[(-110.0, 14.0), (110.0, 14.0)], ""), (NORTH_SOUTH, "")], "");
    let islands = plans(&dual, "streets").iter().filter(|plan| plan.is("part", "island")).count();
    assert_eq!(
        (arms(&dual), islands, dual.measure("streets.blocks").unwrap().items),
        (vec!["6".to_owned()], 2, 4)
    );
}

#[test]
fn a_roundabout_has_an_island_and_a_loop_has_a_block() {
    let ring: Vec<(f64, f64)> =
        (0..=24).map(|step| (DVec2::from_angle(f64::from(step % 24) * TAU / 24.0) * 20.0).into()).collect();
    for (tag, blocks) in [("junction = 'roundabout'", 1), ("", 2)] {
        let evaluation = paved(&[(&ring, tag), (&[(20.0, 0.0), (110.0, 0.0)], "")], "width: 7");
        assert_eq!(
            (arms(&evaluation), evaluation.measure("streets.blocks").unwrap().items),
            (vec!["3".to_owned()], blocks)
        );
    }
}

#[test]
fn a_bridge_does_not_meet_what_it_crosses() {
    let approaches = [[(0.0, -110.0), (0.0, -20.0)], [(0.0, 20.0), (0.0, 110.0)]];
    let halves = [[(0.0, -20.0), (0.0, 5.0)], [(0.0, 5.0), (0.0, 20.0)]];
    let bridge = "bridge = 'yes'";
    let evaluation = paved(
        &[
            (EAST_WEST, ""),
            (&approaches[0], ""),
            (&approaches[1], ""),
            (&halves[0], bridge),
            (&halves[1], bridge),
        ],
        "",
    );
    let (decks, ground): (Vec<Plan>, Vec<Plan>) =
        plans(&evaluation, "streets").into_iter().partition(|plan| plan.is("bridge", "yes"));
    assert_eq!((arms(&evaluation).len(), decks.len()), (0, 3));
    near(area_of(&decks, "road"), 40.0 * 7.0);
    near(area_of(&ground, "road"), (200.0 + 160.0) * 7.0);
    near(
        ground.iter().map(Plan::area).sum::<f64>() + evaluation.measure("streets.blocks").unwrap().area,
        40_000.0,
    );
}

#[test]
fn widths_go_by_a_maps_tags_and_footways_are_left_out() {
    for (tag, fields, width) in [
        ("", "", 7.0),
        ("highway = 'primary'", "", 11.0),
        ("highway = 'service'", "", 4.0),
        ("lanes = 4", "", 13.5),
        ("lanes = 4", r#"width: "lanes * 2""#, 8.0),
        ("highway = 'footway'", "", 0.0),
        ("tunnel = 'yes'", "", 0.0),
        ("railway = 'tram'", "", 0.0),
    ] {
        let far: Line = &[(-110.0, 150.0), (110.0, 150.0)];
        let evaluation = paved(&[(EAST_WEST, tag), (far, "lanes = 2")], fields);
        near(area_of(&plans(&evaluation, "streets"), "road"), 200.0 * width);
        assert_eq!(evaluation.measure("streets.rest").unwrap().items, usize::from(width == 0.0));
    }
}

#[test]
fn lines_that_go_on_from_each_other_are_one_with_the_tags_of_the_longer() {
    let evaluation = paved(
        &[(&[(-90.0, 0.0), (-10.0, 0.0)], "number = 1"), (&[(-10.0, 0.0), (90.0, 0.0)], "number = 2")],
        "",
    );
    assert_eq!(
        Vec::from_iter(plans(&evaluation, "streets.lines").iter().map(|line| line.text("number"))),
        ["2"]
    );
}

#[test]
fn without_a_site_only_enclosed_blocks_are_made() {
    let nodes = r#""ring": (kind: "rectangle", width: 60, height: 40), "spur": (kind: "polyline", points: [(30, 0, 0), (80, 0, 0)]),
        "streets": (kind: "streets", shapes: [(from: "ring"), (from: "spur")], radius: 0)"#;
    let blocks = shown(nodes, OUTPUTS).measure("streets.blocks").unwrap();
    assert_eq!(blocks.items, 1);
    near(blocks.area, 48.0 * 28.0);
}

#[test]
fn any_tangle_is_shared_out_once_and_no_block_meets_a_road() {
    for seed in seeds(25) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let is_on_a_grid = rng.bool();
        let coordinate = |rng: &mut fastrand::Rng| match is_on_a_grid {
            true => f64::from(rng.i32(-5..=5)) * 20.0 + [0.0, 0.3, 1e-5][rng.usize(..3)] * rng.f64(),
            false => 220.0 * rng.f64() - 110.0,
        };
        let mut line =
            |_| Vec::from_iter((0..rng.usize(3..5)).map(|_| (coordinate(&mut rng), coordinate(&mut rng))));
        let lines: Vec<Vec<(f64, f64)>> = (0..2 + seed % 5).map(&mut line).collect();
        let tags = ["", "lanes = 3", "highway = 'service'"].into_iter().cycle();
        let evaluation = paved(
            &Vec::from_iter(lines.iter().map(Vec::as_slice).zip(tags)),
            &format!("radius: {}", seed % 3 * 4),
        );
        let (paving, blocks) = (plans(&evaluation, "streets"), plans(&evaluation, "streets.blocks"));
        within(paving.iter().chain(&blocks).map(Plan::area).sum(), 40_000.0, 1e-3);
        let roads: Vec<&Plan> =
            paving.iter().filter(|plan| plan.is("part", "road") || plan.is("part", "junction")).collect();
        let kerbs: Vec<Side> = roads.iter().flat_map(|road| road.sides.clone()).collect();
        assert!(
            blocks.iter().all(|block| block.area() >= 50.0 && block.contact(&kerbs) < 0.05),
            "seed {seed}"
        );
        for [from, to] in lines.iter().flat_map(|line| line.array_windows::<2>().copied()) {
            let middle = DVec2::from(from).lerp(to.into(), 0.41);
            let is_paved = middle.abs().max_element() > 99.0 || roads.iter().any(|road| road.holds(middle));
            assert!(is_paved, "seed {seed}");
        }
    }
}

#[test]
fn a_street_elsewhere_changes_no_lot_and_rebuilds_no_house() {
    let nodes = r#""across": (kind: "repeat", count: 3, step: (0, 0, 50)), "along": (kind: "repeat", count: 3, step: (60, 0, 0)),
        "rows": (kind: "polyline", on: (from: "across"), points: [(-70, 0, 0), (130, 0, 0)]),
        "columns": (kind: "polyline", on: (from: "along"), points: [(0, 0, -10), (0, 0, 110)]),
        "extra": (kind: "polyline", points: [(-60, 0, -10), (-50, 0, 110)]),
        "open": (kind: "switch", when: false, then: (from: "extra")),
        "streets": (kind: "streets", shapes: [(from: "open"), (from: "rows"), (from: "columns")]),
        "lots": (kind: "lots", shapes: (from: "streets", output: "blocks"), width: 9, jitter: 0.4),
        "east": (kind: "inspect", shapes: (from: "lots"), prefix: "lot_"), "kept": (kind: "filter", shapes: (from: "east"), keep: "lot_x > 0"),
        "out": (kind: "extrude", profile: (from: "kept"), height: "random(3, 9)")"#;
    let mut model = Model::parse(&graph(nodes)).unwrap();
    let before = measured(&mut model);
    model.set("open.when", true).unwrap();
    let evaluation = model.evaluate().unwrap();
    assert!(before.items > 30);
    assert_eq!((evaluation.built(), evaluation.measure("model").unwrap().digest), (0, before.digest));
}

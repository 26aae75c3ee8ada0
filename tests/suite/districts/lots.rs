//! Lots that front streets, and the plans on them.

use super::*;
use crate::anywhere::everywhere;

fn lots(radius: f64, fronts: &str) -> String {
    crossroads(radius)
        + &format!(
            r#""lots": (kind: "lots", shapes: (from: "streets", output: "blocks"), fronts: (from: "streets", output: "{fronts}"), width: 10, depth: 14),"#
        )
}

#[test]
fn only_the_sides_along_a_street_get_lots_everywhere() {
    for fronts in ["kerbs", "lines"] {
        let measured = |wire: &str| {
            everywhere(&format!(r#"{} "out": (kind: "merge", shapes: {wire})"#, lots(4.0, fronts)))
        };
        // Each block has a splayed corner lot, and three more along each of its two streets.
        for lots in measured(r#"(from: "lots")"#) {
            assert_eq!(lots.items, 4 * 7);
            within(lots.area, 4.0 * (44.0 * 44.0 - 30.0 * 30.0 - 2.0), 1e-3);
        }
        measured(r#"(from: "lots", output: "court")"#)
            .iter()
            .for_each(|court| within(court.area, 3600.0, 1e-3));
    }
}

#[test]
fn a_boulevard_has_lots_along_it_and_none_across_its_ends() {
    let nodes = r#""line": (kind: "polyline", HERE, points: [(-40, 0, 0), (40, 0, 0)]), "site": (kind: "rectangle", HERE, width: 200, height: 120),
        "streets": (kind: "streets", shapes: (from: "line"), within: (from: "site"), width: WIDTH, pavement: 0),
        "out": (kind: "lots", shapes: (from: "streets", output: "blocks"), fronts: (from: "streets", output: "lines"), width: 20, depth: 14)"#;
    for width in ["7", "40"] {
        everywhere(&nodes.replace("WIDTH", width)).iter().for_each(|lots| assert_eq!(lots.items, 2 * 4));
    }
}

#[test]
fn each_side_of_a_lot_knows_what_lies_beyond_it() {
    for (edge, length) in [("street", 88.0), ("party", 12.0 * 14.0), ("rear", 60.0 + 28.0)] {
        let sides = format!(
            r#""out": (kind: "filter", shapes: (from: "lots", output: "sides"), keep: "edge == '{edge}'")"#
        );
        everywhere(&(lots(0.0, "kerbs") + &sides))
            .iter()
            .for_each(|sides| within(sides.area, 4.0 * 3.0 * length, 1e-3));
    }
}

#[test]
fn a_sliver_joins_a_neighbour_but_not_in_an_old_graph() {
    let nodes = r#""block": (kind: "polygon", points: [(0, 0), (90, 0), (90, 30), (50, 30), (50, 34), (47, 34), (47, 30), (0, 30)]),
        "out": (kind: "lots", shapes: (from: "block"), width: 12, depth: 10)"#;
    let areas = |format: &str| {
        let evaluation =
            Model::parse(&graph(nodes).replace("format: 2", format)).unwrap().evaluate().unwrap();
        Vec::from_iter(plans(&evaluation, "model").iter().map(Plan::area))
    };
    let [old, new] = ["format: 1", "format: 2"].map(areas);
    assert!(old.iter().any(|&area| area < 30.0) && new.iter().all(|&area| area >= 60.0), "{old:?} {new:?}");
    near(new.iter().sum(), old.iter().sum());
}

#[test]
fn a_footprint_keeps_its_distances_and_turns_the_corner_everywhere() {
    let plans = |keep: &str, fields: &str| {
        everywhere(&format!(
            r#"{} "some": (kind: "filter", shapes: (from: "lots"), keep: "{keep}"), "out": (kind: "footprint", shapes: (from: "some"), {fields})"#,
            lots(0.0, "kerbs")
        ))
    };
    plans("corner", "front: 2, depth: 8").iter().for_each(|all| within(all.area, 4.0 * (144.0 - 16.0), 1e-3));
    // The last lot of each row also keeps 2 m from the site's edge.
    plans("!corner", "front: 2, depth: 8").iter().for_each(|all| within(all.area, 8.0 * 28.0 * 8.0, 1e-3));
    plans("!corner", "front: 3, side: 2, depth: 7, width: 5")
        .iter()
        .for_each(|all| within(all.area, 24.0 * 35.0, 1e-2));
}

#[test]
fn widths_are_multiples_of_a_module_and_a_scaled_lot_keeps_its_setback() {
    let nodes = r#""block": (kind: "rectangle", width: 61, height: 47), "lots": (kind: "lots", shapes: (from: "block"), width: 6, module: 6),
        "large": (kind: "transform", shapes: (from: "lots"), scale: (10, 10, 10)), "plans": (kind: "footprint", shapes: (from: "large"))"#;
    let evaluation = shown(nodes, &["lots", "plans"]);
    assert!(plans(&evaluation, "lots").iter().all(|lot| lot.is("corner", "1") || lot.is("frontage", "6")));
    spans(&evaluation.measure("plans").unwrap(), [-303.0, 0.0, -233.0], [303.0, 0.0, 233.0]);
}

#[test]
fn a_house_stands_beside_a_round_pond() {
    let nodes = r#""land": (kind: "rectangle", width: 30, height: 20), "pond": (kind: "circle", radius: 4, segments: 200, at: (4, 0, 3)),
        "lot": (kind: "subtract", shapes: (from: "land"), cutters: (from: "pond")),
        "out": (kind: "footprint", shapes: (from: "lot"), front: 0, rear: 0, width: 10, depth: 8)"#;
    let plan = sound(nodes);
    near(plan.area, 80.0);
    within(plan.min.unwrap()[0], -12.5, 1e-5);
}

#[test]
fn a_lot_with_no_room_goes_to_the_rest() {
    let nodes = r#""lot": (kind: "rectangle", width: 8, height: 6), "plans": (kind: "footprint", shapes: (from: "lot"))"#;
    let evaluation = Model::parse(&showing(nodes, &["plans", "plans.rest"])).unwrap().evaluate().unwrap();
    mentions(evaluation.warnings().next().unwrap(), &["no room"]);
    assert_eq!(["plans", "plans.rest"].map(|output| evaluation.measure(output).unwrap().items), [0, 1]);
}

//! Streets that are dropped or drawn, and dragged by their junctions.

use super::*;
use crate::document::Wire;
use eframe::egui::DroppedFile;

const MAP: &str = r#"<osm><node id="1" lon="0.0010" lat="0.0010"/><node id="2" lon="0.0016" lat="0.0010"/>
    <node id="3" lon="0.0013" lat="0.0010"/><node id="4" lon="0.0013" lat="0.0014"/>
    <way id="1"><nd ref="1"/><nd ref="3"/><nd ref="2"/><tag k="highway" v="residential"/></way>
    <way id="2"><nd ref="3"/><nd ref="4"/><tag k="highway" v="residential"/></way></osm>"#;

const LINES: &str = r#"(format: 2, nodes: {
    "across": (kind: "polyline", points: [(-40, 0, 0), (40, 0, 0)]),
    "along": (kind: "polyline", points: [(0, 0, -40), (0, 0, 40)])},
    outputs: {"across": (from: "across"), "along": (from: "along")})"#;

#[test]
fn a_dropped_map_offers_streets_then_lots_then_buildings() {
    let mut desk = Desk::new(Some(&Graph::default().to_ron()));
    std::fs::write(desk.path("town.osm"), MAP).unwrap();
    let path = Some(desk.path("town.osm"));
    desk.harness.input_mut().dropped_files.push(DroppedFile { path, ..Default::default() });
    desk.settle();
    desk.click("Add streets");
    assert!(!desk.shows("Add buildings"));
    desk.pick(&["Add lots", "Add buildings", "Add paving", "Add trees", "Add lamps"]);
    assert_eq!(desk.problems(), [""; 0]);
    assert_eq!(desk.outputs(), ["buildings", "paving", "trees", "lamps"]);
    assert!(
        desk.input("lots", "fronts").contains("lines") && desk.input("trees", "within").contains("court")
    );
    assert!(!desk.elements(crate::shape::Class::Door).is_empty() && !desk.shows("Add lots"));
}

#[test]
fn the_paving_of_a_bridge_brings_the_ground_that_raises_it() {
    let tagged = r#""road": (kind: "polyline", points: [(0, 0, -40), (0, 0, 40)]),
        "along": (kind: "tag", shapes: (from: "road"), name: "bridge", value: "'yes'"),
        "streets": (kind: "streets", shapes: [(from: "across"), (from: "along")])}, outputs: {"streets": (from: "streets")})"#;
    let mut desk = Desk::new(Some(&(LINES[..LINES.find(r#""along""#).unwrap()].to_owned() + tagged)));
    desk.select("streets");
    desk.click("Add paving");
    assert_eq!(desk.problems(), [""; 0]);
    let paving = desk.workspace().session.items_on(&Wire::first_of("paving"));
    let top = paving.iter().map(|item| item.rough_bounds().max.y).fold(0.0, f64::max);
    assert!((top - (5.5 + 0.12)).abs() < 0.05, "{top}");
}

#[test]
fn drawn_lines_join_one_network_and_move_with_their_junction() {
    let mut desk = Desk::new(Some(LINES));
    for line in ["across", "along"] {
        desk.select(line);
        desk.click("Add streets");
    }
    assert_eq!((desk.outputs(), desk.problems().len()), (vec!["streets".to_owned()], 0));
    let middle = desk.in_view([0.0; 3]);
    // The last move and the release come in one frame.
    let [halfway, end] = [[4.0, 0.0, 3.0], [8.0, 0.0, 6.0]].map(|place| desk.in_view(place));
    let moved = Event::PointerMoved;
    for frame in [
        vec![moved(middle)],
        vec![left_button(middle, true)],
        vec![moved(halfway)],
        vec![moved(halfway)],
        vec![moved(end), left_button(end, false)],
    ] {
        desk.harness.input_mut().events.extend(frame);
        desk.harness.step();
    }
    desk.settle();
    let session = &desk.workspace().session;
    let middles = ["across", "along"]
        .map(|line| session.items_on(&Wire::first_of(line))[0].geometry.paths()[0].points.clone());
    assert!(middles.iter().all(|points| points.len() == 3 && points[1] == middles[0][1]));
    assert!(middles[0][1].distance(glam::DVec3::new(8.0, 0.0, 6.0)) < 0.3);
    desk.key(Modifiers::COMMAND, Key::Z);
    assert!(desk.text().contains("[(-40, 0, 0), (40, 0, 0)]"));
}

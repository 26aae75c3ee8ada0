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
        desk.input("lots", "fronts").contains("kerbs") && desk.input("trees", "within").contains("court")
    );
    assert!(!desk.elements(crate::shape::Class::Door).is_empty() && !desk.shows("Add lots"));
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
    desk.drag(middle, desk.in_view([8.0, 0.0, 6.0]));
    let session = &desk.workspace().session;
    let middles = ["across", "along"]
        .map(|line| session.items_on(&Wire::first_of(line))[0].geometry.paths()[0].points.clone());
    assert!(middles.iter().all(|points| points.len() == 3 && points[1] == middles[0][1]));
    assert!(middles[0][1].distance(glam::DVec3::new(8.0, 0.0, 6.0)) < 0.3);
    desk.key(Modifiers::COMMAND, Key::Z);
    assert!(desk.text().contains("[(-40, 0, 0), (40, 0, 0)]"));
}

//! The bundled groups of a district.

use super::*;
use crate::anywhere::everywhere;
use corbel::{Item, Tag};

fn on_a_slope(kind: &str, width: f64) -> Evaluation {
    let nodes = format!(
        r#"{} "rise": (kind: "formula", value: "0.08 * x + 0.05 * z"), "slope": (kind: "ground", height: (from: "rise")),
        "beds": (kind: "level", field: (from: "slope"), regions: (from: "streets", output: "lines")),
        "paving": (kind: "paving", streets: (from: "streets"), blocks: (from: "streets", output: "blocks"), crossings: (from: "streets", output: "crossings"), ground: (from: "beds")),
        "lots": (kind: "lots", shapes: (from: "streets", output: "blocks"), fronts: (from: "streets", output: "lines"), width: {width}, depth: 18),
        "houses": (kind: "building", lots: (from: "lots"), ground: (from: "beds"), type: "{kind}", storeys: 2),
        "trees": (kind: "tree", along: (from: "streets", output: "kerbs"), ground: (from: "beds")),
        "lamps": (kind: "lamp", along: (from: "streets", output: "kerbs"), ground: (from: "beds"))"#,
        at_the_origin(&crossroads(4.0))
    );
    shown(&nodes, &["paving", "lots", "houses", "houses.plans", "houses.doors", "trees", "lamps"])
}

fn points(item: &Item) -> impl Iterator<Item = DVec3> {
    item.triangles().flatten().map(DVec3::from)
}

fn heights(item: &Item) -> [f64; 2] {
    points(item).fold([f64::MAX, f64::MIN], |[low, high], point| [low.min(point.y), high.max(point.y)])
}

fn flat(point: DVec3) -> DVec2 {
    dvec2(point.x, point.z)
}

#[test]
fn on_a_slope_nothing_floats_and_each_door_has_steps_to_the_street() {
    for (kind, width) in [("terrace", 7.0), ("villa", 14.0), ("flats", 24.0), ("offices", 24.0)] {
        let evaluation = on_a_slope(kind, width);
        let paving = triangles(&evaluation, "paving");
        let ground = |point: DVec3| height_at(&paving, flat(point)).unwrap();
        let parts = evaluation.items("houses").unwrap();
        let count = evaluation.measure("lots").unwrap().items;
        let doors = evaluation.items("houses.doors").unwrap();
        assert!(evaluation.measure("houses").unwrap().closed && doors.len() == count, "{kind}");
        let solids = triangles(&evaluation, "houses");
        for door in doors {
            let sill = DVec3::from(door.position());
            let setback = if kind == "villa" { 4.5 } else { 2.0 };
            // The nearer street is the one that it faces.
            let outward = if sill.x.abs() < sill.z.abs() {
                -DVec3::X * sill.x.signum()
            } else {
                -DVec3::Z * sill.z.signum()
            };
            within(-sill.dot(outward), 6.0 + setback, 1e-3);
            let low: Vec<[DVec3; 3]> = solids
                .iter()
                .filter(|own| own[0].distance(sill) < 6.0 && own[0].y < sill.y + 0.01)
                .copied()
                .collect();
            let underfoot = |step: u32| {
                let point = sill + outward * (0.05 + 0.09 * f64::from(step));
                height_at(&low, flat(point)).unwrap_or(f64::MIN).max(ground(point))
            };
            let walk: Vec<f64> = [sill.y].into_iter().chain((0..36).map(underfoot)).collect();
            assert!(walk.array_windows().all(|[one, next]| (one - next).abs() < 0.2), "{kind}: {walk:?}");
        }
        for plan in evaluation.items("houses.plans").unwrap() {
            let is_its_plinth =
                |part: &&Item| part.class() == Some("slab") && part.position() == plan.position();
            let [bottom, _] = heights(parts.iter().find(is_its_plinth).unwrap());
            assert!(
                points(&plan).all(|corner| bottom < ground(corner) && corner.y + 0.7 > ground(corner)),
                "{kind}"
            );
        }
    }
}

#[test]
fn a_terrace_has_blank_party_walls_and_one_height_of_ridge_round_the_corner() {
    let evaluation = on_a_slope("terrace", 7.0);
    let (parts, plans) = (evaluation.items("houses").unwrap(), plans(&evaluation, "houses.plans"));
    let of_class = |class| parts.iter().filter(move |part| part.class() == Some(class));
    for window in of_class("window") {
        let place = flat(window.position().into());
        assert_eq!(
            plans.iter().filter(|plan| plan.sides.iter().any(|&side| gap(place, side) < 0.3)).count(),
            1
        );
    }
    assert_eq!(of_class("roof").count(), plans.len());
    for [eaves, ridge] in of_class("roof").map(heights) {
        within(ridge - eaves, 3.3 + 0.2, 0.01);
    }
}

#[test]
fn kerbs_have_their_height_and_trees_and_lamps_stand_behind_them() {
    let evaluation = on_a_slope("terrace", 7.0);
    let paving = triangles(&evaluation, "paving");
    for x in [-40.0, -21.0, 13.0, 35.0] {
        let [road, pavement] = [3.999, 4.001].map(|z| height_at(&paving, dvec2(x, z)).unwrap());
        within(pavement - road, 0.12, 1e-3);
    }
    for output in ["trees", "lamps"] {
        let items = evaluation.items(output).unwrap();
        assert!(items.len() >= 16, "{output}");
        for foot in items.iter().step_by(2) {
            let place = flat(foot.position().into());
            assert!(
                (4.3..5.0).contains(&place.abs().min_element())
                    && heights(foot)[0] < height_at(&paving, place).unwrap()
            );
        }
    }
}

#[test]
fn the_stripes_of_a_crossing_lie_in_the_road() {
    let evaluation = on_a_slope("terrace", 7.0);
    let items = evaluation.items("paving").unwrap();
    let corners_of = |part: &str| -> Vec<DVec3> {
        items
            .iter()
            .filter(|item| item.tag("part") == Some(Tag::Text(part.into())))
            .flat_map(points)
            .collect()
    };
    let [stripes, road] = ["crossing", "road"].map(corners_of);
    // Four arms of seven stripes, each of two triangles or more.
    assert!(stripes.len() >= 4 * 7 * 6);
    assert!(stripes.iter().all(|corner| road.iter().any(|other| other.distance(*corner) < 1e-5)));
}

#[test]
fn each_house_of_a_row_on_a_hill_is_a_building_with_its_own_storeys() {
    let nodes = r#""block": (kind: "rectangle", width: 80, height: 60), "lots": (kind: "lots", shapes: (from: "block"), width: 22, depth: 17, jitter: 0.3),
        "slope": (kind: "formula", value: "y - 0.2 * x"), "out": (kind: "building", lots: (from: "lots"), ground: (from: "slope"), storeys: 2)"#;
    let lots = shown(nodes, &["lots"]).measure("lots").unwrap().items;
    let folder = Folder::new(&graph(nodes));
    folder.ok("export model.ron -o all.ifc");
    let count = |entity: &str| folder.read("all.ifc").matches(entity).count();
    // Two floors and the roof.
    assert_eq!([count("IFCBUILDING("), count("IFCBUILDINGSTOREY(")], [lots, 3 * lots]);
}

#[test]
fn nothing_grows_in_a_road_or_through_a_bridge() {
    let bend: Line = &[(-50.0, 70.0), (30.0, 90.0), (45.0, 130.0)];
    let lines = [&FLYOVER[..], &[(bend, "")]].concat();
    let nodes = drawn(&lines)
        + r#""streets": (kind: "streets", shapes: (from: "lines"), margin: 20),
        "beds": (kind: "level", regions: (from: "streets", output: "lines")),
        "paving": (kind: "paving", streets: (from: "streets"), blocks: (from: "streets", output: "blocks"), ground: (from: "beds")),
        "trees": (kind: "tree", along: (from: "streets", output: "kerbs"), spacing: 9),
        "lamps": (kind: "lamp", along: (from: "streets", output: "kerbs"), spacing: 11)"#;
    let evaluation = shown(&nodes, &["streets", "paving", "trees", "lamps"]);
    let mut roads = plans(&evaluation, "streets");
    roads.retain(|plan| plan.is("part", "road") || plan.is("part", "junction") || plan.is("bridge", "yes"));
    for foot in ["trees", "lamps"].iter().flat_map(|output| evaluation.items(output).unwrap()).step_by(2) {
        assert!(roads.iter().all(|road| !road.holds(flat(foot.position().into()))), "{:?}", foot.position());
    }
    let paving = triangles(&evaluation, "paving");
    for z in [-24.9, -22.0, 19.0, 24.9] {
        within(height_at(&paving, dvec2(1.0, z)).unwrap(), 5.5, 0.02);
        within(height_at(&paving, dvec2(5.0, z)).unwrap(), 5.5 + 0.12, 0.02);
    }
}

#[test]
fn a_building_needs_no_ground_and_is_the_same_everywhere() {
    let nodes = r#""lot": (kind: "rectangle", HERE, width: 8, height: 18), "all": (kind: "building", lots: (from: "lot"), type: "terrace"),
        "out": (kind: "merge", shapes: (from: "all", output: "plans"))"#;
    everywhere(nodes).iter().for_each(|plan| within(plan.area, 8.0 * 8.5, 1e-5));
}

#[test]
fn the_example_is_small_and_mixed_and_its_buildings_are_assets() {
    let text = read("graphs/district.ron");
    assert!(text.matches("kind: ").count() <= 16);
    let evaluation = Model::open("graphs/district.ron").unwrap().evaluate().unwrap();
    assert_eq!(evaluation.warnings().next(), None);
    let types: Vec<String> =
        plans(&evaluation, "buildings").iter().map(|part| part.text("building_type")).collect();
    assert!(["terrace", "villa", "flats", "offices"].iter().all(|kind| types.iter().any(|own| own == kind)));

    let folder = Folder::new(&graph(
        r#""lot": (kind: "rectangle", width: 14, height: 20), "spot": (kind: "point", at: (20, 0, 0)),
        "house": (kind: "building", lots: (from: "lot")), "tree": (kind: "tree", on: (from: "spot")), "lamp": (kind: "lamp", on: (from: "spot")),
        "out": (kind: "merge", shapes: [(from: "house"), (from: "tree"), (from: "lamp")])"#,
    ));
    folder.ok("export model.ron --for unity -o all.glb");
    let bytes = std::fs::read(folder.path("all.glb")).unwrap();
    mentions(&String::from_utf8_lossy(&bytes), &["villa_LOD2", "tree_LOD1", "lamp_LOD0"]);
}

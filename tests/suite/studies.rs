//! Sun and sky, against closed forms.

use crate::anywhere::{everywhere, graphs_everywhere};
use crate::*;
use corbel::Evaluation;

/// The sun's declination on 21 June.
const TROPIC: f64 = 23.4375;

/// The node `study` gives the outputs.
fn graph_of_study(nodes: &str) -> String {
    let outputs = ["shapes", "map", "mean", "share", "least"]
        .map(|name| format!(r#""{name}": (from: "study", output: "{name}")"#));
    format!("(format: 2, nodes: {{{nodes}}}, outputs: {{{}}})", outputs.join(", "))
}

#[track_caller]
fn study(nodes: &str) -> Evaluation {
    Model::parse(&graph_of_study(nodes)).unwrap().evaluate().unwrap()
}

fn value(evaluation: &Evaluation, output: &str) -> f64 {
    evaluation.measure(output).unwrap().value.unwrap()
}

fn tags(evaluation: &Evaluation, output: &str, tag: &str) -> Vec<f64> {
    evaluation.items(output).unwrap().iter().map(|item| item.tag(tag).unwrap().number().unwrap()).collect()
}

fn day_length(latitude: f64, declination: f64) -> f64 {
    let cosine = -latitude.to_radians().tan() * declination.to_radians().tan();
    cosine.clamp(-1.0, 1.0).acos().to_degrees() / 7.5
}

fn on_open_ground(inputs: &str) -> f64 {
    value(
        &study(&format!(
            r#""r": (kind: "rectangle"), "study": (kind: "sun_hours", shapes: (from: "r"), {inputs})"#
        )),
        "mean",
    )
}

#[test]
fn open_ground_gets_the_whole_day_from_pole_to_pole() {
    for latitude in [-90.0, -70.0, -33.9, 0.0, 51.5, 66.0, 90.0] {
        within(
            on_open_ground(&format!("latitude: {latitude}, month: 6")),
            day_length(latitude, TROPIC),
            0.01,
        );
    }
}

#[test]
fn a_range_of_dates_gives_the_mean_day_and_may_pass_the_new_year() {
    let days = [(12, 30), (12, 31), (1, 1), (1, 2)]
        .map(|(month, day)| on_open_ground(&format!("month: {month}, day: {day}")));
    near(
        on_open_ground("month: 12, day: 30, until_month: 1, until_day: 2, every: 1"),
        days.iter().sum::<f64>() / 4.0,
    );
    // The northern summer is the longer, by a week.
    within(on_open_ground("month: 1, day: 1, until_month: 12, until_day: 31"), 12.06, 0.02);
}

#[test]
fn north_is_the_models_in_a_group_too() {
    // On the equator in June the sun stays in the north.
    let nodes = r#""plan": (kind: "rectangle", HERE), "sides": (kind: "sides", shapes: (from: "plan")),
        "sun": (kind: "sun_hours", shapes: (from: "sides"), latitude: 0, month: 6, minutes: 0.5),
        "out": (kind: "merge", shapes: (from: "sun"))"#;
    for graph in graphs_everywhere(nodes) {
        let evaluation = Model::parse(&graph).unwrap().evaluate().unwrap();
        for (bearing, hours) in
            tags(&evaluation, "model", "bearing").into_iter().zip(tags(&evaluation, "model", "sun_hours"))
        {
            let sine =
                TROPIC.to_radians().tan() * bearing.to_radians().cos() / bearing.to_radians().sin().abs();
            within(hours, 6.0 + sine.clamp(-1.0, 1.0).asin().to_degrees() / 15.0, 0.02);
        }
    }
}

#[test]
fn the_floor_of_a_round_well_sees_the_sky_that_it_should_anywhere_and_at_any_size() {
    // Within 45° of the zenith lies this share of the overcast sky's light.
    let want = 100.0 * (1.0 - (3.0 * 0.5 + 4.0 * 0.5f64.powf(1.5)) / 7.0);
    for radius in [5.0, 50.0] {
        let nodes = format!(
            r#""floor": (kind: "rectangle", HERE), "ring": (kind: "circle", HERE, radius: {radius}, segments: 256),
            "well": (kind: "wall", shapes: (from: "ring"), side: "outside", height: {radius}.1),
            "sky": (kind: "sky", shapes: (from: "floor"), context: (from: "well"), per_face: true),
            "out": (kind: "number", value: "a", a: (from: "sky", output: "mean"))"#
        );
        everywhere(&nodes).iter().for_each(|measures| within(measures.value.unwrap(), want, 0.1));
    }
}

#[test]
fn a_mesh_has_the_mean_of_its_faces_and_shades_itself() {
    let cube =
        r#""cube": (kind: "box"), "long": (kind: "transform", shapes: (from: "cube"), scale: (4, 1, 1))"#;
    let wall = 100.0 * (3.0 * std::f64::consts::PI + 8.0) / (14.0 * std::f64::consts::PI);
    let open = study(&format!(r#"{cube}, "study": (kind: "sky", shapes: (from: "long"), cell: 0.3)"#));
    within(value(&open, "mean"), (4.0 * 100.0 + 10.0 * wall) / 18.0, 1e-6);
    near(open.measure("map").unwrap().area, 18.0);

    let well = |context: &str| {
        let nodes = format!(
            r#""tube": (kind: "tube", length: 4), "study": (kind: "sky", shapes: (from: "tube"), lift: 0, {context})"#
        );
        value(&study(&nodes), "mean")
    };
    assert!(well("") < 0.8 * well("self_shade: false"));
}

#[test]
fn glass_lets_the_sun_through_and_a_sheet_does_not() {
    let under = |lid: &str| {
        let nodes = format!(
            r#""ground": (kind: "rectangle"), "slab": (kind: "box", x: 9000, z: 9000, at: (0, 2, 0)), "lid": (kind: {lid}),
            "study": (kind: "sun_hours", shapes: (from: "ground"), context: (from: "lid"), latitude: 0)"#
        );
        value(&study(&nodes), "mean")
    };
    near(under(r#""paint", shapes: (from: "slab"), opacity: 0.8"#), 12.0);
    near(under(r#""paint_faces", shapes: (from: "slab"), when: "slope == 0", opacity: 0.5"#), 0.0);
    near(under(r#""rectangle", width: 9000, height: 9000, at: (0, 2, 0)"#), 0.0);
}

#[test]
fn a_map_covers_its_region_and_gives_the_share_that_reaches_a_threshold() {
    // A block stands on 12 of the garden's 80 m².
    let nodes = r#""garden": (kind: "polygon", points: [(0, 0), (10, 0), (10, 6), (0, 10)]), "block": (kind: "box", x: 4, z: 3, at: (3, 0, 2.5)),
        "study": (kind: "sun_hours", shapes: (from: "garden"), context: (from: "block"), cell: 0.5, threshold: 0.01, latitude: 0)"#;
    let evaluation = study(nodes);
    near(evaluation.measure("map").unwrap().area, 80.0);
    near(value(&evaluation, "share"), 68.0 / 80.0);
    assert_eq!(tags(&evaluation, "map", "sun_hours").iter().filter(|hours| **hours == 0.0).count(), 48);
    assert_eq!(tags(&evaluation, "shapes", "sun_hours_share"), [0.85]);
    assert_eq!(tags(&evaluation, "shapes", "sun_hours"), [value(&evaluation, "least")]);
}

#[test]
fn the_many_faces_of_voxel_ground_share_cells() {
    let nodes = r#""ball": (kind: "formula", value: "sqrt(x^2 + y^2 + z^2) - 5"),
        "ground": (kind: "voxel_mesh", field: (from: "ball"), min: (-6, -6, -6), max: (6, 6, 6), cell: 0.25),
        "study": (kind: "sun_hours", shapes: (from: "ground"), context: (from: "ground"), cell: 2, month: 6)"#;
    let evaluation = study(nodes);
    let [ground, map] = ["shapes", "map"].map(|output| evaluation.measure(output).unwrap());
    near(map.area, ground.area);
    assert!(map.items < ground.triangles / 10, "{map:?}");
    // Half of a ball is always lit.
    within(value(&evaluation, "mean"), day_length(51.5, TROPIC) / 2.0, 0.15);
}

#[test]
fn absurd_studies_and_dates_are_refused() {
    let with = |inputs: &str| {
        graph_of_study(&format!(
            r#""r": (kind: "rectangle", width: 1000, height: 1000), "study": (kind: "sun_hours", shapes: (from: "r"), {inputs})"#
        ))
    };
    refused(&with("cell: 0.001"), &["`study`", "2,000,000 cells", "larger `cell`"]);
    refused(&with("cell: 1, minutes: 0.1"), &["`study`", "rays in one study"]);
    refused(&with("month: 2, day: 30"), &["`day`", "month 2 has no day 30"]);
    refused(
        &graph_of_study(r#""p": (kind: "polyline"), "study": (kind: "sky", shapes: (from: "p"))"#),
        &["a path"],
    );
}

#[test]
fn an_imported_site_gives_its_latitude_or_says_that_it_has_none() {
    let folder = Folder::new(
        r#"(format: 2, nodes: {"site": (kind: "import_outlines", path: "a.geojson")}, outputs: {"at": (from: "site", output: "latitude")})"#,
    );
    folder.write(
        "a.geojson",
        r#"{"type": "LineString", "coordinates": [[151.2, -33.899], [151.201, -33.901]]}"#,
    );
    within(value(&Model::open(folder.path("model.ron")).unwrap().evaluate().unwrap(), "at"), -33.9, 0.001);
    folder.write("a.geojson", r#"{"type": "LineString", "coordinates": [[5000, 0], [5010, 10]]}"#);
    mentions(&folder.run("stats model.ron").err, &["`site`", "no `latitude`"]);
}

#[test]
fn a_garden_round_a_tower_is_not_sampled_inside_it_in_silence() {
    let garden = |sampling: &str| {
        study(&format!(
            r#""lawn": (kind: "rectangle", width: 30, height: 30), "foot": (kind: "rectangle", width: 4, height: 4),
            "garden": (kind: "subtract", shapes: (from: "lawn"), cutters: (from: "foot")), "tower": (kind: "extrude", profile: (from: "foot")),
            "study": (kind: "sun_hours", shapes: (from: "garden"), context: (from: "tower"), {sampling})"#
        ))
    };
    assert!(["", "cell: 40"].iter().all(|sampling| value(&garden(sampling), "mean") > 10.0));
    mentions(&garden("per_face: true").warnings().collect::<String>(), &["centroid", "set `cell`"]);
}

#[test]
fn a_sample_on_the_face_of_a_wall_is_shaded_by_it_anywhere() {
    let nodes = r#""ground": (kind: "rectangle", HERE), "wall": (kind: "box", HERE, x: 4, at: (0, 0, 0.5)),
        "sun": (kind: "sun_hours", shapes: (from: "ground"), context: (from: "wall"), month: 6, per_face: true),
        "out": (kind: "number", value: "a", a: (from: "sun", output: "mean"))"#;
    everywhere(nodes).iter().for_each(|measures| assert_eq!(measures.value, Some(0.0)));
}

#[test]
fn only_the_sun_over_the_lowest_height_and_within_the_hours_counts() {
    // On the equator at the equinox the sun rises 15° an hour.
    within(on_open_ground("latitude: 0, lowest: 15"), 10.0, 0.01);
    within(on_open_ground("latitude: 0, lowest: 15, from_hour: 4, until_hour: 9.5"), 2.5, 0.01);
    within(on_open_ground("latitude: 60, month: 12, lowest: 10"), 0.0, 0.0);
    let backwards = r#""r": (kind: "rectangle"), "out": (kind: "sun_hours", shapes: (from: "r"), from_hour: 15, until_hour: 9)"#;
    refused(&graph(backwards), &["until_hour", "15 or later"]);
}

#[test]
fn a_mass_that_is_a_space_casts_shade_and_a_room_does_not_shade_its_own_floor() {
    let hours = |at: &str, context: &str| {
        let nodes = format!(
            r#""box": (kind: "box", x: 200, y: 30, z: 10, at: (0, 15, 0)), "space": (kind: "element", shapes: (from: "box"), class: "space"),
            "lid": (kind: "box", at: (0, 31, 0)), "spot": (kind: "rectangle", width: 0.2, height: 0.2, at: {at}),
            "study": (kind: "sun_hours", shapes: (from: "spot"), context: [{context}], month: 12)"#
        );
        value(&study(&nodes), "mean")
    };
    near(hours("(0, 0, -8)", r#"(from: "space")"#), 0.0);
    near(hours("(0, 0, 0)", r#"(from: "space")"#), 0.0);
    within(hours("(0, 0, 0)", r#"(from: "space"), (from: "lid")"#), day_length(51.5, -TROPIC), 0.01);
}

#[test]
fn the_sky_is_sampled_in_a_walls_own_plane() {
    let sky = |sunk: f64| {
        let nodes = format!(
            r#""wall": (kind: "box", x: 400, y: 9, z: 1, at: (0, 0, {})), "pane": (kind: "rectangle", plane: "wall", width: 0.1, height: 0.1),
            "hood": (kind: "box", x: 400, y: 0.1, z: 0.3, at: (0, 0.35, 0.15)),
            "study": (kind: "sky", shapes: (from: "pane"), context: [(from: "wall"), (from: "hood")], per_face: true, patches: 50000)"#,
            sunk - 0.5
        );
        value(&study(&nodes), "mean")
    };
    // The overcast sky under 45°, in the section square to an endless wall.
    let angle = std::f64::consts::FRAC_PI_4;
    let under = std::f64::consts::FRAC_PI_6 * angle.sin() + 4.0 / 9.0 * angle.sin().powi(2);
    let want = 100.0 * under / (7.0 * std::f64::consts::PI / 9.0);
    within(sky(0.0), want, 0.1);
    within(sky(0.004), want, 0.7);
}

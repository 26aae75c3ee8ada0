//! `flats`.

use super::*;
use crate::anywhere::{graphs_everywhere, warned};

const MIX: [(&str, f64, f64); 3] = [("1B", 50.0, 0.3), ("2B", 70.0, 0.5), ("3B", 86.0, 0.2)];

fn flats_on(outline: &Outline, storeys: usize, more: &str) -> String {
    format!(r#"{}, "out": (kind: "flats", shapes: (from: "floors"), {more})"#, outline.floors(storeys))
}

fn of_use<'a>(parts: &'a [Plan], used_as: &'a str) -> impl Iterator<Item = &'a Plan> {
    parts.iter().filter(move |part| part.is("use", used_as))
}

#[track_caller]
fn keeps_its_rules(outline: &Outline, parts: &[Plan]) {
    let plot = outline.fields();
    within(parts.iter().map(Plan::area).sum(), outline.area(), 1e-3);
    for (index, part) in parts.iter().enumerate() {
        assert!(!parts[..index].iter().any(|other| other.holds(part.inner_point())), "two overlap in {plot}");
    }
    let corridor: Vec<Side> = of_use(parts, "corridor").flat_map(|part| part.sides.clone()).collect();
    let flats: Vec<&Plan> = of_use(parts, "flat").collect();
    for (name, least, share) in MIX {
        let own: Vec<_> = flats.iter().filter(|flat| flat.is("unit", name)).collect();
        assert!(
            (own.len() as f64 - share * flats.len() as f64).abs() <= 1.0,
            "{} of {name} in {plot}",
            own.len()
        );
        for flat in own {
            let facade = flat.contact(&outline.sides());
            // The strip along the facade differs from this by its corners.
            let net = flat.area() - 0.3 * facade;
            assert!((least - 0.25..1.3 * least + 0.25).contains(&net), "a {name} has {net} m² in {plot}");
            assert!(
                facade >= least / 10.0 && flat.contact(&corridor) >= 1.2,
                "a {name} lacks a facade or a door in {plot}"
            );
            let to_core = |corner| {
                of_use(parts, "core").flat_map(|core| &core.sides).map(move |&side| gap(corner, side))
            };
            assert!(
                flat.corners().flat_map(to_core).any(|far| far <= 30.0),
                "a {name} is far from a core in {plot}"
            );
        }
    }
    assert!(
        of_use(parts, "core").all(|core| core.contact(&corridor) >= 1.2),
        "a core is off the corridor in {plot}"
    );
    let street = sides_of(&outline.0[0]);
    assert!(
        of_use(parts, "core").chain(of_use(parts, "corridor")).any(|part| part.contact(&street) > 1.5),
        "no way in to {plot}"
    );
}

#[test]
fn every_kind_of_plot_gets_its_mix_in_three_quarters_of_its_floor() {
    for outline in seeds(3).flat_map(plots) {
        let parts = laid_out(&flats_on(&outline, 1, ""));
        keeps_its_rules(&outline, &parts);
        let share = of_use(&parts, "flat").map(Plan::area).sum::<f64>() / outline.area();
        assert!(share >= 0.75, "{share} of {}", outline.fields());
    }
}

#[test]
fn a_surveyed_plot_and_one_ten_times_as_long_get_their_mix() {
    let mut rng = fastrand::Rng::with_seed(1);
    let along = |[from, to]: Side| (0..8).map(move |step| from.lerp(to, f64::from(step) / 8.0));
    let surveyed =
        Outline(vec![Outline::ell([56.0, 43.0], 16.0).sides().into_iter().flat_map(along).collect()]);
    let surveyed = surveyed.mapped(|point| point + (dvec2(rng.f64(), rng.f64()) - 0.5) * 0.008);
    for outline in [surveyed, Outline::ell([560.0, 430.0], 16.0)] {
        keeps_its_rules(&outline, &laid_out(&flats_on(&outline, 1, "")));
    }
}

fn areas(parts: &[Plan]) -> Vec<f64> {
    parts.iter().map(Plan::area).collect()
}

#[test]
fn a_plot_gets_the_same_rooms_however_it_is_drawn_or_placed() {
    let outline = plots(0).swap_remove(5);
    let nodes = |outline: &Outline, on: &str| {
        format!(
            r#""plan": ({}, {on}), "floors": (kind: "storeys", shapes: (from: "plan"), count: 1),
            "flats": (kind: "flats", shapes: (from: "floors")), "out": (kind: "rooms", shapes: (from: "flats"), {})"#,
            outline.fields(),
            usual_programmes()
        )
    };
    let wanted = areas(&laid_out(&nodes(&outline, "")));
    let turned = outline.mapped(|point| DVec2::from_angle(0.65).rotate(point) + dvec2(431_200.0, -458_190.0));
    let mut from_another_corner = outline.clone();
    from_another_corner.0[0].rotate_left(2);
    let drawn = [turned, outline.mapped(|point| point * dvec2(-1.0, 1.0)), from_another_corner];
    let drawn = drawn.map(|outline| graph(&nodes(&outline, "")));
    for text in drawn.into_iter().chain(graphs_everywhere(&nodes(&outline, "HERE"))) {
        let got = areas(&plans(&Model::parse(&text).unwrap().evaluate().unwrap(), "model"));
        assert_eq!(got.len(), wanted.len());
        got.iter().zip(&wanted).for_each(|(got, wanted)| within(*got, *wanted, 1e-3));
    }
}

#[test]
fn most_steps_of_a_slider_only_stretch_the_flats() {
    let types = |step: u32| {
        let parts =
            laid_out(&flats_on(&Outline::oblong([0.0; 2], [50.0 + 0.25 * f64::from(step), 16.5]), 1, ""));
        Vec::from_iter(parts.iter().map(|part| part.text("unit")))
    };
    let all: Vec<_> = (0..60).map(types).collect();
    assert!(all.windows(2).filter(|pair| pair[0] != pair[1]).count() <= 15);
}

#[test]
fn cores_stand_on_each_other_where_floors_step_back() {
    let steps = [[[66.0, 17.0], [48.0, 17.0], [32.0, 17.0]], [[66.0, 17.0], [66.0, 17.0], [60.0, 14.0]]];
    for sizes in steps {
        let mass = |(storey, [x, z]): (usize, [f64; 2])| {
            format!(
                r#""b{storey}": (kind: "box", x: {x}, y: 3, z: {z}, at: ({}, {}, {})),"#,
                x / 2.0,
                3 * storey + 1,
                z / 2.0
            )
        };
        let parts = laid_out(&format!(
            r#"{} "mass": (kind: "union", shapes: [(from: "b0"), (from: "b1"), (from: "b2")]),
            "floors": (kind: "storeys", shapes: (from: "mass")), "out": (kind: "flats", shapes: (from: "floors"))"#,
            String::from_iter(sizes.into_iter().enumerate().map(mass))
        ));
        let mut numbers: Vec<String> = of_use(&parts, "flat").map(|flat| flat.text("flat")).collect();
        let count = numbers.len();
        numbers.sort();
        numbers.dedup();
        assert!(numbers.len() == count && numbers.contains(&"201".to_owned()));
        let floors: Vec<&[Plan]> = parts.chunk_by(|a, b| a.text("storey") == b.text("storey")).collect();
        for (storey, size) in sizes.into_iter().enumerate() {
            keeps_its_rules(&Outline::oblong([0.0; 2], size), floors[storey]);
            for core in of_use(floors[storey], "core").filter(|_| storey > 0) {
                assert!(of_use(floors[storey - 1], "core").any(|below| {
                    core.corners().all(|corner| below.holds(corner.move_towards(core.inner_point(), 1e-4)))
                }));
            }
        }
    }
}

#[test]
fn a_designer_can_draw_the_corridor_place_a_core_and_fix_a_flat() {
    let outline = Outline::oblong([0.0; 2], [52.0, 17.0]);
    let parts = laid_out(&format!(
        r#"{}, "line": (kind: "polyline", points: [(5, 0, 9.5), (47, 0, 9.5)]), "core": (kind: "point", at: (30, 0, 14)),
        "flat": (kind: "point", room: "3B", at: (22, 3, 4))"#,
        flats_on(&outline, 2, r#"route: (from: "line"), cores: (from: "core"), fixed: (from: "flat")"#)
    ));
    for floor in parts.chunk_by(|a, b| a.text("storey") == b.text("storey")) {
        keeps_its_rules(&outline, floor);
        within(of_use(floor, "corridor").map(Plan::area).sum(), 42.0 * 1.6, 1e-6);
        assert!(of_use(floor, "corridor").all(|corridor| corridor.holds(dvec2(26.0, 10.29))));
        assert_eq!(Vec::from_iter(of_use(floor, "core").map(|core| core.holds(dvec2(30.0, 14.0)))), [true]);
    }
    assert!(
        parts
            .iter()
            .any(|part| part.is("storey", "1") && part.holds(dvec2(22.0, 4.0)) && part.is("unit", "3B"))
    );
}

#[test]
fn the_figures_are_those_of_the_flats() {
    let nodes = flats_on(&Outline::oblong([0.0; 2], [62.0, 16.5]), 2, "");
    let outputs = ["shapes", "count", "mix_error", "net_to_gross", "walk", "dual_aspect"];
    let outputs = outputs.map(|name| format!(r#""{name}": (from: "out", output: "{name}")"#)).join(", ");
    let evaluation = Model::parse(&format!("(format: 2, nodes: {{{nodes}}}, outputs: {{{outputs}}})"))
        .unwrap()
        .evaluate()
        .unwrap();
    let value = |name: &str| evaluation.measure(name).unwrap().value.unwrap();
    let parts = plans(&evaluation, "shapes");
    let count = of_use(&parts, "flat").count() as f64;
    near(value("count"), count);
    near(value("dual_aspect"), 8.0 / count);
    let common: f64 = parts
        .iter()
        .filter(|part| !part.is("use", "flat"))
        .map(|part| part.area() - 0.3 * part.contact(&Outline::oblong([0.0; 2], [62.0, 16.5]).sides()))
        .sum();
    within(value("net_to_gross"), (2.0 * 61.4 * 15.9 - common) / (2.0 * 62.0 * 16.5), 1e-5);
    let error = |(name, _, share): (&str, f64, f64)| {
        (parts.iter().filter(|part| part.is("unit", name)).count() as f64 / count - share).abs()
    };
    near(value("mix_error"), MIX.map(error).into_iter().fold(0.0, f64::max));
    assert!((10.0..=30.0).contains(&value("walk")));
}

#[test]
fn a_brief_that_cannot_be_met_says_which_rule_failed() {
    let bar = Outline::oblong([0.0; 2], [90.0, 16.5]);
    let with_core = format!(
        r#"{}, "core": (kind: "point", at: (12, 0, 4))"#,
        flats_on(&bar, 1, r#"cores: (from: "core")"#)
    );
    warned(&with_core, &["longest walk", "m more than `travel`"]);
    warned(&flats_on(&bar, 1, r#"mix: "1B 50 50% | Huge 2000 50%""#), &["mix is missed", "0 of", "`Huge`"]);
    warned(&flats_on(&Outline::oblong([0.0; 2], [8.0, 6.0]), 1, ""), &["needs 50 m²", "has 48 m²", "`rest`"]);
    warned(&flats_on(&Outline::oblong([0.0; 2], [80.0, 60.0]), 1, ""), &["flats take only", "of store"]);
    let stray = format!(
        r#"{}, "core": (kind: "point", at: (-40, 0, 4))"#,
        flats_on(&bar, 1, r#"cores: (from: "core")"#)
    );
    warned(&stray, &["`cores`", "lies on no floor"]);
}

#[test]
fn a_faulty_mix_is_refused_by_its_entry() {
    let faults: [(&str, &[&str]); 7] = [
        ("1B 50 30% | 2B large 70%", &["entry 2", "`large`"]),
        ("1B 50 30% | 2B 70 50%", &["add up to 80%"]),
        ("1B 50 30% | | 2B 70 70%", &["entry 2 is empty"]),
        ("1B 50 50% | 1B 70 50%", &["entry 2", "that name"]),
        ("1B 50", &["entry 1", "a name, an area and a share"]),
        ("1B NaN 100%", &["`NaN`"]),
        ("", &["no type of flat"]),
    ];
    for (mix, words) in faults {
        let nodes = flats_on(&Outline::oblong([0.0; 2], [50.0, 16.0]), 1, &format!("mix: {mix:?}"));
        refused(&graph(&nodes), &[&["input `mix`"], words].concat());
    }
}

#[test]
fn an_outline_with_equal_sides_gets_the_same_flats_in_a_mirror() {
    let leaning = Outline::new(&[(0.0, 0.0), (56.0, 0.0), (62.0, 11.0), (6.0, 11.0)]);
    let court = [Outline::oblong([0.0; 2], [70.0, 55.0]), Outline::oblong([15.0, 14.0], [52.0, 38.0])];
    for outline in [leaning, Outline(court.into_iter().flat_map(|ring| ring.0).collect())] {
        let wanted = areas(&laid_out(&flats_on(&outline, 1, "")));
        for mirror in [dvec2(-1.0, 1.0), dvec2(1.0, -1.0), dvec2(-1.0, -1.0)] {
            let got = areas(&laid_out(&flats_on(&outline.mapped(|point| point * mirror), 1, "")));
            assert_eq!(got.len(), wanted.len());
            got.iter().zip(&wanted).for_each(|(got, wanted)| within(*got, *wanted, 1e-3));
        }
    }
}

#[test]
fn a_floor_or_a_route_of_too_many_pieces_is_refused() {
    let round = |count: u32, radius: f64| {
        let corner =
            |step| DVec2::from_angle(std::f64::consts::TAU * f64::from(step) / f64::from(count)) * radius;
        Outline(vec![(0..count).map(corner).collect()])
    };
    refused(&graph(&flats_on(&round(1200, 30.0), 1, "")), &["1,000 corners in a floor"]);
    let points = Vec::from_iter(round(120, 20.0).0[0].iter().map(|point| (point.x, 0.0, point.y)));
    let flats = flats_on(&round(12, 30.0), 1, r#"route: (from: "line")"#);
    refused(
        &graph(&format!(r#""line": (kind: "polyline", points: {points:?}), {flats}"#)),
        &["`route`", "100 straight pieces"],
    );
}

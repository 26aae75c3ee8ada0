//! What a checking architect would look for, on sheets as they are handed to the writers.

use super::clearance::{Obstacles, overlap};
use super::layer::{Drawing, Label, LineType, Pen, StrokeSet};
use super::picture::Picture;
use super::view::SheetKind;
use super::{Layout, Paper, Subject, hatch};
use crate::model::Model;
use glam::DVec2;
use std::collections::BTreeSet;

struct Set {
    subject: Subject,
    /// In the order of their drawings. The tables have none.
    pictures: Vec<Picture>,
    drawings: Vec<Drawing>,
}

impl Set {
    fn of(mut model: Model) -> Self {
        let subject = Subject::new(model.evaluate().unwrap().report.shapes(), &Default::default()).unwrap();
        let layout = Layout { paper: Some(Paper::A3), paper_may_grow: true, ..Layout::default() };
        let pictures = subject.pictures(&model.graph.saved_sections(), &layout).unwrap();
        let (drawings, _) = subject.on_paper(&pictures, &layout).unwrap();
        Self { subject, pictures: pictures.site.into_iter().chain(pictures.others).collect(), drawings }
    }

    /// `BUNDLED` starts a bundled group. The output is the node `out`.
    fn of_nodes(nodes: &str, rest: &str) -> Self {
        let nodes = nodes.replace("BUNDLED", r#""group", file: "corbel:library", group"#);
        Self::of(
            Model::parse(&format!(
                r#"(format: 2, nodes: {{{nodes}}}, outputs: {{"model": (from: "out")}}, {rest})"#
            ))
            .unwrap(),
        )
    }

    fn house() -> Self {
        Self::of(Model::open("graphs/house.ron").unwrap())
    }

    #[track_caller]
    fn sheet(&self, title: &str) -> &Drawing {
        let found = self.drawings.iter().find(|drawing| drawing.title.contains(title));
        found.unwrap_or_else(|| panic!("no {title} in {:?}", self.titles()))
    }

    fn titles(&self) -> Vec<&str> {
        self.drawings.iter().map(|drawing| drawing.title.as_str()).collect()
    }
}

fn notes<'a>(drawing: &'a Drawing, name: &str) -> Vec<&'a StrokeSet> {
    let layers = drawing.layers.iter().filter(|layer| layer.name == format!("notes-{name}"));
    layers.flat_map(|layer| &layer.stroke_sets).collect()
}

fn labels<'a>(drawing: &'a Drawing, name: &str) -> Vec<&'a Label> {
    notes(drawing, name).into_iter().flat_map(|own| &own.labels).collect()
}

fn texts(drawing: &Drawing) -> Vec<&str> {
    drawing.stroke_sets().flat_map(|own| &own.labels).map(|label| label.text.as_str()).collect()
}

#[track_caller]
fn says(drawing: &Drawing, wanted: &[&str]) {
    let texts = texts(drawing);
    wanted.iter().for_each(|text| assert!(texts.contains(text), "{} lacks {text}: {texts:?}", drawing.title));
}

/// The rectangle of its letters, without the margin round them.
fn ink(label: &Label) -> [DVec2; 4] {
    let room = label.footprint();
    room.map(|corner| corner.move_towards(room[0].midpoint(room[2]), 0.15 * label.size))
}

fn assert_legible(set: &Set, name: &str) {
    assert_eq!(BTreeSet::from_iter(set.titles()).len(), set.drawings.len(), "{name}");
    for (number, drawing) in set.drawings.iter().enumerate() {
        let place = format!("{name}, {}", drawing.title);
        says(drawing, &[&format!("{} of {}", number + 1, set.drawings.len())]);
        let all: Vec<_> = drawing
            .stroke_sets()
            .flat_map(|own| &own.labels)
            .map(|label| (&label.text, ink(label)))
            .collect();
        let walls = Obstacles::of_regions(set.pictures.get(number).map_or(&[], |picture| &picture.solids));
        for (index, (text, ink)) in all.iter().enumerate() {
            let [min, max] = drawing.page;
            assert!(
                ink.iter().all(|corner| corner.clamp(min, max) == *corner),
                "{place}: {text} is off the page"
            );
            assert!(!walls.meet(ink), "{place}: {text} is on a wall");
            let under = all[..index].iter().find(|(_, other)| overlap(ink, other));
            assert_eq!(under, None, "{place}: {text} is on another text");
        }
        let Some(picture) = set.pictures.get(number) else { continue };
        let elements = &picture.levelled.as_deref().unwrap_or(&set.subject).takeoff.elements;
        let names = BTreeSet::from_iter(elements.iter().filter_map(|element| element.room_name()));
        for label in labels(drawing, "spaces") {
            let mut own = picture.rooms.iter().filter(|(space, _)| {
                !names.contains(&label.text) || elements[*space].room_name().as_ref() == Some(&label.text)
            });
            let is_within = own.any(|(_, room)| ink(label).iter().all(|&corner| room.contains(corner)));
            assert!(is_within, "{place}: {} is outside its room", label.text);
        }
    }
}

#[test]
fn no_text_of_any_example_lies_on_another_or_on_a_wall_or_outside_its_room() {
    let files = std::fs::read_dir("graphs").unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|ending| ending == "ron")) {
        let mut model = Model::open(&file).unwrap();
        if file.ends_with("street.ron") {
            model.set("houses", 12).unwrap();
        }
        assert_legible(&Set::of(model), &file.to_string_lossy());
    }
}

/// One storey on these corners, with a window of 1200 in each wall. `placing` are inputs of a `transform`.
fn hut(corners: &str, placing: &str) -> Set {
    let nodes = format!(
        r#""outline": (kind: "polygon", points: {corners}), "placed": (kind: "transform", shapes: (from: "outline"), {placing}),
        "floors": (kind: "storeys", shapes: (from: "placed"), count: 1), "sides": (kind: "sides", shapes: (from: "floors")),
        "windows": (kind: BUNDLED: "window", on: (from: "sides"), along: 0.3333),
        "shell": (kind: "wall", shapes: (from: "floors")),
        "walls": (kind: "subtract", shapes: (from: "shell"), cutters: (from: "windows", output: "cutter")),
        "inside": (kind: "offset", shapes: (from: "floors"), distance: -0.3),
        "room": (kind: "element", shapes: (from: "inside"), class: "space", type: "Studio"),
        "out": (kind: "merge", shapes: [(from: "walls"), (from: "windows"), (from: "room")])"#
    );
    Set::of_nodes(&nodes, "")
}

const PLACINGS: [&str; 4] = [
    "rotate: (0, 0, 0)",
    "rotate: (0, 23, 0)",
    "rotate: (0, -131, 0), scale: (-1, 1, 1)",
    "rotate: (0, 61, 0), translate: (512345.678, 120, -5412345.678)",
];

#[test]
fn a_turned_building_has_its_own_sizes_and_its_room_the_inner_ones() {
    for placing in PLACINGS {
        let set = hut("[(0, 0), (12, 0), (12, 7), (0, 7)]", placing);
        let plan = set.sheet("Ground floor plan");
        let mut figures: Vec<&str> =
            labels(plan, "dimensions").iter().map(|label| label.text.as_str()).collect();
        figures.sort_unstable();
        // Each window is 333.3 off the middle of its wall.
        let each_twice =
            ["1200", "1200", "12000", "2567", "3233", "5067", "5733", "7000"].map(|figure| [figure; 2]);
        assert_eq!(figures, each_twice.as_flattened(), "{placing}");
        assert!(texts(plan).iter().any(|text| ["11400 × 6400", "6400 × 11400"].contains(text)), "{placing}");
        assert_legible(&set, placing);
    }
}

#[test]
fn each_string_runs_beside_its_own_wall_on_any_skew_and_at_any_size() {
    for size in [1.0, 10.0] {
        let corners = [(0.0, 0.0), (12.0004, 1.0), (13.0, 8.0), (5.0, 11.0003), (-1.0, 7.0)]
            .map(|(x, z)| (x * size, z * size));
        let set = hut(&format!("{corners:?}"), PLACINGS[0]);
        let plan = set.sheet("Ground floor plan");
        let figures = labels(plan, "dimensions");
        for [from, to] in crate::geometry::planar::around(&corners.map(|(x, z)| DVec2::new(x, -z))) {
            let (along, length) = (to - from).normalize_and_length();
            let is_beside = |label: &&&Label| {
                let out = along.perp_dot(label.at - from) / plan.scale * 1e3;
                label.along.perp_dot(along).abs() < 1e-6 && (3.0..20.0).contains(&out)
            };
            let own: Vec<f64> =
                figures.iter().filter(is_beside).map(|label| label.text.parse().unwrap()).collect();
            let whole = (length * 1e3).round();
            assert!(own.contains(&1200.0) && own.contains(&whole), "{own:?} beside {whole}");
            assert_eq!(own.iter().sum::<f64>(), 2.0 * whole);
        }
    }
}

#[test]
fn a_stair_has_an_arrow_a_break_line_and_dashed_treads_above_the_cut() {
    let set = Set::house();
    let shapes = |title: &str| {
        let notes = notes(set.sheet(title), "stairs");
        let count = |pen: Pen, points: usize| {
            let lines = notes.iter().filter(|own| own.pen == pen).flat_map(|own| &own.lines);
            lines.filter(|line| line.points.len() == points).count()
        };
        [count(Pen::NOTE, 3), count(Pen::NOTE, 6), count(Pen::OVERHEAD, 2).min(7)]
    };
    assert_eq!(shapes("Ground floor plan"), [1, 1, 7]);
    assert_eq!(shapes("Floor 1 plan"), [1, 0, 0]);
    says(set.sheet("Ground floor plan"), &["UP 175/270"]);
}

#[test]
fn the_house_has_hatches_materials_marks_levels_and_falls() {
    let set = Set::house();
    let plan = set.sheet("Ground floor plan");
    says(
        plan,
        &[
            "Brick",
            "Insulation",
            "Plastered block",
            "15000",
            "8800",
            "max. 4100 × 8200",
            "4100 × 6550",
            "D0921",
            "Floor level ±0.000",
        ],
    );
    let walls = plan.layers.iter().filter(|layer| layer.name == "walls").flat_map(|layer| &layer.stroke_sets);
    assert_eq!(BTreeSet::from_iter(walls.filter_map(|own| Some(own.hatch?.name()))).len(), 3);

    // The covering is 200 thick, and overhangs by 350.
    let [eaves, ridge] = [-0.35, 4.4].map(|run: f64| 5.6 + 0.2 + run * 42f64.to_radians().tan());
    let levels = [format!("+{eaves:.3}  Eaves"), format!("+{ridge:.3}  Ridge")];
    let south = set.sheet("South elevation");
    says(
        south,
        &["Brick", "Slate", "W1813", "±0.000  Ground floor", "+2.800  Floor 1", &levels[0], &levels[1]],
    );
    assert!(notes(south, "swings").iter().any(|own| own.pen.line_type == LineType::Dashed));
    says(set.sheet("Roof plan"), &["42°", "14°", &format!("+{eaves:.3} to +{ridge:.3}")]);
    says(
        set.sheet("Schedules"),
        &["Door, up and over", "Window, two casements", "Net m²", "Gross m²", "26.9"],
    );
}

const STAIR: &str = r#""outline": (kind: "rectangle", width: 9, height: 7), "plan": (kind: "transform", shapes: (from: "outline"), rotate: (0, 30, 0)),
    "floors": (kind: "storeys", shapes: (from: "plan"), count: 2), "walls": (kind: "wall", shapes: (from: "floors")),
    "rooms": (kind: "split", shapes: (from: "floors"), pattern: "0.5 | 2.4:well | ~1"),
    "well": (kind: "filter", shapes: (from: "rooms"), keep: "part == 'well'"),
    "stair": (kind: "stair", shapes: (from: "well")), "out": (kind: "merge", shapes: [(from: "walls"), (from: "stair")])"#;

#[test]
fn a_set_cuts_its_stair_and_follows_any_saved_line() {
    let views =
        r#"views: {"aslant": (eye: (0, 3, 40), target: (0, 3, 0), section: (from: (-9, -2), to: (9, 4)))}"#;
    let set = Set::of_nodes(STAIR, views);
    let normal_of = |title: &str| {
        let picture = set.pictures.iter().find(|picture| picture.sheet.title == title).unwrap();
        picture.sheet.view.plane.normal()
    };
    assert!(normal_of("Section A–A: aslant").dot(glam::dvec3(18.0, 0.0, 6.0)).abs() < 1e-9);
    let (sin, cos) = 30f64.to_radians().sin_cos();
    assert!(normal_of("Section B–B: through the stair").dot(glam::dvec3(cos, 0.0, -sin)).abs() > 1.0 - 1e-9);
    let cut = set.sheet("through the stair").layers.iter().filter(|layer| layer.name == "model");
    assert!(cut.flat_map(|layer| &layer.stroke_sets).any(|own| own.pen == Pen::CUT_MASS));
    let marks = labels(set.sheet("Ground floor plan"), "sections");
    assert_eq!(
        Vec::from_iter(marks.iter().map(|label| label.text.as_str())),
        ["A", "8", "A", "8", "B", "9", "B", "9"]
    );
}

#[test]
fn a_site_plan_has_the_boundary_the_context_and_the_contours() {
    let nodes = r#""outline": (kind: "rectangle", width: 9, height: 7), "floors": (kind: "storeys", shapes: (from: "outline"), count: 2),
        "walls": (kind: "wall", shapes: (from: "floors")), "plot": (kind: "rectangle", width: 30, height: 40),
        "block": (kind: "box", x: 80, y: 4, z: 80, at: (0, -2, 0)), "tilted": (kind: "transform", shapes: (from: "block"), rotate: (5, 0, 0)),
        "ground": (kind: "element", shapes: (from: "tilted"), class: "terrain"),
        "mass": (kind: "box", x: 8, y: 9, z: 8, at: (25, 2, 0)), "neighbour": (kind: "element", shapes: (from: "mass"), class: "context"),
        "out": (kind: "merge", shapes: [(from: "walls"), (from: "plot"), (from: "ground"), (from: "neighbour")])"#;
    let set = Set::of_nodes(nodes, "");
    assert_legible(&set, "site");
    let site = set.sheet("Site plan");
    says(site, &["30.00 m", "40.00 m", "Plot 1200 m²", "+1", "−1"]);
    // The ground rises toward the north, which is up the page.
    for (level, segments) in &set.pictures[0].site.contours {
        let north = level / 5f64.to_radians().tan();
        assert!(segments.as_flattened().iter().all(|point| (point.y - north).abs() < 0.01), "{level}");
    }
    // The east elevation has the ground as it slopes, and no level line in its place.
    let east = set.sheet("East elevation");
    assert!(notes(east, "levels").iter().all(|own| own.pen != Pen::FIRM));
    says(east, &["Earth"]);
    let shows_neighbour = |picture: &Picture| {
        let mut points = picture
            .layers
            .iter()
            .flat_map(|layer| &layer.stroke_sets)
            .flat_map(StrokeSet::segments)
            .flatten();
        points.any(|point| point.distance(DVec2::new(29.0, 4.0)) < 1e-6)
    };
    assert!(
        set.pictures
            .iter()
            .all(|picture| shows_neighbour(picture) == (picture.sheet.kind == SheetKind::SitePlan))
    );
}

#[test]
fn unlike_windows_have_unlike_marks_and_a_new_size_changes_none() {
    let marks = |windows: &[&str]| {
        let node = |(number, inputs): (usize, &&str)| {
            format!(
                r#""at {number}": (kind: "rectangle", plane: "wall", width: 3, height: 3, at: ({}, 0, 0)),
                "{number}": (kind: BUNDLED: "window", on: (from: "at {number}"), {inputs}),"#,
                4 * number
            )
        };
        let wires =
            Vec::from_iter((0..windows.len()).map(|number| format!(r#"(from: "{number}")"#))).join(", ");
        let nodes: String = windows.iter().enumerate().map(node).collect();
        let set = Set::of_nodes(&format!(r#"{nodes} "out": (kind: "merge", shapes: [{wires}])"#), "");
        Vec::from_iter(set.subject.takeoff.elements.iter().map(|element| element.mark.to_string()))
    };
    let mut windows =
        vec!["width: 1.2", "columns: 3", "arched: true", r#"operation: "sash""#, "width: 1.2", "width: 2.05"];
    let before = marks(&windows);
    assert_eq!(before, ["W1215", "W1215b", "W1215c", "W1215d", "W1215", "W205150"]);
    windows.insert(0, "width: 0.6");
    assert_eq!(marks(&windows)[1..], before);
}

#[test]
fn the_tables_give_each_flat_with_its_net_and_gross_area() {
    let nodes = r#""outline": (kind: "rectangle", width: 16, height: 8), "floors": (kind: "storeys", shapes: (from: "outline"), count: 1),
        "halves": (kind: "split", shapes: (from: "floors"), pattern: "~1:10 | ~1:9"),
        "flats": (kind: "tag", shapes: (from: "halves"), name: "flat", value: "part"),
        "rooms": (kind: "split", shapes: (from: "flats"), axis: "v", pattern: "~1:Hall | ~1:Living room"),
        "house": (kind: BUNDLED: "walls_and_openings", rooms: (from: "rooms")),
        "out": (kind: "merge", shapes: [(from: "house", output: "walls"), (from: "house", output: "spaces")])"#;
    let set = Set::of_nodes(nodes, "");
    says(set.sheet("Ground floor plan"), &["Flat 9", "Flat 10"]);
    let texts = texts(set.sheet("Schedules"));
    // Outer walls are 300 thick, the party wall 200, and inner ones 100.
    let net = format!("{:.1}", (8.0 - 0.4) * (8.0 - 0.7));
    let rows = ["9", "2", &net, "64.0", "10", "2", &net, "64.0"];
    assert!(texts.windows(rows.len()).any(|cells| cells == rows), "{texts:?}");
}

#[test]
fn the_strings_of_a_court_stay_in_it() {
    let nodes = r#""plan": (kind: "polygon", points: [(0, 0), (18, 0), (18, 16), (0, 16)], holes: [[(6, 5), (12, 5), (12, 11), (6, 11)]]),
        "floors": (kind: "storeys", shapes: (from: "plan"), count: 1), "out": (kind: BUNDLED: "facade", floors: (from: "floors"))"#;
    let set = Set::of_nodes(nodes, "");
    let is_within = |point: DVec2, [min, max]: [(f64, f64); 2]| point.clamp(min.into(), max.into()) == point;
    let (mut in_court, mut indoors) = (0, 0);
    for label in labels(set.sheet("Ground floor plan"), "dimensions") {
        match is_within(label.at, [(6.0, -11.0), (12.0, -5.0)]) {
            true => in_court += 1,
            false => indoors += usize::from(is_within(label.at, [(0.0, -16.0), (18.0, 0.0)])),
        }
    }
    assert!(in_court >= 8 && indoors == 0, "{in_court} in the court, and {indoors} indoors");
}

#[test]
fn a_room_with_one_skewed_wall_is_measured_square_to_the_others() {
    let mut model = Model::open("graphs/house.ron").unwrap();
    model.set("skew", 1.5).unwrap();
    let set = Set::of(model);
    let sizes = texts(set.sheet("Ground floor plan"));
    assert!(sizes.iter().any(|text| text.starts_with("max.") && text.ends_with("× 8200")), "{sizes:?}");
    assert_legible(&set, "the skewed house");
}

#[test]
fn like_materials_have_like_hatches_and_no_two_the_same() {
    let names = ["facing brick", "common brick", "Plasterboard", "plaster", "oak board", "gravel", "cork"];
    let hatches = hatch::assign(names.map(Into::into).into());
    assert_eq!(BTreeSet::from_iter(hatches.values().map(|hatch| hatch.name())).len(), names.len());
    let manner = |name: &str| (hatches[name].angles(), hatches[name].dashes);
    assert_eq!(manner("facing brick"), manner("common brick"));
    assert_eq!(manner("Plasterboard"), manner("plaster"));
    assert_ne!(manner("Plasterboard"), manner("oak board"));
}

#[test]
fn a_sliver_adds_nothing_to_the_sizes_of_a_room() {
    let nodes = r#""plan": (kind: "polygon", points: [(0, 0), (6, 0), (6, 3), (0.002, 3), (0, 3.125)]),
        "room": (kind: "element", shapes: (from: "plan"), class: "space", type: "Hall"),
        "outline": (kind: "rectangle", width: 20, height: 20), "walls": (kind: "wall", shapes: (from: "outline")),
        "out": (kind: "merge", shapes: [(from: "walls"), (from: "room")])"#;
    says(Set::of_nodes(nodes, "").sheet("Ground floor plan"), &["6000 × 3000"]);
}

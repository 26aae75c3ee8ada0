//! Drawings on paper: their notes, their scale, and whole sets.

use crate::elements::HUT;
use crate::*;

/// Two storeys of 10 by 6, with a door, and a name that every format must escape.
fn house() -> Folder {
    let nodes = r#""outline": (kind: "rectangle", width: 10, height: 6),
        "plan": (kind: "storeys", shapes: (from: "outline"), count: 2),
        "inside": (kind: "offset", shapes: (from: "plan"), distance: -0.3),
        "rooms": (kind: "element", shapes: (from: "inside"), class: "space", type: "Küche <&>"),
        "door": (kind: "group", file: "corbel:library", group: "door", on: (from: "spot")),
        "spot": (kind: "repeat", count: 1),
        "out": (kind: "merge", shapes: [(from: "hut"), (from: "rooms"), (from: "door")])"#;
    let views = r#"views: {"across": (eye: (40, 3, 0), target: (2, 3, 0), section: (x: 2))}"#;
    Folder::new(&graph_with(&format!("{HUT}, {nodes}"), views))
}

fn svg(folder: &Folder, flags: &str) -> String {
    folder.ok(&format!("section model.ron {flags} -o a.svg"));
    folder.read("a.svg")
}

/// The size of each page, in millimetres.
pub fn pages(folder: &Folder, name: &str) -> Vec<[f64; 2]> {
    let file = String::from_utf8_lossy(&std::fs::read(folder.path(name)).unwrap()).into_owned();
    let size = |rest: &str| {
        let numbers: Vec<&str> = rest.split(['[', ']']).nth(1).unwrap().split(' ').collect();
        [2, 3].map(|place| (numbers[place].parse::<f64>().unwrap() / 72.0 * 25.4).round())
    };
    file.split("/MediaBox").skip(1).map(size).collect()
}

#[test]
fn a_plan_names_its_spaces_and_gives_its_sizes_and_a_section_its_levels() {
    let folder = house();
    let plan = svg(&folder, "--plan 1.2 --beyond --project Ørsted --date 2027");
    mentions(
        &plan,
        &[">Küche &#60;&#38;&#62;<", "50.8 m²", ">10000<", ">6000<", ">1200<", ">W1215<", "Ørsted", "1:100"],
    );
    mentions(&svg(&folder, "--upright x=2 --beyond"), &["Floor 1", "+3.00"]);
}

#[test]
fn each_note_can_be_left_out_and_a_bare_section_has_none() {
    let folder = house();
    let in_plan = [
        "fills",
        "beyond",
        "swings",
        "spaces",
        "marks",
        "dimensions",
        "north-arrow",
        "scale-bar",
        "title-block",
    ];
    for (view, notes) in [("--plan 1.2", &in_plan[..]), ("--upright x=2", &["levels"])] {
        let whole = svg(&folder, &format!("{view} --beyond"));
        for note in notes {
            assert_ne!(svg(&folder, &format!("{view} --beyond --without {note}")), whole, "{note}");
        }
        assert!(svg(&folder, view).contains("<text"));
        let bare = svg(&folder, &format!("{view} --bare"));
        assert!(!bare.contains("<text") && !bare.contains("beyond"), "{bare}");
    }
}

#[test]
fn a_set_has_plans_elevations_sections_and_tables_and_the_same_bytes_each_time() {
    let folder = house();
    folder.ok("drawings model.ron -o a.pdf --paper a4 --without schedules");
    // Two floors and the roof, four sides, one section.
    assert_eq!(pages(&folder, "a.pdf"), [[297.0, 210.0]; 8]);
    folder.ok("drawings model.ron -o a.pdf");
    folder.ok("drawings model.ron -o b.pdf --threads 1");
    assert!(pages(&folder, "a.pdf").len() > 8);
    assert!(std::fs::read(folder.path("a.pdf")).unwrap() == std::fs::read(folder.path("b.pdf")).unwrap());
    mentions(&folder.run("drawings model.ron -o a.svg").err, &["a.svg", ".pdf"]);
}

#[test]
fn a_drawing_that_does_not_fit_is_refused_with_a_scale_that_does() {
    let folder = house();
    for command in ["section model.ron --plan 1.2", "drawings model.ron"] {
        folder.write("a.pdf", "earlier");
        let refusal = folder.run(&format!("{command} --paper A4 --scale 20 -o a.pdf"));
        assert_eq!((refusal.status, folder.read("a.pdf").as_str()), (2, "earlier"));
        mentions(&refusal.err, &["does not fit A4 at 1:20", "fits at 1:"]);
        let scale: String = refusal
            .err
            .split("fits at 1:")
            .skip(1)
            .flat_map(str::chars)
            .take_while(char::is_ascii_digit)
            .collect();
        folder.ok(&format!("{command} --paper A4 --scale {scale} -o a.pdf"));
    }
}

#[test]
fn a_section_too_large_for_the_usual_scale_takes_the_next_that_fits() {
    for (width, scale) in [(10, "1:100"), (60, "1:200")] {
        let folder = Folder::new(&graph(&format!(r#""out": (kind: "box", x: {width})"#)));
        mentions(&svg(&folder, "--plan 0 --paper A3"), &[&format!("at {scale}</title>")]);
    }
}

#[test]
fn a_painted_space_is_cut_and_one_with_no_paint_is_air() {
    let nodes = r##""post": (kind: "box", at: (5, 0, 0)), "mass": (kind: "box"),
        "air": (kind: "element", shapes: (from: "mass"), class: "space"),
        "painted": (kind: "paint", shapes: (from: "air"), colour: "#c03020")"##;
    for (shown, outlines) in [(["post", "air"], 1), (["post", "painted"], 2), (["air", "air"], 2)] {
        let wires = shown.map(|node| format!(r#"(from: "{node}")"#)).join(", ");
        let folder = Folder::new(&graph(&format!(r#"{nodes}, "out": (kind: "merge", shapes: [{wires}])"#)));
        assert_eq!(svg(&folder, "--plan 0 --bare").matches("<path").count(), outlines, "{shown:?}");
    }
}

#[test]
fn a_misfit_is_offered_larger_paper_and_a_set_takes_the_paper_that_it_needs() {
    let folder = house();
    mentions(&folder.run("drawings model.ron --paper A4 --scale 50 -o a.pdf").err, &["A3"]);
    folder.ok("drawings model.ron --paper A3 --scale 50 -o a.pdf");
    for (width, paper) in [(10, [420.0, 297.0]), (42, [594.0, 420.0])] {
        folder.ok(&format!("drawings model.ron --set outline.width={width} -o a.pdf"));
        assert_eq!(pages(&folder, "a.pdf")[0], paper);
    }
}

#[test]
fn a_dxf_opens_on_its_drawing_with_its_line_weights_shown() {
    let folder = Folder::new(&graph(r#""out": (kind: "box", x: 10, z: 6, at: (500000, 0, -5400000))"#));
    folder.ok("section model.ron --plan 0 -o a.dxf");
    let text = folder.read("a.dxf");
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let after = |start: &str, code: &str| -> f64 {
        let pairs = lines.as_chunks::<2>().0.iter().skip_while(|pair| !pair[1].eq_ignore_ascii_case(start));
        pairs.into_iter().find(|pair| pair[0] == code).unwrap()[1].parse().unwrap()
    };
    assert_eq!(after("$LWDISPLAY", "290"), 1.0);
    within(after("*Active", "12"), 500_000.0, 5.0);
    within(after("*Active", "22"), 5_400_000.0, 5.0);
    assert!((6.0..30.0).contains(&after("*Active", "40")));
}

#[test]
fn a_set_at_a_given_scale_takes_the_paper_that_holds_it() {
    let folder = house();
    folder.ok("drawings model.ron --scale 20 -o a.pdf");
    assert_eq!(pages(&folder, "a.pdf")[0], [594.0, 420.0]);
}

#[test]
fn a_huge_brick_block_and_a_huge_scale_are_drawn_in_bounded_time() {
    let folder = Folder::new(&graph(&format!(
        r#"{HUT}, "plan": (kind: "rectangle", width: 6, height: 4), "block": (kind: "box", y: 100000, at: (9, 0, 0)),
        "brick": (kind: "paint", shapes: (from: "block"), pattern: "brick", size: 0.001), "out": (kind: "merge", shapes: [(from: "hut"), (from: "brick")])"#
    )));
    assert!(svg(&folder, "--elevation south").len() < 1_000_000);
    mentions(&svg(&folder, "--plan 1.2 --scale 0.001"), &[">1200<"]);
}

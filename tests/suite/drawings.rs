//! Sections, read back as drawings.

use crate::imports::{importing, keeping};
use crate::*;

#[test]
fn sections_are_to_scale_and_read_back() {
    let nodes = r#""a": (kind: "tube", radius: 2, thickness: 1, length: 3, segments: 4, at: (10, 0, -20)), "out": (kind: "merge", shapes: (from: "a"))"#;
    let folder = Folder::new(&graph(nodes).replace("\"model\"", r#""a<b>\n&""#));
    for (cut, name, fields, area) in [
        ("--plan 1.2 --scale 1:50", "a.svg", "scale: 50", 6.0),
        ("--plan -1", "a.dxf", "", 6.0),
        ("--upright z=-20", "b.svg", "scale: 100", 6.0),
        ("--upright 0,-10,20,-30", "b.dxf", "", 3.0 * 2f64.sqrt()),
    ] {
        folder.ok(&format!("section model.ron {cut} --bare -o {name}"));
        let (mut model, _folder) = importing("import_outlines", name, folder.read(name), fields);
        let found = measured(&mut model);
        let layer = if name.ends_with("svg") { "tag('layer') != ''" } else { "layer == 'a_b__&'" };
        // In DXF a hole is an outline of its own.
        assert!(
            (found.area - if name == "a.dxf" { 10.0 } else { area }).abs() < 1e-4
                && keeping(&mut model, layer).items == found.items,
            "{name}: {found:?}"
        );
    }
    assert_eq!(folder.run("section model.ron --plan 9 -o a.svg").status, 1);
}

/// The figures of a cut through these nodes in each format, and what the command said.
fn cuts(nodes: &str, plane: &str) -> [(Measures, String); 2] {
    let folder = Folder::new(&graph(nodes));
    [("a.dxf", ""), ("a.svg", "scale: 100")].map(|(name, fields)| {
        let ran = folder.run(&format!("section model.ron {plane} --bare -o {name}"));
        assert_eq!(ran.status, 0, "{}", ran.err);
        let (mut model, _folder) = importing("import_outlines", name, folder.read(name), fields);
        (measured(&mut model), ran.err)
    })
}

#[test]
fn sheets_and_paths_are_drawn_as_lines() {
    let pane = r#""out": (kind: "rectangle", width: 4, height: 2, plane: "wall")"#;
    let path = r#""out": (kind: "polyline", points: [(0, 0, 0), (3, 0, 4), (3, 0, 9), (3, 5, 9)])"#;
    for (nodes, plane, length, area) in [
        (pane, "--plan 0.5", 4.0, 0.0),
        (pane, "--plan 1", 4.0, 0.0),
        (pane, "--upright z=0", 12.0, 8.0),
        (path, "--plan 0", 10.0, 0.0),
    ] {
        for (found, _) in cuts(nodes, plane) {
            assert!(
                found.items == 1 && (found.length - length).abs() + (found.area - area).abs() < 1e-3,
                "{plane}: {found:?}"
            );
        }
    }
}

#[test]
fn a_solid_that_crosses_itself_is_filled_once() {
    // The band runs round a corner, and then across its own start.
    let nodes = r#""p": (kind: "polyline", points: [(-2, 0, 0), (4, 0, 0), (4, 0, 4), (0, 0, 4), (0, 0, -2)]),
        "r": (kind: "rectangle", width: 1, height: 1, plane: "wall"), "out": (kind: "sweep", path: (from: "p"), profile: (from: "r"))"#;
    let [_, (found, _)] = cuts(nodes, "--plan 0.1");
    assert!((found.area - (20.0 - 1.0)).abs() < 1e-3, "{found:?}");
}

#[test]
fn a_path_that_only_pierces_the_plane_is_counted() {
    let nodes = r#""a": (kind: "box"), "p": (kind: "polyline", points: [(5, -1, 0), (5, 1, 0)]),
        "out": (kind: "merge", shapes: [(from: "a"), (from: "p")])"#;
    for (found, told) in cuts(nodes, "--plan 0") {
        assert_eq!(found.items, 1);
        mentions(&told, &["left out 1 path"]);
    }
}

#[test]
fn everything_in_a_dxf_has_its_own_handle_and_an_owner_that_is_there() {
    let outputs = r#""Wall": (from: "out"), "wall""#;
    let folder = Folder::new(&graph(r#""out": (kind: "box")"#).replace(r#""model""#, outputs));
    folder.ok("section model.ron --plan 0 --bare -o a.dxf");
    let text = folder.read("a.dxf");
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let values = |codes: &[&str]| -> Vec<&str> {
        lines.as_chunks().0.iter().filter(|[code, _]| codes.contains(code)).map(|[_, value]| *value).collect()
    };
    let number = |handle: &str| u32::from_str_radix(handle, 16).unwrap();
    let [seed, handles @ ..] = &values(&["5", "105"])[..] else { panic!("there are no handles") };
    let distinct: std::collections::HashSet<&str> = handles.iter().copied().collect();
    let is_record = |kind: &&str| !["SECTION", "ENDSEC", "ENDTAB", "EOF"].contains(kind);
    assert_eq!(distinct.len(), values(&["0"]).into_iter().filter(is_record).count());
    assert!(handles.iter().all(|handle| number(handle) < number(seed)));
    assert!(values(&["330", "340", "350", "390"]).iter().all(|link| *link == "0" || distinct.contains(link)));
    assert!(values(&["8"]).ends_with(&["Wall", "wall_2"]));
}

use super::*;
use std::f64::consts::PI;

#[test]
fn svg_has_fill_rules_transforms_and_physical_units() {
    let page = |size: &str| {
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 200 100"><g id="ground" transform="translate(10 20) scale(2)">
            <path id="odd" fill-rule="evenodd" d="M0 0H20V20H0Z M5 5H10V10H5Z"/><path id="full" d="M0 0H20V20H0Z M5 5H10V10H5Z"/>
            <g transform="rotate(90)"><circle id="disc" r="10"/></g><polyline id="line" fill="none" stroke="red" points="0,0 3,4 3,9"/><text>a</text></g></svg>"#
        )
    };
    let (mut model, _folder) =
        importing("import_outlines", "a.svg", wide(&page(r#"width="200mm" height="10cm""#)), "scale: 100");
    mentions(&warnings(&mut model), &["1 text"]);
    for (id, area, length) in
        [("odd", 15.0, 20.0), ("full", 16.0, 16.0), ("disc", 4.0 * PI, 4.0 * PI), ("line", 0.0, 2.0)]
    {
        let found = keeping(&mut model, &format!("id == '{id}' && layer == 'ground'"));
        assert!((found.area - area).abs() < 0.03 && (found.length - length).abs() < 0.01, "{id}: {found:?}");
    }
    let (mut model, _folder) = importing("import_outlines", "a.svg", page(r#"width="400""#), "");
    mentions(&warnings(&mut model), &["set `unit`"]);
    model.set("in.unit", "m").unwrap();
    spans(&keeping(&mut model, "id == 'full'"), [10.0, 0.0, 20.0], [50.0, 0.0, 60.0]);
}

fn page(view_box: &str, body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="200mm" height="100mm" viewBox="{view_box}">{body}</svg>"#
    )
}

/// A unit is a metre.
fn drawn(body: &str) -> (Measures, String) {
    outlines("a.svg", page("0 0 200 100", body), r#"unit: "m""#)
}

#[track_caller]
fn covers(found: &Measures, [west, north, east, south]: [f64; 4]) {
    let [min, max] = [found.min, found.max].map(Option::unwrap);
    let errors = [min[0] - west, min[2] - north, max[0] - east, max[2] - south];
    assert!(errors.iter().all(|error| error.abs() < 1e-4), "{found:?}");
}

#[test]
fn a_symbol_is_placed_once() {
    for (symbol, size) in
        [(r#"overflow="visible""#, ""), ("", ""), (r#"viewBox="0 0 10 5""#, r#"width="10" height="5""#)]
    {
        let (found, told) = drawn(&format!(
            r##"<symbol id="s" {symbol}><rect width="10" height="5"/></symbol>
            <g transform="translate(1 0)"><use href="#s" x="2" {size} transform="translate(30 20) scale(2)"/></g>"##
        ));
        covers(&found, [35.0, 20.0, 55.0, 30.0]);
        assert_eq!(told, "");
    }
    let (_, told) = drawn(
        r##"<symbol id="s"><rect width="10" height="5"/></symbol><use href="#s" width="4" height="4"/><use href="b.svg#s"/>"##,
    );
    mentions(&told, &["1 clipping path", "1 missing or external symbol"]);
}

#[test]
fn what_cannot_be_seen_is_left_out_and_counted() {
    let ways = [
        r#"visibility="hidden""#,
        r#"display="none""#,
        r#"style="display: none""#,
        r#"class="gone""#,
        r#"opacity="0""#,
        r#"fill="none""#,
        r#"fill-opacity="0""#,
    ];
    let hidden = ways.map(|way| format!(r#"<g {way}><rect width="30" height="30"/></g>"#)).concat();
    let (found, told) =
        drawn(&format!(r#"<style>.gone {{ display: none }}</style><rect width="10" height="5"/>{hidden}"#));
    assert_eq!(found.items, 1);
    mentions(&told, &["left out 7 hidden shapes"]);
}

#[test]
fn a_fill_that_cannot_be_seen_closes_no_line() {
    for fill in [r#"fill="none""#, r#"fill="transparent""#, r#"fill-opacity="0""#, r#"fill="rgba(9,9,9,0)""#]
    {
        let (found, _) = drawn(&format!(r#"<path d="M0 0H10V5" stroke="black" {fill}/>"#));
        assert_eq!(found.area, 0.0, "{fill}");
        within_share(found.length, 15.0, 1e-6);
    }
}

#[test]
fn the_origin_is_named_in_the_files_coordinates() {
    let rectangle = r#"<rect x="50" y="20" width="10" height="5"/>"#;
    for view_box in ["0 0 200 100", "30 -10 400 200", "10,5,100,100"] {
        let (found, _) = outlines("a.svg", page(view_box, rectangle), r#"unit: "m", east: 50, north: 20"#);
        covers(&found, [0.0, 0.0, 10.0, 5.0]);
    }
}

#[test]
fn the_declared_encoding_is_obeyed() {
    let body = page("0 0 200 100", r#"<rect id="Ł" width="1" height="1"/>"#);
    let text = format!(r#"<?xml version="1.0" encoding="ISO-8859-2"?>{body}"#);
    for content in [encoding_rs::ISO_8859_2.encode(&text).0.to_vec(), wide(&text), text.into_bytes()] {
        let (_, folder) = importing("import_outlines", "a.svg", content, "");
        assert_eq!(column(&folder, "id"), ["Ł"]);
    }
}

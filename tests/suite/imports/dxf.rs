use super::*;
use encoding_rs::{SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};
use std::f64::consts::PI;

/// Group codes and values, written with spaces between.
fn dxf(unit: u8, blocks: &str, entities: &str) -> String {
    let pairs = format!(
        "0 SECTION 2 HEADER 9 $ACADVER 1 AC1015 9 $INSUNITS 70 {unit} 0 ENDSEC 0 SECTION 2 BLOCKS {blocks} 0 ENDSEC 0 SECTION 2 ENTITIES {entities} 0 ENDSEC 0 EOF"
    );
    pairs.split_whitespace().map(|word| format!("{word}\n")).collect()
}

#[test]
fn dxf_curves_blocks_and_loose_lines_become_regions() {
    let w = 0.5f64.sqrt();
    let text = dxf(
        5,
        "0 BLOCK 2 post 10 50 20 0 0 CIRCLE 8 0 10 50 20 0 40 100 0 ENDBLK",
        &format!(
            "0 LWPOLYLINE 8 track 90 4 70 1 10 0 20 0 10 1000 20 0 42 1 10 1000 20 400 10 0 20 400 42 1
            0 LINE 8 room 10 -100 20 0 11 -100 21 -200 0 ARC 8 room 10 0 20 0 40 100 50 0 51 180 0 LINE 8 room 10 100 20 0.01 11 100 21 -200
            0 LINE 8 room 10 -100 20 -200 11 100 21 -200 0 LINE 8 room 10 100 20 -200 11 -100 21 -200
            0 ELLIPSE 8 oval 10 0 20 0 11 0 21 300 40 0.5 41 0 42 6.283185307179586
            0 SPLINE 8 bend 70 4 71 2 40 0 40 0 40 0 40 1 40 1 40 1 10 200 20 0 30 0 41 1 10 200 20 200 30 0 41 {w} 10 0 20 200 30 0 41 1
            0 INSERT 8 posts 2 POST 10 1000 20 0 41 2 42 1 50 90 70 3 44 500
            0 CIRCLE 8 flipped 10 700 20 0 40 100 210 0 220 0 230 -1 0 TEXT 8 0 1 hello 0 HATCH 8 0"
        ),
    );
    let (mut model, _folder) = importing("import_outlines", "plan.DXF", &text, "tolerance: 0.0002");
    mentions(&warnings(&mut model), &["1 HATCH object", "1 text", "1 doubled line"]);
    for (layer, items, area) in [
        ("track", 1, 40.0 + 4.0 * PI),
        ("room", 1, 4.0 + PI / 2.0),
        ("oval", 1, 4.5 * PI),
        ("posts", 3, 6.0 * PI),
    ] {
        let found = keeping(&mut model, &format!("layer == '{layer}'"));
        assert!(found.items == items && (found.area / area - 1.0).abs() < 1e-3, "{layer}: {found:?}");
    }
    assert!(
        (measured(&mut model).min.unwrap()[2] + 12.0).abs() < 1e-3
            && (keeping(&mut model, "layer == 'bend'").length - PI).abs() < 1e-3
    );
    near(keeping(&mut model, "layer == 'flipped'").max.unwrap()[0], -6.0);
    let (mut other, _other) = importing(
        "import_outlines",
        "plan.dxf",
        wide(&text.replace("CIRCLE", "circle").replace("0.01", "0,01")),
        "tolerance: 0.0002",
    );
    mentions(&other.evaluate().unwrap_err().to_string(), &["line", "`decimal_comma`"]);
    other.set("in.decimal_comma", true).unwrap();
    assert_eq!(measured(&mut other), keeping(&mut model, "true"));
    let (mut model, _folder) = importing(
        "import_outlines",
        "a.dxf",
        dxf(0, "0 BLOCK 2 a 0 INSERT 2 a 0 ENDBLK", "0 INSERT 2 a"),
        "",
    );
    mentions(&model.evaluate().unwrap_err().to_string(), &["block `a` holds itself"]);
}

/// A drawing in metres with more header variables, and with layers given as name, flags and colour.
fn layered(header: &str, layers: &[(&str, u8, i8)], blocks: &str, entities: &str) -> String {
    let layer = |(name, flags, colour): &(&str, u8, i8)| format!("0 LAYER 2 {name} 70 {flags} 62 {colour} ");
    let layers: String = layers.iter().map(layer).collect();
    let tables = format!("{header} 0 ENDSEC 0 SECTION 2 TABLES 0 TABLE 2 LAYER {layers} 0 ENDTAB 0 ENDSEC");
    dxf(6, blocks, entities).replacen(
        "0\nENDSEC",
        &tables.split_whitespace().collect::<Vec<_>>().join("\n"),
        1,
    )
}

fn square(layer: &str, side: u8, more: &str) -> String {
    format!(
        " 0 LWPOLYLINE 8 {layer} {more} 90 4 70 1 10 0 20 0 10 {side} 20 0 10 {side} 20 {side} 10 0 20 {side} "
    )
}

#[test]
fn what_cad_does_not_show_is_left_out_and_counted() {
    let layers = [("locked", 4, 7), ("cold", 1, 7), ("off", 0, -7)];
    let block =
        format!("0 BLOCK 2 b {} {} 0 AEC_DOOR 8 0 0 ENDBLK", square("0", 9, ""), square("locked", 3, ""));
    let entities =
        [square("locked", 2, ""), square("locked", 9, "60 1"), square("COLD", 9, ""), square("off", 9, "")];
    let others =
        "0 INSERT 8 cold 2 b 0 INSERT 8 off 2 b 0 INSERT 8 locked 60 1 2 b 0 AEC_WALL 8 0 0 AEC_WALL 8 0";
    let (found, told) = outlines("a.dxf", layered("", &layers, &block, &(entities.concat() + others)), "");
    assert_eq!((found.items, found.area), (2, 13.0));
    mentions(&told, &["2 invisible", "2 frozen", "2 hidden", "2 AEC_WALL objects", "1 AEC_DOOR object"]);
}

/// The binary form of a drawing whose codes are all below 100.
fn binary(text: &[u8]) -> Vec<u8> {
    let lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
    let mut bytes = b"AutoCAD Binary DXF\r\n\x1a\0".to_vec();
    for [code, value] in lines.as_chunks().0 {
        let number = |digits: &[u8]| str::from_utf8(digits).unwrap().parse::<f64>().unwrap();
        bytes.extend((number(code) as i16).to_le_bytes());
        match number(code) as i16 {
            0..10 => bytes.extend(value.iter().chain(&[0])),
            10..60 => bytes.extend(number(value).to_le_bytes()),
            60..90 => bytes.extend((number(value) as i16).to_le_bytes()),
            _ => bytes.extend((number(value) as i32).to_le_bytes()),
        }
    }
    bytes
}

#[test]
fn a_layer_keeps_its_letters_in_every_code_page_and_form() {
    for (name, written, page, encoding) in [
        ("Стены", "Стены", "ANSI_1251", WINDOWS_1251),
        ("Я", "Я", "ansi_1251", WINDOWS_1251),
        ("Стены", "Стены", "ANSI_1251", UTF_8),
        ("„Fuß“", "„Fuß“", "ANSI_1252", WINDOWS_1252),
        ("外壁・間仕切り", "外壁・間仕切り", "ANSI_932", SHIFT_JIS),
        ("Ławy🏠", r"\U+0141awy\U+D83C\U+DFE0", "ANSI_1252", WINDOWS_1252),
        ("外", r"\M+18A4F", "ANSI_1252", WINDOWS_1252),
    ] {
        let text =
            layered(&format!("9 $DWGCODEPAGE 3 {page}"), &[(written, 0, 7)], "", &square(written, 2, "5 1F"));
        let padded = text.replace('\n', "  \r\n");
        let bytes = encoding.encode(&text).0;
        for content in [binary(&bytes), bytes.to_vec(), encoding.encode(&padded).0.to_vec()] {
            let (mut model, folder) = importing("import_outlines", "a.dxf", content, "");
            assert_eq!(column(&folder, "layer"), [name]);
            assert_eq!((measured(&mut model).area, warnings(&mut model)), (4.0, String::new()));
        }
    }
}

#[test]
fn layer_names_ignore_case() {
    let lines = "0 LINE 8 WALLS 10 0 20 0 11 4 21 0 0 LINE 8 walls 10 4 20 0 11 4 21 3 0 LINE 8 Walls 10 4 20 3 11 0 21 0";
    let (mut model, _folder) =
        importing("import_outlines", "a.dxf", layered("", &[("Walls", 0, 7)], "", lines), "");
    assert_eq!(keeping(&mut model, "layer == 'Walls'").area, 6.0);
}

#[test]
fn a_spline_through_fit_points_is_the_cubic_over_its_chords() {
    let spline = |rest: &str| {
        outlines("a.dxf", dxf(6, "", &format!("0 SPLINE 8 0 71 3 {rest}")), "tolerance: 0.00001").0
    };
    // The length and the bounds are those of SciPy's `CubicSpline`.
    let natural = spline("70 8 11 0 21 0 11 4 21 10 11 20 21 12 11 24 21 0 11 40 21 6");
    within_share(natural.length, 59.5692, 1e-4);
    within_share(natural.min.unwrap()[2], -14.1412, 1e-4);
    // One Hermite piece that leaves and arrives square to its chord rises by a quarter of it.
    within_share(spline("70 8 12 0 22 1 13 0 23 -1 11 0 21 0 11 8 21 0").min.unwrap()[2], -2.0, 1e-4);
    // Through a square's corners, the periodic one bulges by 3/16 of a side.
    let closed = spline("70 11 11 0 21 0 11 16 21 0 11 16 21 16 11 0 21 16");
    within_share(closed.max.unwrap()[0], 19.0, 1e-4);
    assert!(closed.area > 256.0);
}

#[test]
fn a_faulty_number_is_named_by_its_line() {
    let text = dxf(6, "", "999 note 0 LINE 8 0 10 abc");
    let line = 1 + text.lines().position(|line| line == "abc").unwrap();
    let (mut model, _folder) = importing("import_outlines", "a.dxf", text, "");
    mentions(&model.evaluate().unwrap_err().to_string(), &[&format!("line {line} is no number")]);
}

#[test]
fn a_clipped_block_gives_only_what_lies_within_its_boundary() {
    let square = |x: u32| {
        format!("0 LWPOLYLINE 8 plot 90 4 70 1 10 {x} 20 0 10 {0} 20 0 10 {0} 20 10 10 {x} 20 10", x + 10)
    };
    let block = format!(
        "0 BLOCK 2 survey {} {} {} 0 LINE 8 road 10 -50 20 12 11 90 21 12 0 ENDBLK",
        square(0),
        square(20),
        square(40)
    );
    // The boundary was drawn where the block lay 100 m to the east.
    let shifted = "40 1 40 0 40 0 40 -100 40 0 40 1 40 0 40 0 40 0 40 0 40 1 40 0";
    let clipped = |is_enabled: u8| {
        let entities = format!(
            "0 INSERT 5 A1 2 survey 10 500000 20 4000000 41 -2 42 2 50 30 0 ENDSEC 0 SECTION 2 OBJECTS
            0 DICTIONARY 5 A2 330 A1 0 DICTIONARY 5 A3 330 A2
            0 SPATIAL_FILTER 5 A4 330 A3 70 2 10 95 20 -5 10 124 20 15 71 {is_enabled} {shifted} {shifted}"
        );
        let (mut model, _folder) = importing("import_outlines", "site.dxf", dxf(6, &block, &entities), "");
        [keeping(&mut model, "layer == 'plot'").area, keeping(&mut model, "layer == 'road'").length]
    };
    for (got, want) in
        [clipped(1), clipped(0)].as_flattened().iter().zip([4.0 * 140.0, 2.0 * 29.0, 1200.0, 280.0])
    {
        within(*got, want, 1e-4);
    }
}

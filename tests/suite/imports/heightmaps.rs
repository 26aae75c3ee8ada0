use super::*;
use png::ColorType;

#[test]
fn heightmaps_of_every_depth_are_read() {
    use png::{BitDepth::*, ColorType::*};
    for (colour, depth, pixels, fields, west, east) in [
        (Grayscale, Eight, &[0, 51][..], "high: 10", 0.0, 2.0),
        (Grayscale, Sixteen, &[0, 1, 0, 200], "high: 65535", 1.0, 200.0),
        (Rgb, Eight, &[255, 255, 255, 0, 51, 102], "low: 1, high: 11", 11.0, 3.0),
        (Rgb, Eight, &[1, 134, 160, 1, 135, 161], r#"encoding: "terrain_rgb""#, 0.0, 25.7),
        (Rgb, Eight, &[128, 2, 0, 129, 144, 128], r#"encoding: "terrarium""#, 2.0, 400.5),
    ] {
        let mut bytes = Vec::new();
        let probe = r#""p": (kind: "repeat", count: 3, step: (2, 0, 0)), "s": (kind: "sample", shapes: (from: "p"), field: (from: "in"))"#;
        let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        encoder.write_header().unwrap().write_image_data(pixels).unwrap();
        let folder = Folder::new(&graph(&format!(
            r#""in": (kind: "heightmap", path: "a.png", size: 4, {fields}), {probe}, "out": (kind: "box", on: (from: "s"), y: "value")"#
        )));
        folder.write("a.png", bytes);
        near(
            measured(&mut Model::open(folder.path("model.ron")).unwrap()).volume,
            (west + east) / 2.0 + 2.0 * east,
        );
    }
}

/// The height in the middle of a picture of 5 by 5 pixels whose inner nine differ, and what is said of it.
fn middle(colour: ColorType, outer: &[u8], inner: &[u8], fields: &str) -> (f64, String) {
    let is_inner = |index: usize| (1..4).contains(&(index / 5)) && (1..4).contains(&(index % 5));
    let pixels: Vec<u8> =
        (0..25).flat_map(|index| if is_inner(index) { inner } else { outer }).copied().collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 5, 5);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    let folder = Folder::new(&graph(&format!(
        r#""in": (kind: "heightmap", path: "a.png", {fields}), "p": (kind: "repeat", count: 1),
        "s": (kind: "sample", shapes: (from: "p"), field: (from: "in")), "out": (kind: "box", on: (from: "s"), y: "value")"#
    )));
    folder.write("a.png", bytes);
    let mut model = Model::open(folder.path("model.ron")).unwrap();
    (measured(&mut model).volume, warnings(&mut model))
}

#[test]
fn pixels_with_no_data_are_filled_from_around() {
    for (height, told) in [
        middle(ColorType::GrayscaleAlpha, &[204, 255], &[0, 0], "low: 100, high: 150"),
        middle(ColorType::Rgb, &[128, 140, 0], &[0, 0, 0], r#"encoding: "terrarium""#),
    ] {
        near(height, 140.0);
        mentions(&told, &["9 pixels with no data"]);
    }
    mentions(&middle(ColorType::Grayscale, &[204], &[0], "low: 1").1, &["9 black pixels", "no data"]);
}

#[test]
fn coded_heights_are_not_taken_for_grey_in_silence() {
    let told = |pixel: [u8; 3], fields: &str| middle(ColorType::Rgb, &pixel, &pixel, fields).1;
    assert_eq!(told([51; 3], ""), "");
    mentions(&told([129, 144, 0], ""), &["Terrarium", "`encoding`"]);
    mentions(&told([1, 150, 9], ""), &["Terrain-RGB", "`encoding`"]);
    mentions(&told([200, 30, 9], ""), &["in colour"]);
    mentions(&told([129, 144, 0], r#"encoding: "terrain_rgb""#), &["check `encoding`"]);
}

//! The page of an SVG file: its encoding, its size, and how the file's coordinates are fitted to it.

use encoding_rs::Encoding;
use glam::{DAffine2, DVec2};
use usvg::roxmltree::Node;

/// What the XML declaration names.
pub fn declared_encoding(text: &str) -> Option<&'static Encoding> {
    let (declaration, _) = text.trim_start().strip_prefix("<?xml")?.split_once("?>")?;
    let label = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    Encoding::for_label_no_replacement(label.as_bytes())
}

pub fn has_physical_size(root: Node) -> bool {
    let is_physical =
        |length: &str| ["mm", "cm", "in", "pt", "pc"].iter().any(|unit| length.trim().ends_with(unit));
    ["width", "height"].iter().filter_map(|side| root.attribute(*side)).any(is_physical)
}

/// From the file's coordinates to the pixels of a page of this size.
pub fn view_box_transform(root: Node, page: DVec2) -> DAffine2 {
    let words = root
        .attribute("viewBox")
        .unwrap_or_default()
        .split(|letter: char| letter == ',' || letter.is_whitespace());
    let numbers: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
    let &[x, y, width, height] = &numbers[..] else { return DAffine2::IDENTITY };
    let size = DVec2::new(width, height);
    let stretch = page / size;
    if !stretch.is_finite() || stretch.min_element() <= 0.0 {
        return DAffine2::IDENTITY;
    }
    let fitting = root.attribute("preserveAspectRatio").unwrap_or_default();
    let scale = if fitting.contains("none") {
        stretch
    } else {
        DVec2::splat(if fitting.contains("slice") { stretch.max_element() } else { stretch.min_element() })
    };
    let alignment = |axis: &str| {
        let named = [("Min", 0.0), ("Max", 1.0)]
            .into_iter()
            .find(|(end, _)| fitting.contains(&format!("{axis}{end}")));
        named.map_or(0.5, |(_, share)| share)
    };
    let margin = (page - size * scale) * DVec2::new(alignment("x"), alignment("Y"));
    DAffine2::from_scale_angle_translation(scale, 0.0, margin - DVec2::new(x, y) * scale)
}

//! SVG, as `usvg` resolves it: styles, `use`, basic shapes and transforms all become plain paths.

use super::drawing::{Drawing, Feature, Outline, OutlineOptions, text_tags};
use super::{Result, guarded, malformed};
use crate::base::{files, limits};
use crate::shape::{Colour, Id};
use glam::{DAffine2, DVec2, DVec3};
use usvg::tiny_skia_path::{PathSegment, Point};
use usvg::{FillRule, Group, Node, Paint, roxmltree};

const FORMAT: &str = "SVG";
/// A CSS pixel, in metres.
const PIXEL: f64 = 0.0254 / 96.0;

struct Reader {
    drawing: Drawing,
    /// In pixels.
    tolerance: f64,
    points: usize,
}

pub fn read(bytes: &[u8], options: &OutlineOptions) -> Result<Drawing> {
    let text = files::decode(bytes).map_err(malformed(FORMAT))?;
    let parsing = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document =
        roxmltree::Document::parse_with_options(text.trim_start(), parsing).map_err(malformed(FORMAT))?;
    // Pictures are never loaded, wherever they are said to be.
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = guarded(FORMAT, || {
        usvg::Tree::from_xmltree(&document, &usvg::Options::default(), &usvg::Resolvers { image_href })
            .map_err(malformed(FORMAT))
    })?;
    let (root, mut drawing) = (document.root_element(), Drawing::default());
    for (tag, noun) in
        [("text", "text"), ("image", "picture"), ("clipPath", "clipping path"), ("mask", "mask")]
    {
        drawing.skipped.add(noun, document.descendants().filter(|node| node.has_tag_name(tag)).count());
    }
    // A unit that the user names is the file's own user unit, before its view box is fitted to the page.
    let view_box: Vec<f64> = root
        .attribute("viewBox")
        .unwrap_or_default()
        .split([' ', ','])
        .filter_map(|number| number.parse().ok())
        .collect();
    let pixels_per_unit = match (options.unit, &view_box[..]) {
        (Some(_), &[_, _, width, height]) if width > 0.0 && height > 0.0 => {
            (f64::from(tree.size().width()) / width).min(f64::from(tree.size().height()) / height)
        }
        _ => 1.0,
    };
    let is_physical = |side: &str| {
        root.attribute(side).is_some_and(|length| {
            ["mm", "cm", "in", "pt", "pc"].iter().any(|unit| length.trim().ends_with(unit))
        })
    };
    if options.unit.is_none() && !is_physical("width") && !is_physical("height") {
        drawing.warnings.push("the file has no physical size, so a pixel is taken as 1/96 inch; set `unit` to what one of its units is".to_owned());
    }
    let metres = options.metres_or(PIXEL)? / pixels_per_unit;
    let size = f64::from(tree.size().width().max(tree.size().height()));
    let mut reader = Reader {
        drawing: Drawing { metres: Some(metres), ..drawing },
        tolerance: (options.tolerance / metres).min(size / 5000.0),
        points: 0,
    };
    reader.group(tree.root(), "")?;
    Ok(reader.drawing)
}

impl Reader {
    /// A layer is the outermost group that has an id.
    fn group(&mut self, group: &Group, layer: &str) -> Result<()> {
        group.children().iter().try_for_each(|node| match node {
            Node::Group(inner) => self.group(inner, if layer.is_empty() { inner.id() } else { layer }),
            Node::Path(path) => self.path(path, layer),
            _ => Ok(()),
        })
    }

    fn path(&mut self, path: &usvg::Path, layer: &str) -> Result<()> {
        let usvg::Transform { sx, kx, ky, sy, tx, ty } = path.abs_transform();
        let matrix = DAffine2::from_cols_array(&[sx, ky, kx, sy, tx, ty].map(f64::from));
        let placed = |point: Point| matrix.transform_point2(DVec2::new(point.x.into(), point.y.into()));
        let mut lines: Vec<(Vec<DVec2>, bool)> = Vec::new();
        for segment in path.data().segments() {
            match (segment, lines.last_mut()) {
                (PathSegment::MoveTo(point), _) => lines.push((vec![placed(point)], false)),
                (PathSegment::LineTo(end), Some((line, _))) => line.push(placed(end)),
                (PathSegment::QuadTo(a, end), Some((line, _))) => self.curve(line, &[a, end].map(placed))?,
                (PathSegment::CubicTo(a, b, end), Some((line, _))) => {
                    self.curve(line, &[a, b, end].map(placed))?
                }
                (PathSegment::Close, Some((_, is_closed))) => *is_closed = true,
                (_, None) => {}
            }
        }
        let fill = path.fill().and_then(|fill| {
            if let Paint::Color(colour) = fill.paint() {
                Some(Colour([colour.red, colour.green, colour.blue]).to_string())
            } else {
                None
            }
        });
        let tags = text_tags([("id", path.id()), ("layer", layer), ("fill", &fill.unwrap_or_default())]);
        let id = if path.id().is_empty() {
            Id::default().child(self.drawing.features.len())
        } else {
            Id::named(&path.id())
        };
        // Filling closes a line, as it does on the page. Down the page is south.
        let (rings, open): (Vec<_>, Vec<_>) = lines.into_iter().partition(|(line, is_closed)| {
            *is_closed || line[0] == line[line.len() - 1] || (path.fill().is_some() && line.len() > 2)
        });
        let upright = |(line, _): (Vec<DVec2>, bool)| {
            line.into_iter().map(|point| DVec3::new(point.x, -point.y, 0.0)).collect::<Vec<_>>()
        };
        let even_odd = path.fill().is_none_or(|fill| fill.rule() == FillRule::EvenOdd);
        let filled = (!rings.is_empty())
            .then(|| Outline::Filled { rings: rings.into_iter().map(upright).collect(), even_odd });
        let outlines = filled.into_iter().chain(open.into_iter().map(upright).map(Outline::Line));
        self.drawing.features.extend(outlines.enumerate().map(|(part, outline)| Feature {
            outline,
            tags: tags.clone(),
            id: id.child(part),
        }));
        Ok(())
    }

    /// Adds a Bézier curve from the line's end, in as many pieces as Wang's bound asks for.
    fn curve(&mut self, line: &mut Vec<DVec2>, controls: &[DVec2]) -> Result<()> {
        let all = [&line[line.len() - 1..], controls].concat();
        let (degree, bend) = (
            controls.len() as f64,
            all.windows(3).map(|three| (three[0] - 2.0 * three[1] + three[2]).length()).fold(0.0, f64::max),
        );
        let pieces =
            ((degree * (degree - 1.0) * bend / (8.0 * self.tolerance)).sqrt().ceil() as usize).clamp(2, 256);
        self.points += pieces;
        limits::IMPORT_POINTS.check(self.points)?;
        line.extend((1..=pieces).map(|piece| {
            let between = |points: Vec<DVec2>, _| {
                points.windows(2).map(|two| two[0].lerp(two[1], piece as f64 / pieces as f64)).collect()
            };
            controls.iter().fold(all.clone(), between)[0]
        }));
        Ok(())
    }
}

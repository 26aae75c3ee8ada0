//! SVG, as `usvg` resolves it: styles, `use`, basic shapes and transforms all become plain paths on a [`page`].

mod page;

use super::bezier;
use super::feature::{Feature, FeatureGeometry, FeatureSet, FileCoordinates};
use super::options::OutlineOptions;
use crate::base::limits;
use crate::base::text::Decoded;
use crate::exchange::import::error::{Result, guarded, malformed};
use crate::exchange::import::imported::{Skipped, text_tags};
use crate::shape::{Colour, Identity};
use glam::{DAffine2, DVec2, DVec3};
use rustc_hash::FxHashSet;
use usvg::tiny_skia_path::{PathSegment, Point};
use usvg::{FillRule, Group, Node, Paint, Tree, roxmltree};

const FORMAT: &str = "SVG";

/// A CSS pixel, in metres.
const PIXEL: f64 = 0.0254 / 96.0;

const HIDDEN: &str = "hidden shape";

/// The elements that are not read, each with its name in a warning.
const UNREAD: [(&str, &str); 6] = [
    ("text", "text"),
    ("flowRoot", "text"),
    ("image", "picture"),
    ("foreignObject", "foreign object"),
    ("clipPath", "clipping path"),
    ("mask", "mask"),
];

struct Reader<'a> {
    drawing: FeatureSet,
    /// Of the file's elements.
    ids: FxHashSet<&'a str>,
    /// In pixels.
    tolerance: f64,
    points: usize,
}

/// A part of a path between one move and the next.
struct Subpath {
    points: Vec<DVec3>,
    is_closed: bool,
}

pub fn read(bytes: &[u8], options: &OutlineOptions) -> Result<FeatureSet> {
    let decoded = Decoded::new(bytes).unless_declared(bytes, page::declared_encoding);
    let parsing = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(decoded.text.trim_start(), parsing)
        .map_err(malformed(FORMAT))?;
    let tree = resolved(&document, None)?;
    let root = document.root_element();
    let ids = document.descendants().filter_map(|node| node.attribute("id")).collect();
    let mut drawing = FeatureSet { doubtful_encoding: decoded.doubtful_encoding(), ..FeatureSet::default() };
    count_unread(&document, &ids, &mut drawing.skipped);
    // What has `display: none` is not in the tree at all, so it is counted by displaying everything.
    if decoded.text.contains("display") {
        let all = resolved(&document, Some("* { display: inline !important }"))?;
        drawing.skipped.add(HIDDEN, path_count(all.root()).saturating_sub(path_count(tree.root())));
    }
    if options.unit.is_none() && !page::has_physical_size(root) {
        drawing.warnings.push("the file has no physical size, so a pixel is taken as 1/96 inch; set `unit` to what one of its units is".to_owned());
    }
    let size = DVec2::new(tree.size().width().into(), tree.size().height().into());
    let to_pixels = page::view_box_transform(root, size);
    // A unit that the user names is the file's own, before its view box is fitted to the page.
    let pixels_per_unit = options.unit.map_or(1.0, |_| to_pixels.x_axis.x.min(to_pixels.y_axis.y));
    let metres = options.metres_or(PIXEL)? / pixels_per_unit;
    // Down the page is south.
    let upright = DAffine2::from_scale(DVec2::new(1.0, -1.0));
    drawing.metres = Some(metres);
    drawing.file_coordinates = FileCoordinates::Page(upright * to_pixels);
    let tolerance = (options.tolerance / metres).min(size.max_element() / 5000.0);
    let mut reader = Reader { drawing, ids, tolerance, points: 0 };
    reader.group(tree.root(), upright, "")?;
    Ok(reader.drawing)
}

fn resolved(document: &roxmltree::Document, style_sheet: Option<&str>) -> Result<Tree> {
    // Pictures are never loaded, wherever they are said to be.
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let options = usvg::Options { style_sheet: style_sheet.map(str::to_owned), ..Default::default() };
    guarded(FORMAT, || {
        Tree::from_xmltree(document, &options, &usvg::Resolvers { image_href }).map_err(malformed(FORMAT))
    })
}

fn count_unread(document: &roxmltree::Document, ids: &FxHashSet<&str>, skipped: &mut Skipped) {
    for (tag, noun) in UNREAD {
        skipped.add(noun, document.descendants().filter(|node| node.has_tag_name(tag)).count());
    }
    for reference in document.descendants().filter(|node| node.has_tag_name("use")) {
        let link = reference.attributes().find(|attribute| attribute.name() == "href");
        let target = link.and_then(|link| link.value().trim().strip_prefix('#'));
        skipped.add("missing or external symbol", usize::from(!target.is_some_and(|id| ids.contains(id))));
    }
}

fn path_count(group: &Group) -> usize {
    let within = |node: &Node| match node {
        Node::Group(inner) => path_count(inner),
        Node::Path(_) => 1,
        _ => 0,
    };
    group.children().iter().map(within).sum()
}

impl Reader<'_> {
    /// A layer is the outermost group that has an id.
    fn group(&mut self, group: &Group, outer: DAffine2, layer: &str) -> Result<()> {
        if group.opacity().get() == 0.0 {
            self.drawing.skipped.add(HIDDEN, path_count(group));
            return Ok(());
        }
        self.drawing.skipped.add("clipping path", usize::from(self.overflows(group)));
        // The crate's own absolute transforms apply that of a symbol's `use` twice.
        let usvg::Transform { sx, kx, ky, sy, tx, ty } = group.transform();
        let matrix = outer * DAffine2::from_cols_array(&[sx, ky, kx, sy, tx, ty].map(f64::from));
        for node in group.children() {
            match node {
                Node::Group(inner) => {
                    self.group(inner, matrix, if layer.is_empty() { inner.id() } else { layer })?
                }
                Node::Path(path) => self.path(path, matrix, layer)?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether it is a symbol or an inner page with shapes beyond its edge, which a viewer would cut off.
    fn overflows(&self, group: &Group) -> bool {
        let viewport = group.clip_path().filter(|clip| !self.ids.contains(clip.id()));
        let Some(edge) = viewport.and_then(|clip| clip.root().bounding_box()) else { return false };
        let noise = edge.width().max(edge.height()) * 1e-4;
        group.bounding_box().is_some_and(|shapes| {
            let sides = [
                edge.left() - shapes.left(),
                edge.top() - shapes.top(),
                shapes.right() - edge.right(),
                shapes.bottom() - edge.bottom(),
            ];
            sides.iter().any(|&beyond| beyond > noise)
        })
    }

    fn path(&mut self, path: &usvg::Path, matrix: DAffine2, layer: &str) -> Result<()> {
        let fill = path.fill().filter(|fill| fill.opacity().get() > 0.0);
        let is_stroked = path.stroke().is_some_and(|stroke| stroke.opacity().get() > 0.0);
        if !path.is_visible() || (fill.is_none() && !is_stroked) {
            self.drawing.skipped.add(HIDDEN, 1);
            return Ok(());
        }
        let colour = match fill.map(usvg::Fill::paint) {
            Some(Paint::Color(colour)) => Colour([colour.red, colour.green, colour.blue]).to_string(),
            _ => String::new(),
        };
        let tags = text_tags([("id", path.id()), ("layer", layer), ("fill", &colour)]);
        let id = if path.id().is_empty() {
            Identity::default().child(self.drawing.features.len())
        } else {
            Identity::named(&path.id())
        };
        // Filling closes a line, as it does on the page.
        let (rings, open): (Vec<_>, Vec<_>) = self.subpaths(path, matrix)?.into_iter().partition(|subpath| {
            let Subpath { points, is_closed } = subpath;
            *is_closed || points.first() == points.last() || (fill.is_some() && points.len() > 2)
        });
        let rings: Vec<_> = rings.into_iter().map(|ring| ring.points).collect();
        let even_odd = fill.is_none_or(|fill| fill.rule() == FillRule::EvenOdd);
        let filled = (!rings.is_empty()).then_some(FeatureGeometry::Filled { rings, even_odd });
        let outlines =
            filled.into_iter().chain(open.into_iter().map(|line| FeatureGeometry::Line(line.points)));
        self.drawing.features.extend(outlines.enumerate().map(|(part, geometry)| Feature {
            geometry,
            tags: tags.clone(),
            id: id.child(part),
        }));
        Ok(())
    }

    fn subpaths(&mut self, path: &usvg::Path, matrix: DAffine2) -> Result<Vec<Subpath>> {
        let placed =
            |point: Point| matrix.transform_point2(DVec2::new(point.x.into(), point.y.into())).extend(0.0);
        let mut subpaths: Vec<Subpath> = Vec::new();
        for segment in path.data().segments() {
            match (segment, subpaths.last_mut()) {
                (PathSegment::MoveTo(point), _) => {
                    subpaths.push(Subpath { points: vec![placed(point)], is_closed: false })
                }
                (PathSegment::LineTo(end), Some(last)) => last.points.push(placed(end)),
                (PathSegment::QuadTo(a, end), Some(last)) => {
                    self.curve(&mut last.points, &[a, end].map(placed))?
                }
                (PathSegment::CubicTo(a, b, end), Some(last)) => {
                    self.curve(&mut last.points, &[a, b, end].map(placed))?
                }
                (PathSegment::Close, Some(last)) => last.is_closed = true,
                (_, None) => {}
            }
        }
        Ok(subpaths)
    }

    /// Adds a Bézier curve from the line's end.
    fn curve(&mut self, line: &mut Vec<DVec3>, controls: &[DVec3]) -> Result<()> {
        let controls = [&line[line.len() - 1..], controls].concat();
        let points = bezier::flattened(&controls, self.tolerance);
        self.points += points.len();
        line.extend(points);
        Ok(limits::IMPORT_POINTS.check(self.points)?)
    }
}

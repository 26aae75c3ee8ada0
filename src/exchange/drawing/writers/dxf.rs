//! DXF in metres, as R2007, which is the first version that holds UTF-8.
//!
//! Beside the outlines it has the tables, blocks and dictionaries that CAD programs require, each with a handle and an
//! owner.

use crate::exchange::drawing::font;
use crate::exchange::drawing::hatch::Hatch;
use crate::exchange::drawing::layer::{Drawing, Label, Layer, LineType, Pen, StrokeSet};
use glam::DVec2;
use rustc_hash::FxHashSet;
use std::fmt::Display;
use std::io::{self, Write};

/// A layer's name may have 255 letters, and this leaves room for a number.
const LONGEST_NAME: usize = 240;

const METRES: u8 = 6;

/// The handles that are named before their records are written. All others count up from `FIRST_FREE`.
mod handle {
    pub const NONE: usize = 0;
    pub const ROOT_DICTIONARY: usize = 1;
    pub const GROUPS: usize = 2;
    pub const PLOT_STYLES: usize = 3;
    pub const NORMAL_PLOT_STYLE: usize = 4;
    pub const MODEL_SPACE: usize = 5;
    pub const PAPER_SPACE: usize = 6;
    pub const FIRST_FREE: usize = 16;
}

const SPACES: [(&str, usize); 2] =
    [("*Model_Space", handle::MODEL_SPACE), ("*Paper_Space", handle::PAPER_SPACE)];

/// In the order of the variants.
const LINE_TYPES: [(&str, LineType); 3] =
    [("Continuous", LineType::Continuous), ("Dashed", LineType::Dashed), ("Chain", LineType::Chain)];

/// A group code with its value.
type Pair<'a> = (u16, &'a dyn Display);

struct Writer {
    text: String,
    next_handle: usize,
}

pub fn write(drawing: &Drawing, file: &mut dyn Write) -> io::Result<()> {
    let layers = &drawing.layers;
    let mut taken = FxHashSet::default();
    let mut names: Vec<String> = layers.iter().map(|layer| layer_name(&layer.name, &mut taken)).collect();
    // Fills have layers of their own, so that they can be switched off and an outline is on its layer once.
    let is_filled = |stroke_set: &StrokeSet| {
        !drawing.is_bare
            && (stroke_set.pen.fill < 0xff || stroke_set.hatch.is_some())
            && !stroke_set.solids.is_empty()
    };
    let filled: Vec<&Layer> = layers.iter().filter(|layer| layer.stroke_sets.iter().any(is_filled)).collect();
    names.extend(filled.iter().map(|layer| layer_name(&format!("{}-fill", layer.name), &mut taken)));
    let mut body = Writer { text: String::new(), next_handle: handle::FIRST_FREE };
    body.section("CLASSES", |_| {});
    body.section("TABLES", |body| body.tables(&names, drawing));
    body.section("BLOCKS", Writer::blocks);
    body.section("ENTITIES", |body| {
        for (layer, name) in filled.iter().zip(&names[layers.len()..]) {
            for stroke_set in layer.stroke_sets.iter().filter(|stroke_set| is_filled(stroke_set)) {
                let hatch = stroke_set.hatch.map(|hatch| (hatch, drawing.scale / 1000.0));
                stroke_set.solids.iter().for_each(|rings| body.hatch(name, stroke_set.pen, hatch, rings));
            }
        }
        for (layer, name) in layers.iter().zip(&names) {
            for stroke_set in layer.stroke_sets.iter().filter(|stroke_set| stroke_set.pen != Pen::PAPER) {
                let pen = (!drawing.is_bare).then_some(stroke_set.pen);
                stroke_set
                    .polylines()
                    .for_each(|(points, is_closed)| body.polyline(name, pen, points, is_closed));
                stroke_set.labels.iter().for_each(|label| body.text(name, label));
            }
        }
    });
    body.section("OBJECTS", Writer::dictionaries);
    body.pairs(&[(0, &"EOF")]);
    // The header comes first, but must tell the next free handle.
    let mut header = Writer { text: String::new(), ..body };
    header.section("HEADER", |header| {
        header.pairs(&[(9, &"$ACADVER"), (1, &"AC1021")]);
        header.pairs(&[(9, &"$HANDSEED"), (5, &hexadecimal(header.next_handle))]);
        header.pairs(&[(9, &"$INSUNITS"), (70, &METRES)]);
        for (name, corner) in ["$EXTMIN", "$EXTMAX"].into_iter().zip(drawing.page) {
            header.pairs(&[(9, &name), (10, &corner.x), (20, &corner.y), (30, &0)]);
        }
        header.pairs(&[(9, &"$LWDISPLAY"), (290, &u8::from(!drawing.is_bare))]);
        header.pairs(&[(9, &"$MEASUREMENT"), (70, &1)]);
    });
    file.write_all(header.text.as_bytes())?;
    file.write_all(body.text.as_bytes())
}

/// CAD programs act on `%%`, `^` and `\U+` in a text.
fn literal(text: &str) -> String {
    let percent = if text.contains("%%") { "%%%" } else { "%" };
    text.replace('%', percent).replace('^', "^ ").replace("\\U+", "\\U+005CU+").replace("\\M+", "\\U+005CM+")
}

/// One that the format allows, and that no other output has in any letter case.
fn layer_name(output: &str, taken: &mut FxHashSet<String>) -> String {
    let allowed =
        |letter: char| if letter.is_control() || "<>/\\\":;?*|=`,^".contains(letter) { '_' } else { letter };
    let plain: String = output.trim().chars().map(allowed).take(LONGEST_NAME).collect();
    let plain = if plain.is_empty() { "0" } else { &plain };
    let mut name = plain.to_owned();
    let mut number = 1;
    while !taken.insert(name.to_uppercase()) {
        number += 1;
        name = format!("{plain}_{number}");
    }
    name
}

fn hexadecimal(handle: usize) -> String {
    format!("{handle:X}")
}

impl Writer {
    fn pairs(&mut self, pairs: &[Pair]) {
        self.text.extend(pairs.iter().map(|(code, value)| format!("{code:>3}\r\n{value}\r\n")));
    }

    fn new_handle(&mut self) -> usize {
        self.next_handle += 1;
        self.next_handle - 1
    }

    fn begin(&mut self, kind: &str, handle: usize, owner: usize) {
        // In a dimension style, code 5 once meant something else.
        let code = if kind == "DIMSTYLE" { 105 } else { 5 };
        self.pairs(&[(0, &kind), (code, &hexadecimal(handle)), (330, &hexadecimal(owner))]);
    }

    fn section(&mut self, name: &str, content: impl FnOnce(&mut Self)) {
        self.pairs(&[(0, &"SECTION"), (2, &name)]);
        content(self);
        self.pairs(&[(0, &"ENDSEC")]);
    }

    fn tables(&mut self, layers: &[String], drawing: &Drawing) {
        let [min, max] = drawing.page;
        let plot_style = hexadecimal(handle::NORMAL_PLOT_STYLE);
        let own_layers = layers.iter().map(String::as_str).filter(|name| *name != "0");
        let layers: Vec<&str> = ["0"].into_iter().chain(own_layers).collect();
        let dashes = |writer: &mut Self, name: &str| {
            let pattern =
                LINE_TYPES.iter().find(|(own, _)| *own == name).map_or(&[][..], |(_, own)| own.pattern());
            let millimetre = drawing.scale / 1000.0;
            writer.pairs(&[
                (3, &""),
                (72, &65),
                (73, &pattern.len()),
                (40, &(pattern.iter().sum::<f64>() * millimetre)),
            ]);
            // A gap is written as a negative length.
            for (length, sign) in pattern.iter().zip([1.0, -1.0].repeat(pattern.len())) {
                writer.pairs(&[(49, &(sign * length * millimetre)), (74, &0)]);
            }
        };
        let plain_font: [Pair; 6] = [(40, &0), (41, &1), (50, &0), (71, &0), (42, &2.5), (3, &"txt")];
        // A CAD program opens on this view, which would otherwise be at the origin.
        let (middle, size) = (min.midpoint(max), max - min);
        let first_view: [Pair; 11] = [
            (10, &0),
            (20, &0),
            (11, &1),
            (21, &1),
            (12, &middle.x),
            (22, &middle.y),
            (16, &0),
            (26, &0),
            (36, &1),
            (40, &size.y),
            (41, &(size.x / size.y)),
        ];
        self.table("VPORT", "Viewport", &["*Active"], &first_view);
        let line_types: Vec<&str> =
            ["ByBlock", "ByLayer"].into_iter().chain(LINE_TYPES.map(|(name, _)| name)).collect();
        self.table_of("LTYPE", "Linetype", &line_types, dashes);
        self.table("LAYER", "Layer", &layers, &[(62, &7), (6, &"Continuous"), (390, &plot_style)]);
        self.table("STYLE", "TextStyle", &["Standard"], &plain_font);
        self.table("VIEW", "View", &[], &[]);
        self.table("UCS", "UCS", &[], &[]);
        self.table("APPID", "RegApp", &["ACAD"], &[]);
        self.table("DIMSTYLE", "DimStyle", &["Standard"], &[]);
        self.table("BLOCK_RECORD", "Block", &SPACES.map(|(name, _)| name), &[]);
    }

    /// Its records differ only in their names.
    fn table(&mut self, kind: &str, class: &str, names: &[&str], settings: &[Pair]) {
        self.table_of(kind, class, names, |writer, _| writer.pairs(settings));
    }

    fn table_of(&mut self, kind: &str, class: &str, names: &[&str], settings: impl Fn(&mut Self, &str)) {
        let table = self.new_handle();
        self.pairs(&[(0, &"TABLE"), (2, &kind), (5, &hexadecimal(table)), (330, &handle::NONE)]);
        self.pairs(&[(100, &"AcDbSymbolTable"), (70, &names.len())]);
        if kind == "DIMSTYLE" {
            self.pairs(&[(100, &"AcDbDimStyleTable")]);
        }
        for name in names {
            let space = SPACES.iter().find(|(space, _)| space == name);
            let record = space.map_or_else(|| self.new_handle(), |&(_, record)| record);
            self.begin(kind, record, table);
            self.pairs(&[(100, &"AcDbSymbolTableRecord"), (100, &format!("AcDb{class}TableRecord"))]);
            self.pairs(&[(2, name), (70, &0)]);
            settings(self, name);
        }
        self.pairs(&[(0, &"ENDTAB")]);
    }

    /// `looks` are those that differ from its layer's.
    fn entity(&mut self, kind: &str, class: &str, space: usize, layer: &str, looks: &[Pair]) {
        let handle = self.new_handle();
        self.begin(kind, handle, space);
        self.pairs(&[(100, &"AcDbEntity"), (8, &layer)]);
        self.pairs(looks);
        self.pairs(&[(100, &class)]);
    }

    fn blocks(&mut self) {
        for (name, space) in SPACES {
            self.entity("BLOCK", "AcDbBlockBegin", space, "0", &[]);
            self.pairs(&[(2, &name), (70, &0), (10, &0), (20, &0), (30, &0), (3, &name), (1, &"")]);
            self.entity("ENDBLK", "AcDbBlockEnd", space, "0", &[]);
        }
    }

    /// With no pen, the line looks as its layer does.
    fn polyline(&mut self, layer: &str, pen: Option<Pen>, points: &[DVec2], is_closed: bool) {
        let (line_type, hundredths) =
            pen.map_or(("", 0.0), |pen| (LINE_TYPES[pen.line_type as usize].0, (pen.width * 100.0).round()));
        let looks: [Pair; 2] = [(6, &line_type), (370, &hundredths)];
        self.entity(
            "LWPOLYLINE",
            "AcDbPolyline",
            handle::MODEL_SPACE,
            layer,
            if pen.is_some() { &looks } else { &[] },
        );
        self.pairs(&[(90, &points.len()), (70, &u8::from(is_closed))]);
        self.points(points);
    }

    /// A pattern comes with the metres in a millimetre of the page. With none, the fill is solid.
    fn hatch(&mut self, layer: &str, pen: Pen, pattern: Option<(Hatch, f64)>, rings: &[Vec<DVec2>]) {
        // Of the numbered colours, 7 is black or white to suit the background, and 8 and 9 are greys.
        let colour = match pen.fill {
            _ if pattern.is_some() => 7,
            0 => 7,
            1..0x80 => 8,
            _ => 9,
        };
        self.entity("HATCH", "AcDbHatch", handle::MODEL_SPACE, layer, &[(62, &colour)]);
        self.pairs(&[(10, &0), (20, &0), (30, &0), (210, &0), (220, &0), (230, &1)]);
        let name = pattern.map_or("SOLID".to_owned(), |(hatch, _)| hatch.name());
        self.pairs(&[(2, &name), (70, &u8::from(pattern.is_none())), (71, &0), (91, &rings.len())]);
        for ring in rings {
            self.pairs(&[(92, &2), (72, &0), (73, &1), (93, &ring.len())]);
            self.points(ring);
            self.pairs(&[(97, &0)]);
        }
        self.pairs(&[(75, &0), (76, &(1 + u8::from(pattern.is_some())))]);
        pattern.into_iter().for_each(|(hatch, millimetre)| self.pattern(&hatch, millimetre));
        self.pairs(&[(98, &0)]);
    }

    fn pattern(&mut self, hatch: &Hatch, millimetre: f64) {
        self.pairs(&[(52, &0), (41, &1), (77, &0), (78, &hatch.angles().len())]);
        let dashes: Vec<f64> =
            hatch.dashes.iter().flat_map(|[dash, gap]| [dash * millimetre, -gap * millimetre]).collect();
        let stagger = dashes.iter().map(|length| length.abs()).sum::<f64>() / 2.0;
        for angle in hatch.angles() {
            let step =
                DVec2::from_angle(angle.to_radians()).rotate(DVec2::new(stagger, hatch.spacing * millimetre));
            self.pairs(&[(53, angle), (43, &0), (44, &0), (45, &step.x), (46, &step.y), (79, &dashes.len())]);
            dashes.iter().for_each(|length| self.pairs(&[(49, length)]));
        }
    }

    fn text(&mut self, layer: &str, label: &Label) {
        let start = label.start(font::width(&label.text) * label.size);
        self.entity("TEXT", "AcDbText", handle::MODEL_SPACE, layer, &[]);
        self.pairs(&[(10, &start.x), (20, &start.y), (30, &0), (40, &(label.size * font::CAPITALS))]);
        self.pairs(&[(1, &literal(&label.text)), (50, &label.along.to_angle().to_degrees())]);
        self.pairs(&[
            (72, &(label.align as u8)),
            (11, &label.at.x),
            (21, &label.at.y),
            (31, &0),
            (100, &"AcDbText"),
        ]);
    }

    fn points(&mut self, points: &[DVec2]) {
        for point in points.iter().map(|point| point + 0.0) {
            self.pairs(&[(10, &point.x), (20, &point.y)]);
        }
    }

    fn dictionaries(&mut self) {
        use handle::{GROUPS, NONE, NORMAL_PLOT_STYLE, PLOT_STYLES, ROOT_DICTIONARY};
        self.begin("DICTIONARY", ROOT_DICTIONARY, NONE);
        self.entries(&[("ACAD_GROUP", GROUPS), ("ACAD_PLOTSTYLENAME", PLOT_STYLES)]);
        self.begin("DICTIONARY", GROUPS, ROOT_DICTIONARY);
        self.entries(&[]);
        self.begin("ACDBDICTIONARYWDFLT", PLOT_STYLES, ROOT_DICTIONARY);
        self.entries(&[("Normal", NORMAL_PLOT_STYLE)]);
        self.pairs(&[(100, &"AcDbDictionaryWithDefault"), (340, &hexadecimal(NORMAL_PLOT_STYLE))]);
        self.begin("ACDBPLACEHOLDER", NORMAL_PLOT_STYLE, PLOT_STYLES);
    }

    fn entries(&mut self, entries: &[(&str, usize)]) {
        self.pairs(&[(100, &"AcDbDictionary"), (281, &1)]);
        for (name, handle) in entries {
            self.pairs(&[(3, name), (350, &hexadecimal(*handle))]);
        }
    }
}

//! The nodes, ways and relations of an OSM file.

use crate::base::limits;
use crate::base::words::shortened;
use crate::exchange::import::error::{ImportError, Result};
use glam::DVec3;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smol_str::SmolStr;
use std::borrow::Cow;
use std::fmt::Display;

const FORMAT: &str = "OSM XML";

#[derive(Default)]
pub struct Elements {
    /// Of every node: longitude, latitude and height, which is NaN unless it is known.
    pub places: FxHashMap<i64, DVec3>,
    /// Only those that have tags.
    pub nodes: Vec<Element>,
    pub ways: Vec<Element>,
    pub relations: Vec<Element>,
}

#[derive(Default)]
pub struct Element {
    pub id: i64,
    pub tags: Vec<(SmolStr, SmolStr)>,
    /// Of a way.
    pub stops: Vec<Stop>,
    /// The ways of a relation. Overpass may give their stops here.
    pub members: Vec<(i64, Vec<Stop>)>,
    /// An editor has marked it as deleted.
    is_gone: bool,
}

pub struct Stop {
    pub node: i64,
    /// Overpass may give it in place of the node.
    pub place: Option<DVec3>,
}

impl Element {
    pub fn tag(&self, key: &str) -> Option<&str> {
        self.tags.iter().find(|(own, _)| own == key).map(|(_, value)| value.as_str())
    }
}

/// Why one piece of the file cannot be read.
type Cause = String;

struct Attributes<'a>(SmallVec<[(&'a [u8], Cow<'a, str>); 10]>);

impl<'a> Attributes<'a> {
    fn of(start: &'a BytesStart) -> std::result::Result<Self, quick_xml::Error> {
        let read = |attribute: std::result::Result<quick_xml::events::attributes::Attribute<'a>, _>| {
            let attribute = attribute?;
            Ok((attribute.key.0, attribute.normalized_value(XmlVersion::Implicit1_0)?))
        };
        start.attributes().map(read).collect::<std::result::Result<_, _>>().map(Self)
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| *own == name.as_bytes()).map(|(_, value)| &**value)
    }

    fn number<T: std::str::FromStr>(&self, name: &str) -> std::result::Result<T, Cause> {
        let text = self.get(name).ok_or_else(|| format!("`{name}` is missing"))?;
        text.trim().parse().map_err(|_| format!("`{name}` is `{}`, which is no number", shortened(text)))
    }

    fn place(&self) -> std::result::Result<DVec3, Cause> {
        let [longitude, latitude]: [f64; 2] = [self.number("lon")?, self.number("lat")?];
        if !(longitude.abs() <= 180.0 && latitude.abs() <= 90.0) {
            return Err(format!("longitude {longitude} and latitude {latitude} are not on the earth"));
        }
        Ok(DVec3::new(longitude, latitude, f64::NAN))
    }
}

#[derive(Default)]
struct Parser {
    found: Elements,
    /// The node, way or relation that is being read.
    element: Element,
    /// Whether the member that is being read is a way.
    is_in_a_way_member: bool,
    depth: usize,
    has_root: bool,
    stops: usize,
}

impl Elements {
    /// With `keeps_heights`, a node has the height of its tag `ele`.
    pub fn read(text: &str, keeps_heights: bool) -> Result<Self> {
        let fault = |position: u64, cause: &dyn Display| {
            let line = 1 + text.bytes().take(position as usize).filter(|&byte| byte == b'\n').count();
            ImportError::Malformed(
                FORMAT,
                format!("line {line}: {}", shortened(&cause.to_string().replace('\n', " "))),
            )
        };
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut parser = Parser::default();
        loop {
            let position = reader.buffer_position();
            match reader.read_event().map_err(|cause| fault(reader.error_position(), &cause))? {
                Event::Start(start) => parser.open(&start).map_err(|cause| fault(position, &cause))?,
                Event::End(end) => parser.close(end.local_name().as_ref(), keeps_heights),
                Event::Eof if parser.depth > 0 => return Err(fault(position, &"it ends before `</osm>`")),
                Event::Eof if !parser.has_root => {
                    return Err(fault(0, &"it has no `<osm>`; save a PBF or a zipped map as XML first"));
                }
                Event::Eof => return Ok(parser.found),
                _ => {}
            }
            limits::IMPORT_POINTS.check(parser.found.places.len().max(parser.stops))?;
        }
    }
}

impl Parser {
    fn open(&mut self, start: &BytesStart) -> std::result::Result<(), Cause> {
        let attributes = Attributes::of(start).map_err(|cause| cause.to_string())?;
        let name = start.local_name();
        self.depth += 1;
        match (self.depth, name.as_ref()) {
            (1, b"osm") => self.has_root = true,
            (1, other) => {
                return Err(format!(
                    "it starts with `<{}>`, and not `<osm>`",
                    String::from_utf8_lossy(other)
                ));
            }
            (2, sort @ (b"node" | b"way" | b"relation")) => {
                let is_gone =
                    attributes.get("action") == Some("delete") || attributes.get("visible") == Some("false");
                self.element = Element { id: attributes.number("id")?, is_gone, ..Element::default() };
                if sort == b"node" && !is_gone {
                    let place =
                        attributes.place().map_err(|cause| format!("node {}: {cause}", self.element.id))?;
                    self.found.places.insert(self.element.id, place);
                }
            }
            (3, b"tag") => {
                let [key, value] = ["k", "v"].map(|name| attributes.get(name).unwrap_or_default());
                if !key.is_empty() && !value.trim().is_empty() {
                    self.element.tags.push((key.into(), value.into()));
                }
            }
            (3, b"member") => {
                self.is_in_a_way_member = attributes.get("type") == Some("way");
                if self.is_in_a_way_member {
                    self.element.members.push((attributes.number("ref")?, Vec::new()));
                }
            }
            (3 | 4, b"nd") => {
                self.stops += 1;
                let place = attributes.get("lat").map(|_| attributes.place()).transpose()?;
                // A stop within a member has only a place, and no node has the number 0.
                let node = if self.depth == 4 { 0 } else { attributes.number("ref")? };
                match self.element.members.last_mut() {
                    Some((_, stops)) if self.is_in_a_way_member => stops.push(Stop { node, place }),
                    _ => self.element.stops.push(Stop { node, place }),
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn close(&mut self, name: &[u8], keeps_heights: bool) {
        self.depth = self.depth.saturating_sub(1);
        if self.depth != 1 {
            return;
        }
        let element = std::mem::take(&mut self.element);
        match name {
            _ if element.is_gone => {}
            b"node" if !element.tags.is_empty() => {
                if keeps_heights && let Some(height) = element.tag("ele").and_then(metres) {
                    self.found.places.entry(element.id).and_modify(|place| place.z = height);
                }
                self.found.nodes.push(element);
            }
            b"way" => self.found.ways.push(element),
            b"relation" => self.found.relations.push(element),
            _ => {}
        }
    }
}

/// A length as mappers write it: `12.5`, `12,5`, `12.5 m`, `40 ft` or `7'4"`. Of several, the first counts.
pub fn metres(text: &str) -> Option<f64> {
    const FOOT: f64 = 0.3048;
    let text = text.split(';').next()?.trim().replace(',', ".");
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    if let Some((feet, inches)) = text.split_once('\'') {
        return Some(
            FOOT * (number(feet)? + number(inches.trim_end_matches('"')).unwrap_or_default() / 12.0),
        );
    }
    let digits = text.trim_end_matches(char::is_alphabetic);
    match &text[digits.len()..] {
        "" | "m" | "metres" | "meters" => number(digits),
        "ft" | "feet" => Some(FOOT * number(digits)?),
        _ => None,
    }
}

//! The number of each entity, from which its outlines' ids come.
//!
//! An id keys `random`, so this count is part of the graph format and must not change. An entity of model space goes by
//! its handle. One that has none, and any entity of a block, takes the next free handle. So does whatever else lacks a
//! handle, and each table entry that is named but not defined.

use super::entity::Entity;
use super::records::{Record, code};
use rustc_hash::FxHashSet;

const TABLES: &str = "APPID BLOCK_RECORD DIMSTYLE LAYER LTYPE STYLE UCS VIEW VPORT";

const ENTITIES: &str = "3DFACE 3DLINE 3DSOLID ACAD_PROXY_ENTITY ARC ARCALIGNEDTEXT ATTDEF ATTRIB BODY CIRCLE DGNUNDERLAY \
    DWFUNDERLAY ELLIPSE HELIX IMAGE INSERT LEADER LIGHT LINE LWPOLYLINE MLINE MTEXT OLE2FRAME OLEFRAME PDFUNDERLAY POINT \
    POLYLINE RAY REGION RTEXT SECTION SEQEND SHAPE SOLID SPLINE TEXT TOLERANCE TRACE VERTEX WIPEOUT XLINE";

const DIMENSIONS: &str = "AcDbAlignedDimension AcDbRadialDimension AcDbDiametricDimension AcDb3PointAngularDimension \
    AcDbOrdinateDimension";

const DIMENSION_STYLE: i32 = 3;
const TEXT_STYLE: i32 = 7;

pub struct Numbering<'a> {
    next: u64,
    counted: FxHashSet<&'static str>,
    /// Each a table and a name in it.
    defined: FxHashSet<(&'a str, &'a str)>,
}

impl<'a> Numbering<'a> {
    pub fn new() -> Self {
        Self { next: 1, counted: ENTITIES.split(' ').collect(), defined: FxHashSet::default() }
    }

    /// The other kinds are passed over as if they were not there.
    pub fn counts(&self, record: &Record) -> bool {
        if record.kind != "DIMENSION" {
            return self.counted.contains(record.kind.as_str());
        }
        record
            .values(code::SUBCLASS)
            .any(|class| DIMENSIONS.split(' ').any(|known| class.text() == Some(known)))
    }

    pub fn header(&mut self, header: &Record) {
        self.next = header.variable("$HANDSEED").map_or(1, |seed| seed.handle().unwrap_or(0));
    }

    pub fn table_entry(&mut self, entry: &'a Record) {
        if TABLES.split(' ').any(|table| table == entry.kind) {
            self.take(usize::from(entry.handle().is_none()));
            self.defined.insert((&entry.kind, entry.name()));
        }
        if entry.kind == "LAYER" {
            self.refer("LTYPE", entry.text(code::LINE_TYPE).unwrap_or("CONTINUOUS"));
        }
    }

    pub fn block(&mut self, block: &'a Record, entities: &mut [Entity<'a>]) {
        // The one more is for its entry in the table of blocks.
        self.take(usize::from(block.handle().is_none()) + 1);
        self.refer("LAYER", block.layer());
        for entity in entities.iter() {
            self.refer_to_looks(entity.record);
        }
        for entity in entities {
            entity.number = self.take(1);
        }
    }

    pub fn entity(&mut self, entity: &mut Entity<'a>) {
        let record = entity.record;
        let has_end = record.kind == "INSERT" || record.kind == "POLYLINE";
        entity.number =
            record.handle().unwrap_or_else(|| self.take(1 + entity.parts.len() + usize::from(has_end)));
        self.refer_to_looks(record);
        let style = |code: i32, usual: &'static str| record.text(code).unwrap_or(usual);
        match record.kind.as_str() {
            "DIMENSION" => self.refer("DIMSTYLE", style(DIMENSION_STYLE, "STANDARD")),
            "LEADER" | "TOLERANCE" => self.refer("DIMSTYLE", style(DIMENSION_STYLE, "")),
            "ATTDEF" | "ATTRIB" | "MTEXT" | "TEXT" => self.refer("STYLE", style(TEXT_STYLE, "STANDARD")),
            "ARCALIGNEDTEXT" => self.refer("STYLE", style(TEXT_STYLE, "")),
            "MLINE" => {
                for table in ["MLINESTYLE", "LTYPE", "STYLE"] {
                    self.refer(table, record.name());
                }
            }
            _ => {}
        }
    }

    fn refer_to_looks(&mut self, entity: &'a Record) {
        self.refer("LAYER", entity.layer());
        self.refer("LTYPE", entity.text(code::LINE_TYPE).unwrap_or("BYLAYER"));
    }

    fn refer(&mut self, table: &'static str, name: &'a str) {
        if self.defined.insert((table, name)) {
            self.take(1);
            if table == "LAYER" {
                self.refer("LTYPE", "CONTINUOUS");
            }
        }
    }

    /// Gives the first of so many handles.
    fn take(&mut self, count: usize) -> u64 {
        let first = self.next;
        self.next = first.wrapping_add(count as u64);
        first
    }
}

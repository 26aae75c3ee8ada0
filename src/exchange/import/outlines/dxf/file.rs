//! What a DXF file's sections hold: its unit, its layers, its blocks and the entities of its drawing.

use super::clips;
use super::entity::{self, Entity};
use super::layers::Layers;
use super::numbering::Numbering;
use super::records::{FORMAT, Record, Value, code};
use crate::base::words::shortened;
use crate::exchange::import::error::{Result, malformed};
use crate::exchange::import::imported::Skipped;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// The records that only structure others.
const STRUCTURE: [&str; 4] = ["BLOCK", "ENDBLK", "VERTEX", "SEQEND"];

const TEXTS: [&str; 4] = ["TEXT", "MTEXT", "ATTRIB", "ATTDEF"];

#[derive(Default)]
pub struct File<'a> {
    /// The value of `$INSUNITS`.
    pub unit: usize,
    pub layers: Layers,
    /// By their names in capitals.
    pub blocks: FxHashMap<String, Block<'a>>,
    pub content: Content<'a>,
    /// By the handles of the inserts that they clip.
    pub clips: FxHashMap<u64, Vec<DVec3>>,
}

pub struct Block<'a> {
    pub record: &'a Record<'a>,
    pub content: Content<'a>,
}

#[derive(Default)]
pub struct Content<'a> {
    pub entities: Vec<Entity<'a>>,
    /// The kinds that give no outlines.
    pub unread: Skipped,
}

impl<'a> File<'a> {
    pub fn of(records: &'a [Record<'a>]) -> Result<Self> {
        let mut file = Self::default();
        let mut numbering = Numbering::new();
        for section in records.split(|record| record.kind == "ENDSEC") {
            let [start, records @ ..] = section else { continue };
            if start.kind != "SECTION" {
                return Err(malformed(FORMAT)(format!(
                    "a {} stands outside any section",
                    shortened(&start.kind)
                )));
            }
            // Some variables of the header have the code of a name too.
            let name =
                start.values(code::NAME).next().and_then(Value::text).unwrap_or_default().to_uppercase();
            if name != "ENTITIES" && name != "BLOCKS" && records.iter().any(|record| record.kind == "SECTION")
            {
                return Err(malformed(FORMAT)(format!("its section {} has no end", shortened(&name))));
            }
            match name.as_str() {
                "HEADER" => {
                    file.unit = start.variable("$INSUNITS").and_then(Value::number).unwrap_or(0.0) as usize;
                    numbering.header(start);
                }
                "TABLES" => file.read_tables(records, &mut numbering),
                "BLOCKS" => file.read_blocks(records, &mut numbering)?,
                "ENTITIES" => {
                    let Content { mut entities, unread } = file.content_of(records, &numbering);
                    entities.iter_mut().for_each(|entity| numbering.entity(entity));
                    file.content.entities.extend(entities);
                    file.content.unread.add_all(&unread);
                }
                "OBJECTS" => file.clips = clips::boundaries(records),
                _ => {}
            }
        }
        Ok(file)
    }

    fn read_tables(&mut self, entries: &'a [Record<'a>], numbering: &mut Numbering<'a>) {
        for entry in entries {
            numbering.table_entry(entry);
            if entry.kind == "LAYER" {
                self.layers.define(entry.name(), entry.integer(code::FLAGS), entry.integer(code::COLOUR));
            }
        }
    }

    fn read_blocks(&mut self, records: &'a [Record<'a>], numbering: &mut Numbering<'a>) -> Result<()> {
        for records in records.split_inclusive(|record| record.kind == "ENDBLK") {
            let record = &records[0];
            if record.kind != "BLOCK" {
                return Err(malformed(FORMAT)(format!(
                    "a {} stands outside any block",
                    shortened(&record.kind)
                )));
            }
            let mut content = self.content_of(records, numbering);
            numbering.block(record, &mut content.entities);
            self.blocks.insert(record.name().to_uppercase(), Block { record, content });
        }
        Ok(())
    }

    fn content_of(&mut self, records: &'a [Record<'a>], numbering: &Numbering) -> Content<'a> {
        let mut unread = Skipped::default();
        for record in records {
            match record.kind.as_str() {
                kind if entity::is_read(kind) || STRUCTURE.contains(&kind) => {
                    self.layers.note(record.layer())
                }
                kind if TEXTS.contains(&kind) => unread.add("text", 1),
                kind => unread.add(&format!("{} object", shortened(kind)), 1),
            }
        }
        Content {
            entities: entity::gathered(records.iter().filter(|record| numbering.counts(record))),
            unread,
        }
    }
}

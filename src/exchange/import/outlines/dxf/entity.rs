//! An entity: a record, with those that belong to it.

use super::records::Record;

/// The kinds that become outlines.
const READ: [&str; 10] =
    ["3DLINE", "ARC", "CIRCLE", "ELLIPSE", "INSERT", "LINE", "LWPOLYLINE", "POLYLINE", "SOLID", "SPLINE"];

const ATTRIBUTES_FOLLOW: i32 = 66;

pub struct Entity<'a> {
    pub record: &'a Record<'a>,
    /// The vertices of a polyline, or the attributes of an inserted block.
    pub parts: Vec<&'a Record<'a>>,
    /// It goes into the ids of its outlines.
    pub number: u64,
}

pub fn is_read(kind: &str) -> bool {
    READ.contains(&kind)
}

/// The entities among some records, not yet numbered.
pub fn gathered<'a>(records: impl Iterator<Item = &'a Record<'a>>) -> Vec<Entity<'a>> {
    let mut records = records.peekable();
    let mut entities = Vec::new();
    while let Some(record) = records.next() {
        let mut next_of = |kind: &str| records.next_if(|next| next.kind == kind);
        let part_kind = match record.kind.as_str() {
            "POLYLINE" => Some("VERTEX"),
            "INSERT" if record.is_set(ATTRIBUTES_FOLLOW) => Some("ATTRIB"),
            _ => None,
        };
        let mut parts = Vec::new();
        if let Some(kind) = part_kind {
            parts.extend(std::iter::from_fn(|| next_of(kind)));
            next_of("SEQEND");
        } else if record.kind == "ATTRIB" || record.kind == "ATTDEF" {
            // An attribute of several lines has its text in a record of its own.
            next_of("MTEXT");
        }
        entities.push(Entity { record, parts, number: 0 });
    }
    entities
}

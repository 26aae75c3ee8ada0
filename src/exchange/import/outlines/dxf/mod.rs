//! DXF, text or binary: the lines and curves of model space, with blocks put in place.
//!
//! Its bytes become [`text`], and that [`records`]. Those make a [`file`](mod@file), with its [`layers`] and each [`entity`]
//! under its [`numbering`]. [`shapes`] reads the line of an entity, by way of [`curves`] and [`fit_spline`].
//! A block may have [`clips`].

mod clips;
mod curves;
mod entity;
mod file;
mod fit_spline;
mod layers;
mod numbering;
mod records;
mod shapes;
mod text;

use super::feature::{Feature, FeatureGeometry, FeatureSet};
use super::joining;
use super::options::OutlineOptions;
use crate::base::angle::sin_cos;
use crate::base::limits;
use crate::exchange::import::error::{ImportError, Result};
use crate::exchange::import::imported::text_tags;
use crate::shape::Identity;
use clips::Clip;
use curves::own_axes;
use entity::Entity;
use file::File;
use glam::{DAffine3, DMat3, DVec3};
use indexmap::IndexMap;
use layers::Visibility;
use records::{Record, code};
use shapes::Shape;

const INVISIBLE: i32 = 60;
const IN_PAPER_SPACE: i32 = 67;

/// Metres in each value of `$INSUNITS` from 1.
const UNITS: [f64; 24] = [
    0.0254,
    0.3048,
    1609.344,
    1e-3,
    1e-2,
    1.0,
    1e3,
    2.54e-8,
    2.54e-5,
    0.9144,
    1e-10,
    1e-9,
    1e-6,
    0.1,
    10.0,
    100.0,
    1e9,
    1.496e11,
    9.46e15,
    3.086e16,
    1200.0 / 3937.0,
    100.0 / 3937.0,
    3600.0 / 3937.0,
    6_336_000.0 / 3937.0,
];

struct Reader<'a> {
    file: &'a File<'a>,
    drawing: FeatureSet,
    /// The open lines of each layer and block, still to be joined.
    loose: IndexMap<[&'a str; 2], Vec<Vec<DVec3>>>,
    /// Of the blocks that are being put in place.
    clips: Vec<Clip>,
    /// In the file's units.
    tolerance: f64,
    work: usize,
}

/// Where an entity stands.
#[derive(Clone, Copy)]
struct Insertion<'a> {
    matrix: DAffine3,
    /// What layer 0 means within a block.
    layer: &'a str,
    block: &'a str,
    id: Identity,
    depth: usize,
}

pub fn read(bytes: &[u8], options: &OutlineOptions) -> Result<FeatureSet> {
    let lines = text::as_lines(bytes);
    let decoded = text::decoded(&lines);
    let records = records::split(&decoded.text, options.decimal_comma)?;
    let file = File::of(&records)?;
    let mut drawing = FeatureSet { doubtful_encoding: decoded.doubtful_encoding(), ..FeatureSet::default() };
    drawing.skipped.add_all(&file.content.unread);
    let own = file.unit.checked_sub(1).and_then(|unit| UNITS.get(unit));
    if own.is_none() && options.unit.is_none() {
        drawing.warnings.push("the file names no unit, so metres are assumed; set `unit`".to_owned());
    }
    let metres = *drawing.metres.insert(options.metres_or(own.copied().unwrap_or(1.0))?);
    let mut reader = Reader {
        file: &file,
        drawing,
        loose: IndexMap::new(),
        clips: Vec::new(),
        tolerance: options.tolerance / metres,
        work: 0,
    };
    for entity in &file.content.entities {
        reader.entity(
            entity,
            Insertion {
                matrix: DAffine3::IDENTITY,
                layer: "0",
                block: "",
                id: Identity::default(),
                depth: 0,
            },
        )?;
    }
    for ([layer, block], lines) in reader.loose {
        let tags = text_tags([("layer", layer), ("block", block)]);
        let id = Identity::named(&(layer, block));
        let joined =
            joining::join(lines, reader.tolerance, &mut reader.drawing.skipped).into_iter().enumerate();
        reader.drawing.features.extend(joined.map(|(index, geometry)| Feature {
            geometry,
            tags: tags.clone(),
            id: id.child(index),
        }));
    }
    Ok(reader.drawing)
}

impl<'a> Reader<'a> {
    fn entity(&mut self, entity: &'a Entity, placement: Insertion<'a>) -> Result<()> {
        let record = entity.record;
        // The other kinds have been counted with the file's content.
        if !entity::is_read(&record.kind) {
            return Ok(());
        }
        let own_layer =
            self.file.layers.get(if record.layer() == "0" { placement.layer } else { record.layer() });
        let layer = own_layer.name;
        let placement = Insertion { layer, id: placement.id.child(entity.number as usize), ..placement };
        match own_layer.visibility {
            _ if record.is_set(IN_PAPER_SPACE) => return self.skip("paper-space object"),
            _ if record.is_set(INVISIBLE) => return self.skip("invisible object"),
            Visibility::Frozen => return self.skip("frozen object"),
            _ if record.kind == "INSERT" => return self.insert(record, placement),
            Visibility::Off => return self.skip("hidden object"),
            Visibility::Shown => {}
        }
        let tolerance =
            self.tolerance / placement.matrix.x_axis.length().max(placement.matrix.y_axis.length());
        let Shape { points, axes, is_closed } = match shapes::shape(entity, tolerance) {
            Ok(shape) => shape,
            Err(noun) => return self.skip(noun),
        };
        self.work += points.len();
        limits::IMPORT_POINTS.check(self.work)?;
        let points: Vec<DVec3> =
            points.into_iter().map(|point| (placement.matrix * axes).transform_point3(point)).collect();
        let mut pieces = vec![if is_closed {
            FeatureGeometry::Polygon(vec![points])
        } else {
            FeatureGeometry::Line(points)
        }];
        for clip in &self.clips {
            let left: Vec<_> = pieces.into_iter().map(|piece| clip.applied(piece)).collect::<Result<_>>()?;
            pieces = left.into_iter().flatten().collect();
        }
        for (index, piece) in pieces.into_iter().enumerate() {
            match piece {
                FeatureGeometry::Line(points) => {
                    self.loose.entry([layer, placement.block]).or_default().push(points)
                }
                geometry => self.drawing.features.push(Feature {
                    geometry,
                    tags: text_tags([("layer", layer), ("block", placement.block)]),
                    id: if index == 0 { placement.id } else { placement.id.child(("piece", index)) },
                }),
            }
        }
        Ok(())
    }

    fn skip(&mut self, noun: &str) -> Result<()> {
        self.drawing.skipped.add(noun, 1);
        Ok(())
    }

    fn insert(&mut self, insert: &Record, placement: Insertion<'a>) -> Result<()> {
        const EXTERNAL_PATH: i32 = 1;
        const SCALES: [i32; 3] = [41, 42, 43];
        const SPACINGS: [i32; 2] = [44, 45];
        const ROTATION: i32 = 50;
        const COUNTS: [i32; 2] = [70, 71];

        let block = self.file.blocks.get(&insert.name().to_uppercase());
        let Some(block) = block.filter(|block| block.record.text(EXTERNAL_PATH).is_none_or(str::is_empty))
        else {
            return self.skip("missing or external block");
        };
        let name = block.record.name();
        if placement.depth >= limits::GROUP_DEPTH.most {
            return Err(ImportError::Refused(format!("the block `{name}` holds itself")));
        }
        let (sin, cos) = sin_cos(insert.number(ROTATION).unwrap_or(0.0));
        let turn = DMat3::from_cols(DVec3::new(cos, sin, 0.0), DVec3::new(-sin, cos, 0.0), DVec3::Z);
        let turned = own_axes(insert.point_or(code::NORMAL, DVec3::Z))
            * DAffine3::from_mat3_translation(turn, insert.point(code::POINT));
        let scaled = DAffine3::from_scale(SCALES.map(|code| insert.number(code).unwrap_or(1.0)).into())
            * DAffine3::from_translation(-block.record.point(code::POINT));
        let [columns, rows] = COUNTS.map(|code| insert.integer(code).max(1) as usize);
        let [across, up] = SPACINGS.map(|code| insert.number(code).unwrap_or(0.0));
        for copy in 0..columns.saturating_mul(rows) {
            self.work += 1 + block.content.entities.len();
            limits::IMPORT_POINTS.check(self.work)?;
            let step = DVec3::new((copy % columns) as f64 * across, (copy / columns) as f64 * up, 0.0);
            let inner = Insertion {
                matrix: placement.matrix * turned * DAffine3::from_translation(step) * scaled,
                block: if placement.block.is_empty() { name } else { placement.block },
                id: placement.id.child(copy),
                depth: placement.depth + 1,
                ..placement
            };
            self.drawing.skipped.add_all(&block.content.unread);
            let outer_clips = self.clips.len();
            if let Some(boundary) = insert.handle().and_then(|handle| self.file.clips.get(&handle)) {
                self.clips.push(Clip::new(boundary, &inner.matrix)?);
            }
            for entity in &block.content.entities {
                self.entity(entity, inner)?;
            }
            self.clips.truncate(outer_clips);
        }
        Ok(())
    }
}

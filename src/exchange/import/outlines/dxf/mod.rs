//! DXF, text or binary: the lines and curves of model space, with blocks put in place.
//!
//! Its bytes become [`text`], whose [`records`] are tidied for the `dxf` crate and give the [`layers`].

mod curves;
mod fit_spline;
mod layers;
mod records;
mod text;

use super::feature::{Feature, FeatureGeometry, FeatureSet};
use super::joining;
use super::options::OutlineOptions;
use crate::base::angle::sin_cos;
use crate::base::limits;
use crate::exchange::import::error::{ImportError, Result, guarded, malformed};
use crate::exchange::import::imported::text_tags;
use crate::shape::Id;
use curves::{own_axes, point, vector};
use dxf::entities::{Entity, EntityType, Insert};
use glam::{DAffine3, DMat3, DVec3};
use indexmap::IndexMap;
use layers::Visibility;
use records::{FORMAT, Records};
use rustc_hash::FxHashMap;
use std::f64::consts::TAU;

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
    records: &'a Records,
    blocks: FxHashMap<String, &'a dxf::Block>,
    drawing: FeatureSet,
    /// The open lines of each layer and block, still to be joined.
    loose: IndexMap<[&'a str; 2], Vec<Vec<DVec3>>>,
    /// In the file's units.
    tolerance: f64,
    work: usize,
}

/// Where an entity stands.
#[derive(Clone, Copy)]
struct Placement<'a> {
    matrix: DAffine3,
    /// What layer 0 means within a block.
    layer: &'a str,
    block: &'a str,
    id: Id,
    depth: usize,
}

pub fn read(bytes: &[u8], options: &OutlineOptions) -> Result<FeatureSet> {
    let lines = text::as_lines(bytes);
    let decoded = text::decoded(&lines);
    let mut records = Records::read(&decoded.text, options.decimal_comma)?;
    let tidied = std::mem::take(&mut records.tidied);
    let file = guarded(FORMAT, move || {
        dxf::Drawing::load_with_encoding(&mut tidied.as_bytes(), encoding_rs::UTF_8)
            .map_err(malformed(FORMAT))
    })?;
    let mut drawing = FeatureSet { doubtful_encoding: decoded.doubtful_encoding(), ..FeatureSet::default() };
    drawing.skipped.add_all(&records.unread);
    let own = (file.header.default_drawing_units as usize).checked_sub(1).and_then(|unit| UNITS.get(unit));
    if own.is_none() && options.unit.is_none() {
        drawing.warnings.push("the file names no unit, so metres are assumed; set `unit`".to_owned());
    }
    let metres = *drawing.metres.insert(options.metres_or(own.copied().unwrap_or(1.0))?);
    let blocks = file.blocks().map(|block| (block.name.to_uppercase(), block)).collect();
    let mut reader = Reader {
        records: &records,
        blocks,
        drawing,
        loose: IndexMap::new(),
        tolerance: options.tolerance / metres,
        work: 0,
    };
    for entity in file.entities() {
        reader.entity(
            entity,
            Placement { matrix: DAffine3::IDENTITY, layer: "0", block: "", id: Id::default(), depth: 0 },
        )?;
    }
    for ([layer, block], lines) in reader.loose {
        let tags = text_tags([("layer", layer), ("block", block)]);
        let id = Id::named(&(layer, block));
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

/// The other kinds have been counted with the records.
fn is_read(kind: &EntityType) -> bool {
    use EntityType::{Arc, Circle, Ellipse, Insert, Line, LwPolyline, Polyline, Solid, Spline};
    matches!(
        kind,
        Arc(_)
            | Circle(_)
            | Ellipse(_)
            | Insert(_)
            | Line(_)
            | LwPolyline(_)
            | Polyline(_)
            | Solid(_)
            | Spline(_)
    )
}

impl<'a> Reader<'a> {
    fn entity(&mut self, entity: &'a Entity, placement: Placement<'a>) -> Result<()> {
        let own_layer = self.records.layers.get(if entity.common.layer == "0" {
            placement.layer
        } else {
            &entity.common.layer
        });
        let layer = own_layer.name;
        let placement =
            Placement { layer, id: placement.id.child(entity.common.handle.0 as usize), ..placement };
        let tolerance =
            self.tolerance / placement.matrix.x_axis.length().max(placement.matrix.y_axis.length());
        let round = |centre: &dxf::Point, radius: f64, start: f64, sweep: f64| {
            curves::arc(point(centre), [DVec3::X * radius, DVec3::Y * radius], start, sweep, tolerance)
                .collect()
        };
        let plain = DAffine3::IDENTITY;
        let (points, axes, is_closed): (Vec<DVec3>, _, _) = match &entity.specific {
            other if !is_read(other) => return Ok(()),
            _ if entity.common.is_in_paper_space => return self.skip("paper-space object"),
            _ if !entity.common.is_visible => return self.skip("invisible object"),
            _ if own_layer.visibility == Visibility::Frozen => return self.skip("frozen object"),
            EntityType::Insert(insert) => return self.insert(insert, placement),
            _ if own_layer.visibility == Visibility::Off => return self.skip("hidden object"),
            EntityType::Line(line) => (vec![point(&line.p1), point(&line.p2)], plain, false),
            EntityType::Circle(circle) => {
                (round(&circle.center, circle.radius, 0.0, TAU), own_axes(&circle.normal), true)
            }
            EntityType::Arc(arc) => {
                let [start, end] = [arc.start_angle, arc.end_angle].map(f64::to_radians);
                (
                    round(&arc.center, arc.radius, start, curves::sweep(start, end)),
                    own_axes(&arc.normal),
                    false,
                )
            }
            EntityType::Ellipse(ellipse) => {
                let major = vector(&ellipse.major_axis);
                let start = ellipse.start_parameter;
                let halves =
                    [major, own_axes(&ellipse.normal).z_axis.cross(major) * ellipse.minor_axis_ratio];
                let sweep = curves::sweep(start, ellipse.end_parameter);
                (curves::arc(point(&ellipse.center), halves, start, sweep, tolerance).collect(), plain, false)
            }
            EntityType::LwPolyline(line) => {
                let vertices: Vec<_> = line
                    .vertices
                    .iter()
                    .map(|vertex| (DVec3::new(vertex.x, vertex.y, entity.common.elevation), vertex.bulge))
                    .collect();
                (
                    curves::bulged(&vertices, line.is_closed(), tolerance),
                    own_axes(&line.extrusion_direction),
                    line.is_closed(),
                )
            }
            EntityType::Polyline(line) if line.is_polyface_mesh() || line.is_3d_polygon_mesh() => {
                return self.skip("mesh");
            }
            EntityType::Polyline(line) => {
                let is_flat = !line.is_3d_polyline();
                let vertices = line.vertices().filter(|vertex| !vertex.is_spline_frame_control_point());
                let vertices: Vec<_> = vertices
                    .map(|vertex| {
                        let z = if is_flat { line.location.z } else { vertex.location.z };
                        (point(&vertex.location).with_z(z), vertex.bulge)
                    })
                    .collect();
                (
                    curves::bulged(&vertices, line.is_closed(), tolerance),
                    if is_flat { own_axes(&line.normal) } else { plain },
                    line.is_closed(),
                )
            }
            EntityType::Spline(spline) => match curves::spline(spline, tolerance) {
                Some(points) => (points, plain, false),
                None => return self.skip("faulty spline"),
            },
            EntityType::Solid(solid) => (
                [&solid.first_corner, &solid.second_corner, &solid.fourth_corner, &solid.third_corner]
                    .map(point)
                    .into(),
                own_axes(&solid.extrusion_direction),
                true,
            ),
            _ => return Ok(()),
        };
        self.work += points.len();
        limits::IMPORT_POINTS.check(self.work)?;
        let points: Vec<DVec3> =
            points.into_iter().map(|point| (placement.matrix * axes).transform_point3(point)).collect();
        if is_closed {
            self.drawing.features.push(Feature {
                geometry: FeatureGeometry::Polygon(vec![points]),
                tags: text_tags([("layer", layer), ("block", placement.block)]),
                id: placement.id,
            });
        } else {
            self.loose.entry([layer, placement.block]).or_default().push(points);
        }
        Ok(())
    }

    fn skip(&mut self, noun: &str) -> Result<()> {
        self.drawing.skipped.add(noun, 1);
        Ok(())
    }

    fn insert(&mut self, insert: &'a Insert, placement: Placement<'a>) -> Result<()> {
        let Some(&block) =
            self.blocks.get(&insert.name.to_uppercase()).filter(|block| block.xref_path_name.is_empty())
        else {
            return self.skip("missing or external block");
        };
        if placement.depth >= limits::GROUP_DEPTH.most {
            return Err(ImportError::Refused(format!("the block `{}` holds itself", block.name)));
        }
        let (sin, cos) = sin_cos(insert.rotation);
        let turned = own_axes(&insert.extrusion_direction)
            * DAffine3::from_mat3_translation(
                DMat3::from_cols(DVec3::new(cos, sin, 0.0), DVec3::new(-sin, cos, 0.0), DVec3::Z),
                point(&insert.location),
            );
        let scaled = DAffine3::from_scale(DVec3::new(
            insert.x_scale_factor,
            insert.y_scale_factor,
            insert.z_scale_factor,
        )) * DAffine3::from_translation(-point(&block.base_point));
        let [columns, rows] = [insert.column_count, insert.row_count].map(|count| count.max(1) as usize);
        for copy in 0..columns * rows {
            self.work += 1 + block.entities.len();
            limits::IMPORT_POINTS.check(self.work)?;
            let step = DAffine3::from_translation(DVec3::new(
                (copy % columns) as f64 * insert.column_spacing,
                (copy / columns) as f64 * insert.row_spacing,
                0.0,
            ));
            let name = if placement.block.is_empty() { &block.name } else { placement.block };
            let inner = Placement {
                matrix: placement.matrix * turned * step * scaled,
                block: name,
                id: placement.id.child(copy),
                depth: placement.depth + 1,
                ..placement
            };
            if let Some(unread) = self.records.unread_in_blocks.get(&block.name.to_uppercase()) {
                self.drawing.skipped.add_all(unread);
            }
            for entity in &block.entities {
                self.entity(entity, inner)?;
            }
        }
        Ok(())
    }
}

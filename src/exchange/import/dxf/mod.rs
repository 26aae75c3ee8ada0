//! DXF, text or binary: the lines and curves of model space, with blocks put in place.

mod curves;

use super::drawing::{Drawing, Feature, Outline, OutlineOptions, text_tags};
use super::{ImportError, Result, Skipped, guarded, joining, malformed, with_points};
use crate::base::{angle::sin_cos, files, limits};
use crate::shape::Id;
use curves::{own_axes, point, vector};
use dxf::entities::{Entity, EntityType, Insert};
use glam::{DAffine3, DMat3, DVec3};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::f64::consts::TAU;

const FORMAT: &str = "DXF";
/// Entities that the `dxf` crate passes over without a word.
const UNREAD: [&str; 8] =
    ["HATCH", "MPOLYGON", "MESH", "MULTILEADER", "MLEADER", "ACAD_TABLE", "SURFACE", "ARC_DIMENSION"];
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
    blocks: FxHashMap<String, &'a dxf::Block>,
    drawing: Drawing,
    /// The open lines of each layer and block, still to be joined.
    loose: IndexMap<[&'a str; 2], Vec<Vec<DVec3>>>,
    /// In the file's units.
    tolerance: f64,
    work: usize,
}

/// Where an entity stands.
#[derive(Clone, Copy)]
struct Within<'a> {
    matrix: DAffine3,
    /// What layer 0 means within a block.
    layer: &'a str,
    block: &'a str,
    id: Id,
    depth: usize,
}

/// The text with its keywords in capitals and its numbers plain, as the crate wants them.
fn tidied(text: &str, decimal_comma: bool, skipped: &mut Skipped) -> Result<String> {
    let (mut tidy, mut lines, mut last) =
        (String::with_capacity(text.len()), (1..).zip(text.trim_start_matches('\n').lines()), String::new());
    while let (Some((number, code)), Some((_, value))) = (lines.next(), lines.next()) {
        let code: i32 =
            code.trim().parse().map_err(|_| malformed(FORMAT)(format!("line {number} is no group code")))?;
        let value = match code {
            0 | 9 => value.trim().to_uppercase().into(),
            2 if last == "SECTION" || last == "TABLE" => value.trim().to_uppercase().into(),
            10..60 | 110..150 | 210..240 => with_points(value, number + 1, decimal_comma)?,
            _ => value.into(),
        };
        tidy.extend([&code.to_string(), "\n", &value, "\n"]);
        last = if code == 0 { value.into_owned() } else { String::new() };
        skipped.add(&format!("{last} object"), usize::from(UNREAD.contains(&last.as_str())));
        if last == "EOF" {
            return Ok(tidy);
        }
    }
    Err(malformed(FORMAT)("it does not end in EOF"))
}

pub fn read(bytes: &[u8], options: &OutlineOptions) -> Result<Drawing> {
    let mut drawing = Drawing::default();
    let text;
    let mut source = if bytes.starts_with(b"AutoCAD Binary DXF") {
        bytes
    } else {
        text = tidied(
            &files::decode(bytes).map_err(malformed(FORMAT))?,
            options.decimal_comma,
            &mut drawing.skipped,
        )?;
        text.as_bytes()
    };
    let file = guarded(FORMAT, || {
        dxf::Drawing::load_with_encoding(&mut source, encoding_rs::UTF_8).map_err(malformed(FORMAT))
    })?;
    let own = (file.header.default_drawing_units as usize).checked_sub(1).and_then(|unit| UNITS.get(unit));
    if own.is_none() && options.unit.is_none() {
        drawing.warnings.push("the file names no unit, so metres are assumed; set `unit`".to_owned());
    }
    let metres = *drawing.metres.insert(options.metres_or(own.copied().unwrap_or(1.0))?);
    let blocks = file.blocks().map(|block| (block.name.to_uppercase(), block)).collect();
    let mut reader =
        Reader { blocks, drawing, loose: IndexMap::new(), tolerance: options.tolerance / metres, work: 0 };
    for entity in file.entities() {
        reader.entity(
            entity,
            Within { matrix: DAffine3::IDENTITY, layer: "0", block: "", id: Id::default(), depth: 0 },
        )?;
    }
    for ([layer, block], lines) in reader.loose {
        let (tags, id) = (text_tags([("layer", layer), ("block", block)]), Id::named(&(layer, block)));
        let joined =
            joining::join(lines, reader.tolerance, &mut reader.drawing.skipped).into_iter().enumerate();
        reader.drawing.features.extend(joined.map(|(index, outline)| Feature {
            outline,
            tags: tags.clone(),
            id: id.child(index),
        }));
    }
    Ok(reader.drawing)
}

impl<'a> Reader<'a> {
    fn entity(&mut self, entity: &'a Entity, within: Within<'a>) -> Result<()> {
        let layer = if entity.common.layer == "0" { within.layer } else { &entity.common.layer };
        let within = Within { layer, id: within.id.child(entity.common.handle.0 as usize), ..within };
        let tolerance = self.tolerance / within.matrix.x_axis.length().max(within.matrix.y_axis.length());
        let round = |centre: &dxf::Point, radius: f64, start: f64, sweep: f64| {
            curves::arc(point(centre), [DVec3::X * radius, DVec3::Y * radius], start, sweep, tolerance)
                .collect()
        };
        let plain = DAffine3::IDENTITY;
        let (points, axes, is_closed): (Vec<DVec3>, _, _) = match &entity.specific {
            _ if entity.common.is_in_paper_space => return self.skip("paper-space object"),
            EntityType::Insert(insert) => return self.insert(insert, within),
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
                let (major, start) = (vector(&ellipse.major_axis), ellipse.start_parameter);
                let halves =
                    [major, own_axes(&ellipse.normal).z_axis.cross(major) * ellipse.minor_axis_ratio];
                (
                    curves::arc(
                        point(&ellipse.center),
                        halves,
                        start,
                        curves::sweep(start, ellipse.end_parameter),
                        tolerance,
                    )
                    .collect(),
                    plain,
                    false,
                )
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
                let (is_flat, vertices) = (
                    !line.is_3d_polyline(),
                    line.vertices().filter(|vertex| !vertex.is_spline_frame_control_point()),
                );
                let vertices: Vec<_> = vertices
                    .map(|vertex| {
                        (
                            point(&vertex.location).with_z(if is_flat {
                                line.location.z
                            } else {
                                vertex.location.z
                            }),
                            vertex.bulge,
                        )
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
            EntityType::Seqend(_) => return Ok(()),
            EntityType::Text(_)
            | EntityType::MText(_)
            | EntityType::Attribute(_)
            | EntityType::AttributeDefinition(_) => return self.skip("text"),
            other => {
                return self
                    .skip(&format!("{} object", format!("{other:?}").split('(').next().unwrap_or_default()));
            }
        };
        self.work += points.len();
        limits::IMPORT_POINTS.check(self.work)?;
        let points: Vec<DVec3> =
            points.into_iter().map(|point| (within.matrix * axes).transform_point3(point)).collect();
        if is_closed {
            self.drawing.features.push(Feature {
                outline: Outline::Polygon(vec![points]),
                tags: text_tags([("layer", layer), ("block", within.block)]),
                id: within.id,
            });
        } else {
            self.loose.entry([layer, within.block]).or_default().push(points);
        }
        Ok(())
    }

    fn skip(&mut self, noun: &str) -> Result<()> {
        self.drawing.skipped.add(noun, 1);
        Ok(())
    }

    fn insert(&mut self, insert: &'a Insert, within: Within<'a>) -> Result<()> {
        let Some(&block) =
            self.blocks.get(&insert.name.to_uppercase()).filter(|block| block.xref_path_name.is_empty())
        else {
            return self.skip("missing or external block");
        };
        if within.depth >= limits::GROUP_DEPTH.most {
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
            let name = if within.block.is_empty() { &block.name } else { within.block };
            let inner = Within {
                matrix: within.matrix * turned * step * scaled,
                block: name,
                id: within.id.child(copy),
                depth: within.depth + 1,
                ..within
            };
            block.entities.iter().try_for_each(|entity| self.entity(entity, inner))?;
        }
        Ok(())
    }
}

//! 3MF, by its core specification. Items that share geometry and paint share an object.

use super::manifold::IndexedMesh;
use super::names;
use super::part::Part;
use crate::base::digest::Digest;
use crate::exchange::Project;
use crate::exchange::Unit;
use crate::exchange::xml::escaped;
use crate::geometry::Closure;
use crate::shape::Material;
use glam::{DAffine3, DVec3};
use indexmap::IndexMap;
use std::io::{self, BufWriter, Cursor, Write};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

const CONTENT_TYPES: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>"#;
const RELATIONSHIPS: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Target="/3D/3dmodel.model" Id="model" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>"#;
/// The id of the one group of materials; objects follow it.
const MATERIALS: usize = 1;

pub fn write(parts: &[Part], unit: Unit, project: &Project, file: &mut dyn Write) -> io::Result<()> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(3));
    for (name, text) in [("[Content_Types].xml", CONTENT_TYPES), ("_rels/.rels", RELATIONSHIPS)] {
        archive.start_file(name, options)?;
        archive.write_all(text.as_bytes())?;
    }
    archive.start_file("3D/3dmodel.model", options)?;
    let mut model = BufWriter::with_capacity(1 << 16, &mut archive);
    write_model(parts, unit, project, &mut model)?;
    model.flush()?;
    drop(model);
    file.write_all(archive.finish()?.get_ref())
}

/// What goes into the object's own points, so that each copy is placed by a plain rigid motion.
/// Readers hold points in `f32`, so those of a far mesh are brought near.
fn baked(part: &Part, unit: Unit) -> DAffine3 {
    let mirror = DVec3::new(part.matrix.matrix3.determinant().signum(), 1.0, 1.0);
    DAffine3::from_scale(mirror * unit.per_metre())
        * part.item.stretching()
        * DAffine3::from_translation(-part.mesh.far_centre())
}

fn write_model(parts: &[Part], unit: Unit, project: &Project, file: &mut impl Write) -> io::Result<()> {
    let key = |part: &Part| Digest::of(&(&part.item.geometry, baked(part, unit), &part.item.materials));
    let mut objects = IndexMap::<Digest, &Part>::new();
    let mut materials = IndexMap::<Digest, &Material>::new();
    let mut object_of = Vec::with_capacity(parts.len());
    for part in parts {
        let entry = objects.entry(key(part));
        object_of.push(entry.index());
        entry.or_insert(part);
    }
    let slots = |part: &Part| 0..part.mesh.slot_count() as u32;
    materials.extend(
        objects
            .values()
            .flat_map(|part| slots(part).map(|slot| part.item.materials.look(slot)))
            .map(|material| (material.key_in_file(), material)),
    );
    let unit_name = match unit {
        Unit::M | Unit::Km => "meter",
        Unit::Cm => "centimeter",
        Unit::Mm => "millimeter",
        Unit::In => "inch",
        Unit::Ft => "foot",
    };
    writeln!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        file,
        r#"<model unit="{unit_name}" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">"#
    )?;
    project
        .credit
        .iter()
        .try_for_each(|credit| writeln!(file, r#"<metadata name="Copyright">{credit}</metadata>"#))?;
    writeln!(
        file,
        r#"<metadata name="Application">Corbel</metadata><resources><basematerials id="{MATERIALS}">"#
    )?;
    for (material, name) in materials
        .values()
        .zip(names::of_materials(&Vec::from_iter(materials.values().copied()), str::to_owned))
    {
        let colour = material.mean_colour().to_string().to_uppercase();
        let alpha = (material.mean_opacity() * 255.0).round() as u8;
        writeln!(file, r#"<base name="{}" displaycolor="{colour}{alpha:02X}"/>"#, escaped(&name))?;
    }
    writeln!(file, "</basematerials>")?;
    for (id, part) in (MATERIALS + 1..).zip(objects.values()) {
        let paints: Vec<usize> = slots(part)
            .filter_map(|slot| materials.get_index_of(&part.item.materials.look(slot).key_in_file()))
            .collect();
        let mesh = part.mesh.transformed(&baked(part, unit));
        let (kind, mesh) = match mesh.closure {
            Closure::Sheet => ("surface", IndexedMesh::of(&mesh)),
            _ => ("model", IndexedMesh::of(&mesh).into_manifold()),
        };
        writeln!(
            file,
            r#"<object id="{id}" name="{}" type="{kind}" pid="{MATERIALS}" pindex="{}"><mesh><vertices>"#,
            escaped(part.name),
            paints[0]
        )?;
        for DVec3 { x, y, z } in mesh.positions.iter().map(|point| point + 0.0) {
            writeln!(file, r#"<vertex x="{x}" y="{y}" z="{z}"/>"#)?;
        }
        writeln!(file, "</vertices><triangles>")?;
        for ([a, b, c], &slot) in mesh.triangles.iter().zip(&mesh.slots) {
            let paint = paints[slot as usize];
            let own = if paint == paints[0] {
                String::new()
            } else {
                format!(r#" pid="{MATERIALS}" p1="{paint}""#)
            };
            writeln!(file, r#"<triangle v1="{a}" v2="{b}" v3="{c}"{own}/>"#)?;
        }
        writeln!(file, "</triangles></mesh></object>")?;
    }
    writeln!(file, "</resources><build>")?;
    for (part, object) in parts.iter().zip(object_of) {
        let id = MATERIALS + 1 + object;
        let place = (part.matrix * baked(part, unit).inverse())
            .to_cols_array()
            .map(|number| crate::base::words::rounded(number, 12))
            .join(" ");
        writeln!(file, r#"<item objectid="{id}" partnumber="{}" transform="{place}"/>"#, escaped(part.name))?;
    }
    writeln!(file, "</build></model>")
}

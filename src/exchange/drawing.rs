//! Sections as drawings: SVG to scale, and DXF in metres.

use super::{ExportError, escaped};
use crate::base::{files, words::rounded};
use crate::geometry::Plane;
use crate::shape::{Knife, Shapes};
use glam::DVec2;
use smol_str::SmolStr;
use std::io::{self, Write};
use std::path::Path;

/// Around the drawing, and the width of its lines, in millimetres on the page.
const MARGIN: f64 = 10.0;
const PEN: f64 = 0.18;

/// An output's name, and for each solid that is cut its rings, with y up the page.
type Layer<'a> = (&'a str, Vec<Vec<Vec<DVec2>>>);

pub fn check_name(path: &Path) -> Result<(), ExportError> {
    if ["svg", "dxf"].iter().any(|ending| files::has_ending(path, ending)) {
        Ok(())
    } else {
        Err(ExportError::UnknownDrawing(path.to_owned()))
    }
}

/// `scale` is 100 for 1:100.
pub fn export_section(
    outputs: &[(SmolStr, Shapes)],
    knife: &Knife,
    scale: f64,
    path: &Path,
) -> Result<(), ExportError> {
    check_name(path)?;
    // In plan, north is up the page.
    let on_page = |point: DVec2| if knife.plane == Plane::Plan { point.with_y(-point.y) } else { point };
    let rings = |item: crate::shape::Item| {
        Some(
            item.geometry
                .region()?
                .rings
                .iter()
                .map(|ring| ring.iter().copied().map(on_page).collect())
                .collect(),
        )
    };
    let mut layers: Vec<Layer> = outputs
        .iter()
        .map(|(name, shapes)| (name.as_str(), knife.cut(shapes).into_iter().filter_map(rings).collect()))
        .collect();
    layers.retain(|layer| !layer.1.is_empty());
    if layers.is_empty() {
        return Err(ExportError::NothingCut);
    }
    let written = files::replace(path, |file| {
        if files::has_ending(path, "svg") {
            write_svg(&layers, scale, file)
        } else {
            write_dxf(&layers, file)
        }
    });
    written.map_err(|cause| ExportError::Write(path.to_owned(), cause))
}

fn write_svg(layers: &[Layer], scale: f64, file: &mut dyn Write) -> io::Result<()> {
    let points = layers.iter().flat_map(|layer| &layer.1).flatten().flatten();
    let (min, max) = points
        .fold((DVec2::INFINITY, DVec2::NEG_INFINITY), |(min, max), point| (min.min(*point), max.max(*point)));
    let millimetres = |point: DVec2| DVec2::new(point.x - min.x, max.y - point.y) * 1000.0 / scale + MARGIN;
    let [width, height] =
        ((max - min) * 1000.0 / scale + 2.0 * MARGIN).to_array().map(|side| rounded(side, 4));
    writeln!(
        file,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(file, "<title>Section at 1:{scale}</title>")?;
    for (name, solids) in layers {
        writeln!(
            file,
            r##"<g id="{}" fill="#555" fill-rule="evenodd" stroke="#000" stroke-width="{PEN}" stroke-linejoin="round">"##,
            escaped(name)
        )?;
        for rings in solids {
            let corner =
                |point: &DVec2| millimetres(*point).to_array().map(|along| rounded(along, 4)).join(",");
            let outline: String = rings
                .iter()
                .map(|ring| format!("M{}Z", ring.iter().map(corner).collect::<Vec<_>>().join(" ")))
                .collect();
            writeln!(file, r#"<path d="{outline}"/>"#)?;
        }
        writeln!(file, "</g>")?;
    }
    writeln!(file, "</svg>")
}

fn write_dxf(layers: &[Layer], file: &mut dyn Write) -> io::Result<()> {
    use dxf::entities::{Entity, EntityType, LwPolyline};
    let mut drawing = dxf::Drawing::new();
    // This is the first version that holds UTF-8.
    drawing.header.version = dxf::enums::AcadVersion::R2007;
    drawing.header.default_drawing_units = dxf::enums::Units::Meters;
    for (name, solids) in layers {
        let allowed = |letter: char| {
            if letter.is_control() || "<>/\\\":;?*|=`,^".contains(letter) { '_' } else { letter }
        };
        let layer = Some(name.trim().chars().map(allowed).take(255).collect::<String>())
            .filter(|layer| !layer.is_empty())
            .unwrap_or("0".to_owned());
        for ring in solids.iter().flatten() {
            let vertices = ring
                .iter()
                .map(|point| dxf::LwPolylineVertex { x: point.x, y: point.y, ..Default::default() })
                .collect();
            let mut outline = LwPolyline { vertices, ..Default::default() };
            outline.set_is_closed(true);
            let mut entity = Entity::new(EntityType::LwPolyline(outline));
            entity.common.layer = layer.clone();
            drawing.add_entity(entity);
        }
    }
    drawing.save(file).map_err(|cause| {
        if let dxf::DxfError::IoError(cause) = cause { cause } else { io::Error::other(cause.to_string()) }
    })
}

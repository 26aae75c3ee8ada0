//! Cutting the outputs with a plane, and saving the cut as a drawing.

use super::format::DrawingFormat;
use super::layer::Layer;
use super::{dxf, lines, svg};
use crate::base::files;
use crate::base::words::counted;
use crate::exchange::ExportError;
use crate::geometry::Plane;
use crate::shape::{CuttingPlane, Item, Shapes};
use glam::DVec2;
use smol_str::SmolStr;
use std::path::Path;

/// Fails unless the file's ending names a drawing format.
pub fn check_name(path: &Path) -> Result<(), ExportError> {
    DrawingFormat::of(path).map(drop)
}

/// `scale` is 100 for 1:100. It applies to a format that has a page; DXF is always full size.
/// Gives warnings of what the drawing lacks.
pub fn export_section(
    outputs: &[(SmolStr, Shapes)],
    cut: &CuttingPlane,
    scale: f64,
    path: &Path,
) -> Result<Vec<String>, ExportError> {
    let format = DrawingFormat::of(path)?;
    // In plan, north is up the page.
    let on_page = |point: DVec2| if cut.plane == Plane::Plan { point.with_y(-point.y) } else { point };
    let rings = |item: Item| {
        let region = item.geometry.region()?;
        Some(region.rings.iter().map(|ring| ring.iter().copied().map(on_page).collect()).collect())
    };
    let mut layers = Vec::new();
    let mut piercing_paths = 0;
    for (name, shapes) in outputs {
        let regions = cut.cut(shapes).map_err(|cause| ExportError::Uncut(name.to_string(), cause))?;
        let solids = regions.into_iter().filter_map(rings).collect();
        let mut layer = Layer { name, solids, lines: Vec::new() };
        for item in shapes.iter().filter(|item| cut.meets(&item.rough_bounds())) {
            let traced = lines::trace(&item, cut);
            piercing_paths += usize::from(traced.is_pierced);
            layer.lines.extend(traced.lines);
        }
        for point in layer.lines.iter_mut().flat_map(|line| &mut line.points) {
            *point = on_page(*point);
        }
        layers.push(layer);
    }
    layers.retain(|layer| layer.points().next().is_some());
    if layers.is_empty() {
        return Err(ExportError::NothingCut);
    }
    let written = files::replace(path, |file| match format {
        DrawingFormat::Svg => svg::write(&layers, scale, file),
        DrawingFormat::Dxf => dxf::write(&layers, file),
    });
    written.map_err(|cause| ExportError::Write(path.to_owned(), cause))?;
    let left_out =
        format!("left out {} that the plane meets only in points", counted(piercing_paths, "path"));
    Ok((piercing_paths > 0).then_some(left_out).into_iter().collect())
}

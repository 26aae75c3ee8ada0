//! From a model's outputs to parts, and on to the writer for the format.

use super::error::ExportError;
use super::format::Format;
use super::part::{ReadOutput, parts};
use super::{geojson, glb, ifc, merge, obj, ply, precision, stl, textured, three_mf};
use crate::base::words::counted;
use crate::base::{files, limits};
use crate::exchange::air::leaves_out_air;
use crate::exchange::{MapPosition, Unit, Up};
use crate::geometry::SURVEY;
use crate::shape::Shapes;
use glam::DAffine3;
use smol_str::SmolStr;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The format's usual one, if `None`.
    pub up: Option<Up>,
    pub unit: Unit,
    pub grouping: Grouping,
}

/// What each mesh of the file is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Grouping {
    #[default]
    Item,
    Output,
    Material,
}

/// What a model was made from.
#[derive(Clone, Default)]
pub struct Provenance {
    /// No file that is written beside an export is one of these.
    pub files: Vec<PathBuf>,
    pub map_positions: Vec<MapPosition>,
    pub project: crate::exchange::Project,
}

impl Provenance {
    /// That of the first import with a known grid, and a warning if another disagrees.
    fn map_position(&self) -> (Option<MapPosition>, Option<String>) {
        let positions = &self.map_positions;
        let position =
            positions.iter().find(|position| position.code.is_some()).or(positions.first()).copied();
        let differs = |other: &MapPosition| {
            position.is_some_and(|own| (own.origin * own.unit).distance(other.origin * other.unit) > SURVEY)
        };
        let warning = "the imports bring different points to the origin; the map position is that of the first with a known grid";
        (position, positions.iter().any(differs).then(|| warning.to_owned()))
    }
}

/// Writes the outputs, replacing the file whole or not at all. Gives warnings of what the file lacks.
pub fn export_model(
    outputs: &[(SmolStr, Shapes)],
    path: &Path,
    options: Options,
    provenance: &Provenance,
) -> Result<Vec<String>, ExportError> {
    let format = Format::of(path)?;
    format.check_unit(options.unit)?;
    let items = outputs.iter().flat_map(|(_, shapes)| shapes.iter());
    let faceless = items.filter(|item| item.geometry.surface().is_none()).count();
    let mut warnings = Vec::new();
    if faceless > 0 && format != Format::GeoJson {
        warnings.push(format!("left out {} with no faces: paths or bare frames", counted(faceless, "item")));
    }
    if format.is_of_meshes() {
        warnings.extend(export_meshes(outputs, path, format, options, provenance)?);
        return Ok(warnings);
    }
    if options.unit != Unit::M || options.up == Some(Up::Y) || options.grouping != Grouping::Item {
        let rule = match format {
            Format::Ifc => "IFC is always in metres, with Z up and an object for each element",
            _ => "GeoJSON is always in degrees or metres, with Z up and a feature for each item",
        };
        warnings.push(rule.to_owned());
    }
    let (position, disagreement) = provenance.map_position();
    match format {
        Format::Ifc => warnings.extend(ifc::save(outputs, &provenance.project, position, path)?),
        _ => warnings.extend(geojson::save(outputs, position, path)?),
    }
    warnings.extend(disagreement);
    Ok(warnings)
}

fn export_meshes(
    outputs: &[(SmolStr, Shapes)],
    path: &Path,
    format: Format,
    options: Options,
    provenance: &Provenance,
) -> Result<Vec<String>, ExportError> {
    let mut warnings = Vec::new();
    let read = |(name, shapes): &(SmolStr, Shapes)| (name.clone(), shapes.items().into_owned());
    let leaves_out_air = leaves_out_air(outputs);
    let mut outputs: Vec<ReadOutput> = outputs.iter().map(read).collect();
    if leaves_out_air {
        warnings.extend(leave_out_air(&mut outputs));
    }
    if format.has_uvs() {
        textured::lay_textures(&mut outputs)?;
    }
    match options.grouping {
        Grouping::Item => {}
        Grouping::Output => outputs = merge::by_output(&outputs)?,
        Grouping::Material => {
            if let opened @ 1.. = merge::solids_opened(&outputs) {
                let solids = counted(opened, "solid");
                warnings.push(format!(
                    "merging by material took apart {solids} of several paints, so not every mesh is closed"
                ));
            }
            outputs = merge::by_material(&outputs)?;
        }
    }
    let axes = options.up.unwrap_or(format.usual_up()).axes();
    let into_file = DAffine3::from_mat3(axes * options.unit.per_metre());
    let mut parts = parts(&outputs, into_file);
    if parts.is_empty() {
        return Err(ExportError::Empty);
    }
    if !format.has_instances() {
        limits::BAKED_TRIANGLES.check(parts.iter().map(|part| part.mesh.triangles.len()).sum())?;
    }
    let written = match format {
        Format::Glb => {
            let layout = glb::Layout::new(&parts, options.unit);
            warnings.extend(precision::warning(layout.rounding_error));
            warnings.extend_from_slice(&layout.materials.warnings);
            files::replace(path, |file| glb::write(&layout, file))
        }
        // It writes several files, so it replaces them itself.
        Format::Obj => obj::save(&parts, path, &provenance.files).map(|own| warnings.extend(own)),
        Format::Ifc | Format::GeoJson => unreachable!("these hold no meshes"),
        Format::Ply => files::replace(path, |file| ply::write(&parts, file)),
        Format::ThreeMf => files::replace(path, |file| three_mf::write(&parts, options.unit, file)),
        Format::Stl => {
            let shift = precision::bring_near(&mut parts, options.unit);
            warnings.extend(shift.warnings());
            files::replace(path, |file| stl::write(&parts, shift.origin, file))
        }
    };
    written.map_err(|cause| ExportError::Write(path.to_owned(), cause))?;
    Ok(warnings)
}

/// Air would fill the rooms. Gives a warning.
fn leave_out_air(outputs: &mut [ReadOutput]) -> Option<String> {
    let items = outputs.iter().flat_map(|(_, items)| items);
    let count = items.filter(|item| item.is_air() && item.geometry.surface().is_some()).count();
    if count == 0 {
        return None;
    }
    outputs.iter_mut().for_each(|(_, items)| items.retain(|item| !item.is_air()));
    Some(format!("left out {} with no paint", counted(count, "space")))
}

//! From a model's outputs to objects, and on to the writer for the format.

use super::baking::Tinting;
use super::error::ExportError;
use super::format::Format;
use super::game_engine::GameEngine;
use super::objects;
use super::options::{Exported, Grouping, Options, Provenance};
use super::palette::Palette;
use super::part::parts;
use super::{geojson, glb, ifc, kit, mtl, obj, ply, precision, stl, three_mf};
use crate::base::words::counted;
use crate::base::{files, limits};
use crate::exchange::assets::{ExportCache, Sorted, gather_buildings};
use crate::exchange::{Unit, Up};
use crate::shape::Shapes;
use smol_str::SmolStr;
use std::path::Path;

/// Writes the outputs, replacing each file whole or not at all.
pub fn export_model(
    outputs: &[(SmolStr, Shapes)],
    path: &Path,
    options: Options,
    provenance: &Provenance,
    cache: &ExportCache,
) -> Result<Exported, ExportError> {
    let format = Format::of(path)?;
    check(path, format, options)?;
    if !format.is_of_meshes() {
        let warnings = export_elements(outputs, path, format, options, provenance)?;
        return Ok(Exported { warnings, written: vec![path.to_owned()] });
    }
    let mut sorted = Sorted::of(outputs, options.grouping == Grouping::Item, cache);
    if options.engine.is_some() || kit::is_kit(path) {
        gather_buildings(&mut sorted);
    }
    let keeps_frames = format == Format::Glb && options.grouping == Grouping::Item;
    let counts = sorted.counts;
    let faceless = faceless_warning(counts.paths + if keeps_frames { 0 } else { counts.frames });
    let air = (counts.air > 0).then(|| format!("left out {} with no paint", counted(counts.air, "space")));
    let lacks_assets = (options.engine.is_some() && sorted.assets.is_empty()).then(|| {
        "found no asset and no building, so there are no levels or colliders; an `asset` node makes them"
            .to_owned()
    });
    let exported = if kit::is_kit(path) {
        kit::save(&sorted, path, options, provenance, cache)
    } else {
        export_meshes(&sorted, path, format, options, provenance, cache)
    };
    cache.trim();
    let Exported { warnings, written } = exported?;
    Ok(Exported {
        warnings: [faceless, air, lacks_assets].into_iter().flatten().chain(warnings).collect(),
        written,
    })
}

/// Refuses options that do not go together.
fn check(path: &Path, format: Format, options: Options) -> Result<(), ExportError> {
    format.check_unit(options.unit)?;
    let asked = [
        (options.engine.is_some(), "an export for a game engine"),
        (kit::is_kit(path), "a file for each asset"),
    ];
    match asked.into_iter().find(|(is_asked, _)| *is_asked) {
        Some((_, what)) if format != Format::Glb => Err(ExportError::OnlyInGlb(what)),
        Some((_, what)) if options.grouping != Grouping::Item => Err(ExportError::Regrouped(what)),
        _ => Ok(()),
    }
}

fn faceless_warning(count: usize) -> Option<String> {
    (count > 0).then(|| format!("left out {} with no faces: paths or bare frames", counted(count, "item")))
}

/// To IFC or GeoJSON. Gives warnings.
fn export_elements(
    outputs: &[(SmolStr, Shapes)],
    path: &Path,
    format: Format,
    options: Options,
    provenance: &Provenance,
) -> Result<Vec<String>, ExportError> {
    let mut warnings = Vec::new();
    if format == Format::Ifc {
        let items = outputs.iter().flat_map(|(_, shapes)| shapes.iter());
        warnings.extend(faceless_warning(items.filter(|item| item.geometry.surface().is_none()).count()));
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
        _ => warnings.extend(geojson::save(outputs, &provenance.project, position, path)?),
    }
    warnings.extend(disagreement);
    Ok(warnings)
}

fn export_meshes(
    sorted: &Sorted,
    path: &Path,
    format: Format,
    options: Options,
    provenance: &Provenance,
    cache: &ExportCache,
) -> Result<Exported, ExportError> {
    let mut warnings = Vec::new();
    let objects = objects::all(sorted, format, options, cache, &mut warnings)?;
    let into_file = options.into_file(format);
    let mut parts = if format == Format::Glb { Vec::new() } else { parts(&objects, into_file) };
    if objects.is_empty() || (format != Format::Glb && parts.is_empty()) {
        return Err(ExportError::Empty);
    }
    if !format.has_instances() {
        limits::BAKED_TRIANGLES.check(parts.iter().map(|part| part.mesh.triangles.len()).sum())?;
    }
    let palette = |tinting, spelled: &dyn Fn(&str) -> String| {
        Palette::new(&objects::looks(&objects), tinting, spelled, cache)
    };
    let project = &provenance.project;
    let written = match format {
        Format::Glb => {
            let palette = palette(Tinting::Reliable, &|name| GameEngine::spelled(options.engine, name));
            let layout = glb::Layout::new(&objects, options, &palette, glb::Pictures::Embedded)
                .crediting(project.credit);
            warnings.extend(precision::warning(layout.rounding_error));
            files::replace(path, |file| glb::write(&layout, file))
        }
        // It writes several files, so it replaces them itself.
        Format::Obj => {
            obj::save(&parts, &palette(Tinting::Unreliable, &mtl::material_name), path, provenance)
        }
        Format::Ifc | Format::GeoJson => unreachable!("these hold no meshes"),
        Format::Ply => files::replace(path, |file| ply::write(&parts, project, file)),
        Format::ThreeMf => files::replace(path, |file| three_mf::write(&parts, options.unit, project, file)),
        Format::Stl => {
            let shift = precision::bring_near(&mut parts, options.unit);
            warnings.extend(shift.warnings());
            files::replace(path, |file| stl::write(&parts, shift.origin, project, file))
        }
    };
    written.map_err(|cause| ExportError::Write(path.to_owned(), cause))?;
    Ok(Exported { warnings, written: vec![path.to_owned()] })
}

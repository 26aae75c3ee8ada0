use crate::base::{digest::Digest, files, limits, memo::Memoised, words::shortened};
use crate::exchange::import::{self, DrawingUnit, Encoding, Imported, MeshOptions, OutlineOptions};
use crate::exchange::{Unit, Up};
use crate::expression::Expression;
use crate::field::Field;
use crate::node::{Context, NodeError, Result, choices, nodes};
use crate::shape::{Geometry, Tags};
use glam::dvec2;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Copy)]
enum UnitChoice {
    Auto,
    M,
    Cm,
    Mm,
    Km,
    In,
    Ft,
    Degrees,
}

#[derive(Clone, Copy)]
enum UpChoice {
    Auto,
    Y,
    Z,
}

choices!(UnitChoice { "auto" => Auto, "m" => M, "cm" => Cm, "mm" => Mm, "km" => Km, "in" => In, "ft" => Ft, "degrees" => Degrees });
choices!(UpChoice { "auto" => Auto, "y" => Y, "z" => Z });
choices!(Encoding { "grey" => Grey, "terrain_rgb" => TerrainRgb });

impl UnitChoice {
    fn length(self) -> Option<Unit> {
        [
            None,
            Some(Unit::M),
            Some(Unit::Cm),
            Some(Unit::Mm),
            Some(Unit::Km),
            Some(Unit::In),
            Some(Unit::Ft),
            None,
        ][self as usize]
    }
}

nodes! {
    family "Imports";

    /// The outlines of a GeoJSON, DXF or SVG file: plan regions where they are closed, and paths where they are open.
    Once "import_outlines" ["geojson", "dxf", "svg", "site plan", "footprints"] (
        /// From the graph's folder.
        path: &Path = file(),
        /// Of the file's coordinates; `auto` takes the file's word for it.
        unit: UnitChoice = choice::<UnitChoice>(),
        /// Multiplies every length: 100 for a page that is drawn at 1:100.
        scale: f64 = number(1.0).within(1e-6, 1e6),
        /// The point to bring to the origin, in the file's coordinates. With both at zero, map coordinates are centred.
        east: f64 = number(0.0).within(-1e12, 1e12),
        /// See `east`. Wire both from another import to line the two up.
        north: f64 = number(0.0).within(-1e12, 1e12),
        /// Tags for the features that lack them, as in `storeys = 2; use = 'house'`.
        defaults: &SmolStr = text(""),
        /// Turned off, projected coordinates stay as they are.
        centre: bool = flag(true).rare(),
        /// How far a curve's straight pieces may stray from it, and how far apart loose ends may be and still be joined.
        tolerance: f64 = size(0.002).rare(),
        /// Reads `3,5` as 3.5.
        decimal_comma: bool = flag(false).rare(),
    ) -> (
        /// With properties, or `layer`, as tags.
        shapes: Shapes,
        /// The point that was brought to the origin.
        east: Number,
        /// Likewise.
        north: Number,
    ) |cx| {
        let unit = if let UnitChoice::Degrees = unit { Some(DrawingUnit::Degrees) } else { unit.length().map(DrawingUnit::Length) };
        let origin = (east != 0.0 || north != 0.0 || !centre).then_some(dvec2(east, north));
        let options = OutlineOptions { unit, scale, origin, tolerance, decimal_comma, defaults: tags_in(defaults).map_err(|error| error.in_input("defaults"))? };
        let (imported, _) = load(cx, path, &(), |bytes, ending, _| Ok(Arc::new(import::read_outlines(&bytes, ending, &options)?)))?;
        cx.emit_numbers(&[0.0, imported.origin[0], imported.origin[1]])?;
        emit(cx, path, &imported)
    }

    /// The meshes of an OBJ, STL, PLY, glTF or GLB file: a solid for each closed shell with its cavities, and sheets
    /// for the rest. Items are tagged `name`, and `parents` if they have any.
    Once "import_mesh" ["obj", "stl", "ply", "gltf", "glb", "context model"] (
        /// From the graph's folder.
        path: &Path = file(),
        /// The axis that points up in the file; `auto` is z for STL, and otherwise y.
        up: UpChoice = choice::<UpChoice>(),
        /// Of the file's coordinates; `auto` is metres.
        unit: UnitChoice = choice::<UnitChoice>().without("degrees"),
        /// Cracks narrower than this are closed. Zero takes a millionth of the model's size.
        weld: f64 = size_or_zero(0.0).rare(),
        /// Reads `3,5` as 3.5.
        decimal_comma: bool = flag(false).rare(),
    ) |cx| {
        let (sources, beside) = (cx.workshop.sources, |name: &str| files::resolve(path.parent().unwrap_or(path), name));
        let (Companions(names), _) = load(cx, path, &"companions", |bytes, ending, _| Ok(Companions(import::companions(&bytes, ending).into())))?;
        let digests: Vec<Option<Digest>> = names.iter().map(|name| sources.digest(&beside(name)).ok()).collect();
        let options = MeshOptions { up: [None, Some(Up::Y), Some(Up::Z)][up as usize], unit: unit.length(), weld, decimal_comma, companion: &|name| sources.read(&beside(name)) };
        let (imported, is_new) = load(cx, path, &digests, |bytes, ending, key| Ok(Arc::new(import::read_mesh(bytes, ending, &options, key)?)))?;
        distinct(&imported).filter(|_| is_new).try_for_each(|geometry| cx.count_as_built(geometry))?;
        emit(cx, path, &imported)
    }

    /// A PNG as a field of heights, centred, with its top row to the north.
    Field "heightmap" ["dem", "elevation", "survey", "png"] (
        /// From the graph's folder.
        path: &Path = file(),
        /// Of the longer side, between the centres of its outer pixels.
        size: f64 = size(64.0),
        /// The height of black.
        low: f64 = distance(0.0),
        /// The height of white.
        high: f64 = distance(10.0),
        /// `terrain_rgb` holds heights itself, and takes no `low` or `high`.
        encoding: Encoding = choice::<Encoding>(),
    ) |cx| {
        let (Heights(field, looks_coded), _) = load(cx, path, &(), |bytes, _, key| {
            let (heights, looks_coded) = import::read_heightmap(&bytes, encoding, size, [low, high])?;
            Ok(Heights(Field::new(key, heights)?, looks_coded))
        })?;
        if looks_coded {
            cx.warn(format_args!("{} looks like Terrain-RGB; if it is, set `encoding`", path.display()));
        }
        cx.products.outputs[0].field = Some(field);
        Ok(())
    }
}

/// What a reader makes of a file, kept by the file's bytes. The reader is given those, the ending and the key.
fn load<T: Memoised>(
    cx: &mut Context,
    path: &Path,
    rest: &impl crate::base::digest::Content,
    read: impl FnOnce(Vec<u8>, &str, Digest) -> std::result::Result<T, import::ImportError>,
) -> Result<(T, bool)> {
    let failed =
        |cause: &dyn std::fmt::Display| NodeError::Other(format!("cannot read {}: {cause}", path.display()));
    let (sources, ending) =
        (cx.workshop.sources, path.extension().unwrap_or_default().to_string_lossy().to_lowercase());
    let digest = sources.digest(path).map_err(|cause| failed(&cause))?;
    cx.remember(&(digest, &ending, rest), |key| {
        read(sources.read(path).map_err(|cause| failed(&cause))?, &ending, key)
            .map_err(|cause| failed(&cause))
    })
}

fn emit(cx: &mut Context, path: &Path, imported: &Imported) -> Result {
    imported.warnings.iter().for_each(|warning| {
        cx.warn(format_args!("{}: {warning}", path.file_name().unwrap_or_default().display()))
    });
    limits::ITEMS.check(imported.items.len())?;
    imported.items.iter().try_for_each(|item| cx.emit(item.clone()))
}

fn distinct(imported: &Imported) -> impl Iterator<Item = &Geometry> {
    let mut seen = FxHashSet::default();
    imported.items.iter().map(|item| &item.geometry).filter(move |geometry| seen.insert(geometry.key()))
}

/// Reads `name = value; name = value`. A value that is no expression is text as it stands.
fn tags_in(text: &str) -> Result<Tags> {
    let tag = |pair: &str| {
        let (name, value) = pair.split_once('=').ok_or_else(|| NodeError::Expected {
            expected: "name = value".to_owned(),
            found: format!("`{}`", shortened(pair.trim())),
        })?;
        if value.contains('=') && !value.trim().starts_with('\'') {
            return Err(NodeError::Expected {
                expected: "`;` between one tag and the next".to_owned(),
                found: format!("`{}`", shortened(pair.trim())),
            });
        }
        Ok((name.trim().into(), Expression::constant(value).unwrap_or_else(|| value.trim().into())))
    };
    Ok(Tags::default()
        .with(&text.split(';').filter(|pair| !pair.trim().is_empty()).map(tag).collect::<Result<Vec<_>>>()?))
}

impl Memoised for Arc<Imported> {
    fn bytes(&self) -> usize {
        let tags = self.items.iter().map(|item| size_of_val(item.tags.iter().as_slice()));
        size_of_val(&self.items[..]) + tags.chain(distinct(self).map(Geometry::bytes)).sum::<usize>()
    }
}

#[derive(Clone)]
struct Companions(Arc<[String]>);

impl Memoised for Companions {
    fn bytes(&self) -> usize {
        self.0.iter().map(String::len).sum()
    }
}

/// With whether it looks like Terrain-RGB.
#[derive(Clone)]
struct Heights(Field, bool);

impl Memoised for Heights {
    fn bytes(&self) -> usize {
        self.0.bytes()
    }
}

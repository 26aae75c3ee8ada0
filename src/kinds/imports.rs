//! Outlines, meshes and heights from files.

use super::files::load;
use super::landmarks;
use crate::base::{digest::Digest, files, limits, memo::Memoised, memory, words::shortened};
use crate::exchange::import::{
    self, Anchor, DrawingUnit, Encoding, ImportError, Imported, MeshOptions, OutlineOptions,
};
use crate::exchange::{Location, Unit, Up};
use crate::expression::Expression;
use crate::field::Field;
use crate::node::{Context, GraphOrigin, NodeError, Result, Spec, Work, choices, node};
use crate::shape::{Geometry, Item, Seed, Tags};
use glam::dvec2;
use rustc_hash::{FxHashMap, FxHashSet};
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
choices!(Encoding { "grey" => Grey, "terrain_rgb" => TerrainRgb, "terrarium" => Terrarium });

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

pub fn specs() -> Vec<Spec> {
    let outlines = ImportOutlinesInputs::spec("Imports").with_outputs_on_demand();
    vec![outlines, ImportMeshInputs::spec("Imports"), HeightmapInputs::spec("Imports")]
}

node! {
    /// The outlines of a GeoJSON, OpenStreetMap, DXF or SVG file: plan regions where they are closed, and paths where they
    /// are open. A map's points become bare frames.
    Once "import_outlines" ["geojson", "osm", "openstreetmap", "dxf", "svg", "site plan", "footprints"] => import_outlines;
    role Imports;
    struct ImportOutlinesInputs<'a> {
        /// From the graph's folder.
        path: &'a Path = file(),
        /// Of the file's coordinates; `auto` takes the file's word for it.
        unit: UnitChoice = choice::<UnitChoice>(),
        /// Multiplies every length: 100 for a page that is drawn at 1:100.
        scale: f64 = number(1.0).within(1e-6, 1e6),
        /// The point to bring to the origin, in the file's coordinates. If both are empty, it is the graph's own origin.
        east: Option<f64> = number(0.0).within(-1e12, 1e12).or_empty().rare(),
        /// See `east`.
        north: Option<f64> = number(0.0).within(-1e12, 1e12).or_empty().rare(),
        /// Tags for the features that lack them, as in `storeys = 2; use = 'house'`.
        defaults: &'a SmolStr = text(""),
        /// The lines and the points of a map keep their heights, from a third coordinate or the tag `ele`.
        heights: bool = flag(false),
        /// Turned off, it leaves out a map's points.
        points: bool = flag(true).rare(),
        /// Brings the middle of a map's own contents to the origin, wherever the graph's origin is.
        centre: bool = flag(false).rare(),
        /// How far a curve's straight pieces may stray from it, and how far apart loose ends may be and still be joined.
        tolerance: f64 = size(0.002).rare(),
        /// Reads `3,5` as 3.5.
        decimal_comma: bool = flag(false).rare(),
        /// For GeoJSON that gives latitude or north first.
        swap_axes: bool = flag(false).rare(),
    }
    reads {
        origin: GraphOrigin,
    }
    outputs OutlinesOutput {
        /// With properties, or `layer`, as tags.
        Shapes: Shapes,
        /// The point that was brought to the origin.
        East: Number,
        /// Likewise.
        North: Number,
        /// Of the site. The file must be in degrees, or name its grid.
        Latitude: Number,
    }
}

fn import_outlines(cx: &mut Context, inputs: ImportOutlinesInputs) -> Result {
    let ImportOutlinesInputs {
        path,
        unit,
        scale,
        east,
        north,
        defaults,
        heights,
        points,
        centre,
        tolerance,
        decimal_comma,
        swap_axes,
        origin,
    } = inputs;
    let unit = if let UnitChoice::Degrees = unit {
        Some(DrawingUnit::Degrees)
    } else {
        unit.length().map(DrawingUnit::Length)
    };
    let anchor = match (east, north) {
        (None, None) if centre => Anchor::Middle,
        (None, None) => Anchor::Graph(origin.get()),
        _ => Anchor::Point(dvec2(east.unwrap_or_default(), north.unwrap_or_default())),
    };
    let options = OutlineOptions {
        unit,
        scale,
        anchor,
        identifies_by_index: cx.item.seed.is_of_format_1(),
        tolerance,
        decimal_comma,
        swap_axes,
        reads_points: points,
        keeps_heights: heights,
        defaults: tags_in(defaults).map_err(|error| error.in_input("defaults"))?,
    };
    let imported = load_outlines(cx, path, &options)?;
    if let Some(location) = imported.location {
        let is_chosen = anchor == Anchor::Graph(None);
        cx.products.record(Work::Located(Arc::new(Location { is_chosen, ..location })));
    }
    let degrees = imported.location.and_then(|location| location.degrees());
    if degrees.is_none() && cx.is_wanted(OutlinesOutput::Latitude) {
        let cause = "the file does not say where on the earth it lies, so it has no `latitude`; type one where that is wired";
        return Err(NodeError::Other(cause.to_owned()));
    }
    cx.emit_number(OutlinesOutput::East, imported.origin[0]);
    cx.emit_number(OutlinesOutput::North, imported.origin[1]);
    cx.emit_number(OutlinesOutput::Latitude, degrees.unwrap_or_default().y);
    emit(cx, path, &imported)
}

fn load_outlines(cx: &mut Context, path: &Path, options: &OutlineOptions) -> Result<Arc<Imported>> {
    let origin = if let Anchor::Graph(origin) = options.anchor { origin } else { None };
    let (imported, is_new) = load(cx, path, &(origin, options.identifies_by_index), |bytes, ending, _| {
        import::read_outlines(&bytes, ending, options).map(Arc::new)
    })?;
    // The node runs again once the graph has taken the origin that it chose, and need not parse the file again then.
    if let Some(chosen) = imported.location.filter(|_| is_new && options.anchor == Anchor::Graph(None)) {
        let same = |_, _: &str, _| Ok::<_, ImportError>(imported.clone());
        load(cx, path, &(Some(chosen.origin), options.identifies_by_index), same)?;
    }
    Ok(imported)
}

node! {
    /// The meshes of an OBJ, STL, PLY, glTF or GLB file: a solid for each closed shell with its cavities, and sheets
    /// for the rest. Items are tagged `name`, and `parents` if they have any.
    Once "import_mesh" ["obj", "stl", "ply", "gltf", "glb", "context model"] => import_mesh;
    role MakesSolids;
    struct ImportMeshInputs<'a> {
        /// From the graph's folder.
        path: &'a Path = file(),
        /// The axis that points up in the file; `auto` is z for STL, and otherwise y.
        up: UpChoice = choice::<UpChoice>(),
        /// Of the file's coordinates; `auto` is metres.
        unit: UnitChoice = choice::<UnitChoice>().without("degrees"),
        /// Cracks narrower than this are closed. If it is empty, that is a millionth of the model's size.
        weld: Option<f64> = size(0.0).within(1e-12, 1e6).or_empty().rare(),
        /// Reads `3,5` as 3.5.
        decimal_comma: bool = flag(false).rare(),
    }
}

fn import_mesh(cx: &mut Context, inputs: ImportMeshInputs) -> Result {
    let ImportMeshInputs { path, up, unit, weld, decimal_comma } = inputs;
    let sources = cx.setting.resources.sources;
    let beside = |name: &str| files::resolve(path.parent().unwrap_or(path), name);
    let names = companions(cx, path)?;
    let names = import::with_pictures(names, |library| companions(cx, &beside(library)).unwrap_or_default());
    let digests: Vec<Option<Digest>> =
        names.iter().map(|name| cx.digest_of_file(&beside(name)).ok()).collect();
    let options = MeshOptions {
        up: [None, Some(Up::Y), Some(Up::Z)][up as usize],
        unit: unit.length(),
        weld: weld.unwrap_or_default(),
        decimal_comma,
        companion: &|name| sources.read(&beside(name)),
    };
    let (imported, is_new) = load(cx, path, &digests, |bytes, ending, key| {
        import::read_mesh(bytes, ending, &options, key).map(Arc::new)
    })?;
    distinct(&imported).try_for_each(|geometry| cx.count_mesh(geometry, is_new))?;
    emit(cx, path, &imported)
}

node! {
    /// A PNG as a field of heights, centred, with its top row to the north.
    Field "heightmap" ["dem", "elevation", "survey", "png"] => heightmap;
    struct HeightmapInputs<'a> {
        /// From the graph's folder.
        path: &'a Path = file(),
        /// Of the longer side, between the centres of its outer pixels.
        size: f64 = size(64.0),
        /// The height of black.
        low: f64 = distance(0.0),
        /// The height of white.
        high: f64 = distance(10.0),
        /// `terrain_rgb` and `terrarium` hold heights themselves, and take no `low` or `high`.
        encoding: Encoding = choice::<Encoding>(),
    }
}

fn heightmap(cx: &mut Context, inputs: HeightmapInputs) -> Result {
    let HeightmapInputs { path, size, low, high, encoding } = inputs;
    let (Heights(field, warnings), _) = load(cx, path, &(), |bytes, _, key| {
        let (heights, warnings) = import::read_heightmap(&bytes, encoding, size, [low, high])?;
        Ok::<_, ImportError>(Heights(Field::new(key, heights)?, warnings.into()))
    })?;
    warn(cx, path, &warnings);
    cx.products.outputs[0].field = Some(field);
    Ok(())
}

fn companions(cx: &mut Context, path: &Path) -> Result<Vec<String>> {
    let list = |bytes: Vec<u8>, ending: &str, _| {
        Ok::<_, ImportError>(Companions(import::companions(&bytes, ending)))
    };
    let (Companions(names), _) = load(cx, path, &"companions", list)?;
    Ok(names)
}

fn warn(cx: &mut Context, path: &Path, warnings: &[String]) {
    for warning in warnings {
        cx.warn(format_args!("{}: {warning}", path.file_name().unwrap_or_default().display()));
    }
}

fn emit(cx: &mut Context, path: &Path, imported: &Imported) -> Result {
    warn(cx, path, &imported.warnings);
    limits::ITEMS.check(imported.items.len())?;
    // A file may give one name to several things.
    let identities = landmarks::distinct(imported.items.iter().map(|item| item.identity));
    for (item, identity) in imported.items.iter().zip(identities) {
        let seed = match cx.setting.lineage.format_1_key {
            _ if !cx.item.seed.is_of_format_1() => cx.item.seed.child(identity),
            Some(_) => cx.item.seed.named_child(item.identity),
            None => Seed::imported_in_format_1(item.identity),
        };
        cx.emit(Item { seed, identity, ..item.clone() })?;
    }
    Ok(())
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
        Ok((SmolStr::new(name.trim()), Expression::constant(value).unwrap_or_else(|| value.trim().into())))
    };
    text.split(';').filter(|pair| !pair.trim().is_empty()).map(tag).collect()
}

impl Memoised for Arc<Imported> {
    fn claim_bytes(&self) -> usize {
        let textures = self.items.iter().flat_map(|item| item.materials.textures());
        let pictures = textures.flat_map(|texture| texture.source.pictures());
        let pictures: FxHashMap<Digest, usize> =
            pictures.map(|picture| (picture.key, picture.bytes.len())).collect();
        memory::of_vec(&self.items)
            + self.items.iter().map(Item::claim_bytes).sum::<usize>()
            + pictures.values().sum::<usize>()
    }
}

#[derive(Clone)]
struct Companions(Vec<String>);

impl Memoised for Companions {
    fn claim_bytes(&self) -> usize {
        self.0.iter().map(String::len).sum()
    }
}

/// With warnings.
#[derive(Clone)]
struct Heights(Field, Arc<[String]>);

impl Memoised for Heights {
    fn claim_bytes(&self) -> usize {
        self.0.claim_bytes()
    }
}

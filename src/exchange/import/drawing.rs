//! From the outlines of any drawing to plan regions and paths in metres.

use super::{ImportError, Imported, Result, Skipped, dxf, geojson, svg};
use crate::base::words::{counted, readable, rounded};
use crate::base::{angle::sin_cos, limits};
use crate::exchange::Unit;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::{Bounds, Path, Plane, Region};
use crate::shape::{Geometry, Id, Item, Scalar, Tags, steady};
use glam::{DAffine3, DVec2, DVec3};
use rayon::prelude::*;
use smol_str::SmolStr;

pub const ENDINGS: &[&str] = &["geojson", "json", "dxf", "svg"];
/// A drawing whose middle is farther out than this many metres is at map coordinates.
const FAR: f64 = 5000.0;
/// This many metres from the origin, degrees are foreshortened by about one part in ten thousand.
const FURTHEST_ORIGIN: f64 = 100_000.0;

#[derive(Clone, Copy, PartialEq)]
pub enum DrawingUnit {
    Length(Unit),
    Degrees,
}

pub struct OutlineOptions {
    /// The file's own, if `None`.
    pub unit: Option<DrawingUnit>,
    pub scale: f64,
    /// What to bring to the origin, in the file's coordinates; `None` chooses.
    pub origin: Option<DVec2>,
    /// How far, in metres, a curve's straight pieces may stray, and loose ends may lie apart.
    pub tolerance: f64,
    pub decimal_comma: bool,
    /// For the tags that a feature lacks.
    pub defaults: Tags,
}

/// Points are (east, north, up).
pub enum Outline {
    Line(Vec<DVec3>),
    /// The first ring is the outer one.
    Polygon(Vec<Vec<DVec3>>),
    /// Rings that may cross, filled by the even-odd rule or else by the non-zero one.
    Filled {
        rings: Vec<Vec<DVec3>>,
        even_odd: bool,
    },
}

pub struct Feature {
    pub outline: Outline,
    pub tags: Tags,
    pub id: Id,
}

#[derive(Default)]
pub struct Drawing {
    pub features: Vec<Feature>,
    /// Metres to each of the file's units; `None` for longitude and latitude.
    pub metres: Option<f64>,
    pub skipped: Skipped,
    pub warnings: Vec<String>,
}

impl OutlineOptions {
    /// The metres to a unit that the user has named, or else these; scaled either way.
    pub(super) fn metres_or(&self, own: f64) -> Result<f64> {
        match self.unit {
            Some(DrawingUnit::Degrees) => {
                Err(ImportError::Refused("only GeoJSON can be in degrees; change `unit`".to_owned()))
            }
            Some(DrawingUnit::Length(unit)) => Ok(self.scale / unit.per_metre()),
            None => Ok(self.scale * own),
        }
    }
}

impl Outline {
    pub fn rings(&self) -> &[Vec<DVec3>] {
        match self {
            Self::Line(points) => std::slice::from_ref(points),
            Self::Polygon(rings) | Self::Filled { rings, .. } => rings,
        }
    }
}

impl Drawing {
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.features.iter().flat_map(|feature| feature.outline.rings()).flatten().copied())
    }
}

/// A point of the WGS 84 ellipsoid, in metres from its centre.
fn on_earth(place: DVec2) -> DVec3 {
    const RADIUS: f64 = 6_378_137.0;
    const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;
    let ((east, greenwich), (north, level)) = (sin_cos(place.x), sin_cos(place.y));
    DVec3::new(level * greenwich, level * east, (1.0 - ECCENTRICITY_SQUARED) * north) * RADIUS
        / (1.0 - ECCENTRICITY_SQUARED * north * north).sqrt()
}

pub fn read_outlines(bytes: &[u8], ending: &str, options: &OutlineOptions) -> Result<Imported> {
    let mut drawing = match ending {
        "geojson" | "json" => geojson::read(bytes, options)?,
        "dxf" => dxf::read(bytes, options)?,
        "svg" => svg::read(bytes, options)?,
        _ => return Err(ImportError::UnknownEnding(ENDINGS)),
    };
    let bounds = drawing.bounds();
    let middle = if drawing.features.is_empty() { DVec2::ZERO } else { bounds.centre().truncate() };
    let origin = options.origin.unwrap_or(match drawing.metres {
        None => (middle * 1e3).round() / 1e3,
        Some(metres) if middle.length() * metres > FAR => (middle / 100.0).round() * 100.0,
        Some(_) => DVec2::ZERO,
    });
    if options.origin.is_none() && origin != DVec2::ZERO {
        let [east, north] = origin.to_array().map(readable);
        drawing.warnings.push(format!("east {east}, north {north} was brought to the origin; set `east` and `north` to keep that, and to line up other files"));
    }
    drawing.warnings.extend(doubt_about(origin, bounds, drawing.metres)?);
    // Degrees are seen from straight above the origin, which keeps lengths true across a site.
    let ((along, greenwich), (north, level), centre) =
        (sin_cos(origin.x), sin_cos(origin.y), on_earth(origin));
    let axes = [DVec3::new(-along, greenwich, 0.0), DVec3::new(-north * greenwich, -north * along, level)];
    let into_world = |point: DVec3| match drawing.metres {
        Some(metres) => DVec3::new(point.x - origin.x, point.z, origin.y - point.y) * metres,
        None => {
            let offset = (on_earth(point.truncate()) - centre) * options.scale;
            DVec3::new(offset.dot(axes[0]), 0.0, -offset.dot(axes[1]))
        }
    };
    let made: Vec<Result<Made>> =
        drawing.features.par_iter().map(|feature| items(feature, &into_world, options)).collect();
    let (mut imported, mut unfilled) = (Imported { origin: origin.into(), ..Imported::default() }, 0);
    for made in made {
        let made = made?;
        drawing.skipped.add("zero-length outline", made.empty);
        unfilled += usize::from(made.is_unfilled);
        imported.items.extend(made.items);
        limits::ITEMS.check(imported.items.len())?;
    }
    imported.warnings = drawing.warnings;
    imported.warnings.extend(
        (unfilled > 0).then(|| {
            format!("{} bound no valid region, and became paths", counted(unfilled, "closed outline"))
        }),
    );
    imported.warnings.extend(drawing.skipped.warning());
    imported.warnings.extend(imported.items.is_empty().then(|| "the file holds no outlines".to_owned()));
    Ok(imported)
}

/// Degrees far from their origin are foreshortened, and an origin far from any drawing is likely a slip.
fn doubt_about(origin: DVec2, bounds: Bounds, unit: Option<f64>) -> Result<Option<String>> {
    let [east, north] = origin.to_array().map(readable);
    if unit.is_none() && (origin.x.abs() > 360.0 || origin.y.abs() > 90.0) {
        return Err(ImportError::Refused(format!(
            "it is in degrees, and `east` {east} and `north` {north} are no longitude and latitude"
        )));
    }
    let (metres, effect) = match unit {
        _ if bounds.is_empty() => return Ok(None),
        None => (
            bounds
                .corners()
                .map(|corner| on_earth(corner.truncate()).distance(on_earth(origin)))
                .into_iter()
                .fold(0.0, f64::max),
            ", so its lengths are distorted",
        ),
        Some(_) if origin == DVec2::ZERO => return Ok(None),
        Some(metres) => (bounds.gap_squared(origin.extend(bounds.min.z)).sqrt() * metres, ""),
    };
    Ok((metres > FURTHEST_ORIGIN).then(|| {
        let [x, y] = bounds.centre().truncate().to_array().map(|along| rounded(along, 3));
        format!("it reaches {} km from east {east}, north {north}{effect}; its own middle is at east {x}, north {y}", rounded(metres / 1000.0, 0))
    }))
}

struct Made {
    items: Vec<Item>,
    is_unfilled: bool,
    empty: usize,
}

fn items(feature: &Feature, into_world: &impl Fn(DVec3) -> DVec3, options: &OutlineOptions) -> Result<Made> {
    let mut rings: Vec<Vec<DVec3>> = feature
        .outline
        .rings()
        .iter()
        .map(|ring| ring.iter().map(|&point| into_world(point)).collect())
        .collect();
    let bounds = Bounds::of(rings.iter().flatten().copied());
    let is_finite = rings.iter().flatten().all(|point| point.is_finite());
    limits::COORDINATE.check(if is_finite { bounds.reach() as usize } else { usize::MAX })?;
    // Each has its frame in its own middle, for whatever is built on it.
    let middle =
        if bounds.is_empty() { DVec3::ZERO } else { bounds.centre().with_y(bounds.min.y).map(steady) };
    rings.iter_mut().flatten().for_each(|point| *point -= middle);
    let mut flat =
        rings.iter().map(|ring| ring.iter().map(|&point| Plane::Plan.project(point)).collect::<Vec<DVec2>>());
    let region = match feature.outline {
        _ if bounds.size().y > options.tolerance => None,
        Outline::Line(_) => None,
        Outline::Polygon(_) => {
            flat.next().and_then(|outer| Region::new(Plane::Plan, outer, flat.collect()).ok())
        }
        Outline::Filled { even_odd, .. } => {
            let mut overlay = Overlay::default();
            flat.for_each(|ring| overlay.add_ring(0, &ring));
            overlay.node();
            Region::from_outline(
                Plane::Plan,
                overlay.outline(
                    |cover| if even_odd { cover.winding(0) % 2 != 0 } else { cover.winding(0) != 0 },
                ),
            )
        }
    };
    let (is_closed, count) = (!matches!(feature.outline, Outline::Line(_)), rings.len());
    let geometries: Vec<Geometry> = match &region {
        Some(region) => region.pieces().into_iter().map(Geometry::from).collect(),
        None => {
            rings.into_iter().filter_map(|ring| Path::new(ring, is_closed).ok()).map(Geometry::from).collect()
        }
    };
    let (tags, frame) = (options.defaults.under(&feature.tags), DAffine3::from_translation(middle));
    Ok(Made {
        is_unfilled: is_closed && region.is_none() && !geometries.is_empty(),
        empty: if region.is_some() { 0 } else { count - geometries.len() },
        items: geometries
            .into_iter()
            .enumerate()
            .map(|(index, geometry)| Item {
                geometry,
                frame,
                tags: tags.clone(),
                id: feature.id.child(index),
                ..Item::default()
            })
            .collect(),
    })
}

/// Tags of those texts that are not empty.
pub fn text_tags<const N: usize>(tags: [(&str, &str); N]) -> Tags {
    let filled: Vec<(SmolStr, Scalar)> = tags
        .into_iter()
        .filter(|tag| !tag.1.is_empty())
        .map(|(name, text)| (name.into(), text.into()))
        .collect();
    Tags::default().with(&filled)
}

//! What every reader of drawings gives: features in the file's own coordinates.

use crate::exchange::geodesy::{Grid, WEB_MERCATOR};
use crate::exchange::import::error::{ImportError, Result};
use crate::exchange::import::imported::Skipped;
use crate::geometry::Bounds;
use crate::shape::{Identity, Tags};
use encoding_rs::Encoding;
use glam::{DAffine2, DVec2, DVec3};

/// Points are (east, north, up).
pub enum FeatureGeometry {
    /// It is a list of one, so that it has rings as the others do.
    Point(Vec<DVec3>),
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
    pub geometry: FeatureGeometry,
    pub tags: Tags,
    pub id: Identity,
}

/// How the numbers in the file, which are what the user knows, relate to those of its features.
#[derive(Clone, Copy, Default)]
pub enum FileCoordinates {
    #[default]
    Same,
    /// This leads from the file's to the features'.
    Page(DAffine2),
    /// The features are in degrees.
    WebMercator,
}

impl FileCoordinates {
    /// From a point that the user names. For Web Mercator that may be in degrees already.
    pub fn to_features(self, point: DVec2) -> DVec2 {
        match self {
            Self::Page(matrix) => matrix.transform_point2(point),
            Self::WebMercator if point.x.abs() > 360.0 || point.y.abs() > 90.0 => {
                Grid::of(WEB_MERCATOR).and_then(|grid| grid.degrees_at(point)).unwrap_or(point)
            }
            _ => point,
        }
    }

    /// To a point that the user could name.
    pub fn to_user(self, point: DVec2) -> DVec2 {
        if let Self::Page(matrix) = self { matrix.inverse().transform_point2(point) + 0.0 } else { point }
    }
}

#[derive(Default)]
pub struct FeatureSet {
    pub features: Vec<Feature>,
    /// Metres to each of the file's units; `None` for longitude and latitude.
    pub metres: Option<f64>,
    /// The EPSG code of its projected grid, and the metres in that grid's unit.
    pub grid: Option<(u32, f64)>,
    /// Its grid, if the coordinates on that are not true lengths east and north.
    pub distorted_grid: Option<Grid>,
    pub file_coordinates: FileCoordinates,
    pub doubtful_encoding: Option<&'static Encoding>,
    pub skipped: Skipped,
    /// Whom its licence asks to be named.
    pub credit: Option<&'static str>,
    pub warnings: Vec<String>,
}

impl FeatureGeometry {
    pub fn rings(&self) -> &[Vec<DVec3>] {
        match self {
            Self::Point(points) | Self::Line(points) => std::slice::from_ref(points),
            Self::Polygon(rings) | Self::Filled { rings, .. } => rings,
        }
    }
}

impl FeatureSet {
    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.features.iter().flat_map(|feature| feature.geometry.rings()).flatten().copied()
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.points())
    }

    /// Turns its points from a grid's coordinates into degrees.
    pub fn unproject(&mut self, grid: &Grid) -> Result<()> {
        self.reproject(|point| grid.degrees_at(point))
    }

    /// `project` gives `None` for a point that is off its map.
    pub fn reproject(&mut self, project: impl Fn(DVec2) -> Option<DVec2>) -> Result<()> {
        self.map_points(|point| project(point.truncate()).unwrap_or(DVec2::NAN).extend(point.z));
        if self.points().all(DVec3::is_finite) { Ok(()) } else { Err(ImportError::OffTheMap) }
    }

    pub fn map_points(&mut self, map: impl Fn(DVec3) -> DVec3) {
        for feature in &mut self.features {
            let rings = match &mut feature.geometry {
                FeatureGeometry::Point(points) | FeatureGeometry::Line(points) => {
                    std::slice::from_mut(points)
                }
                FeatureGeometry::Polygon(rings) | FeatureGeometry::Filled { rings, .. } => rings,
            };
            for point in rings.iter_mut().flatten() {
                *point = map(*point);
            }
        }
    }
}

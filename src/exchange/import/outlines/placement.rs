//! How a drawing's points come into the model, and where that puts the model on the map.

use super::feature::FeatureSet;
use crate::exchange::MapPosition;
use crate::exchange::geodesy::{TangentPlane, geocentric};
use crate::exchange::import::error::{ImportError, Result};
use crate::geometry::Bounds;
use glam::{DVec2, DVec3};

/// A drawing that lies farther than this many metres from the origin is at map coordinates.
pub const FAR: f64 = 5000.0;

/// This many metres from where a tangent plane touches, it foreshortens by about one part in ten thousand.
pub const FURTHEST_ORIGIN: f64 = 100_000.0;

pub enum Placement {
    /// The drawing is in lengths, of which one is so many metres. Its origin and its site are in those lengths.
    Flat { origin: DVec2, site: DVec2, metres: f64 },
    /// The drawing is in degrees, and so is its site.
    OnEarth { plane: TangentPlane, site: DVec2, scale: f64 },
}

impl Placement {
    /// `origin` and `bounds` are in the drawing's coordinates. One on a distorted grid is turned into degrees.
    pub fn of(drawing: &mut FeatureSet, bounds: Bounds, origin: DVec2, scale: f64) -> Result<Self> {
        let (middle, nearest) = if bounds.is_empty() {
            (origin, origin)
        } else {
            (bounds.centre().truncate(), origin.max(bounds.min.truncate()).min(bounds.max.truncate()))
        };
        let gap = match drawing.metres {
            Some(metres) => origin.distance(nearest) * metres / scale,
            None => geocentric(origin).distance(geocentric(nearest)),
        };
        let site = if gap > FAR { middle } else { origin };
        let Some(metres) = drawing.metres else {
            return Ok(Self::OnEarth { plane: TangentPlane::touching(origin), site, scale });
        };
        let Some(grid) = drawing.distorted_grid.take() else {
            return Ok(Self::Flat { origin, site, metres });
        };
        drawing.unproject(&grid)?;
        let degrees_at = |point| grid.degrees_at(point).ok_or(ImportError::OffTheMap);
        // Far from the origin, the drawing keeps its middle at its grid coordinates and has its true size about that.
        let pivot = if gap > FURTHEST_ORIGIN { middle } else { origin };
        let plane = TangentPlane::touching(degrees_at(pivot)?).shifted((origin - pivot) * metres / scale);
        Ok(Self::OnEarth { plane, site: degrees_at(site)?, scale })
    }

    pub fn in_model(&self, point: DVec3) -> DVec3 {
        match self {
            Self::Flat { origin, metres, .. } => {
                DVec3::new(point.x - origin.x, point.z, origin.y - point.y) * metres
            }
            Self::OnEarth { plane, scale, .. } => {
                let in_plan = plane.point_at(point.truncate()) * scale;
                DVec3::new(in_plan.x, point.z * scale, -in_plan.y)
            }
        }
    }

    /// `grid` is the drawing's. `None` for a drawing that lies about its own origin, on no known grid.
    pub fn map_position(&self, grid: Option<(u32, f64)>) -> Option<MapPosition> {
        match (self, grid) {
            (&Self::OnEarth { plane, site, .. }, _) => MapPosition::on_plane(plane, site),
            (&Self::Flat { origin, site, metres }, Some((code, unit))) => {
                let position = MapPosition::on_grid(Some(code), unit, origin * metres / unit);
                Some(position.with_site((site - origin) * metres))
            }
            (&Self::Flat { origin, metres, .. }, None) => {
                (origin != DVec2::ZERO).then(|| MapPosition::on_grid(None, 1.0, origin * metres))
            }
        }
    }
}

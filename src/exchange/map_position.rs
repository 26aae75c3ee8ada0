//! Where a model lies on a map.

use super::geodesy::{Grid, TangentPlane};
use glam::{DVec2, DVec3};

/// Directions are found from points this many metres to either side.
const STEP: f64 = 50.0;

/// From the model's metres east and north to a projected grid, and to degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapPosition {
    /// The grid's EPSG code, if its file named one.
    pub code: Option<u32>,
    /// The metres in the grid's unit.
    pub unit: f64,
    /// The grid's coordinates of the model's origin.
    pub origin: DVec2,
    /// The step on the grid for one metre east in the model.
    pub east: DVec2,
    /// The site's longitude and latitude.
    pub degrees: Option<DVec2>,
    /// The site's metres east and north in the model. It is the origin, unless the map was left far from that.
    pub(super) site: DVec2,
    /// The model's ground, if it is not the grid's own. The grid then fits it only near the site.
    pub(super) plane: Option<TangentPlane>,
}

/// Takes many points of a model to degrees.
pub struct Georeference {
    position: MapPosition,
    grid: Grid,
}

impl MapPosition {
    /// Of a model whose axes are the grid's own.
    pub fn on_grid(code: Option<u32>, unit: f64, origin: DVec2) -> Self {
        let degrees = code.and_then(Grid::of).and_then(|grid| grid.degrees_at(origin));
        Self { code, unit, origin, east: DVec2::X / unit, degrees, site: DVec2::ZERO, plane: None }
    }

    /// Of a model on a tangent plane, whose site is at these degrees. It is put on the UTM zone that the site lies in.
    pub(super) fn on_plane(plane: TangentPlane, degrees: DVec2) -> Option<Self> {
        let turned = (degrees.x + 180.0).rem_euclid(360.0);
        let degrees = degrees.with_x(turned - 180.0);
        let code = if degrees.y < 0.0 { 32_701 } else { 32_601 } + (turned / 6.0) as u32;
        let grid = Grid::of(code)?;
        let site = plane.point_at(degrees);
        let beside = |east: f64| grid.point_at(plane.degrees_at(site + DVec2::X * east)?);
        let east = beside(STEP).zip(beside(-STEP)).map_or(DVec2::X, |(to, from)| (to - from) / (2.0 * STEP));
        let origin = grid.point_at(degrees)? - east.rotate(site);
        Some(Self {
            code: Some(code),
            unit: 1.0,
            origin,
            east,
            degrees: Some(degrees),
            site,
            plane: Some(plane),
        })
    }

    /// The same, with its site at so many metres east and north in the model, and the degrees of that.
    pub(super) fn with_site(self, site: DVec2) -> Self {
        Self { site, degrees: self.georeference().and_then(|map| map.degrees_in_plan(site)), ..self }
    }

    /// Of the point that lies so many metres east and north in the model.
    pub fn shifted(self, by: DVec2) -> Self {
        if by == DVec2::ZERO {
            return self;
        }
        let plane = self.plane.map(|plane| plane.shifted(by));
        Self { origin: self.origin + self.east.rotate(by), plane, ..self }.with_site(DVec2::ZERO)
    }

    /// `None` if its grid is unknown.
    pub fn georeference(&self) -> Option<Georeference> {
        Some(Georeference { position: *self, grid: Grid::of(self.code?)? })
    }

    /// The bearing of true north at the site, in degrees clockwise from the model's −Z. It undoes the grid's convergence.
    pub fn true_north(&self) -> Option<f64> {
        let map = self.georeference()?;
        let longitude_gained = |way: DVec2| {
            let [to, from] = [way, -way].map(|way| map.degrees_in_plan(self.site + way * STEP));
            Some(to?.x - from?.x)
        };
        // A meridian runs square to the way in which longitude grows.
        let north = DVec2::new(longitude_gained(DVec2::X)?, longitude_gained(DVec2::Y)?).perp();
        // Rounding gives exactly zero where the model's north is true north.
        Some((north.x.atan2(north.y).to_degrees() * 1e5).round() / 1e5 + 0.0)
    }
}

impl Georeference {
    /// The longitude and latitude of a point of the model. `None` if it is off the map.
    pub fn degrees_at(&self, point: DVec3) -> Option<DVec2> {
        self.degrees_in_plan(DVec2::new(point.x, -point.z))
    }

    /// Longitudes run on past 180° where a site crosses that meridian, so that its outlines stay whole.
    fn degrees_in_plan(&self, point: DVec2) -> Option<DVec2> {
        let MapPosition { origin, east, plane, degrees: site, .. } = &self.position;
        let degrees = match plane {
            Some(plane) => plane.degrees_at(point)?,
            None => self.grid.degrees_at(origin + east.rotate(point))?,
        };
        let turns = site.map_or(0.0, |site| ((degrees.x - site.x) / 360.0).round());
        Some(degrees.with_x(degrees.x - 360.0 * turns))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn true_north_undoes_the_grids_convergence() {
        // On a transverse Mercator grid, tan(convergence) = tan(longitude from its meridian) × sin(latitude).
        for (code, meridian, point) in
            [(25_833, 15.0, [-32_000.0, 6_734_000.0]), (32_756, 153.0, [334_000.0, 6_250_000.0])]
        {
            let centred = MapPosition::on_grid(Some(code), 1.0, point.into());
            let uncentred = MapPosition::on_grid(Some(code), 1.0, DVec2::ZERO).with_site(point.into());
            let [longitude, latitude] =
                (centred.degrees.unwrap() - DVec2::X * meridian).to_array().map(f64::to_radians);
            let convergence = (longitude.tan() * latitude.sin()).atan().to_degrees();
            for position in [centred, uncentred] {
                assert!((position.true_north().unwrap() + convergence).abs() < 1e-3, "{position:?}");
            }
        }
        let tokyo = DVec2::new(139.7, 35.7);
        assert_eq!(
            MapPosition::on_plane(TangentPlane::touching(tokyo), tokyo).unwrap().true_north(),
            Some(0.0)
        );
    }

    #[test]
    fn a_datum_that_names_a_file_of_shifts_still_has_degrees() {
        // Each grid's false origin, with the degrees that define it.
        for (code, origin, degrees) in
            [(26_711, [500_000.0, 0.0], [-117.0, 0.0]), (27_200, [2_510_000.0, 6_023_150.0], [173.0, -41.0])]
        {
            let found = MapPosition::on_grid(Some(code), 1.0, origin.into()).degrees.unwrap();
            assert!(found.abs_diff_eq(degrees.into(), 0.003), "{found}");
        }
    }
}

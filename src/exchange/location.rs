//! The one place on the earth by which a graph's maps and studies go.

use super::MapPosition;
use super::geodesy::{Definition, TangentPlane};
use crate::base::digest::{Content, Digester};
use glam::DVec2;

/// The point of the earth that lies at the model's (0, 0, 0).
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MapOrigin {
    /// Longitude and latitude.
    Degrees(DVec2),
    /// East and north on a grid, in its unit. With no EPSG code, that is metres.
    Grid { point: DVec2, code: Option<u32> },
}

impl MapOrigin {
    /// The metres in the unit of the grid with this code. `None` if no known grid has it.
    pub fn unit_of_grid(code: u32) -> Option<f64> {
        Definition::of(code)?.metres()
    }
}

/// A graph's origin, with what follows from it.
#[derive(Clone, Copy)]
pub struct Location {
    pub origin: MapOrigin,
    /// An import chose the origin by its file's contents, so it could change with them until it is written down.
    pub is_chosen: bool,
    pub position: Option<MapPosition>,
    /// Whom the licence of the imported map asks to be named.
    pub credit: Option<&'static str>,
}

/// The credit that the Open Database License asks for.
pub const OPENSTREETMAP: &str = "Map data © OpenStreetMap contributors, ODbL, openstreetmap.org/copyright";

/// What the sun and a north arrow go by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GeoSite {
    pub longitude: f64,
    pub latitude: f64,
    /// In degrees clockwise from the model's −Z.
    pub true_north: f64,
}

impl Location {
    /// Of a graph that names its origin.
    pub fn at(origin: MapOrigin) -> Self {
        let position = match origin {
            MapOrigin::Degrees(degrees) => MapPosition::on_plane(TangentPlane::touching(degrees), degrees),
            MapOrigin::Grid { point, code } => {
                Some(MapPosition::on_grid(code, code.and_then(MapOrigin::unit_of_grid).unwrap_or(1.0), point))
            }
        };
        Self { origin, is_chosen: false, position, credit: None }
    }

    /// What an import's location makes the graph's. Writing a chosen origin down must change nothing.
    pub fn of_graph(import: &Self) -> Self {
        if import.is_chosen { Self { is_chosen: true, ..Self::at(import.origin) } } else { *import }
    }

    /// The origin, if it has yet to be written down.
    pub fn chosen_origin(&self) -> Option<MapOrigin> {
        self.is_chosen.then_some(self.origin)
    }

    pub fn site(&self) -> Option<GeoSite> {
        let [longitude, latitude] = self.degrees()?.to_array();
        Some(GeoSite { longitude, latitude, true_north: self.position?.true_north().unwrap_or_default() })
    }

    /// The site's longitude and latitude.
    pub fn degrees(&self) -> Option<DVec2> {
        self.position?.degrees
    }
}

impl Content for MapOrigin {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Degrees(degrees) => digester.add("degrees").add(&degrees.to_array()),
            Self::Grid { point, code } => digester.add("grid").add(&point.to_array()).add(code),
        };
    }
}

impl Content for Location {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.origin).add(&self.degrees().map(|degrees| degrees.to_array()));
    }
}

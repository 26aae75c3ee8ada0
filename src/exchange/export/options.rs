//! What an export is told, and what it tells.

use super::format::Format;
use super::game_engine::GameEngine;
use crate::exchange::{MapPosition, Unit, Up};
use crate::geometry::SURVEY;
use glam::DAffine3;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// The format's usual one, if `None`.
    pub up: Option<Up>,
    pub unit: Unit,
    pub grouping: Grouping,
    /// With one, assets have their levels and colliders, and each building is an asset.
    pub engine: Option<GameEngine>,
}

/// What each mesh of the file is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Grouping {
    /// An asset, or an item that is in none.
    #[default]
    Item,
    Output,
    Material,
}

#[derive(Default)]
pub struct Exported {
    /// Of what the files lack.
    pub warnings: Vec<String>,
    /// The files of meshes that were written, without those that were left as they are.
    pub written: Vec<PathBuf>,
}

impl Options {
    /// From the world to the file's axes and unit.
    pub(super) fn into_file(self, format: Format) -> DAffine3 {
        DAffine3::from_mat3(self.up.unwrap_or(format.usual_up()).axes() * self.unit.per_metre())
    }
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
    pub(super) fn map_position(&self) -> (Option<MapPosition>, Option<String>) {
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

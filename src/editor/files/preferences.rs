//! What the editor remembers from one start to the next.

use crate::base::files;
use crate::editor::dock::Dock;
use crate::exchange::Options;
use eframe::egui::Rangef;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

const FILE: &str = "preferences.ron";
/// What version 0.1 wrote. The aliases below are its names.
const OLD_FILE: &str = "preferences.json";
const MOST_RECENT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Preferences {
    #[serde(alias = "dark")]
    pub is_dark: bool,
    pub window: [f32; 2],
    /// Of the inspector.
    #[serde(alias = "side width")]
    pub side_width: f32,
    pub outliner_width: f32,
    #[serde(deserialize_with = "dock_or_default")]
    pub dock: Dock,
    pub recent: Vec<PathBuf>,
    /// Under the files of the graphs that are exported on every save.
    pub standing_exports: BTreeMap<PathBuf, StandingExport>,
}

/// An export that is repeated on every save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandingExport {
    pub path: PathBuf,
    pub options: Options,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            is_dark: true,
            window: [1440.0, 900.0],
            side_width: 264.0,
            outliner_width: 224.0,
            dock: Dock::default(),
            recent: Vec::new(),
            standing_exports: BTreeMap::new(),
        }
    }
}

/// The dock is in the format of `egui_tiles`, which may change. The other preferences must outlast that.
fn dock_or_default<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Dock, D::Error> {
    Ok(Box::<ron::value::RawValue>::deserialize(deserializer)?.into_rust().unwrap_or_default())
}

/// Where preferences, unsaved work and opened examples are kept.
pub fn home() -> Option<PathBuf> {
    std::env::var_os("CORBEL_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::data_local_dir()?.join("corbel")))
}

impl Preferences {
    /// Of either column, in points.
    pub const SIDE_WIDTHS: Rangef = Rangef { min: 200.0, max: 600.0 };

    /// A missing field has its default, and so has every field of an unreadable file.
    pub fn load(home: Option<&Path>) -> Self {
        let read = |name: &str| std::fs::read(home?.join(name)).ok();
        let saved: Option<Self> = match read(FILE) {
            Some(bytes) => ron::de::from_bytes(&bytes).ok(),
            None => read(OLD_FILE).and_then(|bytes| serde_json::from_slice(&bytes).ok()),
        };
        saved.unwrap_or_default().within_bounds()
    }

    fn within_bounds(mut self) -> Self {
        let clamp =
            |number: f32, min: f32, max: f32| if number.is_nan() { min } else { number.clamp(min, max) };
        self.window = [clamp(self.window[0], 720.0, 8192.0), clamp(self.window[1], 480.0, 8192.0)];
        self.side_width = clamp(self.side_width, Self::SIDE_WIDTHS.min, Self::SIDE_WIDTHS.max);
        self.outliner_width = clamp(self.outliner_width, Self::SIDE_WIDTHS.min, Self::SIDE_WIDTHS.max);
        self.dock = self.dock.restored();
        self.recent.truncate(MOST_RECENT);
        self
    }

    /// Preferences are a convenience, so a failure is passed over.
    pub fn save(&self, home: &Path) {
        let mut saved = self.clone();
        // RON holds only Unicode.
        saved.recent.retain(|path| path.to_str().is_some());
        saved.standing_exports.retain(|graph, export| graph.to_str().and(export.path.to_str()).is_some());
        let write = || -> Result<(), Box<dyn Error>> {
            let text = ron::ser::to_string_pretty(&saved, PrettyConfig::default())?;
            std::fs::create_dir_all(home)?;
            Ok(files::replace(&home.join(FILE), |file| writeln!(file, "{text}"))?)
        };
        write().ok();
    }

    pub fn remember(&mut self, path: &Path) {
        let path = absolute(path);
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }

    pub fn standing_export(&self, graph: &Path) -> Option<&StandingExport> {
        self.standing_exports.get(&absolute(graph))
    }

    /// Tells whether that is a change.
    pub fn set_standing_export(&mut self, graph: &Path, export: Option<StandingExport>) -> bool {
        let export = export.map(|export| StandingExport { path: absolute(&export.path), ..export });
        let before = match export.clone() {
            Some(export) => self.standing_exports.insert(absolute(graph), export),
            None => self.standing_exports.remove(&absolute(graph)),
        };
        before != export
    }
}

fn absolute(path: &Path) -> PathBuf {
    std::path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    const RELEASED: &str = r#"{
  "dark": false,
  "window": [
    1500.0,
    900.5
  ],
  "side width": 400.0,
  "graph share": 0.30000001192092896,
  "recent": [
    "/work/house.ron"
  ]
}
"#;

    #[test]
    fn a_released_file_is_read_until_a_new_one_is_saved() {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join(OLD_FILE), RELEASED).unwrap();
        let mut expected = Preferences {
            is_dark: false,
            window: [1500.0, 900.5],
            side_width: 400.0,
            recent: vec!["/work/house.ron".into()],
            ..Preferences::default()
        };
        assert_eq!(Preferences::load(Some(home.path())), expected);
        expected.side_width = 500.0;
        expected.save(home.path());
        assert_eq!(Preferences::load(Some(home.path())), expected);
    }

    #[test]
    fn missing_and_wild_values_are_made_usable() {
        let loaded = |text: &str| {
            let home = tempfile::tempdir().unwrap();
            std::fs::write(home.path().join(FILE), text).unwrap();
            Preferences::load(Some(home.path()))
        };
        let expected = Preferences {
            is_dark: false,
            side_width: 600.0,
            outliner_width: 200.0,
            ..Preferences::default()
        };
        assert_eq!(
            loaded("(is_dark: false, side_width: 9000, outliner_width: NaN, dock: (a: 1), new: 1)"),
            expected
        );
        assert_eq!(loaded("(is_dark: fal"), Preferences::default());
    }
}

//! What the editor remembers from one start to the next.

use crate::base::files;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use std::path::{Path, PathBuf};

const FILE: &str = "preferences.json";
const MOST_RECENT: usize = 8;

#[derive(Clone, PartialEq)]
pub struct Preferences {
    pub is_dark: bool,
    pub window: [f32; 2],
    pub side_width: f32,
    /// The graph's share of the height.
    pub graph_share: f32,
    pub recent: Vec<PathBuf>,
}

/// The file's contents. Released versions read and write it too, so its names are fixed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct SavedPreferences {
    #[serde(deserialize_with = "or_default")]
    dark: Option<bool>,
    #[serde(deserialize_with = "or_default")]
    window: [Option<f64>; 2],
    #[serde(rename = "side width", deserialize_with = "or_default")]
    side_width: Option<f64>,
    #[serde(rename = "graph share", deserialize_with = "or_default")]
    graph_share: Option<f64>,
    #[serde(deserialize_with = "or_default")]
    recent: Vec<PathBuf>,
}

/// One field of the wrong type must not cost the others.
fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(field: D) -> Result<T, D::Error> {
    Ok(T::deserialize(serde_json::Value::deserialize(field)?).unwrap_or_default())
}

/// Where preferences, unsaved work and opened examples are kept.
pub fn home() -> Option<PathBuf> {
    std::env::var_os("CORBEL_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::data_local_dir()?.join("corbel")))
}

impl Preferences {
    /// Whatever is missing or unreadable has its default.
    pub fn load(home: Option<&Path>) -> Self {
        let saved: SavedPreferences = home
            .and_then(|home| serde_json::from_slice(&std::fs::read(home.join(FILE)).ok()?).ok())
            .unwrap_or_default();
        let number = |saved: Option<f64>, usual: f32, min: f32, max: f32| {
            saved.map_or(usual, |number| (number as f32).clamp(min, max))
        };
        let [width, height] = saved.window;
        Self {
            is_dark: saved.dark.unwrap_or(true),
            window: [number(width, 1366.0, 720.0, 8192.0), number(height, 768.0, 480.0, 8192.0)],
            side_width: number(saved.side_width, 310.0, 250.0, 600.0),
            graph_share: number(saved.graph_share, 0.48, 0.1, 0.9),
            recent: saved.recent.into_iter().take(MOST_RECENT).collect(),
        }
    }

    /// Preferences are a convenience, so a failure is passed over.
    pub fn save(&self, home: &Path) {
        let saved = SavedPreferences {
            dark: Some(self.is_dark),
            window: self.window.map(|side| Some(side.into())),
            side_width: Some(self.side_width.into()),
            graph_share: Some(self.graph_share.into()),
            // JSON holds only Unicode.
            recent: self.recent.iter().filter(|path| path.to_str().is_some()).cloned().collect(),
        };
        let write = || {
            let text = serde_json::to_string_pretty(&saved)?;
            std::fs::create_dir_all(home)?;
            files::replace(&home.join(FILE), |file| writeln!(file, "{text}"))
        };
        write().ok();
    }

    pub fn remember(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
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

    fn loaded(text: &str) -> Preferences {
        let home = tempfile::tempdir().unwrap();
        std::fs::write(home.path().join(FILE), text).unwrap();
        Preferences::load(Some(home.path()))
    }

    #[test]
    fn a_released_file_is_read_and_written_back_unchanged() {
        let preferences = loaded(RELEASED);
        let expected = Preferences {
            is_dark: false,
            window: [1500.0, 900.5],
            side_width: 400.0,
            graph_share: 0.3,
            recent: vec!["/work/house.ron".into()],
        };
        assert!(preferences == expected);
        let home = tempfile::tempdir().unwrap();
        preferences.save(home.path());
        assert_eq!(std::fs::read_to_string(home.path().join(FILE)).unwrap(), RELEASED);
    }

    #[test]
    fn a_bad_field_costs_only_itself() {
        let usual = Preferences::load(None);
        let text = r#"{"dark": false, "window": "big", "side width": 9000, "graph share": null, "new": 1}"#;
        assert!(loaded(text) == Preferences { is_dark: false, side_width: 600.0, ..usual.clone() });
        assert!(loaded("{\"dark\": fal") == usual);
    }
}

//! What the editor remembers from one start to the next.

use crate::base::files;
use serde_json::{Value, json};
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

/// Where preferences, unsaved work and opened examples are kept.
pub fn home() -> Option<PathBuf> {
    std::env::var_os("CORBEL_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::data_local_dir()?.join("corbel")))
}

impl Preferences {
    /// Whatever is missing or unreadable has its default.
    pub fn load(home: Option<&Path>) -> Self {
        let saved: Value = home
            .and_then(|home| serde_json::from_slice(&std::fs::read(home.join(FILE)).ok()?).ok())
            .unwrap_or_default();
        let number = |value: &Value, usual: f32, min: f32, max: f32| {
            value.as_f64().map_or(usual, |number| (number as f32).clamp(min, max))
        };
        Self {
            is_dark: saved["dark"].as_bool().unwrap_or(true),
            window: [
                number(&saved["window"][0], 1366.0, 720.0, 8192.0),
                number(&saved["window"][1], 768.0, 480.0, 8192.0),
            ],
            side_width: number(&saved["side width"], 310.0, 250.0, 600.0),
            graph_share: number(&saved["graph share"], 0.48, 0.1, 0.9),
            recent: saved["recent"]
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|path| Some(path.as_str()?.into()))
                .take(MOST_RECENT)
                .collect(),
        }
    }

    /// Preferences are a convenience, so a failure is passed over.
    pub fn save(&self, home: &Path) {
        let recent: Vec<_> = self.recent.iter().filter_map(|path| path.to_str()).collect();
        let saved = json!({"dark": self.is_dark, "window": self.window, "side width": self.side_width, "graph share": self.graph_share, "recent": recent});
        std::fs::create_dir_all(home)
            .and_then(|()| files::replace(&home.join(FILE), |file| writeln!(file, "{saved:#}")))
            .ok();
    }

    pub fn remember(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.recent.retain(|other| *other != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}

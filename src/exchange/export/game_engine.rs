//! The names by which each game engine knows a level or a collider.

/// A game engine that an export can be made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum GameEngine {
    /// Colliders end in -colonly or -convcolonly
    Godot,
    /// Levels end in _LOD0, _LOD1 and so on
    Unity,
    /// Colliders are convex, and start with UCX_
    Unreal,
}

/// Godot makes something else of a node or a material whose name ends in one of these everyday words.
/// Its other hints, such as `-navmesh`, are only ever typed on purpose.
const GODOT_HINTS: [&str; 8] = ["col", "occ", "vehicle", "wheel", "rigid", "loop", "cycle", "alpha"];

impl GameEngine {
    /// Whether it switches between levels that it finds in one file. Any other would show them all at once.
    pub(crate) fn reads_levels(self) -> bool {
        self == Self::Unity
    }

    pub(super) fn needs_convex_colliders(self) -> bool {
        self == Self::Unreal
    }

    pub(super) fn level_name(asset: &str, number: usize) -> String {
        format!("{asset}_LOD{number}")
    }

    pub(super) fn collider_name(self, asset: &str, number: usize, is_convex: bool) -> String {
        match self {
            Self::Godot if is_convex => format!("{asset}-convcolonly"),
            Self::Godot => format!("{asset}-colonly"),
            // Unity knows no collider by its name.
            Self::Unity => format!("{asset}_collider"),
            Self::Unreal => format!("UCX_{asset}_{number:02}"),
        }
    }

    /// A user's name, spelled so that the engine takes nothing in it for an order: `water_wheel` is no car's wheel.
    pub(super) fn spelled(engine: Option<Self>, name: &str) -> String {
        let mut name = name.to_owned();
        if engine == Some(Self::Godot) {
            name = name.replace('$', " ");
            let stem =
                name.trim_end_matches(|letter: char| letter.is_ascii_digit() || " ._".contains(letter));
            if let Some(gap) = stem.rfind(['-', '_', '.'])
                && GODOT_HINTS.iter().any(|hint| hint.eq_ignore_ascii_case(&stem[gap + 1..]))
            {
                name.replace_range(gap..=gap, " ");
            }
        }
        name
    }
}

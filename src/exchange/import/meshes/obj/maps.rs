//! The statements of an MTL file that name pictures.

use super::statements::{Statement, statements};
use crate::base::text::Decoded;
use glam::{Affine2, Vec2};

pub struct Map {
    pub file: String,
    /// Of the UVs.
    pub transform: Affine2,
}

impl Map {
    /// Options come first, and the rest is the file's name, which may hold spaces.
    pub fn of(statement: &Statement) -> Option<Self> {
        let keyword = statement.keyword.as_str();
        if !keyword.starts_with("map_") && !["bump", "disp", "decal", "norm", "refl"].contains(&keyword) {
            return None;
        }
        let mut words = statement.rest.split_whitespace().peekable();
        let mut scale = Vec2::ONE;
        let mut offset = Vec2::ZERO;
        while let Some(option) = words.next_if(|word| word.starts_with('-')) {
            let number = || words.next_if(|word| word.parse::<f32>().is_ok())?.parse().ok();
            let numbers: Vec<f32> = std::iter::from_fn(number).collect();
            let pair =
                |usual: f32| Vec2::from([0, 1].map(|axis| numbers.get(axis).copied().unwrap_or(usual)));
            match option {
                "-s" => scale = pair(1.0),
                "-o" => offset = pair(0.0),
                // It takes a word, such as `on`.
                _ if numbers.is_empty() => drop(words.next()),
                _ => {}
            }
        }
        let file = words.collect::<Vec<_>>().join(" ").trim_matches('"').replace('\\', "/");
        Some(Self { file, transform: Affine2::from_scale_angle_translation(scale, 0.0, offset) })
    }
}

/// The pictures that an MTL file names.
pub fn picture_names(bytes: &[u8]) -> Vec<String> {
    statements(&Decoded::new(bytes).text).filter_map(|statement| Some(Map::of(&statement)?.file)).collect()
}

/// Where a library's picture may be, from the OBJ file's folder. A path from another machine is sought beside the library.
pub fn picture_places(library: &str, picture: &str) -> [String; 2] {
    let folder = library.rfind(['/', '\\']).map_or("", |end| &library[..=end]);
    let own_name = picture.rsplit('/').next().unwrap_or(picture);
    let is_relative = !picture.starts_with('/') && !picture.contains(':');
    [if is_relative { picture } else { own_name }, own_name].map(|name| format!("{folder}{name}"))
}

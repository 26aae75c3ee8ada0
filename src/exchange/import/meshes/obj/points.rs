//! The lists that the faces of an OBJ file index into.

use super::statements::Statement;
use crate::exchange::import::error::{ImportError, Result, malformed};
use crate::shape::Colour;
use glam::{DVec2, DVec3, Vec2, Vec3};

pub fn fault(statement: &Statement, cause: &str) -> ImportError {
    malformed("OBJ")(format!("line {} {cause}", statement.line))
}

#[derive(Default)]
pub struct Points {
    pub positions: Vec<DVec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    /// By position, up to the last that has one. In sRGB, from 0 to 1 or to 255.
    colours: Vec<Option<Vec3>>,
}

/// A face's corner, with indices from 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Corner {
    pub position: u32,
    pub uv: Option<u32>,
    pub normal: Option<u32>,
}

/// How long each list was at some line. Negative indices count back from there.
#[derive(Default)]
pub struct Counts {
    pub positions: usize,
    pub uvs: usize,
    pub normals: usize,
}

impl Points {
    /// Passes over statements of other kinds.
    pub fn add(&mut self, statement: &Statement, decimal_comma: bool) -> Result<()> {
        let keyword = statement.keyword.as_str();
        if !matches!(keyword, "v" | "vt" | "vn") {
            return Ok(());
        }
        match (keyword, &statement.numbers(decimal_comma)?[..]) {
            ("v", &[x, y, z, ref rest @ ..]) => {
                if let [red, green, blue, ..] = *rest {
                    self.colours.resize(self.positions.len(), None);
                    self.colours.push(Some(DVec3::new(red, green, blue).as_vec3()));
                }
                self.positions.push(DVec3::new(x, y, z));
            }
            ("vn", &[x, y, z, ..]) => self.normals.push(DVec3::new(x, y, z).as_vec3()),
            ("vt", &[u]) => self.uvs.push(DVec2::new(u, 0.0).as_vec2()),
            ("vt", &[u, v, ..]) => self.uvs.push(DVec2::new(u, v).as_vec2()),
            ("vt", _) => return Err(fault(statement, "needs a number")),
            _ => return Err(fault(statement, "needs three numbers")),
        }
        Ok(())
    }

    /// Each position's colour as linear light. It is empty if none has one.
    pub fn linear_colours(&self) -> Vec<Option<DVec3>> {
        let is_bytes = self.colours.iter().flatten().any(|colour| colour.max_element() > 1.5);
        let scale = if is_bytes { 1.0 } else { 255.0 };
        let linear =
            |colour: Vec3| DVec3::from(Colour((colour * scale).round().as_u8vec3().to_array()).linear());
        self.colours.iter().map(|colour| colour.map(linear)).collect()
    }

    /// Reads `position`, `position/uv`, `position//normal` or `position/uv/normal`. The error is the cause.
    pub fn corner(&self, word: &str, so_far: &Counts) -> std::result::Result<Corner, &'static str> {
        let mut parts = word.split('/');
        let mut index = |so_far: usize, length: usize| {
            let written: i64 = match parts.next().unwrap_or_default() {
                "" => 0,
                digits => digits.parse().map_err(|_| "has a corner that cannot be read")?,
            };
            // Some programs write indices for a list that they leave out.
            if written == 0 || length == 0 {
                return Ok(None);
            }
            let index = if written < 0 { so_far as i64 + written } else { written - 1 };
            if (0..length as i64).contains(&index) { Ok(Some(index as u32)) } else { Err(MISSING) }
        };
        Ok(Corner {
            position: index(so_far.positions, self.positions.len())?.ok_or(MISSING)?,
            uv: index(so_far.uvs, self.uvs.len())?,
            normal: index(so_far.normals, self.normals.len())?,
        })
    }
}

const MISSING: &str = "names a vertex that is not there";

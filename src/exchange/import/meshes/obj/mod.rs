//! Wavefront OBJ: its [`statements`] give lists of [`points`], faces among those, and the [`materials`] of MTL files.

mod maps;
mod materials;
mod points;
mod statements;

use super::options::MeshOptions;
use super::soup::{FaceGroup, Origin, Scene, Soup};
use crate::base::limits;
use crate::base::text::Decoded;
use crate::exchange::import::error::{Result, malformed};
use crate::exchange::import::imported::Skipped;
use crate::geometry::Vertex;
pub use maps::{picture_names, picture_places};
use materials::Library;
use points::{Corner, Counts, Points, fault};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use smol_str::SmolStr;
use statements::{Statement, statements};

/// Statements that only guide a renderer, or belong to a free-form shape that is counted once.
const PASSED_OVER: [&str; 24] = [
    "mtllib", "s", "mg", "vp", "cstype", "deg", "bmat", "step", "curv2", "parm", "trim", "hole", "scrv",
    "sp", "end", "con", "bevel", "c_interp", "d_interp", "lod", "ctech", "stech", "usemap", "maplib",
];

#[derive(Default)]
struct Reader {
    points: Points,
    library: Library,
    so_far: Counts,
    soup: Soup,
    skipped: Skipped,
    object_name: SmolStr,
    group_name: SmolStr,
    material_name: SmolStr,
    /// What the present material does to UVs.
    uv_transform: glam::Affine2,
    unknown_materials: FxHashSet<SmolStr>,
    /// How many `o` statements there have been.
    objects: u32,
    /// How many `o` and `g` statements there have been.
    groups: u32,
    /// Whether the soup's last group still has the names and the material of the next face.
    is_in_run: bool,
    /// What the faces of this run have put in the soup. Runs share nothing until they are welded.
    position_of: FxHashMap<u32, u32>,
    vertex_of: FxHashMap<Corner, u32>,
}

pub fn libraries(bytes: &[u8]) -> Vec<String> {
    let decoded = Decoded::new(bytes);
    let listed = statements(&decoded.text).filter(|statement| statement.keyword == "mtllib");
    listed
        .flat_map(|statement| materials::file_names(&statement.rest).map(str::to_owned).collect::<Vec<_>>())
        .collect()
}

pub fn read(bytes: &[u8], options: &MeshOptions) -> Result<Scene> {
    let decoded = Decoded::new(bytes);
    let (text, warning) = without_cut_off_face(&decoded.text);
    let mut reader = Reader::default();
    // A face may come before its points, so those are gathered first.
    for statement in statements(text) {
        reader.points.add(&statement, options.decimal_comma)?;
        if statement.keyword == "mtllib" {
            reader.library.load(&statement.rest, &decoded, options, &mut reader.skipped);
        }
    }
    if reader.points.positions.is_empty() {
        return Err(malformed("OBJ")("it has no vertices"));
    }
    for statement in statements(text) {
        reader.follow(&statement)?;
    }
    let Reader { mut soup, mut skipped, points, unknown_materials, .. } = reader;
    skipped.add("undefined material", unknown_materials.len());
    let colours = points.linear_colours();
    if !colours.is_empty() {
        let colour_of = |origin: &Origin| colours.get(origin.index as usize).copied().flatten();
        soup.tint(&soup.origins.iter().map(colour_of).collect::<Vec<_>>());
    }
    Ok(Scene { warning, doubtful_encoding: decoded.doubtful_encoding(), ..Scene::of(soup, skipped) })
}

/// OBJ has no end mark, so a last face with no line end and too few indices is the only sign of a cut.
fn without_cut_off_face(text: &str) -> (&str, Option<String>) {
    let (before, last) = text.split_at(text.rfind('\n').map_or(0, |end| end + 1));
    let Some(face) = statements(last).next().filter(|statement| statement.keyword == "f") else {
        return (text, None);
    };
    let corners: Vec<&str> = face.arguments().split_whitespace().collect();
    let indices = |corner: &str| corner.split('/').filter(|index| !index.is_empty()).count();
    if matches!(corners[..], [first, _, .., last] if indices(last) >= indices(first)) {
        return (text, None);
    }
    let line = text.lines().count();
    (before, Some(format!("line {line} ends in the middle of a face, so the file is probably cut off")))
}

impl Reader {
    fn follow(&mut self, statement: &Statement) -> Result<()> {
        let name = || SmolStr::new(&statement.rest);
        match statement.keyword.as_str() {
            "v" => self.so_far.positions += 1,
            "vt" => self.so_far.uvs += 1,
            "vn" => self.so_far.normals += 1,
            "f" | "fo" => self.face(statement)?,
            "o" => {
                self.object_name = name();
                self.group_name = SmolStr::default();
                self.objects += 1;
                self.groups += 1;
                self.is_in_run = false;
            }
            "g" => {
                self.group_name = name();
                self.groups += 1;
                self.is_in_run = false;
            }
            "usemtl" => {
                self.is_in_run &= self.material_name == name();
                self.material_name = name();
            }
            "l" => self.skipped.add("line", 1),
            "p" => self.skipped.add("point", statement.arguments().split_whitespace().count()),
            "curv" | "surf" => self.skipped.add("free-form shape", 1),
            other => self.skipped.add("unknown statement", usize::from(!PASSED_OVER.contains(&other))),
        }
        Ok(())
    }

    fn face(&mut self, statement: &Statement) -> Result<()> {
        let corners =
            statement.arguments().split_whitespace().map(|word| self.points.corner(word, &self.so_far));
        let corners: SmallVec<[Corner; 8]> =
            corners.collect::<std::result::Result<_, _>>().map_err(|cause| fault(statement, cause))?;
        if corners.len() < 3 {
            self.skipped.add("collapsed face", 1);
            return Ok(());
        }
        if !self.is_in_run {
            self.begin_run();
        }
        let ring: SmallVec<[u32; 8]> = corners.into_iter().map(|corner| self.vertex(corner)).collect();
        self.soup.polygon(&ring, self.soup.groups.len() as u32 - 1);
        Ok(limits::TRIANGLES.check(self.soup.triangles.len())?)
    }

    fn begin_run(&mut self) {
        let material = self.library.material(&self.material_name);
        self.uv_transform = self.library.uv_transform(&self.material_name);
        // Blender writes these for faces that have none.
        if material.is_none() && !["", "(null)", "None"].contains(&self.material_name.as_str()) {
            self.unknown_materials.insert(self.material_name.clone());
        }
        let (name, parent) = if self.group_name.is_empty() {
            (self.object_name.clone(), SmolStr::default())
        } else {
            (self.group_name.clone(), self.object_name.clone())
        };
        self.soup.groups.push(FaceGroup { name, parent, material });
        self.position_of = FxHashMap::default();
        self.vertex_of = FxHashMap::default();
        self.is_in_run = true;
    }

    fn vertex(&mut self, corner: Corner) -> u32 {
        let soup = &mut self.soup;
        *self.vertex_of.entry(corner).or_insert_with(|| {
            let position = *self.position_of.entry(corner.position).or_insert_with(|| {
                soup.positions.push(self.points.positions[corner.position as usize]);
                soup.origins.push(Origin {
                    object: self.objects,
                    group: self.groups,
                    index: corner.position,
                });
                soup.positions.len() as u32 - 1
            });
            soup.vertices.push(Vertex {
                position,
                normal: corner.normal.map(|index| self.points.normals[index as usize]).unwrap_or_default(),
                uv: corner
                    .uv
                    .map(|index| self.uv_transform.transform_point2(self.points.uvs[index as usize]))
                    .unwrap_or_default(),
            });
            soup.vertices.len() as u32 - 1
        })
    }
}

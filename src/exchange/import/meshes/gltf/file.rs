//! Opening a glTF file. Only what bears on shape and colour is parsed, so nothing else can keep it from opening.

use super::materials::MaterialEntry;
use super::nodes::Node;
use super::textures::{Catalogue, ImageEntry, TextureEntry};
use crate::base::text::Decoded;
use crate::exchange::import::error::{ImportError, Result, guarded, malformed};
use crate::exchange::import::imported::Skipped;
use encoding_rs::Encoding;
use gltf::json::Root;
use gltf::json::validation::Checked;
use gltf::{Document, Glb, Semantic};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::borrow::Cow;

pub const FORMAT: &str = "glTF";

/// The extensions that bear on shape and are read.
const READ: [&str; 3] = ["EXT_mesh_gpu_instancing", "KHR_mesh_quantization", "KHR_node_visibility"];

/// An extension with one of these in its name is about something other than shape.
const OTHER_TOPICS: &str = "animation audio blend camera collision environment feature hoverability image \
    interactivity light lod material metadata physics selectability shader technique texture xmp";

pub fn fault(cause: impl ToString) -> ImportError {
    malformed(FORMAT)(cause)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Contents {
    asset: Option<gltf::json::Asset>,
    extensions_used: Vec<String>,
    extensions_required: Vec<String>,
    scene: usize,
    scenes: Vec<SceneNodes>,
    nodes: Vec<Node>,
    meshes: Vec<gltf::json::Mesh>,
    materials: Vec<MaterialEntry>,
    accessors: Vec<gltf::json::Accessor>,
    buffer_views: Vec<gltf::json::buffer::View>,
    buffers: Vec<gltf::json::Buffer>,
    textures: Vec<TextureEntry>,
    images: Vec<ImageEntry>,
    animations: Vec<IgnoredAny>,
    skins: Vec<IgnoredAny>,
    cameras: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct SceneNodes {
    #[serde(default)]
    nodes: Vec<usize>,
}

pub struct File<'a> {
    /// Its meshes and buffers.
    pub document: Document,
    pub materials: Vec<MaterialEntry>,
    pub catalogue: Catalogue,
    pub nodes: Vec<Node>,
    pub roots: Vec<usize>,
    /// The second chunk of a GLB.
    pub binary: Option<&'a [u8]>,
    pub skipped: Skipped,
    pub doubtful_encoding: Option<&'static Encoding>,
}

struct Chunks<'a> {
    json: Cow<'a, [u8]>,
    binary: Option<&'a [u8]>,
}

fn chunks(bytes: &[u8]) -> Result<Chunks<'_>> {
    let Some(&[_version, length]) =
        bytes.strip_prefix(b"glTF").and_then(|rest| rest.as_chunks().0.first_chunk())
    else {
        return Ok(Chunks { json: bytes.into(), binary: None });
    };
    let length = u32::from_le_bytes(length) as usize;
    if !(20..=bytes.len()).contains(&length) {
        return Err(fault(format!("it should have {length} bytes, and has {}", bytes.len())));
    }
    let glb = guarded(FORMAT, || Glb::from_slice(&bytes[..length]).map_err(fault))?;
    let binary = if let Some(Cow::Borrowed(binary)) = glb.bin { Some(binary) } else { None };
    Ok(Chunks { json: glb.json, binary })
}

/// Whether an extension that is not read may change a shape.
fn may_bear_on_shape(extension: &str) -> bool {
    let name = extension.to_lowercase();
    !READ.contains(&extension) && !OTHER_TOPICS.split_whitespace().any(|topic| name.contains(topic))
}

fn is_compression(extension: &str) -> bool {
    extension.ends_with("_compression")
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let Chunks { json, binary } = chunks(bytes)?;
        let decoded = Decoded::new(&json);
        // Some programs pad the chunk with zeros.
        let mut contents: Contents =
            serde_json::from_str(decoded.text.trim_end_matches('\0')).map_err(fault)?;
        if let Some(name) = contents.extensions_required.iter().find(|name| may_bear_on_shape(name)) {
            let advice =
                if is_compression(name) { "export it uncompressed" } else { "export it without that" };
            return Err(ImportError::Refused(format!(
                "it needs {name}, which Corbel does not read; {advice}"
            )));
        }
        let mut skipped = contents.skipped();
        let roots = contents.roots()?;
        let nodes = std::mem::take(&mut contents.nodes);
        let catalogue = Catalogue {
            textures: std::mem::take(&mut contents.textures),
            images: std::mem::take(&mut contents.images),
        };
        let materials = std::mem::take(&mut contents.materials);
        let root = contents.into_root(materials.len(), &mut skipped)?;
        let document = guarded(FORMAT, || Document::from_json(root).map_err(fault))?;
        Ok(Self {
            document,
            materials,
            catalogue,
            nodes,
            roots,
            binary,
            skipped,
            doubtful_encoding: decoded.doubtful_encoding(),
        })
    }
}

impl Contents {
    fn skipped(&self) -> Skipped {
        let mut skipped = Skipped::default();
        skipped.add("animation", self.animations.len());
        skipped.add("skin", self.skins.len());
        skipped.add("camera", self.cameras.len());
        skipped.add("other scene", self.scenes.len().saturating_sub(1));
        // Where compression is not required, the file holds the plain data too.
        for name in
            self.extensions_used.iter().filter(|name| may_bear_on_shape(name) && !is_compression(name))
        {
            skipped.add(&format!("{name} extension"), 1);
        }
        skipped
    }

    /// Those of the chosen scene, or with no scene all nodes that have no parent.
    fn roots(&self) -> Result<Vec<usize>> {
        if self.scenes.is_empty() {
            let children: rustc_hash::FxHashSet<&usize> =
                self.nodes.iter().flat_map(|node| &node.children).collect();
            return Ok((0..self.nodes.len()).filter(|node| !children.contains(node)).collect());
        }
        let scene =
            self.scenes.get(self.scene).ok_or_else(|| fault(format!("there is no scene {}", self.scene)))?;
        Ok(scene.nodes.clone())
    }

    /// What the crate is to check: with blank materials, and no attribute that it does not know.
    fn into_root(self, material_count: usize, skipped: &mut Skipped) -> Result<Root> {
        let Self { asset, mut meshes, accessors, buffer_views, buffers, .. } = self;
        let materials = vec![gltf::json::Material::default(); material_count];
        for mesh in &mut meshes {
            let count = mesh.primitives.len();
            mesh.primitives
                .retain(|primitive| primitive.attributes.contains_key(&Checked::Valid(Semantic::Positions)));
            skipped.add("empty primitive", count - mesh.primitives.len());
            for primitive in &mut mesh.primitives {
                primitive.attributes.retain(|name, _| matches!(name, Checked::Valid(_)));
            }
        }
        let asset = asset.ok_or_else(|| fault("it has no `asset`"))?;
        Ok(Root { asset, meshes, materials, accessors, buffer_views, buffers, ..Root::default() })
    }
}

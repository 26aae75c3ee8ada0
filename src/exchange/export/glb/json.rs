//! The JSON chunk, written one entry at a time.

use super::layout::{Array, Layout, Leaf, Painted, Parent, Primitive};
use super::materials::EMISSIVE_STRENGTH;
use crate::exchange::export::names::made_distinct;
use glam::DVec3;
use serde::Serialize;
use serde_json::json;
use std::io::{self, Write};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const LINEAR: u32 = 9729;
const LINEAR_MIPMAP_LINEAR: u32 = 9987;

#[derive(Default, Serialize)]
struct Node<'a> {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    mesh: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    children: Option<&'a [usize]>,
}

#[derive(Serialize)]
struct Mesh {
    name: String,
    primitives: Vec<MeshPrimitive>,
}

#[derive(Serialize)]
struct MeshPrimitive {
    attributes: Attributes,
    indices: usize,
    material: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "UPPERCASE")]
struct Attributes {
    position: usize,
    normal: usize,
    texcoord_0: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    tangent: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    buffer_view: usize,
    component_type: u32,
    count: usize,
    r#type: &'static str,
    // As `f64`, so that they equal the stored numbers for a reader of either width.
    #[serde(skip_serializing_if = "Option::is_none")]
    min: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max: Option<[f64; 3]>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct BufferView {
    buffer: usize,
    byte_offset: usize,
    byte_length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u32>,
}

pub fn write(layout: &Layout, file: &mut impl Write) -> io::Result<()> {
    let generator = concat!("Corbel ", env!("CARGO_PKG_VERSION"));
    write!(file, r#"{{"asset":{{"version":"2.0","generator":"{generator}"}},"scene":0"#)?;
    list(file, "scenes", [json!({"nodes": layout.roots})])?;
    list(file, "buffers", [json!({"byteLength": layout.buffer_bytes()})])?;
    if layout.materials.described.iter().any(|material| material.get("extensions").is_some()) {
        list(file, "extensionsUsed", [EMISSIVE_STRENGTH])?;
    }
    let leaves = layout.leaves.iter().map(|leaf| leaf_node(layout, leaf));
    list(file, "nodes", leaves.chain(layout.parents.iter().map(parent_node)))?;
    list(file, "meshes", layout.meshes.values().map(|painted| mesh(layout, painted)))?;
    list(file, "materials", &layout.materials.described)?;
    write_pictures(layout, file)?;
    // Each array has one accessor and one view, both numbered as the array is.
    let arrays = || {
        layout.primitives.iter().flat_map(|primitive| primitive.arrays().map(move |array| (primitive, array)))
    };
    list(
        file,
        "accessors",
        arrays().enumerate().map(|(view, (primitive, array))| accessor(primitive, array, view)),
    )?;
    let mut end = 0;
    let view = |(primitive, array): (&Primitive, Array)| {
        let byte_length = primitive.bytes(array);
        let target = if array == Array::Indices { ELEMENT_ARRAY_BUFFER } else { ARRAY_BUFFER };
        end += byte_length;
        BufferView { buffer: 0, byte_offset: end - byte_length, byte_length, target: Some(target) }
    };
    let picture_views = layout.materials.pictures.values().scan(layout.array_bytes, |end, picture| {
        let byte_length = picture.bytes.len();
        let byte_offset = std::mem::replace(end, *end + byte_length.next_multiple_of(4));
        Some(BufferView { buffer: 0, byte_offset, byte_length, target: None })
    });
    list(file, "bufferViews", arrays().map(view).chain(picture_views))?;
    file.write_all(b"}")
}

fn write_pictures(layout: &Layout, file: &mut impl Write) -> io::Result<()> {
    let pictures = &layout.materials.pictures;
    if pictures.is_empty() {
        return Ok(());
    }
    let names = made_distinct(pictures.values().map(|picture| picture.name.to_string()));
    let images = (layout.array_count..).zip(pictures.values()).zip(names).map(|((view, picture), name)| {
        json!({"name": name, "bufferView": view, "mimeType": picture.format.to_mime_type()})
    });
    list(file, "images", images)?;
    list(file, "samplers", [json!({"magFilter": LINEAR, "minFilter": LINEAR_MIPMAP_LINEAR})])?;
    list(file, "textures", (0..pictures.len()).map(|image| json!({"sampler": 0, "source": image})))
}

/// A further member of the top object.
fn list(file: &mut impl Write, name: &str, entries: impl IntoIterator<Item: Serialize>) -> io::Result<()> {
    write!(file, r#","{name}":"#)?;
    Ok(serde::Serializer::collect_seq(&mut serde_json::Serializer::new(file), entries)?)
}

fn leaf_node(layout: &Layout, leaf: &Leaf) -> Node<'static> {
    let (scale, rotation, translation) = layout.matrix(leaf).to_scale_rotation_translation();
    Node {
        name: leaf.part.name(),
        mesh: Some(leaf.mesh),
        translation: (translation != DVec3::ZERO).then(|| translation.to_array()),
        rotation: (rotation.xyz() != DVec3::ZERO).then(|| rotation.normalize().to_array()),
        scale: (!scale.abs_diff_eq(DVec3::ONE, 1e-12)).then(|| scale.to_array()),
        children: None,
    }
}

fn parent_node<'a>(parent: &'a Parent) -> Node<'a> {
    Node {
        name: parent.name.to_owned(),
        translation: (parent.translation != DVec3::ZERO).then(|| parent.translation.to_array()),
        children: Some(&parent.children),
        ..Node::default()
    }
}

fn mesh(layout: &Layout, painted: &Painted) -> Mesh {
    let primitive = |index: usize| {
        let primitive = &layout.primitives[index];
        let [position, normal, texcoord_0, indices, tangent] =
            Array::ALL.map(|array| primitive.first_array + array as usize);
        let tangent = primitive.arrays().any(|array| array == Array::Tangents).then_some(tangent);
        let material = layout.material_index(painted.part, primitive.slot);
        MeshPrimitive { attributes: Attributes { position, normal, texcoord_0, tangent }, indices, material }
    };
    Mesh { name: painted.part.name(), primitives: painted.primitives.clone().map(primitive).collect() }
}

fn accessor(primitive: &Primitive, array: Array, buffer_view: usize) -> Accessor {
    let (shape, component_type) = match array {
        Array::Positions | Array::Normals => ("VEC3", FLOAT),
        Array::Tangents => ("VEC4", FLOAT),
        Array::Uvs => ("VEC2", FLOAT),
        Array::Indices => ("SCALAR", UNSIGNED_INT),
    };
    let [min, max] = [primitive.min, primitive.max]
        .map(|bound| (array == Array::Positions).then(|| bound.as_dvec3().to_array()));
    Accessor { buffer_view, component_type, count: primitive.count(array), r#type: shape, min, max }
}

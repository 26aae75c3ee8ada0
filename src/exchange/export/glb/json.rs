//! The JSON chunk, from the types of `gltf-json`. It is written one entry at a time, so that it is never held whole.

use super::layout::{self, Array, Layout, Painted, Pictures, Primitive};
use crate::exchange::export::palette::{picture_file, picture_name};
use crate::shape::Scalar;
use glam::{DVec3, Vec3};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::image::MimeType;
use gltf::json::mesh::{self, Mode, Semantic};
use gltf::json::texture::{MagFilter, MinFilter, Sampler};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Image, Index, Mesh};
use percent_encoding::{CONTROLS, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Map, Value, json};
use std::io::{self, Write};

/// The crate's node holds `f32`, which would move an item by a quarter of a millimetre at the edge of its site.
#[derive(Serialize)]
struct Node<'a> {
    name: &'a str,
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
    #[serde(skip_serializing_if = "Map::is_empty")]
    extras: Map<String, Value>,
}

pub fn write(layout: &Layout, file: &mut impl Write) -> io::Result<()> {
    let generator = concat!("Corbel ", env!("CARGO_PKG_VERSION"));
    let credit = layout.credit.map(|credit| format!(r#","copyright":{}"#, json!(credit))).unwrap_or_default();
    write!(file, r#"{{"asset":{{"version":"2.0","generator":"{generator}"{credit}}},"scene":0"#)?;
    list(file, "scenes", [json!({"nodes": layout.roots})])?;
    list(file, "nodes", layout.nodes.iter().map(node))?;
    // No list may be empty.
    if layout.meshes.is_empty() {
        return file.write_all(b"}");
    }
    list(file, "buffers", [json!({"byteLength": layout.buffer_bytes()})])?;
    if layout.materials.described.iter().any(|material| material.extensions.is_some()) {
        list(file, "extensionsUsed", ["KHR_materials_emissive_strength"])?;
    }
    list(file, "meshes", layout.meshes.values().map(|painted| mesh(layout, painted)))?;
    list(file, "materials", &layout.materials.described)?;
    write_pictures(layout, file)?;
    // Each array has one accessor and one view, both numbered as the array is.
    let arrays = || {
        layout.primitives.iter().flat_map(|primitive| primitive.arrays().map(move |array| (primitive, array)))
    };
    let accessors = arrays().enumerate().map(|(view, (primitive, array))| accessor(primitive, array, view));
    list(file, "accessors", accessors)?;
    let of_arrays = arrays().map(|(primitive, array)| {
        let target = if array == Array::Indices { Target::ElementArrayBuffer } else { Target::ArrayBuffer };
        (primitive.bytes(array), Some(target))
    });
    let of_pictures = layout.embedded_pictures().map(|picture| (picture.len(), None));
    let mut end = 0;
    let views = of_arrays.chain(of_pictures).map(|(length, target)| {
        let start = end;
        end += length.next_multiple_of(4);
        view(start, length, target)
    });
    list(file, "bufferViews", views)?;
    file.write_all(b"}")
}

fn write_pictures(layout: &Layout, file: &mut impl Write) -> io::Result<()> {
    let pictures = &layout.materials.pictures;
    if pictures.is_empty() {
        return Ok(());
    }
    let images = (layout.array_count..).zip(pictures.values()).map(|(view, picture)| {
        let (buffer_view, uri) = match layout.pictures {
            Pictures::Embedded => (Some(index(view)), None),
            Pictures::InFolder(folder) => {
                (None, Some(format!("{folder}/{}", utf8_percent_encode(&picture_file(picture), CONTROLS))))
            }
        };
        Image {
            name: Some(picture_name(picture)),
            buffer_view,
            mime_type: Some(MimeType(picture.format.to_mime_type().to_owned())),
            uri,
            extensions: None,
            extras: Default::default(),
        }
    });
    list(file, "images", images)?;
    let sampler = Sampler {
        mag_filter: Some(Valid(MagFilter::Linear)),
        min_filter: Some(Valid(MinFilter::LinearMipmapLinear)),
        ..Sampler::default()
    };
    list(file, "samplers", [sampler])?;
    list(file, "textures", (0..pictures.len()).map(|image| json!({"sampler": 0, "source": image})))
}

/// A further member of the top object.
fn list(file: &mut impl Write, name: &str, entries: impl IntoIterator<Item: Serialize>) -> io::Result<()> {
    write!(file, r#","{name}":"#)?;
    Ok(serde::Serializer::collect_seq(&mut serde_json::Serializer::new(file), entries)?)
}

fn node<'a>(node: &'a layout::Node) -> Node<'a> {
    let (scale, rotation, translation) = node.matrix.to_scale_rotation_translation();
    let extra = |(name, value): (smol_str::SmolStr, Scalar)| (name.to_string(), value.to_json());
    Node {
        name: &node.name,
        mesh: node.mesh,
        translation: (translation != DVec3::ZERO).then(|| translation.to_array()),
        rotation: (rotation.xyz() != DVec3::ZERO).then(|| rotation.normalize().to_array()),
        scale: (!scale.abs_diff_eq(DVec3::ONE, 1e-12)).then(|| scale.to_array()),
        children: (!node.children.is_empty()).then_some(&node.children),
        extras: node.extras.iter().flat_map(|tags| tags.iter()).map(extra).collect(),
    }
}

fn index<T>(number: usize) -> Index<T> {
    Index::new(number as u32)
}

fn mesh(layout: &Layout, painted: &Painted) -> Mesh {
    let described = |(primitive, &material): (&Primitive, &usize)| {
        let accessor = |array: Array| index(primitive.first_array + array as usize);
        let attribute = |array: Array| {
            let semantic = match array {
                Array::Positions => Semantic::Positions,
                Array::Normals => Semantic::Normals,
                Array::Uvs => Semantic::TexCoords(0),
                Array::Tangents => Semantic::Tangents,
                Array::Indices => return None,
            };
            Some((Valid(semantic), accessor(array)))
        };
        mesh::Primitive {
            attributes: primitive.arrays().filter_map(attribute).collect(),
            indices: Some(accessor(Array::Indices)),
            material: Some(index(material)),
            mode: Valid(Mode::Triangles),
            targets: None,
            extensions: None,
            extras: Default::default(),
        }
    };
    Mesh {
        name: Some(painted.name.to_owned()),
        primitives: layout.primitives[painted.primitives.clone()]
            .iter()
            .zip(&painted.materials)
            .map(described)
            .collect(),
        weights: None,
        extensions: None,
        extras: Default::default(),
    }
}

fn accessor(primitive: &Primitive, array: Array, view: usize) -> Accessor {
    let (shape, component) = match array {
        Array::Positions | Array::Normals => (Type::Vec3, ComponentType::F32),
        Array::Tangents => (Type::Vec4, ComponentType::F32),
        Array::Uvs => (Type::Vec2, ComponentType::F32),
        Array::Indices if primitive.has_short_indices() => (Type::Scalar, ComponentType::U16),
        Array::Indices => (Type::Scalar, ComponentType::U32),
    };
    // The bounds are given as `f64`, so that they equal the stored numbers for a reader of either width.
    let bound = |corner: Vec3| (array == Array::Positions).then(|| json!(corner.as_dvec3().to_array()));
    Accessor {
        buffer_view: Some(index(view)),
        count: primitive.count(array).into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(shape),
        min: bound(primitive.min),
        max: bound(primitive.max),
        byte_offset: None,
        name: None,
        normalized: false,
        sparse: None,
        extensions: None,
        extras: Default::default(),
    }
}

fn view(start: usize, length: usize, target: Option<Target>) -> View {
    View {
        buffer: index(0),
        byte_offset: Some(start.into()),
        byte_length: length.into(),
        target: target.map(Valid),
        byte_stride: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    }
}

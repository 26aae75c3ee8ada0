//! Binary glTF 2.0. Items that share geometry and paint share a mesh.

use super::Part;
use crate::base::digest::Digest;
use crate::geometry::{Closure, Mesh};
use crate::shape::Material;
use glam::{DAffine3, DMat3, DVec3, Vec3};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use std::io::{self, Write};

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";

/// Geometry in the buffer.
struct Stored {
    /// What was taken off its positions.
    centre: DVec3,
    /// Each slot with a primitive that lacks only its material.
    primitives: Vec<(u32, Value)>,
}

#[derive(Default)]
struct Builder {
    buffer: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    stored: FxHashMap<Digest, Stored>,
    materials: IndexMap<Digest, Value>,
    meshes: IndexMap<Digest, Value>,
}

pub fn write(parts: &[Part], file: &mut dyn Write) -> io::Result<()> {
    let mut builder = Builder::default();
    let (mut nodes, mut roots) = (Vec::new(), Vec::new());
    // Readers hold a node's place in `f32`, so the far part of map coordinates goes on one node above all others.
    let middle = parts[0].matrix.transform_point3(parts[0].mesh.bounds().centre());
    let site = if middle.length() > 10_000.0 { (middle / 1000.0).round() * 1000.0 } else { DVec3::ZERO };
    for output in parts.chunk_by(|a, b| a.output == b.output) {
        let first = nodes.len();
        nodes.extend(output.iter().map(|part| builder.node(part, site)));
        if output.len() > 1 {
            nodes.push(
                json!({"name": output[0].output, "children": (first..nodes.len()).collect::<Vec<_>>()}),
            );
        }
        roots.push(nodes.len() - 1);
    }
    if site != DVec3::ZERO {
        nodes.push(json!({"name": "site", "translation": site.to_array(), "children": roots}));
        roots = vec![nodes.len() - 1];
    }
    let mut document = json!({
        "asset": {"version": "2.0", "generator": concat!("Corbel ", env!("CARGO_PKG_VERSION"))},
        "scene": 0,
        "scenes": [{"nodes": roots}],
        "buffers": [{"byteLength": builder.buffer.len()}],
    });
    if builder.materials.values().any(|material| material.get("extensions").is_some()) {
        document["extensionsUsed"] = json!([EMISSIVE_STRENGTH]);
    }
    document["nodes"] = nodes.into();
    document["meshes"] = builder.meshes.into_values().collect();
    document["materials"] = builder.materials.into_values().collect();
    document["accessors"] = builder.accessors.into();
    document["bufferViews"] = builder.views.into();

    let mut text = serde_json::to_vec(&document)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = u32::try_from(28 + text.len() + builder.buffer.len())
        .map_err(|_| io::Error::other("a GLB holds 4 GiB at most"))?;
    file.write_all([*b"glTF", 2u32.to_le_bytes(), length.to_le_bytes()].as_flattened())?;
    for (kind, chunk) in [(b"JSON", &text), (b"BIN\0", &builder.buffer)] {
        file.write_all([(chunk.len() as u32).to_le_bytes(), *kind].as_flattened())?;
        file.write_all(chunk)?;
    }
    Ok(())
}

impl Builder {
    fn node(&mut self, part: &Part, site: DVec3) -> Value {
        // A node can scale along its axes but not shear, so a sheared item gets a mesh of its own.
        let stretch = part.item.stretching();
        let sheared = stretch.matrix3 != DMat3::from_diagonal(stretch.matrix3.diagonal());
        let shape = Digest::of(&(&part.item.geometry, sheared.then_some(stretch)));
        if !self.stored.contains_key(&shape) {
            let stored =
                if sheared { self.store(&part.mesh.transformed(&stretch)) } else { self.store(part.mesh) };
            self.stored.insert(shape, stored);
        }
        let stored = &self.stored[&shape];
        let entry = self.meshes.entry(Digest::of(&(shape, &part.item.materials)));
        let mesh = entry.index();
        entry.or_insert_with(|| {
            let painted = stored.primitives.iter().map(|(slot, primitive)| {
                let (material, two_sided) =
                    (part.item.materials.look(*slot), part.mesh.closure == Closure::Sheet);
                let (entry, mut primitive) =
                    (self.materials.entry(Digest::of(&(material, two_sided))), primitive.clone());
                primitive["material"] = entry.index().into();
                entry.or_insert_with(|| describe(material, two_sided));
                primitive
            });
            json!({"name": part.name(), "primitives": painted.collect::<Value>()})
        });

        let matrix = if sheared { part.matrix * stretch.inverse() } else { part.matrix };
        let (scale, rotation, translation) =
            (DAffine3::from_translation(-site) * matrix * DAffine3::from_translation(stored.centre))
                .to_scale_rotation_translation();
        let mut node = json!({"name": part.name(), "mesh": mesh});
        if translation != DVec3::ZERO {
            node["translation"] = json!(translation.to_array());
        }
        if rotation.xyz() != DVec3::ZERO {
            node["rotation"] = json!(rotation.normalize().to_array());
        }
        if !scale.abs_diff_eq(DVec3::ONE, 1e-12) {
            node["scale"] = json!(scale.to_array());
        }
        node
    }

    fn store(&mut self, mesh: &Mesh) -> Stored {
        let centre = mesh.far_centre();
        let primitive = |(slot, vertices, indices): (u32, Vec<crate::geometry::Vertex>, Vec<u32>)| {
            let points = || {
                vertices.iter().map(|vertex| (mesh.positions[vertex.position as usize] - centre).as_vec3())
            };
            let position =
                self.accessor("VEC3", FLOAT, points().map(|point| point.to_array().map(f32::to_bits)));
            self.accessors[position]["min"] = json!(points().fold(Vec3::INFINITY, Vec3::min).to_array());
            self.accessors[position]["max"] = json!(points().fold(Vec3::NEG_INFINITY, Vec3::max).to_array());
            let normal = self.accessor(
                "VEC3",
                FLOAT,
                vertices.iter().map(|vertex| vertex.normal.to_array().map(f32::to_bits)),
            );
            // In glTF, v runs down.
            let uv = self.accessor(
                "VEC2",
                FLOAT,
                vertices.iter().map(|vertex| [vertex.uv.x, 1.0 - vertex.uv.y].map(f32::to_bits)),
            );
            let indices = self.accessor("SCALAR", UNSIGNED_INT, indices.iter().map(|&index| [index]));
            (
                slot,
                json!({"attributes": {"POSITION": position, "NORMAL": normal, "TEXCOORD_0": uv}, "indices": indices}),
            )
        };
        Stored { centre, primitives: mesh.batches().map(primitive).collect() }
    }

    fn accessor<const N: usize>(
        &mut self,
        shape: &str,
        component: u32,
        elements: impl ExactSizeIterator<Item = [u32; N]>,
    ) -> usize {
        let (offset, count) = (self.buffer.len(), elements.len());
        self.buffer.reserve(4 * N * count);
        elements
            .for_each(|element| self.buffer.extend_from_slice(element.map(u32::to_le_bytes).as_flattened()));
        let target = if component == FLOAT { ARRAY_BUFFER } else { ELEMENT_ARRAY_BUFFER };
        self.views
            .push(json!({"buffer": 0, "byteOffset": offset, "byteLength": 4 * N * count, "target": target}));
        self.accessors.push(json!({"bufferView": self.views.len() - 1, "componentType": component, "count": count, "type": shape}));
        self.accessors.len() - 1
    }
}

fn describe(material: &Material, two_sided: bool) -> Value {
    let colour @ [red, green, blue] = material.colour.linear();
    let mut described = json!({
        "name": material.label(),
        "pbrMetallicRoughness": {
            "baseColorFactor": [red, green, blue, material.opacity],
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        },
    });
    if two_sided {
        described["doubleSided"] = true.into();
    }
    if material.opacity < 1.0 {
        described["alphaMode"] = "BLEND".into();
    }
    if material.emissive > 0.0 {
        described["emissiveFactor"] = json!(colour.map(|channel| channel * material.emissive.min(1.0)));
    }
    if material.emissive > 1.0 {
        described["extensions"] = json!({EMISSIVE_STRENGTH: {"emissiveStrength": material.emissive}});
    }
    described
}

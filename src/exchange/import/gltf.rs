//! glTF 2.0, as JSON or as GLB: the meshes of its scene, where its nodes put them, with their base colours.

use super::soup::{Batch, MeshOptions, Scene, Soup};
use super::{ImportError, Result, Skipped, guarded, malformed};
use crate::base::{files, limits};
use crate::geometry::Vertex;
use crate::shape::{Colour, Material};
use base64::Engine;
use glam::{DAffine3, Mat4, Vec2, Vec3};
use gltf::{Document, Gltf, buffer::Source, mesh::Mode};
use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};

const FORMAT: &str = "glTF";

fn open(bytes: &[u8]) -> Result<Gltf> {
    let stated = bytes
        .strip_prefix(b"glTF")
        .and_then(|rest| Some(u32::from_le_bytes(rest.get(4..8)?.try_into().ok()?) as usize));
    let Gltf { document, blob } = match stated {
        Some(length) if !(20..=bytes.len()).contains(&length) => {
            return Err(malformed(FORMAT)(format!("it should have {length} bytes, and has {}", bytes.len())));
        }
        Some(_) => Gltf::from_slice_without_validation(bytes),
        None => {
            Gltf::from_slice_without_validation(files::decode(bytes).map_err(malformed(FORMAT))?.as_bytes())
        }
    }
    .map_err(malformed(FORMAT))?;
    // Extensions for textures, lights and materials change no shape, so they can be done without.
    let mut root = document.into_json();
    let is_harmless =
        |name: &String| ["texture", "materials", "lights"].iter().any(|word| name.contains(word));
    if let Some(name) = root.extensions_required.drain(..).find(|name| !is_harmless(name)) {
        return Err(ImportError::Refused(format!(
            "it needs {name}, which Corbel does not read; export it uncompressed"
        )));
    }
    Ok(Gltf { document: guarded(FORMAT, || Document::from_json(root).map_err(malformed(FORMAT)))?, blob })
}

/// The file that a URI names; `None` for data, or for anything with a scheme or a host.
fn file_name(uri: &str) -> Option<String> {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/");
    (!name.contains(':') && !name.starts_with('/')).then_some(name)
}

pub fn buffers(bytes: &[u8]) -> Vec<String> {
    let named = |file: Gltf| {
        file.buffers()
            .filter_map(|buffer| if let Source::Uri(uri) = buffer.source() { file_name(uri) } else { None })
            .collect()
    };
    open(bytes).map(named).unwrap_or_default()
}

pub fn read(bytes: &[u8], options: &MeshOptions) -> Result<Scene> {
    let Gltf { document, mut blob } = open(bytes)?;
    let load = |buffer: gltf::Buffer| match buffer.source() {
        Source::Bin => blob.take().ok_or_else(|| malformed(FORMAT)("its binary chunk is missing")),
        Source::Uri(uri) => {
            match (uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")), file_name(uri)) {
                (Some((_, data)), _) => {
                    base64::engine::general_purpose::STANDARD.decode(data).map_err(malformed(FORMAT))
                }
                (_, Some(name)) => (options.companion)(&name).map_err(|cause| {
                    ImportError::Refused(format!("its buffer {name} cannot be read: {cause}"))
                }),
                _ => Err(ImportError::Refused(format!(
                    "its buffer {uri} is no file beside it, and nothing is fetched"
                ))),
            }
        }
    };
    let buffers = document.buffers().map(load).collect::<Result<Vec<_>>>()?;
    if let Some(accessor) =
        document.accessors().find(|accessor| accessor.count() > buffers.iter().map(Vec::len).sum())
    {
        return Err(malformed(FORMAT)(format!(
            "accessor {} counts more than the buffers hold",
            accessor.index()
        )));
    }
    guarded(FORMAT, || {
        let (mut scene, mut soup_of) = (Scene::default(), FxHashMap::default());
        scene.skipped.add("texture", document.textures().len());
        scene.skipped.add("animation", document.animations().len());
        let roots = document
            .default_scene()
            .or_else(|| document.scenes().next())
            .into_iter()
            .flat_map(|scene| scene.nodes());
        let mut pending: Vec<_> = roots.map(|node| (node, DAffine3::IDENTITY, SmolStr::default())).collect();
        let mut is_seen = vec![false; document.nodes().len()];
        pending.reverse();
        while let Some((node, outer, parents)) = pending.pop() {
            if std::mem::replace(&mut is_seen[node.index()], true) {
                return Err(malformed(FORMAT)(format!("node {} has two parents", node.index())));
            }
            let (matrix, name) = (
                outer * DAffine3::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4()),
                node.name().unwrap_or_default(),
            );
            if let Some(mesh) = node.mesh() {
                let index = *soup_of.entry(mesh.index()).or_insert(scene.soups.len());
                if index == scene.soups.len() {
                    scene.soups.push(soup(&mesh, &buffers, &mut scene.skipped)?);
                    limits::TRIANGLES.check(scene.soups[index].triangles.len())?;
                }
                scene.instances.push((index, matrix, name.into(), parents.clone()));
            }
            let line = if parents.len() > 1000 {
                parents
            } else {
                format_smolstr!("{parents}/{name}").trim_matches('/').into()
            };
            pending.extend(
                node.children()
                    .collect::<Vec<_>>()
                    .into_iter()
                    .rev()
                    .map(|child| (child, matrix, line.clone())),
            );
        }
        Ok(scene)
    })
}

fn material(read: &gltf::Material) -> Option<Material> {
    let (surface, share) = (read.pbr_metallic_roughness(), |number: f32| f64::from(number).clamp(0.0, 1.0));
    let [red, green, blue, alpha] = surface.base_color_factor().map(share);
    read.index().map(|_| Material {
        name: read.name().unwrap_or_default().into(),
        colour: Colour::from_linear([red, green, blue]),
        emissive: (f64::from(
            Vec3::from(read.emissive_factor()).max_element() * read.emissive_strength().unwrap_or(1.0),
        ) / red.max(green).max(blue).max(1e-3))
        .clamp(0.0, 1000.0),
        roughness: share(surface.roughness_factor()),
        metallic: share(surface.metallic_factor()),
        opacity: if read.alpha_mode() == gltf::material::AlphaMode::Blend { alpha } else { 1.0 },
    })
}

fn soup(mesh: &gltf::Mesh, buffers: &[Vec<u8>], skipped: &mut Skipped) -> Result<Soup> {
    let mut soup = Soup::default();
    let fault = |cause: &str| malformed(FORMAT)(format!("mesh {}: {cause}", mesh.index()));
    for (batch, primitive) in (0u32..).zip(mesh.primitives()) {
        soup.batches.push(Batch {
            name: mesh.name().unwrap_or_default().into(),
            material: material(&primitive.material()),
        });
        let (reader, first) = (
            primitive.reader(|buffer| buffers.get(buffer.index()).map(Vec::as_slice)),
            soup.positions.len() as u32,
        );
        let (mut normals, mut uvs) = (
            reader.read_normals().into_iter().flatten(),
            reader.read_tex_coords(0).into_iter().flat_map(|uvs| uvs.into_f32()),
        );
        for point in reader.read_positions().ok_or_else(|| fault("its positions lie outside their buffer"))? {
            let uv = uvs.next().map_or(Vec2::ZERO, |[u, v]| Vec2::new(u, 1.0 - v));
            soup.vertices.push(Vertex {
                position: soup.positions.len() as u32,
                normal: normals.next().unwrap_or_default().into(),
                uv,
            });
            soup.positions.push(Vec3::from(point).as_dvec3());
        }
        let count = soup.positions.len() as u32 - first;
        let indices: Vec<u32> = match (primitive.indices(), reader.read_indices()) {
            (None, _) => (0..count).collect(),
            (_, indices) => {
                indices.ok_or_else(|| fault("its indices lie outside their buffer"))?.into_u32().collect()
            }
        };
        if indices.iter().any(|&index| index >= count) {
            return Err(fault("a face names a vertex that is not there"));
        }
        let at = |corners: [usize; 3]| corners.map(|corner| first + indices[corner]);
        match primitive.mode() {
            Mode::Triangles => soup.triangles.extend(
                (0..indices.len() / 3).map(|triangle| at([0, 1, 2].map(|corner| 3 * triangle + corner))),
            ),
            Mode::TriangleStrip => soup
                .triangles
                .extend((2..indices.len()).map(|last| at([last - 2, last - 1 + last % 2, last - last % 2]))),
            Mode::TriangleFan => {
                soup.triangles.extend((2..indices.len()).map(|last| at([0, last - 1, last])))
            }
            _ => skipped.add("line or point set", 1),
        }
        soup.batch_of.resize(soup.triangles.len(), batch);
    }
    Ok(soup)
}

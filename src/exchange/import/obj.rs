//! Wavefront OBJ, with the colours of its MTL files.

use super::soup::{Batch, MeshOptions, Scene, Soup};
use super::{Result, Skipped, guarded, malformed, with_points};
use crate::base::files;
use crate::geometry::Vertex;
use crate::shape::{Colour, Material};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;

const FORMAT: &str = "OBJ";
const KEYWORDS: [&str; 16] =
    ["v", "vt", "vn", "f", "l", "p", "o", "g", "usemtl", "mtllib", "newmtl", "Kd", "Ke", "d", "Pr", "Pm"];

fn keyword_of(line: &str) -> Option<(&'static str, &str)> {
    let (first, rest) = line.trim().split_once(char::is_whitespace)?;
    Some((KEYWORDS.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(first))?, rest.trim()))
}

/// Only the statements that matter, as the crate wants them written.
fn tidied(bytes: &[u8], decimal_comma: bool) -> Result<String> {
    let text = files::decode(bytes).map_err(malformed(FORMAT))?;
    let text = if text.contains("\\\n") { text.replace("\\\n", " ") } else { text };
    let mut tidy = String::with_capacity(text.len());
    for (number, (keyword, rest)) in
        (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, keyword_of(line)?)))
    {
        let is_name = matches!(keyword, "o" | "g" | "usemtl" | "mtllib" | "newmtl");
        let rest = if is_name {
            rest.into()
        } else {
            with_points(rest.split('#').next().unwrap_or_default(), number, decimal_comma)?
        };
        tidy.extend([keyword, " ", &rest, "\n"]);
    }
    Ok(tidy)
}

pub fn libraries(bytes: &[u8]) -> Vec<String> {
    let text = files::decode(bytes).unwrap_or_default();
    text.lines()
        .filter_map(keyword_of)
        .filter(|(keyword, _)| *keyword == "mtllib")
        .map(|(_, name)| name.to_owned())
        .collect()
}

fn material(read: &tobj::Material) -> Material {
    let (usual, share) =
        (Material::default(), |number: f64| if number.is_finite() { number.clamp(0.0, 1.0) } else { 1.0 });
    let extra = |name: &str| read.unknown_param.get(name)?.trim().parse().ok().map(share);
    Material {
        name: read.name.as_str().into(),
        colour: read.diffuse.map_or(usual.colour, Colour::from_linear),
        opacity: read.dissolve.map_or(1.0, share),
        roughness: extra("Pr").unwrap_or(usual.roughness),
        metallic: extra("Pm").unwrap_or(0.0),
        ..usual
    }
}

pub fn read(bytes: &[u8], options: &MeshOptions) -> Result<Scene> {
    let (text, mut skipped) = (tidied(bytes, options.decimal_comma)?, Skipped::default());
    if !text.lines().any(|line| line.starts_with("v ")) {
        return Err(malformed(FORMAT)("it has no vertices"));
    }
    let library: Vec<u8> = text
        .lines()
        .filter_map(|line| line.strip_prefix("mtllib "))
        .flat_map(|name| {
            let read =
                (options.companion)(name).ok().and_then(|bytes| tidied(&bytes, options.decimal_comma).ok());
            skipped.add("missing or faulty MTL file", usize::from(read.is_none()));
            read.unwrap_or_default().into_bytes()
        })
        .collect();
    skipped.add(
        "line or point",
        text.lines().filter(|line| line.starts_with("l ") || line.starts_with("p ")).count(),
    );
    let how = tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let load = || {
        tobj::load_obj_buf(&mut text.as_bytes(), &how, |_| tobj::load_mtl_buf(&mut &library[..]))
            .map_err(malformed(FORMAT))
    };
    let (models, materials) = guarded(FORMAT, load)?;
    drop(text);
    let (mut soup, materials) = (Soup::default(), materials.unwrap_or_default());
    for (batch, tobj::Model { mesh, name }) in (0u32..).zip(models) {
        let name = if name == "unnamed_object" { "" } else { &name };
        soup.batches.push(Batch {
            name: name.into(),
            material: mesh.material_id.and_then(|index| materials.get(index)).map(material),
        });
        let (first, mut known) = (soup.positions.len() as u32, FxHashMap::default());
        soup.positions.extend(mesh.positions.as_chunks().0.iter().map(|&point| DVec3::from(point)));
        let mut corners = 0..mesh.indices.len();
        for arity in mesh.face_arities.iter().copied().chain(std::iter::repeat(3)) {
            let vertex = |corner: usize| {
                let key @ (position, normal, uv) = (
                    mesh.indices[corner],
                    mesh.normal_indices.get(corner).copied(),
                    mesh.texcoord_indices.get(corner).copied(),
                );
                *known.entry(key).or_insert_with(|| {
                    let normal = normal
                        .and_then(|index| mesh.normals.as_chunks().0.get(index as usize))
                        .map_or(DVec3::ZERO, |&normal| normal.into());
                    let uv = uv
                        .and_then(|index| mesh.texcoords.as_chunks().0.get(index as usize))
                        .map_or(DVec2::ZERO, |&uv| uv.into());
                    soup.vertices.push(Vertex {
                        position: first + position,
                        normal: normal.as_vec3(),
                        uv: uv.as_vec2(),
                    });
                    soup.vertices.len() as u32 - 1
                })
            };
            let ring: smallvec::SmallVec<[u32; 8]> =
                corners.by_ref().take(arity as usize).map(vertex).collect();
            if ring.is_empty() {
                break;
            }
            soup.polygon(&ring, batch);
        }
    }
    Ok(Scene::of(soup, skipped))
}

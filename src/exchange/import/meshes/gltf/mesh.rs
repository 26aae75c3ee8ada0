//! One mesh as a soup, in the form that its morph weights give it.

use super::buffers::Buffers;
use super::file::fault;
use super::materials::Paint;
use super::textures::Mapping;
use crate::exchange::import::error::Result;
use crate::exchange::import::imported::Skipped;
use crate::exchange::import::meshes::soup::{FaceGroup, Soup};
use crate::geometry::Vertex;
use glam::{DVec3, Vec2, Vec3};
use gltf::accessor::Dimensions;
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};

pub fn soup(
    mesh: &gltf::Mesh,
    weights: &[f32],
    buffers: &Buffers,
    paints: &[Paint],
    skipped: &mut Skipped,
) -> Result<Soup> {
    let mut soup = Soup::default();
    let mut colours = Vec::new();
    for (group, primitive) in (0u32..).zip(mesh.primitives()) {
        let paint = primitive.material().index().and_then(|index| paints.get(index));
        let mapping = paint.map(|paint| paint.mapping).unwrap_or_default();
        let mut material = paint.map(|paint| paint.material.clone());
        if let Some(material) = &mut material
            && primitive.get(&Semantic::TexCoords(mapping.uv_set)).is_none()
        {
            skipped.add("texture", usize::from(material.texture.take().is_some()));
        }
        soup.groups.push(FaceGroup {
            name: mesh.name().unwrap_or_default().into(),
            material,
            ..FaceGroup::default()
        });
        let first = soup.positions.len() as u32;
        add_vertices(&mut soup, &primitive, weights, &mapping, buffers)?;
        let own_colours = vertex_colours(&primitive, buffers)?;
        if !own_colours.is_empty() {
            colours.resize(first as usize, None);
            colours.extend(own_colours.into_iter().map(|colour| Some(Vec3::from(colour).as_dvec3())));
        }
        let count = soup.positions.len() as u32 - first;
        let indices = match primitive.indices() {
            Some(accessor) => buffers.indices(&accessor)?,
            None => (0..count).collect(),
        };
        if indices.iter().any(|&index| index >= count) {
            return Err(fault(format!("mesh {}: a face names a vertex that is not there", mesh.index())));
        }
        let at = |corners: [usize; 3]| corners.map(|corner| first + indices[corner]);
        let lasts = 2..indices.len();
        match primitive.mode() {
            Mode::Triangles => {
                soup.triangles.extend(lasts.step_by(3).map(|last| at([last - 2, last - 1, last])))
            }
            Mode::TriangleStrip => {
                soup.triangles.extend(lasts.map(|last| at([last - 2, last - 1 + last % 2, last - last % 2])))
            }
            Mode::TriangleFan => soup.triangles.extend(lasts.map(|last| at([0, last - 1, last]))),
            _ => skipped.add("line or point set", 1),
        }
        soup.group_of.resize(soup.triangles.len(), group);
    }
    if !colours.is_empty() {
        soup.tint(&colours);
    }
    Ok(soup)
}

fn add_vertices(
    soup: &mut Soup,
    primitive: &Primitive,
    weights: &[f32],
    mapping: &Mapping,
    buffers: &Buffers,
) -> Result<()> {
    let vectors = |accessor| -> Result<Vec<DVec3>> {
        Ok(buffers.optional::<3>(accessor)?.into_iter().map(|vector| Vec3::from(vector).as_dvec3()).collect())
    };
    let mut positions = vectors(primitive.get(&Semantic::Positions))?;
    let mut normals = vectors(primitive.get(&Semantic::Normals))?;
    for (target, &weight) in primitive.morph_targets().zip(weights).filter(|(_, weight)| **weight != 0.0) {
        for (base, shifts) in [(&mut positions, target.positions()), (&mut normals, target.normals())] {
            for (vector, shift) in base.iter_mut().zip(vectors(shifts)?) {
                *vector += shift * f64::from(weight);
            }
        }
    }
    let uvs = buffers.optional::<2>(primitive.get(&Semantic::TexCoords(mapping.uv_set)))?;
    let upward = |&uv: &[f32; 2]| {
        let placed = mapping.transform.transform_point2(uv.into());
        placed.with_y(1.0 - placed.y)
    };
    for (index, point) in positions.into_iter().enumerate() {
        soup.vertices.push(Vertex {
            position: soup.positions.len() as u32,
            normal: normals.get(index).map_or(Vec3::ZERO, |normal| normal.as_vec3()),
            uv: uvs.get(index).map_or(Vec2::ZERO, upward),
        });
        soup.positions.push(point);
    }
    Ok(())
}

/// In linear light; empty if it has none.
fn vertex_colours(primitive: &Primitive, buffers: &Buffers) -> Result<Vec<[f32; 3]>> {
    let accessor = primitive.get(&Semantic::Colors(0));
    if accessor.as_ref().is_some_and(|accessor| accessor.dimensions() == Dimensions::Vec4) {
        return Ok(buffers.optional::<4>(accessor)?.into_iter().map(|[opaque @ .., _]| opaque).collect());
    }
    buffers.optional::<3>(accessor)
}

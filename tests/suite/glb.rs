//! Reading an exported GLB back.

use crate::*;
use glam::{Mat4, Vec2, Vec3};

pub struct Corner {
    pub point: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

/// The triangles of a GLB in the world, wound as a viewer would take them, each with its material's name.
pub fn triangles(folder: &Folder) -> (gltf::Gltf, Vec<([Corner; 3], String)>) {
    folder.ok("export model.ron -o out.glb");
    let file = gltf::Gltf::open(folder.path("out.glb")).unwrap();
    let mut triangles = Vec::new();
    for (node, mesh) in file.nodes().filter_map(|node| Some((node.clone(), node.mesh()?))) {
        let matrix = Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in mesh.primitives() {
            let reader = primitive.reader(|_| file.blob.as_deref());
            let attributes = reader
                .read_positions()
                .unwrap()
                .zip(reader.read_normals().unwrap())
                .zip(reader.read_tex_coords(0).unwrap().into_f32());
            let vertices: Vec<_> = attributes.collect();
            let indices: Vec<u32> = reader.read_indices().unwrap().into_u32().collect();
            for &[a, b, c] in indices.as_chunks().0 {
                let corners = if matrix.determinant() < 0.0 { [a, c, b] } else { [a, b, c] }.map(|index| {
                    let ((point, normal), uv) = vertices[index as usize];
                    Corner {
                        point: matrix.transform_point3(point.into()),
                        normal: normal.into(),
                        uv: uv.into(),
                    }
                });
                triangles.push((corners, primitive.material().name().unwrap().to_owned()));
            }
        }
    }
    (file, triangles)
}

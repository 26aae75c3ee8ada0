//! Reading an exported GLB back.

use crate::*;
use glam::{DAffine3, DQuat, DVec3, Mat4, Vec2, Vec3};
use serde_json::Value;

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

/// A GLB whose nodes are looked up by name.
pub struct Scene {
    pub json: Value,
    pub file: gltf::Gltf,
}

impl Scene {
    #[track_caller]
    pub fn exported(folder: &Folder, flags: &str) -> Self {
        folder.ok(format!("export model.ron -o out.glb {flags}").trim());
        Self::open(folder, "out.glb")
    }

    pub fn open(folder: &Folder, name: &str) -> Self {
        let bytes = std::fs::read(folder.path(name)).unwrap();
        let json = serde_json::from_slice(&gltf::Glb::from_slice(&bytes).unwrap().json).unwrap();
        Self { json, file: gltf::Gltf::from_slice(&bytes).unwrap() }
    }

    /// In rising order.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.file.nodes().filter_map(|node| node.name()).collect();
        names.sort_unstable();
        names
    }

    #[track_caller]
    pub fn node(&self, name: &str) -> gltf::Node<'_> {
        self.file
            .nodes()
            .find(|node| node.name() == Some(name))
            .unwrap_or_else(|| panic!("no {name} in {:?}", self.names()))
    }

    pub fn extras(&self, name: &str) -> &Value {
        &self.json["nodes"][self.node(name).index()]["extras"]
    }

    /// From a node to the world, at full precision.
    pub fn place(&self, name: &str) -> DAffine3 {
        let parent = |child: &usize| {
            self.file.nodes().position(|node| node.children().any(|own| own.index() == *child))
        };
        let own = |index: usize| {
            let field = |name: &str| {
                self.json["nodes"][index]
                    .get(name)
                    .map(|value| serde_json::from_value::<Vec<f64>>(value.clone()).unwrap())
            };
            DAffine3::from_scale_rotation_translation(
                field("scale").map_or(DVec3::ONE, |own| DVec3::from_slice(&own)),
                field("rotation").map_or(DQuat::IDENTITY, |own| DQuat::from_slice(&own)),
                field("translation").map_or(DVec3::ZERO, |own| DVec3::from_slice(&own)),
            )
        };
        std::iter::successors(Some(self.node(name).index()), parent)
            .fold(DAffine3::IDENTITY, |inner, outer| own(outer) * inner)
    }

    /// Those of a node's mesh, in the node's own coordinates.
    pub fn triangles(&self, name: &str) -> Vec<[DVec3; 3]> {
        let mut triangles = Vec::new();
        for primitive in self.node(name).mesh().unwrap().primitives() {
            let reader = primitive.reader(|_| self.file.blob.as_deref());
            let points: Vec<DVec3> =
                reader.read_positions().unwrap().map(|point| Vec3::from(point).as_dvec3()).collect();
            let indices: Vec<u32> = reader.read_indices().unwrap().into_u32().collect();
            triangles.extend(
                indices
                    .as_chunks()
                    .0
                    .iter()
                    .map(|corners: &[u32; 3]| corners.map(|index| points[index as usize])),
            );
        }
        triangles
    }

    /// Of a node's mesh, in rising order.
    pub fn materials(&self, name: &str) -> Vec<&str> {
        let mut names: Vec<&str> =
            self.node(name).mesh().unwrap().primitives().filter_map(|own| own.material().name()).collect();
        names.sort_unstable();
        names
    }
}

/// The least and the greatest coordinates.
pub fn extent(triangles: &[[DVec3; 3]]) -> [DVec3; 2] {
    triangles
        .as_flattened()
        .iter()
        .fold([DVec3::MAX, DVec3::MIN], |[min, max], &point| [min.min(point), max.max(point)])
}

pub fn volume(triangles: &[[DVec3; 3]]) -> f64 {
    triangles.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum()
}

/// Whether the segment between two points meets any triangle.
pub fn blocks(triangles: &[[DVec3; 3]], from: DVec3, to: DVec3) -> bool {
    let side = |[a, b, c, d]: [DVec3; 4]| (b - a).cross(c - a).dot(d - a) > 0.0;
    triangles.iter().any(|&[a, b, c]| {
        let turns = [[a, b], [b, c], [c, a]].map(|[p, q]| side([from, to, p, q]));
        side([a, b, c, from]) != side([a, b, c, to]) && turns[0] == turns[1] && turns[1] == turns[2]
    })
}

//! Patterns and pictures, as a GLB or an OBJ file holds them.

use crate::glb::{Corner, triangles};
use crate::*;
use glam::{Vec2, Vec3};
use image::{Rgb, RgbImage};
use std::collections::{HashMap, HashSet};

/// Paints the node `in` with a small picture, which is quicker to export than a pattern. It is stretched square.
fn pictured(nodes: &str, fields: &str) -> Folder {
    with_picture(nodes, &format!("keep_shape: false, {fields}"))
}

fn with_picture(nodes: &str, fields: &str) -> Folder {
    let paint = format!(r#""out": (kind: "paint", shapes: (from: "in"), texture: "old wall.png", {fields})"#);
    let folder = Folder::new(&graph(&format!("{nodes}, {paint}")));
    picture(0).save(folder.path("old wall.png")).unwrap();
    folder
}

fn picture(blue: u8) -> RgbImage {
    RgbImage::from_fn(8, 4, |x, y| Rgb([30 * x as u8, 60 * y as u8, blue]))
}

fn corners(folder: &Folder) -> Vec<[Corner; 3]> {
    triangles(folder).1.into_iter().map(|(corners, _)| corners).collect()
}

fn normal([a, b, c]: &[Corner; 3]) -> Vec3 {
    (b.point - a.point).cross(c.point - a.point).normalize()
}

/// u runs level to the right and v down the slope, each by one in `size` metres.
#[track_caller]
fn assert_level_and_true(triangle: &[Corner; 3], size: f32) {
    let right = Vec3::Y.cross(normal(triangle)).normalize();
    let up = normal(triangle).cross(right);
    for other in &triangle[1..] {
        let step = other.point - triangle[0].point;
        let expected = Vec2::new(step.dot(right), -step.dot(up)) / size;
        assert!((other.uv - triangle[0].uv).abs_diff_eq(expected, 2e-4), "at {}", other.point);
    }
}

fn is_whole(number: f32) -> bool {
    (number - number.round()).abs() < 1e-4
}

#[test]
fn courses_are_level_and_line_up_through_stretches_mirrors_storeys_and_curves() {
    let folder = pictured(
        r#""box": (kind: "box"), "wall": (kind: "transform", shapes: (from: "box"), scale: (6, 2.7, 0.4), rotate: (0, 25, 0)),
        "hole": (kind: "box", z: 4), "pierced": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "hole")),
        "drum": (kind: "cylinder", radius: 2, at: (9, 0.3, 0)),
        "fallen": (kind: "transform", shapes: (from: "wall"), rotate: (0, 0, 90)),
        "storeys": (kind: "repeat", shapes: [(from: "wall"), (from: "pierced"), (from: "drum"), (from: "fallen")], count: 3, step: (0, 2.7, 0)),
        "in": (kind: "mirror", shapes: (from: "storeys"))"#,
        "size: 2",
    );
    let sloping = corners(&folder).into_iter().filter(|triangle| normal(triangle).y.abs() < 0.99);
    let mut upright = 0;
    for triangle in sloping {
        assert_level_and_true(&triangle, 2.0);
        if normal(&triangle).y.abs() < 1e-4 {
            assert!(triangle.iter().all(|corner| is_whole(corner.uv.y + corner.point.y / 2.0)));
            upright += 1;
        }
    }
    assert!(upright > 500);
}

#[test]
fn rows_start_at_the_eaves_on_every_slope_of_any_pitch() {
    for pitch in [8, 20, 45, 70] {
        let folder = pictured(
            &format!(
                r#""plan": (kind: "polygon", points: [(0, 0), (12, 1), (12, 6), (5, 6), (4, 11), (0, 11)]),
                "in": (kind: "roof", shapes: (from: "plan"), pitch: {pitch}, overhang: 0, lift: 5.3)"#
            ),
            "",
        );
        let slopes: Vec<_> =
            corners(&folder).into_iter().filter(|triangle| normal(triangle).y > 0.1).collect();
        slopes.iter().for_each(|triangle| assert_level_and_true(triangle, 1.0));
        let eaves: Vec<_> = slopes.iter().flatten().filter(|corner| corner.point.y < 5.301).collect();
        assert!(eaves.len() >= 12 && eaves.iter().all(|corner| is_whole(corner.uv.y)), "at {pitch}°");
    }
}

fn islands(triangles: &[[Corner; 3]]) -> usize {
    let name =
        |corner: &Corner| (corner.point.to_array().map(f32::to_bits), (corner.uv * 1e3).round().as_ivec2());
    let mut users = HashMap::<_, Vec<usize>>::new();
    for (index, triangle) in triangles.iter().enumerate() {
        triangle.iter().for_each(|corner| users.entry(name(corner)).or_default().push(index));
    }
    let mut seen = HashSet::new();
    let mut flood = |first: &usize| {
        let is_new = !seen.contains(first);
        let mut pending = vec![*first];
        while let Some(index) = pending.pop() {
            if seen.insert(index) {
                pending.extend(triangles[index].iter().flat_map(|corner| &users[&name(corner)]));
            }
        }
        is_new
    };
    (0..triangles.len()).filter(|first| flood(first)).count()
}

#[test]
fn curved_and_rough_surfaces_have_a_few_islands_of_about_the_true_size() {
    let rough = r#""noise": (kind: "noise", frequency: 1.5, amplitude: 0.12, octaves: 3, dimensions: 3)"#;
    let displaced = |shape: &str| {
        format!(
            r#"{rough}, "a": ({shape}), "in": (kind: "displace", shapes: (from: "a"), field: (from: "noise"), edge: 0.1)"#
        )
    };
    for (nodes, most) in [
        (r#""in": (kind: "cylinder")"#.to_owned(), 3),
        (r#""in": (kind: "cone")"#.to_owned(), 7),
        (r#""in": (kind: "sphere")"#.to_owned(), 8),
        (r#""in": (kind: "torus")"#.to_owned(), 14),
        (r#""in": (kind: "icosphere", level: 3)"#.to_owned(), 12),
        (displaced(r#"kind: "box", x: 3, y: 2"#), 12),
        (displaced(r#"kind: "sphere", radius: 1"#), 12),
    ] {
        let triangles = corners(&pictured(&nodes, ""));
        assert!(islands(&triangles) <= most, "{} islands on {nodes}", islands(&triangles));
        let area = |[a, b, c]: &[Corner; 3]| (b.point - a.point).cross(c.point - a.point).length();
        let mapped = |[a, b, c]: &[Corner; 3]| (c.uv - a.uv).perp_dot(b.uv - a.uv);
        let share = triangles.iter().map(mapped).sum::<f32>() / triangles.iter().map(area).sum::<f32>();
        assert!((0.78..1.01).contains(&share), "{share} on {nodes}");
    }
}

#[test]
fn copies_share_a_mesh_where_their_courses_agree_and_keep_their_digits_on_a_map() {
    let folder = pictured(
        r#""box": (kind: "box", at: (512345.678, 0, -5412345.678)), "row": (kind: "repeat", shapes: (from: "box"), count: 5, step: (1.3, 0, 0)),
        "in": (kind: "repeat", shapes: (from: "row"), count: 4, step: (0, 2.5, 0))"#,
        "",
    );
    let (file, triangles) = triangles(&folder);
    assert_eq!((file.meshes().len(), file.images().len()), (2, 1));
    assert!(triangles.iter().flat_map(|(corners, _)| corners).all(|corner| corner.uv.length() < 3.0));
}

#[test]
fn a_pattern_has_three_maps_and_tangents_and_repainting_builds_nothing() {
    let nodes = r##""box": (kind: "box", x: 3), "wall": (kind: "paint", shapes: (from: "box"), pattern: "brick", colour: "#a05a40"),
        "hole": (kind: "box", y: 0.5, z: 2), "cut": (kind: "subtract", shapes: (from: "wall"), cutters: (from: "hole")),
        "top": (kind: "paint_faces", shapes: (from: "cut"), pattern: "brick", colour: "#404040"),
        "worn": (kind: "bevel", shapes: (from: "top")), "out": (kind: "mirror", shapes: (from: "worn"))"##;
    let (file, _) = triangles(&Folder::new(&graph(nodes)));
    assert_eq!((file.materials().len(), file.images().len(), file.extensions_used().count()), (2, 4, 0));
    for primitive in file.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = primitive.reader(|_| file.blob.as_deref());
        for (normal, tangent) in reader.read_normals().unwrap().zip(reader.read_tangents().unwrap()) {
            let right = Vec3::Y.cross(normal.into());
            assert!(
                normal[1].abs() > 0.01
                    || (right.abs_diff_eq(Vec3::from_slice(&tangent), 1e-4) && tangent[3] == 1.0)
            );
        }
    }
    let mut model = Model::parse(&graph(nodes)).unwrap();
    let mut digests = HashSet::from([measured(&mut model).digest]);
    for (input, value) in
        [("wall.pattern", "stone"), ("wall.mortar", "#222"), ("top.size", "2"), ("top.seed", "5")]
    {
        model.set(input, value).unwrap();
        let evaluation = model.evaluate().unwrap();
        assert!(
            evaluation.built() == 0 && digests.insert(evaluation.measure("model").unwrap().digest),
            "{input}"
        );
    }
}

#[test]
fn a_picture_is_read_again_when_it_changes_and_refused_by_name_when_it_breaks() {
    let folder = pictured(r#""in": (kind: "box")"#, "");
    let mut model = Model::open(folder.path("model.ron")).unwrap();
    let before = measured(&mut model).digest;
    picture(200).save(folder.path("old wall.png")).unwrap();
    assert_ne!(measured(&mut model).digest, before);
    folder.write("old wall.png", "not a picture");
    mentions(&model.evaluate().unwrap_err().to_string(), &["old wall.png", "no PNG or JPEG"]);
    std::fs::remove_file(folder.path("old wall.png")).unwrap();
    mentions(&model.evaluate().unwrap_err().to_string(), &["`out`", "cannot read", "old wall.png"]);
}

#[test]
fn an_import_keeps_its_pictures_and_their_uvs_through_a_cut() {
    for ending in ["glb", "obj"] {
        let folder = pictured(
            r#""a": (kind: "box", x: 4, y: 2), "in": (kind: "transform", shapes: (from: "a"), translate: (0, 1, 0))"#,
            r#"size: 2, normal_map: "old wall.png", roughness_map: "old wall.png""#,
        );
        folder.ok(&format!("export model.ron -o first.{ending}"));
        folder.write(
            "model.ron",
            graph(&format!(
                r#""in": (kind: "import_mesh", path: "first.{ending}"), "hole": (kind: "box", z: 3, at: (1, 1, 0)),
                "cut": (kind: "subtract", shapes: (from: "in"), cutters: (from: "hole")), "out": (kind: "bevel", shapes: (from: "cut"))"#
            )),
        );
        assert_eq!(folder.run("stats model.ron").err, "");
        let (file, triangles) = triangles(&folder);
        let material = file.materials().next().unwrap();
        let surface = material.pbr_metallic_roughness();
        assert!(material.normal_texture().is_some() && surface.metallic_roughness_texture().is_some());
        let gltf::image::Source::View { view, .. } =
            surface.base_color_texture().unwrap().texture().source().source()
        else {
            panic!("the picture is not embedded")
        };
        let bytes = &file.blob.as_ref().unwrap()[view.offset()..][..view.length()];
        assert!(image::load_from_memory(bytes).unwrap().into_rgb8() == picture(0));
        let front = triangles.iter().filter(|(corners, _)| normal(corners).z > 0.99);
        assert!(front.inspect(|(corners, _)| assert_level_and_true(corners, 2.0)).count() >= 8);
    }
}

#[test]
fn joined_outputs_keep_their_names_and_no_two_materials_share_one() {
    let folder = Folder::new(
        r#"(format: 2, nodes: {"row": (kind: "repeat", count: 4, step: (2, 0, 0)), "box": (kind: "box", on: (from: "row")),
        "near": (kind: "paint", shapes: (from: "box"), name: "stone", colour: "{if(i % 2, '#999', '#888')}"),
        "far": (kind: "paint", shapes: (from: "box"), name: "stone_2")},
        outputs: {"wall_LOD0": (from: "near"), "wall_LOD1": (from: "far")})"#,
    );
    folder.ok("export model.ron -o out.glb --join");
    let file = gltf::Gltf::open(folder.path("out.glb")).unwrap();
    let meshes: Vec<_> =
        file.nodes().map(|node| (node.name().unwrap(), node.mesh().unwrap().primitives().len())).collect();
    assert_eq!(meshes, [("wall_LOD0", 2), ("wall_LOD1", 1)]);
    let names: Vec<_> = file.materials().map(|material| material.name().unwrap()).collect();
    assert_eq!(names, ["stone_888888", "stone_999999", "stone_2"]);
    folder.ok("export model.ron -o out.obj --join");
    assert_eq!(folder.read("out.obj").lines().filter(|line| line.starts_with("o ")).count(), 2);
    assert!(names.iter().all(|name| folder.read("out.mtl").contains(&format!("newmtl {name}\n"))));
}

#[test]
fn a_picture_keeps_its_proportions() {
    let folder = with_picture(r#""in": (kind: "quad", x: 2, y: 2)"#, "size: 2");
    let uvs: Vec<Vec2> = corners(&folder).iter().flatten().map(|corner| corner.uv).collect();
    let span = uvs.iter().fold(Vec2::MIN, |most, &uv| most.max(uv))
        - uvs.iter().fold(Vec2::MAX, |least, &uv| least.min(uv));
    assert!(span.abs_diff_eq(Vec2::new(1.0, 2.0), 1e-4), "{span}");
}

//! Textures that run along their items, strips of trim sheets, and the colours of patterns in a file.

use crate::glb::{Corner, Scene, triangles};
use crate::*;
use glam::Vec2;

/// The triangles of `in` with a picture on them, in each of the first `places` of [`anywhere`].
fn painted(nodes: &str, paint: &str, places: usize) -> Vec<Vec<[Corner; 3]>> {
    let nodes =
        format!(r#"{nodes}, "out": (kind: "paint", shapes: (from: "in"), texture: "a.png", {paint})"#);
    let exported = |text: &String| {
        let folder = Folder::new(text);
        image::RgbImage::new(4, 4).save(folder.path("a.png")).unwrap();
        triangles(&folder).1.into_iter().map(|(corners, _)| corners).collect()
    };
    anywhere::graphs_everywhere(&nodes).iter().take(places).map(exported).collect()
}

fn spread<'a>(corners: impl IntoIterator<Item = &'a Corner>) -> [Vec2; 2] {
    corners
        .into_iter()
        .fold([Vec2::MAX, Vec2::MIN], |[min, max], corner| [min.min(corner.uv), max.max(corner.uv)])
}

fn size(corners: &[Corner; 3]) -> Vec2 {
    let [min, max] = spread(corners);
    max - min
}

fn area([a, b, c]: &[Corner; 3]) -> f32 {
    (b.point - a.point).cross(c.point - a.point).length() / 2.0
}

/// In glTF, v runs down.
fn is_mirrored([a, b, c]: &[Corner; 3]) -> bool {
    (b.uv - a.uv).perp_dot(c.uv - a.uv) > 0.0
}

#[test]
fn grain_runs_along_a_beam_however_it_was_made() {
    let beams = [
        r#""cube": (kind: "box", HERE), "in": (kind: "transform", shapes: (from: "cube"), space: "local", scale: (0.5, 0.5, 5))"#,
        r#""side": (kind: "polygon", HERE, plane: "wall", points: [(0, 0), (4, 3), (3.7, 3.4), (-0.3, 0.4)]), "in": (kind: "extrude", profile: (from: "side"), height: 0.5)"#,
    ];
    for all in beams.into_iter().flat_map(|beam| painted(beam, r#"mapping: "along", size: 2"#, 5)) {
        let long = all.iter().filter(|corners| size(corners).abs_diff_eq(Vec2::new(0.25, 2.5), 1e-4));
        assert!(long.count() == 8 && !all.iter().any(is_mirrored));
    }
}

#[test]
fn lane_lines_follow_a_ring_road_also_where_it_is_cut() {
    let road = r#""ring": (kind: "circle", HERE, radius: 20, segments: 40), "section": (kind: "rectangle", width: 7, height: 0.2, plane: "wall"),
        "road": (kind: "sweep", path: (from: "ring"), profile: (from: "section")), "pit": (kind: "box", HERE, at: (20, 0, 3))"#;
    let step = 40.0 * (std::f32::consts::PI / 40.0).sin();
    for all in painted(
        &format!(r#"{road}, "in": (kind: "merge", shapes: (from: "road"))"#),
        r#"mapping: "along", size: 7"#,
        3,
    ) {
        let top = Vec::from_iter(all.iter().filter(|corners| corners[0].normal.y > 0.99));
        assert!(
            top.len() == 80
                && top.iter().all(|corners| size(corners).abs_diff_eq(Vec2::new(1.0, step / 7.0), 1e-3)
                    && !is_mirrored(corners))
        );
    }
    let cut = &painted(
        &format!(r#"{road}, "in": (kind: "subtract", shapes: (from: "road"), cutters: (from: "pit"))"#),
        r#"mapping: "along", size: 7"#,
        1,
    )[0];
    let top = cut.iter().filter(|corners| corners[0].normal.y > 0.99).flatten();
    let outer = spread(top.filter(|corner| corner.point.with_y(0.0).length() > 23.0));
    assert!(outer[1].x - outer[0].x < 1e-3, "{outer:?}");
}

#[test]
fn a_moulding_is_true_to_size_up_to_its_mitres() {
    let frame = r#""ring": (kind: "rectangle", HERE, width: 4, height: 2), "section": (kind: "rectangle", width: 0.6, height: 0.2, plane: "wall"),
        "in": (kind: "sweep", path: (from: "ring"), profile: (from: "section"))"#;
    for corners @ [a, b, c] in &painted(frame, r#"mapping: "along""#, 1)[0] {
        within(f64::from((b.uv - a.uv).perp_dot(c.uv - a.uv).abs() / 2.0), area(corners).into(), 1e-4);
    }
}

#[test]
fn a_strip_of_a_trim_sheet_is_stretched_across_each_face() {
    let strip = "strip_top: 0.25, strip_bottom: 0.375, size: 2";
    for (shape, mapping, faces, length) in
        [("x: 0.3, y: 6, z: 0.2", "along", 4, 3.0), ("x: 6, y: 0.3, z: 0.2", "world", 4, 3.0)]
    {
        let all = &painted(
            &format!(r#""in": (kind: "box", {shape})"#),
            &format!(r#"{strip}, mapping: "{mapping}""#),
            1,
        )[0];
        let long = all.iter().filter(|corners| size(corners).abs_diff_eq(Vec2::new(length, 0.125), 1e-5));
        let [min, max] = spread(all.as_flattened());
        assert!(
            long.count() == 2 * faces && (min.y, max.y) == (0.25, 0.375) && !all.iter().any(is_mirrored),
            "{mapping}"
        );
    }
}

#[test]
fn own_keeps_a_meshs_uvs() {
    let all = &painted(r#""in": (kind: "box", x: 7, y: 3)"#, r#"mapping: "own", size: 5"#, 1)[0];
    assert!(all.iter().all(|corners| size(corners) == Vec2::ONE));
}

#[test]
fn wood_runs_along_and_courses_sag_with_their_wall() {
    let exported = |nodes: &str| triangles(&Folder::new(&graph(nodes))).1;
    let beam = exported(
        r#""box": (kind: "box", x: 4), "out": (kind: "paint", shapes: (from: "box"), pattern: "wood")"#,
    );
    assert_eq!(beam.iter().filter(|(corners, _)| size(corners) == Vec2::new(1.0, 4.0)).count(), 8);
    let wall = exported(
        r#""box": (kind: "box", x: 8, y: 2, at: (0, 1, 0)), "brick": (kind: "paint", shapes: (from: "box"), pattern: "brick", size: 2),
        "out": (kind: "deform", shapes: (from: "brick"), by: (0, "-0.5 * cos(20 * x)", 0))"#,
    );
    for corner in wall.iter().flat_map(|(corners, _)| corners).filter(|corner| corner.normal.z > 0.99) {
        let height = corner.point.y + 0.5 * (20.0 * corner.point.x).to_radians().cos();
        within(f64::from(1.0 - corner.uv.y), f64::from(height / 2.0), 1e-4);
    }
}

#[test]
fn mortar_keeps_its_colour_among_many_colours_of_brick() {
    let nodes = r##""row": (kind: "repeat", count: 20, step: (2, 0, 0)), "box": (kind: "box", on: (from: "row")),
        "out": (kind: "paint", shapes: (from: "box"), pattern: "brick", mortar: "#d0d0d0", colour: "#{1 + i % 9}{i % 7}{2 + floor(i / 9) % 8}{i % 10}{floor(i / 72)}9")"##;
    let folder = Folder::new(&graph(nodes));
    for count in [20, 150] {
        let scene = Scene::exported(&folder, &format!("--set row.count={count}"));
        let mut texels = std::collections::HashMap::new();
        for material in scene.file.materials().map(|material| material.pbr_metallic_roughness()) {
            let source = material.base_color_texture().unwrap().texture().source();
            let gltf::image::Source::View { view, .. } = source.source() else { panic!("not embedded") };
            let picture =
                image::load_from_memory(&scene.file.blob.as_ref().unwrap()[view.offset()..][..view.length()])
                    .unwrap()
                    .into_rgb8();
            texels.insert(source.index(), picture.len() / 3);
            // The picture's lowest row lies in a bed joint.
            for channel in 0..3 {
                let row =
                    (0..picture.width()).map(|x| f64::from(picture[(x, picture.height() - 1)][channel]));
                let seen = row.sum::<f64>() / f64::from(picture.width())
                    * f64::from(material.base_color_factor()[channel]).powf(1.0 / 2.2);
                assert!((170.0..215.0).contains(&seen), "{seen} among {count}");
            }
        }
        assert!(texels.values().sum::<usize>() <= 12 << 20);
    }
}

//! Exports, read back by other code than wrote them.

use crate::glb::{Corner, triangles};
use crate::*;
use glam::{Vec2, Vec3};

fn volume(triangles: impl Iterator<Item = [Vec3; 3]>) -> f32 {
    triangles.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

#[test]
fn a_glb_shares_meshes_and_keeps_mirrors_shears_and_paint() {
    let folder = Folder::new(&graph(
        r##""a": (kind: "box", y: 2), "lamp": (kind: "paint", shapes: (from: "a"), colour: "#ff8000", emissive: 3, name: "lamp"),
        "row": (kind: "repeat", shapes: (from: "lamp"), count: 4, step: (2, 0, 0)), "flipped": (kind: "transform", shapes: (from: "row"), scale: (-1, 2, 1)),
        "turned": (kind: "transform", shapes: (from: "lamp"), rotate: (0, 30, 0)), "sheared": (kind: "transform", shapes: (from: "turned"), scale: (2, 1, 1)),
        "out": (kind: "merge", shapes: [(from: "row"), (from: "flipped"), (from: "sheared")])"##,
    ));
    let (file, triangles) = triangles(&folder);
    assert_eq!((file.meshes().len(), file.materials().len(), triangles.len()), (2, 1, 9 * 12));
    assert!(
        (volume(triangles.iter().map(|(corners, _)| corners.each_ref().map(|corner| corner.point))) - 28.0)
            .abs()
            < 1e-4
    );
    let material = file.materials().next().unwrap();
    assert!(
        (material.pbr_metallic_roughness().base_color_factor()[1] - 0.21586).abs() < 1e-5
            && material.emissive_strength() == Some(3.0)
    );
}

#[test]
fn normals_point_out_and_u_runs_to_the_right_on_every_solid() {
    let (_, triangles) =
        triangles(&Folder::new(&read("graphs/primitives.ron").replace("pattern:", "_pattern:")));
    for ([a, b, c], _) in &triangles {
        let facing = (b.point - a.point).cross(c.point - a.point).normalize();
        assert!([a, b, c].iter().all(|corner| corner.normal.dot(facing) > 0.9
            && corner.uv.clamp(Vec2::splat(-1e-6), Vec2::splat(1.000001)) == corner.uv));
        // In glTF v runs down, so a texture that is not mirrored has its triangles clockwise.
        assert!((b.uv - a.uv).perp_dot(c.uv - a.uv) <= 0.0);
        let rise = [a, b, c].map(|corner| corner.uv.x - a.uv.x);
        let run = [a, b, c].map(|corner| (corner.point - a.point).dot(Vec3::Y.cross(facing)));
        assert!(facing.y.abs() > 0.01 || rise[1] * run[1] + rise[2] * run[2] > 0.0);
    }
}

#[test]
fn smoothing_rounds_the_side_and_keeps_the_rims() {
    let (_, triangles) = triangles(&Folder::new(&graph(
        r#""a": (kind: "cylinder", radius: 1), "out": (kind: "smooth", shapes: (from: "a"))"#,
    )));
    for Corner { point, normal, .. } in triangles.iter().flat_map(|(corners, _)| corners) {
        assert!(normal.distance(point.with_y(0.0)) < 1e-6 || *normal == Vec3::Y * point.y.signum());
    }
}

#[test]
fn a_reveal_has_its_cutters_paint_or_else_the_walls() {
    let (_, triangles) = triangles(&Folder::new(&graph(
        r#""a": (kind: "box", x: 6, y: 2), "wall": (kind: "paint", shapes: (from: "a"), name: "brick"), "b": (kind: "box"), "plain": (kind: "box", at: (2, 0, 0)),
        "lined": (kind: "paint", shapes: (from: "b"), name: "oak"), "out": (kind: "subtract", shapes: (from: "wall"), cutters: [(from: "lined"), (from: "plain")])"#,
    )));
    let area = |name| {
        triangles
            .iter()
            .filter(|(_, paint)| paint == name)
            .map(|([a, b, c], _)| (b.point - a.point).cross(c.point - a.point).length() / 2.0)
            .sum()
    };
    assert_eq!((area("oak"), area("brick")), (4.0_f32, 40.0_f32));
}

#[test]
fn an_stl_is_z_up_in_the_unit_asked_for() {
    let folder = Folder::new(&graph(r#""out": (kind: "box", x: 1, y: 2, z: 3, at: (0.5, 1, 1.5))"#));
    folder.ok("export model.ron -o out.STL --unit cm");
    let bytes = std::fs::read(folder.path("out.STL")).unwrap();
    let vector =
        |bytes: &[u8]| Vec3::from([0, 1, 2].map(|axis| f32::from_le_bytes(bytes.as_chunks().0[axis])));
    let triangles: Vec<[Vec3; 3]> =
        bytes[84..].chunks(50).map(|record| [12, 24, 36].map(|start| vector(&record[start..]))).collect();
    assert_eq!((bytes[80], volume(triangles.iter().copied())), (12, 6e6));
    assert!(triangles.as_flattened().contains(&Vec3::new(100.0, -300.0, 200.0)));
}

#[test]
fn an_obj_keeps_every_digit_and_names_stay_names() {
    let folder = Folder::new(&graph(
        r#""a": (kind: "box", x: 0.6000000000000001), "out": (kind: "paint", shapes: (from: "a"), name: "x\nv 9 9 9 # \\")"#,
    ));
    folder.ok("export model.ron -o out.obj");
    let mesh = folder.read("out.obj");
    let library = folder.read("out.mtl");
    assert_eq!(
        ["v ", "f "].map(|start| mesh.lines().filter(|line| line.starts_with(start)).count()),
        [8, 12]
    );
    mentions(&mesh, &["v 0.30000000000000004 0.5 0.5\n", "mtllib out.mtl\n", "usemtl x_v_9_9_9____\n"]);
    mentions(&library, &["newmtl x_v_9_9_9____\n"]);
    assert_eq!(
        (folder.run("export model.ron -o out.obj --set a.x=-1").status, folder.read("out.obj")),
        (1, mesh)
    );
}

#[test]
fn merging_warns_of_the_solids_that_it_opens_and_an_error_hides_no_warning() {
    let folder = Folder::new(&graph(
        r#""b": (kind: "box"), "out": (kind: "paint_faces", shapes: (from: "b")), "idle": (kind: "boks")"#,
    ));
    mentions(&folder.run("export model.ron --merge -o a.glb").err, &["took apart 1 solid"]);
    mentions(&folder.run("stats model.ron --set b.x=1/0").err, &["warning", "boks", "error", "`b`"]);
}

#[test]
fn every_format_is_named_in_the_help_and_the_manual() {
    let folder = Folder::new(&graph(r#""out": (kind: "box")"#));
    let refusal = folder.run("export model.ron -o out.unknown").err;
    let (_, endings) = refusal.trim().split_once("end its name in one of .").unwrap();
    let help = folder.ok("export --help");
    let manual = read("docs/formats.md").to_uppercase();
    for ending in endings.split(", .") {
        folder.ok(&format!("export model.ron -o out.{ending}"));
        mentions(&help, &[&format!(".{ending}")]);
        mentions(&manual, &[&format!("\n| {}", ending.to_uppercase())]);
    }
}

#[test]
fn an_stl_at_map_coordinates_is_brought_near_and_says_so() {
    let folder =
        Folder::new(&graph(r#""out": (kind: "box", x: 0.3, y: 3, z: 0.2, at: (512345.67, 0, -5412345.89))"#));
    mentions(
        &folder.run("export model.ron -o a.stl").err,
        &["(512000, 5412000, 0) was brought to the origin"],
    );
    folder.write("back.ron", graph(r#""out": (kind: "import_mesh", path: "a.stl")"#));
    let found = measured(&mut Model::open(folder.path("back.ron")).unwrap());
    assert!((found.volume - 0.18).abs() < 1e-4 && (found.min.unwrap()[0] - 345.52).abs() < 1e-4, "{found:?}");
}

#[test]
fn far_nodes_of_a_glb_keep_their_places_in_f32_whatever_comes_first() {
    let folder = Folder::new(&graph(
        r#""marker": (kind: "box"), "a": (kind: "box", at: (512345.67, 0, -5412345.89)), "b": (kind: "box", at: (-90000.01, 0, 3.3)),
        "out": (kind: "merge", shapes: [(from: "marker"), (from: "a"), (from: "b")])"#,
    ));
    for (unit, per_metre) in [("m", 1.0), ("mm", 1000.0)] {
        folder.ok(&format!("export model.ron -o a.glb --unit {unit}"));
        let file = gltf::Gltf::open(folder.path("a.glb")).unwrap();
        let own = |node: &gltf::Node| Vec3::from(node.transform().decomposed().0).as_dvec3() / per_metre;
        let line = |root| std::iter::successors(Some(root), |node: &gltf::Node| node.children().next());
        let place = |root| line(root).map(|node| own(&node)).sum::<glam::DVec3>();
        let places: Vec<_> = file.default_scene().unwrap().nodes().map(place).collect();
        let wanted = [[0.0; 3], [512_345.67, 0.0, -5_412_345.89], [-90_000.01, 0.0, 3.3]];
        assert_eq!(places.len(), 3);
        assert!(
            places.iter().zip(wanted).all(|(place, want)| place.distance(want.into()) < 1e-4),
            "{places:?}"
        );
    }
    mentions(&folder.run("export model.ron -o a.glb --merge").err, &["seven digits", " mm"]);
}

#[test]
fn a_3mf_has_two_triangles_on_every_edge_where_solids_touch() {
    let blocks = r#""a": (kind: "box"), "b": (kind: "box", at: (1, 0, 1)),
        "over": (kind: "box", x: 4, z: 4, at: (0, 1, 0)), "under": (kind: "box", x: 4, z: 4, at: (0, -1, 0))"#;
    for (slabs, wanted) in
        [("", 2.0), (r#"(from: "over")"#, 18.0), (r#"(from: "over"), (from: "under")"#, 34.0)]
    {
        let union = format!(r#""out": (kind: "union", shapes: [(from: "a"), (from: "b"), {slabs}])"#);
        let folder = Folder::new(&graph(&format!("{blocks}, {union}")));
        folder.ok("export model.ron -o a.3mf");
        let mut archive = zip::ZipArchive::new(std::fs::File::open(folder.path("a.3mf")).unwrap()).unwrap();
        let text = std::io::read_to_string(archive.by_name("3D/3dmodel.model").unwrap()).unwrap();
        let document = usvg::roxmltree::Document::parse(&text).unwrap();
        let numbers = |tag: &str, names: [&str; 3]| -> Vec<[f32; 3]> {
            let elements = document.descendants().filter(|node| node.has_tag_name(tag));
            elements.map(|node| names.map(|name| node.attribute(name).unwrap().parse().unwrap())).collect()
        };
        let points = numbers("vertex", ["x", "y", "z"]);
        let faces: Vec<[usize; 3]> = numbers("triangle", ["v1", "v2", "v3"])
            .iter()
            .map(|face| face.map(|index| index as usize))
            .collect();
        let edges: std::collections::HashSet<_> =
            faces.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
        assert!(
            edges.len() == 3 * faces.len() && edges.iter().all(|&[a, b]| edges.contains(&[b, a])),
            "{slabs}"
        );
        assert!(
            (volume(faces.iter().map(|face| face.map(|index| points[index].into()))) - wanted).abs() < 1e-4
        );
    }
}

pub fn features(folder: &Folder) -> Vec<serde_json::Value> {
    folder.ok("export model.ron -o out.geojson");
    let mut file: serde_json::Value = serde_json::from_str(&folder.read("out.geojson")).unwrap();
    serde_json::from_value(file["features"].take()).unwrap()
}

#[test]
fn geojson_has_each_kind_of_item_with_its_tags() {
    let folder = Folder::new(&graph(
        r#""spot": (kind: "repeat", count: 1), "moved": (kind: "transform", shapes: (from: "spot"), translate: (1, 2, 3)),
        "tagged": (kind: "tag", shapes: (from: "moved"), name: "output", value: 7),
        "path": (kind: "polyline", points: [(0, 0, 0), (3, 2, 4)]),
        "pane": (kind: "rectangle", width: 4, height: 2, plane: "wall", at: (0, 5, 1)),
        "out": (kind: "merge", shapes: [(from: "tagged"), (from: "path"), (from: "pane")])"#,
    ));
    let found = features(&folder);
    assert_eq!(
        (&found[0]["properties"]["output"], &found[0]["properties"]["tag:output"]),
        (&"model".into(), &7.into())
    );
    let geometries = serde_json::json!([
        {"type": "Point", "coordinates": [1.0, -3.0, 2.0]},
        {"type": "LineString", "coordinates": [[0.0, 0.0, 0.0], [3.0, -4.0, 2.0]]},
        {"type": "LineString", "coordinates": [[-2.0, -1.0, 4.0], [2.0, -1.0, 4.0]]},
    ]);
    assert_eq!(
        found.iter().map(|feature| feature["geometry"].clone()).collect::<serde_json::Value>(),
        geometries
    );
}

#[test]
fn geojson_rings_run_anticlockwise_and_holes_clockwise_wherever_they_stand() {
    let court = r#""court": (kind: "polygon", HERE, points: [(0, 0), (8, 0), (8, 6), (0, 6)], holes: [[(1, 1), (3, 1), (3, 3)]])"#;
    for out in [r#""merge", shapes: (from: "court")"#, r#""extrude", profile: (from: "court"), height: 3"#] {
        for graph in crate::anywhere::graphs_everywhere(&format!(r#"{court}, "out": (kind: {out})"#)) {
            let geometry = &features(&Folder::new(&graph))[0]["geometry"];
            let rings: Vec<Vec<[f64; 3]>> = serde_json::from_value(geometry["coordinates"].clone()).unwrap();
            assert_eq!(rings.len(), 2);
            for (ring, area) in rings.iter().zip([48.0, -2.0]) {
                let from_first = |point: &[f64; 3]| glam::dvec2(point[0] - ring[0][0], point[1] - ring[0][1]);
                let twice: f64 =
                    ring.array_windows().map(|[a, b]| from_first(a).perp_dot(from_first(b))).sum();
                within(twice / 2.0, area, 1e-6);
                assert_eq!(ring.first(), ring.last());
            }
        }
    }
}

#[test]
fn the_shadow_of_an_upright_sheet_is_a_line() {
    let fence = "v 0 0 0\nv 4 0 0\nv 4 0 3\nv 0 2 0\nv 4 2 0\nv 4 2 3\nf 1 2 5 4\nf 2 3 6 5\n";
    let (_, folder) = crate::imports::importing("import_mesh", "a.obj", fence, "");
    let mut line: Vec<[f64; 3]> =
        serde_json::from_value(features(&folder)[0]["geometry"]["coordinates"].clone()).unwrap();
    if line[0][0] > 0.0 {
        line.reverse();
    }
    assert_eq!(line, [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, -3.0, 0.0]]);
}

#[test]
fn the_shadow_of_a_tube_has_its_outer_ring_first() {
    for turn in [0, 10, 100, 200] {
        let nodes = format!(
            r#""tube": (kind: "tube", radius: 2, thickness: 1), "out": (kind: "transform", shapes: (from: "tube"), rotate: (0, {turn}, 0))"#
        );
        let rings = features(&Folder::new(&graph(&nodes)))[0]["geometry"]["coordinates"].clone();
        let rings: Vec<Vec<[f64; 3]>> = serde_json::from_value(rings).unwrap();
        assert_eq!(Vec::from_iter(rings.iter().map(|ring| ring[0][0].hypot(ring[0][1]).round())), [2.0, 1.0]);
    }
}

use super::drawable::Drawable;
use super::lod::{Budget, Cluster, ClusterBounds, CoarseLod, Frustum, VisibleClusters};
use super::*;
use crate::Model;
use crate::shape::{CuttingPlane, Edit, Shapes};
use glam::{DAffine3, DMat4, DVec3, DVec4, Vec3};
use std::sync::Arc;

/// Posts in a square, of which the one numbered `chosen` is `height` tall.
const FIELD: &str = r#"(format: 2, outputs: {"all": (from: "moved")},
    parameters: {"height": (value: 1), "chosen": (value: 700), "count": (value: 2000), "east": (value: 0)}, nodes: {
    "spot": (kind: "box"),
    "row": (kind: "repeat", shapes: (from: "spot"), count: "count", step: (0, 0, 0)),
    "post": (kind: "box", on: (from: "row"), at: ("i % 45 * 2", 0, "floor(i / 45) * 2"),
        y: "if(i == chosen, height, 1)"),
    "moved": (kind: "transform", shapes: (from: "post"), translate: ("east", 0, 0))})"#;

fn shapes(model: &mut Model) -> Shapes {
    model.evaluate().unwrap().report.shapes().remove(0).1
}

fn count(scene: &Scene, layer: SceneLayer) -> usize {
    let groups = scene.chunks.iter().flat_map(|chunk| &chunk.groups);
    let lines = groups.filter(|group| group.batch.layer == layer && group.batch.is_lines);
    lines.map(|group| group.instances.len()).sum()
}

#[test]
fn an_edit_prepares_one_chunk_and_copies_share_a_drawable() {
    let mut model = Model::parse(FIELD).unwrap();
    let before = Scene::default().followed_by(&[shapes(&mut model)]);
    model.set("height", 3).unwrap();
    let after = before.followed_by(&[shapes(&mut model)]);
    let is_new = |chunk: &&Arc<_>| !before.chunks.iter().any(|old| Arc::ptr_eq(old, chunk));
    assert_eq!(after.chunks.iter().filter(is_new).count(), 1);
    assert_eq!(count(&after, SceneLayer::Model), 2000);
    assert_eq!(after.bounds.size(), DVec3::new(89.0, 3.0, 89.0));

    let post = &before.chunks[0].groups[0].drawable;
    assert_eq!(post.lines.len(), 24);
    assert!(after.chunks.iter().all(|chunk| Arc::ptr_eq(&chunk.groups[0].drawable, post)));
}

#[test]
fn selected_items_are_outlined_where_they_are_shown_and_ghosts_elsewhere() {
    let posts = shapes(&mut Model::parse(FIELD).unwrap());
    let scene = Scene::default().followed_by(std::slice::from_ref(&posts));
    // One row along, all but the last 45 posts stand where others do.
    let shifted = posts.edited(Edit::Move(DAffine3::from_translation(2.0 * DVec3::Z)));
    for (selected, outlined) in [(posts, 2000), (shifted, 1955)] {
        let overlay = scene.overlay(&Additions { selected: vec![selected], ..Additions::default() });
        assert_eq!(count(&overlay, SceneLayer::Highlight), outlined);
        assert_eq!(count(&overlay, SceneLayer::Ghost), 2000 - outlined);
    }
}

#[test]
fn a_section_caps_the_solids_that_it_cuts() {
    let scene = Scene::default().followed_by(&[shapes(&mut Model::parse(FIELD).unwrap())]);
    for (normal, caps) in [(DVec3::Y, 2000), (DVec3::Z, 45)] {
        let cut = Some(CuttingPlane::new(DVec3::splat(0.25), normal));
        assert_eq!(count(&scene.overlay(&Additions { cut, ..Additions::default() }), SceneLayer::Cap), caps);
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_painter_that_has_followed_edits_paints_what_a_new_one_does() {
    let edits = [
        ("height", 9.0),
        ("chosen", 1500.0),
        ("count", 1600.0),
        ("count", 300.0),
        ("count", 2100.0),
        ("east", 3000.0),
    ];
    let check = |context: three_d::Context| {
        let mut model = Model::parse(FIELD).unwrap();
        let mut scene = Arc::new(Scene::default().followed_by(&[shapes(&mut model)]));
        let picture = |painter: &mut Painter, scene: &Arc<Scene>| {
            let mut camera = Camera::default();
            camera.frame(&scene.extent(), 1.0);
            let target = painter.target([160, 160]).unwrap();
            painter.paint(&target, [scene, &Arc::default()], &camera, &Look::default()).unwrap();
            target.pixels().unwrap()
        };
        let mut painter = Painter::new(context.clone())?;
        let mut last = picture(&mut painter, &scene);
        for (parameter, value) in edits {
            model.set(parameter, value).unwrap();
            scene = Arc::new(scene.followed_by(&[shapes(&mut model)]));
            painter.gpu_scenes.counts.take();
            let followed = picture(&mut painter, &scene);
            let fresh = picture(&mut Painter::new(context.clone())?, &scene);
            // Lines are blended, so their order may change a channel by a step or two.
            let differs = |a: &[[u8; 4]]| {
                a.as_flattened().iter().zip(fresh.as_flattened()).any(|(a, b)| a.abs_diff(*b) > 2)
            };
            assert!(!differs(&followed), "after {parameter} = {value}");
            assert!(parameter == "east" || differs(&last), "{parameter} = {value} changed nothing");
            if parameter == "height" {
                assert!(painter.gpu_scenes.counts.get().instances <= 2 * Shapes::SHORT);
            }
            last = followed;
        }
        Ok(())
    };
    headless::with_opengl(check).unwrap();
}

#[test]
#[ignore = "needs OpenGL"]
fn a_selection_keeps_its_colour_and_gets_an_outline() {
    let ball = r##"(format: 2, outputs: {"all": (from: "blue")}, nodes: {
        "ball": (kind: "sphere", smooth: true), "blue": (kind: "paint", shapes: (from: "ball"), colour: "#2040d0")})"##;
    let ball = shapes(&mut Model::parse(ball).unwrap());
    let scene = Arc::new(Scene::default().followed_by(std::slice::from_ref(&ball)));
    let check = |context: three_d::Context| {
        let mut painter = Painter::new(context)?;
        let mut camera = Camera::default();
        camera.frame(&scene.extent(), 1.0);
        let [plain, selected] = [vec![], vec![ball]].map(|selected| {
            let overlay = Arc::new(scene.overlay(&Additions { selected, ..Additions::default() }));
            let target = painter.target([160, 160]).unwrap();
            painter.paint(&target, [&scene, &overlay], &camera, &Look::default()).unwrap();
            target.pixels().unwrap()
        });
        let orange =
            |pixels: &[[u8; 4]]| pixels.iter().filter(|pixel| pixel[0] > 230 && pixel[2] < 60).count();
        assert_eq!(plain[80 * 160 + 80], selected[80 * 160 + 80]);
        assert!(orange(&plain) == 0 && orange(&selected) > 200);
        Ok(())
    };
    headless::with_opengl(check).unwrap();
}

/// A street of walls with three windows each. No two are alike, and the first is at the origin.
const STREET: &str = r#"(format: 2, outputs: {"all": (from: "pierced")}, nodes: {
    "row": (kind: "repeat", count: 600, step: (0, 0, -12)),
    "pierced": (kind: "group", group: "hut", for_each: "lot", lot: (from: "row"), wide: "8 + i / 1000")},
    groups: {"hut": (parameters: {"wide": (value: 8)}, outputs: {"walls": (from: "cut")}, nodes: {
        "lot": (kind: "input", name: "lot"), "mass": (kind: "box", on: (from: "lot"), x: "wide", y: 4, z: 6),
        "hole": (kind: "box", on: (from: "lot"), z: 7, at: (-2, 1, 0)),
        "holes": (kind: "repeat", shapes: (from: "hole"), count: 3, step: (2, 0, 0)),
        "cut": (kind: "subtract", shapes: (from: "mass"), cutters: (from: "holes"))})})"#;

#[test]
fn the_proxy_of_a_turned_wall_is_its_box_and_a_frame_has_none() {
    let faces = |nodes: &str| {
        let graph = format!(r#"(format: 2, outputs: {{"all": (from: "cut")}}, nodes: {{{nodes}}})"#);
        let item = shapes(&mut Model::parse(&graph).unwrap()).iter().next().unwrap();
        Drawable::of(&item).faces.remove(0)
    };
    for turn in [0.0, 20.0, 45.0, 133.0] {
        let (sin, cos) = f64::to_radians(turn).sin_cos();
        let vertices = [(-6.0, -2.0), (6.0, -2.0), (6.0, 2.0), (-6.0, 2.0)];
        let points =
            vertices.map(|(x, z)| format!("({}, {})", x * cos - z * sin, x * sin + z * cos)).join(",");
        let wall = faces(&format!(
            r#""plan": (kind: "polygon", points: [{points}]), "cut": (kind: "wall", shapes: (from: "plan"), height: 3)"#
        ));
        let vertices: Vec<_> =
            wall.proxy.unwrap().vertices(&wall.vertices).map(|corner| Vec3::from(corner[0])).collect();
        let volume: f32 = vertices.as_chunks().0.iter().map(|[a, b, c]| a.dot(b.cross(*c)) / 6.0).sum();
        assert!((volume - 12.0 * 4.0 * 3.0).abs() < 1e-3, "{turn}: {volume}");
    }
    let hall = r#""plan": (kind: "rectangle", width: 60, height: 60), "cut": (kind: "wall", shapes: (from: "plan"))"#;
    let disc = r#""cut": (kind: "circle", plane: "wall", segments: 64)"#;
    assert!(faces(hall).proxy.is_some() && faces(disc).proxy.is_some());
    let frame = r#""pane": (kind: "box", x: 2, y: 2, z: 0.1), "hole": (kind: "box", x: 1.8, y: 1.8, at: (0, 0.1, 0)),
        "cut": (kind: "subtract", shapes: (from: "pane"), cutters: (from: "hole"))"#;
    assert!(faces(frame).proxy.is_none());
}

#[test]
fn a_budget_simplifies_what_is_smallest_and_never_what_is_near() {
    // Houses of 10 m and 1,000 triangles. House n is 10 n metres ahead, and 1,000 / n pixels across.
    let clusters: Vec<Cluster> = (0..2000_u32)
        .map(|n| {
            let centre = Vec3::new(if n == 20 { 900.0 } else { 0.0 }, 0.0, -10.0 * n as f32);
            Cluster {
                instances: n..n + 1,
                bounds: ClusterBounds { centre, radius: 0.0, size: 10.0, coarse: CoarseLod::Proxy },
            }
        })
        .collect();
    let frustum = Frustum::new(DMat4::from_cols(DVec4::X, DVec4::Y, -DVec4::W, DVec4::Z), 2000);
    let ranges = |triangles| {
        let (_, ranges) =
            Budget { triangles, calls: 100 }.spend(&[VisibleClusters::new(&clusters, 1000, &frustum)]);
        ranges.into_iter().flatten().map(|range| (range.instances, range.is_proxies)).collect::<Vec<_>>()
    };
    // The one that is out of view is not worth a call.
    assert_eq!(ranges(usize::MAX), [(0..2000, false)]);
    // Full detail from 5 pixels, and a proxy from a quarter of that.
    assert_eq!(ranges(220_000), [(0..201, false), (201..801, true)]);
    // Full detail from 32 pixels, and a proxy from 3.
    assert_eq!(ranges(1), [(0..32, false), (32..334, true)]);
}

#[test]
#[ignore = "needs OpenGL"]
fn different_meshes_share_draw_calls_and_a_budget_leaves_the_near_ones_whole() {
    let scene = Arc::new(Scene::default().followed_by(&[shapes(&mut Model::parse(STREET).unwrap())]));
    let check = |context: three_d::Context| {
        let ahead = Camera::default().between(DVec3::new(4.0, 8.0, 16.0), DVec3::new(0.0, 3.0, -10.0));
        let away = ahead.between(DVec3::new(0.0, 3.0, 30.0), DVec3::new(0.0, 3.0, 40.0));
        let picture = |camera: &Camera, triangles: usize| {
            let mut painter =
                Painter::with_budget(context.clone(), Budget { triangles, calls: 100 }).unwrap();
            let target = painter.target([240, 240]).unwrap();
            // The second time, the shadows are there already.
            for _ in 0..2 {
                painter.gpu_scenes.counts.take();
                painter.paint(&target, [&scene, &Arc::default()], camera, &Look::default()).unwrap();
            }
            (target.pixels().unwrap(), painter.gpu_scenes.counts.get())
        };
        let (whole, all) = picture(&ahead, usize::MAX);
        let (simplified, few) = picture(&ahead, 10_000);
        assert!(
            all.draw_calls <= 12 && all.triangles > 600 * 48 && few.triangles < 10_000,
            "{all:?}, {few:?}"
        );
        let unlike = whole.iter().zip(&simplified).filter(|(a, b)| a[0].abs_diff(b[0]) > 40).count();
        assert!(unlike < 240 * 240 / 100, "{unlike}");
        assert_eq!(picture(&away, usize::MAX).1.draw_calls, 0);
        Ok(())
    };
    headless::with_opengl(check).unwrap();
}

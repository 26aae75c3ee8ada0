use super::*;
use crate::Model;
use crate::shape::{CuttingPlane, Edit, Shapes};
use glam::{DAffine3, DVec3};
use std::sync::Arc;

/// Posts in a square, of which the one numbered `chosen` is `height` tall.
const FIELD: &str = r#"(format: 1, outputs: {"all": (from: "moved")},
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
    let copies = scene.patches.iter().flat_map(|patch| &patch.copies);
    let lines = copies.filter(|copies| copies.batch.layer == layer && copies.batch.faces.is_none());
    lines.map(|copies| copies.instances.len()).sum()
}

#[test]
fn an_edit_prepares_one_patch_and_copies_share_a_drawable() {
    let mut model = Model::parse(FIELD).unwrap();
    let before = Scene::default().followed_by(&[shapes(&mut model)]);
    model.set("height", 3).unwrap();
    let after = before.followed_by(&[shapes(&mut model)]);
    let is_new = |patch: &&Arc<_>| !before.patches.iter().any(|old| Arc::ptr_eq(old, patch));
    assert_eq!(after.patches.iter().filter(is_new).count(), 1);
    assert_eq!(count(&after, SceneLayer::Model), 2000);
    assert_eq!(after.bounds.size(), DVec3::new(89.0, 3.0, 89.0));

    let post = &before.patches[0].copies[0].drawable;
    assert_eq!(post.lines.len(), 24);
    assert!(after.patches.iter().all(|patch| Arc::ptr_eq(&patch.copies[0].drawable, post)));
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
fn a_stage_that_has_followed_edits_paints_what_a_new_one_does() {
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
            let target = painter.target([160, 160]);
            painter.paint(&target, [scene, &Arc::default()], &camera, &Look::default());
            target.pixels()
        };
        let mut painter = Painter::new(context.clone())?;
        let mut last = picture(&mut painter, &scene);
        for (parameter, value) in edits {
            model.set(parameter, value).unwrap();
            scene = Arc::new(scene.followed_by(&[shapes(&mut model)]));
            painter.stage.counts.take();
            let followed = picture(&mut painter, &scene);
            let fresh = picture(&mut Painter::new(context.clone())?, &scene);
            // Lines are blended, so their order may change a channel by a step or two.
            let differs = |a: &[[u8; 4]]| {
                a.as_flattened().iter().zip(fresh.as_flattened()).any(|(a, b)| a.abs_diff(*b) > 2)
            };
            assert!(!differs(&followed), "after {parameter} = {value}");
            assert!(parameter == "east" || differs(&last), "{parameter} = {value} changed nothing");
            if parameter == "height" {
                assert!(painter.stage.counts.get().instances <= 2 * Shapes::SHORT);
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
    let ball = r##"(format: 1, outputs: {"all": (from: "blue")}, nodes: {
        "ball": (kind: "sphere", smooth: true), "blue": (kind: "paint", shapes: (from: "ball"), colour: "#2040d0")})"##;
    let ball = shapes(&mut Model::parse(ball).unwrap());
    let scene = Arc::new(Scene::default().followed_by(std::slice::from_ref(&ball)));
    let check = |context: three_d::Context| {
        let mut painter = Painter::new(context)?;
        let mut camera = Camera::default();
        camera.frame(&scene.extent(), 1.0);
        let [plain, selected] = [vec![], vec![ball]].map(|selected| {
            let overlay = Arc::new(scene.overlay(&Additions { selected, ..Additions::default() }));
            let target = painter.target([160, 160]);
            painter.paint(&target, [&scene, &overlay], &camera, &Look::default());
            target.pixels()
        });
        let orange =
            |pixels: &[[u8; 4]]| pixels.iter().filter(|pixel| pixel[0] > 230 && pixel[2] < 60).count();
        assert_eq!(plain[80 * 160 + 80], selected[80 * 160 + 80]);
        assert!(orange(&plain) == 0 && orange(&selected) > 200);
        Ok(())
    };
    headless::with_opengl(check).unwrap();
}

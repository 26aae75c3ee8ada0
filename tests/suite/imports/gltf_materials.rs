//! What glTF's materials are when they have been read and written again.

use super::*;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

/// A level triangle 2 m up, whose UVs run from 0 to 1. Texture 0 has this pixel in its left half.
fn pane(material: Value, pixel: [u8; 4], nodes: &str) -> Folder {
    let folder = Folder::new(&graph(&format!(r#""pane": (kind: "import_mesh", path: "a.gltf"), {nodes}"#)));
    let numbers = [-99.0f32, 2.0, 99.0, 99.0, 2.0, 99.0, 0.0, 2.0, -99.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0];
    folder.write("a.bin", numbers.map(f32::to_le_bytes).as_flattened());
    RgbaImage::from_fn(8, 8, |x, _| Rgba(if x < 4 { pixel } else { [9, 9, 9, pixel[3]] }))
        .save(folder.path("a.png"))
        .unwrap();
    let file = json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "materials": [material],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
        "textures": [{"source": 0}], "images": [{"uri": "a.png"}], "buffers": [{"byteLength": 60, "uri": "a.bin"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}, {"buffer": 0, "byteOffset": 36, "byteLength": 24}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-99, 2, -99], "max": [99, 2, 99]},
            {"bufferView": 1, "componentType": 5126, "count": 3, "type": "VEC2"}],
    });
    folder.write("a.gltf", file.to_string());
    folder
}

/// The material as it is exported, the pictures, and the greatest u.
fn again(material: Value, pixel: [u8; 4]) -> (Value, Vec<RgbaImage>, f32) {
    let folder = pane(material, pixel, r#""out": (kind: "merge", shapes: (from: "pane"))"#);
    folder.ok("export model.ron -o out.glb");
    let glb = ::gltf::Gltf::from_slice(&std::fs::read(folder.path("out.glb")).unwrap()).unwrap();
    let blob = glb.blob.as_deref().unwrap();
    let picture = |image: ::gltf::Image| {
        let ::gltf::image::Source::View { view, .. } = image.source() else { panic!("it is not embedded") };
        image::load_from_memory(&blob[view.offset()..][..view.length()]).unwrap().into_rgba8()
    };
    let primitive = glb.meshes().next().unwrap().primitives().next().unwrap();
    let uvs = primitive.reader(|_| Some(blob)).read_tex_coords(0);
    let most = uvs.into_iter().flat_map(|uvs| uvs.into_f32()).map(|[u, _]| u).fold(0.0, f32::max);
    (json!(glb.as_json().materials[0]), glb.images().map(picture).collect(), most)
}

#[track_caller]
fn about(got: &Value, want: &[f64]) {
    want.iter().enumerate().for_each(|(index, want)| within(got[index].as_f64().unwrap(), *want, 0.02));
}

#[test]
fn glass_by_transmission_or_by_a_tinted_picture_lets_the_sky_through() {
    let study = r#""spot": (kind: "rectangle"), "sky": (kind: "sky", shapes: (from: "spot"), context: (from: "pane")),
        "out": (kind: "filter", shapes: (from: "sky"), keep: "sky > 99.9")"#;
    let is_open = |material: Value| {
        let folder = pane(material, [60, 120, 160, 102], study);
        measured(&mut Model::open(folder.path("model.ron")).unwrap()).items == 1
    };
    let transmitting = |metal: u8| json!({"pbrMetallicRoughness": {"metallicFactor": metal}, "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}});
    let tinted =
        |mode: &str| json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": mode});
    assert_eq!(
        [transmitting(0), transmitting(1), tinted("BLEND"), tinted("OPAQUE")].map(is_open),
        [true, false, true, false]
    );
}

#[test]
fn a_pictures_alpha_is_blended_or_cut_at_the_files_own_level() {
    let read = |mode: &str, cutoff: f64, alpha: u8| {
        let material = json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": mode, "alphaCutoff": cutoff});
        let (material, pictures, _) = again(material, [60, 120, 160, alpha]);
        (material["alphaMode"].as_str().unwrap().to_owned(), pictures[0][(0, 0)][3])
    };
    assert_eq!(read("BLEND", 0.5, 102), ("BLEND".to_owned(), 102));
    assert_eq!(read("BLEND", 0.5, 204), ("BLEND".to_owned(), 204));
    assert_eq!(read("MASK", 0.2, 102), ("OPAQUE".to_owned(), 255));
    assert_eq!(read("MASK", 0.9, 204), ("MASK".to_owned(), 0));
}

#[test]
fn specular_colours_become_paint_or_metal() {
    for (diffuse, specular, colour, metal) in [
        ([0.6, 0.1, 0.05, 1.0], [0.04; 3], [0.6, 0.1, 0.05], 0.0),
        ([0.0, 0.0, 0.0, 1.0], [1.0, 0.77, 0.34], [1.0, 0.77, 0.34], 1.0),
    ] {
        let given = json!({"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.2});
        let (material, ..) =
            again(json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": given}}), [0; 4]);
        let surface = &material["pbrMetallicRoughness"];
        about(&surface["baseColorFactor"], &colour);
        about(&json!([surface["metallicFactor"], surface["roughnessFactor"]]), &[metal, 0.8]);
    }
}

#[test]
fn a_glow_keeps_its_own_colour_and_picture() {
    let lamp =
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0.8, 0.4, 0.1]});
    about(&again(lamp, [0; 4]).0["emissiveFactor"], &[0.8, 0.4, 0.1]);
    let (sign, pictures, _) =
        again(json!({"emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0}}), [255, 0, 0, 255]);
    assert_eq!((&sign["emissiveTexture"]["index"], pictures[0][(0, 0)]), (&json!(0), Rgba([255, 0, 0, 255])));
    about(&sign["emissiveFactor"], &[1.0; 3]);
}

#[test]
fn a_normal_map_keeps_its_tiling_alone_and_under_colours() {
    let tiled = json!({"index": 0, "extensions": {"KHR_texture_transform": {"scale": [4, 4]}}});
    assert_eq!(again(json!({"normalTexture": tiled}), [128, 128, 255, 255]).2, 4.0);
    let both = json!({"normalTexture": tiled, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let (_, pictures, most_u) = again(both, [128, 128, 255, 255]);
    assert_eq!((most_u, pictures[0].width(), pictures[1].width()), (1.0, 8, 32));
    assert_eq!([25, 29].map(|x| pictures[1][(x, 0)][2]), [255, 9]);
}

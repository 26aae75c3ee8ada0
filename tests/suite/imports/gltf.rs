use super::*;
use base64::Engine;
use serde_json::{Value, json};

#[test]
fn gltf_keeps_its_hierarchy_reads_buffers_beside_it_and_fetches_nothing() {
    let text = |uri: &str| {
        format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"name": "site", "scale": [2, 2, 2], "children": [1]}}, {{"name": "flag", "translation": [1, 0, 0], "mesh": 0}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}], "buffers": [{{"byteLength": 36, "uri": "{uri}"}}], "bufferViews": [{{"buffer": 0, "byteLength": 36}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}}]}}"#
        )
    };
    let (mut model, folder) = importing("import_mesh", "a.gltf", text("the%20data.bin"), "");
    mentions(&model.evaluate().unwrap_err().to_string(), &["the data.bin cannot be read"]);
    folder.write(
        "the data.bin",
        [0.0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).as_flattened(),
    );
    spans(&keeping(&mut model, "name == 'flag' && parents == 'site'"), [2.0, 0.0, 0.0], [4.0, 2.0, 0.0]);
    folder.write("a.gltf", text("https://example.invalid/a.bin"));
    mentions(&model.evaluate().unwrap_err().to_string(), &["nothing is fetched"]);
}

#[test]
fn a_glb_at_map_coordinates_keeps_its_millimetres() {
    let folder = Folder::new(&graph(
        r#""a": (kind: "box", at: (733601.001, 0, -3725000.002)), "out": (kind: "repeat", shapes: (from: "a"), count: 2)"#,
    ));
    folder.ok("export model.ron -o a.glb");
    let (mut model, _folder) =
        importing("import_mesh", "a.glb", std::fs::read(folder.path("a.glb")).unwrap(), "");
    let [x, _, z] = measured(&mut model).max.unwrap();
    assert!((x - 733_601.501).abs() < 1e-4 && (z + 3_724_999.502).abs() < 1e-4);
}

/// A tetrahedron with legs of 1, 2 and 3, which holds 1 m³. Accessor 0 is its corners, and `arrays` follow from 2.
fn tetrahedron(arrays: &[&[[f32; 3]]]) -> Value {
    let corners = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 3.0]];
    let mut bytes: Vec<u8> = vec![0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2];
    let mut accessors = Vec::new();
    for array in [&corners[..]].iter().chain(arrays) {
        accessors.push(json!({
            "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126, "count": array.len(), "type": "VEC3",
            "min": [0, 0, 0], "max": [1, 2, 3],
        }));
        bytes.extend(array.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
    }
    accessors.insert(1, json!({"bufferView": 0, "componentType": 5121, "count": 12, "type": "SCALAR"}));
    let data = base64::engine::general_purpose::STANDARD.encode(&bytes);
    json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "buffers": [{"byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{data}")}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}], "accessors": accessors,
    })
}

fn opened(file: &Value) -> (Measures, String) {
    meshes("a.gltf", file.to_string())
}

#[test]
fn instances_are_placed_within_their_node() {
    let mut file = tetrahedron(&[&[[0.0; 3], [5.0, 0.0, 0.0]], &[[1.0; 3], [2.0; 3]]]);
    file["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    file["nodes"][0]["translation"] = json!([0, 10, 0]);
    file["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 2, "SCALE": 3}}});
    let (found, _) = opened(&file);
    near(found.volume, 9.0);
    spans(&found, [0.0, 10.0, 0.0], [7.0, 14.0, 6.0]);
}

#[test]
fn morph_targets_have_the_weights_of_their_node_or_else_their_mesh() {
    let mut file = tetrahedron(&[&[[0.0; 3], [2.0, 0.0, 0.0], [0.0; 3], [0.0; 3]]]);
    file["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": 2}]);
    file["meshes"][0]["weights"] = json!([1]);
    file["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "weights": [0.5]}]);
    near(opened(&file).0.volume, 3.0 + 2.0);
}

#[test]
fn vertex_colours_multiply_the_base_colour() {
    let mut file = tetrahedron(&[&[[1.0, 1.0, 0.0]; 4]]);
    file["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = json!(2);
    file["meshes"][0]["primitives"][0]["material"] = json!(0);
    file["materials"] = json!([{"pbrMetallicRoughness": {"baseColorFactor": [0, 1, 1, 1]}}]);
    let (_, folder) = importing("import_mesh", "a.gltf", file.to_string(), "");
    assert_eq!(column(&folder, "material"), ["#00ff00"]);
}

#[test]
fn a_far_place_keeps_all_its_digits() {
    let place @ [x, y, z] = [691_234.53, 12.5, -5_334_567.26];
    for (name, value) in
        [("translation", json!(place)), ("matrix", json!([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]))]
    {
        let mut file = tetrahedron(&[]);
        file["nodes"][0][name] = value;
        assert_eq!(opened(&file).0.min, Some(place));
    }
}

#[test]
fn only_an_extension_that_bears_on_shape_keeps_a_file_from_opening() {
    let mut file = tetrahedron(&[]);
    file["extensionsRequired"] = json!(["EXT_texture_webp", "KHR_animation_pointer", "KHR_xmp_json_ld"]);
    file["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    file["materials"] = json!([{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]);
    file["animations"] = json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]);
    file["meshes"][0]["primitives"][0]["attributes"]["_BATCHID"] = json!(0);
    file["nodes"] = json!([{"mesh": 0, "children": [1]}, {"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}]);
    let (found, told) = opened(&file);
    near(found.volume, 1.0);
    mentions(&told, &["1 animation, 1 texture, 1 hidden mesh"]);
    file["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    let (mut model, _folder) = importing("import_mesh", "a.gltf", file.to_string(), "");
    mentions(&model.evaluate().unwrap_err().to_string(), &["KHR_draco_mesh_compression", "uncompressed"]);
}

#[test]
fn quantised_positions_are_read() {
    let mut file = tetrahedron(&[]);
    file["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    // The bytes of the indices serve as corners: (0, 2, 1), (0, 1, 3), (1, 2, 3) and (0, 3, 2).
    file["accessors"][0]["byteOffset"] = json!(0);
    file["accessors"][0]["componentType"] = json!(5121);
    let (found, _) = opened(&file);
    near(found.volume, 0.5);
    spans(&found, [0.0, 1.0, 1.0], [1.0, 3.0, 3.0]);
}

//! Assets: their names, pivots and shared meshes, a file for each, and watching.

use crate::glb::{Scene, extent, volume};
use crate::*;
use glam::{DVec3, dvec3};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

/// Four brick houses up a hill, each turned further. The third is as tall as `extra` says.
fn street(asset: &str) -> String {
    graph_with(
        &format!(
            r#""row": (kind: "repeat", count: 4, step: (20, 0.37, 0)),
            "lots": (kind: "transform", shapes: (from: "row"), space: "local", rotate: (0, "25 * i", 0)),
            "plans": (kind: "rectangle", on: (from: "lots"), width: 10, height: 8),
            "owned": (kind: "tag", shapes: (from: "plans"), name: "owner", value: "'Lot ' + i"),
            "floors": (kind: "storeys", shapes: (from: "owned"), count: "1 + if(i == 2, extra, 0)"),
            "facade": (kind: "group", file: "corbel:library", group: "facade", floors: (from: "floors"), pattern: "{{pattern}}", door: "none"),
            "roof": (kind: "group", file: "corbel:library", group: "finished_roof", plan: (from: "floors", output: "top"), style: "hip"),
            "out": (kind: {asset}, shapes: [(from: "facade"), (from: "roof")])"#
        ),
        r#"parameters: {"extra": (value: 0), "pattern": (value: "none")}"#,
    )
}

const HOUSES: &str = r#""asset", by: "owner", name: "house_{i}", levels: 2, collision: "mesh""#;

/// A stool of two boxes, of 1.2 m³, as the asset `stool`.
const STOOL: &str = r#""leg": (kind: "box", x: 0.5, y: 0.8, z: 0.5, at: (3, 0.4, 0)), "seat": (kind: "box", x: 2, y: 0.5, z: 1, at: (3.2, 1.05, 0)),
    "stool": (kind: "asset", shapes: [(from: "leg"), (from: "seat")])"#;

fn stools(nodes: &str) -> Scene {
    Scene::exported(&Folder::new(&graph(&format!("{STOOL}, {nodes}"))), "")
}

#[test]
fn equal_houses_share_a_mesh_on_a_slope_and_keep_their_pivots_through_an_edit() {
    let folder = Folder::new(&street(HOUSES));
    for (extra, meshes) in [(0, 1), (2, 2)] {
        let scene = Scene::exported(&folder, &format!("--set pattern=brick --set extra={extra}"));
        assert_eq!(scene.names(), ["house_0", "house_1", "house_2", "house_3"]);
        assert_eq!(scene.file.meshes().len(), meshes);
        let place = scene.place("house_2");
        assert!(place.translation.abs_diff_eq(dvec3(40.0, 0.74, 0.0), 1e-6), "{place}");
        near(place.x_axis.x, 50f64.to_radians().cos());
        assert_eq!(scene.extras("house_2")["owner"], "Lot 2");
        assert!(scene.extras("house_2").get("bay").is_none());
    }
}

#[test]
fn an_asset_is_where_its_items_are_wherever_it_stands() {
    let nodes = r#""a": (kind: "box", HERE, x: 4, y: 2, z: 1, at: (7, 1, 0)), "b": (kind: "box", HERE, at: (8, 2.5, 3)),
        "out": (kind: "asset", shapes: [(from: "a"), (from: "b")], name: "thing")"#;
    for text in anywhere::graphs_everywhere(nodes) {
        let wanted = measured(&mut Model::parse(&text).unwrap());
        let scene = Scene::exported(&Folder::new(&text), "");
        let (place, own) = (scene.place("thing"), scene.triangles("thing"));
        let [min, max] = extent(&Vec::from_iter(
            own.iter().map(|corners| corners.map(|point| place.transform_point3(point))),
        ));
        assert!(
            min.abs_diff_eq(wanted.min.unwrap().into(), 1e-5)
                && max.abs_diff_eq(wanted.max.unwrap().into(), 1e-5),
            "{text}"
        );
        assert!(place.matrix3.determinant() > 0.0 && extent(&own)[0].y == 0.0);
        within(volume(&own), 9.0, 1e-5);
    }
}

#[test]
fn houses_that_are_drawn_apart_share_a_mesh() {
    let nodes = r#""row": (kind: "repeat", count: 3),
        "plans": (kind: "polygon", on: (from: "row"), points: [("700 * i", 0), ("700 * i + 9", 0), ("700 * i + 8", 6), ("700 * i", 6)]),
        "blocks": (kind: "extrude", profile: (from: "plans"), height: 5), "out": (kind: "asset", shapes: (from: "blocks"), by: "i")"#;
    let scene = Scene::exported(&Folder::new(&graph(nodes)), "");
    assert_eq!((scene.names(), scene.file.meshes().len()), (vec!["out_0", "out_1", "out_2"], 1));
    assert!(scene.place("out_2").translation.abs_diff_eq(dvec3(1404.5, 0.0, 3.0), 1e-6));
}

#[test]
fn copies_that_are_placed_tilted_or_scaled_share_a_mesh_and_keep_their_names() {
    let placed = |count: usize| {
        stools(&format!(
            r#""row": (kind: "repeat", count: {count}, step: (9, 1, 0)),
            "spots": (kind: "transform", shapes: (from: "row"), space: "local", rotate: ("7 * i", "50 * i", 0)),
            "all": (kind: "place", on: (from: "spots"), shapes: (from: "stool")),
            "out": (kind: "transform", shapes: (from: "all"), scale: (2, 2, 2))"#
        ))
    };
    let [few, more] = [3, 5].map(placed);
    assert_eq!((more.names().len(), more.file.meshes().len()), (5, 1));
    for name in few.names() {
        assert!(few.place(name).abs_diff_eq(more.place(name), 1e-9));
        within(volume(&few.triangles(name)) * few.place(name).matrix3.determinant(), 9.6, 1e-5);
    }
}

#[test]
fn halves_that_join_again_are_one_asset_and_twins_are_two() {
    let halves = stools(
        r##""sized": (kind: "inspect", shapes: (from: "stool")), "large": (kind: "filter", shapes: (from: "sized"), keep: "volume > 0.5"),
        "red": (kind: "paint", shapes: (from: "large"), colour: "#f00"), "out": (kind: "merge", shapes: [(from: "red"), (from: "large", output: "rest")])"##,
    );
    assert_eq!((halves.names(), halves.materials("stool").len()), (vec!["stool"], 2));
    let twins = stools(
        r#""moved": (kind: "transform", shapes: (from: "stool"), translate: (0, 0, 5)), "out": (kind: "merge", shapes: [(from: "stool"), (from: "moved")])"#,
    );
    assert_eq!((twins.names().len(), twins.file.meshes().len()), (2, 1));
}

#[test]
fn an_asset_stays_one_through_a_group_and_is_many_if_a_group_makes_it() {
    let groups = format!(
        r#"groups: {{"worn": (nodes: {{"in": (kind: "input", name: "in"), "out": (kind: "bevel", shapes: (from: "in"))}}, outputs: {{"out": (from: "out")}}),
        "maker": (nodes: {{"in": (kind: "input", name: "in"), {STOOL}}}, outputs: {{"out": (from: "stool")}})}}"#
    );
    let count = |nodes: &str| {
        Scene::exported(&Folder::new(&graph_with(&format!("{STOOL}, {nodes}"), &groups)), "").names().len()
    };
    assert_eq!(count(r#""out": (kind: "group", group: "worn", in: (from: "stool"))"#), 1);
    assert_eq!(count(r#""out": (kind: "group", group: "worn", for_each: "in", in: (from: "stool"))"#), 1);
    assert_eq!(
        count(
            r#""row": (kind: "repeat", count: 3, step: (9, 0, 0)), "out": (kind: "group", group: "maker", for_each: "in", in: (from: "row"))"#
        ),
        3
    );
    assert_eq!(
        count(
            r#""a": (kind: "group", group: "maker"), "b": (kind: "group", group: "maker"), "out": (kind: "merge", shapes: [(from: "a"), (from: "b")])"#
        ),
        2
    );
}

#[test]
fn loose_items_keep_their_names_when_others_are_added() {
    let folder = Folder::new(&graph(
        r#""row": (kind: "repeat", count: 1, step: (5, 0, 0)), "out": (kind: "box", on: (from: "row"))"#,
    ));
    let [one, three] = ["", "--set row.count=3"].map(|flags| Scene::exported(&folder, flags));
    assert_eq!((one.names().len(), three.names().len()), (2, 4));
    assert!(one.names().iter().all(|name| one.place(name) == three.place(name)));
}

#[test]
fn bare_frames_are_empty_nodes_also_within_an_asset_and_alone() {
    let socket = r#""spot": (kind: "point", at: (3, 1.3, 0)), "socket": (kind: "tag", shapes: (from: "spot"), name: "name", value: "'sitter'")"#;
    let within_asset =
        stools(&format!(r#"{socket}, "out": (kind: "asset", shapes: [(from: "stool"), (from: "socket")])"#));
    assert_eq!(within_asset.node("out").children().next().unwrap().name(), Some("sitter"));
    let alone = stools(&format!(r#"{socket}, "out": (kind: "merge", shapes: (from: "socket"))"#));
    for scene in [within_asset, alone] {
        assert!(
            scene.place("sitter").translation.abs_diff_eq(dvec3(3.0, 1.3, 0.0), 1e-9)
                && scene.node("sitter").mesh().is_none()
        );
    }
}

#[test]
fn an_engine_gets_each_building_as_an_asset_and_the_rest_as_it_is() {
    let lamp = r#""lamp": (kind: "box", at: (-9, 0.5, 0)), "out": (kind: "merge", shapes: [(from: "lamp"), "#;
    let folder = Folder::new(&street(r#""merge""#).replace(r#""out": (kind: "merge", shapes: ["#, lamp));
    let [low, tall] =
        ["--for godot", "--for godot --set extra=1"].map(|flags| Scene::exported(&folder, flags));
    assert_eq!(low.names(), tall.names());
    let count = |wanted: fn(&str) -> bool| low.names().into_iter().filter(|name| wanted(name)).count();
    assert_eq!(
        [
            count(|name| name.starts_with("building_")),
            count(|name| name.ends_with("-colonly")),
            count(|name| name.starts_with("model."))
        ],
        [8, 4, 1]
    );
}

#[test]
fn a_building_takes_its_hand_made_roof_and_its_buttress_but_not_its_surroundings() {
    let nodes = r#""plan": (kind: "rectangle", HERE, width: 8, height: 8), "walls": (kind: "wall", shapes: (from: "plan"), height: 4),
        "roof": (kind: "box", HERE, x: 13, y: 0.4, z: 13, at: (0, 4.2, 0)), "tile": (kind: "box", HERE, x: 0.2, y: 0.2, z: 0.2, at: (6.3, 4.5, 0)),
        "buttress": (kind: "box", HERE, x: 1.8, y: 3, z: 0.5, at: (4.9, 1.5, 0)),
        "ground": (kind: "box", HERE, x: 60, y: 1, z: 60, at: (0, -0.5, 0)), "mast": (kind: "box", HERE, x: 0.2, y: 9, z: 0.2, at: (0, 4.5, 9)),
        "out": (kind: "merge", shapes: [(from: "walls"), (from: "roof"), (from: "tile"), (from: "buttress"), (from: "ground"), (from: "mast")])"#;
    for text in anywhere::graphs_everywhere(nodes) {
        let scene = Scene::exported(&Folder::new(&text), "--for godot");
        let loose = scene.names().into_iter().filter(|name| name.starts_with("model."));
        let size = |name| volume(&scene.triangles(name)) * scene.place(name).matrix3.determinant().abs();
        within(loose.map(size).sum(), 60.0 * 60.0 + 0.2 * 9.0 * 0.2, 1e-3);
    }
}

#[test]
fn an_engine_export_with_nothing_to_collide_with_says_so() {
    let ran = Folder::new(&graph(r#""out": (kind: "box")"#)).run("export model.ron -o a.glb --for godot");
    assert_eq!(ran.status, 0);
    mentions(&ran.err, &["no asset", "collider"]);
}

#[test]
fn godot_takes_no_name_of_ours_for_an_order() {
    let nodes = r#""box": (kind: "box"), "red": (kind: "paint", shapes: (from: "box"), name: "tile-alpha"),
        "out": (kind: "asset", shapes: (from: "red"), name: "water_Wheel_2", collision: "box")"#;
    let scene = Scene::exported(&Folder::new(&graph(nodes)), "--for godot");
    assert_eq!(scene.names(), ["water Wheel_2", "water Wheel_2-convcolonly"]);
    assert_eq!(scene.materials("water Wheel_2"), ["tile alpha"]);
}

fn files_in(folder: &Folder, name: &str) -> Vec<(String, std::time::SystemTime)> {
    let entries = std::fs::read_dir(folder.path(name))
        .unwrap()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file());
    let mut files = Vec::from_iter(entries.map(|entry| {
        (entry.file_name().into_string().unwrap(), entry.metadata().unwrap().modified().unwrap())
    }));
    files.sort();
    files
}

#[test]
fn each_distinct_asset_has_a_file_that_is_written_only_when_it_changes() {
    let folder = Folder::new(&street(HOUSES));
    let export = |extra: usize| {
        folder.ok(&format!(
            "export model.ron -o kit/{{asset}}.glb --for unreal --set pattern=brick --set extra={extra}"
        ));
        files_in(&folder, "kit")
    };
    let [before, after] = [1, 2].map(export);
    let changed = after.iter().filter(|file| !before.contains(file)).map(|(name, _)| name.as_str());
    // The layout has the tag `storey_count`.
    assert_eq!(
        Vec::from_iter(changed),
        ["house_2.glb", "house_2_LOD1.glb", "house_2_LOD2.glb", "layout.glb"]
    );
    assert_eq!((after.len(), export(2)), (7, after));

    let (layout, house) = (Scene::open(&folder, "kit/layout.glb"), Scene::open(&folder, "kit/house_0.glb"));
    assert_eq!((layout.names().len(), layout.file.meshes().len()), (4, 0));
    assert_eq!(
        [&layout.extras("house_3")["asset"], &layout.extras("house_3")["owner"]],
        ["house_0.glb", "Lot 3"]
    );
    assert_eq!(house.place("house_0").translation, DVec3::ZERO);
    let pictures = house.json["images"].as_array().unwrap();
    assert!(
        pictures.len() == 3
            && pictures.iter().all(|image| folder.path("kit").join(image["uri"].as_str().unwrap()).is_file())
    );
}

#[test]
fn a_layout_and_its_files_make_the_model_in_any_unit() {
    let folder = Folder::new(&street(HOUSES));
    let whole = Scene::exported(&folder, "--unit cm --up z");
    folder.ok("export model.ron -o kit/{asset}.glb --unit cm --up z");
    let parts = Scene::open(&folder, "kit/layout.glb").place("house_3")
        * Scene::open(&folder, "kit/house_0.glb").place("house_0");
    assert!(parts.abs_diff_eq(whole.place("house_3"), 1e-6), "{parts}");
}

#[test]
fn no_name_leads_out_of_the_folder_or_onto_another_file() {
    let nodes = r#""row": (kind: "repeat", count: 6, step: (9, 0, 0)), "box": (kind: "box", on: (from: "row"), x: "1 + i"),
        "out": (kind: "asset", shapes: (from: "box"), by: "i", name: "{choose(i, '../up', 'layout', 'a/b', 'A:b', 'nul', '..')}")"#;
    let folder = Folder::new(&graph(nodes));
    folder.ok("export model.ron -o kit/{asset}.glb");
    assert_eq!((files_in(&folder, "kit").len(), files_in(&folder, "").len()), (7, 1));
    let layout = Scene::open(&folder, "kit/layout.glb");
    for (name, volume_wanted) in [("../up", 1.0), ("layout", 2.0), ("a/b", 3.0), ("A:b", 4.0), ("nul", 5.0)] {
        let own = Scene::open(&folder, &format!("kit/{}", layout.extras(name)["asset"].as_str().unwrap()));
        near(volume(&own.triangles(own.names()[0])), volume_wanted);
    }
}

#[test]
fn what_cannot_hold_assets_is_refused() {
    let folder = Folder::new(&street(HOUSES));
    for (flags, words) in [
        ("-o a.obj --for unity", ".glb"),
        ("-o {asset}.stl", ".glb"),
        ("-o {asset}.glb --join", "join"),
        ("-o {asset}/a.glb", "folder"),
        ("-o a.glb --for source", "godot"),
        ("-o a.glb --set out.by=ownr", "owner"),
    ] {
        let ran = folder.run(&format!("export model.ron {flags}"));
        assert_ne!(ran.status, 0);
        mentions(&ran.err, &[words]);
    }
    assert_eq!(files_in(&folder, "").len(), 1);
}

#[test]
fn a_watch_follows_the_graph_and_its_files_and_outlives_a_fault() {
    let model = |size: f64| {
        graph(&format!(
            r#""mesh": (kind: "import_mesh", path: "wedge.obj"), "a": (kind: "asset", shapes: (from: "mesh")),
            "box": (kind: "box", x: {size}), "b": (kind: "asset", shapes: (from: "box")), "out": (kind: "merge", shapes: [(from: "a"), (from: "b")])"#
        ))
    };
    let folder = Folder::new(&model(1.0));
    let wedge = read("tests/fixtures/wedge.obj");
    folder.write("wedge.obj", &wedge);
    let (reader, writer) = std::io::pipe().unwrap();
    let mut child = Command::new(env!("CARGO_BIN_EXE_corbel"))
        .args(["export", "model.ron", "-o", "{asset}.glb", "--watch"])
        .current_dir(folder.path(""))
        .stdin(Stdio::null())
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let hears = |words: &str| {
        std::iter::from_fn(|| lines.recv_timeout(std::time::Duration::from_secs(60)).ok())
            .any(|line| line.contains(words))
    };
    let mut heard = vec![hears("wrote 3 files")];
    for (name, text, words) in [
        ("model.ron", "(format: 2, nodes".to_owned(), "error"),
        ("model.ron", model(2.5), "wrote b.glb ("),
        ("wedge.obj", wedge.replacen("v 0", "v -0.5", 1), "wrote a.glb"),
    ] {
        folder.write(name, text);
        heard.push(hears(words));
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(heard, [true; 4]);
    near(volume(&Scene::open(&folder, "b.glb").triangles("b")), 2.5);
}

#[test]
fn a_reflection_is_an_asset_of_its_own() {
    let scene = Scene::exported(
        &Folder::new(
            r#"(format: 2, nodes: {"box": (kind: "box"), "crate": (kind: "asset", shapes: (from: "box"), collision: "hull"),
            "both": (kind: "mirror", shapes: (from: "crate"), offset: 5)}, outputs: {"model": (from: "both")})"#,
        ),
        "--for unreal",
    );
    let hulls = Vec::from_iter(scene.names().into_iter().filter(|name| name.starts_with("UCX_")));
    assert_eq!(hulls.len(), 2);
    hulls.iter().for_each(|hull| within(volume(&scene.triangles(hull)), 1.0, 1e-5));
}

#[test]
fn bundled_parts_leave_the_tag_i_as_it_was() {
    for part in ["door", "window", "column"] {
        let text = format!(
            r#"(format: 2, nodes: {{"lots": (kind: "repeat", count: 2, step: (9, 0, 0)),
            "bays": (kind: "rectangle", on: (from: "lots"), plane: "wall", width: 4, height: 3),
            "parts": (kind: "group", file: "corbel:library", group: "{part}", on: (from: "bays")),
            "kept": (kind: "filter", shapes: (from: "parts"), keep: "i == 1")}}, outputs: {{"all": (from: "parts"), "second": (from: "kept")}})"#
        );
        let evaluation = Model::parse(&text).unwrap().evaluate().unwrap();
        let count = |name: &str| evaluation.measure(name).unwrap().items;
        assert_eq!(count("all"), 2 * count("second"), "{part}");
    }
}

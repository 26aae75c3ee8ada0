use crate::*;
use serde_json::Value;

fn balls() -> Folder {
    let nodes = r#"
        "row": (kind: "repeat", count: "count", step: (3, 0, 0)),
        "out": (kind: "box", on: (from: "row"), x: "if(i == 7, -1, size)")"#;
    let rest = r#"parameters: {"count": (value: 3, min: 0, max: 10), "size": (value: 1)},
        checks: [(output: "model", that: "volume < 6", over: {"count": [0, 5]})]"#;
    Folder::new(&graph_with(nodes, rest))
}

fn reports(out: &str) -> Vec<Value> {
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn replay_reports_each_step_with_one_memo() {
    let steps = reports(&balls().ok("replay model.ron --json --step size=200cm;out.y=2 --step row.step=(4,0,0) --step size=1;out.y=1;row.step=(3,0,0)"));
    assert_eq!(steps.iter().map(|step| step["built"].as_u64().unwrap()).collect::<Vec<_>>(), [1, 1, 0, 0]);
    let model = |step: usize| &steps[step]["outputs"]["model"];
    assert_eq!((&model(1)["volume"], &model(2)["max"][0]), (&12.0.into(), &9.0.into()));
    assert!(model(0) == model(3) && model(1)["digest"] != model(2)["digest"]);
}

#[test]
fn statuses_tell_a_faulty_graph_from_a_wrong_call() {
    let folder = balls();
    folder.write("broken.ron", "(format: 2,\n nodes: {\"a\": (kind: \"box\" x: 1)})");
    for (words, status, message) in [
        (
            "stats model.ron --set count=9",
            1,
            "model.ron:3: node `out`: input `x`: -1 is out of its range, 0.00001 to 1,000,000; for item 7 (i = 7, i_count = 9)",
        ),
        ("stats model.ron --set count=9 --keep-going", 0, "warning: model.ron:3: node `out`: input `x`"),
        ("stats model.ron --set count=11", 2, "0 to 10"),
        ("stats model.ron --set cuont=1", 2, "did you mean `count`"),
        ("stats broken.ron", 2, "broken.ron:2:28: expected `,`"),
        ("stats absent.ron", 2, "absent.ron"),
        ("check model.ron", 0, ""),
        ("check model.ron --set size=2", 1, "with count = 5: found volume = 10"),
        ("check .", 2, "broken.ron"),
        ("export model.ron -o a.fbx", 2, ".glb"),
        ("export model.ron -o a.glb --output mdoel", 2, "did you mean `model`"),
        ("export model.ron -o a.glb --set count=0", 1, "nothing to export"),
        ("export model.ron -o absent/a.glb", 2, "no folder absent"),
    ] {
        let ran = folder.run(words);
        assert_eq!(ran.status, status, "{words}: {}", ran.err);
        mentions(&ran.err, &[message]);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let folder = balls();
    let text = folder.read("model.ron");
    let digest = |file| reports(&folder.ok(&format!("stats {file} --json")))[0]["outputs"].clone();
    let wide: Vec<u8> = format!("\u{feff}{}", text.replace('\n', "\r\n").replace("box", "BOX"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    folder.write("wide.RON", wide);
    assert_eq!(digest("wide.RON"), digest("model.ron"));
    folder.ok("fmt wide.RON model.ron");
    assert_eq!(folder.read("wide.RON").replace("BOX", "box"), folder.read("model.ron"));
}

#[test]
fn the_node_report_names_the_routes() {
    let folder = Folder::new(&read("graphs/gatehouse.ron"));
    for method in ["grid", "general"] {
        let report = &reports(
            &folder.ok(&format!("stats model.ron --json --nodes --set windows=20 --set method={method}")),
        )[0];
        assert_eq!(report["nodes"]["pierced"]["routes"][method], 20);
        near(report["outputs"]["wall"]["volume"].as_f64().unwrap(), 125.46);
    }
}

#[cfg(feature = "editor")]
#[test]
#[ignore = "needs OpenGL"]
fn render_draws_a_framed_lit_model_that_casts_a_shadow() {
    let folder = Folder::new(&graph(
        r##""ball": (kind: "sphere", radius: 3, at: (0, 3, 0)), "out": (kind: "paint", shapes: (from: "ball"), colour: "#e01010")"##,
    ));
    folder.ok("render model.ron -o view.png --size 320x200");
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(folder.path("view.png")).unwrap()))
        .read_info()
        .unwrap();
    let mut bytes = vec![0; 320 * 200 * 3];
    reader.next_frame(&mut bytes).unwrap();
    let pixels = bytes.as_chunks::<3>().0;
    let reds: Vec<u8> =
        pixels.iter().filter(|[red, green, _]| red / 2 > *green).map(|pixel| pixel[0]).collect();
    assert!(
        (5_000..30_000).contains(&reds.len()) && reds.iter().max().unwrap() - reds.iter().min().unwrap() > 60
    );
    assert!(
        pixels.iter().filter(|[red, _, blue]| *blue > red.saturating_add(5) && *blue < 190).count() > 300
    );
}

#[test]
fn new_writes_a_graph_that_works_anywhere_and_replaces_nothing() {
    let folder = balls();
    for words in ["new start.ron", "new village.ron --example SITE", "check start.ron village.ron"] {
        folder.ok(words);
    }
    assert_eq!(
        (folder.run("new model.ron").status, folder.read("model.ron")),
        (2, balls().read("model.ron"))
    );
    mentions(&folder.ok("nodes window"), &["`sill`", "`cutter`", "corbel:library"]);
    mentions(&folder.ok("completions fish"), &["keep-going"]);
}

#[test]
fn variants_cover_every_combination_once_and_stay_in_their_folder() {
    let rest = r#"parameters: {"n": (value: 1, min: 0, max: 9), "name": (value: "")}"#;
    let folder = Folder::new(&graph_with(r#""out": (kind: "box", x: "n")"#, rest));
    let call = "export model.ron --vary n=1..2:0.5 --vary name=a,../../b -o out/{name}/{n}.stl";
    let shards: String = (1..=4).map(|shard| folder.ok(&format!("{call} --shard {shard}/4"))).collect();
    assert_eq!((shards.lines().count(), &shards), (6, &folder.ok(call)));
    assert!(folder.path("out/______b/1.5.stl").exists());
    for (words, status, message) in [
        ("n=1..3 -o a.stl", 2, "put {n}"),
        ("n=8..10 -o {n}.stl", 2, "0 to 9"),
        ("n=0,1 -o {n}.stl", 1, "1 of 2 variants"),
    ] {
        let ran = folder.run(&format!("export model.ron --vary {words}"));
        assert!(ran.status == status && ran.err.contains(message), "{words}: {}", ran.err);
    }
    assert!(folder.path("1.stl").exists() && !folder.path("8.stl").exists());
}

#[test]
fn a_graph_in_a_code_page_is_saved_in_utf_8_beside_its_original() {
    let folder = balls();
    let graph = folder.read("model.ron");
    let in_code_page = [b"// \x84Fu\xdf\x93\r\n", graph.as_bytes()].concat();
    let damaged = [b"\xef\xbb\xbf// \xff\n", graph.as_bytes()].concat();
    for (bytes, comment, copy) in
        [(in_code_page, "// „Fuß“\n", "old.ron.original"), (damaged, "// \u{fffd}\n", "old.ron.original2")]
    {
        folder.write("old.ron", &bytes);
        folder.ok("fmt old.ron");
        assert!(folder.read("old.ron").starts_with(comment));
        assert_eq!(std::fs::read(folder.path(copy)).unwrap(), bytes);
        assert_eq!(measured(&mut Model::open(folder.path("old.ron")).unwrap()).volume, 3.0);
    }
}

#[test]
fn only_a_schedule_file_with_accents_gets_a_byte_order_mark() {
    for (output, mark) in [("walls", ""), ("Wände", "\u{feff}")] {
        let folder = Folder::new(&graph(r#""out": (kind: "box")"#).replace("model", output));
        folder.ok("schedule model.ron --items -o a.csv");
        let printed = folder.ok("schedule model.ron --items");
        assert!(printed.starts_with("output,"));
        assert_eq!(folder.read("a.csv"), format!("{mark}{printed}"));
    }
}

#[test]
fn a_long_schedule_into_a_closed_pipe_ends_quietly() {
    let folder =
        Folder::new(&graph(r#""r": (kind: "repeat", count: 5000), "out": (kind: "box", on: (from: "r"))"#));
    let (_, closed) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_corbel"));
    let output = command
        .arg("schedule")
        .arg(folder.path("model.ron"))
        .args(["--by", "i"])
        .stdout(closed)
        .output()
        .unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error_but_a_closed_pipe_keeps_the_status() {
    let rest = r#"parameters: {"n": (value: 1)}, checks: [(output: "model", that: "volume < 2")]"#;
    let folder = Folder::new(&graph_with(r#""out": (kind: "box", x: "n")"#, rest));
    folder.write("other.ron", graph(r#""out": (kind: "box", x: 5)"#));
    for (words, status) in [
        ("check model.ron", 0),
        ("check model.ron --set n=3", 1),
        ("diff model.ron model.ron", 0),
        ("diff model.ron other.ron", 1),
        ("export model.ron --vary n=1,2 -o {n}.stl", 0),
        ("stats model.ron --vary n=1,2", 0),
        ("stats model.ron", 0),
        ("schedule model.ron", 0),
        ("nodes box", 0),
        ("--version", 0),
    ] {
        let run = |out: std::process::Stdio| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_corbel"));
            let ran =
                command.args(words.split(' ')).current_dir(folder.path("")).stdout(out).output().unwrap();
            (ran.status.code(), String::from_utf8_lossy(&ran.stderr).contains("cannot write standard output"))
        };
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        assert_eq!(run(full.into()), (Some(2), true), "{words}");
        let (_, closed) = std::io::pipe().unwrap();
        assert_eq!(run(closed.into()), (Some(status), false), "{words}");
    }
}

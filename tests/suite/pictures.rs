//! What `corbel render` draws.

use crate::*;
use image::{Rgb, RgbImage};

#[track_caller]
fn drawn(folder: &Folder, flags: &str) -> RgbImage {
    folder.ok(&format!("render model.ron -o out.png {flags}"));
    image::open(folder.path("out.png")).unwrap().into_rgb8()
}

fn brightness(image: &RgbImage, x: u32, y: u32) -> i32 {
    image[(x, y)].0.iter().map(|&channel| i32::from(channel)).sum::<i32>() / 3
}

const ROOM: &str = r##""a": (kind: "box", x: 5, y: 4, z: 5, at: (0, 1.5, 0)), "b": (kind: "box", x: 4, y: 3, z: 4, at: (0, 1.5, 0)),
    "room": (kind: "subtract", shapes: (from: "a"), cutters: (from: "b")),
    "c": (kind: "box", x: 0.5, y: 0.5, z: 0.5, at: (0, 1.5, -1)), "red": (kind: "paint", shapes: (from: "c"), colour: "#ff0000"),
    "out": (kind: "merge", shapes: [(from: "room"), (from: "red")])"##;

#[test]
fn a_view_that_is_wrong_or_unknown_is_refused_by_name() {
    let with = |view: &str| graph_with(ROOM, &format!(r#"views: {{"hall": ({view})}}"#));
    refused(&with("eye: (0, 1), target: (0, 0, 0)"), &["`eye` of the view `hall`", "three numbers"]);
    refused(&with("eye: (0, 1, 0), target: (0, 1, 0)"), &["`hall`", "at its `target`"]);
    refused(&with("eye: (0, 1, 0), target: (0, 0, 0), section: (w: 1)"), &["`section`", "(y: 1.2)"]);
    refused(&with("eye: (0, 1, 0)"), &["`hall` needs `target`"]);
    let folder = Folder::new(&with("eye: (0, 1, 0), target: (0, 0, 0)"));
    for (flags, words) in
        [("--view hal", "did you mean `hall`"), ("--eye 1,2,3 --target 1,2,3", "the eye is at the target")]
    {
        let ran = folder.run(&format!("render model.ron -o out.png {flags}"));
        assert_eq!(ran.status, 2);
        mentions(&ran.err, &[words]);
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn a_saved_view_stands_indoors_where_corners_are_darker() {
    let folder = Folder::new(&graph_with(
        ROOM,
        r#"views: {"hall": (eye: (0, 1.5, 1.9), target: (0, 1.5, -900), lens: 18)}"#,
    ));
    let saved = drawn(&folder, "--view hall --size 400x300");
    assert!(saved == drawn(&folder, "--eye 0,1.5,1.9 --target 0,1.5,-900 --lens 18 --size 400x300"));
    let Rgb([red, green, _]) = saved[(200, 150)];
    assert!(red > 120 && green < 70);
    // The far wall ends 2 / 3.9 × 18 / 12 × 150 = 115 pixels from the middle.
    assert!(brightness(&saved, 311, 150) + 8 < brightness(&saved, 255, 150));
}

#[test]
#[ignore = "needs OpenGL"]
fn a_picture_is_drawn_the_right_way_up_on_a_mirrored_wall_and_in_pieces() {
    let folder = Folder::new(&graph(
        r#""a": (kind: "box", x: 2, y: 2, at: (0, 1, 0)), "b": (kind: "paint", shapes: (from: "a"), texture: "p.png", size: 2),
        "out": (kind: "mirror", shapes: (from: "b"), keep: false)"#,
    ));
    // The middle of the wall is the picture's left edge.
    RgbImage::from_fn(16, 16, |x, y| Rgb([255 * u8::from(x < 8), 0, 255 * u8::from(y < 8)]))
        .save(folder.path("p.png"))
        .unwrap();
    for width in [400, 4100] {
        let image = drawn(&folder, &format!("--view south --size {width}x100"));
        let seen = |right: i32, y: u32| image[((width / 2 + right) as u32, y)].0.map(|channel| channel > 128);
        let quarters = [seen(20, 30), seen(-20, 30), seen(20, 70), seen(-20, 70)];
        assert_eq!(quarters, [[true, false, true], [false, false, true], [true, false, false], [false; 3]]);
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn the_top_of_a_wall_does_not_show_through_its_roof() {
    let house = |walls: &str| {
        let nodes = format!(
            r#""plan": (kind: "rectangle", width: 8, height: 6), "walls": (kind: "wall", shapes: (from: "plan"), height: 3),
            "roof": (kind: "roof", shapes: (from: "plan"), overhang: 0.6, lift: 3), "out": (kind: "merge", shapes: [{walls} (from: "roof")])"#
        );
        drawn(&Folder::new(&graph(&nodes)), "--eye 0,9,7 --target 0,3,3 --lens 150 --size 200x200")
    };
    let [with, without] = [r#"(from: "walls"),"#, ""].map(house);
    assert!((70..130).all(|y| (brightness(&with, 100, y) - brightness(&without, 100, y)).abs() <= 4));
}

#[test]
#[ignore = "needs OpenGL"]
fn a_shadow_is_as_sharp_in_a_town_as_alone() {
    let blur = |far: u32| {
        let nodes = format!(
            r#""a": (kind: "box", x: 4, y: 2, z: 0.2, at: (0, 1, 0)), "b": (kind: "box", at: ({far}, 0, {far})), "c": (kind: "mirror", shapes: (from: "b")),
            "out": (kind: "merge", shapes: [(from: "a"), (from: "c")])"#
        );
        let image = drawn(
            &Folder::new(&graph(&nodes)),
            "--eye 0,2,-5 --target 0,0,-2.1 --sun 180,45 --no-grid --size 200x200",
        );
        let column: Vec<i32> = (92..108).map(|y| brightness(&image, 100, y)).collect();
        let [dark, light] = [column[0], column[15]];
        assert!(light - dark > 20, "{column:?}");
        column.iter().filter(|&&value| dark + 4 < value && value < light - 4).count()
    };
    assert!(blur(6) <= 2 && blur(600) <= 2);
}

#[test]
#[ignore = "needs OpenGL"]
fn another_driver_and_plain_opengl_3_3_draw_the_same() {
    let folder = Folder::new(&graph(
        r#""a": (kind: "box", x: 4, y: 3, z: 2, at: (3, 1.5, 0)), "sheet": (kind: "rectangle", plane: "wall", width: 3, height: 3, at: (3, 4, -2)),
        "pair": (kind: "mirror", shapes: [(from: "a"), (from: "sheet")]), "out": (kind: "paint", shapes: (from: "pair"), pattern: "brick")"#,
    ));
    let strict =
        [("MESA_GL_VERSION_OVERRIDE", "3.3"), ("MESA_EXTENSION_OVERRIDE", "-GL_ARB_ES2_compatibility")];
    for eye in ["5,6,14", "5,6,-14"] {
        let flags = format!("--eye {eye} --size 96x64 --no-grid");
        let usual = drawn(&folder, &flags);
        for (driver, most) in [(&[("GALLIUM_DRIVER", "softpipe")][..], 0.08), (&strict, 0.01)] {
            let ran = folder.run_with(driver, &format!("render model.ron -o other.png {flags}"));
            assert_eq!(ran.status, 0, "{}", ran.err);
            let other = image::open(folder.path("other.png")).unwrap().into_rgb8();
            let unlike = usual.iter().zip(other.iter()).filter(|(a, b)| a.abs_diff(**b) > 24).count();
            assert!(unlike as f64 <= most * usual.len() as f64, "{unlike} channels differ with {driver:?}");
        }
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn fine_black_and_white_blend_to_half_the_light() {
    let folder = Folder::new(&graph(
        r#""a": (kind: "box", x: 2, y: 2, at: (0, 1, 0)), "out": (kind: "paint", shapes: (from: "a"), texture: "p.png", size: 0.05)"#,
    ));
    let seen = |shade: fn(u32) -> u8| {
        RgbImage::from_fn(64, 64, |x, _| Rgb([shade(x); 3])).save(folder.path("p.png")).unwrap();
        brightness(&drawn(&folder, "--view south --size 100x100"), 50, 50)
    };
    // Half the light is 188 in sRGB.
    assert!((seen(|x| 255 * (x % 2) as u8) - seen(|_| 188)).abs() <= 3);
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs OpenGL"]
fn short_of_memory_a_picture_is_right_or_refused() {
    let folder = Folder::new(&graph(ROOM));
    let whole = drawn(&folder, "--size 64x48");
    for megabytes in (600..2400).step_by(300) {
        let script = format!(
            "ulimit -v {}; exec \"$0\" render model.ron -o short.png --size 64x48 --threads 1",
            megabytes << 10
        );
        let mut shell = Command::new("sh");
        let ran = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_corbel")])
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        if ran.status.success() {
            assert!(
                image::open(folder.path("short.png")).unwrap().into_rgb8() == whole,
                "with {megabytes} MB"
            );
        } else {
            assert!(!ran.stderr.is_empty(), "{} in silence, with {megabytes} MB", ran.status);
        }
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn the_sun_at_noon_stands_in_the_true_south_of_a_site() {
    // Bergen lies 9.7° west of its grid's meridian, so true north is 9.7° sin 60.4° = 8.4° east of the grid's.
    let origin = "origin: (east: -32000, north: 6734000, epsg: 25833)";
    let folder = Folder::new(&graph_with(r#""out": (kind: "box", y: 4, at: (0, 2, 0))"#, origin));
    let from_above =
        |sun: &str| drawn(&folder, &format!("--size 96x96 --eye 0,30,0.01 --target 0,0,0 --no-grid {sun}"));
    let noon = from_above("--date 03-21 --time 12:00");
    let unlike = |bearing: f64| -> i32 {
        let other = from_above(&format!("--sun {bearing},30"));
        noon.enumerate_pixels()
            .map(|(x, y, _)| (brightness(&noon, x, y) - brightness(&other, x, y)).abs())
            .sum()
    };
    assert!(4 * unlike(188.4) < unlike(180.0));
}

#[test]
#[ignore = "needs OpenGL"]
fn a_picture_of_a_map_has_its_credit_in_the_corner() {
    let folder = Folder::new(&graph(r#""out": (kind: "import_outlines", path: "a.geojson")"#));
    let picture = |copyright: &str, size: &str| {
        let line =
            r#"{"type": "Feature", "geometry": {"type": "LineString", "coordinates": [[0, 0], [0.001, 0]]}}"#;
        folder.write(
            "a.geojson",
            format!(r#"{{"type": "FeatureCollection", "copyright": "{copyright}", "features": [{line}]}}"#),
        );
        drawn(&folder, &format!("--size {size}"))
    };
    for size in ["1100x700", "160x120"] {
        let [credited, plain] = ["OpenStreetMap", "Our own survey"].map(|whose| picture(whose, size));
        let changed: Vec<_> =
            credited.enumerate_pixels().filter(|&(x, y, pixel)| *pixel != plain[(x, y)]).collect();
        assert!(changed.iter().all(|&(_, y, _)| y + 20 > plain.height()));
        let inked = changed.iter().filter(|&&(x, y, _)| brightness(&credited, x, y) < 200);
        assert!(inked.count() > 50, "{size}");
    }
}

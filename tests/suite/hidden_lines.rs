//! Elevations, held against closed forms and against rays cast at boxes.

use crate::*;
use glam::{DAffine3, DQuat, DVec2, DVec3};

/// The lines on the layer `model-beyond`.
fn lines(nodes: &str, flags: &str) -> Vec<[DVec2; 2]> {
    let folder = Folder::new(&graph(nodes));
    folder.ok(&format!("section model.ron {flags} -o a.dxf"));
    let mut lines = Vec::new();
    let text = folder.read("a.dxf");
    let words: Vec<&str> = text.lines().map(str::trim).collect();
    for entity in words.as_chunks().0.chunk_by(|_, [code, _]| *code != "0") {
        if entity[0] == ["0", "LWPOLYLINE"] && entity.contains(&["8", "model-beyond"]) {
            let numbers =
                |code| entity.iter().filter(move |pair| pair[0] == code).map(|pair| pair[1].parse().unwrap());
            let mut points: Vec<DVec2> = numbers("10").zip(numbers("20")).map(DVec2::from).collect();
            points.extend(entity.contains(&["70", "1"]).then_some(points[0]));
            lines.extend(points.array_windows().copied());
        }
    }
    lines
}

#[track_caller]
fn length(nodes: &str, flags: &str, want: f64) {
    within(lines(nodes, flags).iter().map(|[from, to]| from.distance(*to)).sum(), want, 1e-4);
}

#[test]
fn a_round_thing_has_only_its_outline() {
    length(r#""out": (kind: "cylinder", radius: 2, length: 3, segments: 64)"#, "--elevation south", 14.0);
    length(r#""out": (kind: "cylinder", radius: 2, length: 3, segments: 6)"#, "--elevation 0", 20.0);
}

#[test]
fn flush_faces_are_parted_only_by_paint_wherever_they_stand() {
    let places = [("", 180), ("rotate: (0, 37, 0), translate: (512345.678, 120, -5412345.678)", 143)];
    for (place, bearing) in places {
        for (colour, want) in [("#111111", 8.0), ("{if(i, '#111111', '#222222')}", 9.0)] {
            let nodes = format!(
                r#""spots": (kind: "repeat", count: 3, step: (1, 0, 0)), "row": (kind: "box", on: (from: "spots")),
                "painted": (kind: "paint", shapes: (from: "row"), colour: "{colour}"),
                "mirrored": (kind: "mirror", shapes: (from: "painted"), keep: false),
                "out": (kind: "transform", shapes: (from: "mirrored"), {place})"#
            );
            length(&nodes, &format!("--elevation {bearing}"), want);
        }
    }
}

#[test]
fn a_plan_shows_what_is_below_the_cut_and_no_line_of_the_cut_again() {
    let nodes = r#""floor": (kind: "box", x: 4, y: 0.2, z: 4), "post": (kind: "box", y: 6),
        "lid": (kind: "box", x: 9, y: 0.2, z: 9, at: (0, 3, 0)),
        "out": (kind: "merge", shapes: [(from: "floor"), (from: "post"), (from: "lid")])"#;
    length(nodes, "--plan 1 --beyond", 16.0);
    length(nodes, "--plan 1 --beyond --without beyond", 0.0);
}

struct Block {
    size: DVec3,
    /// In degrees: about Y, and then about X.
    turns: [f64; 2],
    centre: DVec3,
    is_red: bool,
}

/// What a ray from the south meets.
struct Hit {
    normal: DVec3,
    point: DVec3,
    is_red: bool,
}

impl Block {
    fn nodes(&self, name: usize) -> String {
        let [x, y, z] = self.size.to_array();
        let Self { turns: [yaw, tilt], centre, .. } = self;
        let colour = if self.is_red { "#ff0000" } else { "#0000ff" };
        format!(
            r#""a{name}": (kind: "box", x: {x}, y: {y}, z: {z}),
            "b{name}": (kind: "transform", shapes: (from: "a{name}"), rotate: (0, {yaw}, 0)),
            "c{name}": (kind: "transform", shapes: (from: "b{name}"), rotate: ({tilt}, 0, 0), translate: ({}, {}, {})),
            "d{name}": (kind: "paint", shapes: (from: "c{name}"), colour: "{colour}"),"#,
            centre.x, centre.y, centre.z
        )
    }

    fn hit(&self, place: DVec2) -> Option<Hit> {
        let [yaw, tilt] = self.turns.map(f64::to_radians);
        let turn = DQuat::from_rotation_x(tilt) * DQuat::from_rotation_y(yaw);
        let back = DAffine3::from_rotation_translation(turn, self.centre).inverse();
        let start = back.transform_point3(place.extend(100.0));
        let way = back.transform_vector3(DVec3::NEG_Z);
        let [low, high] = [-0.5, 0.5].map(|side| (self.size * side - start) / way);
        let entry = low.min(high);
        let axis = entry.max_position();
        (entry[axis] < low.max(high).min_element()).then(|| Hit {
            normal: turn * DVec3::AXES[axis] * -way[axis].signum(),
            point: place.extend(100.0 - entry[axis]),
            is_red: self.is_red,
        })
    }
}

fn look_alike(a: &Option<Hit>, b: &Option<Hit>) -> bool {
    let (Some(a), Some(b)) = (a, b) else { return a.is_none() && b.is_none() };
    a.is_red == b.is_red && a.normal.distance(b.normal) < 1e-9 && a.normal.dot(a.point - b.point).abs() < 1e-9
}

/// Between two near points that look different there is a line, and between two that look alike there is no lone one.
fn agrees_with_rays(blocks: &[Block], random: &mut fastrand::Rng) {
    let nodes: String = blocks.iter().enumerate().map(|(name, block)| block.nodes(name)).collect();
    let wires: String = (0..blocks.len()).map(|name| format!(r#"(from: "d{name}"),"#)).collect();
    let nodes = format!(r#"{nodes} "out": (kind: "merge", shapes: [{wires}])"#);
    let lines = lines(&nodes, "--elevation south");
    let seen = |place| {
        blocks.iter().filter_map(|block| block.hit(place)).max_by(|a, b| a.point.z.total_cmp(&b.point.z))
    };
    for _ in 0..3000 {
        let start = DVec2::new(random.f64(), random.f64()) * 6.0 - 3.0;
        let step = DVec2::from_angle(random.f64() * 7.0) * 0.1;
        let crossing = |&[from, to]: &[DVec2; 2]| {
            let [own, other] =
                [to - from, step].map(|way| (from - start).perp_dot(way) / step.perp_dot(to - from));
            ((0.0..1.0).contains(&own) && (0.0..1.0).contains(&other)).then_some(own)
        };
        let mut crossings: Vec<f64> = lines.iter().filter_map(crossing).collect();
        crossings.sort_by(f64::total_cmp);
        assert!(crossings.windows(2).all(|pair| pair[1] - pair[0] > 1e-5), "twice at {start} in {nodes}");
        let wrong = usize::from(look_alike(&seen(start), &seen(start + step)));
        assert_ne!(crossings.len(), wrong, "from {start} by {step} in {nodes}");
    }
}

#[test]
fn boxes_that_pass_through_each_other_agree_with_rays() {
    for seed in seeds(6) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64());
        let block = |index| Block {
            size: vector() * 3.0 + 0.1,
            turns: (vector().truncate() * 360.0).to_array(),
            centre: vector() * 3.0 - 1.5,
            is_red: index % 2 == 0,
        };
        agrees_with_rays(&(0..10).map(block).collect::<Vec<_>>(), &mut random);
    }
}

#[test]
fn flush_boxes_agree_with_rays_from_the_front_and_askew() {
    for seed in seeds(6) {
        let mut random = fastrand::Rng::with_seed(seed);
        let turns = [[0.0, 0.0], [37.0, 0.0], [21.0, 33.0]][seed as usize % 3];
        let turn = DQuat::from_rotation_x(f64::to_radians(turns[1]))
            * DQuat::from_rotation_y(f64::to_radians(turns[0]));
        let mut blocks = Vec::new();
        for cell in 0..64 {
            let centre = turn * DVec3::from([1, 4, 16].map(|step| f64::from(cell / step % 4) - 1.5));
            if random.f64() < 0.4 {
                blocks.push(Block { size: DVec3::ONE, turns, centre, is_red: random.f64() < 0.3 });
            }
        }
        agrees_with_rays(&blocks, &mut random);
    }
}

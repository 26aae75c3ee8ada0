//! Random graphs of every geometric kind give the same figures at map coordinates, and mirrored.

use crate::*;
use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
enum Carries {
    Region,
    Path,
    Solid,
    Body,
    Frames,
    /// Nothing is built on it.
    Other,
}
use Carries::*;

/// What each makes, and its fields. `$region` and the like are wires from earlier nodes. `$at`, `$way` and `$x` are
/// a place, a direction and a coordinate that go with the placement; `$n` is a size.
const STEPS: &[(Carries, &str)] = &[
    (Solid, r#""extrude", profile: $region, height: $n"#),
    (Solid, r#""wall", shapes: $region, height: $n"#),
    (Solid, r#""wall", shapes: $path, side: "centre""#),
    (Solid, r#""roof", shapes: $region, lift: $n, overhang: 0.5"#),
    (Solid, r#""roof", shapes: $region, style: "mansard""#),
    (Solid, r#""loft", sections: [(from: "plan"), (from: "top")]"#),
    (Solid, r#""sweep", path: $path, profile: (from: "vee")"#),
    (Solid, r#""sweep", path: (from: "plan"), profile: (from: "vee")"#),
    (Solid, r#""union", shapes: [$solid, $solid]"#),
    (Solid, r#""union", shapes: [$solid, $solid, $solid]"#),
    (Solid, r#""subtract", shapes: $solid, cutters: $solid"#),
    (Solid, r#""subtract", shapes: $solid, cutters: $solid, method: "general""#),
    (Solid, r#""intersect", shapes: $solid, with: $solid"#),
    (Solid, r#""trim", shapes: $solid, origin: $at, normal: $way"#),
    (Solid, r#""repair", shapes: $solid"#),
    (Solid, r#""transform", shapes: $solid, translate: $way"#),
    (Solid, r#""mirror", shapes: $solid, offset: $x, keep: false"#),
    (Solid, r#""drop", shapes: $solid, field: (from: "slope")"#),
    (Solid, r#""smooth", shapes: $solid"#),
    (Solid, r#""tile", shapes: $solid"#),
    (Solid, r#""paint", shapes: $solid"#),
    (Solid, r#""paint_faces", shapes: $solid"#),
    (Solid, r#""group", group: "cut", for_each: "host", host: $solid, cutters: $solid"#),
    (Solid, r#""voxel_mesh", field: $body, cell: 1, $bounds"#),
    (Other, r#""voxelise", shapes: (from: "mass"), cell: 0.5"#),
    (Other, r#""displace", shapes: (from: "mass"), field: 0.02, edge: 1"#),
    (Other, r#""slice", shapes: $solid, origin: $at, normal: $way"#),
    (Other, r#""repeat", shapes: $solid, step: $way"#),
    (Other, r#""sides", shapes: $region"#),
    (Other, r#""split", shapes: $region, pattern: "~1.37*""#),
    (Other, r#""box", on: $frames"#),
    (Other, r#""place", on: $frames, shapes: (from: "vee")"#),
    (Other, r#""pick", on: $frames, shapes: (from: "vee")"#),
    (Other, r#""scatter", shapes: $region"#),
    (Other, r#""sample", shapes: $solid, field: $body"#),
    (Other, r#""faces", shapes: $solid"#),
    (Other, r#""edges", shapes: $solid"#),
    (Other, r#""pieces", shapes: $solid"#),
    (Other, r#""storeys", shapes: $solid, height: 0.77"#),
    (Other, r#""wall", shapes: [$path, $path], side: "centre""#),
    (Frames, r#""divide", shapes: $path, spacing: 1.37"#),
    (Frames, r#""grid", on: (from: "primitive")"#),
    (Region, r#""offset", shapes: $region, distance: -0.45"#),
    (Region, r#""offset", shapes: $region, distance: 0.5"#),
    (Region, r#""round_corners", shapes: $region, segments: 2"#),
    (Region, r#""union", shapes: [$region, $region]"#),
    (Region, r#""subtract", shapes: $region, cutters: $region"#),
    (Path, r#""curve", shapes: $path, segments: 3"#),
    (Body, r#""level", field: $body, regions: $region"#),
    (Body, r#""field_union", a: $body, b: (from: "tube"), blend: 1"#),
    (Body, r#""field_subtract", a: $body, b: (from: "near")"#),
    (Body, r#""field_intersect", a: $body, b: (from: "slope")"#),
    (Body, r#""field_offset", field: $body"#),
    (Body, r#""field_shell", field: $body, thickness: 3"#),
];

/// They are made at the origin, and placed by their frames.
const PRIMITIVES: [&str; 13] = [
    r#""box", x: 3, y: 6"#,
    r#""rounded_box", segments: 2"#,
    r#""prism""#,
    r#""cylinder", segments: 8, length: 6"#,
    r#""cone", segments: 8"#,
    r#""frustum", segments: 8"#,
    r#""tube", segments: 8"#,
    r#""sphere", radius: 2, segments: 8"#,
    r#""hemisphere", segments: 8"#,
    r#""capsule", segments: 8"#,
    r#""torus", segments: 8, sides: 4"#,
    r#""icosphere", level: 1"#,
    r#""lathe", profile: (from: "vee_aside"), segments: 6"#,
];

const OUTLINES: [&str; 4] =
    [r#""rectangle", width: 6"#, r#""circle", segments: 8"#, r#""regular_polygon""#, r#""star""#];
const LINES: [&str; 2] = [r#""arc", radius: 3, segments: 4"#, r#""helix", radius: 3, segments: 20"#];

/// Where a graph is built.
#[derive(Clone, Copy, Debug)]
struct Placement {
    shift: [f64; 3],
    /// -1 mirrors x.
    hand: f64,
    /// Outlines have it in their points, as when they are imported, and not in their frames.
    is_in_points: bool,
}

const HOME: Placement = Placement { shift: [0.0; 3], hand: 1.0, is_in_points: true };

impl Placement {
    fn point(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        [self.hand * x + self.shift[0], y, z + self.shift[2]]
    }

    /// A node `name` that has this kind's result in place. `mover` is `transform` or `field_transform`.
    fn moved(self, name: &str, fields: &str, [mover, input]: [&str; 2]) -> String {
        let change = format!("scale: ({}, 1, 1), translate: {}", self.hand, tuple(&self.shift));
        format!(
            r#""{name}_at_home": (kind: {fields}), "{name}": (kind: "{mover}", {input}: (from: "{name}_at_home"), {change}),"#
        )
    }

    fn outline(self, name: &str, kind: &str, points: &[[f64; 3]], level: f64) -> String {
        let point = |&point: &[f64; 3]| {
            let [x, y, z] = if self.is_in_points { self.point(point) } else { point };
            if kind == "polygon" { tuple(&[x, z]) } else { tuple(&[x, y, z]) }
        };
        let points: Vec<String> = points.iter().map(point).collect();
        let fields = format!(r#""{kind}", points: [{}], at: (0, {level}, 0)"#, points.join(", "));
        if self.is_in_points {
            format!(r#""{name}": (kind: {fields}),"#)
        } else {
            self.moved(name, &fields, SHAPES)
        }
    }
}

const SHAPES: [&str; 2] = ["transform", "shapes"];
const FIELD: [&str; 2] = ["field_transform", "field"];

fn tuple(numbers: &[f64]) -> String {
    format!("({})", numbers.iter().map(|number| format!("{number:?}")).collect::<Vec<_>>().join(", "))
}

/// The nodes that every step may build on. Sizes are round, so that much is flush.
fn site(rng: &mut Rng, placement: Placement) -> String {
    let (sin, cos) = [0.0, 0.0, 0.4, 1.1_f64][rng.usize(..4)].sin_cos();
    let [wide, deep] = [(); 2].map(|()| f64::from(rng.u8(6..10)));
    let corners = [[0.0, 0.0], [wide, 0.0], [wide, 3.0], [4.0, 3.0], [4.0, deep], [0.0, deep]];
    let plan = |grown: f64| corners.map(|[u, v]| [(u * cos - v * sin) * grown, 0.0, u * sin + v * cos]);
    let path = [[-2.0, 0.0, 1.0], [3.0, f64::from(rng.u8(..2)), 1.0], [4.0, 1.0, 6.0], [8.0, 1.0, 6.0]];
    let mut any = |kinds: &[&str]| {
        let kind = kinds[rng.usize(..kinds.len())];
        let at = format!(", at: ({}, 0, {})", rng.u8(..4), rng.u8(..4));
        format!("{kind}{}", if kind.contains("lathe") { "" } else { &at })
    };
    [
        placement.outline("plan", "polygon", &plan(1.0), 0.0),
        placement.outline("top", "polygon", &plan(0.8), 3.0),
        placement.outline("path", "polyline", &path, 0.0),
        placement.moved("primitive", &any(&PRIMITIVES), SHAPES),
        placement.moved("outline", &any(&OUTLINES), SHAPES),
        placement.moved("line", &any(&LINES), SHAPES),
        placement.moved("hills", r#""ground", height: (from: "noise")"#, FIELD),
        placement.moved("slope", r#""formula", value: "y - x / 8 + z / 16""#, FIELD),
        r#""noise": (kind: "noise", amplitude: 3, frequency: 0.1, octaves: 1), "mass": (kind: "extrude", profile: (from: "plan"), height: 3),
        "walls": (kind: "wall", shapes: (from: "plan")), "tube": (kind: "field_tube", path: (from: "path")), "near": (kind: "distance", shapes: (from: "mass")),
        "vee": (kind: "polygon", plane: "wall", points: [(-0.03, 2.8), (0.03, 2.8), (0, 3)]),
        "vee_aside": (kind: "transform", shapes: (from: "vee"), translate: (2, 0, 0)), "posts": (kind: "divide", shapes: (from: "path")),"#
            .to_owned(),
    ]
    .concat()
}

/// A node whose figures are compared.
struct Made {
    name: String,
    carries: Carries,
    /// It comes from a grid or a lattice, where rounding decides between equally good triangles.
    is_sampled: bool,
}

fn invent(seed: u64, placement: Placement) -> (String, Vec<Made>) {
    let mut rng = Rng::with_seed(seed);
    let mut nodes = site(&mut rng, placement);
    let given = [
        ("outline", Region),
        ("plan", Region),
        ("line", Path),
        ("path", Path),
        ("primitive", Solid),
        ("mass", Solid),
        ("walls", Solid),
        ("hills", Body),
        ("posts", Frames),
    ];
    let mut made: Vec<Made> =
        given.map(|(name, carries)| Made { name: name.to_owned(), carries, is_sampled: false }).into();
    for index in 0..12 {
        // Every step comes up within a few seeds.
        let (carries, step) =
            STEPS[if index == 6 { seed as usize % STEPS.len() } else { rng.usize(..STEPS.len()) }];
        let mut is_sampled = step.contains("voxel") || step.contains("displace");
        let mut fields = step.to_owned();
        for (mark, wanted) in
            [("$region", Region), ("$path", Path), ("$solid", Solid), ("$body", Body), ("$frames", Frames)]
        {
            while fields.contains(mark) {
                let latest: Vec<&Made> =
                    made.iter().rev().filter(|made| made.carries == wanted).take(4).collect();
                let source = latest[rng.usize(..latest.len())];
                is_sampled |= source.is_sampled;
                fields = fields.replacen(mark, &format!("(from: {:?})", source.name), 1);
            }
        }
        let [x, y, z] = [(); 3].map(|()| f64::from(rng.u8(1..4)));
        let [a, b] = [[-8.0, -6.0, -4.0], [12.0, 6.0, 14.0]].map(|corner| placement.point(corner));
        let [min, max] = [f64::min, f64::max].map(|end| tuple(&[0, 1, 2].map(|axis| end(a[axis], b[axis]))));
        let fields = (fields.replace("$n", &y.to_string()))
            .replace("$at", &tuple(&placement.point([x, y, z])))
            .replace("$way", &tuple(&[placement.hand * (x - 1.0), y, z - 1.0]))
            .replace("$x", &format!("{:?}", placement.point([x, y, z])[0]))
            .replace("$bounds", &format!("min: {min}, max: {max}"));
        nodes += &format!("\n\"n{index}\": (kind: {fields}),");
        made.push(Made { name: format!("n{index}"), carries, is_sampled });
    }
    made.retain(|made| made.carries != Body);
    (nodes, made)
}

/// The figures of each node, unless it is refused or warned of.
fn figures(nodes: &str, made: &[Made]) -> Vec<Option<Measures>> {
    let group = r#"groups: {"cut": (nodes: {"host": (kind: "input", name: "host"), "cutters": (kind: "input", name: "cutters"),
        "cut": (kind: "subtract", shapes: (from: "host"), cutters: (from: "cutters"))}, outputs: {"shapes": (from: "cut")})}"#;
    let of = |made: &Made| {
        let text =
            graph_with(&format!(r#"{nodes} "out": (kind: "merge", shapes: (from: {:?}))"#, made.name), group);
        let evaluation = Model::parse(&text).unwrap().evaluate().ok()?;
        evaluation.warnings().next().is_none().then(|| evaluation.measure("model").unwrap())
    };
    made.iter().map(of).collect()
}

fn holds_at(placements: [Placement; 2]) {
    let mut compared = 0;
    let mut wrong = Vec::new();
    for seed in seeds(STEPS.len() as u64) {
        let (nodes, made) = invent(seed, HOME);
        let at_home = figures(&nodes, &made);
        for placement in placements {
            let (nodes, _) = invent(seed, placement);
            for ((made, home), away) in made.iter().zip(&at_home).zip(figures(&nodes, &made)) {
                let agrees = match (home, &away) {
                    (Some(home), Some(away)) => {
                        let sizes = |of: &Measures| [of.volume, of.area, of.length];
                        let is_near = |(a, b): (f64, f64)| {
                            (a - b).abs() < if made.is_sampled { 0.02 * a + 0.5 } else { 1e-6 * a + 2e-5 }
                        };
                        compared += usize::from(home.items > 0);
                        sizes(home).into_iter().zip(sizes(away)).all(is_near)
                            && home.closed == away.closed
                            && (made.is_sampled || (home.items, home.genus) == (away.items, away.genus))
                    }
                    _ => made.is_sampled || home.is_none() == away.is_none(),
                };
                if !agrees {
                    wrong.push(format!("seed {seed}, `{}`: {home:?}, but {away:?} in {nodes}", made.name));
                    break;
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    assert!(compared > 30 * STEPS.len(), "only {compared} nodes gave anything");
}

#[test]
fn map_coordinates_change_no_figure() {
    holds_at([true, false].map(|is_in_points| Placement {
        shift: [512_345.67, 0.0, -5_412_345.89],
        hand: 1.0,
        is_in_points,
    }));
}

#[test]
fn mirroring_changes_no_figure() {
    holds_at([true, false].map(|is_in_points| Placement { hand: -1.0, is_in_points, ..HOME }));
}

/// The tip of the groove runs along the top edge of the wall.
#[test]
fn a_groove_at_map_coordinates_folds_no_face() {
    for seed in seeds(12) {
        let [home, away] = [[0.0, 0.0], [512_345.67, -5_412_345.89]].map(|[x, z]: [f64; 2]| {
            sound(&format!(
                r#""plan": (kind: "polygon", points: [({x}, {z}), ({0}, {z}), ({0}, {1}), ({x}, {1})]), "wall": (kind: "wall", shapes: (from: "plan")),
                "noise": (kind: "noise", amplitude: 4, frequency: 0.1, seed: {seed}), "hills": (kind: "ground", height: (from: "noise")),
                "moved": (kind: "field_transform", field: (from: "hills"), translate: ({x}, 0, {z})),
                "land": (kind: "voxel_mesh", field: (from: "moved"), min: ({2}, -6, {3}), max: ({4}, 6, {5}), cell: 1),
                "vee": (kind: "polygon", plane: "wall", points: [(-0.03, 2.8), (0.03, 2.8), (0, 3)]), "groove": (kind: "sweep", path: (from: "plan"), profile: (from: "vee")),
                "site": (kind: "union", shapes: [(from: "land"), (from: "wall")]), "out": (kind: "subtract", shapes: (from: "site"), cutters: (from: "groove"))"#,
                x + 8.0, z + 9.0, x - 3.03, z - 3.01, x + 12.97, z + 12.99
            ))
        });
        within(away.area, home.area, 1e-3 * home.area);
        within(away.volume, home.volume, 1e-3 * home.volume);
    }
}

use super::lattice::{Lattice, SIDE};
use super::*;
use crate::base::interval::Interval;
use crate::geometry::Bounds;
use crate::node::Flow;
use glam::DVec3;

/// The field of the node `out`.
pub fn field(nodes: &str) -> Field {
    let text = format!(r#"(format: 2, nodes: {{{nodes}}}, outputs: {{"f": (from: "out")}})"#);
    match crate::Model::parse(&text).unwrap().evaluate().unwrap().flow("f").unwrap() {
        Flow::Field(field) => field.clone(),
        _ => panic!("no field"),
    }
}

/// One or more of every kind, with features a few metres across.
pub fn samples() -> Vec<Field> {
    let parts = r#""n": (kind: "noise", frequency: 0.3, amplitude: 3, octaves: 2, dimensions: 3), "h": (kind: "noise", frequency: 0.1, amplitude: 3),
        "g": (kind: "ground", height: (from: "h")), "box": (kind: "box", x: 5, y: 3, z: 4), "turned": (kind: "ring", shapes: (from: "box"), count: 3),
        "d": (kind: "distance", shapes: (from: "turned")), "coil": (kind: "helix", radius: 3), "pad": (kind: "star", outer: 4, inner: 2, at: (0, 2, 0))"#;
    let formulas = [
        "hypot(x, y - 1, z) - 4",
        "sin(50 * x) * cos(60 * y) + sin(40 * z) - a / 9",
        "x % 3 - 1.4 + y % -2 / 2 + floor(z) / 9",
        "if(x < y && !(z >= 1) || x == 9, a, -b)",
        "tan(20 * x) + atan2(y, z) / 90",
        "mix(x, y^3, clamp(z, 0, 1)) / (2 + x^2) + 1 / (y + 30)",
        "min(abs(x), sqrt(y^2 + z^2)) - random(1, max(a, 2)) + 2^x / 99",
    ];
    let formulas =
        formulas.map(|value| format!(r#""formula", value: "{value}", a: (from: "n"), b: (from: "g")"#));
    let others = [
        r#""noise", frequency: 0.2, style: "ridged", warp: 2, dimensions: 3, octaves: 2"#,
        r#""noise", frequency: 0.2, style: "billowy", octaves: 1"#,
        r#""noise", frequency: 0.4, octaves: 1, dimensions: 3"#,
        r#""field_tube", path: (from: "coil"), radius: 1"#,
        r#""field_union", a: (from: "g"), b: (from: "d"), blend: 1"#,
        r#""field_subtract", a: (from: "g"), b: (from: "d")"#,
        r#""field_intersect", a: (from: "n"), b: (from: "d"), blend: 0.5"#,
        r#""field_shell", field: (from: "d")"#,
        r#""field_offset", field: (from: "n")"#,
        r#""field_transform", field: (from: "g"), rotate: (30, 0, 20), scale: (1, -2, 0.5)"#,
        r#""level", field: (from: "g"), regions: (from: "pad"), falloff: 2"#,
    ];
    formulas
        .iter()
        .map(String::as_str)
        .chain(others)
        .map(|out| field(&format!(r#"{parts}, "out": (kind: {out})"#)))
        .chain([Field::unkeyed(Heightmap::new(
            (0..23 * 31).map(|index| index * index % 97).collect(),
            [23, 31],
            [-2.0, 0.04],
            11.0,
        ))])
        .collect()
}

/// The same field with no bounds, so that every cell is sampled.
pub fn unbounded(field: &Field) -> Field {
    struct Blind(Field);
    impl Kind for Blind {
        fn value(&self, point: DVec3) -> f64 {
            self.0.value(point)
        }
        fn range(&self, _: &Bounds) -> Option<Interval> {
            None
        }
    }
    Field::unkeyed(Blind(field.clone()))
}

#[test]
fn ranges_hold_every_value_and_narrowing_changes_none_near_zero() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut random = || DVec3::new(rng.f64(), rng.f64(), rng.f64());
    for (index, field) in samples().iter().enumerate() {
        let mut bounded = 0;
        for round in 0..1500 {
            let corner = random() * 16.0 - 8.0;
            let bounds = Bounds::of([corner, corner + random() * [0.02, 0.5, 6.0][round % 3]]);
            let Some(range) = field.range(&bounds) else { continue };
            let band = [0.3, 2.0, f64::INFINITY][round / 3 % 3];
            let narrowed = field.narrowed(&bounds, band);
            bounded += 1;
            for point in bounds.corners().into_iter().chain([bounds.min + bounds.size() * random()]) {
                let [whole, near] = [field, &narrowed].map(|own| own.value(point).clamp(-band, band));
                assert!(range.contains(field.value(point)) && near == whole, "field {index} at {point}");
            }
        }
        assert!(bounded > 1000, "field {index}");
    }
}

#[test]
fn many_values_at_once_are_those_of_one_at_a_time() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut around = |reach: f64| (DVec3::new(rng.f64(), rng.f64(), rng.f64()) - 0.5) * reach;
    let points: Vec<DVec3> = (0..600).map(|index| around([1.0, 16.0, 1e7, 1e18][index / 150])).collect();
    let many = field(r#""out": (kind: "noise", frequency: 0.3, octaves: 7, style: "ridged", dimensions: 3)"#);
    for (index, field) in samples().iter().chain([&many]).enumerate() {
        let each: Vec<u64> = points.iter().map(|&point| field.value(point).to_bits()).collect();
        let at_once: Vec<u64> = field.values(&points).into_iter().map(f64::to_bits).collect();
        assert_eq!(at_once, each, "field {index}");
    }
}

#[test]
fn estimates_are_within_their_error_near_the_origin_and_at_map_coordinates() {
    const BAND: f64 = 2.0;
    let mut estimated = 0;
    for (index, field) in samples().iter().enumerate() {
        for (start, step) in [([-7.3; 3], 0.45), ([233_000.1, -7.3, -5_581_000.7], 0.45), ([-900.0; 3], 57.0)]
        {
            let lattice = Lattice(start.map(|start| std::array::from_fn(|at| start + step * at as f64)));
            let Some(estimates) = field.estimates(&lattice, BAND) else { continue };
            estimated += 1;
            for at in (0..SIDE.pow(3)).step_by(7).map(|at| [at % SIDE, at / SIDE % SIDE, at / SIDE / SIDE]) {
                let estimate = f64::from(estimates.rows[at[2] * SIDE + at[1]][at[0]]).clamp(-BAND, BAND);
                let value = field.value(lattice.point(at)).clamp(-BAND, BAND);
                assert!(
                    (estimate - value).abs() <= estimates.error,
                    "field {index} at {at:?} from {start:?}"
                );
            }
        }
    }
    assert!(estimated >= 24, "{estimated}");
}

#[test]
fn solids_give_true_signs_also_where_samples_lie_on_their_faces() {
    for (turn, east) in [(0, 0.0), (90, 0.0), (37, 0.0), (37, 5_581_000.0)] {
        let distance = field(&format!(
            r#""box": (kind: "box", x: 6, y: 9, z: 4), "cavity": (kind: "box", x: 2, y: 3, z: 2),
            "hollow": (kind: "subtract", shapes: (from: "box"), cutters: (from: "cavity")),
            "ring": (kind: "torus", major: 4, minor: 1.5), "all": (kind: "transform", shapes: [(from: "hollow"), (from: "ring")],
                rotate: ({turn}, {turn}, 0), scale: (-1, 1, 1), translate: ({east}, 0, 0)),
            "out": (kind: "distance", shapes: (from: "all"))"#
        ));
        // It starts and ends within the solids, and runs backward in y.
        let axes = [(east - 2.5, 0.25), (2.5, -0.25), (-8.0, 0.5)];
        let lattice = Lattice(axes.map(|(start, step)| std::array::from_fn(|at| start + step * at as f64)));
        let estimates = distance.estimates(&lattice, 0.0).unwrap();
        let mut inside = 0;
        for at in (0..SIDE.pow(3)).map(|at| [at % SIDE, at / SIDE % SIDE, at / SIDE / SIDE]) {
            let estimate = f64::from(estimates.rows[at[2] * SIDE + at[1]][at[0]]);
            let value = distance.value(lattice.point(at));
            inside += usize::from(estimate < 0.0);
            let is_settled = estimate.abs() > estimates.error;
            assert!(
                if is_settled { estimate * value > 0.0 } else { value.abs() < 1e-6 },
                "{turn} {east} {at:?}"
            );
        }
        assert!(inside > 3000, "{inside}");
    }
}

#[test]
fn the_distance_to_a_box_has_its_closed_form_even_in_line_with_its_edges() {
    let distance = field(
        r#""box": (kind: "box", x: 4, y: 2, z: 6, at: (1, 0, 0)), "out": (kind: "distance", shapes: (from: "box"))"#,
    );
    for index in 0..17 * 17 * 17 {
        let point =
            DVec3::new(f64::from(index % 17), f64::from(index / 17 % 17), f64::from(index / 289)) / 2.0 - 4.0;
        let past = (point - DVec3::X).abs() - DVec3::new(2.0, 1.0, 3.0);
        assert!(
            (distance.value(point) - past.max(DVec3::ZERO).length() - past.max_element().min(0.0)).abs()
                < 1e-12,
            "{point}"
        );
    }
}

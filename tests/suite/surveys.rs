//! Plans as surveys and other programs give them: with spare points, noise and few decimals.

use crate::*;

fn on(points: &str, node: &str) -> String {
    format!(r#""plan": (kind: "polygon", points: [{points}]), "out": (kind: {node}, shapes: (from: "plan"))"#)
}

/// An oblong of 10 × 6, with points strewn along its sides up to two millimetres off, from any start.
fn noisy_oblong(seed: u64) -> String {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut points = Vec::new();
    for side in [[0.0, 0.0], [10.0, 0.0], [10.0, 6.0], [0.0, 6.0], [0.0, 0.0]].windows(2) {
        points.push(side[0]);
        let count = rng.u8(..4);
        for step in 0..count {
            let share = (f64::from(step) + 0.1 + 0.8 * rng.f64()) / f64::from(count);
            let noisy = |axis: usize| {
                side[0][axis] + (side[1][axis] - side[0][axis]) * share + 0.004 * (rng.f64() - 0.5)
            };
            points.push([0, 1].map(noisy));
        }
    }
    let start = rng.usize(..points.len());
    points.rotate_left(start);
    points.iter().map(|[u, v]| format!("({u:?}, {v:?}),")).collect()
}

#[test]
fn noise_costs_no_gable_turns_no_shed_and_shrinks_no_arc() {
    for plan in seeds(50).map(noisy_oblong) {
        solid(&on(&plan, r#""roof", pitch: 45, style: "gable""#), 90.0, 60.0 * (1.0 + 2f64.sqrt()) + 18.0, 0);
        within(sound(&on(&plan, r#""roof", pitch: 45, style: "shed""#)).volume, 180.0, 0.3);
        within(
            sound(&on(&plan, r#""round_corners", radius: 2"#)).area,
            44.0 + 48.0 * 15f64.to_radians().sin(),
            0.04,
        );
    }
}

#[test]
fn a_fine_curve_is_not_taken_for_noise() {
    let round = |node: &str| {
        sound(&format!(
            r#""plan": (kind: "circle", radius: 3, segments: 720), "out": (kind: {node}, shapes: (from: "plan"))"#
        ))
    };
    near(round(r#""round_corners", radius: 0"#).area, 360.0 * 9.0 * 0.5_f64.to_radians().sin());
    near(round(r#""roof", style: "gable""#).max.unwrap()[0], 3.0);
}

/// Rooms on a grid, turned and then rounded.
#[test]
fn plans_rounded_to_six_decimals_have_sound_roofs() {
    let shapes: [&[[i32; 2]]; 4] = [
        &[[0, 0], [5, 0], [5, 2], [2, 2], [2, 4], [0, 4]],
        &[[0, 0], [6, 0], [6, 2], [4, 2], [4, 5], [2, 5], [2, 2], [0, 2]],
        &[[2, 0], [4, 0], [4, 2], [6, 2], [6, 4], [4, 4], [4, 6], [2, 6], [2, 4], [0, 4], [0, 2], [2, 2]],
        &[[0, 0], [2, 0], [2, 2], [4, 2], [4, 0], [6, 0], [6, 6], [4, 6], [4, 4], [2, 4], [2, 6], [0, 6]],
    ];
    for seed in seeds(100) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (sin, cos) = (rng.f64() * 7.0).sin_cos();
        let rounded = |&[u, v]: &[i32; 2]| {
            let [u, v] = [u, v].map(|step| 3.0 * f64::from(step));
            format!("({:.6}, {:.6}),", u * cos - v * sin, u * sin + v * cos)
        };
        let plan: String = shapes[seed as usize % 4].iter().map(rounded).collect();
        for style in ["hip", "gable", "mansard"] {
            let roof = on(&plan, &format!(r#""roof", style: "{style}", overhang: {}"#, rng.u8(..2)));
            let roof = roof.replace(r#""out""#, r#""roof""#);
            let whole = sound(&format!(r#"{roof}, "out": (kind: "merge", shapes: (from: "roof"))"#));
            // A displacement of nothing makes Corbel look for crossings.
            let checked = sound(&format!(
                r#"{roof}, "out": (kind: "displace", shapes: (from: "roof"), field: 0, edge: 99)"#
            ));
            near(checked.volume, whole.volume);
        }
    }
}

//! The bound on the error, against distances that are measured both ways.

use super::simplify;
use crate::base::cancel::Cancel;
use crate::geometry::triangle::to_triangle_squared;
use crate::geometry::{Closure, Mesh, MeshBuilder};
use fastrand::Rng;
use glam::{DVec2, DVec3, dvec2, dvec3};
use std::f64::consts::TAU;

/// A grid over the unit square, closed into a torus unless it is a sheet. `slot` paints each cell.
fn grid(
    side: u32,
    closure: Closure,
    mut place: impl FnMut(DVec2) -> DVec3,
    slot: impl Fn(DVec2) -> u32,
) -> Mesh {
    let width = side + u32::from(closure == Closure::Sheet);
    let share =
        |index: u32, width: u32| dvec2((index % width).into(), (index / width).into()) / f64::from(side);
    let mut builder = MeshBuilder::default();
    builder.positions.extend((0..width * width).map(|index| place(share(index, width))));
    for cell in 0..side * side {
        let name = |(u, v): (u32, u32)| (cell % side + u) % width + (cell / side + v) % width * width;
        for corners in [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]] {
            let triangle = corners.map(|corner| builder.vertex(name(corner), DVec3::Y, DVec2::ZERO));
            builder.triangles.push(triangle);
            builder.end_face(slot(share(cell, side)));
        }
    }
    builder.finish(closure)
}

/// The greatest distance from samples of one mesh to the same paint on another.
fn furthest(from: &Mesh, to: &Mesh) -> f64 {
    let slot = |mesh: &Mesh, triangle: usize| mesh.faces[mesh.face_of(triangle)].slot;
    let steps = (4000 / from.triangles.len()).isqrt().max(2);
    let mut most = 0.0_f64;
    for triangle in 0..from.triangles.len() {
        let [a, b, c] = from.points(triangle);
        for (u, v) in (0..=steps).flat_map(|u| (0..=steps - u).map(move |v| (u as f64, v as f64))) {
            let point = a + ((b - a) * u + (c - a) * v) / steps as f64;
            let gap = |other: usize| {
                let is_same_paint = slot(from, triangle) == slot(to, other);
                if is_same_paint { to_triangle_squared(point, &to.points(other)) } else { f64::INFINITY }
            };
            most = most.max(to.tree().nearest(point, f64::INFINITY, gap));
        }
    }
    most.sqrt()
}

/// Gives the number of triangles that are left.
#[track_caller]
fn keeps_within(mesh: &Mesh, error: f64) -> usize {
    let light = simplify(mesh, 1, error, super::Borders::Free, &Cancel::default()).unwrap();
    let distance = furthest(mesh, &light).max(furthest(&light, mesh));
    assert!(distance <= error + 1e-9, "{distance} is over {error}");
    light.triangles.len()
}

#[test]
fn rough_rings_and_painted_hills_keep_within_the_error() {
    for seed in 0..std::env::var("CORBEL_TEST_SEEDS").map_or(4, |count| count.parse().unwrap()) {
        let mut rng = Rng::with_seed(seed);
        let error = 0.1 + 0.6 * rng.f64();
        let roughness = error * 0.2 * rng.f64();
        let mut noise = || dvec3(rng.f64(), rng.f64(), rng.f64()) * roughness;
        let paint = |at: DVec2| u32::from(seed % 2 == 0 && at.distance(DVec2::splat(0.4)) < 0.3);
        let on_ring = |at: DVec2| {
            let [around, across] = [at.x, at.y].map(|share| DVec2::from_angle(TAU * share));
            dvec3(around.x * (3.0 + across.x), across.y, around.y * (3.0 + across.x)) + noise()
        };
        assert!(keeps_within(&grid(24, Closure::Solid, on_ring, paint), error) < 1152);
        let on_hills =
            |at: DVec2| dvec3(9.0 * at.x, (5.0 * at.x).sin() * at.y, 9.0 * at.y + at.x * at.x) + noise();
        assert!(keeps_within(&grid(24, Closure::Sheet, on_hills, paint), error) < 600);
    }
}

#[test]
fn what_is_flat_goes_for_nothing_but_its_outline_and_its_paints_stay() {
    let flat = |at: DVec2| dvec3(8.0 * at.x, at.x + at.y, 8.0 * at.y);
    assert_eq!(keeps_within(&grid(8, Closure::Sheet, flat, |_| 0), 0.0), 2);
    let window = |at: DVec2| u32::from(at.min_element() >= 0.25 && at.max_element() < 0.5);
    assert_eq!(keeps_within(&grid(8, Closure::Sheet, flat, window), 0.0), 10);
}

#[test]
fn a_needle_is_not_shortened_though_its_planes_would_hardly_move() {
    let needle = |at: DVec2| dvec3(0.01 * at.x, if at == DVec2::splat(0.5) { 5.0 } else { 0.0 }, 0.01 * at.y);
    assert!(keeps_within(&grid(8, Closure::Sheet, needle, |_| 0), 0.02) < 20);
}

#[test]
fn a_picture_that_is_mirrored_keeps_its_fold() {
    let uv = |point: DVec3| dvec2((point.x - 4.0).abs() / 4.0, point.z / 8.0).as_vec2();
    let mut rug = grid(8, Closure::Sheet, |at| dvec3(8.0 * at.x, 0.0, 8.0 * at.y), |_| 0);
    rug.is_mapped = true;
    for vertex in &mut rug.vertices {
        vertex.uv = uv(rug.positions[vertex.position as usize]);
    }
    for error in [0.001, 1e6] {
        let light = simplify(&rug, 12, error, super::Borders::Free, &Cancel::default()).unwrap();
        assert!(light.triangles.len() <= 12);
        for triangle in 0..light.triangles.len() {
            let middle = light.points(triangle).iter().sum::<DVec3>() / 3.0;
            assert!(light.uv_at(triangle, middle).abs_diff_eq(uv(middle), 1e-5), "at {middle}");
        }
    }
}

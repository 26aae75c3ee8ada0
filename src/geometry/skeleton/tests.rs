//! The skeleton and its offsets against closed forms, and against distances on a grid.

use super::{Wavefront, offset};
use crate::base::cancel::Cancel;
use crate::geometry::planar::{self, overlay::Overlay};
use crate::geometry::{Plane, Region};
use fastrand::Rng;
use glam::{DAffine2, DVec2, dvec2};
use std::f64::consts::PI;

/// As drawn, turned, at map coordinates, and both.
fn frames() -> [DAffine2; 4] {
    let map = dvec2(500_000.1, 4_000_000.7);
    [(0.0, DVec2::ZERO), (0.41, DVec2::ZERO), (0.0, map), (2.3, map)]
        .map(|(angle, origin)| DAffine2::from_angle_translation(angle, origin))
}

fn placed(region: &Region, frame: DAffine2) -> Region {
    region.mapped(|point| frame.transform_point2(point)).unwrap()
}

/// The first ring is the outer one.
fn region(rings: &[&[(i32, i32)]]) -> Region {
    let mut rings = rings.iter().map(|ring| ring.iter().map(|&(u, v)| dvec2(u.into(), v.into())).collect());
    Region::new(Plane::Plan, rings.next().unwrap(), rings.collect()).unwrap()
}

fn courtyard() -> Region {
    region(&[&[(0, 0), (10, 0), (10, 10), (0, 10)], &[(2, 2), (8, 2), (8, 8), (2, 8)]])
}

/// What is measured of a finished skeleton, with time as height.
struct Roof {
    /// Of each face, in plan.
    areas: Vec<f64>,
    volume: f64,
    height: f64,
}

/// Also checks that every node of a face lies where its side is at that time.
fn roof(region: &Region) -> Roof {
    let mut front = Wavefront::new(region, false).unwrap();
    front.finish(region, 0.0, &Cancel::default()).unwrap();
    let mut roof = Roof { areas: Vec::new(), volume: 0.0, height: 0.0 };
    for face in &front.faces {
        let apex = front.nodes[face.edges[0][0] as usize];
        let mut area = 0.0;
        for edge in &face.edges {
            let [from, to] = edge.map(|node| front.nodes[node as usize]);
            assert!(face.gap(from.truncate(), from.z).abs() < 1e-6, "{from} is off its face");
            let triangle = (from - apex).cross(to - apex).z / 2.0;
            area += triangle;
            roof.volume += triangle * (apex.z + from.z + to.z) / 3.0;
            roof.height = roof.height.max(from.z);
        }
        roof.areas.push(area);
    }
    roof
}

#[track_caller]
fn near(got: f64, want: f64) {
    assert!((got - want).abs() < 1e-5, "{got} should be {want}");
}

#[track_caller]
fn has_roof(region: &Region, faces: usize, height: f64, volume: f64) {
    for frame in frames() {
        let roof = roof(&placed(region, frame));
        assert_eq!(roof.areas.len(), faces);
        near(roof.areas.iter().sum(), region.area());
        near(roof.height, height);
        near(roof.volume, volume);
    }
}

#[track_caller]
fn has_offset(region: &Region, distance: f64, area: f64, pieces: usize, holes: usize) {
    for frame in frames() {
        let moved = offset(&placed(region, frame), distance, &Cancel::default()).unwrap();
        near(moved.as_ref().map_or(0.0, Region::area), area);
        let counts = moved.map_or((0, 0), |moved| (moved.pieces().len(), moved.rings.len()));
        assert_eq!(counts, (pieces, pieces + holes), "in {frame}");
    }
}

#[test]
fn a_polygon_around_a_circle_rises_to_one_apex() {
    has_roof(&region(&[&[(0, 0), (4, 0), (0, 3)]]), 3, 1.0, 2.0);
    for sides in [3, 4, 5, 8, 24] {
        let polygon = Region::circle(Plane::Plan, 5.0, sides);
        let inradius = 5.0 * (PI / sides as f64).cos();
        has_roof(&polygon, sides, inradius, polygon.area() * inradius / 3.0);
    }
}

/// Each volume is the integral over time of the area within the front.
#[test]
fn sides_that_meet_head_on_make_ridges() {
    has_roof(&region(&[&[(0, 0), (10, 0), (10, 4), (0, 4)]]), 4, 2.0, 104.0 / 3.0);
    has_roof(&region(&[&[(0, 0), (6, 0), (6, 2), (2, 2), (2, 6), (0, 6)]]), 6, 1.0, 28.0 / 3.0);
    has_roof(&courtyard(), 8, 1.0, 32.0);
}

#[test]
fn collinear_points_divide_a_face_and_change_no_shape() {
    let divided = region(&[&[(0, 0), (3, 0), (5, 0), (10, 0), (10, 4), (0, 4), (0, 1)]]);
    has_roof(&divided, 7, 2.0, 104.0 / 3.0);
    has_offset(&divided, -1.0, 16.0, 1, 0);
    has_offset(&divided, 1.0, 72.0, 1, 0);
}

#[test]
fn offsets_split_pieces_and_close_holes() {
    let dumbbell = region(&[&[
        (0, 0),
        (6, 0),
        (6, 2),
        (9, 2),
        (9, 0),
        (15, 0),
        (15, 6),
        (9, 6),
        (9, 4),
        (6, 4),
        (6, 6),
        (0, 6),
    ]]);
    has_offset(&dumbbell, -0.5, 54.0, 1, 0);
    has_offset(&dumbbell, -1.0, 32.0, 2, 0);
    has_offset(&dumbbell, -2.0, 8.0, 2, 0);
    has_offset(&dumbbell, -3.0, 0.0, 0, 0);
    has_offset(&dumbbell, 2.0, 190.0, 1, 0);
    has_offset(&courtyard(), -0.5, 32.0, 1, 1);
    has_offset(&courtyard(), 1.0, 128.0, 1, 1);
    has_offset(&courtyard(), 3.0, 256.0, 1, 0);
}

#[test]
fn the_faces_of_a_random_star_tile_it() {
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        let sides = rng.usize(5..30);
        let corner = |index: usize| {
            DVec2::from_angle(2.0 * PI * index as f64 / sides as f64) * (2.0 + 8.0 * rng.f64())
        };
        let star = Region::new(Plane::Plan, (0..sides).map(corner).collect(), Vec::new()).unwrap();
        let roof = roof(&placed(&star, frames()[seed as usize % 4]));
        assert_eq!(roof.areas.len(), sides, "seed {seed}");
        assert!(roof.areas.iter().all(|&area| area > 0.0), "seed {seed}");
        near(roof.areas.iter().sum(), star.area());
    }
}

/// Where all sides are square to each other, a mitred offset is the set within a Chebyshev distance. Random cells
/// give holes, pinches and many simultaneous events.
#[test]
fn offsets_of_random_cells_match_the_chebyshev_distance() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let cells: Vec<DVec2> = (0..49)
            .filter(|_| rng.f64() < 0.8)
            .map(|cell| dvec2(f64::from(cell % 7), f64::from(cell / 7)))
            .collect();
        let mut overlay = Overlay::default();
        for &cell in &cells {
            overlay.add_ring(0, &Region::between(Plane::Plan, cell, cell + 1.0).rings[0]);
        }
        overlay.node().unwrap();
        let plan = Region::from_outline(Plane::Plan, overlay.outline(|cover| cover.winding(0) > 0)).unwrap();
        let frame = frames()[seed as usize % 4];
        for distance in [-1.0, -0.5, -0.25, 0.25, 0.5_f64] {
            let moved = offset(&placed(&plan, frame), distance, &Cancel::default()).unwrap();
            let rings = moved.map_or_else(Vec::new, |moved| moved.rings);
            for point in (0..100).map(|_| dvec2(rng.f64(), rng.f64()) * 9.0 - 1.0) {
                // These probes fall in every cell within the distance.
                let probes = (0..9)
                    .map(|step| point + dvec2(f64::from(step % 3 - 1), f64::from(step / 3 - 1)) * distance);
                let covered = probes.filter(|probe| cells.contains(&probe.floor())).count();
                let wanted = if distance > 0.0 { covered > 0 } else { covered == 9 };
                let edges = rings.iter().flat_map(|ring| planar::around(ring));
                let found = planar::winding(edges, frame.transform_point2(point));
                assert_eq!(found, i32::from(wanted), "seed {seed}, offset {distance}, at {point}");
            }
        }
    }
}

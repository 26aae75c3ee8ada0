//! The overlay against closed forms, and against counting cells and sampling points.

use super::overlay::{Cover, Overlay};
use super::{around, ring_area, winding};
use crate::geometry::{FLUSH, Partition};
use fastrand::Rng;
use glam::{DAffine2, DVec2, dvec2};

type Ring = Vec<DVec2>;
/// Whether a place is kept, given whether the first and the second figure cover it.
type Rule = fn(bool, bool) -> bool;

const UNION: Rule = |a, b| a || b;
const DIFFERENCE: Rule = |a, b| a && !b;
const INTERSECTION: Rule = |a, b| a && b;

/// As drawn, turned, at map coordinates, and both.
fn frames() -> [DAffine2; 4] {
    let map = dvec2(500_000.1, 4_000_000.7);
    [(0.0, DVec2::ZERO), (0.41, DVec2::ZERO), (0.0, map), (2.3, map)]
        .map(|(angle, origin)| DAffine2::from_angle_translation(angle, origin))
}

fn rectangle(left: f64, bottom: f64, right: f64, top: f64) -> Ring {
    vec![dvec2(left, bottom), dvec2(right, bottom), dvec2(right, top), dvec2(left, top)]
}

fn overlay_of(figures: [&[Ring]; 2], frame: DAffine2) -> Overlay {
    let mut overlay = Overlay::default();
    for (layer, rings) in (0u32..).zip(figures) {
        for ring in rings {
            let placed: Ring = ring.iter().map(|&point| frame.transform_point2(point)).collect();
            overlay.add_ring(layer, &placed);
        }
    }
    overlay
}

fn combine(figures: [&[Ring]; 2], rule: Rule, frame: DAffine2) -> Vec<Ring> {
    let mut overlay = overlay_of(figures, frame);
    overlay.node().unwrap();
    overlay.outline(|cover: &Cover| rule(cover.winding(0) != 0, cover.winding(1) != 0))
}

fn area_of(rings: &[Ring]) -> f64 {
    rings.iter().map(|ring| ring_area(ring)).sum()
}

fn piece_count(rings: &[Ring]) -> usize {
    rings.iter().filter(|ring| ring_area(ring) > 0.0).count()
}

fn winding_at(rings: &[Ring], point: DVec2) -> i32 {
    winding(rings.iter().flat_map(|ring| around(ring)), point)
}

#[track_caller]
fn holds(first: &[Ring], second: &[Ring], rule: Rule, area: f64, pieces: usize, holes: usize) {
    for frame in frames() {
        let rings = combine([first, second], rule, frame);
        assert!((area_of(&rings) - area).abs() < 1e-5, "area {} in {frame}", area_of(&rings));
        assert_eq!((piece_count(&rings), rings.len()), (pieces, pieces + holes), "in {frame}");
    }
}

#[test]
fn figures_that_cross_or_nest_have_their_closed_forms() {
    let square = [rectangle(-1.0, -1.0, 1.0, 1.0)];
    let diamond = [[DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|way| way * 2f64.sqrt()).to_vec()];
    let octagon = 8.0 * (2f64.sqrt() - 1.0);
    holds(&square, &diamond, INTERSECTION, octagon, 1, 0);
    holds(&square, &diamond, UNION, 8.0 - octagon, 1, 0);
    holds(&square, &diamond, DIFFERENCE, 4.0 - octagon, 4, 0);

    let court = [rectangle(-3.0, -3.0, 3.0, 3.0)];
    holds(&court, &square, DIFFERENCE, 32.0, 1, 1);
    holds(&square, &court, DIFFERENCE, 0.0, 0, 0);
    let mut hole = rectangle(-2.0, -2.0, 2.0, 2.0);
    hole.reverse();
    holds(&[court[0].clone(), hole], &square, UNION, 24.0, 2, 1);
}

#[test]
fn sides_within_the_tolerance_are_one_and_a_wider_gap_is_kept() {
    let left = [rectangle(0.0, 0.0, 1.0, 3.0)];
    for gap in [0.0, 0.5 * FLUSH, -0.5 * FLUSH] {
        let right = [rectangle(1.0 + gap, 1.0, 2.0, 2.0)];
        holds(&left, &right, UNION, 4.0, 1, 0);
        holds(&left, &right, INTERSECTION, 0.0, 0, 0);
    }
    holds(&left, &[rectangle(1.0001, 1.0, 2.0, 2.0)], UNION, 3.9999, 2, 0);
    holds(&left, &[rectangle(1.0, 3.0, 2.0, 4.0)], UNION, 4.0, 2, 0);
    holds(&left, &left, UNION, 3.0, 1, 0);
    holds(&left, &left, DIFFERENCE, 0.0, 0, 0);
}

#[test]
fn degenerate_rings_add_nothing() {
    let ring = |points: &[(f64, f64)]| points.iter().copied().map(DVec2::from).collect::<Ring>();
    let spiked = ring(&[
        (0.0, 0.0),
        (0.0, 0.0),
        (1.0, 0.0),
        (2.0, 0.0),
        (5.0, 0.0),
        (2.0, 0.0),
        (2.0, 2.0),
        (0.0, 2.0),
    ]);
    let empty = [Vec::new(), ring(&[(1.0, 1.0)]), ring(&[(-1.0, -1.0), (0.5, 0.5), (3.0, 3.0)])];
    holds(&[spiked], &empty, UNION, 4.0, 1, 0);
    holds(&empty, &[], UNION, 0.0, 0, 0);
    holds(&[], &[], UNION, 0.0, 0, 0);
}

#[test]
fn noding_reports_where_a_ring_crosses_itself() {
    let bow_tie = [vec![dvec2(0.0, 0.0), dvec2(4.0, 2.0), dvec2(4.0, 0.0), dvec2(0.0, 2.0)]];
    holds(&bow_tie, &[], UNION, 4.0, 2, 0);
    for frame in frames() {
        let crossing = overlay_of([&bow_tie, &[]], frame).node().unwrap().crossing.unwrap();
        assert!(crossing.distance(frame.transform_point2(dvec2(2.0, 1.0))) < FLUSH);
        let plain = overlay_of([&[rectangle(0.0, 0.0, 1.0, 1.0)], &[]], frame).node().unwrap();
        assert!(plain.crossing.is_none() && !plain.touched);
    }
}

/// Rectangles on a small grid share sides and corners all the time.
#[test]
fn rectangles_on_a_grid_cover_the_cells_that_counting_finds() {
    const SIDE: u32 = 10;
    let centre = |cell: u32| dvec2(f64::from(cell % SIDE), f64::from(cell / SIDE)) + 0.5;
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut random_rectangle = || {
            let [left, bottom, width, height] =
                [0..6, 0..6, 1..4, 1..4].map(|range| f64::from(rng.u8(range)));
            rectangle(left, bottom, left + width, bottom + height)
        };
        let [first, second] =
            [8, 5].map(|count| (0..count).map(|_| random_rectangle()).collect::<Vec<Ring>>());
        for rule in [UNION, DIFFERENCE, INTERSECTION] {
            let is_kept = |cell: u32| {
                rule(winding_at(&first, centre(cell)) != 0, winding_at(&second, centre(cell)) != 0)
            };
            let kept: Vec<u32> = (0..SIDE * SIDE).filter(|&cell| is_kept(cell)).collect();
            let mut connected = Partition::new((SIDE * SIDE) as usize);
            for &cell in &kept {
                for neighbour in [cell + 1, cell + SIDE].into_iter().filter(|&other| is_kept(other)) {
                    connected.join(cell, neighbour);
                }
            }
            let pieces = kept.iter().filter(|&&cell| connected.first(cell) == cell).count();
            for frame in frames() {
                let rings = combine([&first, &second], rule, frame);
                assert!((area_of(&rings) - kept.len() as f64).abs() < 1e-6, "seed {seed} in {frame}");
                assert_eq!(piece_count(&rings), pieces, "seed {seed} in {frame}");
                for cell in 0..SIDE * SIDE {
                    let found = winding_at(&rings, frame.transform_point2(centre(cell)));
                    assert_eq!(found, i32::from(kept.contains(&cell)), "seed {seed}, cell {cell} in {frame}");
                }
            }
        }
    }
}

#[test]
fn self_crossing_polygons_agree_with_the_winding_at_sampled_points() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let mut random_point = || dvec2(rng.f64(), rng.f64()) * 10.0;
        let [first, second] = [7, 6].map(|count| [(0..count).map(|_| random_point()).collect::<Ring>()]);
        let frame = frames()[seed as usize % 4];
        for rule in [UNION, DIFFERENCE, INTERSECTION] {
            let rings = combine([&first, &second], rule, frame);
            for point in (0..100).map(|_| random_point()) {
                let wanted = rule(winding_at(&first, point) != 0, winding_at(&second, point) != 0);
                assert_eq!(
                    winding_at(&rings, frame.transform_point2(point)),
                    i32::from(wanted),
                    "seed {seed}"
                );
            }
        }
    }
}

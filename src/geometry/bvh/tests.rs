//! The tree against a search of every box.

use super::Bvh;
use crate::geometry::Bounds;
use fastrand::Rng;
use glam::{DVec3, dvec3};

const MAP_ORIGIN: DVec3 = dvec3(500_000.0, 0.0, -4_000_000.0);

/// Boxes whose corners lie on a lattice, so that many touch exactly and some are flat or mere points.
struct Sampler {
    rng: Rng,
    origin: DVec3,
    /// Zero along the axes in which all the boxes' corners agree.
    spread: DVec3,
}

impl Sampler {
    fn point(&mut self) -> DVec3 {
        self.origin + DVec3::from([(); 3].map(|()| f64::from(self.rng.i8(-8..=8)))) * self.spread
    }

    fn bounds(&mut self) -> Bounds {
        let min = self.point();
        let size = DVec3::from([(); 3].map(|()| f64::from(self.rng.u8(..4))));
        Bounds { min, max: min + size * self.spread }
    }
}

/// Runs a check on boxes that fill space, a plane, a line and one point, near the origin and at map coordinates.
fn for_each_layout(mut check: impl FnMut(&mut Sampler, &[Bounds], &Bvh)) {
    for spread in [DVec3::ONE, dvec3(1.0, 0.0, 1.0), DVec3::X, DVec3::ZERO] {
        for origin in [DVec3::ZERO, MAP_ORIGIN] {
            for count in [0, 1, 4, 5, 37, 300] {
                let mut sampler = Sampler { rng: Rng::with_seed(count), origin, spread };
                let boxes: Vec<Bounds> = (0..count)
                    .map(|index| if index % 7 == 3 { Bounds::EMPTY } else { sampler.bounds() })
                    .collect();
                let tree = Bvh::new(boxes.iter().copied());
                sampler.spread = DVec3::ONE;
                for _ in 0..40 {
                    check(&mut sampler, &boxes, &tree);
                }
            }
        }
    }
}

/// Whether a segment meets a box, by clipping it to each pair of faces.
fn meets(from: DVec3, to: DVec3, bounds: Bounds) -> bool {
    let mut enters = 0.0_f64;
    let mut leaves = 1.0_f64;
    for axis in 0..3 {
        let run = to[axis] - from[axis];
        if run != 0.0 {
            let [a, b] = [bounds.min, bounds.max].map(|corner| (corner[axis] - from[axis]) / run);
            enters = enters.max(a.min(b));
            leaves = leaves.min(a.max(b));
        } else if !(bounds.min[axis]..=bounds.max[axis]).contains(&from[axis]) {
            return false;
        }
    }
    !bounds.is_empty() && enters <= leaves
}

#[test]
fn each_box_that_touches_is_found_once() {
    let mut total = 0;
    for_each_layout(|sampler, boxes, tree| {
        let probe = sampler.bounds().grown(2.0);
        let mut found = Vec::new();
        tree.touching(&probe, |index| found.push(index));
        found.sort_unstable();
        let wanted: Vec<usize> = (0..boxes.len()).filter(|&index| boxes[index].touches(&probe)).collect();
        assert_eq!(found, wanted);
        assert_eq!(tree.bounds(), boxes.iter().copied().fold(Bounds::EMPTY, Bounds::union));
        total += found.len();
    });
    assert!(total > 1000);
}

#[test]
fn a_segment_finds_just_the_boxes_that_it_meets_once_they_are_grown() {
    let mut total = 0;
    for_each_layout(|sampler, boxes, tree| {
        let from = sampler.point();
        let to = if sampler.rng.u8(..8) == 0 { from } else { sampler.point() };
        let reach = [0.0, 0.5, 2.0][sampler.rng.usize(..3)];
        let mut found = Vec::new();
        tree.along(from, to, reach, |index| found.push(index));
        found.sort_unstable();
        let wanted: Vec<usize> =
            (0..boxes.len()).filter(|&index| meets(from, to, boxes[index].grown(reach))).collect();
        assert_eq!(found, wanted, "from {from} to {to} within {reach}");
        total += found.len();
    });
    assert!(total > 1000);
}

#[test]
fn the_nearest_is_the_least_of_all_or_else_the_limit() {
    for_each_layout(|sampler, boxes, tree| {
        let point = sampler.point();
        let measure = |index: usize| boxes[index].centre().distance_squared(point);
        for limit in [f64::INFINITY, 9.0] {
            let filled = (0..boxes.len()).filter(|&index| !boxes[index].is_empty());
            assert_eq!(tree.nearest(point, limit, measure), filled.map(measure).fold(limit, f64::min));
        }
    });
}

#[test]
fn a_search_looks_at_few_of_many_boxes() {
    let mut cells: Vec<DVec3> = (0..4096)
        .map(|cell| {
            dvec3(f64::from(cell % 16), f64::from(cell / 16 % 16), f64::from(cell / 256)) + MAP_ORIGIN
        })
        .collect();
    Rng::with_seed(1).shuffle(&mut cells);
    let tree = Bvh::new(cells.iter().map(|&cell| Bounds::of([cell]).grown(0.25)));
    for &cell in &cells[..50] {
        let asked = std::cell::Cell::new(0);
        let holds_cell = |bounds: &Bounds| {
            asked.set(asked.get() + 1);
            bounds.gap_squared(cell) == 0.0
        };
        tree.search(holds_cell, |index| assert_eq!(cells[index], cell));
        assert!(asked.get() < 50, "{} boxes were tested", asked.get());

        let mut measured = 0;
        tree.nearest(cell, f64::INFINITY, |index| {
            measured += 1;
            cells[index].distance_squared(cell)
        });
        assert!(measured <= 8, "{measured} entries were measured");
    }
}

//! Lots of blocks with hairline cracks.

use super::ring::strip;
use super::{Layout, lots};
use crate::base::cancel::Cancel;
use crate::geometry::Plane;
use crate::geometry::Region;
use crate::geometry::boolean::combine_regions;
use crate::geometry::boolean::{Operation, combine_figures};
use crate::geometry::skeleton::Wavefront;
use crate::geometry::skeleton::offset;
use fastrand::Rng;
use glam::{DAffine2, DVec2, dvec2};

/// A skewed block with up to three holes, from 2 µm to 10 cm wide, each in its own third.
fn cracked_block(rng: &mut Rng) -> Region {
    let outer = [(0.0, 0.0), (45.0, 0.0), (45.0 + rng.f64(), 14.0 + 9.0 * rng.f64()), (-rng.f64(), 14.0)];
    let sliver = |third: u8| {
        let middle = dvec2(15.0 * f64::from(third) + 3.0 + 9.0 * rng.f64(), 2.1 + 9.8 * rng.f64());
        let angle = if rng.bool() { 0.0 } else { 7.0 * rng.f64() };
        let along = DVec2::from_angle(angle) * (0.2 + 1.8 * rng.f64());
        let across = along.perp().normalize() * 2e-6 * 5e4_f64.powf(rng.f64());
        let [tip, butt] = [middle - along, middle + along];
        match rng.u8(..3) {
            0 => vec![tip, butt, butt + across],
            1 => vec![tip, butt, middle + across],
            _ => vec![tip, butt, butt + across, tip + across],
        }
    };
    let holes = (0..3).map(sliver).collect::<Vec<_>>()[rng.usize(..3)..].to_vec();
    let block = Region::new(Plane::Plan, outer.map(DVec2::from).into(), holes).unwrap();
    let mirror = dvec2(if rng.bool() { -1.0 } else { 1.0 }, 1.0);
    let origin = if rng.bool() { dvec2(500_000.1, 4_000_000.7) } else { DVec2::ZERO };
    let frame = DAffine2::from_scale_angle_translation(mirror, f64::from(rng.u8(..3)), origin);
    block.mapped(|point| frame.transform_point2(point)).unwrap().without_collinear_points().unwrap()
}

#[track_caller]
fn near(got: f64, want: f64, seed: u64) {
    assert!((got - want).abs() < 1e-3, "seed {seed}: {got} should be {want}");
}

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("CORBEL_TEST_SEEDS").map_or(60, |count| count.parse().unwrap())
}

#[test]
fn lots_and_court_cover_a_block_with_slivers_of_holes_once() {
    let cancel = &Cancel::default();
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let block = cracked_block(&mut rng);
        let chance = &|street: usize, cut: usize| Rng::with_seed((100 * street + cut) as u64).f64();
        let layout = Layout {
            width: 4.0 + 8.0 * rng.f64(),
            depth: 1.0 + 7.0 * rng.f64(),
            jitter: 0.3,
            module: None,
            chance,
            fronts: &vec![true; block.points().count()],
            joins_slivers: seed % 2 == 0,
        };
        let mut parts: Vec<Region> =
            lots(&block, &layout, cancel).unwrap().into_iter().map(|lot| lot.region).collect();
        parts.extend(offset(&block, -layout.depth, cancel).unwrap());
        near(parts.iter().map(Region::area).sum(), block.area(), seed);
        let all = combine_regions(&parts, Operation::Union).unwrap().unwrap();
        let covered = combine_regions(&[block.clone(), all], Operation::Intersect).unwrap().unwrap();
        near(covered.area(), block.area(), seed);
    }
}

#[test]
fn the_whole_skeleton_covers_such_a_block_as_a_roof_needs() {
    for seed in seeds() {
        let block = cracked_block(&mut Rng::with_seed(seed));
        let mut front = Wavefront::new(&block, false).unwrap();
        front.finish(&block, 0.0, &Cancel::default()).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let faces = (0..front.faces.len()).map(|face| strip(&front, face));
        let covered = combine_figures(block.plane, faces, Operation::Union).unwrap().unwrap();
        near(covered.area(), block.area(), seed);
    }
}

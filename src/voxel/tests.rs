use super::*;
use crate::base::{cancel::Cancel, digest::Digest, interval::Interval, memo::Memo, simd};
use crate::field::{Blend, Field, Kind, tests as fields};
use crate::geometry::boolean::Operation;
use crate::geometry::{Bounds, Partition, planar};
use glam::{DVec3, UVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex};

fn contour(field: &Field, grid: Grid, placement: Placement, tolerance: f64) -> Mesh {
    remembering(None, field, grid, placement, tolerance)
}

fn remembering(memo: Option<&Memo>, field: &Field, grid: Grid, placement: Placement, tolerance: f64) -> Mesh {
    let cancel = &Cancel::default();
    let task = &cancel.progress().begin(&"".into());
    Contour {
        field,
        grid: &grid,
        placement,
        normals: Normals::Field,
        tolerance,
        anchors: &[],
        memo,
        cancel,
        task,
    }
    .mesh()
    .unwrap()
}

fn grid(reach: f64, cell: f64, detail: &[Bounds]) -> Grid {
    Grid::new(Bounds::of([DVec3::ZERO]).grown(reach), cell, detail, 2).unwrap()
}

/// Each edge has one triangle on each side, each position one fan, and no two positions are the same.
#[track_caller]
fn assert_manifold(mesh: &Mesh, case: impl std::fmt::Debug) {
    let mut corner_of = FxHashMap::default();
    for triangle in 0..mesh.triangles.len() {
        for (corner, edge) in planar::around(&mesh.corners(triangle)).enumerate() {
            assert!(
                edge[0] != edge[1] && corner_of.insert(edge, 3 * triangle + corner).is_none(),
                "{case:?}: an edge is used twice"
            );
        }
    }
    let mut fans = Partition::new(3 * mesh.triangles.len());
    for (&[from, to], &corner) in &corner_of {
        let opposite = corner_of.get(&[to, from]).unwrap_or_else(|| panic!("{case:?}: an edge is open"));
        fans.join(corner as u32, (opposite - opposite % 3 + (opposite + 1) % 3) as u32);
    }
    assert_eq!(fans.sets().len(), mesh.positions.len(), "{case:?}: a position has two fans");
    let distinct: FxHashSet<_> =
        mesh.positions.iter().map(|point| (point * 1e6).round().as_i64vec3()).collect();
    assert_eq!(distinct.len(), mesh.positions.len(), "{case:?}: positions coincide");
}

/// Given values at the samples of a small grid of unit cells, and straight blends between them.
struct Samples(Box<dyn Fn(UVec3) -> f64 + Send + Sync>);

impl Kind for Samples {
    fn value(&self, point: DVec3) -> f64 {
        let base = (point + 0.5).floor();
        let share = (point + 0.5).fract_gl();
        let corner = |offset: UVec3| {
            DVec3::select(offset.cmpgt(UVec3::ZERO), share, 1.0 - share).element_product()
                * self.0(base.as_uvec3() + offset)
        };
        (0..8).map(octree::corner_offset).map(corner).sum()
    }

    fn range(&self, _: &Bounds) -> Option<Interval> {
        None
    }
}

fn sampled(values: impl Fn(UVec3) -> f64 + Send + Sync + 'static) -> Field {
    Field::new(Digest::default(), Samples(Box::new(values))).unwrap()
}

#[test]
fn every_pattern_of_two_neighbouring_cells_is_manifold() {
    for pattern in 1..1u32 << 12 {
        // With zero outside, the surface runs exactly through the samples.
        let outside = [1.0, 0.0, 3.0][pattern as usize % 3];
        let field = sampled(move |at| {
            let is_listed = at.cmpge(UVec3::splat(2)).all() && at.cmple(UVec3::new(4, 3, 3)).all();
            if is_listed && pattern >> ((at.x - 2) * 4 + (at.y - 2) * 2 + at.z - 2) & 1 == 1 {
                -1.0
            } else {
                outside
            }
        });
        let mesh = contour(
            &field,
            Grid::new(Bounds::of([DVec3::ZERO, DVec3::new(5.0, 4.0, 4.0)]), 1.0, &[], 0).unwrap(),
            Placement::Sharp,
            0.0,
        );
        assert_manifold(&mesh, pattern);
        assert!(mesh.volume() > 0.0, "{pattern}");
    }
}

#[test]
fn random_signs_are_manifold_across_levels_and_merging_keeps_the_topology() {
    for seed in 0..120u32 {
        let levels: &[f64] =
            [&[-1.0, 1.0][..], &[-1.0, 0.0, 1.0], &[-0.3, -2.0, 0.1, 1.0, 3.0]][seed as usize % 3];
        let field =
            sampled(move |at| levels[Digest::of(&(seed, at.to_array())).bits() as usize % levels.len()]);
        let detail = [Bounds::of([DVec3::splat(2.2), DVec3::new(3.0, 6.0, 3.1)])];
        let (detail, cell) =
            if seed % 2 == 0 { (&detail[..], 2.0) } else { (&[][..], [1.0, 0.5][seed as usize / 2 % 2]) };
        let grid = || {
            Grid::new(Bounds::of([DVec3::ZERO, DVec3::splat(6.0)]), cell, detail, 1 + seed / 2 % 2).unwrap()
        };
        let placement =
            [Placement::Sharp, Placement::Average, Placement::Sharp, Placement::Centre, Placement::Sharp]
                [seed as usize % 5];
        let [fine, merged] = [0.0, 10.0].map(|tolerance| contour(&field, grid(), placement, tolerance));
        assert_manifold(&fine, seed);
        assert_manifold(&merged, (seed, "merged"));
        assert!(!detail.is_empty() || fine.topology() == merged.topology(), "{seed}");
    }
}

#[test]
fn every_depth_of_detail_meets_the_coarse_cells() {
    let field = fields::field(r#""out": (kind: "formula", value: "y - 0.3")"#);
    let detail = [Bounds::of([DVec3::splat(0.25), DVec3::splat(0.35)])];
    for levels in 0..=6 {
        let grid = Grid::new(Bounds::of([DVec3::ZERO]).grown(4.0), 1.0, &detail, levels).unwrap();
        let slab = contour(&field, grid, Placement::Sharp, 0.0);
        assert_manifold(&slab, levels);
        assert!((slab.volume() - 64.0 * 4.3).abs() < 1e-2 && slab.topology().genus == 0, "{levels}");
    }
}

#[test]
fn pruning_never_changes_the_mesh() {
    let detail = [Bounds::of([DVec3::ZERO, DVec3::splat(2.0)])];
    for (index, field) in fields::samples().iter().enumerate() {
        for (detail, tolerance) in [(&[][..], 0.0), (&detail[..], 0.1)] {
            let [pruned, whole] = [field, &fields::unbounded(field)]
                .map(|field| contour(field, grid(6.1, 0.53, detail), Placement::Sharp, tolerance));
            assert!(pruned.digest() == whole.digest() && !pruned.triangles.is_empty(), "field {index}");
            assert_manifold(&pruned, index);
        }
    }
}

#[test]
fn the_portable_path_gives_the_same_mesh() {
    for (index, field) in fields::samples().iter().enumerate().skip(7) {
        let digest = || contour(field, grid(6.1, 0.35, &[]), Placement::Sharp, 0.0).digest();
        assert!(digest() == simd::portably(digest), "field {index}");
    }
}

/// Hills with a cellar dug at `east`.
fn dug(east: f64, blend: f64) -> Field {
    fields::field(&format!(
        r#""hills": (kind: "noise", frequency: 0.05, amplitude: 4, octaves: 2, dimensions: 3),
        "ground": (kind: "ground", height: (from: "hills")),
        "cellar": (kind: "box", x: 6, y: 9, z: 5, at: ({east}, -5, 7)), "near": (kind: "distance", shapes: (from: "cellar")),
        "out": (kind: "field_subtract", a: (from: "ground"), b: (from: "near"), blend: {blend})"#
    ))
}

#[test]
fn a_moved_cellar_contours_only_its_own_chunks_and_gives_the_cold_mesh() {
    let detail = [Bounds::of([DVec3::new(-3.0, -3.0, 4.0), DVec3::new(1.0, 3.0, 9.0)])];
    for (detail, tolerance, blend) in [(&[][..], 0.0, 0.0), (&[][..], 0.2, 0.0), (&detail[..], 0.05, 0.5)] {
        let memo = Memo::new(1 << 30);
        let grid = || grid(80.0, 1.0, detail);
        let mut first_bytes = None;
        for east in [-2.3, -2.0, 0.4, 14.0, -2.3] {
            let before = memo.bytes();
            let warm = remembering(Some(&memo), &dug(east, blend), grid(), Placement::Sharp, tolerance);
            let added = memo.bytes() - before;
            assert!(first_bytes.is_none_or(|first| 3 * added < first), "{east}: {added} of {first_bytes:?}");
            first_bytes.get_or_insert(added);
            assert!(
                warm.digest() == contour(&dug(east, blend), grid(), Placement::Sharp, tolerance).digest(),
                "{east}"
            );
            assert_manifold(&warm, east);
            assert_eq!(warm.topology().genus, 0);
        }
    }
}

#[test]
fn a_moved_cellar_samples_the_ground_only_where_it_reaches() {
    /// Level ground that notes how far from the cellar it is sampled on its surface.
    struct Watched(Arc<Mutex<f64>>);
    impl Kind for Watched {
        fn value(&self, point: DVec3) -> f64 {
            let mut farthest = self.0.lock().unwrap();
            let distance = point.abs().max_element();
            // The creases at the bounds are shaded anew each time.
            if point.y.abs() < 1e-9 && distance < 62.0 {
                *farthest = farthest.max(distance);
            }
            point.y
        }
        fn range(&self, within: &Bounds) -> Option<Interval> {
            Some(Interval::between(within.min.y, within.max.y))
        }
    }
    let farthest = Arc::new(Mutex::new(0.0));
    let ground = Field::new(Digest::of(&"level"), Watched(farthest.clone())).unwrap();
    let memo = Memo::new(1 << 30);
    let [cold, warm] = [0.0, 0.3].map(|east| {
        let cellar = fields::field(&format!(
            r#""box": (kind: "box", x: 4, y: 6, z: 4, at: ({east}, 0, 0)), "out": (kind: "distance", shapes: (from: "box"))"#
        ));
        let blend = Blend { parts: [ground.clone(), cellar], operation: Operation::Subtract, blend: 0.0 };
        let dug = Field::new(Digest::of(&east), blend).unwrap();
        let land = remembering(Some(&memo), &dug, grid(64.0, 1.0, &[]), Placement::Sharp, 0.0);
        assert!((land.volume() - (128.0 * 128.0 * 64.0 - 48.0)).abs() < 0.1, "{}", land.volume());
        std::mem::take(&mut *farthest.lock().unwrap())
    });
    assert!(cold > 60.0 && warm < 9.0, "{cold} and {warm}");
}

#[test]
fn a_solid_that_moves_under_steep_ground_at_the_bounds_gives_the_cold_mesh() {
    let memo = Memo::new(1 << 30);
    for east in [-3.0, -2.5, -2.0, 1.0] {
        let field = fields::field(&format!(
            r#""ground": (kind: "formula", value: "100 * (y - 5.76) + 0.01 * x + 0.02 * z"),
            "box": (kind: "box", x: 2, y: 2, z: 2, at: ({east}, 4, -5)), "near": (kind: "distance", shapes: (from: "box")),
            "out": (kind: "field_union", a: (from: "ground"), b: (from: "near"))"#
        ));
        let bounds = Bounds::of([DVec3::new(-8.0, -6.0, -8.0), DVec3::new(7.0, 6.0, 7.0)]);
        let grid = || Grid::new(bounds, 0.5, &[], 0).unwrap();
        let digest = |memo| remembering(memo, &field, grid(), Placement::Sharp, 0.0).digest();
        assert!(digest(Some(&memo)) == digest(None), "{east}");
    }
}

#[test]
fn a_steep_field_gives_its_cold_mesh_after_a_part_of_it_has_been_meshed() {
    let parts = r#""ball": (kind: "formula", value: "x * x + y * y + z * z - 400"), "box": (kind: "box", at: (20, 0, 0)),
        "near": (kind: "distance", shapes: (from: "box"))"#;
    let [part, whole] = [
        r#""formula", value: "x * x + y * y + z * z - 400""#,
        r#""field_subtract", a: (from: "ball"), b: (from: "near")"#,
    ]
    .map(|out| fields::field(&format!(r#"{parts}, "out": (kind: {out})"#)));
    let memo = Memo::new(1 << 30);
    let digest = |memo, field| remembering(memo, field, grid(22.0, 0.6, &[]), Placement::Sharp, 0.0).digest();
    digest(Some(&memo), &part);
    assert!(digest(Some(&memo), &whole) == digest(None, &whole));
}

#[test]
fn a_merged_ball_stays_within_the_tolerance_and_has_radial_normals() {
    let ball = fields::field(r#""out": (kind: "formula", value: "hypot(x, y, z) - 20")"#);
    let [fine, merged] =
        [0.0, 0.05].map(|tolerance| contour(&ball, grid(21.0, 0.4, &[]), Placement::Sharp, tolerance));
    assert!(4 * merged.triangles.len() < fine.triangles.len());
    let centres =
        (0..merged.triangles.len()).map(|triangle| merged.points(triangle).iter().sum::<DVec3>() / 3.0);
    assert!(
        centres.chain(merged.positions.iter().copied()).all(|point| (point.length() - 20.0).abs() < 0.05)
    );
    assert!(
        fine.vertices.iter().all(|vertex| vertex
            .normal
            .as_dvec3()
            .dot(fine.positions[vertex.position as usize].normalize())
            > 0.9999)
    );
}

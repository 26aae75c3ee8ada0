use super::*;
use crate::base::{cancel::Cancel, digest::Digest, interval::Interval};
use crate::field::{Field, Kind, tests as fields};
use crate::geometry::{Bounds, Partition, planar};
use glam::{DVec3, UVec3};
use rustc_hash::{FxHashMap, FxHashSet};

fn contour(field: &Field, grid: Grid, placement: Placement, tolerance: f64) -> Mesh {
    let cancel = &Cancel::default();
    let task = &cancel.progress().begin(&"".into());
    Contour { field, grid, placement, normals: Normals::Field, tolerance, anchors: &[], cancel, task }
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

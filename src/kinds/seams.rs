//! Where a corner of one region lies on the side of another, seen from above. Both must have a point there, or the
//! T-junction opens into a crack when they are draped.

use crate::base::digest::Digest;
use crate::geometry::planar::{self, noding::lies_on};
use crate::geometry::{Bounds, Bvh, FLUSH, Plane, Region};
use crate::shape::{Geometry, Item};
use glam::{DAffine3, DVec2, DVec3};
use std::sync::OnceLock;

/// One region of a list.
pub struct Patch {
    region: Geometry,
    frame: DAffine3,
    bounds: Bounds,
    key: Digest,
    /// In the world's plan. After an edit, few patches are asked for them.
    corners: OnceLock<(Vec<DVec3>, Bvh)>,
}

fn bounds_in_plan(item: &Item) -> Bounds {
    item.rough_bounds().between_heights(0.0, 0.0)
}

impl Patch {
    /// `None` unless the item is a region.
    pub fn of(item: &Item) -> Option<Self> {
        item.geometry.region().map(|_| Self {
            region: item.geometry.clone(),
            frame: item.frame,
            bounds: bounds_in_plan(item),
            key: Digest::of(&(&item.geometry, item.frame)),
            corners: OnceLock::new(),
        })
    }

    fn corners(&self) -> &(Vec<DVec3>, Bvh) {
        self.corners.get_or_init(|| {
            let points = |region: &Region| -> Vec<DVec3> {
                region
                    .points()
                    .map(|point| self.frame.transform_point3(region.plane.lift(point)).with_y(0.0))
                    .collect()
            };
            let corners = self.region.region().map(points).unwrap_or_default();
            let tree = Bvh::new(corners.iter().map(|&corner| Bounds::of([corner])));
            (corners, tree)
        })
    }
}

/// All the regions of a list.
pub struct Seams {
    all: Vec<Patch>,
    tree: Bvh,
}

impl Seams {
    pub fn new(all: Vec<Patch>) -> Self {
        Self { tree: Bvh::new(all.iter().map(|patch| patch.bounds)), all }
    }

    /// Stands for all the patches that may touch an item.
    pub fn key_of_neighbours(&self, item: &Item) -> Digest {
        let near = self.tree.near(&bounds_in_plan(item).grown(2.0 * FLUSH));
        Digest::of(&("patches", near.into_iter().map(|patch| self.all[patch].key).collect::<Vec<_>>()))
    }

    /// A plan with the corners that lie on its sides. `frame` is the plan's.
    pub fn with_their_corners(&self, plan: Region, frame: &DAffine3) -> Region {
        let side = |ends @ [from, to]: [DVec2; 2]| {
            let [start, end] = ends.map(|end| frame.transform_point3(Plane::Plan.lift(end)).with_y(0.0));
            let slight = 10.0 * FLUSH / from.distance(to);
            let mut shares = vec![0.0];
            self.tree.along(start, end, FLUSH, |patch| {
                let (corners, tree) = self.all[patch].corners();
                tree.along(start, end, FLUSH, |corner| shares.extend(lies_on(start, end, corners[corner])));
            });
            shares.sort_by(f64::total_cmp);
            shares.retain(|&share| share == 0.0 || share < 1.0 - slight);
            shares.dedup_by(|later, earlier| *later - *earlier < slight);
            shares.into_iter().map(move |share| from.lerp(to, share))
        };
        Region {
            rings: plan.rings.iter().map(|ring| planar::around(ring).flat_map(side).collect()).collect(),
            ..plan
        }
    }
}

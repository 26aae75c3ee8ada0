//! The regions of a list, seen from above, for finding where the corner of one lies on the side of another.

use crate::base::digest::Digest;
use crate::geometry::planar::{self, noding::lies_on};
use crate::geometry::{Bounds, Bvh, FLUSH, Plane, Region};
use crate::shape::{Geometry, Item};
use glam::{DAffine3, DVec2, DVec3};
use std::sync::OnceLock;

pub struct Tile {
    region: Geometry,
    frame: DAffine3,
    bounds: Bounds,
    key: Digest,
    /// In the world's plan. After an edit, few tiles are asked for them.
    corners: OnceLock<(Vec<DVec3>, Bvh)>,
}

fn bounds_in_plan(item: &Item) -> Bounds {
    item.rough_bounds().between_heights(0.0, 0.0)
}

impl Tile {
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

pub struct Tiles {
    all: Vec<Tile>,
    tree: Bvh,
}

impl Tiles {
    pub fn new(all: Vec<Tile>) -> Self {
        Self { tree: Bvh::new(all.iter().map(|tile| tile.bounds)), all }
    }

    /// Stands for all the tiles that may touch an item.
    pub fn key_round(&self, item: &Item) -> Digest {
        let near = self.tree.near(&bounds_in_plan(item).grown(2.0 * FLUSH));
        Digest::of(&("tiles", near.into_iter().map(|tile| self.all[tile].key).collect::<Vec<_>>()))
    }

    /// A plan with the corners that lie on its sides. `frame` is the plan's.
    pub fn with_their_corners(&self, plan: Region, frame: &DAffine3) -> Region {
        let side = |ends @ [from, to]: [DVec2; 2]| {
            let [start, end] = ends.map(|end| frame.transform_point3(Plane::Plan.lift(end)).with_y(0.0));
            let slight = 10.0 * FLUSH / from.distance(to);
            let mut shares = vec![0.0];
            self.tree.along(start, end, FLUSH, |tile| {
                let (corners, tree) = self.all[tile].corners();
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

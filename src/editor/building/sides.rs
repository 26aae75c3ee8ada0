//! The sides of an outline, with the names that their panels will have.

use crate::geometry::outline::side_names::{Chain, in_words, side_names};
use crate::geometry::{Plane, Region, SURVEY, triangle};
use crate::shape::{Geometry, Identity, Item, Tags};
use glam::DVec3;
use smol_str::SmolStr;

pub struct Side {
    pub name: SmolStr,
    pub ends: [DVec3; 2],
}

impl Side {
    /// In plan.
    pub fn distance_to(&self, point: DVec3) -> f64 {
        triangle::to_segment_squared(point.with_y(0.0), self.ends.map(|end| end.with_y(0.0))).sqrt()
    }
}

/// In the outline's own frame.
pub fn of_outline(outline: &Geometry) -> Vec<Side> {
    let (rings, is_closed): (Vec<Vec<[DVec3; 2]>>, bool) = match outline {
        Geometry::Region(region) => {
            let straight = region.straightened().without_collinear_points();
            (
                straight
                    .iter()
                    .flat_map(|region| region.outlines())
                    .map(|ring| ring.segments().collect())
                    .collect(),
                true,
            )
        }
        Geometry::Path(path) if path.closed => {
            let points = path.points.iter().map(|&point| Plane::Plan.project(point)).collect();
            return Region::new(Plane::Plan, points, Vec::new())
                .map_or_else(|_| Vec::new(), |plan| of_outline(&plan.into()));
        }
        Geometry::Path(path) => (vec![path.corner_points().array_windows().copied().collect()], false),
        Geometry::None | Geometry::Mesh(_) => return Vec::new(),
    };
    let along = |[from, to]: &[DVec3; 2]| Plane::Plan.project(to - from);
    let chains: Vec<Chain> =
        rings.iter().map(|ring| Chain { sides: ring.iter().map(along).collect(), is_closed }).collect();
    let named = side_names(&chains).into_iter().zip(rings.into_iter().flatten());
    named.map(|(name, ends)| Side { name: in_words(name).into(), ends }).collect()
}

/// The sides of some outlines, in the graph's coordinates. Each comes with an item that has the tags of its panel.
pub fn of_items(outlines: &[Item]) -> Vec<(Side, Item)> {
    let mut sides = Vec::new();
    for outline in outlines {
        for Side { name, ends } in of_outline(&outline.geometry) {
            let tags = outline.tags.under(&Tags::from([("side_name", name.as_str().into())]));
            let item = Item { tags, identity: Identity::of(&sides.len()), ..outline.clone() };
            sides.push((Side { name, ends: ends.map(|end| outline.frame.transform_point3(end)) }, item));
        }
    }
    sides
}

/// The side that is nearest to a point in plan, and of those the highest that is not above it.
pub fn nearest(sides: &[(Side, Item)], point: DVec3) -> Option<&(Side, Item)> {
    let gap = |(side, _): &&(Side, Item)| {
        let above = point.y - side.ends[0].y;
        side.distance_to(point) + 1e-3 * if above < -SURVEY { 100.0 - above } else { above }
    };
    sides.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

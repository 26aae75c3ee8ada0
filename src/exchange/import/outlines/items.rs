//! From one feature to regions, paths or a bare frame.

use super::feature::{Feature, FeatureGeometry};
use super::options::OutlineOptions;
use crate::base::limits;
use crate::exchange::import::error::Result;
use crate::geometry::planar::overlay::Overlay;
use crate::geometry::{Bounds, Path, Plane, Region};
use crate::shape::{Geometry, Item, quantised};
use glam::{DAffine3, DVec2, DVec3};

pub struct FeatureItems {
    pub items: Vec<Item>,
    pub is_unfilled: bool,
    pub empty: usize,
}

pub fn items(
    feature: &Feature,
    into_world: &impl Fn(DVec3) -> DVec3,
    options: &OutlineOptions,
) -> Result<FeatureItems> {
    let mut rings: Vec<Vec<DVec3>> = feature
        .geometry
        .rings()
        .iter()
        .map(|ring| ring.iter().map(|&point| into_world(point)).collect())
        .collect();
    let bounds = Bounds::of(rings.iter().flatten().copied());
    let is_finite = rings.iter().flatten().all(|point| point.is_finite());
    limits::COORDINATE.check(if is_finite { bounds.reach() as usize } else { usize::MAX })?;
    // Each has its frame in its own middle, for whatever is built on it.
    let middle =
        if bounds.is_empty() { DVec3::ZERO } else { bounds.centre().with_y(bounds.min.y).map(quantised) };
    for point in rings.iter_mut().flatten() {
        *point -= middle;
    }
    let mut flat =
        rings.iter().map(|ring| ring.iter().map(|&point| Plane::Plan.project(point)).collect::<Vec<DVec2>>());
    let region = match feature.geometry {
        _ if bounds.size().y > options.tolerance => None,
        FeatureGeometry::Point(_) | FeatureGeometry::Line(_) => None,
        FeatureGeometry::Polygon(_) => {
            flat.next().and_then(|outer| Region::new(Plane::Plan, outer, flat.collect()).ok())
        }
        FeatureGeometry::Filled { even_odd, .. } => {
            let mut overlay = Overlay::default();
            for ring in flat {
                overlay.add_ring(0, &ring);
            }
            overlay.node()?;
            let rings = overlay.outline(|cover| {
                let winding = cover.winding(0);
                if even_odd { winding % 2 != 0 } else { winding != 0 }
            });
            Region::from_outline(Plane::Plan, rings)
        }
    };
    let is_closed = !matches!(feature.geometry, FeatureGeometry::Point(_) | FeatureGeometry::Line(_));
    let count = rings.len();
    let geometries: Vec<Geometry> = match &region {
        Some(region) => region.pieces().into_iter().map(Geometry::from).collect(),
        None if matches!(feature.geometry, FeatureGeometry::Point(_)) => vec![Geometry::None],
        None => {
            rings.into_iter().filter_map(|ring| Path::new(ring, is_closed).ok()).map(Geometry::from).collect()
        }
    };
    let tags = options.defaults.under(&feature.tags);
    let frame = DAffine3::from_translation(middle);
    Ok(FeatureItems {
        is_unfilled: is_closed && region.is_none() && !geometries.is_empty(),
        empty: if region.is_some() { 0 } else { count - geometries.len() },
        items: geometries
            .into_iter()
            .enumerate()
            .map(|(index, geometry)| Item {
                geometry,
                frame,
                tags: tags.clone(),
                identity: feature.id.child(index),
                ..Item::default()
            })
            .collect(),
    })
}

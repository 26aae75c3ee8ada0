//! Levels and colliders go by sizes in metres, so a giant's house or a doll's is judged at the size of ours.

use super::panes::fillings;
use crate::geometry::{Bounds, Result};
use crate::shape::Item;
use glam::{DAffine3, DVec3};
use std::borrow::Cow;
use std::ops::Range;

/// A building of life size has a window or a door of such a height, in metres.
const USUAL_HEIGHTS: Range<f64> = 0.4..6.0;

/// The lowest opening of any other is taken to stand for one that is this high.
const WINDOW_HEIGHT: f64 = 1.4;

pub struct LifeSize<'a> {
    pub items: Cow<'a, [Item]>,
    /// How many times as large the asset is.
    scale: f64,
}

impl<'a> LifeSize<'a> {
    pub fn of(items: &'a [Item]) -> Result<Self> {
        let bounds_of =
            |parts: Vec<&Item>| parts.into_iter().map(Item::rough_bounds).fold(Bounds::EMPTY, Bounds::union);
        let openings = Vec::from_iter(fillings(items).into_iter().map(bounds_of));
        let heights = || openings.iter().map(|bounds| bounds.size().y);
        // A skylight has next to no height, and tells nothing.
        let is_upright = |bounds: &&Bounds| 4.0 * bounds.size().y > bounds.size().max_element();
        let lowest = openings.iter().filter(is_upright).map(|bounds| bounds.size().y).reduce(f64::min);
        match lowest {
            Some(lowest) if !heights().any(|height| USUAL_HEIGHTS.contains(&height)) => {
                let scale = lowest / WINDOW_HEIGHT;
                Ok(Self { items: scaled(items, 1.0 / scale)?.into(), scale })
            }
            _ => Ok(Self { items: items.into(), scale: 1.0 }),
        }
    }

    /// What has been made from its items, at the asset's own size.
    pub fn restored(&self, made: Vec<Item>) -> Result<Vec<Item>> {
        if self.scale == 1.0 { Ok(made) } else { scaled(&made, self.scale) }
    }
}

fn scaled(items: &[Item], factor: f64) -> Result<Vec<Item>> {
    items.iter().map(|item| item.placed(DAffine3::from_scale(DVec3::splat(factor)) * item.frame)).collect()
}

//! Where a plane meets one output.

use super::error::DrawingError;
use super::layer::Line;
use super::lines;
use super::view::View;
use crate::base::words::counted;
use crate::shape::Item;
use glam::DVec2;
use rayon::prelude::*;

#[derive(Default)]
pub struct Cut<'a> {
    /// Each solid that is cut, as a region in the plane and as it is whole.
    pub solids: Vec<(Item, &'a Item)>,
    /// Of what has no inside to fill, on the page.
    pub lines: Vec<Line>,
    /// How many paths pass through the plane, which leaves nothing to draw there.
    pub piercing_paths: usize,
}

impl<'a> Cut<'a> {
    pub fn of(output: &str, items: &[&'a Item], view: &View) -> Result<Self, DrawingError> {
        let cut = |&item: &&'a Item| Some(view.plane.cut_one(item).transpose()?.map(|cut| (cut, item)));
        let solids: Vec<_> = items.par_iter().filter_map(cut).collect();
        let solids = solids
            .into_iter()
            .collect::<Result<_, _>>()
            .map_err(|cause| DrawingError::Uncut(output.to_owned(), cause))?;
        let mut cut = Self { solids, ..Self::default() };
        for item in items {
            let traced = lines::trace(item, &view.plane);
            cut.piercing_paths += usize::from(traced.is_pierced);
            cut.lines.extend(traced.lines);
        }
        cut.lines
            .iter_mut()
            .flat_map(|line| &mut line.points)
            .for_each(|point| *point = view.page_of(*point));
        Ok(cut)
    }
}

/// Those of a solid that is cut, on the page.
pub fn rings(solid: &Item, view: &View) -> Vec<Vec<DVec2>> {
    let rings = solid.geometry.region().into_iter().flat_map(|region| &region.rings);
    rings.map(|ring| ring.iter().map(|&point| view.page_of(point)).collect()).collect()
}

pub fn warning(piercing_paths: usize) -> Option<String> {
    let paths = counted(piercing_paths, "path");
    (piercing_paths > 0).then(|| format!("left out {paths} that the plane meets only in points"))
}

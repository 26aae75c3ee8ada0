//! Doing a piece of work once for all the elements that would give the same result.

use super::element::Element;
use super::error::TakeoffError;
use crate::base::digest::Digest;
use crate::geometry::GeometryError;
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

/// What `work` gives for each element, or `None` where it has no key. The error is that of the first to fail.
pub fn map_distinct<R: Clone + Send>(
    elements: &[Element],
    key: impl Fn(&Element) -> Option<Digest> + Send + Sync,
    work: impl Fn(&Element, Digest) -> Result<R, GeometryError> + Sync,
) -> Result<Vec<Option<R>>, TakeoffError> {
    let keys: Vec<Option<Digest>> = elements.par_iter().map(key).collect();
    let mut firsts = IndexMap::<Digest, &Element, FxBuildHasher>::default();
    for (key, element) in keys.iter().zip(elements) {
        key.iter().for_each(|key| _ = firsts.entry(*key).or_insert(element));
    }
    let outcomes: Vec<_> = Vec::from_iter(&firsts)
        .into_par_iter()
        .map(|(key, element)| work(element, *key).map_err(|cause| TakeoffError::of(element, cause)))
        .collect();
    let results: Vec<R> = outcomes.into_iter().collect::<Result<_, _>>()?;
    Ok(keys.iter().map(|key| Some(results[firsts.get_index_of(key.as_ref()?)?].clone())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::{Plane, Region};
    use crate::shape::{Class, Item};
    use glam::{DAffine3, DVec2, DVec3};

    #[test]
    fn a_failure_names_the_first_element_that_has_it() {
        let slab = |x: f64| {
            let geometry = Region::rectangle(Plane::Plan, DVec2::ONE).into();
            let item = Item { geometry, frame: DAffine3::from_translation(DVec3::X * x), ..Item::default() };
            Element::new(Some(Class::Slab), "floors".into(), item.identity, vec![item])
        };
        let key = |element: &Element| Some(Digest::of(&element.frame));
        let work = |element: &Element, _| {
            if element.frame.translation.x > 0.0 { Err(GeometryError::NoArea) } else { Ok(()) }
        };
        let error = map_distinct(&[0.0, 7.0, 9.0].map(slab), key, work).unwrap_err().to_string();
        assert!(error.starts_with("the slab at (7, 0, 0) in the output `floors`: an outline"), "{error}");
    }
}

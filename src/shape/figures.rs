//! Measuring a list of items.

use super::{Geometry, Item, Shapes};
use crate::base::cancel::{Cancel, Cancelled};
use crate::base::digest::{Digest, Digester};
use crate::geometry::{Bounds, Closure, Topology};
use glam::DMat3;
use rayon::prelude::*;

/// Sums over items.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub items: usize,
    pub triangles: usize,
    pub volume: f64,
    pub area: f64,
    pub length: f64,
    pub bounds: Bounds,
}

impl Figures {
    pub fn of(shapes: &Shapes) -> Self {
        // Fixed batches, summed in order, give the same rounding on any number of threads.
        let batches: Vec<Self> = shapes.par_batches(Self::of_batch).collect();
        batches.into_iter().fold(Self::default(), Self::plus)
    }

    fn of_batch(items: &[Item]) -> Self {
        let mut total = Self::default();
        // Copies of one shape usually come in a run, and differ only in where they stand.
        let mut last: Option<((Digest, DMat3), Self)> = None;
        for item in items {
            let matrix = item.matrix();
            let shape = (item.geometry.key(), matrix.matrix3);
            let mut figures = match last {
                Some((known, figures)) if known == shape => figures,
                _ => Self {
                    items: 1,
                    triangles: item.geometry.surface().map_or(0, |mesh| mesh.triangles.len()),
                    volume: item.volume(),
                    area: item.area(),
                    length: item.length(),
                    bounds: item.geometry.bounds_under(|point| matrix.matrix3 * point),
                },
            };
            last = Some((shape, figures));
            figures.bounds.min += matrix.translation;
            figures.bounds.max += matrix.translation;
            total = total.plus(figures);
        }
        total
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            items: self.items + other.items,
            triangles: self.triangles + other.triangles,
            volume: self.volume + other.volume,
            area: self.area + other.area,
            length: self.length + other.length,
            bounds: self.bounds.union(other.bounds),
        }
    }
}

impl Shapes {
    /// The list's figures, whether every item is a watertight solid, and the sums of shells and of genus.
    pub fn survey(&self, cancel: &Cancel) -> Result<(Figures, Topology), Cancelled> {
        let open = Topology { closed: false, shells: 0, genus: 0 };
        let of_item = |item: &Item| match &item.geometry {
            Geometry::Mesh(mesh) if mesh.closure != Closure::Sheet => mesh.topology(),
            _ => open,
        };
        let none = || Topology { closed: true, ..open };
        let both = |a: Topology, b: Topology| Topology {
            closed: a.closed && b.closed,
            shells: a.shells + b.shells,
            genus: a.genus + b.genus,
        };
        let of_batch = |batch: &[Item]| {
            cancel.check()?;
            Ok((Figures::of_batch(batch), batch.par_iter().map(of_item).reduce(none, both)))
        };
        let batches: Vec<_> = self.par_batches(of_batch).collect::<Result<_, Cancelled>>()?;
        let add = |sum: (Figures, _), (figures, topology)| (sum.0.plus(figures), both(sum.1, topology));
        Ok(batches.into_iter().fold((Figures::default(), none()), add))
    }

    /// A digest of geometry, placement and materials. It reads the meshes themselves, not their keys.
    pub fn fingerprint(&self) -> Digest {
        let of_item = |item: &Item| {
            let mut digester = Digester::default();
            match &item.geometry {
                Geometry::Mesh(mesh) => digester.add(&mesh.digest()),
                other => digester.add(other),
            };
            for slot in 0..item.geometry.surface().map_or(1, |mesh| mesh.slot_count()) {
                digester.add(&item.materials.paint(slot as u32));
            }
            digester.add(&item.matrix()).finish()
        };
        let of_batch = |batch: &[Item]| batch.par_iter().map(of_item).collect::<Vec<_>>();
        Digest::of(&self.par_batches(of_batch).flatten_iter().collect::<Vec<_>>())
    }
}

//! What is known of a whole list. Each branch keeps its own answer, so after an edit only the new branches are asked.

use super::tree::{Body, Shapes, Totals, kept};
use crate::base::digest::{Content, Digest, Digester};
use crate::base::memory;
use crate::shape::{Geometry, Item};
use rayon::prelude::*;
use std::iter::Sum;

impl Shapes {
    /// The list's memo key. Equal items in different trees digest differently.
    pub fn digest(&self) -> Digest {
        self.0.digest.get_or(|| match &self.0.body {
            Body::Items(items) => Digest::of(&(0u8, &items[..])),
            Body::Runs { runs, .. } => {
                if runs.iter().filter(|run| !run.0.digest.is_known()).count() > 1 && self.len() > 1024 {
                    runs.par_iter().for_each(|run| _ = run.digest());
                }
                Digest::of(&(1u8, &runs[..]))
            }
            Body::Edited { list, edit, first } => {
                Digest::of(&((2u8, list), edit, edit.counts_places().then_some(first)))
            }
            Body::Picked { list, picks } => {
                let mut digester = Digester::default();
                digester.add(&3u8).add(list);
                picks
                    .iter()
                    .fold(&mut digester, |digester, pick| digester.add(&pick.index).add(&pick.edit))
                    .finish()
            }
        })
    }

    pub fn totals(&self) -> Totals {
        let work_out = || match &self.0.body {
            Body::Edited { list, .. } => list.totals(),
            Body::Runs { runs, .. } => runs.iter().map(Self::totals).sum(),
            Body::Items(_) | Body::Picked { .. } => self.items().iter().map(Totals::of).sum(),
        };
        // A house is quickly summed again, and there are too many to keep a sum for each.
        if self.len() < Self::SHORT / 2 { work_out() } else { *kept(&self.derived().totals, work_out) }
    }

    /// The bytes of the branches, items and tags that nothing has counted yet.
    pub fn claim_bytes(&self) -> usize {
        self.0.claim.once(|| {
            let body = match &self.0.body {
                Body::Items(items) => {
                    memory::of_slice(items) + items.iter().map(Item::claim_bytes).sum::<usize>()
                }
                Body::Runs { runs, ends, .. } => {
                    let own = memory::of_slice(runs) + memory::of_slice(ends);
                    own + runs.iter().map(Self::claim_bytes).sum::<usize>()
                }
                Body::Edited { list, edit, .. } => {
                    list.claim_bytes() + memory::share_of(edit) + edit.claim_bytes()
                }
                Body::Picked { list, picks } => {
                    let edits = picks.iter().filter_map(|pick| pick.edit.as_ref());
                    let edits: usize = edits.map(|edit| memory::share_of(edit) + edit.claim_bytes()).sum();
                    list.claim_bytes() + memory::of_slice(picks) + edits
                }
            };
            memory::of_arc(&self.0) + body
        })
    }
}

impl Content for Shapes {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.digest());
    }
}

impl Totals {
    fn of(item: &Item) -> Self {
        let triangles = if let Geometry::Mesh(mesh) = &item.geometry { mesh.triangles.len() } else { 0 };
        let volume = item.volume();
        Self { items: 1, triangles, volume, air: if item.is_air() { volume } else { 0.0 } }
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            items: sum.items + part.items,
            triangles: sum.triangles + part.triangles,
            volume: sum.volume + part.volume,
            air: sum.air + part.air,
        })
    }
}

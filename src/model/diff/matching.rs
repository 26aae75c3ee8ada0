//! Pairing the things of an older model with those of a newer.

use super::likeness::Thing;
use crate::base::digest::Digest;
use crate::texture::Change;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub struct Matching {
    /// For each new thing; `None` if it is the same.
    pub changes: Vec<Option<Change>>,
    /// Old things.
    pub removed: Vec<usize>,
}

struct Pairs<'a> {
    things: [&'a [Thing<'a>]; 2],
    /// For each old thing and each new one, its partner.
    partners: [Vec<Option<usize>>; 2],
}

/// What looks the same and has the same labels is the same, whichever node made it. Only the rest is paired by identity.
pub fn matched(old: &[Thing], new: &[Thing]) -> Matching {
    let mut pairs = Pairs { things: [old, new], partners: [vec![None; old.len()], vec![None; new.len()]] };
    let surely = |_: &Thing, _: &Thing| true;
    let coincide = |old: &Thing, new: &Thing| old.form_in_world().coincides_with(&new.form_in_world());
    pairs.pair_by(|thing| Digest::of(&(thing.making(), thing.tags(), thing.identity)), surely);
    pairs.pair_by(|thing| Digest::of(&(thing.making(), thing.tags())), surely);
    pairs.pair_by(|thing| Digest::of(&(thing.form_in_world().rough_key(), thing.tags())), coincide);
    let same: Vec<bool> = pairs.partners[1].iter().map(Option::is_some).collect();
    // What has only been labelled anew has changed, even if another node makes it now.
    pairs.pair_by(|thing| thing.form_in_world().rough_key(), coincide);
    let relabelled: Vec<bool> = pairs.partners[1].iter().map(Option::is_some).collect();
    pairs.pair_by_identity();

    let change = |(index, partner): (usize, &Option<usize>)| {
        let Some(earlier) = partner.map(|earlier| &old[earlier]) else { return Some(Change::Added) };
        let later = &new[index];
        // Rounding may have given two equal things different keys.
        if same[index] || (earlier.tags() == later.tags() && coincide(earlier, later)) {
            return None;
        }
        Some(if !relabelled[index] && later.is_moved_copy_of(earlier) {
            Change::Moved
        } else {
            Change::Changed
        })
    };
    Matching {
        changes: pairs.partners[1].par_iter().enumerate().map(change).collect(),
        removed: pairs.free(0),
    }
}

impl Pairs<'_> {
    fn free(&self, side: usize) -> Vec<usize> {
        (0..self.things[side].len()).filter(|&index| self.partners[side][index].is_none()).collect()
    }

    fn pair(&mut self, old: usize, new: usize) {
        self.partners[0][old] = Some(new);
        self.partners[1][new] = Some(old);
    }

    /// Pairs the things that share a key and are alike.
    fn pair_by(&mut self, key: fn(&Thing) -> Digest, are_alike: impl Fn(&Thing, &Thing) -> bool) {
        let free = [self.free(0), self.free(1)];
        if free.iter().any(Vec::is_empty) {
            return;
        }
        let [old, new]: [Vec<(Digest, usize)>; 2] = [0, 1].map(|side| {
            free[side].par_iter().map(|&index| (key(&self.things[side][index]), index)).collect()
        });
        let mut waiting = FxHashMap::<Digest, smallvec::SmallVec<[usize; 2]>>::default();
        old.into_iter().rev().for_each(|(key, index)| waiting.entry(key).or_default().push(index));
        for (key, index) in new {
            let Some(candidates) = waiting.get_mut(&key) else { continue };
            let is_alike = |&earlier: &usize| are_alike(&self.things[0][earlier], &self.things[1][index]);
            if let Some(found) = candidates.iter().rposition(is_alike) {
                self.pair(candidates.remove(found), index);
            }
        }
    }

    /// When five windows become seven, the third may look just like the new fourth. The old fourth then takes the new
    /// third, so that two are added and none is removed.
    fn pair_by_identity(&mut self) {
        let [old, new] = self.things;
        let mut by_identity: FxHashMap<_, _> = new.iter().map(|thing| thing.identity).zip(0..).collect();
        for index in self.free(0) {
            // Follows the chain of namesakes until one is free.
            let mut link = index;
            while let Some(namesake) = by_identity.remove(&old[link].identity) {
                let Some(its_partner) = self.partners[1][namesake] else {
                    self.pair(index, namesake);
                    break;
                };
                link = its_partner;
            }
        }
    }
}

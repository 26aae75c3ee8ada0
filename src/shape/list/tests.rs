//! A lazy list must read as a plain vector that had the same done to it.

use super::{Pick, Shapes};
use crate::base::digest::Digest;
use crate::geometry::{Bounds, mesh::cuboid};
use crate::shape::{Edit, Geometry, Host, Identity, Item, Keyed, Numbering, Tags};
use fastrand::Rng;
use glam::{DAffine3, DVec3};
use std::sync::Arc;

fn frame(rng: &mut Rng) -> DAffine3 {
    let place = DVec3::new(rng.f64(), 0.0, rng.f64()) * 40.0;
    DAffine3::from_translation(place) * DAffine3::from_rotation_y(6.0 * rng.f64())
}

fn tags(rng: &mut Rng) -> Tags {
    Tags::from([(["a", "b", "c"][rng.usize(..3)], rng.usize(..9).into())])
}

fn cubes(rng: &mut Rng) -> Vec<Item> {
    let cube = Geometry::Mesh(Keyed::new(Digest::of("cube"), cuboid(DVec3::ONE)));
    let count = [0, 1, 5, 30, 300, 700][rng.usize(..6)];
    let item = |_| Item {
        geometry: cube.clone(),
        frame: frame(rng),
        identity: Identity::of(&rng.u64(..)),
        ..Item::default()
    };
    (0..count).map(item).collect()
}

fn edit(rng: &mut Rng) -> Edit {
    match rng.u8(..6) {
        0 => Edit::Move(frame(rng)),
        1 => Edit::MoveLocally(frame(rng)),
        2 => Edit::Tag(tags(rng)),
        3 => Edit::Mark(Identity::of(&rng.u64(..))),
        4 => Edit::SeenFrom(frame(rng)),
        _ => Edit::PutOn(Host {
            storey: None,
            asset: None,
            call: Identity::default(),
            element: None,
            frame: frame(rng),
            tags: tags(rng),
            seed: Default::default(),
            identity: Identity::of(&rng.u64(..)),
            numbering: Numbering::Position(rng.usize(..3)),
            turn: None,
        }),
    }
}

/// A random list, and the vector that it stands for.
fn list(rng: &mut Rng, depth: u32) -> (Shapes, Vec<Item>) {
    if depth == 0 {
        let items = cubes(rng);
        return (items.clone().into(), items);
    }
    let (lazy, mut plain) = list(rng, depth - 1);
    match rng.u8(..3) {
        0 if lazy.len() <= Shapes::SHORT => {
            let kept: Vec<usize> = (0..plain.len()).filter(|_| rng.bool()).collect();
            let tags = tags(rng);
            let picks =
                kept.iter().map(|&index| Pick { index, edit: Some(Arc::new(Edit::Tag(tags.clone()))) });
            (lazy.picked(picks.collect()), kept.iter().map(|&index| plain[index].tagged(&tags)).collect())
        }
        1 => {
            let (other_lazy, other_plain) = list(rng, depth / 2);
            (Shapes::joined(vec![other_lazy, lazy]), [other_plain, plain].concat())
        }
        _ => {
            let edit = edit(rng);
            edit.apply(&mut plain, 0);
            (lazy.edited(edit), plain)
        }
    }
}

fn told(items: impl IntoIterator<Item = Item>) -> Vec<(DAffine3, String, Seed, Identity)> {
    items.into_iter().map(|item| (item.frame, item.tags.to_string(), item.seed, item.identity)).collect()
}

fn read_by_parts(list: &Shapes) -> Vec<Item> {
    list.parts()
        .map_or_else(|| list.items().into_owned(), |parts| parts.iter().flat_map(read_by_parts).collect())
}

#[test]
fn every_way_of_reading_gives_the_same_items() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (lazy, plain) = list(&mut rng, 7);
        assert_eq!(told(lazy.iter()), told(plain.clone()), "seed {seed}");
        assert_eq!(told(read_by_parts(&lazy)), told(plain.clone()), "seed {seed}");
        let index = rng.usize(..=plain.len());
        assert_eq!(told(lazy.get(index)), told(plain.get(index).cloned()), "seed {seed}");
        assert_eq!((lazy.totals().triangles, lazy.totals().volume), (12 * plain.len(), plain.len() as f64));

        let around = plain.first().map_or(DVec3::ZERO, |item| item.frame.translation);
        let bounds = Bounds::of([around]).grown(6.0);
        let near = plain.iter().filter(|item| item.rough_bounds().touches(&bounds)).cloned();
        assert_eq!(told(lazy.near(&bounds)), told(near), "seed {seed}");
    }
}

#[test]
fn a_chain_of_joins_stays_shallow_and_small() {
    let mut chain = Shapes::default();
    let mut bytes = 0;
    for _ in 0..5000 {
        chain = Shapes::joined(vec![chain, vec![Item::default()].into()]);
        bytes += chain.claim_bytes();
    }
    assert_eq!(chain.len(), 5000);
    assert!(chain.0.depth < 8 && bytes < 2000 * 5000, "{} levels, {bytes} bytes", chain.0.depth);
}

use crate::shape::Seed;

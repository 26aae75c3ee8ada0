//! Making items one object for a game engine.

use crate::base::digest::Digest;
use crate::base::memo::Memoised;
use crate::base::memory;
use crate::node::{Context, NodeError, Result, Spec, Tag, TagNames, choices, node};
use crate::shape::{Asset, Brought, Collision, Edit, Item, MOST_LEVELS, Scalar, Shapes};
use glam::DAffine3;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use std::sync::Arc;

pub fn specs() -> Vec<Spec> {
    vec![AssetInputs::spec("Finishing")]
}

choices!(Collision { "none" => None, "box" => Box, "hull" => Hull, "mesh" => Mesh });

node! {
    /// Makes items one object in exports, with a lasting name, a pivot at its foot, lighter levels and a collider.
    /// The items themselves do not change.
    Each "asset" ["game", "engine", "prefab", "lod", "level of detail", "collider", "godot", "unity", "unreal"] => asset;
    role Finishes;
    struct AssetInputs<'a> {
        /// Anything. Bare frames become empty nodes within it.
        shapes: &'a Item = shapes().passed_on(),
        /// The items that share a value of this tag are one asset. Without it, all are.
        by: TagNames<'a> = text(""),
        /// As in `house_{i}`. Without it, an asset is named after this node and its value of `by`.
        name: &'a SmolStr = text(""),
        /// How many lighter levels it gets. The last of a building is its mass and its roof.
        levels: usize = whole(0, 0, MOST_LEVELS),
        /// Its lightest level, modelled by hand. The tag `lod` puts an item in the level of that number instead.
        far: &'a Shapes = optional_shapes().rare(),
        /// A `mesh` leaves out doors and small parts, so that a building can be entered.
        collision: Collision = choice::<Collision>(),
        /// Its collider, modelled by hand.
        collider: &'a Shapes = optional_shapes().rare(),
    }
    reads {
        lod: Tag,
    }
}

fn asset(cx: &mut Context, inputs: AssetInputs) -> Result {
    let AssetInputs { shapes, by, name, levels, collision, .. } = inputs;
    let set = by.values_of(shapes, "by")?;
    let name = match name.trim() {
        "" => [cx.setting.name.to_string()]
            .into_iter()
            .chain(by.texts_of(shapes))
            .collect::<Vec<_>>()
            .join("_")
            .into(),
        given => given.into(),
    };
    let key = Digest::of(&(("brought", by), inputs.far, inputs.collider));
    let BroughtBySet(sets) = cx.share(key, || BroughtBySet::of(&inputs))?;
    let brought = sets.get(&set).cloned().unwrap_or_default();
    let identity = cx.setting.lineage.label.child(set);
    cx.pass_on(Edit::MakeAsset(Arc::new(Asset { identity, name, levels, collision, brought })))
}

/// The items of `far` and `collider`, under the digests of their values of `by`.
#[derive(Clone)]
struct BroughtBySet(Arc<FxHashMap<Digest, Arc<Brought>>>);

impl Memoised for BroughtBySet {
    fn claim_bytes(&self) -> usize {
        memory::of_arc(&self.0) + self.0.values().map(|own| own.claim_bytes()).sum::<usize>()
    }
}

impl BroughtBySet {
    fn of(&AssetInputs { by, far, collider, lod, .. }: &AssetInputs) -> Result<Self> {
        let mut sets = FxHashMap::<Digest, Brought>::default();
        for (input, list) in [("far", far), ("collider", collider)] {
            for item in list.iter().filter(|item| item.geometry.surface().is_some()) {
                let brought = sets.entry(by.values_of(&item, input)?).or_default();
                brought.key = Digest::of(&((brought.key, input), &item));
                let list = match lod.of(&item) {
                    _ if input == "collider" => &mut brought.collider,
                    None => &mut brought.last_level,
                    Some(level) => &mut brought.numbered_levels[level_number(&level)? - 1],
                };
                list.push(item.into_brought(&DAffine3::IDENTITY));
            }
        }
        Ok(Self(Arc::new(sets.into_iter().map(|(set, brought)| (set, Arc::new(brought))).collect())))
    }
}

fn level_number(tag: &Scalar) -> Result<usize> {
    let number = (1..=MOST_LEVELS).find(|&number| tag.as_number() == Some(number as f64));
    let expected = || format!("a tag `lod` from 1 to {MOST_LEVELS}");
    number.ok_or_else(|| {
        NodeError::Expected { expected: expected(), found: tag.quoted().to_string() }.in_input("far")
    })
}

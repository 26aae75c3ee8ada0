//! What an item can learn of the items around it.

use crate::base::digest::Digest;
use crate::base::memo::Memoised;
use crate::base::memory;
use crate::geometry::boolean::cover::{self, Cover};
use crate::geometry::boolean::{self, Method, Operand, Operation};
use crate::geometry::query::proximity::gap_squared;
use crate::geometry::{Bounds, Bvh, FLUSH, SURVEY};
use crate::node::{Context, NodeError, Result, Spec, TagCopier, TagNames, node};
use crate::shape::{Geometry, Item, Shapes, Tags, quantised};
use smol_str::SmolStr;
use std::sync::{Arc, OnceLock};

/// The distance to nothing at all.
const NOWHERE: f64 = 1e9;

pub fn specs() -> Vec<Spec> {
    vec![NearInputs::spec("Asking"), CoveredInputs::spec("Asking")]
}

node! {
    /// Tags each item with the least distance to any of some others: 0 where they touch or one holds the other, and
    /// 1e9 if there is none. The nearest one's tags come along, as in `near_storey`.
    Each "near" ["distance", "nearest", "closest", "neighbour", "proximity"] => near;
    role Tags;
    struct NearInputs<'a> {
        /// Anything.
        shapes: &'a Item = shapes().passed_on(),
        /// Anything. Of those that are equally near, the first counts.
        to: &'a Shapes = shapes(),
        /// Those with the item's own value of this tag are ignored.
        except: TagNames<'a> = text(""),
        /// Those that are further off are ignored, which is quicker.
        within: Option<f64> = size_or_zero(0.0).or_empty().rare().unkeyed(),
        /// The tag to set, and the start of the names of the others. Give a second `near` another one.
        name: &'a SmolStr = text("near"),
    }
    reads {
        copier: TagCopier,
    }
}

fn near(cx: &mut Context, NearInputs { shapes, to, except, within, name, copier }: NearInputs) -> Result {
    let own = (!except.is_empty()).then(|| except.values_of(shapes, "except")).transpose()?;
    let neighbours = cx.remember(to, |_| Ok(Arc::new(Neighbours::among(to, except))))?;
    let Neighbours { members, tree, sets_of_nodes } = &*neighbours;
    let bounds = shapes.rough_bounds();
    let figure = (shapes.geometry.figure(), shapes.stretching());
    let mut nearest = (within.unwrap_or(f64::INFINITY), usize::MAX);
    let at_least = |other: &Bounds| other.gap_to_squared(&bounds).sqrt();
    let is_all_ignored = |node: usize| own.is_some() && sets_of_nodes[node] == own;
    tree.least_without(is_all_ignored, at_least, nearest.0 + FLUSH, |index| {
        let member = &members[index];
        if own.is_none() || member.set != own {
            let other = (member.item.geometry.figure(), member.item.matrix_in(&shapes.frame));
            let gap = gap_squared(figure, other, (nearest.0 + FLUSH).powi(2)).sqrt();
            let found = (if gap < FLUSH { 0.0 } else { quantised(gap) }, index);
            if found < nearest {
                nearest = found;
            }
        }
        nearest.0 + FLUSH
    });
    let distance = |gap: f64| Tags::from([(name.clone(), gap.into())]);
    let Some(member) = members.get(nearest.1) else { return cx.emit(shapes.tagged(&distance(NOWHERE))) };
    let theirs = member.tags.get_or_init(|| copier.prefixed(&member.item, &format!("{name}_")));
    cx.emit(shapes.tagged(&distance(nearest.0).under(theirs)))
}

struct Member {
    item: Item,
    /// Its value of `except`.
    set: Option<Digest>,
    /// Under the names by which its neighbours get them.
    tags: OnceLock<Tags>,
}

struct Neighbours {
    members: Vec<Member>,
    tree: Bvh,
    /// The value of `except` that all the members under each node of the tree share.
    sets_of_nodes: Vec<Option<Digest>>,
}

impl Neighbours {
    fn among(shapes: &Shapes, except: TagNames) -> Self {
        let member =
            |item: Item| Member { set: except.values_of(&item, "except").ok(), item, tags: OnceLock::new() };
        let members: Vec<Member> = shapes.iter().map(member).collect();
        let tree = Bvh::new(members.iter().map(|member| member.item.rough_bounds()));
        Self { sets_of_nodes: tree.shared_labels(|index| members[index].set), members, tree }
    }
}

impl Memoised for Arc<Neighbours> {
    fn claim_bytes(&self) -> usize {
        let Neighbours { members, tree, sets_of_nodes } = &**self;
        memory::of_vec(members)
            + memory::of_vec(sets_of_nodes)
            + tree.bytes()
            + members.iter().map(|member| member.item.claim_bytes()).sum::<usize>()
    }
}

node! {
    /// Tags each item with the share, from 0 to 1, that is inside some solids: of a solid's volume, or of a region's
    /// area just in front of it. So a facade is covered by the neighbour that it touches, and not by the mass behind it.
    Each "covered" ["occlusion", "inside", "party wall", "hidden", "overlap"] => covered;
    role Tags;
    struct CoveredInputs<'a> {
        /// Solids or regions.
        shapes: &'a Item = shapes().passed_on(),
        /// Solids, which may overlap. A face within 1 cm of a region counts as flush with it.
        by: &'a Shapes = shapes(),
        /// The tag to set.
        name: &'a SmolStr = text("covered").unkeyed(),
    }
}

fn covered(cx: &mut Context, CoveredInputs { shapes, by, name }: CoveredInputs) -> Result {
    if let Some(index) = by.first_not_solid() {
        return Err(NodeError::bad_operand("by", "a solid", index, &by.get(index).unwrap_or_default()));
    }
    let near = by.near(&shapes.rough_bounds().grown(SURVEY));
    let placed = near.iter().filter_map(|other| {
        let operand = Operand { matrix: other.matrix_in(&shapes.frame), ..Operand::plain(other.solid()?) };
        Some((&other.geometry, operand))
    });
    let share = match (&shapes.geometry, shapes.solid()) {
        (Geometry::Region(_), _) => share_of_region(cx, shapes, placed)?,
        (_, Some(mesh)) => {
            let (others, mut operands): (Vec<_>, Vec<_>) =
                placed.map(|(geometry, operand)| ((geometry, operand.matrix), operand)).unzip();
            operands.insert(0, Operand { matrix: shapes.stretching(), ..Operand::plain(mesh) });
            let cancel = cx.cancel();
            cx.remember(&(shapes.shape_key(), others), |_| {
                let common = boolean::combine(&operands, Operation::Intersect, Method::Auto, cancel)?;
                Ok(common.mesh.volume() / shapes.volume())
            })?
        }
        _ => return Err(NodeError::wrong_item("shapes", "a solid or a region", shapes)),
    };
    // So that `covered == 1` holds, whatever the rounding of a turned wall.
    let share = if (share - share.round()).abs() < 1e-5 { share.round().abs() } else { quantised(share) };
    cx.emit(shapes.tagged(&Tags::from([(name.clone(), share.into())])))
}

fn share_of_region<'a>(
    cx: &mut Context,
    item: &Item,
    solids: impl Iterator<Item = (&'a Geometry, Operand<'a>)>,
) -> Result<f64> {
    let Some(region) = item.geometry.region() else { return Ok(0.0) };
    let mut key = Vec::new();
    let mut cut = Vec::new();
    for (geometry, solid) in solids {
        match cover::cover_by(&solid, region, &item.geometry.bounds()) {
            Cover::Nothing => {}
            Cover::Everything => return Ok(1.0),
            Cover::Partly(depth) => {
                key.push((geometry, solid.matrix));
                cut.push((solid, depth));
            }
        }
    }
    if cut.is_empty() {
        return Ok(0.0);
    }
    cx.remember(&(&item.geometry, key), |_| Ok(cover::covered_share(region, &cut)?))
}

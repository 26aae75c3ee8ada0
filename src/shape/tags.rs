//! Named values on items.

use super::Scalar;
use super::frame::quantised;
use crate::base::digest::{Content, Digest, Digester, LazyDigest};
use crate::base::memory::{self, Claim};
use glam::{DMat3, DVec3};
use smol_str::{SmolStr, format_smolstr};
use std::{fmt, sync::Arc};

/// The tags that tell which way an item faces, in degrees from north and by name.
const COMPASS_TAGS: [&str; 2] = ["bearing", "facing"];

/// Whether a tag is one of those, perhaps under a prefix such as `near_`.
pub fn is_compass_tag(name: &str) -> bool {
    COMPASS_TAGS
        .iter()
        .any(|tag| name.strip_suffix(tag).is_some_and(|rest| rest.is_empty() || rest.ends_with('_')))
}

/// A tag whose name starts so is for a group's own working. It can be read by its name, but is never listed or copied.
const WORKING: &str = "__";

/// Past this many layers tags are copied into one, so that finding a name stays quick.
const MOST_LAYERS: u8 = 64;

/// An item's tags, in the order in which they were first set. Each layer links to those under it, so a child stores only its
/// own.
#[derive(Clone, Default)]
pub struct Tags(Option<Arc<TagLayer>>);

struct TagLayer {
    entries: Entries,
    /// This one and all that it links to.
    layers: u8,
    awaits_north: bool,
    claim: Claim,
}

enum Entries {
    Own(Box<Named>),
    /// The second wins.
    Stacked(Tags, Tags),
    Turned(Tags, Arc<CompassTurn>),
}

/// Most layers only stack others, so what these need is kept out of them.
struct Named {
    entries: Box<[(SmolStr, Tag)]>,
    digest: LazyDigest,
}

/// A group's run does not know where north is, so that houses that differ only in their turn are one run. Its
/// compass tags hold a direction in its own frame, until they are turned into a frame that knows.
#[derive(Clone)]
enum Tag {
    Plain(Scalar),
    Bearing(DVec3),
    Facing(DVec3),
}

/// The rotation from the axes of one run of a group to those of another.
#[derive(Clone, Copy, PartialEq)]
pub struct CompassTurn {
    pub matrix: DMat3,
    /// The new axes are the model's own.
    pub reaches_model: bool,
}

impl Tag {
    fn scalar(self) -> Scalar {
        let bearing = |way: DVec3| quantised(way.x.atan2(-way.z).to_degrees()).rem_euclid(360.0);
        match self {
            Self::Plain(scalar) => scalar,
            Self::Bearing(way) => bearing(way).into(),
            Self::Facing(way) => {
                ["north", "east", "south", "west"][(bearing(way) / 90.0).round() as usize % 4].into()
            }
        }
    }

    fn turned(self, turn: &CompassTurn) -> Self {
        let turned = match self {
            Self::Plain(_) => self,
            Self::Bearing(way) => Self::Bearing(turn.matrix * way),
            Self::Facing(way) => Self::Facing(turn.matrix * way),
        };
        if turn.reaches_model { Self::Plain(turned.scalar()) } else { turned }
    }
}

impl Tags {
    /// The [`COMPASS_TAGS`] for a direction. `to_model` leads from its axes to the model's, if that is known.
    pub fn compass(way: DVec3, to_model: Option<DMat3>) -> Self {
        let [bearing, facing] = COMPASS_TAGS.map(SmolStr::new_static);
        let turn = to_model.map(|matrix| CompassTurn { matrix, reaches_model: true });
        let settled = |(name, tag): (SmolStr, Tag)| (name, turn.iter().fold(tag, Tag::turned));
        Self::own([(bearing, Tag::Bearing(way)), (facing, Tag::Facing(way))].map(settled).into())
    }

    fn own(entries: Vec<(SmolStr, Tag)>) -> Self {
        if entries.is_empty() {
            return Self::default();
        }
        let awaits_north = entries.iter().any(|(_, tag)| !matches!(tag, Tag::Plain(_)));
        let named = Named { entries: entries.into(), digest: LazyDigest::default() };
        Self::layer(Entries::Own(Box::new(named)), 1, awaits_north)
    }

    fn layer(entries: Entries, layers: u8, awaits_north: bool) -> Self {
        let tags = Self(Some(Arc::new(TagLayer { entries, layers, awaits_north, claim: Claim::default() })));
        if layers > MOST_LAYERS { Self::own(tags.flattened()) } else { tags }
    }

    /// Whether a compass tag still holds a direction in the frame of a group's run.
    pub fn awaits_north(&self) -> bool {
        self.0.as_ref().is_some_and(|layer| layer.awaits_north)
    }

    /// Whether both are clones of one value, which is quicker to tell than equality.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }

    pub fn iter(&self) -> impl Iterator<Item = (SmolStr, Scalar)> + use<> {
        self.listed().map(|(name, tag)| (name, tag.scalar()))
    }

    pub fn names(&self) -> impl Iterator<Item = SmolStr> + use<> {
        self.listed().map(|(name, _)| name)
    }

    fn listed(&self) -> impl Iterator<Item = (SmolStr, Tag)> + use<> {
        self.flattened().into_iter().filter(|(name, _)| !name.starts_with(WORKING))
    }

    pub fn get(&self, name: &str) -> Option<Scalar> {
        self.find(name).map(Tag::scalar)
    }

    fn find(&self, name: &str) -> Option<Tag> {
        match &self.0.as_ref()?.entries {
            Entries::Own(named) => {
                named.entries.iter().find(|entry| entry.0 == name).map(|entry| entry.1.clone())
            }
            Entries::Stacked(lower, upper) => upper.find(name).or_else(|| lower.find(name)),
            Entries::Turned(tags, turn) => tags.find(name).map(|tag| tag.turned(turn)),
        }
    }

    fn flattened(&self) -> Vec<(SmolStr, Tag)> {
        match self.0.as_ref().map(|layer| &layer.entries) {
            None => Vec::new(),
            Some(Entries::Own(named)) => named.entries.to_vec(),
            Some(Entries::Stacked(lower, upper)) => {
                upper.flattened().into_iter().fold(lower.flattened(), set)
            }
            Some(Entries::Turned(tags, turn)) => {
                tags.flattened().into_iter().map(|(name, tag)| (name, tag.turned(turn))).collect()
            }
        }
    }

    /// The same tags, which are then quicker to list and to look up.
    pub fn in_one_layer(&self) -> Self {
        Self::own(self.flattened())
    }

    /// Just those that have one of these names.
    pub fn only(&self, names: &[SmolStr]) -> Self {
        Self::own(names.iter().filter_map(|name| Some((name.clone(), self.find(name)?))).collect())
    }

    /// The same tags, each with a prefix to its name.
    pub fn prefixed(&self, prefix: &str) -> Self {
        Self::own(self.listed().map(|(name, tag)| (format_smolstr!("{prefix}{name}"), tag)).collect())
    }

    /// Just those that have the same value among the others.
    pub fn shared_with(&self, others: &Self) -> Self {
        let is_shared = |(name, tag): &(SmolStr, Tag)| others.get(name) == Some(tag.clone().scalar());
        Self::own(self.flattened().into_iter().filter(is_shared).collect())
    }

    /// These tags with others set over them.
    pub fn under(&self, others: &Self) -> Self {
        match (&self.0, &others.0) {
            (None, _) => others.clone(),
            (_, None) => self.clone(),
            (Some(lower), Some(upper)) => Self::layer(
                Entries::Stacked(self.clone(), others.clone()),
                lower.layers + upper.layers + 1,
                lower.awaits_north || upper.awaits_north,
            ),
        }
    }

    /// The same tags, with the directions that await north rotated into other axes.
    pub fn turned(&self, turn: &Arc<CompassTurn>) -> Self {
        match &self.0 {
            Some(layer) if layer.awaits_north => Self::layer(
                Entries::Turned(self.clone(), turn.clone()),
                layer.layers + 1,
                !turn.reaches_model,
            ),
            _ => self.clone(),
        }
    }

    /// The bytes of the layers that nothing has counted yet.
    pub fn claim_bytes(&self) -> usize {
        let Some(layer) = &self.0 else { return 0 };
        layer.claim.once(|| {
            let entries = match &layer.entries {
                Entries::Own(named) => {
                    let texts = named.entries.iter().map(|(name, tag)| match tag {
                        Tag::Plain(Scalar::Text(text)) => memory::of_text(name) + memory::of_text(text),
                        _ => memory::of_text(name),
                    });
                    size_of::<Named>() + memory::of_slice(&named.entries) + texts.sum::<usize>()
                }
                Entries::Stacked(lower, upper) => lower.claim_bytes() + upper.claim_bytes(),
                Entries::Turned(tags, turn) => tags.claim_bytes() + memory::share_of(turn),
            };
            memory::of_arc(layer) + entries
        })
    }
}

/// A name that is there already keeps its place.
fn set(mut entries: Vec<(SmolStr, Tag)>, (name, tag): (SmolStr, Tag)) -> Vec<(SmolStr, Tag)> {
    match entries.iter_mut().find(|entry| entry.0 == name) {
        Some(entry) => entry.1 = tag,
        None => entries.push((name, tag)),
    }
    entries
}

impl<Name: Into<SmolStr>> FromIterator<(Name, Scalar)> for Tags {
    fn from_iter<I: IntoIterator<Item = (Name, Scalar)>>(entries: I) -> Self {
        let entries = entries.into_iter().map(|(name, value)| (name.into(), Tag::Plain(value)));
        let room = Vec::with_capacity(entries.size_hint().0);
        Self::own(entries.fold(room, set))
    }
}

impl<Name: Into<SmolStr>, const N: usize> From<[(Name, Scalar); N]> for Tags {
    fn from(entries: [(Name, Scalar); N]) -> Self {
        entries.into_iter().collect()
    }
}

impl PartialEq for Tags {
    fn eq(&self, other: &Self) -> bool {
        let values = |tags: &Self| tags.flattened().into_iter().map(|(name, tag)| (name, tag.scalar()));
        self.is_clone_of(other) || values(self).eq(values(other))
    }
}

impl fmt::Display for Tags {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let tags: Vec<_> = self.iter().map(|(name, value)| format!("{name} = {}", value.quoted())).collect();
        f.write_str(&tags.join(", "))
    }
}

impl fmt::Debug for Tags {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Content for Tag {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::Plain(scalar) => digester.add(scalar),
            Self::Bearing(way) => digester.add(&2u8).add(way),
            Self::Facing(way) => digester.add(&3u8).add(way),
        };
    }
}

impl Content for CompassTurn {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.matrix).add(&self.reaches_model);
    }
}

/// Equal tags in different layers digest differently, which at worst costs a miss in the memo.
impl Content for Tags {
    fn feed(&self, digester: &mut Digester) {
        match self.0.as_ref().map(|layer| &layer.entries) {
            None => digester.add(&0u8),
            Some(Entries::Own(named)) => {
                digester.add(&1u8).add(&named.digest.get_or(|| Digest::of(&named.entries[..])))
            }
            Some(Entries::Stacked(lower, upper)) => digester.add(&2u8).add(lower).add(upper),
            Some(Entries::Turned(tags, turn)) => digester.add(&3u8).add(tags).add(turn),
        };
    }
}

/// The names in a list such as `lot, storey`.
pub fn tag_names(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty())
}

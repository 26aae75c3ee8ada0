//! What a kind may read of its surroundings.
//!
//! A run of a group is told only what its nodes [need](Needs), so a read that is not declared would give a wrong
//! answer there. Hence the declaration and the means are one thing: a kind gets each of these types only as a field of
//! its `node!` block, and having the field is what declares the need. Clippy refuses the ways round them in `kinds`.

use super::{Argument, Call, FromArgument, Input, Needs, NodeError, Result};
use crate::base::digest::{Content, Digest, Digester};
use crate::base::words::{Unknown, readable};
use crate::exchange::{Location, MapOrigin};
use crate::shape::{Item, Scalar, Shapes, Tags, tag_names};
use glam::{DAffine3, DMat3, DVec3};
use smol_str::{SmolStr, format_smolstr};

/// A field under `reads` in a `node!` block.
pub trait Read {
    /// `name` is the field's.
    fn declare(name: &'static str, needs: &mut Needs);

    fn read(name: &'static str, call: Call) -> Self;
}

/// Reads the tag that has the field's name.
#[derive(Clone, Copy)]
pub struct Tag(&'static str);

impl Read for Tag {
    fn declare(name: &'static str, needs: &mut Needs) {
        needs.add_tag(name);
    }

    fn read(name: &'static str, _: Call) -> Self {
        Self(name)
    }
}

impl Tag {
    pub fn of(self, item: &Item) -> Option<Scalar> {
        item.tags.get(self.0)
    }
}

/// An input that names tags, with commas between them, and the means to read those.
#[derive(Clone, Copy)]
pub struct TagNames<'a>(&'a str);

impl<'a> FromArgument<'a> for TagNames<'a> {
    fn declare(input: Input) -> Input {
        Input { names_tags: true, ..input }
    }

    fn from_argument(argument: &'a Argument, call: Call<'a>) -> Option<Self> {
        <&SmolStr>::from_argument(argument, call).map(|names| Self(names))
    }
}

impl Content for TagNames<'_> {
    fn feed(&self, digester: &mut Digester) {
        digester.add(self.0);
    }
}

impl TagNames<'_> {
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// An item's values of the tags, as text.
    pub fn texts_of(self, item: &Item) -> impl Iterator<Item = String> {
        tag_names(self.0).filter_map(|tag| Some(item.tags.get(tag)?.to_string()))
    }

    /// Stands for an item's values of the tags. It must have them all, or the fault is laid on `input`.
    pub fn values_of(self, item: &Item, input: &str) -> Result<Digest> {
        let mut values = Digester::default();
        for tag in tag_names(self.0) {
            let unknown = || {
                let known: Vec<SmolStr> = item.tags.names().collect();
                NodeError::from(Unknown::new("tag", tag, known.iter().map(SmolStr::as_str))).in_input(input)
            };
            values.add(&without_numeral(item.tags.get(tag).ok_or_else(unknown)?));
        }
        Ok(values.finish())
    }
}

/// An imported `7` goes with the number, and a code such as `7.10` with the text.
fn without_numeral(value: Scalar) -> Scalar {
    let Scalar::Numeral(text) = &value else { return value };
    let number = value.as_number().filter(|&number| readable(number) == *text);
    number.map_or_else(|| Scalar::Text(text.clone()), Scalar::Number)
}

/// An input of panels that stand on the sides of plans, and the means to tell which storeys they are for.
#[derive(Clone, Copy)]
pub struct SidePanels<'a>(&'a Shapes);

impl<'a> FromArgument<'a> for SidePanels<'a> {
    fn declare(input: Input) -> Input {
        Input { tags_if_wired: &["storey", "storey_count"], ..<&Shapes>::declare(input) }
    }

    fn from_argument(argument: &'a Argument, call: Call<'a>) -> Option<Self> {
        <&Shapes>::from_argument(argument, call).map(Self)
    }
}

impl<'a> SidePanels<'a> {
    pub fn shapes(self) -> &'a Shapes {
        self.0
    }

    /// The `top` of some storeys has no panels of its own, and so takes those of any.
    pub fn is_of_another_storey(self, panel: &Item, plan: &Item) -> bool {
        let [own, theirs] = [plan, panel].map(|item| item.tags.get("storey"));
        own.is_some() && theirs.is_some() && own != theirs && own != plan.tags.get("storey_count")
    }
}

/// An input that the node works out itself, through [`Context::work_out`](super::Context::work_out).
#[derive(Clone, Copy)]
pub struct Deferred(pub(super) usize);

impl<'a> FromArgument<'a> for Deferred {
    fn declare(input: Input) -> Input {
        Input { is_deferred: true, unkeyed: true, ..input }
    }

    fn from_argument(argument: &'a Argument, call: Call<'a>) -> Option<Self> {
        call.arguments.element_offset(argument).map(Self)
    }
}

/// Copies all the tags of one item for another.
#[derive(Clone, Copy)]
pub struct TagCopier(());

impl Read for TagCopier {
    fn declare(_: &'static str, needs: &mut Needs) {
        needs.prefixes_tags = true;
    }

    fn read(_: &'static str, _: Call) -> Self {
        Self(())
    }
}

impl TagCopier {
    pub fn prefixed(self, item: &Item, prefix: &str) -> Tags {
        item.tags.prefixed(prefix)
    }
}

/// Reads all the tags of items, whatever their names.
#[derive(Clone, Copy)]
pub struct EveryTag(());

impl Read for EveryTag {
    fn declare(_: &'static str, needs: &mut Needs) {
        needs.reads_any_tag = true;
    }

    fn read(_: &'static str, _: Call) -> Self {
        Self(())
    }
}

impl EveryTag {
    pub fn get(self, item: &Item, name: &str) -> Option<Scalar> {
        item.tags.get(name)
    }

    pub fn prefixed(self, item: &Item, prefix: &str) -> Tags {
        item.tags.prefixed(prefix)
    }

    /// Each tag that any of some items has, with the prefix and empty.
    pub fn blank<'a>(self, items: impl Iterator<Item = &'a Item>, prefix: &str) -> Tags {
        let names = items.flat_map(|item| item.tags.names());
        names.map(|name| (format_smolstr!("{prefix}{name}"), Scalar::EMPTY)).collect()
    }

    /// The tags that have one value on all of some items.
    pub fn shared<'a>(self, items: impl Iterator<Item = &'a Item>) -> Tags {
        items.map(|item| item.tags.clone()).reduce(|all, own| all.shared_with(&own)).unwrap_or_default()
    }
}

/// An input `seed`, together with the node and the item. A digest that includes it is a random number.
#[derive(Clone, Copy)]
pub struct Dice {
    chance: u64,
    seed: f64,
}

impl<'a> FromArgument<'a> for Dice {
    fn declare(input: Input) -> Input {
        Input { is_seed: true, ..input }
    }

    fn from_argument(argument: &'a Argument, call: Call<'a>) -> Option<Self> {
        let chance = call.item.seed.chance(call.setting.environment.seed).own;
        Some(Self { chance, seed: f64::from_argument(argument, call)? })
    }
}

impl Content for Dice {
    fn feed(&self, digester: &mut Digester) {
        digester.add(&self.chance).add(&self.seed);
    }
}

/// Makes the tags `bearing` and `facing`.
#[derive(Clone, Copy)]
pub struct Compass(Option<DMat3>);

impl Read for Compass {
    fn declare(_: &'static str, needs: &mut Needs) {
        needs.sets_compass_tags = true;
    }

    fn read(_: &'static str, call: Call) -> Self {
        Self(call.setting.environment.to_model)
    }
}

impl Compass {
    pub fn tags(self, direction: DVec3) -> Tags {
        Tags::compass(direction, self.0)
    }
}

/// How the axes in which the node runs are turned or mirrored in the model.
#[derive(Clone, Copy)]
pub struct ModelAxes {
    pub to_model: DMat3,
    /// Keeps kinds from making one themselves.
    _declared: (),
}

impl Read for ModelAxes {
    fn declare(_: &'static str, needs: &mut Needs) {
        // A run is told the model's axes if it both sets compass tags and reads them.
        needs.sets_compass_tags = true;
        needs.reads_compass_tags = true;
    }

    fn read(_: &'static str, call: Call) -> Self {
        Self { to_model: call.setting.environment.to_model.unwrap_or(DMat3::IDENTITY), _declared: () }
    }
}

impl ModelAxes {
    pub fn is_mirrored(self, frame: &DAffine3) -> bool {
        (self.to_model * frame.matrix3).determinant() < 0.0
    }
}

/// The graph's origin, for a node that places a map. While that is `None`, the map may choose it.
#[derive(Clone, Copy)]
pub struct GraphOrigin(Option<MapOrigin>);

impl Read for GraphOrigin {
    fn declare(_: &'static str, needs: &mut Needs) {
        needs.reads_location = true;
        needs.may_locate = true;
    }

    fn read(_: &'static str, call: Call) -> Self {
        Self(call.setting.environment.location.map(|location| location.origin))
    }
}

impl GraphOrigin {
    pub fn get(self) -> Option<MapOrigin> {
        self.0
    }
}

/// Where on the earth the model stands.
#[derive(Clone, Copy)]
pub struct Site(Option<Location>);

impl Read for Site {
    fn declare(_: &'static str, needs: &mut Needs) {
        needs.reads_location = true;
    }

    fn read(_: &'static str, call: Call) -> Self {
        Self(call.setting.environment.location.copied())
    }
}

impl Site {
    pub fn latitude(self) -> Option<f64> {
        Some(self.0?.degrees()?.y)
    }

    /// The bearing of true north, in degrees clockwise from the model's −Z.
    pub fn true_north(self) -> f64 {
        self.0.and_then(|location| location.site()).map_or(0.0, |site| site.true_north)
    }
}

/// Lets a slow node settle for a coarse result while a slider moves.
#[derive(Clone, Copy)]
pub struct Draft {
    pub(super) is_wanted: bool,
}

impl Read for Draft {
    fn declare(_: &'static str, needs: &mut Needs) {
        needs.may_draft = true;
    }

    fn read(_: &'static str, call: Call) -> Self {
        Self { is_wanted: call.setting.environment.wants_draft }
    }
}

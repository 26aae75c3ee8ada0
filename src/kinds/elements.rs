//! Making items building elements.

use crate::base::digest::Digest;
use crate::node::input::Choice;
use crate::node::{Argument, Call, Context, FromArgument, Result, Spec, TagNames, choices, node};
use crate::shape::{
    Class, ElementPart, Filling, Hand, Item, Opens, Operation, Particulars, Record, Swing, seen_from,
};
use glam::DAffine3;
use smol_str::SmolStr;

pub fn specs() -> Vec<Spec> {
    vec![ElementInputs::spec("Buildings")]
}

choices!(Operation { "auto" => Auto, "hinged" => Hinged, "double" => Double, "sliding" => Sliding, "top_hung" => TopHung, "sash" => Sash, "fixed" => Fixed });
choices!(Hand { "left" => Left, "right" => Right });
choices!(Opens { "in" => In, "out" => Out });

impl Choice for Class {
    const NAMES: &[&str] = Class::NAMES;
}

impl<'a> FromArgument<'a> for Class {
    fn from_argument(argument: &'a Argument, call: Call<'a>) -> Option<Self> {
        Self::named(<&SmolStr>::from_argument(argument, call)?)
    }
}

node! {
    /// Makes each item a building element, which schedules count, drawings annotate and IFC names. Items that are
    /// elements of that class already stay as they are grouped, and take the type.
    Each "element" ["classify", "bim", "ifc", "room", "space", "slab"] => element;
    struct ElementInputs<'a> {
        /// Solids. A space may be a plan region.
        shapes: &'a Item = shapes().passed_on(),
        /// An `opening` is a cutter, which leaves an opening in what it is subtracted from.
        class: Class = choice::<Class>().without("curtain_wall"),
        /// Its name in a schedule, as in `Brick 300`; of a space, its name in a plan.
        _type: &'a SmolStr = text(""),
        /// The items that share a value of this tag are one element.
        by: TagNames<'a> = text(""),
        /// All the items are one element, which stands on the origin. It suits a `for_each` group.
        together: bool = flag(false),
        /// Fixes the type mark, as in `W7`.
        mark: &'a SmolStr = text("").rare().only_when("class", &["window", "door"]),
        /// With `auto`, a door has two leaves past 1.25 m and no swing from 2.5 m, and a window has a casement at each jamb past 0.8 m.
        operation: Operation = choice::<Operation>().rare().only_when("class", &["window", "door"]),
        /// The side of the hinges, as seen from its front. That is +Z, or the outside if it was made on no frame.
        hand: Hand = choice::<Hand>().rare().only_when("class", &["window", "door"]),
        /// `in` is away from its front.
        opens: Opens = choice::<Opens>().rare().only_when("class", &["window", "door"]),
        /// The cutter is deepened along its own Z until it goes through the wall or the roof that it is cut from.
        through: bool = flag(false).rare().only_when("class", &["opening"]),
    }
}

fn element(cx: &mut Context, inputs: ElementInputs) -> Result {
    let ElementInputs { shapes, class, _type: type_name, by, together, .. } = inputs;
    let earlier = shapes.element.clone().unwrap_or_default();
    let set = if by.is_empty() { together.then(Digest::default) } else { Some(by.values_of(shapes, "by")?) };
    let stays_grouped = set.is_none() && earlier.record.class == Some(class);
    let origin = || seen_from(&shapes.frame, &DAffine3::IDENTITY).translation;
    let foot = if stays_grouped { earlier.record.foot } else { together.then(origin) };
    let swing = Swing { operation: inputs.operation, hand: inputs.hand, opens: inputs.opens };
    let filling = Filling { mark: inputs.mark.trim().into(), swing };
    let particulars = match &earlier.record.particulars {
        Particulars::Filling(before) if stays_grouped => Particulars::Filling(filling.over(before)),
        _ if class.fills_opening() => Particulars::Filling(filling),
        _ if class == Class::Opening && inputs.through => Particulars::ThroughCutter,
        before if earlier.record.class == Some(class) => before.clone(),
        _ => Particulars::None,
    };
    let record = Record::new(Some(class), type_name.clone(), foot)
        .with_particulars(particulars)
        .with_construction(earlier.record.construction.clone(), earlier.record.construction_key());
    let label = cx.setting.lineage.label;
    let element = match set {
        Some(set) => ElementPart::new(record, label.child((set, class as u8)), shapes.identity),
        None if stays_grouped => earlier.with_record(record),
        None => return emit_whole(cx, shapes.clone(), record),
    };
    cx.emit(Item { element: Some(element), ..shapes.clone() })
}

/// An item as an element of its own.
pub fn whole(cx: &Context, item: Item, record: Record) -> Item {
    let identity = item.identity.child(cx.setting.lineage.label);
    Item { element: Some(ElementPart::new(record, identity, Default::default())), ..item }
}

pub fn emit_whole(cx: &mut Context, item: Item, record: Record) -> Result {
    let item = whole(cx, item, record);
    cx.emit(item)
}

//! Numbers, tags, and the choice between two lists.

use crate::base::digest::Digest;
use crate::base::memo::{Memo, Memoised};
use crate::node::{Context, Result, Spec, node};
use crate::shape::{Edit, Figures, Scalar, Shapes, Tags};
use rayon::prelude::*;
use smol_str::SmolStr;

pub fn specs() -> Vec<Spec> {
    [NumberInputs::spec, TagInputs::spec, MeasureInputs::spec, SwitchInputs::spec]
        .map(|spec| spec("Numbers and tags"))
        .into()
}

node! {
    /// A number to wire into other nodes.
    Once "number" ["value", "constant", "math"] => number;
    struct NumberInputs {
        /// A number, or an expression over the parameters.
        value: f64 = number(1.0),
        /// Once it is wired, `value` can read it as `a`.
        _a: () = number(0.0).a_name(),
        /// Likewise, as `b`.
        _b: () = number(0.0).a_name(),
    }
    outputs {
        /// The value.
        value: Number,
    }
}

fn number(cx: &mut Context, NumberInputs { value, .. }: NumberInputs) -> Result {
    cx.emit_numbers(&[value])
}

node! {
    /// Sets a named value on each item, for later expressions to read.
    Pass "tag" ["attribute", "property", "variable"] => tag;
    struct TagInputs<'a> {
        /// Anything.
        _shapes: () = shapes().passed_on(),
        /// What expressions call it.
        name: &'a SmolStr = text("tag").keys_random(),
        /// An expression, so text goes in single quotes.
        value: &'a Scalar = scalar(),
    }
}

fn tag(cx: &mut Context, TagInputs { name, value, .. }: TagInputs) -> Result {
    cx.pass_on(0, Some(Edit::Tag(Tags::from([(name.clone(), value.clone())]))))
}

node! {
    /// Measures all the items together. The bounds of nothing are zero.
    Once "measure" ["volume", "area", "count", "bounds"] => measure;
    struct MeasureInputs<'a> {
        /// Anything.
        shapes: &'a Shapes = shapes(),
    }
    outputs {
        /// Of the solids, in m³.
        volume: Number,
        /// All round solids, and one side of sheets and regions, in m².
        area: Number,
        /// How many items.
        count: Number,
        /// Along paths and around regions, in m.
        length: Number,
        /// Of the bounds, along X.
        width: Number,
        /// Of the bounds, along Y.
        height: Number,
        /// Of the bounds, along Z.
        depth: Number,
        /// The least y.
        bottom: Number,
        /// The greatest y.
        top: Number,
    }
}

fn measure(cx: &mut Context, MeasureInputs { shapes }: MeasureInputs) -> Result {
    let Figures { items, volume, area, length, bounds, .. } = figures(cx.setting.resources.memo, shapes);
    if items == 0 {
        return Ok(());
    }
    let size = bounds.size();
    cx.emit_numbers(&[volume, area, items as f64, length, size.x, size.y, size.z, bounds.min.y, bounds.max.y])
}

/// They are kept for each part of a long list, so that after an edit only the new parts are measured.
pub fn figures(memo: &Memo, shapes: &Shapes) -> Figures {
    let Some(parts) = shapes.parts() else { return Figures::of(shapes) };
    let key = Digest::of(&("figures", shapes));
    memo.get(key).unwrap_or_else(|| {
        let parts: Vec<Figures> = parts.par_iter().map(|part| figures(memo, part)).collect();
        memo.insert(key, parts.into_iter().fold(Figures::default(), Figures::plus)).0
    })
}

impl Memoised for Figures {
    fn claim_bytes(&self) -> usize {
        0
    }
}

node! {
    /// Passes on one of two lists. The other is not evaluated.
    Choose "switch" ["if", "choose", "toggle"] => switch;
    struct SwitchInputs<'a> {
        /// A condition over the parameters, or a wired number.
        when: bool = flag(true),
        /// What to give if it holds.
        then: &'a Shapes = optional_shapes().passed_on(),
        /// What to give if it does not.
        otherwise: &'a Shapes = optional_shapes().passed_on(),
    }
}

fn switch(cx: &mut Context, SwitchInputs { when, then, otherwise }: SwitchInputs) -> Result {
    cx.emit_list(0, if when { then } else { otherwise })
}

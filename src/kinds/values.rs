//! Numbers, tags, and the choice between two lists.

use crate::base::digest::Digest;
use crate::base::memo::{Memo, Memoised};
use crate::node::{Context, Flow, Result, Spec, node};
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
        value: Option<f64> = number(1.0),
        /// Once it is wired, `value` can read it as `a`.
        _a: () = number(0.0).a_name(),
        /// Likewise, as `b`.
        _b: () = number(0.0).a_name(),
    }
    outputs NumberOutput {
        /// The value.
        Value: Number,
    }
}

fn number(cx: &mut Context, NumberInputs { value, .. }: NumberInputs) -> Result {
    cx.emit_number(NumberOutput::Value, value.unwrap_or(Flow::EMPTY_NUMBER));
    Ok(())
}

node! {
    /// Sets a named value on each item, for later expressions to read.
    Pass "tag" ["attribute", "property", "variable"] => tag;
    role Tags;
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
    cx.pass_on(Edit::Tag(Tags::from([(name.clone(), value.clone())])))
}

node! {
    /// Measures all the items together. The bounds of nothing are zero.
    Once "measure" ["volume", "area", "count", "bounds"] => measure;
    struct MeasureInputs<'a> {
        /// Anything.
        shapes: &'a Shapes = shapes(),
    }
    outputs MeasureOutput {
        /// Of the solids, in m³.
        Volume: Number,
        /// All round solids, and one side of sheets and regions, in m².
        Area: Number,
        /// How many items.
        Count: Number,
        /// Along paths and around regions, in m.
        Length: Number,
        /// Of the bounds, along X.
        Width: Number,
        /// Of the bounds, along Y.
        Height: Number,
        /// Of the bounds, along Z.
        Depth: Number,
        /// The least y.
        Bottom: Number,
        /// The greatest y.
        Top: Number,
    }
}

fn measure(cx: &mut Context, MeasureInputs { shapes }: MeasureInputs) -> Result {
    let Figures { items, volume, area, length, bounds, .. } = figures(cx.setting.resources.memo, shapes);
    if items == 0 {
        return Ok(());
    }
    let size = bounds.size();
    let figures = [
        (MeasureOutput::Volume, volume),
        (MeasureOutput::Area, area),
        (MeasureOutput::Count, items as f64),
        (MeasureOutput::Length, length),
        (MeasureOutput::Width, size.x),
        (MeasureOutput::Height, size.y),
        (MeasureOutput::Depth, size.z),
        (MeasureOutput::Bottom, bounds.min.y),
        (MeasureOutput::Top, bounds.max.y),
    ];
    figures.into_iter().for_each(|(output, figure)| cx.emit_number(output, figure));
    Ok(())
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
    cx.emit_list(if when { then } else { otherwise })
}

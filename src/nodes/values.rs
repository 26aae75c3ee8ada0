use crate::node::nodes;
use crate::shape::{Figures, Item, Scalar, Shapes};
use smol_str::SmolStr;

nodes! {
    family "Numbers and tags";

    /// A number to wire into other nodes.
    Once "number" ["value", "constant", "math"] (
        /// A number, or an expression over the parameters.
        value: f64 = number(1.0),
    ) -> (
        /// The value.
        value: Number,
    ) |cx| {
        cx.emit_numbers(&[value])
    }

    /// Sets a named value on each item, for later expressions to read.
    Each "tag" ["attribute", "property", "variable"] (
        /// Anything.
        shapes: &Item = shapes(),
        /// What expressions call it.
        name: &SmolStr = text("tag").keys_random(),
        /// An expression, so text goes in single quotes.
        value: &Scalar = scalar(),
    ) |cx| {
        cx.emit(shapes.copied(shapes.frame, shapes.tags.with(&[(name.clone(), value.clone())]), shapes.id))
    }

    /// Measures all the items together. The bounds of nothing are zero.
    Once "measure" ["volume", "area", "count", "bounds"] (
        /// Anything.
        shapes: &Shapes = shapes(),
    ) -> (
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
    ) |cx| {
        let Figures { items, volume, area, length, bounds, .. } = Figures::of(shapes);
        if items == 0 {
            return Ok(());
        }
        let size = bounds.size();
        cx.emit_numbers(&[volume, area, items as f64, length, size.x, size.y, size.z, bounds.min.y, bounds.max.y])
    }

    /// Passes on one of two lists. The other is not evaluated.
    Choose "switch" ["if", "choose", "toggle"] (
        /// A condition over the parameters, or a wired number.
        when: bool = flag(true),
        /// What to give if it holds.
        then: &Shapes = optional_shapes(),
        /// What to give if it does not.
        otherwise: &Shapes = optional_shapes(),
    ) |cx| {
        if when { then } else { otherwise }.iter().try_for_each(|item| cx.emit(item.clone()))
    }
}

//! What an item can learn of itself and of its list.

use super::sets;
use crate::expression::ExpressionError;
use crate::node::{Context, Result, Spec, TagNames, choices, node};
use crate::shape::{Item, Scalar, Shapes, Tags, quantised};
use rayon::prelude::*;
use smol_str::{SmolStr, format_smolstr};
use std::cmp::Ordering;

#[derive(Clone, Copy, PartialEq)]
enum How {
    Sum,
    Min,
    Max,
    Mean,
    Running,
}

choices!(How { "sum" => Sum, "min" => Min, "max" => Max, "mean" => Mean, "running" => Running });

pub fn specs() -> Vec<Spec> {
    [InspectInputs::spec, TotalInputs::spec, SortInputs::spec].map(|spec| spec("Asking")).into()
}

node! {
    /// Tags each item `index`, `count`, `x`, `y`, `z` (its frame's origin), `bottom`, `top`, `length`, `area`,
    /// `volume`, and `size_x`, `size_y`, `size_z` along its own frame.
    Once "inspect" ["position", "size", "index", "info", "properties"] => inspect;
    role Tags;
    struct InspectInputs<'a> {
        /// Anything.
        shapes: &'a Shapes = shapes().passed_on(),
        /// Goes before each name, as `lot_` makes `lot_area`.
        prefix: &'a SmolStr = text(""),
    }
}

fn inspect(cx: &mut Context, InspectInputs { shapes, prefix }: InspectInputs) -> Result {
    const NAMES: [&str; 13] = [
        "index", "count", "x", "y", "z", "bottom", "top", "length", "area", "volume", "size_x", "size_y",
        "size_z",
    ];
    cx.count_extra_items(NAMES.len() / 3 * shapes.len())?;
    let names = NAMES.map(|name| format_smolstr!("{prefix}{name}"));
    let inspected = |(index, item): (usize, &Item)| {
        let matrix = item.matrix();
        let heights = item.geometry.bounds_under(|point| matrix.matrix3 * point);
        let size = item.own_bounds().size();
        let [x, y, z] = item.frame.translation.to_array();
        let place = [index as f64, shapes.len() as f64, x, y, z, y + heights.min.y, y + heights.max.y];
        let values =
            place.into_iter().chain([item.length(), item.area(), item.volume()]).chain(size.to_array());
        item.tagged(&names.iter().cloned().zip(values.map(|value| rounded(value).into())).collect())
    };
    let items: Vec<Item> = shapes.items().par_iter().enumerate().with_min_len(256).map(inspected).collect();
    items.into_iter().try_for_each(|item| cx.emit(item))
}

/// So that `area == 12` holds for a turned item too.
fn rounded(value: f64) -> f64 {
    if value.abs() < 1e6 { quantised(value) } else { value }
}

node! {
    /// Tags each item with the total of an expression over the items that share some tags with it.
    Once "total" ["sum", "aggregate", "group by", "accumulate", "average"] => total;
    role Tags;
    struct TotalInputs<'a> {
        /// Anything.
        shapes: &'a Shapes = shapes().passed_on(),
        /// Worked out for each item. Left at 1, it counts them.
        value: &'a [Scalar] = number(1.0).for_each_of("shapes"),
        /// The tags to share, with commas between them. With none, all the items count.
        by: TagNames<'a> = text(""),
        /// A `running` sum goes up to the item, and includes it.
        how: How = choice::<How>(),
        /// The tag to set.
        name: &'a SmolStr = text("total"),
    }
    outputs TotalOutput {
        /// The items, in their order.
        Shapes: Shapes,
        /// The total over all the items.
        Value: Number,
        /// How many sets of items share their tags.
        Groups: Number,
    }
}

fn total(cx: &mut Context, TotalInputs { shapes, value, by, how, name }: TotalInputs) -> Result {
    let items = shapes.items();
    let values = value.iter().map(Scalar::number).collect::<std::result::Result<Vec<f64>, _>>()?;
    let sets = sets::divide(&items, by)?;
    let tag = |total: f64| Tags::from([(name.clone(), total.into())]);
    let mut tags = vec![Tags::default(); items.len()];
    for set in sets.values() {
        let shared = tag(how.over(set.iter().map(|&index| values[index]))?);
        let mut so_far = 0.0;
        for &index in set {
            so_far += values[index];
            tags[index] = if how == How::Running { tag(so_far) } else { shared.clone() };
        }
    }
    cx.emit_number(TotalOutput::Value, how.over(values.iter().copied())?);
    cx.emit_number(TotalOutput::Groups, sets.len() as f64);
    items.iter().zip(&tags).try_for_each(|(item, tags)| cx.emit(item.tagged(tags)))
}

impl How {
    /// Zero if there are no values.
    fn over(self, values: impl ExactSizeIterator<Item = f64>) -> Result<f64> {
        let count = values.len() as f64;
        let total = match self {
            Self::Sum | Self::Running => values.reduce(|a, b| a + b),
            Self::Mean => values.reduce(|a, b| a + b).map(|sum| sum / count),
            Self::Min => values.reduce(f64::min),
            Self::Max => values.reduce(f64::max),
        };
        let too_large = || ExpressionError::NotFinite("the total".to_owned()).into();
        Some(total.unwrap_or(0.0)).filter(|total| total.is_finite()).ok_or_else(too_large)
    }
}

node! {
    /// Puts the items in the order of an expression. Ties keep their order, and any text is greater than any number.
    Once "sort" ["order", "rank", "reverse"] => sort;
    role Changes;
    struct SortInputs<'a> {
        /// Anything.
        shapes: &'a Shapes = shapes().passed_on(),
        /// Worked out for each item.
        by: &'a [Scalar] = scalar().for_each_of("shapes"),
        /// Puts the greatest first.
        descending: bool = flag(false),
    }
}

fn sort(cx: &mut Context, SortInputs { shapes, by, descending }: SortInputs) -> Result {
    let items = shapes.items();
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by(|&a, &b| if descending { compare(&by[b], &by[a]) } else { compare(&by[a], &by[b]) });
    order.into_iter().try_for_each(|index| cx.emit(items[index].clone()))
}

fn compare(a: &Scalar, b: &Scalar) -> Ordering {
    match (a.as_number(), b.as_number()) {
        (Some(a), Some(b)) => a.partial_cmp(&b).unwrap_or(Ordering::Equal),
        (None, None) => a.to_string().cmp(&b.to_string()),
        (a, b) => a.is_none().cmp(&b.is_none()),
    }
}

//! Hours of sun, and the share of the sky.

use super::surveying::{Study, Survey};
use crate::node::{Context, NodeError, Result, Spec, node};
use crate::shape::Shapes;
use crate::study::{Date, Light, Period, USUAL_LATITUDE};
use crate::texture::Quantity;
use smol_str::SmolStr;

pub fn specs() -> Vec<Spec> {
    [SunHoursInputs::spec, SkyInputs::spec]
        .map(|spec| spec("Studies").uses_model_axes().with_outputs_on_demand())
        .into()
}

node! {
    /// Tags each region or mesh with the hours for which the sun's centre is seen from it, as a mean over its surface.
    Once "sun_hours" ["sunlight", "shadow", "overshadowing", "solar access", "analysis"] => sun_hours;
    struct SunHoursInputs<'a> {
        /// Regions or meshes.
        shapes: &'a Shapes = shapes().passed_on(),
        /// What casts shade; wire the shapes here too if they shade themselves. Glass casts none.
        context: &'a Shapes = optional_shapes(),
        /// South is negative. An imported site gives its own.
        latitude: f64 = angle(USUAL_LATITUDE, -90.0, 90.0),
        /// From 1 for January.
        month: usize = whole(3, 1, 12),
        /// Of that month.
        day: usize = whole(21, 1, 31),
        /// Unless it is 0, the study runs on to this month, and gives the mean hours a day.
        until_month: usize = whole(0, 0, 12).rare(),
        /// The last day, in that month.
        until_day: usize = whole(21, 1, 31).rare().only_with("until_month"),
        /// One day is tried for about so many.
        every: usize = whole(7, 1, 365).rare().only_with("until_month"),
        /// Between the sun's places, at most.
        minutes: f64 = number(10.0).within(0.1, 240.0).rare(),
        /// About how far apart the samples are. For 0, each face has one, at its centroid.
        cell: f64 = size_or_zero(0.0).drafts(),
        /// How far in front of the surface they are.
        lift: f64 = size_or_zero(0.1).rare(),
        /// The hours that count toward `share`.
        threshold: f64 = number(2.0).within(0.0, 24.0).unkeyed(),
        /// Where the map's colours end. For 0, that is at the most that an open surface could get.
        top: f64 = number(0.0).within(0.0, 100.0).rare().unkeyed(),
        /// The tag to set. The same with `_share` after it is the item's own share.
        name: &'a SmolStr = text("sun_hours").rare().unkeyed(),
    }
    outputs {
        /// The items, in their order.
        shapes: Shapes,
        /// A coloured item for each cell, tagged `sun_hours`.
        map: Shapes,
        /// Over the whole area.
        mean: Number,
        /// How much of that area reaches `threshold`, from 0 to 1.
        share: Number,
        /// Of the item that gets least.
        least: Number,
    }
}

fn sun_hours(cx: &mut Context, inputs: SunHoursInputs) -> Result {
    let SunHoursInputs { shapes, context, latitude, minutes, cell, lift, threshold, top, name, .. } = inputs;
    let date = |input: &str, month, day| {
        Date::new(month, day).map_err(|cause| NodeError::Other(cause.to_string()).in_input(input))
    };
    let first = date("day", inputs.month, inputs.day)?;
    let last = if inputs.until_month == 0 {
        first
    } else {
        date("until_day", inputs.until_month, inputs.until_day)?
    };
    let period = Period { first, days: first.days_until(last) + 1, every: inputs.every as f64 };
    let light = Light::sun(latitude, period, minutes);
    let coarse_light = || {
        let every = period.every.max(period.days as f64 / 3.0);
        Light::sun(latitude, Period { every, ..period }, minutes.max(30.0))
    };
    let study = Study { quantity: Quantity::SunHours, shapes, context, cell, lift, threshold, top, name };
    Survey::new(cx, &study, light, coarse_light)?.emit(cx, &study)
}

node! {
    /// Tags each region or mesh with its sky component, in percent: the light that it gets straight from the CIE overcast
    /// sky, against that on open ground. An open wall has 39.6.
    Once "sky" ["daylight", "vertical sky component", "vsc", "right to light", "analysis"] => sky;
    struct SkyInputs<'a> {
        /// Regions or meshes.
        shapes: &'a Shapes = shapes().passed_on(),
        /// What hides the sky; wire the shapes here too if they hide it from themselves. Glass hides none.
        context: &'a Shapes = optional_shapes(),
        /// About how far apart the samples are. For 0, each face has one, at its centroid.
        cell: f64 = size_or_zero(0.0).drafts(),
        /// How far in front of the surface they are.
        lift: f64 = size_or_zero(0.1).rare(),
        /// How many directions cover the sky.
        patches: usize = whole(2000, 16, 1_000_000).rare(),
        /// The percentage that counts toward `share`.
        threshold: f64 = number(27.0).within(0.0, 100.0).unkeyed(),
        /// Where the map's colours end. For 0, that is at the most that an open surface could get.
        top: f64 = number(0.0).within(0.0, 100.0).rare().unkeyed(),
        /// The tag to set. The same with `_share` after it is the item's own share.
        name: &'a SmolStr = text("sky").rare().unkeyed(),
    }
    outputs {
        /// The items, in their order.
        shapes: Shapes,
        /// A coloured item for each cell, tagged `sky`.
        map: Shapes,
        /// Over the whole area.
        mean: Number,
        /// How much of that area reaches `threshold`, from 0 to 1.
        share: Number,
        /// Of the item that gets least.
        least: Number,
    }
}

fn sky(cx: &mut Context, inputs: SkyInputs) -> Result {
    let SkyInputs { shapes, context, cell, lift, patches, threshold, top, name } = inputs;
    let study = Study { quantity: Quantity::Sky, shapes, context, cell, lift, threshold, top, name };
    Survey::new(cx, &study, Light::sky(patches), || Light::sky(patches.min(400)))?.emit(cx, &study)
}

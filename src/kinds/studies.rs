//! Hours of sun, and the share of the sky.

use super::surveying::{Study, StudyOutput, Survey, USUAL_LIFT};
use crate::node::{Context, Draft, ModelAxes, NodeError, Result, Site, Spec, node};
use crate::shape::Shapes;
use crate::study::{Date, Light, Period, USUAL_LATITUDE};
use crate::texture::Quantity;
use smol_str::SmolStr;

pub fn specs() -> Vec<Spec> {
    [SunHoursInputs::spec, SkyInputs::spec].map(|spec| spec("Studies").with_outputs_on_demand()).into()
}

node! {
    /// Tags each region or mesh with the hours for which the sun's centre is seen from it, as a mean over its surface.
    Once "sun_hours" ["sunlight", "shadow", "overshadowing", "solar access", "analysis"] => sun_hours;
    role Studies;
    struct SunHoursInputs<'a> {
        /// Regions or meshes.
        shapes: &'a Shapes = shapes().passed_on(),
        /// What else casts shade. Glass casts none.
        context: &'a Shapes = optional_shapes(),
        /// South is negative. If it is empty, it is the site's, or else 51.5.
        latitude: Option<f64> = angle(USUAL_LATITUDE, -90.0, 90.0).or_empty(),
        /// From 1 for January.
        month: usize = whole(3, 1, 12),
        /// Of that month.
        day: usize = whole(21, 1, 31),
        /// The study runs on to this month, and gives the mean hours a day.
        until_month: Option<usize> = whole(0, 1, 12).or_empty().rare(),
        /// The last day, in that month.
        until_day: usize = whole(21, 1, 31).rare().only_with("until_month"),
        /// One day is tried for about so many.
        every: usize = whole(7, 1, 365).rare().only_with("until_month"),
        /// A lower sun does not count. Standards ask for 10° or more.
        lowest: f64 = angle(0.0, 0.0, 90.0),
        /// Earlier sun does not count. In solar time, with the sun highest at 12.
        from_hour: f64 = number(0.0).within(0.0, 24.0).rare(),
        /// Later sun does not count.
        until_hour: f64 = number(24.0).within(0.0, 24.0).rare(),
        /// Between the sun's places, at most.
        minutes: f64 = number(10.0).within(0.1, 240.0).rare(),
        /// About how far apart the samples are. If it is empty, that suits the size of each item.
        cell: Option<f64> = size(0.0).or_empty(),
        /// With no `cell`, each face has just one sample, at its centroid, as rules for windows ask.
        per_face: bool = flag(false).rare(),
        /// The shapes shade themselves and each other.
        self_shade: bool = flag(true).rare(),
        /// How far in front of the surface they are.
        lift: f64 = size_or_zero(USUAL_LIFT).rare(),
        /// The hours that count toward `share`.
        threshold: f64 = number(2.0).within(0.0, 24.0).unkeyed(),
        /// Where the map's colours end. If it is empty, that is at the most that an open surface could get.
        top: Option<f64> = number(0.0).within(1e-6, 100.0).or_empty().rare().unkeyed(),
        /// The tag to set. The same with `_share` after it is the item's own share.
        name: &'a SmolStr = text("sun_hours").rare().unkeyed(),
    }
    reads {
        site: Site,
        axes: ModelAxes,
        draft: Draft,
    }
    outputs StudyOutput
}

fn sun_hours(cx: &mut Context, inputs: SunHoursInputs) -> Result {
    let SunHoursInputs { shapes, context, latitude, minutes, cell, per_face, self_shade, .. } = inputs;
    let SunHoursInputs { lift, threshold, top, name, site, axes, draft, .. } = inputs;
    let latitude = latitude.or(site.latitude()).unwrap_or(USUAL_LATITUDE);
    let date = |input: &str, month, day| {
        Date::new(month, day).map_err(|cause| NodeError::Other(cause.to_string()).in_input(input))
    };
    let first = date("day", inputs.month, inputs.day)?;
    let last = inputs.until_month.map_or(Ok(first), |month| date("until_day", month, inputs.until_day))?;
    let hours = [inputs.from_hour, inputs.until_hour];
    if hours[1] < hours[0] {
        let (expected, found) = (format!("{} or later, as `from_hour` is", hours[0]), hours[1].to_string());
        return Err(NodeError::Expected { expected, found }.in_input("until_hour"));
    }
    let days = first.days_until(last) + 1;
    let period = Period { first, days, every: inputs.every as f64, hours, lowest: inputs.lowest };
    let light = Light::sun(latitude, period, minutes);
    let coarse_light = || {
        let every = period.every.max(period.days as f64 / 3.0);
        Light::sun(latitude, Period { every, ..period }, minutes.max(30.0))
    };
    let study = Study {
        quantity: Quantity::SunHours,
        latitude,
        true_north: site.true_north(),
        shapes,
        context,
        cell,
        per_face,
        self_shade,
        lift: Some(lift),
        threshold,
        top,
        name,
        axes,
        draft,
    };
    Survey::new(cx, &study, light, coarse_light)?.emit(cx, &study)
}

node! {
    /// Tags each region or mesh with its sky component, in percent: the light that it gets straight from the CIE overcast
    /// sky, against that on open ground. An open wall has 39.6.
    Once "sky" ["daylight", "vertical sky component", "vsc", "right to light", "analysis"] => sky;
    role Studies;
    struct SkyInputs<'a> {
        /// Regions or meshes.
        shapes: &'a Shapes = shapes().passed_on(),
        /// What else hides the sky. Glass hides none.
        context: &'a Shapes = optional_shapes(),
        /// About how far apart the samples are. If it is empty, that suits the size of each item.
        cell: Option<f64> = size(0.0).or_empty(),
        /// With no `cell`, each face has just one sample, at its centroid, as rules for windows ask.
        per_face: bool = flag(false).rare(),
        /// The shapes shade themselves and each other.
        self_shade: bool = flag(true).rare(),
        /// How far in front of the surface they are. If it is empty, they lie in a wall's own plane, and 0.1 over the ground.
        lift: Option<f64> = size_or_zero(USUAL_LIFT).or_empty().rare(),
        /// How many directions cover the sky.
        patches: usize = whole(2000, 16, 1_000_000).rare(),
        /// The percentage that counts toward `share`.
        threshold: f64 = number(27.0).within(0.0, 100.0).unkeyed(),
        /// Where the map's colours end. If it is empty, that is at the most that an open surface could get.
        top: Option<f64> = number(0.0).within(1e-6, 100.0).or_empty().rare().unkeyed(),
        /// The tag to set. The same with `_share` after it is the item's own share.
        name: &'a SmolStr = text("sky").rare().unkeyed(),
    }
    reads {
        axes: ModelAxes,
        draft: Draft,
    }
    outputs StudyOutput
}

fn sky(cx: &mut Context, inputs: SkyInputs) -> Result {
    let SkyInputs { shapes, context, cell, per_face, self_shade, patches, .. } = inputs;
    let SkyInputs { lift, threshold, top, name, axes, draft, .. } = inputs;
    let study = Study {
        quantity: Quantity::Sky,
        // An overcast sky is the same everywhere, and on every side.
        latitude: 0.0,
        true_north: 0.0,
        shapes,
        context,
        cell,
        per_face,
        self_shade,
        lift,
        threshold,
        top,
        name,
        axes,
        draft,
    };
    Survey::new(cx, &study, Light::sky(patches), || Light::sky(patches.min(400)))?.emit(cx, &study)
}

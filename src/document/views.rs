//! Saved views: where a camera stands, with the section plane and the sun. They have no bearing on the model.

use super::parse::ReadError;
use super::value::{Entry, Table, Value};
use crate::base::words::shortened;
use crate::shape::Section;
use crate::study::{Clock, Date, Moment};
use glam::{DVec2, DVec3};
use smol_str::SmolStr;
use std::ops::RangeInclusive;

const AXES: [&str; 3] = ["x", "y", "z"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub eye: DVec3,
    pub target: DVec3,
    /// In millimetres.
    pub lens: Option<f64>,
    pub is_upright: bool,
    pub is_parallel: bool,
    pub section: Option<Section>,
    /// Its bearing and its height, in degrees.
    pub sun: Option<[f64; 2]>,
    /// The place, the date and the hour from which the sun was worked out.
    pub moment: Option<Moment>,
    /// One of [`Self::STYLES`].
    pub style: Option<SmolStr>,
    pub hides_grid: bool,
}

fn numbers<const N: usize>(value: &Value) -> Option<[f64; N]> {
    let numbers: Vec<f64> = value.as_list()?.map(Value::as_number).collect::<Option<_>>()?;
    numbers.try_into().ok().filter(|all: &[f64; N]| all.iter().all(|number| number.abs() < 1e9))
}

fn section(fields: &Table) -> Option<Section> {
    let point = |name: &str| numbers(fields.get(name)?).map(DVec2::from);
    match Vec::from_iter(fields.iter())[..] {
        [(axis, level)] => Some(Section::Across {
            axis: AXES.iter().position(|name| axis == name)?,
            level: level.as_number()?,
        }),
        [_, _] => {
            let [from, to] = [point("from")?, point("to")?];
            (from.distance(to) >= View::NEAREST).then_some(Section::Along([from, to]))
        }
        _ => None,
    }
}

fn moment(fields: &Table) -> Option<Moment> {
    const KNOWN: [&str; 6] = ["month", "day", "hour", "latitude", "longitude", "zone"];
    let within = |name: &str, most: f64| fields.get(name)?.as_number().filter(|number| number.abs() <= most);
    let has_clock = fields.get("longitude").or(fields.get("zone")).is_some();
    let moment = Moment {
        date: Date::new(within("month", 12.0)? as usize, within("day", 31.0)? as usize).ok()?,
        hour: within("hour", 48.0)?,
        latitude: within("latitude", 90.0)?,
        clock: if has_clock {
            Some(Clock { longitude: within("longitude", 180.0)?, zone: within("zone", 14.0)? })
        } else {
            None
        },
    };
    fields.keys().all(|name| KNOWN.contains(&name)).then_some(moment)
}

impl View {
    pub const FIELDS: &[&str] =
        &["eye", "target", "lens", "upright", "parallel", "section", "sun", "time", "style", "grid"];
    pub const STYLES: [&str; 5] = ["shaded", "clay", "wireframe", "normals", "uv"];
    pub const LENSES: RangeInclusive<f64> = 8.0..=1200.0;
    pub const SUN_HEIGHTS: RangeInclusive<f64> = 1.0..=90.0;
    /// In pixels.
    pub const PICTURE_SIDES: RangeInclusive<u32> = 16..=16_384;

    /// The least distance from the eye to the target, in metres.
    pub const NEAREST: f64 = 0.001;

    pub(super) fn read(name: &str, entry: &Entry) -> Result<Self, ReadError> {
        let name = shortened(name);
        let mut view = Self::default();
        for (field, entry) in entry.value.as_table().into_iter().flat_map(|fields| &fields.entries) {
            view.set(field, &entry.value).map_err(|expected| {
                entry.place.error(format!("`{field}` of the view `{name}` must be {expected}"))
            })?;
        }
        if view.eye.distance(view.target) < Self::NEAREST {
            return Err(entry.place.error(format!("the view `{name}` has its `eye` at its `target`")));
        }
        Ok(view)
    }

    /// Fails with what was expected.
    fn set(&mut self, field: &str, value: &Value) -> Result<(), &'static str> {
        let point = || numbers(value).map(DVec3::from).ok_or("three numbers, as in (0, 1.6, 20)");
        let flag = || if let Value::Flag(flag) = value { Ok(*flag) } else { Err("true or false") };
        match field {
            "eye" => self.eye = point()?,
            "target" => self.target = point()?,
            "upright" => self.is_upright = flag()?,
            "parallel" => self.is_parallel = flag()?,
            "grid" => self.hides_grid = !flag()?,
            "lens" => {
                let lens = value.as_number().filter(|lens| Self::LENSES.contains(lens));
                self.lens = Some(lens.ok_or("a focal length from 8 to 1200")?);
            }
            "sun" => {
                let sun = numbers(value).filter(|[_, height]| Self::SUN_HEIGHTS.contains(height));
                self.sun = Some(sun.ok_or("a bearing and a height from 1 to 90, as in (212, 42)")?);
            }
            "time" => {
                const EXPECTED: &str = "a date, an hour and a place, as in (month: 6, day: 21, hour: 14.5, latitude: 51.5), perhaps with `longitude` and `zone`";
                self.moment = Some(value.as_table().and_then(moment).ok_or(EXPECTED)?);
            }
            "style" => {
                let is_it =
                    |style: &&str| value.as_text().is_some_and(|text| text.eq_ignore_ascii_case(style));
                let style = Self::STYLES.into_iter().find(is_it);
                self.style =
                    Some(style.ok_or("\"shaded\", \"clay\", \"wireframe\", \"normals\" or \"uv\"")?.into());
            }
            "section" => {
                const EXPECTED: &str = "an axis with a level, as in (y: 1.2), or a line in plan, as in (from: (0, 2), to: (9, 3))";
                self.section = Some(value.as_table().and_then(section).ok_or(EXPECTED)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// Lengths are rounded to a tenth of a millimetre, and only what differs from the usual is written.
    pub(super) fn fields(&self) -> impl Iterator<Item = (&'static str, Option<Value>)> {
        let number = |number: f64| Value::from((number * 1e4).round() / 1e4 + 0.0);
        let point = |point: DVec2| Value::tuple(point.to_array().map(number));
        let section = |section| match section {
            Section::Across { axis, level } => Table::record([(AXES[axis], number(level))]).into(),
            Section::Along([from, to]) => Table::record([("from", point(from)), ("to", point(to))]).into(),
        };
        let moment = |Moment { latitude, date, hour, clock }| {
            let [month, day] = date.month_and_day().map(|count| count as f64);
            let clock = clock
                .into_iter()
                .flat_map(|Clock { longitude, zone }| [("longitude", longitude), ("zone", zone)]);
            let fields = [("month", month), ("day", day), ("hour", hour), ("latitude", latitude)]
                .into_iter()
                .chain(clock);
            Table::record(fields.map(|(name, value)| (name, number(value)))).into()
        };
        let values = [
            Some(Value::tuple(self.eye.to_array().map(number))),
            Some(Value::tuple(self.target.to_array().map(number))),
            self.lens.map(number),
            self.is_upright.then_some(true.into()),
            self.is_parallel.then_some(true.into()),
            self.section.map(section),
            self.sun.map(|sun| Value::tuple(sun.map(number))),
            self.moment.map(moment),
            self.style.as_deref().map(Value::from),
            self.hides_grid.then_some(false.into()),
        ];
        Self::FIELDS.iter().copied().zip(values)
    }
}

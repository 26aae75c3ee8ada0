//! Reading the values of flags. Each failure says what was expected.

use crate::base::angle::sin_cos;
use crate::document::View;
use crate::shape::CuttingPlane;
use crate::study::{Date, Moment};
use glam::DVec3;

pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| View::PICTURE_SIDES.contains(side));
    let sides =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("expected a size such as 1280x800, with sides from 16 to 16384")
}

/// A number, which may have a unit.
pub fn length(text: &str) -> Result<f64, &'static str> {
    let number = crate::expression::Expression::constant(text).and_then(|value| value.number().ok());
    number.filter(|number| number.abs() < 1e9).ok_or("expected a number such as 1.2 or 90cm")
}

pub fn point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Option<Vec<f64>> =
        text.trim().trim_matches(['(', ')']).split(',').map(|part| length(part).ok()).collect();
    let point: Option<[f64; 3]> = numbers.and_then(|numbers| numbers.try_into().ok());
    point.map(DVec3::from).ok_or("expected three numbers, as in 4,1.6,-12")
}

pub fn lens(text: &str) -> Result<f64, &'static str> {
    let lens = text.trim().trim_end_matches("mm").parse().ok();
    lens.filter(|lens| View::LENSES.contains(lens)).ok_or("expected a focal length from 8 to 1200, as in 35")
}

pub fn plane(text: &str) -> Result<(usize, f64), &'static str> {
    let (axis, level) = text.split_once('=').unwrap_or_default();
    let axis = ["x", "y", "z"].iter().position(|name| name.eq_ignore_ascii_case(axis.trim()));
    Ok((axis.ok_or("expected x, y or z and a level, as in y=1.2")?, length(level)?))
}

pub fn sun(text: &str) -> Result<[f64; 2], &'static str> {
    let angles = text
        .split_once(',')
        .and_then(|(bearing, height)| Some([length(bearing).ok()?, length(height).ok()?]));
    angles
        .filter(|[_, height]| View::SUN_HEIGHTS.contains(height))
        .ok_or("expected a bearing and a height from 1 to 90, as in 212,42")
}

/// The plane faces the viewer.
pub fn upright(text: &str) -> Result<CuttingPlane, &'static str> {
    const EXPECTED: &str = "expected x=LEVEL, z=LEVEL, or two different points as X1,Z1,X2,Z2";
    let (origin, normal) = match (
        plane(text),
        &text.split(',').map(length).collect::<Result<Vec<_>, _>>().unwrap_or_default()[..],
    ) {
        (Ok((axis @ (0 | 2), level)), _) => (DVec3::AXES[axis] * level, DVec3::AXES[axis]),
        (_, &[x, z, to_x, to_z]) => {
            (DVec3::new(x, 0.0, z), DVec3::new(to_x - x, 0.0, to_z - z).cross(DVec3::Y))
        }
        _ => return Err(EXPECTED),
    };
    Ok(CuttingPlane::new(origin, normal.try_normalize().ok_or(EXPECTED)?))
}

/// The way toward the viewer.
pub fn side(text: &str) -> Result<DVec3, &'static str> {
    let names = ["north", "east", "south", "west", "top"];
    let bearing = match names.iter().position(|name| name.eq_ignore_ascii_case(text.trim())) {
        Some(4) => return Ok(DVec3::Y),
        Some(quarter) => 90.0 * quarter as f64,
        None => {
            length(text).map_err(|_| "expected south, east, north, west, top, or a bearing such as 160")?
        }
    };
    let (east, north) = sin_cos(bearing);
    Ok(DVec3::new(east, 0.0, -north))
}

pub fn scale(text: &str) -> Result<f64, &'static str> {
    text.trim()
        .trim_start_matches("1:")
        .parse()
        .ok()
        .filter(|scale| (1e-3..=1e6).contains(scale))
        .ok_or("expected a scale such as 100 or 1:50")
}

pub fn shard(text: &str) -> Result<[usize; 2], &'static str> {
    let parts = text
        .split_once('/')
        .and_then(|(own, all)| Some([own.trim().parse().ok()?, all.trim().parse().ok()?]));
    parts
        .filter(|[own, all]| (1..=*all).contains(own) && *all <= 1_000_000)
        .ok_or("expected K/N with K from 1 to N, as in 2/8")
}

/// A latitude, and perhaps a longitude.
pub fn place(text: &str) -> Result<(f64, Option<f64>), &'static str> {
    let degrees =
        |text: &str, most: f64| text.trim().parse().ok().filter(|degrees: &f64| degrees.abs() <= most);
    let place = match text.split_once(',') {
        Some((latitude, longitude)) => degrees(latitude, 90.0).zip(degrees(longitude, 180.0).map(Some)),
        None => degrees(text, 90.0).map(|latitude| (latitude, None)),
    };
    place.ok_or("expected a latitude and perhaps a longitude, as in 51.5 or -33.9,151.2")
}

/// A year before the month is passed over.
pub fn date(text: &str) -> Result<Date, &'static str> {
    let numbers: Option<Vec<usize>> = text.trim().split('-').map(|part| part.parse().ok()).collect();
    let date = match numbers.as_deref() {
        Some(&([month, day] | [1000..=9999, month, day])) => Date::new(month, day).ok(),
        _ => None,
    };
    date.ok_or("expected a month and a day, as in 03-21")
}

/// An hour, and perhaps how far its clock is ahead of universal time.
pub fn time(text: &str) -> Result<(f64, Option<f64>), &'static str> {
    let (hour, zone) = text.split_at(text.find(['+', '-', 'Z']).unwrap_or(text.len()));
    let ahead = |sign: f64| {
        Moment::hour_of(&zone[1..]).filter(|&hours| hours <= 14.0).map(|hours| Some(sign * hours))
    };
    let zone = match zone {
        "" => Some(None),
        "Z" => Some(Some(0.0)),
        _ => ahead(if zone.starts_with('-') { -1.0 } else { 1.0 }),
    };
    Moment::hour_of(hour)
        .zip(zone)
        .ok_or("expected solar time, as in 14:30, or a clock's with its zone, as in 14:30+01:00")
}

//! Where the sun's centre is, unrefracted. Its declination comes from NREL's solar position algorithm.

use crate::base::angle::sin_cos;
use glam::DVec3;
use solar_positioning::time::JulianDate;
use solar_positioning::{Location, PreparedPositions, SolarPositions};
use std::fmt;

/// London's.
pub const USUAL_LATITUDE: f64 = 51.5;

/// Dates are those of 2026, half way between leap years. This is the Julian date at which it began.
const NEW_YEAR: f64 = 2_461_041.5;
/// Terrestrial less universal time in that year, in seconds.
const DELTA_T: f64 = 69.0;

const MONTH_LENGTHS: [usize; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const DEGREES_AN_HOUR: f64 = 15.0;

/// The days since the first of January.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Date(usize);

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("month {month} has no day {day}")]
pub struct NoSuchDate {
    month: usize,
    day: usize,
}

impl Date {
    pub const EQUINOX: Self = Self(79);
    const MONTHS: [&str; 12] = [
        "January",
        "February",
        "March",
        "April",
        "May",
        "June",
        "July",
        "August",
        "September",
        "October",
        "November",
        "December",
    ];

    /// Both count from 1. The 29th of February is taken for the day after the 28th.
    pub fn new(month: usize, day: usize) -> Result<Self, NoSuchDate> {
        match MONTH_LENGTHS.get(month.wrapping_sub(1)) {
            Some(&length) if (1..=length.max(29)).contains(&day) => {
                Ok(Self(MONTH_LENGTHS[..month - 1].iter().sum::<usize>() + day - 1))
            }
            _ => Err(NoSuchDate { month, day }),
        }
    }

    pub fn month_and_day(self) -> [usize; 2] {
        let mut date = [1, self.0 + 1];
        while date[1] > MONTH_LENGTHS[date[0] - 1] {
            date = [date[0] + 1, date[1] - MONTH_LENGTHS[date[0] - 1]];
        }
        date
    }

    pub fn later_by(self, days: usize) -> Self {
        Self((self.0 + days) % 365)
    }

    /// Over the new year, if need be.
    pub fn days_until(self, later: Self) -> usize {
        (later.0 + 365 - self.0) % 365
    }

    fn positions(self, universal_hour: f64) -> PreparedPositions {
        JulianDate::new(NEW_YEAR + self.0 as f64 + universal_hour / 24.0, DELTA_T)
            .and_then(|time| SolarPositions::new().for_time_from_julian(time))
            .expect("the algorithm covers our year")
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [month, day] = self.month_and_day();
        write!(f, "{day} {}", Self::MONTHS[month - 1])
    }
}

/// The sun's circle on one day, in solar time: it is highest at 12.
pub(super) struct Course {
    /// As sines and cosines.
    latitude: (f64, f64),
    declination: (f64, f64),
}

impl Course {
    /// The declination is that at an hour of universal time.
    pub fn new(latitude: f64, date: Date, universal_hour: f64) -> Self {
        Self {
            latitude: sin_cos(latitude),
            declination: sin_cos(date.positions(universal_hour).declination()),
        }
    }

    /// For how long the sun is over a height, in degrees.
    pub fn hours_above(&self, height: f64) -> f64 {
        let rise = sin_cos(height).0 - self.latitude.0 * self.declination.0;
        let cosine = rise / (self.latitude.1 * self.declination.1);
        2.0 * cosine.clamp(-1.0, 1.0).acos().to_degrees() / DEGREES_AN_HOUR
    }

    /// In the model's axes.
    pub fn toward(&self, hour: f64) -> DVec3 {
        let (sin_latitude, cos_latitude) = self.latitude;
        let (toward_pole, radius) = self.declination;
        let (west, toward_noon) = sin_cos((hour - 12.0) * DEGREES_AN_HOUR);
        DVec3::new(
            -radius * west,
            sin_latitude * toward_pole + cos_latitude * radius * toward_noon,
            sin_latitude * radius * toward_noon - cos_latitude * toward_pole,
        )
    }
}

/// A place, a date and a time of day.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub latitude: f64,
    pub date: Date,
    pub hour: f64,
    /// Without one, the hour is in solar time.
    pub clock: Option<Clock>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clock {
    /// East of Greenwich.
    pub longitude: f64,
    /// The hours by which it is ahead of universal time.
    pub zone: f64,
}

impl Moment {
    fn course(&self) -> Course {
        Course::new(self.latitude, self.date, self.clock.map_or(12.0, |clock| self.hour - clock.zone))
    }

    /// The hour at which the sun is highest.
    fn noon(&self) -> f64 {
        let Some(Clock { longitude, zone }) = self.clock else { return 12.0 };
        let on_equator = Location { latitude: 0.0, longitude };
        let Ok(sun) = self.date.positions(12.0 - zone).at(on_equator, 0.0, None) else { return 12.0 };
        let (up, level) = sin_cos(sun.elevation_angle());
        let east = level * sin_cos(sun.azimuth()).0;
        12.0 + east.atan2(up).to_degrees() / DEGREES_AN_HOUR
    }

    /// The hours of sunrise and sunset. They are equal in a polar night.
    pub fn daytime(&self) -> [f64; 2] {
        let noon = self.noon();
        let half = Self { hour: noon, ..*self }.course().hours_above(0.0) / 2.0;
        [noon - half, noon + half]
    }

    /// The sun's bearing from north toward east, and its height, in degrees.
    pub fn sun(&self) -> [f64; 2] {
        let way = self.course().toward(self.hour + 12.0 - self.noon());
        [way.x.atan2(-way.z).to_degrees().rem_euclid(360.0), way.y.clamp(-1.0, 1.0).asin().to_degrees()]
    }

    /// As [`Self::sun`], with the bearing from the model's −Z, from which true north lies so many degrees clockwise.
    pub fn sun_in_model(&self, true_north: f64) -> [f64; 2] {
        let [bearing, height] = self.sun();
        [(bearing + true_north).rem_euclid(360.0), height]
    }

    /// Reads `9`, `9.5` or `09:30`.
    pub fn hour_of(time: &str) -> Option<f64> {
        let (hours, minutes) = time.trim().split_once(':').unwrap_or((time.trim(), "0"));
        let minutes = minutes.parse::<u8>().ok().filter(|&minutes| minutes < 60)?;
        Some(hours.parse::<f64>().ok()? + f64::from(minutes) / 60.0)
            .filter(|hour| (0.0..=24.0).contains(hour))
    }

    /// As in `09:30`.
    pub fn time_of_day(hour: f64) -> String {
        let minutes = (hour * 60.0).round().rem_euclid(24.0 * 60.0) as u32;
        format!("{:02}:{:02}", minutes / 60, minutes % 60)
    }
}

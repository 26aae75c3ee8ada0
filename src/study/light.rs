//! The directions from which light comes, and what a point gets of them.

use super::shade::Shade;
use super::sun::{Course, Date};
use crate::base::cancel::{Cancel, Cancelled};
use crate::base::progress::Task;
use crate::geometry::SURVEY;
use crate::shape::quantised;
use glam::{DMat3, DVec3};
use rayon::prelude::*;
use std::f64::consts::PI;

/// About how many rays a thread casts between looks at whether it is still wanted.
const RAYS_IN_A_BATCH: usize = 8192;

#[derive(Clone, Copy)]
pub struct Sample {
    pub point: DVec3,
    pub normal: DVec3,
}

#[derive(Clone, Copy)]
pub struct Period {
    pub first: Date,
    pub days: usize,
    /// How many days one stands for.
    pub every: f64,
    /// The first and the last hour that count, in solar time.
    pub hours: [f64; 2],
    /// The sun counts from this height, in degrees.
    pub lowest: f64,
}

pub struct Light {
    /// Each with its weight: the hours that it stands for, or its luminance.
    directions: Vec<(DVec3, f64)>,
    up: DVec3,
    is_sky: bool,
}

impl Light {
    /// The hours that count of each day are divided into equal steps of about so many minutes.
    pub fn sun(latitude: f64, period: Period, minutes: f64) -> Self {
        let days = (period.days as f64 / period.every).ceil();
        let mut directions = Vec::new();
        for day in 0..days as usize {
            let date = period.first.later_by(((day as f64 + 0.5) * period.days as f64 / days) as usize);
            let course = Course::new(latitude, date, 12.0);
            let half = course.hours_above(period.lowest) / 2.0;
            let [first, last] = period.hours.map(|hour| hour.clamp(12.0 - half, 12.0 + half));
            let hours = last - first;
            let steps = (hours * 60.0 / minutes).ceil();
            let hour = |step: usize| first.midpoint(last) + hours * ((step as f64 + 0.5) / steps - 0.5);
            directions
                .extend((0..steps as usize).map(|step| (course.toward(hour(step)), hours / steps / days)));
        }
        Self { directions, up: DVec3::Y, is_sky: false }
    }

    /// The CIE overcast sky, in patches of equal size along a Fibonacci spiral.
    pub fn sky(patches: usize) -> Self {
        let golden_angle = PI * (3.0 - 5f64.sqrt());
        let patch = |index: usize| {
            let height = (index as f64 + 0.5) / patches as f64;
            let (sin, cos) = (index as f64 * golden_angle).sin_cos();
            let radius = (1.0 - height * height).sqrt();
            (DVec3::new(radius * sin, height, radius * cos), (1.0 + 2.0 * height) / 3.0)
        };
        let mut directions: Vec<(DVec3, f64)> = (0..patches).map(patch).collect();
        // Rays are quicker when each is near the last.
        for band in directions.chunks_mut(2 * patches.isqrt()) {
            band.sort_by(|(a, _), (b, _)| a.x.atan2(a.z).total_cmp(&b.x.atan2(b.z)));
        }
        Self { directions, up: DVec3::Y, is_sky: true }
    }

    /// From the model's axes to others.
    pub fn turned(mut self, turn: DMat3) -> Self {
        self.directions.iter_mut().for_each(|(way, _)| *way = turn * *way);
        Self { up: turn * self.up, ..self }
    }

    pub fn direction_count(&self) -> usize {
        self.directions.len()
    }

    /// What a surface could get at most, in hours or in percent.
    pub fn most(&self, normal: DVec3) -> f64 {
        if self.is_sky { self.open_sky(normal) } else { self.directions.iter().map(|(_, hours)| hours).sum() }
    }

    /// In percent: the luminance times the cosine, integrated over all the sky in front, against that for level ground.
    fn open_sky(&self, normal: DVec3) -> f64 {
        let tilt = normal.dot(self.up).clamp(-1.0, 1.0).acos();
        let (sin, cos) = tilt.sin_cos();
        100.0 * (PI / 6.0 * (1.0 + cos) + 4.0 / 9.0 * (sin + (PI - tilt) * cos)) / (7.0 * PI / 9.0)
    }

    /// In hours, or in percent.
    pub fn on(
        &self,
        samples: &[Sample],
        shade: &Shade,
        cancel: &Cancel,
        task: &Task,
    ) -> Result<Vec<f64>, Cancelled> {
        let mut values = vec![0.0; samples.len()];
        let batch = RAYS_IN_A_BATCH.div_ceil(self.directions.len().max(1));
        values.par_chunks_mut(batch).zip(samples.par_chunks(batch)).try_for_each(|(values, own)| {
            cancel.check()?;
            values.iter_mut().zip(own).for_each(|(value, sample)| *value = quantised(self.at(sample, shade)));
            task.advance(own.len() as f64 / samples.len() as f64);
            Ok(())
        })?;
        Ok(values)
    }

    /// A window's panel may lie a little within its wall, where either comes from a survey.
    fn at(&self, sample: &Sample, shade: &Shade) -> f64 {
        let value = self.just_at(sample, shade);
        if value > 0.0 || !self.is_sky {
            return value;
        }
        self.just_at(&Sample { point: sample.point + sample.normal * SURVEY, ..*sample }, shade)
    }

    fn just_at(&self, sample: &Sample, shade: &Shade) -> f64 {
        let rooms = shade.rooms_around(sample.point, self.up);
        let mut in_front = 0.0;
        let mut seen = 0.0;
        let mut last = None;
        let mut is_stopped = |way: DVec3| {
            last = shade.obstacle(sample.point, way, &rooms, last);
            last.is_some()
        };
        for &(way, weight) in &self.directions {
            let cosine = way.dot(sample.normal);
            if cosine.abs() < 1e-9 && !self.is_sky {
                // The sun at noon runs along a wall that faces east. Half of that step is on either side.
                seen += if is_stopped(way) { 0.0 } else { weight / 2.0 };
            } else if cosine > 0.0 {
                let weight = if self.is_sky { weight * cosine } else { weight };
                in_front += weight;
                seen += if is_stopped(way) { 0.0 } else { weight };
            }
        }
        match self.is_sky && seen > 0.0 {
            true => self.open_sky(sample.normal) * seen / in_front,
            false => seen,
        }
    }
}

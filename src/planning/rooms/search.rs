//! Finding the best layout of one outline, by successive halving: every scheme gets a rough trial, and fewer and fewer
//! get a finer one. A trial is a compass search, which moves walls by a step for as long as that helps.

use super::cost::cost;
use super::rules::{self, Breach, Fitted};
use super::scheme::{self, Aspect, Scheme};
use super::standards::{Need, needs};
use super::survey::{Outline, Survey};
use super::walls::{Start, Walls};
use crate::base::cancel::Cancel;
use crate::geometry::{Region, Result};
use crate::planning::brief::RoomBrief;
use crate::planning::pose::{Pose, ranked};
use crate::planning::shapes::{self, Rect};
use glam::DAffine2;

/// For each round: how many layouts go into it for each room, and the steps by which their walls move, in metres.
const ROUNDS: [(f64, &[f64]); 4] =
    [(3.0, &[0.6]), (1.0, &[0.6, 0.3]), (0.4, &[0.3, 0.15]), (0.0, &[0.15, 0.07, 0.03, 0.01])];
/// For each room, so many schemes are tried with their rows in every order.
const ORDERED: f64 = 6.0;
/// If the best layout costs more than this, and one more for each room, the search is made again with so many times the layouts.
const POOR: f64 = 4.5;
const THOROUGH: f64 = 4.0;
/// The most times in a row that one move is made.
const LONGEST_RUN: usize = 12;

pub struct Brief<'a> {
    pub outline: &'a Outline,
    /// Without the link.
    pub rooms: &'a [&'a RoomBrief],
    pub link: &'a RoomBrief,
    /// The room among them that the hall is a part of, if the link is a room to live in.
    pub host: Option<usize>,
    /// The height that a stair climbs.
    pub rise: f64,
}

/// A region for each room of a brief, and then one for its link unless that has a host.
pub struct Layout {
    pub plans: Vec<Region>,
    pub cost: f64,
}

struct Trial<'a> {
    scheme: Scheme,
    survey: &'a Survey,
    walls: Walls,
    cost: f64,
}

impl Trial<'_> {
    fn improve(&mut self, needs: &[Need], steps: &[f64]) {
        let moves = self.scheme.moves();
        for &step in steps {
            for &lines in &moves {
                if self.run(needs, lines, step) == 0 {
                    self.run(needs, lines, -step);
                }
            }
        }
    }

    /// Repeats a move while it helps, and gives how often it did.
    fn run(&mut self, needs: &[Need], lines: u32, step: f64) -> usize {
        for made in 0..LONGEST_RUN {
            let moved = self.walls.moved(lines, step);
            let settled = moved.settled(&self.scheme, self.survey);
            let cost = cost(&self.scheme, &settled, self.survey, needs, self.cost);
            if cost > self.cost - 1e-5 {
                return made;
            }
            (self.walls, self.cost) = (moved.with_hall_of(&settled), cost);
        }
        LONGEST_RUN
    }
}

/// The ways in which an outline is tried: with each of its sides at the back, if it may be entered there or beside it.
fn surveys(outline: &Outline, is_thorough: bool) -> Result<Vec<Survey>> {
    let size = Rect::around(outline.plan.points()).size();
    let mut surveys = Vec::new();
    for quarters in 0..4 {
        let turn = DAffine2::from_angle(f64::from(quarters) * std::f64::consts::FRAC_PI_2);
        let pose = Pose(DAffine2::from_cols(turn.x_axis.round(), turn.y_axis.round(), turn.translation));
        let sides = outline.entries.iter().flat_map(|entry| pose.seen_sides(&entry.sides));
        let is_at_back = |side: shapes::Side| shapes::direction(side).x > 0.7 && shapes::length(side) > 1.7;
        let is_deep = quarters % 2 == 1 && size.y > 1.15 * size.x;
        if quarters == 0 || is_thorough || is_deep || sides.into_iter().any(is_at_back) {
            let survey = Survey::new(outline, pose)?;
            surveys.extend((!surveys.iter().any(|earlier| survey.is_like(earlier))).then_some(survey));
        }
    }
    Ok(surveys)
}

fn first_trial<'a>(scheme: Scheme, survey: &'a Survey, needs: &[Need]) -> Option<Trial<'a>> {
    let start = Start { scheme: &scheme, survey, needs };
    let mut best: Option<(Walls, f64)> = None;
    for band in start.bands() {
        for wraps in [false].into_iter().chain(start.largest_end().map(|_| true)) {
            let walls = start.walls(band, wraps);
            let bound = best.map_or(f64::MAX, |(_, cost)| cost);
            let cost = cost(&scheme, &walls.settled(&scheme, survey), survey, needs, bound);
            if cost < bound {
                best = Some((walls, cost));
            }
        }
    }
    best.map(|(walls, cost)| Trial { scheme, survey, walls, cost })
}

impl Brief<'_> {
    pub fn solve(&self, cancel: &Cancel) -> Result<Fitted<Layout>> {
        if let Some(breach) = rules::of_outline(self.outline, self.rooms) {
            return Ok(Err(breach));
        }
        if self.rooms.len() <= usize::from(self.host.is_some()) {
            return self.judged(vec![self.outline.plan.clone()], 0.0);
        }
        let first = self.search(false, cancel)?;
        if first.as_ref().is_ok_and(|layout| layout.cost < POOR + self.rooms.len() as f64) {
            return Ok(first);
        }
        Ok(match (first, self.search(true, cancel)?) {
            (Ok(first), second) if second.as_ref().is_ok_and(|second| second.cost < first.cost) => second,
            (Ok(first), _) => Ok(first),
            (Err(_), second) => second,
        })
    }

    fn search(&self, is_thorough: bool, cancel: &Cancel) -> Result<Fitted<Layout>> {
        let mut needs: Vec<(usize, Need)> =
            needs(self.rooms, self.outline.plan.area(), self.rise).into_iter().enumerate().collect();
        needs.sort_by_key(|(_, need)| -ranked(need.target));
        let (order, needs): (Vec<usize>, Vec<Need>) = needs.into_iter().unzip();
        let surveys = surveys(self.outline, is_thorough)?;
        let aspects: Vec<Aspect> = surveys.iter().map(Aspect::of).collect();
        let mut samples = Vec::new();
        for (survey, aspect) in surveys.iter().zip(&aspects) {
            cancel.check()?;
            for scheme in scheme::unordered(aspect, &needs, is_thorough) {
                let sample = scheme
                    .ordered(aspect, &needs)
                    .next()
                    .and_then(|first| first_trial(first, survey, &needs));
                samples.extend(sample.map(|sample| (sample, scheme, aspect)));
            }
        }
        // With many more schemes, as in a house, the first placings tell less.
        let breadth =
            if is_thorough { THOROUGH } else { 1.0 } * (1.0 + samples.len() as f64 / 600.0).min(4.0);
        let so_many = |each: f64| ((each * breadth * needs.len() as f64) as usize).max(1);
        samples.sort_by_cached_key(|(sample, ..)| ranked(sample.cost));
        let mut trials = Vec::new();
        for (sample, scheme, aspect) in samples.into_iter().take(so_many(ORDERED)) {
            let others = scheme.ordered(aspect, &needs).skip(1);
            trials.extend(others.filter_map(|other| first_trial(other, sample.survey, &needs)));
            trials.push(sample);
        }
        for (each, steps) in ROUNDS {
            cancel.check()?;
            trials.sort_by_cached_key(|trial| ranked(trial.cost));
            trials.truncate(so_many(ROUNDS[0].0));
            trials.iter_mut().take(so_many(each)).for_each(|trial| trial.improve(&needs, steps));
        }
        let mut first_breach = None;
        for (rank, trial) in trials.iter_mut().take(so_many(ROUNDS[1].0)).enumerate() {
            if rank > 0 {
                trial.improve(&needs, ROUNDS[3].1);
            }
            match self.realised(trial, &order)? {
                Ok(layout) => return Ok(Ok(layout)),
                Err(Breach::NoLayout) => {}
                Err(breach) => first_breach = first_breach.or(Some(breach)),
            }
        }
        Ok(Err(first_breach.unwrap_or(Breach::NoLayout)))
    }

    /// `order` has the place in the brief of each room of the scheme.
    fn realised(&self, trial: &Trial, order: &[usize]) -> Result<Fitted<Layout>> {
        let Trial { scheme, survey, walls, cost } = trial;
        let hall = self.host.unwrap_or(order.len());
        let mut rects = walls.settled(scheme, survey).rects(scheme, order.len());
        rects.iter_mut().for_each(|(room, _)| *room = order.get(*room).copied().unwrap_or(hall));
        let count = order.len() + usize::from(self.host.is_none());
        let plans = shapes::carved(&survey.pose.seen_region(&self.outline.plan)?, count, &rects)?;
        let Some(plans) = plans.into_iter().collect::<Option<Vec<Region>>>() else {
            return Ok(Err(Breach::NoLayout));
        };
        self.judged(plans.iter().map(|plan| survey.pose.placed_region(plan)).collect::<Result<_>>()?, *cost)
    }

    fn judged(&self, plans: Vec<Region>, cost: f64) -> Result<Fitted<Layout>> {
        let covered: f64 = plans.iter().map(Region::area).sum();
        let is_whole = (covered - self.outline.plan.area()).abs() < 1e-5 * covered;
        if !is_whole || plans.iter().any(|plan| plan.pieces().len() > 1) {
            return Ok(Err(Breach::NoLayout));
        }
        let hall = self.host.unwrap_or(self.rooms.len());
        for (index, plan) in plans.iter().enumerate() {
            let room = self.rooms.get(index).copied().unwrap_or(self.link);
            let link = (index != hall).then_some((self.link, &plans[hall]));
            if let Some(breach) = rules::of_room(self.outline, (room, plan), link)? {
                return Ok(Err(breach));
            }
        }
        Ok(Ok(Layout { plans, cost }))
    }
}

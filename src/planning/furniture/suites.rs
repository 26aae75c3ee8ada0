//! Pieces that stand together, and which of those each room wants. In a suite's own axes, x runs along the wall from 0
//! and y into the room. Lengths are in metres.

use super::catalogue::{Catalogue, Model};
use crate::planning::rooms::Purpose;
use crate::planning::shapes::Rect;
use Priority::{Extra, Needed, Usual};
use glam::{DVec2, dvec2};

/// Clear of the skirting.
const OFF_THE_WALL: f64 = 0.02;
/// A bedroom with less floor, in square metres, has a single bed.
const DOUBLE_BEDROOM: f64 = 10.5;
/// How far a chair is pushed under its table.
const TUCKED: f64 = -0.02;

/// What a living room is used for besides, since its home has no room for that.
#[derive(Clone, Copy, Default)]
pub struct Serves {
    pub cooking: bool,
    pub eating: bool,
}

#[derive(Clone, Copy)]
pub struct Member {
    pub model: Model,
    pub rect: Rect,
    pub height: f64,
    /// The way that its front faces.
    pub facing: DVec2,
}

#[derive(Clone, Default)]
pub struct Suite {
    pub members: Vec<Member>,
    /// The floor that is needed to use it. Each must be clear, and can be shared.
    pub clear: Vec<Rect>,
    /// It is higher for a makeshift.
    pub cost: f64,
}

/// The cost of each metre from something. A negative one keeps a suite away from it.
#[derive(Clone, Copy, Default)]
pub struct Liking {
    pub corner: f64,
    pub middle: f64,
    pub window: f64,
    pub door: f64,
    /// The suite that was placed before it.
    pub previous: f64,
    /// It must face the first suite.
    pub faces_first: bool,
}

pub struct Want {
    /// Any one will do.
    pub suites: Vec<Suite>,
    pub liking: Liking,
    pub priority: Priority,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Priority {
    /// The designer is told if the room lacks it, by this name.
    Needed(&'static str),
    Usual,
    Extra,
}

impl Priority {
    pub fn cost_without(self) -> f64 {
        match self {
            Self::Needed(_) => 200.0,
            Self::Usual => 20.0,
            Self::Extra => 3.0,
        }
    }
}

impl Suite {
    pub fn bounds(&self) -> Rect {
        self.members.iter().map(|member| member.rect).fold(Rect::NOTHING, Rect::with)
    }

    /// Whether it is its own mirror image.
    pub fn is_symmetrical(&self) -> bool {
        let sum = 2.0 * self.bounds().centre().x;
        let mirrors =
            |one: Rect, other: Rect| (one.min.x + other.max.x - sum).abs() < 1e-3 && one.min.y == other.min.y;
        self.members.iter().all(|one| {
            self.members.iter().any(|other| one.model == other.model && mirrors(one.rect, other.rect))
        }) && self.clear.iter().all(|&one| self.clear.iter().any(|&other| mirrors(one, other)))
    }

    fn costing(self, cost: f64) -> Self {
        Self { cost, ..self }
    }

    fn clearing(mut self, along: [f64; 2], out: [f64; 2]) -> Self {
        self.clear.push(Rect::new(along, out));
        self
    }

    fn clear_in_front(self, depth: f64) -> Self {
        let Rect { min, max } = self.bounds();
        self.clearing([min.x, max.x], [max.y, max.y + depth])
    }
}

impl Catalogue {
    /// With the least corner of its footprint at a point.
    fn member(&self, model: Model, corner: DVec2, facing: DVec2) -> Member {
        let size = self.size(model);
        let footprint = if facing.x == 0.0 { dvec2(size.x, size.z) } else { dvec2(size.z, size.x) };
        Member { model, rect: Rect { min: corner, max: corner + footprint }, height: size.y, facing }
    }

    /// Side by side, with their backs to the wall.
    fn row(&self, models: &[Model]) -> Suite {
        let mut members: Vec<Member> = Vec::new();
        for &model in models {
            let start = members.last().map_or(0.0, |last| last.rect.max.x + 0.002);
            members.push(self.member(model, dvec2(start, OFF_THE_WALL), DVec2::Y));
        }
        Suite { members, ..Suite::default() }
    }

    /// With its head to the wall, and a way of some width along each of its sides that has a table.
    fn bed(&self, bed: Model, tables: usize, way: f64) -> Suite {
        let mut suite = self
            .row(&[Model::BedsideTable, bed, Model::BedsideTable][usize::from(tables == 0)..2 + tables / 2]);
        let Rect { min, max } = suite.members[tables.min(1)].rect;
        let out = [OFF_THE_WALL + self.size(Model::BedsideTable).z, max.y];
        suite = suite.clearing([min.x - way, min.x], out);
        if tables == 2 { suite.clearing([max.x, max.x + way], out) } else { suite }
    }

    fn lounge(&self, has_armchair: bool) -> Suite {
        let mut suite = self.row(&[Model::Sofa]);
        let sofa = suite.bounds();
        let table = self.member(
            Model::CoffeeTable,
            dvec2(sofa.centre().x - self.size(Model::CoffeeTable).x / 2.0, sofa.max.y + 0.4),
            DVec2::Y,
        );
        suite.members.push(table);
        let chair = dvec2(sofa.max.x + 0.05, table.rect.centre().y - self.size(Model::Armchair).x / 2.0);
        suite.members.extend(has_armchair.then(|| self.member(Model::Armchair, chair, DVec2::NEG_X)));
        suite.clearing([sofa.min.x - 0.15, sofa.max.x], [sofa.max.y, table.rect.max.y + 0.45])
    }

    /// With one end of the table to the wall, or else the whole of it standing free.
    fn dining(&self, stands_free: bool, behind_chairs: f64) -> Suite {
        let (table, chair) = (self.size(Model::DiningTable), self.size(Model::Chair));
        let start = if stands_free { 0.6 } else { OFF_THE_WALL };
        let top = self.member(Model::DiningTable, dvec2(chair.z - TUCKED, start), DVec2::X);
        let seats = (table.x / 0.62).floor().clamp(1.0, 6.0);
        let mut suite = Suite { members: vec![top], ..Suite::default() };
        for (x, facing) in [(0.0, DVec2::X), (top.rect.max.x - TUCKED, DVec2::NEG_X)] {
            let at = |seat: usize| dvec2(x, start + table.x * (seat as f64 + 0.5) / seats - chair.x / 2.0);
            suite.members.extend((0..seats as usize).map(|seat| self.member(Model::Chair, at(seat), facing)));
        }
        let (width, out) = (suite.bounds().max.x, [start, top.rect.max.y]);
        suite.clearing([-behind_chairs, 0.0], out).clearing([width, width + behind_chairs], out)
    }

    /// With its long side to the wall, and chairs along the other.
    fn side_table(&self, table: Model, seats: usize) -> Suite {
        let mut suite = self.row(&[table]);
        let (top, chair) = (suite.bounds(), self.size(Model::Chair));
        let at = |seat: usize| {
            dvec2(top.max.x * (seat as f64 + 0.5) / seats as f64 - chair.x / 2.0, top.max.y - TUCKED)
        };
        suite.members.extend((0..seats).map(|seat| self.member(Model::Chair, at(seat), DVec2::NEG_Y)));
        suite.clear_in_front(0.3)
    }

    fn kitchen(&self) -> Want {
        use Model::{Cooker, Fridge, Sink, Worktop};
        let runs: [(&[Model], f64); 4] = [
            (&[Fridge, Worktop, Sink, Worktop, Cooker, Worktop], 0.0),
            (&[Fridge, Sink, Worktop, Cooker, Worktop], 1.0),
            (&[Fridge, Sink, Worktop, Cooker], 3.0),
            (&[Fridge, Sink, Cooker], 7.0),
        ];
        let suites = runs.map(|(models, cost)| self.row(models).clear_in_front(1.0).costing(cost)).into();
        Want {
            suites,
            liking: Liking { corner: 1.0, window: -0.5, ..Liking::default() },
            priority: Needed("kitchen"),
        }
    }

    fn table(&self, priority: Priority, previous: f64) -> Want {
        let suites = vec![
            self.dining(true, 0.45),
            self.dining(false, 0.4).costing(0.5),
            self.dining(false, 0.25).costing(2.0),
            self.side_table(Model::DiningTable, 2).costing(4.0),
        ];
        Want { suites, liking: Liking { previous, middle: 0.1, ..Liking::default() }, priority }
    }

    fn bedroom(&self, area: f64) -> Vec<Want> {
        use Model::{DoubleBed, SingleBed, Wardrobe};
        let is_double = area >= DOUBLE_BEDROOM;
        let mut beds =
            vec![self.bed(SingleBed, 1, 0.6).costing(8.0), self.bed(SingleBed, 0, 0.5).costing(11.0)];
        if is_double {
            let both_sides = |way: f64, foot: f64| self.bed(DoubleBed, 2, way).clear_in_front(foot);
            beds.extend([
                both_sides(0.7, 0.7),
                both_sides(0.5, 0.6).costing(1.0),
                self.bed(DoubleBed, 1, 0.6).clear_in_front(0.6).costing(5.0),
            ]);
        }
        let liking = if is_double {
            Liking { middle: 0.5, ..Liking::default() }
        } else {
            Liking { corner: 1.0, ..Liking::default() }
        };
        let wardrobes = [(2, if area > 13.0 { 0.0 } else { 2.0 }), (1, 1.0)];
        let wardrobes = wardrobes
            .map(|(count, cost)| self.row(&[Wardrobe; 2][..count]).clear_in_front(0.6).costing(cost));
        vec![
            Want { suites: beds, liking: Liking { door: -0.3, ..liking }, priority: Needed("bed") },
            Want {
                suites: wardrobes.into(),
                liking: Liking { corner: 1.5, window: -0.2, ..Liking::default() },
                priority: Usual,
            },
            self.desk(Extra),
        ]
    }

    fn desk(&self, priority: Priority) -> Want {
        Want {
            suites: vec![self.side_table(Model::Desk, 1)],
            liking: Liking { corner: 0.5, window: 0.4, ..Liking::default() },
            priority,
        }
    }

    fn fixture(&self, model: Model, width: f64, needed: &'static str) -> Want {
        let with_room = |width: f64, depth: f64| {
            let suite = self.row(&[model]);
            let bounds = suite.bounds();
            let half = (width / 2.0).max(bounds.size().x / 2.0);
            suite.clearing(
                [bounds.centre().x - half, bounds.centre().x + half],
                [bounds.max.y - 0.1, bounds.max.y + depth],
            )
        };
        let suites = vec![with_room(width, 0.6), with_room(width - 0.15, 0.45).costing(2.0)];
        Want {
            suites,
            liking: Liking { corner: 0.3, door: -0.5, ..Liking::default() },
            priority: Needed(needed),
        }
    }

    fn bathroom(&self) -> Want {
        let entered = |model: Model| {
            let suite = self.row(&[model]);
            let Rect { max, .. } = suite.bounds();
            suite.clearing([(max.x - 0.85).max(0.0), max.x], [max.y, max.y + 0.6])
        };
        let suites = vec![entered(Model::Bath), entered(Model::Shower).costing(3.0)];
        Want {
            suites,
            liking: Liking { corner: 4.0, door: -0.3, ..Liking::default() },
            priority: Needed("bath or shower"),
        }
    }

    /// In the order in which they are placed. `area` is the room's.
    pub fn wants(&self, purpose: Purpose, area: f64, serves: Serves) -> Vec<Want> {
        let [wc, basin] = [(Model::Wc, 0.75, "WC"), (Model::Basin, 0.65, "basin")]
            .map(|(model, width, name)| self.fixture(model, width, name));
        let sideboard = |faces_first: bool| Want {
            suites: vec![self.row(&[Model::Sideboard]).clear_in_front(0.6)],
            liking: Liking { middle: 0.1, faces_first, ..Liking::default() },
            priority: Extra,
        };
        match purpose {
            Purpose::Living => {
                let suites = vec![self.lounge(true), self.lounge(false).costing(1.5)];
                let lounge = Want {
                    suites,
                    liking: Liking { window: 0.8, middle: 0.1, ..Liking::default() },
                    priority: Needed("sofa"),
                };
                let kitchen = serves.cooking.then(|| self.kitchen());
                let table = serves.eating.then(|| self.table(Usual, if serves.cooking { 0.5 } else { -0.2 }));
                [lounge].into_iter().chain(kitchen).chain(table).chain([sideboard(true)]).collect()
            }
            Purpose::Dining => vec![self.table(Needed("table"), 0.0), sideboard(false)],
            Purpose::Kitchen => {
                [self.kitchen()].into_iter().chain((area > 11.0).then(|| self.table(Extra, 0.0))).collect()
            }
            Purpose::Bedroom => self.bedroom(area),
            Purpose::Study => vec![self.desk(Needed("desk")), sideboard(false)],
            Purpose::Bathroom => vec![self.bathroom(), wc, basin],
            Purpose::Wc => vec![wc, Want { priority: Usual, ..basin }],
            Purpose::Stair | Purpose::Lift | Purpose::Other => Vec::new(),
        }
    }
}

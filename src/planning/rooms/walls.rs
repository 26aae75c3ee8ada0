//! Where the lines between a scheme's rooms lie.

use super::scheme::{BACK, FRONT, PASSAGE, Scheme};
use super::standards::{Need, PARTITION};
use super::survey::Survey;
use crate::planning::brief::MOST_ROOMS;
use crate::planning::shapes::Rect;
use smallvec::SmallVec;

/// In metres, to the middles of the walls: the width of a hall, and the wall that a door needs.
pub const HALL: f64 = 1.25;
pub const DOORWAY: f64 = 1.15;
/// The depth of a row of bathrooms.
const SERVICE_ROW: f64 = 2.15;
/// A wall that comes so near to another's line, or to a corner of the outline, goes onto it.
const JOG: f64 = 0.45;
/// A line that stands for no wall: the room goes on to the outline.
const FAR: f64 = 1e7;

/// The places of the lines in [`Walls`]: the hall's back, front, left and right, and then those across each row.
const HALL_Y: [usize; 2] = [0, 1];
const HALL_X: [usize; 2] = [2, 3];
const FIRST_CUT: usize = 4;

/// A coordinate for each line. A row of n rooms has n + 1 lines.
#[derive(Clone, Copy)]
pub struct Walls([f64; FIRST_CUT + MOST_ROOMS + 4]);

/// A bit for each line that moves.
pub type Move = u32;

impl Scheme {
    fn first_cut(&self, row: usize) -> usize {
        FIRST_CUT + row * (self.rows[BACK].len() + 1)
    }

    /// The line at one end of a row.
    fn outer_cut(&self, row: usize, side: usize) -> usize {
        self.first_cut(row) + side * self.rows[row].len()
    }

    /// The sets of lines that are worth moving together.
    pub fn moves(&self) -> SmallVec<[Move; 32]> {
        let mut moves = SmallVec::<[Move; 32]>::new();
        let bit_if = |is_set: bool, line: usize| Move::from(is_set) << line;
        let along = [BACK, FRONT].map(|row| bit_if(!self.rows[row].is_empty(), HALL_Y[row]));
        moves.extend([along[BACK] | along[FRONT], along[BACK], along[FRONT]]);
        let across = [0, 1].map(|side| bit_if(self.ends[side].is_some(), HALL_X[side]));
        for (side, hall) in across.into_iter().enumerate() {
            let outer = [BACK, FRONT].map(|row| bit_if(self.reaches(side, row), self.outer_cut(row, side)));
            moves.extend([hall | outer[BACK] | outer[FRONT], hall | outer[BACK], hall]);
        }
        for row in [BACK, FRONT] {
            let (first, count) = (self.first_cut(row), self.rows[row].len());
            let cuts = usize::from(!self.reaches(0, row))..count + usize::from(self.reaches(1, row));
            let lines = |cuts: std::ops::Range<usize>| cuts.fold(0, |lines, cut| lines | 1 << (first + cut));
            let hall =
                [0, 1].map(|side| if row == BACK && self.reaches(side, row) { across[side] } else { 0 });
            for cut in cuts.clone() {
                moves.extend([
                    lines(cut..cut + 1),
                    lines(cuts.start..cut + 1) | hall[0],
                    lines(cut..cuts.end) | hall[1],
                ]);
            }
            moves.push(lines(cuts) | hall[0] | hall[1]);
        }
        moves.sort_unstable();
        moves.dedup();
        moves.retain(|lines| *lines != 0);
        moves
    }
}

impl Walls {
    pub fn moved(mut self, mut lines: Move, by: f64) -> Self {
        while lines != 0 {
            self.0[lines.trailing_zeros() as usize] += by;
            lines &= lines - 1;
        }
        self
    }

    /// With the hall long enough for every door, and with no small jogs.
    pub fn settled(mut self, scheme: &Scheme, survey: &Survey) -> Self {
        let snap = |line: &mut f64, axis: usize| {
            *line = survey.corners[axis]
                .iter()
                .copied()
                .find(|corner| (corner - *line).abs() < JOG)
                .unwrap_or(*line);
        };
        for row in [BACK, FRONT] {
            snap(&mut self.0[HALL_Y[row]], 1);
        }
        if !survey.corners[0].is_empty() {
            self.0[HALL_X[0]..=scheme.outer_cut(FRONT, 1)].iter_mut().for_each(|line| snap(line, 0));
        }
        for (side, outward) in [(0, -1.0), (1, 1.0)] {
            let mut end = self.0[HALL_X[side]] * outward;
            for row in [BACK, FRONT].into_iter().filter(|&row| !scheme.rows[row].is_empty()) {
                let outer = scheme.outer_cut(row, side);
                let inner = if side == 0 { outer + 1 } else { outer - 1 };
                let is_passage = scheme.rows[row][side * (scheme.rows[row].len() - 1)] == PASSAGE;
                end = end.max(if is_passage {
                    self.0[outer] * outward
                } else {
                    self.0[inner] * outward + DOORWAY
                });
            }
            let end = end * outward;
            self.0[HALL_X[side]] = end;
            for row in [BACK, FRONT] {
                let outer = &mut self.0[scheme.outer_cut(row, side)];
                if (*outer - end).abs() < JOG {
                    *outer = end;
                }
            }
        }
        self
    }

    /// Where the search goes on from: as they were, but with the hall's ends where they have settled.
    pub fn with_hall_of(mut self, settled: &Self) -> Self {
        HALL_X.into_iter().for_each(|line| self.0[line] = settled.0[line]);
        self
    }

    pub fn hall(&self) -> Rect {
        Rect::new(HALL_X.map(|line| self.0[line]), HALL_Y.map(|line| self.0[line]))
    }

    fn band(&self, row: usize) -> [f64; 2] {
        if row == BACK { [-FAR, self.0[HALL_Y[BACK]]] } else { [self.0[HALL_Y[FRONT]], FAR] }
    }

    pub fn in_row(&self, scheme: &Scheme, row: usize, place: usize) -> Rect {
        let cut = scheme.first_cut(row) + place;
        Rect::new([self.0[cut], self.0[cut + 1]], self.band(row))
    }

    /// The part of an end room that is in a row, or else beside the hall.
    pub fn at_end(&self, scheme: &Scheme, side: usize, row: Option<usize>) -> Rect {
        let line = self.0[row.map_or(HALL_X[side], |row| scheme.outer_cut(row, side))];
        let band = row.map_or(HALL_Y.map(|line| self.0[line]), |row| self.band(row));
        Rect::new(if side == 0 { [-FAR, line] } else { [line, FAR] }, band)
    }

    /// Each with the number of its room. The hall has the number `hall`.
    pub fn rects(&self, scheme: &Scheme, hall: usize) -> Vec<(usize, Rect)> {
        let mut rects = vec![(hall, self.hall())];
        for row in [BACK, FRONT] {
            for (place, &room) in scheme.rows[row].iter().enumerate() {
                rects.push((
                    if room == PASSAGE { hall } else { room as usize },
                    self.in_row(scheme, row, place),
                ));
            }
        }
        for (side, end) in scheme.ends.iter().enumerate() {
            let Some(end) = end else { continue };
            let parts =
                [None].into_iter().chain([BACK, FRONT].into_iter().filter(|&row| end.reaches[row]).map(Some));
            rects.extend(parts.map(|row| (end.room as usize, self.at_end(scheme, side, row))));
        }
        rects
    }
}

/// A first placing of a scheme's lines, by the areas of its rooms.
pub struct Start<'a> {
    pub scheme: &'a Scheme,
    pub survey: &'a Survey,
    pub needs: &'a [Need],
}

impl Start<'_> {
    fn need(&self, room: u8) -> Option<&Need> {
        self.needs.get(room as usize)
    }

    /// The places to try for the hall's back and front.
    pub fn bands(&self) -> SmallVec<[[f64; 2]; 6]> {
        let Self { scheme, survey, .. } = self;
        let Rect { min, max } = survey.bounds;
        // An end flat wraps round its corridor, and so reaches further back than its door.
        let doors = survey.entries.iter().flat_map(|(walls, _)| walls).filter(|wall| wall.size().y == 0.0);
        let back = doors.map(|wall| wall.min.y).filter(|&y| y < min.y + 2.0).fold(min.y, f64::max);
        let rooms_in = |row: usize| {
            let ends = scheme.ends.iter().flatten().filter(move |end| !end.reaches[1 - row]);
            scheme.rows[row]
                .iter()
                .copied()
                .chain(ends.map(|end| end.room))
                .filter_map(|room| self.need(room))
        };
        let areas = [BACK, FRONT].map(|row| rooms_in(row).map(|need| need.target).sum::<f64>());
        let is_deep = [BACK, FRONT].map(|row| rooms_in(row).any(|need| need.is_day || need.size[1] > 3.0));
        let by_area = |width: f64| back + (max.y - back - width) * areas[BACK] / (areas[BACK] + areas[FRONT]);
        let mut bands = SmallVec::new();
        if scheme.rows[FRONT].is_empty() {
            bands.push([-FAR, FAR]);
        } else if scheme.rows[BACK].is_empty() {
            let deepest = if is_deep[BACK] { by_area(0.0) } else { back + 3.0 };
            let shallowest = if areas[BACK] > 0.0 { SERVICE_ROW } else { HALL + 0.2 };
            bands.extend([back + shallowest, deepest].map(|front| [-FAR, front]));
        } else {
            let near = match is_deep {
                [false, _] => back + SERVICE_ROW,
                [true, false] => max.y - SERVICE_ROW - 0.2 - HALL,
                [true, true] => by_area(HALL),
            };
            bands.push([near, near + HALL]);
            let inner = survey.corners[1].iter().filter(|&&y| y > back + SERVICE_ROW).take(2);
            bands.extend(inner.flat_map(|&y| [[y - HALL, y], [y, y + HALL]]));
        }
        bands
    }

    /// With `wraps`, the largest end room takes what the rows do not need, and is no rectangle.
    pub fn walls(&self, band: [f64; 2], wraps: bool) -> Walls {
        let Self { scheme, survey, .. } = self;
        let mut walls = Walls([0.0; _]);
        (walls.0[HALL_Y[BACK]], walls.0[HALL_Y[FRONT]]) = band.into();
        let taker = self.largest_end().filter(|_| wraps);
        let ends = [0, 1].map(|side| self.end_line(&walls, side, taker == Some(side)));
        for row in [BACK, FRONT] {
            let limits =
                [0, 1].map(|side| if scheme.reaches(side, row) { ends[side] } else { [-FAR, FAR][side] });
            self.divide_row(&mut walls, row, limits, taker.filter(|&side| scheme.reaches(side, row)));
        }
        for side in 0..2 {
            walls.0[HALL_X[side]] =
                if taker == Some(side) { survey.bounds.centre().x + [1e3, -1e3][side] } else { ends[side] };
        }
        if scheme.rows[FRONT].is_empty() {
            return walls;
        }
        walls.with_hall_of(&walls.settled(scheme, survey))
    }

    /// The side of the largest end room that grows, if it has a row to wrap round.
    pub fn largest_end(&self) -> Option<usize> {
        let room = |side: usize| self.scheme.ends[side].map(|end| end.room as usize);
        let growing = (0..2).filter(|&side| room(side).is_some_and(|room| self.needs[room].grows));
        growing.min_by_key(|&side| room(side)).filter(|_| !self.scheme.rows[FRONT].is_empty())
    }

    fn end_line(&self, walls: &Walls, side: usize, wraps: bool) -> f64 {
        let Some(end) = self.scheme.ends[side] else { return [-FAR, FAR][side] };
        let need = &self.needs[end.room as usize];
        let band =
            [BACK, FRONT].map(|row| if end.reaches[row] { [-FAR, FAR][row] } else { walls.0[HALL_Y[row]] });
        let whole = self.survey.piece(Rect::new([-FAR, FAR], band));
        let narrowest = (need.size[0] + PARTITION) * whole.area / whole.bounds.size().x;
        let area = narrowest.max(need.target * if wraps { 0.85 } else { 1.0 });
        self.survey.right_of(band, -FAR, if side == 0 { area } else { whole.area - area })
    }

    /// `taker` is the side whose end room takes what the row does not need.
    fn divide_row(&self, walls: &mut Walls, row: usize, [from, to]: [f64; 2], taker: Option<usize>) {
        let (rooms, band) = (&self.scheme.rows[row], walls.band(row));
        let first = self.scheme.first_cut(row);
        let whole = self.survey.piece(Rect::new([from, to], band));
        let depth = whole.area / whole.bounds.size().x.max(1.0);
        let wanted = |&room: &u8| {
            self.need(room).map_or(HALL * depth, |need| need.target.max((need.size[0] + PARTITION) * depth))
        };
        let stretches = |room: &&u8| self.need(**room).is_some();
        let spare = whole.area - rooms.iter().map(wanted).sum::<f64>();
        let is_service = rooms.iter().all(|&room| self.need(room).is_none_or(|need| !need.grows));
        let taker = taker.filter(|_| is_service && spare > 0.0);
        let scale = if taker.is_some() {
            1.0
        } else {
            1.0 + spare / rooms.iter().filter(stretches).map(wanted).sum::<f64>()
        };
        let mut area = if taker == Some(0) { spare } else { 0.0 };
        walls.0[first] = if taker == Some(0) { self.survey.right_of(band, from, area) } else { from };
        for (place, room) in rooms.iter().enumerate() {
            area += wanted(room) * if stretches(&room) { scale } else { 1.0 };
            walls.0[first + place + 1] = self.survey.right_of(band, from, area.max(0.0));
        }
        if taker != Some(1) {
            walls.0[first + rooms.len()] = to;
        }
    }
}

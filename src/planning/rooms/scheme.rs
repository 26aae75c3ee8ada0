//! Which room goes where round the hall.
//!
//! ```text
//! ┌────────┬───────┬───────┐
//! │        │ front │ front │   The hall runs along x, and the entrance is usually at the back, where y is least.
//! │        ├───────┴┬──────┤
//! │  end   │  hall  │      │   An end room may reach into either row. Here the left one reaches into both,
//! │        │   ┌────┤ end  │   and the right one only into the back row.
//! │        │   │back│      │
//! └────────┴─ ─┴────┴──────┘   The passage through the back row is a part of the hall.
//! ```

use super::standards::Need;
use super::survey::Survey;
use crate::planning::shapes::Rect;
use smallvec::SmallVec;

pub const BACK: usize = 0;
pub const FRONT: usize = 1;
/// It stands in the back row in place of a room's number.
pub const PASSAGE: u8 = u8::MAX;

/// In metres, of facade for each day room of a row.
const FRONTAGE: f64 = 2.1;
/// With more rooms than these, only some are tried at the ends, and only some ways of sharing the rest between the rows.
const MOST_END_ROOMS: usize = 6;
const MOST_FREELY_SHARED: usize = 6;

/// The numbers of its rooms, from left to right.
pub type Row = SmallVec<[u8; 8]>;

#[derive(Clone, Copy, PartialEq)]
pub struct End {
    pub room: u8,
    /// Whether it reaches into the back row and into the front row.
    pub reaches: [bool; 2],
}

#[derive(Clone)]
pub struct Scheme {
    pub rows: [Row; 2],
    /// Left and right.
    pub ends: [Option<End>; 2],
}

impl Scheme {
    pub fn reaches(&self, side: usize, row: usize) -> bool {
        self.ends[side].is_some_and(|end| end.reaches[row])
    }
}

/// Where an outline has daylight and entries, roughly.
pub struct Aspect {
    /// For the back and the front: how many day rooms fit side by side.
    rows: [usize; 2],
    /// For the left and the right.
    is_side_lit: [bool; 2],
    is_entered_at_side: [bool; 2],
    is_entered_at_back: bool,
}

impl Aspect {
    pub fn of(survey: &Survey) -> Self {
        let centre = survey.bounds.centre();
        // The length of the walls that run along an axis, on one side of the centre.
        let length = |walls: &[Rect], axis: usize, side: usize| -> f64 {
            let is_there = |wall: &&Rect| usize::from(wall.min[1 - axis] > centre[1 - axis]) == side;
            walls.iter().filter(is_there).map(|wall| wall.size()[axis]).sum()
        };
        let is_entered = |axis, side| survey.entries.iter().any(|(walls, _)| length(walls, axis, side) > 0.5);
        Self {
            rows: [BACK, FRONT].map(|row| (length(&survey.facade, 0, row) / FRONTAGE) as usize),
            is_side_lit: [0, 1].map(|side| length(&survey.facade, 1, side) > 1.5),
            is_entered_at_side: [0, 1].map(|side| is_entered(1, side)),
            is_entered_at_back: is_entered(0, BACK),
        }
    }

    fn has_light(&self, needs: &[Need], scheme: &Scheme) -> bool {
        let is_day = |room: u8| room != PASSAGE && needs[room as usize].is_day;
        let is_row_lit = |row: usize| {
            let rooms = &scheme.rows[row];
            let is_lit_from_side = |side: usize| self.is_side_lit[side] && !scheme.reaches(side, row);
            let needs_frontage = |&(place, &room): &(usize, &u8)| {
                let is_last = place + 1 == rooms.len();
                is_day(room) && !(place == 0 && is_lit_from_side(0)) && !(is_last && is_lit_from_side(1))
            };
            rooms.iter().enumerate().filter(needs_frontage).count() <= self.rows[row]
        };
        let is_end_lit = |side: usize| {
            let is_lit = |end: End| {
                (0..2).any(|row| self.rows[row] > 0 && (end.reaches[row] || scheme.rows[row].is_empty()))
            };
            scheme.ends[side].is_none_or(|end| !is_day(end.room) || self.is_side_lit[side] || is_lit(end))
        };
        is_row_lit(BACK) && is_row_lit(FRONT) && is_end_lit(0) && is_end_lit(1)
    }
}

/// The schemes that may suit an outline, with their rows in no order yet. The needs are in falling order of size.
/// Unless it `is_thorough`, it leaves out the unusual ones, such as those with a bathroom on a flat's only facade.
pub fn unordered(aspect: &Aspect, needs: &[Need], is_thorough: bool) -> Vec<Scheme> {
    let spares_facade = !is_thorough && needs.iter().any(|need| need.is_day) && aspect.rows[BACK] == 0;
    let has_largest_at_end = !is_thorough && aspect.rows[BACK] > 0 && needs.len() > 4;
    let mut all = Vec::new();
    for at_ends in end_rooms(needs).into_iter().filter(|ends| !has_largest_at_end || ends.contains(&Some(0)))
    {
        let others: Row = (0..needs.len() as u8).filter(|room| !at_ends.contains(&Some(*room))).collect();
        for rows in sharings(&others, needs) {
            let day_rooms =
                |row: usize| rows[row].iter().filter(|&&room| needs[room as usize].is_day).count();
            let lit_ends = aspect.is_side_lit.iter().filter(|&&is_lit| is_lit).count();
            let is_dark = (0..2).any(|row| day_rooms(row) > aspect.rows[row] + lit_ends);
            let has_back_only = rows[FRONT].is_empty() && !rows[BACK].is_empty();
            if is_dark || has_back_only || (spares_facade && day_rooms(FRONT) < rows[FRONT].len()) {
                continue;
            }
            let ends = reachings(at_ends, &rows, needs, is_thorough).into_iter();
            all.extend(ends.map(|ends| Scheme { rows: rows.clone(), ends }));
        }
    }
    all
}

/// Each choice of a room, or none, for the two ends. Of rooms that are alike, the first is taken first.
fn end_rooms(needs: &[Need]) -> Vec<[Option<u8>; 2]> {
    let is_tried = |&room: &usize| room < MOST_END_ROOMS / 2 || room + MOST_END_ROOMS / 2 >= needs.len();
    let first_alike = |room: usize, taken: Option<usize>| {
        (0..needs.len()).find(|&other| needs[other] == needs[room] && Some(other) != taken)
    };
    let choices = |taken: Option<usize>| {
        let mut rooms: Vec<_> =
            (0..needs.len()).filter(is_tried).map(|room| first_alike(room, taken)).collect();
        rooms.push(None);
        rooms.sort_unstable();
        rooms.dedup();
        rooms
    };
    let pairs =
        choices(None).into_iter().flat_map(|left| choices(left).into_iter().map(move |right| [left, right]));
    pairs.map(|pair| pair.map(|room| room.map(|room| room as u8))).collect()
}

/// The ways to share rooms between the back and the front.
fn sharings(rooms: &[u8], needs: &[Need]) -> Vec<[Row; 2]> {
    let count = rooms.len();
    // A mask has a bit for each room that is at the front.
    let is_in_front = |mask: u32, place: usize| (mask >> place) & 1 == 1;
    let masks: Vec<u32> = if count <= MOST_FREELY_SHARED {
        let is_like_next = |place: usize| needs[rooms[place] as usize] == needs[rooms[place + 1] as usize];
        // Of two equal rooms in different rows, it is enough to try the first at the front.
        let is_swapped = |mask: u32, place: usize| !is_in_front(mask, place) && is_in_front(mask, place + 1);
        let is_repeat =
            |&mask: &u32| (1..count).any(|next| is_like_next(next - 1) && is_swapped(mask, next - 1));
        (0..1 << count).filter(|mask| !is_repeat(mask)).collect()
    } else {
        // The first few rooms are at the front, and then either none or every other one.
        let first = |few: usize| (1_u32 << few) - 1;
        let by_turns =
            |few: usize| (few..count).step_by(2).fold(first(few), |mask, place| mask | (1 << place));
        (1..=count).flat_map(|few| [first(few), by_turns(few - 1)]).collect()
    };
    let row = |mask: u32, front: bool| {
        (0..count).filter(|&place| is_in_front(mask, place) == front).map(|place| rooms[place]).collect()
    };
    masks.into_iter().map(|mask| [row(mask, false), row(mask, true)]).collect()
}

/// The ways in which the end rooms may reach into the rows.
fn reachings(
    rooms: [Option<u8>; 2],
    rows: &[Row; 2],
    needs: &[Need],
    is_thorough: bool,
) -> Vec<[Option<End>; 2]> {
    let ways = |room: Option<u8>| -> SmallVec<[Option<End>; 4]> {
        let Some(room) = room else { return SmallVec::from_slice(&[None]) };
        let need = &needs[room as usize];
        let is_likely = |reaches: [bool; 2]| match reaches {
            [false, false] => rows[BACK].is_empty(),
            [true, true] => need.is_day || need.purpose.is_shaft(),
            [false, true] => need.is_day || !needs[0].is_day,
            [true, false] => true,
        };
        let has_rows = |reaches: &[bool; 2]| (0..2).all(|row| !reaches[row] || !rows[row].is_empty());
        let all = [[true, true], [false, true], [true, false], [false, false]].into_iter().filter(has_rows);
        all.filter(|&reaches| is_thorough || is_likely(reaches))
            .map(|reaches| Some(End { room, reaches }))
            .collect()
    };
    ways(rooms[0])
        .into_iter()
        .flat_map(|left| ways(rooms[1]).into_iter().map(move |right| [left, right]))
        .collect()
}

/// Some orders of a row. Large rooms at both of its ends let the hall be short.
fn orders(row: &Row, needs: &[Need]) -> SmallVec<[Row; 2]> {
    let mut dished: Row = row.iter().copied().step_by(2).collect();
    dished.extend(row.iter().copied().skip(1).step_by(2).rev());
    let reversed: Row = dished.iter().rev().copied().collect();
    let is_alike = dished.iter().zip(&reversed).all(|(&a, &b)| needs[a as usize] == needs[b as usize]);
    if is_alike { smallvec::smallvec![dished] } else { smallvec::smallvec![dished, reversed] }
}

impl Scheme {
    /// The places in the back row to try for the passage. `None` is for having none.
    fn passages(&self, aspect: &Aspect) -> SmallVec<[Option<usize>; 4]> {
        let count = self.rows[BACK].len();
        let is_open = |side: usize| self.ends[side].is_none();
        // A passage at the end of its row would shut an end room off from the hall.
        let may_pass_at = |side: usize| is_open(side) || self.reaches(side, BACK);
        let mut places = SmallVec::new();
        if count == 0 || (0..2).any(|side| is_open(side) && aspect.is_entered_at_side[side]) {
            places.push(None);
        }
        if count > 0 && aspect.is_entered_at_back {
            // It is best beside the larger end room.
            let room = |side: usize| self.ends[side].map_or(u8::MAX, |end| end.room);
            let sides = if room(0) < room(1) { [0, 1] } else { [1, 0] };
            places.extend(sides.into_iter().filter(|&side| may_pass_at(side)).map(|side| Some(side * count)));
            places.extend((count > 1).then_some(Some(count / 2)));
        }
        places
    }

    /// This scheme with its rows in some orders and its passage in some places, so that the day rooms may have light.
    pub fn ordered<'a>(&'a self, aspect: &'a Aspect, needs: &'a [Need]) -> impl Iterator<Item = Self> + 'a {
        let backs = move |place: Option<usize>| {
            orders(&self.rows[BACK], needs).into_iter().map(move |mut back| {
                place.into_iter().for_each(|place| back.insert(place, PASSAGE));
                back
            })
        };
        let with_fronts = move |back: Row| {
            let fronts = orders(&self.rows[FRONT], needs).into_iter();
            fronts.map(move |front| Self { rows: [back.clone(), front], ends: self.ends })
        };
        let all = self.passages(aspect).into_iter().flat_map(backs).flat_map(with_fronts);
        all.filter(|scheme| aspect.has_light(needs, scheme))
    }
}

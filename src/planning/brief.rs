//! A mix of flats and a programme of rooms, as a designer types them.

use crate::base::words::{readable, rounded, shortened};
use smol_str::SmolStr;
use std::fmt;

pub const MOST_TYPES: usize = 12;
pub const MOST_ROOMS: usize = 24;

/// In square metres.
const SMALLEST_FLAT: f64 = 12.0;
const SMALLEST_ROOM: f64 = 0.5;
const LARGEST: f64 = 10_000.0;
/// In per cent. Three thirds may be typed as 33 each.
const SLACK_OF_SHARES: f64 = 1.5;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BriefError {
    #[error("entry {number}, `{}`: {fault}", shortened(.text))]
    Entry { number: usize, text: String, fault: Fault },
    #[error("entry {0} is empty")]
    EmptyEntry(usize),
    #[error("it has {0} entries, and may have {1}")]
    TooLong(usize, usize),
    #[error("it names no type of flat; write one as `2B 70 100%`")]
    NoTypes,
    #[error("the shares add up to {}%, and must make 100%", rounded(*.0, 2))]
    Shares(f64),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("expected a name, an area and a share, as in `2B 70 50%`")]
    NoType,
    #[error("expected a name and an area, as in `Bed 11.5 day`")]
    NoRoom,
    #[error("expected an area in m², found `{}`", shortened(.0))]
    NoArea(String),
    #[error("expected an area in m², `day` or `link`, found `{}`", shortened(.0))]
    NoAreaOrFlag(String),
    #[error("the area must be from {0} to 10,000 m²")]
    AreaOutOfRange(f64),
    #[error("expected a share from 0% to 100%, found `{}`", shortened(.0))]
    NoShare(String),
    #[error("an earlier entry has that name")]
    SameName,
    #[error("an earlier entry is the `link`, and there can be only one")]
    SecondLink,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FlatType {
    pub name: SmolStr,
    /// The least, within the outer wall.
    pub area: f64,
    /// By count, in per cent.
    pub percent: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mix(pub Vec<FlatType>);

#[derive(Clone, Debug, PartialEq)]
pub struct RoomBrief {
    pub name: SmolStr,
    /// The least. It is zero for a link that is as small as it can be.
    pub area: f64,
    pub is_day: bool,
    pub is_link: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Programme(pub Vec<RoomBrief>);

/// Reads what stands between bars. `read` is given an entry's words, and the entries before it.
fn entries<T>(
    text: &str,
    most: usize,
    read: impl Fn(&[&str], &[T]) -> Result<T, Fault>,
) -> Result<Vec<T>, BriefError> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    let count = text.split('|').count();
    if count > most {
        return Err(BriefError::TooLong(count, most));
    }
    let mut all = Vec::with_capacity(count);
    for (number, entry) in (1..).zip(text.split('|').map(str::trim)) {
        if entry.is_empty() {
            return Err(BriefError::EmptyEntry(number));
        }
        // A unit may stand apart from its number.
        let words: Vec<&str> =
            entry.split_whitespace().filter(|word| !["%", "m²", "m2"].contains(word)).collect();
        let own = read(&words, &all);
        all.push(own.map_err(|fault| BriefError::Entry { number, text: entry.to_owned(), fault })?);
    }
    Ok(all)
}

fn number_before(word: &str, units: &[&str]) -> Option<f64> {
    let digits = units.iter().find_map(|unit| word.strip_suffix(unit)).unwrap_or(word);
    digits.parse().ok().filter(|number: &f64| number.is_finite())
}

fn area_in(word: &str) -> Option<f64> {
    number_before(word, &["m²", "m2"])
}

fn checked_area(area: f64, least: f64) -> Result<f64, Fault> {
    if (least..=LARGEST).contains(&area) { Ok(area) } else { Err(Fault::AreaOutOfRange(least)) }
}

impl FlatType {
    fn read(words: &[&str], earlier: &[Self]) -> Result<Self, Fault> {
        let [name @ .., area, share] = words else { return Err(Fault::NoType) };
        let name = SmolStr::from(name.join(" "));
        if name.is_empty() {
            return Err(Fault::NoType);
        }
        if earlier.iter().any(|other| other.name == name) {
            return Err(Fault::SameName);
        }
        let area = area_in(area).ok_or_else(|| Fault::NoArea((*area).to_owned()))?;
        let percent = number_before(share, &["%"]).filter(|percent| (0.0..=100.0).contains(percent));
        let percent = percent.ok_or_else(|| Fault::NoShare((*share).to_owned()))?;
        Ok(Self { name, area: checked_area(area, SMALLEST_FLAT)?, percent })
    }
}

impl Mix {
    /// The entries, whatever their shares add up to. A table is edited one share at a time.
    pub fn parse_entries(text: &str) -> Result<Self, BriefError> {
        entries(text, MOST_TYPES, FlatType::read).map(Self)
    }

    pub fn parse(text: &str) -> Result<Self, BriefError> {
        let mix = Self::parse_entries(text)?;
        if mix.0.is_empty() {
            return Err(BriefError::NoTypes);
        }
        if (mix.percent() - 100.0).abs() > SLACK_OF_SHARES {
            return Err(BriefError::Shares(mix.percent()));
        }
        Ok(mix)
    }

    fn percent(&self) -> f64 {
        self.0.iter().map(|own| own.percent).sum()
    }

    /// Gives one type a share. The others make up the rest, in proportion and to a tenth of a per cent.
    pub fn set_percent(&mut self, index: usize, percent: f64) {
        let percent = if self.0.len() == 1 { 100.0 } else { percent.clamp(0.0, 100.0) };
        let (others, count) = (self.percent() - self.0[index].percent, self.0.len() as f64 - 1.0);
        for own in &mut self.0 {
            let part = if others > 0.0 { own.percent / others } else { 1.0 / count };
            own.percent = (10.0 * part * (100.0 - percent)).round() / 10.0;
        }
        self.0[index].percent = percent;
    }

    /// Of one type, from 0 to 1.
    pub fn share(&self, index: usize) -> f64 {
        self.0[index].percent / self.percent()
    }

    pub fn mean_area(&self) -> f64 {
        self.0.iter().enumerate().map(|(index, own)| own.area * self.share(index)).sum()
    }

    /// The least areas of the types that are asked for.
    pub fn areas(&self) -> impl Iterator<Item = f64> + '_ {
        self.0.iter().filter(|own| own.percent > 0.0).map(|own| own.area)
    }
}

impl RoomBrief {
    fn read(words: &[&str], earlier: &[Self]) -> Result<Self, Fault> {
        let is = |word: &str, flag: &str| word.eq_ignore_ascii_case(flag);
        // The first word is always of the name, so a room may be called Link.
        let flags = words.iter().skip(1).rev().take_while(|word| is(word, "day") || is(word, "link"));
        let (words, flags) = words.split_at(words.len() - flags.count());
        let [is_day, is_link] = ["day", "link"].map(|flag| flags.iter().any(|word| is(word, flag)));
        if is_link && earlier.iter().any(|other| other.is_link) {
            return Err(Fault::SecondLink);
        }
        let (name, area) = match words {
            [name @ .., last] if !name.is_empty() => match area_in(last) {
                Some(area) => (name, checked_area(area, SMALLEST_ROOM)?),
                None if is_link && !last.starts_with(char::is_numeric) => (words, 0.0),
                None => return Err(Fault::NoAreaOrFlag((*last).to_owned())),
            },
            [_] if is_link => (words, 0.0),
            _ => return Err(Fault::NoRoom),
        };
        Ok(Self { name: name.join(" ").into(), area, is_day, is_link })
    }
}

impl Programme {
    pub fn parse(text: &str) -> Result<Self, BriefError> {
        entries(text, MOST_ROOMS, RoomBrief::read).map(Self)
    }
}

impl fmt::Display for Mix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let entry =
            |own: &FlatType| format!("{} {} {}%", own.name, readable(own.area), readable(own.percent));
        f.write_str(&Vec::from_iter(self.0.iter().map(entry)).join(" | "))
    }
}

impl fmt::Display for Programme {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let entry = |room: &RoomBrief| {
            let mut words = vec![room.name.to_string()];
            words.extend((room.area > 0.0).then(|| readable(room.area)));
            words.extend(room.is_day.then(|| "day".to_owned()));
            words.extend(room.is_link.then(|| "link".to_owned()));
            words.join(" ")
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(entry)).join(" | "))
    }
}

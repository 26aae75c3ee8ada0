//! A floor as it has been laid out.

use crate::base::words::{counted, rounded};
use crate::geometry::Region;
use crate::planning::shapes::{Side, direction, longest, total_length};
use smol_str::SmolStr;

#[derive(Clone, Copy, PartialEq)]
pub struct Flat {
    /// Its place in the mix.
    pub flat_type: usize,
    /// Within the outer wall.
    pub area: f64,
    /// Along the corridor, from the middle of its wall there to the middle of the nearest core's.
    pub walk: f64,
    /// Its rooms are laid out from right to left, so that neighbours have their bathrooms back to back.
    pub is_handed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Flat(Flat),
    Corridor,
    Core,
    Store,
}

impl Use {
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat(_) => "flat",
            Self::Corridor => "corridor",
            Self::Core => "core",
            Self::Store => "store",
        }
    }
}

#[derive(Clone)]
pub struct Unit {
    pub used_as: Use,
    pub plan: Region,
    pub facade: Vec<Side>,
    /// Its sides that lie on the corridor.
    pub corridor: Vec<Side>,
}

impl Unit {
    pub fn flat(&self) -> Option<Flat> {
        if let Use::Flat(flat) = self.used_as { Some(flat) } else { None }
    }

    /// How many ways its windows can face: 1, or 2 if it has a window's width of facade at 45° or more to its longest.
    pub fn aspects(&self) -> usize {
        let Some(main) = longest(&self.facade) else { return 0 };
        let others: Vec<Side> =
            self.facade.iter().copied().filter(|&side| direction(side).dot(direction(main)) < 0.7).collect();
        1 + usize::from(total_length(&others) >= 2.0)
    }
}

/// A rule that a floor breaks.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Shortfall {
    #[error("no flat fits: the smallest needs {} m², and with it a corridor and a core; the floor has {} m²", rounded(*.smallest, 1), rounded(*.floor, 1))]
    TooSmall { smallest: f64, floor: f64 },
    #[error("no flat fits with a core beside its corridor: the floor is {} m deep at most", rounded(*.depth, 1))]
    NoPlan { depth: f64 },
    #[error("the mix is missed: {count} of {} are `{name}`, and its share is {}", counted(*.all, "flat"), rounded(*.due, 1))]
    Mix { name: SmolStr, count: usize, all: usize, due: f64 },
    #[error("the longest walk to a core is {} m, which is {} m more than `travel`", rounded(*.walk, 1), rounded(.walk - .travel, 1))]
    Travel { walk: f64, travel: f64 },
    #[error("{} can reach no core", counted(*.0, "flat"))]
    NoCore(usize),
    #[error("flats take only {}% of the floor, with {} m² of corridor and {} m² of store", rounded(100.0 * .share, 0), rounded(*.corridor, 0), rounded(*.store, 0))]
    Wasteful { share: f64, corridor: f64, store: f64 },
    #[error("no flat of the type `{0}` fits where it is fixed")]
    Pin(SmolStr),
    #[error("a core has no place near its frame, with a corridor beside it and a facade for its entrance")]
    NoBerth,
    #[error("a core of the floor above has no core under it that is on a corridor")]
    Unsupported,
    #[error("no core lies on the street, and no row has room for a passage from there to the corridor")]
    NoEntrance,
}

impl Shortfall {
    pub fn leaves_no_flat(&self) -> bool {
        matches!(self, Self::TooSmall { .. } | Self::NoPlan { .. })
    }
}

#[derive(Clone, Default)]
pub struct FloorPlan {
    /// The flats come first, in the order of their numbers.
    pub units: Vec<Unit>,
    /// The pieces of the floor that could not be laid out.
    pub rest: Vec<Region>,
    pub shortfalls: Vec<Shortfall>,
}

impl FloorPlan {
    pub fn of_use(&self, used_as: Use) -> impl Iterator<Item = Region> {
        self.units.iter().filter(move |unit| unit.used_as == used_as).map(|unit| unit.plan.clone())
    }
}

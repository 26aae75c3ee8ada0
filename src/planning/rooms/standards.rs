//! What a room needs besides its area, going by its name. Sizes are clear of the walls, in metres.

use crate::planning::brief::RoomBrief;

/// A bedroom of this many square metres is for two.
const DOUBLE_BEDROOM: f64 = 10.5;
/// A stair whose room has this many square metres is shared, and has the wider of these flights.
const COMMON_STAIR: f64 = 12.0;
const FLIGHTS: [f64; 2] = [1.0, 1.2];
/// Of the usual stair.
const RISER: f64 = 0.18;
const GOING: f64 = 0.27;
/// What the walls add to a room's width.
pub const PARTITION: f64 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Living,
    Dining,
    Kitchen,
    Bedroom,
    Study,
    Bathroom,
    Wc,
    Stair,
    Lift,
    Other,
}

const NAMES: [(&str, Purpose); 18] = [
    ("living", Purpose::Living),
    ("lounge", Purpose::Living),
    ("sitting", Purpose::Living),
    ("dining", Purpose::Dining),
    ("kitchen", Purpose::Kitchen),
    ("bed", Purpose::Bedroom),
    ("main bed", Purpose::Bedroom),
    ("master bed", Purpose::Bedroom),
    ("study", Purpose::Study),
    ("bath", Purpose::Bathroom),
    ("shower", Purpose::Bathroom),
    ("ensuite", Purpose::Bathroom),
    ("wc", Purpose::Wc),
    ("toilet", Purpose::Wc),
    ("cloak", Purpose::Wc),
    ("stair", Purpose::Stair),
    ("lift", Purpose::Lift),
    ("elevator", Purpose::Lift),
];

impl Purpose {
    /// By the start of a room's name, in any letter case.
    pub fn of(name: &str) -> Self {
        let name = name.trim().to_lowercase();
        NAMES.iter().find(|(start, _)| name.starts_with(start)).map_or(Self::Other, |&(_, purpose)| purpose)
    }

    /// It must be in the same place on every storey.
    pub fn is_shaft(self) -> bool {
        matches!(self, Self::Stair | Self::Lift)
    }
}

/// A room of the brief, as the search sees it.
#[derive(Clone, Copy, PartialEq)]
pub struct Need {
    pub purpose: Purpose,
    /// The least.
    pub area: f64,
    pub is_day: bool,
    /// It takes a share of the spare area.
    pub grows: bool,
    /// What its furniture needs across and along.
    pub size: [f64; 2],
    /// The area that it should come to, with its walls.
    pub target: f64,
}

fn size_of(room: &RoomBrief, purpose: Purpose, rise: f64) -> [f64; 2] {
    let side = room.area.sqrt();
    match purpose {
        Purpose::Living => [3.4_f64.min(0.8 * side), 4.2_f64.min(side)],
        Purpose::Dining => [2.7, 3.0],
        Purpose::Kitchen => [2.0, 3.0],
        Purpose::Bedroom if room.area >= DOUBLE_BEDROOM => [2.85, 3.3],
        Purpose::Bedroom => [2.25, 2.9],
        Purpose::Bathroom => [1.75, 2.1],
        // A door in its long side must leave room for the pan.
        Purpose::Wc => [1.05, 1.95],
        Purpose::Lift => [1.7, 1.8],
        Purpose::Stair => {
            // A dog-leg, with a landing at one end and as much floor at the other.
            let width = if room.area >= COMMON_STAIR { FLIGHTS[1] } else { FLIGHTS[0] };
            let treads = (((rise / RISER).ceil() - 1.0) / 2.0).ceil();
            [2.0 * width + 0.2, treads * GOING + 2.0 * width + 0.1]
        }
        Purpose::Study | Purpose::Other => [(0.7 * side).max(if room.is_day { 2.2 } else { 1.0 }); 2],
    }
}

/// For some rooms that share an area with their hall. `rise` is the height that a stair among them climbs.
pub fn needs(rooms: &[&RoomBrief], area: f64, rise: f64) -> Vec<Need> {
    let need = |room: &&RoomBrief| {
        let purpose = Purpose::of(&room.name);
        let size = size_of(room, purpose, rise);
        let by_size: f64 = size.iter().map(|side| side + 1.5 * PARTITION).product();
        let target = by_size.max((room.area.sqrt() + PARTITION).powi(2));
        let grows = matches!(purpose, Purpose::Living | Purpose::Bedroom);
        Need { purpose, area: room.area, is_day: room.is_day, grows, size, target }
    };
    let mut needs: Vec<Need> = rooms.iter().map(need).collect();
    // With no living room or bedroom, the other day rooms take what is spare, or else all of them.
    for may_grow in [|need: &Need| need.is_day, |need: &Need| !need.purpose.is_shaft()] {
        if !needs.iter().any(|need| need.grows) {
            needs.iter_mut().for_each(|need| need.grows = may_grow(need));
        }
    }
    let hall = 2.0 + rooms.len() as f64;
    // A large house has larger bathrooms and kitchens too, but not in proportion.
    let ease = ((area - hall) / needs.iter().map(|need| need.target).sum::<f64>()).max(1.0);
    for need in needs.iter_mut().filter(|need| !need.grows && !need.purpose.is_shaft()) {
        need.target *= ease.powf(if need.is_day { 0.6 } else { 0.4 });
    }
    let fixed: f64 = needs.iter().filter(|need| !need.grows).map(|need| need.target).sum();
    let growing: f64 = needs.iter().filter(|need| need.grows).map(|need| need.area).sum();
    let growth = ((area - hall - fixed) / growing).max(1.0);
    needs.iter_mut().filter(|need| need.grows).for_each(|need| need.target = need.area * growth);
    needs
}

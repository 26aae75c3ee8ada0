//! What only one class of element has to record.

use crate::base::digest::{Content, Digester};
use crate::geometry::{FLUSH, Plane};
use glam::{DAffine3, DVec2};
use smol_str::SmolStr;
use std::sync::Arc;

#[derive(Clone, Default)]
pub enum Particulars {
    #[default]
    None,
    /// Of a window or a door.
    Filling(Filling),
    /// Of a cutter that goes through its wall or roof along its own Z, whatever the thickness.
    ThroughCutter,
    /// Of a space from `partitions`.
    Room(Arc<Room>),
    /// Of a panel or a mullion that stands upright, and so is part of a curtain wall.
    CurtainWall,
    /// Of a region from `flats`.
    Frontage(Arc<Frontage>),
}

/// What lies round a region. Each side is in the plan of the item's frame, and has the region on its left.
pub struct Frontage {
    pub facade: Vec<[DVec2; 2]>,
    pub corridor: Vec<[DVec2; 2]>,
    /// Its rooms are laid out from the other end.
    pub is_handed: bool,
}

fn stretched_sides(sides: &[[DVec2; 2]], stretch: &DAffine3) -> Vec<[DVec2; 2]> {
    sides.iter().map(|ends| ends.map(|end| Plane::Plan.moved(end, stretch))).collect()
}

impl Frontage {
    pub fn stretched(&self, stretch: &DAffine3) -> Self {
        let [facade, corridor] = [&self.facade, &self.corridor].map(|sides| stretched_sides(sides, stretch));
        Self { facade, corridor, is_handed: self.is_handed }
    }
}

#[derive(Clone, Default)]
pub struct Filling {
    /// The type mark that the designer has fixed, or else empty.
    pub mark: SmolStr,
    pub swing: Swing,
}

/// How a window or a door opens.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Swing {
    pub operation: Operation,
    pub hand: Hand,
    pub opens: Opens,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    /// As suits its width.
    #[default]
    Auto,
    Hinged,
    Double,
    Sliding,
    TopHung,
    /// It slides upward.
    Sash,
    Fixed,
}

impl Operation {
    /// What `Auto` comes to, by the widths over the frame and within it. It stays for what is too wide to swing.
    pub fn settled(self, is_door: bool, width: f64, clear_width: f64) -> Self {
        // In metres. There are two leaves past the first, and it is not said to open from the second.
        let [one_leaf, two_leaves] = if is_door { [1.25, 2.5] } else { [0.8, 1.9] };
        match self {
            Self::Auto if width >= two_leaves - FLUSH => Self::Auto,
            Self::Auto if clear_width > one_leaf + FLUSH => Self::Double,
            Self::Auto => Self::Hinged,
            given => given,
        }
    }
}

/// The side of its hinges, or to which it slides, as seen from +Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hand {
    #[default]
    Left,
    Right,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Opens {
    /// Toward −Z.
    #[default]
    In,
    Out,
}

pub struct Room {
    /// To the middles of its inner walls and the far faces of its outer ones.
    pub gross_area: f64,
    /// The stretches of its outline that have no wall, in the plan of the item's frame.
    pub open_sides: Vec<[DVec2; 2]>,
    /// Likewise, those where a door would lead into it or from it. They have the room on their left.
    pub doorways: Vec<[DVec2; 2]>,
}

impl Room {
    pub fn stretched(&self, stretch: &DAffine3) -> Self {
        let all = |sides| stretched_sides(sides, stretch);
        let gross_area = self.gross_area * stretch.x_axis.cross(stretch.z_axis).length();
        Self { gross_area, open_sides: all(&self.open_sides), doorways: all(&self.doorways) }
    }
}

impl Filling {
    /// With an earlier one's values for what it leaves at the defaults.
    pub fn over(self, earlier: &Self) -> Self {
        fn given<T: Default + PartialEq + Clone>(own: T, earlier: &T) -> T {
            if own == T::default() { earlier.clone() } else { own }
        }
        let swing = Swing {
            operation: given(self.swing.operation, &earlier.swing.operation),
            hand: given(self.swing.hand, &earlier.swing.hand),
            opens: given(self.swing.opens, &earlier.swing.opens),
        };
        Self { mark: given(self.mark, &earlier.mark), swing }
    }
}

impl Hand {
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

impl Content for Particulars {
    fn feed(&self, digester: &mut Digester) {
        match self {
            Self::None => digester.add(&0u8),
            Self::Filling(Filling { mark, swing }) => digester.add(&1u8).add(mark).add(&[
                swing.operation as u8,
                swing.hand as u8,
                swing.opens as u8,
            ]),
            Self::ThroughCutter => digester.add(&2u8),
            Self::Room(room) => {
                digester.add(&3u8).add(&room.gross_area).add(&room.open_sides).add(&room.doorways)
            }
            Self::CurtainWall => digester.add(&4u8),
            Self::Frontage(own) => digester.add(&5u8).add(&own.facade).add(&own.corridor).add(&own.is_handed),
        };
    }
}

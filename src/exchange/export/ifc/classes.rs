//! IFC's names for our classes.

use crate::exchange::takeoff::{Element, HALF_TURN, Leaves};
use crate::shape::{Class, Hand, Opens, Operation};
use glam::DAffine3;

#[derive(Clone, Copy, PartialEq)]
pub struct IfcClass {
    /// As in `Wall`. The names of its entity, its type and its common properties follow from this.
    pub stem: &'static str,
    /// The value of `PredefinedType`.
    pub predefined: &'static str,
    /// The name of its set of quantities.
    pub quantities: &'static str,
}

pub const OWN_QUANTITIES: &str = "Corbel_Quantities";

impl IfcClass {
    pub const LANDING: Self =
        Self { stem: "Slab", predefined: "LANDING", quantities: "Qto_SlabBaseQuantities" };
    pub const STAIR_FLIGHT: Self =
        Self { stem: "StairFlight", predefined: "NOTDEFINED", quantities: "Qto_StairFlightBaseQuantities" };
    pub const RAMP_FLIGHT: Self =
        Self { stem: "RampFlight", predefined: "NOTDEFINED", quantities: "Qto_RampFlightBaseQuantities" };

    pub fn of(class: Option<Class>) -> Self {
        let (stem, predefined, quantities) = match class {
            Some(Class::Wall) => ("Wall", "NOTDEFINED", "Qto_WallBaseQuantities"),
            Some(Class::Slab) => ("Slab", "FLOOR", "Qto_SlabBaseQuantities"),
            Some(Class::Balcony) => ("Slab", "USERDEFINED", "Qto_SlabBaseQuantities"),
            Some(Class::Roof) => ("Roof", "NOTDEFINED", "Qto_RoofBaseQuantities"),
            Some(Class::Window) => ("Window", "WINDOW", "Qto_WindowBaseQuantities"),
            Some(Class::Door) => ("Door", "DOOR", "Qto_DoorBaseQuantities"),
            Some(Class::Column) => ("Column", "COLUMN", "Qto_ColumnBaseQuantities"),
            Some(Class::Beam) => ("Beam", "BEAM", "Qto_BeamBaseQuantities"),
            Some(Class::Stair) => ("Stair", "NOTDEFINED", OWN_QUANTITIES),
            Some(Class::Railing) => ("Railing", "NOTDEFINED", "Qto_RailingBaseQuantities"),
            Some(Class::CurtainWall) => ("CurtainWall", "NOTDEFINED", "Qto_CurtainWallQuantities"),
            Some(Class::Panel) => ("Plate", "CURTAIN_PANEL", "Qto_PlateBaseQuantities"),
            Some(Class::Mullion) => ("Member", "MULLION", "Qto_MemberBaseQuantities"),
            Some(Class::Space) => ("Space", "SPACE", "Qto_SpaceBaseQuantities"),
            Some(Class::Furniture) => ("Furniture", "NOTDEFINED", OWN_QUANTITIES),
            Some(Class::Terrain) => ("GeographicElement", "TERRAIN", OWN_QUANTITIES),
            Some(Class::Other | Class::Opening | Class::Context) | None => {
                ("BuildingElementProxy", "NOTDEFINED", OWN_QUANTITIES)
            }
        };
        Self { stem, predefined, quantities }
    }

    pub fn entity(self) -> String {
        format!("IFC{}", self.stem.to_uppercase())
    }
}

/// What an element's type has after its `PredefinedType`.
pub fn type_ending(element: &Element) -> String {
    match element.class {
        Some(Class::Window) => format!(",.{}.,$,$", window_panels(element).0),
        Some(Class::Door) => match door_operation(element) {
            "USERDEFINED" => ",.USERDEFINED.,$,'Up and over'".to_owned(),
            operation => format!(",.{operation}.,$,$"),
        },
        Some(Class::Space) => ",$".to_owned(),
        // Its `AssemblyPlace` comes first, and neither is defined.
        Some(Class::Furniture) => ",.NOTDEFINED.".to_owned(),
        _ => String::new(),
    }
}

/// IFC's doors and windows open toward their +Y, and have their hand as seen looking that way. See [`placement_of`].
fn operation_and_hand(&Leaves { operation, hand, opens, .. }: &Leaves) -> (Operation, Hand) {
    (operation, if opens == Opens::In { hand } else { hand.other() })
}

fn door_operation(door: &Element) -> &'static str {
    match operation_and_hand(&door.leaves()) {
        (Operation::Hinged, Hand::Left) => "SINGLE_SWING_LEFT",
        (Operation::Hinged, Hand::Right) => "SINGLE_SWING_RIGHT",
        (Operation::Sliding, Hand::Left) => "SLIDING_TO_LEFT",
        (Operation::Sliding, Hand::Right) => "SLIDING_TO_RIGHT",
        (Operation::Double, _) => "DOUBLE_DOOR_SINGLE_SWING",
        (Operation::TopHung, _) => "USERDEFINED",
        (Operation::Auto | Operation::Sash | Operation::Fixed, _) => "NOTDEFINED",
    }
}

/// How a window is divided, and the operation and the position of each panel.
pub fn window_panels(window: &Element) -> (&'static str, &'static [[&'static str; 2]]) {
    const SINGLE: &str = "SINGLE_PANEL";
    const SIDE_BY_SIDE: &str = "DOUBLE_PANEL_VERTICAL";
    let leaves = window.leaves();
    match operation_and_hand(&leaves) {
        (Operation::Hinged, Hand::Left) => (SINGLE, &[["SIDEHUNGLEFTHAND", "MIDDLE"]]),
        (Operation::Hinged, Hand::Right) => (SINGLE, &[["SIDEHUNGRIGHTHAND", "MIDDLE"]]),
        (Operation::Double, _) if leaves.has_fixed_middle() => (
            "TRIPLE_PANEL_VERTICAL",
            &[["SIDEHUNGLEFTHAND", "LEFT"], ["FIXEDCASEMENT", "MIDDLE"], ["SIDEHUNGRIGHTHAND", "RIGHT"]],
        ),
        (Operation::Double, _) => {
            (SIDE_BY_SIDE, &[["SIDEHUNGLEFTHAND", "LEFT"], ["SIDEHUNGRIGHTHAND", "RIGHT"]])
        }
        (Operation::Sliding, Hand::Left) => {
            (SIDE_BY_SIDE, &[["FIXEDCASEMENT", "LEFT"], ["SLIDINGHORIZONTAL", "RIGHT"]])
        }
        (Operation::Sliding, Hand::Right) => {
            (SIDE_BY_SIDE, &[["SLIDINGHORIZONTAL", "LEFT"], ["FIXEDCASEMENT", "RIGHT"]])
        }
        (Operation::TopHung, _) => (SINGLE, &[["TOPHUNG", "MIDDLE"]]),
        (Operation::Sash, _) => {
            ("DOUBLE_PANEL_HORIZONTAL", &[["SLIDINGVERTICAL", "BOTTOM"], ["SLIDINGVERTICAL", "TOP"]])
        }
        (Operation::Fixed, _) => (SINGLE, &[["FIXEDCASEMENT", "MIDDLE"]]),
        (Operation::Auto, _) => ("NOTDEFINED", &[]),
    }
}

/// An element's frame, which for one that opens outward is turned about.
pub fn placement_of(element: &Element) -> DAffine3 {
    if element.filling().is_some_and(|filling| filling.swing.opens == Opens::Out) {
        return element.frame * HALF_TURN;
    }
    element.frame
}

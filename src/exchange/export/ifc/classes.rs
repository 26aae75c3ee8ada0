//! IFC's names for our classes.

use crate::exchange::takeoff::{Doorway, Element};
use crate::shape::{Class, Hand, Opens, Operation};
use glam::{DAffine3, DVec3};

pub struct IfcClass {
    /// Its type's entity is this with `TYPE` after it.
    pub entity: &'static str,
    /// The value of `PredefinedType`.
    pub predefined: &'static str,
    /// The name of its set of quantities.
    pub quantities: &'static str,
}

const OWN_QUANTITIES: &str = "Corbel_Quantities";

pub fn ifc_class(class: Option<Class>) -> IfcClass {
    let (entity, predefined, quantities) = match class {
        Some(Class::Wall) => ("IFCWALL", "NOTDEFINED", "Qto_WallBaseQuantities"),
        Some(Class::Slab) => ("IFCSLAB", "FLOOR", "Qto_SlabBaseQuantities"),
        Some(Class::Balcony) => ("IFCSLAB", "USERDEFINED", "Qto_SlabBaseQuantities"),
        Some(Class::Roof) => ("IFCROOF", "NOTDEFINED", "Qto_RoofBaseQuantities"),
        Some(Class::Window) => ("IFCWINDOW", "WINDOW", "Qto_WindowBaseQuantities"),
        Some(Class::Door) => ("IFCDOOR", "DOOR", "Qto_DoorBaseQuantities"),
        Some(Class::Column) => ("IFCCOLUMN", "COLUMN", "Qto_ColumnBaseQuantities"),
        Some(Class::Beam) => ("IFCBEAM", "BEAM", "Qto_BeamBaseQuantities"),
        Some(Class::Stair) => ("IFCSTAIR", "NOTDEFINED", OWN_QUANTITIES),
        Some(Class::Railing) => ("IFCRAILING", "NOTDEFINED", "Qto_RailingBaseQuantities"),
        Some(Class::CurtainWall) => ("IFCCURTAINWALL", "NOTDEFINED", "Qto_CurtainWallQuantities"),
        Some(Class::Panel) => ("IFCPLATE", "CURTAIN_PANEL", "Qto_PlateBaseQuantities"),
        Some(Class::Mullion) => ("IFCMEMBER", "MULLION", "Qto_MemberBaseQuantities"),
        Some(Class::Space) => ("IFCSPACE", "SPACE", "Qto_SpaceBaseQuantities"),
        Some(Class::Terrain) => ("IFCGEOGRAPHICELEMENT", "TERRAIN", OWN_QUANTITIES),
        Some(Class::Other | Class::Opening | Class::Context) | None => {
            ("IFCBUILDINGELEMENTPROXY", "NOTDEFINED", "Qto_BuildingElementProxyQuantities")
        }
    };
    IfcClass { entity, predefined, quantities }
}

/// What an element's type has after its `PredefinedType`.
pub fn type_ending(element: &Element) -> String {
    match element.class {
        Some(Class::Window) => ",.NOTDEFINED.,$,$".to_owned(),
        Some(Class::Door) => format!(",.{}.,$,$", operation_type(element)),
        Some(Class::Space) => ",$".to_owned(),
        _ => String::new(),
    }
}

/// IFC's doors open toward their +Y, and have their hand as seen looking that way. See [`placement_of`].
fn operation_type(door: &Element) -> &'static str {
    let Doorway { operation, hand, opens, .. } = door.doorway();
    match (operation, if opens == Opens::In { hand } else { hand.other() }) {
        (Operation::Hinged, Hand::Left) => "SINGLE_SWING_LEFT",
        (Operation::Hinged, Hand::Right) => "SINGLE_SWING_RIGHT",
        (Operation::Sliding, Hand::Left) => "SLIDING_TO_LEFT",
        (Operation::Sliding, Hand::Right) => "SLIDING_TO_RIGHT",
        (Operation::Double, _) => "DOUBLE_DOOR_SINGLE_SWING",
        (Operation::Auto, _) => "NOTDEFINED",
    }
}

/// An element's frame, which for a door that opens outward is turned about.
pub fn placement_of(element: &Element) -> DAffine3 {
    if element.filling().is_some_and(|filling| filling.swing.opens == Opens::Out) {
        return element.frame * DAffine3::from_scale(DVec3::new(-1.0, 1.0, -1.0));
    }
    element.frame
}

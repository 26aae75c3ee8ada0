//! IFC's names for our classes.

use crate::shape::Class;

pub struct IfcClass {
    /// Its type's entity is this with `TYPE` after it.
    pub entity: &'static str,
    /// The value of `PredefinedType`.
    pub predefined: &'static str,
    /// What its type has after that.
    pub type_ending: &'static str,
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
        Some(Class::Space) => ("IFCSPACE", "SPACE", "Qto_SpaceBaseQuantities"),
        Some(Class::Terrain) => ("IFCGEOGRAPHICELEMENT", "TERRAIN", OWN_QUANTITIES),
        Some(Class::Other | Class::Opening) | None => {
            ("IFCBUILDINGELEMENTPROXY", "NOTDEFINED", "Qto_BuildingElementProxyQuantities")
        }
    };
    let type_ending = match class {
        Some(Class::Window | Class::Door) => ",.NOTDEFINED.,$,$",
        Some(Class::Space) => ",$",
        _ => "",
    };
    IfcClass { entity, predefined, type_ending, quantities }
}

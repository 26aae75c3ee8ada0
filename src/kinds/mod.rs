//! Every kind of node. They are thin: the mathematics is in `geometry`.
//!
//! A kind is a `node!` declaration, a plain function, and an entry in its file's `specs`, which names its family in
//! the palette. A new file also goes into [`registry`].
//!
//! Some files declare no kind:
//!
//! | File | Job |
//! |---|---|
//! | `operands` | Checks that an item has the geometry that a node needs |
//! | `sets` | Groups items by their tags |
//! | `chosen` | Finds the sides of a plan that panels stand on |
//! | `parts` | Keeps the parts that an item is cut into |
//! | `landmarks` | Gives pieces and lots keys that do not depend on each other |
//! | `files` | Reads the files that a node names |
//! | `materials` | Makes a material from a node's inputs |
//! | `construction` | Carries walls' lines and openings through booleans |
//! | `wall_item` | Builds one wall, with the record of its line |
//! | `build_up` | Reads a wall's layers, and gives each its look |
//! | `party` | Finds the walls that a plan shares with its neighbours |
//! | `abutment` | Stops a roof at what it stands against |
//! | `floors` | Sorts regions and paths into the floors of buildings |
//! | `surroundings` | Finds the doors and the walls round a stair's room |
//! | `clipping` | Cuts paths by regions and solids |
//! | `street_tags` | Reads what a map's tags say of a street |
//! | `street_items` | Makes the items that `streets` gives |
//! | `lot_sides` | Records on a lot what lies round it, and makes panels of that |
//! | `idioms` | The nodes that the editor writes by itself |
//! | `surveying` | Samples the items of a study |

#![deny(clippy::disallowed_methods, reason = "a kind must declare what it reads; see `node::reads`")]

mod abutment;
mod apart;
mod arrange;
mod asking;
mod assets;
mod booleans;
mod build_up;
mod chosen;
mod cladding;
mod clipping;
mod construction;
mod deform;
mod draping;
mod elements;
mod fields;
mod files;
mod fit;
mod floors;
mod footprints;
mod forms;
#[cfg(feature = "editor")]
pub mod idioms;
mod imports;
mod landmarks;
mod layouts;
mod levelling;
mod lot_sides;
mod lots;
mod materials;
mod neighbours;
mod operands;
mod outlines;
mod paint;
mod partitions;
mod parts;
mod party;
mod paths;
mod plans;
mod plates;
mod reshape;
mod roofs;
mod seams;
mod sets;
mod shading;
mod sides;
mod solids;
mod split;
mod spread;
mod stairs;
mod storeys;
mod street_items;
mod street_tags;
mod streets;
mod studies;
mod surroundings;
mod surveying;
mod terrain;
mod values;
mod wall_item;
mod walls;

#[cfg(feature = "editor")]
pub use stairs::stair_line;
#[cfg(feature = "editor")]
pub use street_tags::is_yes;

use crate::node::Registry;
use std::sync::LazyLock;

pub fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let families = [
            solids::specs,
            outlines::specs,
            paths::specs,
            forms::specs,
            arrange::specs,
            spread::specs,
            fit::specs,
            booleans::specs,
            asking::specs,
            neighbours::specs,
            studies::specs,
            apart::specs,
            plans::specs,
            storeys::specs,
            layouts::specs,
            walls::specs,
            partitions::specs,
            stairs::specs,
            plates::specs,
            sides::specs,
            split::specs,
            cladding::specs,
            roofs::specs,
            elements::specs,
            streets::specs,
            lots::specs,
            footprints::specs,
            fields::specs,
            levelling::specs,
            terrain::specs,
            draping::specs,
            paint::specs,
            shading::specs,
            reshape::specs,
            deform::specs,
            assets::specs,
            values::specs,
            imports::specs,
        ];
        Registry::new(families.iter().flat_map(|family| family()))
    });
    &REGISTRY
}

//! Solids made from numbers, regions and paths.
//!
//! [`extrude`], [`revolve`], [`sweep`] and [`loft`] are the general operations. The [`primitives`] mostly call the first
//! two, and [`wall`], [`roof`] and [`lots`] add the straight skeleton. A sweep skins a [`profile`] over its
//! [`cross_sections`]. What cannot be one skin is made in parts, which [`fuse`] joins. [`panels`] divides a skin or a face
//! for cladding, and [`junctions`] ends one wall against another. [`shell`] leaves out the wall that an extension shares, and
//! [`soffit`] ends a wall under a roof. [`rooms`] gives the walls within a floor, and [`stair`] the way to the next.
//! [`drape`] lays regions and paths on the ground.

mod cross_sections;
pub mod drape;
pub mod extrude;
mod fuse;
pub mod junctions;
pub mod loft;
pub mod lots;
pub mod panels;
pub mod primitives;
mod profile;
pub mod revolve;
pub mod roof;
pub mod rooms;
pub mod shell;
pub mod soffit;
pub mod stair;
pub mod sweep;
pub mod wall;
pub mod wall_sides;

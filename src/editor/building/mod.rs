//! The edits that know of buildings, and of pointing at them. They go by what kinds and groups declare in their
//! [roles](crate::node::Role), and by no node's name. Each leaves an ordinary graph.
//!
//! | Files | Job |
//! |---|---|
//! | `parts`, `floors`, `sides` | Finding the nodes of one building, its floors, and the sides of its outlines |
//! | `picking`, `describing`, `filters` | What is pointed at, a condition on tags that finds it, and the node that keeps it |
//! | `exceptions`, `fittings` | Changing one of many, such as a window |
//! | `offers` | What can be added next |
//! | `placing`, `openings`, `joining` | What feeds a new node, and how it is wired to the rest of its building |
//! | `rooms`, `stairs`, `gables`, `painting`, `wholes`, `removing` | Inner walls and names, stairs, gables, materials, whole houses, and Delete |
//! | `briefs` | Flats' types, cores, corridors and programmes |
//! | `sketching`, `drawn`, `attached`, `riders` | A new outline, the points of a drawn outline, and what must follow them |

pub mod attached;
pub mod briefs;
mod describing;
pub mod districts;
pub mod drawn;
pub mod exceptions;
pub mod filters;
pub mod fittings;
pub mod floors;
pub mod gables;
mod joining;
pub mod meetings;
pub mod offers;
pub mod openings;
pub mod painting;
pub mod parts;
pub mod picking;
pub mod placing;
pub mod removing;
mod riders;
pub mod rooms;
mod sides;
pub mod sketching;
pub mod stairs;
pub mod wholes;

pub use describing::PLACE_TAGS;

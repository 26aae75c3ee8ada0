//! Assets: the outputs as the objects of a game engine.
//!
//! [`sorting`] finds which items make each, and [`buildings`] makes one of each building that is in none. An asset's
//! [`pivot`] gives it coordinates of its own, in which its [`form`] is the same for all that are equal. A form has
//! its [`looks`], lighter [`levels`] and a [`collider`]. A building's levels are made from its [`exterior`], which is what
//! [`exposure`] finds in sight: the [`panes`] that close its openings, the [`outline`] of its [`mass`] and its roofs,
//! and as many [`extras`] as fit. All those use [`stand_ins`] for single items, and work at [`life_size`].
//!
//! The [`cache`] keeps what is known of each asset, so that exporting again costs only those that have changed.
//! The editor shows a [`preview`].

mod buildings;
mod cache;
mod collider;
mod exposure;
mod exterior;
mod extras;
mod form;
mod levels;
mod life_size;
mod looks;
mod mass;
mod outline;
mod panes;
mod pivot;
#[cfg(feature = "editor")]
mod preview;
mod sorting;
mod stand_ins;

pub use buildings::gather_buildings;
pub use cache::ExportCache;
pub use collider::{collider_material, painted};
pub use form::Description;
pub use looks::{Look, first_two_sided, looks_of};
#[cfg(feature = "editor")]
pub use preview::{AssetView, preview, views};
pub use sorting::{Found, Selection, Sorted};

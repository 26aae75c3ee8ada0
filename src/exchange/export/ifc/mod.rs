//! IFC4, Reference View.
//!
//! [`file`](mod@file) writes the [`project`] with its site, buildings and storeys, and then the [`products`] one by
//! one, each with its [`solids`], its [`paints`] and its [`properties`]. [`roles`] says what each element is there, once
//! [`spaces`] have heights and [`stairs`] have flights. [`classes`] has IFC's names for ours, and
//! [`step`] the syntax. Entities go to the file as they are made; only their numbers are kept, for what is shared and
//! for the relations at the end.

mod classes;
mod file;
mod paints;
mod products;
mod project;
mod properties;
mod roles;
mod solids;
mod spaces;
mod stairs;
mod step;

pub use file::save;

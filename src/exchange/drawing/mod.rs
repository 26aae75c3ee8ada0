//! Plans, sections and elevations.
//!
//! A [`subject`] is the model as drawings see it, and [`site`] tells its ground and its boundary from the rest. For a
//! [`view`] of it, [`drafting`] makes a [`picture`]: the [`cut`] with its [`faces`] and their [`hatch`], and the lines
//! [`beyond`], with the [`facades`] of an elevation or the [`slopes`] of a roof. [`compose`] adds the [`annotation`], whose
//! text keeps its [`clearance`], and puts all on its [`paper`], as the [`layout`] asks. That gives the [`layer`]s which the
//! [`writers`] take. A whole [`set`] has the [`sheets`] that suit the model, with its [`sections`], and then [`tables`].

mod annotation;
mod beyond;
mod clearance;
mod compose;
mod cut;
mod drafting;
mod error;
mod facades;
mod faces;
mod font;
mod hatch;
mod layer;
mod layout;
mod levelling;
mod lines;
mod paper;
mod picture;
mod sections;
mod set;
mod sheets;
mod site;
mod slopes;
mod subject;
mod tables;
#[cfg(test)]
mod tests;
mod view;
mod writers;

#[cfg(feature = "editor")]
pub use compose::bare_section;
pub use error::DrawingError;
pub use layer::Drawing;
#[cfg(feature = "editor")]
pub use layer::{Label, Pen, StrokeSet};
pub use layout::{Annotation, Layout};
pub(super) use lines::polylines;
#[cfg(feature = "editor")]
pub use paper::SCALES;
pub use paper::{Paper, USUAL_SCALE};
pub use sections::SavedSection;
pub use subject::Subject;
pub use view::View;
pub use writers::{DrawingFormat, save};

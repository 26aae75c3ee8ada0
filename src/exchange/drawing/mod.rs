//! Plans, sections and elevations.
//!
//! A [`subject`] is the model as drawings see it. From a [`view`] it gives a [`picture`]: the [`cut`], and the lines
//! beyond. [`compose`] adds the [`annotation`] and puts all on its [`paper`], as the [`layout`] asks. That gives the [`layer`]s which
//! the [`writers`] take. [`set`] chooses the sheets of a whole set, and [`tables`] are its last.

mod annotation;
mod compose;
mod cut;
mod error;
mod font;
mod layer;
mod layout;
mod levelling;
mod lines;
mod paper;
mod picture;
mod set;
mod subject;
mod tables;
mod view;
mod writers;

#[cfg(feature = "editor")]
pub use compose::bare_section;
pub use error::DrawingError;
pub use layer::Drawing;
#[cfg(feature = "editor")]
pub use layer::{Label, StrokeSet};
pub use layout::{Annotation, Layout};
pub(super) use lines::polylines;
#[cfg(feature = "editor")]
pub use paper::SCALES;
pub use paper::{Paper, USUAL_SCALE};
pub use set::SavedSection;
pub use subject::Subject;
pub use view::View;
pub use writers::{DrawingFormat, save};

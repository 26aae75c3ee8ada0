//! A bare section: one pen, and nothing but the cut.

use super::cut::{self, Cut};
use super::error::DrawingError;
use super::layer::{self, Drawing, Inking, Layer, Pen};
use super::view::View;
use crate::shape::{CuttingPlane, Shapes};
use smol_str::SmolStr;

/// Around the drawing, in millimetres on the page.
const MARGIN: f64 = 10.0;

/// With a warning of what it lacks.
pub fn plain_section(
    outputs: &[(SmolStr, Shapes)],
    plane: CuttingPlane,
    scale: f64,
) -> Result<(Drawing, Option<String>), DrawingError> {
    let view = View::cut(plane, false);
    let mut layers = Vec::new();
    let mut piercing_paths = 0;
    for (name, shapes) in outputs {
        let cut = Cut::of(name, shapes, &view)?;
        piercing_paths += cut.piercing_paths;
        let solids = cut.solids.iter().map(|solid| cut::rings(solid, &view)).collect();
        layers.extend(Layer::of(
            name.as_str(),
            [Inking { solids, lines: cut.lines, ..Inking::new(Pen::PLAIN) }],
        ));
    }
    if layers.is_empty() {
        return Err(DrawingError::NothingCut);
    }
    let [min, max] = layer::extent(&layers);
    let margin = MARGIN * scale / 1000.0;
    let drawing = Drawing { title: "Section".to_owned(), scale, page: [min - margin, max + margin], layers };
    Ok((drawing, cut::warning(piercing_paths)))
}

//! SVG, to scale on the page.

use super::layer::Layer;
use crate::base::words::rounded;
use crate::exchange::xml::escaped;
use crate::geometry::planar;
use glam::DVec2;
use std::io::{self, Write};

/// Around the drawing, in millimetres on the page.
const MARGIN: f64 = 10.0;
/// The width of lines, in millimetres on the page.
const PEN: f64 = 0.18;

pub fn write(layers: &[Layer], scale: f64, file: &mut dyn Write) -> io::Result<()> {
    let [min, max] = planar::extent(layers.iter().flat_map(Layer::points));
    let millimetres = |point: DVec2| DVec2::new(point.x - min.x, max.y - point.y) * 1000.0 / scale + MARGIN;
    let [width, height] =
        ((max - min) * 1000.0 / scale + 2.0 * MARGIN).to_array().map(|side| rounded(side, 4));
    let corner = |point: &DVec2| millimetres(*point).to_array().map(|along| rounded(along, 4)).join(",");
    let path_data = |points: &[DVec2], is_closed: bool| {
        let corners: Vec<String> = points.iter().map(corner).collect();
        format!("M{}{}", corners.join(" "), if is_closed { "Z" } else { "" })
    };
    writeln!(
        file,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(file, "<title>Section at 1:{scale}</title>")?;
    for Layer { name, solids, lines } in layers {
        writeln!(
            file,
            r##"<g id="{}" fill="#555" fill-rule="evenodd" stroke="#000" stroke-width="{PEN}" stroke-linejoin="round">"##,
            escaped(name)
        )?;
        for rings in solids {
            let outline: String = rings.iter().map(|ring| path_data(ring, true)).collect();
            writeln!(file, r#"<path d="{outline}"/>"#)?;
        }
        for line in lines {
            writeln!(file, r#"<path fill="none" d="{}"/>"#, path_data(&line.points, line.is_closed))?;
        }
        writeln!(file, "</g>")?;
    }
    writeln!(file, "</svg>")
}

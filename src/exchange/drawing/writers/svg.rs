//! SVG, to scale on the page.

use crate::base::words::rounded;
use crate::exchange::drawing::layer::{Drawing, Label, Pen, StrokeSet};
use crate::exchange::xml::escaped;
use glam::DVec2;
use std::io::{self, Write};

pub fn write(drawing: &Drawing, file: &mut dyn Write) -> io::Result<()> {
    let [width, height] = drawing.paper_size().to_array().map(|side| rounded(side, 4));
    writeln!(
        file,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">"#
    )?;
    writeln!(file, "<title>{} at 1:{}</title>", escaped(&drawing.title), drawing.scale)?;
    for layer in &drawing.layers {
        let usual = layer.stroke_sets[0].pen;
        writeln!(file, r#"<g id="{}" {}>"#, escaped(&layer.name), attributes(usual))?;
        for stroke_set in &drawing.with_hatch_lines(&layer.stroke_sets) {
            let own = if stroke_set.pen == usual {
                String::new()
            } else {
                format!(" {}", attributes(stroke_set.pen))
            };
            marks(drawing, stroke_set, &own, file)?;
        }
        writeln!(file, "</g>")?;
    }
    writeln!(file, "</svg>")
}

fn grey(level: u8) -> String {
    let digits =
        if level.is_multiple_of(0x11) { format!("{:x}", level / 0x11) } else { format!("{level:02x}") };
    format!("#{}", digits.repeat(3))
}

fn attributes(pen: Pen) -> String {
    let [fill, ink] = [pen.fill, pen.ink].map(grey);
    let dashes: Vec<String> = pen.line_type.pattern().iter().map(f64::to_string).collect();
    let dashes = if dashes.is_empty() { "none".to_owned() } else { dashes.join(" ") };
    format!(
        r#"fill="{fill}" fill-rule="evenodd" stroke="{ink}" stroke-width="{}" stroke-dasharray="{dashes}" stroke-linecap="round" stroke-linejoin="round""#,
        pen.width
    )
}

/// `own` are the attributes of its pen, unless its layer has them.
fn marks(drawing: &Drawing, stroke_set: &StrokeSet, own: &str, file: &mut dyn Write) -> io::Result<()> {
    let corner = |point: &DVec2| drawing.on_paper(*point).to_array().map(|along| rounded(along, 4)).join(",");
    let path_data = |points: &[DVec2], is_closed: bool| {
        let corners: Vec<String> = points.iter().map(corner).collect();
        format!("M{}{}", corners.join(" "), if is_closed { "Z" } else { "" })
    };
    if !own.is_empty() {
        writeln!(file, "<g{own}>")?;
    }
    for rings in &stroke_set.solids {
        let outline: String = rings.iter().map(|ring| path_data(ring, true)).collect();
        writeln!(file, r#"<path d="{outline}"/>"#)?;
    }
    for line in &stroke_set.lines {
        writeln!(file, r#"<path fill="none" d="{}"/>"#, path_data(&line.points, line.is_closed))?;
    }
    for Label { text, at, along, size, align } in &stroke_set.labels {
        writeln!(
            file,
            r#"<text transform="translate({}) rotate({})" font-family="Ubuntu, Helvetica, Arial, sans-serif" font-size="{}" text-anchor="{}" unicode-bidi="plaintext" fill="{}" stroke="none">{}</text>"#,
            corner(at),
            rounded(-along.to_angle().to_degrees(), 4),
            rounded(size * 1000.0 / drawing.scale, 4),
            ["start", "middle", "end"][*align as usize],
            grey(stroke_set.pen.ink),
            escaped(text),
        )?;
    }
    if own.is_empty() { Ok(()) } else { writeln!(file, "</g>") }
}

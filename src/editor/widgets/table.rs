//! Rows of text under titles that stay put.

use eframe::egui::*;

const GAP: f32 = 14.0;
const WIDEST_COLUMN: f32 = 220.0;
const MOST_HEIGHT: f32 = 340.0;

pub struct TableRow {
    pub cells: Vec<String>,
    pub is_strong: bool,
    pub is_chosen: bool,
}

/// The last `figures` columns are set to the right. Gives the row that was clicked.
pub fn table(ui: &mut Ui, titles: Vec<String>, figures: usize, rows: &[TableRow]) -> Option<usize> {
    let head = TableRow { cells: titles, is_strong: true, is_chosen: false };
    let font = TextStyle::Body.resolve(ui.style());
    let width = |column: usize| {
        let texts = rows.iter().chain([&head]).map(|row| row.cells[column].clone());
        let widths =
            texts.map(|text| ui.painter().layout_no_wrap(text, font.clone(), Color32::WHITE).size().x);
        widths.fold(0.0, f32::max).ceil().min(WIDEST_COLUMN) + GAP
    };
    let columns = Columns { widths: (0..head.cells.len()).map(width).collect(), figures };
    let mut clicked = None;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        columns.show(ui, &head, false);
        // Otherwise nothing tells that there are more rows.
        ui.spacing_mut().scroll.dormant_handle_opacity = 0.6;
        ScrollArea::vertical().max_height(MOST_HEIGHT).min_scrolled_height(MOST_HEIGHT).show(ui, |ui| {
            for (index, row) in rows.iter().enumerate() {
                clicked = columns.show(ui, row, index % 2 == 0).clicked().then_some(index).or(clicked);
            }
        });
    });
    clicked
}

struct Columns {
    widths: Vec<f32>,
    figures: usize,
}

impl Columns {
    fn show(&self, ui: &mut Ui, row: &TableRow, is_striped: bool) -> Response {
        let size = vec2(self.widths.iter().sum::<f32>() + GAP, ui.spacing().interact_size.y);
        let (mut rest, response) = ui.allocate_exact_size(size, Sense::CLICK);
        let visuals = ui.visuals();
        let fill = match row.is_chosen {
            true => visuals.selection.bg_fill,
            false if response.hovered() => visuals.widgets.hovered.weak_bg_fill,
            false if is_striped => visuals.faint_bg_color,
            false => Color32::TRANSPARENT,
        };
        ui.painter().rect_filled(rest, 2, fill);
        let colour =
            if row.is_strong || row.is_chosen { visuals.strong_text_color() } else { visuals.text_color() };
        for (column, (text, width)) in row.cells.iter().zip(&self.widths).enumerate() {
            let cell;
            (cell, rest) = rest.split_left_right_at_x(rest.left() + width);
            let side = if column + self.figures < self.widths.len() { Align::Min } else { Align::Max };
            let font = TextStyle::Body.resolve(ui.style());
            super::fitted(ui.painter(), cell.shrink2(vec2(GAP / 2.0 - 1.0, 0.0)), side, text, font, colour);
        }
        let spoken =
            || row.cells.iter().filter(|cell| !cell.is_empty()).cloned().collect::<Vec<_>>().join(", ");
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, row.is_chosen, spoken()));
        response
    }
}

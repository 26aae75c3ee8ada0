//! Rows of text under titles that stay put.

use super::text::fitted;
use crate::editor::theme::{self, space};
use eframe::egui::*;

const WIDEST_COLUMN: f32 = 240.0;
/// A column is as wide as its cells in this many of the first rows.
const MEASURED_ROWS: usize = 40;

#[derive(Default)]
pub struct TableRow {
    pub cells: Vec<String>,
    pub is_strong: bool,
    pub is_chosen: bool,
}

/// Fills the room that is left, and asks only for the rows in view. The last `figures` columns are set to the right.
/// Gives the row that was clicked.
pub fn table(
    ui: &mut Ui,
    titles: Vec<String>,
    figures: usize,
    count: usize,
    row: impl Fn(usize) -> TableRow,
) -> Option<usize> {
    let head = TableRow { cells: titles, is_strong: true, is_chosen: false };
    let measured: Vec<TableRow> = (0..count.min(MEASURED_ROWS)).map(&row).collect();
    let width = |column: usize| {
        let texts = measured.iter().chain([&head]).map(|row| row.cells[column].clone());
        let widths =
            texts.map(|text| ui.painter().layout_no_wrap(text, theme::strong(), theme::text()).size().x);
        widths.fold(0.0, f32::max).ceil().min(WIDEST_COLUMN) + 2.0 * space::MEDIUM
    };
    let mut widths: Vec<f32> = (0..head.cells.len()).map(width).collect();
    let spare = (ui.available_width() - 2.0 * space::SMALL - widths.iter().sum::<f32>()).max(0.0)
        / widths.len() as f32;
    widths.iter_mut().for_each(|width| *width += spare.floor());
    let columns = Columns { across: ui.available_rect_before_wrap().x_range(), widths, figures };
    let mut clicked = None;
    ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        columns.show(ui, &head, Sense::hover());
        ScrollArea::vertical().auto_shrink([true, false]).show_rows(ui, space::ROW, count, |ui, indices| {
            super::followed(ui, |ui| {
                for index in indices {
                    if columns.show(ui, &row(index), Sense::click()).clicked() {
                        clicked = Some(index);
                    }
                }
            })
        });
    });
    clicked
}

struct Columns {
    /// Of the table on screen.
    across: Rangef,
    widths: Vec<f32>,
    figures: usize,
}

impl Columns {
    fn show(&self, ui: &mut Ui, row: &TableRow, sense: Sense) -> Response {
        let size = vec2(self.widths.iter().sum::<f32>() + 2.0 * space::SMALL, space::ROW);
        let (mut rest, response) = ui.allocate_exact_size(size, sense);
        if row.is_chosen {
            ui.painter().rect_filled(rest, 0.0, theme::selected_row());
        } else if response.hovered() && sense.senses_click() {
            ui.painter().rect_filled(rest, 0.0, theme::control());
        }
        ui.painter().hline(rest.x_range(), rest.bottom() - 0.5, Stroke::new(1.0, theme::line()));
        rest.min.x += space::SMALL;
        let font = if row.is_strong { theme::strong() } else { theme::body() };
        // The first column names the row, so it stays in sight while the others scroll.
        let scrolled = (self.across.min + space::SMALL - rest.left()).max(0.0);
        let past_first =
            Rect::everything_right_of(rest.left() + scrolled + self.widths.first().unwrap_or(&0.0));
        let others = ui.painter().with_clip_rect(past_first);
        for (column, (text, width)) in row.cells.iter().zip(&self.widths).enumerate() {
            let cell;
            (cell, rest) = rest.split_left_right_at_x(rest.left() + width);
            let (painter, cell) = if column == 0 {
                (ui.painter(), cell.translate(Vec2::X * scrolled))
            } else {
                (&others, cell)
            };
            let side = if column + self.figures < self.widths.len() { Align::Min } else { Align::Max };
            let room = cell.shrink2(vec2(space::MEDIUM - 1.0, 0.0));
            // A figure that the pane's edge cuts would be misread.
            if side == Align::Max && sense.senses_click() && room.right() > self.across.max {
                continue;
            }
            fitted(painter, room, side, text, font.clone(), theme::text());
        }
        let spoken =
            || row.cells.iter().filter(|cell| !cell.is_empty()).cloned().collect::<Vec<_>>().join(", ");
        response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, row.is_chosen, spoken()));
        response
    }
}

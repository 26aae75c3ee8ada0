//! The window that counts and sums: whole elements by class, or items by output.

use crate::base::cancel::Cancel;
use crate::base::words::grouped;
use crate::editor::background::Latest;
use crate::editor::evaluation::Edition;
use crate::editor::files::Purpose;
use crate::editor::widgets::TableRow;
use crate::editor::workspace::Workspace;
use crate::editor::{theme, widgets};
use crate::exchange::quantities::{Counts, Row, Schedule, columns};
use crate::exchange::takeoff::{Detail, Takeoff};
use crate::shape::{Scalar, Shapes};
use eframe::egui::*;
use smol_str::SmolStr;

const MOST_ROWS: usize = 300;
/// As many as elements have of their own.
const FIRST_COLUMNS: usize = 8;

pub struct ScheduleWindow {
    counts: Counts,
    /// For elements, and for items.
    by: [Vec<SmolStr>; 2],
    table: Latest<(Edition, Counts, Vec<SmolStr>), Result<Table, String>>,
    /// The first cells of the row whose elements are highlighted.
    chosen: Option<Vec<String>>,
}

struct Table {
    /// What it could be grouped by.
    columns: Vec<SmolStr>,
    schedule: Schedule,
    lines: Vec<Line>,
    left_out: Option<String>,
    strays: Option<String>,
}

/// A row, or the total of those above it.
struct Line {
    names: Vec<String>,
    row: Row,
    is_total: bool,
    /// The parts of its elements.
    shapes: Shapes,
}

impl Default for ScheduleWindow {
    fn default() -> Self {
        let by = [["type", "width", "height"].map(SmolStr::from).into(), Vec::new()];
        Self { counts: Counts::Elements, by, table: Latest::default(), chosen: None }
    }
}

impl ScheduleWindow {
    pub fn show(&mut self, ctx: &Context, workspace: &mut Workspace) {
        let Workspace { session, files, viewport, shows_schedule: is_open, .. } = workspace;
        viewport.highlighted = Shapes::default();
        if !*is_open {
            self.table = Latest::default();
            self.chosen = None;
            return;
        }
        let counts = self.counts;
        let by = self.by[counts as usize].clone();
        self.table.update(ctx, (session.evaluated.edition(), counts, by.clone()), || {
            let outputs = session.evaluated.report.shapes();
            move |cancel: &Cancel| Table::of(&outputs, counts, by, cancel)
        });
        let window = Window::new("Schedule").open(is_open).collapsible(false);
        // Clear of the model, whose elements its rows highlight, and of the first sliders.
        let corner = ctx.content_rect().right_bottom() - vec2(8.0, 30.0);
        window.pivot(Align2::RIGHT_BOTTOM).default_pos(corner).default_width(540.0).show(ctx, |ui| {
            ui.horizontal(|ui| {
                ui.selectable_value(&mut self.counts, Counts::Elements, "Elements");
                ui.selectable_value(&mut self.counts, Counts::Items, "Items by output");
                if self.table.is_busy() {
                    ui.spinner();
                }
            });
            let table = match self.table.value() {
                Some(Ok(Ok(table))) => table,
                Some(Ok(Err(cause)) | Err(cause)) => {
                    return drop(ui.colored_label(theme::bad(), widgets::plain(cause)));
                }
                None => return,
            };
            table.show(ui, &mut self.by[table.schedule.counts as usize], &mut self.chosen);
            if let Some(line) = table.lines.iter().find(|line| Some(&line.names) == self.chosen.as_ref()) {
                viewport.highlighted = line.shapes.clone();
            }
            let is_current = !self.table.is_busy() && session.build.busy_for().is_none();
            if ui.add_enabled(is_current, Button::new("Save as CSV…")).clicked() {
                files.schedule = table.schedule.clone();
                files.ask(Purpose::Schedule, session);
            }
        });
    }
}

impl Table {
    /// A column that the model no longer has is passed over.
    fn of(
        outputs: &[(SmolStr, Shapes)],
        counts: Counts,
        mut by: Vec<SmolStr>,
        cancel: &Cancel,
    ) -> Result<Self, String> {
        let takeoff = match counts {
            Counts::Elements => {
                Takeoff::new(outputs, Detail::Quantities, cancel).map_err(|cause| cause.to_string())?
            }
            Counts::Items => Takeoff::default(),
        };
        let columns = if counts == Counts::Elements { takeoff.columns() } else { columns(outputs) };
        by.retain(|column| columns.contains(column));
        let schedule =
            if counts == Counts::Elements { takeoff.schedule(&by) } else { Schedule::new(outputs, &by) };
        let schedule = schedule.map_err(|unknown| unknown.to_string())?;
        let mut lines = Vec::new();
        let mut room = MOST_ROWS;
        for rows in schedule.rows.chunk_by(|a, b| a.heading == b.heading) {
            // A long list of windows must not push the doors out.
            let shown = rows.len().min(room.max(10));
            room = room.saturating_sub(shown);
            lines.extend(rows[..shown].iter().map(|row| Line::of(row.clone(), &schedule, &takeoff)));
            if rows.len() > 1 {
                lines.push(Line::total(rows, rows.len() - shown, &schedule, &takeoff));
            }
        }
        Ok(Self { columns, schedule, lines, left_out: takeoff.left_out(), strays: takeoff.strays() })
    }

    fn show(&self, ui: &mut Ui, by: &mut Vec<SmolStr>, chosen: &mut Option<Vec<String>>) {
        self.grouping(ui, by);
        ui.separator();
        let titles: &[&str] = match self.schedule.counts {
            Counts::Elements => &["length m", "area m²", "volume m³", "gross m²", "slope m²"],
            Counts::Items => &["length m", "surface m²", "volume m³"],
        };
        let sums = self.schedule.sums();
        let count = if self.schedule.counts == Counts::Elements { "count" } else { "items" };
        let figures: Vec<&str> = [count].into_iter().chain(sums.iter().map(|&sum| titles[sum])).collect();
        let keys = self.schedule.by.iter().map(|column| match is_size(&self.schedule, column) {
            true => format!("{column} m"),
            false => column.to_string(),
        });
        let heading = self.schedule.counts.heading().to_owned();
        let titles: Vec<String> =
            [heading].into_iter().chain(keys).chain(figures.iter().map(ToString::to_string)).collect();
        let rows = self.lines.iter().map(|line| line.cells(&sums, chosen.as_ref() == Some(&line.names)));
        if let Some(index) = widgets::table(ui, titles, figures.len(), &rows.collect::<Vec<_>>())
            && self.schedule.counts == Counts::Elements
        {
            *chosen = Some(self.lines[index].names.clone()).filter(|names| Some(names) != chosen.as_ref());
        }
        ui.separator();
        ui.weak(match self.schedule.counts {
            Counts::Elements if self.lines.is_empty() => {
                "There are no elements yet. Walls, roofs and the bundled parts are elements; an element node makes one of anything."
            }
            Counts::Elements => {
                "Whole elements. Area is of one side, less openings: in plan for slabs, spaces, roofs and balconies, and \
                 otherwise in elevation. Length is along the middle of a wall, and around a slab, a space or a roof. \
                 Click a row to see its elements."
            }
            Counts::Items => {
                "Items, not elements: a window's frame and its glass are two. Area is the whole surface of a solid, all \
                 faces together. Length is that of paths and outlines."
            }
        });
        if let Some(strays) = &self.strays {
            ui.colored_label(theme::bad(), widgets::plain(strays));
        }
        if let Some(left_out) = &self.left_out {
            ui.weak(format!("It has {}.", widgets::plain(left_out)));
        }
    }

    /// The first columns and the chosen ones are buttons. The rest are in a menu, since a model may have hundreds of tags.
    fn grouping(&self, ui: &mut Ui, by: &mut Vec<SmolStr>) {
        let (first, rest) = self.columns.split_at(self.columns.len().min(FIRST_COLUMNS));
        let mut rest: Vec<&SmolStr> = rest.iter().collect();
        rest.sort();
        let buttons: Vec<&SmolStr> =
            first.iter().chain(rest.iter().copied().filter(|tag| by.contains(tag))).collect();
        let mut offer = |ui: &mut Ui, column: &SmolStr| match (
            by.contains(column),
            ui.selectable_label(by.contains(column), column.as_str()).clicked(),
        ) {
            (true, true) => by.retain(|other| other != column),
            (false, true) => by.push(column.clone()),
            _ => {}
        };
        ui.horizontal_wrapped(|ui| {
            ui.label("Group by");
            buttons.into_iter().for_each(|column| offer(ui, column));
            if !rest.is_empty() {
                ui.menu_button("More tags ⏷", |ui| {
                    ScrollArea::vertical()
                        .max_height(360.0)
                        .show(ui, |ui| rest.iter().for_each(|tag| offer(ui, tag)));
                });
            }
        });
    }
}

/// Whether a column is an element's own width or height, and not a tag that may be anything.
fn is_size(schedule: &Schedule, column: &str) -> bool {
    schedule.counts == Counts::Elements && matches!(column, "width" | "height")
}

impl Line {
    fn cells(&self, sums: &[usize], is_chosen: bool) -> TableRow {
        // A sum of zero is a figure that does not apply, as volume does not to a room's outline.
        let shown = |sum: f64| if sum == 0.0 { String::new() } else { format!("{sum:.2}") };
        let figures =
            [grouped(self.row.count)].into_iter().chain(sums.iter().map(|&sum| shown(self.row.sums[sum])));
        TableRow {
            cells: self.names.iter().cloned().chain(figures).collect(),
            is_strong: self.is_total,
            is_chosen,
        }
    }

    fn of(row: Row, schedule: &Schedule, takeoff: &Takeoff) -> Self {
        let keys = row.keys.iter().zip(&schedule.by).map(|(key, column)| match key {
            Some(Scalar::Number(size)) if is_size(schedule, column) => format!("{size:.3}"),
            _ => key.as_ref().map(ToString::to_string).unwrap_or_default(),
        });
        let shapes = row
            .elements
            .iter()
            .flat_map(|&element| takeoff.elements[element].parts.iter().cloned())
            .collect();
        Self {
            names: [row.heading.to_string()].into_iter().chain(keys).collect(),
            row,
            is_total: false,
            shapes,
        }
    }

    /// `hidden` of the rows are only in the CSV.
    fn total(rows: &[Row], hidden: usize, schedule: &Schedule, takeoff: &Takeoff) -> Self {
        let mut sum =
            Row { heading: rows[0].heading.clone(), keys: vec![None; rows[0].keys.len()], ..Row::default() };
        for row in rows {
            sum.add(row.count, &row.sums);
            sum.elements.extend(&row.elements);
        }
        takeoff.count_floors_once(&mut sum);
        let name = if hidden > 0 {
            format!("total, with {} more rows", grouped(hidden))
        } else {
            "total".to_owned()
        };
        sum.keys[0] = Some(name.as_str().into());
        Self { is_total: true, ..Self::of(sum, schedule, takeoff) }
    }
}

//! The pane that counts and sums: whole elements by class, or items by output.

use crate::base::cancel::Cancel;
use crate::base::words::grouped;
use crate::editor::background::Latest;
use crate::editor::evaluation::Edition;
use crate::editor::files::Purpose;
use crate::editor::theme::{icons, space};
use crate::editor::widgets::{self, PushButton, Segment, TableRow};
use crate::editor::wording::{plain, worded};
use crate::editor::workspace::Workspace;
use crate::engine::Severity;
use crate::exchange::quantities::{Counts, Row, Schedule, columns};
use crate::exchange::takeoff::{Detail, Takeoff};
use crate::shape::{Scalar, Shapes};
use eframe::egui::*;
use smol_str::SmolStr;

const MOST_ROWS: usize = 300;

pub struct SchedulePane {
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

impl Default for SchedulePane {
    fn default() -> Self {
        let by = [["type", "width", "height"].map(SmolStr::from).into(), Vec::new()];
        Self { counts: Counts::Elements, by, table: Latest::default(), chosen: None }
    }
}

impl SchedulePane {
    pub fn rest(&mut self, workspace: &mut Workspace) {
        workspace.viewport.highlighted = Shapes::default();
        self.table = Latest::default();
        self.chosen = None;
    }

    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let session = &workspace.session;
        let counts = self.counts;
        let by = self.by[counts as usize].clone();
        self.table.update(ui.ctx(), (session.evaluated.edition(), counts, by.clone()), || {
            let outputs = session.evaluated.report.shapes();
            move |cancel: &Cancel| Table::of(&outputs, counts, by, cancel)
        });
        ui.add_space(space::SMALL);
        let bar = widgets::title_bar(ui);
        self.controls(ui, bar, workspace);
        workspace.viewport.highlighted = Shapes::default();
        match self.table.value() {
            Some(Ok(Ok(table))) => {
                table.show(ui, &mut self.chosen);
                if let Some(line) = table.lines.iter().find(|line| Some(&line.names) == self.chosen.as_ref())
                {
                    workspace.viewport.highlighted = line.shapes.clone();
                }
            }
            Some(Ok(Err(cause)) | Err(cause)) => {
                widgets::empty_state(ui, icons::WARNING, "There is no schedule", &plain(cause))
            }
            None => widgets::empty_state(ui, icons::WAITING, "Counting…", ""),
        }
    }

    fn controls(&mut self, ui: &mut Ui, bar: Rect, Workspace { session, files, .. }: &mut Workspace) {
        const KINDS_WIDTH: f32 = 124.0;
        const WIDE: f32 = 400.0;
        const SAVE: &str = "Save as CSV…";
        let (left, rest) = bar.split_left_right_at_x(bar.left() + KINDS_WIDTH);
        let kinds = [(Counts::Elements, "Elements"), (Counts::Items, "Items")];
        let segments = kinds.map(|(counts, label)| Segment::new(label, counts == self.counts));
        if let Some(index) = widgets::segments(ui, left, Id::new("counts"), &segments) {
            self.counts = kinds[index].0;
        }
        let Some(Ok(Ok(table))) = self.table.value() else { return };
        let mut row = widgets::within(ui, rest.with_min_x(rest.left() + space::MEDIUM));
        let grouping = row.add(PushButton::plain("Group by").opening_a_menu());
        widgets::form(&grouping, |ui| table.grouping(ui, &mut self.by[table.schedule.counts as usize]));
        widgets::form(&row.add(PushButton::icon(icons::HELP, "How it is measured")), |ui| table.method(ui));
        let mut end = widgets::within_from_right(ui, rest);
        let is_current = !self.table.is_busy() && session.build.busy_for().is_none();
        let save =
            if bar.width() < WIDE { PushButton::icon(icons::EXPORT, SAVE) } else { PushButton::plain(SAVE) };
        if end.add_enabled(is_current && !table.lines.is_empty(), save).clicked() {
            files.schedule = table.schedule.clone();
            files.ask(Purpose::Schedule, session);
        }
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

    fn show(&self, ui: &mut Ui, chosen: &mut Option<Vec<String>>) {
        if self.lines.is_empty() {
            let advice =
                "Walls, roofs and the bundled parts are elements. An element node makes one of anything.";
            return widgets::empty_state(ui, icons::SCHEDULE, "There are no elements yet", advice);
        }
        if let Some(strays) = &self.strays {
            widgets::padded(ui, |ui| widgets::message(ui, Severity::Warning, strays));
        }
        if let Some(left_out) = &self.left_out {
            widgets::padded(ui, |ui| widgets::caption(ui, format!("It has {}.", plain(left_out))));
        }
        let (count, titles): (&str, &[&str]) = match self.schedule.counts {
            Counts::Elements => {
                ("Count", &["Length (m)", "Area (m²)", "Volume (m³)", "Gross (m²)", "Sloped (m²)"])
            }
            Counts::Items => ("Items", &["Length (m)", "Surface (m²)", "Volume (m³)"]),
        };
        let sums = self.schedule.sums();
        let figures: Vec<&str> = [count].into_iter().chain(sums.iter().map(|&sum| titles[sum])).collect();
        let key =
            |column: &SmolStr| worded(column) + if is_size(&self.schedule, column) { " (m)" } else { "" };
        let heading = worded(self.schedule.counts.heading());
        let titles = [heading]
            .into_iter()
            .chain(self.schedule.by.iter().map(key))
            .chain(figures.iter().map(ToString::to_string));
        let row =
            |index: usize| self.lines[index].cells(&sums, chosen.as_ref() == Some(&self.lines[index].names));
        let sizes =
            self.schedule.by.iter().rev().take_while(|column| is_size(&self.schedule, column)).count();
        if let Some(index) =
            widgets::table(ui, titles.collect(), sizes + figures.len(), self.lines.len(), row)
            && self.schedule.counts == Counts::Elements
        {
            *chosen = Some(self.lines[index].names.clone()).filter(|names| Some(names) != chosen.as_ref());
        }
    }

    fn method(&self, ui: &mut Ui) {
        ui.label(match self.schedule.counts {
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
    }

    fn grouping(&self, ui: &mut Ui, by: &mut Vec<SmolStr>) {
        ScrollArea::vertical().max_height(320.0).auto_shrink([false, true]).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for column in &self.columns {
                let was_chosen = by.contains(column);
                if ui.checkbox(&mut { was_chosen }, worded(column)).changed() {
                    by.retain(|other| other != column);
                    by.extend((!was_chosen).then(|| column.clone()));
                }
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
        Self { names: [worded(&row.heading)].into_iter().chain(keys).collect(), row, is_total: false, shapes }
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
            format!("Total, with {} more rows", grouped(hidden))
        } else {
            "Total".to_owned()
        };
        sum.keys[0] = Some(name.as_str().into());
        Self { is_total: true, ..Self::of(sum, schedule, takeoff) }
    }
}

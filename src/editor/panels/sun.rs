//! The view's sun: by its angles, or by place, date and time of day.

use crate::document::View;
use crate::editor::session::Session;
use crate::editor::viewport::Viewport;
use crate::study::{Clock, Date, Moment, USUAL_LATITUDE};
use eframe::egui::*;

pub fn menu(ui: &mut Ui, viewport: &mut Viewport, session: &Session) {
    let site = session.evaluated.report.site();
    ui.horizontal(|ui| {
        if ui.selectable_label(viewport.moment.is_none(), "By angles").clicked() {
            viewport.moment = None;
        }
        if ui.selectable_label(viewport.moment.is_some(), "By place and time").clicked() {
            let latitude = site.map_or(USUAL_LATITUDE, |site| site.latitude);
            viewport.moment.get_or_insert(Moment { latitude, date: Date::EQUINOX, hour: 14.0, clock: None });
        }
    });
    let Some(moment) = &mut viewport.moment else {
        let [bearing, height] = &mut viewport.look.sun;
        ui.add(Slider::new(bearing, 0.0..=360.0).integer().suffix("°").text("from north"));
        ui.add(Slider::new(height, View::SUN_HEIGHTS).integer().suffix("°").text("high"));
        return;
    };
    Grid::new("moment").num_columns(2).show(ui, |ui| {
        let label = ui.label("Latitude");
        ui.horizontal(|ui| {
            ui.add(degrees(&mut moment.latitude, 90.0))
                .labelled_by(label.id)
                .on_hover_text("South is negative.");
            if let Some(site) = site.filter(|site| site.latitude != moment.latitude)
                && ui.button("The site's").clicked()
            {
                moment.latitude = site.latitude;
            }
        });
        ui.end_row();
        let label = ui.label("Date");
        ui.horizontal(|ui| date(ui, &mut moment.date, label.id));
        ui.end_row();
        ui.label("Time");
        let mut has_clock = moment.clock.is_some();
        if ui
            .checkbox(&mut has_clock, "By the clock")
            .on_hover_text("Otherwise the sun is highest at 12:00.")
            .changed()
        {
            let longitude = site.map_or(0.0, |site| site.longitude);
            moment.clock = has_clock.then_some(Clock { longitude, zone: (longitude / 15.0).round() });
        }
        if let Some(Clock { longitude, zone }) = &mut moment.clock {
            ui.end_row();
            let label = ui.label("Longitude");
            ui.add(degrees(longitude, 180.0)).labelled_by(label.id).on_hover_text("West is negative.");
            ui.end_row();
            let label = ui.label("Ahead of UTC");
            ui.add(DragValue::new(zone).range(-12.0..=14.0).speed(0.05).max_decimals(2).suffix(" h"))
                .labelled_by(label.id);
        }
    });
    let [rise, set] = moment.daytime();
    ui.weak(match set - rise {
        0.0 => "The sun does not rise.".to_owned(),
        24.0.. => "The sun does not set.".to_owned(),
        _ => format!("The sun is up from {} to {}.", Moment::time_of_day(rise), Moment::time_of_day(set)),
    });
}

fn degrees(value: &mut f64, most: f64) -> DragValue<'_> {
    DragValue::new(value).range(-most..=most).speed(0.2).max_decimals(2).suffix("°")
}

fn date(ui: &mut Ui, date: &mut Date, label: Id) {
    let first = Date::default();
    let mut day = first.days_until(*date);
    let slider = Slider::new(&mut day, 0..=364).show_value(false);
    if ui.add(slider).labelled_by(label).changed() {
        *date = first.later_by(day);
    }
    ui.menu_button(date.to_string(), |ui| {
        for named in (1..=12).filter_map(|month| Date::new(month, 21).ok()) {
            if ui.selectable_value(date, named, named.to_string()).clicked() {
                ui.close();
            }
        }
    });
}

/// In the toolbar, while the sun goes by the time. It runs from sunrise to sunset.
pub fn hour_slider(ui: &mut Ui, viewport: &mut Viewport, session: &Session) {
    let Some(moment) = &mut viewport.moment else { return };
    let [rise, set] = moment.daytime();
    if rise == set {
        ui.weak("Polar night");
    } else {
        ui.spacing_mut().slider_width = 150.0;
        moment.hour = moment.hour.clamp(rise, set);
        let slider = Slider::new(&mut moment.hour, rise..=set)
            .custom_formatter(|hour, _| Moment::time_of_day(hour))
            .custom_parser(Moment::hour_of);
        let response = ui.add(slider);
        response.widget_info(|| WidgetInfo::slider(true, moment.hour, "Time of day"));
    }
    let true_north = session.evaluated.report.true_north();
    let [bearing, height] = moment.sun_in_model(true_north);
    viewport.look.sun = [bearing, height.max(*View::SUN_HEIGHTS.start())];
}

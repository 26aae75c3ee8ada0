//! The view's sun: by its angles, or by place, date and time of day.

use crate::document::View;
use crate::editor::session::Session;
use crate::editor::viewport::Viewport;
use crate::editor::widgets::{self, PushButton, Segment};
use crate::exchange::GeoSite;
use crate::study::{Clock, Date, Moment, USUAL_LATITUDE};
use eframe::egui::*;

pub fn menu(ui: &mut Ui, viewport: &mut Viewport, session: &Session) {
    let site = session.evaluated.report.site();
    let by_time = viewport.moment.is_some();
    let rect = widgets::take_row(ui);
    let ways = [Segment::new("By angles", !by_time), Segment::new("By place and time", by_time)];
    match widgets::segments(ui, rect, Id::new("sun"), &ways) {
        Some(0) => viewport.moment = None,
        Some(_) => {
            let latitude = site.map_or(USUAL_LATITUDE, |site| site.latitude);
            viewport.moment.get_or_insert(Moment { latitude, date: Date::EQUINOX, hour: 14.0, clock: None });
        }
        None => {}
    }
    match &mut viewport.moment {
        Some(moment) => place_and_date(ui, moment, site),
        None => {
            let [bearing, height] = &mut viewport.look.sun;
            widgets::slider_row(ui, "Bearing", bearing, 0.0..=360.0, "°");
            widgets::slider_row(ui, "Altitude", height, View::SUN_HEIGHTS, "°");
        }
    }
}

fn place_and_date(ui: &mut Ui, moment: &mut Moment, site: Option<GeoSite>) {
    widgets::slider_row(ui, "Latitude", &mut moment.latitude, -90.0..=90.0, "°");
    if let Some(site) = site.filter(|site| site.latitude != moment.latitude)
        && ui.add(PushButton::plain("Use the site's latitude")).clicked()
    {
        moment.latitude = site.latitude;
    }
    let first = Date::default();
    let before = first.days_until(moment.date) as f64;
    let mut day = before;
    let read = |text: &str| {
        Some((0..365).find(|&day| first.later_by(day).to_string().eq_ignore_ascii_case(text.trim()))? as f64)
    };
    widgets::worded_slider_row(ui, "Date", &mut day, 0.0..=364.0, &moment.date.to_string(), read);
    if day != before {
        moment.date = first.later_by(day.round() as usize);
    }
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
        widgets::slider_row(ui, "Longitude", longitude, -180.0..=180.0, "°");
        widgets::slider_row(ui, "Ahead of UTC", zone, -12.0..=14.0, "h");
    }
    let [rise, set] = moment.daytime();
    let daytime = match set - rise {
        0.0 => "The sun does not rise.".to_owned(),
        24.0.. => "The sun does not set.".to_owned(),
        _ => format!("The sun is up from {} to {}.", Moment::time_of_day(rise), Moment::time_of_day(set)),
    };
    widgets::caption(ui, format!("{daytime} South and west are negative."));
}

/// Under the view, while the sun goes by the time. It runs from sunrise to sunset.
pub fn hour_slider(ui: &mut Ui, viewport: &mut Viewport, session: &Session) {
    let Some(moment) = &mut viewport.moment else { return };
    let [rise, set] = moment.daytime();
    if rise == set {
        ui.weak("Polar night");
    } else {
        moment.hour = moment.hour.clamp(rise, set);
        let shown = Moment::time_of_day(moment.hour);
        widgets::worded_slider_row(ui, "Time of day", &mut moment.hour, rise..=set, &shown, Moment::hour_of);
    }
    let true_north = session.evaluated.report.true_north();
    let [bearing, height] = moment.sun_in_model(true_north);
    viewport.look.sun = [bearing, height.max(*View::SUN_HEIGHTS.start())];
}

//! The key to the colours on show.

use crate::base::words::{capitalised, rounded};
use crate::editor::theme::{self, space};
use crate::texture::{Change, Legend, Scale};
use eframe::egui::*;

const BAR: Vec2 = vec2(140.0, space::MEDIUM);

/// In the upper right corner of the view.
pub fn show(ui: &Ui, view: Rect, legends: &[Legend]) {
    if legends.is_empty() {
        return;
    }
    let corner = view.shrink(space::MEDIUM).right_top();
    let area = Area::new(Id::new("legend")).pivot(Align2::RIGHT_TOP).fixed_pos(corner);
    area.order(Order::Middle).interactable(false).fade_in(false).show(ui.ctx(), |ui| {
        theme::floating(ui.style()).inner_margin(space::MEDIUM).show(ui, |ui| {
            ui.style_mut().override_font_id = Some(theme::small());
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            ui.spacing_mut().interact_size.y = 0.0;
            for legend in legends {
                if let Legend::Scale(scale) = legend {
                    bar(ui, *scale);
                }
            }
            let changes = Change::ALL.into_iter().filter(|change| legends.contains(&Legend::Change(*change)));
            changes.for_each(|change| swatch(ui, change));
        });
    });
}

fn bar(ui: &mut Ui, scale: Scale) {
    ui.label(scale.quantity.title());
    let (_, whole) = ui.allocate_space(BAR + Vec2::splat(space::LARGE + space::TINY));
    let bar = Align2::CENTER_TOP.align_size_within_rect(BAR, whole);
    let x_at = |share: f64| lerp(bar.x_range(), share as f32);
    let mut gradient = Mesh::default();
    for step in 0..Scale::STEPS {
        let [from, to] = [step, step + 1].map(|step| x_at(step as f64 / Scale::STEPS as f64));
        let band = Rect::from_x_y_ranges(from..=to, bar.y_range());
        gradient.add_colored_rect(band, theme::of_colour(scale.colour(step)));
    }
    ui.painter().add(gradient);
    for value in scale.ticks() {
        let at = pos2(x_at(value / scale.top), bar.bottom() + space::TINY);
        ui.painter().text(at, Align2::CENTER_TOP, rounded(value, 0), theme::small(), theme::faint());
    }
}

fn swatch(ui: &mut Ui, change: Change) {
    ui.horizontal(|ui| {
        let (_, rect) = ui.allocate_space(Vec2::splat(space::LARGE));
        ui.painter().rect_filled(rect, space::TINY, theme::of_colour(change.colour()));
        ui.label(capitalised(change.name()));
    });
}

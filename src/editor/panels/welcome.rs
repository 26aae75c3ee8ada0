//! What the window offers when it is opened with no file.

use super::command_buttons::{self, Clicked};
use crate::editor::commands::{Command, named};
use crate::editor::files::Leaving;
use crate::editor::theme::{self, Icon, icons, space};
use crate::editor::widgets::{self, PushButton, fitted};
use crate::editor::wording::worded;
use crate::editor::workspace::Workspace;
use crate::model::examples::{EXAMPLES, Example};
use eframe::egui::*;

const HOUSE: &Command = named("Start a house");
const OTHER_STARTS: [(&Command, &str, Icon); 4] = [
    (named("Tutorial"), "Follow the tutorial", icons::TUTORIAL),
    (named("Draw a footprint"), "Draw a footprint", icons::DRAW),
    (named("New"), "Empty graph", icons::GRAPH),
    (named("Open…"), "Open a file…", icons::FOLDER),
];

const WIDEST_PAGE: f32 = 1560.0;
const HIGHEST_PAGE: f32 = 940.0;
const STARTS_WIDTH: f32 = 240.0;
const NARROWEST_PICTURE: f32 = 180.0;
/// Its width over its height.
const PICTURE_SHAPE: f32 = 1.6;

pub fn show(ui: &mut Ui, workspace: &mut Workspace) -> Clicked {
    let room = ui.max_rect().shrink2(vec2(3.0 * space::HUGE, space::HUGE));
    let page = Rect::from_center_size(room.center(), room.size().min(vec2(WIDEST_PAGE, HIGHEST_PAGE)));
    let (left, right) = page.split_left_right_at_x(page.left() + STARTS_WIDTH);
    let clicked = ScrollArea::vertical().id_salt("starts").show(
        &mut ui.new_child(UiBuilder::new().max_rect(left)),
        |ui| {
            let clicked = starts(ui, workspace);
            recent_files(ui, workspace);
            clicked
        },
    );
    let right = right.with_min_x(right.left() + 2.0 * space::HUGE);
    if let Some(index) = examples(&mut ui.new_child(UiBuilder::new().max_rect(right))) {
        workspace.files.leave(Leaving::Example(index), &mut workspace.session);
    }
    clicked.inner
}

fn starts(ui: &mut Ui, workspace: &Workspace) -> Clicked {
    ui.spacing_mut().item_spacing.y = space::MEDIUM;
    ui.horizontal(|ui| {
        if let Some(logo) = texture(ui.ctx(), "logo", include_bytes!("../../../assets/icon.png")) {
            ui.add(Image::new(&logo).fit_to_exact_size(Vec2::splat(space::BAR)).alt_text("The logo"));
        }
        ui.heading("Corbel");
    });
    ui.weak("Draw a building, point at what should change, and keep it all as a graph.");
    ui.add_space(space::LARGE);
    let size = vec2(STARTS_WIDTH, space::BAR);
    let house =
        PushButton::primary(HOUSE.name).with_icon(icons::BUILDING).at_least(size + Vec2::Y * space::MEDIUM);
    let clicked = command_buttons::button(ui, workspace, HOUSE, house);
    OTHER_STARTS.into_iter().fold(clicked, |clicked, (command, label, icon)| {
        let button = PushButton::plain(label).with_icon(icon).at_least(size);
        ui.add(button).clicked().then_some(command).or(clicked)
    })
}

fn recent_files(ui: &mut Ui, Workspace { preferences, files, session, .. }: &mut Workspace) {
    ui.add_space(space::LARGE);
    widgets::heading(ui, "Recent files");
    if preferences.recent.is_empty() {
        ui.weak("The files that you open or save are listed here.");
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    for path in &preferences.recent {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let folder =
            path.parent().and_then(|folder| folder.file_name()).unwrap_or_default().to_string_lossy();
        if widgets::list_entry(ui, Some(icons::FILE), &name, &folder, false)
            .on_hover_text(path.display().to_string())
            .clicked()
        {
            files.leave_for(path.clone(), session);
        }
    }
}

/// Gives the index of the one that was clicked.
fn examples(ui: &mut Ui) -> Option<usize> {
    const GAP: f32 = space::LARGE;
    const MOST_COLUMNS: f32 = 4.0;
    widgets::heading(ui, "Examples");
    let columns = ((ui.available_width() + GAP) / (NARROWEST_PICTURE + GAP)).floor().clamp(1.0, MOST_COLUMNS);
    let rows = (EXAMPLES.len() as f32 / columns).ceil();
    // They shrink a little so that all are in sight.
    let fitting = ((ui.available_height() / rows).floor() - space::ROW - space::SMALL - 1.0) * PICTURE_SHAPE;
    let width = ((ui.available_width() + GAP) / columns - GAP).min(fitting.max(NARROWEST_PICTURE)).floor();
    let mut clicked = None;
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.set_max_width(columns * (width + GAP));
        ui.spacing_mut().item_spacing = vec2(GAP, space::SMALL);
        ui.horizontal_wrapped(|ui| {
            widgets::followed(ui, |ui| {
                for (index, example) in EXAMPLES.iter().enumerate() {
                    if card(ui, example, width).on_hover_text(example.summary()).clicked() {
                        clicked = Some(index);
                    }
                }
            })
        });
    });
    clicked
}

fn card(ui: &mut Ui, example: &Example, width: f32) -> Response {
    let height = (width / PICTURE_SHAPE).round();
    let (rect, response) = ui.allocate_exact_size(vec2(width, height + space::ROW), Sense::click());
    let name = worded(example.name);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("{name} example")));
    let (picture, caption) = rect.split_top_bottom_at_y(rect.top() + height);
    if let Some(texture) = texture(ui.ctx(), example.name, example.picture) {
        Image::new(&texture).corner_radius(space::CARD_CORNER).paint_at(ui, picture);
    }
    let edge =
        if response.hovered() { Stroke::new(2.0, theme::text()) } else { Stroke::new(1.0, theme::line()) };
    ui.painter().rect_stroke(picture, space::CARD_CORNER, edge, StrokeKind::Inside);
    fitted(ui.painter(), caption, Align::Min, name, theme::body(), theme::text());
    response.on_hover_cursor(CursorIcon::PointingHand)
}

/// Decoded once, and kept by the context.
fn texture(ctx: &Context, name: &str, file: &[u8]) -> Option<TextureHandle> {
    let id = Id::new(("picture", name));
    ctx.data(|data| data.get_temp(id)).or_else(|| {
        let picture = image::load_from_memory(file).ok()?.into_rgba8();
        let size = [picture.width(), picture.height()].map(|side| side as usize);
        let options = TextureOptions::LINEAR.with_mipmap_mode(Some(TextureFilter::Linear));
        let handle = ctx.load_texture(name, ColorImage::from_rgba_unmultiplied(size, &picture), options);
        ctx.data_mut(|data| data.insert_temp(id, handle.clone()));
        Some(handle)
    })
}

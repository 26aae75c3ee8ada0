//! Opening the window.

use super::app::App;
use super::files::{self, Preferences};
use eframe::egui::ViewportBuilder;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[error("cannot open a window with OpenGL 3.3: {}. These commands need no display: stats, export, check, replay, render, schedule, section, new, fmt", cause(.0))]
pub struct NoWindow(#[from] eframe::Error);

pub fn run(file: Option<PathBuf>) -> Result<(), NoWindow> {
    let home = files::home();
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("../../assets/icon.png"));
    let viewport = ViewportBuilder::default()
        .with_icon(icon.unwrap_or_default())
        .with_app_id("corbel")
        .with_inner_size(Preferences::load(home.as_deref()).window)
        .with_min_inner_size([720.0, 480.0]);
    let options = eframe::NativeOptions {
        viewport,
        event_loop_builder: Some(Box::new(without_system_menu)),
        ..Default::default()
    };
    Ok(eframe::run_native(
        "Corbel",
        options,
        Box::new(|creation| Ok(Box::new(App::new(&creation.egui_ctx, file, home, true)))),
    )?)
}

/// The usual menu of macOS takes Cmd+Q, and ends the program without asking about unsaved work.
fn without_system_menu(_builder: &mut eframe::EventLoopBuilder<eframe::UserEvent>) {
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(_builder, false);
}

/// The last part of the message: what comes before it names the library's own source files.
fn cause(error: &eframe::Error) -> String {
    error.to_string().rsplit(": ").next().unwrap_or_default().trim_end_matches('.').to_owned()
}

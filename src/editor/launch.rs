//! Opening the window.

use super::app::App;
use super::files::{self, Preferences};
use eframe::egui::{Ui, ViewportBuilder};
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[error("cannot open a window with OpenGL 3.3: {}. These commands need no display: stats, export, check, replay, render, schedule, section, new, fmt", cause(.0))]
pub struct NoWindow(#[from] eframe::Error);

/// The editor within one window, which it may outlive.
struct InWindow<'a>(&'a mut App);

impl eframe::App for InWindow<'_> {
    fn ui(&mut self, ui: &mut Ui, frame: &mut eframe::Frame) {
        self.0.ui(ui, frame);
    }

    fn on_exit(&mut self, gl: Option<&eframe::glow::Context>) {
        self.0.on_exit(gl);
    }
}

pub fn run(file: Option<PathBuf>) -> Result<(), NoWindow> {
    /// A driver that is reset this often will not recover. Unsaved work is then offered at the next start.
    const MOST_WINDOWS: usize = 8;
    let mut app = None;
    for _ in 0..MOST_WINDOWS {
        open_window(&mut app, file.clone())?;
        if app.as_ref().is_none_or(|app| !app.needs_new_window) {
            break;
        }
    }
    Ok(())
}

fn open_window(app: &mut Option<App>, file: Option<PathBuf>) -> eframe::Result {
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
    let start = move |creation: &eframe::CreationContext| {
        let ctx = &creation.egui_ctx;
        let app = { app };
        app.iter_mut().for_each(|app| app.move_to(ctx));
        let app = app.get_or_insert_with(|| App::new(ctx, file, home, true));
        Ok(Box::new(InWindow(app)) as Box<dyn eframe::App>)
    };
    eframe::run_native("Corbel", options, Box::new(start))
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

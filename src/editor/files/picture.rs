//! Exporting the view as a PNG. One tile is painted on each frame, and the file is written on another thread.

use crate::base::files;
use crate::document::View;
use crate::editor::background::Background;
use crate::editor::session::{Notice, Session};
use crate::editor::widgets::{self, Row, Scrub};
use crate::model::NamedFiles;
use crate::node::Range;
use crate::render::{self, Camera, Look, RenderError, TiledPicture};
use eframe::egui::*;
use eframe::glow;
use std::ops::ControlFlow::{self, Break, Continue};
use std::path::PathBuf;
use std::sync::Arc;

const USUAL_SIZES: [(&str, [u32; 2]); 4] =
    [("HD", [1920, 1080]), ("4K", [3840, 2160]), ("A4", [3508, 2480]), ("A2", [7016, 4961])];

enum Stage {
    Queued(PathBuf),
    Painting(PathBuf, Box<TiledPicture>),
    Writing(Background<Notice>),
}

pub struct PictureExporter {
    /// With none, it has the shape of the view.
    size: Option<[u32; 2]>,
    /// The view's width over its height.
    pub view_shape: f32,
    stage: Option<Stage>,
}

impl Default for PictureExporter {
    fn default() -> Self {
        Self { size: None, view_shape: 1.0, stage: None }
    }
}

fn refusal(cause: impl std::fmt::Display) -> Notice {
    Notice::Refused(format!("No picture was saved: {cause}."))
}

impl PictureExporter {
    pub fn is_busy(&self) -> bool {
        self.stage.is_some()
    }

    pub fn size(&self) -> [u32; 2] {
        let [width, _] = USUAL_SIZES[0].1;
        self.size.unwrap_or([width, (width as f32 / self.view_shape.clamp(0.2, 20.0)).round() as u32])
    }

    pub fn queue(&mut self, path: PathBuf, session: &Session) -> Result<(), String> {
        if !files::has_ending(&path, "png") {
            return Err("A picture's name must end in .png.".to_owned());
        }
        if self.is_busy() {
            return Err("The last picture is still being made.".to_owned());
        }
        NamedFiles::new([session.file()], &session.storage.folder(), &session.evaluated.report.files)
            .spare(&path)
            .map_err(|cause| format!("Not saved: {cause}."))?;
        self.stage = Some(Stage::Queued(path));
        Ok(())
    }

    pub fn settings(&mut self, ui: &mut Ui) {
        let usual = USUAL_SIZES.map(|(name, size)| (Some(size), name.to_owned()));
        let sizes = || [(None, "As the view".to_owned())].into_iter().chain(usual.clone());
        let name =
            sizes().find(|(size, _)| *size == self.size).map_or("Your own".to_owned(), |(_, name)| name);
        let rect = Row::full(ui, "Size").field;
        if let Some(size) =
            widgets::choice(ui, rect, Id::new("picture size"), "Size", (&self.size, &name), sizes())
        {
            self.size = size;
        }
        let [min, max] =
            [View::PICTURE_SIDES.start(), View::PICTURE_SIDES.end()].map(|side| f64::from(*side));
        let scrub = Scrub { range: Range { min, max }, whole: true, unit: "px", ..Scrub::FREE };
        for (axis, label) in ["Width", "Height"].into_iter().enumerate() {
            let mut size = self.size();
            let side = f64::from(size[axis]).into();
            let rect = Row::full(ui, label).field;
            let typed = widgets::number(ui, rect, Id::new(("picture", label)), label, &side, scrub, &side);
            if let Some(side) = typed.and_then(|typed| typed.as_number()) {
                size[axis] = side.clamp(min, max) as u32;
                self.size = Some(size);
            }
        }
        widgets::caption(
            ui,
            "The view shows what will be in the picture. A4 and A2 have enough pixels to print at 300 dpi.",
        );
    }

    pub fn update(
        &mut self,
        session: &mut Session,
        gl: Option<&Arc<glow::Context>>,
        camera: Camera,
        look: Look,
    ) {
        let Some(stage) = self.stage.take() else { return };
        let Some(gl) = gl else { return session.notice = Some(refusal("there is no OpenGL")) };
        match self.advanced(stage, session, gl, camera, look) {
            Ok(Continue(stage)) => {
                let done = if let Stage::Painting(_, picture) = &stage { picture.share_done() } else { 0.0 };
                let doing = match stage {
                    Stage::Writing(_) => "Writing the picture…".to_owned(),
                    _ => format!("Painting the picture: {:.0}%. Esc stops it.", 100.0 * done),
                };
                session.notice = Some(Notice::UnderWay(doing));
                self.stage = Some(stage);
            }
            Ok(Break(notice)) => session.notice = Some(notice),
            Err(cause) => session.notice = Some(refusal(cause)),
        }
        render::bind_window_framebuffer(gl);
    }

    /// Ends with what the user is told.
    fn advanced(
        &self,
        stage: Stage,
        session: &Session,
        gl: &Arc<glow::Context>,
        camera: Camera,
        look: Look,
    ) -> Result<ControlFlow<Notice, Stage>, RenderError> {
        Ok(Continue(match stage {
            Stage::Queued(path) if session.build.busy_for().is_none() => {
                let context = three_d::Context::from_gl_context(gl.clone())?;
                let picture =
                    TiledPicture::new(context, session.evaluated.scene.clone(), camera, look, self.size());
                Stage::Painting(path, Box::new(picture?))
            }
            Stage::Painting(path, mut picture) => {
                if picture.advance()? {
                    return Ok(Continue(Stage::Painting(path, picture)));
                }
                let image = picture.finish(session.evaluated.report.credit())?;
                Stage::Writing(Background::spawn(move || save(&image, &path)))
            }
            Stage::Writing(writing) if writing.is_finished() => {
                return Ok(Break(writing.join().unwrap_or_else(refusal)));
            }
            waiting => waiting,
        }))
    }

    /// Gives up a picture that is not yet being written. Gives whether there was one.
    pub fn cancel(&mut self) -> bool {
        self.stage.take_if(|stage| !matches!(stage, Stage::Writing(_))).is_some()
    }

    /// Lets a file that is being written end, and drops what lives on the GPU while there still is one.
    pub fn finish(&mut self) {
        if let Some(Stage::Writing(writing)) = self.stage.take() {
            writing.join().ok();
        }
    }
}

fn save(image: &image::RgbImage, path: &std::path::Path) -> Notice {
    let png = render::to_png(image).map_err(std::io::Error::other);
    match png.and_then(|png| files::replace(path, |file| file.write_all(&png))) {
        Ok(()) => Notice::Done(format!("Saved {}", path.display())),
        Err(cause) => refusal(cause),
    }
}

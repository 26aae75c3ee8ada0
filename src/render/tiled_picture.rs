//! Tiled rendering: a picture of any size, painted in tiles that any GPU can hold.

use super::frame_view::Tile;
use super::{Camera, Look, Painter, RenderError, Scene, Target, credit_picture, legend_picture, occlusion};
use glam::UVec2;
use image::{ImageFormat, Rgb, RgbImage};
use std::io::Cursor;
use std::sync::Arc;
use three_d::Context;

/// The most pixels along a side of a tile.
const TILE_SIDE: u32 = 2048;

/// In a picture of several times this height, lines are as many pixels wide.
const USUAL_HEIGHT: f64 = 1080.0;

pub struct TiledPicture {
    painter: Painter,
    target: Target,
    /// The model, and a section's caps.
    scenes: [Arc<Scene>; 2],
    camera: Camera,
    look: Look,
    image: RgbImage,
    /// Each tile is painted this much larger all round, so that what lies just outside it shades it.
    margin: u32,
    /// The top left corners of the tiles that are yet to be painted.
    pending: Vec<UVec2>,
}

impl TiledPicture {
    pub fn new(
        context: Context,
        model: Arc<Scene>,
        camera: Camera,
        look: Look,
        size: [u32; 2],
    ) -> Result<Self, RenderError> {
        let cut = look.cutting_plane(&camera);
        let caps = Arc::new(model.overlay(&super::Additions { cut, ..Default::default() }));
        let margin = if size.iter().all(|&side| side <= TILE_SIDE) { 0 } else { occlusion::REACH + 8 };
        let starts = |side: u32| (0..side).step_by(TILE_SIDE as usize);
        let target = Target::new(&context, size.map(|side| side.min(TILE_SIDE) + 2 * margin))?;
        let mut painter = Painter::new(context)?;
        painter.line_pixels = (f64::from(size[0].min(size[1])) / USUAL_HEIGHT).max(1.0).floor();
        Ok(Self {
            target,
            painter,
            scenes: [model, caps],
            camera,
            look,
            image: RgbImage::new(size[0], size[1]),
            margin,
            pending: starts(size[1]).flat_map(|y| starts(size[0]).map(move |x| UVec2::new(x, y))).collect(),
        })
    }

    /// Paints one more tile. Gives whether any are left.
    pub fn advance(&mut self) -> Result<bool, RenderError> {
        let Some(start) = self.pending.pop() else { return Ok(false) };
        let whole = UVec2::from(self.image.dimensions());
        let size = UVec2::from(self.target.size());
        let top_left = start.as_ivec2() - self.margin as i32;
        let corner = top_left.with_y(whole.y as i32 - top_left.y - size.y as i32);
        let tile = Tile { whole, corner, size };
        self.painter.paint_tile(&self.target, self.scenes.each_ref(), &self.camera, &self.look, tile)?;
        let pixels = self.target.pixels()?;
        let used = (whole - start).min(UVec2::splat(TILE_SIDE));
        for (x, y) in (0..used.y).flat_map(|y| (0..used.x).map(move |x| (x, y))) {
            let [red, green, blue, _] = pixels[((y + self.margin) * size.x + x + self.margin) as usize];
            self.image.put_pixel(start.x + x, start.y + y, Rgb([red, green, blue]));
        }
        Ok(!self.pending.is_empty())
    }

    pub fn share_done(&self) -> f64 {
        let tiles = self.image.width().div_ceil(TILE_SIDE) * self.image.height().div_ceil(TILE_SIDE);
        1.0 - self.pending.len() as f64 / f64::from(tiles)
    }

    /// Paints the remaining tiles, the legend and the credit for a map.
    pub fn finish(mut self, credit: Option<&str>) -> Result<RgbImage, RenderError> {
        while self.advance()? {}
        let [width, height] = [self.image.width(), self.image.height()];
        let density = (width as f32 / 1100.0).min(height as f32 / 700.0).max(0.75);
        if let Some(legend) = legend_picture(&self.scenes[0].legends, density) {
            let margin = (12.0 * density) as i64;
            let top = i64::from(height) - i64::from(legend.height()) - margin;
            image::imageops::replace(&mut self.image, &legend, margin, top);
        }
        if let Some(line) = credit.and_then(|credit| credit_picture(credit, 0.85 * density, width)) {
            let [left, top] = [(width, line.width()), (height, line.height())]
                .map(|(whole, own)| i64::from(whole) - i64::from(own));
            image::imageops::replace(&mut self.image, &line, left, top);
        }
        Ok(self.image)
    }
}

pub fn to_png(image: &RgbImage) -> Result<Vec<u8>, RenderError> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::Png)?;
    Ok(file.into_inner())
}

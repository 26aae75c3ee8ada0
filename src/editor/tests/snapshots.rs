//! The look, held by pictures in `tests/snapshots`. After a change that is meant, write them anew with
//! `UPDATE_SNAPSHOTS=force cargo test --lib snapshots -- --ignored`.

use super::*;
use egui_kittest::SnapshotOptions;
use image::{GenericImage, GenericImageView};

/// Drivers shade the model a little differently. Of the view's pixels, this share may differ by more than `SHADES`.
const SHARE_OF_THE_VIEW: f64 = 0.01;
const SHADES: u8 = 16;

impl Desk {
    /// What lies round the view must match pixel for pixel.
    fn assert_that_it_looks_like(&mut self, name: &str) {
        let mut picture = self.picture();
        let rect = self.workspace().viewport.projection().rect;
        let [left, top, width, height] =
            [rect.left(), rect.top(), rect.width(), rect.height()].map(|along| along as u32);
        let is_kept = std::env::var_os("UPDATE_SNAPSHOTS").is_none() && !self.workspace().shows_welcome;
        if is_kept && let Ok(expected) = image::open(format!("tests/snapshots/{name}.png")) {
            let expected = expected.crop_imm(left, top, width, height);
            let differs = |(x, y, pixel): &(u32, u32, image::Rgba<u8>)| {
                picture[(left + x, top + y)]
                    .0
                    .iter()
                    .zip(pixel.0)
                    .any(|(ours, theirs)| ours.abs_diff(theirs) > SHADES)
            };
            if (expected.pixels().filter(differs).count() as f64)
                < SHARE_OF_THE_VIEW * f64::from(width * height)
            {
                picture.copy_from(&expected, left, top).unwrap();
            }
        }
        egui_kittest::image_snapshot_options(&picture, name, &SnapshotOptions::new().threshold(2.0));
    }
}

#[test]
#[ignore = "needs OpenGL"]
fn the_welcome() {
    screen::with_screen(|setup| Desk::set_up(setup, None).assert_that_it_looks_like("welcome"));
}

#[test]
#[ignore = "needs OpenGL"]
fn a_selected_window_at_both_sizes_in_both_themes() {
    screen::with_screen(|setup| {
        for size @ [width, _] in [[1280.0, 720.0], [1920.0, 1080.0]] {
            for (is_dark, theme) in [(true, "dark"), (false, "light")] {
                let mut desk = Desk::with_studied_house(Setup { size, ..setup.clone() }, is_dark);
                if width > 1280.0 {
                    desk.press(Key::G);
                }
                desk.click("Checks");
                desk.pick_a_window();
                desk.assert_that_it_looks_like(&format!("window-{width}-{theme}"));
            }
        }
    });
}

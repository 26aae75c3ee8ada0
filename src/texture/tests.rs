use super::*;
use image::{DynamicImage, ImageFormat, Rgb, RgbImage};
use std::io::Cursor;

const RED: Colour = Colour([0xa0, 0x5a, 0x40]);

fn maps(kind: PatternKind, seed: usize) -> Maps {
    Maps::of_pattern(Pattern::new(kind, seed, 0.5), 256)
}

#[test]
fn every_pattern_runs_on_across_its_borders() {
    for &kind in PatternKind::ALL {
        let sampler = Pattern::new(kind, 3, 0.5).sampler();
        for axis in 0..2 {
            // A joint may lie on the border, so it is compared with the worst line within.
            let jump = |at: f32| -> f32 {
                let shade = |across: f32, along: usize| {
                    let mut place = glam::Vec2::splat((along as f32 + 0.5) / 64.0);
                    place[axis] = across.rem_euclid(1.0);
                    sampler(place).shade.y
                };
                (0..64).map(|along| (shade(at - 2e-4, along) - shade(at + 2e-4, along)).abs()).sum()
            };
            let worst = (1..840).map(|step| jump(step as f32 / 840.0)).fold(0.0, f32::max);
            assert!(jump(0.0) <= 1.5 * worst, "{kind:?} has a seam across axis {axis}");
        }
    }
}

#[test]
fn from_afar_a_pattern_has_the_colour_asked_for_and_each_seed_differs() {
    for &kind in PatternKind::ALL {
        let image = maps(kind, 0).tinted(RED, RED).unwrap();
        let mean = image.pixels().map(|pixel| Colour(pixel.0).linear()[0]).sum::<f64>() / 65_536.0;
        assert!((mean / RED.linear()[0] - 1.0).abs() < 0.04, "{kind:?} has a mean of {mean}");
        assert!(image != maps(kind, 1).tinted(RED, RED).unwrap(), "{kind:?} ignores its seed");
    }
}

#[test]
fn bricks_have_their_real_size_and_their_tops_face_up() {
    let maps = maps(PatternKind::Brick, 0);
    let shades = maps.colour.unwrap();
    let is_mortar = |x: u32, y: u32| shades[(x % 256, y % 256)][3] > 127;
    let beds = (0..256).filter(|&y| is_mortar(16, y) && !is_mortar(16, y + 1)).count();
    let perpends = (0..256).filter(|&x| is_mortar(x, 10) && !is_mortar(x + 1, 10)).count();
    assert_eq!((beds, perpends), (12, 4));
    // The top row of texels is a bed joint, so the next is the top edge of a brick.
    assert!(maps.normal.unwrap()[(16, 1)][1] > 160);
}

fn encoded(image: RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(image).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[test]
fn a_picture_that_is_cut_off_or_vast_is_refused() {
    let speckled = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y * 37) as u8, (x * 91) as u8, y as u8]));
    for format in [ImageFormat::Png, ImageFormat::Jpeg] {
        let bytes = encoded(speckled.clone(), format);
        assert_eq!(Picture::read("whole", bytes.clone(), Values::Profiled).unwrap().bytes, bytes);
        let half = Picture::read("half", bytes[..bytes.len() / 2].to_vec(), Values::Profiled);
        assert!(matches!(half, Err(PictureError::Damaged(_))), "{format:?}: {half:?}");
    }
    let vast = Picture::read("vast", encoded(RgbImage::new(20_000, 1), ImageFormat::Png), Values::Profiled);
    assert!(matches!(vast, Err(PictureError::TooLarge(20_000, 1, _))));
    assert_eq!(
        Picture::read("text", b"GIF89a".to_vec(), Values::Profiled).unwrap_err(),
        PictureError::Unknown
    );
}

#[test]
fn a_photograph_is_turned_as_its_camera_says() {
    let bytes = encoded(RgbImage::new(32, 16), ImageFormat::Jpeg);
    let quarter_turn =
        b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let turned =
        Picture::read("photo", [&bytes[..2], quarter_turn, &bytes[2..]].concat(), Values::Profiled).unwrap();
    assert_eq!(turned.size, [16, 32]);
}

#[test]
fn a_deep_picture_has_the_mean_of_what_is_not_transparent() {
    let pixel = |x: u32, _| image::Rgba(if x < 100 { [0; 4] } else { [0xe6e6, 0xc8c8, 0xa0a0, 0xffff_u16] });
    let picture = Picture::of_image("deep", &image::ImageBuffer::from_fn(600, 600, pixel).into());
    assert_eq!((picture.mean, picture.has_holes), (Colour([0xe6, 0xc8, 0xa0]), true));
}

#[test]
fn a_profile_is_applied_to_colours_and_not_to_normals() {
    use image::ImageEncoder;
    let tagged = |profile: moxcms::ColorProfile| {
        let mut bytes = Vec::new();
        let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
        encoder.set_icc_profile(profile.encode().unwrap()).unwrap();
        RgbImage::from_pixel(4, 4, Rgb([160, 80, 60])).write_with_encoder(encoder).unwrap();
        bytes
    };
    let wide = tagged(moxcms::ColorProfile::new_adobe_rgb());
    // As Little CMS converts it.
    let Colour(mean) = Picture::read("brick", wide.clone(), Values::Profiled).unwrap().mean;
    assert!(mean.iter().zip([182, 79, 56]).all(|(got, want)| got.abs_diff(want) <= 2), "{mean:?}");
    assert_eq!(Picture::read("normals", wide.clone(), Values::AsStored).unwrap().bytes, wide);
    let usual = tagged(moxcms::ColorProfile::new_srgb());
    assert_eq!(Picture::read("brick", usual.clone(), Values::Profiled).unwrap().bytes, usual);
}

#[test]
fn sixteen_bits_become_eight() {
    let deep = image::ImageBuffer::from_pixel(4, 4, Rgb([0xe6e6, 0xc8c8, 0xa0a0_u16]));
    let read =
        Picture::read("deep", Picture::of_image("deep", &deep.into()).bytes, Values::AsStored).unwrap();
    assert_eq!(read.decoded(), RgbImage::from_pixel(4, 4, Rgb([0xe6, 0xc8, 0xa0])).into());
}

#[test]
fn inks_become_light() {
    // Pillow saved a plain (180, 70, 50) in CMYK.
    let inked = include_bytes!("../../tests/fixtures/inks.jpg");
    let picture = Picture::read("print", inked.to_vec(), Values::Profiled).unwrap();
    assert!(picture.mean.0.iter().zip([180, 70, 50]).all(|(got, want)| got.abs_diff(want) <= 2));
    let mut decoder = zune_jpeg::JpegDecoder::new(std::io::Cursor::new(&picture.bytes));
    decoder.decode_headers().unwrap();
    assert_eq!(decoder.info().unwrap().components, 3);
}

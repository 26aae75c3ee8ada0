//! Drawing with no display, through EGL.

use super::{Additions, Camera, Look, Painter, RenderError, Scene, Viewpoint};
use crate::shape::Shapes;
use std::sync::Arc;
use three_d::Context;

pub fn to_png(
    lists: &[Shapes],
    size @ [width, height]: [u32; 2],
    viewpoint: Viewpoint,
    look: &Look,
) -> Result<Vec<u8>, RenderError> {
    let scene = Arc::new(Scene::default().followed_by(lists));
    let mut camera = viewpoint.turn(Camera::default());
    camera.frame(&scene.extent(), f64::from(width) / f64::from(height));
    let cut = look.section.map(|section| section.cutting_plane(&camera));
    let caps = Arc::new(scene.overlay(&Additions { cut, ..Additions::default() }));
    let pixels: Vec<[u8; 4]> = with_opengl(|context| {
        let mut painter = Painter::new(context)?;

        let target = painter.target(size);
        painter.paint(&target, [&scene, &caps], &camera, look);
        Ok(target.resolve_color().as_color_target(None).read())
    })?;

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder
        .write_header()?
        .write_image_data(&pixels.iter().flat_map(|pixel| &pixel[..3]).copied().collect::<Vec<_>>())?;
    Ok(file)
}

#[cfg(not(target_vendor = "apple"))]
pub fn with_opengl<T>(draw: impl FnOnce(Context) -> Result<T, RenderError>) -> Result<T, RenderError> {
    use glutin::api::egl::{device::Device, display::Display};
    use glutin::config::{ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
    use glutin::error::ErrorKind;
    use glutin::prelude::*;

    let open = |device: Device| -> glutin::error::Result<_> {
        let template = ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).build();
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .build(None);
        // SAFETY: these calls are unsafe for the window handles that they may be given, and they get none.
        unsafe {
            let display = Display::with_device(&device, None)?;
            let config = display.find_configs(template)?.next().ok_or(ErrorKind::BadConfig)?;
            Ok((display.create_context(&config, &attributes)?.make_current_surfaceless()?, display))
        }
    };
    let mut devices = Device::query_devices().map_err(|cause| RenderError::NoOpenGl(cause.to_string()))?;
    let (_current, display) = devices
        .find_map(|device| open(device).ok())
        .ok_or(RenderError::NoOpenGl("no device has it".to_owned()))?;
    // SAFETY: the context is current on this thread until `_current` is dropped, which is after `draw` returns.
    let functions = unsafe {
        three_d::context::Context::from_loader_function_cstr(|name| display.get_proc_address(name))
    };
    draw(Context::from_gl_context(Arc::new(functions))?)
}

#[cfg(target_vendor = "apple")]
pub fn with_opengl<T>(_: impl FnOnce(Context) -> Result<T, RenderError>) -> Result<T, RenderError> {
    Err(RenderError::NoOpenGl("macOS has no EGL".to_owned()))
}

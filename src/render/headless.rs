//! Drawing with no display, through EGL.

use super::RenderError;
use three_d::Context;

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
    draw(Context::from_gl_context(functions.into())?)
}

#[cfg(target_vendor = "apple")]
pub fn with_opengl<T>(_: impl FnOnce(Context) -> Result<T, RenderError>) -> Result<T, RenderError> {
    Err(RenderError::NoOpenGl("macOS has no EGL".to_owned()))
}

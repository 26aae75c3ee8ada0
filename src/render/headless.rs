//! A headless OpenGL context: through EGL, which needs no display, or else in a hidden window.

#![allow(unsafe_code, reason = "creating an OpenGL context is unsafe")]

use super::RenderError;
use glutin::config::{Api, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin_winit::{DisplayBuilder, GlWindow};
use std::any::Any;
use std::sync::Arc;
use three_d::Context;
use winit::event_loop::EventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::Window;

type Failure = Box<dyn std::error::Error>;

/// A context that is current on this thread for as long as `_owners` live.
struct Current {
    functions: three_d::context::Context,
    _owners: Box<dyn Any>,
}

/// Runs `draw` with a current context. Where there is no EGL, as on Windows and macOS, call this once, on the main thread.
pub fn with_opengl<T>(draw: impl FnOnce(Context) -> Result<T, RenderError>) -> Result<T, RenderError> {
    with_bare_opengl(|functions| draw(Context::from_gl_context(functions)?))
}

/// As [`with_opengl`], for a painter that is not three-d's.
pub fn with_bare_opengl<T>(
    draw: impl FnOnce(Arc<three_d::context::Context>) -> Result<T, RenderError>,
) -> Result<T, RenderError> {
    let current = through_egl().or_else(|first| {
        in_hidden_window().map_err(|second| if cfg!(target_os = "linux") { first } else { second })
    });
    let Current { functions, _owners } = current.map_err(|cause| RenderError::NoOpenGl(cause.to_string()))?;
    draw(functions.into())
}

/// Left to itself, glutin asks EGL for OpenGL ES, which a device may lack.
fn desktop_opengl() -> ConfigTemplateBuilder {
    ConfigTemplateBuilder::new().with_api(Api::OPENGL)
}

fn version() -> ContextAttributesBuilder {
    ContextAttributesBuilder::new().with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
}

#[cfg(not(any(windows, target_vendor = "apple")))]
fn through_egl() -> Result<Current, Failure> {
    use glutin::api::egl::{device::Device, display::Display};
    use glutin::config::ConfigSurfaceTypes;

    let open = |device: Device| -> Result<Current, Failure> {
        let template = desktop_opengl().with_surface_type(ConfigSurfaceTypes::empty()).build();
        // SAFETY: these calls are unsafe for the window handles that they may be given, and they get none. The context is
        // current when its functions are loaded.
        unsafe {
            let display = Display::with_device(&device, None)?;
            let config = display.find_configs(template)?.next().ok_or("no configuration")?;
            let context =
                display.create_context(&config, &version().build(None))?.make_current_surfaceless()?;
            let functions =
                three_d::context::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            Ok(Current { functions, _owners: Box::new((context, display)) })
        }
    };
    Ok(Device::query_devices()?.find_map(|device| open(device).ok()).ok_or("no device has it")?)
}

#[cfg(any(windows, target_vendor = "apple"))]
fn through_egl() -> Result<Current, Failure> {
    Err("this system has no EGL".into())
}

fn in_hidden_window() -> Result<Current, Failure> {
    let events = EventLoop::new()?;
    let hidden =
        DisplayBuilder::new().with_window_attributes(Some(Window::default_attributes().with_visible(false)));
    let (window, config) = hidden.build(&events, desktop_opengl(), |mut configs| {
        configs.next().expect("a system that has OpenGL has a configuration for it")
    })?;
    let window = window.ok_or("no window")?;
    let attributes = version().build(Some(window.window_handle()?.as_raw()));
    let display = config.display();
    // SAFETY: the window outlives the context and the surface, which are dropped first. The context is current when its
    // functions are loaded.
    unsafe {
        let surface =
            display.create_window_surface(&config, &window.build_surface_attributes(Default::default())?)?;
        let context = display.create_context(&config, &attributes)?.make_current(&surface)?;
        let functions =
            three_d::context::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        Ok(Current { functions, _owners: Box::new((context, surface, window, events)) })
    }
}

//! WGL makes no context without a window, so a headless one gets a window that is never shown.

use std::num::NonZeroIsize;
use std::sync::Arc;
use std::{io, mem, ptr};

use daybook_journal::{BackendOptions, DrawError};
use glutin::display::DisplayApiPreference;
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, RawWindowHandle,
    Win32WindowHandle, WindowHandle,
};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::UI::WindowsAndMessaging::{
    CS_OWNDC, CreateWindowExW, DefWindowProcW, DestroyWindow, RegisterClassW, WNDCLASSW, WS_POPUP,
};

use super::window::WindowContext;
use super::{Context, Failure, GlApi};

pub(super) const ADVICE: &str = "install the driver from your GPU's maker, or use the wgpu backend";

pub(super) fn window_api(window: RawWindowHandle) -> DisplayApiPreference {
    DisplayApiPreference::Wgl(Some(window))
}

pub(super) struct Headless(WindowContext);

impl Headless {
    pub(super) fn new(api: GlApi, options: BackendOptions) -> Result<Self, Failure> {
        WindowContext::new(Arc::new(HiddenWindow::new()?), api, options).map(Self)
    }
}

impl Context for Headless {
    fn make_current(&self) -> Result<(), DrawError> {
        self.0.make_current()
    }

    fn load(&self) -> glow::Context {
        self.0.load()
    }
}

struct HiddenWindow(Win32WindowHandle);

impl HiddenWindow {
    fn new() -> io::Result<Self> {
        let name = windows_sys::w!("DaybookHiddenWindow");
        // SAFETY: zero is a valid value for every field of a class, and the name is static.
        let (instance, window) = unsafe {
            let instance = GetModuleHandleW(ptr::null());
            // This fails for every window but the first, as the class is then registered already.
            RegisterClassW(&WNDCLASSW {
                style: CS_OWNDC,
                lpfnWndProc: Some(DefWindowProcW),
                hInstance: instance,
                lpszClassName: name,
                ..mem::zeroed()
            });
            (
                instance,
                CreateWindowExW(0, name, name, WS_POPUP, 0, 0, 1, 1, 0, 0, instance, ptr::null()),
            )
        };
        let window = NonZeroIsize::new(window).ok_or_else(io::Error::last_os_error)?;
        let mut handle = Win32WindowHandle::new(window);
        handle.hinstance = NonZeroIsize::new(instance);
        Ok(Self(handle))
    }
}

impl HasWindowHandle for HiddenWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: the window lives as long as `self`.
        Ok(unsafe { WindowHandle::borrow_raw(self.0.into()) })
    }
}

impl HasDisplayHandle for HiddenWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::windows())
    }
}

impl Drop for HiddenWindow {
    fn drop(&mut self) {
        // SAFETY: the window is ours, and the backend that holds it never leaves this thread.
        unsafe { DestroyWindow(self.0.hwnd.get()) };
    }
}

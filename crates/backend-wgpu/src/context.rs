//! Opens a device of our own. wgpu's `WGPU_*` environment variables have their usual effect.

use daybook_journal::{BackendOptions, DrawError};

use crate::gpu::Gpu;

pub(crate) fn create_instance(options: BackendOptions) -> Result<wgpu::Instance, DrawError> {
    if wgpu::Instance::enabled_backend_features().is_empty() {
        let advice =
            "wgpu was built with no graphics API for this platform; turn one on in its features";
        return Err(DrawError::NoDriver(advice.into()));
    }
    // wgpu checks every call either way. These flags add the driver's own checks.
    let flags = if options.validation {
        wgpu::InstanceFlags::debugging()
    } else {
        wgpu::InstanceFlags::empty()
    };
    let descriptor = wgpu::InstanceDescriptor {
        flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    Ok(wgpu::Instance::new(descriptor.with_env()))
}

pub(crate) fn open(
    instance: &wgpu::Instance,
    compatible_surface: Option<&wgpu::Surface>,
    options: BackendOptions,
) -> Result<(wgpu::Adapter, Gpu), DrawError> {
    let wishes = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or_default(),
        compatible_surface,
        ..Default::default()
    };
    let adapter = pollster::block_on(instance.request_adapter(&wishes)).map_err(|error| {
        DrawError::NoDriver(format!(
            "{error}. wgpu needs Vulkan, Metal or Direct3D 12; on Debian and Ubuntu, install \
             libvulkan1 and mesa-vulkan-drivers, which also work without a GPU"
        ))
    })?;
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("daybook"),
        required_limits: adapter.limits(),
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
        .map_err(|error| DrawError::NoDriver(format!("{}: {error}", adapter.get_info().name)))?;
    Ok((adapter, Gpu::new(device, queue, options.msaa.samples())))
}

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

/// The GPU that the user names. Otherwise it is the first of the kind that they prefer, and
/// software comes last.
#[cfg(not(target_family = "wasm"))]
pub(crate) async fn choose_adapter(
    instance: &wgpu::Instance,
    surface: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter, DrawError> {
    use wgpu::{DeviceType, PowerPreference};
    let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
    adapters.retain(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
    if adapters.is_empty() {
        let advice = "wgpu needs Vulkan, Metal or Direct3D 12; on Debian and Ubuntu, install libvulkan1 and \
                      mesa-vulkan-drivers, which also work without a GPU";
        return Err(DrawError::NoDriver(advice.into()));
    }
    adapters.sort_by_key(|adapter| {
        match (adapter.get_info().device_type, PowerPreference::from_env()) {
            (DeviceType::DiscreteGpu, Some(PowerPreference::HighPerformance))
            | (DeviceType::IntegratedGpu, Some(PowerPreference::LowPower)) => 0,
            (DeviceType::Cpu, _) => 2,
            _ => 1,
        }
    });
    let wanted = daybook_journal::ir::WantedGpu::from_env().or_from("WGPU_ADAPTER_NAME");
    let names = Vec::from_iter(adapters.iter().map(|adapter| adapter.get_info().name));
    let chosen = names
        .iter()
        .position(|name| wanted.is(name))
        .ok_or_else(|| DrawError::NoDriver(wanted.is_none_of(&names)))?;
    Ok(adapters.swap_remove(chosen))
}

/// The browser chooses.
#[cfg(target_family = "wasm")]
pub(crate) async fn choose_adapter(
    instance: &wgpu::Instance,
    _: Option<&wgpu::Surface<'_>>,
) -> Result<wgpu::Adapter, DrawError> {
    instance
        .request_adapter(&Default::default())
        .await
        .map_err(|_| DrawError::NoDriver("this browser gives no WebGPU adapter".into()))
}

pub(crate) async fn open(
    adapter: &wgpu::Adapter,
    options: BackendOptions,
) -> Result<Gpu, DrawError> {
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("daybook"),
        required_limits: adapter.limits(),
        ..Default::default()
    };
    let (device, queue) = adapter
        .request_device(&descriptor)
        .await
        .map_err(|error| DrawError::NoDriver(format!("{}: {error}", adapter.get_info().name)))?;
    let gpu = Gpu::new(device, queue, options.msaa.samples());
    #[cfg(target_family = "wasm")]
    gpu.listen();
    Ok(gpu)
}

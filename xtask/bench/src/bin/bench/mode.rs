//! A mode is a driver. The environment asks for it, and each contestant's adapter proves that it
//! came, so that no row is timed on another device than its neighbours.

use std::path::Path;
use std::process::Command;

use bench::{Job, Workload};
use clap::ValueEnum;
use serde::Serialize;

use crate::entrant::{Batching, Renderer};
use crate::process::Process;

/// Where Mesa registers with the library that chooses among a machine's EGL drivers.
const MESA_EGL: &str = "/usr/share/glvnd/egl_vendor.d/50_mesa.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Mode {
    /// Mesa validates every call and draws nothing: what the library costs the CPU
    Cpu,
    /// Mesa's llvmpipe and lavapipe: end to end without a GPU
    Software,
    /// A real GPU: end to end, as users see it
    Gpu,
}

impl Mode {
    /// The mode of the device that Daybook takes when left to itself.
    pub(crate) fn detect() -> Self {
        let empty = Job::new(Workload::Sprites, 0);
        let probe = Process::start(Renderer::Gl.with(Batching::Merged), Self::Gpu, &empty);
        let adapter = probe.ok().and_then(|(_, facts)| facts.adapter);
        adapter.map_or(Self::Software, |adapter| Self::of_adapter(&adapter))
    }

    pub(crate) fn of_adapter(adapter: &str) -> Self {
        let software = ["llvmpipe", "softpipe", "SwiftShader", "Basic Render", "Software Renderer"];
        if adapter.contains("NOOP") {
            Self::Cpu
        } else if software.iter().any(|name| adapter.contains(name)) {
            Self::Software
        } else {
            Self::Gpu
        }
    }

    pub(crate) fn select_driver(self, command: &mut Command) {
        command.env_remove("GALLIUM_NOOP").env_remove("LIBGL_ALWAYS_SOFTWARE");
        if self == Self::Gpu {
            return;
        }
        command.env("LIBGL_ALWAYS_SOFTWARE", "1").env("__GLX_VENDOR_LIBRARY_NAME", "mesa");
        command.env("VK_LOADER_DRIVERS_SELECT", "*lvp*");
        // These drivers free a frame's memory when it ends, and glibc would give it back to the
        // system.
        command
            .env("MALLOC_TRIM_THRESHOLD_", "134217728")
            .env("MALLOC_MMAP_THRESHOLD_", "33554432");
        if Path::new(MESA_EGL).exists() {
            command.env("__EGL_VENDOR_LIBRARY_FILENAMES", MESA_EGL);
        }
        if self == Self::Cpu {
            command.env("GALLIUM_NOOP", "1");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_adapter_tells_its_mode() {
        assert_eq!(Mode::of_adapter("NOOP"), Mode::Cpu);
        assert_eq!(Mode::of_adapter("llvmpipe (LLVM 15.0.6, 256 bits)"), Mode::Software);
        assert_eq!(Mode::of_adapter("AMD Radeon RX 6600 (navi23, LLVM 15.0.6)"), Mode::Gpu);
    }
}

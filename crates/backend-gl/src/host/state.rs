//! An undo log of the host's state: each piece is asked for just before it is first changed.

use std::cell::{Cell, RefCell};

use glow::HasContext;

use crate::device::Device;
use crate::settings::{IN_BROWSER, Setting, WEBGL_UNPACK_FLAGS};

#[derive(Default)]
pub(crate) struct HostState {
    is_saving: Cell<bool>,
    saved: RefCell<Vec<Setting>>,
}

impl HostState {
    pub(super) fn start_saving(&self, gl: &Device) {
        gl.forget(|_| true);
        self.is_saving.set(true);
    }

    /// Saves and returns the host's value for what `setting` changes, the first time it is asked.
    pub(crate) fn save(&self, gl: &Device, setting: Setting) -> Option<Setting> {
        if !self.is_saving.get() {
            return None;
        }
        let mut saved = self.saved.borrow_mut();
        if saved.iter().any(|hosts| hosts.key() == setting.key()) {
            return None;
        }
        if IN_BROWSER && let Some(unbound) = unbound(setting) {
            saved.push(unbound);
            return None;
        }
        gl.count(|stats| stats.queries += 1);
        // SAFETY: the context is current, and the device has set the companion.
        saved.push(unsafe { query(gl, setting) });
        saved.last().copied()
    }

    /// Undoes the changes in reverse, so that each companion is put back after what needs it.
    pub(super) fn restore(&self, gl: &Device) {
        self.is_saving.set(false);
        for setting in self.saved.borrow_mut().drain(..).rev() {
            gl.set(match setting {
                // A program that the host deleted while using it went when ours took its place.
                Setting::Program(name) => {
                    // SAFETY: the context is current.
                    Setting::Program(name.filter(|&it| unsafe { gl.is_program(it) }))
                }
                setting => setting,
            });
        }
    }
}

/// The setting in force for the same piece of state as `setting`.
///
/// # Safety
/// The context is current, and the setting's companion is in force.
unsafe fn query(gl: &glow::Context, setting: Setting) -> Setting {
    use Setting::*;
    let (name, _) = setting.key();
    // SAFETY: as the caller promises. No parameter here has more values than the array for it.
    unsafe {
        let constant = |name| gl.get_parameter_i32(name) as u32;
        match setting {
            Enabled(..) => Enabled(name, gl.is_enabled(name)),
            PixelStore(..) if WEBGL_UNPACK_FLAGS.contains(&name) => {
                PixelStore(name, gl.get_parameter_bool(name).into())
            }
            PixelStore(..) => PixelStore(name, gl.get_parameter_i32(name)),
            Viewport(_) => Viewport(array(|values| gl.get_parameter_i32_slice(name, values))),
            Scissor(_) => Scissor(array(|values| gl.get_parameter_i32_slice(name, values))),
            DepthRange(_) => DepthRange(array(|values| gl.get_parameter_f32_slice(name, values))),
            LineWidth(_) => LineWidth(gl.get_parameter_f32(name)),
            PolygonMode(_) => {
                let [front, _back] = array(|values| gl.get_parameter_i32_slice(name, values));
                PolygonMode(front as u32)
            }
            FrontFace(_) => FrontFace(constant(name)),
            CullFace(_) => CullFace(constant(name)),
            DepthFunction(_) => DepthFunction(constant(name)),
            DepthMask(_) => DepthMask(gl.get_parameter_bool(name)),
            ColorMask(_) => ColorMask(gl.get_parameter_bool_array(name)),
            BlendEquations(_) => BlendEquations([name, glow::BLEND_EQUATION_ALPHA].map(constant)),
            BlendFactors(_) => BlendFactors(
                [name, glow::BLEND_DST_RGB, glow::BLEND_SRC_ALPHA, glow::BLEND_DST_ALPHA]
                    .map(constant),
            ),
            BlendConstant(_) => {
                BlendConstant(array(|values| gl.get_parameter_f32_slice(name, values)))
            }
            ActiveUnit(_) => ActiveUnit(constant(name).saturating_sub(glow::TEXTURE0)),
            Texture { unit, target, .. } => {
                Texture { unit, target, texture: gl.get_parameter_texture(binding_of(target)) }
            }
            Sampler { unit, .. } => Sampler { unit, sampler: gl.get_parameter_sampler(name) },
            Buffer(..) => Buffer(name, gl.get_parameter_buffer(binding_of(name))),
            UniformRange { index, .. } => UniformRange {
                index,
                buffer: buffer_named(
                    gl.get_parameter_indexed_i32(glow::UNIFORM_BUFFER_BINDING, index),
                ),
                offset: gl.get_parameter_indexed_i64(glow::UNIFORM_BUFFER_START, index) as i32,
                size: gl.get_parameter_indexed_i64(glow::UNIFORM_BUFFER_SIZE, index) as i32,
            },
            Framebuffer(..) => Framebuffer(name, gl.get_parameter_framebuffer(binding_of(name))),
            Renderbuffer(_) => Renderbuffer(gl.get_parameter_renderbuffer(name)),
            VertexArray(_) => VertexArray(gl.get_parameter_vertex_array(name)),
            Program(_) => Program(gl.get_parameter_program(name)),
        }
    }
}

fn array<T: Copy + Default, const N: usize>(fill: impl FnOnce(&mut [T])) -> [T; N] {
    let mut values = [T::default(); N];
    fill(&mut values);
    values
}

/// The parameter that tells what is bound to `target`.
fn binding_of(target: u32) -> u32 {
    match target {
        glow::TEXTURE_2D => glow::TEXTURE_BINDING_2D,
        glow::TEXTURE_2D_ARRAY => glow::TEXTURE_BINDING_2D_ARRAY,
        glow::ARRAY_BUFFER => glow::ARRAY_BUFFER_BINDING,
        glow::UNIFORM_BUFFER => glow::UNIFORM_BUFFER_BINDING,
        glow::PIXEL_PACK_BUFFER => glow::PIXEL_PACK_BUFFER_BINDING,
        glow::PIXEL_UNPACK_BUFFER => glow::PIXEL_UNPACK_BUFFER_BINDING,
        glow::DRAW_FRAMEBUFFER => glow::DRAW_FRAMEBUFFER_BINDING,
        glow::READ_FRAMEBUFFER => glow::READ_FRAMEBUFFER_BINDING,
        _ => unreachable!("nothing is ever bound to {target:#06x}"),
    }
}

/// What a binding is left at in a browser. There glow panics if it is asked what is bound and that
/// is nothing, or an object made without it.
fn unbound(setting: Setting) -> Option<Setting> {
    use Setting::*;
    Some(match setting {
        Texture { unit, target, .. } => Texture { unit, target, texture: None },
        Sampler { unit, .. } => Sampler { unit, sampler: None },
        Buffer(target, _) => Buffer(target, None),
        UniformRange { index, .. } => UniformRange { index, buffer: None, offset: 0, size: 0 },
        Framebuffer(target, _) => Framebuffer(target, None),
        Renderbuffer(_) => Renderbuffer(None),
        VertexArray(_) => VertexArray(None),
        Program(_) => Program(None),
        _ => return None,
    })
}

#[cfg(any(not(target_family = "wasm"), target_os = "emscripten"))]
fn buffer_named(name: i32) -> Option<glow::Buffer> {
    std::num::NonZeroU32::new(name as u32).map(glow::NativeBuffer)
}

/// A browser's objects have no numbers.
#[cfg(all(target_family = "wasm", not(target_os = "emscripten")))]
fn buffer_named(_name: i32) -> Option<glow::Buffer> {
    None
}

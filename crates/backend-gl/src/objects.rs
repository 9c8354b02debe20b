//! OpenGL objects that count and delete themselves, so that no early return leaks one.

use std::rc::Rc;

use daybook_journal::{BackendStats, DrawError};
use glow::HasContext;

use crate::device::Device;
use crate::settings::Setting;

/// A kind of object. glow's names are associated types, for which no trait can be implemented.
pub(crate) trait Kind {
    type Name: Copy;

    /// # Safety
    /// The context is current.
    unsafe fn create(gl: &glow::Context) -> Result<Self::Name, String>;

    /// # Safety
    /// The context that made the object is current.
    unsafe fn delete(gl: &glow::Context, name: Self::Name);

    fn is_bound_by(name: Self::Name, setting: Setting) -> bool;

    fn counter(stats: &mut BackendStats) -> &mut usize;
}

macro_rules! kinds {
    ($($kind:ident: $create:ident, $delete:ident, $counter:ident, |$name:ident| $binding:pat,)*) => {$(
        pub(crate) enum $kind {}

        impl Kind for $kind {
            type Name = glow::$kind;

            unsafe fn create(gl: &glow::Context) -> Result<Self::Name, String> {
                // SAFETY: as the caller promises.
                unsafe { gl.$create() }
            }

            unsafe fn delete(gl: &glow::Context, name: Self::Name) {
                // SAFETY: as the caller promises.
                unsafe { gl.$delete(name) }
            }

            fn is_bound_by(name: Self::Name, setting: Setting) -> bool {
                matches!(setting, $binding if $name == Some(name))
            }

            fn counter(stats: &mut BackendStats) -> &mut usize {
                &mut stats.$counter
            }
        }
    )*};
}

kinds! {
    Buffer: create_buffer, delete_buffer, buffers,
        |buffer| Setting::Buffer(_, buffer) | Setting::UniformRange { buffer, .. },
    Texture: create_texture, delete_texture, textures,
        |texture| Setting::Texture { texture, .. },
    Renderbuffer: create_renderbuffer, delete_renderbuffer, textures,
        |renderbuffer| Setting::Renderbuffer(renderbuffer),
    Program: create_program, delete_program, pipelines,
        |program| Setting::Program(program),
    Framebuffer: create_framebuffer, delete_framebuffer, bindings,
        |framebuffer| Setting::Framebuffer(_, framebuffer),
    VertexArray: create_vertex_array, delete_vertex_array, bindings,
        |array| Setting::VertexArray(array),
    Sampler: create_sampler, delete_sampler, bindings,
        |sampler| Setting::Sampler { sampler, .. },
}

/// Owns one object.
pub(crate) struct Object<K: Kind> {
    name: K::Name,
    device: Rc<Device>,
}

impl<K: Kind> Object<K> {
    pub(crate) fn new(device: &Rc<Device>) -> Result<Self, DrawError> {
        // SAFETY: the context is current.
        let name = unsafe { K::create(device) }.map_err(DrawError::Driver)?;
        device.count(|stats| {
            *K::counter(stats) += 1;
            stats.objects_created += 1;
        });
        Ok(Self { name, device: Rc::clone(device) })
    }

    #[inline]
    pub(crate) fn name(&self) -> K::Name {
        self.name
    }
}

impl<K: Kind> Drop for Object<K> {
    fn drop(&mut self) {
        self.device.count(|stats| *K::counter(stats) -= 1);
        // The next object may be given the same name, and must not pass for being bound.
        self.device.forget(|setting| K::is_bound_by(self.name, setting));
        if self.device.check_alive().is_ok() {
            // SAFETY: the context is current unless it is lost.
            unsafe { K::delete(&self.device, self.name) };
        }
    }
}

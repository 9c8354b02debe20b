//! A hook's `struct Uniforms`, kept to the types that WGSL and GLSL's std140 lay out alike.

use daybook_base::Color;
use glam::{Mat4, Vec2, Vec3, Vec4};
use naga::{ArraySize, Module, Scalar, TypeInner, VectorSize};

use super::names::{Declarations, Field};
use super::{Fault, ShaderError};

/// The values of all of a hook's uniforms, as the device reads them.
pub(crate) type UniformWords = [u32; 64];

/// A value for [`Journal::set_uniform`](crate::Journal::set_uniform).
///
/// A hook's `struct Uniforms` holds up to 256 bytes of these types, and of arrays of `vec4f` or
/// `mat4x4f`, whose elements are named like `palette[2]`. A [`Color`] is a premultiplied `vec4f`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum UniformValue {
    /// An `f32`.
    F32(f32),
    /// An `i32`.
    I32(i32),
    /// A `u32`.
    U32(u32),
    /// A `vec2f`.
    Vec2(Vec2),
    /// A `vec3f`.
    Vec3(Vec3),
    /// A `vec4f`.
    Vec4(Vec4),
    /// A `mat4x4f`.
    Mat4(Mat4),
}

macro_rules! uniform_types {
    ($($variant:ident($rust:ty) = $wgsl:literal, $naga:pat,)*) => {
        $(impl From<$rust> for UniformValue {
            fn from(value: $rust) -> Self {
                Self::$variant(value)
            }
        })*

        impl UniformValue {
            fn type_and_bytes(&self) -> (&'static str, &[u8]) {
                match self {
                    $(Self::$variant(value) => ($wgsl, bytemuck::bytes_of(value)),)*
                }
            }
        }

        fn type_name(ty: &TypeInner) -> Option<&'static str> {
            match ty {
                $($naga => Some($wgsl),)*
                _ => None,
            }
        }
    };
}

uniform_types! {
    F32(f32) = "f32", TypeInner::Scalar(Scalar::F32),
    I32(i32) = "i32", TypeInner::Scalar(Scalar::I32),
    U32(u32) = "u32", TypeInner::Scalar(Scalar::U32),
    Vec2(Vec2) = "vec2f", TypeInner::Vector { size: VectorSize::Bi, scalar: Scalar::F32 },
    Vec3(Vec3) = "vec3f", TypeInner::Vector { size: VectorSize::Tri, scalar: Scalar::F32 },
    Vec4(Vec4) = "vec4f", TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 },
    Mat4(Mat4) = "mat4x4f",
        TypeInner::Matrix { columns: VectorSize::Quad, rows: VectorSize::Quad, scalar: Scalar::F32 },
}

impl From<Color> for UniformValue {
    fn from(color: Color) -> Self {
        Self::Vec4(color.to_vec4().with_w(1.0) * color.to_vec4().w)
    }
}

/// A field of `struct Uniforms`, or one element of a field that is an array.
#[derive(Clone, Debug)]
pub(super) struct Uniform {
    pub(super) name: String,
    type_name: &'static str,
    offset_bytes: usize,
    size_bytes: usize,
}

impl Uniform {
    pub(super) fn end_bytes(&self) -> usize {
        self.offset_bytes + self.size_bytes
    }

    /// The statement that reads it from the texels at `first`. The name is a checked identifier.
    pub(super) fn load(&self) -> String {
        let texel =
            |number: usize| format!("db_texel(first + {}u)", self.offset_bytes / 16 + number);
        let value = if self.type_name == "mat4x4f" {
            let columns = [0, 1, 2, 3].map(|column| format!("bitcast<vec4f>({})", texel(column)));
            format!("mat4x4f({})", columns.join(", "))
        } else {
            let components = &"xyzw"[self.offset_bytes % 16 / 4..][..self.size_bytes / 4];
            format!("bitcast<{}>({}.{components})", self.type_name, texel(0))
        };
        format!("uniforms.{} = {value};\n", self.name)
    }

    pub(super) fn write(
        &self,
        words: &mut UniformWords,
        value: UniformValue,
    ) -> Result<(), ShaderError> {
        let (actual, bytes) = value.type_and_bytes();
        if actual != self.type_name {
            let name = self.name.clone();
            return Err(ShaderError::WrongUniformType { name, expected: self.type_name, actual });
        }
        bytemuck::bytes_of_mut(words)[self.offset_bytes..][..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}

pub(super) fn reflect(
    module: &Module,
    declarations: &Declarations<'_>,
) -> Result<Vec<Uniform>, Fault> {
    const LIMIT: usize = size_of::<UniformWords>();
    let mut uniforms = Vec::new();
    for Field { name, member } in declarations.fields(module, "Uniforms") {
        let ty = &module.types[member.ty].inner;
        let (element, length) = match *ty {
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                (&module.types[base].inner, Some(length.get() as usize))
            }
            _ => (ty, None),
        };
        // std140 pads the elements of any other array to 16 bytes, and WGSL does not.
        let is_portable = |name: &&str| length.is_none() || matches!(*name, "vec4f" | "mat4x4f");
        let Some(type_name) = type_name(element).filter(is_portable) else {
            return Err(name.fault(
                "a uniform is an f32, i32, u32, vec2f, vec3f, vec4f or mat4x4f, or an array of the last two",
            ));
        };
        let (offset_bytes, element_bytes) =
            (member.offset as usize, element.size(module.to_ctx()) as usize);
        if offset_bytes + element_bytes * length.unwrap_or(1) > LIMIT {
            return Err(name.fault(format!("a hook has at most {LIMIT} bytes of uniforms")));
        }
        uniforms.extend((0..length.unwrap_or(1)).map(|index| Uniform {
            name:
                length.map_or_else(|| name.text.to_owned(), |_| format!("{}[{index}]", name.text)),
            type_name,
            offset_bytes: offset_bytes + index * element_bytes,
            size_bytes: element_bytes,
        }));
    }
    Ok(uniforms)
}

//! What can be wrong with a hook, told in terms of the user's own text.

use naga::Span;

/// Why a [`Shader`](crate::Shader) could not be made, or a uniform could not be set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ShaderError {
    /// The source has a mistake, passes a limit, or uses something that one backend lacks.
    #[error("line {line}, column {column}: {message}")]
    Invalid {
        /// The line of the source, from 1.
        line: u32,
        /// The character in that line, from 1.
        column: u32,
        /// What is wrong there.
        message: String,
    },
    /// The source defines neither hook.
    #[error(
        "the shader needs `fn vertex(v: Vertex) -> Vertex` or `fn fragment(f: Fragment) -> vec4f`"
    )]
    NoHook,
    /// The source is too long.
    #[error("the shader's source is {bytes} bytes, above the limit of {limit}")]
    TooLong {
        /// Its length.
        bytes: usize,
        /// The longest allowed.
        limit: usize,
    },
    /// The shader's `struct Uniforms` has no such field.
    #[error("the shader has no uniform named `{name}`")]
    UnknownUniform {
        /// The name given.
        name: String,
    },
    /// The value has another type than the uniform.
    #[error("the uniform `{name}` has type {expected}, but the value has type {actual}")]
    WrongUniformType {
        /// The name given.
        name: String,
        /// The WGSL type that the shader declares.
        expected: &'static str,
        /// The WGSL type of the value.
        actual: &'static str,
    },
}

/// A complaint about the text at a byte offset.
#[derive(Debug)]
pub(super) struct Fault {
    offset: usize,
    message: String,
}

impl Fault {
    pub(super) fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, message: message.into() }
    }

    pub(super) fn within(span: Span, message: impl Into<String>) -> Self {
        Self::at(span.to_range().unwrap_or_default().start, message)
    }

    /// An offset past the end, in what Daybook appended, means that the source stopped short.
    pub(super) fn locate(self, source: &str) -> ShaderError {
        let before = source.get(..self.offset).unwrap_or(source.trim_end());
        let last_line = before.rsplit('\n').next().unwrap_or_default();
        ShaderError::Invalid {
            line: before.matches('\n').count() as u32 + 1,
            column: last_line.chars().count() as u32 + 1,
            message: self.message,
        }
    }
}

//! Each piece of context state as a value, so that it can be compared, remembered and put back.

use glow::HasContext;

/// Whether glow calls WebGL, and not a native driver or Emscripten's stand-in for one.
pub(crate) const IN_BROWSER: bool =
    cfg!(all(target_family = "wasm", not(target_os = "emscripten")));

/// `UNPACK_FLIP_Y_WEBGL` and `UNPACK_PREMULTIPLY_ALPHA_WEBGL`, which apply to uploads of bytes too.
pub(crate) const WEBGL_UNPACK_FLAGS: [u32; 2] = [0x9240, 0x9241];

/// A piece of state together with a value for it. A leading `u32` says which of several is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Setting {
    Enabled(u32, bool),
    PixelStore(u32, i32),
    Viewport([i32; 4]),
    Scissor([i32; 4]),
    DepthRange([f32; 2]),
    LineWidth(f32),
    PolygonMode(u32),
    FrontFace(u32),
    CullFace(u32),
    DepthFunction(u32),
    DepthMask(bool),
    ColorMask([bool; 4]),
    /// For colour and for alpha.
    BlendEquations([u32; 2]),
    /// Source and destination for colour, then for alpha.
    BlendFactors([u32; 4]),
    BlendConstant([f32; 4]),
    ActiveUnit(u32),
    Texture {
        unit: u32,
        target: u32,
        texture: Option<glow::Texture>,
    },
    Sampler {
        unit: u32,
        sampler: Option<glow::Sampler>,
    },
    /// Any target but the element array, which belongs to the vertex array.
    Buffer(u32, Option<glow::Buffer>),
    /// A size of 0 stands for the whole buffer.
    UniformRange {
        index: u32,
        buffer: Option<glow::Buffer>,
        offset: i32,
        size: i32,
    },
    Framebuffer(u32, Option<glow::Framebuffer>),
    Renderbuffer(Option<glow::Renderbuffer>),
    VertexArray(Option<glow::VertexArray>),
    Program(Option<glow::Program>),
}

/// What a context keeps for each draw buffer apart. Daybook draws into the first alone, so it sets
/// only that one's, and a host's settings for the others stay.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Indexed {
    /// Whether blending is on, and the colour mask.
    switches: bool,
    /// The equations and the factors.
    blending: bool,
}

impl Indexed {
    pub(crate) fn of(gl: &glow::Context) -> Self {
        let &glow::Version { major, minor, is_embedded, .. } = gl.version();
        let blending = !IN_BROWSER && (major, minor) >= if is_embedded { (3, 2) } else { (4, 0) };
        Self { switches: blending || !is_embedded, blending }
    }
}

/// From `GL_MULTIPLY_KHR` to `GL_HSL_LUMINOSITY_KHR`.
fn is_advanced(equation: u32) -> bool {
    (0x9294..=0x92b0).contains(&equation)
}

/// Names a piece of state: by an OpenGL constant, and by a unit or index.
pub(crate) type Key = (u32, u32);

impl Setting {
    #[inline]
    pub(crate) fn key(self) -> Key {
        match self {
            Self::Enabled(name, _)
            | Self::PixelStore(name, _)
            | Self::Buffer(name, _)
            | Self::Framebuffer(name, _) => (name, 0),
            Self::Viewport(_) => (glow::VIEWPORT, 0),
            Self::Scissor(_) => (glow::SCISSOR_BOX, 0),
            Self::DepthRange(_) => (glow::DEPTH_RANGE, 0),
            Self::LineWidth(_) => (glow::LINE_WIDTH, 0),
            Self::PolygonMode(_) => (glow::POLYGON_MODE, 0),
            Self::FrontFace(_) => (glow::FRONT_FACE, 0),
            Self::CullFace(_) => (glow::CULL_FACE_MODE, 0),
            Self::DepthFunction(_) => (glow::DEPTH_FUNC, 0),
            Self::DepthMask(_) => (glow::DEPTH_WRITEMASK, 0),
            Self::ColorMask(_) => (glow::COLOR_WRITEMASK, 0),
            Self::BlendEquations(_) => (glow::BLEND_EQUATION_RGB, 0),
            Self::BlendFactors(_) => (glow::BLEND_SRC_RGB, 0),
            Self::BlendConstant(_) => (glow::BLEND_COLOR, 0),
            Self::ActiveUnit(_) => (glow::ACTIVE_TEXTURE, 0),
            Self::Texture { unit, target, .. } => (target, unit),
            Self::Sampler { unit, .. } => (glow::SAMPLER_BINDING, unit),
            Self::UniformRange { index, .. } => (glow::UNIFORM_BUFFER_START, index),
            Self::Renderbuffer(_) => (glow::RENDERBUFFER_BINDING, 0),
            Self::VertexArray(_) => (glow::VERTEX_ARRAY_BINDING, 0),
            Self::Program(_) => (glow::CURRENT_PROGRAM, 0),
        }
    }

    /// The state that applying this setting depends on, or changes in passing.
    pub(crate) fn companion(self) -> Option<Self> {
        match self {
            Self::Texture { unit, .. } => Some(Self::ActiveUnit(unit)),
            Self::Sampler { unit, .. } => Some(Self::ActiveUnit(unit)),
            Self::UniformRange { buffer, .. } => Some(Self::Buffer(glow::UNIFORM_BUFFER, buffer)),
            _ => None,
        }
    }

    /// Makes the call.
    ///
    /// # Safety
    /// The context is current, and the [companion](Self::companion) is in force.
    pub(crate) unsafe fn apply(self, gl: &glow::Context, indexed: Indexed) {
        // SAFETY: as the caller promises; none of these calls takes a pointer.
        unsafe {
            match self {
                Self::Enabled(glow::BLEND, true) if indexed.switches => {
                    gl.enable_draw_buffer(glow::BLEND, 0);
                }
                Self::Enabled(glow::BLEND, false) if indexed.switches => {
                    gl.disable_draw_buffer(glow::BLEND, 0);
                }
                Self::ColorMask([r, g, b, a]) if indexed.switches => {
                    gl.color_mask_draw_buffer(0, r, g, b, a);
                }
                // The advanced equations cannot be given for colour and alpha apart.
                Self::BlendEquations([color, alpha]) if color == alpha || is_advanced(color) => {
                    match indexed.blending {
                        true => gl.blend_equation_draw_buffer(0, color),
                        false => gl.blend_equation(color),
                    }
                }
                Self::BlendEquations([color, alpha]) if indexed.blending => {
                    gl.blend_equation_separate_draw_buffer(0, color, alpha);
                }
                Self::BlendFactors([a, b, c, d]) if indexed.blending => {
                    gl.blend_func_separate_draw_buffer(0, a, b, c, d);
                }
                Self::Enabled(capability, true) => gl.enable(capability),
                Self::Enabled(capability, false) => gl.disable(capability),
                Self::PixelStore(name, value) => gl.pixel_store_i32(name, value),
                Self::Viewport([x, y, width, height]) => gl.viewport(x, y, width, height),
                Self::Scissor([x, y, width, height]) => gl.scissor(x, y, width, height),
                Self::DepthRange([near, far]) => gl.depth_range(near.into(), far.into()),
                Self::LineWidth(width) => gl.line_width(width),
                Self::PolygonMode(mode) => gl.polygon_mode(glow::FRONT_AND_BACK, mode),
                Self::FrontFace(winding) => gl.front_face(winding),
                Self::CullFace(face) => gl.cull_face(face),
                Self::DepthFunction(function) => gl.depth_func(function),
                Self::DepthMask(write) => gl.depth_mask(write),
                Self::ColorMask([r, g, b, a]) => gl.color_mask(r, g, b, a),
                Self::BlendEquations([color, alpha]) => gl.blend_equation_separate(color, alpha),
                Self::BlendFactors([a, b, c, d]) => gl.blend_func_separate(a, b, c, d),
                Self::BlendConstant([r, g, b, a]) => gl.blend_color(r, g, b, a),
                Self::ActiveUnit(unit) => gl.active_texture(glow::TEXTURE0 + unit),
                Self::Texture { target, texture, .. } => gl.bind_texture(target, texture),
                Self::Sampler { unit, sampler } => gl.bind_sampler(unit, sampler),
                Self::Buffer(target, buffer) => gl.bind_buffer(target, buffer),
                Self::UniformRange { index, buffer, size: 0, .. } => {
                    gl.bind_buffer_base(glow::UNIFORM_BUFFER, index, buffer);
                }
                Self::UniformRange { index, buffer, offset, size } => {
                    gl.bind_buffer_range(glow::UNIFORM_BUFFER, index, buffer, offset, size);
                }
                Self::Framebuffer(target, framebuffer) => gl.bind_framebuffer(target, framebuffer),
                Self::Renderbuffer(buffer) => gl.bind_renderbuffer(glow::RENDERBUFFER, buffer),
                Self::VertexArray(array) => gl.bind_vertex_array(array),
                Self::Program(program) => gl.use_program(program),
            }
        }
    }
}

/// The state that all drawing and copying assumes, and that no batch changes.
pub(crate) fn baseline(version: &glow::Version) -> impl Iterator<Item = Setting> {
    let off = |capability| Setting::Enabled(capability, false);
    let everywhere = [
        off(glow::DITHER),
        off(glow::POLYGON_OFFSET_FILL),
        off(glow::RASTERIZER_DISCARD),
        off(glow::SAMPLE_ALPHA_TO_COVERAGE),
        off(glow::SAMPLE_COVERAGE),
        off(glow::STENCIL_TEST),
        Setting::DepthRange([0.0, 1.0]),
        Setting::LineWidth(1.0),
    ];
    let desktop = [
        off(glow::COLOR_LOGIC_OP),
        off(glow::DEPTH_CLAMP),
        off(glow::FRAMEBUFFER_SRGB),
        off(glow::LINE_SMOOTH),
        off(glow::POLYGON_SMOOTH),
        off(glow::PRIMITIVE_RESTART),
        off(glow::SAMPLE_ALPHA_TO_ONE),
        Setting::Enabled(glow::MULTISAMPLE, true),
        Setting::Enabled(glow::PROGRAM_POINT_SIZE, true),
        Setting::PolygonMode(glow::FILL),
    ];
    let clip_distances = (0..8).map(move |plane| off(glow::CLIP_DISTANCE0 + plane));
    let desktop = (!version.is_embedded).then(|| desktop.into_iter().chain(clip_distances));
    let has_sample_mask = (version.major, version.minor) >= (3, 1);
    let sample_mask = has_sample_mask.then(|| off(glow::SAMPLE_MASK));
    everywhere.into_iter().chain(desktop.into_iter().flatten()).chain(sample_mask)
}

/// The state that uploading tightly packed rows assumes.
pub(crate) fn for_uploads(
    version: &glow::Version,
    is_array: bool,
) -> impl Iterator<Item = Setting> {
    let rows = [glow::UNPACK_ROW_LENGTH, glow::UNPACK_SKIP_PIXELS, glow::UNPACK_SKIP_ROWS];
    let layers =
        [glow::UNPACK_IMAGE_HEIGHT, glow::UNPACK_SKIP_IMAGES].into_iter().filter(move |_| is_array);
    let desktop = (!version.is_embedded).then_some(glow::UNPACK_SWAP_BYTES);
    let browser = WEBGL_UNPACK_FLAGS.into_iter().filter(|_| IN_BROWSER);
    let zeros = rows.into_iter().chain(layers).chain(desktop).chain(browser);
    let others = [
        Setting::Buffer(glow::PIXEL_UNPACK_BUFFER, None),
        Setting::PixelStore(glow::UNPACK_ALIGNMENT, 1),
    ];
    zeros.map(|name| Setting::PixelStore(name, 0)).chain(others)
}

/// The state that reading tightly packed rows assumes.
pub(crate) const FOR_READING: [Setting; 5] = [
    Setting::Buffer(glow::PIXEL_PACK_BUFFER, None),
    Setting::PixelStore(glow::PACK_ALIGNMENT, 4),
    Setting::PixelStore(glow::PACK_ROW_LENGTH, 0),
    Setting::PixelStore(glow::PACK_SKIP_PIXELS, 0),
    Setting::PixelStore(glow::PACK_SKIP_ROWS, 0),
];

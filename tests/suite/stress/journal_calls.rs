//! Any sequence of journal calls, sensible or not, gives batches that a backend can draw.

use daybook::glam::{Affine2, UVec2};
use daybook::ir::Batches;
use daybook::mesh::{cube, sphere};
use daybook::paint::{Canvas, Path, Stroke};
use daybook::{
    Backend, Batching, Blend, BlendMode, Color, ColorMatrix, Compare, DrawError, Effects, Filter,
    Fog, Gradient, Journal, Layer, Limits, MaskMode, Material, Msaa, Paint, PixelFormat, PixelRect,
    Pixels, PolygonMode, Projection, Recording, Rect, RenderTarget, Sampler, Sdf, Shader, Texture,
    Vertex, VertexArray, Wrap,
};

use super::dice::Dice;

const MAX_RECORDING_DEPTH: u32 = 2;

/// A replay inside a recording multiplies, so a few calls could ask for any amount of work.
const MAX_REPLAYS: u32 = 12;

/// Makes the calls that `bytes` stand for, and gives each flush to `draw`.
pub(crate) fn run(bytes: &[u8], limits: &Limits, draw: impl FnMut(&Batches)) {
    let (mut caller, mut journal) = (Caller::new(bytes), Journal::new([48, 32]));
    let mut checker = Checker { limits: *limits, draw };
    while !caller.dice.is_spent() {
        for _ in 0..caller.dice.below(60) {
            caller.call(&mut journal, 0);
        }
        // Most flushes report a mistake, and draw all the rest.
        _ = journal.flush(&mut checker);
    }
    // This closes the layers that are still open, and so draws them.
    journal.reset();
    _ = journal.flush(&mut checker);
    journal.resize([8, 8], 1.0);
    journal.draw_rect(Rect::UNIT, Color::RED);
    assert_eq!(
        journal.flush(&mut checker).expect("a journal recovers from anything").draw_calls,
        1
    );
}

/// Checks the counts of each flush, and hands it on.
struct Checker<F> {
    limits: Limits,
    draw: F,
}

impl<F: FnMut(&Batches)> Backend for Checker<F> {
    fn limits(&self) -> Limits {
        self.limits
    }

    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        let stats = batches.stats();
        assert_eq!(stats.breaks().map(|(_, count)| count).sum::<usize>(), stats.draw_calls);
        assert!(stats.layout_batches <= stats.material_batches, "{batches}");
        assert!(stats.material_batches <= stats.draw_calls, "{batches}");
        (self.draw)(batches);
        Ok(())
    }

    fn read_back(&mut self, target: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        Pixels::of_missing(target)
    }
}

struct Caller<'a> {
    dice: Dice<'a>,
    textures: Vec<Texture>,
    targets: [RenderTarget; 2],
    meshes: [VertexArray; 2],
    shader: Shader,
    recording: Recording,
    replays: u32,
}

impl<'a> Caller<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let targets =
            [Msaa::Off, Msaa::X4].map(|it| RenderTarget::multisampled([9, 7], it).unwrap());
        let shader = "struct Uniforms { gain: f32 }
            fn vertex(v: Vertex) -> Vertex { var out = v; out.position.x += uniforms.gain; return out; }
            fn fragment(f: Fragment) -> vec4f { return sample_layer(0u, f.uv.yx); }";
        Self {
            dice: Dice(bytes),
            textures: targets.iter().map(|target| target.texture().clone()).collect(),
            targets,
            meshes: [cube(), sphere(4, 2).morph_to(sphere(4, 2).flip())]
                .map(|it| it.bake().unwrap()),
            shader: Shader::new(shader).unwrap(),
            recording: Recording::new(|_| ()).unwrap(),
            replays: 0,
        }
    }

    fn call(&mut self, journal: &mut Journal, depth: u32) {
        match self.dice.below(16) {
            0..6 => self.draw(journal),
            6..11 => self.change_state(journal),
            11 => journal.set_material(&self.material(journal.material())),
            12 | 13 => self.change_textures(),
            14 if depth < MAX_RECORDING_DEPTH => {
                let (scale, count) = (self.dice.number(), self.dice.below(8));
                let record =
                    |inner: &mut Journal| (0..count).for_each(|_| self.call(inner, depth + 1));
                if let Ok(recording) = Recording::with_scale_factor(scale, record) {
                    self.recording = recording;
                }
            }
            _ if self.replays < MAX_REPLAYS => {
                self.replays += 1;
                journal.draw_recording(&self.recording);
            }
            _ => {}
        }
    }

    fn draw(&mut self, journal: &mut Journal) {
        let dice = &mut self.dice;
        let (texture, uvs) = (dice.pick(&self.textures), [rect(dice), Rect::UNIT]);
        let textured = Paint::from(&texture).with_color(dice.color());
        let mapping = Affine2::from_scale(dice.vec2());
        let gradient = Gradient::new(dice.list(4, |it| (it.vec2().x, it.color())));
        let paint = match dice.below(8) {
            0..2 => dice.color().into(),
            2..4 => textured,
            4 => textured.with_uv(uvs[0]),
            5 => textured.with_layer_uvs(&uvs),
            6 => textured.with_mapping(mapping),
            _ => gradient.two_circles(dice.vec2(), dice.vec2().x, dice.vec2(), dice.vec2().x),
        };
        let vertices = |dice: &mut Dice<'_>| dice.list(7, |it| Vertex::new(it.vec3()));
        match dice.below(12) {
            0..4 => journal.draw_rect(rect(dice), paint),
            4 => journal.draw_triangles(&vertices(dice), paint),
            5 => journal.draw_indexed(&vertices(dice), &dice.list(7, |it| it.below(5)), paint),
            6 => journal.draw_lines(&vertices(dice), paint),
            7 => journal.draw_points(&vertices(dice), paint),
            8 => journal.draw_morph(&dice.pick(&self.meshes), dice.number() / 32.0, paint),
            9 => journal.draw_sdf(Sdf::rounded_rect(rect(dice), dice.number()), paint),
            10 => journal.fill(&Path::from_iter(dice.list(6, Dice::vec2)), paint),
            _ => {
                let dashes = dice.vec2() * dice.below(2) as f32;
                let pen = Stroke::new(dice.number())
                    .with_dashes(dashes.into())
                    .with_dash_offset(dice.number());
                journal.stroke(&Path::from_iter(dice.list(5, Dice::vec2)), pen, paint);
            }
        }
    }

    fn change_state(&mut self, journal: &mut Journal) {
        let dice = &mut self.dice;
        match dice.below(31) {
            0 => journal.push_matrix(),
            1 => journal.pop_matrix(),
            2 => journal.translate(dice.vec2()),
            3 => journal.rotate(dice.number()),
            4 => journal.scale(dice.vec2() / 16.0),
            5 => journal.set_matrix(dice.matrix()),
            6 => journal.push_clip(rect(dice)),
            7 => journal.push_clip_shape(&Path::from_iter(dice.list(6, Dice::vec2))),
            21 => journal.push_clip_sdf(Sdf::rounded_rect(rect(dice), dice.number())),
            8..10 => journal.pop_clip(),
            10 => journal.push_viewport(rect(dice)),
            11 => journal.pop_viewport(),
            12 => journal.push_target(&dice.pick(&self.targets)),
            13 => journal.pop_target(),
            14 => journal.clear(dice.color()),
            15 => journal.clear_depth(),
            16 => journal.set_projection(Projection::new(dice.matrix(), dice.matrix())),
            17 => journal.resize([dice.below(64), dice.below(64)], dice.number() / 16.0),
            18 => journal.set_uniform(&self.shader, "gain", dice.number()).unwrap(),
            19 => {
                let mut options = journal.options();
                options.batching = dice.pick(Batching::ALL);
                [options.atlas, options.reorder] = [(); 2].map(|()| dice.below(4) > 0);
                journal.set_options(options);
            }
            20 => _ = journal.batch(&Limits::default()),
            22..25 => journal.push_layer(&effects(dice)),
            25..28 => journal.pop_layer(),
            28 => journal.start_mask(dice.pick(&[MaskMode::Alpha, MaskMode::Luminance])),
            29 if self.replays < MAX_REPLAYS => {
                self.replays += 1;
                journal.draw_tiled(&self.recording, rect(dice), dice.number());
            }
            _ => journal.reset(),
        }
    }

    fn material(&mut self, current: &Material) -> Material {
        let dice = &mut self.dice;
        match dice.below(8) {
            0 => Material::lit(),
            1 => current.with_blend(dice.pick(&[Blend::ADD, Blend::REPLACE])),
            2 => current.with_layers([(); 2].map(|()| Layer::new(&dice.pick(&self.textures)))),
            3 => {
                current.with_polygon_mode(dice.pick(&[PolygonMode::Wireframe, PolygonMode::Points]))
            }
            4 => current.with_shader(&self.shader),
            5 => current.with_alpha_test(Compare::Greater, dice.number()),
            6 => current.with_fog(Fog::linear(dice.color(), dice.number(), dice.number())),
            _ => Material::new(),
        }
    }

    fn change_textures(&mut self) {
        let dice = &mut self.dice;
        let (old, size_px) = (dice.pick(&self.textures), UVec2::new(dice.below(9), dice.below(9)));
        let (format, pixel_bytes) = dice.pick(&[(PixelFormat::Rgba8, 4), (PixelFormat::Alpha8, 1)]);
        let pixels = |size_px: UVec2| vec![200; size_px.element_product() as usize * pixel_bytes];
        let made = match dice.below(6) {
            0 | 1 => Texture::new(size_px, format, &pixels(size_px)),
            2 => Texture::array(size_px, 2, format, &pixels(size_px).repeat(2)),
            3 => old.region(PixelRect::new(dice.below(2), 0, size_px.x, size_px.y)),
            4 => old.update(format, &pixels(old.size_px())).map(|()| old),
            _ => Ok(old.with_sampler(dice.pick(&[
                Sampler::NEAREST,
                Sampler::LINEAR.with_wrap(Wrap::Repeat, Wrap::Mirror),
                Sampler::LINEAR.with_mipmaps(Filter::Linear),
            ]))),
        };
        self.textures.extend(made);
        if self.textures.len() > 6 {
            self.textures.swap_remove(dice.below(6) as usize);
        }
    }
}

fn rect(dice: &mut Dice<'_>) -> Rect {
    Rect::from_min_size(dice.vec2() / 2.0, dice.vec2())
}

fn effects(dice: &mut Dice<'_>) -> Effects {
    (0..dice.below(3)).fold(Effects::new(), |effects, _| match dice.below(6) {
        0 => effects.with_opacity(dice.number()),
        1 => effects.with_blend_mode(dice.pick(BlendMode::ALL)),
        2 => effects.with_blur(dice.number() / 8.0),
        3 => effects.with_backdrop_blur(dice.number() / 8.0),
        4 => effects.with_shadow(dice.vec2(), dice.number() / 8.0, dice.color()),
        _ => effects.with_color_matrix(ColorMatrix::saturation(dice.number())),
    })
}

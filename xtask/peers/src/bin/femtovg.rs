//! femtovg, with its OpenGL renderer. It keeps the paths that Daybook keeps, and clips with its
//! rounded scissor.

use anyhow::{Result, bail, ensure};
use bench::{
    Content, Contestant, FONT_PX, Facts, Figure, Form, Job, Mark, Outline, Rect, Scene, Step,
};
use femtovg::renderer::OpenGl;
use femtovg::{Canvas, Color, FillRule, LayerEffects, Paint, Path};
use glow::HasContext;
use peers::Headless;

struct Femtovg {
    canvas: Canvas<OpenGl>,
    figure: Figure,
    paths: Vec<Path>,
    text: Paint,
    background: Color,
    frames: u32,
    context: Headless,
}

fn main() {
    bench::serve(|job| Ok(Box::new(Femtovg::new(job)?)));
}

impl Femtovg {
    fn new(job: &Job) -> Result<Self> {
        let Scene { size_px, background, content: Content::Figure(figure), .. } = Scene::new(job)?
        else {
            bail!("takes no part in this workload");
        };
        let context = Headless::core()?;
        // SAFETY: the context is current, and outlives the renderer.
        let mut renderer =
            unsafe { OpenGl::new_from_function_cstr(|name| context.function(name)) }?;
        renderer.set_screen_target(Some(peers::bind_target(&context.gl, size_px, true)?));
        let mut canvas = Canvas::new(renderer)?;
        canvas.set_size(size_px.x, size_px.y, 1.0);
        let font = canvas.add_font_mem(dejavu::sans::regular())?;
        let text = Paint::color(Color::white()).with_font(&[font]).with_font_size(FONT_PX);
        let paths = figure.outlines.iter().map(kept_path).collect();
        Ok(Self { canvas, figure, paths, text, background: color(background), frames: 0, context })
    }
}

impl Contestant for Femtovg {
    fn frame(&mut self) -> Result<()> {
        let Self { canvas, figure, paths, text, .. } = self;
        self.frames += 1;
        let (scale, offset) = figure.view(self.frames);
        canvas.reset_transform();
        canvas.clear_rect(0, 0, canvas.width(), canvas.height(), self.background);
        canvas.translate(offset.x, offset.y);
        canvas.scale(scale, scale);
        for mark in &figure.marks {
            match mark {
                Mark::Fill(form, rgba) => {
                    let is_even_odd =
                        matches!(*form, Form::Kept(index) if figure.outlines[index].is_even_odd);
                    let rule = if is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
                    let paint = Paint::color(color(*rgba)).with_fill_rule(rule);
                    with_path(form, paths, |path| canvas.fill_path(path, &paint));
                }
                Mark::Stroke(form, width, rgba) => {
                    let paint =
                        Paint::color(color(*rgba)).with_line_width(*width).with_miter_limit(4.0);
                    with_path(form, paths, |path| canvas.stroke_path(path, &paint));
                }
                &Mark::Clip(Rect { x, y, w, h }, radius) => {
                    canvas.rounded_scissor(x, y, w, h, radius)
                }
                Mark::PopClip => canvas.reset_scissor(),
                Mark::Layer(lift) => {
                    canvas.save();
                    // The scissor is what bounds a layer, and it would also cut off the shadow.
                    let (Rect { x, y, w, h }, reach) = (lift.bounds, 3.0 * lift.deviation);
                    let (x, y) = (x + lift.offset.x - reach, y + lift.offset.y - reach);
                    canvas.scissor(x, y, w + 2.0 * reach, h + 2.0 * reach);
                    canvas.set_shadow_color(color(lift.shadow));
                    canvas.set_shadow_blur(2.0 * lift.deviation);
                    canvas.set_shadow_offset(lift.offset.x, lift.offset.y);
                    let is_captured =
                        canvas.begin_layer(&LayerEffects::new().with_opacity(lift.opacity));
                    ensure!(is_captured, "has no room for a layer");
                }
                Mark::PopLayer => {
                    canvas.end_layer();
                    canvas.restore();
                }
                Mark::Label(string, start, rgba) => {
                    text.set_color(color(*rgba));
                    canvas.fill_text(start.x, start.y, string, text)?;
                }
            }
        }
        canvas.flush();
        // SAFETY: the context is current.
        unsafe { self.context.gl.finish() };
        Ok(())
    }

    fn facts(&mut self) -> Result<Facts> {
        Ok(peers::facts(&self.context.gl))
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        let pixels = peers::read_pixels(&self.context.gl, Scene::SIZE_PX);
        Ok(pixels.rchunks(4 * Scene::SIZE_PX.x as usize).flatten().copied().collect())
    }
}

fn with_path(form: &Form, kept: &[Path], draw: impl FnOnce(&Path)) {
    let mut path = Path::new();
    match *form {
        Form::Kept(index) => return draw(&kept[index]),
        Form::Rect(Rect { x, y, w, h }, 0.0) => path.rect(x, y, w, h),
        Form::Rect(Rect { x, y, w, h }, radius) => path.rounded_rect(x, y, w, h, radius),
        Form::Circle(center, radius) => path.circle(center.x, center.y, radius),
        Form::Polyline(ref points) => {
            path.move_to(points[0].x, points[0].y);
            points[1..].iter().for_each(|point| path.line_to(point.x, point.y));
        }
    }
    draw(&path);
}

fn kept_path(outline: &Outline) -> Path {
    let mut path = Path::new();
    for step in &outline.steps {
        match *step {
            Step::Move(point) => path.move_to(point.x, point.y),
            Step::Line(end) => path.line_to(end.x, end.y),
            Step::Cubic([a, b, end]) => path.bezier_to(a.x, a.y, b.x, b.y, end.x, end.y),
            Step::Close => path.close(),
        }
    }
    path
}

fn color([r, g, b, a]: [u8; 4]) -> Color {
    Color::rgba(r, g, b, a)
}

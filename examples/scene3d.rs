//! A lit, animated scene under a 2D overlay: moving lights, instances, a morph, glass, three
//! cameras, and picking with a ray.

use std::f32::consts::TAU;
use std::time::Duration;

use daybook::frame::{
    Button, Camera, Easing, Env, Event, FlyCamera, FrameError, Key, MainLoopItem, Node,
    OrbitCamera, Repeat, Response, Timeline, Window, draw, group, inspector, on_key, render,
    switch,
};
use daybook::glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use daybook::mesh::{cylinder, rounded_box, sphere, torus};
use daybook::paint::{Canvas, Fonts, Shape, TextStyle};
use daybook::{Color, Fog, Journal, Light, Lighting, Lights, Material, Msaa, Rect, VertexArray};

const NIGHT: Color = Color::hex(0x0b1020);
const LAMPS: [Color; 3] = [Color::hex(0xff7a45), Color::hex(0x2dd4ff), Color::hex(0xe879f9)];

fn main() -> Result<(), FrameError> {
    let fonts = Fonts::new();
    let (eye, target) = (vec3(6.5, 5.5, 10.0), vec3(0.0, 1.3, 0.0));
    let camera = Camera::perspective(0.62).looking_at(eye, target);
    let parallel = Camera::orthographic(9.0).looking_at(vec3(8.0, 9.3, 8.0), target);
    let views = [
        (world()?.camera(OrbitCamera::new(camera).with_spin(0.08)), "Orbit", "Drag, scroll"),
        (world()?.camera(FlyCamera::new(camera).with_speed(5.0)), "Fly", "Drag, W A S D, Q E"),
        (world()?.camera(OrbitCamera::new(parallel)), "Orthographic", "Drag, scroll"),
    ];
    let views = views.map(|(view, name, controls)| view.overlay(legend(&fonts, name, controls)));
    let tools = group([
        switch(Key::F3, [Node::empty(), inspector(&fonts)]),
        on_key(Key::Escape, Env::quit),
    ]);
    let window = Window::new("Daybook: lit 3D").with_background(NIGHT).with_msaa(Msaa::X4);
    window.run(switch(Key::C, views).overlay(tools))
}

fn world() -> Result<Node, FrameError> {
    let glossy = Material::lit().with_lighting(Lighting::glossy(0.6, 60.0));
    let floor = Node::new(Floor::new()?).material(glossy.with_fog(Fog::linear(NIGHT, 12.0, 21.0)));
    let lamps = group((0..LAMPS.len()).map(lamp)).material(Material::opaque());
    Ok(group([floor, glass(), sculpture(), lamps]).material(glossy).lights_with(lights))
}

fn lamp_position(index: usize, env: &Env) -> Vec3 {
    let angle = 0.5 * env.time().as_secs_f32() + TAU * index as f32 / LAMPS.len() as f32;
    vec3(4.0 * angle.cos(), 1.6 + 0.4 * (2.0 * angle).sin(), 4.0 * angle.sin())
}

fn lamp(index: usize) -> Node {
    render(sphere(16, 8).scale(Vec3::splat(0.11)).color(LAMPS[index].lerp(Color::WHITE, 0.6)))
        .transform_with(move |env| Mat4::from_translation(lamp_position(index, env)))
}

fn lights(env: &mut Env) -> Lights {
    let moon = Light::directional(vec3(0.3, -1.0, -0.5), Color::hex(0x66708f));
    let lamp = |index| Light::point(lamp_position(index, env), 7.0, LAMPS[index]);
    let lamps = (0..LAMPS.len()).map(|index| lamp(index).with_intensity(2.2));
    lamps.fold(Lights::ambient(Color::hex(0x252b45)).with_light(moon), Lights::with_light)
}

fn looping(seconds: u64) -> Timeline {
    Timeline::new(Duration::from_secs(seconds)).with_repeat(Repeat::Loop)
}

/// A ball that grows ribs, inside two turning rings.
fn sculpture() -> Node {
    let ball = sphere(96, 48).color(Color::hex(0xf1f5f9));
    let ribbed = ball.map_positions(|at| {
        at * (1.0 + 0.16 * (6.0 * at.z.atan2(at.x) + 4.0 * at.y).sin() * (1.0 - at.y * at.y))
    });
    let breath = looping(2).with_repeat(Repeat::PingPong).with_easing(Easing::Sine);
    let ring = |radius, tilt, seconds| {
        render(torus(radius, 0.045, 96, 12).color(Color::hex(0xffc857)))
            .transform(Mat4::from_rotation_x(tilt))
            .animate(looping(seconds), |t| Mat4::from_rotation_y(t * TAU))
    };
    let ball = render(ribbed.smooth_normals(1.0).morph_to(ball)).morph(breath);
    group([ball, ring(1.4, 0.5, 7), ring(1.65, -0.9, 11)])
        .transform(Mat4::from_translation(vec3(0.0, 2.4, 0.0)))
}

/// Translucent panes. The camera draws them last and farthest first, wherever they are in the tree.
fn glass() -> Node {
    let panes = (0..9).map(|index| {
        let turns = index as f32 / 9.0;
        let place =
            Mat4::from_rotation_y(turns * TAU) * Mat4::from_translation(vec3(0.0, 1.2, 2.7));
        (place, Color::hsv(turns, 0.4, 1.0).with_alpha(0.4))
    });
    render(rounded_box(vec3(1.0, 1.5, 0.1), 0.05, 3))
        .instances(panes)
        .animate(looping(40), |t| Mat4::from_rotation_y(-t * TAU))
}

/// A field of columns that swells, and ripples from where it is clicked.
struct Floor {
    column: VertexArray,
    centers: Vec<Vec2>,
    /// Where the last click landed, and when.
    splash: Option<(Vec2, Duration)>,
}

impl Floor {
    fn new() -> Result<Self, FrameError> {
        let cells =
            (-32..=32).flat_map(|row| (-32..=32).map(move |step| vec2(step as f32, row as f32)));
        let honeycomb = cells.map(|cell| 0.62 * vec2(0.866 * cell.y, cell.x + 0.5 * cell.y));
        Ok(Self {
            column: cylinder(0.335, 1.0, 6)
                .rotate(Quat::from_rotation_y(TAU / 12.0))
                .flat_normals()
                .bake()?,
            centers: honeycomb.filter(|center| center.length() < 11.0).collect(),
            splash: None,
        })
    }

    /// The point of the floor that lies under a point of the window.
    fn pick(env: &Env, position: Vec2) -> Option<Vec2> {
        let ray = env.ray(position);
        Some(ray.at(ray.distance_to_plane(Vec3::ZERO, Vec3::Y)?).xz())
    }
}

impl MainLoopItem for Floor {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        let hovered = env.pointer().and_then(|position| Self::pick(env, position));
        let seconds = env.time().as_secs_f32();
        for &center in &self.centers {
            let ripple = self.splash.map_or(0.0, |(origin, time)| {
                let age = env.time().saturating_sub(time).as_secs_f32();
                (-(center.distance(origin) - 4.0 * age).powi(2) - 0.7 * age).exp()
            });
            let swell = (0.9 * center.x + seconds).sin() * (0.8 * center.y - 0.7 * seconds).cos();
            let height = 1.0 + 0.2 * swell + 0.9 * ripple;
            let glow = hovered.map_or(0.0, |point| (1.2 - point.distance(center)).max(0.0));
            journal.push_matrix();
            journal.transform(Mat4::from_translation(vec3(center.x, 0.5 * height - 1.0, center.y)));
            journal.transform(Mat4::from_scale(vec3(1.0, height, 1.0)));
            let color = Color::hex(0x8793b2).lerp(Color::WHITE, glow.max(ripple).min(1.0));
            journal.draw_mesh(&self.column, color);
            journal.pop_matrix();
        }
        Ok(())
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        if let Event::PointerDown { button: Button::Left, position } = *event {
            self.splash = Self::pick(env, position).map(|origin| (origin, env.time()));
        }
        // The camera needs the press too, to start a drag.
        Response::Ignored
    }
}

fn legend(fonts: &Fonts, camera: &str, controls: &str) -> Node {
    let body = TextStyle::new(fonts, 14.0).with_line_height(1.6);
    let title = body.with_size(20.0).with_weight(700).layout(&format!("{camera} camera"));
    let help = body.layout(&format!(
        "{controls} to move\nClick the floor for a ripple\nC: next camera    F3: inspector"
    ));
    draw(move |_, journal| {
        let stats = journal.last_stats();
        let counts = format!("{} draws in {} draw calls", stats.entries, stats.draw_calls);
        let panel = Shape::rounded_rect(Rect::new(24.0, 24.0, 288.0, 156.0), 12.0);
        journal.fill(panel, NIGHT.with_alpha(0.8));
        journal.stroke(panel, 1.0, Color::WHITE.with_alpha(0.15));
        journal.draw_text(&title, vec2(42.0, 34.0), Color::WHITE);
        journal.draw_text(&help, vec2(42.0, 70.0), Color::hex(0xaab3cf));
        journal.draw_text(&body.layout(&counts), vec2(42.0, 144.0), LAMPS[1]);
    })
}

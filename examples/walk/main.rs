//! A figure walks over a shadowed landscape, to wherever you click. Drag to look around.

mod figure;
mod land;

use daybook::frame::{
    Camera, Env, Event, FrameError, Key, MainLoopItem, Node, OrbitCamera, Response, Window, draw,
};
use daybook::glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use daybook::mesh::{self, Pbr};
use daybook::paint::{Canvas, Fonts, TextStyle};
use daybook::stage::{Actor, Look, Player, Prop};
use daybook::{Color, Fog, Journal, Light, Lights, Material};

use self::land::{Land, SUNLIGHT, Thing, height};

const METRES_PER_SECOND: f32 = 1.5;
const FADE_SECONDS: f32 = 0.3;

fn main() -> Result<(), FrameError> {
    Window::new("Walk").run(scene()?)
}

pub(crate) fn scene() -> Result<Node, FrameError> {
    let sun = Light::directional(SUNLIGHT, Color::hex(0xffe6c4)).with_intensity(3.4);
    let camera = Camera::perspective(0.62).looking_at(vec3(2.0, 3.3, 10.5), vec3(0.0, 1.7, 0.0));
    let world =
        Node::new(Walk::new()?).lights(Lights::NONE.with_light(sun)).shadows().sky(&land::sky());
    let hint = TextStyle::new(&Fonts::new(), 15.0)
        .layout("Click the ground to walk there, or a tree to wave");
    let hint = draw(move |_, journal| {
        journal.draw_text(&hint, vec2(16.0, journal.size().y - 32.0), Color::WHITE);
    });
    Ok(world.camera(OrbitCamera::new(camera)).overlay(hint))
}

struct Walk {
    land: Land,
    figure: Actor,
    player: Player,
    lantern: (Prop, Material),
    position: Vec2,
    heading: Quat,
    goal: Vec2,
    pressed_at: Vec2,
}

impl Walk {
    fn new() -> Result<Self, FrameError> {
        let model = figure::model()?;
        let lantern = mesh::icosphere(2).scale(Vec3::splat(0.09)).translate(vec3(0.0, -0.4, 0.0));
        let glow =
            Material::physical(&Pbr::new(Color::BLACK).with_emissive(Color::hex(0xffb347), 3.0));
        Ok(Self {
            land: Land::new(Fog::linear(Color::hex(0xd3dde6), 15.0, 110.0))?,
            figure: Actor::new(&model)?,
            player: Player::new(&model),
            lantern: (Prop::new(lantern)?, glow),
            position: vec2(-2.6, 1.4),
            heading: Quat::from_rotation_y(1.0),
            goal: vec2(2.5, 3.6),
            pressed_at: Vec2::ZERO,
        })
    }

    fn step(&mut self, seconds: f32) {
        let way = self.goal - self.position;
        if way != Vec2::ZERO {
            self.position = self.position.move_towards(self.goal, METRES_PER_SECOND * seconds);
            self.heading = self
                .heading
                .rotate_towards(Quat::from_rotation_y(way.x.atan2(way.y)), 6.0 * seconds);
            self.player.play(figure::WALK, FADE_SECONDS);
        } else if self.player.clip() == Some(figure::WALK) || !self.player.is_moving() {
            self.player.play(None, FADE_SECONDS);
        }
        self.player.advance(seconds);
    }
}

impl MainLoopItem for Walk {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        self.step(env.delta().as_secs_f32());
        self.land.draw(env.stage(), journal);

        let (pose, place) = (self.player.pose(), self.position.extend(height(self.position)).xzy());
        journal.set_matrix(Mat4::from_rotation_translation(self.heading, place));
        env.stage().draw_actor(journal, &self.figure, pose, Look::default());

        // Whatever is drawn under a joint's matrix is attached to it.
        journal.transform(pose.matrix(figure::LEFT_FOREARM));
        journal.set_material(&self.lantern.1);
        env.stage().draw_prop(journal, &self.lantern.0, Look::default());
        Ok(())
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        match *event {
            Event::PointerDown { position, .. } => self.pressed_at = position,
            // A drag belongs to the camera.
            Event::PointerUp { position, .. } if position.distance(self.pressed_at) < 4.0 => {
                match self.land.picker.pick(env.ray(position)) {
                    Ok(Some(hit)) if hit.object == Thing::Ground => self.goal = hit.point.xz(),
                    Ok(Some(_)) => {
                        self.goal = self.position;
                        self.player.play_once(figure::WAVE, FADE_SECONDS);
                    }
                    _ => {}
                }
            }
            _ if event.is_press_of(Key::Escape) => env.quit(),
            _ => {}
        }
        Response::Ignored
    }
}

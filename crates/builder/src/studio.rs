//! Makes a whole picture of a scene's output, by adding the camera and the lights that it lacks.

use std::cell::RefCell;
use std::rc::Rc;

use daybook::frame::{Key, Node, Response, actor_with, group, on_event};
use daybook::glam::Vec3;
use daybook::mesh::{MeshError, Model};
use daybook::stage::{Actor, Player};
use daybook::{Bounds, Color, Environment, Light, Lighting, Lights, Material};

use crate::blueprint::Drawn;
use crate::cameras::CameraSettings;
use crate::wording::{quoted, suggestion};
use crate::{Blueprint, ViewOptions};

const FADE_SECONDS: f32 = 0.25;
/// A camera is fitted to a clip as it is at this many times.
const POSES_FITTED: u16 = 12;

/// What the view's options come to, with their file read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Studio {
    pub(crate) options: ViewOptions,
    pub(crate) environment: Option<Environment>,
}

impl Studio {
    /// A model in its own materials, and the view of it.
    pub(crate) fn show_model(
        &self,
        drawn: &Drawn,
        model: &Model,
    ) -> Result<[Blueprint; 2], String> {
        let first = (self.options.plays_at_once && !model.clips.is_empty()).then_some(0);
        let clip = self
            .options
            .animation
            .as_ref()
            .map(|name| find_clip(model, name))
            .transpose()?
            .or(first);
        let contents = Blueprint::actor(drawn.clone(), "", move |actor| performance(actor, clip));

        // The built-in environment lights from every side, so the sun only has to give shape and
        // shade.
        let has_lamps = model.nodes.iter().any(|node| node.light.is_some());
        let sun =
            Light::directional(Vec3::new(0.45, -0.75, -0.55), Color::WHITE).with_intensity(1.7);
        let has_sun = !has_lamps && self.environment.is_none();
        let lights = if has_sun { Lights::NONE.with_light(sun) } else { Lights::NONE };
        let built_in = || Environment::studio().with_intensity(if has_sun { 0.65 } else { 1.0 });
        let environment = self.environment.clone().unwrap_or_else(built_in);

        let drawn = drawn.clone();
        let view =
            CameraSettings::fitted().showing_within(&contents, move || bounds_of(&drawn, clip));
        Ok([contents, self.around(&view, lights, Some(environment))])
    }

    /// The view of anything else.
    pub(crate) fn show(&self, contents: &Blueprint) -> Result<Blueprint, String> {
        if self.options.animation.is_some() {
            return Err(
                "only a model has clips to choose from; in a scene, an `actor` node plays one"
                    .into(),
            );
        }
        let (view, lights) = match contents.needs_camera() {
            true => (CameraSettings::fitted().showing(&two_sided(contents)), all_round_lights()),
            false => (contents.clone(), Lights::default()),
        };
        let lights = if self.environment.is_some() { Lights::NONE } else { lights };
        Ok(self.around(&view, lights, self.environment.clone()))
    }

    fn around(
        &self,
        view: &Blueprint,
        lights: Lights,
        environment: Option<Environment>,
    ) -> Blueprint {
        let ViewOptions { has_shadows, has_sky, .. } = self.options;
        let environment = environment.or_else(|| has_sky.then(Environment::studio));
        view.wrap(move |node| {
            let lit = if has_shadows { node.lights(lights).shadows() } else { node.lights(lights) };
            match &environment {
                Some(environment) if has_sky => lit.sky(environment),
                Some(environment) => lit.environment(environment),
                None => lit,
            }
        })
    }
}

/// The clip of this name, or else at this place.
pub(crate) fn find_clip(model: &Model, name: &str) -> Result<usize, String> {
    let by_place = name.parse().ok().filter(|&place| place < model.clips.len());
    model.find_clip(name).or(by_place).ok_or_else(|| {
        let names = model.clips.iter().map(|clip| &*clip.name).filter(|name| !name.is_empty());
        format!(
            "{} is none of the model's {} clips{}",
            quoted(name),
            model.clips.len(),
            suggestion(name, names)
        )
    })
}

pub(crate) fn warn_of_lights(model: &Model) -> Option<String> {
    let (count, most) =
        (model.nodes.iter().filter(|node| node.light.is_some()).count(), Lights::MAX);
    (count > most)
        .then(|| format!("the model has {count} lights, of which only the first {most} shine"))
}

/// Plays a clip. Left and Right fade to another or to the default pose, and Space pauses.
fn performance(actor: &Actor, clip: Option<usize>) -> Node {
    let (model, mut player) = (actor.model().clone(), Player::new(actor.model()));
    player.play(clip, 0.0);
    let state = Rc::new(RefCell::new((player, false)));
    let (shown, mut is_new) = (Rc::clone(&state), true);
    let figure = actor_with(actor, move |env, pose| {
        let (player, is_paused) = &mut *shown.borrow_mut();
        // The clock need not start at zero.
        let passed = if std::mem::take(&mut is_new) { env.time() } else { env.delta() };
        if player.is_moving() && !*is_paused {
            player.advance(passed.as_secs_f32());
            env.request_redraw();
        }
        pose.clone_from(player.pose());
    });
    let keys = on_event(move |env, event| {
        let ((player, is_paused), count) = (&mut *state.borrow_mut(), model.clips.len());
        let steps = [(Key::Right, 1), (Key::Left, count), (Key::Space, 0)];
        let Some((_, step)) =
            steps.into_iter().find(|&(key, _)| count > 0 && event.is_press_of(key))
        else {
            return Response::Ignored;
        };
        *is_paused = step == 0 && !*is_paused;
        let next = (player.clip().unwrap_or(count) + step) % (count + 1);
        player.play((next < count).then_some(next), FADE_SECONDS);
        let name = model
            .clips
            .get(next)
            .map_or("Default pose".into(), |clip| format!("Clip {next} {}", clip.name));
        env.set_title(&name);
        Response::Consumed
    });
    group([figure, keys])
}

fn bounds_of(drawn: &Drawn, clip: Option<usize>) -> Result<Option<Bounds>, MeshError> {
    let actor = drawn.actor()?;
    let (mut pose, seconds) =
        (actor.model().pose(), clip.map_or(0.0, |clip| actor.model().clips[clip].seconds()));
    let bounds = (0..if clip.is_some() { POSES_FITTED } else { 1 }).filter_map(|step| {
        pose.set_clip(clip, seconds * f32::from(step) / f32::from(POSES_FITTED - 1));
        actor.bounds(&pose)
    });
    Ok(bounds.reduce(Bounds::union))
}

/// From every side that an orbit can reach.
fn all_round_lights() -> Lights {
    Lights::ambient(Color::hex(0x585c68))
        .with_light(Light::directional(Vec3::new(0.35, -0.8, -0.6), Color::hex(0xe4dfd6)))
        .with_light(Light::directional(Vec3::new(-0.9, -0.1, -0.3), Color::hex(0x707886)))
        .with_light(Light::directional(Vec3::new(0.3, 0.3, 0.9), Color::hex(0x8a8e98)))
}

/// As open and inside-out meshes need.
fn two_sided(contents: &Blueprint) -> Blueprint {
    let material = Material::lit().with_lighting(Lighting::glossy(0.08, 24.0)).two_sided();
    contents.wrap(move |node| node.material(material.clone()))
}

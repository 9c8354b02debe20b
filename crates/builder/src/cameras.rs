//! A camera that the user has moved stays where it is through a reload, unless its own settings
//! were edited. One that they have not moved starts afresh, and so fits the new contents.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;

use daybook::frame::{Camera, CameraControl, Env, Event, FlyCamera, OrbitCamera, Response, group};
use daybook::glam::Vec3;

use crate::Blueprint;
use crate::blueprint::Plan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    Orbit,
    Fly,
    Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CameraSettings {
    pub(crate) control: Control,
    pub(crate) lens: Camera,
    /// Without one, the camera stands where it sees everything.
    pub(crate) eye: Option<Vec3>,
    pub(crate) target: Option<Vec3>,
    pub(crate) spin_radians_per_second: f32,
}

impl CameraSettings {
    /// Off every axis, so that a flat model is never seen edge on.
    const FITTED_DIRECTION: Vec3 = Vec3::new(0.55, 0.45, 1.0);

    pub(crate) fn fitted() -> Self {
        let (control, lens) = (Control::Orbit, Camera::perspective(35f32.to_radians()));
        Self { control, lens, eye: None, target: None, spin_radians_per_second: 0.0 }
    }

    /// Shows `contents` through this camera.
    pub(crate) fn showing(self, contents: &Blueprint) -> Blueprint {
        let (subject, bounds) = (contents.clone(), OnceLock::new());
        let plan = Plan::fallible(vec![contents.clone()], move |nodes, cameras| {
            let camera = match self.eye {
                Some(eye) => self.lens.looking_at(eye, self.target.unwrap_or_default()),
                None => {
                    let bounds = bounds.get_or_init(|| subject.mesh().bounds()).clone()?;
                    let lens =
                        self.lens.looking_at(Self::FITTED_DIRECTION, Vec3::ZERO).fitted(bounds);
                    lens.looking_at(lens.eye(), self.target.unwrap_or(lens.target()))
                }
            };
            Ok(group(nodes).camera(cameras.control(self, camera)))
        });
        plan.needing_camera(false).into()
    }
}

/// The cameras of one tree of nodes, and those that it may take over from the tree before.
#[derive(Default)]
pub(crate) struct Cameras {
    current: Vec<Shared>,
    inherited: Vec<Shared>,
}

impl Cameras {
    pub(crate) fn successor(&self) -> Self {
        let moved = self.current.iter().filter(|camera| camera.0.borrow().was_moved);
        Self { current: Vec::new(), inherited: moved.cloned().collect() }
    }

    fn control(&mut self, settings: CameraSettings, camera: Camera) -> Shared {
        let same = self.inherited.iter().position(|old| old.0.borrow().settings == settings);
        let shared = same.map(|index| self.inherited.remove(index)).unwrap_or_else(|| {
            let control: Box<dyn CameraControl> = match settings.control {
                Control::Orbit => {
                    Box::new(OrbitCamera::new(camera).with_spin(settings.spin_radians_per_second))
                }
                Control::Fly => Box::new(FlyCamera::new(camera)),
                Control::Fixed => Box::new(camera),
            };
            Shared(Rc::new(RefCell::new(State { settings, control, was_moved: false })))
        });
        self.current.push(shared.clone());
        shared
    }
}

#[derive(Clone)]
struct Shared(Rc<RefCell<State>>);

struct State {
    settings: CameraSettings,
    control: Box<dyn CameraControl>,
    was_moved: bool,
}

impl CameraControl for Shared {
    fn camera(&mut self, env: &mut Env) -> Camera {
        self.0.borrow_mut().control.camera(env)
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let state = &mut *self.0.borrow_mut();
        let response = state.control.handle_event(env, event);
        state.was_moved |= response.is_consumed();
        response
    }
}

//! A camera that the user has moved stays where it is through a reload, unless its own settings
//! were edited. One that they have not moved starts afresh, and so fits the new contents.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use daybook::Bounds;
use daybook::frame::{
    Camera, CameraControl, Env, Event, FlyCamera, Key, OrbitCamera, Response, group,
};
use daybook::glam::{DVec3, Mat4, Vec3, Vec4};
use daybook::mesh::MeshError;

use crate::blueprint::Plan;
use crate::{Blueprint, ViewOptions};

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
        let subject = contents.clone();
        self.showing_within(contents, move || subject.mesh().bounds())
    }

    /// The same, for contents of which `bounds` gives the extent. It is asked at most once.
    pub(crate) fn showing_within(
        self,
        contents: &Blueprint,
        bounds: impl Fn() -> Extent + Send + Sync + 'static,
    ) -> Blueprint {
        let bounds: Arc<LazyExtent> = Arc::new(LazyLock::new(Box::new(bounds)));
        let plan = Plan::fallible(vec![contents.clone()], move |nodes, cameras| {
            let view = cameras.view.unwrap_or_default();
            let (settings, bounds) = (self.changed_by(view), Arc::clone(&bounds));
            let fit = move |camera: Camera| {
                Ok(camera.fitted((**bounds).clone()?.map(|it| it.transformed(&view.upright))))
            };
            let camera = settings.start(self.eye.is_none(), &fit)?;
            Ok(group(nodes).transform(view.upright).camera(cameras.control(
                settings,
                camera,
                Box::new(fit),
            )))
        });
        plan.needing_camera(false).into()
    }

    fn changed_by(self, view: UserView) -> Self {
        let place =
            |user: Option<Vec3>, own| user.or(own).map(|it| view.upright.transform_point3(it));
        let lens = view.field_of_view_radians.map_or(self.lens, Camera::perspective);
        Self {
            lens,
            eye: place(view.eye, self.eye),
            target: place(view.target, self.target),
            ..self
        }
    }

    fn start(self, is_fitted: bool, fit: &Fit) -> Result<Camera, MeshError> {
        let fitted = || fit(self.lens.looking_at(Self::FITTED_DIRECTION, Vec3::ZERO));
        let camera = if is_fitted { fitted()? } else { self.lens };
        Ok(camera
            .looking_at(self.eye.unwrap_or(camera.eye()), self.target.unwrap_or(camera.target())))
    }

    fn control(self, camera: Camera) -> Box<dyn CameraControl> {
        match self.control {
            Control::Orbit => {
                Box::new(OrbitCamera::new(camera).with_spin(self.spin_radians_per_second))
            }
            Control::Fly => Box::new(FlyCamera::new(camera)),
            Control::Fixed => Box::new(camera),
        }
    }
}

type Extent = Result<Option<Bounds>, MeshError>;
type LazyExtent = LazyLock<Extent, Box<dyn Fn() -> Extent + Send + Sync>>;
/// Moves a camera to where it sees all of the contents.
type Fit = dyn Fn(Camera) -> Result<Camera, MeshError>;

/// What the user asks of every camera on the screen, relative to the origin of the contents.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct UserView {
    eye: Option<Vec3>,
    target: Option<Vec3>,
    field_of_view_radians: Option<f32>,
    upright: Mat4,
}

impl UserView {
    pub(crate) fn new(options: &ViewOptions, origin: DVec3) -> Self {
        let [eye, target] =
            [options.eye, options.target].map(|it| it.map(|it| (it - origin).as_vec3()));
        let z_up = Mat4::from_cols(Vec4::X, Vec4::NEG_Z, Vec4::Y, Vec4::W);
        let upright = if options.is_z_up { z_up } else { Mat4::IDENTITY };
        Self { eye, target, field_of_view_radians: options.field_of_view_radians, upright }
    }
}

/// The cameras of one tree of nodes, and those that it may take over from the tree before.
#[derive(Default)]
pub(crate) struct Cameras {
    pub(crate) view: Option<UserView>,
    current: Vec<Shared>,
    inherited: Vec<Shared>,
    kept: Poses,
    /// Whether a pose is given up if the contents would be lost in it.
    drops_strays: bool,
}

/// Where cameras with these settings stood, the most recent first.
pub(crate) type Poses = Vec<(CameraSettings, Camera)>;

/// The editor keeps every camera where it is, moved or not, so that a change of size can be seen.
#[cfg(feature = "editor")]
impl Cameras {
    const MAX_POSES: usize = 8;

    pub(crate) fn keeping(kept: Poses, drops_strays: bool) -> Self {
        Self { kept, drops_strays, ..Self::default() }
    }

    pub(crate) fn poses(&self) -> Poses {
        let current = self
            .current
            .iter()
            .map(|camera| camera.state.borrow())
            .map(|state| (state.settings, state.last));
        current.chain(self.kept.iter().take(Self::MAX_POSES).copied()).collect()
    }
}

/// Whether what `fitted` frames would be out of sight from `kept`, or a speck, or all around it.
fn is_stray(kept: Camera, fitted: Camera) -> bool {
    let [reach, wanted] = [kept, fitted].map(|camera| camera.eye().distance(camera.target()));
    !(wanted / 2.5..wanted * 16.0).contains(&reach)
        || kept.target().distance(fitted.target()) > reach.max(wanted) / 2.0
}

impl Cameras {
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn successor(&self) -> Self {
        let moved = self.current.iter().filter(|camera| camera.state.borrow().was_moved);
        Self { inherited: moved.cloned().collect(), ..Self::default() }
    }

    fn control(&mut self, settings: CameraSettings, camera: Camera, fit: Box<Fit>) -> Shared {
        let kept = self
            .kept
            .iter()
            .position(|pose| pose.0 == settings)
            .map(|index| self.kept.remove(index).1);
        let kept = kept.filter(|&kept| {
            !(self.drops_strays && settings.eye.is_none() && is_stray(kept, camera))
        });
        let camera = kept.map_or(camera, |kept| camera.looking_at(kept.eye(), kept.target()));
        let same = self.inherited.iter().position(|old| old.state.borrow().settings == settings);
        let state = same.map(|index| self.inherited.remove(index).state).unwrap_or_else(|| {
            Rc::new(RefCell::new(State {
                settings,
                control: settings.control(camera),
                last: camera,
                was_moved: false,
            }))
        });
        self.current.push_mut(Shared { state, fit: fit.into() }).clone()
    }
}

#[derive(Clone)]
struct Shared {
    state: Rc<RefCell<State>>,
    fit: Rc<Fit>,
}

struct State {
    settings: CameraSettings,
    control: Box<dyn CameraControl>,
    last: Camera,
    was_moved: bool,
}

impl CameraControl for Shared {
    fn camera(&mut self, env: &mut Env) -> Camera {
        let state = &mut *self.state.borrow_mut();
        state.last = state.control.camera(env);
        state.last
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let state = &mut *self.state.borrow_mut();
        if event.is_press_of(Key::F)
            && state.settings.control != Control::Fixed
            && let Ok(fitted) = (self.fit)(state.control.camera(env))
        {
            state.control = state.settings.control(fitted);
            return Response::Consumed;
        }
        let response = state.control.handle_event(env, event);
        state.was_moved |= response.is_consumed();
        response
    }
}

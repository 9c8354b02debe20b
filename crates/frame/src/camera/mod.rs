//! A camera is a value, a control changes it over time, and a node puts it to use.

mod fly;
mod gesture;
mod lens;
mod orbit;
mod pan_zoom;

use std::time::Duration;

use daybook_base::Id;
use daybook_journal::{Depth, Journal, Material};
use daybook_mesh::Ray;
use glam::{Affine2, Vec2, Vec3};

pub use self::fly::FlyCamera;
pub use self::lens::Camera;
pub use self::orbit::OrbitCamera;
use crate::error::Result;
use crate::node::restoring;
use crate::nodes::back_to_front;
use crate::{Env, Event, MainLoopItem, Node, Response};

/// Says where the camera is in each frame. A [`Camera`] stands still, and a closure from
/// `&mut Env` to a `Camera` can follow anything.
pub trait CameraControl {
    /// The camera for this frame.
    fn camera(&mut self, env: &mut Env) -> Camera;

    /// Answers an event that the nodes in view have not consumed.
    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let _ = (env, event);
        Response::Ignored
    }
}

impl CameraControl for Camera {
    fn camera(&mut self, _: &mut Env) -> Camera {
        *self
    }
}

impl<F: FnMut(&mut Env) -> Camera> CameraControl for F {
    fn camera(&mut self, env: &mut Env) -> Camera {
        self(env)
    }
}

impl Node {
    /// Shows this in 3D, through a [`Camera`], an [`OrbitCamera`] or a [`FlyCamera`].
    ///
    /// The material becomes [`Material::lit`] unless it already uses depth, translucent meshes are
    /// drawn [back to front](Node::back_to_front), and an earlier camera's picture hides nothing.
    pub fn camera(self, control: impl CameraControl + 'static) -> Self {
        Self::built_in(CameraNode {
            child: self,
            control,
            lit: Material::lit(),
            view: View::PIXELS,
        })
    }
}

/// How points of the window lead into the world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum View {
    Flat { world_from_window: Affine2 },
    Deep { camera: Camera, viewport_size: Vec2 },
}

impl View {
    pub(crate) const PIXELS: Self = Self::Flat { world_from_window: Affine2::IDENTITY };

    pub(crate) fn ray(&self, position: Vec2) -> Ray {
        match self {
            Self::Flat { world_from_window } => {
                Ray::new(world_from_window.transform_point2(position).extend(0.0), Vec3::NEG_Z)
            }
            Self::Deep { camera, viewport_size } => camera.ray(position, *viewport_size),
        }
    }
}

/// From the window's logical pixels to the journal's local coordinates: `None` under perspective,
/// and NaN where the matrix flattens everything.
pub(crate) fn local_from_window(journal: &Journal) -> Option<Affine2> {
    let pixels_from_local = journal.pixels_from_local()?;
    if pixels_from_local.matrix2.determinant() == 0.0 {
        return Some(Affine2::NAN);
    }
    Some(pixels_from_local.inverse() * Affine2::from_scale(Vec2::splat(journal.scale_factor())))
}

struct CameraNode<C> {
    child: Node,
    control: C,
    lit: Material,
    /// As in the last frame, which is what the user aims at.
    view: View,
}

impl<C: CameraControl> MainLoopItem for CameraNode<C> {
    fn prepare(&mut self, env: &mut Env) -> Result {
        let camera =
            env.scoped(|scope| scope.delta = Duration::ZERO, |env| self.control.camera(env));
        self.view = View::Deep { camera, viewport_size: env.size() };
        self.child.prepare(env)
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        let (camera, viewport_size) = (self.control.camera(env), journal.size());
        self.view = View::Deep { camera, viewport_size };
        if std::mem::replace(&mut env.depth_is_used, true) {
            journal.clear_depth();
        }
        restoring(journal, |journal| {
            journal.set_projection(camera.projection(viewport_size));
            if journal.material().depth() == Depth::OFF {
                journal.set_material(&self.lit);
            }
            if env.scope.wants_sky {
                journal.draw_sky();
            }
            env.scoped(
                |scope| (scope.view, scope.wants_sky) = (self.view, false),
                |env| back_to_front(&mut self.child, env, journal),
            )
        })
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        env.scoped(
            |scope| scope.view = self.view,
            |env| match self.child.handle_event(env, event) {
                Response::Ignored => self.control.handle_event(env, event),
                consumed => consumed,
            },
        )
    }

    fn material_id(&self) -> Option<Id> {
        self.child.material_id()
    }
}

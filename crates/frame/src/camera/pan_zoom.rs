//! The 2D camera. It is a matrix and not a projection, so what it shows keeps the journal's
//! fastest path and text stays crisp.

use daybook_base::Id;
use daybook_journal::Journal;
use glam::{Affine2, Vec2};

use super::View;
use super::gesture::{Gestures, limit_zoom};
use crate::error::Result;
use crate::{Env, Event, MainLoopItem, Node, Response};

impl Node {
    /// Lets the user drag this 2D picture about, and zoom on the pointer with the wheel or a pinch,
    /// by up to 1,000 times either way. Inside, [`Env::ray`] starts at the point of the picture.
    pub fn pan_zoom(self) -> Self {
        Self::built_in(PanZoom {
            child: self,
            offset: Vec2::ZERO,
            zoom: 1.0,
            local_from_window: Affine2::IDENTITY,
            gestures: Gestures::default(),
        })
    }
}

struct PanZoom {
    child: Node,
    offset: Vec2,
    zoom: f32,
    /// Undoes the transforms around this node, as they were in the last frame.
    local_from_window: Affine2,
    gestures: Gestures,
}

impl PanZoom {
    fn view(&self) -> View {
        let undo = Affine2::from_scale(Vec2::splat(self.zoom.recip()))
            * Affine2::from_translation(-self.offset);
        View::Flat { world_from_window: undo * self.local_from_window }
    }
}

impl MainLoopItem for PanZoom {
    fn prepare(&mut self, env: &mut Env) -> Result {
        self.child.prepare(env)
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        if let Some(matrix) = super::local_from_window(journal).filter(Affine2::is_finite) {
            self.local_from_window = matrix;
        }
        let (outer, view) = (journal.matrix(), self.view());
        journal.translate(self.offset);
        journal.scale(Vec2::splat(self.zoom));
        let result = env.scoped(|scope| scope.view = view, |env| self.child.execute(env, journal));
        journal.set_matrix(outer);
        result
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let view = self.view();
        if env
            .scoped(|scope| scope.view = view, |env| self.child.handle_event(env, event))
            .is_consumed()
        {
            return Response::Consumed;
        }
        let Some(motion) = self.gestures.follow(env, event) else { return Response::Ignored };
        let center = self.local_from_window.transform_point2(motion.center);
        self.offset += self.local_from_window.transform_vector2(motion.drag + motion.pan);
        self.offset += (self.offset - center) * (limit_zoom(&mut self.zoom, motion.zoom) - 1.0);
        Response::Consumed
    }

    fn material_id(&self) -> Option<Id> {
        self.child.material_id()
    }
}

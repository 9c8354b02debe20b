//! The bridge from a lazy mesh to the frame: bake once, draw every time.

use std::time::Duration;

use daybook_journal::Journal;
use daybook_mesh::{BakeJob, BakeOptions, Mesh, MeshSource};
use daybook_stage::Prop;

use crate::error::Result;
use crate::node::restoring;
use crate::{Env, MainLoopItem, Node};

/// How often a window that redraws on demand looks at a bake.
/// In a browser, looking is what gets the work done.
const BAKE_POLL: Duration =
    Duration::from_millis(if cfg!(target_family = "wasm") { 0 } else { 50 });

/// Draws a mesh with its own colours, textures and alpha modes, over the current material.
/// A lazy mesh is baked when the node is prepared.
///
/// A part is translucent if its surface, its colours or a [`tint`](Node::tint) say so, or if the
/// material blends. In 3D those parts are drawn [last and farthest first](Node::back_to_front).
#[doc(alias = "p_render")]
pub fn render(mesh: impl Into<MeshSource>) -> Node {
    Node::built_in(Render { source: mesh.into(), prop: None }).taking_instances(true)
}

/// Like [`render`], but bakes on another thread. Until that is done each frame calls `meanwhile`
/// with the share that is finished, from 0 to 1. Dropping the node cancels the bake.
pub fn render_in_background(
    mesh: Mesh,
    meanwhile: impl FnMut(&mut Env, &mut Journal, f32) + 'static,
) -> Node {
    Node::built_in(Background { mesh, meanwhile, job: None, prop: None })
}

struct Render {
    source: MeshSource,
    prop: Option<Prop>,
}

impl MainLoopItem for Render {
    fn prepare(&mut self, _: &mut Env) -> Result {
        // A lazy mesh may hold a whole file's data, which is then no longer needed.
        self.source = self.prop.insert(Prop::new(&self.source)?).mesh().into();
        Ok(())
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        self.prop.iter().for_each(|prop| draw(prop, env, journal));
        Ok(())
    }
}

struct Background<F> {
    mesh: Mesh,
    meanwhile: F,
    job: Option<BakeJob>,
    prop: Option<Prop>,
}

impl<F: FnMut(&mut Env, &mut Journal, f32)> MainLoopItem for Background<F> {
    fn prepare(&mut self, _: &mut Env) -> Result {
        self.job = Some(self.mesh.bake_in_background(BakeOptions::default()));
        Ok(())
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            self.prop = Some(Prop::new(job.wait()?)?);
        }
        if let Some(job) = &self.job {
            env.request_redraw_after(BAKE_POLL);
            restoring(journal, |journal| (self.meanwhile)(env, journal, job.fraction()));
        } else if let Some(prop) = &self.prop {
            draw(prop, env, journal);
        }
        Ok(())
    }
}

fn draw(prop: &Prop, env: &mut Env, journal: &mut Journal) {
    env.on_stage(journal, |stage, journal, look| stage.draw_prop(journal, prop, look));
}

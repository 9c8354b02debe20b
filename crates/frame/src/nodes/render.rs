//! The bridge from a lazy mesh to the frame: bake once, draw every time.

use std::time::Duration;

use daybook_base::Id;
use daybook_journal::{Blend, Depth, Journal, Material};
use daybook_mesh::{AlphaMode, BakeJob, BakeOptions, Bounds, Mesh, Part, VertexArray, VertexData};
use glam::Vec3;

use super::translucent::{Translucent, view_z};
use crate::error::Result;
use crate::node::restoring;
use crate::{Env, MainLoopItem, Node};

/// How often a window that redraws on demand looks at a bake.
const BAKE_POLL: Duration = Duration::from_millis(50);

/// Draws a mesh with its own colours, textures and alpha modes, over the current material.
/// A lazy mesh is baked when the node is prepared.
///
/// A part is translucent if its surface, its colours or a [`tint`](Node::tint) say so, or if the
/// material blends. In 3D those parts are drawn [last and farthest first](Node::back_to_front).
#[doc(alias = "p_render")]
pub fn render(mesh: impl Into<MeshSource>) -> Node {
    Node::built_in(Render { source: mesh.into().0, model: None })
}

/// Like [`render`], but bakes on another thread. Until that is done each frame calls `meanwhile`
/// with the share that is finished, from 0 to 1. Dropping the node cancels the bake.
pub fn render_in_background(
    mesh: Mesh,
    meanwhile: impl FnMut(&mut Env, &mut Journal, f32) + 'static,
) -> Node {
    Node::built_in(Background { mesh, meanwhile, job: None, model: None })
}

/// What [`render`] takes: a [`Mesh`] or a [`VertexArray`], or a reference to one.
#[derive(Clone, Debug)]
pub struct MeshSource(Source);

#[derive(Clone, Debug)]
enum Source {
    Lazy(Mesh),
    Baked(VertexArray),
}

impl From<Mesh> for MeshSource {
    fn from(mesh: Mesh) -> Self {
        Self(Source::Lazy(mesh))
    }
}

impl From<VertexArray> for MeshSource {
    fn from(mesh: VertexArray) -> Self {
        Self(Source::Baked(mesh))
    }
}

impl<T: Clone + Into<Self>> From<&T> for MeshSource {
    fn from(mesh: &T) -> Self {
        mesh.clone().into()
    }
}

struct Render {
    source: Source,
    model: Option<Model>,
}

impl MainLoopItem for Render {
    fn prepare(&mut self, _: &mut Env) -> Result {
        let mesh = match &self.source {
            Source::Lazy(mesh) => mesh.bake()?,
            Source::Baked(mesh) => mesh.clone(),
        };
        // A lazy mesh may hold a whole file's data, which is no longer needed.
        self.source = Source::Baked(mesh.clone());
        self.model = Some(Model::new(mesh)?);
        Ok(())
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        if let Some(model) = &mut self.model {
            model.draw(env, journal);
        }
        Ok(())
    }
}

struct Background<F> {
    mesh: Mesh,
    meanwhile: F,
    job: Option<BakeJob>,
    model: Option<Model>,
}

impl<F: FnMut(&mut Env, &mut Journal, f32)> MainLoopItem for Background<F> {
    fn prepare(&mut self, _: &mut Env) -> Result {
        self.job = Some(self.mesh.bake_in_background(BakeOptions::default()));
        Ok(())
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        if let Some(job) = self.job.take_if(|job| job.is_finished()) {
            self.model = Some(Model::new(job.wait()?)?);
        }
        if let Some(job) = &self.job {
            env.request_redraw_after(BAKE_POLL);
            restoring(journal, |journal| (self.meanwhile)(env, journal, job.fraction()));
        } else if let Some(model) = &mut self.model {
            model.draw(env, journal);
        }
        Ok(())
    }
}

/// A baked mesh, with what it takes to place its parts in the order of drawing.
struct Model {
    mesh: VertexArray,
    parts: Vec<PartFacts>,
    /// The last material that had to be made to blend, by its id.
    blending: Option<(Id, Material)>,
}

#[derive(Clone, Copy)]
struct PartFacts {
    center: Vec3,
    /// Whether it has alpha of its own that counts.
    translucent: bool,
}

impl PartFacts {
    fn new(part: &Part, data: &VertexData) -> Self {
        let indices = &data.indices[part.indices.start as usize..part.indices.end as usize];
        let vertices = || indices.iter().map(|&index| index as usize);
        let bounds = Bounds::from_points(vertices().map(|vertex| data.positions[vertex]));
        let translucent = match part.surface {
            Some(surface) => surface.alpha_mode == AlphaMode::Blend,
            None => !data.colors.is_empty() && vertices().any(|vertex| data.colors[vertex].a < 255),
        };
        Self { center: bounds.map_or(Vec3::ZERO, Bounds::center), translucent }
    }
}

impl Model {
    fn new(mesh: VertexArray) -> Result<Self> {
        let parts = if let ([part], false) = (mesh.parts(), mesh.channels().color) {
            // The common case needs no look at the vertices, which may have been released.
            vec![PartFacts {
                center: mesh.bounds().map_or(Vec3::ZERO, Bounds::center),
                translucent: part.surface.is_some_and(|it| it.alpha_mode == AlphaMode::Blend),
            }]
        } else {
            let data = mesh.data()?;
            mesh.parts().iter().map(|part| PartFacts::new(part, &data)).collect()
        };
        Ok(Self { mesh, parts, blending: None })
    }

    fn draw(&mut self, env: &mut Env, journal: &mut Journal) {
        let (tint, weight) = (env.scope.tint, env.scope.morph_weight);
        let all_translucent = tint.a < 255 || journal.material().blend() != Blend::REPLACE;
        let is_translucent = |facts: &PartFacts| all_translucent || facts.translucent;
        let parts = || self.parts.iter().enumerate();
        for (part, _) in parts().filter(|(_, facts)| !is_translucent(facts)) {
            journal.draw_mesh_part(&self.mesh, part, weight, tint);
        }
        for (part, facts) in parts().filter(|(_, facts)| is_translucent(facts)) {
            let material = blending(journal.material(), &mut self.blending);
            // Without a depth test the order of the calls is all that says what is in front.
            if env.scope.sorting && material.depth() != Depth::OFF {
                env.translucent.push(Translucent {
                    mesh: self.mesh.clone(),
                    part,
                    weight,
                    tint,
                    matrix: journal.matrix(),
                    material,
                    lights: journal.lights(),
                    view_z: view_z(journal, facts.center),
                    order: env.translucent.len(),
                });
            } else {
                let outer = journal.material().clone();
                journal.set_material(&material);
                journal.draw_mesh_part(&self.mesh, part, weight, tint);
                journal.set_material(&outer);
            }
        }
    }
}

/// `material` if it blends; otherwise one like it that does, and so hides nothing behind it.
fn blending(material: &Material, cache: &mut Option<(Id, Material)>) -> Material {
    if material.blend() != Blend::REPLACE {
        return material.clone();
    }
    cache.take_if(|(id, _)| *id != material.id());
    let (_, blending) = cache.get_or_insert_with(|| {
        let depth = Depth::new(material.depth().compare, false);
        (material.id(), material.with_blend(Blend::OVER).with_depth(depth))
    });
    blending.clone()
}

//! Shadows. While meshes are logged, each is also noted as a *caster*, whether or not it is in
//! view, and each lit draw that is in view widens what has to *receive*. The flush then knows both.
//! It fits the lights' views to what receives (`views.rs`), and logs the casters in each of them
//! once more, in one pass of depths that runs before all others. Each view is a tile of that pass's
//! target.

mod views;

use std::ops::Range;
use std::sync::Arc;

use daybook_mesh::Bounds;
use glam::{Mat4, UVec2, Vec2, Vec3A};

use self::views::Received;
pub(crate) use self::views::{MAX_CASCADES, View};
use super::{Binding, Log, Outline, Run, Scene, State, StateKey, Tie, Usage};
use crate::frustum::{Frustum, Share};
use crate::instances::Copies;
use crate::material::Style;
use crate::needs::Needs;
use crate::record::Record;
use crate::resource::{Storage, StorageFormat};
use crate::{Cull, Depth, DrawError, Light, Lights, Limits, Projection, Rect, Shader};

/// The most views in one flush, and the sides of a tile and of the target that has several.
const MAX_VIEWS: usize = 256;
const TILE_SIDE_PX: u32 = 2048;
const TARGET_SIDE_PX: u32 = 4096;
/// The target is dropped after this many flushes without shadows.
const FLUSHES_KEPT: u32 = 120;

#[derive(Default)]
pub(crate) struct Shadows {
    /// Meshes shade those that are seen by the same camera.
    cameras: Vec<(Projection, Received)>,
    lamps: Vec<Lamp>,
    casters: Vec<Caster>,
    /// The copies of casters, each with how far its mesh reaches, and its matrix.
    copies: Vec<(Arc<Copies>, Vec3A, Mat4)>,
    views: Vec<View>,
    target: Option<Storage>,
    tiles_across: u32,
    idle_flushes: u32,
}

/// A light that casts shadows for one camera.
struct Lamp {
    camera: u32,
    light: Light,
    views: Range<usize>,
}

pub(crate) struct Caster {
    pub(crate) camera: u32,
    pub(crate) state: StateKey,
    /// Its set of slots, and those of them that it samples.
    pub(crate) slots: (u32, u16),
    /// In the world.
    pub(crate) bounds: Bounds,
    /// Whether it is known to stay within those.
    pub(crate) is_bounded: bool,
    pub(crate) drawn: Drawn,
}

#[derive(Clone, Copy)]
pub(crate) enum Drawn {
    Record(Record),
    /// A record for each cluster of the copies at this place.
    Copies(Record, u32),
    /// The index of one of the log's replays.
    Replay(u32),
}

impl Shadows {
    /// Notes the lights that cast shadows in a scene, and returns the number of its camera.
    pub(crate) fn enter(
        &mut self,
        projection: Projection,
        lights: &Lights,
    ) -> Result<u32, DrawError> {
        let known = self.cameras.iter().position(|camera| camera.0 == projection);
        let camera = known.unwrap_or(self.cameras.len()) as u32;
        for (_, light) in lights.casting() {
            if !self.lamps.iter().any(|lamp| (lamp.camera, lamp.light) == (camera, light)) {
                let (count, most) =
                    (self.lamps.len() as u64 + 1, (MAX_VIEWS / MAX_CASCADES) as u64);
                DrawError::check_limit(
                    "the number of lights with shadows in one flush",
                    count,
                    most,
                )?;
                self.lamps.push(Lamp { camera, light, views: 0..0 });
            }
        }
        if known.is_none() {
            self.cameras.push((projection, Received::new(&projection)));
        }
        Ok(camera)
    }

    #[inline]
    pub(crate) fn receive(&mut self, camera: u32, bounds: Bounds) {
        self.cameras[camera as usize].1.include(bounds);
    }

    #[inline]
    pub(crate) fn cast(&mut self, caster: Caster) {
        if caster.bounds.size().is_finite() {
            self.casters.push(caster);
        }
    }

    pub(crate) fn add_copies(
        &mut self,
        record: Record,
        copies: &Arc<Copies>,
        reach: Vec3A,
        matrix: Mat4,
    ) -> Drawn {
        self.copies.push((Arc::clone(copies), reach, matrix));
        Drawn::Copies(record, self.copies.len() as u32 - 1)
    }

    pub(super) fn caster_count(&self) -> usize {
        self.casters.len()
    }

    pub(super) fn drop_casters(&mut self) {
        self.casters.clear();
        self.copies.clear();
    }

    /// The depths, if this flush has any views.
    pub(crate) fn target(&self) -> Option<&Storage> {
        self.target.as_ref().filter(|_| !self.views.is_empty())
    }

    /// The views of a light for a camera, each with the origin and the size of its tile in pixels.
    pub(crate) fn views_of(
        &self,
        projection: Projection,
        light: Light,
    ) -> impl Iterator<Item = (&View, Rect)> {
        let is_it = |lamp: &&Lamp| {
            lamp.light == light && self.cameras[lamp.camera as usize].0 == projection
        };
        let numbers = self.lamps.iter().find(is_it).map_or(0..0, |lamp| lamp.views.clone());
        numbers.map(|number| (&self.views[number], self.tile_px(number)))
    }

    fn tile_px(&self, view: usize) -> Rect {
        let (view, side) =
            (view as u32, self.target.as_ref().map_or(0, |it| it.size_px().x) / self.tiles_across);
        let origin = UVec2::new(view % self.tiles_across, view / self.tiles_across) * side;
        Rect::from_min_size(origin.as_vec2(), Vec2::splat(side as f32))
    }

    /// Gives each light its views, and has a target with room for them.
    fn fit(&mut self, limits: &Limits) {
        let wanted = |lamp: &Lamp| self.cameras[lamp.camera as usize].1.view_count(lamp.light);
        let count: usize = self.lamps.iter().map(wanted).sum();
        if count == 0 {
            self.idle_flushes += 1;
            self.target.take_if(|_| self.idle_flushes > FLUSHES_KEPT);
            return;
        }
        // It never shrinks, since the number of cascades changes as the camera moves.
        let kept_px = self.target.as_ref().map_or(0, |target| target.size_px().x);
        let side_px = if count > 1 { TARGET_SIDE_PX } else { TILE_SIDE_PX }
            .max(kept_px)
            .min(limits.max_texture_side_px);
        if side_px != kept_px {
            self.target = Some(Storage::target(UVec2::splat(side_px), StorageFormat::Depth24));
        }
        self.tiles_across = ((count as f32).sqrt().ceil() as u32).max(side_px / TILE_SIDE_PX);
        self.idle_flushes = 0;
        for lamp in &mut self.lamps {
            let (projection, received) = &self.cameras[lamp.camera as usize];
            let casters =
                self.casters.iter().filter(|it| it.camera == lamp.camera).map(|it| it.bounds);
            let (first, tile_px) = (self.views.len(), (side_px / self.tiles_across) as f32);
            received.add_views(
                projection,
                lamp.light,
                casters.reduce(Bounds::union),
                tile_px,
                &mut self.views,
            );
            lamp.views = first..self.views.len();
        }
    }

    pub(super) fn clear(&mut self) {
        self.cameras.clear();
        self.lamps.clear();
        self.drop_casters();
        self.views.clear();
    }
}

impl Log {
    /// Logs the casters in each view of each light. No run and no wave may be open.
    pub(crate) fn log_shadows(&mut self, limits: &Limits) {
        let mut shadows = std::mem::take(&mut self.shadows);
        shadows.fit(limits);
        if let Some(target) = shadows.target().cloned() {
            let pass = self.passes.open_before_all(target);
            shadows.casters.sort_unstable_by_key(|it| (it.camera, it.state.index(), it.slots.0));
            for lamp in &shadows.lamps {
                let [start, end] = [0, 1].map(|more| {
                    shadows.casters.partition_point(|it| it.camera < lamp.camera + more)
                });
                for view in lamp.views.clone() {
                    self.log_view(pass, &shadows, view, &shadows.casters[start..end]);
                }
            }
        }
        self.shadows = shadows;
    }

    fn log_view(&mut self, pass: u32, shadows: &Shadows, view: usize, casters: &[Caster]) {
        let (view, tile_px) = (&shadows.views[view], shadows.tile_px(view));
        let onto_tile = Mat4::from_translation(tile_px.min.extend(0.0))
            * Mat4::from_scale(tile_px.size().extend(1.0));
        let scene = self.scenes.insert_full(Scene::dark(onto_tile * view.tile_from_world)).0 as u32;
        // What lies between the light and its view still casts a shadow.
        let frustum_under =
            |matrix: Mat4| Frustum::new(&(view.tile_from_world * matrix), Rect::UNIT, None);
        let frustum = frustum_under(Mat4::IDENTITY);
        let is_within = |bounds: Bounds| {
            frustum.share_of(bounds.center().into(), (0.5 * bounds.size()).into()) != Share::None
        };
        for alike in casters.chunk_by(|a, b| (a.state, a.slots.0) == (b.state, b.slots.0)) {
            let (state, has_textures) = casting(&self.states[alike[0].state], scene);
            let mut usage = Usage {
                needs: Needs::CROP | Needs::PLACING | Needs::RECT_CLIP,
                ..Usage::under(tile_px)
            };
            if state.style.shader.as_ref().is_some_and(Shader::has_uniforms) {
                usage.needs |= Needs::UNIFORMS;
            }
            if has_textures {
                usage.slots = alike.iter().fold(0, |all, it| all | it.slots.1);
            }
            let run = Run {
                state: self.states.intern(state),
                set: alike[0].slots.0,
                usage,
                ..Run::default()
            };
            let first = self.record_count();
            for caster in alike.iter().filter(|it| !it.is_bounded || is_within(it.bounds)) {
                match caster.drawn {
                    Drawn::Record(record) => self.records.push(record),
                    Drawn::Copies(record, index) => {
                        let (copies, reach, matrix) = &shadows.copies[index as usize];
                        let frustum = if caster.is_bounded {
                            frustum_under(*matrix)
                        } else {
                            Frustum::EVERYTHING
                        };
                        for branch in copies.within(&frustum, *reach) {
                            self.records.extend(copies.records(record, branch.instances()));
                        }
                    }
                    Drawn::Replay(index) => {
                        self.push_cast(pass, Run { records: index..index + 1, ..run });
                    }
                }
            }
            if first < self.record_count() {
                self.push_cast(pass, Run { records: first..self.record_count(), ..run });
            }
        }
    }

    fn push_cast(&mut self, pass: u32, run: Run) {
        let outline = self.add_outline(Outline {
            bounds_px: Rect::EVERYTHING,
            model: None,
            tie: Tie::FromRecord,
        });
        self.passes.list[pass].runs.push(Run { outline, ..run });
    }
}

/// The state in which a draw casts its shadow, and whether it still has a use for its textures:
/// only what can cut holes is kept.
fn casting(seen: &State, scene: u32) -> (State, bool) {
    let own = &seen.style;
    let has_holes =
        own.alpha_test.is_some() || own.shader.as_ref().is_some_and(Shader::has_fragment);
    let plain = Style {
        depth: Depth::READ_WRITE,
        cull: Cull::None,
        is_caster: true,
        shader: own.shader.clone(),
        ..Style::default()
    };
    let state = match has_holes {
        true => {
            let physical = own.physical.as_ref().map(|it| Arc::new(it.without_light()));
            let style = Style {
                layers: own.layers,
                alpha_test: own.alpha_test,
                surface_alpha: own.surface_alpha,
                physical,
                ..plain
            };
            State { scene, style, ..seen.clone() }
        }
        false => State {
            scene,
            style: plain,
            first_layer: Binding::Slots,
            later_layers: Default::default(),
            ..seen.clone()
        },
    };
    (state, has_holes)
}

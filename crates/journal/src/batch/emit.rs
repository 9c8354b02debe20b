//! Writes the plan's groups as passes of three levels: a new batch starts at each level only where
//! that level's key changes.

use daybook_base::{Color, Id};
use daybook_mesh::VertexArray;
use glam::{Mat4, Vec2};

use super::plan::{Group, Plan};
use super::resolve::{Frame, Resolved, Resolver, check_storage, push_block};
use super::stencil::StencilBuffer;
use super::{check_stream_bytes, max_stream_texels, reasons};
use crate::atlas::Atlas;
use crate::ir::{
    Batches, Call, Draw, Geometry, LayoutBatch, MaterialBatch, Pass, RetainedStream, Stencil, Step,
    Storage, Topology,
};
use crate::log::{MeshPart, PassLog, Record, Shape, StateKey};
use crate::shader::{DrawBlock, Primitive};
use crate::{Batching, BreakReason, Depth, DrawError, PixelRect};

/// The bytes that the six indices of a quad take.
const QUAD_INDEX_BYTES: u64 = 24;

pub(super) struct Emitter<'a> {
    batching: Batching,
    atlas: &'a mut Atlas,
    resolver: &'a mut Resolver,
    stencil: &'a mut StencilBuffer,
    levels: Levels<'a>,
}

/// The batches that are open.
struct Levels<'a> {
    frame: Frame<'a>,
    out: &'a mut Batches,
    pass: Pass,
    layout: Option<(Option<Id>, Option<Id>, usize)>,
    material: Option<(StateKey, PixelRect)>,
}

/// One draw call.
struct Item<'a> {
    /// `None` for a clip shape, which shares its material batch with nothing.
    state: Option<StateKey>,
    mesh: Option<&'a MeshPart>,
    retained: Option<&'a RetainedStream>,
    scissor: PixelRect,
    model: Mat4,
    first_texel: u32,
    count: u32,
}

impl<'a> Emitter<'a> {
    pub(super) fn new(
        frame: Frame<'a>,
        batching: Batching,
        atlas: &'a mut Atlas,
        resolver: &'a mut Resolver,
        stencil: &'a mut StencilBuffer,
        out: &'a mut Batches,
    ) -> Self {
        let pass = Pass::new(None, out.screen_size_px);
        Self {
            batching,
            atlas,
            resolver,
            stencil,
            levels: Levels { frame, out, pass, layout: None, material: None },
        }
    }

    pub(super) fn emit(mut self, plan: &Plan) {
        let frame = self.levels.frame;
        self.resolver.begin(frame, self.levels.out);
        for (pass, groups) in frame.log.passes.in_order().zip(plan.groups_by_pass()) {
            let fits =
                pass.target.as_ref().map_or(Ok(()), |target| check_storage(target, frame.limits));
            if self.levels.out.accept(fits).is_some() {
                self.emit_pass(pass, groups);
            }
        }
        self.resolver.end();
        self.levels.end_draw(BreakReason::Flush);
        self.levels.out.count();
    }

    fn emit_pass(&mut self, logged: &PassLog, groups: &[Group]) {
        self.levels.begin_pass(logged);
        self.stencil.begin_pass();
        let mut previous = None;
        for group in groups {
            let log = self.levels.frame.log;
            let reason = previous.map(|previous| match self.batching {
                Batching::Unbatched => BreakReason::Unbatched,
                _ => reasons::between(log, previous, group),
            });
            if self.emit_group(group, reason).is_some() {
                previous = Some(group);
            }
        }
        if previous.is_some() {
            self.levels.end_draw(logged.split_by.unwrap_or(BreakReason::Pass));
        }
        self.levels.end_pass();
    }

    /// `reason` ends the draw call before. `None` leaves the group out.
    fn emit_group(&mut self, group: &Group, reason: Option<BreakReason>) -> Option<()> {
        let frame @ Frame { log, limits, .. } = self.levels.frame;
        let (state, placement) = (&log.states[group.state], log.placement(group.placement));
        let visible_px =
            placement.map_or_else(|| log.states.usage(group.state).visible_px, |it| it.visible_px);
        let visible_px =
            visible_px.intersection(PixelRect::of_size(self.levels.pass.size_px).to_rect());
        let item = Item {
            state: Some(group.state),
            mesh: if let Shape::Mesh(mesh) = &state.shape { Some(mesh) } else { None },
            retained: log.retained(group.placement),
            scissor: (!visible_px.is_empty()).then(|| PixelRect::from_snapped(visible_px))?,
            model: placement.map_or(Mat4::IDENTITY, |placement| placement.model),
            first_texel: group.first * Record::TEXELS,
            count: group.count,
        };
        self.levels.out.accept(item.check(limits))?;
        self.resolver.state(group.state, frame, self.atlas, self.levels.out)?;

        reason.inspect(|&reason| self.levels.end_draw(reason));
        if let Some(stencil) = state.context.stencil {
            self.emit_clip_shapes(stencil);
        }
        let resolved = self.resolver.state(group.state, frame, self.atlas, self.levels.out)?;
        self.levels.push(&item, resolved);
        Some(())
    }

    fn emit_clip_shapes(&mut self, wanted: u32) {
        let Frame { log, limits, table_start, .. } = self.levels.frame;
        self.stencil.aim_at(wanted, &log.stencils);
        while let Some((shape, operation, reference)) = self.stencil.next_step(&log.stencils) {
            let retained = shape.retained.as_ref();
            let item = Item {
                state: None,
                mesh: None,
                retained,
                scissor: PixelRect::of_size(self.levels.pass.size_px),
                model: shape.pixels_from_local,
                first_texel: retained.map_or(table_start, RetainedStream::table_start)
                    + shape.table_index,
                count: shape.triangles,
            };
            if self.levels.out.accept(item.check(limits)).is_some() {
                let resolved = self.resolver.stencil(limits, self.levels.out);
                let material = self.levels.push(&item, resolved);
                (material.pipeline.stencil, material.stencil_reference) = (operation, reference);
                self.levels.end_draw(BreakReason::Clip);
            }
        }
    }
}

impl Levels<'_> {
    fn begin_pass(&mut self, logged: &PassLog) {
        let size_px = logged.target.as_ref().map_or(self.out.screen_size_px, Storage::size_px);
        let is_first = logged.target.as_ref().is_some_and(Storage::mark_drawn);
        self.pass = Pass {
            clear_color: logged.clear_color.or(is_first.then_some([0.0; 4])),
            clear_depth: logged.clear_depth,
            layouts: self.out.layouts.len()..self.out.layouts.len(),
            ..Pass::new(logged.target.clone(), size_px)
        };
        self.layout = None;
    }

    fn end_pass(&mut self) {
        let Pass { layouts, clear_color, clear_depth, .. } = &self.pass;
        if !layouts.is_empty() || clear_color.is_some() || *clear_depth {
            self.out.steps.push(Step::Pass(self.pass.clone()));
        }
    }

    /// Adds a draw, and returns its material batch.
    fn push(&mut self, item: &Item<'_>, resolved: &Resolved) -> &mut MaterialBatch {
        let pipeline = &resolved.material.pipeline;
        self.pass.uses_depth |= pipeline.depth != Depth::OFF;
        self.pass.uses_stencil |= pipeline.stencil != Stencil::Off;

        let array = item.mesh.map(|mesh| &mesh.array);
        let layout = Some((
            array.map(VertexArray::id),
            item.retained.map(RetainedStream::id),
            resolved.layers,
        ));
        if std::mem::replace(&mut self.layout, layout) != layout {
            self.material = None;
            self.out.layouts.push(LayoutBatch {
                geometry: array.cloned().map_or(Geometry::Streamed, Geometry::Mesh),
                retained: item.retained.cloned(),
                layers: resolved.layers,
                materials: self.out.materials.len()..self.out.materials.len(),
            });
            self.pass.layouts.end += 1;
        }
        let material = item.state.map(|state| (state, item.scissor));
        if std::mem::replace(&mut self.material, material) != material || material.is_none() {
            let draws = self.out.draws.len()..self.out.draws.len();
            self.out.materials.push(MaterialBatch {
                scissor: item.scissor,
                draws,
                ..resolved.material.clone()
            });
            self.out.layouts[self.pass.layouts.end - 1].materials.end += 1;
        }

        let [scene, numbers, hook] = resolved.uniform_offsets;
        let block = self.draw_block(item);
        let uniform_offsets =
            [push_block(self.out, self.frame.limits, &block), scene, numbers, hook];
        let call = item.call(pipeline.program.primitive, pipeline.topology);
        if let Call::Quads { count } = call {
            self.out.max_quads = self.out.max_quads.max(count);
        }
        self.out.draws.push(Draw { call, uniform_offsets, ended_by: BreakReason::Flush });
        let material = self.out.materials.last_mut().expect("one was just opened or continued");
        material.draws.end += 1;
        material
    }

    fn draw_block(&self, item: &Item<'_>) -> DrawBlock {
        // Steps of the golden ratio keep the hues of neighbouring draw calls far apart.
        let tint = || Color::hsv((self.out.draws.len() as f32 * 0.618_034).fract(), 0.8, 1.0);
        DrawBlock {
            model: item.model,
            first_texel: item.first_texel,
            table_start: item.retained.map_or(self.frame.table_start, RetainedStream::table_start),
            is_recorded: item.retained.is_some().into(),
            tint: if self.frame.is_tinted { tint() } else { Color::WHITE },
            pixel_size: [2.0 / self.pass.size_px.as_vec2(), Vec2::ZERO],
        }
    }

    fn end_draw(&mut self, reason: BreakReason) {
        if let Some(draw) = self.out.draws.last_mut() {
            draw.ended_by = reason;
        }
    }
}

impl Item<'_> {
    fn check(&self, limits: &crate::Limits) -> Result<(), DrawError> {
        let index_bytes = u64::from(self.count) * QUAD_INDEX_BYTES;
        DrawError::check_limit(
            "the size in bytes of a batch's indices",
            index_bytes,
            limits.max_buffer_bytes,
        )?;
        check_stream_bytes(
            self.retained.map_or(0, |stream| stream.bytes().len()),
            max_stream_texels(limits),
        )
    }

    fn call(&self, primitive: Primitive, topology: Topology) -> Call {
        match self.mesh {
            Some(MeshPart { array, part, .. }) => {
                let indices = &array.parts()[*part].indices;
                let per_corner = if topology == Topology::Lines { 2 } else { 1 };
                Call::Mesh {
                    indices: indices.start * per_corner..indices.end * per_corner,
                    instances: self.count,
                }
            }
            None if primitive == Primitive::Face => Call::Quads { count: self.count },
            None => Call::Vertices { count: self.count * primitive.vertices_per_record() },
        }
    }
}

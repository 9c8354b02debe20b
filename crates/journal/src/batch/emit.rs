//! Writes the plan's groups as passes of three levels: a new batch starts at each level only where
//! that level's key changes.

use daybook_base::{Color, Id};
use daybook_mesh::VertexArray;
use glam::{Mat4, UVec2};

use super::plan::{Group, Plan};
use super::resolve::{Request, Resolving, check_storage};
use super::{Purpose, reasons};
use crate::ir::{
    Attachment, Call, Draw, Geometry, LayoutBatch, MaterialBatch, Origin, Pass, Step, Storage,
    StorageFormat, Topology,
};
use crate::log::{MeshPart, PassLog, Primitive};
use crate::needs::Needs;
use crate::record::{NONE, Record};
use crate::shader::{Assembly, DrawBlock};
use crate::{Batching, BreakReason, Depth, DrawError, PixelRect, Rect};

/// The bytes that the six indices of a quad take.
const QUAD_INDEX_BYTES: u64 = 24;

pub(super) fn emit(mut resolving: Resolving<'_>, plan: &Plan, drawn_px: &[Option<Rect>]) {
    let flush = resolving.flush;
    for ((logged, groups), drawn_px) in
        flush.log.passes().in_order().zip(plan.groups_by_pass()).zip(drawn_px)
    {
        let fits = logged
            .target
            .as_ref()
            .map_or(Ok(()), |target| check_storage(target, &flush.destination.limits));
        if resolving.out.accept(fits).is_some() {
            PassWriter::new(&mut resolving, logged, *drawn_px).write(groups);
        }
    }
    resolving.out.end_draw(BreakReason::Flush);
}

/// One pass, with the batches that are open in it.
struct PassWriter<'a, 'b> {
    resolving: &'a mut Resolving<'b>,
    logged: &'a PassLog,
    pass: Pass,
    /// The mesh, the number of layers, and whether the records are a recording's.
    layout: Option<(Option<Id>, usize, bool)>,
    /// The place of what was resolved, and the scissor.
    material: Option<(usize, PixelRect)>,
}

impl<'a, 'b> PassWriter<'a, 'b> {
    fn new(resolving: &'a mut Resolving<'b>, logged: &'a PassLog, drawn_px: Option<Rect>) -> Self {
        let (out, destination) = (&*resolving.out, resolving.flush.destination);
        let size_px = logged.target.as_ref().map_or(out.screen_size_px, Storage::size_px);
        let samples = match logged.target.as_ref().map(Storage::origin) {
            Some(Origin::Target(msaa)) => msaa.samples(),
            _ => destination.limits.screen_samples,
        };
        let clears = destination.purpose != Purpose::WarmUp;
        let attachment = |format, clear: Option<[f32; 4]>, is_used| Attachment {
            format,
            clear: clear.filter(|_| clears),
            is_used,
            is_kept: true,
        };
        let color_format = logged.target.as_ref().map_or(StorageFormat::Rgba8, Storage::format);
        let pass = Pass {
            target: logged.target.clone(),
            size_px,
            samples,
            color: attachment(color_format, logged.clear_color, true),
            depth: attachment(
                StorageFormat::Depth24,
                logged.clear_depth.then_some([1.0; 4]),
                false,
            ),
            drawn_px: drawn_px
                .filter(|_| logged.clear_color.is_none())
                .map_or(PixelRect::of_size(size_px), |area| whole_pixels(area, size_px)),
            starts_afresh: logged.clear_color.is_some(),
            layouts: out.layouts.len()..out.layouts.len(),
        };
        resolving.begin_pass();
        Self { resolving, logged, pass, layout: None, material: None }
    }

    fn write(mut self, groups: &[Group]) {
        let flush = self.resolving.flush;
        let mut previous = None;
        for group in groups {
            let reason = previous.map(|previous| match flush.options.batching {
                Batching::Unbatched => BreakReason::Unbatched,
                _ => reasons::between(flush.log, previous, group),
            });
            if self.write_group(group, reason).is_some() {
                previous = Some(group);
            }
        }
        if previous.is_some() {
            self.resolving.out.end_draw(self.logged.split_by.unwrap_or(BreakReason::Pass));
        }
        if !self.pass.layouts.is_empty()
            || self.pass.color.clear.or(self.pass.depth.clear).is_some()
        {
            self.resolving.out.steps.push(Step::Pass(self.pass));
        }
    }

    /// `reason` ends the draw call before. `None` leaves the group out.
    fn write_group(&mut self, group: &Group, reason: Option<BreakReason>) -> Option<()> {
        let flush = self.resolving.flush;
        let (state, limits) = (&flush.log.states[group.state], &flush.destination.limits);
        let mesh = if let Primitive::Mesh(mesh) = &state.primitive { Some(mesh) } else { None };
        let (scissor, mut needs) = self.scissor(group)?;
        let (mut block, count) = self.draw_block(group);
        let is_lone =
            mesh.is_some() && group.count == 1 && group.model.is_none() && !state.is_replay;
        if is_lone && !needs.without(Needs::PLACING).rounded_up().has(Needs::PLACING) {
            // A lone instance has its matrix in the uniforms, where no vertex has to fetch it.
            block.model = flush
                .log
                .table
                .matrix(self.resolving.out.records[group.first as usize].instance_matrix());
            needs = needs.without(Needs::PLACING);
        }
        let needs = needs.rounded_up();
        let index_bytes = u64::from(count) * QUAD_INDEX_BYTES;
        let fits = DrawError::check_limit(
            "the size in bytes of a batch's indices",
            index_bytes,
            limits.max_buffer_bytes,
        );
        self.resolving.out.accept(fits)?;
        let request =
            Request { state: group.state, set: group.set, slots: group.usage.slots, needs };
        let place = self.resolving.resolve(request, self.logged)?;

        reason.inspect(|&reason| self.resolving.out.end_draw(reason));
        self.open_batches(place, mesh.map(|mesh| &mesh.array), state.is_replay, scissor);
        let hook_offset = self.resolving.hook_block(state, group.usage.uniforms, needs);
        let block_offset = self.resolving.push_block(&block);
        let (resolved, out) = self.resolving.resolved(place);
        let pipeline = &resolved.material.pipeline;
        self.pass.depth.is_used |= pipeline.depth != Depth::OFF;

        let count = if flush.destination.purpose == Purpose::WarmUp { 0 } else { count };
        let call = call(mesh, count, pipeline.program.assembly, pipeline.topology);
        if let Call::Quads { count } = call {
            out.max_quads = out.max_quads.max(count);
        }
        let first_offset = out.uniform_offsets.len();
        out.uniform_offsets.extend([
            block_offset,
            resolved.scene_offset,
            resolved.material_offset,
            hook_offset,
        ]);
        let uniform_offsets = first_offset..out.uniform_offsets.len();
        out.draws.push(Draw { call, ended_by: BreakReason::Flush, uniform_offsets });
        out.materials.last_mut().expect("one was just opened or continued").draws.end += 1;
        Some(())
    }

    /// The group's scissor, unless that is empty, and what is left for its shader to do.
    fn scissor(&self, group: &Group) -> Option<(PixelRect, Needs)> {
        let (needs, [left, top, right, bottom]) =
            (group.usage.needs, group.usage.clip_px.map(u32::from));
        let relies_on_scissor =
            group.model.is_some() || self.resolving.flush.options.batching != Batching::Merged;
        if right == 0 || !(relies_on_scissor || needs.has(Needs::RECT_CLIP)) {
            return Some((PixelRect::of_size(self.pass.size_px), needs));
        }
        // The screen may have shrunk since the draw was logged.
        let (origin, end) =
            (UVec2::new(left, top), UVec2::new(right, bottom).min(self.pass.size_px));
        let scissor = origin.cmplt(end).all().then(|| PixelRect { origin, size: end - origin })?;
        Some((scissor, needs.without(Needs::RECT_CLIP)))
    }

    /// The group's uniforms, and the number of its records.
    fn draw_block(&self, group: &Group) -> (DrawBlock, u32) {
        let flush = self.resolving.flush;
        // Steps of the golden ratio keep the hues of neighbouring draw calls far apart.
        let tint =
            || Color::hsv((self.resolving.out.draws.len() as f32 * 0.618_034).fract(), 0.8, 1.0);
        let block = DrawBlock {
            model: group.model.map_or(Mat4::IDENTITY, |model| flush.log.models[model as usize]),
            first_texel: group.first * Record::TEXELS,
            table_start: flush.table_start,
            tint: if flush.options.tint_batches { tint() } else { Color::WHITE },
            replay_links: group.links.unwrap_or(NONE),
            replay: [NONE; 4],
            pixel_size: (2.0 / self.pass.size_px.as_vec2()).extend(0.0).extend(0.0),
        };
        if !flush.log.states[group.state].is_replay || group.links.is_some() {
            return (block, group.count);
        }
        let lone = &flush.log.replays[group.first as usize];
        let replay = [lone.table_start, lone.clip, lone.textures, 0];
        (
            DrawBlock { model: lone.model, first_texel: lone.first_texel, replay, ..block },
            lone.count,
        )
    }

    fn open_batches(
        &mut self,
        place: usize,
        mesh: Option<&VertexArray>,
        is_recorded: bool,
        scissor: PixelRect,
    ) {
        let (resolved, out) = self.resolving.resolved(place);
        let layout = Some((mesh.map(VertexArray::id), resolved.layers, is_recorded));
        if self.layout != layout {
            (self.layout, self.material) = (layout, None);
            out.layouts.push(LayoutBatch {
                geometry: mesh.cloned().map_or(Geometry::Streamed, Geometry::Mesh),
                layers: resolved.layers,
                is_recorded,
                materials: out.materials.len()..out.materials.len(),
            });
            self.pass.layouts.end += 1;
        }
        if self.material != Some((place, scissor)) {
            self.material = Some((place, scissor));
            let draws = out.draws.len()..out.draws.len();
            out.materials.push(MaterialBatch { scissor, draws, ..resolved.material.clone() });
            out.layouts[self.pass.layouts.end - 1].materials.end += 1;
        }
    }
}

/// The pixels of a target of this size that `area` touches.
fn whole_pixels(area: Rect, size_px: UVec2) -> PixelRect {
    let [origin, end] =
        [area.min.floor(), area.max.ceil()].map(|corner| corner.as_uvec2().min(size_px));
    PixelRect { origin, size: end.saturating_sub(origin) }
}

fn call(mesh: Option<&MeshPart>, count: u32, assembly: Assembly, topology: Topology) -> Call {
    match mesh {
        Some(MeshPart { array, part, .. }) => {
            let indices = &array.parts()[*part].indices;
            let per_corner = if topology == Topology::Lines { 2 } else { 1 };
            Call::Mesh {
                indices: indices.start * per_corner..indices.end * per_corner,
                instances: count,
            }
        }
        None if assembly == Assembly::Face => Call::Quads { count },
        None => Call::Vertices { count: count * assembly.vertices_per_record() },
    }
}

//! Writes the plan's groups as passes of three levels: a new batch starts at each level only where
//! that level's key changes.

use daybook_base::{Color, Id};
use daybook_mesh::{Elements, VertexArray};
use glam::{Mat4, UVec2};

use super::plan::{Group, Plan};
use super::resolve::{Request, Resolving, check_storage};
use super::{Purpose, reasons};
use crate::ir::{
    Attachment, Call, Draw, Geometry, LayoutBatch, MaterialBatch, Origin, Pass, PixelCopy, Step,
    Storage, StorageFormat, Topology,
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
    let passes = flush.log.passes().in_order().zip(plan.groups_by_pass());
    for (index, (logged, groups)) in passes.enumerate() {
        let target = flush.pool.target_of(&logged.output);
        let fits = target.map_or(Ok(()), |target| check_storage(target, &flush.destination.limits));
        if resolving.out.accept(fits).is_some() {
            write_copies(&mut resolving, logged);
            let mut writer = PassWriter::new(&mut resolving, logged, drawn_px[index]);
            writer.pass.finishes_page = flush.pool.is_last_pass(index, &logged.output);
            writer.write(groups);
        }
    }
    resolving.out.end_draw(BreakReason::Flush);
}

fn write_copies(Resolving { flush, out, .. }: &mut Resolving<'_>, logged: &PassLog) {
    let Some(to) = flush.pool.target_of(&logged.output) else { return };
    for copy in &logged.copies {
        let from = flush.pool.target_of(&copy.from);
        // The screen may have shrunk since the copy was logged.
        let region =
            whole_pixels(copy.region.to_rect(), from.map_or(out.screen_size_px, Storage::size_px));
        let fits = from.is_none_or(|from| check_storage(from, &flush.destination.limits).is_ok());
        if fits && region.size.min_element() > 0 {
            let (from, to) = (from.cloned(), to.clone());
            out.steps.push(Step::Copy(PixelCopy { from, region, to, to_origin: copy.to_origin }));
        }
    }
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
        let target = resolving.flush.pool.target_of(&logged.output);
        let size_px = target.map_or(out.screen_size_px, Storage::size_px);
        let samples = match target.map(Storage::origin) {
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
        let has_color = target.is_none_or(|target| target.format() != StorageFormat::Depth24);
        let pass = Pass {
            target: target.cloned(),
            size_px,
            samples,
            color: attachment(StorageFormat::Rgba8, logged.clear_color, has_color),
            depth: attachment(
                StorageFormat::Depth24,
                logged.clear_depth.then_some([1.0; 4]),
                !has_color,
            ),
            drawn_px: drawn_px
                .filter(|_| logged.clear_color.is_none())
                .map_or(PixelRect::of_size(size_px), |area| whole_pixels(area, size_px)),
            starts_afresh: logged.clear_color.is_some() || !has_color,
            finishes_page: false,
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
        block.copies_per_record = [mesh.map_or(1, MeshPart::copies_per_record); 3];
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
        let place = self.resolving.resolve(request)?;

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
        let ([scene, material, ambience, physical], blocks) =
            (resolved.offsets, resolved.material.block_bytes.len());
        out.uniform_offsets
            .extend(&[block_offset, scene, material, hook_offset, ambience, physical][..blocks]);
        let uniform_offsets = first_offset..out.uniform_offsets.len();
        out.draws.push(Draw { call, ended_by: BreakReason::Flush, uniform_offsets });
        out.materials.last_mut().expect("one was just opened or continued").draws.end += 1;
        Some(())
    }

    /// The group's scissor, unless that is empty, and what is left for its shader to do.
    fn scissor(&self, group: &Group) -> Option<(PixelRect, Needs)> {
        let (flush, needs) = (self.resolving.flush, group.usage.needs);
        let relies_on_scissor = group.model.is_some() || flush.options.batching != Batching::Merged;
        let clip_px = group.usage.shared_clip_px();
        let Some(clip_px) = clip_px.filter(|_| relies_on_scissor || needs.has(Needs::RECT_CLIP))
        else {
            return Some((PixelRect::of_size(self.pass.size_px), needs));
        };
        // The screen may have shrunk since the draw was logged.
        let on_target_px = clip_px.translated(flush.log.passes().offset_px(group.place));
        let scissor = Some(whole_pixels(on_target_px, self.pass.size_px))
            .filter(|it| it.size.min_element() > 0)?;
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
            pixel_size: 2.0 / self.pass.size_px.as_vec2(),
            offset_px: flush.log.passes().offset_px(group.place),
            offsets: group.offsets.unwrap_or(NONE),
            copies_per_record: [1; 3],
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
        Some(mesh @ MeshPart { array, part, .. }) => {
            let indices = &array.parts()[*part].indices;
            let as_edges = topology == Topology::Lines && array.elements() == Elements::Triangles;
            let per_corner = if as_edges { 2 } else { 1 };
            Call::Mesh {
                indices: indices.start * per_corner..indices.end * per_corner,
                instances: count * mesh.copies_per_record(),
            }
        }
        None if assembly == Assembly::Face => Call::Quads { count },
        None => Call::Vertices { count: count * assembly.vertices_per_record() },
    }
}

//! Names the costliest difference between one draw call and the next.

use super::plan::Group;
use crate::BreakReason;
use crate::log::{Log, Primitive, State};
use crate::material::Style;

pub(super) fn between(log: &Log, before: &Group, after: &Group) -> BreakReason {
    if after.was_blocked {
        return BreakReason::Overlap;
    }
    let (a, b) = (&log.states[before.state], &log.states[after.state]);
    if a.is_replay || b.is_replay {
        return BreakReason::Recording;
    }
    let is_effect = |state: &State| matches!(state.primitive, Primitive::Effect(_));
    if is_effect(a) || is_effect(b) || (before.state == after.state && before.place != after.place)
    {
        return BreakReason::Layer;
    }
    let is_textured = |group: &Group| group.usage.slots != 0;
    match before.state == after.state {
        false => between_states(a, b, before.set != after.set),
        true if before.model.is_some() && is_textured(before) != is_textured(after) => {
            BreakReason::Layout
        }
        true if before.set != after.set => BreakReason::Texture,
        true if before.model.is_none() => BreakReason::Shader,
        true if before.usage.clip_px != after.usage.clip_px => BreakReason::Clip,
        true => BreakReason::Modelview,
    }
}

fn between_states(a: &State, b: &State, sets_differ: bool) -> BreakReason {
    fn program(style: &Style) -> impl PartialEq {
        (
            &style.shader,
            &style.layers,
            style.alpha_test,
            style.surface_alpha,
            style.lighting,
            &style.physical,
        )
    }
    let (one, other) = (&a.style, &b.style);
    match (&a.primitive, &b.primitive) {
        (Primitive::Mesh(a), Primitive::Mesh(b))
            if (a.array.id(), a.part) != (b.array.id(), b.part) =>
        {
            BreakReason::Mesh
        }
        (one, other) if std::mem::discriminant(one) != std::mem::discriminant(other) => {
            BreakReason::Layout
        }
        _ if a.layers() != b.layers() || one.polygon_mode != other.polygon_mode => {
            BreakReason::Layout
        }
        _ if program(one) != program(other) => BreakReason::Shader,
        _ if sets_differ
            || (&a.first_layer, &a.later_layers) != (&b.first_layer, &b.later_layers) =>
        {
            BreakReason::Texture
        }
        _ if (one.blend, one.color_mask) != (other.blend, other.color_mask) => BreakReason::Blend,
        _ if one.depth != other.depth => BreakReason::Depth,
        _ if (one.cull, one.front_face, &a.primitive)
            != (other.cull, other.front_face, &b.primitive) =>
        {
            BreakReason::Cull
        }
        _ if one.fog != other.fog => BreakReason::Fog,
        _ if a.scene != b.scene => BreakReason::Projection,
        _ => BreakReason::Uniforms,
    }
}

//! Names the costliest difference between one draw call and the next.

use super::plan::Group;
use crate::BreakReason;
use crate::log::{Log, Shape, State};
use crate::material::Style;

pub(super) fn between(log: &Log, before: &Group, after: &Group) -> BreakReason {
    if after.was_blocked {
        return BreakReason::Overlap;
    }
    if log.retained(before.placement).or(log.retained(after.placement)).is_some() {
        return BreakReason::Recording;
    }
    let visible_px =
        |group: &Group| log.placement(group.placement).map(|placement| placement.visible_px);
    match before.state == after.state {
        false => between_states(&log.states[before.state], &log.states[after.state]),
        true if visible_px(before) != visible_px(after) => BreakReason::Clip,
        true => BreakReason::Modelview,
    }
}

fn between_states(a: &State, b: &State) -> BreakReason {
    fn program(style: &Style) -> impl PartialEq {
        (&style.shader, &style.layers, style.alpha_test, style.surface_alpha, style.lighting)
    }
    let (one, other) = (&a.style, &b.style);
    match (&a.shape, &b.shape) {
        (Shape::Mesh(a), Shape::Mesh(b)) if (a.array.id(), a.part) != (b.array.id(), b.part) => {
            BreakReason::Mesh
        }
        (one, other) if std::mem::discriminant(one) != std::mem::discriminant(other) => {
            BreakReason::Layout
        }
        _ if a.layers() != b.layers() || one.polygon_mode != other.polygon_mode => {
            BreakReason::Layout
        }
        _ if program(one) != program(other) => BreakReason::Shader,
        _ if a.bindings != b.bindings => BreakReason::Texture,
        _ if (one.blend, one.color_mask) != (other.blend, other.color_mask) => BreakReason::Blend,
        _ if one.depth != other.depth => BreakReason::Depth,
        _ if (one.cull, one.front_face, &a.shape) != (other.cull, other.front_face, &b.shape) => {
            BreakReason::Cull
        }
        _ if one.fog != other.fog => BreakReason::Fog,
        _ if a.context.stencil != b.context.stencil => BreakReason::Clip,
        _ if a.context.scene != b.context.scene => BreakReason::Projection,
        _ => BreakReason::Uniforms,
    }
}

//! A wrapper says only what it changes. It is shown the inner mesh's answers, already made in bulk,
//! so no fast path can go around it and whatever it leaves alone costs nothing.

use std::any::TypeId;

use glam::{Quat, Vec2, Vec3, Vec4};

use crate::{Channels, Color, Corner, Face, Image, Mesh, MeshError, Surface};

/// A change to some of a mesh's answers; [`Mesh::wrap`] applies it.
///
/// Each method is given what the inner mesh says, and by default passes that on. An override is
/// always honoured, in single queries and in baking, and it adds its channel if the inner mesh
/// lacks it. One that only passes on another wrapper's default adds nothing. Answers must depend
/// only on the arguments.
///
/// ```
/// use daybook_mesh::{Color, Corner, FaceCollection, Forward, sphere};
///
/// /// White above a height.
/// struct Snow(f32);
///
/// impl Forward for Snow {
///     fn color(&self, corner: &Corner) -> Color {
///         if corner.position().y > self.0 { Color::WHITE } else { Color::GREEN }
///     }
/// }
///
/// let planet = sphere(32, 16).wrap(Snow(0.8));
/// assert_eq!(planet.color_at(0, 0), Some(Color::WHITE));
/// assert!(planet.bake()?.channels().color);
/// # Ok::<(), daybook_mesh::MeshError>(())
/// ```
#[doc(alias = "ForwardFaceCollection")]
#[expect(unused_variables, reason = "the defaults ignore arguments whose names document them")]
pub trait Forward: Send + Sync + 'static {
    /// Does whatever must come before the other queries. It runs once, after `inner` is prepared.
    fn prepare(&self, inner: &Mesh) -> Result<(), MeshError> {
        Ok(())
    }

    /// The number of faces. Those past the inner mesh's last start again from its first.
    fn face_count(&self, inner_count: u64) -> u64 {
        inner_count
    }

    /// The number of corners of a face. Those past its last start again from its first.
    fn corner_count(&self, face: &Face) -> usize {
        face.pass_on::<Self, _>("corner_count", face.corner_count())
    }

    /// The channels. Override this to list the ids of your own attributes, or to drop a channel.
    fn channels(&self, inner: Channels) -> Channels {
        inner
    }

    /// Where a corner is.
    fn position(&self, corner: &Corner) -> Vec3 {
        corner.face.pass_on::<Self, _>("position", corner.position())
    }

    /// Where a corner is at the end of a morph. By default it moves as far as the inner one does,
    /// from [your position](Self::position).
    fn end_position(&self, corner: &Corner) -> Vec3 {
        let end = carried_end_position(self.position(corner), corner);
        corner.face.pass_on::<Self, _>("end_position", end)
    }

    /// A corner's unit normal.
    fn normal(&self, corner: &Corner) -> Vec3 {
        corner.face.pass_on::<Self, _>("normal", corner.normal())
    }

    /// A corner's unit normal at the end of a morph, in a mesh that has normals and a morph. By
    /// default [your normal](Self::normal) turns as the inner one does.
    fn end_normal(&self, corner: &Corner) -> Vec3 {
        let end = carried_end_normal(self.normal(corner), corner);
        corner.face.pass_on::<Self, _>("end_normal", end)
    }

    /// A corner's colour.
    fn color(&self, corner: &Corner) -> Color {
        corner.face.pass_on::<Self, _>("color", corner.color())
    }

    /// A corner's texture coordinates.
    fn uv(&self, corner: &Corner) -> Vec2 {
        corner.face.pass_on::<Self, _>("uv", corner.uv())
    }

    /// A corner's third texture coordinate, an array layer.
    fn uv_layer(&self, corner: &Corner) -> f32 {
        corner.face.pass_on::<Self, _>("uv_layer", corner.uv_layer())
    }

    /// A corner's second texture coordinates.
    fn second_uv(&self, corner: &Corner) -> Vec2 {
        corner.face.pass_on::<Self, _>("second_uv", corner.second_uv())
    }

    /// A corner's tangent, with its handedness in w.
    fn tangent(&self, corner: &Corner) -> Vec4 {
        corner.face.pass_on::<Self, _>("tangent", corner.tangent())
    }

    /// The four joints that a corner follows.
    fn joints(&self, corner: &Corner) -> [u16; 4] {
        corner.face.pass_on::<Self, _>("joints", corner.joints())
    }

    /// The share of each of those joints.
    fn weights(&self, corner: &Corner) -> Vec4 {
        corner.face.pass_on::<Self, _>("weights", corner.weights())
    }

    /// A corner's float attribute, for each `id` in [`channels`](Self::channels).
    fn float_attribute(&self, corner: &Corner, id: u32) -> f32 {
        corner.face.pass_on::<Self, _>("float_attribute", corner.float_attribute(id))
    }

    /// A corner's integer attribute, for each `id` in [`channels`](Self::channels).
    fn int_attribute(&self, corner: &Corner, id: u32) -> i32 {
        corner.face.pass_on::<Self, _>("int_attribute", corner.int_attribute(id))
    }

    /// The number of textures.
    fn texture_count(&self, inner_count: usize) -> usize {
        inner_count
    }

    /// A texture's pixels, or `None` for the inner mesh's.
    fn texture_image(&self, index: usize) -> Result<Option<Image>, MeshError> {
        Ok(None)
    }

    /// How a face is drawn; `None` leaves everything to the material.
    fn surface(&self, face: &Face) -> Option<Surface> {
        face.pass_on::<Self, _>("surface", face.surface())
    }
}

/// Who gave an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Answerer {
    /// The wrapper's default method.
    Default,
    /// An override that asked the default method of another wrapper, and may have changed nothing.
    Delegate,
    Override,
}

/// Rust cannot ask whether a method is overridden, so the defaults sign the face that they are
/// called with. An override has no way to call the default that it replaces: one call settles it.
impl Face<'_> {
    #[inline]
    fn pass_on<W: ?Sized + 'static, T>(&self, method: &'static str, answer: T) -> T {
        self.passed_on.set(Some((TypeId::of::<W>(), method)));
        answer
    }

    /// Who answers when `ask` calls `method` of the wrapper `W`.
    pub(super) fn answerer<W: 'static, T>(
        &self,
        method: &str,
        ask: impl FnOnce() -> T,
    ) -> Answerer {
        self.passed_on.set(None);
        ask();
        match self.passed_on.get().filter(|&(_, signed)| signed == method) {
            Some((signer, _)) if signer == TypeId::of::<W>() => Answerer::Default,
            Some(_) => Answerer::Delegate,
            None => Answerer::Override,
        }
    }
}

/// The end of a morph that starts at `start` and moves as far as the inner mesh's.
pub(super) fn carried_end_position(start: Vec3, corner: &Corner) -> Vec3 {
    start + (corner.end_position() - corner.position())
}

/// The normal at the end of a morph that starts with `start` and turns as the inner mesh's does.
pub(super) fn carried_end_normal(start: Vec3, corner: &Corner) -> Vec3 {
    let (inner_start, inner_end) = (corner.normal(), corner.end_normal());
    if start == inner_start {
        return inner_end;
    }
    if inner_start == inner_end {
        return start;
    }
    let turn =
        Quat::from_rotation_arc(inner_start.normalize_or(Vec3::Z), inner_end.normalize_or(Vec3::Z));
    turn * start
}

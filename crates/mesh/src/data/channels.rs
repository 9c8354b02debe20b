//! The list of vertex channels, written once.
//!
//! A new channel is a row in the list below. That gives it a flag in [`Channels`], an array in
//! [`VertexData`] and a place in every loop over the channels, and the compiler then asks for its
//! method in `Corner`, `Forward` and `FaceCollection`.

use glam::{Vec2, Vec3, Vec4};

use crate::Color;

/// Defines the two structs and `for_each_channel!`. `$d` is a dollar sign, for the inner macro.
macro_rules! channel_list {
    ($d:tt $($(#[$doc:meta])* $name:ident, $array:ident, $query:ident: $type:ty = $neutral:expr;)*) => {
        /// The channels present beside the position, which always is.
        #[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub struct Channels {
            $($(#[$doc])* pub $name: bool,)*
            /// The ids of the float attributes, ascending.
            pub float_attributes: Vec<u32>,
            /// The ids of the integer attributes, ascending.
            pub int_attributes: Vec<u32>,
        }

        /// Indexed vertices. A channel is either empty (absent) or as long as `positions`.
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct VertexData {
            /// Where each vertex is.
            pub positions: Vec<Vec3>,
            $($(#[$doc])* pub $array: Vec<$type>,)*
            /// Float attributes, each with its id.
            pub float_attributes: Vec<(u32, Vec<f32>)>,
            /// Integer attributes, each with its id.
            pub int_attributes: Vec<(u32, Vec<i32>)>,
            /// The vertex of every corner, face after face. Once baked, every face is a triangle.
            pub indices: Vec<u32>,
        }

        /// Calls the macro `$d each` with every row of the list, as `name, array, query, neutral`.
        macro_rules! for_each_channel {
            ($d each:ident) => { $($d each!($name, $array, $query, $neutral);)* };
        }
    };
}

// A row has the channel's name in `Channels`, `Corner` and `Forward`, its array in `VertexData`,
// its query in `FaceCollection`, its type, and the value that a mesh without it counts as having.
// `Block::conform` works out better values for the first three.
channel_list! { $
    /// Where each vertex is at the end of a morph.
    end_position, end_positions, end_position_at: Vec3 = glam::Vec3::ZERO;
    /// Unit normals.
    normal, normals, normal_at: Vec3 = glam::Vec3::Z;
    /// Unit normals at the end of a morph. A mesh has them whenever it has normals and a morph.
    end_normal, end_normals, end_normal_at: Vec3 = glam::Vec3::Z;
    /// Colours.
    color, colors, color_at: Color = crate::Color::WHITE;
    /// Texture coordinates; (0, 0) is the top left of the image.
    uv, uvs, uv_at: Vec2 = glam::Vec2::ZERO;
    /// Third texture coordinates: layers of an array texture.
    uv_layer, uv_layers, uv_layer_at: f32 = 0.0;
    /// A second set of texture coordinates, for the maps of a physical material.
    second_uv, second_uvs, second_uv_at: Vec2 = glam::Vec2::ZERO;
    /// Unit tangents towards the right of a normal map. w is 1, or -1 where the map is mirrored.
    /// Where one is zero, a shader works it out from the texture coordinates.
    tangent, tangents, tangent_at: Vec4 = glam::Vec4::ZERO;
    /// The four joints that a skinned vertex follows.
    joints, joints, joints_at: [u16; 4] = [0; 4];
    /// The share of each of those, which add up to 1. A mesh has them whenever it has joints.
    weights, weights, weights_at: Vec4 = glam::Vec4::X;
}

#[allow(clippy::single_component_path_imports, reason = "this gives the macro a path")]
pub(crate) use for_each_channel;

impl Channels {
    /// What every generator has.
    pub(crate) fn normal_and_uv() -> Self {
        Self { normal: true, uv: true, ..Self::default() }
    }

    /// Adds the channels of `other`, whose ids may be in any order.
    pub(crate) fn include(&mut self, other: &Self) {
        macro_rules! include {
            ($name:ident, $($rest:tt)*) => {
                self.$name |= other.$name
            };
        }
        for_each_channel!(include);
        self.float_attributes.extend(&other.float_attributes);
        self.int_attributes.extend(&other.int_attributes);
        self.settle();
    }

    /// Restores what the fields promise, after some of them were changed.
    pub(crate) fn settle(&mut self) {
        self.end_normal = self.end_position && self.normal;
        self.joints |= self.weights;
        self.weights = self.joints;
        for ids in [&mut self.float_attributes, &mut self.int_attributes] {
            ids.sort_unstable();
            ids.dedup();
        }
    }
}

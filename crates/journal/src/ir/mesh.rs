//! A baked mesh as one interleaved vertex buffer, and the description of its layout.

use std::borrow::Cow;
use std::sync::Arc;

use daybook_mesh::{Channels, Elements, VertexArray, VertexData};

use super::Topology;
use crate::hook::{HookAttribute, MAX_HOOK_ATTRIBUTES};
use crate::shader::{Extras, MESH_INPUTS, location_of};
use crate::{DrawError, Limits};

/// The most bytes from one vertex to the next that WebGL 2 allows.
const MAX_STRIDE_BYTES: u64 = 252;

/// A mesh's buffers for one topology, ready to upload.
#[derive(Clone, Debug)]
pub struct PackedMesh {
    array: VertexArray,
    data: Arc<VertexData>,
    topology: Topology,
}

impl PackedMesh {
    /// Fetches the mesh's data, which bakes it again if it was released.
    pub(crate) fn new(array: &VertexArray, topology: Topology) -> Result<Self, DrawError> {
        Ok(Self { array: array.clone(), data: array.data()?, topology })
    }

    /// The mesh, whose id and liveness are those of a backend's copy.
    pub fn array(&self) -> &VertexArray {
        &self.array
    }

    /// What the indices make. Triangles and points have the same ones.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The interleaved vertices, as every [`VertexLayout`] for this mesh describes them.
    pub fn vertices(&self) -> Vec<u8> {
        use bytemuck::cast_slice;
        let data = &*self.data;
        let mut columns = Vec::from(CHANNELS.map(|channel| (channel.bytes)(data)));
        columns.extend(data.float_attributes.iter().map(|(_, values)| cast_slice(values)));
        columns.extend(data.int_attributes.iter().map(|(_, values)| cast_slice(values)));
        columns.retain(|column| !column.is_empty());

        let count = data.positions.len();
        let mut vertices = vec![0; columns.iter().map(|column| column.len()).sum()];
        let mut offset = 0;
        for column in columns {
            let (stride, width) = (vertices.len() / count, column.len() / count);
            for (vertex, value) in vertices.chunks_exact_mut(stride).zip(column.chunks_exact(width))
            {
                vertex[offset..offset + width].copy_from_slice(value);
            }
            offset += width;
        }
        vertices
    }

    /// The indices. A triangle has six, for its edges, if the topology is lines.
    pub fn indices(&self) -> Cow<'_, [u32]> {
        let edges = |&[a, b, c]: &[u32; 3]| [a, b, b, c, c, a];
        match self.topology {
            Topology::Lines if self.array.elements() == Elements::Triangles => {
                self.data.indices.as_chunks().0.iter().flat_map(edges).collect()
            }
            _ => Cow::Borrowed(&self.data.indices),
        }
    }

    pub(crate) fn check(
        array: &VertexArray,
        topology: Topology,
        limits: &Limits,
    ) -> Result<(), DrawError> {
        let stride =
            u64::from(VertexLayout::of(array.channels(), &Extras::default(), &[]).stride_bytes);
        DrawError::check_limit("the size in bytes of a vertex", stride, MAX_STRIDE_BYTES)?;
        let index_bytes = if topology == Topology::Lines { 8 } else { 4 };
        let vertex_bytes = stride * array.vertex_count() as u64;
        let largest = vertex_bytes.max(index_bytes * array.index_count() as u64);
        DrawError::check_limit(
            "the size in bytes of a mesh buffer",
            largest,
            limits.max_buffer_bytes,
        )
    }
}

/// A vertex channel as the device has it.
struct Channel {
    format: AttributeFormat,
    is_in: fn(&Channels) -> bool,
    /// Whether a program has any use for it.
    is_read: fn(&Extras) -> bool,
    bytes: fn(&VertexData) -> &[u8],
}

/// In the order of the inputs that [`MESH_INPUTS`] names. A hook's attributes follow. The inputs
/// that a program has get the locations from 0 up.
const CHANNELS: [Channel; MESH_INPUTS.len()] = {
    use AttributeFormat::{Float32, Float32x2, Float32x3, Float32x4, Uint16x4, Unorm8x4};
    use bytemuck::cast_slice;
    [
        Channel {
            format: Float32x3,
            is_in: |_| true,
            is_read: |_| true,
            bytes: |data| cast_slice(&data.positions),
        },
        Channel {
            format: Float32x3,
            is_in: |has| has.end_position,
            is_read: |_| true,
            bytes: |data| cast_slice(&data.end_positions),
        },
        Channel {
            format: Float32x3,
            is_in: |has| has.normal,
            is_read: |_| true,
            bytes: |data| cast_slice(&data.normals),
        },
        Channel {
            format: Float32x3,
            is_in: |has| has.end_normal,
            is_read: |_| true,
            bytes: |data| cast_slice(&data.end_normals),
        },
        Channel {
            format: Unorm8x4,
            is_in: |has| has.color,
            is_read: |_| true,
            bytes: |data| cast_slice(&data.colors),
        },
        Channel {
            format: Float32x2,
            is_in: |has| has.uv,
            is_read: |_| true,
            bytes: |data| cast_slice(&data.uvs),
        },
        Channel {
            format: Float32,
            is_in: |has| has.uv_layer,
            is_read: |_| true,
            bytes: |data| cast_slice(&data.uv_layers),
        },
        Channel {
            format: Float32x2,
            is_in: |has| has.second_uv,
            is_read: Extras::has_maps,
            bytes: |data| cast_slice(&data.second_uvs),
        },
        Channel {
            format: Float32x4,
            is_in: |has| has.tangent && has.normal,
            is_read: Extras::has_normal_maps,
            bytes: |data| if data.normals.is_empty() { &[] } else { cast_slice(&data.tangents) },
        },
        Channel {
            format: Uint16x4,
            is_in: |has| has.joints,
            is_read: |it| it.is_skinned,
            bytes: |data| cast_slice(&data.joints),
        },
        Channel {
            format: Float32x4,
            is_in: |has| has.weights,
            is_read: |it| it.is_skinned,
            bytes: |data| cast_slice(&data.weights),
        },
    ]
};

const FIRST_HOOK_INPUT: usize = CHANNELS.len();

const INPUTS: usize = FIRST_HOOK_INPUT + MAX_HOOK_ATTRIBUTES;

/// Where a program finds its attributes in a [`PackedMesh`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct VertexLayout {
    stride_bytes: u32,
    /// One bit for each input in use.
    present: u32,
    /// One bit for each input that holds an integer.
    integers: u32,
    offsets_bytes: [u8; INPUTS],
}

impl VertexLayout {
    pub(crate) fn of(channels: &Channels, extras: &Extras, wanted: &[HookAttribute]) -> Self {
        let mut layout = Self::default();
        for (input, channel) in
            CHANNELS.iter().enumerate().filter(|(_, channel)| (channel.is_in)(channels))
        {
            if (channel.is_read)(extras) {
                layout.place(input, layout.stride_bytes);
            }
            layout.stride_bytes += channel.format.bytes();
        }
        let floats = channels.float_attributes.iter().map(|&id| (id, false));
        for stored in floats.chain(channels.int_attributes.iter().map(|&id| (id, true))) {
            for (input, attribute) in (FIRST_HOOK_INPUT..).zip(wanted) {
                if (attribute.id, attribute.is_integer) == stored {
                    layout.place(input, layout.stride_bytes);
                    layout.integers |= u32::from(attribute.is_integer) << input;
                }
            }
            layout.stride_bytes += 4;
        }
        layout
    }

    fn place(&mut self, input: usize, offset_bytes: u32) {
        self.present |= 1 << input;
        self.offsets_bytes[input] = offset_bytes as u8;
    }

    /// One bit for each input in use.
    pub(crate) fn present(&self) -> u32 {
        self.present
    }

    /// The distance from one vertex to the next.
    pub fn stride_bytes(&self) -> u32 {
        self.stride_bytes
    }

    /// The attributes that the program declares.
    pub fn attributes(&self) -> impl Iterator<Item = Attribute> {
        (0..INPUTS).filter(|input| self.present >> input & 1 == 1).map(|input| {
            let format = match CHANNELS.get(input) {
                Some(channel) => channel.format,
                None if self.integers >> input & 1 == 1 => AttributeFormat::Sint32,
                None => AttributeFormat::Float32,
            };
            let offset_bytes = self.offsets_bytes[input].into();
            Attribute { location: location_of(self.present, input), format, offset_bytes }
        })
    }
}

/// One input of a vertex shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attribute {
    /// Its location in the shader.
    pub location: u32,
    /// How it is stored.
    pub format: AttributeFormat,
    /// Where it starts within a vertex.
    pub offset_bytes: u32,
}

/// How an attribute is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AttributeFormat {
    /// One `f32`.
    Float32,
    /// Two `f32`.
    Float32x2,
    /// Three `f32`.
    Float32x3,
    /// Four `f32`.
    Float32x4,
    /// Four `u16`.
    Uint16x4,
    /// Four bytes, read as 0 to 1.
    Unorm8x4,
    /// One `i32`.
    Sint32,
}

impl AttributeFormat {
    const fn bytes(self) -> u32 {
        match self {
            Self::Float32 | Self::Unorm8x4 | Self::Sint32 => 4,
            Self::Float32x2 | Self::Uint16x4 => 8,
            Self::Float32x3 => 12,
            Self::Float32x4 => 16,
        }
    }
}

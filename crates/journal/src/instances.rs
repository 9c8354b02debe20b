//! Many places for a mesh, kept on the device. They are sorted into at most about a hundred
//! *clusters* of neighbours, which are the leaves of a tree of boxes. A frame culls that tree and
//! logs one record for each cluster, so its cost does not depend on the number of instances.

use std::ops::Range;
use std::sync::Arc;

use daybook_base::{Color, Id};
use daybook_mesh::Bounds;
use glam::{Mat3A, Mat4, Vec3A, Vec4};

use crate::frustum::{Frustum, Share};
use crate::record::{Record, Texel};
use crate::resource::Storage;

/// Fewer are not worth a texture and a draw call of their own.
const MIN_COPIES: usize = 256;
const MAX_CLUSTERS: usize = 128;
/// As many as the smallest device has room for in one texture.
const MAX_COPIES: usize = 1 << 20;

/// Places and colours at which to draw any mesh, with
/// [`Journal::draw_instances`](crate::Journal::draw_instances). It is cheap to clone.
///
/// ```
/// use daybook_journal::glam::{Mat4, vec3};
///
/// let row = (0..50_000).map(|x| Mat4::from_translation(vec3(x as f32, 0.0, 0.0)));
/// let instances = daybook_journal::Instances::new(row);
/// ```
#[derive(Clone, Debug)]
pub struct Instances(Arc<Sorted>);

/// One of some [`Instances`]. It converts from a matrix, or a matrix and a colour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// Where it is.
    pub matrix: Mat4,
    /// What the mesh's colours are multiplied by.
    pub tint: Color,
}

impl From<Mat4> for Instance {
    fn from(matrix: Mat4) -> Self {
        Self { matrix, tint: Color::WHITE }
    }
}

impl From<(Mat4, Color)> for Instance {
    fn from((matrix, tint): (Mat4, Color)) -> Self {
        Self { matrix, tint }
    }
}

#[derive(Debug)]
struct Sorted {
    all: Vec<Instance>,
    is_opaque: bool,
    /// `None` if they are few, or if a matrix has perspective or is not finite.
    groups: Option<Vec<Arc<Copies>>>,
}

/// Instances that one draw call can have, in a texture of four texels each: three rows of a matrix,
/// and a colour.
#[derive(Debug)]
pub(crate) struct Copies {
    pub(crate) texture: Storage,
    pub(crate) is_mirrored: bool,
    /// The instances in each cluster. The last may have fewer.
    pub(crate) per_cluster: u32,
    /// The root comes first, and each branch is followed by all that are within it.
    tree: Vec<Branch>,
}

/// Some clusters that are next to each other.
#[derive(Debug)]
pub(crate) struct Branch {
    instances: Range<u32>,
    /// The place in the tree after those within it.
    end: usize,
    /// The box around the instances' origins, and the most that any of them stretches each axis
    /// onto each.
    center: Vec3A,
    half: Vec3A,
    stretch: Mat3A,
}

impl Instances {
    /// Instances from matrices, or from matrices with colours.
    pub fn new(instances: impl IntoIterator<Item = impl Into<Instance>>) -> Self {
        let all: Vec<Instance> = instances.into_iter().map(Into::into).collect();
        let is_affine = |it: &Instance| it.matrix.is_finite() && it.matrix.row(3) == Vec4::W;
        let groups = (all.len() >= MIN_COPIES && all.iter().all(is_affine)).then(|| {
            let (mut mirrored, mut plain): (Vec<_>, Vec<_>) =
                all.iter().partition(|it| it.matrix.determinant() < 0.0);
            let plain = plain.chunks_mut(MAX_COPIES).map(|some| Copies::new(some, false));
            plain
                .chain(mirrored.chunks_mut(MAX_COPIES).map(|some| Copies::new(some, true)))
                .map(Arc::new)
                .collect()
        });
        Self(Arc::new(Sorted { is_opaque: all.iter().all(|it| it.tint.a == 255), all, groups }))
    }

    /// The instances, in the order in which they were given.
    pub fn as_slice(&self) -> &[Instance] {
        &self.0.all
    }

    /// Whether no tint is translucent.
    pub fn is_opaque(&self) -> bool {
        self.0.is_opaque
    }

    pub(crate) fn groups(&self) -> Option<&[Arc<Copies>]> {
        self.0.groups.as_deref()
    }
}

impl Copies {
    fn new(instances: &mut [Instance], is_mirrored: bool) -> Self {
        let per_cluster = instances.len().div_ceil(MAX_CLUSTERS);
        let mut tree = Vec::new();
        grow(&mut tree, instances, 0, per_cluster);
        let texels = instances.iter().flat_map(|&Instance { matrix, tint }| {
            let row = |index| bytemuck::cast::<_, Texel>(matrix.row(index));
            [row(0), row(1), row(2), [bytemuck::cast(tint); 4]]
        });
        let texture = Storage::of_texels(texels.collect());
        Self { texture, is_mirrored, per_cluster: per_cluster as u32, tree }
    }

    pub(crate) fn id(&self) -> Id {
        self.texture.id()
    }

    /// A box around all copies of a mesh that reaches this far from its origin on each axis.
    pub(crate) fn bounds(&self, reach: Vec3A) -> Bounds {
        self.tree[0].bounds(reach)
    }

    /// The largest branches that together hold each cluster of which something may be within
    /// `frustum`.
    #[inline]
    pub(crate) fn within<'a>(
        &'a self,
        frustum: &'a Frustum,
        reach: Vec3A,
    ) -> impl Iterator<Item = &'a Branch> {
        let mut next = 0;
        std::iter::from_fn(move || {
            loop {
                let branch = self.tree.get(next)?;
                match frustum.share_of(branch.center, branch.half + branch.stretch * reach) {
                    Share::None => next = branch.end,
                    Share::Part if branch.end > next + 1 => next += 1,
                    Share::Part | Share::All => {
                        next = branch.end;
                        return Some(branch);
                    }
                }
            }
        })
    }

    /// `record` for each cluster of these instances.
    #[inline]
    pub(crate) fn records(
        &self,
        record: Record,
        instances: Range<u32>,
    ) -> impl Iterator<Item = Record> + use<> {
        let (size, end) = (self.per_cluster, instances.end);
        instances
            .step_by(size as usize)
            .map(move |first| record.of_copies(first, size.min(end - first)))
    }
}

impl Branch {
    pub(crate) fn instances(&self) -> Range<u32> {
        self.instances.clone()
    }

    #[inline]
    pub(crate) fn bounds(&self, reach: Vec3A) -> Bounds {
        let half = self.half + self.stretch * reach;
        Bounds { min: (self.center - half).into(), max: (self.center + half).into() }
    }
}

/// Adds a branch for `instances`, and halves them along their longest side, between two clusters.
fn grow(tree: &mut Vec<Branch>, instances: &mut [Instance], first: u32, per_cluster: usize) {
    let origins = Bounds::from_points(instances.iter().map(|it| it.matrix.w_axis.truncate()));
    let origins = origins.expect("there are instances, and they are finite");
    let widest = |most: Mat3A, it: &Instance| {
        let own = Mat3A::from_mat4(it.matrix).abs();
        Mat3A::from_cols(
            most.x_axis.max(own.x_axis),
            most.y_axis.max(own.y_axis),
            most.z_axis.max(own.z_axis),
        )
    };
    let place = tree.len();
    tree.push(Branch {
        instances: first..first + instances.len() as u32,
        end: 0,
        center: origins.center().into(),
        half: (0.5 * origins.max - 0.5 * origins.min).into(),
        stretch: instances.iter().fold(Mat3A::ZERO, widest),
    });
    if instances.len() > per_cluster {
        let (middle, axis) = (
            instances.len().div_ceil(per_cluster) / 2 * per_cluster,
            origins.size().max_position(),
        );
        instances.select_nth_unstable_by(middle, |a, b| {
            a.matrix.w_axis[axis].total_cmp(&b.matrix.w_axis[axis])
        });
        let (before, after) = instances.split_at_mut(middle);
        grow(tree, before, first, per_cluster);
        grow(tree, after, first + middle as u32, per_cluster);
    }
    tree[place].end = tree.len();
}

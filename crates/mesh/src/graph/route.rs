//! Routes are the nodes that only say where faces are to be found. A loop that joins one mesh at a
//! time makes a route as deep as it is long, so each join also keeps a shortcut down its largest
//! part. The shortcuts' lengths are skew-binary numbers, as in Myers' random-access stack, which
//! reaches any depth in a logarithmic number of steps.

use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;

use crate::Mesh;
use crate::graph::carried::Carried;
use crate::graph::node::Operation;

pub(crate) enum Route {
    /// The faces of a mesh further down, changed on the way up.
    Carry(Mesh, Carried),
    /// Meshes one after another, none of them empty.
    Join(Vec<Joined>, Option<Shortcut>),
    /// The input, once for each matrix.
    Repeat(Arc<[DAffine3]>),
}

pub(crate) struct Joined {
    pub mesh: Mesh,
    pub first_face: u64,
    pub first_texture: usize,
}

/// A mesh some way below a join, and what lies between the two.
pub(crate) struct Shortcut {
    mesh: Mesh,
    first_face: u64,
    carried: Carried,
    /// How many joins it passes.
    length: u64,
}

impl Route {
    pub(crate) fn join(parts: Vec<Joined>) -> Self {
        let largest = parts.iter().max_by_key(|part| part.mesh.summary().topology.faces);
        let shortcut = largest.map(Shortcut::down);
        Self::Join(parts, shortcut)
    }

    /// Calls `visit` with each piece that `faces`, which are not empty, consist of.
    ///
    /// A face goes the same way whatever range it is asked for in, so its matrices are multiplied
    /// in the same order and its answers agree to the bit.
    #[inline]
    pub(crate) fn follow<'a>(
        &'a self,
        inputs: &'a [Mesh],
        faces: Range<u64>,
        carried: &Carried,
        mut visit: impl FnMut(&'a Mesh, Range<u64>, Carried),
    ) {
        match self {
            Self::Carry(mesh, own) => visit(mesh, faces, carried.after(own)),
            Self::Join(parts, Some(Shortcut { mesh, first_face, carried: own, length: 2.. })) => {
                let end = first_face + mesh.summary().topology.faces;
                follow_parts(parts, faces.start..faces.end.min(*first_face), carried, &mut visit);
                if faces.start < end && *first_face < faces.end {
                    visit(mesh, within(&faces, *first_face, mesh), carried.after(own));
                }
                follow_parts(parts, faces.start.max(end)..faces.end, carried, &mut visit);
            }
            Self::Join(parts, _) => follow_parts(parts, faces, carried, &mut visit),
            Self::Repeat(matrices) => {
                let (mesh, len) = (&inputs[0], inputs[0].summary().topology.faces);
                for copy in faces.start / len..faces.end.div_ceil(len) {
                    let own = Carried::transform(matrices[copy as usize]);
                    visit(mesh, within(&faces, copy * len, mesh), carried.after(&own));
                }
            }
        }
    }
}

fn follow_parts<'a>(
    parts: &'a [Joined],
    faces: Range<u64>,
    carried: &Carried,
    visit: &mut impl FnMut(&'a Mesh, Range<u64>, Carried),
) {
    if faces.is_empty() {
        return;
    }
    let start = parts.partition_point(|part| part.first_face <= faces.start) - 1;
    for part in parts[start..].iter().take_while(|part| part.first_face < faces.end) {
        let carried =
            Carried { first_texture: carried.first_texture + part.first_texture, ..*carried };
        visit(&part.mesh, within(&faces, part.first_face, &part.mesh), carried);
    }
}

/// Those of `faces` that belong to `mesh`, which begins at `first`, as `mesh` numbers them.
fn within(faces: &Range<u64>, first: u64, mesh: &Mesh) -> Range<u64> {
    faces.start.saturating_sub(first)..mesh.summary().topology.faces.min(faces.end - first)
}

impl Shortcut {
    fn down(part: &Joined) -> Self {
        let into = Carried { first_texture: part.first_texture, ..Carried::default() };
        let (mesh, carried) = match &part.mesh.ready().operation {
            Operation::Route(Route::Carry(mesh, own)) => (mesh, into.after(own)),
            _ => (&part.mesh, into),
        };
        let step = Self { mesh: mesh.clone(), first_face: part.first_face, carried, length: 1 };
        let next_two = Self::of(mesh).and_then(|near| Some((near, Self::of(&near.mesh)?)));
        match next_two {
            Some((near, far)) if near.length == far.length => step.then(near).then(far),
            _ => step,
        }
    }

    fn of(mesh: &Mesh) -> Option<&Self> {
        match &mesh.ready().operation {
            Operation::Route(Route::Join(_, shortcut)) => shortcut.as_ref(),
            _ => None,
        }
    }

    fn then(&self, next: &Self) -> Self {
        Self {
            mesh: next.mesh.clone(),
            first_face: self.first_face + next.first_face,
            carried: self.carried.after(&next.carried),
            length: self.length + next.length,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    fn steps_to(mesh: &Mesh, face: u64) -> u32 {
        let (mut at, mut steps) = ((mesh, face..face + 1), 0);
        while let Operation::Route(route) = &at.0.ready().operation {
            let (inputs, faces) = (at.0.inputs(), at.1.clone());
            route.follow(inputs, faces, &Carried::default(), |mesh, faces, _| at = (mesh, faces));
            steps += 1;
        }
        steps
    }

    #[test]
    fn any_face_of_a_long_chain_of_joins_is_a_few_steps_away() {
        let tile = crate::grid(1, 1);
        let chain = (1..10_000).fold(tile.clone(), |chain, step| match step % 3 {
            0 => chain.join(&tile),
            1 => tile.join(chain),
            _ => chain.translate(Vec3::X).join(&tile),
        });
        chain.prepared().unwrap();
        let most = (0..10_000).map(|face| steps_to(&chain, face)).max().unwrap();
        assert!(most <= 3 * 14, "{most}");
    }
}

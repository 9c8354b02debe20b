//! To Manifold's meshes and back. A vertex's channels travel as its properties, and a face's
//! surface as the number of its run.

use glam::{DVec3, Vec3};
use manifold_rust::manifold::Manifold;
use manifold_rust::types::{Error, MeshGLP, WindingRule};
use rustc_hash::FxHashMap;

use crate::data::block::Block;
use crate::data::rows::RowLayout;
use crate::data::sets::Sets;
use crate::data::shell::Shell;
use crate::data::vertex_data::renumber;
use crate::error::{Arguments, Result};
use crate::graph::parallel::map_in_order;
use crate::{BakeProgress, Bounds, Surface};

/// A closed mesh.
pub(super) struct Operand {
    block: Block,
    shell: Shell,
    has_branches: bool,
}

/// Triangles that hang together.
struct Body {
    triangles: Vec<u32>,
    bounds: Bounds,
    /// Six times the volume. A cavity's is negative.
    volume: f64,
}

impl Operand {
    /// The error has the number of open edges, and an end of one.
    pub(super) fn new(block: Block) -> Result<Self, (usize, Vec3)> {
        let shell = Shell::of(&block);
        let edges = shell.edges();
        match edges.open.first() {
            Some(&end) => Err((edges.open.len(), block.vertices.positions[end as usize])),
            None => Ok(Self { block, shell, has_branches: edges.has_branches }),
        }
    }

    fn bodies(&self) -> Vec<Body> {
        let (mut sets, points) =
            (Sets::new(self.shell.place_of.len()), &self.block.vertices.positions);
        for [a, b, c] in self.shell.triangles.iter().map(|&it| self.shell.places(it)) {
            sets.unite(a, b);
            sets.unite(a, c);
        }
        let (mut bodies, mut body_of) = (Vec::new(), vec![None; points.len()]);
        for (index, &triangle) in (0..).zip(&self.shell.triangles) {
            let root = sets.root(self.shell.places(triangle)[0]) as usize;
            let body = *body_of[root].get_or_insert_with(|| {
                bodies.push(Body {
                    triangles: Vec::new(),
                    bounds: Bounds::new(points[root], points[root]),
                    volume: 0.0,
                });
                bodies.len() - 1
            });
            let (body, corners) =
                (&mut bodies[body], triangle.map(|vertex| points[vertex as usize]));
            let [a, b, c]: [DVec3; 3] = corners.map(|it| it.as_dvec3() - points[root].as_dvec3());
            body.triangles.push(index);
            body.bounds = body
                .bounds
                .union(Bounds::new(corners[0], corners[1]))
                .union(Bounds::new(corners[2], corners[2]));
            body.volume += a.dot(b.cross(c));
        }
        bodies
    }
}

pub(super) struct Exchange {
    layout: RowLayout,
    surfaces: Vec<Option<Surface>>,
    numbers: FxHashMap<Option<Surface>, u32>,
    /// Edges shorter than this are rounding errors.
    tolerance: f64,
}

impl Exchange {
    pub(super) fn new(layout: RowLayout, blocks: &[Block]) -> Self {
        let (mut surfaces, mut numbers) = (Vec::new(), FxHashMap::default());
        for (_, surface) in blocks.iter().flat_map(Block::surface_runs) {
            numbers.entry(surface).or_insert_with(|| {
                surfaces.push(surface);
                surfaces.len() as u32 - 1
            });
        }
        let size = |block: &Block| {
            block.vertices.positions.iter().map(|it| it.abs().max_element()).reduce(f32::max)
        };
        let tolerance =
            f32::EPSILON * blocks.iter().filter_map(size).reduce(f32::min).unwrap_or(0.0);
        Self { layout, surfaces, numbers, tolerance: tolerance.into() }
    }

    /// The solids whose union the operand is.
    pub(super) fn bodies(&self, operand: &Operand, progress: &BakeProgress) -> Vec<Manifold> {
        let (runs, mut bodies) = (self.runs(operand), operand.bodies());
        let has_cavity = bodies.iter().any(|body| body.volume < 0.0);
        if !operand.has_branches && (!has_cavity || bodies.len() == 1) {
            bodies.retain(|body| body.volume != 0.0);
            let solid = |body: Body| {
                Manifold::from_mesh_glp(&self.mesh(
                    operand,
                    &runs,
                    &body.triangles,
                    body.volume < 0.0,
                ))
            };
            return map_in_order(bodies, solid);
        }
        let all = Vec::from_iter(0..operand.shell.triangles.len() as u32);
        let whole = Manifold::from_mesh_glp_robust(&self.mesh(operand, &runs, &all, false));
        // One body with cavities is sound as it is. Anything else takes the slow, exact way.
        let mut solids = bodies.iter().filter(|body| body.volume > 0.0).map(|body| body.bounds);
        let is_sound = match (solids.next(), solids.next()) {
            (Some(outer), None) => bodies.iter().all(|it| it.bounds.union(outer) == outer),
            _ => false,
        };
        match is_sound && !operand.has_branches {
            true => vec![whole],
            false => {
                vec![whole.rebuild_solid_with_token(WindingRule::Nonzero, Some(progress.token()))]
            }
        }
    }

    /// The number of the surface of each of the shell's runs.
    fn runs(&self, operand: &Operand) -> Vec<u32> {
        operand.block.surface_runs().map(|(_, surface)| self.numbers[&surface]).collect()
    }

    /// A body that `is_inside_out`, as many an STL is, is turned the right way.
    fn mesh(
        &self,
        Operand { block, shell, .. }: &Operand,
        runs: &[u32],
        triangles: &[u32],
        is_inside_out: bool,
    ) -> MeshGLP<f64, u32> {
        let mut mesh = MeshGLP::<f64, u32> {
            num_prop: self.layout.width() as u32,
            tolerance: self.tolerance,
            ..MeshGLP::default()
        };
        let surface_of =
            |&triangle: &u32| runs[shell.run_ends.partition_point(|&end| end <= triangle as usize)];
        let mut triangles = triangles.to_vec();
        triangles.sort_by_key(surface_of);
        for alike in triangles.chunk_by(|a, b| surface_of(a) == surface_of(b)) {
            mesh.run_index.push(mesh.tri_verts.len() as u32);
            mesh.run_original_id.push(surface_of(&alike[0]));
            let corners = alike.iter().map(|&it| shell.triangles[it as usize]);
            mesh.tri_verts.extend(
                corners.flat_map(|[a, b, c]| if is_inside_out { [a, c, b] } else { [a, b, c] }),
            );
        }
        let picks = renumber(&mut mesh.tri_verts);
        mesh.vert_properties =
            self.layout.pack(&block.vertices, picks.iter().map(|&it| it as usize));
        if is_inside_out {
            mesh.vert_properties
                .chunks_mut(self.layout.width())
                .flat_map(|row| &mut row[3..6])
                .for_each(|it| *it = -*it);
        }
        let mut firsts = FxHashMap::with_capacity_and_hasher(picks.len(), Default::default());
        for (vertex, &pick) in (0..).zip(&picks) {
            let first = *firsts.entry(shell.place_of[pick as usize]).or_insert(vertex);
            if first != vertex {
                mesh.merge_from_vert.push(vertex);
                mesh.merge_to_vert.push(first);
            }
        }
        mesh
    }

    pub(super) fn block(&self, name: &'static str, solid: &Manifold) -> Result<Block> {
        if solid.status() != Error::NoError {
            return Err(Arguments(name)
                .error(format!("the solids cannot be worked out: {:?}", solid.status())));
        }
        let (mesh, mut block) = (solid.get_mesh_gl(-1), Block::default());
        if solid.is_empty() {
            return Ok(block);
        }
        block.vertices = self.layout.unpack(&mesh.vert_properties);
        // Each vertex serves one run, and the faces of what was taken away are seen from behind.
        let mut is_turned = vec![false; block.vertices.positions.len()];
        for (run, &[start, end]) in mesh.run_index.array_windows().enumerate() {
            block.change_surface(
                block.len(),
                self.surfaces.get(mesh.run_original_id[run] as usize).copied().flatten(),
            );
            for &triangle in mesh.tri_verts[start as usize..end as usize].as_chunks::<3>().0 {
                triangle.iter().for_each(|&vertex| is_turned[vertex as usize] = mesh.backside(run));
                block.push_solid_triangle(triangle);
            }
        }
        block
            .vertices
            .normals
            .iter_mut()
            .zip(is_turned)
            .filter(|it| it.1)
            .for_each(|(normal, _)| *normal = -*normal);
        Ok(block)
    }
}

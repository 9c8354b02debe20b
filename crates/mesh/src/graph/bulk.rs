//! The bulk path: a walk from a node down to its sources, which gathers a range of faces into one
//! block. The walk keeps its own stack, so the depth of the graph does not matter.

use std::ops::Range;
use std::sync::Arc;

use crate::data::block::Block;
use crate::error::{Result, check_limit};
use crate::graph::carried::Carried;
use crate::graph::limits::{check_corners, check_triangles};
use crate::graph::node::{Operation, Stage};
use crate::graph::route::Route;
use crate::graph::topology::{Run, push_run};
use crate::{BakeProgress, Channels, Image, Mesh, MeshError};

enum Task<'a> {
    /// Append these faces to the innermost open block.
    Visit(&'a Mesh, Range<u64>, Carried),
    /// The innermost open block is complete: run the stage on it and append the result.
    Finish(&'a Mesh, &'a dyn Stage, Range<u64>, Carried),
}

/// The blocks being gathered: the result, and one for each stage that is waiting for its input.
struct Gathering<'a> {
    innermost: Block,
    channels: &'a Channels,
    outer: Vec<(Block, &'a Channels)>,
    spare: Block,
}

impl<'a> Gathering<'a> {
    /// An empty block. A piece that turns out to be the only one is then never copied.
    fn empty_block(&mut self) -> Block {
        std::mem::take(if self.innermost.len() == 0 {
            &mut self.innermost
        } else {
            &mut self.spare
        })
    }

    fn open(&mut self, channels: &'a Channels) {
        let block = self.empty_block();
        let block = std::mem::replace(&mut self.innermost, block);
        self.outer.push((block, std::mem::replace(&mut self.channels, channels)));
    }

    fn close(&mut self) -> Block {
        let (block, channels) = self.outer.pop().expect("each stage opened a block");
        self.channels = channels;
        std::mem::replace(&mut self.innermost, block)
    }

    fn append(&mut self, mut piece: Block, carried: &Carried) -> Result<()> {
        carried.apply(&mut piece);
        piece.conform(self.channels);
        if self.innermost.len() == 0 {
            self.innermost = piece;
            return Ok(());
        }
        check_corners(self.innermost.vertices.indices.len() + piece.vertices.indices.len())?;
        self.innermost.append(&piece);
        piece.clear();
        self.spare = piece;
        Ok(())
    }
}

/// All of these need the mesh to be prepared.
impl Mesh {
    /// Replaces `out` with `faces`, which exist and are not empty, in exactly this mesh's channels.
    pub(crate) fn gather(&self, faces: Range<u64>, out: &mut Block) -> Result<()> {
        out.clear();
        let mut gathering = Gathering {
            innermost: std::mem::take(out),
            channels: &self.summary().channels,
            outer: Vec::new(),
            spare: Block::default(),
        };
        let mut tasks = vec![Task::Visit(self, faces, Carried::default())];
        while let Some(task) = tasks.pop() {
            match task {
                Task::Visit(mesh, faces, carried) => {
                    let first_new = tasks.len();
                    mesh.visit(faces, carried, &mut tasks, &mut gathering)?;
                    tasks[first_new..].reverse();
                }
                Task::Finish(mesh, stage, faces, carried) => {
                    let mut block = gathering.close();
                    stage.apply(faces, &mut block)?;
                    block.conform(&mesh.summary().channels);
                    gathering.append(block, &carried)?;
                }
            }
        }
        *out = gathering.innermost;
        Ok(())
    }

    /// Appends `faces` now, or pushes the tasks that will, in the order they are to run.
    fn visit<'a>(
        &'a self,
        faces: Range<u64>,
        carried: Carried,
        tasks: &mut Vec<Task<'a>>,
        gathering: &mut Gathering<'a>,
    ) -> Result<()> {
        match &self.ready().operation {
            Operation::Source(source) => {
                let mut block = gathering.empty_block();
                source.fill(faces, &mut block)?;
                gathering.append(block, &carried)?;
            }
            Operation::Route(route) => {
                route.follow(self.inputs(), faces, &carried, |mesh, faces, carried| {
                    tasks.push(Task::Visit(mesh, faces, carried));
                });
            }
            Operation::Stage(stage) => {
                if faces.end - faces.start == 1
                    && let Some(block) = self.remembered_face(faces.start)
                {
                    return gathering.append(Block::clone(&block), &carried);
                }
                gathering.open(stage.reads().unwrap_or(&self.summary().channels));
                stage.needs(faces.clone(), &mut |input, faces| {
                    tasks.push(Task::Visit(&self.inputs()[input], faces, Carried::default()));
                });
                tasks.push(Task::Finish(self, stage.as_ref(), faces, carried));
            }
        }
        Ok(())
    }

    /// A block of just `face`, which exists.
    pub(crate) fn single_face(&self, face: u64) -> Result<Arc<Block>> {
        if let Some(block) = self.remembered_face(face) {
            return Ok(block);
        }
        let mut block = Block::default();
        self.gather(face..face + 1, &mut block)?;
        let block = Arc::new(block);
        self.remember_face(face, Arc::clone(&block));
        Ok(block)
    }

    /// `faces`, which exist, in one block however many they are.
    pub(crate) fn collect(&self, faces: Range<u64>, progress: &BakeProgress) -> Result<Block> {
        let summary = self.summary();
        check_triangles(summary.topology.triangles_in(&faces).max(faces.end - faces.start))?;
        let (mut all, mut block) = (Block::default(), Block::default());
        for faces in summary.blocks(faces) {
            progress.check()?;
            self.gather(faces, &mut block)?;
            check_corners(all.vertices.indices.len() + block.vertices.indices.len())?;
            if all.len() == 0 {
                std::mem::swap(&mut all, &mut block);
            } else {
                all.append(&block);
            }
        }
        Ok(all)
    }

    /// Shows every block to `visit` in turn, with the index of its first face.
    pub(crate) fn scan(
        &self,
        progress: &BakeProgress,
        mut visit: impl FnMut(u64, &Block) -> Result<()>,
    ) -> Result<()> {
        let summary = self.summary();
        check_limit("triangles to visit", summary.topology.work(), Self::MAX_SCANNED_TRIANGLES)?;
        let mut block = Block::default();
        for faces in summary.blocks(0..summary.topology.faces) {
            progress.check()?;
            self.gather(faces.clone(), &mut block)?;
            visit(faces.start, &block)?;
        }
        Ok(())
    }

    /// Every corner count of this prepared mesh, by a scan if they are not known.
    pub(crate) fn runs(&self, progress: &BakeProgress) -> Result<Vec<Run>> {
        if let Some(runs) = &self.summary().topology.runs {
            return Ok(runs.clone());
        }
        let mut runs = Vec::new();
        self.scan(progress, |first, block| {
            for face in block.faces(first) {
                push_run(&mut runs, Run { faces: 1, corners: face.corner_count() });
            }
            check_triangles(runs.len() as u64)
        })?;
        Ok(runs)
    }

    /// The textures with these ascending indices, all found in one walk.
    pub(crate) fn images(&self, indices: &[usize]) -> Result<Vec<Image>> {
        let mut images = vec![None; indices.len()];
        let mut stack = vec![(self, 0..indices.len(), 0)];
        while let Some((mesh, slots, first_texture)) = stack.pop() {
            let prepared = mesh.ready();
            if let Some(texture) = &prepared.textures {
                for slot in slots.clone() {
                    let index = indices[slot] - first_texture;
                    if images[slot].is_none() && index < prepared.summary.textures {
                        images[slot] = texture(index)?;
                    }
                }
            }
            match &prepared.operation {
                _ if images[slots.clone()].iter().all(Option::is_some) => {}
                Operation::Route(Route::Carry(mesh, _)) => stack.push((mesh, slots, first_texture)),
                Operation::Route(Route::Join(parts, _)) => {
                    let mut end = slots.end;
                    for part in parts.iter().rev() {
                        let first = first_texture + part.first_texture;
                        let before = indices[slots.start..end].partition_point(|&i| i < first);
                        stack.push((&part.mesh, slots.start + before..end, first));
                        end = slots.start + before;
                    }
                }
                _ => stack.extend(mesh.inputs().first().map(|mesh| (mesh, slots, first_texture))),
            }
        }
        let found = images.into_iter().zip(indices);
        found.map(|(image, &index)| image.ok_or_else(|| no_such_texture(index))).collect()
    }
}

pub(crate) fn no_such_texture(index: usize) -> MeshError {
    MeshError::Inconsistent(format!("there is no texture {index}"))
}

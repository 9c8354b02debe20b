//! Most generators are a rectangular sheet of quads, bent into shape. A vertex is a function of its
//! column and its row, and what depends on only one of them (the sines, mostly) is computed once.

use std::mem::take;
use std::ops::Range;

use glam::Vec2;

use crate::Channels;
use crate::data::block::{Block, Vertex};
use crate::error::Result;
use crate::graph::node::{Prepared, Source, Summary};
use crate::graph::topology::{Run, Topology};

/// Seen from the front, columns run to the right and rows run down, as in an image.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    pub columns: u32,
    pub rows: u32,
    /// Whether the top edge, and the bottom one, is a single point. Faces there are triangles.
    pub poles: [bool; 2],
    pub convex: bool,
}

impl Lattice {
    /// A sheet of convex quads.
    pub(super) fn new(columns: u32, rows: u32) -> Self {
        Self { columns, rows, poles: [false; 2], convex: true }
    }

    /// The source whose vertices are `vertex(column(x), row(y))`. At a pole `x` is the middle of
    /// a column, so that each triangle has its own normal and texture coordinate there.
    pub(super) fn prepare<C: Copy, R: Copy>(
        self,
        column: impl Fn(f64) -> C + Send + Sync + 'static,
        row: impl Fn(u32) -> R + Send + Sync + 'static,
        vertex: impl Fn(C, R) -> Vertex + Send + Sync + 'static,
    ) -> Result<Prepared> {
        let [top, bottom] = self.poles.map(u32::from);
        let bands = [(top, 3), (self.rows - top - bottom, 4), (bottom, 3)];
        let faces = |rows: u32| u64::from(rows) * u64::from(self.columns);
        let runs = bands.map(|(rows, corners)| Run { faces: faces(rows), corners });
        let mut summary = Summary::new(Topology::from_runs(runs)?, Channels::normal_and_uv());
        // Each block repeats one row of vertices, so it should have many.
        summary.block_faces = faces(32).clamp(Summary::BLOCK_FACES, 1 << 18);
        Ok(Prepared::source(summary, Sheet { lattice: self, column, row, vertex }))
    }

    /// The source whose vertices are a function of their texture coordinates.
    pub(super) fn prepare_by_uv(
        self,
        vertex: impl Fn(Vec2) -> Vertex + Send + Sync + 'static,
    ) -> Result<Prepared> {
        self.prepare(
            move |x| (x / f64::from(self.columns)) as f32,
            move |y| (f64::from(y) / f64::from(self.rows)) as f32,
            move |u, v| vertex(Vec2::new(u, v)),
        )
    }

    /// The column and row of a face, or of its top left vertex.
    fn cell(&self, face: u64) -> (u64, u64) {
        (face % u64::from(self.columns), face / u64::from(self.columns))
    }

    fn is_pole(&self, y: u64) -> bool {
        (self.poles[0] && y == 0) || (self.poles[1] && y == u64::from(self.rows))
    }

    /// How far right and down each corner of a face in `row` is.
    fn corners(&self, row: u64) -> &'static [(u32, u32)] {
        match (self.is_pole(row), self.is_pole(row + 1)) {
            (true, _) => &[(0, 0), (0, 1), (1, 1)],
            (_, true) => &[(0, 0), (0, 1), (1, 0)],
            _ => &[(0, 0), (0, 1), (1, 1), (1, 0)],
        }
    }

    fn x(&self, x: u64, y: u64) -> f64 {
        if self.is_pole(y) { x.min(u64::from(self.columns) - 1) as f64 + 0.5 } else { x as f64 }
    }
}

struct Sheet<Column, Row, Make> {
    lattice: Lattice,
    column: Column,
    row: Row,
    vertex: Make,
}

/// Splits a range of cells, numbered row by row, into each row and its columns.
fn by_row(cells: Range<u64>, width: u64) -> impl Iterator<Item = (u64, Range<u64>)> {
    (cells.start / width..cells.end.div_ceil(width))
        .map(move |y| (y, cells.start.saturating_sub(y * width)..width.min(cells.end - y * width)))
}

impl<C: Copy, R: Copy, Column, Row, Make> Source for Sheet<Column, Row, Make>
where
    Column: Fn(f64) -> C + Send + Sync,
    Row: Fn(u32) -> R + Send + Sync,
    Make: Fn(C, R) -> Vertex + Send + Sync,
{
    fn fill(&self, faces: Range<u64>, out: &mut Block) -> Result<()> {
        let lattice = &self.lattice;
        let width = u64::from(lattice.columns) + 1;
        // With vertices numbered row by row from the first face's row, the faces' upper corners
        // are one range and their lower corners are that range a row later. They may overlap.
        let ((left, top), (right, bottom)) =
            (lattice.cell(faces.start), lattice.cell(faces.end - 1));
        let upper = left..(bottom - top) * width + right + 2;
        let lower = upper.end.max(upper.start + width)..upper.end + width;
        let down = width.min(upper.end - upper.start) as u32;

        let table: Vec<C> = match upper.end - upper.start >= width {
            true => (0..width).map(|x| (self.column)(x as f64)).collect(),
            false => Vec::new(),
        };
        let data = &mut out.vertices;
        let count = (upper.end - upper.start) as usize + down as usize;
        data.positions.reserve(count);
        data.normals.reserve(count);
        data.uvs.reserve(count);
        let mut channels =
            (take(&mut data.positions), take(&mut data.normals), take(&mut data.uvs));
        for (y, xs) in by_row(upper, width).chain(by_row(lower, width)) {
            let (y, row) = (top + y, (self.row)((top + y) as u32));
            let vertex = |column| {
                let Vertex { position, normal, uv } = (self.vertex)(column, row);
                (position, normal, uv)
            };
            if table.is_empty() || lattice.is_pole(y) {
                channels.extend(xs.map(|x| vertex((self.column)(lattice.x(x, y)))));
            } else {
                channels
                    .extend(table[xs.start as usize..xs.end as usize].iter().copied().map(vertex));
            }
        }
        (data.positions, data.normals, data.uvs) = channels;

        data.indices.reserve(4 * (faces.end - faces.start) as usize);
        for (y, xs) in by_row(faces, width - 1) {
            let first = ((y - top) * width + xs.start - left) as u32;
            let (count, start) = ((xs.end - xs.start) as u32, data.indices.len() as u32);
            let corners = lattice.corners(y);
            if corners.len() == 4 {
                let quad = |v: u32| [v, v + down, v + down + 1, v + 1];
                data.indices.extend((first..first + count).flat_map(quad));
            } else {
                let face = |v: u32| corners.iter().map(move |(dx, dy)| v + dx + dy * down);
                data.indices.extend((first..first + count).flat_map(face));
            }
            out.ends.extend((1..count + 1).map(|face| start + face * corners.len() as u32));
        }
        out.convex = lattice.convex;
        Ok(())
    }

    fn corner_count(&self, face: u64) -> usize {
        self.lattice.corners(self.lattice.cell(face).1).len()
    }

    fn vertex(&self, face: u64, corner: usize) -> Vertex {
        let (x, y) = self.lattice.cell(face);
        let (dx, dy) = self.lattice.corners(y)[corner];
        let (x, y) = (x + u64::from(dx), y + u64::from(dy));
        (self.vertex)((self.column)(self.lattice.x(x, y)), (self.row)(y as u32))
    }
}

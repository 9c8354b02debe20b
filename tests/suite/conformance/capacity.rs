//! No count is too large: every quad and vertex lands on a pixel of its own, and must be there.

use daybook::glam::{Mat4, Vec2};
use daybook::ir::STREAM_WIDTH;
use daybook::mesh::{Buffers, Mesh};
use daybook::{Batching, Color, Journal, Paint, Rect, Vertex};

use super::props::{art, cell, center_of, panel, stored};
use crate::support::{Canvas, Pictures, Rig};

const WIDTH: u32 = 400;

fn place(index: u32) -> Rect {
    cell((index % WIDTH) as i32, (index / WIDTH) as i32)
}

/// Differs by more than rounding from that of every other index.
fn color(index: u32) -> Color {
    let [r, g, b] = [0, 6, 12].map(|shift| (index >> shift & 63) as u8 * 4);
    Color::rgb(r, g, b)
}

#[track_caller]
fn assert_all_there(pictures: &Pictures, count: u32) {
    let expected = |index| if index < count { stored(color(index)) } else { 0 };
    pictures.assert_each(|x, y| expected(y * WIDTH + x));
}

#[track_caller]
fn check(rig: &mut Rig, count: u32, scene: impl Fn(&mut Journal)) {
    assert_all_there(&rig.render([WIDTH, count / WIDTH + 1], scene), count);
}

fn draw_quads(journal: &mut Journal, count: u32) {
    (0..count).for_each(|index| journal.draw_rect(place(index), color(index)));
}

/// A triangle over the centre of one pixel.
fn speck(index: u32) -> [Vertex; 3] {
    let corners = [Vec2::new(0.0, -0.4), Vec2::new(-0.4, 0.4), Vec2::splat(0.4)];
    corners.map(|offset| {
        Vertex::from(center_of(index % WIDTH, index / WIDTH) + offset).with_color(color(index))
    })
}

#[test]
fn a_hundred_thousand_quads_are_all_there_and_cost_the_next_frame_nothing() {
    let upload_of_one_quad = |canvas: &mut Canvas<'_>| {
        let before = canvas.backend.stats().upload_bytes;
        draw_quads(&mut canvas.journal, 1);
        canvas.flush();
        canvas.backend.stats().upload_bytes - before
    };
    Rig::new().each([WIDTH, 251], |canvas| {
        let first = upload_of_one_quad(canvas);
        draw_quads(&mut canvas.journal, 100_000);
        assert_all_there(&canvas.read_back(None), 100_000);
        let last = upload_of_one_quad(canvas);
        assert!(last <= first && last < 4096, "{first} bytes before and {last} after");
    });
}

#[test]
fn runs_of_quads_around_the_limit_of_short_indices_are_all_there() {
    let mut rig = Rig::new();
    for count in 16_383..=16_385 {
        check(&mut rig, count, |journal| draw_quads(journal, count));
    }
}

#[test]
fn records_around_the_end_of_a_row_of_the_stream_are_all_there() {
    let mut rig = Rig::new();
    for records_in_a_row in [STREAM_WIDTH / 3, STREAM_WIDTH / 2, STREAM_WIDTH] {
        for count in records_in_a_row - 2..=records_in_a_row + 1 {
            check(&mut rig, count, |journal| draw_quads(journal, count));
            let specks = Vec::from_iter((0..count).flat_map(speck));
            check(&mut rig, count, |journal| journal.draw_triangles(&specks, Color::WHITE));
        }
    }
}

#[test]
fn meshes_around_the_limit_of_short_indices_are_all_there() {
    const SPECKS: u32 = 65_535 / 3;
    let mut rig = Rig::new();
    for extra in 0..=2 {
        let mut vertices = Vec::from_iter((0..SPECKS).flat_map(speck));
        let mut indices = Vec::from_iter(0..SPECKS * 3);
        // Each further vertex makes a new triangle of the last one, which is collapsed.
        for _ in 0..extra {
            let last: [u32; 3] = *indices.last_chunk().unwrap();
            let moved = vertices[last[2] as usize];
            vertices.push(moved.with_uv(moved.uv + 1.0));
            indices.truncate(indices.len() - 3);
            indices.extend([
                last[2],
                last[2],
                last[2],
                last[0],
                last[1],
                vertices.len() as u32 - 1,
            ]);
        }
        let mut buffers = Buffers::default();
        buffers.vertices.positions = vertices.iter().map(|vertex| vertex.position).collect();
        buffers.vertices.colors = vertices.iter().map(|vertex| vertex.color).collect();
        buffers.vertices.uvs = vertices.iter().map(|vertex| vertex.uv).collect();
        buffers.vertices.indices.clone_from(&indices);
        let mesh = Mesh::from_buffers(buffers).unwrap().bake().unwrap();
        assert_eq!(mesh.vertex_count(), 65_535 + extra);
        check(&mut rig, SPECKS, |journal| journal.draw_mesh(&mesh, Color::WHITE));
        check(&mut rig, SPECKS, |journal| journal.draw_indexed(&vertices, &indices, Color::WHITE));
    }
}

#[test]
fn more_clips_regions_and_instances_than_a_short_index_holds_are_all_there() {
    const COUNT: u32 = 65_538;
    let (white, square) = (art(&["WW", "WW"]), panel(Rect::UNIT).bake().unwrap());
    type Scene<'a> = &'a dyn Fn(&mut Journal, u32);
    let scenes: [Scene<'_>; 2] = [
        &|journal, index| {
            let uv = Rect::new(0.0, 0.0, 1.0, index as f32 / COUNT as f32);
            journal.push_clip(place(index));
            journal.draw_rect(
                place(index).expanded(1.0),
                Paint::from(&white).with_uv(uv).with_color(color(index)),
            );
            journal.pop_clip();
        },
        &|journal, index| {
            journal.set_matrix(Mat4::from_translation(place(index).min.extend(0.0)));
            journal.draw_mesh(&square, color(index));
        },
    ];
    // The other strategies have no tables to fill.
    for (driver, backend) in Rig::new().backends() {
        for draw in scenes {
            let mut canvas =
                Canvas::new([WIDTH, COUNT / WIDTH + 1], driver, backend, Batching::Merged);
            (0..COUNT).for_each(|index| draw(&mut canvas.journal, index));
            assert_all_there(&canvas.read_back(None), COUNT);
        }
    }
}

//! Baking, instancing, and the order in which meshes reach a backend.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use daybook_base::{Color, Id};
use daybook_frame::{Camera, FrameError, Headless, Node, group, render, render_in_background};
use daybook_journal::ir::{Batches, Geometry, Step};
use daybook_journal::{Backend, Batching, DrawError, Limits, Pixels, RenderTarget};
use daybook_mesh::{VertexArray, cube, sphere};
use glam::{Mat4, Vec3};

use crate::support::{Log, ms, start, step};

/// Logs the mesh of each draw call.
struct MeshOrder(Log<Id>);

impl Backend for MeshOrder {
    fn limits(&self) -> Limits {
        Limits::default()
    }

    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        for step in batches.steps() {
            let Step::Pass(pass) = step else { continue };
            for layout in batches.layouts(pass) {
                let Geometry::Mesh(mesh) = &layout.geometry else { continue };
                let draws = batches.materials(layout).iter().flat_map(|it| batches.draws(it));
                draws.for_each(|_| self.0.push(mesh.id()));
            }
        }
        Ok(())
    }

    fn read_back(&mut self, _: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        Err(DrawError::Unsupported("this backend has no pixels".into()))
    }
}

/// The indices into `meshes` of what `root` logs.
fn order(meshes: &[VertexArray], root: Node) -> Vec<usize> {
    let log = Log::new();
    let unbatched = daybook_frame::draw(|_, journal| {
        let mut options = journal.options();
        options.batching = Batching::Unbatched;
        journal.set_options(options);
    });
    let app = Headless::new([64, 64], group([unbatched, root]));
    step(&mut app.with_backend(Box::new(MeshOrder(log.clone()))), 0);
    let index = |id| meshes.iter().position(|mesh| mesh.id() == id).unwrap();
    log.take().into_iter().map(index).collect()
}

#[test]
fn translucent_meshes_go_last_and_farthest_first_from_either_side() {
    let glass = Color::WHITE.with_alpha(0.5);
    let meshes = [cube().color(glass), cube(), cube(), cube()].map(|mesh| mesh.bake().unwrap());
    let at =
        |index: usize, z| render(&meshes[index]).transform(Mat4::from_translation(Vec3::Z * z));
    let scene = || group([at(0, 0.0), at(1, 2.0).tint(glass), at(2, -2.0).tint(glass), at(3, 4.0)]);
    let from = |z| Camera::default().looking_at(Vec3::Z * z, Vec3::ZERO);
    assert_eq!(order(&meshes, scene().camera(from(9.0))), [3, 2, 0, 1]);
    assert_eq!(order(&meshes, scene().camera(from(-9.0))), [3, 1, 0, 2]);
    // In 2D nothing tests depth, so the order of the tree holds.
    assert_eq!(order(&meshes, scene().back_to_front()), [0, 1, 2, 3]);
}

#[test]
fn a_thousand_tinted_instances_are_one_entry_and_one_draw_call() {
    let instance = |index| {
        let share = index as f32 / 1000.0;
        (Mat4::from_rotation_y(share), Color::hsv(share, 1.0, 1.0))
    };
    let scene = render(cube()).instances((0..1000).map(instance)).camera(Camera::default());
    let stats = step(&mut start(scene), 1);
    assert_eq!((stats.entries, stats.draw_calls), (1, 1));
}

#[test]
fn a_mesh_that_cannot_be_baked_is_an_error_in_the_foreground_and_the_background() {
    for node in [render(sphere(0, 0)), render_in_background(sphere(0, 0), |_, _, _| ())] {
        let mut app = Headless::new([8, 8], node);
        let error = std::iter::repeat_with(|| app.advance(ms(1))).find_map(Result::err);
        assert!(matches!(error, Some(FrameError::Mesh(_))));
    }
}

#[test]
fn frames_go_on_while_a_mesh_bakes_and_the_window_rests_afterwards() {
    let (release, gate) = mpsc::channel::<()>();
    let gate = Arc::new(Mutex::new(gate));
    let held_up = cube().map_positions(move |position| {
        // This waits until the sender is dropped.
        _ = gate.lock().unwrap().recv();
        position
    });
    let log = Log::new();
    let progress = log.clone();
    let node = render_in_background(held_up, move |_, _, fraction| progress.push(fraction));
    let mut app = start(node.camera(Camera::default()));
    assert_eq!(step(&mut app, 16).entries, 0);
    assert_eq!(log.take(), [0.0, 0.0]);

    drop(release);
    while app.env().next_redraw().is_some() {
        std::thread::sleep(Duration::from_millis(1));
        step(&mut app, 16);
    }
    log.take();
    assert_eq!(step(&mut app, 16).entries, 1);
    assert!(log.take().is_empty());
}

//! The state that nodes set reaches what is inside them, and nothing else.

use daybook_base::{Color, Id};
use daybook_frame::{Camera, Node, draw, group};
use daybook_journal::{Depth, Journal, Lights, Material, Projection, RenderTarget};
use glam::{Mat4, Vec2, Vec3};

use crate::support::{Log, start};

fn state(journal: &Journal) -> (Mat4, Id, Projection, Lights) {
    (journal.matrix(), journal.material().id(), journal.projection(), journal.lights())
}

#[test]
fn no_node_leaks_state_to_its_siblings() {
    let shift = Mat4::from_translation(Vec3::X);
    let nodes = [
        Node::empty().material(Material::lit()),
        Node::empty().lights(Lights::ambient(Color::RED)),
        Node::empty().transform(shift),
        Node::empty().instances([shift]),
        Node::empty().camera(Camera::default()),
        Node::empty().overlay(Node::empty()),
        Node::empty().render_to(&RenderTarget::new([1, 1]).unwrap(), Color::RED),
        draw(|_, journal| {
            journal.translate(Vec2::Y);
            journal.set_material(&Material::opaque());
            journal.set_projection(Projection::new(Mat4::IDENTITY, Mat4::IDENTITY));
            journal.set_lights(Lights::ambient(Color::BLUE));
        }),
    ];
    for (index, node) in nodes.into_iter().enumerate() {
        let log = Log::new();
        let watch = || log.watch(|_, journal| state(journal));
        _ = start(group([watch(), node, watch()]).transform(shift).material(Material::new()));
        let states = log.take();
        assert_eq!(states[0], states[1], "node {index}");
    }
}

#[test]
fn a_later_transform_applies_outside_an_earlier_one() {
    let log = Log::new();
    let x = log.watch(|_, journal| journal.matrix().transform_point3(Vec3::X).x);
    let offsets = [10.0, 20.0].map(|x| Mat4::from_translation(Vec3::X * x));
    _ = start(x.transform(Mat4::from_scale(Vec3::splat(2.0))).instances(offsets));
    assert_eq!(log.take(), [12.0, 22.0]);
}

#[test]
fn a_camera_brings_a_3d_material_only_where_there_is_none() {
    let log = Log::new();
    let depth = || log.watch(|_, journal| journal.material().depth()).camera(Camera::default());
    _ = start(group([depth(), depth().material(Material::new().with_depth(Depth::READ_ONLY))]));
    assert_eq!(log.take(), [Depth::READ_WRITE, Depth::READ_ONLY]);
}

#[test]
fn an_overlay_is_flat_wherever_it_is() {
    let log = Log::new();
    let flat = log
        .watch(|_, journal| (journal.matrix(), journal.projection(), journal.material().depth()));
    _ = start(
        Node::empty().overlay(flat).transform(Mat4::from_rotation_x(1.0)).camera(Camera::default()),
    );
    assert_eq!(log.take(), [(Mat4::IDENTITY, Projection::PIXELS, Depth::OFF)]);
}

#[test]
fn a_node_has_a_material_id_if_all_of_it_agrees() {
    let (a, b) = (Material::new(), Material::new());
    let bound = |material: &Material| Node::empty().material(material.clone());
    assert_eq!(Node::empty().material_id(), None);
    assert_eq!(bound(&b).material(a.clone()).tint(Color::RED).material_id(), Some(a.id()));
    assert_eq!(group([bound(&a), Node::empty(), bound(&a)]).material_id(), Some(a.id()));
    assert_eq!(group([bound(&a), bound(&b)]).material_id(), None);
}

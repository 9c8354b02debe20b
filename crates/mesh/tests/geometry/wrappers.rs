//! An override changes its own channel and no other, wherever the wrapper is in a graph.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use daybook_mesh::glam::{Vec2, Vec3, vec2, vec3};
use daybook_mesh::*;

use crate::agreement::{COMBINATORS, generators};
use crate::support::*;

/// A wrapper with just these methods.
macro_rules! wrapper {
    ($($method:item)*) => {{
        #[derive(Clone)]
        struct Wrapper;
        impl Forward for Wrapper {
            $($method)*
        }
        Wrapper
    }};
}

/// A mesh with no channel but positions, and one with every channel.
fn inners() -> [Mesh; 2] {
    let full = sphere(4, 3).color_from_normals().texture(&swatch(Color::RED));
    let full = full.float_attribute(1, |c| c.uv().x).int_attribute(1, |_| 4).uv_layer(|_| 2.0);
    [Mesh::new(Bare(sphere(4, 3))), full.morph_to(full.translate(Vec3::Z * 4.0))]
}

/// Wrapping must give the inner answers after `change`: alone, and in a join with something else.
fn check(wrapper: impl Forward + Clone, change: impl Fn(&mut Answers)) {
    for inner in inners() {
        let mut expected = by_corner(&inner, 0..12);
        expected.iter_mut().flatten().for_each(&change);
        let wrapped = inner.wrap(wrapper.clone());
        let buried = wrapped.flip().map_positions(|p| p).flip().join(&wrapped).cache();
        for mesh in [&wrapped, &buried] {
            assert_eq!(by_corner(mesh, 0..12), expected);
            assert_eq!(in_bulk(mesh, 0..12), expected);
            let baked = triangles(mesh).concat();
            assert!(baked.iter().all(|corner| expected.iter().flatten().any(|e| e == corner)));
        }
    }
}

#[test]
fn a_wrapper_that_overrides_nothing_changes_nothing() {
    check(wrapper! {}, |_| {});
}

#[test]
fn the_end_position_follows_an_overridden_position() {
    let doubled = wrapper! { fn position(&self, c: &Corner) -> Vec3 { c.position() * 2.0 } };
    check(doubled, |corner| {
        let displacement = corner.end_position.map(|end| end - corner.position);
        corner.position *= 2.0;
        corner.end_position = displacement.map(|displacement| corner.position + displacement);
    });
}

#[test]
fn each_override_changes_its_channel_alone() {
    let end = wrapper! { fn end_position(&self, c: &Corner) -> Vec3 { -c.position() } };
    check(end, |corner| corner.end_position = Some(-corner.position));
    let normal = wrapper! { fn normal(&self, _: &Corner) -> Vec3 { Vec3::X } };
    check(normal, |corner| corner.normal = Some(Vec3::X));
    let color = wrapper! { fn color(&self, _: &Corner) -> Color { Color::BLUE } };
    check(color, |corner| corner.color = Some(Color::BLUE));
    let uv = wrapper! { fn uv(&self, c: &Corner) -> Vec2 { c.position().truncate() } };
    check(uv, |corner| corner.uv = Some(corner.position.truncate()));
    let layer = wrapper! { fn uv_layer(&self, c: &Corner) -> f32 { c.uv_layer() + 1.0 } };
    check(layer, |corner| corner.uv_layer = Some(corner.uv_layer.unwrap_or(0.0) + 1.0));

    const TWO_SIDED: fn() -> Option<Surface> = || Some(Surface::default().with_double_sided(true));
    let surface = wrapper! { fn surface(&self, _: &Face) -> Option<Surface> { TWO_SIDED() } };
    check(surface, |corner| corner.surface = TWO_SIDED());
}

#[test]
fn attributes_are_added_by_listing_their_ids() {
    let adds = wrapper! {
        fn channels(&self, mut inner: Channels) -> Channels {
            inner.float_attributes.push(9);
            inner.int_attributes.push(8);
            inner
        }
        fn float_attribute(&self, corner: &Corner, id: u32) -> f32 {
            if id == 9 { corner.position().x } else { corner.float_attribute(id) }
        }
        fn int_attribute(&self, corner: &Corner, id: u32) -> i32 {
            if id == 8 { -1 } else { corner.int_attribute(id) }
        }
    };
    check(adds, |corner| {
        corner.floats.push((9, corner.position.x));
        corner.ints.push((8, -1));
    });

    let forgets = wrapper! { fn float_attribute(&self, _: &Corner, _: u32) -> f32 { 1.0 } };
    assert!(failure(&cube().wrap(forgets)).contains("no id is listed"));
}

#[test]
fn a_wrapper_can_drop_a_channel() {
    let plain = wrapper! {
        fn channels(&self, mut inner: Channels) -> Channels {
            inner.normal = false;
            inner
        }
    };
    check(plain, |corner| corner.normal = None);
}

#[test]
fn an_override_that_mostly_passes_on_is_still_honoured() {
    let spot = wrapper! {
        fn color(&self, corner: &Corner) -> Color {
            let chosen = corner.face().index() == 20_001 && corner.index() == 2;
            if chosen { Color::RED } else { corner.color() }
        }
    };
    let mesh = grid(150, 150).wrap(spot);
    let baked = mesh.bake().unwrap().data().unwrap();
    assert_eq!(baked.colors.iter().filter(|&&color| color == Color::RED).count(), 1);
    assert_eq!(mesh.color_at(20_001, 2), Some(Color::RED));
    assert_eq!(mesh.color_at(20_001, 1), Some(Color::WHITE));
}

#[test]
fn an_override_may_call_the_defaults() {
    let shaded = wrapper! {
        fn uv(&self, corner: &Corner) -> Vec2 {
            vec2(self.end_position(corner).x, self.uv_layer(corner))
        }
    };
    check(shaded, |corner| {
        let displacement = corner.end_position.unwrap_or(corner.position) - corner.position;
        corner.uv = Some(vec2(corner.position.x + displacement.x, corner.uv_layer.unwrap_or(0.0)));
    });
}

#[test]
fn an_override_survives_every_combinator_over_every_generator() {
    let tagged = wrapper! {
        fn channels(&self, mut inner: Channels) -> Channels {
            inner.int_attributes.push(77);
            inner
        }
        fn int_attribute(&self, _: &Corner, _: u32) -> i32 { 12 }
    };
    for mesh in generators(0).iter().map(|mesh| mesh.wrap(tagged.clone())) {
        for combined in COMBINATORS.iter().map(|combine| combine(&mesh, &mesh)) {
            assert_eq!(combined.int_attribute_at(0, 1, 77), Some(12));
            assert!(triangles(&combined).concat().iter().all(|c| c.ints.contains(&(77, 12))));
        }
    }
}

#[test]
fn a_wrapper_decides_how_many_faces_and_corners_there_are() {
    let halves = wrapper! {
        fn face_count(&self, inner_count: u64) -> u64 { inner_count + 2 }
        fn corner_count(&self, _: &Face) -> usize { 3 }
        fn position(&self, corner: &Corner) -> Vec3 {
            corner.position() + Vec3::X * (corner.face().index() / 6) as f32
        }
    };
    let mesh = cube().wrap(halves.clone());
    assert_eq!((mesh.face_count(), mesh.corner_count(7), mesh.area().unwrap()), (8, 3, 4.0));
    assert_eq!(mesh.position_at(7, 2), cube().position_at(1, 2) + vec3(1.0, 0.0, 0.0));
    assert_eq!(in_bulk(&mesh, 3..8), by_corner(&mesh, 3..8));
    assert!(failure(&Mesh::default().wrap(halves)).contains("empty mesh"));
}

#[test]
fn a_wrapper_replaces_one_texture_and_passes_on_the_rest() {
    let second_is_blue = wrapper! {
        fn texture_image(&self, index: usize) -> Result<Option<Image>, MeshError> {
            Ok((index == 1).then(|| swatch(Color::BLUE)))
        }
    };
    let both = join([Color::RED, Color::GREEN].map(|color| cube().texture(&swatch(color))));
    let baked = both.wrap(second_is_blue).bake().unwrap();
    let images: Vec<_> = baked.parts().iter().map(|part| part.image.clone().unwrap()).collect();
    assert_eq!(images, [swatch(Color::RED), swatch(Color::BLUE)]);
}

#[test]
fn a_shared_wrapper_is_prepared_once_and_may_refuse() {
    struct Counted(Arc<AtomicU32>);
    impl Forward for Counted {
        fn prepare(&self, inner: &Mesh) -> Result<(), MeshError> {
            self.0.fetch_add(1, Ordering::Relaxed);
            if inner.face_count() == 6 { Ok(()) } else { Err(MeshError::other("not a box")) }
        }
    }
    let calls = Arc::new(AtomicU32::new(0));
    let shared = cube().wrap(Counted(Arc::clone(&calls)));
    assert_eq!(shared.join(shared.flip()).bake().unwrap().triangle_count(), 24);
    assert_eq!(calls.load(Ordering::Relaxed), 1);
    assert_eq!(failure(&grid(1, 1).wrap(Counted(calls))), "not a box");
}

/// Passes every question to another wrapper, but paints what is above `above` red.
struct Delegate<W> {
    to: W,
    above: f32,
}

macro_rules! delegate {
    ($($method:ident($($id:ident)?) -> $type:ty),*) => {$(
        fn $method(&self, corner: &Corner $(, $id: u32)?) -> $type {
            self.to.$method(corner $(, $id)?)
        }
    )*};
}

impl<W: Forward> Forward for Delegate<W> {
    delegate!(position() -> Vec3, end_position() -> Vec3, normal() -> Vec3, end_normal() -> Vec3);
    delegate!(uv() -> Vec2, uv_layer() -> f32, float_attribute(id) -> f32, int_attribute(id) -> i32);

    fn color(&self, corner: &Corner) -> Color {
        if corner.position().y < self.above { self.to.color(corner) } else { Color::RED }
    }
}

#[test]
fn a_wrapper_that_delegates_adds_only_the_channels_that_it_changes() {
    let double = wrapper! {
        fn position(&self, corner: &Corner) -> Vec3 {
            corner.position() * 2.0
        }
    };
    for inner in inners() {
        let direct = inner.wrap(double.clone());
        let delegated = inner.wrap(Delegate { to: double.clone(), above: 9.0 });
        assert_eq!(delegated.bake().unwrap().channels(), direct.bake().unwrap().channels());
        assert_eq!(in_bulk(&delegated, 0..12), in_bulk(&direct, 0..12));
    }
    // The first corner passes the question on, and a later one does not.
    let raised = cube().join(cube().translate(Vec3::Y * 5.0));
    let painted = raised.wrap(Delegate { to: double, above: 3.0 });
    assert_eq!([0, 6].map(|face| painted.color_at(face, 0)), [Color::WHITE, Color::RED].map(Some));
}

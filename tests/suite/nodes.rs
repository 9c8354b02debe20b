//! The pictures that frame nodes give through the headless runner, with every driver.

use std::time::Duration;

use daybook::frame::{Camera, Event, Headless, Node, Timeline, draw, group, inspector, render};
use daybook::glam::{Mat4, Vec2, Vec3, vec3};
use daybook::mesh::{AlphaMode, Surface, quad};
use daybook::paint::Fonts;
use daybook::{Color, Material, Mesh, Msaa, Rect, RenderTarget};

use crate::support::{Driver, Picture, Pictures, color_of_letter};

/// The last frame, which `drive` gives the time of.
fn run(size_px: [u32; 2], root: impl Fn() -> Node, drive: impl Fn(&mut Headless)) -> Pictures {
    let picture = |driver: Driver| {
        let mut app = Headless::new(size_px, root()).with_backend(driver.backend(Msaa::Off));
        drive(&mut app);
        Picture::new(format!("{driver:?}"), app.read_back().unwrap())
    };
    Driver::ALL.into_iter().map(picture).collect()
}

fn after(seconds: u64) -> impl Fn(&mut Headless) {
    move |app| _ = app.advance(Duration::from_secs(seconds)).unwrap()
}

fn rect(x: f32, width: f32, color: Color) -> Node {
    draw(move |_, journal| journal.draw_rect(Rect::new(x, 0.0, width, 1.0), color))
}

/// Covers these columns of a 4x1 picture through [`unlit_view`].
fn pane(left: f32, right: f32, z: f32, color: Color) -> Mesh {
    let corner = |x: f32, y| vec3(x - 2.0, y, z);
    quad(corner(left, -1.0), corner(right, -1.0), corner(right, 1.0), corner(left, 1.0))
        .color(color)
}

fn unlit_view(node: Node) -> Node {
    let camera = Camera::orthographic(1.0).looking_at(Vec3::Z * 10.0, Vec3::ZERO);
    node.material(Material::opaque()).camera(camera)
}

#[test]
fn the_frame_after_empty_window_sizes_is_right() {
    let corners = || {
        draw(|env, journal| {
            journal.draw_rect(Rect::UNIT, Color::RED);
            journal.draw_rect(Rect::spanning(env.size() - Vec2::ONE, env.size()), Color::BLUE);
        })
    };
    let resize = |app: &mut Headless| {
        for size in [[800, 600], [0, 0], [800, 0], [800, 600]] {
            app.send(Event::Resized { size_px: size.into() });
            after(1)(app);
        }
    };
    run([800, 600], corners, resize).assert_each(|x, y| match (x, y) {
        (0, 0) => color_of_letter('R'),
        (799, 599) => color_of_letter('B'),
        _ => color_of_letter('K'),
    });
}

#[test]
fn glass_blends_from_the_back_whatever_makes_it_translucent() {
    let scene = || {
        let blended = Surface::default().with_alpha_mode(AlphaMode::Blend);
        let by_surface = pane(0.0, 3.0, 2.0, Color::RED.with_alpha(0.5));
        unlit_view(group([
            render(by_surface.texture_faces([], move |_| Some(blended))),
            render(pane(1.0, 4.0, 1.0, Color::GREEN)).tint(Color::WHITE.with_alpha(0.5)),
            render(pane(2.0, 4.0, 0.0, Color::BLUE.with_alpha(0.5))),
            render(pane(3.0, 4.0, 0.5, Color::RED)),
        ]))
    };
    run([4, 1], scene, after(0)).assert_pixels(&[0x800000ff, 0x804000ff, 0x804020ff, 0x7f8000ff]);
}

#[test]
fn a_later_camera_and_an_overlay_are_not_hidden_by_depth() {
    let scene = || {
        let near = unlit_view(render(pane(0.0, 4.0, 5.0, Color::RED)));
        let far = unlit_view(render(pane(1.0, 3.0, -5.0, Color::GREEN)));
        group([near, far]).overlay(rect(2.0, 1.0, Color::BLUE))
    };
    run([4, 1], scene, after(0)).assert_art(&["RGBR"]);
}

#[test]
fn a_morph_follows_its_timeline_in_each_instance() {
    let scene = || {
        let sliding = pane(0.0, 1.0, 0.0, Color::WHITE).morph_to(pane(2.0, 3.0, 0.0, Color::WHITE));
        let copies = [(Mat4::IDENTITY, Color::RED), (Mat4::from_translation(Vec3::X), Color::BLUE)];
        unlit_view(render(sliding).instances(copies).morph(Timeline::new(Duration::from_secs(2))))
    };
    run([4, 1], scene, after(1)).assert_art(&["KRBK"]);
}

#[test]
fn a_subtree_goes_into_a_texture_and_not_onto_the_screen() {
    let scene = || {
        let target = RenderTarget::new([4, 1]).unwrap();
        let glass = render(pane(0.0, 1.0, 0.0, Color::RED)).tint(Color::rgba(255, 255, 255, 254));
        let inner = unlit_view(glass).render_to(&target, Color::GREEN);
        let screen = draw(move |_, journal| {
            journal.draw_rect(Rect::new(1.0, 0.0, 4.0, 1.0), target.texture());
        });
        group([inner, screen]).clip(Rect::new(0.0, 0.0, 4.0, 1.0))
    };
    run([6, 1], scene, after(0)).assert_art(&["KRGGKK"]);
}

#[test]
fn the_inspector_is_the_same_with_every_driver_and_keeps_to_the_top_right() {
    let fonts = Fonts::new();
    let frames = |app: &mut Headless| (0..3).for_each(|_| after(1)(app));
    let pictures = run([300, 300], || inspector(&fonts), frames);
    // The two rows of bytes depend on the alignment that the device asks for.
    let (first, byte_rows) = (pictures.iter().next().unwrap(), 134..168);
    pictures.assert_where(|x, y| (!byte_rows.contains(&y)).then(|| first.pixel(x, y)));
    pictures.assert_where(|x, y| (x < 60 || !(10..280).contains(&y)).then_some(0x000000ff));
    // A slow frame's bar, at the right end of the graph.
    assert!(pictures.iter().all(|picture| picture.pixel(275, 30) >> 24 > 150));
}

#[test]
fn a_node_is_faded_and_masked_as_a_whole_with_its_meshes() {
    let root = || {
        let mask =
            draw(|_, journal| journal.draw_rect(Rect::new(0.0, 0.0, 8.0, 16.0), Color::WHITE));
        let wall =
            render(daybook::mesh::cube().scale(Vec3::new(99.0, 99.0, 0.1)).color(Color::RED));
        let scene = wall.material(Material::opaque()).camera(Camera::default());
        scene
            .masked(mask, daybook::MaskMode::Alpha)
            .effects(daybook::Effects::new().with_opacity(0.5))
    };
    let pictures = run([16, 16], root, |app| _ = app.advance(Duration::ZERO).unwrap());
    pictures.assert_each(|x, _| if x < 8 { 0x800000ff } else { 0x000000ff });
}

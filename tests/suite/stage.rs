//! Posed models: their clips, their order, and what a ray finds of them.

#[expect(dead_code, reason = "its `main` opens a window")]
#[path = "../../examples/walk/main.rs"]
mod walk;

use std::time::Duration;

use daybook::frame::{Button, Camera, Event, Headless, Node, group, render};
use daybook::glam::{Mat4, Vec3, vec2, vec3};
use daybook::mesh::{
    self, AlphaMode, Clip, Interpolation, Model, ModelData, ModelNode, Property, Ray, Skin,
    Surface, Track,
};
use daybook::stage::{Actor, Picker, Player};
use daybook::{Bounds, Color, Image, Instances, Material, Msaa};

use crate::support::{Driver, Picture, Pictures};

/// A cube on a node that is far off, skinned to the joint `1`. One clip lifts that by 4 in 2
/// seconds, and the other holds it 8 to the right.
fn lift() -> Model {
    let mut data = ModelData::of_mesh(mesh::cube().skin(|_| [(0, 1.0)]));
    (data.nodes[0].skin, data.nodes[0].transform.translation) = (Some(0), [100.0; 3].into());
    data.nodes.push(ModelNode::new("joint", None, Vec3::ZERO));
    data.skins.push(Skin::new([(1, Mat4::IDENTITY)]));
    data.clips.push(Clip::new(
        "up",
        [Track::new(1, Property::Translation, [0.0, 2.0], [0.0, 0.0, 0.0, 0.0, 4.0, 0.0])],
    ));
    data.clips
        .push(Clip::new("right", [Track::new(1, Property::Translation, [0.0], [8.0, 0.0, 0.0])]));
    Model::new(data).unwrap()
}

#[test]
fn a_skinned_mesh_ignores_its_node_and_its_bounds_and_hits_follow_the_pose() {
    let (actor, mut pose) = (Actor::new(&lift()).unwrap(), lift().pose());
    assert_eq!(lift().mesh().bounds().unwrap().map(Bounds::center), Some(Vec3::ZERO));
    pose.set_clip(0, 1.0);
    assert_eq!(actor.bounds(&pose), Some(Bounds::new(vec3(-0.5, 1.5, -0.5), vec3(0.5, 2.5, 0.5))));

    let mut picker = Picker::new();
    picker.add_actor("lift", &actor, &pose, Mat4::from_scale(Vec3::splat(2.0)));
    let pick = |y| picker.pick(Ray::new(vec3(0.25, y, 9.0), Vec3::NEG_Z)).unwrap();
    assert_eq!(pick(0.0), None);
    let hit = pick(4.5).unwrap();
    assert_eq!(
        (hit.object, hit.node, hit.point, hit.normal, hit.distance),
        ("lift", Some(0), vec3(0.25, 4.5, 1.0), Vec3::Z, 8.0)
    );
}

#[test]
fn a_player_loops_fades_and_stops() {
    let mut player = Player::new(&lift());
    let mut after = |change: &dyn Fn(&mut Player), seconds| {
        change(&mut player);
        player.advance(seconds);
        (player.pose().matrix(1).w_axis.truncate(), player.is_moving())
    };
    assert_eq!(after(&|it| it.play(0, 0.0), 2.5), (Vec3::Y, true));
    assert_eq!(after(&|it| it.play(0, 9.0), 0.25), (Vec3::Y * 1.5, true));
    assert_eq!(after(&|it| it.play(1, 0.5), 0.25), (vec3(4.0, 1.0, 0.0), true));
    assert_eq!(after(&|it| it.play(None, 1.0), 0.5), (vec3(2.0, 0.5, 0.0), true));
    assert_eq!(after(&|it| it.play_once(0, 0.1), 7.0), (Vec3::Y * 4.0, false));
}

#[test]
fn keys_are_joined_by_steps_lines_or_curves() {
    let keys = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|&y| [0.0, y, 0.0]));
    for (interpolation, values, expected) in [
        (Interpolation::Step, keys(&[0.0, 4.0]), 0.0),
        (Interpolation::Linear, keys(&[0.0, 4.0]), 1.0),
        (
            Interpolation::Cubic,
            keys(&[0.0, 0.0, 8.0, 0.0, 4.0, 0.0]),
            4.0 * 0.15625 + 16.0 * 0.140625,
        ),
    ] {
        let mut data = ModelData::clone(&lift());
        data.clips[0].tracks[0] = Track::new(1, Property::Translation, [0.0, 2.0], values)
            .with_interpolation(interpolation);
        let mut pose = Model::new(data).unwrap().pose();
        pose.set_clip(0, 0.5);
        assert_eq!(pose.matrix(1).w_axis.y, expected, "{interpolation:?}");
    }
}

#[test]
fn a_ray_finds_the_nearest_instance_and_its_triangle() {
    let (ball, mut picker) = (mesh::icosphere(3).bake().unwrap(), Picker::new());
    let place = |index: u16| {
        Mat4::from_translation(vec3((index % 100).into(), 0.0, (index / 100).into()) * 3.0)
    };
    picker.add_instances('a', &ball, &Instances::new((0..10_000).map(place)), Mat4::IDENTITY);
    picker.add('b', &ball, Mat4::from_translation(vec3(30.0, 0.0, 400.0)));
    let pick = |x| picker.pick(Ray::new(vec3(x, 0.3, 500.0), Vec3::NEG_Z)).unwrap();
    assert_eq!(pick(30.0).map(|hit| (hit.object, hit.instance)), Some(('b', None)));
    assert_eq!(pick(1.5), None);

    let (hit, data) = (pick(21.2).unwrap(), ball.data().unwrap());
    assert_eq!((hit.object, hit.instance), ('a', Some(9907)));
    let corner = data.positions[data.indices[3 * hit.triangle] as usize];
    assert!(place(9907).transform_point3(corner).distance(hit.point) < 0.2);
}

fn middle(root: impl Fn() -> Node) -> Pictures {
    let camera = Camera::default().looking_at(Vec3::Z * 5.0, Vec3::ZERO);
    let picture = |driver: Driver| {
        let root = root().material(Material::opaque()).camera(camera);
        let mut app = Headless::new([1, 1], root).with_backend(driver.backend(Msaa::Off));
        app.advance(Duration::ZERO).unwrap();
        Picture::new(format!("{driver:?}"), app.read_back().unwrap())
    };
    Driver::ALL.into_iter().map(picture).collect()
}

#[test]
fn panes_of_one_mesh_are_sorted_and_solid_texels_hide_what_is_behind_them() {
    let pane = |z, color| mesh::grid(1, 1).translate(Vec3::Z * z).color(color);
    let near_first =
        pane(1.0, Color::rgba(255, 0, 0, 128)).join(pane(0.0, Color::rgba(0, 0, 255, 128)));
    middle(|| render(&near_first)).assert_pixels(&[0x800040ff]);

    let image = Image::from_fn([1, 1].into(), |_, _| Color::WHITE).unwrap();
    let surface = Surface::default().with_texture(0).with_alpha_mode(AlphaMode::Blend);
    let blended =
        |mesh: mesh::Mesh| render(mesh.texture_faces([image.clone()], move |_| Some(surface)));
    // The blue one leans, so that its middle is the nearer one though it is behind where they
    // cross.
    let leaning = mesh::quad(
        vec3(-1.0, -1.0, -1.0),
        vec3(9.0, -1.0, 4.0),
        vec3(9.0, 1.0, 4.0),
        vec3(-1.0, 1.0, -1.0),
    );
    middle(|| group([blended(pane(0.0, Color::RED)), blended(leaning.color(Color::BLUE))]))
        .assert_pixels(&[0xff0000ff]);
}

#[test]
fn the_figure_of_the_example_walks_to_a_click_and_then_rests() {
    let mut app = Headless::new([160, 90], walk::scene().unwrap())
        .with_backend(Driver::Gl.backend(Msaa::Off));
    let mut after = |events: &[Event], seconds| {
        events.iter().for_each(|event| _ = app.send(event.clone()));
        (0..3).for_each(|_| _ = app.advance(Duration::from_secs(seconds)).unwrap());
        app.read_back().unwrap()
    };
    let resting = after(&[], 10);
    assert!(resting == after(&[], 1));
    let (position, button) = (vec2(40.0, 80.0), Button::Left);
    assert!(
        resting
            != after(
                &[Event::PointerDown { position, button }, Event::PointerUp { position, button }],
                1
            )
    );
}

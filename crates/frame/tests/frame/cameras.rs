//! Cameras, their controls, and the way back from the screen into the world.

use std::f32::consts::FRAC_PI_2;

use daybook_frame::{
    Button, Camera, CameraControl, Event, FlyCamera, Headless, Key, OrbitCamera, Ray, Response,
    TouchPhase, group,
};
use daybook_mesh::Bounds;
use glam::{BVec3, Vec2, Vec3, vec2, vec3};

use crate::support::{Listener, Log, SIZE, drag, start, step};

const LENSES: [fn() -> Camera; 2] = [Camera::default, || Camera::orthographic(5.0)];

#[track_caller]
fn assert_near(actual: Vec3, expected: Vec3) {
    assert!(actual.abs_diff_eq(expected, 2e-3), "{actual} is not {expected}");
}

#[test]
fn a_right_angle_of_view_spans_the_shorter_side() {
    let camera = Camera::perspective(FRAC_PI_2).looking_at(Vec3::Z, Vec3::ZERO);
    let project = |point, size| camera.project(point, size).unwrap().extend(0.0);
    assert_near(project(Vec3::Y, SIZE), vec3(400.0, 0.0, 0.0));
    assert_near(project(Vec3::X, vec2(600.0, 800.0)), vec3(600.0, 400.0, 0.0));
    assert_eq!(camera.project(Vec3::Z * 2.0, SIZE), None);
}

#[test]
fn the_ray_under_a_projected_point_goes_through_it() {
    let point = vec3(0.7, -0.4, 0.2);
    for lens in LENSES {
        for eye in [vec3(3.0, 2.0, -4.0), Vec3::Y * 5.0, Vec3::NEG_Y * 5.0] {
            let camera = lens().looking_at(eye, Vec3::ZERO);
            let ray = camera.ray(camera.project(point, SIZE).unwrap(), SIZE);
            assert_near(ray.at(ray.origin().distance(point)), point);
        }
    }
}

#[test]
fn a_fitted_camera_sees_every_corner_at_any_size_and_shape() {
    for lens in LENSES {
        for scale in [1e-6, 1.0, 1e9] {
            let bounds = Bounds::new(vec3(5.0, -1.0, 2.0) * scale, vec3(9.0, 0.0, 4.0) * scale);
            for size in [SIZE, vec2(100.0, 900.0)] {
                let projection = lens().fitted(bounds).projection(size);
                let (clip_from_view, view_from_world) = projection.matrices().unwrap();
                let corners = (0..8).map(|bits| {
                    let high = BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0);
                    let corner = Vec3::select(high, bounds.max, bounds.min);
                    (clip_from_view * view_from_world).project_point3(corner)
                });
                let seen = Bounds::from_points(corners).unwrap();
                let view = Bounds::new(vec3(-1.0, -1.0, 0.0), Vec3::ONE);
                assert_eq!(seen.union(view), view, "at scale {scale}");
                assert!(seen.size().max_element() > 1.0, "it fills the view, at scale {scale}");
            }
        }
    }
}

#[test]
fn nothing_to_fit_or_to_look_at_still_gives_a_finite_projection() {
    let point = Bounds::new(Vec3::ONE, Vec3::ONE);
    for camera in LENSES.map(|lens| lens()) {
        assert_eq!(camera.fitted(None), camera);
        for camera in [camera.fitted(point), camera.looking_at(Vec3::ONE, Vec3::ONE)] {
            let (clip_from_view, view_from_world) =
                camera.projection(Vec2::ZERO).matrices().unwrap();
            assert!((clip_from_view * view_from_world).is_finite());
        }
    }
}

#[test]
fn a_ray_meets_planes_and_boxes_ahead_of_it_alone() {
    let ray = Ray::new(Vec3::Z * 5.0, Vec3::NEG_Z * 3.0);
    assert_eq!(ray.distance_to_plane(Vec3::Z, Vec3::NEG_Z), Some(4.0));
    assert_eq!(ray.distance_to_plane(Vec3::Z * 6.0, Vec3::Z), None);
    assert_eq!(ray.distance_to_plane(Vec3::Y, Vec3::Y), None);
    let around = |center: Vec3| ray.distance_to_bounds(Bounds::new(center - 1.0, center + 1.0));
    let centers = [Vec3::ZERO, Vec3::X, Vec3::Z * 5.0, Vec3::X * 2.0, Vec3::Z * 7.0];
    assert_eq!(centers.map(around), [Some(4.0), Some(4.0), Some(0.0), None, None]);
}

/// A control that starts 4 units up the z axis, and a way to see what it shows.
struct Viewer {
    app: Headless,
    rays: Log<Ray>,
}

impl Viewer {
    fn new<C: CameraControl + 'static>(control: impl FnOnce(Camera) -> C) -> Self {
        let rays = Log::new();
        let control = control(Camera::perspective(FRAC_PI_2).looking_at(Vec3::Z * 4.0, Vec3::ZERO));
        Self { app: start(rays.watch(|env, _| env.ray(SIZE / 2.0)).camera(control)), rays }
    }

    /// The middle of the view, a frame of this length later.
    fn sight(&mut self, milliseconds: u64) -> Ray {
        step(&mut self.app, milliseconds);
        self.rays.take().pop().unwrap()
    }
}

fn wheel(notches: f32, position: Vec2) -> Event {
    Event::Wheel { delta: Vec2::Y * notches * Event::WHEEL_NOTCH, position }
}

#[test]
fn dragging_orbits_the_target_and_stops_short_of_the_pole() {
    let mut viewer = Viewer::new(OrbitCamera::new);
    drag(&mut viewer.app, Button::Left, Vec2::ZERO, Vec2::X * 100.0);
    let sight = viewer.sight(1);
    assert!(sight.origin().x < -1.0, "the near side follows the pointer to the right");
    assert_near(sight.at(4.0), Vec3::ZERO);

    viewer.app.send(Event::PointerMoved { position: SIZE });
    assert_eq!(viewer.sight(1), sight, "the button is up");
    drag(&mut viewer.app, Button::Left, Vec2::ZERO, Vec2::Y * 1e4);
    let eye = viewer.sight(1).origin();
    assert!(eye.y > 3.99 && eye.x < 0.0, "{eye}");
}

#[test]
fn panning_keeps_the_target_under_the_pointer() {
    let mut viewer = Viewer::new(OrbitCamera::new);
    drag(&mut viewer.app, Button::Right, Vec2::ZERO, vec2(300.0, 150.0));
    assert_near(viewer.sight(1).origin(), vec3(-4.0, 2.0, 4.0));
}

#[test]
fn zooming_has_limits_and_survives_nonsense() {
    let mut viewer = Viewer::new(OrbitCamera::new);
    for (notches, distance) in [(1.0, 4.0 / 1.15), (f32::NAN, 4.0 / 1.15), (-99.0, 4000.0)] {
        viewer.app.send(wheel(notches, Vec2::ZERO));
        assert_near(viewer.sight(1).origin() / distance, Vec3::Z);
    }
}

#[test]
fn a_pinch_zooms_by_the_spread_of_the_fingers() {
    let mut viewer = Viewer::new(OrbitCamera::new);
    use TouchPhase::{Moved, Started};
    for (id, phase, x) in [(1, Started, 100.0), (2, Started, 200.0), (2, Moved, 300.0)] {
        viewer.app.send(Event::Touch { id, phase, position: Vec2::X * x });
    }
    assert_near(viewer.sight(1).origin() * Vec3::Z, Vec3::Z * 2.0);
}

#[test]
fn a_spin_goes_on_until_the_user_turns_the_camera() {
    let mut viewer = Viewer::new(|camera| OrbitCamera::new(camera).with_spin(FRAC_PI_2));
    assert_near(viewer.sight(1000).origin(), Vec3::NEG_X * 4.0);
    assert!(viewer.app.env().next_redraw().is_some());
    drag(&mut viewer.app, Button::Left, Vec2::ZERO, Vec2::X);
    assert_eq!(viewer.sight(1000), viewer.sight(1000));
    assert_eq!(viewer.app.env().next_redraw(), None);
}

#[test]
fn a_fly_camera_moves_while_its_keys_are_held() {
    let mut viewer = Viewer::new(|camera| FlyCamera::new(camera).with_speed(2.0));
    viewer.app.send(Event::key_down(Key::W));
    assert_near(viewer.sight(500).origin(), Vec3::Z * 3.0);
    viewer.app.send(Event::KeyUp { key: Key::W });
    viewer.app.send(Event::key_down(Key::D));
    viewer.app.send(Event::key_down(Key::ShiftLeft));
    assert_near(viewer.sight(500).origin(), vec3(4.0, 0.0, 3.0));
    viewer.app.send(Event::Focused(false));
    drag(&mut viewer.app, Button::Left, Vec2::ZERO, Vec2::X * 100.0);
    let sight = viewer.sight(500);
    assert_near(sight.origin(), vec3(4.0, 0.0, 3.0));
    assert!(sight.direction().x > 0.3, "it looks to the right");
}

#[test]
fn input_that_a_node_in_view_consumes_moves_no_camera() {
    let rays = Log::new();
    let scene = || {
        let greedy = Listener(Log::new(), 'a', Response::Consumed).into();
        group([rays.watch(|env, _| env.ray(Vec2::ZERO)), greedy])
    };
    let [orbit, fly] =
        [scene().camera(OrbitCamera::default()), scene().camera(FlyCamera::default())];
    for root in [orbit, fly, scene().pan_zoom()] {
        let mut app = start(root);
        app.send(Event::key_down(Key::W));
        app.send(wheel(1.0, SIZE));
        drag(&mut app, Button::Left, Vec2::ZERO, SIZE);
        step(&mut app, 100);
        let rays = rays.take();
        assert_eq!(rays[0], rays[1]);
    }
}

#[test]
fn pan_zoom_keeps_the_point_under_the_pointer() {
    let (log, pointer) = (Log::new(), vec2(300.0, 200.0));
    let watch = log.watch(move |env, journal| (env.ray(pointer).origin(), journal.matrix()));
    let mut app = start(watch.pan_zoom()).with_scale_factor(1.5);
    step(&mut app, 1);
    drag(&mut app, Button::Left, vec2(250.0, 220.0), pointer);
    app.send(wheel(2.0, pointer));
    step(&mut app, 1);
    let (under_pointer, matrix) = log.take()[2];
    assert_near(under_pointer, vec3(250.0, 220.0, 0.0));
    assert_near(matrix.transform_point3(under_pointer), pointer.extend(0.0));
    assert_near(matrix.transform_vector3(Vec3::X), Vec3::X * 1.15 * 1.15);
}

//! Kinds that say how a picture is seen: lights, cameras, clips, targets and the window.

use std::path::PathBuf;

use daybook::frame::{Camera, Node, group};
use daybook::glam::{UVec2, Vec2, Vec3};
use daybook::{Color, Environment, Light, Lights, Rect, RenderTarget, Texture, ToneMapping};

use super::textures::msaa;
use crate::blueprint::{Plan, Role};
use crate::cameras::{CameraSettings, Control};
use crate::registry::choices;
use crate::scene::WindowSettings;
use crate::{Blueprint, Kind, kinds};

choices!(Control: "orbit" => Control::Orbit, "fly" => Control::Fly, "fixed" => Control::Fixed);

choices!(ToneMapping: "neutral" => ToneMapping::Neutral, "none" => ToneMapping::None);

pub(super) fn kinds() -> Vec<Kind> {
    Vec::from(kinds! {
        /// Draws a node under lights.
        lights(
            /// The node.
            node: Blueprint,
            /// Light from everywhere.
            ambient: Color = "#404040",
            /// At most eight more.
            lights: Vec<Light> = [],
            /// Whether meshes shade each other from the first directional light, and from spot
            /// lights.
            shadows: bool = false,
        ) -> Blueprint {
            if lights.len() > Lights::MAX {
                let (count, limit) = (lights.len(), Lights::MAX);
                return Err(format!("there are {count} lights, and the limit is {limit}").into());
            }
            let lights = lights.into_iter().fold(Lights::ambient(ambient), Lights::with_light);
            node.wrap(
                move |node| {
                    if shadows { node.lights(lights).shadows() } else { node.lights(lights) }
                },
            )
        }

        /// Lights a node from all around, and says how the light of physical materials is shown.
        environment(
            /// The node.
            node: Blueprint,
            /// A panorama in a Radiance `.hdr` file. By default, a photographer's studio.
            #[endings("hdr")]
            file: Option<PathBuf>,
            /// A factor on its light.
            intensity: f32 = 1,
            /// Degrees by which it is turned about the y axis.
            #[unit("°")]
            rotate: f32 = 0,
            /// Whether it shows behind the node.
            sky: bool = false,
            /// A factor on all the light that physical materials and the sky send to the eye.
            exposure: f32 = 1,
            /// How that light is brought within what a screen can show.
            tone_mapping: ToneMapping = "neutral",
        ) -> Blueprint {
            let environment = file.map_or_else(|| Ok(Environment::studio()), Environment::load)?;
            let environment =
                environment.with_intensity(intensity).with_rotation(rotate.to_radians());
            node.wrap(move |node| {
                let lit = if sky { node.sky(&environment) } else { node.environment(&environment) };
                lit.exposure(exposure).tone_mapping(tone_mapping)
            })
        }

        /// Shows a node in 3D.
        camera(
            /// The node.
            node: Blueprint,
            /// Where the camera stands. By default, where it sees all of the node at time zero.
            eye: Option<Vec3>,
            /// What it looks at. By default the origin, or without `eye` the middle of the node.
            target: Option<Vec3>,
            /// Degrees across the shorter side of the picture.
            #[range(1.0..=170.0)]
            #[unit("°")]
            field_of_view: f32 = 45,
            /// Turns perspective off, and sees so many units across the shorter side.
            orthographic: Option<f32>,
            /// The nearest and farthest distance that is drawn.
            depth_range: Option<Vec2>,
            /// How the user moves it.
            control: Control = "orbit",
            /// Degrees each second that an orbit camera circles by itself.
            spin: f32 = 0,
        ) -> Blueprint {
            if !(field_of_view > 0.0 && field_of_view < 180.0) {
                return Err("`field_of_view` must be between 0 and 180 degrees".into());
            }
            let mut lens = match orthographic {
                Some(extent) if extent > 0.0 => Camera::orthographic(extent),
                Some(_) => return Err("`orthographic` must be more than 0".into()),
                None => Camera::perspective(field_of_view.to_radians()),
            };
            if let Some([near, far]) = depth_range.map(|range| range.to_array()) {
                if near >= far || (near <= 0.0 && orthographic.is_none()) {
                    return Err(
                        "`depth_range` must rise, and under perspective start above 0".into()
                    );
                }
                lens = lens.with_depth_range(near, far);
            }
            let spin_radians_per_second = spin.to_radians();
            CameraSettings { control, lens, eye, target, spin_radians_per_second }.showing(&node)
        }

        /// Lets the user drag and zoom a 2D picture.
        pan_zoom(
            /// The picture.
            node: Blueprint,
        ) -> Blueprint {
            node.wrapper(Node::pan_zoom).needing_camera(false).into()
        }

        /// Draws one node over another in plain 2D, in logical pixels from the top left.
        overlay(
            /// What is beneath.
            node: Blueprint,
            /// What is on top.
            overlay: Blueprint,
        ) -> Blueprint {
            let needs_camera = node.needs_camera();
            let make = |mut nodes: Vec<Node>| nodes.remove(0).overlay(group(nodes));
            Plan::of(vec![node, overlay], make)
                .in_role(Role::First)
                .needing_camera(needs_camera)
                .into()
        }

        /// Shows only what is within a rectangle.
        clip(
            /// The node.
            node: Blueprint,
            /// Left, top, width and height, in local coordinates.
            rect: Rect,
        ) -> Blueprint {
            node.wrap(move |node| node.clip(rect))
        }

        /// Draws a node into a `target`, and not on the screen. Later nodes can show the target.
        render_to(
            /// The node. It starts in plain 2D, so meshes need a `camera` inside.
            node: Blueprint,
            /// The target.
            target: RenderTarget,
            /// What the target is cleared to.
            background: Color = "#00000000",
        ) -> Blueprint {
            let plan = node.wrapper(move |node| node.render_to(&target, background));
            plan.in_role(Role::Offscreen).needing_camera(false).into()
        }

        /// A frame node with the settings of the window or picture that shows it.
        window(
            /// The frame node.
            node: Blueprint,
            /// The title. By default, the name of the file.
            title: Option<String>,
            /// Width and height in logical pixels.
            size: UVec2 = [1280, 720],
            /// The colour that each frame starts with.
            background: Color = "#20242c",
            /// Whether the edges of meshes are smoothed.
            antialias: bool = true,
        ) -> (Blueprint, WindowSettings) {
            if size.min_element() == 0 || size.max_element() > Texture::MAX_SIDE_PX {
                return Err(format!("each side must be from 1 to {}", Texture::MAX_SIDE_PX).into());
            }
            (node, WindowSettings { title, size, background, msaa: msaa(antialias) })
        }
    })
}

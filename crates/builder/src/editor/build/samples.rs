//! How a node that is no scene by itself is shown: a texture flat, and the rest on a sample.

use daybook::frame::{Node, draw};
use daybook::glam::{Vec2, Vec3};
use daybook::mesh::{cuboid, sphere};
use daybook::{Color, Environment, Layer, Lights, Material, Mesh, Rect, Texture};

use crate::blueprint::Drawn;
use crate::registry::{Built, Product};
use crate::{Blueprint, BuildError, Output};

/// A mesh, a frame node or a window that stands for `product`.
pub(super) fn showing(product: &Product) -> Result<Product, BuildError> {
    let render = |mesh: Mesh| Blueprint::render(Drawn::of_mesh(mesh), "");
    let on_ball = |material: Material| {
        render(sphere(64, 32))
            .wrap(move |ball| ball.material(material.clone()).environment(&Environment::studio()))
    };
    let sample = match product.0.clone() {
        Built::Mesh(_) | Built::Frame(_) | Built::Window(..) => return Ok(product.clone()),
        Built::Outline(outline) => return Ok(outline.fill().__into_product()),
        Built::Image(image, made) => {
            flat(&made.get_or_init(|| Texture::from_image(&image)).clone()?)
        }
        Built::Target(target) => flat(target.texture()),
        Built::Layer(layer) => square(layer, Vec2::ONE),
        Built::Material(material) => on_ball(material),
        Built::Shader(shader) => on_ball(Material::lit().with_shader(&shader)),
        Built::Light(light) => {
            let floor = cuboid(Vec3::new(5.0, 0.1, 5.0)).translate(Vec3::NEG_Y * 1.05);
            render(sphere(64, 32).join(floor)).wrap(move |stage| {
                stage.lights(Lights::ambient(Color::hex(0x181818)).with_light(light))
            })
        }
        Built::Movement(movement) => {
            let arm = |axis: Vec3, color| {
                cuboid(axis + 0.12).translate(axis / 2.0).color(Color::hex(color))
            };
            let axes =
                arm(Vec3::X, 0xef4444).join(arm(Vec3::Y, 0x22c55e)).join(arm(Vec3::Z, 0x3b82f6));
            let start = render(axes.scale(Vec3::splat(0.99)).color(Color::hex(0x555a66)));
            Blueprint::group(vec![start, crate::kinds::placed(render(axes), movement)])
        }
    };
    Ok(sample.__into_product())
}

fn flat(texture: &Texture) -> Blueprint {
    square(Layer::new(texture), texture.size_px().as_vec2())
}

/// A layer on the largest rectangle of this shape that the picture has room for.
fn square(layer: Layer, shape: Vec2) -> Blueprint {
    let material = Material::new().with_layers([layer]);
    Blueprint::new(move || -> Node {
        let fill = draw(move |_, journal| {
            let size = shape * (journal.size() / shape).min_element();
            journal
                .draw_rect(Rect::from_min_size((journal.size() - size) / 2.0, size), Color::WHITE);
        });
        fill.material(material.clone())
    })
}

//! What a built node is, and the Rust types that go into and come out of one.

use std::sync::{Arc, OnceLock};

use daybook::mesh::{Model, Outline};
use daybook::{DrawError, Image, Layer, Light, Material, Mesh, RenderTarget, Shader, Texture};

use super::{Argument, ParamType, Type};
use crate::blueprint::Drawn;
use crate::scene::WindowSettings;
use crate::{Blueprint, BuildError, Inputs, Movement, Value};

/// What a [kind](crate::kinds) can make: a [`Mesh`], [`Model`], [`Outline`], [`Image`],
/// [`RenderTarget`], [`Material`], [`Layer`], [`Shader`], [`Light`], [`Movement`] or [`Blueprint`].
pub trait Output {
    /// The type that it has in a scene.
    const TYPE: Type;

    #[doc(hidden)]
    fn __into_product(self) -> Product;
}

#[derive(Clone, Debug)]
#[expect(unnameable_types, reason = "it seals `Output`")]
pub struct Product(pub(crate) Built);

#[derive(Clone, Debug)]
pub(crate) enum Built {
    Mesh(Drawn),
    Outline(Outline),
    /// All who draw with the image share one texture, which is made when the first asks.
    Image(Image, Arc<OnceLock<Result<Texture, DrawError>>>),
    Target(RenderTarget),
    Material(Material),
    Layer(Layer),
    Shader(Shader),
    Light(Light),
    Movement(Movement),
    Frame(Blueprint),
    Window(Blueprint, WindowSettings),
}

impl Product {
    pub(crate) fn as_mesh(&self) -> Option<&Mesh> {
        self.as_drawn().map(|drawn| &drawn.mesh)
    }

    pub(crate) fn as_drawn(&self) -> Option<&Drawn> {
        if let Built::Mesh(drawn) = &self.0 { Some(drawn) } else { None }
    }

    pub(crate) fn is_target(&self) -> bool {
        matches!(self.0, Built::Target(_))
    }

    pub(crate) fn as_frame(&self) -> Option<&Blueprint> {
        if let Built::Frame(frame) | Built::Window(frame, _) = &self.0 { Some(frame) } else { None }
    }

    pub(crate) fn window(&self) -> WindowSettings {
        match &self.0 {
            Built::Window(_, window) => window.clone(),
            _ => self
                .as_frame()
                .and_then(Blueprint::size)
                .map(WindowSettings::of_drawing)
                .unwrap_or_default(),
        }
    }
}

macro_rules! outputs {
    ($($rust:ty: $type:ident, $wrap:expr;)*) => {$(
        impl Output for $rust {
            const TYPE: Type = Type::$type;

            fn __into_product(self) -> Product {
                Product($wrap(self))
            }
        }
    )*};
}

outputs! {
    Mesh: Mesh, |mesh| Built::Mesh(Drawn::of_mesh(mesh));
    Model: Mesh, |model| Built::Mesh(Drawn::of_model(model));
    Outline: Outline, Built::Outline;
    Image: Texture, |image| Built::Image(image, Arc::default());
    RenderTarget: Texture, Built::Target;
    Material: Material, Built::Material;
    Layer: Layer, Built::Layer;
    Shader: Shader, Built::Shader;
    Light: Light, Built::Light;
    Movement: Movement, Built::Movement;
    Blueprint: Frame, Built::Frame;
    (Blueprint, WindowSettings): Window, |(frame, window)| Built::Window(frame, window);
}

macro_rules! links {
    ($($rust:ty: $type:ident, $wanted:literal, $($pattern:pat => $value:expr),+;)*) => {$(
        impl Argument for $rust {
            fn param_type() -> ParamType {
                ParamType::Link(Type::$type)
            }

            fn from_value(value: &Value, inputs: &Inputs<'_>) -> Result<Self, BuildError> {
                match &inputs.linked(value)?.0 {
                    $($pattern => Ok($value),)+
                    _ => Err(concat!("this must be ", $wanted).into()),
                }
            }
        }
    )*};
}

links! {
    Mesh: Mesh, "a mesh", Built::Mesh(drawn) => drawn.mesh.clone();
    Drawn: Mesh, "a mesh", Built::Mesh(drawn) => drawn.clone();
    Outline: Outline, "an outline", Built::Outline(outline) => outline.clone();
    Image: Texture, "an image; only `layer` and `rectangle` can show a `target`",
        Built::Image(image, _) => image.clone();
    RenderTarget: Texture, "a `target`", Built::Target(target) => target.clone();
    Texture: Texture, "a texture",
        Built::Image(image, made) => made.get_or_init(|| Texture::from_image(image)).clone()?,
        Built::Target(target) => target.texture().clone();
    Material: Material, "a material", Built::Material(material) => material.clone();
    Layer: Layer, "a layer", Built::Layer(layer) => layer.clone();
    Shader: Shader, "a shader", Built::Shader(shader) => shader.clone();
    Light: Light, "a light", Built::Light(light) => *light;
    Movement: Movement, "a movement", Built::Movement(movement) => movement.clone();
    Blueprint: Frame, "a frame node", Built::Frame(frame) => frame.clone();
}

//! Kinds that read another file.

use std::path::PathBuf;

use daybook::glam::{Affine2, Vec2};
use daybook::mesh::{Model, Outline};
use daybook::paint::{Canvas, SvgReader};
use daybook::{Color, Image, Rect, Shader, frame};

use super::outlines::checked;
use crate::blueprint::Plan;
use crate::graph::Settings;
use crate::{Blueprint, Kind, Param, kinds};

/// Far more than a shader may have, so that [`Shader::new`] is the one to state its limit.
const MAX_SHADER_BYTES: u64 = 1 << 24;

pub(super) fn kinds() -> Vec<Kind> {
    let readers = kinds! {
        /// A model file, as one mesh with its colours and textures. An `actor` shows all of it, and
        /// so does a scene whose output it is.
        model[inputs](
            /// An OBJ, STL, PLY, glTF or GLB file.
            #[endings("obj", "stl", "ply", "gltf", "glb")]
            file: PathBuf,
        ) -> Model {
            let model = match inputs.model_root {
                Some(root) => Model::load_within(file, root)?,
                None => Model::load(file)?,
            };
            model.files().iter().for_each(|file| inputs.watch(file));
            model.warnings().iter().for_each(|warning| inputs.warn(warning));
            model
        }

        /// An SVG drawing, in 2D.
        svg[inputs](
            /// An SVG or SVGZ file.
            #[endings("svg", "svgz")]
            file: PathBuf,
            /// Left, top, width and height of what it is fitted into. By default, the whole
            /// picture.
            rect: Option<Rect>,
            /// The colour of an icon: of `currentColor`, and of shapes that have no fill of their
            /// own.
            color: Option<Color>,
        ) -> Blueprint {
            let reader = inputs.model_root.into_iter().fold(SvgReader::new(), SvgReader::with_root);
            let svg = color.into_iter().fold(reader, SvgReader::with_color).load(file)?;
            svg.files().iter().for_each(|file| inputs.watch(file));
            svg.warnings().iter().for_each(|warning| inputs.warn(warning));
            let size = svg.size();
            let make = move |_| {
                let svg = svg.clone();
                frame::draw(move |_, journal| {
                    let all = Rect::from_min_size(Vec2::ZERO, journal.size());
                    journal.draw_svg(&svg, rect.unwrap_or(all));
                })
            };
            Plan::of(Vec::new(), make).of_size(size).into()
        }

        /// What an SVG drawing fills and strokes, centred on the origin.
        svg_outline[inputs](
            /// An SVG or SVGZ file.
            #[endings("svg", "svgz")]
            file: PathBuf,
            /// The length of its longer side. By default, that which it has in the file, in pixels.
            size: Option<f32>,
        ) -> Outline {
            let svg = inputs
                .model_root
                .into_iter()
                .fold(SvgReader::new(), SvgReader::with_root)
                .load_outline(file)?;
            svg.files.iter().for_each(|file| inputs.watch(file));
            svg.warnings.iter().for_each(|warning| inputs.warn(warning));
            let [min, max] = svg.outline.bounds()?.ok_or("the drawing fills nothing")?;
            let scale = Affine2::from_scale(Vec2::splat(
                size.map_or(1.0, |size| size / (max - min).max_element()),
            ));
            checked(svg.outline.transform(scale * Affine2::from_translation(-min.midpoint(max))))?
        }

        /// An image file.
        image(
            /// A PNG or JPEG file.
            #[endings("png", "jpg", "jpeg")]
            file: PathBuf,
        ) -> Image {
            Image::load(file)?
        }

        /// Vertex and fragment hooks, for a `material`.
        shader(
            /// A WGSL file.
            #[endings("wgsl")]
            file: PathBuf,
            /// How far at most the vertex hook moves a vertex. Without it, nothing is culled.
            margin: Option<f32>,
        ) -> Shader {
            let in_file =
                |problem: &dyn std::fmt::Display| format!("{}: {problem}", file.display());
            if crate::stamps::file_size(&file)? > MAX_SHADER_BYTES {
                return Err(in_file(&"this is too long for a shader").into());
            }
            let bytes = daybook::read_file(&file).map_err(|error| in_file(&error))?;
            let shader = Shader::new(&encoding_rs::UTF_8.decode(&bytes).0);
            margin.into_iter().fold(shader.map_err(|error| in_file(&error))?, Shader::with_margin)
        }
    };
    readers.into_iter().chain([import()]).collect()
}

/// The graph follows the import, since the node's type depends on it.
fn import() -> Kind {
    let help = "A node of another scene file. It has the type that it has there.";
    let params = vec![
        Param::__new::<PathBuf>("file", "A scene file.", "").__with_endings(&["toml"]),
        Param::__new::<Option<String>>("node", "The node's name, if not that file's output.", ""),
        Param::__new::<Option<Settings>>("args", "Values for that file's `[params]`.", ""),
    ];
    Kind::__new("import", help, None, params, |inputs| inputs.imported())
}

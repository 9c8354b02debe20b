//! An MTL material becomes a colour and a surface. Nothing that is wrong with it stops the load.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use super::parse::Contents;
use super::statements::{Statements, without_comment};
use crate::files::assemble::color_range;
use crate::files::context::Context;
use crate::files::error::{Result, malformed};
use crate::files::text::{self, first_word, number, quoted};
use crate::files::textures::{TILED, Textures};
use crate::{AlphaMode, Color, Id, Image, Surface, Wrap};

/// A material, as it applies to faces.
#[derive(Clone, Copy)]
pub(super) struct Material {
    pub color: Color,
    pub surface: Option<Surface>,
    pub uv_scale: Vec2,
    pub uv_offset: Vec2,
}

impl Material {
    pub(super) const PLAIN: Self =
        Self { color: Color::WHITE, surface: None, uv_scale: Vec2::ONE, uv_offset: Vec2::ZERO };
}

/// A material, as its library states it.
#[derive(Default)]
struct Definition {
    library: PathBuf,
    diffuse: Option<Vec3>,
    dissolve: Option<f32>,
    transparency: Option<f32>,
    color_map: Option<Map>,
    alpha_map: Option<Map>,
    /// The statements that would change its look, and are not read.
    left_out: Vec<String>,
}

struct Map {
    file: String,
    scale: Vec2,
    offset: Vec2,
    clamp: bool,
}

/// The materials that `contents` uses, by their numbers, and the images that they refer to.
pub(super) fn load(
    contents: &Contents,
    context: &mut Context,
) -> Result<(Vec<Material>, Vec<Image>)> {
    let mut definitions = HashMap::new();
    let mut seen = HashSet::new();
    // Without all the libraries, an unknown material is no news.
    let mut has_every_library = !contents.libraries.is_empty();
    for name in contents.libraries.iter().flat_map(|arguments| library_names(arguments)) {
        let path = context.find_optional(&name, None);
        if !seen.insert(path.clone()) {
            continue;
        }
        if let Some(path) = path
            && let Some(bytes) = context.read_optional(&path)?
        {
            read_library(&text::decode(&bytes), &path, &mut definitions, context);
        } else {
            has_every_library = false;
        }
    }

    let mut used: Vec<_> = contents.materials.iter().collect();
    used.sort_by_key(|&(_, number)| number);
    let mut images = Images::default();
    let mut materials = Vec::new();
    for (name, _) in used {
        let definition = definitions.get(name).or_else(|| definitions.get(without_comment(name)));
        if definition.is_none() && has_every_library {
            context.note(format!("the material {} is not defined", quoted(name)));
        }
        let material = definition.map(|definition| definition.resolve(&mut images, context));
        materials.push(material.transpose()?.unwrap_or(Material::PLAIN));
    }
    Ok((materials, images.used))
}

/// Spaces separate the names of one `mtllib`, but names have spaces too, escaped or not. So a name
/// runs until `.mtl`.
fn library_names(arguments: &str) -> Vec<String> {
    let arguments = arguments.replace("\\ ", " ").replace('"', "");
    let ends_name = |word: &str| word.trim_end().to_ascii_lowercase().ends_with(".mtl");
    let words: Vec<&str> = arguments.split_inclusive(char::is_whitespace).collect();
    let names = words.split_inclusive(|word| ends_name(word));
    let names = names.map(|words| words.concat().trim().to_owned());
    names.take_while(|name| !name.is_empty() && !name.starts_with('#')).collect()
}

fn names_image(keyword: &str) -> bool {
    keyword.starts_with("map_") || ["bump", "decal", "disp", "norm", "refl"].contains(&keyword)
}

fn read_library(
    text: &str,
    path: &Path,
    definitions: &mut HashMap<String, Definition>,
    context: &mut Context,
) {
    let mut found: Vec<(String, Definition)> = Vec::new();
    for statement in Statements::new(text) {
        let (keyword, rest) = statement.split();
        if let Some(map) = names_image(&keyword).then(|| Map::parse(rest)).flatten() {
            context.mention(&map.file, Some(path));
        }
        if keyword == "newmtl" {
            found.push((rest.into(), Definition { library: path.into(), ..Definition::default() }));
        } else if let Some((_, definition)) = found.last_mut()
            && let Err(error) = definition.read(&keyword, rest)
        {
            context.note(error.at_line(statement.line).in_file(path).to_string());
        }
    }
    // The first definition of a name counts.
    for (name, definition) in found {
        definitions.entry(name).or_insert(definition);
    }
}

impl Definition {
    fn read(&mut self, keyword: &str, rest: &str) -> Result<()> {
        let numbers = || -> Result<Vec<f32>> {
            let words = without_comment(rest).split_whitespace().filter(|&word| word != "-halo");
            words.map(|word| Ok(number(word)? as f32)).collect()
        };
        match keyword {
            "kd" => {
                let rgb = match numbers()?[..] {
                    [grey] => [grey; 3],
                    [r, g, b, ..] => [r, g, b],
                    _ => return Err(malformed("a colour needs one number or three")),
                };
                self.diffuse = Some(Vec3::from(rgb) / color_range(rgb));
            }
            "d" => self.dissolve = numbers()?.first().copied(),
            "tr" => self.transparency = numbers()?.first().copied(),
            "map_kd" => self.color_map = Map::parse(rest),
            "map_d" => self.alpha_map = Map::parse(rest),
            "ke" if numbers().is_ok_and(|it| it.iter().any(|&it| it > 0.0)) => {
                self.left_out.push(keyword.into());
            }
            // Exporters repeat the colour map as the ambient one.
            "map_ka" => {}
            _ if names_image(keyword) => self.left_out.push(keyword.into()),
            _ => {}
        }
        Ok(())
    }

    fn resolve(&self, images: &mut Images, context: &mut Context) -> Result<Material> {
        for keyword in &self.left_out {
            context.note(format!("the materials' {} was left out", quoted(keyword)));
        }
        let mut load = |map: &Option<Map>| match map {
            Some(map) => images.textures.load(&map.file, Some(&self.library), context),
            None => Ok(None),
        };
        let (colors, alphas) = (load(&self.color_map)?, load(&self.alpha_map)?);
        // Maya writes black where a texture gives the colour, and MeshLab `Tr 1` for opaque.
        let diffuse = self.diffuse.filter(|&rgb| rgb != Vec3::ZERO || self.color_map.is_none());
        let opacity = self.dissolve.or(self.transparency.filter(|&t| t < 1.0).map(|t| 1.0 - t));
        let color = Color::from_vec4(diffuse.unwrap_or(Vec3::ONE).extend(opacity.unwrap_or(1.0)));

        let blends = color.a < 255 || alphas.is_some();
        let map = self.color_map.as_ref().or(self.alpha_map.as_ref());
        let wrap = if map.is_some_and(|map| map.clamp) { Wrap::Clamp } else { Wrap::Repeat };
        let surface = Surface {
            texture: images.number(colors, alphas)?,
            sampler: TILED.with_wrap(wrap, wrap),
            alpha_mode: if blends { AlphaMode::Blend } else { AlphaMode::Opaque },
            // The format has no word for sides, and its users expect to see both.
            double_sided: true,
            hides_back: false,
        };
        Ok(Material {
            color,
            surface: (blends || surface.texture.is_some()).then_some(surface),
            uv_scale: map.map_or(Vec2::ONE, |map| map.scale),
            uv_offset: map.map_or(Vec2::ZERO, |map| map.offset),
        })
    }
}

impl Map {
    /// Reads options such as `-s 2 2`, and then a name that may have spaces.
    fn parse(mut rest: &str) -> Option<Self> {
        let (mut scale, mut offset, mut clamp) = ([1.0; 3], [0.0; 3], false);
        loop {
            let (option, mut after) = first_word(rest);
            let numbers: &mut [f32] = match option {
                "-s" => &mut scale,
                "-o" => &mut offset,
                "-t" | "-mm" | "-bm" | "-boost" | "-texres" => &mut [0.0; 3],
                "-clamp" | "-blendu" | "-blendv" | "-cc" | "-imfchan" | "-type" | "-colorspace" => {
                    let value;
                    (value, after) = first_word(after);
                    clamp |= option == "-clamp" && value == "on";
                    &mut []
                }
                _ => break,
            };
            for slot in numbers {
                let (word, next) = first_word(after);
                let Ok(value) = word.parse() else { break };
                (*slot, after) = (value, next);
            }
            rest = after;
        }
        // `Map #3.png` is a name, and `map.png # wood` is a name and a comment.
        let uncommented = without_comment(rest);
        let file = if uncommented.contains('.') { uncommented } else { rest };
        let (scale, offset) = (Vec2::from_slice(&scale), Vec2::from_slice(&offset));
        (!file.is_empty()).then(|| Self { file: file.into(), scale, offset, clamp })
    }
}

/// The model's images: one for each pair of a colour map and an alpha map.
#[derive(Default)]
struct Images {
    textures: Textures,
    used: Vec<Image>,
    numbers: HashMap<[Option<Id>; 2], usize>,
}

impl Images {
    fn number(&mut self, colors: Option<Image>, alphas: Option<Image>) -> Result<Option<usize>> {
        let key = [&colors, &alphas].map(|image| image.as_ref().map(Image::id));
        if !self.numbers.contains_key(&key) {
            let image = match (colors, alphas) {
                (None, None) => return Ok(None),
                (Some(colors), None) => colors,
                (Some(colors), Some(_)) if key[0] == key[1] => colors,
                (colors, Some(alphas)) => self.textures.count(with_alpha(colors, &alphas))?,
            };
            self.numbers.insert(key, self.used.len());
            self.used.push(image);
        }
        Ok(self.numbers.get(&key).copied())
    }
}

/// `colors`, or white, with its opacity from the alpha of `alphas`, or failing that from its grey.
fn with_alpha(colors: Option<Image>, alphas: &Image) -> Image {
    let has_alpha = alphas.rgba().iter().skip(3).step_by(4).any(|&alpha| alpha < 255);
    let size_px = colors.as_ref().unwrap_or(alphas).size_px();
    let image = Image::from_fn(size_px, |x, y| {
        let at = glam::U64Vec2::new(x.into(), y.into()) * alphas.size_px().as_u64vec2();
        let at = (at / size_px.as_u64vec2()).as_uvec2();
        let mask = alphas.pixel(at.x, at.y);
        let color = colors.as_ref().map_or(Color::WHITE, |colors| colors.pixel(x, y));
        Color { a: if has_alpha { mask.a } else { mask.g }, ..color }
    });
    image.expect("the size is that of an existing image")
}

//! PLY leaves the names of its columns to convention. This finds the ones that scanners, MeshLab,
//! Blender and CloudCompare use, in any order and of any type, and passes over the rest.

mod table;
mod write;

use glam::{DVec3, Vec2, Vec3, Vec4};
use ply_rs_bw::ply::{ElementDef, Encoding, PropertyType, ScalarType};

use self::table::{Body, Row, index};
pub(super) use self::write::write;
use super::assemble::{
    SHORT_FACES, check_vertices, color_range, end_face, flip_v, into_mesh, loose_elements,
};
use super::context::Context;
use super::error::{Result, malformed};
use super::origin::recentred;
use super::text::{self, Lines};
use super::textures::{TILED, Textures};
use crate::data::block::Block;
use crate::{AlphaMode, Color, Elements, ModelData, Primitive, Surface};

const NORMALS: [[&str; 3]; 2] = [["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]];
const UVS: [[&str; 2]; 4] =
    [["s", "t"], ["u", "v"], ["texture_u", "texture_v"], ["texture_s", "texture_t"]];
const COLORS: [[&str; 3]; 3] =
    [["red", "green", "blue"], ["r", "g", "b"], ["diffuse_red", "diffuse_green", "diffuse_blue"]];
const ALPHAS: [[&str; 1]; 3] = [["alpha"], ["a"], ["diffuse_alpha"]];

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<ModelData> {
    // A binary body may follow a UTF-8 mark, but a file with a UTF-16 mark is all text.
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let marked = encoding_rs::Encoding::for_bom(bytes).map(|_| text::decode(bytes));
    let (header, body) = table::split(marked.as_ref().map_or(bytes, |text| text.as_bytes()))?;
    let header_text = text::decode(header);
    let header_lines = Lines::new(&header_text).last().map_or(0, |(number, _)| number);
    let (header, texture_files) = table::parse_header(&header_text, context)?;
    if marked.is_some() && header.encoding != Encoding::Ascii {
        return Err(malformed("this binary file was saved as text, which ruined its numbers"));
    }
    let body_text = (header.encoding == Encoding::Ascii).then(|| text::decode(body));
    let mut body = match &body_text {
        Some(text) => Body::Text { lines: Lines::new(text), header_lines },
        None => Body::Binary { bytes: body, encoding: header.encoding },
    };

    let vertex_count = header.elements.get("vertex").map_or(0, |element| element.count);
    let mut tables = Tables { vertex_count, ..Tables::default() };
    for element in header.elements.values().filter(|element| element.count > 0) {
        match element.name.as_str() {
            "vertex" => tables.read_vertices(element, &mut body)?,
            "face" => tables.read_faces(element, &mut body)?,
            "tristrips" => tables.read_strips(element, &mut body)?,
            "edge" => tables.read_edges(element, &mut body)?,
            _ => body.read(element, |_| Ok(()))?,
        }
    }
    if !body.is_finished() {
        context.note("data after the last element that the header declares was left out");
    }
    if tables.has_short_faces {
        context.note(SHORT_FACES);
    }
    tables.into_model(&texture_files, context)
}

/// A column with one number in each row.
#[derive(Clone, Copy)]
struct Column {
    index: usize,
    /// The value that stands for 1 in a colour or a texture coordinate.
    one: f32,
}

impl Column {
    /// The columns of the first set of names that `element` has in full.
    fn find<const N: usize>(element: &ElementDef, spellings: &[[&str; N]]) -> Option<[Self; N]> {
        let column = |name: &&str| {
            let (index, _, property) = element.properties.get_full(*name)?;
            let one = match property.data_type {
                PropertyType::List(..) => return None,
                PropertyType::Scalar(ScalarType::UChar) => 255.0,
                PropertyType::Scalar(ScalarType::UShort) => 65535.0,
                PropertyType::Scalar(_) => 1.0,
            };
            Some(Self { index, one })
        };
        let columns = |names: &[&str; N]| names.iter().map(column).collect::<Option<Vec<_>>>();
        spellings.iter().find_map(|names| columns(names)?.try_into().ok())
    }

    fn value(self, row: &Row) -> f32 {
        row.values(self.index)[0] as f32
    }

    fn fraction(self, row: &Row) -> f32 {
        self.value(row) / self.one
    }
}

fn find_list(element: &ElementDef, names: &[&str]) -> Option<usize> {
    let mut found = names.iter().filter_map(|name| element.properties.get_full(*name));
    found.find(|(.., list)| matches!(list.data_type, PropertyType::List(..))).map(|found| found.0)
}

fn corner_list(element: &ElementDef) -> Result<usize> {
    let missing = || malformed(format!("`{}` has no list `vertex_indices`", element.name));
    find_list(element, &["vertex_indices", "vertex_index"]).ok_or_else(missing)
}

/// Reads a row's colour, if the element has one. Without an alpha column, alpha is zero.
fn color_reader(element: &ElementDef) -> impl Fn(&Row) -> Option<Vec4> + use<> {
    let (rgb, alpha) = (Column::find(element, &COLORS), Column::find(element, &ALPHAS));
    move |row| {
        let alpha = alpha.map_or(0.0, |[alpha]| alpha.fraction(row));
        Some(Vec3::from(rgb?.map(|column| column.fraction(row))).extend(alpha))
    }
}

fn quantize(colors: Vec<Vec4>) -> Vec<Color> {
    let range = color_range(colors.iter().map(|color| color.truncate().max_element()));
    let alpha_range = color_range(colors.iter().map(|color| color.w));
    // Scanners that have no use for alpha leave it at zero.
    let has_alpha = colors.iter().any(|color| color.w > 0.0);
    let alpha = |color: Vec4| if has_alpha { color.w / alpha_range } else { 1.0 };
    colors.into_iter().map(|c| Color::from_vec4((c.truncate() / range).extend(alpha(c)))).collect()
}

/// What has been read. Faces may come before their vertices.
#[derive(Default)]
struct Tables {
    block: Block,
    /// As declared; reading fails unless there are as many.
    vertex_count: usize,
    positions: Vec<DVec3>,
    /// The two vertices of each edge.
    lines: Vec<u32>,
    vertex_colors: Vec<Vec4>,
    face_colors: Vec<Vec4>,
    /// MeshLab writes -1 for a face without a texture.
    face_textures: Vec<Option<u32>>,
    corner_uvs: Vec<Vec2>,
    has_short_faces: bool,
}

impl Tables {
    fn read_vertices(&mut self, element: &ElementDef, body: &mut Body) -> Result<()> {
        check_vertices(element.count as u64)?;
        let position = Column::find(element, &[["x", "y", "z"]])
            .ok_or_else(|| malformed("`vertex` needs the properties x, y and z"))?;
        let (normal, uv) = (Column::find(element, &NORMALS), Column::find(element, &UVS));
        let color = color_reader(element);
        let data = &mut self.block.vertices;
        body.read(element, |row| {
            let vector = |columns: [Column; 3]| Vec3::from(columns.map(|column| column.value(row)));
            self.positions.push(position.map(|column| row.values(column.index)[0]).into());
            data.normals.extend(normal.map(vector));
            data.uvs.extend(uv.map(|uv| flip_v(uv.map(|column| column.fraction(row)).into())));
            self.vertex_colors.extend(color(row));
            Ok(())
        })
    }

    fn read_faces(&mut self, element: &ElementDef, body: &mut Body) -> Result<()> {
        let (corners, uvs) = (corner_list(element)?, find_list(element, &["texcoord"]));
        let (color, texture) = (color_reader(element), Column::find(element, &[["texnumber"]]));
        body.read(element, |row| {
            let corners = row.values(corners);
            if corners.len() < 3 {
                self.has_short_faces = true;
                return Ok(());
            }
            self.push_face(corners)?;
            self.face_colors.extend(color(row));
            self.face_textures
                .extend(texture.map(|[number]| u32::try_from(number.value(row) as i64).ok()));
            if let Some(uvs) = uvs {
                let given = row.values(uvs).as_chunks().0.iter();
                let given = given.map(|&[u, v]| flip_v(Vec2::new(u as f32, v as f32)));
                let padded = given.chain(std::iter::repeat(Vec2::ZERO));
                self.corner_uvs.extend(padded.take(corners.len()));
            }
            Ok(())
        })
    }

    fn read_edges(&mut self, element: &ElementDef, body: &mut Body) -> Result<()> {
        let ends = Column::find(element, &[["vertex1", "vertex2"]]);
        body.read(element, |row| {
            for end in ends.into_iter().flatten() {
                self.lines.push(self.vertex("an edge", row.values(end.index)[0])?);
            }
            Ok(())
        })
    }

    fn vertex(&self, user: &str, number: f64) -> Result<u32> {
        let (vertex, count) = (index(number)?, self.vertex_count);
        if vertex as usize >= count {
            let problem = format!("{user} uses vertex {vertex}, but there are only {count}");
            return Err(malformed(problem + ", counted from 0"));
        }
        Ok(vertex)
    }

    /// Triangle strips separated by -1, as in the larger Stanford scans.
    fn read_strips(&mut self, element: &ElementDef, body: &mut Body) -> Result<()> {
        let corners = corner_list(element)?;
        body.read(element, |row| {
            for strip in row.values(corners).split(|&index| index == -1.0) {
                for (step, &[a, b, c]) in strip.array_windows().enumerate() {
                    if a != b && b != c && a != c {
                        self.push_face(&if step % 2 == 0 { [a, b, c] } else { [b, a, c] })?;
                    }
                }
            }
            Ok(())
        })
    }

    fn push_face(&mut self, corners: &[f64]) -> Result<()> {
        end_face(&mut self.block.ends, corners.len())?;
        for &corner in corners {
            self.block.vertices.indices.push(self.vertex("a face", corner)?);
        }
        Ok(())
    }

    fn into_model(self, texture_files: &[String], context: &mut Context) -> Result<ModelData> {
        let mut block = self.block;
        let origin;
        (origin, block.vertices.positions) = recentred(&{ self.positions });
        block.vertices.colors = quantize(self.vertex_colors);
        let is_cloud = block.len() == 0 && self.lines.is_empty() && !self.has_short_faces;
        let loose = match is_cloud {
            true => loose_elements(
                &block.vertices,
                &Vec::from_iter(0..self.vertex_count as u32),
                Elements::Points,
            )?,
            false => loose_elements(&block.vertices, &self.lines, Elements::Lines)?,
        };
        // Strips beside faces have none of the faces' columns, which are then of no use.
        if block.vertices.colors.is_empty() && self.face_colors.len() == block.len() {
            let colors = quantize(self.face_colors);
            block.vertices.colors = block.split_by_face(0, |face| colors[face.index() as usize]);
        }
        if self.corner_uvs.len() == block.vertices.indices.len() {
            block.vertices.uvs.clear();
            block.vertices.uvs = block.split(&self.corner_uvs);
        }

        let blends = block.vertices.colors.iter().any(|color| color.a < 255);
        let alpha_mode = if blends { AlphaMode::Blend } else { AlphaMode::Opaque };
        let plain =
            Surface { sampler: TILED, alpha_mode, double_sided: true, ..Surface::default() };
        let (mut textures, mut images, mut surfaces) = (Textures::default(), vec![], vec![]);
        for name in texture_files {
            let image = textures.load(name, None, context)?;
            surfaces.push(image.is_some().then_some(plain.with_texture(images.len())));
            images.extend(image);
        }
        let face_textures =
            if self.face_textures.is_empty() { vec![Some(0)] } else { self.face_textures };
        for (face, texture) in face_textures.into_iter().enumerate().take(block.len()) {
            let textured = texture.and_then(|number| *surfaces.get(number as usize)?);
            block.change_surface(face, textured.or(blends.then_some(plain)));
        }
        let faces = Primitive::new(into_mesh(block, images)?, None);
        Ok(ModelData::of_primitives([faces].into_iter().chain(loose).collect(), origin))
    }
}

//! What a mesh brings along: colours, surfaces, array layers and a morph target.

use daybook::glam::camera::rh::proj::directx::perspective;
use daybook::glam::{Mat4, UVec2, Vec2};
use daybook::mesh::{AlphaMode, Buffers, Surface, join};
use daybook::{
    Batching, Color, Image, Material, Mesh, PixelFormat, Projection, Rect, Sampler, Texture,
    VertexArray, Wrap,
};

use super::props::{
    area, art, art_bytes, art_image, cell, corners, panel, panel_buffers, shift, under,
};
use crate::support::Rig;

fn bake(buffers: Buffers) -> VertexArray {
    Mesh::from_buffers(buffers).unwrap().bake().unwrap()
}

fn surfaced(rect: Rect, surface: Surface, image: Option<Image>) -> Mesh {
    let mut buffers = panel_buffers(rect);
    buffers.surfaces = vec![if image.is_some() { surface.with_texture(0) } else { surface }];
    buffers.face_surfaces = vec![0];
    buffers.textures.extend(image);
    Mesh::from_buffers(buffers).unwrap()
}

#[test]
fn each_part_draws_with_its_own_texture_and_sampler() {
    let surface = |wrap| Surface::default().with_sampler(Sampler::NEAREST.with_wrap(wrap, wrap));
    let mut repeated = panel_buffers(area(2, 0, 4, 1));
    repeated.vertices.uvs.iter_mut().for_each(|uv| *uv *= 2.0);
    (repeated.surfaces, repeated.face_surfaces) =
        (vec![surface(Wrap::Repeat).with_texture(0)], vec![0]);
    repeated.textures = vec![art_image(&["BW"])];
    let model = surfaced(area(0, 0, 2, 1), surface(Wrap::Clamp), Some(art_image(&["RG"])))
        .join(Mesh::from_buffers(repeated).unwrap())
        .join(panel(cell(6, 0)).color(Color::CYAN));
    let model = model.bake().unwrap();
    let pictures = Rig::new().render([7, 3], |journal| {
        journal.set_material(&Material::opaque());
        journal.draw_mesh(&model, Color::WHITE);
        journal.translate(Vec2::Y);
        journal.draw_mesh(&model, Color::YELLOW);
        journal.translate(Vec2::Y);
        journal.draw_posed(daybook::Posed::from(&model).with_part(1), Color::WHITE);
    });
    pictures.assert_art(&["RGBWBWC", "RGKYKYG", "..BWBW."]);
}

#[test]
fn alpha_modes_ignore_cut_or_blend_the_alpha_of_textures_and_colours() {
    const ALPHAS: [u8; 4] = [0, 101, 102, 255];
    let red = |x: usize| Color::rgba(255, 0, 0, ALPHAS[x]);
    let image = Image::from_fn(UVec2::new(4, 1), |x, _| red(x as usize)).unwrap();
    let mut rig = Rig::new();
    for (mode, row) in [
        (AlphaMode::Opaque, [0xff0000ff; 4]),
        (AlphaMode::Mask(102), [0x0000ffff, 0x0000ffff, 0xff0000ff, 0xff0000ff]),
        (AlphaMode::Blend, [0x0000ffff, 0x65009aff, 0x660099ff, 0xff0000ff]),
    ] {
        let surface = Surface::default().with_sampler(Sampler::NEAREST).with_alpha_mode(mode);
        let colored = (0..4).map(|x| surfaced(cell(x, 1), surface, None).color(red(x as usize)));
        let meshes = [surfaced(area(0, 0, 4, 1), surface, Some(image.clone())), join(colored)];
        let meshes = meshes.map(|mesh| mesh.bake().unwrap());
        for material in [Material::opaque(), Material::new()] {
            let pictures = rig.render([4, 2], |journal| {
                journal.clear(Color::BLUE);
                journal.set_material(&material);
                meshes.iter().for_each(|mesh| journal.draw_mesh(mesh, Color::WHITE));
            });
            pictures.assert_pixels(&row.repeat(2));
        }
    }
}

#[test]
fn an_opaque_surface_still_fades_with_the_draw_colour() {
    let mesh = surfaced(Rect::UNIT, Surface::default(), Some(art_image(&["R"]))).bake().unwrap();
    let pictures = Rig::new().render([1, 1], |journal| {
        journal.clear(Color::WHITE);
        journal.draw_mesh(&mesh, Color::WHITE.with_alpha(0.5));
    });
    pictures.assert_pixel(0, 0, 0xff8080ff);
}

#[test]
fn only_a_double_sided_surface_shows_its_back() {
    let sided = |x, both| surfaced(cell(x, 0), Surface::default().with_double_sided(both), None);
    let mesh = sided(0, false).join(sided(1, true)).bake().unwrap();
    let pictures = Rig::new().render([2, 2], |journal| {
        journal.set_material(&Material::opaque());
        journal.draw_mesh(&mesh, Color::RED);
        journal.transform(shift(0.0, 2.0, 0.0) * Mat4::from_rotation_x(std::f32::consts::PI));
        journal.draw_mesh(&mesh, Color::GREEN);
    });
    pictures.assert_art(&["RR", ".G"]);
}

#[test]
fn the_third_texture_coordinate_counts_layers_from_the_views() {
    let array = Texture::array([1, 1], 3, PixelFormat::Rgba8, &art_bytes(&["RGB"])).unwrap();
    let on_layer = |layer: i32| {
        let mut buffers = panel_buffers(cell(layer, 0));
        buffers.vertices.uv_layers = vec![layer as f32; 4];
        Mesh::from_buffers(buffers).unwrap()
    };
    let mesh = join((0..3).map(on_layer)).bake().unwrap();
    let pictures = Rig::new().render([3, 3], |journal| {
        for texture in [array.clone(), array.layer(1).unwrap(), art(&["W"])] {
            journal.draw_mesh(&mesh, &texture);
            journal.translate(Vec2::Y);
        }
    });
    pictures.assert_art(&["RGB", "GBB", "WWW"]);
}

#[test]
fn each_draw_of_a_morph_has_its_own_weight_and_is_not_culled_by_where_it_starts() {
    let mut buffers = panel_buffers(cell(-2, 0));
    buffers.vertices.end_positions = corners(area(2, 0, 3, 1)).map(|end| end.extend(0.0)).to_vec();
    let (morph, still) = (bake(buffers), panel(cell(0, 0)).bake().unwrap());
    let pictures = Rig::new().render([9, 5], |journal| {
        for (mesh, weight) in [(&morph, 0.0), (&morph, 0.5), (&morph, 1.0), (&still, 1.0)] {
            journal.draw_morph(mesh, weight, Color::RED);
            journal.translate(Vec2::Y);
        }
        // A weight beyond 1 goes on in the same direction, here into a clip that neither end meets.
        journal.push_clip(area(7, 0, 2, 1));
        journal.draw_morph(&morph, 2.0, Color::GREEN);
    });
    pictures.assert_art(&[".........", "RR.......", "..RRR....", "R........", ".......GG"]);
}

#[test]
fn interleaved_opaque_meshes_become_one_draw_each_and_the_nearest_wins() {
    let meshes = [Color::RED, Color::GREEN]
        .map(|color| panel(area(0, 0, 2, 1)).color(color).bake().unwrap());
    Rig::new().each([7, 1], |canvas| {
        canvas.journal.set_material(&Material::opaque());
        for (x, z) in [3.0, 1.0, 2.0, 5.0, 4.0, 6.0].into_iter().enumerate() {
            under(&mut canvas.journal, shift(x as f32, 0.0, z), |journal| {
                journal.draw_mesh(&meshes[x % 2], Color::WHITE);
            });
        }
        let is_merged = canvas.journal.options().batching == Batching::Merged;
        assert_eq!(canvas.flush().draw_calls, if is_merged { 2 } else { 6 });
        canvas.read_back(None).assert_art(&["RRRGGGG"]);
    });
}

#[test]
fn textures_are_right_in_perspective_also_on_what_reaches_behind_the_eye() {
    // A floor one unit below the eye, from 2 behind it to 6 in front, in bands 2 deep.
    let floor = shift(0.0, -1.0, 0.0) * Mat4::from_rotation_x(-std::f32::consts::FRAC_PI_2);
    let bands = art(&["W", "R", "G", "B"]);
    let pictures = Rig::new().render_forms([3, 20], |journal, form| {
        let lens = perspective(std::f32::consts::FRAC_PI_2, 1.0, 0.1, 100.0);
        journal.set_projection(Projection::new(lens, Mat4::IDENTITY));
        under(journal, floor, |journal| form.draw(journal, area(-9, -2, 18, 8), &bands));
    });
    pictures.assert_where(|_, y| {
        let distance = 10.0 / (y as f32 - 9.5);
        let band = [0xff0000ff, 0x00ff00ff, 0x0000ffff]
            .get(distance as usize / 2)
            .filter(|_| distance > 0.0);
        // The edge of a band is at the very centre of one row.
        (distance != 4.0).then(|| band.copied().unwrap_or(0))
    });
}

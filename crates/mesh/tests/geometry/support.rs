//! Ways to read a mesh, and checks that several kinds of test share.

use std::collections::HashMap;
use std::ops::Range;

use daybook_mesh::glam::{UVec2, Vec2, Vec3};
use daybook_mesh::{Color, FaceCollection, Image, Mesh, Surface, VertexData};

/// Everything that can be asked about one corner.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Answers {
    pub position: Vec3,
    pub end_position: Option<Vec3>,
    pub normal: Option<Vec3>,
    pub color: Option<Color>,
    pub uv: Option<Vec2>,
    pub uv_layer: Option<f32>,
    pub floats: Vec<(u32, f32)>,
    pub ints: Vec<(u32, i32)>,
    pub surface: Option<Surface>,
}

impl Answers {
    pub(crate) fn asked(mesh: &Mesh, face: u64, corner: usize) -> Self {
        let channels = mesh.channels();
        let float = |id| (id, mesh.float_attribute_at(face, corner, id).unwrap());
        let int = |id| (id, mesh.int_attribute_at(face, corner, id).unwrap());
        Self {
            position: mesh.position_at(face, corner),
            end_position: mesh.end_position_at(face, corner),
            normal: mesh.normal_at(face, corner),
            color: mesh.color_at(face, corner),
            uv: mesh.uv_at(face, corner),
            uv_layer: mesh.uv_layer_at(face, corner),
            floats: channels.float_attributes.into_iter().map(float).collect(),
            ints: channels.int_attributes.into_iter().map(int).collect(),
            surface: mesh.face_surface(face),
        }
    }

    pub(crate) fn stored(data: &VertexData, vertex: u32, surface: Option<Surface>) -> Self {
        let at = vertex as usize;
        Self {
            position: data.positions[at],
            end_position: data.end_positions.get(at).copied(),
            normal: data.normals.get(at).copied(),
            color: data.colors.get(at).copied(),
            uv: data.uvs.get(at).copied(),
            uv_layer: data.uv_layers.get(at).copied(),
            floats: data.float_attributes.iter().map(|(id, all)| (*id, all[at])).collect(),
            ints: data.int_attributes.iter().map(|(id, all)| (*id, all[at])).collect(),
            surface,
        }
    }
}

/// Each face's corners, asked for one at a time.
pub(crate) fn by_corner(mesh: &Mesh, faces: Range<u64>) -> Vec<Vec<Answers>> {
    let corners = |face| (0..mesh.corner_count(face)).map(move |c| Answers::asked(mesh, face, c));
    faces.map(|face| corners(face).collect()).collect()
}

/// Each face's corners, through the bulk path.
pub(crate) fn in_bulk(mesh: &Mesh, faces: Range<u64>) -> Vec<Vec<Answers>> {
    let bulk = mesh.faces(faces).unwrap();
    let mut vertices = bulk.vertices.indices.iter();
    let faces = bulk.corner_counts.iter().enumerate().map(|(face, &count)| {
        let surface = bulk.face_surfaces.get(face).and_then(|&n| bulk.surfaces.get(n as usize));
        let corners = vertices.by_ref().take(count as usize);
        corners.map(|&vertex| Answers::stored(&bulk.vertices, vertex, surface.copied())).collect()
    });
    faces.collect()
}

/// The corners of each baked triangle.
pub(crate) fn triangles(mesh: &Mesh) -> Vec<[Answers; 3]> {
    let baked = mesh.bake().unwrap();
    let data = &baked.data().unwrap();
    let parts = baked.parts().iter().flat_map(|part| {
        let indices = &data.indices[part.indices.start as usize..part.indices.end as usize];
        let triangles = indices.as_chunks::<3>().0.iter();
        triangles.map(|triangle| triangle.map(|v| Answers::stored(data, v, part.surface)))
    });
    parts.collect()
}

/// A triangle's normal times its area.
pub(crate) fn area_vector([a, b, c]: &[Answers; 3]) -> Vec3 {
    (b.position - a.position).cross(c.position - a.position) / 2.0
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64, relative: f64) {
    assert!((found - expected).abs() <= relative * expected.abs(), "{found} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_at(found: Vec3, expected: Vec3) {
    assert!(found.abs_diff_eq(expected, 1e-5), "{found} is not {expected}");
}

/// Every normal has length 1, and is within `least_cos` of its triangle's.
#[track_caller]
pub(crate) fn assert_normals_follow_winding(name: &str, mesh: &Mesh, least_cos: f32) {
    for triangle in triangles(mesh) {
        for normal in triangle.iter().map(|corner| corner.normal.unwrap()) {
            assert!((normal.length() - 1.0).abs() < 1e-5, "{name}: {normal} is not unit");
            let facing = area_vector(&triangle).normalize();
            assert!(normal.dot(facing) >= least_cos, "{name}: {normal} on a face turned {facing}");
        }
    }
}

/// How many edges have no partner that runs the other way between exactly the same points.
pub(crate) fn open_edges(mesh: &Mesh) -> u32 {
    let mut balance = HashMap::<_, i32>::new();
    for triangle in triangles(mesh) {
        // Adding zero makes -0 and 0 the same bits.
        let [a, b, c] = triangle.map(|corner| (corner.position + 0.0).to_array().map(f32::to_bits));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    balance.values().map(|excess| excess.unsigned_abs()).sum()
}

/// The text of the error that baking gives.
#[track_caller]
pub(crate) fn failure(mesh: &Mesh) -> String {
    mesh.bake().unwrap_err().to_string()
}

pub(crate) fn swatch(color: Color) -> Image {
    Image::from_fn(UVec2::ONE, |_, _| color).unwrap()
}

/// The faces of a mesh and nothing but their positions, through the three required methods.
pub(crate) struct Bare(pub Mesh);

impl FaceCollection for Bare {
    fn face_count(&self) -> u64 {
        self.0.face_count()
    }

    fn corner_count(&self, face: u64) -> usize {
        self.0.corner_count(face)
    }

    fn position_at(&self, face: u64, corner: usize) -> Vec3 {
        self.0.position_at(face, corner)
    }
}

pub(crate) const L_SHAPE: [Vec2; 6] = [
    Vec2::new(0.0, 0.0),
    Vec2::new(3.0, 0.0),
    Vec2::new(3.0, 1.0),
    Vec2::new(1.0, 1.0),
    Vec2::new(1.0, 4.0),
    Vec2::new(0.0, 4.0),
];

/// `count` points counter-clockwise around the origin.
pub(crate) fn circle(radius: f32, count: u32) -> Vec<Vec2> {
    let angle = |step| step as f32 / count as f32 * std::f32::consts::TAU;
    (0..count).map(|step| Vec2::from_angle(angle(step)) * radius).collect()
}

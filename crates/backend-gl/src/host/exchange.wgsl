// Covers the viewport with a texture, pixel for pixel. FLIP and LINEARIZE are put in front.

@group(1) @binding(0) var picture: texture_2d<f32>;

@vertex
fn db_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.5, 1.0);
}

@fragment
fn db_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    var pixel = vec2i(position.xy);
    if FLIP {
        pixel.y = i32(textureDimensions(picture).y) - 1 - pixel.y;
    }
    let color = textureLoad(picture, pixel, 0);
    if !LINEARIZE {
        return color;
    }
    // The framebuffer encodes what it is given. Added light has colour above its alpha.
    let weight = max(max(color.r, color.g), max(color.b, max(color.a, 1.0 / 255.0)));
    let srgb = color.rgb / weight;
    let curve = pow((srgb + 0.055) / 1.055, vec3f(2.4));
    return vec4f(select(curve, srgb / 12.92, srgb <= vec3f(0.04045)) * weight, color.a);
}

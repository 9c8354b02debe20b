// Draws that cover a whole target with one triangle, at the far plane.

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var source_sampler: sampler;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Fragment {
    let uv = vec2(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Fragment(vec4(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 1.0, 1.0), uv);
}

fn texel(in: Fragment) -> vec4<f32> {
    return textureLoad(source, vec2<i32>(in.position.xy), 0);
}

fn linear_from_srgb(srgb: vec3<f32>) -> vec3<f32> {
    return select(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, srgb <= vec3(0.04045));
}

@fragment
fn white() -> @location(0) vec4<f32> {
    return vec4(1.0);
}

@fragment
fn downsample(in: Fragment) -> @location(0) vec4<f32> {
    return textureSampleLevel(source, source_sampler, in.uv, 0.0);
}

@fragment
fn stored(in: Fragment) -> @location(0) vec4<f32> {
    return texel(in);
}

@fragment
fn decoded(in: Fragment) -> @location(0) vec4<f32> {
    let color = texel(in);
    return vec4(linear_from_srgb(color.rgb), color.a);
}

// The source's share of what is behind it, in linear light: what it gives over white when blended
// in sRGB space, less what it gives over black.
@fragment
fn transmittance(in: Fragment) -> @location(0) vec4<f32> {
    let color = texel(in);
    let over_white = min(color.rgb + (1.0 - color.a), vec3(1.0));
    return vec4(linear_from_srgb(over_white) - linear_from_srgb(color.rgb), 1.0 - color.a);
}

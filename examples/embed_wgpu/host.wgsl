// The host's own content: a backdrop before Daybook draws, and a vignette after.

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Fragment {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Fragment(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 1.0, 1.0), uv);
}

@fragment
fn backdrop(in: Fragment) -> @location(0) vec4f {
    let square = vec2u(in.position.xy / 40.0);
    let shade = 1.0 - 0.15 * f32((square.x + square.y) & 1u);
    return vec4f(mix(vec3f(0.1, 0.3, 0.45), vec3f(0.4, 0.2, 0.45), in.uv.y) * shade, 1.0);
}

@fragment
fn vignette(in: Fragment) -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, smoothstep(0.4, 0.85, distance(in.uv, vec2f(0.5))));
}

// A vertex in local space, after morphing. The colour is premultiplied.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    color: vec4f,
    uv: vec2f,
    custom: vec4f,
}

// The colour is premultiplied: after the layers, before the alpha test, lighting and fog.
struct Fragment {
    color: vec4f,
    position: vec3f,
    world_position: vec3f,
    normal: vec3f,
    uv: vec2f,
    custom: vec4f,
}

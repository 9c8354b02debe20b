struct Uniforms { gain: f32 }

fn fragment(f: Fragment) -> vec4f {
    return vec4f(f.color.rgb * uniforms.gain, f.color.a);
}

//! Whatever `Shader::new` accepts must compile on every driver, and mean the same on each.
//!
//! Each row is a WGSL expression and its value. `x` is 0.5, `n` is -7 and `u` is 7, but all come
//! from a uniform, so that the driver does the work and not naga's constant folding.

use daybook::{Blend, Color, Material, Shader};

use super::props::area;
use crate::support::Rig;

const PORTABLE_FUNCTIONS: &str =
    include_str!("../../../crates/journal/src/hook/portable_functions.txt");

/// Evaluates each row in the vertex hook and in the fragment hook.
#[track_caller]
fn check(declarations: &str, rows: &[(&str, f32)]) {
    let cases = String::from_iter(rows.iter().enumerate().map(|(index, (expression, value))| {
        format!("case {index}: {{ return abs(f32({expression}) - ({value:?})) < 0.002; }}\n")
    }));
    let shader = Shader::new(&format!(
        "struct Uniforms {{ half: f32 }}
        {declarations}
        fn holds(row: i32) -> bool {{
            let x = uniforms.half;
            let n = i32(x * -14.0);
            let u = u32(-n);
            switch row {{ {cases} default: {{ return false; }} }}
        }}
        fn vertex(v: Vertex) -> Vertex {{
            var out = v;
            out.custom.x = f32(holds(i32(round(v.color.r * 255.0))));
            return out;
        }}
        fn fragment(f: Fragment) -> vec4f {{ return vec4f(f.custom.x, f32(holds(i32(f.position.x))), 0.0, 1.0); }}"
    ));
    let shader = shader.unwrap_or_else(|error| panic!("{error}"));
    let pictures = Rig::new().render([rows.len() as u32, 1], |journal| {
        journal.set_material(&Material::new().with_blend(Blend::REPLACE).with_shader(&shader));
        journal.set_uniform(&shader, "half", 0.5).unwrap();
        (0..rows.len())
            .for_each(|x| journal.draw_rect(area(x as i32, 0, 1, 1), Color::rgb(x as u8, 0, 0)));
    });
    let mut wrong = Vec::new();
    for picture in pictures.iter() {
        let failing = (0..).zip(rows).filter(|&(x, _)| picture.pixel(x, 0) != 0xffff00ff);
        wrong.extend(failing.map(|(_, row)| format!("{picture}: {row:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_portable_function_has_its_value() {
    let x = 0.5_f32;
    let rows = [
        ("abs(-x)", x),
        ("acos(x)", x.acos()),
        ("acosh(x + 1.0)", 1.5_f32.acosh()),
        ("all(vec2f(x, 0.0) > vec2f())", 0.0),
        ("any(vec2f(x, 0.0) > vec2f())", 1.0),
        ("asin(x)", x.asin()),
        ("asinh(x)", x.asinh()),
        ("atan(x)", x.atan()),
        ("atan2(x, -1.0)", x.atan2(-1.0)),
        ("atanh(x)", x.atanh()),
        ("bitcast<f32>(bitcast<u32>(x) + 0x800000u)", 1.0),
        ("ceil(x)", 1.0),
        ("clamp(x, 0.7, 0.9)", 0.7),
        ("cos(x)", x.cos()),
        ("cosh(x)", x.cosh()),
        ("cross(vec3f(x, 0.0, 0.0), vec3f(0.0, 3.0, 0.0)).z", 1.5),
        ("degrees(x)", x.to_degrees()),
        ("determinant(mat2x2f(x, 1.0, 2.0, 3.0))", -0.5),
        ("distance(vec2f(x), vec2f(3.5, 4.5))", 5.0),
        ("dot(vec2f(x), vec2f(1.0, 2.0))", 1.5),
        ("exp(x)", x.exp()),
        ("exp2(x)", x.exp2()),
        ("faceForward(vec2f(x), vec2f(1.0), vec2f(x)).x", -x),
        ("floor(-x)", -1.0),
        ("fma(x, 4.0, 1.0)", 3.0),
        ("fract(x - 0.75)", 0.75),
        ("inverseSqrt(x)", x.sqrt().recip()),
        ("length(vec2f(6.0, 8.0) * x)", 5.0),
        ("log(x)", x.ln()),
        ("log2(x)", -1.0),
        ("max(x, 0.7)", 0.7),
        ("min(x, 0.7)", x),
        ("mix(vec2f(2.0), vec2f(4.0), x).y", 3.0),
        ("modf(x + 2.0).whole + modf(vec2f(x + 2.0)).fract.y", 2.5),
        ("normalize(vec2f(6.0, 8.0) * x).x", 0.6),
        ("pow(x, 3.0)", 0.125),
        ("radians(x * 100.0)", 50_f32.to_radians()),
        ("reflect(vec2f(x, -1.0), vec2f(0.0, 1.0)).y", 1.0),
        ("refract(vec2f(0.6, -0.8), vec2f(0.0, 1.0), x).x", 0.3),
        ("round(x + 2.0) + round(x + 3.0)", 6.0),
        ("saturate(x * 3.0) + saturate(vec2f(-x)).y", 1.0),
        ("select(1.0, 2.0, x > 0.0) + select(vec2f(1.0), vec2f(2.0), vec2(false, x > 0.0)).y", 4.0),
        ("sign(-x)", -1.0),
        ("sin(x)", x.sin()),
        ("sinh(x)", x.sinh()),
        ("smoothstep(0.0, 2.0, x)", 0.15625),
        ("sqrt(x)", x.sqrt()),
        ("step(0.4, x)", 1.0),
        ("tan(x)", x.tan()),
        ("tanh(x)", x.tanh()),
        ("transpose(mat2x3f(x, 1.0, 2.0, 3.0, 4.0, 5.0))[2].x", 2.0),
        ("trunc(-x * 3.0)", -1.0),
        ("unpack2x16unorm(u * 0x24920000u).y", 1.0),
        ("unpack4x8unorm(u << 8u).y", 7.0 / 255.0),
    ];
    // Derivatives have their own test, since only the fragment hook has them.
    for name in PORTABLE_FUNCTIONS
        .split_whitespace()
        .filter(|name| !["dpdx", "dpdy", "fwidth"].contains(name))
    {
        assert!(rows.iter().any(|(row, _)| row.split(['(', '<']).next() == Some(name)), "{name}");
    }
    check("", &rows);
}

#[test]
fn integers_and_booleans_work_in_functions_and_operators() {
    check(
        "",
        &[
            ("abs(n)", 7.0),
            ("abs(u)", 7.0),
            ("abs(vec2u(u)).y", 7.0),
            ("sign(vec2i(n)).y", -1.0),
            ("clamp(n, -3, 3) + i32(clamp(vec2u(u), vec2u(), vec2u(5u)).x)", 2.0),
            ("min(n, 2) + i32(max(u, 9u))", 2.0),
            ("dot(vec2i(n, 1), vec2i(2, 3)) + i32(dot(vec3u(u), vec3u(1u)))", 10.0),
            ("bitcast<i32>(bitcast<u32>(n)) + bitcast<vec2i>(vec2u(u)).y", 0.0),
            ("select(1, n, x > 0.0) + select(vec2i(), vec2i(n), x > 0.0).x", -14.0),
            ("select(vec2i(1), vec2i(n), vec2(false, x > 0.0)).y", -7.0),
            ("select(vec2u(1u), vec2u(u), vec2(false, x > 0.0)).y", 7.0),
            ("select(vec2(false), vec2(true), vec2(false, x > 0.0)).y", 1.0),
            ("all(x > 0.0) && any(x > 0.0)", 1.0),
            ("((vec2f(x) > vec2f()) & vec2(true, false)).x", 1.0),
            ("((vec2f(x) < vec2f()) | !vec2(true, false)).y", 1.0),
            ("(x > 0.0) & (n < 0) ", 1.0),
            ("(vec2i(n) == vec2i(-7, 0)).x != (x < 0.0)", 1.0),
            ("n / 2", -3.0),
            ("n % 4", -3.0),
            ("(vec2i(-n) % -4).y", 3.0),
            ("u % 4u + u / 2u", 6.0),
            ("(x - 3.0) % 2.0", -0.5),
            ("(vec2f(x + 3.0) % 2.0).y", 1.5),
            ("(n >> 1u) + (vec2i(n) << vec2u(1u)).y", -18.0),
            ("(~u & 0xfu) ^ (u | 16u)", 31.0),
            ("u * 0x92492493u", 5.0),
            ("n == i32(-2147483648) || u == 0xffffffffu", 0.0),
            ("vec2u(vec2f(x * 5.0)).y + u32(bool(n)) + vec2u(vec2<bool>(vec2f(x))).x", 4.0),
        ],
    );
}

#[test]
fn matrices_arrays_structs_pointers_and_control_flow_work() {
    check(
        "const TABLE = array(1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0);
        const TURN = mat2x2f(0.0, 1.0, -1.0, 0.0);
        const HUGE = 3e38f;
        const_assert TABLE[1] == 2.0;
        alias Pair = array<f32, 2>;
        struct Inner { values: Pair, flag: bool }
        struct Outer { inner: array<Inner, 2>, turn: mat3x2f }
        var<private> preset: Pair = Pair(3.0, 4.0);
        var<private> blank: Outer;
        fn swapped(pair: Pair) -> Pair { return Pair(pair[1], pair[0]); }
        fn bump(value: ptr<function, Pair>, total: ptr<private, Outer>) { (*value)[1] += 2.0; (*total).turn[2].y = 1.0; }
        fn through_pointers(x: f32) -> f32 { var pair = Pair(x, x); bump(&pair, &blank); return pair[1] + blank.turn[2].y; }
        fn looped(limit: i32) -> i32 {
            var sum = 0;
            for (var i = 0; i < limit; i++) { if i == 2 { continue; } var fresh: i32; fresh += i; sum += fresh; }
            while sum < 100 { sum *= 2; }
            loop { switch sum { case 152, 153: { sum++; continue; } default: { break; } } sum += 10; continuing { break if sum > 160; } }
            return sum;
        }
        fn only_default(u: u32) -> u32 { switch u { default: { return u; } } }
        fn shadowed(x: f32) -> f32 { let y = x; { let x = y * 2.0; _ = x; } var v = vec3f(x); v[u32(x * 2.0)] = 3.0; return v.y + x; }
        @must_use fn returns_early(x: f32) -> f32 { loop { if x > 0.0 { return 1.0; } break; } return 2.0; }",
        &[
            ("TABLE[u]", 128.0),
            ("(TURN * vec2f(x, 0.0)).y + (vec2f(x, 0.0) * TURN).y", 0.0),
            ("((TURN * x + TURN - TURN * TURN) * mat3x2f(1.0, 0.0, 0.0, 0.0, 0.0, 0.0))[0].y", 1.5),
            ("mat2x2f(TURN * x)[u - 6u][u - 7u]", -0.5),
            ("x < HUGE && x > 1e-37", 1.0),
            ("swapped(Pair(x, 2.0))[0] + swapped(preset)[u - 6u]", 5.0),
            ("Outer().inner[u - 6u].values[1] + f32(blank.inner[1].flag) + mat4x3f()[u - 4u].z", 0.0),
            ("through_pointers(x)", 3.5),
            // Chromium's WebGPU on SwiftShader gets this wrong, though it is handed the text as it
            // is.
            #[cfg(not(target_family = "wasm"))]
            ("looped(-n)", 164.0),
            ("only_default(u)", 7.0),
            ("shadowed(x)", 3.5),
            ("returns_early(x)", 1.0),
        ],
    );
}

#[test]
fn names_that_glsl_reserves_or_cannot_spell_are_fine() {
    check(
        "struct texture { sampler2D: f32, gl_Position: f32, in: f32 }
        const gl_FragColor = 1.0;
        const GL_ES = 2.0;
        const GL_core_profile = 3.0;
        var<private> main: f32 = 4.0;
        fn roundEven(float: f32, a__b: f32, größe: f32, 色: f32) -> f32 { let out = float + a__b; return out + größe + 色; }
        fn naga_modf(_e1: f32, _group_0_binding_0_vs: f32, defined: f32) -> f32 { return _e1 + _group_0_binding_0_vs + defined; }
        fn texelFetch(db_local: f32) -> f32 { let uniforms = db_local; return uniforms; }",
        &[
            ("texture(x, 1.0, 2.0).sampler2D + texture(x, 1.0, 2.0).gl_Position", 1.5),
            ("gl_FragColor + GL_ES * x + GL_core_profile * x + main", 7.5),
            ("roundEven(x, x, x, x)", 2.0),
            ("naga_modf(x, x, x) + texelFetch(x)", 2.0),
        ],
    );
}

#[test]
fn an_index_that_is_out_of_range_reads_and_writes_the_last_element() {
    let declarations = "const TABLE = array(1.0, 2.0, 3.0);
        fn poke(at: i32) -> f32 { var all = array<f32, 4>(); all[ /* ] */ at] = 5.0; return all[3]; }";
    let rows = [
        ("TABLE[u]", 3.0),
        ("TABLE[n]", 3.0),
        ("TABLE[u32(TABLE[u - 7u])]", 2.0),
        ("vec2f(x, 4.0)[u]", 4.0),
        ("mat2x2f(0.0, 1.0, x, 2.0)[u][n + 7]", 0.5),
        ("poke(n * 1000)", 5.0),
    ];
    check(declarations, &rows);
}

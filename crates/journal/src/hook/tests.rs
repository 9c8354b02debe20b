//! What a hook may and may not say, and where its mistakes are reported.

use daybook_base::Color;
use glam::{Mat4, Vec2, Vec3, Vec4};

use super::*;

const FRAGMENT: &str = "fn fragment(f: Fragment) -> vec4f { return f.color; }";
const VERTEX: &str = "fn vertex(v: Vertex) -> Vertex { return v; }";

fn beside_a_hook(declarations: &str) -> String {
    format!("{FRAGMENT}\n{declarations}")
}

fn in_fragment(statements: &str) -> String {
    format!("fn fragment(f: Fragment) -> vec4f {{\n{statements}\nreturn f.color; }}")
}

fn in_vertex(statements: &str) -> String {
    format!("fn vertex(v: Vertex) -> Vertex {{\n{statements}\nreturn v; }}")
}

#[track_caller]
fn check_refused(source: &str, expected_line: u32, expected_words: &str) {
    match Shader::new(source) {
        Err(ShaderError::Invalid { line, message, .. })
            if line == expected_line && message.contains(expected_words) => {}
        other => panic!(
            "expected {expected_words:?} on line {expected_line} of\n{source}\ngot {other:?}"
        ),
    }
}

#[test]
fn either_hook_is_enough_and_one_is_needed() {
    let hooks =
        |source| Shader::new(source).map(|shader| (shader.has_vertex(), shader.has_fragment()));
    assert_eq!(hooks(VERTEX), Ok((true, false)));
    assert_eq!(hooks(FRAGMENT), Ok((false, true)));
    assert_eq!(hooks("// fn vertex(v: Vertex) -> Vertex { return v; }"), Err(ShaderError::NoHook));
    assert_eq!(hooks(""), Err(ShaderError::NoHook));
}

#[test]
fn a_mistake_has_the_users_own_line_and_column() {
    let source =
        "\u{feff}// é\r\nfn fragment(f: Fragment) -> vec4f {\r\n  /* é */ return colour;\r\n}";
    let error = Shader::new(source).unwrap_err();
    assert!(matches!(error, ShaderError::Invalid { line: 3, column: 18, .. }), "{error}");
    assert!(error.to_string().contains("colour"), "{error}");
}

#[test]
fn mistakes_in_statements_are_found_on_their_line() {
    for (statement, words) in [
        ("let a = f.colour;", "colour"),
        ("let a: f32 = f.uv;", "f32"),
        ("let a = f.uv + f.position;", "Add"),
        ("let a = sample_layer(f.uv);", "expected `u32`"),
        ("if f.uv.x > 0.0 { return; }", "declared type"),
        ("let a = uniforms.time;", "uniforms"),
        ("let a = (1.0;", "no `)`"),
        ("let a = extractBits(u32(f.uv.x), 1u, 2u);", "`extractBits` is not available"),
        ("let a = countOneBits /* */ (u32(f.uv.x));", "`countOneBits` is not available"),
        ("let a = ldexp(f.uv.x, 2);", "`ldexp` is not available"),
        ("let a = pack4x8unorm(f.color);", "`pack4x8unorm` is not available"),
        ("let a = dpdxFine(f.uv);", "`dpdxFine` is not available"),
        ("workgroupBarrier();", "`workgroupBarrier` is not available"),
        ("var a: f64;", "f64"),
        ("var a: array<array<f32, 2>, 2>;", "arrays of arrays"),
        ("let a = array(array(f.uv), array(f.uv));", "arrays of arrays"),
        ("var a: array<vec4f, 1025>;", "at most 16384 bytes"),
    ] {
        check_refused(&in_fragment(statement), 2, words);
    }
}

#[test]
fn declarations_that_would_disturb_daybooks_program_are_refused() {
    for (declaration, words) in [
        ("fn db_helper() {}", "reserved"),
        ("struct DbVaryings { a: f32 }", "reserved"),
        ("const DB_PI = 3.0;", "reserved"),
        ("var<private> uniforms: f32;", "declared by Daybook"),
        ("struct Vertex { a: f32 }", "declared by Daybook"),
        ("fn mix() {}", "hide the built-in"),
        ("alias vec3f = vec3<i32>;", "hide the built-in"),
        ("const vertex = 1;", "must be a function"),
        ("alias Uniforms = vec4f;", "must be a struct"),
        ("@group(1) @binding(0) var image: texture_2d<f32>;", "sample_layer"),
        ("var<workgroup> tile: f32;", "var<private>"),
        ("fn read_it(image: texture_2d<f32>) {}", "only scalars"),
        ("@vertex fn main() {}", "without `@vertex`"),
        ("@compute @workgroup_size(1) fn main() {}", "`@compute`"),
        ("override gain = 1.0;", "`override`"),
        ("enable f16;", "`enable`"),
        ("fn again() { again(); }", "recursive"),
        ("fn vertex(v: Vertex) -> vec4f { return v.color; }", "return a `Vertex`"),
        ("fn vertex(v: Fragment) -> Vertex { return Vertex(); }", "take one `Vertex`"),
    ] {
        check_refused(&beside_a_hook(declaration), 2, words);
    }
}

#[test]
fn a_source_that_stops_short_cannot_swallow_what_follows() {
    for (ending, words) in [
        ("fn helper() {", "no `}`"),
        ("}", "closes nothing"),
        ("/* /* */", "comment"),
        ("@must_use", "must_use"),
        ("const a =\n\n", ""),
    ] {
        check_refused(&beside_a_hook(ending), 2, words);
    }
    assert!(Shader::new(&beside_a_hook("// no newline after this")).is_ok());
}

#[test]
fn refused_words_are_fine_in_comments_and_as_local_names() {
    let body = "/* @group /* ldexp( */ { */ let length = 1.0; let storage = length; // override }";
    Shader::new(&in_fragment(body)).unwrap();
}

#[test]
fn each_stage_keeps_to_what_it_has() {
    for statement in ["discard;", "let a = dpdx(v.uv);", "let a = sample_layer(0u, v.uv);"] {
        check_refused(&in_vertex(statement), 2, "only in the fragment hook");
    }
    let through_helpers =
        in_vertex("outer();") + "\nfn outer() { loop { inner(); } }\nfn inner() { discard; }";
    check_refused(&through_helpers, 5, "`discard`");
    let attribute =
        in_fragment("let a = attributes.a;") + "struct Attributes { @location(0) a: f32 }";
    check_refused(&attribute, 2, "only in the vertex hook");
}

#[test]
fn uniforms_land_where_both_layouts_put_them() {
    let fields = "a: f32, b: vec3f, c: i32, d: u32, e: vec2f, tints: array<vec4f, 2>, m: mat4x4f";
    let shader = Shader::new(&beside_a_hook(&format!("struct Uniforms {{ {fields} }}"))).unwrap();
    let bits = |values: &[f32]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    for (name, value, at, expected) in [
        ("a", 0.5.into(), 0, bits(&[0.5])),
        ("b", Vec3::new(1.0, 2.0, 3.0).into(), 4, bits(&[1.0, 2.0, 3.0])),
        ("c", (-1).into(), 7, vec![u32::MAX]),
        ("d", 9u32.into(), 8, vec![9]),
        ("e", Vec2::new(4.0, 5.0).into(), 10, bits(&[4.0, 5.0])),
        ("tints[0]", Vec4::ONE.into(), 12, bits(&[1.0; 4])),
        ("tints[1]", Color::rgba(255, 0, 0, 51).into(), 16, bits(&[0.2, 0.0, 0.0, 0.2])),
        ("m", Mat4::IDENTITY.into(), 20, bits(&Mat4::IDENTITY.to_cols_array())),
    ] {
        let (mut words, mut all_expected) = ([7; 64], [7; 64]);
        shader.write_uniform(&mut words, name, value).unwrap();
        all_expected[at..][..expected.len()].copy_from_slice(&expected);
        assert_eq!(words, all_expected, "{name}");
    }
    let write =
        |name, value| shader.write_uniform(&mut [0; 64], name, value).unwrap_err().to_string();
    assert!(write("tints[2]", Vec4::ONE.into()).contains("no uniform named `tints[2]`"));
    assert!(write("a", 1.into()).contains("`a` has type f32, but the value has type i32"));
}

#[test]
fn uniforms_that_are_not_portable_are_refused_at_their_field() {
    for (field, words) in [
        ("a: mat2x2f", "a uniform is"),
        ("a: array<f32, 4>", "a uniform is"),
        ("a: bool", "a uniform is"),
        ("a: Vertex", "a uniform is"),
        ("@size(32) a: f32", "`@size`"),
        ("a: array<vec4f, 16>", "at most 256 bytes"),
    ] {
        check_refused(
            &beside_a_hook(&format!("struct Uniforms {{ first: f32,\n{field} }}")),
            3,
            words,
        );
    }
    Shader::new(&beside_a_hook("struct Uniforms { a: array<mat4x4f, 4> }")).unwrap();
}

#[test]
fn attributes_are_named_by_id_and_type() {
    let source = |fields: &str| {
        format!("{VERTEX}\nstruct Attributes {{ @location(700) heat: f32,\n{fields} }}")
    };
    let shader = Shader::new(&source("@location(700) group: i32")).unwrap();
    let attribute =
        |name: &str, is_integer| HookAttribute { name: name.to_owned(), id: 700, is_integer };
    assert_eq!(shader.attributes(), [attribute("heat", false), attribute("group", true)]);

    let eight_more: String = (0..8).map(|id| format!("@location({id}) a{id}: f32,")).collect();
    check_refused(&source(&eight_more), 3, "at most 8");
    check_refused(&source("a: f32"), 3, "@location");
    check_refused(&source("@location(1) a: vec2f"), 3, "`f32` or an `i32`");
    check_refused(&source("@location(700) a: f32"), 3, "`heat` already");
}

#[test]
fn only_a_vertex_hook_without_a_margin_is_unbounded() {
    let moving = Shader::new(VERTEX).unwrap();
    assert_eq!(Shader::new(FRAGMENT).unwrap().margin(), Some(0.0));
    assert_eq!(moving.margin(), None);
    assert_eq!(moving.clone().with_margin(f32::NAN).margin(), None);
    let bounded = moving.clone().with_margin(2.0);
    assert_eq!(bounded.margin(), Some(2.0));
    assert_ne!(bounded, moving);
}

/// Each kind of nesting is accepted up to some depth, on a test thread's stack, and then refused.
#[test]
fn deep_nesting_is_an_error_and_not_a_stack_overflow() {
    let shapes: [fn(usize) -> String; 8] = [
        |n| format!("let a = 1.0; let b = a{};", " + a".repeat(n)),
        |n| format!("let a = {}f.uv{};", "abs(".repeat(n), ")".repeat(n)),
        |n| format!("let a = {}f.uv;", "- ".repeat(n)),
        |n| format!("let a = f.uv{};", ".yx".repeat(n)),
        |n| format!("let a = f.uv.x > 0.0; let b = a{};", " && a".repeat(n)),
        |n| format!("let a = 1.0{};", " + array<f32, 1>()[0]".repeat(n)),
        |n| format!("if true {{}}{}", " else if true {}".repeat(n)),
        |n| format!("{}{}", "if true {".repeat(n), "}".repeat(n)),
    ];
    for shape in shapes {
        let depths: Vec<_> = (0..200).collect();
        let deepest = depths.partition_point(|&n| Shader::new(&in_fragment(&shape(n))).is_ok()) - 1;
        assert!(deepest >= 24, "{}", shape(deepest));
        check_refused(&in_fragment(&shape(deepest + 1)), 2, "nested too deeply");
        check_refused(&in_fragment(&shape(2000)), 2, "nested too deeply");
    }
}

#[test]
fn long_flat_code_is_not_mistaken_for_deep_code() {
    let table = format!("let table = array({});", "-1.0, ".repeat(500));
    Shader::new(&in_fragment(&(table + &"if f.uv.x > 0.5 { discard; }".repeat(300)))).unwrap();
}

#[test]
fn sources_that_stand_for_too_much_work_are_refused() {
    assert!(matches!(Shader::new(&" ".repeat(65_537)), Err(ShaderError::TooLong { .. })));
    let chain = |length, link: fn(usize) -> String| {
        beside_a_hook(&(0..length).map(link).collect::<String>())
    };
    let doubling = chain(40, |n| format!("fn g{n}() {{ g{0}(); g{0}(); }}", n + 1)) + "fn g40() {}";
    check_refused(&doubling, 2, "inlined");
    let constants = |length| {
        chain(length, |n| format!("const c{n} = c{};", n + 1)) + &format!("const c{length} = 1;")
    };
    Shader::new(&constants(254)).unwrap();
    check_refused(&constants(255), 2, "at most 256 declarations");
}

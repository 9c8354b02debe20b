// The fragment stage. It discards last, because a discard leaves later gradients undefined.

@fragment
fn db_fragment(
    in: DbVaryings,
#if SHADED
    @builtin(front_facing) is_front: bool,
#end
#if CASTER
) {
#else
) -> @location(0) vec4f {
#end
    var is_kept = true;
#if EFFECT
    var color = db_formula(in) * bitcast<f32>(in.readings.w);
#else
#if PHYSICAL
    var color = db_base_color(in);
#else
    var color = db_layers(in);
#end
#end
#if OWN_SHAPES || OWN_MASKS
    var coverage = db_own_coverage(in);
#else
    var coverage = 1.0;
#end
#if SHADED
    let normal = db_normal(in, is_front);
#end
#if FRAGMENT_HOOK
#if STREAMED_UNIFORMS
    db_load_uniforms(in.links.y);
#end
    let uv = vec2f(in.world_position.w, in.local_position.w);
#if PHYSICAL
    color = db_decode(fragment(Fragment(db_encode(color), in.local_position.xyz, in.world_position.xyz, normal, uv, in.custom)));
#else
    color = fragment(Fragment(color, in.local_position.xyz, in.world_position.xyz, normal, uv, in.custom));
#end
#end
#if ALPHA_TEST
#if MASKED_SURFACE
    // The mask cuts by the surface's own alpha, and what is left is as opaque as the draw.
    let level = round(255.0 * color.a / max(in.scalars.y, 1e-6));
    color = db_premultiply(vec4f(db_straight_rgb(color), in.scalars.y));
#else
    let level = round(255.0 * color.a);
#end
    let reference = db_material.alpha_reference;
    is_kept = $ALPHA_TEST;
#end
#if LIT
    color = db_light(color, in.world_position.xyz, normal);
#end
#if REFLECTS
    color = db_reflect(in, color, normal, is_front);
#else
#if SKY
    let outward = db_on_panorama(-db_towards_eye(in.world_position.xyz));
    color = vec4f(db_shown(db_environment_at(0, outward) * db_ambience.settings.x), 1.0);
#end
#if PHYSICAL
    color = db_encode(color);
#end
#end
#if FOG
    color = db_fog(color, in.world_position.xyz);
#end
#if TINTED
    color = vec4f(mix(color.rgb, db_unpack_color(db_draw.tint).rgb * color.a, 0.7), color.a);
#end
#if VARYING_OFFSET
    let pixel = in.clip_position.xy - in.offset_and_scale.xy;
#else
    let pixel = in.clip_position.xy - db_draw.offset;
#end
#if CLIPS
    coverage *= db_clip_coverage(in.links.x, pixel);
#end
#if RECORDED_CLIP
    coverage *= db_recorded_clip_coverage(in, pixel);
#end
#if DISCARDS_UNCOVERED
    // Less than half a level is rounding error, at a pixel that an edge only touches.
    is_kept = is_kept && coverage > 0.002;
#end
#if DISCARDS
    if !is_kept {
        discard;
    }
#end
#if CASTER
    return;
#else
    return color * coverage;
#end
}

// The fragment stage. It discards last, because a discard leaves later gradients undefined.

@fragment
fn db_fragment(
    in: DbVaryings,
#if SHADED
    @builtin(front_facing) is_front: bool,
#end
) -> @location(0) vec4f {
    var is_kept = true;
    var color = db_layers(in);
#if SHAPES
    let coverage = db_coverage(in);
#end
#if SHADED
    let normal = db_normal(in, is_front);
#end
#if FRAGMENT_HOOK
    color = fragment(Fragment(color, in.local_position, in.world_position, normal, in.hook_uv, in.custom));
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
    color = db_light(color, in.world_position, normal);
#end
#if FOG
    color = db_fog(color, in.world_position);
#end
#if TINTED
    color = vec4f(mix(color.rgb, db_unpack_color(db_draw.tint).rgb * color.a, 0.7), color.a);
#end
#if SHAPES
    color *= coverage;
    is_kept = is_kept && coverage > 0.0;
#end
#if EXTRAS
    // A recorded clip can pass through a pixel's centre. Testing just right of it, and less far
    // below, settles that by the top-left rule.
    let nudge = dpdx(in.clip_distances) / 256.0 + dpdy(in.clip_distances) / 1024.0;
    is_kept = is_kept && all(in.clip_distances + nudge >= vec4f());
#end
#if ALPHA_TEST || EXTRAS
    if !is_kept {
        discard;
    }
#end
    return color;
}

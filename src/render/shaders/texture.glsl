// A material's maps. `textures.rs` gives plain ones in place of those that it lacks.
#ifdef TEXTURED
uniform sampler2D colour_map;
uniform sampler2D normal_map;
uniform sampler2D finish_map;
uniform sampler2D glow_map;
// The mortar's colour, in linear light.
uniform vec3 mortar;
uniform int anisotropy;
uniform int is_pattern;
// Whether the picture's alpha is ignored, cuts holes, or is blended.
uniform int alpha_mode;

// Several samples along the longer side of a pixel keep a slanting surface sharp. OpenGL's own anisotropic filter
// would do it, but in Mesa's software renderer that can take minutes over a face that is seen edge on.
vec4 sharp_colour(vec2 uv) {
    vec2 across = dFdx(uv), up = dFdy(uv);
    bool is_wide = dot(across, across) > dot(up, up);
    vec2 longer = (is_wide ? across : up) / float(anisotropy), shorter = is_wide ? up : across;
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < anisotropy; tap++) {
        sum += textureGrad(colour_map, uv + longer * (float(tap) + 0.5 - 0.5 * float(anisotropy)), longer, shorter);
    }
    return sum / float(anisotropy);
}

// `surface` is roughness and metalness.
void apply_maps(vec2 uv, inout vec4 paint, inout vec2 surface, inout vec3 normal, inout vec3 glow) {
    vec4 shown = sharp_colour(uv);
    // `Maps::tinted` does the same sum.
    paint.rgb = is_pattern == 1 ? mix(paint.rgb, mortar, shown.a) * shown.rgb * 2.0 : paint.rgb * shown.rgb;
    if (alpha_mode == 2) paint.a *= min(shown.a, 0.999);
    glow *= texture(glow_map, uv).rgb;
    surface *= texture(finish_map, uv).gb;

    // The ways in which u and v grow follow from how they change between pixels.
    vec3 across = cross(dFdy(place), normal), up = cross(normal, dFdx(place));
    float side = sign(dot(across, dFdx(place)));
    vec3 tangent = across * dFdx(uv).x + up * dFdy(uv).x, bitangent = across * dFdx(uv).y + up * dFdy(uv).y;
    vec3 tipped = texture(normal_map, uv).xyz * 2.0 - 1.0;
    vec3 aside = tipped.x * tangent / max(length(tangent), 1e-18) + tipped.y * bitangent / max(length(bitangent), 1e-18);
    normal = normalize(side * aside + max(tipped.z, 0.05) * normal);
    if (alpha_mode == 1 && shown.a < 0.5) discard;
}
#else
void apply_maps(vec2 uv, inout vec4 paint, inout vec2 surface, inout vec3 normal, inout vec3 glow) {}
#endif


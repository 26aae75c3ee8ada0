// The sun and the sky, and what hides them. `shadows.rs` makes the maps.
uniform vec3 eye;
uniform vec3 sun;

// The transforms to the cascades, from the one for the whole model to the smallest.
const int CASCADES = 4;
uniform mat4 to_sun[CASCADES];
// The width of a texel of each cascade, in metres. Zero if the cascade is not in use.
uniform vec4 shadow_texels;
uniform sampler2DArray shadow_maps;

uniform mat4 to_sky;
uniform sampler2D sky_map;
// How far around a place the sky is looked for, and the height that the map spans, in metres.
uniform float sky_reach;
uniform float sky_depth;

out vec4 pixel;

// How open to the sky a place is, from 0 to 1, going by how high the model stands around it.
float openness(vec3 place, vec3 normal) {
    float hidden = 0.0, turn = 6.283 * fract(52.9829 * fract(dot(gl_FragCoord.xy, vec2(0.06711, 0.00584))));
    for (int tap = 0; tap < 10; tap++) {
        float angle = 2.39996 * float(tap) + turn, radius = sqrt((float(tap) + 0.5) / 10.0);
        vec3 way = vec3(cos(angle), 0.0, sin(angle)) * radius;
        // Taps behind the face are folded out in front of it.
        way += normal * (0.12 - 2.0 * min(dot(way, normal), 0.0));
        vec3 seen = (to_sky * vec4(place + way * sky_reach, 1.0)).xyz * 0.5 + 0.5;
        float top = seen.xy == clamp(seen.xy, 0.0, 1.0) ? textureLod(sky_map, seen.xy, 0.0).r : 1.0;
        hidden += top < 1.0 ? clamp((seen.z - top) * sky_depth / sky_reach - 0.3, 0.0, 1.0) : 0.0;
    }
    return 1.0 - hidden / 10.0;
}

// Whether the camera is under a roof.
bool is_indoors() {
    vec3 seen = (to_sky * vec4(eye, 1.0)).xyz * 0.5 + 0.5;
    return seen.xy == clamp(seen.xy, 0.0, 1.0) && textureLod(sky_map, seen.xy, 0.0).r < min(seen.z, 1.0);
}

// How much of the sun reaches a place, from 0 to 1: a tent filter over four by four texels of the finest map there.
float sunlight(vec3 place, vec3 normal) {
    int finest = -1;
    vec3 seen = vec3(0.0);
    for (int cascade = 0; cascade < CASCADES; cascade++) {
        vec3 clear = place + (normal * 2.2 + sun) * shadow_texels[cascade];
        vec3 there = (to_sun[cascade] * vec4(clear, 1.0)).xyz;
        if (shadow_texels[cascade] > 0.0 && max(abs(there.x), abs(there.y)) < 0.997) {
            finest = cascade;
            seen = there * 0.5 + 0.5;
        }
    }
    if (finest < 0) return 1.0;
    vec2 texel = seen.xy * vec2(textureSize(shadow_maps, 0).xy) - 0.5, within = fract(texel);
    float depth = min(seen.z, 0.9999) - 2e-6, lit = 0.0;
    for (int y = -1; y <= 2; y++) {
        for (int x = -1; x <= 2; x++) {
            vec2 weight = clamp(2.0 - abs(vec2(x, y) - within), 0.0, 1.0);
            float nearest = texelFetch(shadow_maps, ivec3(ivec2(floor(texel)) + ivec2(x, y), finest), 0).r;
            lit += weight.x * weight.y * step(depth, nearest);
        }
    }
    return lit / 9.0;
}

// What is seen above the horizon.
vec3 heavens(vec3 way) {
    return mix(vec3(0.80, 0.82, 0.84), vec3(0.27, 0.45, 0.78), sqrt(smoothstep(0.0, 0.75, way.y)));
}

vec3 to_srgb(vec3 linear) {
    return mix(12.92 * linear, 1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, linear));
}

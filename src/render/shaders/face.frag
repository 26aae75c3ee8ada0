in vec3 facing;
in vec2 texel;
flat in vec4 colour;
flat in vec4 finish;

uniform float mirrored;
// Shaded, clay, wireframe, normals, UV checker, and unlit.
uniform int style;

// Blue from above and warm from the ground, and a little more on the sun's side so that shade keeps its form.
vec3 sky(vec3 way) {
    return mix(vec3(0.27, 0.24, 0.21), vec3(0.40, 0.45, 0.54), 0.5 + 0.5 * way.y) * (1.0 + 0.25 * dot(way, sun));
}

// Eight squares to a unit, redder with u and greener with v.
vec3 checker() {
    vec2 square = floor(texel * 8.0);
    return mix(vec3(0.25 + 0.6 * fract(square / 8.0), 0.55), vec3(0.04), 0.7 * mod(square.x + square.y, 2.0));
}

void main() {
    cut_away();
    vec3 paint = style == 0 ? colour.rgb : style == 4 ? checker() : vec3(0.78, 0.75, 0.7);
    vec3 surface = style == 0 ? finish.xyz : vec3(0.0, 0.9, 0.0);
    float emissive = surface.x, roughness = max(surface.y, 0.1), metallic = surface.z;
    vec3 normal = normalize(facing) * (gl_FrontFacing == (mirrored < 0.5) ? 1.0 : -1.0);
    if (style == 2 || style == 3 || style == 5) {
        pixel = vec4(style == 2 ? vec3(0.9 + 0.07 * dot(normal, sun)) : style == 3 ? normal * 0.5 + 0.5 : to_srgb(colour.rgb), colour.a);
        return;
    }
    vec3 view = normalize(eye - place);
    vec3 direct = vec3(0.92, 0.84, 0.72) * max(dot(normal, sun), 0.0) * sunlight(place, normal);

    float sharpness = 2.0 / pow(roughness, 4.0) - 1.5;
    float highlight = pow(max(dot(normal, normalize(view + sun)), 0.0001), sharpness) * min((sharpness + 8.0) / 8.0, 40.0);
    float grazing = pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 5.0) * (1.0 - roughness);
    vec3 mirror = mix(mix(vec3(0.04), paint, metallic), vec3(1.0), grazing);
    vec3 lit = paint * ((1.0 - metallic) * (sky(normal) * (0.62 + 0.48 * openness(place, normal)) + direct) + emissive)
        + mirror * (direct * highlight + mix(sky(reflect(-view, normal)), sky(normal), roughness) * (1.0 + metallic));

    // Bright colours roll off toward white instead of clipping.
    vec3 rolled = mix(lit, 1.0 - 0.3 * exp((0.7 - lit) / 0.3), step(0.7, lit));
    pixel = vec4(to_srgb(rolled), colour.a);
}

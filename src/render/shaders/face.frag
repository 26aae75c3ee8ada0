in vec3 facing;
in vec2 texel;
flat in vec4 colour;
// As `chunk.rs` packs it.
flat in vec4 finish;

uniform int two_sided;
// Shaded, clay, wireframe, normals, UV checker, and unlit.
uniform int style;

const vec3 SUN = vec3(0.98, 0.89, 0.75);

// Blue from above and warm from the ground, and a little more on the sun's side so that shade keeps its form.
vec3 ambient(vec3 way) {
    return mix(vec3(0.33, 0.29, 0.24), vec3(0.38, 0.44, 0.54), 0.5 + 0.5 * way.y) * (1.0 + 0.25 * dot(way, sun));
}

// Clouds above a dark skyline. A pane that mirrored one even colour would look like paint.
vec3 surroundings(vec3 way) {
    float skyline = 0.03 + 0.035 * sin(13.0 * way.x + 2.0) * sin(9.0 * way.z) + 0.015 * sin(37.0 * (way.x + way.z));
    float clouds = sin(5.0 * way.x + 3.0 * sin(7.0 * way.z)) * sin(14.0 * abs(way.y) + 2.0 * sin(6.0 * way.x - 4.0 * way.z));
    vec3 sky = 1.5 * mix(heavens(vec3(0.0, abs(way.y) + 0.15, 0.0)), vec3(1.0), 0.7 * smoothstep(0.0, 0.9, clouds));
    // Seen from above, glass would mirror only the ground, so the sky is let show there faintly.
    vec3 ground = mix(vec3(0.13, 0.2, 0.27), 0.55 * sky * vec3(0.5, 0.85, 1.2), smoothstep(0.02, 0.3, -way.y));
    return mix(ground, sky, smoothstep(-0.015, 0.015, way.y - skyline));
}

// Eight squares to a unit, redder with u and greener with v.
vec3 checker() {
    vec2 square = floor(texel * 8.0);
    return mix(vec3(0.25 + 0.6 * fract(square / 8.0), 0.55), vec3(0.04), 0.7 * mod(square.x + square.y, 2.0));
}

// Bright colours roll off toward white instead of clipping.
vec3 developed(vec3 light) {
    return to_srgb(mix(light, 1.0 - 0.3 * exp((0.7 - light) / 0.3), step(0.7, light)));
}

// Whether the eye sees the back of a face. Drivers differ in what they say in gl_FrontFacing.
bool is_seen_from_behind() {
    vec3 plane = cross(dFdx(place), dFdy(place));
    return two_sided == 1 && dot(plane, facing) * dot(plane, eye - place) < 0.0;
}

void main() {
    vec3 flat_normal = normalize(facing) * (is_seen_from_behind() ? -1.0 : 1.0), normal = flat_normal;
    vec4 paint = colour;
    vec2 surface = vec2((ivec2(finish.y) >> ivec2(0, 12)) & 4095) / 4095.0;
    vec3 glow_colour = pow(vec3((ivec3(finish.z) >> ivec3(16, 8, 0)) & 255) / 255.0, vec3(2.2));
    apply_maps(texel, paint, surface, normal, glow_colour);
    cut_away();
    if (style == 2 || style == 3 || style == 5) {
        vec3 wire = vec3(0.9 + 0.07 * dot(flat_normal, sun));
        pixel = vec4(style == 2 ? wire : style == 3 ? flat_normal * 0.5 + 0.5 : to_srgb(colour.rgb), colour.a);
        pixel.rgb *= pixel.a;
        return;
    }
    if (style != 0) {
        paint.rgb = style == 4 ? checker() : vec3(0.78, 0.75, 0.7);
        surface = vec2(0.9, 0.0);
        normal = flat_normal;
    }
    float emissive = style == 0 ? finish.x : 0.0, roughness = max(surface.x, 0.1), metallic = surface.y;
    bool is_glass = paint.a < 1.0;
    // An eye indoors grows used to the light there, and beside that the day shines through a tinted pane.
    float adaptation = is_indoors() ? 2.1 : 1.0;
    if (is_glass) paint.a /= adaptation * adaptation;

    vec3 view = normalize(eye - place);
    float open = openness(place, flat_normal);
    float reached = sunlight(place, flat_normal) * smoothstep(0.0, 0.06, dot(flat_normal, sun));
    vec3 direct = SUN * max(dot(normal, sun), 0.0) * reached;
    // Under a roof, light has come by way of walls and floor, and is no longer blue.
    vec3 indoors = adaptation * vec3(0.33, 0.315, 0.295) * (1.0 + 0.22 * dot(normal, sun) - 0.1 * normal.y);
    vec3 indirect = mix(indoors, ambient(normal), open);

    float sharpness = 2.0 / pow(roughness, 4.0) - 1.5;
    float highlight = pow(max(dot(normal, normalize(view + sun)), 0.0001), sharpness) * min((sharpness + 8.0) / 8.0, 40.0);
    float gloss = 1.0 - smoothstep(0.15, 0.6, roughness);
    float grazing = pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 4.0) * (1.0 - roughness);
    // Double glazing has four faces that mirror.
    vec3 mirror = mix(mix(vec3(is_glass ? mix(0.04, 0.17, gloss) : 0.04), paint.rgb, metallic), vec3(1.0), grazing);
    vec3 mirrored_light = mix(indirect * (1.0 + metallic), surroundings(reflect(-view, normal)), gloss * (0.25 + 0.75 * open));
    vec3 reflected = mirror * (direct * highlight + mirrored_light);
    vec3 diffuse = paint.rgb * (1.0 - metallic) * (indirect + direct);
    vec3 glow = (finish.z > 0.0 ? glow_colour : paint.rgb) * emissive;

    if (is_glass) {
        // What it mirrors is not thinned by how clear it is. The colour is premultiplied.
        float cover = mix(paint.a, 1.0, mirror.g);
        // Polished glass takes light away, and scatters little.
        diffuse *= 1.0 - 0.4 * gloss;
        pixel = vec4(developed(((diffuse + glow) * paint.a * (1.0 - mirror.g) + reflected) / cover) * cover, cover);
    } else {
        // Alpha tells `occlusion.frag` how much of the light a corner can take away.
        float share = indirect.g / (indirect.g + 0.6 * direct.g + emissive);
        pixel = vec4(developed(diffuse + glow + reflected), share);
    }
}
